//! The Browse screen: a tree, and panes that follow its selection.

mod address;
mod details;
mod draw;
mod example;
mod last_save;
mod layout;
mod mouse;
mod outline;
mod rows;
mod search;
mod searching;
mod tree;

use std::sync::Arc;

use super::context::{Context, Edition};
use super::event::{Event, Lane};
use super::keymap::Action;
use super::paint::pane::{List, Pane};
use super::previews::Dialect;
use super::views::{RawView, TypesView};
use crate::schema::Side;
use example::ExampleView;
use search::Search;
use tree::{Bookmark, Tree};

pub use address::{Address, select};
pub use details::rule_facts;
pub use example::Sketch;
pub use last_save::LastSave;
pub use search::Found;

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

impl Focus {
    const ALL: [Self; 6] = [Self::Tree, Self::Details, Self::Raw, Self::Types, Self::Problems, Self::LastSave];
}

/// A search whose prompt is open, or was closed before its answer came.
struct Searching {
    origin: Bookmark,
    accepted: bool,
}

/// The sources before the last save, and how their types differ now.
struct Saved {
    before: Arc<Edition>,
    asked: Option<(Dialect, Side)>,
    comparison: Option<LastSave>,
}

#[derive(Default)]
pub struct Browser {
    tree: Tree,
    raw: RawView,
    types: TypesView,
    example: ExampleView,
    /// Whether it takes the place of the types.
    shows_example: bool,
    details: Pane,
    problems: List,
    successors: details::Successors,
    last_save: Pane,
    focus: Focus,
    zoomed: bool,
    hidden: Vec<Focus>,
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
    /// Its row.
    followed_heading: Option<usize>,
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
        self.search.is_waiting() || self.example.is_waiting()
    }

    pub fn take_sketch(&mut self, sketch: Sketch) {
        self.example.take(sketch);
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
        let heading = address.is_none().then_some(self.tree.list.cursor);
        if (&address, heading) != (&self.followed, self.followed_heading) {
            (self.followed, self.followed_heading, self.details.top) = (address, heading, 0);
        }
        if !self.panes().contains(&self.focus) {
            (self.focus, self.zoomed) = (Focus::Tree, false);
        }
        self.shows_example = context.previews.chosen.example;
        if let Some(address) = self.followed.as_ref().filter(|_| self.shows_example) {
            self.example.follow(address, context);
        }
        let (dialect, side) = (context.previews.dialect(), context.previews.side());
        if let Some(saved) = self.saved.as_mut().filter(|saved| saved.asked != Some((dialect, side))) {
            saved.asked = Some((dialect, side));
            let (old, new) = (Arc::clone(&saved.before), Arc::clone(&context.edition));
            context.start(Lane::LastSave, move || Event::SaveCompared(LastSave::between(&old, &new, dialect, side)));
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
            (Action::NextLanguage | Action::PreviousLanguage | Action::SwitchSide | Action::SwitchPlain, _) => {
                // From the example, the first `t` only goes back to the types.
                if !std::mem::take(&mut context.previews.chosen.example) || action != Action::NextLanguage {
                    context.switch_types(action);
                }
                self.bring_up_types();
            }
            (Action::SwitchExample, _) => {
                context.previews.chosen.example ^= true;
                self.bring_up_types();
            }
            (Action::Wrap, _) => context.previews.chosen.wrap ^= true,
            (Action::SwitchRaw, _) => self.show_or_hide(Focus::Raw),
            (Action::SwitchTypes, _) => self.show_or_hide(Focus::Types),
            (Action::SwitchDetails, _) => self.show_or_hide(Focus::Details),
            (Action::NextPane | Action::PreviousPane, _) => self.cycle_focus(action == Action::NextPane),
            (Action::Zoom, _) => self.zoomed ^= true,
            (Action::NextProblem, _) => self.next_problem(context),
            (Action::CopyPath | Action::CopySelector | Action::CopyType | Action::CopySource, _) => {
                self.copy(action, context)
            }
            (Action::CopyExample, _) => self.address().into_iter().for_each(|at| example::copy(at, context)),
            (Action::Edit, _) => self.edit(context),
            _ => {}
        }
    }

    /// A finding in a generated CRD is mended at its marker, which may be far from the field's own line in Go.
    fn edit(&self, context: &mut Context) {
        let pointed = context.problems.get(self.problems.cursor);
        let here =
            pointed.filter(|problem| problem.address == self.followed).into_iter().chain(self.problems_here(context));
        let problem =
            if self.focus == Focus::Problems { pointed } else { { here }.find(|problem| problem.has_origin()) };
        let place = problem.map(|problem| (problem.file(), problem.line())).or(self.raw.place());
        if let Some((file, line)) = place.map(|(file, line)| (file.to_owned(), line)) {
            context.edit(file, line);
        }
    }

    fn bring_up_types(&mut self) {
        self.prefers_types = true;
        self.hidden.retain(|pane| *pane != Focus::Types);
    }

    fn show_or_hide(&mut self, pane: Focus) {
        match self.hidden.iter().position(|hidden| *hidden == pane) {
            Some(at) => drop(self.hidden.remove(at)),
            None => self.hidden.push(pane),
        }
    }

    fn pane(&mut self, focus: Focus) -> &mut Pane {
        match focus {
            Focus::Tree => &mut self.tree.list.pane,
            Focus::Raw => &mut self.raw.pane,
            Focus::Types if self.shows_example => &mut self.example.pane,
            Focus::Types => &mut self.types.pane,
            Focus::Details => &mut self.details,
            Focus::Problems => &mut self.problems.pane,
            Focus::LastSave => &mut self.last_save,
        }
    }

    fn panes(&self) -> Vec<Focus> {
        let is_there = |pane: &Focus| match pane {
            Focus::Problems => self.authoring,
            Focus::LastSave => self.saved.is_some(),
            // A heading has only its overview.
            _ if self.followed.is_none() => matches!(pane, Focus::Tree | Focus::Details),
            _ => !self.hidden.contains(pane),
        };
        Focus::ALL.into_iter().filter(is_there).collect()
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
        let Some(current) = context.problems.get(self.problems.cursor) else {
            return context.say(match (context.loading || context.check_pending, context.has_unchecked) {
                (true, _) => "Still checking",
                (false, true) => "A provider's schema is checked once you open screen `2`",
                (false, false) => "No problems",
            });
        };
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
        match copied {
            Some(copied) => context.copy(copied),
            None => context.say("No type is printed for this"),
        }
    }
}
