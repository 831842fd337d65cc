//! Gives what is read from the SDK the type that it had.
//!
//! A property that may be absent is an `Optional`. So is such a list of a resource, while any other is then empty.

use super::spell::{LIST, OPTIONAL, Speller, Template, converter};
use crate::migrate::program::adapters::class_based::spell::{takes_any_type, text_after};
use crate::migrate::program::model::{Hop, Kind, NodeId, Owner, Retyping, Rewrite, Step, Timing, layout};
use crate::migrate::{Edit, Piece};

pub fn spell(mut speller: Speller) -> Result<Vec<Edit>, String> {
    let (program, &Rewrite { value, step, timing, optional, owner, .. }) = (speller.program, speller.rewrite);
    let edit = match step {
        Step::DropIndex { access } => {
            layout::fill(program, access, value, if optional { "$.orElseThrow()" } else { "$" })
        }
        Step::Redirect { base, hops, .. } => redirect(&speller, base, hops)?,
        Step::Retype(Retyping::Loosened) if timing == Timing::Output && takes_any_type(program, value) => {
            return Ok(Vec::new());
        }
        Step::Retype(_) if owner == Some(Owner::Inputs) => return Err("it is read back from the inputs".to_owned()),
        _ => {
            let [name, _] = program.spare_names(value);
            let template = restored(&mut speller)?;
            match *program.kind(value) {
                _ if template == "$" => return Ok(Vec::new()),
                Kind::Member { object, name: accessor } => {
                    as_lambda(&speller, object, accessor.span().into(), &template)
                }
                _ if timing == Timing::Output => {
                    layout::around(program, value, &format!("$.applyValue({name} -> {})", template.replace('$', name)))
                }
                _ => layout::around(program, value, &template),
            }
        }
    };
    speller.edits.push(edit);
    Ok(speller.edits)
}

/// The old value, in terms of the new plain value `$`.
fn restored(speller: &mut Speller) -> Template {
    let &Rewrite { value, step, optional, absence_allowed: was_optional, owner, .. } = speller.rewrite;
    let [_, inner] = speller.program.spare_names(value);
    let (is_wrapped_list, was_wrapped_list) = match owner {
        Some(Owner::Resource) => (optional, was_optional),
        _ => (false, false),
    };
    // An `Optional` has that method too.
    let is_asked_if_empty = text_after(speller.program, value).starts_with(".isEmpty()");
    Ok(match step {
        Step::First { .. } | Step::TestFilled => match (is_wrapped_list, was_optional) {
            (false, false) => "$.get(0)".to_owned(),
            (false, true) => "$.stream().findFirst()".to_owned(),
            (true, false) => "$.orElseThrow().get(0)".to_owned(),
            (true, true) => format!("$.flatMap({inner} -> {inner}.stream().findFirst())"),
        },
        Step::Wrap if optional && !was_wrapped_list && is_asked_if_empty => "$".to_owned(),
        Step::Wrap => match (speller.class(LIST), optional, was_wrapped_list) {
            (list, false, false) => format!("{list}.of($)"),
            (list, false, true) => format!("{}.of({list}.of($))", speller.class(OPTIONAL)),
            (list, true, false) => format!("$.map({list}::of).orElse({list}.of())"),
            (list, true, true) => format!("$.map({list}::of)"),
        },
        Step::Convert { to, each: None, is_fraction } => {
            let [class, function] = converter(to, is_fraction);
            changed(speller, [optional, was_optional], |it| format!("{class}.{function}({it})"))
        }
        Step::Convert { to, is_fraction, .. } => {
            let each = speller.each("", &converter(to, is_fraction).join("::"));
            changed(speller, [is_wrapped_list, was_wrapped_list], |it| format!("{it}{each}"))
        }
        Step::Negate if optional != was_optional => return Err("it may be absent in only one version".to_owned()),
        Step::Negate => changed(speller, [optional; 2], |it| format!("(!{it})")),
        Step::Retype(Retyping::Loosened) => "$.orElse(null)".to_owned(),
        Step::Retype(Retyping::Tightened) => format!("{}.ofNullable($)", speller.class(OPTIONAL)),
        Step::Retype(Retyping::Numeric { is_integer }) => {
            let method = if is_integer { "doubleValue" } else { "intValue" };
            let is_done = text_after(speller.program, value).lines().next().is_some_and(|rest| rest.contains(method));
            if is_done {
                "$".to_owned()
            } else {
                changed(speller, [optional, was_optional], |it| format!("{it}.{method}()"))
            }
        }
        _ => "$".to_owned(),
    })
}

