//! Resources whose type token changes. A token is part of a URN, so without an alias Pulumi replaces the resource.

use super::{Decider, Subject};
use crate::migrate::change::entry;
use crate::migrate::program::engine::surface::Symbol;
use crate::migrate::program::model::{Meaning, NodeId, Step};
use crate::migrate::{Cause, Edit, Recipe, Safety, Site};

impl Decider<'_> {
    pub(super) fn keep_resources(&mut self) {
        for ((call, id), invocation) in self.flow.facts.invocations.clone() {
            let symbol = self.flow.surface.symbol(id).clone();
            let moves_version = symbol.inputs.is_some_and(|shape| self.flow.surface.moved_kind(shape).is_some());
            // A resource that is only looked up has no state to keep.
            let is_made = invocation.options.is_some() && invocation.is_complete && symbol.meaning == Meaning::Resource;
            if !is_made || !(moves_version || symbol.needs_alias) {
                continue;
            }
            let site = self.alias(call, &symbol).map(|site| site.because(format!("This makes a {}.", symbol.entry.id)));
            self.sites.extend(site.map(|site| site.together_with(&symbol.entry.id)));
        }
    }

    /// `None` if the call has the alias already.
    fn alias(&mut self, call: NodeId, symbol: &Symbol) -> Option<Site> {
        let (program, token, cause) = (self.program, self.flow.surface.old_token(symbol.entry), symbol.cause());
        let risk = "The type token changes, so Pulumi would delete the resource and create it again.";
        let site = |this: &Self, advice| this.site(call, cause.recipe(), cause.clone(), format!("{risk} {advice}"));
        let mut edits = match self.spell(call, Step::Alias { token: &token }, Subject::PLAIN, None) {
            _ if program.text(call).contains(&token) => Vec::new(),
            Ok(fix) => fix.edits,
            Err(_) => return Some(site(self, format!("Add an alias to the type `{token}`, and run this again."))),
        };
        if let Some(kube) = symbol.successor.and_then(|new| new.kube.as_ref())
            && let Some(version) = self.flow.literal_input(call, "apiVersion")
            && let Some(written) = program.key_extent(version)
        {
            edits.push(Edit::replace(program.file(version).id, written.span(), kube.api_version()));
        }
        let advice = format!("The alias to `{token}` keeps it: check that with `pulumi preview`.");
        (!edits.is_empty()).then(|| site(self, advice).rewrite(Safety::Review, edits))
    }

    /// The untyped custom resources whose kind is gone, or cannot be told.
    pub(super) fn report_untyped_kinds(&mut self) {
        for (call, symbol) in self.flow.facts.custom_resources.clone() {
            let site = match symbol.map(|symbol| self.flow.surface.symbol(symbol)) {
                Some(symbol) if symbol.successor.is_none() => {
                    self.site(call, Recipe::Removed, symbol.cause(), entry::removal(symbol.name, None))
                }
                None if self.flow.surface.has_kinds() => {
                    let message = "The source does not show one `apiVersion` and `kind` for this. Check it against \
                                   `schemaview diff` by hand.";
                    self.site(call, Recipe::UnfollowedValue, Cause::of_upgrade("kubernetes"), message)
                }
                _ => continue,
            };
            self.sites.push(site);
        }
    }
}
