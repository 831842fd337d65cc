//! Each stage of the walkthrough, drawn.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;

use super::ending::saved_sentence;
use super::preview::place;
use super::walk::{Change, Decision, Walk};
use super::{MigrateScreen, Stage};
use crate::doc::count;
use crate::error::Error;
use crate::left_out;
use crate::migrate::{Plan, Safety, SiteId};
use crate::tui::chrome::Hint;
use crate::tui::keymap::Action;
use crate::tui::paint::hunks::Hunks;
use crate::tui::paint::pane::{self, Title};
use crate::tui::paint::text::{self, Text};
use crate::tui::paint::{code, theme};

const LABEL_COLUMN: usize = 8;
/// The width from which each sample has its sentence beside it.
const SAMPLES_BESIDE_WORDS: usize = 110;
const PROGRESS_CELLS: usize = 20;

fn style_of(safety: Safety) -> Style {
    [theme::GOOD, theme::CAUTION, theme::BAD][safety as usize]
}

/// "3 safe · 1 manual".
pub fn tally(plan: &Plan, sites: &[SiteId]) -> Text {
    text::dotted([Safety::Safe, Safety::Review, Safety::Manual].map(|safety| {
        match sites.iter().filter(|&&id| plan.sites[id].safety == safety).count() {
            0 => Text::default(),
            number => text::line(format!("{number} {}", safety.name()), style_of(safety)),
        }
    }))
}

/// A tick if all of `sites` are accepted, a dash if all are decided otherwise, a dot if some are decided.
fn state_of(walk: &Walk, sites: &[SiteId]) -> Text {
    let decisions = || sites.iter().map(|&id| walk.decision(id));
    match () {
        () if decisions().all(|one| one == Some(Decision::Accepted)) => text::line("✓ ", theme::GOOD),
        () if decisions().all(|one| one == Some(Decision::Skipped)) => text::line("– ", theme::FAINT),
        () if decisions().any(|one| one.is_some()) => text::line("• ", theme::ACCENT),
        () => text::line("  ", theme::PLAIN),
    }
}

fn signed(sign: &str, style: Style, sentence: &str) -> Text {
    text::join(text::line(format!("{sign} "), style.bold()), text::prose(sentence, theme::PLAIN))
}

fn error_sentences(error: &Error) -> Vec<Text> {
    let hint = error.hint.iter().map(|hint| signed(" ", theme::PLAIN, hint));
    [signed("✗", theme::BAD, text::bounded(&error.headline()))].into_iter().chain(hint).collect()
}

fn progress(at: usize, total: usize) -> Text {
    let done = (at + 1) * PROGRESS_CELLS / total.max(1);
    let rest = text::line("─".repeat(PROGRESS_CELLS.saturating_sub(done)), theme::FAINT);
    text::join(text::line("━".repeat(done), theme::ACCENT), rest)
}

impl MigrateScreen {
    pub fn draw(&mut self, frame: &mut Buffer, area: Rect) {
        [&mut self.about, &mut self.body, &mut self.changes.pane, &mut self.choice.pane, &mut self.candidates.pane]
            .into_iter()
            .for_each(|one| one.hide());
        let area = self.draw_refusal(frame, area);
        let walk = self.walk.take();
        match (self.stage, &walk) {
            (Stage::Choose, _) => self.draw_choice(frame, area),
            (Stage::Site, Some(walk)) => self.draw_site(frame, area, walk),
            (Stage::Question, Some(walk)) => self.draw_question(frame, area, walk),
            (Stage::Confirm, Some(walk)) => self.draw_confirmation(frame, area, walk),
            _ => self.draw_summary(frame, area, walk.as_ref()),
        }
        self.walk = walk;
    }

    /// Draws it at the bottom, by the keys that led to it, and gives what is left above.
    fn draw_refusal(&self, frame: &mut Buffer, area: Rect) -> Rect {
        let Some(error) = &self.refusal else { return area };
        let width = usize::from(area.width).saturating_sub(2);
        let rows: Vec<Text> = error_sentences(error).iter().flat_map(|one| text::wrap(one, width, 2)).collect();
        let height = rows.len().min(usize::from(area.height) / 3) as u16;
        let [rest, own] = area.layout(&Layout::vertical([Fill(1), Length(height)]));
        rows.iter().zip(own.rows()).for_each(|(row, cells)| text::put(frame, pane::padded(cells), row));
        rest
    }

