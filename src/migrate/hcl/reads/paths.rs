//! The paths of `ignore_changes` and `replace_triggered_by`, which name a field and are not evaluated.

use std::rc::Rc;

use super::super::ast::{Expr, Kind, Name, Step, StepKind};
use super::super::change::{ObjectChange, Shift, is_open_object, is_set};
use super::super::ledger::site;
use super::super::module::At;
use super::{Flow, Scope, Value};
use crate::migrate::{Edit, Recipe, Span};

/// A step of a path, with the dot or the brackets that belong to it.
struct Segment<'a> {
    span: Span,
    /// `None` for an index.
    name: Option<Name<'a>>,
}

fn segments<'a>(steps: &[Step<'a>]) -> impl Iterator<Item = Segment<'a>> {
    steps.iter().map(|step| match &step.kind {
        StepKind::Member(name) => Segment { span: step.span.clone(), name: Some(name.clone()) },
        _ => Segment { span: step.span.clone(), name: None },
    })
}

/// The segments of a path in quotes, as configurations from before Terraform 0.12 write it.
fn quoted_segments<'a>(path: &Name<'a>) -> Vec<Segment<'a>> {
    let starts: Vec<usize> = [0].into_iter().chain(path.text.match_indices(['.', '[']).map(|(at, _)| at)).collect();
    let ends = starts.iter().skip(1).copied().chain([path.text.len()]);
    let segment = |(&start, end): (&usize, usize)| {
        let (text, span) =
            (path.text[start..end].trim_start_matches('.'), path.span.start + start..path.span.start + end);
        let name = text.starts_with(char::is_alphabetic).then(|| Name { text, span: span.end - text.len()..span.end });
        Segment { span, name }
    };
    starts.iter().zip(ends).map(segment).collect()
}

impl<'a> Flow<'a> {
    pub fn ignored_path(&mut self, at: At<'a>, path: &'a Expr<'a>, change: &Rc<ObjectChange<'a>>) {
        let all = match (&path.kind, path.reference()) {
            (Kind::Text(quoted), _) => quoted_segments(quoted),
            (_, Some((text, steps))) => {
                let span = path.span.start..path.span.start + text.len();
                [Segment { span: span.clone(), name: Some(Name { text, span }) }]
                    .into_iter()
                    .chain(segments(steps))
                    .collect()
            }
            _ => return,
        };
        self.follow_path(at, path, Rc::clone(change), &all);
    }

    pub fn trigger_path(&mut self, at: At<'a>, path: &'a Expr<'a>) {
        let Some((name, steps)) = path.reference() else { return };
        let (object, taken) = match self.root(at, &Scope::new(), name, steps) {
            (Value::List(instance) | Value::Map(instance), taken) => ((*instance).clone(), taken + 1),
            single => single,
        };
        if let Value::Object(change) = object {
            self.follow_path(at, path, change, &segments(steps).skip(taken).collect::<Vec<_>>());
        }
    }

    fn follow_path(&mut self, at: At<'a>, path: &Expr, mut object: Rc<ObjectChange<'a>>, mut rest: &[Segment<'a>]) {
        let file = at.file.id;
        while let [Segment { name: Some(name), .. }, after @ ..] = rest
            && let Some(change) = object.field(name.text).cloned()
        {
            let why = format!("The path leads through {}.", change.title());
            if !self.reach(at, &change, name, &why) {
                return;
            }
            let is_index = after.first().is_some_and(|next| next.name.is_none());
            let new = change.new.unwrap_or(change.old);
            let site = |recipe, message: &str| {
                site(at, &path.span, recipe, &change, format!("`{}` {message}.", name.text)).because(&why)
            };
            match (change.shift, after) {
                (Shift::Unwrapped, [index, inside @ ..]) if is_index => {
                    let mut edits = vec![Edit::delete(file, index.span.clone())];
                    // In a path, only brackets reach into a map.
                    if let Some(Segment { span, name: Some(key) }) = inside.first()
                        && is_open_object(&new.schema)
                        && path.text().is_none()
                    {
                        edits.push(Edit::replace(file, span.clone(), format!("[\"{}\"]", key.text)));
                    }
                    let message = "is no longer a list, so the path has no index";
                    self.ledger.add(site(Recipe::ListToObject, message).rewrite(change.safety(), edits));
                }
                (Shift::Wrapped | Shift::ListToSet, [_, ..]) if is_set(&new.schema) => {
                    return self
                        .ledger
                        .add(site(Recipe::TypeChanged, "is now a set, which no path leads into. Name it whole"));
                }
                (Shift::Wrapped, [next, ..]) if !is_index => {
                    // In a path, only a dot reaches into an object.
                    let member = next.name.as_ref().map_or("", |key| key.text);
                    let edits = vec![match at.file.slice(next.span.clone()).starts_with('[') {
                        true => Edit::replace(file, next.span.clone(), format!("[0].{member}")),
                        false => Edit::wrap(file, next.span.clone(), "[0]", ""),
                    }];
                    let message = "is now a list, so the path takes its first element";
                    self.ledger.add(site(Recipe::ObjectToList, message).rewrite(change.safety(), edits));
                }
                _ => {}
            }
            let is_keyed =
                change.old.schema.element().is_some() && !matches!(change.shift, Shift::Unwrapped | Shift::Wrapped);
            rest = after.get(usize::from(is_index || is_keyed)..).unwrap_or_default();
            object = Rc::clone(&change.inner);
        }
    }
}
