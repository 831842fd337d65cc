//! Every way to write a list of one, and an object.

use super::{V1, V2, crd, migrate, shop, upgrade};

#[track_caller]
fn unwraps(before: &str, after: &str) {
    for ending in ["\n", "\r\n"] {
        let [before, after] =
            [("v1", before), ("v2", after)].map(|(version, spec)| shop(version, spec).replace('\n', ending));
        let done = upgrade(&[("a.yaml", &before)]);
        assert_eq!((done.texts, done.left), (vec![after], vec![]));
    }
}

#[track_caller]
fn wraps(before: &str, after: &str) {
    let done = migrate(Some(&crd(&[("v1", V2)])), &crd(&[("v2", V1)]), &[("a.yaml", &shop("v1", before))]);
    assert_eq!((done.texts, done.left), (vec![shop("v2", after)], vec![]));
}

#[test]
fn block_lists() {
    unwraps("  backup:\n  - hour: 1\n    keep:\n    - days: 2\n", "  backup:\n    hour: 1\n    keep:\n      days: 2\n");
    unwraps(
        "  rules: # why\n    # first\n    - hour: 1 # early\n\n      # then\n      keep:\n        - days: 2\n          weeks: 3",
        "  rule: # why\n    # first\n    hour: 1 # early\n\n    # then\n    keep:\n      days: 2\n      weeks: 3",
    );
    unwraps("  backup:\n  -\n    hour: 1\n", "  backup:\n    hour: 1\n");
    unwraps("  backup:\n    - # one\n      hour: 1\n", "  backup:\n    # one\n    hour: 1\n");
    unwraps("  backup:\n  - {}\n  'zones':\n    - \"a\"\n", "  backup: {}\n  'zone': \"a\"\n");
}

#[test]
fn flow_lists() {
    unwraps("  backup: [ {hour: 1, keep: [{days: 2}]}, ] # c\n", "  backup: {hour: 1, keep: {days: 2}} # c\n");
    unwraps("  backup: [hour: 1]\n", "  backup: {hour: 1}\n");
    unwraps("  backup: [ # one\n    {hour: 1}\n   ]\n", "  backup:  # one\n    {hour: 1}\n   \n");
}

#[test]
fn block_scalars_keep_their_bytes() {
    let body = "        echo a\n          \n        # b\n\n";
    unwraps(
        &format!("  backup:\n    - script: |+\n{body}      hour: 1\n"),
        &format!("  backup:\n    script: |+\n{body}    hour: 1\n"),
    );
    unwraps(&format!("  backup:\n    - script: |+\n{body}"), &format!("  backup:\n    script: |+\n{body}"));
    unwraps("  backup:\n    - script: |2\n          a\n", "  backup:\n    script: |2\n        a\n");
    wraps("  backup:\n    script: |\n      a\n", "  backup:\n  - script: |\n      a\n");
}

#[test]
fn an_empty_list_becomes_absent() {
    unwraps("  backup: []\n  mode: fast\n  rules: [] # none\n", "  mode: fast\n  # none\n");
    unwraps("  backup: []\n  rules: []\n", "  {}\n");
    unwraps("  backup:\n    - keep: []\n      hour: 1\n", "  backup:\n    hour: 1\n");
    unwraps("  backup:\n    - hour: 1\n      keep: []\n", "  backup:\n    hour: 1\n");
    unwraps("  {backup: [], mode: fast, rules: []}\n", "  {mode: fast}\n");
    unwraps("  backup:\n  rules: null\n", "  backup:\n  rule: null\n");
}

#[test]
fn an_anchor_whose_users_all_change_alike_is_edited_once() {
    unwraps(
        "  backup: &b\n    - hour: 1\n      script: x\n  rules: *b\n",
        "  backup: &b\n    hour: 1\n    script: x\n  rule: *b\n",
    );
    unwraps("  extra: &b {hour: 1}\n  backup:\n  - *b\n", "  extra: &b {hour: 1}\n  backup: *b\n");
}

