use std::sync::Arc;

use serde_json::{Value, json};

use super::*;
use crate::formats::read_text;

fn catalog(schema: &Value) -> Catalog {
    Catalog::new([&read_text("schema.json", &schema.to_string()).unwrap()])
}

fn provider(block: Value) -> Catalog {
    let schemas = json!({"resource_schemas": {"shop_kiosk": {"version": 0, "block": block}}});
    catalog(&json!({"format_version": "1.0", "provider_schemas": {"example.com/acme/shop": schemas}}))
}

fn block(limit: Option<u32>) -> Value {
    let mut block =
        json!({"nesting_mode": "list", "block": {"attributes": {"id": {"type": "string", "computed": true}}}});
    block.as_object_mut().unwrap().extend(limit.map(|limit| ("max_items".into(), limit.into())));
    block
}

fn implicit_id() -> Value {
    json!({"type": "string", "optional": true, "computed": true})
}

/// The property at a selector, and all that is said about it.
fn projected(catalog: &Catalog, selector: &str) -> (Option<Projected>, String) {
    let selection = catalog.select(selector).unwrap();
    let projection = Projection::of(catalog, selection.owner, selection.owner.schema());
    (projection.field(selection.schema.id).cloned(), projection.why(selection.owner, selection.schema.id).join(" "))
}

fn name_and_shape(catalog: &Catalog, selector: &str) -> String {
    projected(catalog, selector).0.map_or("-".into(), |property| format!("{} {}", property.name, property.shape.name()))
}

#[test]
fn plurals_are_the_bridges_and_not_englishs() {
    let pairs = "person:people series:series workflow_status:workflow_statuses partition_index:partition_indices \
        egress:egresses policy:policies key:keys secret_ref:secret_reves kinesis:kineses event_bus:event_buses \
        alias:aliases dns:dns metadata:metadatas any_of:any_ofs";
    for (one, many) in pairs.split(' ').filter_map(|pair| pair.split_once(':')) {
        assert_eq!(plural(one), many);
    }
    assert_eq!(
        ["ebsBlockDevices", "policies", "address", "data"].map(singular),
        ["ebsBlockDevice", "policy", "address", "datum"]
    );
}

#[test]
fn lists_are_flattened_or_made_plural() {
    let catalog = provider(json!({
        "attributes": {"id": implicit_id(), "eq": {"type": ["list", "string"], "optional": true}, "rules": {"type": "string", "optional": true}},
        "block_types": {"health_check": block(Some(1)), "target_failover": block(Some(2)), "rule": block(None)},
    }));
    assert_eq!(name_and_shape(&catalog, "shop_kiosk.health_check"), "healthCheck object");
    assert_eq!(name_and_shape(&catalog, "shop_kiosk.target_failover"), "targetFailovers array");
    assert_eq!(name_and_shape(&catalog, "shop_kiosk.eq"), "eqs array");
    assert_eq!(name_and_shape(&catalog, "shop_kiosk.rule"), "rule array");
    let (_, why) = projected(&catalog, "shop_kiosk.health_check");
    assert!(why.contains("max_items is 1") && why.contains("the array `healthChecks`"), "{why}");
    assert!(!projected(&catalog, "shop_kiosk.rule").0.unwrap().uncertain);
}

#[test]
fn id_and_timeouts_depend_on_the_sdk() {
    let timeouts = json!({"nesting_mode": "single", "block": {}});
    let older = provider(
        json!({"attributes": {"id": implicit_id()}, "block_types": {"timeouts": timeouts, "lid": block(Some(1))}}),
    );
    assert_eq!(name_and_shape(&older, "shop_kiosk.id"), "-");
    assert_eq!(name_and_shape(&older, "shop_kiosk.timeouts"), "-");
    assert_eq!(name_and_shape(&older, "shop_kiosk.lid.id"), "id scalar");
    let attributes = json!({"id": {"type": "number", "required": true}, "urn": {"type": "string", "computed": true}});
    let framework = provider(json!({"attributes": attributes, "block_types": {"timeouts": timeouts}}));
    assert_eq!(name_and_shape(&framework, "shop_kiosk.id"), "kioskId scalar");
    assert_eq!(name_and_shape(&framework, "shop_kiosk.urn"), "shopUrn scalar");
    assert_eq!(name_and_shape(&framework, "shop_kiosk.timeouts"), "timeouts object");
}

#[test]
fn bridge_metadata_settles_a_framework_block() {
    let mut outer = block(None);
    outer["block"]["block_types"] = json!({"street": block(None)});
    let mut catalog = provider(json!({"block_types": {"subject": outer}}));
    let (property, why) = projected(&catalog, "shop_kiosk.subject");
    assert!(property.unwrap().uncertain && why.contains("uncertain"), "{why}");

    let fields = json!({"subject": {"maxItemsOne": true, "elem": {"fields": {"street": {"maxItemsOne": false}}}}});
    let history = json!({"resources": {"shop_kiosk": {"current": "shop:retail/stall:Stall", "fields": fields}}});
    catalog.bridge_metadata = Some(Arc::new(history));
    assert_eq!(name_and_shape(&catalog, "shop_kiosk.subject"), "subject object");
    let street = projected(&catalog, "shop_kiosk.subject.street").0.unwrap();
    assert_eq!((street.name.as_str(), street.uncertain), ("streets", false));
    let (sdk, entry) = (Sdk::new(&catalog), catalog.index_of("shop_kiosk").unwrap());
    assert_eq!(sdk.name(&catalog, entry, Language::Python).name, "Stall");
    assert_eq!(sdk.module(&catalog, entry, Language::Python).path, ["retail"]);
}

