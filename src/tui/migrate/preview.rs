//! The code that a stage shows, coloured: what accepting some sites would do, or where they are.

use std::cell::OnceCell;

use crate::doc::count;
use crate::migrate::syntax::{self, Token};
use crate::migrate::{Plan, Safety, Site, SiteId, SourceFile, Span};
use crate::tui::paint::hunks::{self, Hunks};
use crate::tui::paint::text::{self, Text};
use crate::tui::paint::{code, listing, theme};

const CONTEXT_LINES: usize = 3;
/// Around one site, where there is room to show more.
const SITE_CONTEXT_LINES: usize = 8;
/// How many lines on either side of a manual site, or of an edit in one place, can be scrolled to.
const EXCERPT_LINES: usize = 40;
/// Colouring a file takes one more parse of it, and few people scroll further.
const MOST_COLOURED_FILES: usize = 50;
/// Under a question, so that the rewrites of an answer show at once in a large project too.
const MOST_SHOWN_SITES: usize = 300;

#[derive(Default)]
pub struct Preview {
    pub hunks: Hunks,
    /// The files that change, each with the row at which it begins.
    pub files: Vec<(String, usize)>,
    pub applied: usize,
    pub held_back: Vec<String>,
}

pub fn place(plan: &Plan, site: &Site) -> String {
    format!("{}:{}", plan.file(site).path, plan.line(site))
}

impl Preview {
    /// The rewrite of one site, or if it has none, the code around it.
    pub fn of_site(plan: &Plan, id: SiteId) -> Self {
        let mut preview = Self::default().with_rewrites(plan, &[id], SITE_CONTEXT_LINES, false);
        if preview.files.is_empty() {
            preview.hunks = excerpt(plan, &plan.sites[id]);
        }
        preview
    }

    pub fn of_accepted(plan: &Plan, sites: &[SiteId]) -> Self {
        Self::default().with_rewrites(plan, sites, CONTEXT_LINES, false)
    }

    /// A row for each site that has no rewrite, then the rewrites of the others.
    pub fn of_question(plan: &Plan, sites: &[SiteId], is_answered: bool) -> Self {
        let (shown, rest) = sites.split_at(sites.len().min(MOST_SHOWN_SITES));
        let (mut preview, mut told) = (Self::default(), "");
        for site in shown.iter().map(|&id| &plan.sites[id]).filter(|site| site.safety == Safety::Manual) {
            // Before the answer, the reason is the question itself.
            if is_answered && std::mem::replace(&mut told, &site.message) != site.message {
                preview.hunks.push(0, text::prose(&site.message, theme::CAUTION));
            }
            let code = code::line(plan.file(site).language, plan.file(site).excerpt(site.span.start));
            preview.hunks.push(0, text::join(text::line(format!("{}  ", place(plan, site)), theme::BAD), code));
        }
        let mut preview = preview.with_rewrites(plan, shown, 0, true);
        for why in &preview.held_back {
            preview.hunks.push(0, text::line(why, theme::BAD));
        }
        if !rest.is_empty() {
            let more = format!("… and {}. The confirmation shows every edit.", count(rest.len(), "more site"));
            preview.hunks.push(0, text::line(more, theme::FAINT));
        }
        preview
    }

    fn with_rewrites(mut self, plan: &Plan, sites: &[SiteId], context_lines: usize, names_files: bool) -> Self {
        let outcome = plan.apply(sites);
        for (number, rewrite) in outcome.rewrites.iter().enumerate() {
            let file = &plan.project[rewrite.file];
            let colours = Colours::new(file, number < MOST_COLOURED_FILES);
            let new = file.language.masked(&rewrite.text);
            // The diff takes a lone carriage return for the end of a line, and then numbers the lines differently.
            let is_aligned = !file.text.replace("\r\n", "").contains('\r');
            let colour = |line| is_aligned.then(|| colours.row(line, None));
            // Edits that lie apart get less, so that they are seen together.
            let is_alone = context_lines == SITE_CONTEXT_LINES && outcome.rewrites.len() == 1;
            let fills_pane = is_alone && lines_touched(file.shown(), &new) <= SITE_CONTEXT_LINES;
            let context_lines = if fills_pane { EXCERPT_LINES } else { context_lines };
            let hunks = Hunks::coloured(file.shown(), &new, context_lines, colour);
            self.files.push((file.path.clone(), self.hunks.rows.len()));
            match outcome.rewrites.len() {
                1 if !names_files => self.hunks = hunks,
                _ => self.hunks.append(&file.path, hunks),
            }
        }
        let held_back = outcome.held_back.iter();
        self.held_back =
            held_back.map(|(&id, why)| format!("{}: {}", place(plan, &plan.sites[id]), why.reason())).collect();
        Self { applied: outcome.applied.len(), ..self }
    }
}

/// The lines of `old` from the first that differs to the last.
fn lines_touched(old: &str, new: &str) -> usize {
    let same = |(old, new): &(&str, &str)| old == new;
    let before = old.lines().zip(new.lines()).take_while(same).count();
    let after = old.lines().rev().zip(new.lines().rev()).take_while(same).count();
    old.lines().count().saturating_sub(before + after)
}

/// The code around a site that has no rewrite.
fn excerpt(plan: &Plan, site: &Site) -> Hunks {
    let (colours, line) = (Colours::new(plan.file(site), true), plan.line(site));
    let mut rows = Hunks::default();
    for number in line.saturating_sub(EXCERPT_LINES).max(1)..=(line + EXCERPT_LINES).min(colours.lines.len()) {
        let gutter = hunks::gutter(Some(number), if number == line { "▶" } else { " " }, theme::BAD);
        rows.push(number, text::join(gutter, colours.row(number, Some(&site.span))));
    }
    rows
}

/// The lines of a file as they may be shown, with the colours of its language.
struct Colours<'p> {
    file: &'p SourceFile,
    lines: Vec<Span>,
    tokens: OnceCell<Vec<(Span, Token)>>,
}

impl<'p> Colours<'p> {
    fn new(file: &'p SourceFile, is_parsed: bool) -> Self {
        let mut end = 0;
        let span = |line: &str| {
            end += line.len();
            end - line.len()..end - line.len() + line.trim_end().len()
        };
        let lines = file.shown().split_inclusive('\n').map(span).collect();
        Self { file, lines, tokens: if is_parsed { OnceCell::new() } else { Vec::new().into() } }
    }

    /// The line with that `number`, counted from 1.
    fn row(&self, number: usize, marked: Option<&Span>) -> Text {
        let Some(line) = self.lines.get(number.wrapping_sub(1)) else { return Text::default() };
        let (code, language) = (text::bounded(&self.file.shown()[line.clone()]), self.file.language);
        let marked = marked.filter(|span| span.start < line.end && line.start < span.end);
        if marked.is_none() && code::is_data(language) {
            return listing::colour(code);
        }
        let tokens = self.tokens.get_or_init(|| syntax::tokens(language, self.file.shown()));
        let on_line = tokens[tokens.partition_point(|(span, _)| span.end <= line.start)..].iter();
        let on_line = on_line.take_while(|(span, _)| span.start < line.start + code.len());
        let styles =
            on_line.map(|(span, token)| (span, code::style_of(*token))).chain(marked.zip(Some(theme::BAD.bold())));
        let in_line = |span: &Span| span.start.saturating_sub(line.start)..span.end.saturating_sub(line.start);
        text::styled(code, theme::PLAIN, &styles.map(|(span, style)| (in_line(span), style)).collect::<Vec<_>>())
    }
}
