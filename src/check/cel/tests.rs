use serde_json::{Value, json};

use super::{Validator, check};
use crate::check::cursor::{Cursor, dotted};
use crate::check::finding::{Finding, Findings, Focus};
use crate::check::value::VALIDATIONS;
use crate::rules::Level;

fn yaml(text: &str) -> Value {
    serde_yaml::from_str(text).unwrap()
}

fn root(spec: &Value) -> Value {
    json!({"type": "object", "properties": {"spec": spec}})
}

fn checked(spec: &Value) -> Vec<Finding> {
    let mut findings = Findings::default();
    check(&Cursor::new(&root(spec)), Default::default(), &mut findings);
    findings.0
}

fn validated(spec: &Value, value: &Value) -> Vec<Finding> {
    let mut findings = Findings::default();
    Validator::new(&root(spec), true, Default::default())
        .validate(&Cursor::new(&json!({"spec": value})), &mut findings);
    findings.0
}

fn cases() -> Value {
    yaml(include_str!("cases.yaml"))
}

fn with_rule(schema: &Value, rule: Value) -> Value {
    let mut schema = schema.clone();
    schema[VALIDATIONS] = json!([if rule.is_string() { json!({"rule": rule}) } else { rule }]);
    schema
}

fn ids(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|finding| finding.rule).collect()
}

fn hint_for(rule: &str) -> String {
    checked(&with_rule(&cases()["schema"], rule.into())).remove(0).hint.unwrap()
}

