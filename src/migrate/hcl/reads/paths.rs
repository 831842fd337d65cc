//! The paths of `ignore_changes` and `replace_triggered_by`, which name a field and are not evaluated.

use super::{Evaluator, Scope, Value};
use crate::migrate::change::path::{self, Key, Segment};
use crate::migrate::hcl::ast::{Expr, Kind, Step, StepKind};
use crate::migrate::hcl::changed::ChangedObject;
use crate::migrate::hcl::module::At;
use crate::migrate::hcl::sites;
use crate::migrate::{Edit, Site};

/// `steps`, which are among those of `path`, with spans in the path's own text.
fn segments(path: &Expr, steps: &[Step]) -> Vec<Segment> {
    let segment = |step: &Step| {
        let key = match &step.kind {
            StepKind::Member(name) => Key::Name(name.text.to_owned()),
            StepKind::Index(index) => index.position().map_or(Key::Computed, Key::Index),
            StepKind::Splat { .. } => Key::Each,
        };
        Segment { span: step.span.start - path.span.start..step.span.end - path.span.start, key }
    };
    steps.iter().map(segment).collect()
}

impl<'a> Evaluator<'a> {
    pub fn ignored_path(&mut self, at: At<'a>, path: &'a Expr<'a>, object: &ChangedObject<'a>) {
        let mut all = Vec::new();
        if let Some((name, steps)) = path.reference() {
            all.push(Segment { span: 0..name.len(), key: Key::Name(name.to_owned()) });
            all.extend(segments(path, steps));
        } else if let Kind::Text(quoted) = &path.kind {
            // Configurations from before Terraform 0.12 put the path in quotes.
            all = path::dotted(quoted.text).unwrap_or_default();
            all.iter_mut().for_each(|segment| segment.span = segment.span.start + 1..segment.span.end + 1);
        }
        self.follow_path(at, path, object, &all);
    }

    pub fn trigger_path(&mut self, at: At<'a>, path: &'a Expr<'a>) {
        let Some((name, steps)) = path.reference() else { return };
        let (object, taken) = match self.root(at, &Scope::new(), name, steps) {
            (Value::List(instance) | Value::Map(instance), taken) => ((*instance).clone(), taken + 1),
            single => single,
        };
        if let Value::Object(object) = object {
            self.follow_path(at, path, &object, &segments(path, steps.get(taken..).unwrap_or_default()));
        }
    }

    fn follow_path(&mut self, at: At<'a>, path: &Expr, object: &ChangedObject<'a>, segments: &[Segment]) {
        let text = at.file.slice(path.span.clone());
        let followed = path::follow(object.value.clone(), text, segments);
        let respelt = followed.respell(text);
        let Some(cause) = followed.cause else { return };
        let site = |message| {
            let site = Site::new(at.file.id, path.span.clone(), cause.recipe(), cause, message);
            sites::tied_in_block(at, site.because("It names the field in a path."))
        };
        self.ledger.add(match followed.blocked {
            Some(message) => site(message),
            // Safe on the names of the fields on the way. An index goes only if it is that of the one element.
            None => site(format!("The path becomes `{respelt}`."))
                .rewrite_unless(followed.doubt, vec![Edit::replace(at.file.id, path.span.clone(), &respelt)]),
        });
    }
}
