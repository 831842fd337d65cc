//! What becomes of the token of a resource or a function.

use super::program::Program;
use super::tokens::Tokens;
use crate::diff::{Pair, View};
use crate::migrate::Cause;
use crate::migrate::change::entry;
use crate::migrate::yaml::{Operation, Spot};
use crate::schema::Entry;

impl<'a, 'd> Program<'_, 'a, 'd> {
    /// The roots of the entry that `written` names at `spot`, which is rewritten if the entry has another name now.
    pub fn entry(&mut self, spot: &Spot<'d>, written: &str, is_function: bool) -> Option<Pair<'a>> {
        let Tokens { upgrade, old, new, .. } = self.tokens;
        let Some(entry) = old.find(written, is_function) else {
            self.unknown(spot, written, is_function);
            return None;
        };
        let Some(partner) = upgrade.partner(entry) else {
            self.gone(spot, written, entry);
            return None;
        };
        let (old_token, token) = (old.token(entry), new.token(partner.entry));
        let cause = entry::cause(entry, Some(partner.entry));
        // Pulumi knows a resource by its whole token, however short the program writes it.
        let is_replaced = !is_function && token != old_token && !partner.entry.aliases.contains(&old_token);
        if is_replaced && !has_alias(spot, &old_token) {
            self.draft.manual(spot.span(), cause, alias_advice(&old_token, &token));
        } else if new.find(written, is_function).is_none() {
            let operation = match spot.name().ends_with(written) {
                true => Operation::Rename(format!("fn::{token}")),
                false => Operation::Become(token.as_str().into()),
            };
            // Safe on a declared alias, or on another spelling of a function's name.
            let doubt = (!partner.evidence.is_clear()).then(|| entry::guess(partner.evidence));
            self.draft.rewrite(spot, [operation], cause, format!("The token becomes {token}."), doubt);
        }
        Some(upgrade.between(entry, partner.entry, View::Sdk))
    }

    fn gone(&mut self, spot: &Spot<'d>, written: &str, old: &Entry) {
        let tokens = self.tokens;
        let next = |kube| entry::destination(tokens.upgrade.new_catalog(), kube, tokens.to_version);
        let next_version = old.kube.as_ref().and_then(next);
        let message = match next_version {
            Some(new) => alias_advice(&tokens.old.token(old), &tokens.new.token(new)),
            None => entry::removal(written, old.schema().facts().deprecated.as_deref()),
        };
        self.draft.manual(spot.span(), entry::cause(old, next_version.map(|new| &**new)), message);
    }

    /// A token of the provider's package that neither schema has.
    fn unknown(&mut self, spot: &Spot<'d>, written: &str, is_function: bool) {
        let Some((package, _)) = written.split_once(':') else { return };
        if self.tokens.old.describes(package) && self.tokens.new.find(written, is_function).is_none() {
            let message = format!("{written} is in neither schema, so it was not checked. Check it by hand.");
            self.draft.unfollowed(spot.span(), Cause::of_upgrade(package), message);
        }
    }
}

/// Whether the resource whose `type` is at `spot` has an alias for `token`.
fn has_alias(spot: &Spot, token: &str) -> bool {
    let aliases = spot.parent().and_then(|resource| resource.node().get_in(&["options", "aliases"]));
    let names = |alias: crate::doc::Node| match alias.as_str() {
        Some(urn) => urn.contains(&format!("{token}::")),
        None => alias.get_str("type").is_some_and(|own| own == token),
    };
    aliases.is_some_and(|aliases| aliases.items().any(names))
}

fn alias_advice(old: &str, new: &str) -> String {
    format!(
        "The type becomes {new}, which replaces the resource unless its options have `aliases: [{{type: {old}}}]`. Add that first."
    )
}
