//! The Problems screen: what is wrong in the sources, each at its line.

mod copies;

use std::borrow::Cow;
use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Position, Rect};
use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use super::browse::Address;
use super::chrome::Hint;
use super::context::{Context, last_part};
use super::keymap::Action;
use super::paint::indents::Indents;
use super::paint::pane::{List, Pane, Title};
use super::paint::text::{self, Text};
use super::paint::{listing, markdown, theme};
use crate::check::Diagnostic;
use crate::doc::{Doc, Span, count};
use crate::error::Error;
use crate::io::reload::{Broken, Reading};
use crate::rules::{Category, Level};
use crate::schema::Catalog;
use crate::secrets::{self, Secrets};

pub use copies::fold_copies;

/// How many lines on either side of a problem can be scrolled to.
const EXCERPT_LINES: usize = 24;
const WIDE: u16 = 120;

#[derive(Clone)]
pub struct Problem {
    pub level: Level,
    /// A check of the catalogue.
    pub rule: Option<&'static str>,
    pub error: Error,
    pub source: Source,
    pub address: Option<Address>,
    /// The kind and the field that it is about.
    subject: Option<(String, String)>,
    /// The Go code behind a generated CRD, which is shown and edited in its place.
    origin: Option<Box<Problem>>,
    /// The problems that this one stands for, until it is unfolded.
    inside: Arc<[Problem]>,
    is_inside: bool,
}

#[derive(Clone)]
pub enum Source {
    Parsed(Arc<Doc>, Span, Secrets),
    /// With its secrets masked. Empty if the file could not even be opened.
    Broken(Arc<str>),
}

pub fn style_of(level: Level) -> Style {
    if level == Level::Error { theme::BAD } else { theme::CAUTION }
}

pub fn sign_of(level: Level) -> Text {
    text::line(if level == Level::Error { "✗" } else { "!" }, style_of(level).bold())
}

pub fn any_errors(context: &Context) -> bool {
    context.problems.first().is_some_and(|problem| problem.level == Level::Error)
}

impl Problem {
    fn new(level: Level, error: Error, source: Source) -> Self {
        let (rule, address, subject, origin, inside) = Default::default();
        Self { level, rule, error, source, address, subject, origin, inside, is_inside: false }
    }

    pub fn of_broken(broken: &Broken) -> Self {
        Self::new(Level::Error, broken.error.clone(), Source::Broken(secrets::masked(&broken.text).into()))
    }