#[test]
fn rules_have_the_outcome_that_the_server_gives() {
    let cases = cases();
    let outcomes = cases.as_object().unwrap().iter().filter_map(|(outcome, rules)| Some((outcome, rules.as_array()?)));
    let mut wrong = Vec::new();
    for (outcome, rules) in outcomes {
        for rule in rules {
            let schema = with_rule(&cases["schema"], rule.clone());
            let mut findings = checked(&schema);
            if findings.is_empty() {
                findings = validated(&schema, &cases["value"]);
            }
            if findings.first().map_or("holds", |finding| finding.rule) != outcome {
                wrong.push(format!("{rule} should give {outcome}: {findings:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn estimates_are_the_servers() {
    let cases = cases();
    for (rule, cost) in cases["costs"].as_object().unwrap() {
        let most = 10_000_000 / cost.as_u64().unwrap();
        let items = with_rule(&cases["schema"], rule.as_str().into());
        let repeated = |count: u64| checked(&json!({"type": "array", "maxItems": count, "items": items}));
        assert!(repeated(most).is_empty(), "{rule}: {:?}", repeated(most));
        assert_eq!(ids(&repeated(most + 1)), ["cel-cost"], "{rule}");
    }
}

#[test]
fn a_cost_finding_names_the_limits_that_fix_it() {
    let rule = "self.many.all(a, self.many.exists_one(b, a == b)) && self.free != ''";
    let hint = hint_for(rule);
    assert!(
        hint.starts_with("add `maxItems: 100` to `spec.many` and add `maxLength: 253` to `spec.many[]`, "),
        "{hint}"
    );

    let mut schema = with_rule(&cases()["schema"], rule.into());
    schema["properties"]["many"] = yaml("{type: array, maxItems: 100, items: {type: string, maxLength: 253}}");
    assert!(checked(&schema).is_empty());

    schema["properties"]["many"]["maxItems"] = 5000.into();
    let hint = checked(&schema).remove(0).hint.unwrap();
    assert!(hint.starts_with("lower `maxItems` of `spec.many` from 5000 to 256, "), "{hint}");
}

#[test]
fn a_cost_finding_names_an_enclosing_list() {
    let items = with_rule(&yaml("{type: string, maxLength: 253}"), "self.matches('^[a-z]+$')".into());
    let hint = checked(&json!({"type": "array", "items": items})).remove(0).hint.unwrap();
    assert!(hint.starts_with("add `maxItems: 1000` to `spec`, "), "{hint}");
}

#[test]
fn a_size_that_no_limit_bounds_is_underlined() {
    let rule = json!({"rule": "true", "messageExpression": "'got ' + string(self.count)"});
    let finding = checked(&with_rule(&cases()["schema"], rule)).remove(0);
    assert_eq!((finding.rule, finding.focus), ("cel-cost", Focus::Within(9..27)));
    assert_eq!(dotted(&finding.steps), "properties.spec.x-kubernetes-validations[0].messageExpression");
}

#[test]
fn rules_within_their_own_budget_can_break_the_schemas() {
    let rules = |count| json!({"type": "string", VALIDATIONS: vec![json!({"rule": format!("self.matches('{}')", "a".repeat(120))}); count]});
    assert!(checked(&rules(10)).is_empty());
    assert_eq!(ids(&checked(&rules(11))), ["cel-total-cost"; 4]);
}

#[test]
fn hints_say_what_was_meant() {
    for (rule, hint) in [
        ("self.cuont > 0", "did you mean `count`?"),
        ("count > 0", "did you mean `self.count`?"),
        ("self.x-y.z > 0", "the property `x-y.z` is written `x__dash__y__dot__z`"),
        ("self.words.contains('a')", "write `item in list`"),
        ("self.name != null", "test whether a field is set with `has(...)`"),
    ] {
        assert_eq!(hint_for(rule), hint);
    }
}

#[test]
fn the_other_keys_of_a_rule_are_judged() {
    for (rule, expected) in [
        ("{rule: ' '}", "cel-syntax"),
        ("{rule: 'true', message: ' '}", "cel-message"),
        ("{rule: 'true', message: \"a\\nb\"}", "cel-message"),
        ("{rule: \"true &&\\ntrue\", messageExpression: self.name}", "cel-message"),
        ("{rule: 'true', messageExpression: self.count}", "cel-type"),
        ("{rule: 'true', messageExpression: ' '}", "cel-syntax"),
        ("{rule: 'true', reason: Invalid}", "cel-reason"),
        ("{rule: 'true', fieldPath: name}", "cel-field-path"),
        ("{rule: 'true', fieldPath: .ports.name}", "cel-field-path"),
        ("{rule: 'true', fieldPath: '.ports[0]'}", "cel-field-path"),
        ("{rule: 'true', optionalOldSelf: false}", "cel-old-self"),
        ("{rule: self == oldSelf, optionalOldSelf: true}", "cel-type"),
    ] {
        assert_eq!(ids(&checked(&with_rule(&cases()["schema"], yaml(rule)))), [expected], "{rule}");
    }
}

#[test]
fn old_self_needs_items_with_an_identity() {
    let items = with_rule(&yaml("{type: object, properties: {name: {type: string}}}"), "self == oldSelf".into());
    let mut list = json!({"type": "array", "maxItems": 5, "items": items});
    assert_eq!(ids(&checked(&list)), ["cel-old-self"]);
    list["x-kubernetes-list-type"] = "map".into();
    assert!(checked(&list).is_empty());
}

#[test]
fn a_failure_has_the_authors_message_at_the_field_path() {
    let cases = cases();
    let failure = |rule: &str| validated(&with_rule(&cases["schema"], yaml(rule)), &cases["value"]).remove(0);
    let finding =
        failure(r#"{rule: 'false', message: m, messageExpression: "'no ' + self.name", fieldPath: ".labels['a.b']"}"#);
    assert_eq!((&*finding.message, &*dotted(&finding.steps)), ("no web-1", "spec.labels.a.b"));
    assert_eq!(failure("{rule: 'false', message: m, messageExpression: self.absent}").message, "m");
    assert_eq!(failure("{rule: 'false'}").message, "failed rule: false");
    assert_eq!(failure("{rule: oldSelf.hasValue(), optionalOldSelf: true, message: new}").message, "new");
}

#[test]
fn a_default_is_judged_as_an_update_and_as_new() {
    for rule in ["{rule: self > oldSelf}", "{rule: oldSelf.hasValue(), optionalOldSelf: true}"] {
        let mut findings = Findings::default();
        let validator = Validator::new(&with_rule(&json!({"type": "integer"}), yaml(rule)), false, Default::default());
        validator.validate_default(&Cursor::new(&json!(1)), &mut findings);
        assert_eq!(ids(&findings.0), ["cel-failed"], "{rule}");
    }
}

#[test]
fn evaluation_stops_at_the_cost_limit() {
    let list = yaml("{type: array, items: {type: integer}}");
    let schema = with_rule(&list, "self.all(a, self.all(b, self.all(c, a + b + c >= 0)))".into());
    assert_eq!(ids(&validated(&schema, &(0..5000).collect())), ["cel-cost-limit"]);
}

#[test]
fn large_sets_of_objects_compare_whatever_their_order() {
    let set =
        yaml("{type: array, x-kubernetes-list-type: set, items: {type: object, properties: {a: {type: integer}}}}");
    let schema = with_rule(&json!({"type": "array", "items": set}), "self[0] == self[1]".into());
    let items = || (0..20_000).map(|number| json!({"a": number}));
    assert!(validated(&schema, &json!([Value::from_iter(items()), Value::from_iter(items().rev())])).is_empty());
}

#[test]
fn what_cannot_be_judged_is_a_warning() {
    let number = json!({"type": "integer"});
    let doubling = format!("['aaaaaaaa']{}.size() > 0", ".map(x, [x, x])".repeat(60));
    let found = [
        checked(&with_rule(&number, "google.protobuf.Int64Value{value: 1} == self".into())),
        validated(
            &with_rule(&json!({"type": "string"}), "self.matches('a[ab]{999}c')".into()),
            &"ab".repeat(300_000).into(),
        ),
        validated(&with_rule(&number, "'%e'.format([1.5]) != ''".into()), &json!(1)),
        validated(&with_rule(&number, format!("{doubling} && '%e'.format([1.5]) != ''").into()), &json!(1)),
    ];
    for findings in found {
        assert_eq!((ids(&findings), findings[0].level), (vec!["cel-not-checked"], Level::Warning));
    }
}

#[test]
fn nesting_is_bounded_as_on_the_server() {
    std::thread::Builder::new().stack_size(8 << 20).spawn(nest).unwrap().join().unwrap();
}

fn nest() {
    let number = json!({"type": "integer"});
    let nested = |depth| with_rule(&number, format!("{}self > 0{}", "(".repeat(depth), ")".repeat(depth)).into());
    let chained = |length| with_rule(&number, format!("self{} > 0", " + 1".repeat(length)).into());
    for schema in [nested(240), chained(240)] {
        assert!(checked(&schema).is_empty() && validated(&schema, &json!(1)).is_empty());
    }
    for schema in [nested(20_000), chained(20_000)] {
        assert_eq!(ids(&checked(&schema)), ["cel-syntax"]);
    }
}

#[test]
fn no_damaged_rule_causes_a_panic() {
    let cases = cases();
    let rules: Vec<Vec<char>> =
        cases["holds"].as_array().unwrap().iter().map(|rule| rule.as_str().unwrap().chars().collect()).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for _ in 0..1500 {
        let (mut rule, donor) = (random.choice(&rules).unwrap().clone(), random.choice(&rules).unwrap());
        let (at, from) = (random.usize(..rule.len()), random.usize(..donor.len()));
        rule.splice(at..rule.len().min(at + random.usize(..4)), donor[from..].iter().copied().take(random.usize(..6)));
        let schema = with_rule(&cases["schema"], String::from_iter(rule).into());
        refused += usize::from(!checked(&schema).is_empty());
        validated(&schema, &cases["value"]);
    }
    assert!((500..1500).contains(&refused), "{refused}");
}
