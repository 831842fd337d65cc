//! The prompt in which a CEL rule is tried at the selected field.

use std::sync::{Arc, LazyLock};

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::chrome::keys_line;
use super::context::{Context, last_part};
use super::event::{Effect, Event, Lane};
use super::keymap;
use super::paint::pane::{self, Pane, Title};
use super::paint::text::{self, Text};
use super::paint::theme;
use super::problems::{sign_of, style_of};
use super::prompt::Prompt;
use crate::check::{Finding, Focus, Outcome, Trial, Workbench, grouped};
use crate::rules::Level;

/// Made by the first job that needs it.
pub type Bench = LazyLock<Option<Workbench>, Box<dyn FnOnce() -> Option<Workbench> + Send>>;

pub struct RulePrompt {
    place: String,
    bench: Arc<Bench>,
    prompt: Prompt,
    /// With the rule that it is about.
    trial: (String, Trial),
    pane: Pane,
}

impl RulePrompt {
    pub fn new(place: String, bench: Bench, context: &mut Context) -> Self {
        let (prompt, trial, pane) = Default::default();
        let opened = Self { place, bench: Arc::new(bench), prompt, trial, pane };
        opened.ask(context);
        opened
    }

    fn ask(&self, context: &mut Context) {
        let (bench, rule, cursor) = (Arc::clone(&self.bench), self.prompt.text().to_owned(), self.prompt.cursor());
        context.start(Lane::Trial, move || {
            let bench: &Option<Workbench> = &bench;
            Event::Tried(bench.as_ref().map(|bench| Box::new((rule.clone(), bench.trial(&rule, cursor)))))
        });
    }

    pub fn take(&mut self, trial: (String, Trial)) {
        self.trial = trial;
    }

    pub fn is_waiting(&self) -> bool {
        self.trial.0 != self.prompt.text()
    }

    pub fn paste(&mut self, pasted: &str, context: &mut Context) {
        self.prompt.paste(&pasted.replace('\n', " "));
        self.ask(context);
    }

    /// Says whether the prompt stays open.
    pub fn press(&mut self, key: KeyEvent, context: &mut Context) -> bool {
        // A string of JSON is one of YAML and of Go too.
        let quoted = serde_json::Value::from(self.prompt.text().trim());
        let (copied, what) = match key.code {
            KeyCode::Esc => return false,
            KeyCode::Enter => (format!("- rule: {quoted}\n"), "YAML"),
            KeyCode::Char('g') if keymap::is_control(key) => {
                (format!("// +kubebuilder:validation:XValidation:rule={quoted}\n"), "a Go marker")
            }
            KeyCode::Tab => {
                self.paste(&self.completion(), context);
                return true;
            }
            _ => {
                self.prompt.press(key);
                self.ask(context);
                return true;
            }
        };
        if quoted != "" {
            context.say_in(theme::GOOD, format!("Copied the rule as {what}"));
            context.effects.push(Effect::Copy(copied));
        }
        false
    }

    /// What all the completions go on with.
    fn completion(&self) -> String {
        let Trial { completions, typed, .. } = &self.trial.1;
        let Some(first) = completions.first().filter(|_| !self.is_waiting()) else { return String::new() };
        let is_shared = |end: &usize| completions.iter().all(|name| name.starts_with(&first[..*end]));
        first[*typed..(*typed..=first.len()).rfind(is_shared).unwrap_or(*typed)].to_owned()
    }

    fn fault(&self, finding: &Finding) -> Vec<Text> {
        let culprit = if let Focus::Within(span) = &finding.focus { self.trial.0.get(span.clone()) } else { None };
        let at = culprit.filter(|part| !part.is_empty()).map_or(String::new(), |part| format!(", at `{part}`"));
        let message = text::prose(&format!(" {}{at}", finding.message), theme::PLAIN);
        let fix = |hint: &String| text::join(text::line("  fix: ", theme::GOOD), text::prose(hint, theme::PLAIN));
        [text::join(sign_of(finding.level), message)].into_iter().chain(finding.hint.as_ref().map(fix)).collect()
    }

    fn rows(&self, width: usize) -> Vec<Text> {
        let (rule, trial) = &self.trial;
        let mut rows = Vec::new();
        if rule.is_empty() {
            rows.push(text::prose("Write a condition on `self`, and for an update on `oldSelf`.", theme::FAINT));
        }
        rows.extend(trial.faults.iter().flat_map(|finding| self.fault(finding)));
        if let Some((cost, budget)) = trial.cost.filter(|(cost, budget)| cost <= budget) {
            rows.push(text::line(format!("✓ Costs {} of {}", grouped(cost), grouped(budget)), theme::GOOD));
        }
        if trial.cost.is_some() && trial.outcomes.is_empty() {
            rows.push(text::prose("No example of this kind; `watch --examples` takes some.", theme::FAINT));
        }
        let mut outcomes: Vec<_> = trial.outcomes.iter().collect();
        outcomes.sort_by_key(|(_, outcome)| !matches!(outcome, Outcome::Refused(_)));
        rows.extend(outcomes.into_iter().map(|(name, outcome)| {
            let (sign, style, verdict) = match outcome {
                Outcome::Holds => ("✓", theme::GOOD, "holds"),
                Outcome::Refused(finding) if finding.rule == "cel-failed" => ("✗", theme::BAD, "fails"),
                Outcome::Refused(finding) => {
                    (if finding.level == Level::Error { "✗" } else { "!" }, style_of(finding.level), &*finding.message)
                }
                Outcome::Absent => ("·", theme::FAINT, "has no value here"),
                Outcome::NoOldValue => ("·", theme::FAINT, "not run: it has no old value"),
            };
            text::join(text::line(format!("{sign} {}  ", last_part(name)), style), text::prose(verdict, theme::PLAIN))
        }));
        let fields = text::keep_start(text::line(trial.completions.join("  "), theme::CODE), width);
        [Text::default(), fields].into_iter().chain(rows.iter().flat_map(|row| text::wrap(row, width, 2))).collect()
    }

    pub fn draw(&mut self, frame: &mut Buffer, area: Rect) {
        let place = pane::popup(frame, area, area.width.saturating_sub(4).min(110), 16);
        self.pane.frame(frame, place, Title::new(format!("Try a rule at {}", self.place), true));
        let rows = self.rows(self.pane.text_width());
        self.pane.lines(frame, &rows);
        let keys = [("Tab", "complete"), ("Enter", "copy as YAML"), ("Ctrl-g", "as a marker"), ("Esc", "close")];
        self.pane.footnote(frame, &keys_line(&keys));
        if let Some(first) = place.inner(ratatui::layout::Margin::new(2, 1)).rows().next() {
            self.prompt.draw(frame, first, "rule: ", &Text::default());
        }
    }
}
