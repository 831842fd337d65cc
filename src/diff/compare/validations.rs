//! CEL rules and combinators, which are mostly compared as written: what they let through cannot always be worked out.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::finding::{Difference, Impact, Mark, contrasted, quoted};
use crate::check::verdict_on_old_values;
use crate::diff::ChangeKind;
use crate::schema::{CelRule, Combinator, Constraint, Schema};

pub fn compare(old: &Schema, new: &Schema, found: &mut Vec<Difference>) {
    if old.facts().rules != new.facts().rules {
        rules(old, new, found);
    }
    if old.facts().constraints != new.facts().constraints {
        combinators(old, new, found);
    }
}

/// A rule without the blanks outside its strings, and with whether it also runs on creation.
fn meaning(rule: &CelRule) -> (String, bool) {
    let (mut quote, mut escaped) = (None, false);
    let counts = |letter: &char| {
        match quote {
            Some(open) if open == *letter && !escaped => quote = None,
            None if matches!(letter, '"' | '\'') => quote = Some(*letter),
            _ => {}
        }
        escaped = *letter == '\\' && !escaped;
        quote.is_some() || !letter.is_whitespace()
    };
    (rule.rule.chars().filter(counts).collect(), rule.optional_old_self == Some(true))
}

fn rules(old: &Schema, new: &Schema, found: &mut Vec<Difference>) {
    let mut gone: indexmap::IndexMap<_, Option<&CelRule>> =
        old.facts().rules.iter().map(|rule| (meaning(rule), Some(rule))).collect();
    let mut came = Vec::new();
    let about = |before: Option<&CelRule>, after: Option<&CelRule>| {
        let place = |of: &Schema, rule: Option<&CelRule>| of.facts().rules.element_offset(rule?);
        Some(Mark::Rule([place(old, before), place(new, after)]))
    };
    for rule in &new.facts().rules {
        let explanation = |rule: &CelRule| CelRule { rule: String::new(), optional_old_self: None, ..rule.clone() };
        match gone.get_mut(&meaning(rule)).map(Option::take) {
            Some(Some(kept)) if explanation(kept) != explanation(rule) => {
                let message = format!("the message of the rule {} changed", quoted(&rule.rule));
                let difference = Difference::new(ChangeKind::DescriptionChanged, Impact::SAFE, message);
                found.push(difference.marked(about(Some(kept), Some(rule))));
            }
            Some(_) => {}
            None => came.push(rule),
        }
    }
    let mut gone: Vec<&CelRule> = gone.into_values().flatten().collect();
    let (added, added_values) = (added_names(old, new), added_values(old, new));
    let one_for_one = gone.len() == 1 && came.len() == 1;
    for rule in came {
        let replaced =
            gone.iter().position(|old| one_for_one || (old.message.is_some() && old.message == rule.message));
        let verdict = verdict_on_old_values(&rule.rule, old, new);
        let replaced = replaced.map(|at| gone.remove(at));
        let mut difference = match replaced {
            Some(before) => {
                let [before, after] = contrasted(&before.rule, &rule.rule);
                let message = format!("the rule {before} became {after}");
                Difference::new(ChangeKind::RuleChanged, Impact::MAY_NARROW, message)
            }
            None => {
                // A rule about a field or a value that no old object has may well let all of those through.
                let mut words = rule.rule.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
                let mut strings = rule.rule.split(['"', '\'']).skip(1).step_by(2);
                let is_about_news =
                    words.any(|word| added.contains(word)) || strings.any(|text| added_values.contains(text));
                let impact = if is_about_news { Impact::MAY_NARROW } else { Impact::NARROWS };
                let saying = rule.message.as_ref().map(|message| format!(", with the message {}", quoted(message)));
                let message = format!("the rule {} is new{}", quoted(&rule.rule), saying.unwrap_or_default());
                Difference::new(ChangeKind::RuleAdded, impact, message)
            }
        };
        if let Some(holds) = verdict {
            let (impact, how_many) = if holds { (Impact::SAFE, "nothing") } else { (Impact::NARROWS, "everything") };
            let message = format!("{}; it refuses {how_many} that the old schema took", difference.message);
            difference = Difference::new(difference.kind, impact, message);
        }
        found.push(difference.marked(about(replaced, Some(rule))));
    }
    found.extend(gone.into_iter().map(|rule| {
        Difference::new(ChangeKind::RuleRemoved, Impact::SAFE, format!("the rule {} is gone", quoted(&rule.rule)))
            .marked(about(Some(rule), None))
    }));
}

