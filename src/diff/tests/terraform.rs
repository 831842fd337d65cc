use serde_json::{Value, json};

use super::{catalog, diff, lines};
use crate::diff::{Effect, Reshape, Upgrade, View};
use crate::schema::Side;

fn dump(mut block: Value) -> String {
    block["attributes"]["id"] = json!({"type": "string", "optional": true, "computed": true});
    json!({"provider_schemas": {"example/shop": {"resource_schemas": {"shop_cart": {"block": block}}}}}).to_string()
}

fn attribute(declaration: Value) -> String {
    dump(json!({"attributes": {"a": declaration}}))
}

fn block(max_items: u32) -> String {
    let inner = json!({"attributes": {"port": {"type": "number", "optional": true}}});
    dump(json!({"block_types": {"rule": {"nesting_mode": "list", "max_items": max_items, "block": inner}}}))
}

fn nested(mode: &str) -> String {
    let inner = json!({"nesting_mode": mode, "attributes": {"port": {"type": "number", "optional": true}}});
    dump(json!({"attributes": {"rule": {"nested_type": inner, "optional": true}}}))
}

#[test]
fn raising_max_items_from_one_breaks_only_the_sdk() {
    assert_eq!(lines(&block(1), &block(5)), ["bound-loosened rule safe/breaking"]);
    assert_eq!(lines(&block(1), &block(0)), ["bound-loosened rule safe/breaking"]);
    assert_eq!(lines(&block(2), &block(5)), ["bound-loosened rule safe"]);
    assert!(diff(&block(1), &block(5)).changes[0].message.ends_with("`rule` (object) becomes `rules` (array)"));
}

#[test]
fn a_one_item_block_that_becomes_an_object_breaks_only_hcl() {
    assert_eq!(
        lines(&block(1), &nested("single")),
        ["block-to-attribute rule breaking/safe", "list-to-object rule breaking/safe"]
    );
    assert_eq!(lines(&block(0), &nested("single"))[1], "list-to-object rule breaking");
    assert_eq!(lines(&nested("list"), &block(0)), ["attribute-to-block rule breaking/safe"]);
}

#[test]
fn attributes_are_judged_by_who_sets_them() {
    let with = |kind: Value, flags: &[&str]| {
        let mut declaration = json!({"type": kind});
        flags.iter().for_each(|flag| declaration[flag] = true.into());
        attribute(declaration)
    };
    let string = |flags: &[&str]| with(json!("string"), flags);
    for (old, new, expected) in [
        (string(&["optional"]), string(&["required"]), "now-required a breaking"),
        (string(&["required"]), string(&["optional"]), "now-optional a safe/breaking"),
        (string(&["required"]), string(&["optional", "computed"]), "now-optional a safe"),
        (string(&["optional", "computed"]), string(&["optional"]), "now-optional a risky/breaking"),
        (string(&["optional"]), string(&["optional", "computed"]), "now-always-set a safe"),
        (string(&["optional", "computed"]), string(&["computed"]), "now-read-only a breaking"),
        (string(&["computed"]), string(&["optional", "computed"]), "now-writable a safe"),
        (string(&["optional"]), string(&["optional", "sensitive"]), "secret-changed a risky"),
        (string(&["optional"]), string(&["optional", "write_only"]), "write-only-changed a breaking"),
        (string(&["optional"]), string(&["optional", "deprecated"]), "deprecation-changed a safe"),
        (string(&["optional"]), with(json!("number"), &["optional"]), "type-changed a risky/breaking"),
        (
            with(json!(["list", "string"]), &["computed"]),
            with(json!(["set", "string"]), &["computed"]),
            "list-type-changed a breaking/risky",
        ),
    ] {
        assert_eq!(lines(&old, &new), [expected]);
    }
}

#[test]
fn a_sibling_that_takes_the_plural_renames_only_the_sdks_property() {
    let list = json!({"type": ["list", "string"], "optional": true});
    let [old, new] =
        [json!({"zone": list}), json!({"zone": list, "zones": list})].map(|all| dump(json!({"attributes": all})));
    assert_eq!(lines(&old, &new), ["sdk-changed zone safe/breaking", "added zones safe"]);
}

#[test]
fn the_sdk_view_pairs_projected_names_and_shapes() {
    let (old, new) = (catalog(&block(1)), catalog(&block(5)));
    let upgrade = Upgrade::new(&old, &new);
    let [wire, sdk] = [View::Wire, View::Sdk].map(|view| upgrade.pair(old.get("shop_cart").unwrap(), view).unwrap());
    assert!(!upgrade.effects(wire, Side::Input).any(&[Effect::Reshaped, Effect::Renamed]));
    assert!(upgrade.effects(sdk, Side::Input).any(&[Effect::Reshaped]));
    let rule = sdk.field("rule", Side::Input).unwrap();
    assert_eq!((rule.renamed_to(), rule.values().unwrap().reshape()), (Some("rules"), Reshape::ObjectToList));
    assert!(rule.values().unwrap().items().unwrap().field("port", Side::Input).unwrap().new.is_some());
}