    /// Draws the pane of words as high as they need, and gives what is left below it.
    fn draw_about(&mut self, frame: &mut Buffer, area: Rect, title: Title, rows: &[Text]) -> Rect {
        let most = if self.about_focused { area.height.saturating_sub(4) } else { area.height / 2 };
        let height = (rows.len() + 2).min(most.into()) as u16;
        let [about, rest] = area.layout(&Layout::vertical([Length(height), Fill(1)]));
        self.about.frame(frame, about, Title { focused: self.about_focused, ..title });
        self.about.lines(frame, rows);
        rest
    }

    fn draw_choice(&mut self, frame: &mut Buffer, area: Rect) {
        let width = usize::from(area.width).saturating_sub(4);
        let words = "`schemaview migrate` compares two versions of a schema, finds the code that the changes affect, and \
                     rewrites it with you. Choose a sample; it is a scratch copy, so try anything.";
        let rows = text::wrap(&text::prose(words, theme::PLAIN), width, 0);
        let rest = self.draw_about(frame, area, Title::new("Try a migration", false), &rows);
        self.choice.pane.frame(frame, rest, Title::new("Samples", true));
        let migrations = &self.migrations;
        let column = migrations.iter().map(|one| one.title.len()).max().unwrap_or(0);
        self.choice.rows(frame, migrations.len(), true, |number| {
            let title = text::line(format!("{:<column$}  ", migrations[number].title), theme::STRONG);
            let about = Some(migrations[number].about.as_str()).filter(|_| width >= SAMPLES_BESIDE_WORDS);
            (text::join(title, text::line(about.unwrap_or_default(), theme::FAINT)), Text::default())
        });
        if width < SAMPLES_BESIDE_WORDS {
            self.choice.pane.footnote(frame, &text::line(format!(" {} ", self.migration().about), theme::PLAIN));
        }
    }

    /// The offer to save the answers, or where they are.
    fn saving_sentence(&self) -> Option<Text> {
        if self.has_unsaved_answers() {
            return Some(signed("→", theme::KEYWORD, "`s` saves your answers, and `--answers FILE` replays them."));
        }
        let path = &self.saved.as_ref()?.path;
        // The demo's folder is gone when the program ends.
        let shown = path.strip_prefix(&self.migration().folder).ok().filter(|_| self.migrations.len() > 1);
        Some(signed("✓", theme::GOOD, &saved_sentence(&shown.unwrap_or(path).to_string_lossy())))
    }

    fn summary_sentences(&self, walk: Option<&Walk>) -> Vec<Text> {
        let mut sentences = self.error.as_ref().map(error_sentences).unwrap_or_default();
        sentences.extend(self.written_sentence().map(|written| signed("✓", theme::GOOD, &written)));
        sentences.extend(self.saving_sentence());
        let Some(Walk { plan, order, changes, .. }) = walk else {
            sentences.extend(self.planning.map(|_| text::line("Reading the project…", theme::FAINT)));
            return sentences;
        };
        let mut files: Vec<_> = plan.sites.iter().map(|site| site.file).collect();
        files.dedup();
        let found = match (order.len(), self.written.last()) {
            (0, _) if !plan.unread.is_empty() => "No site in the files that could be read".to_owned(),
            (0, None) => "Nothing to migrate".to_owned(),
            (0, Some(_)) => "Nothing is left to do".to_owned(),
            (sites, written) => format!(
                "{}{} in {}, from {}",
                if written.is_some() { "Left to do: " } else { "" },
                count(sites, "site"),
                count(files.len(), "file"),
                count(changes.len(), "change")
            ),
        };
        let dismissed = if plan.dismissed > 0 { format!("{} dismissed", plan.dismissed) } else { String::new() };
        let read = format!("{} read", count(plan.files_read(), "file"));
        let parts =
            [text::line(found, theme::STRONG), text::line(read, theme::FAINT), text::line(dismissed, theme::FAINT)];
        sentences.push(text::dotted(parts));
        let open: Vec<&Change> = changes.iter().filter(|change| change.is_open_question()).collect();
        if !open.is_empty() {
            let sites = count(open.iter().map(|change| change.sites.len()).sum(), "site");
            let words = format!("{}, behind {sites}. `c` goes to answer.", count(open.len(), "open question"));
            sentences.push(signed("?", theme::KEYWORD, &words));
        }
        for unread in &plan.unread {
            let line = unread.line.map(|line| format!(":{line}")).unwrap_or_default();
            sentences.push(signed("✗", theme::BAD, &format!("Not read: {}{line}: {}", unread.path, unread.reason)));
        }
        sentences.extend(left_out::summary(&plan.project.left_out).map(|line| text::prose(&line, theme::FAINT)));
        sentences.extend(plan.advice().iter().map(|advice| signed("→", theme::KEYWORD, advice)));
        sentences
    }

