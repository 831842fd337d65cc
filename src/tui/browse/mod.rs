//! The Browse screen: a tree, and panes that follow its selection.

mod details;
mod draw;
mod last_save;
mod search;
mod tree;

use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::Position;

use super::context::{Context, Edition};
use super::event::{Effect, Event, Lane};
use super::keymap::{self, Action};
use super::paint::pane::{List, Pane};
use super::paint::theme;
use super::views::{RawView, TypesView};
use crate::projection::Language;
use crate::schema::Side;
use search::Search;
use tree::{Bookmark, Tree};

pub use last_save::LastSave;
pub use search::Found;
pub use tree::{Address, select};

const LONGEST_HISTORY: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Focus {
    #[default]
    Tree,
    Raw,
    Types,
    Details,
    Problems,
    LastSave,
}

/// A search whose prompt is open, or was closed before its answer came.
struct Searching {
    origin: Bookmark,
    accepted: bool,
}

/// The sources before the last save, and how their types differ now.
struct Saved {
    before: Arc<Edition>,
    asked: Option<(Language, Side)>,
    comparison: Option<LastSave>,
}

#[derive(Default)]
pub struct Browser {
    tree: Tree,
    raw: RawView,
    types: TypesView,
    details: Pane,
    problems: List,
    successors: details::Successors,
    last_save: Pane,
    focus: Focus,
    zoomed: bool,
    /// Which to show where only one of the raw schema and the types fits.
    prefers_types: bool,
    /// Whether the problems and the last save have panes here.
    authoring: bool,
    search: Search,
    searching: Option<Searching>,
    saved: Option<Saved>,
    back: Vec<Address>,
    forward: Vec<Address>,
    /// A selection that a reload took away, and that the next may bring back.
    lost: Option<Address>,
    /// Whether the person has done anything yet.
    touched: bool,
    followed: Option<Address>,
}

impl Browser {
    pub fn new(authoring: bool) -> Self {
        Self { authoring, prefers_types: !authoring, ..Self::default() }
    }

    pub fn address(&self) -> Option<Address> {
        self.tree.address()
    }

    pub fn is_typing(&self) -> bool {
        self.searching.as_ref().is_some_and(|searching| !searching.accepted)
    }

    /// Whether a search was accepted before its answer came.
    pub fn is_about_to_jump(&self) -> bool {
        self.searching.as_ref().is_some_and(|searching| searching.accepted) && self.search.is_waiting()
    }

    pub fn is_waiting(&self) -> bool {
        self.search.is_waiting()
    }

    /// Shows the context's edition. `before` is the one that a save replaced.
    pub fn reload(&mut self, before: Option<Arc<Edition>>, context: &mut Context) {
        let keep = self.lost.take().or_else(|| self.tree.address());
        let found = self.tree.replace(Arc::clone(&context.edition.catalog), keep.as_ref());
        self.lost = keep.filter(|_| !found);
        if !self.touched {
            self.tree.start_over();
            self.lost = None;
        }
        if let Some(before) = before.filter(|_| self.authoring) {
            let comparison = self.saved.take().and_then(|saved| saved.comparison);
            self.saved = Some(Saved { before, asked: None, comparison });
        }
        if self.searching.is_some() {
            self.search.ask(context);
        }
    }

    pub fn mark_problems(&mut self, context: &Context) {
        self.tree.mark(context.problems.iter().filter_map(|problem| Some((problem.address.as_ref()?, problem.level))));
    }

    pub fn show_last_save(&mut self, comparison: LastSave) {
        if let Some(saved) = &mut self.saved {
            (saved.comparison, self.last_save.top) = (Some(comparison), 0);
        }
    }

