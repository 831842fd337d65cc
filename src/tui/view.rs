//! `view`: the state as a frame. It notes only where it put things, for the mouse and the paging keys.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::app::{App, Overlay, Screen};
use super::chrome::{self, Hint, Tab};
use super::context::last_part;
use super::keymap::{Action, Scope};
use super::paint::pane::{self, Pane, Title};
use super::paint::text::{self, Text};
use super::paint::theme;
use super::problems;

const NO_SCHEMAS: &str = "No schemas here. Give a file or a folder of CRDs, a Terraform dump or a Pulumi schema, \
    or take the tour with `schemaview --demo`.";
const COPY_HINTS: &[Hint] = &[
    (Action::CopyPath, "path"),
    (Action::CopySelector, "selector"),
    (Action::CopyExample, "example"),
    (Action::CopyType, "type"),
    (Action::CopySource, "raw schema"),
];
const PANE_HINTS: &[Hint] =
    &[(Action::SwitchRaw, "raw schema"), (Action::SwitchTypes, "types"), (Action::SwitchDetails, "details")];

impl App {
    pub fn view(&mut self, frame: &mut Buffer) {
        let banner = self.banner(usize::from(frame.area.width).saturating_sub(2));
        let chrome = u16::from(frame.area.height >= 6);
        let rows = [Length(chrome), Length(banner.len() as u16 * chrome), Fill(1), Length(chrome)];
        let [header, banner_area, body, footer] = frame.area.layout(&Layout::vertical(rows));
        self.draw_header(frame, header);
        banner.iter().zip(banner_area.rows()).for_each(|(line, cells)| text::put(frame, pane::padded(cells), line));
        match (self.screen, self.changes.on(self.screen), &mut self.migrate) {
            (Screen::Browse, ..) if self.context.edition.catalog.entries().is_empty() => self.draw_nothing(frame, body),
            (Screen::Browse, ..) => self.browser.draw(frame, body, &self.context),
            (Screen::Problems, ..) => self.problems.draw(frame, body, &self.context),
            (_, Some(changes), _) => changes.draw(frame, body, &self.context),
            (Screen::Migrate, _, Some(migrate)) => migrate.draw(frame, body),
            _ => {}
        }
        self.draw_footer(frame, pane::padded(footer));
        match &mut self.overlay {
            Some(Overlay::Help(pane)) => chrome::help(frame, frame.area, pane, self.screen.scope()),
            Some(Overlay::Export(menu)) => menu.draw(frame, body),
            Some(Overlay::Rule(prompt)) => prompt.draw(frame, body),
            Some(Overlay::Menu(_)) | None => {}
        }
    }

    fn draw_header(&mut self, frame: &mut Buffer, area: Rect) {
        let screens: Vec<Screen> = Screen::ALL.into_iter().filter(|screen| self.has(*screen)).collect();
        let tab = |&screen: &Screen| {
            let (name, badge) = (screen.title(), self.badge(screen));
            Tab { number: screen as usize + 1, name, badge, active: screen == self.screen }
        };
        let state = match (self.doing(), &self.sources.watching) {
            (Some(doing), _) => chrome::spinner(self.ticks, &doing),
            (None, Ok(true)) => text::line("watching", theme::GOOD),
            (None, Ok(false)) => Text::default(),
            (None, Err(_)) => text::line("not watching", theme::CAUTION),
        };
        let columns = chrome::header(frame, area, &self.title, &screens.iter().map(tab).collect::<Vec<_>>(), &state);
        self.tabs = screens.into_iter().zip(columns).collect();
    }

    fn badge(&self, screen: Screen) -> Text {
        let counted =
            |number: usize, style| if number == 0 { Text::default() } else { text::line(number.to_string(), style) };
        let problems = &self.context.problems;
        match (screen, &self.changes.of_sources, &self.migrate) {
            (Screen::Problems, ..) => {
                counted(problems.len(), problems.first().map_or(theme::PLAIN, |one| problems::style_of(one.level)))
            }
            (Screen::Changes, Some(changes), _) => changes.badge(),
            (Screen::Versions, ..) => self.changes.of_versions.as_ref().map(|it| it.screen.badge()).unwrap_or_default(),
            (Screen::Migrate, _, Some(migrate)) => counted(migrate.sites().unwrap_or(0), theme::KEYWORD),
            _ => Text::default(),
        }
    }

