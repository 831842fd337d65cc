//! What keeps a type checker from seeing a read of the untyped class.

use std::sync::LazyLock;

use regex::Regex;

use crate::migrate::program::model::{Builtin, Kind, NodeId, Program, TypeForm, layout};
use crate::migrate::program::recipes::trace::Trace;
use crate::migrate::{Edit, Language};

/// Removes a cast to `any` from the resource, or Python's `getattr`.
pub fn uncast(trace: &Trace, node: NodeId, object: NodeId, name: &str) -> Option<Edit> {
    let program = trace.program;
    let is_any =
        |ty: NodeId| matches!(program.kind(ty), Kind::Type(TypeForm::Any, _)) || program.text(ty).ends_with("Any");
    let mut outer = object;
    while let Kind::Group(inner) = program.kind(outer) {
        outer = *inner;
    }
    let inner = match (program.kind(outer), program.arguments(outer)) {
        (Kind::Cast { value, ty }, _) if is_any(*ty) => *value,
        (_, &[ty, value]) if trace.builtin(outer) == Some(Builtin::Same) && is_any(ty) => value,
        _ if program.arguments(node).len() == 2 => {
            return Some(layout::fill(program, node, object, &format!("{}.{name}", layout::operand(program, object))));
        }
        _ => return None,
    };
    Some(layout::fill(program, object, inner, layout::operand(program, inner)))
}

/// Removes the comment that silences the type checker on the line of `node`.
pub fn unsuppress(program: &Program, node: NodeId) -> Option<Edit> {
    static ABOVE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\s*(//\s*@ts-(ignore|expect-error).*|/\*\s*@ts-(ignore|expect-error)\s*\*/\s*)$")
            .expect("a constant pattern")
    });
    static AFTER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(\s*#\s*(type|pyright):\s*ignore(\[[\w\s,-]*\])?)\s*(#|$)").expect("a constant pattern")
    });
    let file = program.file(node);
    let line = file.line_span(program.key_extent(node).map_or(program.span(node), |name| name.span()).start);
    if file.language == Language::Python {
        let comment = AFTER.captures(file.slice(line.clone()))?.get(1)?;
        return Some(Edit::delete(file.id, line.start + comment.start()..line.start + comment.end()));
    }
    let above = file.line_span(line.start.checked_sub(1)?);
    ABOVE.is_match(file.slice(above.clone())).then(|| Edit::delete(file.id, above.start..line.start))
}
