use serde_json::{Value, json};

use super::kubernetes::{crd, crd_with};
use super::{catalog, diff};
use crate::diff::report::{self, Detail};
use crate::diff::{Effect, Evidence, Successor, Upgrade, View};
use crate::schema::{Path, Side};

/// A Terraform block from fields such as `name`, `size:number!`, `arn>`, `old~` and `rule.port`. `!` is required, `>`
/// computed and `~` deprecated. A block holds one item, unless its name ends in `*`.
fn block(fields: &str) -> Value {
    let mut root = json!({});
    for field in fields.split_whitespace() {
        let (mut parents, mut at) = (field.split('.'), &mut root);
        let last = parents.next_back().unwrap();
        for parent in parents {
            let nested = &mut at["block_types"][parent.trim_end_matches('*')];
            nested["nesting_mode"] = "list".into();
            nested["max_items"] = u8::from(!parent.ends_with('*')).into();
            at = &mut nested["block"];
        }
        let bare = last.trim_end_matches(['!', '>', '~']);
        let (name, kind) = bare.split_once(':').unwrap_or((bare, "string"));
        let kind = if kind == "list" { json!(["list", "string"]) } else { json!(kind) };
        let role = [('!', "required"), ('>', "computed")].into_iter().find(|(mark, _)| last.contains(*mark));
        at["attributes"][name] =
            json!({"type": kind, role.map_or("optional", |(_, role)| role): true, "deprecated": last.contains('~')});
    }
    root
}

/// A name that ends in `~` is deprecated.
pub fn dump(resources: &[(&str, &str)]) -> String {
    let mut schemas = json!({});
    for (name, fields) in resources {
        let resource = &mut schemas[name.trim_end_matches('~')];
        resource["block"] = block(fields);
        resource["block"]["deprecated"] = name.ends_with('~').into();
    }
    json!({"provider_schemas": {"example/shop": {"resource_schemas": schemas}}}).to_string()
}

/// `=offered`, `!negated`, and the others bare.
fn spell(successors: &[Successor], within: &str) -> String {
    let mark = |one: &Successor| match (one.offered, one.negate) {
        (true, true) => "!",
        (true, false) => "=",
        _ => "",
    };
    successors.iter().map(|one| format!("{}{}", mark(one), one.name(within))).collect::<Vec<_>>().join(" ")
}