    fn draw_summary(&mut self, frame: &mut Buffer, area: Rect, walk: Option<&Walk>) {
        let width = usize::from(area.width).saturating_sub(4);
        let rows: Vec<Text> = self.summary_sentences(walk).iter().flat_map(|one| text::wrap(one, width, 2)).collect();
        let title = Title::new(&self.migration().title, false);
        let Some(walk) = walk.filter(|walk| !walk.changes.is_empty()) else {
            self.about.frame(frame, area, title);
            return self.about.lines(frame, &rows);
        };
        let plan = &walk.plan;
        let rest = self.draw_about(frame, area, title.and(tally(plan, &walk.order)), &rows);
        let height = (walk.changes.len() + 2).min(usize::from(rest.height) * 3 / 5) as u16;
        let [changes, sites] = rest.layout(&Layout::vertical([Length(height), Fill(1)]));
        let accepted = Some(walk.accepted().len()).filter(|accepted| *accepted > 0);
        let accepted = text::line(accepted.map(|number| format!("{number} accepted")).unwrap_or_default(), theme::GOOD);
        self.changes.pane.frame(frame, changes, Title::new("By change", !self.about_focused).and(accepted));
        self.changes.rows(frame, walk.changes.len(), !self.about_focused, |number| {
            let change @ Change { cause, sites, .. } = &walk.changes[number];
            let is_asking = change.is_open_question() && sites.iter().any(|&id| walk.decision(id).is_none());
            let state = if is_asking { text::line("? ", theme::KEYWORD.bold()) } else { state_of(walk, sites) };
            let counts = tally(plan, sites);
            let summary = text::join(state, text::prose(&cause.summary, theme::PLAIN));
            (text::keep_start(summary, width.saturating_sub(counts.width() + 1)), counts)
        });

        let Change { cause, sites: of_change, .. } = &walk.changes[self.changes.cursor];
        self.body.frame(frame, sites, Title::new(count(of_change.len(), "site"), false));
        let mut rows = text::wrap(&text::prose(&cause.summary, theme::STRONG), width, 0);
        for &id in of_change.iter().take(self.body.top + 2 * self.body.height()) {
            let (site, file) = (&plan.sites[id], plan.file(&plan.sites[id]));
            // Colouring takes a parse, so it is for the rows in view.
            let code = match (self.body.top.saturating_sub(self.body.height())..self.body.top + self.body.height())
                .contains(&rows.len())
            {
                true => code::line(file.language, file.excerpt(site.span.start)),
                false => text::styled(file.excerpt(site.span.start), theme::PLAIN, &[]),
            };
            let at = text::line(format!("{}  ", place(plan, site)), style_of(site.safety));
            rows.push(text::join(text::join(state_of(walk, &[id]), at), code));
            if site.safety != Safety::Safe {
                rows.extend(text::labelled("", 3, text::prose(&site.message, theme::FAINT), width));
            }
        }
        self.body.lines(frame, &rows);
    }

