//! Guards what is read from the SDK and may be absent now, in the languages whose types do not say so.

use super::{Decider, Subject};
use crate::migrate::Recipe;
use crate::migrate::program::engine::flow::Value;
use crate::migrate::program::engine::surface::Form;
use crate::migrate::program::model::Step;

impl Decider<'_> {
    /// Guards the reads that may be absent now, where the code around them does not expect that.
    pub(super) fn guard_reads(&mut self) {
        for node in std::mem::take(&mut self.flow.facts.needed) {
            let values = self.flow.values(node);
            let loosened = |value: &Value| {
                let sdk = value.sdk().filter(|sdk| sdk.loosened && !self.flow.surface.form(sdk.shape).is_reshaped())?;
                let read = sdk.read?;
                let (property, ..) = self.property_met(read)?;
                let was_a_list = matches!(self.flow.surface.property_form(property), Form::ToObject(_));
                let is_converted = self.flow.surface.conversion(sdk.shape).is_some() && self.is_converted_back(sdk);
                (!is_converted && (!was_a_list || self.unindexed.contains(&read)))
                    .then_some((sdk.shape, property, was_a_list))
            };
            let Some((shape, property, was_a_list)) =
                values.iter().find_map(loosened).filter(|_| !self.program.is_tested(node))
            else {
                continue;
            };
            let step = match self.flow.surface.form(shape) {
                Form::Object | Form::Map(_) if self.program.access_of(node).is_some() => Step::Guard,
                Form::Scalar { new, .. } => Step::Require { scalar: Some(new) },
                Form::Object | Form::List(_) | Form::Any => Step::Require { scalar: None },
                _ => continue,
            };
            let absence_allowed = self.optional_inputs.contains(&node);
            let subject = Subject { timing: values.timing(), optional: true, absence_allowed, is_read: true };
            let site = |this: &Self, message: &str| {
                let mut site = this.read_site(node, property, message.to_owned());
                site.recipe = if was_a_list { site.recipe } else { Recipe::NowOptional };
                site
            };
            match self.spell(node, step, subject, Some(shape)) {
                Ok(fix) if fix.edits.is_empty() => {}
                Ok(mut fix) => {
                    if let Some(&input) = self.site_of_input.get(&node) {
                        self.join_input(input, fix, property);
                        continue;
                    }
                    fix.edits.extend(
                        self.program
                            .shorthand_of(node)
                            .and_then(|entry| self.rekey(entry, self.program.text(node), true)),
                    );
                    let site = site(self, "Adds a guard that changes nothing where the value is there.");
                    self.sites.push(self.fixed(site, fix, property));
                }
                Err(message) => self.sites.push(site(self, &message)),
            }
        }
    }
}
