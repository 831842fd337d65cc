//! Gives what is read from the SDK the type that it had.
//!
//! A list is an `ImmutableArray`. One that is absent is its default, on which only `IsDefault...` does not throw.

use super::spell::{IMMUTABLE, LINQ, Speller, Template, converted, is_argument_of};
use crate::migrate::Edit;
use crate::migrate::program::adapters::class_based::spell::{takes_any_type, text_after};
use crate::migrate::program::model::{Hop, Kind, NodeId, Owner, Retyping, Rewrite, Scalar, Step, Timing, layout};

pub fn spell(mut speller: Speller) -> Result<Vec<Edit>, String> {
    let (program, &Rewrite { value, step, timing, owner, .. }) = (speller.program, speller.rewrite);
    let is_pattern = matches!(program.kind(value), Kind::Entry { .. });
    let (place, template) = match step {
        Step::Redirect { base, hops, .. } => return Ok(vec![redirect(&speller, base, hops)?]),
        Step::Retype(_) if is_pattern || owner == Some(Owner::Inputs) => return Ok(Vec::new()),
        Step::DropIndex { access } => (access, present(&speller, access)),
        Step::Wrap if let Some(test) = test_of_emptiness(&speller) => (test, "($ is null)".to_owned()),
        _ => (value, restored(&mut speller)?),
    };
    let [name, _] = program.spare_names(value);
    let template = match timing {
        _ if template == "$" && place == value => return Ok(Vec::new()),
        _ if is_argument_of(program, value, "nameof") => return Err("only its name is used here".to_owned()),
        // Only the compiler needs to be told that an object is there.
        Timing::Output if template == "$" || (template == "$!" && place == value) => template,
        Timing::Output => format!("$.Apply({name} => {})", template.replace('$', name)),
        _ if !template.starts_with('$')
            && is_chained(&speller)
            && text_after(program, value).starts_with(['.', '!', '[']) =>
        {
            return Err("a `?.` before it also skips what follows".to_owned());
        }
        _ => template,
    };
    speller.edits.push(layout::fill(program, place, value, &template));
    Ok(speller.edits)
}

/// Whether the plain value is null where something before its `?.` is.
fn is_chained(speller: &Speller) -> bool {
    let (program, &Rewrite { value, timing, .. }) = (speller.program, speller.rewrite);
    let receiver = |&node: &NodeId| match *program.kind(node) {
        Kind::Member { object: inner, .. } | Kind::Index { object: inner, .. } => Some(inner),
        Kind::Call { callee: inner, .. } | Kind::Present(inner) => Some(inner),
        _ => None,
    };
    let mut receivers = std::iter::successors(receiver(&value), receiver);
    timing != Timing::Output && receivers.any(|it| text_after(program, it).starts_with('?'))
}

/// The member after the value, if that only asks whether the old list had no element.
fn test_of_emptiness(speller: &Speller) -> Option<NodeId> {
    let (program, &Rewrite { value, timing, optional, .. }) = (speller.program, speller.rewrite);
    let access = program.access_of(value).filter(|_| optional && timing == Timing::Plain && !is_chained(speller))?;
    matches!(program.key(access)?, "IsDefault" | "IsDefaultOrEmpty" | "IsEmpty").then_some(access)
}

/// The new value, for the place `access` of the old list's element.
fn present(speller: &Speller, access: NodeId) -> String {
    let is_entered =
        speller.rewrite.timing == Timing::Output || text_after(speller.program, access).starts_with(['.', '[']);
    match speller.value_type() {
        Some(_) if speller.rewrite.optional => "$.GetValueOrDefault()",
        None if speller.rewrite.optional && is_entered => "$!",
        _ => "$",
    }
    .to_owned()
}

