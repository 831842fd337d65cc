use serde_json::{Value, json};

use super::Topic;
use crate::diff::Answers;
use crate::migrate::{Options, Plan, Project, plan};
use crate::schema::Catalog;

fn catalog(schema: &Value) -> Catalog {
    Catalog::new([&crate::formats::read_text("schema.json", &schema.to_string()).unwrap()])
}

/// Each resource has some strings, and the same in a block `rule`. A name that ends in `!` is required.
fn dump(resources: &[(&str, &[&str])]) -> Catalog {
    let attribute = |name: &&str| {
        let need = if name.ends_with('!') { "required" } else { "optional" };
        (name.trim_end_matches('!').to_owned(), json!({ "type": "string", need: true, "description": "Some text." }))
    };
    let resource = |(name, fields): &(&str, &[&str])| {
        let block = json!({ "attributes": fields.iter().map(attribute).collect::<Value>() });
        let rule = json!({ "nesting_mode": "list", "max_items": 1, "block": block });
        (name.to_string(), json!({ "block": { "attributes": block["attributes"], "block_types": { "rule": rule } } }))
    };
    let provider = json!({ "resource_schemas": resources.iter().map(resource).collect::<Value>() });
    catalog(&json!({ "format_version": "1.0", "provider_schemas": { "example.com/acme/shop": provider } }))
}

fn planned(files: &[(&str, &str)], old: Option<&Catalog>, new: &Catalog, lines: &[&str]) -> Plan {
    let answers = Answers::read("answers.yaml", &Answers::file_of(lines), old.unwrap_or(new), new).unwrap();
    plan(Project::of_texts(files.iter().copied()), old, Some(new), &Options { answers, ..Options::default() })
}

fn lines(plan: &Plan) -> Vec<(String, usize)> {
    plan.questions.iter().map(|question| (question.line(), question.sites.len())).collect()
}

#[test]
fn one_question_stands_for_a_field_in_every_language() {
    let (old, new) =
        (dump(&[("shop_till", &["name", "coin_slot"])]), dump(&[("shop_till", &["name", "card_reader!"])]));
    let files = [
        ("main.tf", "resource \"shop_till\" \"a\" {\n  card_reader = \"a\"\n  rule {\n    coin_slot = \"a\"\n  }\n}\n"),
        (
            "index.ts",
            "import * as shop from \"@pulumi/shop\";\nnew shop.Till(\"a\", { cardReader: \"a\", rule: { coinSlot: \"a\" } });\n",
        ),
    ];
    let open = planned(&files, Some(&old), &new, &[]);
    let wanted =
        [r#"{at: "shop_till.rule[].card_reader", set: null}"#, r#"{at: "shop_till.rule[].coin_slot", move: ""}"#];
    assert_eq!(lines(&open), wanted.map(|line| (line.to_owned(), 2)));
    assert_eq!(open.questions[1].subject.description, "Some text.");

    // A line that was not filled in is YAML, and is refused for its blank.
    for line in wanted {
        let error = Answers::read("answers.yaml", &Answers::file_of([line]), &old, &new).unwrap_err();
        assert!(error.hint.unwrap().starts_with("Fill it in"), "{}", error.cause);
    }
    let found = open.questions[1].search(&old, &new, "rule cardR");
    let line = found[0].says.line(&open.questions[1].at);
    assert_eq!(line, r#"{at: "shop_till.rule[].coin_slot", move: "rule[].card_reader"}"#);
    let answered = planned(&files, Some(&old), &new, &[&line]);
    assert_eq!(answered.questions.iter().find(|question| question.answer.is_some()).unwrap().line(), line);
}

#[test]
fn a_suggestion_is_a_question_and_a_plural_is_none() {
    let old = dump(&[("shop_till", &["name", "slot_count", "zone"]), ("shop_bell", &["tone"])]);
    let new = dump(&[("shop_till", &["name", "count_slot", "zones"]), ("shop_door", &["width"])]);
    let text =
        "resource \"shop_till\" \"a\" {\n  slot_count = \"a\"\n  zone = \"a\"\n}\nresource \"shop_bell\" \"b\" {\n}\n";
    let plan = planned(&[("main.tf", text)], Some(&old), &new, &[]);
    let wanted = [r#"{at: shop_bell, entry: ""}"#, "{at: shop_till.slot_count, move: count_slot}"];
    assert_eq!(lines(&plan), wanted.map(|line| (line.to_owned(), 1)));
    assert!(plan.questions[1].suggestion().is_some());
    let found = plan.questions[0].search(&old, &new, "");
    assert_eq!(found.iter().map(|it| it.subject.name.as_str()).collect::<Vec<_>>(), ["shop_door", "shop_till"]);
}

#[test]
fn a_manifest_that_moves_between_versions_has_its_questions() {
    let version = |name: &str, spec: Value| {
        let schema = json!({ "type": "object", "properties": { "spec": spec } });
        json!({ "name": name, "served": true, "storage": name == "v1", "schema": { "openAPIV3Schema": schema } })
    };
    let size = |values: &[&str]| json!({ "type": "string", "enum": values });
    let before = json!({ "type": "object", "properties": { "size": size(&["Small", "Huge", "large"]) } });
    let properties = json!({ "size": size(&["small", "large"]), "floor": { "type": "integer" } });
    let after = json!({ "type": "object", "required": ["floor"], "properties": properties });
    let names = json!({ "kind": "Till", "plural": "tills" });
    let versions = [version("v1beta1", before), version("v1", after)];
    let crd = catalog(&json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": { "name": "tills.shop.example.com" },
        "spec": { "group": "shop.example.com", "scope": "Cluster", "names": names, "versions": versions },
    }));
    let text = "apiVersion: shop.example.com/v1beta1\nkind: Till\nmetadata:\n  name: a\nspec:\n  size: Small\n";
    let plan = planned(&[("till.yaml", text)], None, &crd, &[]);
    let wanted = [
        "{at: shop.example.com/v1/Till.spec.floor, set: null}",
        "{at: shop.example.com/v1beta1/Till.spec.size, values: {Small: small, Huge: null}}",
    ];
    assert_eq!(lines(&plan), wanted.map(|line| (line.to_owned(), 1)));
    assert_eq!(plan.questions.iter().map(|it| it.topic).collect::<Vec<_>>(), [Topic::Required, Topic::Values]);
    assert_eq!(plan.questions[0].subject.read_value("3", false).unwrap(), 3);
}