    /// What must not be missed: that the screen is not what is on the disk. Or, in the demo, where to go next.
    fn banner(&self, width: usize) -> Vec<Text> {
        let mut unreadable = self.sources.unreadable();
        let banner = match (unreadable.next(), &self.sources.watching) {
            (Some((error, stale)), _) => {
                let file = last_part(error.file.as_deref().unwrap_or_default());
                let more =
                    Some(unreadable.count()).filter(|more| *more > 0).map(|more| format!("{more} more in Problems"));
                text::dotted([
                    text::prose(
                        &format!("✗ {}", text::bounded(&error.clone().in_file(file).headline())),
                        theme::BAD.bold(),
                    ),
                    text::line(if stale { "showing the last good version" } else { "" }, theme::CAUTION),
                    text::line(more.unwrap_or_default(), theme::CAUTION),
                ])
            }
            (None, Err(error)) => {
                text::line(format!("! {}. {}", error.cause, error.hint.as_deref().unwrap_or_default()), theme::CAUTION)
            }
            _ if self.context.scratch.is_some() && self.screen == Screen::Browse => text::prose(
                "Samples in a scratch folder. Press `4` to try a migration, `3` for its changes.",
                theme::FAINT,
            ),
            _ => return Vec::new(),
        };
        text::wrap(&banner, width, 2).into_iter().take(2).collect()
    }

    fn draw_nothing(&mut self, frame: &mut Buffer, area: Rect) {
        if self.sources.progress.is_none() && self.sources.unreadable().next().is_some() {
            return self.problems.draw(frame, area, &self.context);
        }
        let notice = match self.sources.progress {
            Some(_) => chrome::spinner(self.ticks, &format!("Reading {}", self.title)),
            None => text::prose(NO_SCHEMAS, theme::PLAIN),
        };
        let mut pane = Pane::default();
        pane.frame(frame, area, Title::default());
        pane.notice(frame, &notice);
    }

    fn draw_footer(&mut self, frame: &mut Buffer, area: Rect) {
        if let Some(Overlay::Menu(scope)) = self.overlay {
            let (lead, hints) =
                if scope == Scope::Copy { ("Copy:  ", COPY_HINTS) } else { ("Show or hide:  ", PANE_HINTS) };
            let keys: Vec<_> = hints.iter().map(|&(action, label)| (scope.key_for(action), label)).collect();
            return text::put(frame, area, &text::join(text::line(lead, theme::STRONG), chrome::keys_line(&keys)));
        }
        let hints = match (self.screen, self.changes.on(self.screen), &self.migrate, &self.context.notice) {
            (Screen::Browse, ..) if self.browser.is_typing() => return self.browser.draw_prompt(frame, area),
            (_, Some(changes), ..) if changes.is_typing() => return changes.draw_prompt(frame, area),
            (Screen::Migrate, _, Some(migrate), _) if migrate.is_typing() => return migrate.draw_prompt(frame, area),
            (.., Some(notice)) => return text::put_ends(frame, area, notice, &chrome::keys_line(&[("?", "help")])),
            (Screen::Browse, ..) if !self.context.edition.catalog.entries().is_empty() => {
                self.browser.hints(&self.context)
            }
            (Screen::Problems, ..) if !self.context.problems.is_empty() => self.problems.hints(&self.context),
            (_, Some(changes), ..) => changes.hints(self.screen == Screen::Versions),
            (Screen::Migrate, _, Some(migrate), _) => migrate.hints(),
            _ => Vec::new(),
        };
        chrome::footer(frame, area, self.screen.scope(), &hints);
    }
}
