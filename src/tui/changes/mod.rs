//! The Changes screen: a diff as a tree, with the old type beside the new.

mod draw;
mod lines;

use std::cmp::Reverse;
use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent};
use indexmap::IndexMap;
use ratatui::layout::Position;
use rustc_hash::FxHashSet;

use super::browse::{Address, select};
use super::context::{Context, Edition};
use super::keymap::Action;
use super::paint::pane::{List, Pane};
use super::prompt::Prompt;
use super::views::{RawView, TypesView};
use crate::diff::{Change, ChangeKind, Diff, Options, Severity};
use crate::doc::Span;
use crate::schema::{CelRule, Side};

/// More changes than this open as a summary: by kind, and folded.
const FEW: usize = 60;

#[derive(Default)]
pub struct Comparison {
    /// The old and the new.
    pub editions: [Arc<Edition>; 2],
    /// For two versions of one kind: its name, and theirs.
    pub names: Option<(String, [String; 2])>,
    pub diff: Diff,
}

struct Group {
    name: String,
    worst: Severity,
    changes: Vec<usize>,
}

/// A group, or with a second number, a change in it.
type Row = (usize, Option<usize>);

#[derive(Default)]
struct SideView {
    raw: RawView,
    types: TypesView,
    absent: bool,
    /// Whether it has the node that changed, and not only what holds it.
    has_node: bool,
    /// The bytes that make the change.
    changed: Vec<Span>,
    rule: Option<CelRule>,
}

#[derive(Default)]
pub struct ChangesScreen {
    comparison: Option<Comparison>,
    groups: Vec<Group>,
    rows: Vec<Row>,
    list: List,
    by_kind: bool,
    /// Groups are folded or not by default, except for those named here.
    folded: bool,
    toggled: FxHashSet<String>,
    /// `None` shows every change.
    least: Option<Severity>,
    words: Prompt,
    typing: bool,
    shows_raw: bool,
    /// Until the person chooses, each change is shown in the view that it makes a difference to.
    view_chosen: bool,
    sides: [SideView; 2],
    details: Pane,
    /// The list, the old, the new, the details.
    focus: usize,
    zoomed: bool,
    /// The change, by its number, whose lines the sides have.
    located: Option<usize>,
}

impl Comparison {
    pub fn of(old: Arc<Edition>, new: Arc<Edition>, options: &Options) -> Self {
        Self { diff: options.compare(&old.catalog, &new.catalog), editions: [old, new], names: None }
    }
}

fn addresses(change: &Change) -> [Address; 2] {
    let new_entry = change.new_entry.as_ref().unwrap_or(&change.entry);
    [
        Address::new(&change.entry, &change.path),
        Address::new(new_entry, change.new_path.as_ref().unwrap_or(&change.path)),
    ]
}

/// A bound, a pattern or a rule leaves the types as they were.
fn shows_in_types(change: &Change) -> bool {
    use ChangeKind as Kind;
    let of_presence = [Kind::NowRequired, Kind::NowOptional, Kind::NowAlwaysSet, Kind::NowReadOnly, Kind::NowWritable];
    let of_shape = [Kind::Renamed, Kind::ListToObject, Kind::ObjectToList, Kind::SignatureChanged, Kind::SdkChanged];
    let retyped = change.old_type != change.new_type && change.sdk_severity >= change.severity;
    retyped
        || change.sdk_severity > change.severity
        || of_presence.contains(&change.kind)
        || of_shape.contains(&change.kind)
}

impl ChangesScreen {
    pub fn diff(&self) -> Option<&Diff> {
        self.comparison.as_ref().map(|comparison| &comparison.diff)
    }

    fn changes(&self) -> &[Change] {
        self.diff().map_or(&[], |diff| &diff.changes)
    }

    pub fn is_typing(&self) -> bool {
        self.typing
    }

    pub fn take(&mut self, comparison: Comparison) {
        let many = comparison.diff.changes.len() > FEW;
        if self.comparison.is_none() {
            (self.by_kind, self.folded) = (many, many);
        }
        let selected = self.selected().cloned();
        (self.comparison, self.located) = (Some(comparison), None);
        self.regroup(selected);
    }

    /// The change under the cursor; on a group's row, its first.
    pub fn selected(&self) -> Option<&Change> {
        self.changes().get(self.selected_number()?)
    }

    fn selected_number(&self) -> Option<usize> {
        let &(group, change) = self.rows.get(self.list.cursor)?;
        Some(change.unwrap_or(self.groups[group].changes[0]))
    }

    fn is_filtered(&self) -> bool {
        self.least.is_some() || !self.words.text().is_empty()
    }

    pub fn can_go_back(&self) -> bool {
        self.is_filtered() || self.zoomed || self.focus != 0
    }