#[test]
fn properties_are_spelled_as_in_published_sdks() {
    let python = ["podIPs", "SHA256Hash", "ipv6Address", "lambda", "x509"].map(|name| Language::Python.member(name));
    assert_eq!(python, ["pod_ips", "sha256_hash", "ipv6_address", "lambda_", "x509"]);
    assert_eq!(
        Language::ALL.map(|language| language.member("retry-policy")),
        ["retry-policy", "retry_policy", "RetryPolicy", "retryPolicy", "RetryPolicy", "retry_policy"]
    );
}

#[test]
fn enum_members_are_spelled_as_in_published_sdks() {
    let labels = ["DB_1VPCU1GB", "DropletS1VCPU1GB-AMD", "tagged"];
    assert_eq!(Language::Python.enum_members(&labels, &[]), ["D_B_1_VPCU1_GB", "DROPLET_S1_VCPU1_G_B_AMD", "TAGGED"]);
    assert_eq!(Language::TypeScript.enum_members(&labels, &[]), ["DB_1VPCU1GB", "DropletS1VCPU1GB_AMD", "Tagged"]);
}

#[test]
fn a_type_named_like_a_resource_is_settled_as_in_published_sdks() {
    let object = json!({"type": "object", "properties": {"label": {"type": "string"}}});
    let (resources, types) = (json!({"net:index:Device": object}), json!({"net:index:Device": object}));
    let catalog = catalog(&json!({"name": "net", "resources": resources, "types": types}));
    let sdk = Sdk::new(&catalog);
    let names = |language| {
        let name = |id| sdk.name(&catalog, catalog.index_of(id).unwrap(), language);
        format!("{} {}", name("net:index:Device").args, name("type:net:index:Device").name)
    };
    assert_eq!(names(Language::Python), "DeviceInitArgs Device");
    assert_eq!(names(Language::Go), "DeviceArgs DeviceType");
    assert_eq!(names(Language::CSharp), "DeviceArgs Device");
}

#[test]
fn siblings_are_distinct_and_do_not_depend_on_their_order() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        let word = |random: &mut fastrand::Rng| {
            (0..random.usize(1..4)).map(|_| random.choice("aAb_-.1é".chars().collect::<Vec<_>>()).unwrap()).collect()
        };
        let names: std::collections::BTreeSet<String> = (0..12).map(|_| word(&mut random)).collect();
        let mut names: Vec<&str> = names.iter().map(String::as_str).collect();
        for language in Language::ALL {
            let spell =
                |names: &[&str]| language.members(names, names.iter().map(|name| language.member(name)).collect(), &[]);
            let forwards = spell(&names);
            names.reverse();
            assert!(spell(&names).iter().rev().eq(&forwards), "{names:?}");
            assert_eq!(forwards.iter().collect::<std::collections::BTreeSet<_>>().len(), names.len(), "{forwards:?}");
        }
    }
}

#[test]
fn kinds_live_where_crd2pulumi_puts_them() {
    let file = read_text("parcel.yaml", include_str!("../../tests/data/types/parcel.yaml")).unwrap();
    let catalog = Catalog::new([&file]);
    let (sdk, entry) = (Sdk::new(&catalog), catalog.index_of("post-office.example.com/v1beta1/Parcel").unwrap());
    assert_eq!(sdk.token(entry), "kubernetes:post-office.example.com/v1beta1:Parcel");
    let full = |language| {
        format!("{} {}", sdk.package(entry).import_name(language), sdk.module(&catalog, entry, language).path.join("."))
    };
    assert_eq!(full(Language::Python), "pulumi_crds post_office.v1beta1");
    assert_eq!(full(Language::Go), "crds/kubernetes post_office.v1beta1");
    assert_eq!(full(Language::Java), "com.pulumi.crds post_office.v1beta1");
    assert_eq!(full(Language::CSharp), "Pulumi.Crds PostOffice.V1Beta1");
}

#[test]
fn a_namespace_takes_the_place_of_pulumi() {
    let schema = "{name: desk-lamps, namespace: my-org, version: 3.0.0, resources: {'desk-lamps:index:Lamp': {}}}";
    let sdk = Sdk::new(&Catalog::new([&read_text("schema.yaml", schema).unwrap()]));
    let languages = [Language::TypeScript, Language::Python, Language::Go, Language::Java, Language::CSharp];
    let go = "github.com/my-org/pulumi-desk-lamps/sdk/v3/go/desk-lamps";
    assert_eq!(
        languages.map(|language| sdk.package(0).import_name(language)),
        ["@my-org/desk-lamps", "my_org_desk_lamps", go, "com.myorg.desklamps", "MyOrg.DeskLamps"]
    );
}
