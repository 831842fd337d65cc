//! What is said about a field or an entry itself, whatever values it takes.

use indexmap::IndexMap;
use serde_json::Value;

use super::finding::{Difference, Impact, listed, quoted, transition};
use crate::diff::{ChangeKind, FieldPair, Member, Severity, deprecation};
use crate::schema::{Facts, Family, Form, Schema, Side, UNREAD};

/// Keywords that change what is written about a value, and nothing else.
const DOCUMENTING: [&str; 6] = ["title", "examples", "externalDocs", "$comment", "$schema", "willReplaceOnChanges"];

/// `name` is what the node goes by.
pub fn compare(old: &Schema, new: &Schema, name: &str, family: Family) -> Vec<Difference> {
    let (before, after) = (old.facts(), new.facts());
    let mut found = Vec::new();
    if let Some(message) = transition("the default", before.default.as_ref(), after.default.as_ref()) {
        found.push(Difference::new(ChangeKind::DefaultChanged, Impact::MAY_NARROW, message));
    }
    if old.secret != new.secret {
        let message = if new.secret { "is now a secret" } else { "is no longer a secret, so its value may be shown" };
        found.push(Difference::new(ChangeKind::SecretChanged, Impact::RISKY, message));
    }
    let added = after.other.keys().filter(|keyword| !before.other.contains_key(*keyword));
    for name in before.other.keys().chain(added) {
        match name.as_str() {
            "type" | UNREAD => {}
            "methods" => found.extend(methods(before, after)),
            _ => found.extend(keyword(name, before.other.get(name), after.other.get(name))),
        }
    }
    found.extend(damage(old, new));
    let deprecated = match (deprecation(old, name, family), deprecation(new, name, family)) {
        (None, Some(why)) if why.trim().is_empty() => Some("is now deprecated".to_owned()),
        (None, Some(why)) => Some(format!("is now deprecated: {}", quoted(why))),
        (Some(_), None) => Some("is no longer deprecated".to_owned()),
        _ => None,
    };
    found.extend(deprecated.map(|message| Difference::new(ChangeKind::DeprecationChanged, Impact::SAFE, message)));
    let reworded = [
        ("the description", differs_in_words(&old.description, &new.description)),
        ("the example", before.example != after.example),
        (
            "the deprecation notice",
            before.deprecated.as_ref().zip(after.deprecated.as_ref()).is_some_and(|(a, b)| a != b),
        ),
    ];
    if let Some((what, _)) = reworded.iter().find(|(_, differs)| *differs) {
        found.push(Difference::new(ChangeKind::DescriptionChanged, Impact::SAFE, format!("{what} changed")));
    }
    found
}

/// Lines that are only wrapped differently say the same.
pub fn differs_in_words(old: &Option<String>, new: &Option<String>) -> bool {
    let [old, new] = [old, new].map(|text| text.as_deref().unwrap_or_default());
    old != new && !old.split_whitespace().eq(new.split_whitespace())
}

/// What could not be read may hide any change, unless it is written alike in both.
fn damage(old: &Schema, new: &Schema) -> Option<Difference> {
    if ["type", UNREAD].iter().all(|key| old.facts().other.get(*key) == new.facts().other.get(*key)) {
        return None;
    }
    let said = [("old", old), ("new", new)]
        .map(|(which, schema)| schema.damage().map(move |what| format!("the {which} schema has {what}")));
    let message = format!("cannot be compared: {}", listed(said.into_iter().flatten()));
    Some(Difference::new(ChangeKind::NotCompared, Impact::BREAKING, message))
}

/// A method's arguments are compared with its function.
fn methods(old: &Facts, new: &Facts) -> Vec<Difference> {
    let (before, after): (IndexMap<_, _>, IndexMap<_, _>) = (old.methods().collect(), new.methods().collect());
    let names = before.keys().chain(after.keys().filter(|name| !before.contains_key(*name)));
    let difference = |name: &&str| {
        let (kind, impact, state) = match (before.get(name), after.get(name)) {
            (Some(old), Some(new)) if old == new => return None,
            (Some(_), Some(new)) => (ChangeKind::SignatureChanged, Impact::RISKY, format!("now calls {}", quoted(new))),
            (Some(_), None) => (ChangeKind::Removed, Impact::BREAKING, "is removed".to_owned()),
            (None, _) => (ChangeKind::Added, Impact::SAFE, "is new".to_owned()),
        };
        Some(Difference::new(kind, impact, format!("the method {} {state}", quoted(name))))
    };
    names.filter_map(difference).collect()
}

fn keyword(name: &str, old: Option<&Value>, new: Option<&Value>) -> Option<Difference> {
    // Of a property's settings for each language, only its name in C# shows in code.
    if name == "language" {
        let [old, new] = [old, new].map(|settings| settings?.pointer("/csharp/name")?.as_str());
        let message = transition("the name in C#", old, new)?;
        return Some(Difference::new(ChangeKind::SdkChanged, Impact::SAFE, message).in_sdk(Impact::RISKY));
    }
    let [old, new] = [old, new].map(|value| value.filter(|value| **value != Value::Bool(false)));
    let message = transition(&format!("for {}, the value", quoted(name)), old, new)?;
    let changed = |impact| Difference::new(ChangeKind::KeywordChanged, impact, message.clone());
    Some(match name {
        _ if DOCUMENTING.contains(&name) => changed(Impact::SAFE),
        "plain" if new.is_some() => changed(Impact::NARROWS),
        "plain" => changed(Impact::SAFE).in_sdk(Impact::MAY_NARROW),
        "multiArgumentInputs" => {
            Difference::new(ChangeKind::SignatureChanged, Impact::SAFE, message).in_sdk(Impact::BREAKING)
        }
        _ => changed(Impact::RISKY),
    })
}