/// The successors of every change that has some.
fn found(old: &str, new: &str) -> String {
    let changes = diff(old, new).changes.into_iter().filter(|change| !change.successors.is_empty());
    changes.map(|change| spell(&change.successors, change.partner())).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn check_fields(table: &[(&str, &str, &str)]) {
    let of = |fields: &str| dump(&[("shop_gift_card", &format!("label {fields}"))]);
    let actual: Vec<_> = table.iter().map(|&(old, new, _)| (old, new, found(&of(old), &of(new)))).collect();
    let wrong: Vec<_> = actual.iter().zip(table).filter(|(actual, expected)| actual.2 != expected.2).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_name_of_the_same_words_is_offered() {
    check_fields(&[
        ("enable_auto_renew:bool", "auto_renew_enabled:bool", "=auto_renew_enabled"),
        ("disable_refunds:bool", "refunds_enabled:bool", "!refunds_enabled"),
        ("ca_cert_path", "ca_certificate_path", "=ca_certificate_path"),
        ("gift_card_name", "name", "=name"),
        ("name", "name~ card", "=card"),
        ("code_prefix~ prefix_code", "prefix_code", "=prefix_code"),
        ("billing_zone", "default_billing_zone", "default_billing_zone"),
        ("billing_zone", "legal_billing_zone", "=legal_billing_zone"),
        ("min_size:number", "scaling.min_size:number", "=scaling[].min_size"),
        ("cpu_count:number~ cpu_options.count:number", "cpu_options.count:number", "=cpu_options[].count"),
        ("metric.kind metric.a metric.b", "enabled_metric.kind", "=enabled_metric"),
        ("limits.days:number limits.a", "days:number limits.a", "=days"),
    ]);
}

#[test]
fn what_may_not_keep_its_value_is_only_named() {
    check_fields(&[
        ("timeout_seconds:number", "timeout_ms:number", "timeout_ms"),
        ("table_name", "table_id", "table_id"),
        ("vault_id", "vault_key_id", "vault_key_id"),
        ("no_proxy", "proxy", "proxy"),
        ("audit_enabled:bool", "audit", "audit"),
        ("extra_zones:list", "zone_extra", "zone_extra"),
        ("code_prefix prefix_code", "prefix_code", "prefix_code"),
        ("min_size:number", "pool*.min_size:number", "pool[].min_size"),
        ("access_token", "old_access_token new_access_token", "new_access_token old_access_token"),
        ("a.zone_code a.x b.zone_code b.x", "zone_code a.x b.x", "zone_code, zone_code"),
        ("probe.path probe.a", "probe.a web_probe.path", "web_probe[].path"),
        ("billing_zone", "zone_billing~", "zone_billing"),
    ]);
}

#[test]
fn sides_must_fit() {
    check_fields(&[("billing_zone", "zone_billing>", ""), ("billing_zone>", "legal_billing_zone", "")]);
}

#[test]
fn a_notice_is_followed_where_it_gives_one_name() {
    let fields = "ttl: {type: integer}, keepSeconds: {type: integer}, wait: {type: integer}, ownerId: {type: string}, \
        verify: {type: boolean}";
    let package =
        |more: String| format!("name: shop\nresources:\n  shop:index:Cart: {{inputProperties: {{{fields}, {more}}}}}");
    for (field, kind, notice, expected) in [
        ("age", "integer", "Use `keep_seconds` instead.", "=keepSeconds"),
        ("age", "integer", "age is deprecated in favor of ttl and will be removed.", "=ttl"),
        ("age", "integer", "Use ttl and wait instead.", "ttl wait"),
        ("age", "integer", "Use the `to_seconds()` function to compute `ttl`.", "ttl"),
        ("age", "integer", "Do not use `ttl` with it.", ""),
        ("ttlAll", "integer", "Please use `ttl` instead.", "ttl"),
        ("age", "string", "Use `ttl` instead.", "ttl"),
        ("ageDays", "integer", "Use `keepSeconds` instead.", "keepSeconds"),
        ("insecure", "boolean", "Use `verify` instead.", "verify"),
        ("ownerObjectId", "string", "It has been replaced with `owner_id`.", "ownerId"),
        ("ownerObjectId", "string", "It has been renamed to `owner_id`.", "=ownerId"),
    ] {
        let old = package(format!("{field}: {{type: {kind}, deprecationMessage: \"{notice}\"}}"));
        assert_eq!(found(&old, &package(String::new())), expected, "{notice}");
    }
}

#[test]
fn a_notice_may_name_only_the_object_that_a_field_went_into() {
    let config = "netConfig: {type: object, properties: {net: {type: string}}}";
    let old = crd(&format!("net: {{type: string, description: 'Deprecated: use netConfig.'}}, {config}"));
    assert_eq!(found(&old, &crd(config)), "=netConfig.net netConfig");
}

#[test]
fn a_description_is_evidence_unless_others_have_it_too() {
    let field =
        |name: &str| format!("{name}: {{type: string, description: '{name} says how long a booking is kept for.'}}");
    assert_eq!(found(&crd(&field("lease")), &crd(&field("term"))), "=term");
    assert_eq!(found(&crd(&field("lease")), &crd(&[field("term"), field("stay")].join(", "))), "");
    assert_eq!(found(&crd(&field("lease")), &crd("term: {type: string, description: Replaces `lease`.}")), "=term");
}

#[test]
fn a_function_moves_with_the_resources_of_its_module() {
    let old = "name: shop\nresources: {'shop:a:Cart': {}}\nfunctions: {'shop:a:getCart': {}}";
    let new = "name: shop\nresources: {'shop:b:Cart': {aliases: [{type: 'shop:a:Cart'}]}}\n\
        functions: {'shop:b:getCart': {}, 'shop:c:getCart': {}}";
    assert_eq!(found(old, new), "=shop:b:getCart");
}

#[test]
fn a_description_that_declares_its_field_deprecated_is_a_notice() {
    let with = |text: &str| crd(&format!("image: {{type: string}}, sha: {{type: string, description: \"{text}\"}}"));
    for (text, is_deprecated) in [
        ("The digest. Deprecated: use 'image' instead.", true),
        ("sha is deprecated: use `image` instead.", true),
        ("(DEPRECATED) Use image.", true),
        ("The value md5 is deprecated. Use image.", false),
        ("Deprecated digests are refused.", false),
    ] {
        assert_eq!(found(&with(""), &with(text)), if is_deprecated { "=image" } else { "" }, "{text}");
        let [old, new] = [with(""), with(text)].map(|text| catalog(&text));
        let upgrade = Upgrade::new(&old, &new);
        let root = upgrade.pair(&old.entries()[0], View::Wire).unwrap();
        assert_eq!(upgrade.effects(root, Side::Input).any(&[Effect::Deprecated]), is_deprecated, "{text}");
    }
}

#[test]
fn a_field_is_looked_for_where_its_object_went() {
    let object = |name: &str, fields: [&str; 3]| {
        let fields = fields.map(|field| format!("{field}: {{type: string}}")).join(", ");
        format!("{name}: {{type: object, properties: {{{fields}}}}}")
    };
    let old = object("tls", ["host", "caCertRef", "knownCerts"]);
    let new = object("validation", ["host", "caCertificateRef", "knownCertificates"]);
    let both = catalog(&crd_with(&[("v1", true, &new), ("v1beta1", false, &old)], ""));
    let upgrade = Upgrade::new(&both, &both);
    let root = upgrade.between(&both.entries()[1], &both.entries()[0], View::Wire);
    for (path, expected) in
        [("tls", "=validation"), ("tls.caCertRef", "=validation.caCertificateRef"), ("tls.host", "")]
    {
        let successors = upgrade.successors(root, &Path::parse(path).unwrap().steps(), Side::Input);
        assert_eq!(spell(&successors, &root.new.entry.id), expected);
    }
}

#[test]
fn paths_have_the_names_and_shapes_of_the_view() {
    let [old, new] = ["min_size", "auto_scaling.min_size"].map(|fields| catalog(&dump(&[("shop_pool", fields)])));
    let upgrade = Upgrade::new(&old, &new);
    let root = upgrade.pair(old.get("shop_pool").unwrap(), View::Sdk).unwrap();
    let successors = upgrade.successors(root, &Path::parse("minSize").unwrap().steps(), Side::Input);
    assert_eq!(spell(&successors, "shop_pool"), "=autoScaling.minSize");
}

#[test]
fn an_entry_is_offered_only_where_its_inputs_fit() {
    let fields = "zone! content ttl:number proxied:bool";
    let (grown, needy) = (format!("{fields} a b"), format!("{fields} account!"));
    let cart = ("shop_cart", "a");
    for (old, new, expected) in [
        (vec![("shop_record", fields)], vec![("shop_dns_record", &*grown)], "=shop_dns_record"),
        (vec![("shop_record", fields)], vec![("shop_dns_record", &*needy)], "shop_dns_record"),
        (vec![("shop_record", fields)], vec![("shop_record~", fields), ("shop_record_v1", fields)], "=shop_record_v1"),
        (
            vec![("shop_record", fields), ("shop_dns_record", fields)],
            vec![("shop_dns_record", fields)],
            "shop_dns_record",
        ),
        (vec![("shop_record", fields)], vec![("shop_basket", "a")], ""),
        (vec![("shop_cart", "a logging.level")], vec![cart, ("shop_cart_logging", "level")], "shop_cart_logging"),
    ] {
        assert_eq!(found(&dump(&old), &dump(&new)), expected, "{new:?}");
    }
}

#[test]
fn a_notice_or_an_alias_gives_the_replacement_of_an_entry() {
    let package = |resources: &str| catalog(&format!("name: shop\nresources: {{'shop:b/bag:Bag': {{}}, {resources}}}"));
    let old = package("'shop:a/cart:Cart': {}");
    for (resources, expected) in [
        (
            "'shop:a/cart:Cart': {deprecationMessage: Use shop.b.Bag instead.}, 'shop:a/bag:Bag': {}",
            Some("shop:b/bag:Bag"),
        ),
        (
            "'shop:a/cart:Cart': {deprecationMessage: Old.}, 'shop:a:Van': {aliases: [{type: 'shop:a/cart:Cart'}]}",
            Some("shop:a:Van"),
        ),
        ("'shop:a/cart:Cart': {}, 'shop:a:CartV2': {}", None),
    ] {
        let new = package(resources);
        let replacement = Upgrade::new(&old, &new).replacement(&old.entries()[0]);
        assert_eq!(replacement.map(|it| (&*it.entry.id, it.evidence)), expected.map(|id| (id, Evidence::Successor)));
    }
}

#[test]
fn every_format_shows_them() {
    let [old, new] = ["disable_refunds:bool", "refunds_enabled:bool"].map(|fields| dump(&[("shop_cart", fields)]));
    let diff = diff(&old, &new);
    let evidence = "Its name says the opposite in the same words.";
    for report in [report::text, report::markdown].map(|format| format(&diff, Detail::Folded)) {
        assert!(report.contains(&format!("successor: `refunds_enabled`, negated. {evidence}")), "{report}");
    }
    let mut out = Vec::new();
    report::json(&diff, &mut out).unwrap();
    assert_eq!(
        serde_json::from_slice::<Value>(&out).unwrap()["changes"][0]["successors"],
        json!([{"entry": "shop_cart", "path": "refunds_enabled", "offered": true, "negate": true, "evidence": evidence}])
    );
}
