//! A question, drawn: the old field beside the candidates, over the sites as the answer leaves them.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Position, Rect};
use serde_json::Value;

use super::MigrateScreen;
use super::ask::names_the_same;
use super::draw::{applying, draw_code, tally};
use super::typing::{Typing, Wanted};
use super::walk::{Change, Walk};
use crate::diff::{Answer, Says};
use crate::doc::count;
use crate::migrate::{Candidate, Question, Subject, Topic};
use crate::tui::chrome::{self, Hint};
use crate::tui::keymap::Action;
use crate::tui::paint::pane::{self, Title};
use crate::tui::paint::text::{self, Text};
use crate::tui::paint::theme;

/// How many rows the description of a candidate gets, under the cursor and elsewhere.
const DESCRIPTION_ROWS: (usize, usize) = (4, 1);
const MOST_LISTED_VALUES: usize = 24;

fn listed(values: &[Value]) -> String {
    let shown =
        values.iter().take(MOST_LISTED_VALUES).map(|value| format!("`{}`", value.to_string().replace('`', "'")));
    shown.chain((values.len() > MOST_LISTED_VALUES).then(|| "…".to_owned())).collect::<Vec<_>>().join(", ")
}

fn heading(subject: &Subject) -> Text {
    text::join(text::line(&subject.name, theme::STRONG), text::line(format!("  {}", subject.type_label), theme::TYPE))
}

fn describe(subject: &Subject) -> Vec<Text> {
    let notice = subject.notice.as_deref().filter(|notice| !subject.description.contains(notice) || notice.is_empty());
    let mut paragraphs = vec![heading(subject)];
    paragraphs.extend(notice.map(|it| text::prose(if it.is_empty() { "Deprecated." } else { it }, theme::CAUTION)));
    paragraphs.push(match subject.description.as_str() {
        "" => text::line("It has no description.", theme::FAINT),
        description => text::prose(description, theme::PLAIN),
    });
    if !subject.values.is_empty() && !subject.is_flag() {
        paragraphs.push(text::prose(&format!("One of {}", listed(&subject.values)), theme::FAINT));
    }
    paragraphs
}

/// An answer in a few words.
fn gist(says: &Says) -> String {
    let Answer { to, negate, values, drop, manual } = match says {
        Says::Set(value) => return format!("Set to `{value}`"),
        Says::Entry(id) => return format!("Becomes `{id}`"),
        Says::Answer(answer) => answer,
    };
    let parts = [
        to.as_ref().map(|to| format!("Moves to `{to}`")),
        negate.then(|| "negated".to_owned()),
        drop.then(|| "Dropped".to_owned()),
        manual.as_ref().map(|_| "Left to people".to_owned()),
    ];
    let pairs = values.iter().map(|(old, new)| format!("`{old}` → `{new}`"));
    parts.into_iter().flatten().chain(pairs).collect::<Vec<_>>().join(", ")
}

/// The rows of one candidate.
fn rows_of(choice: &Candidate, answer: Option<&Says>, is_pointed: bool, width: usize) -> Vec<Text> {
    let chosen = answer.filter(|says| names_the_same(says, &choice.says));
    let is_negated = matches!(chosen.unwrap_or(&choice.says), Says::Answer(Answer { negate: true, .. }));
    let marks = [
        heading(&choice.subject),
        text::line(if is_negated { "negated" } else { "" }, theme::KEYWORD),
        text::line(if choice.subject.notice.is_some() { "deprecated" } else { "" }, theme::CAUTION),
        text::line(if choice.offered && chosen.is_none() { "suggested" } else { "" }, theme::CAUTION),
    ];
    let tick = text::line(if chosen.is_some() { "✓ " } else { "  " }, theme::GOOD);
    let mut rows = text::wrap(&text::join(tick, text::dotted(marks)), width, 2);
    let most = if is_pointed { DESCRIPTION_ROWS.0 } else { DESCRIPTION_ROWS.1 };
    for (words, style) in [(&choice.subject.description, theme::PLAIN), (&choice.evidence, theme::FAINT)] {
        if words.is_empty() {
            continue;
        }
        let words = text::join(text::line("  ", style), text::prose(text::bounded(words), style));
        let mut wrapped = if most > 1 { text::wrap(&words, width, 2) } else { vec![words] };
        if wrapped.len() > most {
            wrapped.truncate(most);
            wrapped[most - 1].push_span(text::span("…", theme::FAINT));
        }
        rows.extend(wrapped);
    }
    rows
}