    fn is_wanted(&self, change: &Change, words: &[String]) -> bool {
        let spelled =
            || format!("{}.{} {} {}", change.entry, change.path, change.kind.id(), change.message).to_lowercase();
        let holds_all = |spelled: String| words.iter().all(|word| spelled.contains(word));
        Some(change.worst()) >= self.least && (words.is_empty() || holds_all(spelled()))
    }

    fn regroup(&mut self, keep: Option<Change>) {
        let words: Vec<String> = self.words.text().split_whitespace().map(str::to_lowercase).collect();
        let mut groups = IndexMap::<&str, Vec<usize>>::new();
        let changes = self.changes();
        for (number, change) in changes.iter().enumerate().filter(|(_, change)| self.is_wanted(change, &words)) {
            groups.entry(if self.by_kind { change.kind.id() } else { &change.entry }).or_default().push(number);
        }
        let group = |(name, mut members): (&str, Vec<usize>)| {
            members.sort_by_key(|&number| Reverse(changes[number].worst()));
            Group { name: name.to_owned(), worst: changes[members[0]].worst(), changes: members }
        };
        let mut groups: Vec<Group> = groups.into_iter().map(group).collect();
        groups.sort_by_key(|group| (Reverse(group.worst), Reverse(if self.by_kind { group.changes.len() } else { 0 })));
        self.groups = groups;
        self.list_rows();
        let is_kept = |&number: &usize| {
            let change = &self.changes()[number];
            keep.as_ref()
                .is_some_and(|kept| (&kept.entry, &kept.path, kept.kind) == (&change.entry, &change.path, change.kind))
        };
        let own = self.rows.iter().position(|(_, change)| change.as_ref().is_some_and(is_kept));
        let around = || {
            self.rows
                .iter()
                .position(|&(group, change)| change.is_none() && self.groups[group].changes.iter().any(is_kept))
        };
        let first = usize::from(self.rows.get(1).is_some_and(|(_, change)| change.is_some()));
        self.list.cursor = own.or_else(around).unwrap_or(first);
    }

    fn is_folded(&self, group: &Group) -> bool {
        self.folded != self.toggled.contains(&group.name)
    }

    fn list_rows(&mut self) {
        let mut rows = Vec::new();
        for (number, group) in self.groups.iter().enumerate() {
            rows.push((number, None));
            if !self.is_folded(group) {
                rows.extend(group.changes.iter().map(|&change| (number, Some(change))));
            }
        }
        self.rows = rows;
    }

    /// Folds or unfolds the group of the selected row; `None` does whichever changes it.
    fn fold(&mut self, folded: Option<bool>) {
        let Some(&(number, _)) = self.rows.get(self.list.cursor) else { return };
        let group = &self.groups[number];
        if folded == Some(self.is_folded(group)) {
            return;
        }
        if !self.toggled.remove(&group.name) {
            self.toggled.insert(group.name.clone());
        }
        self.list_rows();
        self.list.cursor = self.rows.iter().position(|row| *row == (number, None)).unwrap_or(0);
    }

    pub fn settle(&mut self, context: &mut Context) {
        let addresses = self.selected().map(addresses);
        let shown = self.selected().filter(|_| !self.view_chosen).map(|change| (shows_in_types(change), change.side));
        self.shows_raw = shown.map_or(self.shows_raw, |(in_types, _)| !in_types);
        let side = shown.map_or(Side::Both, |(_, side)| side);
        if self.located != self.selected_number() {
            self.locate();
        }
        let Some(comparison) = self.comparison.as_ref().filter(|_| !self.shows_raw) else { return };
        for (number, (view, edition)) in self.sides.iter_mut().zip(&comparison.editions).enumerate() {
            let selection = addresses.as_ref().and_then(|addresses| select(&edition.catalog, &addresses[number]));
            let node = selection.and_then(|at| Some((edition, edition.catalog.index_of(&at.owner.id)?, at.schema.id)));
            view.types.follow(&mut context.previews, node, side);
        }
    }

    /// Brings the raw schemas to the lines of the selected change.
    fn locate(&mut self) {
        self.located = self.selected_number();
        let (Some(comparison), Some(number)) = (&self.comparison, self.located) else { return };
        let change = &comparison.diff.changes[number];
        let (addresses, paths) = (addresses(change), [&change.path, change.new_path.as_ref().unwrap_or(&change.path)]);
        let subjects = [0, 1].map(|side| {
            let (view, at) = (&mut self.sides[side], select(&comparison.editions[side].catalog, &addresses[side]));
            view.raw.follow(at.as_ref().map(|at| (at.owner, at.schema.id)));
            view.absent = at.is_none();
            lines::Subject::new(at?, paths[side])
        });
        for (side, view) in self.sides.iter_mut().enumerate() {
            let (own, rule) = (subjects[side].as_ref(), change.rules[side]);
            view.changed = match (own, &subjects[1 - side]) {
                (Some(own), Some(other)) => lines::of(change, own, other, rule),
                (own, _) => Vec::from_iter(own.map(lines::Subject::span)),
            };
            view.has_node = own.is_some();
            view.rule = own.zip(rule).and_then(|(own, rule)| own.schema.facts().rules.get(rule).cloned());
            view.changed.first().cloned().into_iter().for_each(|first| view.raw.narrow(first));
        }
        let [old, new] = &mut self.sides;
        if old.changed.is_empty() && new.changed.is_empty() {
            (old.changed, new.changed) = (old.raw.rows_not_in(&new.raw), new.raw.rows_not_in(&old.raw));
        }
    }

