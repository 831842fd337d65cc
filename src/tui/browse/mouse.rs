//! What a click or the wheel does in the browser.

use ratatui::layout::Position;

use super::{Address, Browser, Focus};
use crate::tui::context::Context;

impl Browser {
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
            (Focus::Types, _) if !self.shows_example => {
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
