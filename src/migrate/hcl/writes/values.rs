//! The value of an attribute that stays one.

use super::super::ast::{Attribute, Expr, Kind};
use super::super::change::{FieldChange, Shift, is_open_object};
use super::super::layout::comments;
use super::super::ledger::site;
use super::Writes;
use super::outline::{Outer, Outline};
use crate::migrate::{Edit, Piece, Recipe, Safety, Site};
use crate::schema::{Form, Shape};

impl<'a> Writes<'a, '_> {
    pub(super) fn value(&mut self, attribute: &'a Attribute<'a>, change: &FieldChange<'a>) {
        match change.shift {
            // What was a block can only be here in its new shape.
            _ if change.old.form == Form::Block => {}
            Shift::Unwrapped | Shift::Wrapped => self.reshape(attribute, change),
            Shift::Converted => self.convert_scalar(attribute, change),
            _ => {}
        }
        if !change.inner.is_empty() {
            let is_keyed = matches!(change.old.schema.shape, Shape::Map(_)) && !is_open_object(&change.old.schema);
            self.objects(&attribute.value, change, is_keyed, true);
        }
    }

    fn setting(&self, expr: &Expr, recipe: Recipe, change: &FieldChange, message: String) -> Site {
        site(self.at, &expr.span, recipe, change, message).because(change.setting())
    }

    /// HCL converts by itself, so only a literal that cannot be converted is a site.
    fn convert_scalar(&mut self, Attribute { name, value, .. }: &Attribute, change: &FieldChange) {
        let wanted = match (value.text(), change.new.map(|new| &new.schema.shape)) {
            (Some(text), Some(Shape::Number)) if text.parse::<f64>().is_err() => "a number",
            (Some(text), Some(Shape::Boolean)) if !matches!(text, "true" | "false" | "1" | "0") => "true or false",
            _ => return,
        };
        self.ledger.add(self.setting(
            value,
            Recipe::TypeChanged,
            change,
            format!("`{}` now takes {wanted}.", name.text),
        ));
    }

    /// Takes the value out of its list, or puts it in one.
    fn reshape(&mut self, Attribute { name, value, .. }: &'a Attribute<'a>, change: &FieldChange<'a>) {
        let (file, outline, name) = (self.at.file, Outline::of(value, self.module), name.text);
        let unwraps = change.shift == Shift::Unwrapped;
        let recipe = if unwraps { Recipe::ListToObject } else { Recipe::ObjectToList };
        if outline.outer == Outer::Null || outline.outer == if unwraps { Outer::Single } else { Outer::List } {
            return;
        }
        let whole = || Piece::from(value.span.clone());
        let (mut safety, mut check) = (change.safety(), change.caveat());
        let pieces = match &value.kind {
            Kind::Tuple(elements) if unwraps && elements.len() > 1 => {
                let message = format!("`{name}` has {} elements, and now takes one. Keep one.", elements.len());
                return self.ledger.add(self.setting(value, recipe, change, message));
            }
            Kind::Tuple(elements) if unwraps => match elements.first() {
                None if comments(file, value.span.clone()).is_empty() => vec!["null".into()],
                Some(only)
                    if only.members().is_some()
                        && comments(file, value.span.clone()) == comments(file, only.span.clone()) =>
                {
                    let [to, from] = [value, only].map(|it| file.indent_at(it.span.start).len().cast_signed());
                    vec![Piece::shifted(only.span.clone(), to - from)]
                }
                Some(only) if only.text().is_some() && !file.slice(value.span.clone()).contains('\n') => {
                    vec![only.span.clone().into()]
                }
                _ => vec!["one(".into(), whole(), ")".into()],
            },
            _ if unwraps => {
                if !change.held_at_most_one() {
                    (safety, check) = (Safety::Review, " Check that the list never has more than one element.");
                }
                let (open, close) = if value.is_term() { ("", "") } else { ("(", ")") };
                let guard = [open.into(), whole(), format!("{close} == null ? null : ").into()];
                guard.into_iter().filter(|_| outline.nullable).chain(["one(".into(), whole(), ")".into()]).collect()
            }
            // The marker that ends a heredoc has its line to itself.
            _ if file.slice(value.span.clone()).starts_with("<<") => {
                vec!["[".into(), whole(), format!("\n{}]", file.indent_at(value.span.start)).into()]
            }
            _ if !outline.nullable => vec!["[".into(), whole(), "]".into()],
            _ if value.takes_a_step() => vec![whole(), "[*]".into()],
            _ => vec!["(".into(), whole(), ")[*]".into()],
        };
        let message =
            format!("`{name}` {}.{check}", if unwraps { "is taken out of its list" } else { "is put in a list" });
        let site = self
            .setting(value, recipe, change, message)
            .rewrite(safety, vec![Edit::new(file.id, value.span.clone(), pieces)]);
        if outline.outer == Outer::Unknown { self.ledger.add_doubtful(self.at, site) } else { self.ledger.add(site) }
    }

    /// Looks for the objects that `expr` is made of. Unless one `is_whole`, others add to it.
    fn objects(&mut self, expr: &'a Expr<'a>, change: &FieldChange<'a>, is_keyed: bool, is_whole: bool) {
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
            Kind::Object(members) if expr.members().is_some() => {
                members.iter().for_each(|member| self.member(member, &change.inner));
                if is_whole {
                    self.require(&expr.span, &change.inner, |name| expr.member(name).is_some(), true);
                }
            }
            _ if change.old.form != Form::Block => self.unseen_object(expr, change),
            _ => {}
        }
    }

    /// An object that is not written out here is fine if its keys are known, and none of them is affected.
    fn unseen_object(&mut self, expr: &Expr<'a>, change: &FieldChange<'a>) {
        let (keys, object) = (Outline::of(expr, self.module).keys, &change.inner);
        let may_have = |name: &str| keys.as_ref().is_none_or(|keys| keys.contains(&name));
        let may_lack = |name: &str| keys.as_ref().is_none_or(|keys| !keys.contains(&name));
        let changed = object.fields.iter().filter(|field| field.troubles_writers() && may_have(&field.old.name));
        let required = object.required.iter().filter(|(new, old_name)| may_lack(&new.name) && may_lack(old_name));
        let names = changed.map(|field| field.old.name.as_str()).chain(required.map(|(new, _)| new.name.as_str()));
        let names: Vec<String> = names.map(|name| format!("`{name}`")).collect();
        if !names.is_empty() {
            let message = format!("This value is not written out here. Change {} where it is made.", names.join(", "));
            self.ledger.add(self.setting(expr, Recipe::UnfollowedValue, change, message));
        }
    }
}