    fn pane(&mut self, number: usize) -> &mut Pane {
        match number {
            0 => &mut self.list.pane,
            1 | 2 if self.shows_raw => &mut self.sides[number - 1].raw.pane,
            1 | 2 => &mut self.sides[number - 1].types.pane,
            _ => &mut self.details,
        }
    }

    /// Gives a place to show in the browser.
    pub fn act(&mut self, action: Action, context: &mut Context) -> Option<Address> {
        let selected = self.selected().cloned();
        let on_group = self.rows.get(self.list.cursor).is_some_and(|(_, change)| change.is_none());
        match (action, self.focus) {
            (Action::Move(motion), 0) => {
                self.list.go(motion, self.rows.len());
                self.details.top = 0;
            }
            (Action::Left | Action::Right, 0) => self.fold(Some(action == Action::Left)),
            (Action::Move(_) | Action::Left | Action::Right, focus) => self.pane(focus).scroll(action),
            (Action::Open, _) if !on_group => {
                let [_, new] = addresses(&selected?);
                let known = context.edition.catalog.get(&new.entry).is_some();
                if !known {
                    context.say("This is not in the new version, which is what the browser shows");
                }
                return known.then_some(new);
            }
            (Action::Toggle | Action::Open, _) => self.fold(None),
            (Action::NextPane, _) => self.focus = (self.focus + 1) % 4,
            (Action::PreviousPane, _) => self.focus = (self.focus + 3) % 4,
            (Action::Search, _) => self.typing = true,
            (Action::SwitchView, _) => (self.shows_raw, self.view_chosen) = (!self.shows_raw, true),
            (Action::Zoom, _) => self.zoomed ^= true,
            (Action::Back, _) if self.zoomed => self.zoomed = false,
            (Action::NextLanguage | Action::PreviousLanguage | Action::SwitchSide | Action::SwitchPlain, _) => {
                (self.shows_raw, self.view_chosen) = (false, true);
                context.switch_types(action);
            }
            (Action::Filter | Action::Regroup | Action::FoldAll | Action::Back, _) => {
                match (action, self.least) {
                    (Action::Filter, None) => self.least = Some(Severity::Risky),
                    (Action::Filter, Some(Severity::Risky)) => self.least = Some(Severity::Breaking),
                    (Action::Filter, _) => self.least = None,
                    (Action::Regroup, _) => self.by_kind ^= true,
                    (Action::FoldAll, _) => (self.folded, self.toggled) = (!self.folded, FxHashSet::default()),
                    _ => (self.least, self.words, self.focus) = (None, Prompt::default(), 0),
                }
                self.regroup(selected);
            }
            _ => {}
        }
        None
    }

    pub fn type_key(&mut self, key: KeyEvent) {
        match key.code {
            KeyCode::Enter | KeyCode::Down => self.typing = false,
            KeyCode::Esc => (self.typing, self.words) = (false, Prompt::default()),
            _ => drop(self.words.press(key)),
        }
        self.filter();
    }

    pub fn paste(&mut self, pasted: &str) {
        self.words.paste(pasted);
        self.filter();
    }

    /// What is left unfolds once it is short enough to read.
    fn filter(&mut self) {
        self.regroup(None);
        self.folded = self.groups.iter().map(|group| group.changes.len()).sum::<usize>() > FEW;
        self.toggled.clear();
        self.list_rows();
        self.list.cursor = usize::from(!self.folded).min(self.rows.len().saturating_sub(1));
    }

    pub fn click(&mut self, at: Position) {
        self.focus = (0..4).find(|&number| self.pane(number).contains(at)).unwrap_or(self.focus);
        if let Some(row) = self.list.pane.row_at(at) {
            self.list.cursor = row;
            if self.rows.get(row).is_some_and(|(_, change)| change.is_none()) {
                self.fold(None);
            }
        }
    }

    pub fn wheel(&mut self, at: Position, rows: isize) {
        match (1..4).find(|&number| self.pane(number).contains(at)) {
            Some(number) => self.pane(number).scroll_by(rows),
            None => self.list.go_by(rows.signum(), self.rows.len()),
        }
    }
}
