//! Judges a resource of which only parts are known, as when a program's source writes it.

use serde_json::Value;

use super::Validator;
use crate::check::cursor::{Cursor, Step};
use crate::check::finding::{Finding, Findings};
use crate::check::release::Release;
use crate::check::value::Constraints;
use crate::check::{cel, value};
use crate::rules::Level;
use crate::schema::Entry;

#[derive(Default)]
pub struct Fragment {
    /// With null in the place of what is not known.
    pub value: Value,
    /// Places whose value is not known.
    pub unknown: Vec<Vec<Step>>,
    /// Objects and lists that may hold more than is known.
    pub open: Vec<Vec<Step>>,
}

impl Validator<'_> {
    /// The faults that a resource has whatever its unknown parts are.
    pub fn certain_faults(&self, entry: &Entry, fragment: &Fragment) -> Vec<Finding> {
        let Some(kind) = self.kind(&entry.id) else { return Vec::new() };
        let (schema, mut findings) = (&kind.schema, Findings::default());
        let mut stored = kind.pruning.apply(&Cursor::new(&fragment.value), schema, false, &mut findings);
        value::fill_defaults(&mut stored, schema);
        let at = Cursor::new(&stored);
        Constraints::new(kind.dialect, &self.server).check(&at, schema, &mut findings);
        value::check_lists(&at, schema, &mut findings);
        let mistyped = findings.0.iter().filter(|finding| finding.rule == "wrong-type");
        let mistyped: Vec<_> = mistyped.map(|finding| finding.steps.clone()).collect();
        let is_inside = |place: &[Step]| mistyped.iter().any(|outer| place.starts_with(outer) && place != outer);
        findings.0.retain(|finding| fragment.is_certain(finding) && !is_inside(&finding.steps));
        if !value::blocks_rules(&findings) {
            fragment.run_rules(&at, schema, self.server.release, &mut findings);
        }
        findings.0.retain(|finding| finding.level == Level::Error);
        super::conceal_secrets(entry, &mut findings);
        findings.0
    }
}

impl Fragment {
    fn is_whole(&self, place: &[Step]) -> bool {
        !self.unknown.iter().chain(&self.open).any(|gap| gap.starts_with(place))
    }

    fn is_unknown(&self, place: &[Step]) -> bool {
        self.unknown.iter().any(|gap| place.starts_with(gap))
    }

    fn is_certain(&self, finding: &Finding) -> bool {
        let place = &finding.steps[..];
        match finding.rule {
            "unknown-field" => true,
            _ if self.is_unknown(place) => false,
            "wrong-type" => true,
            "missing-field" => !self.open.iter().any(|gap| place.split_last().is_some_and(|(_, owner)| owner == gap)),
            _ => self.is_whole(place),
        }
    }

    /// Runs the CEL rules of each part that is wholly known.
    fn run_rules(&self, at: &Cursor, schema: &Value, release: Release, findings: &mut Findings) {
        let place = at.steps();
        if self.is_unknown(&place) {
            return;
        }
        if self.is_whole(&place) {
            return cel::Validator::new(schema, schema[value::EMBEDDED] == true, release).validate(at, findings);
        }
        at.items().for_each(|item| self.run_rules(&item, &schema["items"], release, findings));
        for (name, field) in at.entries() {
            self.run_rules(&field, value::field_schema(schema, name).unwrap_or(&Value::Null), release, findings);
        }
    }
}
