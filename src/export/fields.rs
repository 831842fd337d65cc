//! A tree as readers think of it: fields inside fields, with lists and maps as part of a field's type.

use crate::schema::{Field, Form, Schema, Side};

pub(super) struct Nested<'s> {
    pub field: &'s Field,
    pub path: String,
}

/// The nearest fields below a node that stands at `path`.
pub(super) fn nested<'s>(schema: &'s Schema, path: &str) -> Vec<Nested<'s>> {
    let mut fields = Vec::new();
    for child in schema.children() {
        let mut path = path.to_owned();
        child.step.into_iter().for_each(|step| step.spell_onto(&mut path));
        match child.field {
            Some(field) => fields.push(Nested { field, path }),
            None => fields.extend(nested(child.schema, &path)),
        }
    }
    fields
}

pub(super) fn marks(field: &Field) -> impl Iterator<Item = &'static str> {
    marks_within(field, Side::Both)
}

/// Without the side, where that is the one of the object `around` it.
pub(super) fn marks_within(field: &Field, around: Side) -> impl Iterator<Item = &'static str> {
    let marks = [
        (field.form == Form::Block, "block"),
        (field.required && field.side.is_input(), "required"),
        (field.computed && field.side.is_input(), "computed"),
        (field.side == Side::Input && around != Side::Input, "input only"),
        (field.side == Side::Output && around != Side::Output, "output"),
    ];
    marks.into_iter().filter_map(|(holds, mark)| holds.then_some(mark))
}

/// With those of its items, where a list of strings says most about itself.
pub(super) fn facts(schema: &Schema) -> Vec<(&'static str, String)> {
    let of_each =
        |(label, text): (&str, String)| ("each", if label == "each" { text } else { format!("{label} {text}") });
    let mut all = schema.fact_lines();
    all.extend(schema.element().map(facts).unwrap_or_default().into_iter().map(of_each));
    all
}
