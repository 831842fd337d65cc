//! What a rule may use only from some release of Kubernetes on.

use super::escaping::is_reserved;
use super::language::ast::{Expr, Kind};
use super::language::types::{Generic, Type};
use super::language::{Flaw, FlawKind};
use crate::check::release::{Feature, Release};

fn of_function(name: &str) -> Option<Feature> {
    Some(match name {
        "ip" | "isIP" | "ip.isCanonical" | "cidr" | "isCIDR" => Feature::IpLibrary,
        _ if name.starts_with("format.") => Feature::FormatLibrary,
        "first" | "last" | "optional.unwrap" | "unwrapOpt" => Feature::OptionalsOfLists,
        "semver" | "isSemver" => Feature::SemverLibrary,
        "distinct" | "flatten" | "lists.range" | "reverse" | "slice" | "sort" | "@sortBy" => Feature::ListExtension,
        "includes" => Feature::Includes,
        _ => return None,
    })
}

/// What the expression needs, what to call that, and how to do without.
fn need(expr: &Expr) -> Option<(Feature, String, String)> {
    match &expr.kind {
        Kind::Call(call) => Some((
            of_function(&call.function)?,
            format!("`{}`", call.function.trim_start_matches('@')),
            "do without it".to_owned(),
        )),
        Kind::Loop(each) if each.variables.len() == 2 => {
            Some((Feature::TwoVariableLoops, "a loop with two variables".to_owned(), "use one variable".to_owned()))
        }
        Kind::Select { operand, field, .. } if is_reserved(field) => {
            let is_object = matches!(operand.ty.content(Generic::Optional).unwrap_or(&operand.ty), Type::Object(_));
            is_object.then(|| {
                (Feature::UnescapedReservedWords, format!("`{field}` as a field"), format!("write `__{field}__`"))
            })
        }
        _ => None,
    }
}

/// Refuses a compiled expression that is too new for the release.
pub fn check(mut expr: Expr, release: Release) -> Result<Expr, Vec<Flaw>> {
    let mut flaws = Vec::new();
    expr.walk(&mut |expr| {
        if let Some((feature, what, remedy)) = need(expr).filter(|(feature, ..)| !release.has(*feature)) {
            flaws.push(Flaw {
                kind: FlawKind::UnknownName,
                span: expr.span.clone(),
                message: format!("Kubernetes {release} does not allow {what} in a new rule"),
                hint: Some(format!("{remedy}, or pass `--kubernetes {}` if no cluster is older", feature.since())),
            });
        }
    });
    if flaws.is_empty() { Ok(expr) } else { Err(flaws) }
}
