//! Takes every kind of change through every language, and demands the same verdict and the same result in each.

mod languages;

use serde_json::{Value, json};

use self::languages::{LANGUAGES, Language};
use super::{Options, Project, Recipe, Safety, plan};

/// A schema is written by example: `"text"`, `1` and `true` are scalars of their type, and a field whose name ends in
/// `!` is required.
struct Case {
    old: Value,
    new: Value,
    /// A line of an answers file, with `@` for the resource and `~` for the way to its inputs.
    answer: Option<&'static str>,
    /// What a program gives the resource, and a path that it ignores.
    given: (Value, Option<&'static str>),
    verdict: (Recipe, Safety),
    /// The same after the rewrite. `None` for a manual site.
    result: Option<(Value, Option<&'static str>)>,
}

fn cases() -> Vec<(&'static str, Case)> {
    let one = || json!({ "name": "a" });
    let flattened = |given, verdict, result| Case {
        old: json!({ "subjects": [one()] }),
        new: json!({ "subject": one() }),
        answer: None,
        given,
        verdict: (Recipe::ListToObject, verdict),
        result,
    };
    let rewritten = |old: Value, new: Value, verdict| Case {
        answer: None,
        given: (old.clone(), None),
        result: Some((new.clone(), None)),
        old,
        new,
        verdict,
    };
    let manual =
        |old: Value, new, recipe| Case { result: None, new, ..rewritten(old, Value::Null, (recipe, Safety::Manual)) };
    let joined = Case {
        old: json!({ "ranges": "a" }),
        new: json!({ "ranges": ["a"] }),
        ..rewritten(json!({ "ranges": "a b" }), json!({ "ranges": ["a b"] }), (Recipe::ObjectToList, Safety::Review))
    };
    let safe = |recipe| (recipe, Safety::Safe);
    let answered = |answer, old, new, recipe| Case { answer: Some(answer), ..rewritten(old, new, safe(recipe)) };
    let nested = || json!({ "network": { "area": "a" } });
    let moved = || answered("at: @~zone, move: ~network.area", json!({ "zone": "a" }), nested(), Recipe::Moved);
    vec![
        (
            "a list becomes an object",
            rewritten(json!({ "subjects": [one()] }), json!({ "subject": one() }), safe(Recipe::ListToObject)),
        ),
        ("a list of two", flattened((json!({ "subjects": [one(), one()] }), None), Safety::Manual, None)),
        (
            "a path to the first item",
            flattened((json!({}), Some("subjects[0].name")), Safety::Safe, Some((json!({}), Some("subject.name")))),
        ),
        ("a path to a later item", flattened((json!({}), Some("subjects[1].name")), Safety::Manual, None)),
        (
            "an object becomes a list",
            rewritten(json!({ "route": one() }), json!({ "routes": [one()] }), safe(Recipe::ObjectToList)),
        ),
        (
            "a name becomes its plural",
            rewritten(json!({ "zone": ["a"] }), json!({ "zones": ["a"] }), safe(Recipe::Renamed)),
        ),
        ("a string that may be no single item", joined),
        ("a field is removed", manual(json!({ "legacy": "a" }), json!({}), Recipe::Removed)),
        ("a field has another type", manual(json!({ "size": "a" }), json!({ "size": one() }), Recipe::TypeChanged)),
        (
            "a field is required",
            manual(json!({ "size": "a" }), json!({ "size": "a", "tier!": "a" }), Recipe::NowRequired),
        ),
        (
            "a field is renamed",
            answered("at: @~zone, move: ~area", json!({ "zone": "a" }), json!({ "area": "a" }), Recipe::Renamed),
        ),
        ("a field moves into a new object", moved()),
        (
            "a path to it",
            Case { given: (json!({}), Some("zone")), result: Some((json!({}), Some("network.area"))), ..moved() },
        ),
        (
            "a field moves out of its object",
            answered(
                "at: @~network.area, move: ~zone",
                json!({ "network": { "area": "a", "name": "a" } }),
                json!({ "network": { "name": "a" }, "zone": "a" }),
                Recipe::Moved,
            ),
        ),
        (
            "a flag is inverted",
            answered(
                "at: @~hidden, move: ~listed, negate: true",
                json!({ "hidden": true }),
                json!({ "listed": false }),
                Recipe::Moved,
            ),
        ),
        (
            "a value is mapped",
            answered("at: @~plan, values: {a: b}", json!({ "plan": "a" }), json!({ "plan": "b" }), Recipe::TypeChanged),
        ),
        (
            "a field is dropped",
            answered(
                "at: @~legacy, drop: true",
                json!({ "legacy": "a", "size": "a" }),
                json!({ "size": "a" }),
                Recipe::Removed,
            ),
        ),
        (
            "a required field is given",
            answered(
                "at: @~tier, set: a",
                json!({ "size": "a" }),
                json!({ "size": "a", "tier!": "a" }),
                Recipe::NowRequired,
            ),
        ),
    ]
}

/// What is wrong with how `language` takes `case`.
fn fault(language: &Language, case: &Case) -> Option<String> {
    let before = (language.program)(&case.given.0, case.given.1)?;
    let [old, new] = [&case.old, &case.new].map(language.catalog);
    let mut options = Options::default();
    if let Some(answer) = case.answer {
        let answer = answer.replace('@', &format!("{}.", language.inputs.0)).replace('~', language.inputs.1);
        options
            .answers
            .add("answers.yaml", &format!("format_version: 1\nanswers: [{{{answer}}}]"), &old, &new)
            .unwrap();
    }
    let run = |text: &str| plan(Project::of_texts([(language.file, text)]), Some(&old), Some(&new), &options);
    // A setter in Java takes the one element of a list as it is, so that a program may be right before and after.
    let wanted = case.result.as_ref().and_then(|(inputs, ignored)| (language.program)(inputs, *ignored));
    let first = run(&before);
    if wanted.as_ref() == Some(&before) {
        return (!first.sites.is_empty()).then(|| format!("a site that needs no change in\n{before}"));
    }
    // Only some SDKs have a type for a list, which then goes with it.
    let of_values = first.sites.iter().filter(|site| site.recipe != Recipe::TypeRenamed);
    let verdicts: Vec<_> = of_values.map(|site| (site.recipe, site.safety)).collect();
    if verdicts.is_empty() || verdicts.iter().any(|verdict| *verdict != case.verdict) {
        return Some(format!("{verdicts:?} in\n{before}"));
    }
    let wanted = wanted?;
    let after =
        first.apply(&first.up_to(Safety::Review)).rewrites.pop().map(|rewrite| rewrite.text).unwrap_or_default();
    let squeezed = |text: &str| text.replace(char::is_whitespace, "").replace(['"', ','], "");
    if squeezed(&after) != squeezed(&wanted) {
        return Some(format!("got\n{after}\nwanted\n{wanted}"));
    }
    (!run(&after).sites.is_empty()).then(|| format!("a second run has a site in\n{after}"))
}

#[test]
fn every_language_gives_the_same_verdict() {
    let mut faults = Vec::new();
    for (name, case) in cases() {
        for language in &LANGUAGES {
            faults.extend(fault(language, &case).map(|fault| format!("{name}, {}: {fault}", language.file)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