/// What to say where there is nothing to choose from.
fn without_choices(question: &Question, typing: Option<&Typing>) -> Vec<Text> {
    let sentences = match (typing.map(|typing| &typing.wanted), question.topic, &question.kept) {
        (Some(Wanted::Search), ..) if typing.is_some_and(|it| it.searching.is_some()) => vec!["Searching…".to_owned()],
        (Some(Wanted::Search), ..) => vec!["Nothing in the new schema matches.".to_owned()],
        (Some(Wanted::Mapping(_)), ..) => vec!["Type the value that takes its place.".to_owned()],
        (_, Topic::Values, Some(kept)) => vec![
            format!("It no longer takes {}.", listed(&question.lost_values(kept))),
            format!(
                "It takes {}.",
                if kept.values.is_empty() { kept.type_label.clone() } else { listed(&kept.values) }
            ),
            "`v` asks what each lost value becomes.".to_owned(),
        ],
        (_, Topic::Required, _) => vec!["`v` types the value that it gets wherever it is missing.".to_owned()],
        (_, Topic::Entry, _) => {
            vec!["The schemas point to nothing in its place.".to_owned(), "`/` searches the new schema.".to_owned()]
        }
        _ => vec![
            "The schemas point to nothing in its place.".to_owned(),
            "`/` searches the new schema, and `d` drops the field wherever it is given.".to_owned(),
        ],
    };
    sentences.iter().map(|sentence| text::prose(sentence, theme::PLAIN)).collect()
}

impl MigrateScreen {
    /// The list that the keys move in, and the cursor in it.
    fn choices_in_view(&self) -> (&[Candidate], usize) {
        match &self.typing {
            Some(Typing { wanted: Wanted::Search | Wanted::Mapping(_), choices, cursor, .. }) => (choices, *cursor),
            _ => (&self.choices, self.candidates.cursor),
        }
    }

    /// The rows of all choices, each with the number of its choice.
    fn choice_rows(&self, question: &Question, width: usize) -> Vec<(usize, Text)> {
        let (choices, cursor) = self.choices_in_view();
        let rows = |(number, choice)| {
            rows_of(choice, question.answer.as_ref(), number == cursor, width).into_iter().map(move |row| (number, row))
        };
        choices.iter().enumerate().flat_map(rows).collect()
    }

    pub(super) fn candidate_at(&self, at: Position) -> Option<usize> {
        let (pane, question) = (&self.candidates.pane, self.question()?);
        Some(self.choice_rows(&question, pane.text_width()).get(pane.row_at(at)?)?.0)
    }

    pub(super) fn draw_question(&mut self, frame: &mut Buffer, area: Rect, walk: &Walk) {
        let Some(change) = walk.changes.get(self.changes.cursor) else { return };
        let Some(question) = &change.question else { return };
        let is_question = |change: &&Change| change.question.is_some();
        let number = walk.changes[..=self.changes.cursor].iter().filter(is_question).count();
        let position = format!("Question {number} of {}", walk.changes.iter().filter(is_question).count());
        let head =
            text::dotted([text::line(position, theme::HEADING), text::prose(&change.cause.summary, theme::STRONG)]);
        let head = text::wrap(&head, usize::from(area.width).saturating_sub(2), 2);
        let [top, rest] = area.layout(&Layout::vertical([Length(head.len().min(2) as u16), Fill(1)]));
        head.iter().zip(top.rows()).for_each(|(row, cells)| text::put(frame, pane::padded(cells), row));

        let old_width = area.width * 2 / 5;
        let [left, right] = [old_width, area.width - old_width].map(|width| usize::from(width).saturating_sub(4));
        let (old, choices) = (text::wrap_all(&describe(&question.subject), left), self.choice_rows(question, right));
        let words = text::wrap_all(&without_choices(question, self.typing.as_ref()), right);
        let wanted = old.len().max(if choices.is_empty() { words.len() } else { choices.len() }) + 2;
        let is_searching = matches!(self.typing, Some(Typing { wanted: Wanted::Search, .. }));
        let height =
            if is_searching { rest.height * 3 / 4 } else { wanted.min(usize::from(rest.height) * 11 / 20) as u16 };
        let [above, below] = rest.layout(&Layout::vertical([Length(height), Fill(1)]));
        let [left, right] = above.layout(&Layout::horizontal([Length(old_width), Fill(1)]));

        let name = if question.topic == Topic::Required { "Required now" } else { "Before" };
        self.about.frame(frame, left, Title::new(name, self.about_focused));
        self.about.lines(frame, &old);
        self.candidates.pane.frame(frame, right, self.title_of_choices(question));
        if choices.is_empty() {
            self.candidates.pane.lines(frame, &words)
        } else {
            self.draw_choices(frame, &choices)
        }
        self.draw_sites(frame, below, walk, question);
    }

    fn title_of_choices(&self, question: &Question) -> Title {
        let (choices, cursor) = self.choices_in_view();
        let name = match (self.typing.as_ref().map(|typing| &typing.wanted), question.topic) {
            (Some(Wanted::Search), _) => "In the new schema".to_owned(),
            (Some(Wanted::Mapping(mapping)), _) => format!("Values of {}", mapping.target.name),
            (_, Topic::Values | Topic::Required) => "Values".to_owned(),
            _ => "Candidates".to_owned(),
        };
        let position = if choices.len() > 1 { format!("{} of {}", cursor + 1, choices.len()) } else { String::new() };
        Title::new(name, !self.about_focused).and(text::line(position, theme::FAINT))
    }