/// `change` of a value that is an `Optional` now or not, and was one or not.
fn changed(speller: &mut Speller, optional: [bool; 2], change: impl FnOnce(&str) -> String) -> String {
    let [_, inner] = speller.program.spare_names(speller.rewrite.value);
    match optional {
        [false, false] => change("$"),
        [false, true] => format!("{}.of({})", speller.class(OPTIONAL), change("$")),
        [true, false] => change("$.orElseThrow()"),
        [true, true] => format!("$.map({inner} -> {})", change(inner)),
    }
}

/// `Specs::disk` becomes `(Specs v) -> v.disk()`, with `template` around its body.
fn as_lambda(speller: &Speller, class: NodeId, accessor: Piece, template: &str) -> Edit {
    let (program, value) = (speller.program, speller.rewrite.value);
    let ([name, _], (before, after)) = (program.spare_names(value), template.split_once('$').unwrap_or_default());
    let opening = format!(" {name}) -> {before}{name}.");
    let pieces = match speller.rewrite.timing {
        // The accessor of a resource gives an output.
        Timing::Output => {
            let applied = format!("().applyValue({name}{name} -> {before}{name}{name}{after})");
            [format!(" {name}) -> {name}.").into(), accessor, applied.into()]
        }
        _ => [opening.into(), accessor, format!("(){after}").into()],
    };
    Edit::new(
        program.file(value).id,
        program.span(value),
        [&["(".into(), program.span(class).into()], &pieces[..]].concat(),
    )
}

/// The accessors that lead from `base` to where the property is now.
fn redirect(speller: &Speller, base: NodeId, hops: &[Hop]) -> Result<Edit, String> {
    let (program, rewrite) = (speller.program, speller.rewrite);
    let [name, inner] = program.spare_names(rewrite.value);
    let is_collection = rewrite.is_list || (rewrite.scalar.is_none() && rewrite.new_type.is_empty());
    let may_be_absent = hops.iter().any(|hop| hop.is_optional) || rewrite.absence_allowed;
    if !matches!(program.kind(rewrite.value), Kind::Call { .. }) || (is_collection && may_be_absent && hops.len() > 1) {
        return Err("its type is another where it is now".to_owned());
    }
    let (mut path, mut closing, mut is_wrapped) = (String::new(), "", false);
    for (position, Hop { key, is_list, is_optional }) in hops.iter().enumerate() {
        let is_of_resource = position == 0 && rewrite.timing == Timing::Output;
        let first = match (is_list, is_optional) {
            (false, _) => String::new(),
            (true, false) => ".get(0)".to_owned(),
            (true, true) if is_of_resource => format!(".flatMap({inner} -> {inner}.stream().findFirst())"),
            (true, true) => ".stream().findFirst()".to_owned(),
        };
        path += &match (is_wrapped, is_of_resource && hops.len() > 1) {
            (_, true) => {
                closing = ")";
                format!(".{key}().applyValue({name} -> {name}{first}")
            }
            (true, _) => {
                format!(".{}({inner} -> {inner}.{key}(){first})", if *is_optional { "flatMap" } else { "map" })
            }
            (false, _) => format!(".{key}(){first}"),
        };
        is_wrapped |= is_optional;
    }
    Ok(Edit::replace(program.file(base).id, program.span(base).end..program.span(rewrite.value).end, path + closing))
}