/// The names of the fields that are new, here or inside a field that was there.
fn added_names<'s>(old: &Schema, new: &'s Schema) -> FxHashSet<&'s str> {
    let before: FxHashMap<&str, _> =
        old.innermost().fields().iter().map(|field| (&*field.name, &field.schema)).collect();
    let names = new.innermost().fields().iter().map(|field| match before.get(&*field.name) {
        Some(before) => added_names(before, &field.schema),
        None => FxHashSet::from_iter([&*field.name]),
    });
    names.flatten().collect()
}

/// The strings that an enum takes now and refused before, here or inside a field that was there.
fn added_values<'s>(old: &Schema, new: &'s Schema) -> FxHashSet<&'s str> {
    let (old, new) = (old.innermost(), new.innermost());
    let known: FxHashSet<&Value> = old.facts().enum_values.iter().map(|one| &one.value).collect();
    let own = new.facts().enum_values.iter().filter(|one| !known.is_empty() && !known.contains(&one.value));
    let before: FxHashMap<&str, _> = old.fields().iter().map(|field| (&*field.name, &field.schema)).collect();
    let inner = new.fields().iter().filter_map(|field| Some(added_values(before.get(&*field.name)?, &field.schema)));
    own.filter_map(|one| one.value.as_str()).chain(inner.flatten()).collect()
}

fn combinators(old: &Schema, new: &Schema, found: &mut Vec<Difference>) {
    let within = |these: &[Value], those: &[Value]| these.iter().all(|branch| those.contains(branch));
    let same = |a: &Constraint, b: &Constraint| {
        a.combinator == b.combinator && within(&a.branches, &b.branches) && within(&b.branches, &a.branches)
    };
    let added = added_names(old, new);
    let (before, after) = (&old.facts().constraints, &new.facts().constraints);
    let mut gone: Vec<&Constraint> = before.iter().filter(|a| !after.iter().any(|b| same(a, b))).collect();
    let mut add = |impact, message| found.push(Difference::new(ChangeKind::CombinatorChanged, impact, message));
    let words = |constraint: &Constraint| quoted(constraint.describe().replace('`', ""));
    for now in after.iter().filter(|b| !before.iter().any(|a| same(a, b))) {
        let keyword = now.combinator.keyword();
        let Some(was) = gone.iter().position(|was| was.combinator == now.combinator).map(|at| gone.remove(at)) else {
            add(Impact::NARROWS, format!("`{keyword}` is new: {}", words(now)));
            continue;
        };
        let (grew, shrank) = (within(&was.branches, &now.branches), within(&now.branches, &was.branches));
        let needs_added_field = |branch: &Value| {
            let required = branch["required"].as_array().into_iter().flatten();
            was.branches.contains(branch) || required.filter_map(Value::as_str).any(|name| added.contains(name))
        };
        let impact = match now.combinator {
            Combinator::AnyOf if grew => Impact::SAFE,
            Combinator::OneOf if grew && now.branches.iter().all(needs_added_field) => Impact::SAFE,
            Combinator::AllOf if shrank => Impact::SAFE,
            Combinator::AnyOf | Combinator::OneOf if shrank => Impact::NARROWS,
            Combinator::AllOf if grew => Impact::NARROWS,
            _ => Impact::MAY_NARROW,
        };
        add(impact, format!("`{keyword}` went from {} to {}", words(was), words(now)));
    }
    gone.into_iter()
        .for_each(|was| add(Impact::SAFE, format!("`{}` is gone: {}", was.combinator.keyword(), words(was))));
}
