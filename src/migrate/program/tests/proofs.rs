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
    ]);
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
