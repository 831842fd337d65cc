//! What the server checks in a well-typed expression before it runs: that literals hold one type, and that constant
//! conversions, patterns and format strings are valid. Constants are worked out here, once.

use super::ast::{Call, Element, Expr, Kind};
use super::interpreter::{Fault, Meter, evaluate};
use super::types::{Generic, Type};
use super::value::Value;
use super::{Flaw, FlawKind};
use crate::check::cel::library::{self, formatting};
use crate::check::pattern;

pub fn check(expr: &mut Expr) -> Result<(), Flaw> {
    visit(expr, false)
}

fn visit(expr: &mut Expr, is_within_format: bool) -> Result<(), Flaw> {
    let may_mix = is_within_format || matches!(&expr.kind, Kind::Call(call) if call.function == "format");
    let mut has_constant_parts = true;
    for child in expr.children() {
        visit(child, may_mix)?;
        has_constant_parts &= child.constant.is_some();
    }
    let can_fold = match &expr.kind {
        Kind::Literal(Value::Type(name @ ("duration" | "timestamp"))) => {
            let hint = format!("call it, as in `{name}('...')`");
            return Err(
                Flaw::new(FlawKind::UnknownName, &expr.span, format!("`{name}` is not a value")).with_hint(Some(hint))
            );
        }
        Kind::Literal(_) => true,
        Kind::List(_) | Kind::Map(_) if may_mix => true,
        Kind::List(items) => require_one_type(items.iter().map(element_type)).map(|()| true)?,
        Kind::Map(entries) => {
            require_one_type(entries.iter().map(|(key, _)| (key, &key.ty)))?;
            require_one_type(entries.iter().map(|(_, value)| element_type(value))).map(|()| true)?
        }
        Kind::Call(call) => check_arguments(call, expr).map(|()| library::is_conversion(&call.function))?,
        _ => false,
    };
    if can_fold && has_constant_parts {
        match evaluate(expr, &[], &mut Meter::default()) {
            Ok(value) => expr.constant = Some(value),
            Err(Fault::Error(reason)) if matches!(expr.kind, Kind::Call(_)) => {
                let hint = match expr.ty {
                    Type::Duration => "write a duration as `1h30m`; the units are ns, us, ms, s, m and h",
                    Type::Timestamp => "write a timestamp as `2006-01-02T15:04:05Z`",
                    _ => "the server converts constants when it compiles the rule; correct the constant",
                };
                return Err(Flaw::new(FlawKind::Literal, &expr.span, reason).with_hint(Some(hint)));
            }
            Err(_) => {}
        }
    }
    Ok(())
}

fn element_type(Element { value, is_optional }: &Element) -> (&Expr, &Type) {
    (value, value.ty.content(Generic::Optional).filter(|_| *is_optional).unwrap_or(&value.ty))
}

fn require_one_type<'a>(mut elements: impl Iterator<Item = (&'a Expr, &'a Type)>) -> Result<(), Flaw> {
    let Some((_, first)) = elements.next() else { return Ok(()) };
    let Some((odd, ty)) = elements.find(|(_, ty)| *ty != first) else { return Ok(()) };
    let message = format!("a list or map literal must hold one type, but {ty} follows {first}");
    Err(Flaw::new(FlawKind::Type, &odd.span, message)
        .with_hint(Some("convert the elements, or wrap each in `dyn(...)`")))
}

fn check_arguments(call: &Call, whole: &Expr) -> Result<(), Flaw> {
    match (&*call.function, &call.arguments[..]) {
        ("matches" | "find" | "findAll", [text, pattern, ..]) => {
            // cel-go compiles the first thing between the brackets, even when that is the text.
            if !call.is_method && matches!(text.kind, Kind::Literal(_)) {
                check_pattern(text)?;
            }
            check_pattern(pattern)
        }
        (
            "format",
            [Expr { kind: Kind::Literal(Value::String(template)), .. }, Expr { kind: Kind::List(items), .. }],
        ) => formatting::check(template, items).map_err(|reason| {
            let hint = "%s takes any plain value, %d an integer and %f a double; each needs one item in the list";
            Flaw::new(FlawKind::Literal, &whole.span, reason).with_hint(Some(hint))
        }),
        _ => Ok(()),
    }
}

fn check_pattern(expr: &Expr) -> Result<(), Flaw> {
    let Some(Value::String(text)) = &expr.constant else { return Ok(()) };
    pattern::check(text).map_err(|reason| {
        Flaw::new(FlawKind::Literal, &expr.span, format!("invalid regular expression: {reason}"))
            .with_hint(Some("the server uses Go's RE2 syntax, which has no look-around or back-references"))
    })
}
