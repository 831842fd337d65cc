//! The example that follows the selection: a manifest, an HCL block or Pulumi YAML.

use std::ops::Range;
use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::address::{Address, select};
use crate::export::Example;
use crate::migrate::Language;
use crate::schema::Family;
use crate::tui::context::{Context, Edition};
use crate::tui::event::{Event, Lane};
use crate::tui::paint::pane::{Pane, Title};
use crate::tui::paint::text::{self, Text};
use crate::tui::paint::{code, theme};
use crate::tui::views::Look;

/// An example, ready to be drawn.
#[derive(Default)]
pub struct Sketch {
    /// Which request it answers.
    number: usize,
    syntax: &'static str,
    rows: Vec<Text>,
    selected: Range<usize>,
    is_of_output: bool,
}

#[derive(Default)]
pub struct ExampleView {
    pub pane: Pane,
    asked: Option<(Arc<Edition>, Address)>,
    requests: usize,
    /// Stays in view while its successor is made, so that the pane does not blink.
    shown: Sketch,
    revealed_in: Option<(Rect, bool)>,
}

fn sketch(edition: &Edition, address: &Address, number: usize) -> Sketch {
    let Some(selection) = select(&edition.catalog, address) else { return Sketch { number, ..Sketch::default() } };
    let (syntax, language) = match selection.entry.family() {
        Family::Kubernetes if selection.entry.kube.is_some() => ("manifest", Language::Yaml),
        Family::Kubernetes => ("YAML", Language::Yaml),
        Family::Terraform => ("HCL", Language::Hcl),
        Family::Pulumi => ("Pulumi YAML", Language::Yaml),
    };
    let Example { text, selected } = Example::of(&edition.catalog, &selection);
    let is_of_output = selected.is_none() && selection.field.is_some();
    Sketch { number, syntax, rows: code::rows(language, &text), selected: selected.unwrap_or_default(), is_of_output }
}

pub fn copy(address: Address, context: &mut Context) {
    let catalog = Arc::clone(&context.edition.catalog);
    context.start(Lane::Copy, move || {
        select(&catalog, &address).map_or(Event::Nothing, |at| Event::Copy(Example::of(&catalog, &at).text))
    });
}

impl ExampleView {
    pub fn follow(&mut self, address: &Address, context: &mut Context) {
        if self
            .asked
            .as_ref()
            .is_some_and(|(edition, asked)| Arc::ptr_eq(edition, &context.edition) && asked == address)
        {
            return;
        }
        self.requests += 1;
        let (edition, address, number) = (Arc::clone(&context.edition), address.clone(), self.requests);
        self.asked = Some((Arc::clone(&edition), address.clone()));
        context.start(Lane::Example, move || Event::Sketched(sketch(&edition, &address, number)));
    }

    pub fn take(&mut self, sketch: Sketch) {
        (self.shown, self.revealed_in) = (sketch, None);
    }

    pub fn is_waiting(&self) -> bool {
        self.shown.number != self.requests
    }

    pub fn draw(&mut self, frame: &mut Buffer, area: Rect, look: Look<'_>) {
        let Sketch { syntax, rows, selected, is_of_output, .. } = &self.shown;
        let title = Title::new(format!("Example · {syntax}").trim_end_matches([' ', '·']), look.focused);
        self.pane.frame(frame, area, title.and(text::line(if self.is_waiting() { "…" } else { "" }, theme::FAINT)));
        let width = self.pane.text_width();
        let rows_of = |number: usize, left: usize| match text::skip(rows[number].clone(), left) {
            row if look.wraps && left == 0 => text::wrap_code(&row, width),
            row => vec![row],
        };
        if self.revealed_in.replace((area, look.wraps)) != Some((area, look.wraps)) {
            self.pane.reveal(selected.clone(), usize::MAX, |number| rows_of(number, 0));
            // The head says what it is an example of, so it stays unless the selection needs its room.
            if !look.wraps && selected.end.min(selected.start + 3) <= self.pane.height() {
                self.pane.top = 0;
            }
        }
        let left = self.pane.left;
        self.pane.wrapped(frame, rows.len(), selected, |number| rows_of(number, left));
        if *is_of_output {
            self.pane.footnote(frame, &text::line(" The selection is an output, which is not set ", theme::CAUTION));
        }
    }
}