    fn draw_choices(&mut self, frame: &mut Buffer, rows: &[(usize, Text)]) {
        let (cursor, is_focused) = (self.choices_in_view().1, !self.about_focused);
        let [first, end] = [cursor, cursor + 1].map(|choice| rows.partition_point(|(number, _)| *number < choice));
        let pane = &mut self.candidates.pane;
        pane.top = pane.top.max(end.saturating_sub(pane.height())).min(first);
        pane.rows(frame, rows.len(), |frame, row, cells| {
            text::put(frame, pane::padded(cells), &rows[row].1);
            if (first..end).contains(&row) {
                pane::mark(frame, cells);
            }
            if row == first && is_focused {
                frame.set_style(cells, theme::SELECTED);
            }
        });
    }

    fn draw_sites(&mut self, frame: &mut Buffer, area: Rect, walk: &Walk, question: &Question) {
        let sites = &walk.changes[self.changes.cursor].sites;
        let state = match (&question.answer, self.given_to(question), question.suggestion()) {
            (_, Some(_), _) if sites.is_empty() => text::line("✓ Answered, and nothing is left to do", theme::GOOD),
            (Some(says), Some(_), _) => text::prose(&format!("✓ {}", gist(says)), theme::GOOD),
            (Some(says), None, _) => text::prose(&format!("✓ {}, by --answers", gist(says)), theme::GOOD),
            (None, _, Some(offer)) => text::prose(&format!("Suggested: {}", gist(&offer.says)), theme::CAUTION),
            (None, _, None) => text::line(format!("{}, and no answer yet", count(sites.len(), "site")), theme::PLAIN),
        };
        let counts = tally(&walk.plan, sites);
        let left = text::keep_start(state, usize::from(area.width).saturating_sub(counts.width() + 10));
        self.body.frame(frame, area, Title { left, right: counts, focused: false });
        let Some(preview) = &self.preview else { return };
        if !std::mem::replace(&mut self.scrolled, true) {
            (self.body.top, self.body.left) = (0, 0);
        }
        draw_code(frame, &mut self.body, &preview.hunks, "`PgDn` `PgUp`");
    }

    pub(super) fn question_hints(&self, question: &Question) -> Vec<Hint> {
        let pointed = self.choices.get(self.candidates.cursor);
        let is_answer =
            |choice: &Candidate| question.answer.as_ref().is_some_and(|it| names_the_same(it, &choice.says));
        let has_rewrites = self.walk.as_ref().is_some_and(|walk| !walk.rewritable(&question.sites).is_empty());
        let (topic, is_flag) = (question.topic, question.subject.is_flag());
        let has_values = !question.subject.values.is_empty() && !is_flag && topic != Topic::Required;
        let hints = [
            (has_rewrites, Action::Accept, "accept all"),
            (pointed.is_some_and(|choice| !is_answer(choice)), Action::Open, "choose"),
            (self.given_to(question).is_some(), Action::StepBack, "take back"),
            (is_flag && pointed.is_some_and(|choice| choice.subject.is_flag()), Action::Negate, "negate"),
            (has_values, Action::Values, "map values"),
            (topic == Topic::Required, Action::Values, "type a value"),
            (topic != Topic::Required, Action::Search, "search"),
            (matches!(topic, Topic::Field | Topic::Values), Action::Drop, "drop"),
            (true, Action::Skip, "skip"),
            (topic != Topic::Required, Action::Leave, "leave a note"),
            (true, Action::Right, "each site"),
            (true, Action::Back, "summary"),
        ];
        applying(hints)
    }

    pub fn draw_prompt(&self, frame: &mut Buffer, area: Rect) {
        let Some(Typing { wanted, prompt, .. }) = &self.typing else { return };
        let (choose, cancel) = (("↑↓ Enter", "choose"), ("Esc", "cancel"));
        let (label, keys) = match wanted {
            Wanted::Search => ("/".to_owned(), vec![choose, cancel]),
            Wanted::Value => ("Value: ".to_owned(), vec![("Enter", "set"), cancel]),
            Wanted::Mapping(mapping) => {
                let old = mapping.waiting.first().map(Value::to_string).unwrap_or_default();
                (format!("{old} becomes: "), vec![choose, ("Tab", "leave"), cancel])
            }
            Wanted::Note => ("Tell the reader: ".to_owned(), vec![("Enter", "keep"), cancel]),
            Wanted::FileName => ("Save in the project as: ".to_owned(), vec![("Enter", "save"), cancel]),
        };
        prompt.draw(frame, area, &label, &chrome::keys_line(&keys));
    }
}