    /// `broken` has the text of the files that could not be parsed.
    pub fn of_diagnostic<'b>(
        found: Diagnostic,
        catalog: &Catalog,
        mut broken: impl Iterator<Item = &'b Broken>,
    ) -> Self {
        let kind = found.entry.as_ref().map(|entry| entry.rsplit(['/', ':']).next().unwrap_or(entry).to_owned());
        let field = if found.path.is_root() && !found.field.contains("openAPIV3Schema") {
            found.field
        } else {
            found.path.to_string()
        };
        let address =
            found.entry.filter(|entry| catalog.get(entry).is_some()).map(|entry| Address::new(&entry, &found.path));
        let mut text = || {
            broken.find(|one| one.error.file.as_ref() == Some(&found.file)).map(|one| secrets::masked(&one.text).into())
        };
        let source = found.source.map_or_else(
            || Source::Broken(text().unwrap_or_default()),
            |(doc, span)| Source::Parsed(doc, span, found.secrets),
        );
        let error = Error::new(found.message).in_file(found.file).at(found.position).hint(found.hint);
        let subject = kind.map(|kind| (kind, field));
        let problem = Self { rule: Some(found.rule), address, subject, ..Self::new(found.level, error, source) };
        let origin = found.origin.map(|origin| Self {
            error: problem.error.clone().in_file(origin.file).at(origin.position),
            source: Source::Broken(origin.text),
            ..problem.clone()
        });
        Self { origin: origin.map(Box::new), ..problem }
    }

    pub fn of_warning(warning: &Error, reading: &Reading) -> Self {
        let doc = reading
            .files
            .iter()
            .find(|file| Some(&file.name) == warning.file.as_ref())
            .and_then(|file| file.doc.clone());
        let line = warning.position.map_or(0, |position| position.line - 1);
        let start = doc
            .as_ref()
            .and_then(|doc| Some(*doc.line_starts().get(line)? as usize + listing::indentation(doc.line(line + 1))));
        let source = match doc.zip(start) {
            Some((doc, start)) => Source::Parsed(Arc::clone(&doc), start..start, Secrets::of(&doc)),
            None => Source::Broken("".into()),
        };
        Self::new(Level::Warning, warning.clone(), source)
    }

    pub fn has_origin(&self) -> bool {
        self.origin.is_some()
    }

    fn where_mended(&self) -> &Self {
        self.origin.as_deref().unwrap_or(self)
    }

    pub fn file(&self) -> &str {
        self.where_mended().error.file.as_deref().unwrap_or_default()
    }

    pub fn line(&self) -> usize {
        self.where_mended().error.position.map_or(1, |position| position.line)
    }

    pub fn offset_in(&self, shown: &Arc<Doc>) -> Option<usize> {
        match &self.source {
            Source::Parsed(doc, span, _) if Arc::ptr_eq(doc, shown) => Some(span.start),
            _ => None,
        }
    }

    pub fn headline(&self) -> Text {
        let cause = text::prose(text::bounded(&self.error.cause), theme::PLAIN);
        text::join(text::join(sign_of(self.level), text::line(" ", theme::PLAIN)), cause)
    }

    /// What is wrong, and what to do.
    pub fn sentences(&self) -> Vec<Text> {
        let hint = |hint: &String| text::join(text::line("  fix: ", theme::GOOD), text::prose(hint, theme::PLAIN));
        [self.headline()].into_iter().chain(self.error.hint.as_ref().map(hint)).collect()
    }

    fn place(&self, file: &str) -> String {
        self.error.position.map_or_else(|| file.to_owned(), |_| format!("{file}:{}", self.line()))
    }

    /// The lines around it, with a row of carets, and the number of the row that holds its own line.
    fn excerpt(&self, width: usize) -> (Vec<Text>, usize) {
        let (line, column) = self.error.position.map_or((1, 1), |position| (position.line, position.column));
        let first = line.saturating_sub(EXCERPT_LINES).max(1);
        let (lines, length): (Vec<Cow<str>>, usize) = match &self.source {
            Source::Parsed(doc, span, secrets) => {
                let last = (line + EXCERPT_LINES).min(doc.line_of(doc.text().len().saturating_sub(1)));
                ((first..=last).map(|number| secrets.line(doc, number)).collect(), span.len())
            }
            Source::Broken(whole) => {
                (whole.lines().take(line + EXCERPT_LINES).skip(first - 1).map(Cow::Borrowed).collect(), 1)
            }
        };
        let own = lines.get(line - first).map_or("", |own| own);
        let at = own.char_indices().nth(column - 1).map_or(own.len(), |(at, _)| at);
        let indents = Indents::new(&lines, listing::indentation(own));
        let mut rows = Vec::new();
        for (number, written) in (first..).zip(&lines) {
            let gutter = |style| text::line(format!("{number:>5} "), style);
            if number != line || self.error.position.is_none() {
                let shown = text::bounded(&written[indents.cut(written)..]);
                rows.push(text::join(gutter(theme::FAINT), listing::colour(shown)));
                continue;
            }
            // On a long line, what comes well before the problem makes way for it.
            let start = own.floor_char_boundary(indents.cut(own).max(at.saturating_sub(width * 2 / 3))).min(at);
            rows.push(text::join(gutter(style_of(self.level).bold()), listing::colour(text::bounded(&own[start..]))));
            let carets = text::bounded(&own[at..own.floor_char_boundary(at + length)]).width().max(1);
            let blanks = 6 + text::styled(&own[start..at], theme::PLAIN, &[]).width();
            rows.push(text::line(" ".repeat(blanks) + &"^".repeat(carets), style_of(self.level).bold()));
        }
        (rows, line - first)
    }
}

/// "2 errors · 1 warning".
pub fn tally<'p>(problems: impl Iterator<Item = &'p Problem> + Clone) -> Text {
    text::dotted([Level::Error, Level::Warning].map(|level| {
        match problems.clone().filter(|one| one.level == level).count() {
            0 => Text::default(),
            number => text::line(count(number, level.name()), style_of(level)),
        }
    }))
}

