//! The value of an attribute that stays one.

use super::Writes;
use super::outline::{Outer, Outline};
use crate::migrate::change::{self, Scalar};
use crate::migrate::hcl::ast::{Expr, Kind, Name};
use crate::migrate::hcl::changed::{ChangedField, ChangedObject, is_block, is_open_object};
use crate::migrate::hcl::layout::comments;
use crate::migrate::hcl::sites;
use crate::migrate::{Edit, Piece, Recipe};
use crate::schema::{Schema, Shape, Side};

/// What takes the place of a value, and what to check of that.
type Spelling = (Vec<Piece>, Option<String>);

/// Whether `value` is a literal of the type `schema`.
fn is_literal_of(value: &Expr, schema: &Schema) -> bool {
    matches!(
        (&value.bare().kind, &schema.shape),
        (Kind::Bool(_), Shape::Boolean)
            | (Kind::Number(_), Shape::Number)
            | (Kind::Text(_) | Kind::Template(_), Shape::String)
            | (Kind::Tuple(_), Shape::List(_))
            | (Kind::Object(_), Shape::Map(_) | Shape::Object(_))
    )
}

/// Whether `value` shows that it was written for the type that a retyped field has now.
fn is_for_new_type(value: &Expr, change: &ChangedField) -> bool {
    let is_new_literal = change.new.is_some_and(|new| is_literal_of(value, &new.schema));
    value.is_null() || is_block(change.old) || (is_new_literal && !is_literal_of(value, &change.old.schema))
}

