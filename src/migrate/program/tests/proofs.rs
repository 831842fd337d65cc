//! What `safe` rests on, and what is no site at all.

use serde_json::{Value, json};

use super::Upgrade;

fn one_box(old: Value, new: Value, main: &'static str) -> Upgrade {
    let with = |properties: Value| {
        let both = json!({ "inputProperties": properties, "properties": properties });
        json!({ "resources": { "acme:index:Box": both }, "provider": both })
    };
    Upgrade::between(with(old), with(new), main)
}

fn texts() -> Value {
    json!({ "type": "array", "items": { "type": "string" } })
}

#[test]
fn a_string_that_may_be_joined_is_not_wrapped_unasked() {
    let upgrade = one_box(json!({ "ranges": { "type": "string" } }), json!({ "ranges": texts() }), "index.ts");
    upgrade.migrates(&["new acme.Box('a', { ranges: «'10.0.0.0/8'¦['10.0.0.0/8']» });"]);
    for value in ["'a,b'", "''", "['a', 'b'].join(',')"] {
        upgrade.offers(&format!("new acme.Box('a', {{ ranges: «{value}¦[{value}]» }});"));
    }
}

#[test]
fn an_empty_list_is_not_left_out_unasked_where_a_default_takes_over() {
    let new = json!({ "zone": { "type": "string", "default": "north" } });
    one_box(json!({ "zones": texts() }), new, "index.ts").offers("new acme.Box('a', { size«, zones: []¦» });");
}

#[test]
fn a_default_that_changes_is_brought_to_those_who_rely_on_it() {
    let locked = |default: Value| json!({ "locked": { "type": "boolean", "default": default } });
    let upgrade = one_box(locked(false.into()), locked(true.into()), "main.py");
    upgrade.leaves(&[("acme.Box('a')", "default-changed: `locked` is left out, so it goes from false to true")]);
    upgrade.migrates(&["acme.Box('a', locked=False)"]);
}

#[test]
fn a_removal_shows_the_old_notice() {
    let old = json!({ "legacy": { "type": "string", "deprecationMessage": "Ask the\n  gatekeeper." } });
    one_box(old, json!({}), "index.ts").leaves(&[
        ("new acme.Box('a', { legacy: 'x' });", "Ask the gatekeeper."),
        ("new acme.Box('a', {}).legacy;", "Ask the gatekeeper."),
        ("new acme.Box('a', {}, { ignoreChanges: ['legacy'] });", "Ask the gatekeeper."),
    ]);
}

#[test]
fn references_and_classes_are_no_sites() {
    one_box(json!({ "legacy": { "type": "string" } }), json!({}), "index.ts").migrates(&[
        "library({ parent: new acme.Box('a', {}), protect: true });",
        "library({ cloud: new acme.Provider('a', {}) });",
        "resources.filter(one => one.isType(acme.Box));",
        "acme.config.requireRegion();",
        "import { Resource } from '@pulumi/pulumi';\nconst all: Resource[] = [new acme.Box('a', {})];\nlibrary(all);",
    ]);
}

#[test]
fn a_policy_reads_the_class_that_it_is_written_for() {
    one_box(json!({ "legacy": { "type": "string" } }), json!({}), "index.ts").leaves(&[
        (
            "import * as policy from '@pulumi/policy';\npolicy.validateResourceOfType(acme.Box, box => box.legacy);",
            "is gone",
        ),
        ("run(resource => resource.asType(acme.Box).legacy);", "is gone"),
    ]);
}

#[test]
fn merged_options_keep_their_paths() {
    one_box(json!({ "zones": texts() }), json!({ "zone": { "type": "string" } }), "main.py").migrates(&[
        "import pulumi
base = pulumi.ResourceOptions(parent=acme.Box('a'), ignore_changes=['«zones[0]¦zone»'])
acme.Box('b', opts=base.merge(pulumi.ResourceOptions(protect=True)))",
    ]);
}

#[test]
fn a_setting_that_is_read_by_its_key_follows() {
    let old = json!({ "zone": texts(), "roles": texts(), "region": { "type": "string" } });
    let new = json!({ "zones": texts(), "role": { "type": "string" }, "region": { "type": "string" } });
    let upgrade = |main| one_box(old.clone(), new.clone(), main);
    let header = "import { Config } from '@pulumi/pulumi';\nconst settings = new Config('acme');\n";
    upgrade("index.ts").migrates(&[&format!(
        "{header}settings.getObject('«zone¦zones»'); settings.get('region'); new Config().get('zone');"
    )]);
    upgrade("index.ts").leaves(&[(&format!("{header}settings.getObject('roles');"), "manual list-to-object")]);
    upgrade("main.py").leaves(&[("import pulumi\npulumi.Config('acme').require_object('roles')", "manual")]);
    let go = "package main\n\nimport \"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config\"\n\n";
    upgrade("main.go").migrates(&[&format!("{go}var zones = config.Get(ctx, \"acme:«zone¦zones»\")")]);
}

fn networks(main: &'static str) -> Upgrade {
    let integer = json!({ "type": "integer" });
    let inputs = json!({ "networkId": integer, "networkIds": { "type": "array", "items": integer } });
    let schema = json!({ "resources": {
        "acme:index:Network": {}, "acme:index:NetworkSubnet": {}, "acme:index:Server": { "inputProperties": inputs },
    } });
    Upgrade::between(schema.clone(), schema, main)
}

#[test]
fn an_id_is_not_converted_for_an_input_that_is_named_after_another_resource() {
    networks("main.py").migrates(&["acme.Server('a', network_id=acme.Network('b').id«¦.apply(int)»)"]);
    let compound = "subnet = acme.NetworkSubnet('b').id\nacme.Server('a', network_id=subnet)";
    networks("main.py").leaves(&[(compound, "manual id-to-integer: This is the id of a NetworkSubnet")]);
}

#[test]
fn ids_are_converted_on_their_way_into_a_typed_list() {
    let program = |list: &str, id: &str| {
        format!(
            "package main\n\nimport (\n\t\"strconv\"\n\n\t\"github.com/pulumi/pulumi-acme/sdk/go/acme\"
\t\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n)\n\nfunc run(ctx *pulumi.Context, lan *acme.Network) {{
\tstrconv.Itoa(1)\n\tvar ids pulumi.{list}\n\tids = append(ids, {id})
\tacme.NewServer(ctx, \"a\", &acme.ServerArgs{{NetworkIds: ids}})\n}}"
        )
    };
    let converted = "lan.ID()«¦.ToStringOutput().ApplyT(strconv.Atoi).(pulumi.IntOutput)»";
    networks("main.go").migrates(&[&program("IntArray", converted)]);
    networks("main.go").leaves(&[(&program("IDArray", "lan.ID()"), "fits no conversion")]);
}

#[test]
fn an_output_that_may_be_absent_now_still_fits_its_input() {
    let with = |always: &[&str]| {
        let group = json!({ "group": { "$ref": "/cloud/v6.0.0/schema.json#/resources/cloud:index:Group" } });
        json!({ "resources": { "acme:index:Pool": { "inputProperties": group, "properties": group, "required": always } } })
    };
    Upgrade::between(with(&["group"]), with(&[]), "index.ts")
        .migrates(&["new acme.Pool('b', { group: new acme.Pool('a', {}).group«¦.apply(v => v!)» });"]);
}