pub fn draw_list(
    frame: &mut Buffer,
    area: Rect,
    list: &mut List,
    shown: &[&Problem],
    focused: bool,
    context: &Context,
) {
    list.pane.frame(frame, area, Title::new("Problems", focused).and(tally(context.problems.iter())));
    if shown.is_empty() {
        let notice = match () {
            () if context.loading => text::line("Reading…", theme::FAINT),
            () if context.check_pending => text::line("Checking…", theme::FAINT),
            () if !context.problems.is_empty() => text::line("No errors.", theme::FAINT),
            () if context.edition.catalog.entries().is_empty() => text::line("Nothing to check.", theme::FAINT),
            () if context.checking => text::line("✓ No problems", theme::GOOD),
            () => text::prose("Every file was read. `schemaview check` also judges them.", theme::FAINT),
        };
        return list.pane.notice(frame, &notice);
    }
    let schemas = context.edition.catalog.entries().iter().map(|entry| entry.doc.name());
    let one_file = schemas.chain(shown.iter().map(|problem| problem.file())).all(|file| file == shown[0].file());
    let width = list.pane.text_width();
    let place = |problem: &Problem| {
        // Copies mostly share their name.
        let file = if problem.is_inside { problem.file() } else { last_part(problem.file()) };
        let place = if one_file && width < 100 && problem.error.position.is_some() {
            problem.line().to_string()
        } else {
            problem.place(file)
        };
        let place = text::keep_end(text::line(place, theme::FAINT), width / if problem.is_inside { 2 } else { 4 });
        let Some((kind, field)) = &problem.subject else { return place };
        let kind = text::keep_start(text::line(kind, theme::STRONG), (width / 4).saturating_sub(1));
        let kind = text::join(kind, text::line(" ", theme::PLAIN));
        let field = text::keep_end(text::line(field, theme::PLAIN), (width * 2 / 5).saturating_sub(kind.width()));
        // Where room is short, the source pane alone has the file.
        let subject = text::join(kind, field);
        if width < 100 { subject } else { text::join(text::join(place, text::line(" ", theme::PLAIN)), subject) }
    };
    list.follow(shown.len());
    let column =
        shown.iter().skip(list.pane.top).take(list.pane.height()).map(|one| place(one).width()).max().unwrap_or(0);
    list.rows(frame, shown.len(), focused, |number| {
        let problem = shown[number];
        if !problem.inside.is_empty() {
            let is_unfolded = shown.get(number + 1).is_some_and(|next| next.is_inside);
            let arrow = text::line(if is_unfolded { "▾ " } else { "▸ " }, theme::FAINT);
            return (text::join(arrow, problem.headline()), Text::default());
        }
        let left = text::side_by_side(vec![place(problem)], column + 1, vec![problem.headline()]).remove(0);
        let left = text::join(text::line(if problem.is_inside { "  " } else { "" }, theme::PLAIN), left);
        let rule = problem.rule.filter(|rule| left.width() + rule.len() < width);
        (left, text::line(rule.unwrap_or_default(), theme::FAINT))
    });
}

#[derive(Default)]
pub struct ProblemsScreen {
    list: List,
    source: Pane,
    explanation: Pane,
    /// 0 for the list, then the other two.
    focus: usize,
    errors_only: bool,
    is_unfolded: bool,
    /// The problem that the two panes are scrolled for.
    scrolled_for: Option<(Error, Rect)>,
}

