use super::*;
use crate::formats::read_text;

fn index(name: &str, text: &str) -> Index {
    Index::new(&Arc::new(Catalog::new(&[read_text(name, text).unwrap()])))
}

fn terraform() -> Index {
    index("nimbus.json", include_str!("../../../samples/providers/nimbus-2.terraform.json"))
}

fn database() -> Index {
    index("database.yaml", include_str!("../../../samples/crds/database.yaml"))
}

fn best(index: &Index, query: &str) -> String {
    index.paths(query, None).hits[0].label()
}

#[test]
fn a_name_is_found_in_any_spelling() {
    for query in ["health_check", "healthCheck", "HEALTH-CHECK", "hlthchk", "balancer health"] {
        assert_eq!(best(&terraform(), query), "nimbus_load_balancer.health_check", "{query}");
    }
    assert_eq!(best(&terraform(), "lbhealthpath"), "nimbus_load_balancer.health_check.path");
}

#[test]
fn a_whole_name_comes_before_a_longer_one_and_an_entry_before_its_fields() {
    assert_eq!(best(&database(), "replicas"), "storage.example.com/v1/Database.spec.replicas");
    assert_eq!(best(&database(), "database"), "storage.example.com/v1/Database");
    assert_eq!(best(&database(), "status replicas"), "storage.example.com/v1/Database.status.readyReplicas");
}

#[test]
fn among_equals_the_entry_at_hand_comes_first() {
    assert_eq!(database().paths("engine", Some(1)).hits[0].entry, "storage.example.com/v1beta1/Database");
}

#[test]
fn a_selector_reaches_through_references() {
    let pulumi = index("nimbus.json", include_str!("../../../samples/providers/nimbus-2.pulumi.json"));
    assert_eq!(pulumi.paths("Cluster.autoscaler.minNodes", None).hits[0].names, ["autoscaler", "minNodes"]);
}

#[test]
fn what_matched_is_marked() {
    let hit = database().paths("backup keep", None).hits.remove(0);
    let label = hit.label();
    assert_eq!(hit.matched.iter().map(|span| &label[span.clone()]).collect::<Vec<_>>(), ["keep", "backup"]);
}

#[test]
fn descriptions_need_every_word_and_take_no_pattern() {
    let index = database();
    assert_eq!(index.descriptions("utc CRON", None).total, 2);
    assert_eq!(index.descriptions("utc bucket", None).total, 0);
    assert_eq!(index.descriptions(".*", None).total + index.paths(" . ", None).total, 0);
}
