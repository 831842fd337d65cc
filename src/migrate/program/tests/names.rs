//! The SDK's own names: modules, tokens, constants and methods, and those that no schema has.

use serde_json::{Value, json};

use super::Upgrade;

fn resource(input: &str) -> Value {
    json!({ "inputProperties": { input: { "type": "string" } } })
}

/// `Zone` moves to the module `dns`, and `Subnet` stays.
fn split(main: &'static str) -> Upgrade {
    let mut zone = resource("domain");
    zone["aliases"] = json!([{ "type": "acme:network:Zone" }]);
    let old =
        json!({ "resources": { "acme:network:Subnet": resource("cidr"), "acme:network:Zone": resource("domain") } });
    let new = json!({ "resources": { "acme:network:Subnet": resource("cidr"), "acme:dns:Zone": zone } });
    Upgrade::between(old, new, main)
}

#[test]
fn a_module_is_renamed_when_all_that_comes_from_it_moves() {
    split("index.ts").migrates(&[
        "import * as «network¦dns» from '@pulumi/acme/«network¦dns»';\nnew «network¦dns».Zone('a', {});",
        "new acme.«network¦dns».Zone('a', {});\nnew acme.network.Subnet('b', {});",
    ]);
}

#[test]
fn a_module_that_other_names_need_keeps_its_import() {
    split("index.ts").migrates(&[
        "«¦import * as dns from '@pulumi/acme/dns';\n»import * as network from '@pulumi/acme/network';
         new network.Subnet('a', {}); new «network¦dns».Zone('b', {});",
        "«¦import { Zone } from '@pulumi/acme/dns';\n»import {\n  Subnet,\n«  Zone,\n¦»} from '@pulumi/acme/network';
         new Subnet('a', {}); new Zone('b', {});",
        "import { dns, network } from '@pulumi/acme';\nnew «network¦dns».Zone('b', {}); network.handWritten();",
    ]);
    split("main.py").migrates(&[
        "«¦from pulumi_acme import dns\n»from pulumi_acme import network\nnetwork.Subnet('a')\n«network¦dns».Zone('b')",
        "«¦from pulumi_acme.dns import Zone as Z\n»from pulumi_acme.network import Subnet«, Zone as Z¦»\nZ('b')",
    ]);
    split("main.py").leaves(&[("from pulumi_acme import network\ndns = 1\nnetwork.Zone('b')", "by hand")]);
}

#[test]
fn a_token_that_changes_without_an_alias_is_given_one() {
    let [old, new] = ["acme:index/box:Box", "acme:index/Box:Box"]
        .map(|token| json!({ "meta": { "moduleFormat": "(.*)(?:/[^/]*)" }, "resources": { token: resource("size") } }));
    let upgrade = Upgrade::between(old, new, "index.ts");
    upgrade.offers("new acme.Box('a', {}«¦, { aliases: [{ type: 'acme:index/box:Box' }] }»);");
    upgrade.leaves(&[("new acme.Box('a', {}, options);", "manual renamed: The type token changes")]);
    upgrade.migrates(&["acme.Box.get('a', 'id');"]);
}

fn runtimes(main: &'static str) -> Upgrade {
    let with = |members: &[(&str, &str)]| {
        let members: Vec<Value> = members.iter().map(|(name, value)| json!({ "name": name, "value": value })).collect();
        json!({
            "resources": { "acme:index:Job": { "inputProperties": { "runtime": { "$ref": "#/types/acme:index:Runtime" } } } },
            "types": { "acme:index:Runtime": { "type": "string", "enum": members } },
        })
    };
    let old = with(&[("Perl", "perl"), ("Node", "node"), ("Shell", "sh")]);
    Upgrade::between(old, with(&[("NodeJs", "node"), ("Shell", "sh")]), main)
}

#[test]
fn a_constant_follows_its_value() {
    runtimes("index.ts").migrates(&["[acme.Runtime.«Node¦NodeJs», acme.types.enums.Runtime.Shell];"]);
    runtimes("main.py").migrates(&["[acme.Runtime.«NODE¦NODE_JS», acme.Runtime.SHELL]"]);
    let go = "package main\n\nimport \"github.com/pulumi/pulumi-acme/sdk/go/acme\"\n\nvar runtime = ";
    runtimes("main.go").migrates(&[&format!("{go}acme.Runtime«Node¦NodeJs»")]);
    runtimes("main.go").leaves(&[(&format!("{go}acme.RuntimePerl"), "manual removed: `RuntimePerl` is gone")]);
    runtimes("index.ts").leaves(&[("acme.Runtime['Perl'];", "manual removed: `Perl` is gone")]);
}

#[test]
fn a_name_that_no_schema_has_is_noted_once() {
    let notes = split("index.ts")
        .notes("new acme.Image('a'); new acme.Image('b'); acme.network.Sizes.Large; acme.network.Subnet;");
    let named: Vec<&str> = notes.iter().filter_map(|note| note.split('`').nth(1)).collect();
    assert_eq!(named, ["acme.Image", "acme.network.Sizes"]);
}

#[test]
fn the_arguments_of_a_method_are_inputs() {
    let with = |methods: Value, inputs: Value| {
        json!({
            "resources": { "acme:index:Room": { "methods": methods } },
            "functions": { "acme:index:Room/turnOn": { "inputs": { "properties": inputs } }, "acme:index:Room/dim": {} },
        })
    };
    let watts = json!({ "type": "integer" });
    let both = json!({ "turnOn": "acme:index:Room/turnOn", "dim": "acme:index:Room/dim" });
    let old = with(both, json!({ "bulbs": { "type": "array", "items": watts } }));
    let new = with(json!({ "turnOn": "acme:index:Room/turnOn" }), json!({ "bulb": watts }));
    let upgrade = |main| Upgrade::between(old.clone(), new.clone(), main);
    upgrade("index.ts").migrates(&["new acme.Room('a').turnOn({ «bulbs: [40]¦bulb: 40» });"]);
    upgrade("main.py").migrates(&["acme.Room('a').turn_on(«bulbs=[40]¦bulb=40»)"]);
    upgrade("index.ts").leaves(&[("new acme.Room('a').dim();", "`dim` is gone")]);
}

#[test]
fn arguments_by_position_stay_with_their_parameters() {
    let text = json!({ "type": "string" });
    let with = |order: Value, result: &str| {
        let inputs = json!({ "properties": { "left": text, "right": text } });
        let join = json!({ "inputs": inputs, "multiArgumentInputs": order, "returnType": { "type": result } });
        json!({ "functions": { "acme:index:join": join } })
    };
    let upgrade =
        |order, result| Upgrade::between(with(json!(["left", "right"]), "string"), with(order, result), "index.ts");
    upgrade(json!(["right", "left"]), "string").offers("acme.joinOutput(«'x', y);¦y, 'x'); // schemaview: migrated»");
    upgrade(json!(["right", "left"]), "string").leaves(&[("acme.joinOutput('x');", "manual signature-changed")]);
    upgrade(Value::Null, "string").leaves(&[("acme.joinOutput('x', 'y');", "one object of arguments")]);
    upgrade(json!(["left", "right"]), "boolean").leaves(&[("acme.joinOutput('x', 'y');", "was string and is boolean")]);
}