impl ProblemsScreen {
    fn shown<'c>(&self, context: &'c Context) -> Vec<&'c Problem> {
        let with_inner =
            |problem: &'c Problem| std::iter::once(problem).chain(problem.inside.iter().filter(|_| self.is_unfolded));
        let all = context.problems.iter().flat_map(with_inner);
        all.filter(|problem| !self.errors_only || problem.level == Level::Error).collect()
    }

    /// Gives a place to show in the browser.
    pub fn act(&mut self, action: Action, context: &mut Context) -> Option<Address> {
        let shown = self.shown(context);
        let selected = shown.get(self.list.cursor).map(|problem| (*problem).clone());
        let unfolds = selected.as_ref().is_some_and(|problem| !problem.inside.is_empty());
        match (action, self.focus) {
            (Action::Open | Action::Toggle, _) if unfolds => self.is_unfolded ^= true,
            (Action::Right, 0) if unfolds => self.is_unfolded = true,
            (Action::Left, 0) if self.is_unfolded => {
                self.list.cursor = shown.iter().position(|problem| !problem.inside.is_empty()).unwrap_or(0);
                self.is_unfolded = false;
            }
            (Action::Move(motion), 0) => self.list.go(motion, shown.len()),
            (Action::Move(_), 1) => self.source.scroll(action),
            (Action::Move(_), _) => self.explanation.scroll(action),
            (Action::NextPane, _) => self.focus = (self.focus + 1) % 3,
            (Action::PreviousPane, _) => self.focus = (self.focus + 2) % 3,
            (Action::Filter, _) => (self.errors_only, self.list.cursor) = (!self.errors_only, 0),
            (Action::Edit, _) => selected.iter().for_each(|problem| context.edit(problem.file(), problem.line())),
            (Action::Open, _) => {
                let address = selected?.address;
                if address.is_none() {
                    context.say("This is at no field of the tree; `e` opens it in the editor");
                }
                return address;
            }
            _ => {}
        }
        None
    }

    pub fn click(&mut self, at: Position) {
        self.list.cursor = self.list.pane.row_at(at).unwrap_or(self.list.cursor);
        let panes = [&self.list.pane, &self.source, &self.explanation];
        self.focus = panes.iter().position(|pane| pane.contains(at)).unwrap_or(self.focus);
    }

    pub fn wheel(&mut self, at: Position, rows: isize, context: &Context) {
        let under = [&mut self.source, &mut self.explanation].into_iter().find(|pane| pane.contains(at));
        match under {
            Some(pane) => pane.scroll_by(rows),
            None => self.list.go_by(rows.signum(), self.shown(context).len()),
        }
    }

    pub fn hints(&self, context: &Context) -> Vec<Hint> {
        let open = match self.shown(context).get(self.list.cursor) {
            Some(problem) if !problem.inside.is_empty() => ["unfold", "fold"][usize::from(self.is_unfolded)],
            _ => "show in the tree",
        };
        let filter = if self.errors_only { "warnings too" } else { "errors only" };
        vec![(Action::Open, open), (Action::Edit, "edit"), (Action::Filter, filter), (Action::NextPane, "pane")]
    }

    pub fn draw(&mut self, frame: &mut Buffer, area: Rect, context: &Context) {
        let shown = self.shown(context);
        self.list.follow(shown.len());
        let Some(problem) = shown.get(self.list.cursor) else {
            return draw_list(frame, area, &mut self.list, &shown, true, context);
        };
        let height = (shown.len().min(usize::from(area.height / 3).saturating_sub(1)).max(1) + 2) as u16;
        let [list, rest] = area.layout(&Layout::vertical([Length(height), Fill(1)]));
        let [source, explanation] = rest.layout(&match area.width >= WIDE {
            true => Layout::horizontal([Fill(3), Fill(2)]),
            false => Layout::vertical([Fill(1), Fill(1)]),
        });
        draw_list(frame, list, &mut self.list, &shown, self.focus == 0, context);

        self.source.frame(frame, source, Title::new(problem.place(context.file_name(problem.file())), self.focus == 1));
        let (rows, own) = problem.where_mended().excerpt(self.source.text_width().saturating_sub(6));
        let now = Some((problem.error.clone(), area));
        if self.scrolled_for != now {
            (self.source.top, self.explanation.top) =
                (own.saturating_sub(self.source.height().saturating_sub(1) / 2), 0);
            self.scrolled_for = now;
        }
        self.source.lines(frame, &rows);

        self.explanation.frame(
            frame,
            explanation,
            Title::new(problem.rule.unwrap_or(problem.level.name()), self.focus == 2),
        );
        let width = self.explanation.text_width();
        let mut rows: Vec<Text> =
            problem.sentences().iter().flat_map(|sentence| text::wrap(sentence, width, 2)).collect();
        rows.extend(problem.rule.map(|rule| explained(Category::Check, rule, width)).unwrap_or_default());
        self.explanation.lines(frame, &rows);
    }
}

/// What the catalogue says of a rule, after an empty row.
pub fn explained(category: Category, id: &str, width: usize) -> Vec<Text> {
    let Some(rule) = category.find(id) else { return Vec::new() };
    let mut rows = vec![Text::default(), text::prose(&rule.title, theme::STRONG)];
    rows.extend(markdown::description(&rule.explanation, true));
    let mut rows = text::wrap_all(&rows, width);
    for (caption, example) in rule.examples() {
        rows.extend([Text::default(), text::line(caption, theme::FAINT)]);
        rows.extend(example.lines().map(|line| text::styled(&format!("  {line}"), theme::CODE, &[])));
    }
    rows
}
