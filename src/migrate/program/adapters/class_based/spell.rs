//! What spelling a rewrite asks of its surroundings in Java and in C# alike.

use crate::migrate::program::model::{Kind, NodeId, Owner, Program, Rewrite, Step};
use crate::migrate::{Edit, Span};

/// The expression that is given to the SDK, of which `value` is a branch or all.
pub fn whole_input(program: &Program, value: NodeId) -> NodeId {
    let passes_on = |outer: &NodeId| matches!(program.kind(*outer), Kind::Group(_) | Kind::Conditional { .. });
    program.ancestors(value).take_while(passes_on).last().unwrap_or(value)
}

/// The names of the types of the records around `value`, the innermost first.
pub fn types_around<'a>(program: &Program<'a>, value: NodeId) -> impl Iterator<Item = &'a str> {
    std::iter::once(value).chain(program.ancestors(value)).filter_map(|outer| match *program.kind(outer) {
        Kind::Record { ty: Some(ty), .. } => Some(super::last_word(program.text(ty))).filter(|name| !name.is_empty()),
        _ => None,
    })
}

/// Whether `value` is only shown or exported, which works the same whether or not it may be absent.
pub fn takes_any_type(program: &Program, value: NodeId) -> bool {
    let Some(parent) = program.parent(value) else { return false };
    match program.kind(parent) {
        Kind::Template(_) => true,
        Kind::Entry { .. } => program.text(parent).starts_with('['),
        Kind::Call { callee, .. } => program.key(*callee) == Some("export"),
        _ => false,
    }
}

/// What follows `node` in its file.
pub fn text_after<'a>(program: &Program<'a>, node: NodeId) -> &'a str {
    program.file(node).text[program.span(node).end..].trim_start()
}

/// Refuses to give another shape to what is read from inputs, whose types are those of wrappers.
pub fn check_owner(rewrite: &Rewrite) -> Result<(), String> {
    let is_of_outputs = matches!(rewrite.owner, Some(Owner::Resource | Owner::Outputs));
    let keeps_shape = matches!(rewrite.step, Step::Retype(_) | Step::Guard | Step::Require { .. });
    if rewrite.is_read && !is_of_outputs && !keeps_shape {
        return Err("it is read back from the inputs".to_owned());
    }
    Ok(())
}

/// Writes the number literal `node` as a whole number or as a fraction. `None` if it is no literal.
pub fn renumber(program: &Program, node: NodeId, is_integer: bool) -> Option<Result<Vec<Edit>, String>> {
    let text = matches!(program.kind(node), Kind::Number).then(|| program.text(node))?;
    let number = text.trim_end_matches(['d', 'D']).parse::<f64>().ok()?;
    let is_whole = text.bytes().all(|byte| byte.is_ascii_digit());
    let replace = |new: String| vec![Edit::replace(program.file(node).id, program.span(node), new)];
    Some(match is_integer {
        _ if is_whole == is_integer => Ok(Vec::new()),
        true if number.fract() == 0.0 => Ok(replace(number.to_string())),
        true => Err("it is no whole number".to_owned()),
        false => Ok(replace(format!("{text}.0"))),
    })
}

/// The lines of the imports of the file of `node`, each with its text.
pub fn import_lines<'a>(program: &Program<'a>, node: NodeId) -> impl Iterator<Item = (Span, &'a str)> {
    let file = program.file(node);
    let lines = program.module(node).imports.iter().map(move |&import| file.line_span(program.span(import).start));
    lines.map(|line| (line.clone(), file.slice(line)))
}

/// Whether the file of `node` imports all of `namespace`.
pub fn opens(program: &Program, node: NodeId, namespace: &str) -> bool {
    let is_it = |&import: &NodeId| {
        program.import_text(import) == Some(namespace) && matches!(program.parent_kind(import), Some(Kind::Export(..)))
    };
    program.module(node).imports.iter().any(is_it)
}
