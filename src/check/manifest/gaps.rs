//! The parts of a manifest that get their values only on the way to the server.

use serde_json::Value;

use crate::check::cursor::{Cursor, Step};
use crate::check::finding::{Finding, Findings};
use crate::rules::Level;

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Variable,
    Encrypted,
    Patched,
}

struct Gap {
    place: Vec<Step>,
    cause: Cause,
    /// The text in its place, if only the value is unknown, and not the key.
    stand_in: Option<String>,
}

#[derive(Default)]
pub struct Gaps(Vec<Gap>);

/// `${NAME}` and its forms with a default. Flux turns `$${NAME}` into that very text.
fn has_variable(text: &str) -> bool {
    text.match_indices("${").any(|(at, _)| {
        let rest = &text[at + 2..];
        !text[..at].ends_with('$')
            && rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && rest.contains('}')
    })
}

impl Gaps {
    /// Also takes out the key that SOPS adds, as decryption does.
    pub fn take(object: &mut Value) -> Self {
        let is_encrypted = object["sops"]["mac"].is_string();
        if let Some(fields) = object.as_object_mut().filter(|_| is_encrypted) {
            fields.shift_remove("sops");
        }
        let is_off = |key: &str| object["metadata"][key]["kustomize.toolkit.fluxcd.io/substitute"] == "disabled";
        let is_substituted = !is_off("annotations") && !is_off("labels");
        let cause_in = |text: &str| match () {
            () if is_encrypted && text.starts_with("ENC[") => Some(Cause::Encrypted),
            () => (is_substituted && has_variable(text)).then_some(Cause::Variable),
        };
        let mut gaps = Self::default();
        gaps.find(object, &mut Vec::new(), &cause_in);
        gaps
    }

    fn find<'v>(
        &mut self,
        value: &'v Value,
        way: &mut Vec<Result<&'v str, usize>>,
        cause_in: &impl Fn(&str) -> Option<Cause>,
    ) {
        let key = way.last().and_then(|step| step.ok());
        if let Some(cause) = key.into_iter().chain(value.as_str()).find_map(cause_in) {
            let steps = way.iter().map(|step| step.map_or_else(Step::Index, |key| Step::Key(key.to_owned())));
            let stand_in = value.as_str().filter(|_| key.and_then(cause_in).is_none()).map(str::to_owned);
            return self.0.push(Gap { place: steps.collect(), cause, stand_in });
        }
        let fields = value.as_object().into_iter().flatten().map(|(key, field)| (Ok(key.as_str()), field));
        let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (Err(index), item));
        for (step, inner) in fields.chain(items) {
            way.push(step);
            self.find(inner, way, cause_in);
            way.pop();
        }
    }

    /// Notes what the object lacks on the way to a place that a patch writes to.
    pub fn add_patched(&mut self, object: &Value, place: &[Step]) {
        if let Some(reached) = first_absent(object, place) {
            self.0.push(Gap { place: place[..=reached].to_vec(), cause: Cause::Patched, stand_in: None });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn places(&self) -> impl Iterator<Item = &[Step]> {
        self.0.iter().map(|gap| &gap.place[..])
    }

    pub fn stand_ins(&self) -> impl Iterator<Item = Option<&str>> {
        self.0.iter().map(|gap| gap.stand_in.as_deref())
    }

    pub fn hide_the_kind(&self) -> bool {
        self.places().any(|place| matches!(place, [Step::Key(key)] if key == "kind" || key == "apiVersion"))
    }

    fn behind(&self, finding: &Finding) -> Option<Cause> {
        let is_about_whole = matches!(finding.rule, "branch-mismatch" | "not-in-enum");
        let explains = |place: &[Step]| match (finding.rule, finding.steps.last()) {
            ("unknown-field", Some(Step::Key(key))) => has_variable(key) && finding.steps == place,
            _ => finding.steps.starts_with(place) || (is_about_whole && place.starts_with(&finding.steps)),
        };
        self.0.iter().find(|gap| explains(&gap.place)).map(|gap| gap.cause)
    }

    /// Turns each error that the real value may mend into a warning that says so.
    pub fn set_aside(&self, findings: &mut Findings) {
        for finding in findings.0.iter_mut().filter(|finding| finding.level == Level::Error) {
            let (reason, hint) = match self.behind(finding) {
                None => continue,
                Some(Cause::Variable) => {
                    ("it holds a variable", "to check it, substitute first, as with `flux envsubst`")
                }
                Some(Cause::Encrypted) => ("it is encrypted", "to check it, pipe the output of `sops decrypt` in"),
                Some(Cause::Patched) => {
                    ("a Kustomize patch sets it", "to check it, give the overlay as `kustomize:DIR`")
                }
            };
            let name =
                finding.steps.iter().rev().find_map(|step| if let Step::Key(key) = step { Some(key) } else { None });
            let message = format!("`{}` is not checked, as {reason}", name.map_or("", String::as_str));
            (finding.rule, finding.level, finding.message) = ("not-checked", Level::Warning, message.clone());
            finding.discreetly(message).hint(hint);
        }
    }
}

/// The number of the first step that leads to nothing.
pub fn first_absent(mut value: &Value, place: &[Step]) -> Option<usize> {
    place.iter().position(|step| {
        value = match step {
            Step::Key(key) => &value[key],
            Step::Index(index) => &value[index],
        };
        value.is_null()
    })
}

/// A merge patch without its directives, and without the nulls that delete.
pub fn patch_content(patch: &Cursor) -> Value {
    match patch.value {
        Value::Array(_) => patch.items().map(|item| patch_content(&item)).collect(),
        Value::Object(_) => {
            let kept = patch.entries().filter(|(key, at)| !key.starts_with('$') && !at.value.is_null());
            kept.map(|(key, at)| (key, patch_content(&at))).collect()
        }
        scalar => scalar.clone(),
    }
}

/// Whether a fault of a patch stays, whatever it is merged into.
pub fn outlasts_merging(finding: &Finding) -> bool {
    let of_one_value = ["wrong-type", "pattern-mismatch", "format-mismatch", "not-in-enum", "out-of-range"];
    let of_keys = ["unknown-field", "duplicate-key", "bare-boolean"];
    // Under a `target`, the name is a dummy.
    let is_in_metadata = matches!(finding.steps.first(), Some(Step::Key(key)) if key == "metadata");
    of_keys.contains(&finding.rule) || (of_one_value.contains(&finding.rule) && !is_in_metadata)
}
