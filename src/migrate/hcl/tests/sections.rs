//! What a dump has beside the resources and data sources of one provider.

use super::*;

static SECTIONS: LazyLock<[Catalog; 2]> = LazyLock::new(|| {
    [true, false].map(|is_old| {
        let place = || block(json!({ if is_old { "zone" } else { "location" }: optional(json!("string")) }));
        let parameter = |name: &str, of_type: &str| json!({ "name": name, "type": of_type });
        let parts = json!(["object", { if is_old { "zone" } else { "location" }: "string", "name": "string" }]);
        let text = parameter(if is_old { "id" } else { "ids" }, "string");
        let mut functions = json!({
            "parse": { "parameters": [text], "return_type": parts },
            "grown": { "parameters": vec![parameter("a", "string"); if is_old { 1 } else { 2 }], "return_type": "bool" },
            "flag": { "parameters": [parameter("on", if is_old { "number" } else { "bool" })], "return_type": "bool" },
        });
        if is_old {
            functions["gone"] = json!({ "return_type": ["list", "number"] });
        }
        let identity = json!({ "attributes": place()["block"]["attributes"] });
        dump(json!({
            "example.com/acme/x": {
                "resource_schemas": { "x_a": place(), "x_b": block(json!({})) },
                "ephemeral_resource_schemas": { "x_token": place() },
                "action_schemas": { "x_reboot": place() },
                "list_resource_schemas": { "x_a": place() },
                "state_store_schemas": { "x_bucket": place() },
                "resource_identity_schemas": { "x_a": identity },
                "functions": functions,
            },
            "example.com/acme/x-beta": { "resource_schemas": { "x_a": block(json!({})), "x_b": place() } },
        }))
    })
});

#[track_caller]
fn check(name: &str, text: &str, expected: &[&str]) {
    let plan = plan_between(SECTIONS.each_ref(), &[(name, text)]);
    assert_eq!(plan.unread, []);
    assert_eq!(sites_of(&plan), expected);
}

#[test]
fn every_kind_of_block_is_judged_by_its_schema() {
    let token = "ephemeral \"x_token\" \"t\" {\n  zone = 1\n}\nlocals {\n  a = ephemeral.x_token.t.zone\n}\n";
    check("main.tf", token, &["2 manual removed", "5 manual removed"]);
    check("main.tf", "action \"x_reboot\" \"r\" {\n  config {\n    zone = 1\n  }\n}\n", &["3 manual removed"]);
    check("main.tf", "terraform {\n  state_store \"x_bucket\" {\n    zone = 1\n  }\n}\n", &["3 manual removed"]);
    check("main.tf", "import {\n  to = x_a.r[\"k\"]\n  identity = { zone = 1 }\n}\n", &["3 manual removed"]);
    let query = "list \"x_a\" \"all\" {\n  provider = x\n  config {\n    zone = 1\n  }\n}\n\
                 locals {\n  a = list.x_a.all.data[0].state.zone\n}\n";
    check("find.tfquery.hcl", query, &["4 manual removed", "8 manual removed"]);
}

#[test]
fn a_call_of_a_providers_function_is_judged_by_its_signature() {
    let call = |call: &str, expected: &[&str]| {
        check("main.tf", &format!("locals {{\n  a = provider::x::{call}\n}}\n"), expected)
    };
    call("parse(\"i\").name", &[]);
    call("parse(\"i\").zone", &["2 manual removed"]);
    call("gone()", &["2 manual removed"]);
    call("grown(1)", &["2 manual now-required"]);
    call("grown(1, 2)", &[]);
    call("flag(1)", &["2 manual type-changed"]);
    call("flag(true)", &[]);
}

#[test]
fn a_block_is_judged_by_the_provider_that_it_names() {
    let requirements = "terraform {\n  required_providers {\n    next = { source = \"acme/x-beta\" }\n  }\n}\n";
    let with = |type_name: &str, provider: &str| {
        format!("resource \"{type_name}\" \"r\" {{\n  zone = 1\n  provider = {provider}\n}}\n{requirements}")
    };
    check("main.tf", &with("x_a", "x.west"), &["2 manual removed"]);
    check("main.tf", &with("x_a", "x-beta"), &[]);
    check("main.tf", &with("x_b", "x"), &[]);
    check("main.tf", &with("x_b", "x-beta"), &["2 manual removed"]);
    check("main.tf", &with("x_b", "next.west"), &["2 manual removed"]);
}