#[test]
fn large_blocks_that_are_alike_are_passed_over_and_those_that_differ_are_not() {
    let wide = |last: &str| {
        let mut attributes: Value =
            (0..100).map(|n| (format!("a{n}"), json!({"type": "string", "optional": true}))).collect();
        attributes["last"] = json!({"type": last, "computed": true});
        json!({"nesting_mode": "list", "block": {"attributes": attributes}})
    };
    let outer = |last: &str| {
        let inner = json!({"block_types": {"same": wide("string"), "other": wide(last)}});
        dump(json!({"block_types": {"outer": {"nesting_mode": "single", "block": inner}, "same": wide("string")}}))
    };
    assert_eq!(lines(&outer("string"), &outer("bool")), ["type-changed outer.other[].last risky/breaking"]);
}

/// Each provider has the type `shop_cart`, with one attribute of the given name.
fn providers(all: &[(&str, &str)]) -> String {
    let provider = |&(address, name): &(&str, &str)| {
        let block = json!({"attributes": {name: {"type": "string", "optional": true}}});
        (address.to_owned(), json!({"resource_schemas": {"shop_cart": {"block": block}}}))
    };
    json!({"provider_schemas": all.iter().map(provider).collect::<Value>()}).to_string()
}

#[test]
fn providers_with_the_same_types_are_each_read_and_paired_with_themselves() {
    let (shop, beta, fork) = (("a.example/x/shop", "a"), ("a.example/x/shop-beta", "b"), ("a.example/y/shop", "c"));
    let all = catalog(&providers(&[shop, beta, fork]));
    let id = |provider: &str| all.of_provider(provider, "shop_cart").map(|entry| entry.id.as_str());
    assert_eq!(id("shop"), Some("shop_cart"));
    assert_eq!(id("X/Shop-Beta"), Some("shop_cart@shop-beta"));
    assert_eq!(id("b.example/y/shop"), Some("shop_cart@y/shop"));
    assert_eq!(id("other"), None);

    assert_eq!(lines(&providers(&[beta]), &providers(&[shop, beta])), ["added safe"]);
    assert_eq!(lines(&providers(&[shop, beta]), &providers(&[beta])), ["removed breaking"]);
    assert_eq!(lines(&providers(&[shop, beta]), &providers(&[("b.example/x/shop", "a"), beta])), [""; 0]);
    assert_eq!(lines(&providers(&[shop, beta]), &providers(&[beta, fork])), ["removed a breaking", "added c safe"]);
}

fn section(name: &str, thing: Value) -> String {
    json!({"provider_schemas": {"example/shop": {name: {"shop_thing": thing}}}}).to_string()
}

#[test]
fn every_section_is_compared_and_only_hcl_has_the_new_ones() {
    for (name, id) in [
        ("ephemeral_resource_schemas", "ephemeral.shop_thing"),
        ("list_resource_schemas", "list.shop_thing"),
        ("action_schemas", "action.shop_thing"),
        ("state_store_schemas", "state_store.shop_thing"),
        ("resource_identity_schemas", "identity.shop_thing"),
    ] {
        let attributes = json!({"a": {"type": "string", "optional": true}});
        let old = section(name, json!({"block": {"attributes": attributes}, "attributes": attributes}));
        assert_eq!(lines(&old, &section(name, json!({}))), ["removed a breaking/safe"]);
        assert!(catalog(&old).get(id).is_some(), "{id}");
    }
    assert_eq!(catalog(&section("gadget_schemas", json!({}))).warnings.len(), 1);
}

#[test]
fn a_function_is_compared_by_position() {
    let function = |parameters: &[(&str, &str)], result: &str| {
        let parameters: Value = parameters.iter().map(|(name, kind)| json!({"name": name, "type": kind})).collect();
        section("functions", json!({"parameters": parameters, "return_type": result}))
    };
    let old = function(&[("a", "number"), ("b", "bool")], "bool");
    assert_eq!(catalog(&old).get("provider::shop::shop_thing").unwrap().positional_inputs(), ["a", "b"]);
    assert_eq!(lines(&old, &function(&[("c", "number"), ("b", "bool")], "bool")), ["renamed a>c safe"]);
    assert_eq!(lines(&old, &function(&[("b", "bool"), ("a", "number")], "bool"))[1], "type-changed a>b breaking/safe");
    assert_eq!(
        lines(&old, &function(&[("a", "number")], "number")),
        ["removed b breaking/safe", "type-changed return-value breaking/safe"]
    );
}

#[test]
fn damage_never_passes_for_a_harmless_change() {
    let typed = |kind: Value| attribute(json!({"type": kind, "optional": true}));
    for (old, new) in [
        (typed(json!("string")), typed(json!("strng"))),
        (typed(json!(["list", "string"])), typed(json!(["list"]))),
        (typed(json!("string")), attribute(json!({"type": "string", "required": "true"}))),
        (block(0), block(1).replace(r#""max_items":1"#, r#""max_items":"1""#)),
        (nested("single"), nested("lst")),
    ] {
        let found = lines(&old, &new);
        assert!(found.iter().any(|line| line.starts_with("not-compared") && line.ends_with(" breaking")), "{found:?}");
    }
}

#[test]
fn a_dump_and_a_package_of_one_provider_each_keep_their_settings() {
    let dump = json!({"provider_schemas": {"a.example/x/shop": {"provider": {"block": {}}}}}).to_string();
    let both = catalog(&format!("--- {dump}\n---\nname: shop\nprovider: {{inputProperties: {{}}}}"));
    assert_eq!(both.of_provider("shop", "provider:shop").unwrap().id, "provider:shop@x/shop");
    assert_eq!((both.entries().len(), both.warnings.len()), (2, 0));
}