impl<'a> Writes<'a, '_> {
    /// `value`, which is given to a field that the code has as `name`.
    pub(super) fn value(&mut self, name: &Name, value: &'a Expr<'a>, change: &ChangedField<'a>) {
        match change.obstacle(Side::Input) {
            Some(change::Kind::Retyped) if is_for_new_type(value, change) && name.text == change.new_name() => return,
            Some(_) => return self.ledger.findings.sites.extend(sites::obstacle(Side::Input, self.at, name, change)),
            None => {}
        }
        // What was a block can only be here in its new shape.
        if is_block(change.old) {
            self.ledger.saw_new_syntax(self.at);
        }
        if change.form.is_reshaped() && !is_block(change.old) {
            self.reshape(name, value, change);
        } else {
            self.ledger.rename(Side::Input, self.at, name, change);
            self.check_conversion(name, value, change);
        }
        self.inside(value, change);
    }

    /// The objects in `value`.
    pub(super) fn inside(&mut self, value: &'a Expr<'a>, change: &ChangedField<'a>) {
        if !change.inner.is_empty() {
            let is_keyed = matches!(change.old.schema.shape, Shape::Map(_)) && !is_open_object(&change.old.schema);
            self.objects(value, change, is_keyed, true);
        }
    }

    /// HCL converts by itself, so only a literal that cannot be converted is a site.
    fn check_conversion(&mut self, name: &Name, value: &Expr, change: &ChangedField) {
        if let Kind::Tuple(elements) = &value.bare().kind {
            return elements.iter().for_each(|element| self.check_conversion(name, element, change));
        }
        let wanted = match (value.text(), change.value.conversion()) {
            (Some(text), Some((_, Scalar::Number))) if text.parse::<f64>().is_err() => "a number",
            (Some(text), Some((_, Scalar::Bool))) if !matches!(text, "true" | "false" | "1" | "0") => "true or false",
            _ => return,
        };
        let message = format!("`{}` now takes {wanted}.", name.text);
        self.ledger.add(sites::setting(self.at, &value.span, Recipe::TypeChanged, change, message));
    }

    /// Takes the value out of its list or puts it in one, and gives the field its new name in the same rewrite.
    fn reshape(&mut self, name: &Name, value: &'a Expr<'a>, change: &ChangedField<'a>) {
        let (at, unwraps) = (self.at, change.was_unwrapped());
        let recipe = if unwraps { Recipe::ListToObject } else { Recipe::ObjectToList };
        let site = |message| sites::setting(at, &value.span, recipe, change, message);
        let (edit, doubt) = match self.reshaping(name, value, change) {
            Ok(Some(reshaping)) => reshaping,
            Ok(None) => return self.ledger.rename(Side::Input, at, name, change),
            Err(message) => return self.ledger.add(site(message)),
        };
        let new_name = sites::new_name(at, name, change);
        let renaming =
            if new_name.is_some() { format!(" becomes `{}`, and", change.new_name()) } else { String::new() };
        let action = if unwraps { "is taken out of its list" } else { "is given a list" };
        let edits = [edit].into_iter().chain(new_name.clone()).collect();
        // Safe on the field's name or its plural, for a value that is one element under both schemas.
        let site = site(format!("`{}`{renaming} {action}.", name.text)).rewrite_unless(change.doubt().or(doubt), edits);
        match new_name {
            Some(_) => self.ledger.add_leaving_new_syntax(at, change, site),
            None if Outline::of(value, self.module).outer == Outer::Unknown => self.ledger.add_ambiguous(at, site),
            None => self.ledger.add(site),
        }
    }

    /// The edit that gives `value` its new shape, with what to check; `None` if it has that. An error says what to do.
    pub(super) fn reshaping(
        &self,
        name: &Name,
        value: &'a Expr<'a>,
        change: &ChangedField<'a>,
    ) -> Result<Option<(Edit, Option<String>)>, String> {
        let (outline, unwraps) = (Outline::of(value, self.module), change.was_unwrapped());
        let has_new_shape = match outline.outer {
            Outer::Null => true,
            Outer::Single => unwraps,
            Outer::List => !unwraps,
            Outer::Unknown => change.is_new_name(name.text),
        };
        if has_new_shape || !change.form.is_reshaped() {
            return Ok(None);
        }
        let is_ambiguous = outline.outer == Outer::Unknown && name.text == change.new_name();
        let (pieces, doubt) = match &value.bare().kind {
            Kind::Tuple(elements) if unwraps && elements.len() > 1 => {
                return Err(format!("`{}` has {} elements, and now takes one. Keep one.", name.text, elements.len()));
            }
            _ if unwraps => self.unwrapped(value, &outline, change),
            _ => self
                .split(value, &outline, change)
                .unwrap_or_else(|| self.wrapped(value, &outline, change, is_ambiguous)),
        };
        Ok(Some((Edit::new(self.at.file.id, value.span.clone(), pieces), doubt)))
    }

    /// `[{ a = 1 }]` becomes `{ a = 1 }`, `[]` becomes `null`, and any other list goes through `one`.
    fn unwrapped(&self, value: &Expr, outline: &Outline, change: &ChangedField) -> Spelling {
        let (file, whole) = (self.at.file, || Piece::from(value.span.clone()));
        let through_one = || vec!["one(".into(), whole(), ")".into()];
        let Kind::Tuple(elements) = &value.kind else {
            let too_many = "Check that the list never has more than one element.";
            let doubt = if change.held_at_most_one() { change.doubt_of_absence() } else { Some(too_many.to_owned()) };
            return (null_or(value, outline, through_one()), doubt);
        };
        let own_comments = comments(file, value.span.clone());
        let Some(only) = elements.first() else {
            return (
                if own_comments.is_empty() { vec!["null".into()] } else { through_one() },
                change.doubt_of_absence(),
            );
        };
        let pieces = if only.members().is_some() && own_comments == comments(file, only.span.clone()) {
            let [to, from] = [value, only].map(|it| file.indent_at(it.span.start).len().cast_signed());
            vec![Piece::shifted(only.span.clone(), to - from)]
        } else if only.text().is_some() && !file.slice(value.span.clone()).contains('\n') {
            vec![only.span.clone().into()]
        } else {
            through_one()
        };
        (pieces, change.doubt_of_joining(only.text()))
    }

    /// `"a"` becomes `["a"]`, and a value that may be null `var.zone[*]`, which is then empty.
    fn wrapped(&self, value: &Expr, outline: &Outline, change: &ChangedField, is_ambiguous: bool) -> Spelling {
        let (file, whole) = (self.at.file, || Piece::from(value.span.clone()));
        let in_brackets = || vec!["[".into(), whole(), "]".into()];
        let pieces = if file.slice(value.span.clone()).starts_with("<<") {
            // The marker that ends a heredoc has its line to itself.
            vec!["[".into(), whole(), format!("\n{}]", file.indent_at(value.span.start)).into()]
        } else if !outline.nullable || (change.old.required && !is_ambiguous) {
            in_brackets()
        } else if change.doubt_of_emptiness().is_some() {
            null_or(value, outline, in_brackets())
        } else if value.takes_a_step() {
            vec![whole(), "[*]".into()]
        } else {
            vec!["(".into(), whole(), ")[*]".into()]
        };
        (pieces, change.doubt_of_joining(value.text()))
    }

    /// The items of a string that may be joined with commas: `join(",", var.all)` becomes `var.all`.
    fn split(&self, value: &Expr, outline: &Outline, change: &ChangedField) -> Option<Spelling> {
        if !outline.is_joined && value.text().is_some() {
            return None;
        }
        change.doubt_of_joining(outline.is_joined.then_some(","))?;
        let pieces = match &value.bare().kind {
            Kind::Text(text) => {
                let items = text.text.split(',').map(str::trim).filter(|item| !item.is_empty());
                vec![format!("[{}]", Vec::from_iter(items.map(|item| format!("\"{item}\""))).join(", ")).into()]
            }
            Kind::Call("join", arguments)
                if arguments.len() == 2 && !matches!(arguments[1].kind, Kind::Expanded(_)) =>
            {
                let list = Piece::from(arguments[1].span.clone());
                // A second run has to see that it is a list, and a line break outside brackets would end it.
                let is_plain_list = Outline::of(&arguments[1], self.module).outer == Outer::List
                    && !self.at.file.slice(value.span.clone()).contains('\n');
                if is_plain_list { vec![list] } else { vec!["tolist(".into(), list, ")".into()] }
            }
            _ if self.at.file.slice(value.span.clone()).starts_with("<<") => return None,
            _ => null_or(value, outline, vec!["compact(split(\",\", ".into(), value.span.clone().into(), "))".into()]),
        };
        let doubt = "The string may hold several items, and is split at its commas: check that they are joined so.";
        Some((pieces, Some(doubt.to_owned())))
    }

    /// Looks for the objects that `expr` is made of. Unless one `is_whole`, others add to it.
    fn objects(&mut self, expr: &'a Expr<'a>, change: &ChangedField<'a>, is_keyed: bool, is_whole: bool) {
        let mut each = |parts: &'a [Expr<'a>], is_whole| {
            parts.iter().for_each(|part| self.objects(part, change, is_keyed, is_whole))
        };
        match &expr.bare().kind {
            Kind::Null => {}
            Kind::Tuple(parts)
            | Kind::Call("concat" | "flatten" | "one" | "tolist" | "toset" | "coalesce" | "try", parts) => {
                each(parts, is_whole);
            }
            Kind::Call("merge", parts) => each(parts, is_whole && is_keyed),
            Kind::Conditional(parts) => each(&parts[1..], is_whole),
            Kind::Traversal(base, steps) if matches!(steps.as_slice(), [only] if only.is_splat()) => {
                self.objects(base, change, is_keyed, is_whole);
            }
            Kind::For(each) if each.key.is_some() == is_keyed => self.objects(&each.value, change, false, is_whole),
            Kind::Object(members) if is_keyed => {
                members.iter().for_each(|it| self.objects(&it.value, change, false, is_whole))
            }
            // A value in the place of blocks was written for the new schema.
            _ if is_block(change.old) && expr.members().is_none() => {}
            _ => self.object(expr, &change.inner, is_whole),
        }
    }

    /// An object that is not written out here is fine if its keys are known, and none of them is affected.
    pub(super) fn unseen_object(&mut self, expr: &Expr<'a>, object: &ChangedObject<'a>) {
        let keys = Outline::of(expr, self.module).keys;
        let may_have = |name: &str| keys.as_ref().is_none_or(|keys| keys.contains(&name));
        let may_lack = |name: &str| keys.as_ref().is_none_or(|keys| !keys.contains(&name));
        let changed = object.fields.iter().filter(|field| field.troubles_writers() && may_have(field.name()));
        let required = object.required.iter().filter(|(field, new)| may_lack(&new.name) && may_lack(field.name()));
        let fields: Vec<&change::FieldChange> = changed.map(|it| &***it).chain(required.map(|(it, _)| it)).collect();
        let Some(first) = fields.first() else { return };
        let names: Vec<String> = fields.iter().map(|field| format!("`{}`", field.name())).collect();
        let message = format!("This value is not written out here. Change {} where it is made.", names.join(", "));
        self.ledger.add(sites::setting(self.at, &expr.span, Recipe::UnfollowedValue, first, message));
    }
}

/// `pieces`, under a guard that keeps `value` null if it may be.
pub(super) fn null_or(value: &Expr, outline: &Outline, pieces: Vec<Piece>) -> Vec<Piece> {
    if !outline.nullable {
        return pieces;
    }
    let (open, close) = if value.is_term() { ("", "") } else { ("(", ")") };
    [open.into(), value.span.clone().into(), format!("{close} == null ? null : ").into()]
        .into_iter()
        .chain(pieces)
        .collect()
}
