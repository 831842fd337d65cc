//! The Versions screen: one kind in two of its versions, shown as any other changes are.

use std::sync::Arc;

use super::app::{App, Screen};
use super::changes::{ChangesScreen, Comparison};
use super::context::Edition;
use super::event::{Event, Lane};
use crate::diff::Options;
use crate::schema::{Catalog, Entry, EntryKind, SchemaFile};

pub struct Versions {
    pub screen: ChangesScreen,
    /// The ids of the version that was selected, and of the one that it is compared with.
    pair: [String; 2],
}

/// The versions of an entry's kind, the preferred first. Empty for anything but a kind.
pub fn versions_of<'c>(catalog: &'c Catalog, id: &str) -> &'c [Arc<Entry>] {
    let entries = catalog.entries();
    let Some(at) = catalog.index_of(id).filter(|&at| entries[at].kube.is_some()) else { return &[] };
    let is_same = |other: &&Arc<Entry>| {
        other.kube.is_some() && (other.group(), other.name()) == (entries[at].group(), entries[at].name())
    };
    &entries[at - entries[..at].iter().rev().take_while(is_same).count()
        ..at + entries[at..].iter().take_while(is_same).count()]
}

fn compare(edition: Arc<Edition>, pair: &[String; 2]) -> Comparison {
    let catalog = &edition.catalog;
    let both: Vec<_> = versions_of(catalog, &pair[0]).iter().rev().filter(|entry| pair.contains(&entry.id)).collect();
    let names: Vec<String> = both.iter().filter_map(|entry| Some(entry.kube.as_ref()?.version.clone())).collect();
    let Ok(versions) = <[String; 2]>::try_from(names) else { return Comparison::default() };
    let kind = both[0].name().to_owned();
    let types = catalog.entries().iter().filter(|entry| entry.kind == EntryKind::Type);
    let file = SchemaFile { entries: both.into_iter().chain(types).cloned().collect(), warnings: Vec::new() };
    let alone = Catalog::new([&file]).into_declared();
    let diff = Options { versions: Some(versions.clone()), ..Options::default() }.compare(&alone, &alone);
    Comparison { editions: [Arc::clone(&edition), edition], names: Some((kind, versions)), diff }
}

impl App {
    /// On the Versions screen, goes on to the next other version.
    pub(super) fn compare_versions(&mut self) {
        let shown = self.changes.of_versions.as_ref().filter(|_| self.screen == Screen::Versions);
        let (selected, last) = match (shown.map(|versions| versions.pair.clone()), self.changes.on(self.screen)) {
            (Some([selected, last]), _) => (Some(selected), Some(last)),
            (None, Some(changes)) => (changes.selected().map(|change| change.partner().to_owned()), None),
            (None, None) => (self.browser.address().map(|address| address.entry), None),
        };
        let selected = selected.unwrap_or_default();
        let all = versions_of(&self.context.edition.catalog, &selected);
        let others: Vec<&String> = all.iter().map(|entry| &entry.id).filter(|id| **id != selected).collect();
        let next = others.iter().position(|id| Some(*id) == last.as_ref()).map_or(0, |at| (at + 1) % others.len());
        let Some(other) = others.get(next).map(|id| id.to_string()) else {
            return self.context.say("Only a Kubernetes kind with several versions has any to compare");
        };
        self.changes.of_versions = Some(Versions { screen: ChangesScreen::default(), pair: [selected, other] });
        self.screen = Screen::Versions;
        self.renew_versions();
    }

    pub(super) fn renew_versions(&mut self) {
        let Some(Versions { pair, .. }) = &self.changes.of_versions else { return };
        let (edition, pair) = (Arc::clone(&self.context.edition), pair.clone());
        self.context.start(Lane::Versions, move || Event::VersionsCompared(compare(edition, &pair)));
    }
}