    fn draw_site(&mut self, frame: &mut Buffer, area: Rect, walk: &Walk) {
        let Some(id) = walk.current() else { return };
        let (plan, site) = (&walk.plan, &walk.plan.sites[id]);
        let others = plan.group(id).iter().filter(|&&other| other != id).map(|&other| place(plan, &plan.sites[other]));
        let held_back = self.preview.iter().flat_map(|preview| &preview.held_back).cloned();
        let parts = [
            ("Change", site.cause.summary.clone(), theme::STRONG),
            ("Why here", site.why.clone(), theme::PLAIN),
            (["Edit", "Check", "To do"][site.safety as usize], site.message.clone(), theme::PLAIN),
            ("With", others.collect::<Vec<_>>().join(", "), theme::PLAIN),
            ("Held", held_back.collect::<Vec<_>>().join("; "), theme::BAD),
        ];
        let width = usize::from(area.width).saturating_sub(4);
        let parts = parts.iter().filter(|(_, words, _)| !words.is_empty());
        let rows: Vec<Text> = parts
            .flat_map(|(label, words, style)| {
                text::labelled(label, LABEL_COLUMN + 1, text::prose(words, *style), width)
            })
            .collect();
        let decision = match walk.decision(id) {
            Some(Decision::Accepted) => text::line("✓ accepted", theme::GOOD),
            Some(Decision::Skipped) => text::line("skipped", theme::FAINT),
            None => Text::default(),
        };
        let position = text::line(format!("{} of {}", walk.at + 1, walk.order.len()), theme::STRONG);
        let safety = text::line(site.safety.name(), style_of(site.safety).bold());
        let left = text::dotted([position, safety, text::line(site.recipe.id(), theme::FAINT), decision]);
        let rest = self.draw_about(
            frame,
            area,
            Title { left, right: progress(walk.at, walk.order.len()), focused: false },
            &rows,
        );

        let title = Title::new(place(plan, site), !self.about_focused);
        let Some(preview) = &self.preview else { return self.body.frame(frame, rest, title) };
        let hunks = &preview.hunks;
        self.body.frame(frame, rest, if preview.files.is_empty() { title } else { title.and(hunks.counts()) });
        if !std::mem::replace(&mut self.scrolled, true) {
            let first = preview.files.iter().find(|(path, _)| *path == plan.file(site).path).map_or(0, |(_, row)| *row);
            let own = (first..hunks.rows.len()).find(|&row| hunks.old_lines[row] >= plan.line(site)).unwrap_or(first);
            (self.body.top, self.body.left) = (own.saturating_sub(self.body.height() / 3), 0);
        }
        draw_code(frame, &mut self.body, hunks, "`j` `k`");
    }

    fn draw_confirmation(&mut self, frame: &mut Buffer, area: Rect, walk: &Walk) {
        let accepted = walk.accepted();
        let rest: Vec<SiteId> =
            walk.order.iter().copied().filter(|&id| walk.decision(id) != Some(Decision::Accepted)).collect();
        let question = match &self.preview {
            _ if accepted.is_empty() => "Nothing is accepted, so there is nothing to write.".to_owned(),
            Some(preview) => {
                format!(
                    "Write {} to {}? `y` writes, `n` goes back.",
                    count(preview.applied, "site"),
                    count(preview.files.len(), "file")
                )
            }
            None => "Working out the edits…".to_owned(),
        };
        let mut sentences = vec![text::prose(&question, theme::STRONG)];
        if !rest.is_empty() {
            sentences.push(text::join(text::line("Left as they are: ", theme::PLAIN), tally(&walk.plan, &rest)));
        }
        sentences
            .extend(self.preview.iter().flat_map(|preview| &preview.held_back).map(|why| signed("✗", theme::BAD, why)));
        sentences.extend(self.saving_sentence());
        let rows = text::wrap_all(&sentences, usize::from(area.width).saturating_sub(4));
        let below = self.draw_about(frame, area, Title::new("Confirm", false), &rows);
        let files = self.preview.iter().flat_map(|preview| &preview.files).map(|(path, _)| path.as_str());
        let files: Vec<&str> = files.collect();
        let title = Title::new(if let [only] = files[..] { only } else { "All edits" }, !self.about_focused);
        let Some(preview) = &self.preview else { return self.body.frame(frame, below, title) };
        self.body.frame(frame, below, title.and(preview.hunks.counts()));
        if !std::mem::replace(&mut self.scrolled, true) {
            (self.body.top, self.body.left) = (0, 0);
        }
        draw_code(frame, &mut self.body, &preview.hunks, "`j` `k`");
    }