#[test]
fn objects_are_wrapped_in_the_documents_own_style() {
    wraps(
        "  rule:\n    hour: 1\n    keep:\n      days: 2\n      weeks: 3\n",
        "  rules:\n    - hour: 1\n      keep:\n        - days: 2\n          weeks: 3\n",
    );
    wraps(
        "  extra:\n  - a\n  backup:\n    hour: 1\n    script: x\n",
        "  extra:\n  - a\n  backup:\n  - hour: 1\n    script: x\n",
    );
    wraps(
        "  backup: {keep: {days: 1}}\n  zone: a\n  size: '3'\n",
        "  backup: [{keep: [{days: 1}]}]\n  zones: [a]\n  size: 3\n",
    );
    wraps("  zone: a[b]\n", "  zones:\n    - a[b]\n");
}

#[test]
fn json_stays_as_a_formatter_writes_it() {
    let file = |version: &str, spec| {
        format!(
            "{:#}\n",
            serde_json::json!({"apiVersion": format!("example.com/{version}"), "kind": "Shop", "spec": spec})
        )
    };
    let old = file("v1", serde_json::json!({"size": 1, "rules": [{"keep": [{"days": 1}], "hour": 2}]}));
    let new = file("v2", serde_json::json!({"size": "1", "rule": {"keep": {"days": 1}, "hour": 2}}));
    assert_eq!(upgrade(&[("a.json", &old)]).texts, [new.as_str()]);
    let back = migrate(Some(&crd(&[("v2", V2)])), &crd(&[("v3", V1)]), &[("a.json", &new)]);
    assert_eq!(back.texts, [old.replace("/v1", "/v3")]);
}

/// Writes random values in random styles; each must be rewritten, and read back by another parser as the same values.
#[test]
fn any_mixture_of_styles_is_rewritten() {
    use serde_json::{Value, json};
    fn write(value: &Value, column: usize, random: &mut fastrand::Rng) -> String {
        let comment = if random.u8(..4) == 0 { " # note" } else { "" };
        let inner = column + random.usize(1..5);
        match value {
            Value::Array(items) if !items.is_empty() && random.u8(..4) > 0 => {
                let (dash, gap) = (if random.bool() { column } else { inner }, random.usize(1..4));
                let item = match items[0].as_object().filter(|map| !map.is_empty()) {
                    Some(map) => members(map, dash + 1 + gap, random).trim_start().to_owned(),
                    None => format!("{}\n", items[0]),
                };
                format!("{comment}\n{:dash$}-{:gap$}{item}", "", "")
            }
            Value::Object(map) if !map.is_empty() && random.u8(..4) > 0 => {
                format!("{comment}\n{}", members(map, inner, random))
            }
            _ => format!(" {value}{comment}\n"),
        }
    }
    fn members(map: &serde_json::Map<String, Value>, column: usize, random: &mut fastrand::Rng) -> String {
        let mut members: Vec<_> = map.iter().collect();
        random.shuffle(&mut members);
        members
            .into_iter()
            .map(|(key, value)| format!("{:column$}{key}:{}", "", write(value, column, random)))
            .collect()
    }
    let mut random = fastrand::Rng::with_seed(7);
    let keep = json!({"days": 1, "weeks": 2});
    let lists = json!({"zones": ["a"], "backup": [{"keep": [keep], "hour": 1}], "rules": [{"keep": [keep]}]});
    let objects = json!({"zone": "a", "backup": {"keep": keep, "hour": 1}, "rule": {"keep": keep}});
    let sparse = json!({"zones": [], "backup": [{"keep": [], "hour": 1}], "rules": [{"keep": []}]});
    let thinned = json!({"backup": {"hour": 1}, "rule": {}});
    for (from, to, before, after) in
        [(V1, V2, &lists, &objects), (V2, V1, &objects, &lists), (V1, V2, &sparse, &thinned)]
    {
        let texts: Vec<String> =
            (0..150).map(|_| shop("v1", &members(before.as_object().unwrap(), 2, &mut random))).collect();
        let done = migrate(None, &crd(&[("v1", from), ("v2", to)]), &[("a.yaml", &texts.join("---\n"))]);
        for (old, new) in texts.iter().zip(done.texts[0].split("---\n")) {
            assert_eq!(&serde_yaml::from_str::<Value>(new).unwrap()["spec"], after, "\n{old}\n{new}");
            assert_eq!(old.matches("# note").count(), new.matches("# note").count(), "\n{old}\n{new}");
        }
    }
}
