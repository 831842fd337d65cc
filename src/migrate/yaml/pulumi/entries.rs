//! What becomes of the token of a resource or a function.

use super::program::Program;
use super::tokens::Tokens;
use crate::doc::{self, Node};
use crate::migrate::Cause;
use crate::migrate::change::entry::{self, EntryChange};
use crate::migrate::yaml::arrivals::Hop;
use crate::migrate::yaml::script::Load;
use crate::migrate::yaml::{Operation, Spot};

impl<'a, 'd> Program<'_, 'a, 'd> {
    /// What became of the entry that `written` names at `spot`, which is rewritten if another takes its place.
    pub fn entry(&mut self, spot: &Spot<'d>, written: &str, is_function: bool) -> Option<EntryChange<'a>> {
        let Tokens { upgrade, old, new, .. } = self.tokens;
        let Some(entry) = old.find(written, is_function) else {
            self.unknown(spot, written, is_function);
            return None;
        };
        let change = EntryChange::of(upgrade, entry);
        let Some(partner) = change.new else {
            self.gone(spot, written, &change);
            return None;
        };
        if let Some(advice) = change.advice(written) {
            self.draft.mention(spot.span(), change.cause(), advice);
        }
        let (old_token, token) = (old.token(entry), new.token(partner.entry));
        let is_spelled_right = new.find(written, is_function).is_some_and(|found| found.id == partner.entry.id);
        // Pulumi knows a resource by its whole token, however short the program writes it.
        let resource = spot.parent().filter(|resource| !is_function && resource.get("get").is_none());
        let is_replaced = |resource: &&Spot| {
            token != old_token && !partner.entry.aliases.contains(&old_token) && !has_alias(resource, &old_token)
        };
        let alias = resource.filter(is_replaced).map(place_for_alias);
        if is_spelled_right && alias.is_none() {
            return Some(change);
        }
        if let Some(None) = alias {
            self.draft.manual(spot.span(), change.cause(), alias_advice(&old_token, &token));
            return Some(change);
        }
        let operation = match spot.name().ends_with(written) {
            true => Operation::Rename(format!("fn::{token}")),
            false => Operation::Become(token.as_str().into()),
        };
        let more = if alias.is_some() { ", with an alias so that nothing is replaced" } else { "" };
        // Safe on a declared alias, another spelling or a person's answer.
        let operations = (!is_spelled_right).then_some(operation);
        self.draft.rewrite(
            spot,
            operations,
            change.cause(),
            format!("The token becomes {token}{more}."),
            change.doubt(),
        );
        if let Some((holder, way)) = alias.flatten() {
            self.draft.and(&holder, Operation::Put(way, Load::Value(old_token.into())));
        }
        Some(change)
    }

    fn gone(&mut self, spot: &Spot<'d>, written: &str, change: &EntryChange) {
        let (tokens, old) = (self.tokens, change.old);
        let next = |kube| entry::destination(tokens.upgrade.new_catalog(), kube, tokens.to_version);
        let (cause, message) = match old.kube.as_ref().and_then(next) {
            Some(new) => (entry::cause(old, Some(new)), alias_advice(&tokens.old.token(old), &tokens.new.token(new))),
            None => (change.cause(), change.advice(written).unwrap_or_default()),
        };
        self.draft.manual(spot.span(), cause, message);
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

/// Where `options.aliases` gains an item with a `type`. `None` if they are not written out for this resource alone.
fn place_for_alias<'d>(resource: &Spot<'d>) -> Option<(Spot<'d>, Vec<Hop>)> {
    let way = [Hop::key("options"), Hop { name: "aliases".to_owned(), is_list: true }, Hop::key("type")];
    let options = resource.get("options");
    let (holder, kind, written) = match (options.as_ref().and_then(|options| options.get("aliases")), options) {
        (Some(aliases), _) => (aliases, doc::Kind::List, 2),
        (None, Some(options)) => (options, doc::Kind::Map, 1),
        (None, None) => (resource.clone(), doc::Kind::Map, 0),
    };
    (holder.node().kind() == kind && !holder.is_shared()).then(|| (holder, way[written..].to_vec()))
}

fn has_alias(resource: &Spot, token: &str) -> bool {
    let aliases = resource.node().get_in(&["options", "aliases"]);
    let names = |alias: Node| match alias.as_str() {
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
