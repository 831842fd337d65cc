//! Where the browser's panes go at each size.
//!
//! The tree is as wide as its rows, and the details are as high as their text. Code is wide and seldom long at one
//! field, so the raw schema and the types are stacked unless there is room for both to be wide.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::{Browser, Focus};

/// From this width on, the details stand beside the tree and not below it.
const MEDIUM: u16 = 100;
/// From this width on, the types have a column of their own.
const WIDE: u16 = 160;
const NARROWEST_TREE: u16 = 28;
const WIDEST_TREE: u16 = 52;
/// The least height in which the raw schema and the types are stacked.
const STACKED: u16 = 12;

/// What the panes would fill, with their borders.
pub struct Needs<'n> {
    pub tree_width: usize,
    /// At a given width.
    pub details_height: &'n dyn Fn(u16) -> usize,
}

fn at_most(needed: usize, most: u16) -> u16 {
    needed.min(most.into()) as u16
}

impl Browser {
    pub(super) fn layout(&self, area: Rect, needs: &Needs<'_>) -> Vec<(Focus, Rect)> {
        let tree_width =
            at_most(needs.tree_width.next_multiple_of(4), (area.width * 2 / 5).min(WIDEST_TREE)).max(NARROWEST_TREE);
        let split = |area: Rect| area.layout::<2>(&Layout::horizontal([Length(tree_width), Fill(1)]));
        if self.tree.selected_node().is_none() {
            return [Focus::Tree, Focus::Details].into_iter().zip(split(area)).collect();
        }
        let [raw, types, details] = [Focus::Raw, Focus::Types, Focus::Details].map(|pane| !self.hidden.contains(&pane));
        let details_height = |area: Rect| {
            let most = if self.focus == Focus::Details { area.height * 2 / 3 } else { (area.height / 3).max(4) };
            if details { at_most((needs.details_height)(area.width), most) } else { 0 }
        };
        let [tree, beside] = split(area);
        match (raw || types, details) {
            (false, false) => vec![(Focus::Tree, area)],
            (false, true) => vec![(Focus::Tree, tree), (Focus::Details, beside)],
            _ if area.width < MEDIUM => {
                let height = if self.searching.is_some() { 0 } else { details_height(area) };
                let [main, details] = area.layout(&Layout::vertical([Fill(1), Length(height)]));
                let [tree, beside] = split(main);
                [vec![(Focus::Tree, tree), (Focus::Details, details)], self.stack(beside, main.height / 2)].concat()
            }
            _ if area.width >= WIDE && raw && types => {
                let [middle, types] = beside.layout(&Layout::horizontal([Fill(1), Fill(1)]));
                let [details, raw] = middle.layout(&Layout::vertical([Length(details_height(middle)), Fill(1)]));
                vec![(Focus::Tree, tree), (Focus::Details, details), (Focus::Raw, raw), (Focus::Types, types)]
            }
            _ => {
                let [details, rest] = beside.layout(&Layout::vertical([Length(details_height(beside)), Fill(1)]));
                // The types keep their place while the details grow and shrink.
                let types = if self.shows_example { area.height / 2 } else { area.height * 2 / 5 };
                [vec![(Focus::Tree, tree), (Focus::Details, details)], self.stack(rest, types)].concat()
            }
        }
    }

    /// The raw schema over the types, or one of them.
    fn stack(&self, area: Rect, types_height: u16) -> Vec<(Focus, Rect)> {
        match [Focus::Raw, Focus::Types].map(|pane| self.hidden.contains(&pane)) {
            [true, _] => vec![(Focus::Types, area)],
            [_, true] => vec![(Focus::Raw, area)],
            // An example is read as a whole.
            _ if area.height < if self.shows_example { 2 * STACKED } else { STACKED } => {
                vec![(if self.prefers_types { Focus::Types } else { Focus::Raw }, area)]
            }
            _ => {
                let rows = [Fill(1), Length(types_height.min(area.height - STACKED / 2))];
                [Focus::Raw, Focus::Types].into_iter().zip(area.layout::<2>(&Layout::vertical(rows))).collect()
            }
        }
    }
}
