use std::sync::Arc;

use super::*;
use crate::formats::read_text;
use crate::schema::Catalog;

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
fn words_reach_through_references_and_an_entry_comes_before_its_type() {
    let pulumi = index("nimbus.json", include_str!("../../../samples/providers/nimbus-2.pulumi.json"));
    for query in ["cluster minnodes", "minnodes", "minnodes cluster", "clstrminnodes"] {
        assert_eq!(pulumi.paths(query, None).hits[0].names, ["autoscaler", "minNodes"], "{query}");
    }
}

#[test]
fn a_kind_goes_by_its_short_names_and_its_initials() {
    assert_eq!(best(&database(), "db engine"), "storage.example.com/v1/Database.spec.engine");
    let text = include_str!("../../../samples/crds/database.yaml").replace("kind: Database", "kind: LongTermStore");
    assert_eq!(best(&index("store.yaml", &text), "lts"), "storage.example.com/v1/LongTermStore");
}

#[test]
fn loose_matches_and_what_lies_below_a_match_are_listed_only_for_want_of_better() {
    let labels = |query| database().paths(query, None).hits.iter().map(Hit::label).collect::<Vec<_>>();
    assert!(labels("backup").iter().all(|label| label.ends_with("backup") || label.ends_with("lastBackupTime")));
    assert!(labels("role").iter().all(|label| label.ends_with(".role")));
    assert!(labels("bckp")[0].ends_with(".backup"));
}

#[test]
fn recursive_and_heavily_shared_types_stay_within_the_budget() {
    let refer = |name: &str, to: usize| format!(r##""{name}": {{"$ref": "#/types/p:index:T{to}"}}"##);
    let level = |n: usize| {
        let fields = [refer("left", n + 1), refer("right", n + 1), refer("top", 0), refer("own", n)].join(",");
        format!(r#""p:index:T{n}": {{"type": "object", "properties": {{{fields}, "leaf{n}x": {{"type": "string"}}}}}}"#)
    };
    let resource = |n: usize| format!(r#""p:index:R{n}": {{"inputProperties": {{{}}}}}"#, refer("root", 0));
    let (types, resources) = (Vec::from_iter((0..60).map(level)), Vec::from_iter((0..100).map(resource)));
    let text =
        format!(r#"{{"name": "p", "resources": {{{}}}, "types": {{{}}}}}"#, resources.join(","), types.join(","));
    let index = index("p.json", &text);
    assert!(index.nodes.len() < 501_000);
    assert_eq!(best(&index, "r99 right leaf2x"), "p:index:R99.root.left.right.leaf2x");
    assert_eq!(best(&index, "leaf59x"), "type:p:index:T59.leaf59x");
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

#[test]
fn one_word_of_three_may_be_in_no_path() {
    for query in ["database weekly keep", "db keep weekly"] {
        let Matches { hits, lacking, .. } = database().paths(query, None);
        let label = hits[0].label();
        assert_eq!(label, "storage.example.com/v1/Database.spec.backup.keep");
        assert_eq!((lacking.as_deref(), &label[hits[0].matched.last().unwrap().clone()]), (Some("weekly"), "keep"));
    }
    assert_eq!(database().paths("database backup keep", None).lacking, None);
    assert_eq!(database().paths("weekly keep", None).total, 0);
}

#[test]
fn a_short_word_is_an_abbreviation_only_within_one_name() {
    let lacking = |query| database().paths(query, None).lacking;
    assert_eq!(lacking("database bkp schedule"), None);
    assert_eq!(lacking("database sku schedule").as_deref(), Some("sku"));
}
