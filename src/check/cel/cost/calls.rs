//! The most that one call can cost, and how large its result can be.

use super::{list_cost, match_cost, scaled, traversal};
use crate::check::cel::language::ast::{Expr, Kind};
use crate::check::cel::language::types::{Generic, Type};
use crate::check::cel::language::value::Value;
use crate::check::cel::library::Overload;
use crate::check::release::{Feature, Release};

#[derive(Clone, Copy)]
pub struct Size {
    min: u64,
    pub max: u64,
}

impl Size {
    pub const UNKNOWN: Self = Self::up_to(u64::MAX);

    pub const fn up_to(max: u64) -> Self {
        Self { min: 0, max }
    }

    pub fn exactly(size: u64) -> Self {
        Self { min: size, max: size }
    }

    pub fn or(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn plus(self, other: Self) -> Self {
        Self { min: self.min.saturating_add(other.min), max: self.max.saturating_add(other.max) }
    }
}

pub struct Operand<'a> {
    pub expr: &'a Expr,
    pub size: Size,
    /// Of a list's items; set for the target of a function that [`reads_items`].
    pub item: Size,
}

pub fn reads_items(function: &str) -> bool {
    matches!(function, "isSorted" | "sum" | "max" | "min" | "indexOf" | "lastIndexOf" | "includes" | "join")
}

/// The cost without that of the arguments. A method's target is the first operand.
pub fn estimate(function: &str, overload: &Overload, operands: &[Operand], release: Release) -> (u64, Option<Size>) {
    let size = |index: usize| operands.get(index).map_or(Size::exactly(0), |operand| operand.size);
    let (first, second) = (size(0), size(1));
    let twice = scaled(first.max, 0.2);
    let parsing = if matches!(overload.parameters[..], [_, Type::String]) { traversal(second.max) } else { 0 };
    let number = |index: usize, otherwise: u64| match operands.get(index).map(|operand| &operand.expr.kind) {
        Some(Kind::Literal(Value::Int(number))) => (*number).max(0).cast_unsigned(),
        _ => otherwise,
    };
    let new_list = |factor: f64, size: Size| (list_cost(scaled(size.max, factor)), Some(size));
    // The server takes the number of comparisons for the size of the result too.
    let squared = |size: Size| Size::up_to(size.max.saturating_mul(size.max));
    let cost = match (function, &overload.parameters[..]) {
        ("slice", _) => return new_list(1.0, Size::exactly(number(2, first.max).wrapping_sub(number(1, 0)))),
        ("lists.range", _) => return new_list(1.0, Size::exactly(number(0, u64::MAX))),
        ("reverse", _) | ("flatten", [_]) => return new_list(1.0, first),
        ("flatten", _) => return new_list(number(1, u64::MAX) as f64, first),
        ("distinct", _) => return new_list(2.0, squared(first)),
        ("sort" | "@sortBy", [.., keys]) => {
            let is_text = matches!(keys.content(Generic::List), Some(Type::String | Type::Bytes));
            return new_list(if is_text { 2.1 } else { 2.0 }, squared(size(operands.len() - 1)));
        }
        ("url" | "lowerAscii" | "upperAscii" | "substring" | "trim", _) => return (traversal(first.max), Some(first)),
        ("replace", _) => return (twice, Some(replaced(first, second, size(2)))),
        ("split", _) => {
            let count = match operands.get(2).map(|operand| &operand.expr.kind) {
                Some(Kind::Literal(Value::Int(count))) => count.cast_unsigned(),
                _ => first.max,
            };
            return (twice, Some(Size::up_to(count)));
        }
        ("join", _) => {
            let items =
                if operands[0].expr.ty.is(Generic::List) { first.max.saturating_mul(operands[0].item.max) } else { 0 };
            let length = items.saturating_add(second.max.saturating_mul(first.max.saturating_sub(1)));
            return (traversal(length), Some(Size::up_to(length)));
        }
        ("find" | "findAll", _) => return (match_cost(first.max, second.max), Some(Size::up_to(first.max))),
        ("bytes", [Type::String]) => {
            return (traversal(first.max), Some(Size { max: first.max.wrapping_mul(4), ..first }));
        }
        ("string", [Type::Bytes]) => return (traversal(first.max), Some(Size { min: first.min / 4, ..first })),
        ("strings.quote", _) => {
            let quoted = Size { min: first.min.saturating_add(2), max: first.max.wrapping_mul(2).wrapping_add(2) };
            return (traversal(first.max), Some(quoted));
        }
        ("+", [Type::String | Type::Bytes, _]) => return (traversal(first.plus(second).max), Some(first.plus(second))),
        ("+", [Type::Generic(..), _]) => return (1, Some(first.plus(second))),
        _ if reads_items(function) => match operands[0].expr.ty.content(Generic::List) {
            Some(Type::String | Type::Bytes) => first.max.saturating_mul(traversal(operands[0].item.max) + 1),
            Some(_) => first.max,
            None if function == "includes" => first.max,
            None => traversal(first.max),
        },
        (
            "cidr" | "isCIDR" | "ip" | "isIP" | "quantity" | "isQuantity" | "semver" | "isSemver" | "format",
            [Type::String, ..],
        ) => traversal(first.max),
        ("ip.isCanonical", _) => twice,
        ("containsIP", _) => 4 + parsing,
        ("containsCIDR", _) => 7 + parsing,
        ("validate", _) => scaled(traversal(second.max), 32.0),
        ("startsWith" | "endsWith", _) => traversal(second.max),
        ("matches", _) if overload.is_method => match_cost(first.max, second.max),
        ("contains", _) => traversal(first.max).saturating_mul(traversal(second.max)),
        ("in", [_, Type::Generic(Generic::List, _)]) => scaled(second.max, 1.0),
        ("sets.contains" | "sets.intersects", _) => scaled(first.max.saturating_mul(second.max), 1.0).saturating_add(1),
        ("sets.equivalent", _) => scaled(first.max.saturating_mul(second.max), 2.0).saturating_add(1),
        ("==", _)
            if release.has(Feature::CheapEquality)
                && matches!(operands[0].expr.ty, Type::Named(_))
                && operands[0].expr.ty == operands[1].expr.ty =>
        {
            match operands[0].expr.ty {
                Type::Named("Format") => traversal(64),
                Type::Named("URL") if second.max < u64::MAX => traversal(second.max),
                _ => 1,
            }
        }
        ("==" | "!=", _) | ("<" | "<=" | ">" | ">=", [Type::String | Type::Bytes, _]) => {
            traversal(first.max.min(second.max))
        }
        _ => 1,
    };
    (cost, None)
}

fn replaced(text: Size, old: Size, new: Size) -> Size {
    let (count, kept) = if old.min == 0 {
        (text.max.saturating_add(1), text.max)
    } else if new.max <= old.min {
        (0, text.max)
    } else {
        ((text.max as f64 / old.min as f64).ceil() as u64, 0)
    };
    Size::up_to(count.saturating_mul(new.max).saturating_add(kept))
}