    /// Brings the panes to the selection.
    pub fn settle(&mut self, context: &mut Context) {
        let node = self.tree.selected_node();
        self.raw.follow(node.map(|(entry, id)| (&self.tree.catalog.entries()[entry], id)));
        self.types.follow(&mut context.previews, node.map(|(entry, id)| (&context.edition, entry, id)), Side::Both);
        let address = self.tree.address();
        if address != self.followed {
            (self.followed, self.details.top) = (address, 0);
        }
        let (language, side) = (context.previews.language, context.previews.side());
        if let Some(saved) = self.saved.as_mut().filter(|saved| saved.asked != Some((language, side))) {
            saved.asked = Some((language, side));
            let (old, new) = (Arc::clone(&saved.before), Arc::clone(&context.edition));
            context.start(Lane::LastSave, move || Event::SaveCompared(LastSave::between(&old, &new, language, side)));
        }
    }

    fn touch(&mut self) {
        (self.touched, self.lost) = (true, None);
    }

    fn remember(&mut self, address: Option<Address>) {
        self.back.extend(address);
        self.back.drain(..self.back.len().saturating_sub(LONGEST_HISTORY));
        self.forward.clear();
    }

    pub fn jump(&mut self, address: &Address) {
        self.touch();
        self.remember(self.tree.address().filter(|from| from != address));
        self.tree.reveal(address);
    }

    pub fn act(&mut self, action: Action, context: &mut Context) {
        // Whoever goes on has stopped waiting for a match in what is still being read.
        self.searching = None;
        self.touch();
        match (action, self.focus) {
            (Action::Move(motion), Focus::Tree) => self.tree.list.go(motion, self.tree.rows.len()),
            (Action::Move(motion), Focus::Problems) => {
                self.problems.go(motion, context.problems.len());
                self.show_problem(context);
            }
            (Action::Open, Focus::Problems) => {
                self.show_problem(context);
                self.focus = Focus::Tree;
            }
            (Action::Left, Focus::Tree) => self.fold_or_rise(),
            (Action::Right, Focus::Tree) => self.unfold_or_descend(),
            (Action::Move(_) | Action::Left | Action::Right, focus) => self.pane(focus).scroll(action),
            (Action::Toggle, _) => self.toggle(),
            (Action::Open, _) => self.open(),
            (Action::Back, _) if self.zoomed || self.focus != Focus::Tree => {
                (self.zoomed, self.focus) = (false, Focus::Tree)
            }
            (Action::Back | Action::Forward, _) => self.travel(action == Action::Back),
            (Action::NextSibling | Action::PreviousSibling, _) => {
                self.tree.go_to_sibling(action == Action::NextSibling)
            }
            (Action::UnfoldBelow, _) => self.unfold_below(context),
            (Action::FoldBelow, _) => self.tree.fold_below(),
            (Action::FoldAll, _) => self.tree.fold_all(),
            (Action::Search | Action::SearchDescriptions, _) => {
                self.searching = Some(Searching { origin: self.tree.bookmark(), accepted: false });
                let near = self.tree.address().and_then(|address| self.tree.catalog.index_of(&address.entry));
                self.search.begin(action == Action::SearchDescriptions, near, context);
            }
            (Action::NextMatch | Action::PreviousMatch, _) => self.next_match(action == Action::NextMatch, context),
            (Action::NextLanguage | Action::PreviousLanguage | Action::SwitchSide, _) => {
                context.previews.switch(action);
                self.prefers_types = true;
            }
            (Action::NextPane | Action::PreviousPane, _) => self.cycle_focus(action == Action::NextPane),
            (Action::Zoom, _) => self.zoomed ^= true,
            (Action::NextProblem, _) => self.next_problem(context),
            (Action::CopyPath | Action::CopySelector | Action::CopyType | Action::CopySource, _) => {
                self.copy(action, context)
            }
            (Action::Edit, focus) => {
                match context.problems.get(self.problems.cursor).filter(|_| focus == Focus::Problems) {
                    Some(problem) => context.edit(problem.file().to_owned(), problem.line()),
                    None => self.raw.place().into_iter().for_each(|(file, line)| context.edit(file, line)),
                }
            }
            _ => {}
        }
    }

    fn pane(&mut self, focus: Focus) -> &mut Pane {
        match focus {
            Focus::Tree => &mut self.tree.list.pane,
            Focus::Raw => &mut self.raw.pane,
            Focus::Types => &mut self.types.pane,
            Focus::Details => &mut self.details,
            Focus::Problems => &mut self.problems.pane,
            Focus::LastSave => &mut self.last_save,
        }
    }

