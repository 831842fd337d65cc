//! The settings of a CRD or XRD that are no part of a schema.

use serde_json::Value;

use super::finding::{Difference, Impact, listed, quoted, transition};
use crate::diff::ChangeKind;
use crate::schema::Definition;

/// A setting, and what it does to lose, to change and to gain it. A list loses and gains its items.
struct Setting {
    key: &'static str,
    what: &'static str,
    kind: ChangeKind,
    impacts: [Impact; 3],
}

const NEEDED: [Impact; 3] = [Impact::BREAKING, Impact::RISKY, Impact::SAFE];
const USED: [Impact; 3] = [Impact::RISKY, Impact::RISKY, Impact::SAFE];
const DECIDING: [Impact; 3] = [Impact::RISKY; 3];

const fn setting(key: &'static str, what: &'static str, kind: ChangeKind, impacts: [Impact; 3]) -> Setting {
    Setting { key, what, kind, impacts }
}

const OF_VERSION: [Setting; 3] = [
    setting("scale", "the scale subresource", ChangeKind::SubresourceChanged, NEEDED),
    setting("selectableFields", "the selectable field", ChangeKind::SelectableFieldChanged, NEEDED),
    setting("additionalPrinterColumns", "the column", ChangeKind::ColumnChanged, [Impact::SAFE; 3]),
];

const OF_KIND: [Setting; 9] = [
    setting("categories", "the category", ChangeKind::NamesChanged, USED),
    setting("listKind", "the list kind", ChangeKind::NamesChanged, DECIDING),
    setting("preserveUnknownFields", "`preserveUnknownFields`", ChangeKind::UnknownFieldsChanged, NEEDED),
    // One that comes or goes is said with the strategy.
    setting("webhook", "the conversion webhook", ChangeKind::ConversionChanged, DECIDING),
    setting("connectionSecretKeys", "the connection secret's key", ChangeKind::CompositionChanged, NEEDED),
    setting("defaultCompositionRef", "the default composition", ChangeKind::CompositionChanged, DECIDING),
    setting("enforcedCompositionRef", "the enforced composition", ChangeKind::CompositionChanged, DECIDING),
    setting("defaultCompositionUpdatePolicy", "the default update policy", ChangeKind::CompositionChanged, DECIDING),
    setting("defaultCompositeDeletePolicy", "the default delete policy", ChangeKind::CompositionChanged, DECIDING),
];

pub fn of_version(old: &Definition, new: &Definition) -> Vec<Difference> {
    compare(&OF_VERSION, old, new)
}

pub fn of_kind(old: &Definition, new: &Definition) -> Vec<Difference> {
    compare(&OF_KIND, old, new)
}

fn compare(settings: &[Setting], old: &Definition, new: &Definition) -> Vec<Difference> {
    let differences = |setting: &Setting| setting.compare(old.settings.get(setting.key), new.settings.get(setting.key));
    let mut found: Vec<Difference> = settings.iter().flat_map(differences).collect();
    // What a snapshot lacks may have been there all along, so only what could do harm is said.
    if !(old.is_whole && new.is_whole) {
        found.retain(|difference| difference.wire != Impact::SAFE);
    }
    found
}

impl Setting {
    fn compare(&self, old: Option<&Value>, new: Option<&Value>) -> Vec<Difference> {
        let [lost, changed, gained] = self.impacts;
        let difference = |impact, message| Difference::new(self.kind, impact, message).in_sdk(Impact::SAFE);
        match (self.key, old, new) {
            _ if old == new => Vec::new(),
            ("webhook", None, _) | ("webhook", _, None) => Vec::new(),
            // Without a list, Crossplane publishes every key.
            ("connectionSecretKeys", None, _) => {
                vec![difference(changed, "the connection secret now has only the listed keys".to_owned())]
            }
            ("connectionSecretKeys", _, None) => {
                vec![difference(gained, "the connection secret now has every key".to_owned())]
            }
            _ if old.or(new).is_some_and(Value::is_array) => {
                let lists = [(lost, only(old, new), "gone"), (gained, only(new, old), "new")];
                let said = lists.into_iter().filter(|(_, items, _)| !items.is_empty());
                said.map(|(impact, items, state)| difference(impact, format!("{} {items} is {state}", self.what)))
                    .collect()
            }
            _ => {
                let impact = if new.is_none() {
                    lost
                } else if old.is_none() {
                    gained
                } else {
                    changed
                };
                let message = transition(self.what, old.map(spelled), new.map(spelled));
                message.map(|message| difference(impact, message)).into_iter().collect()
            }
        }
    }
}

fn spelled(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The items that are `here` and not `there`.
fn only(here: Option<&Value>, there: Option<&Value>) -> String {
    let [here, there] = [here, there].map(|list| list.and_then(Value::as_array).into_iter().flatten());
    let there: rustc_hash::FxHashSet<&Value> = there.collect();
    listed(here.filter(|item| !there.contains(item)).map(spelled).map(quoted))
}