    pub fn hints(&self) -> Vec<Hint> {
        let Some(walk) = self.walk.as_ref().filter(|_| self.stage != Stage::Choose) else {
            return Vec::from_iter((self.stage == Stage::Choose).then_some((Action::Open, "choose")));
        };
        let is_manual = walk.current().is_some_and(|id| walk.plan.sites[id].safety == Safety::Manual);
        let is_asked = walk.changes.get(self.change_in_view()).is_some_and(|change| change.question.is_some());
        let (has_sites, has_questions) = (!walk.order.is_empty(), walk.changes.iter().any(Change::is_open_question));
        let save = (self.has_unsaved_answers(), Action::Save, "save answers");
        let hints = match (self.stage, self.question()) {
            _ if self.is_writing => Vec::new(),
            (Stage::Question, Some(question)) => return self.question_hints(&question),
            (Stage::Site, _) => vec![
                (!is_manual, Action::Accept, "accept"),
                (true, Action::Skip, if is_manual { "next" } else { "skip" }),
                (is_asked, Action::Question, "question"),
                (!is_manual, Action::AcceptChange, "all of change"),
                (true, Action::Edit, "edit"),
                (true, Action::StepBack, "back"),
                (true, Action::Finish, "finish"),
                (true, Action::Back, "summary"),
            ],
            (Stage::Confirm, _) => {
                vec![
                    (true, Action::Accept, "write"),
                    (true, Action::Skip, "not yet"),
                    save,
                    (true, Action::StepBack, "back"),
                ]
            }
            _ => vec![
                (!walk.changes.is_empty(), Action::Open, if is_asked { "answer" } else { "walk through" }),
                (self.unwritten() > 0, Action::Finish, "write"),
                save,
                (!self.written.is_empty() && self.migration().can_verify, Action::Verify, "verify"),
                (!self.written.is_empty(), Action::Undo, "undo"),
                (has_questions && !is_asked, Action::Question, "questions"),
                (has_sites, Action::AcceptSafe, "accept all safe"),
                (has_sites, Action::AcceptChange, "accept change"),
                (has_sites, Action::Edit, "edit"),
                (self.migrations.len() > 1, Action::Back, "samples"),
            ],
        };
        applying(hints)
    }
}

/// The hints whose condition holds.
pub fn applying(hints: impl IntoIterator<Item = (bool, Action, &'static str)>) -> Vec<Hint> {
    hints.into_iter().filter(|(applies, ..)| *applies).map(|(_, action, label)| (action, label)).collect()
}

/// Long lines are wrapped: an edit must not be accepted unseen. `keys` are those that scroll.
pub fn draw_code(frame: &mut Buffer, pane: &mut pane::Pane, hunks: &Hunks, keys: &str) {
    const GUTTER: usize = 7;
    let wrapped = |row: &Text| text::wrap(row, pane.text_width(), GUTTER + 2);
    let tail: usize = hunks.rows.iter().rev().take(pane.height()).map(|row| wrapped(row).len() - 1).sum();
    let total = hunks.rows.len() + tail;
    let top = pane.top.min(total.saturating_sub(pane.height()));
    let numbered = |(number, row)| wrapped(row).into_iter().map(move |part| (number, part));
    let rows: Vec<_> = hunks.rows.iter().enumerate().skip(top).take(pane.height()).flat_map(numbered).collect();
    let end = rows.get(pane.height()).map_or(top + pane.height(), |(number, _)| *number);
    let unseen = hunks.changed.iter().filter(|row| !(top..end).contains(row)).count();
    if unseen > 0 {
        pane.footnote(
            frame,
            &text::prose(&format!(" {} out of view: {keys} scroll ", count(unseen, "changed line")), theme::CAUTION),
        );
    }
    let mut rows = rows.iter().map(|(_, row)| row);
    pane.rows(frame, total, |frame, _, cells| {
        rows.next().into_iter().for_each(|row| text::put(frame, pane::padded(cells), row))
    });
}