    fn panes(&self) -> Vec<Focus> {
        let optional = [(Focus::Problems, self.authoring), (Focus::LastSave, self.saved.is_some())];
        let optional = optional.into_iter().filter_map(|(focus, there)| there.then_some(focus));
        [Focus::Tree, Focus::Raw, Focus::Types, Focus::Details].into_iter().chain(optional).collect()
    }

    fn cycle_focus(&mut self, forward: bool) {
        let panes = self.panes();
        let at = panes.iter().position(|focus| *focus == self.focus).unwrap_or(0);
        self.focus = panes[(at + if forward { 1 } else { panes.len() - 1 }) % panes.len()];
        if matches!(self.focus, Focus::Raw | Focus::Types) {
            self.prefers_types = self.focus == Focus::Types;
        }
    }

    fn is_unfolded(&self) -> bool {
        self.tree.selected().is_some_and(|row| row.unfolded)
    }

    fn toggle(&mut self) {
        self.tree.set_unfolded(!self.is_unfolded());
    }

    fn unfold_below(&mut self, context: &mut Context) {
        if !self.tree.unfold_below() {
            context.say("Unfolded the upper levels; there is more below them");
        }
    }

    fn fold_or_rise(&mut self) {
        match self.tree.parent_of(self.tree.list.cursor) {
            Some(parent) if !self.is_unfolded() => self.tree.list.cursor = parent,
            _ => self.tree.set_unfolded(false),
        }
    }

    fn unfold_or_descend(&mut self) {
        if self.is_unfolded() { self.tree.list.cursor += 1 } else { self.tree.set_unfolded(true) }
    }

    fn open(&mut self) {
        let selection = self.tree.selection();
        let target = selection.and_then(|selection| self.tree.catalog.target(selection.schema.innermost()));
        let Some(entry) = target.map(|entry| entry.id.clone()) else { return self.toggle() };
        self.jump(&Address { entry, names: Vec::new() });
        self.tree.set_unfolded(true);
    }

    fn travel(&mut self, back: bool) {
        let (from, to) = if back { (&mut self.back, &mut self.forward) } else { (&mut self.forward, &mut self.back) };
        if let Some(address) = from.pop() {
            to.extend(self.tree.address());
            self.tree.reveal(&address);
        }
    }

    fn next_match(&mut self, forward: bool, context: &mut Context) {
        self.search.step(forward);
        let Some(address) = self.search.chosen() else { return context.say("Search with `/` first") };
        self.tree.reveal(&address);
        context.say(format!("`{}`: {}", self.search.prompt.text(), self.search.position()));
    }

    fn show_problem(&mut self, context: &Context) {
        if let Some(address) = context.problems.get(self.problems.cursor).and_then(|problem| problem.address.as_ref()) {
            self.tree.reveal(address);
        }
    }

    fn next_problem(&mut self, context: &mut Context) {
        let Some(current) = context.problems.get(self.problems.cursor) else { return context.say("No problems") };
        if current.address.is_none() || current.address == self.tree.address() {
            self.problems.cursor = (self.problems.cursor + 1) % context.problems.len();
        }
        self.show_problem(context);
        let problem = &context.problems[self.problems.cursor];
        // One that is at a field is told in full in the detail pane.
        context.notice = problem.address.is_none().then(|| problem.headline());
    }

    fn copy(&mut self, action: Action, context: &mut Context) {
        let Some(selection) = self.tree.selection() else { return };
        let copied = match action {
            Action::CopyPath if !selection.path.is_root() => Some(selection.path.to_string()),
            Action::CopyType => self.types.declaration(),
            Action::CopySource => self.raw.excerpt(),
            _ => Some(selection.spelled()),
        };
        let Some(copied) = copied else { return context.say("No type is printed for this") };
        let lines = copied.lines().count();
        let what = if lines > 1 { format!("{lines} lines") } else { format!("`{}`", copied.trim()) };
        context.say_in(theme::GOOD, format!("Copied {what}"));
        context.effects.push(Effect::Copy(copied));
    }