/// The old value, in terms of the new plain value `$`.
fn restored(speller: &mut Speller) -> Template {
    let (program, &Rewrite { value, step, timing, optional, absence_allowed: was_optional, .. }) =
        (speller.program, speller.rewrite);
    let ([_, item], value_type, is_chained) = (program.spare_names(value), speller.value_type(), is_chained(speller));
    let is_repeatable = timing == Timing::Output || (program.is_repeatable(value) && !is_chained);
    // Code that goes on without `?.` would have thrown for an absent value too.
    let is_entered = timing != Timing::Output
        && text_after(program, value).starts_with(['.', '!'])
        && !text_after(program, value).starts_with("!=");
    let is_converted = |ty: &str| {
        let is_cast = matches!(program.parent_kind(value), Some(Kind::Cast { .. }));
        is_cast || program.callback_of(value).is_some_and(|callback| program.text(callback).contains(ty))
    };
    Ok(match step {
        Step::First { .. } if !was_optional || (is_entered && value_type.is_none()) => "$[0]".to_owned(),
        Step::First { .. } | Step::TestFilled => {
            let absent = value_type.map_or_else(|| "null".to_owned(), |ty| format!("({ty}?)null"));
            let name = speller.pattern_name();
            match is_repeatable {
                true => format!("($.IsDefaultOrEmpty ? {absent} : $[0])"),
                false => format!("($ is {{ IsDefaultOrEmpty: false }} {name} ? {name}[0] : {absent})"),
            }
        }
        Step::Wrap if is_chained => return Err("a `?.` before it also skips what follows".to_owned()),
        Step::Wrap => {
            speller.using(IMMUTABLE);
            match (optional, value_type) {
                (false, _) => "ImmutableArray.Create($)".to_owned(),
                (true, None) => format!("ImmutableArray.Create($!).RemoveAll({item} => {item} is null)"),
                (true, Some(ty)) => format!("ImmutableArray.Create($).OfType<{ty}>().ToImmutableArray()"),
            }
        }
        Step::Convert { to, each: None, is_fraction } => {
            let (name, ty) = (speller.pattern_name(), if is_fraction { "double" } else { "int" });
            match (to, optional || (is_chained && to != Scalar::Text), was_optional || is_chained) {
                (Scalar::Text, false, _) => converted("$", to, is_fraction),
                (Scalar::Text, true, _) => converted("$?", to, is_fraction) + if was_optional { "" } else { "!" },
                (_, false, false) => converted("$", to, is_fraction),
                (_, false, true) => format!("(({ty}?){})", converted("$", to, is_fraction)),
                (_, true, false) => converted("$!", to, is_fraction),
                (_, true, true) => format!("($ is {{ }} {name} ? {} : ({ty}?)null)", converted(&name, to, is_fraction)),
            }
        }
        Step::Convert { to, is_fraction, .. } => {
            [LINQ, IMMUTABLE].into_iter().for_each(|namespace| speller.using(namespace));
            let each = format!("$.Select({item} => {}).ToImmutableArray()", converted(item, to, is_fraction));
            match optional {
                false => each,
                true if is_repeatable => format!("($.IsDefault ? default : {each})"),
                true => return Err("it may be absent, and has to be named first to be tested".to_owned()),
            }
        }
        Step::Negate => "(!$)".to_owned(),
        Step::Retype(_) if takes_any_type(program, value) => "$".to_owned(),
        Step::Retype(Retyping::Loosened) if value_type.is_some() => "$.GetValueOrDefault()".to_owned(),
        Step::Retype(Retyping::Loosened) if !was_optional => "$!".to_owned(),
        Step::Retype(Retyping::Tightened) if let Some(ty) = value_type => format!("(({ty}?)$)"),
        Step::Retype(Retyping::Numeric { is_integer }) => {
            let ty = format!("({}{})", if is_integer { "double" } else { "int" }, if was_optional { "?" } else { "" });
            if is_converted(&ty) { "$".to_owned() } else { format!("({ty}$)") }
        }
        _ => "$".to_owned(),
    })
}

/// The properties that lead from `base` to where the value is now.
fn redirect(speller: &Speller, base: NodeId, hops: &[Hop]) -> Result<Edit, String> {
    let (program, rewrite) = (speller.program, speller.rewrite);
    let (parents, [name, _]) = (&hops[..hops.len().saturating_sub(1)], program.spare_names(rewrite.value));
    let is_collection = rewrite.is_list || (rewrite.scalar.is_none() && rewrite.new_type.is_empty());
    if parents.iter().any(|hop| hop.is_optional && (hop.is_list || is_collection)) {
        return Err("what holds it now may be absent".to_owned());
    }
    let (mut path, mut closing) = (String::new(), "");
    let mut may_be_absent = text_after(program, base).starts_with('?');
    for (position, Hop { key, is_list, is_optional }) in hops.iter().enumerate() {
        path += &format!("{}.{key}", if may_be_absent { "?" } else { "" });
        if position == 0 && rewrite.timing == Timing::Output && !parents.is_empty() {
            (path, closing) = (format!("{path}.Apply({name} => {name}"), ")");
        }
        path += if *is_list { "[0]" } else { "" };
        may_be_absent = *is_optional;
    }
    Ok(Edit::replace(program.file(base).id, program.span(base).end..program.span(rewrite.value).end, path + closing))
}