/// Who sets a field and how, each with the side that it concerns. `side` is the one being compared.
pub fn roles(pair: &FieldPair, family: Family, side: Side) -> Vec<(Difference, Side)> {
    let (Some(old), Some(new)) = (pair.old, pair.new) else { return Vec::new() };
    let mut found = Vec::new();
    let mut add = |holds: bool, concerns: Side, difference: &dyn Fn() -> Difference| {
        if holds && (side == Side::Both || concerns == Side::Both || concerns == side) {
            found.push((difference(), concerns));
        }
    };
    let is_terraform = family == Family::Terraform;
    let [was_input, is_input] = [old, new].map(|member| member.side.is_input());
    add(pair.changes_block_form(), if was_input { Side::Input } else { Side::Output }, &|| block_form(new));
    add(is_terraform && was_input && !is_input, Side::Input, &|| {
        // Terraform's older SDK marks every `id` as optional, whether or not it can be set.
        let impact = if old.name == "id" && old.field.computed { Impact::MAY_NARROW } else { Impact::NARROWS };
        Difference::new(ChangeKind::NowReadOnly, impact, "can no longer be set")
    });
    add(is_terraform && !was_input && is_input, Side::Input, &|| {
        Difference::new(ChangeKind::NowWritable, Impact::SAFE, "can now be set")
    });
    add(old.field.write_only != new.field.write_only, Side::Output, &|| match new.field.write_only {
        true => Difference::new(ChangeKind::WriteOnlyChanged, Impact::BREAKING, "is now write-only, and reads as null"),
        false => Difference::new(ChangeKind::WriteOnlyChanged, Impact::RISKY, "is now kept in the state"),
    });
    found.extend(presence(pair, old, new, family, side));
    found
}

fn block_form(new: Member) -> Difference {
    let (kind, message) = match new.field.form {
        Form::Block => (ChangeKind::AttributeToBlock, "an attribute became a block, written without `=`"),
        _ => (ChangeKind::BlockToAttribute, "a block became an attribute, written with `=`"),
    };
    Difference::new(kind, Impact::NARROWS, message).in_sdk(Impact::SAFE)
}

/// Whether the API server refuses an object without it, on whichever side it is.
pub fn must_be_written(member: Member) -> bool {
    member.field.required && member.field.schema.facts().default.is_none()
}

/// Whether it must be given, and whether it is always there to be read.
fn presence(pair: &FieldPair, old: Member, new: Member, family: Family, side: Side) -> Vec<(Difference, Side)> {
    let inputs = side.is_input() && old.side.is_input() && new.side.is_input();
    let outputs = side.is_output() && old.side.is_output() && new.side.is_output();
    let mut found = Vec::new();
    let is_status = family == Family::Kubernetes && new.side == Side::Output;
    let required = side.is_input() && pair.is_newly_required();
    let always_set = outputs && !old.field.always_output && new.field.always_output;
    if required {
        let concerns = if always_set { Side::Both } else { Side::Input };
        found.push((Difference::new(ChangeKind::NowRequired, Impact::NARROWS, "is now required"), concerns));
    } else if is_status && must_be_written(new) && !must_be_written(old) {
        found.push((Difference::new(ChangeKind::NowRequired, Impact::NARROWS, "is now required"), Side::Output));
    } else if inputs && !old.field.required && new.field.required {
        let message = "is now required, and has a default";
        found.push((Difference::new(ChangeKind::NowRequired, Impact::SAFE, message).in_sdk(Impact::MAY_NARROW), side));
    } else if always_set && (!new.field.required || !inputs || old.field.required) {
        // A computed attribute that is left out keeps the value that it has, where it used to be reset.
        let message = if new.field.computed { "is now computed when it is not set" } else { "is now always set" };
        found.push((Difference::new(ChangeKind::NowAlwaysSet, Impact::SAFE, message), Side::Output));
    }

    let optional = inputs && old.field.required && !new.field.required;
    let now_optional = |impact, message| Difference::new(ChangeKind::NowOptional, impact, message);
    let absent = Impact::new(Severity::Safe, Severity::Breaking);
    if outputs && pair.is_newly_optional() {
        found.push(match (optional, family) {
            (true, _) => {
                (now_optional(Impact::loosening(Severity::Breaking), "is now optional").in_sdk(absent), Side::Both)
            }
            (false, Family::Terraform) if old.side.is_input() => {
                (now_optional(Impact::RISKY, "is no longer computed when it is not set").in_sdk(absent), Side::Output)
            }
            (false, _) => (now_optional(absent, "may now be absent"), Side::Output),
        });
    } else if optional {
        found.push((now_optional(Impact::SAFE, "is now optional"), Side::Input));
    }
    found
}