    /// A key while the search prompt is open.
    pub fn type_key(&mut self, key: KeyEvent, context: &mut Context) {
        let control = keymap::is_control(key);
        match key.code {
            KeyCode::Esc => self.cancel_search(),
            KeyCode::Backspace if self.search.prompt.text().is_empty() => self.cancel_search(),
            KeyCode::Enter => self.searching.iter_mut().for_each(|searching| searching.accepted = true),
            KeyCode::Down | KeyCode::Up => self.search.step(key.code == KeyCode::Down),
            KeyCode::Char(letter @ ('n' | 'p')) if control => self.search.step(letter == 'n'),
            KeyCode::Tab => {
                self.search.in_descriptions ^= true;
                self.search.ask(context);
            }
            _ if self.search.prompt.press(key) => self.search.ask(context),
            _ => {}
        }
        self.show_match(context);
    }

    pub fn paste(&mut self, pasted: &str, context: &mut Context) {
        self.search.prompt.paste(pasted);
        self.search.ask(context);
    }

    fn cancel_search(&mut self) {
        if let Some(searching) = self.searching.take() {
            self.tree.return_to(&searching.origin, None);
        }
    }

    pub fn take_found(&mut self, found: Found, context: &mut Context) {
        self.search.take(found);
        self.show_match(context);
    }

    fn show_match(&mut self, context: &mut Context) {
        let Some(searching) = &self.searching else { return };
        let chosen = self.search.chosen();
        self.tree.return_to(&searching.origin, chosen.as_ref());
        let answered = !self.search.is_waiting() && (chosen.is_some() || !context.loading);
        if let Some(done) = self.searching.take_if(|searching| searching.accepted && answered) {
            self.focus = Focus::Tree;
            match chosen {
                Some(_) => self.remember(done.origin.address),
                None => context.say("Nothing matches"),
            }
        }
    }

    fn pane_at(&mut self, at: Position) -> Option<Focus> {
        self.panes().into_iter().find(|&focus| self.pane(focus).contains(at))
    }

    pub fn click(&mut self, at: Position, context: &mut Context) {
        self.touch();
        if let Some(searching) = &mut self.searching {
            searching.accepted = true;
            self.search.list.cursor = self.search.list.pane.row_at(at).unwrap_or(self.search.list.cursor);
            return self.show_match(context);
        }
        let Some(focus) = self.pane_at(at) else { return };
        match (focus, self.pane(focus).row_at(at)) {
            (Focus::Tree, Some(row)) => {
                let column = usize::from(at.x - self.tree.list.pane.inner.x);
                let on_arrow = self.tree.rows.get(row).is_some_and(|row| column <= 2 * usize::from(row.depth) + 2);
                if std::mem::replace(&mut self.tree.list.cursor, row) == row || on_arrow {
                    self.toggle();
                }
            }
            (Focus::Raw, _) => {
                let address = self
                    .raw
                    .offset_at(at)
                    .and_then(|(shown, offset)| Address::in_file(&context.edition.catalog, &shown.doc, offset));
                address.iter().for_each(|address| self.jump(address));
            }
            (Focus::Types, _) => {
                let address = self.types.node_at(at).map(|(entry, id)| Address::of_node(entry, id));
                address.iter().for_each(|address| self.jump(address));
            }
            (Focus::Problems, Some(row)) => {
                self.problems.cursor = row;
                self.show_problem(context);
            }
            _ => {}
        }
        self.focus = focus;
    }

    pub fn wheel(&mut self, at: Position, rows: isize, context: &mut Context) {
        self.touch();
        if self.searching.is_some() && self.search.list.pane.contains(at) {
            self.search.list.go_by(rows.signum(), self.search.matches.hits.len());
            return self.show_match(context);
        }
        match self.pane_at(at) {
            Some(Focus::Tree) => self.tree.list.go_by(rows, self.tree.rows.len()),
            Some(Focus::Problems) => self.problems.go_by(rows.signum(), context.problems.len()),
            Some(focus) => self.pane(focus).scroll_by(rows),
            None => {}
        }
    }
}
