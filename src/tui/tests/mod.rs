//! The screens, through the real `update` and `view`.

mod browse;
mod catalogs;
mod changes;
mod examples;
mod migrate;
mod panes;
mod questions;
mod robustness;
mod watch;

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::{KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Size;
use tempfile::TempDir;

use super::event::{Effect, Event};
use super::still::Still;
use super::{Migration, Premises, Screen, Setup, keymap, picture};
use crate::check::Config;
use crate::io::feed::Wanted;
use crate::io::recheck::Checker;
use crate::io::{journal, project, source};
use crate::migrate::Options;

const DATABASE: &str = include_str!("../../../samples/crds/database.yaml");

fn sample(name: &str) -> String {
    format!("{}/samples/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn browsing(sources: &[&str]) -> Setup {
    let wanted = Wanted { sources: sources.iter().map(ToString::to_string).collect(), ..Wanted::default() };
    Setup { wanted, ..Setup::default() }
}

fn checking(sources: &[&str]) -> Setup {
    Setup { checker: Some(Checker::new(Config::default())), ..browsing(sources) }
}

fn authoring(sources: &[&str]) -> Setup {
    Setup { authoring: true, ..checking(sources) }
}

fn open(setup: Setup, width: u16, height: u16) -> Still {
    Still::new(setup, Size::new(width, height)).unwrap()
}

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("screens").tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn write(&self, name: &str, text: &str) {
        let path = PathBuf::from(self.path(name));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// From the first version of the sample provider to the second.
    fn migration(&self) -> Migration {
        self.migration_between([1, 2].map(|version| sample(&format!("providers/nimbus-{version}.pulumi.json"))))
    }

    fn migration_between(&self, sources: [String; 2]) -> Migration {
        let [old, new] = sources.map(|one| Arc::new(source::load(&[one]).unwrap()));
        let premises = Premises { old: Some(old.clone()), new: Some(new.clone()), ..Premises::default() };
        let [folder, read, written, undone] = std::array::from_fn(|_| self.0.path().to_owned());
        Migration {
            title: "shop".into(),
            about: String::new(),
            folder,
            load: Arc::new(move || Ok(premises.clone())),
            read: Arc::new(move || project::read(&read, &[])),
            plan: Arc::new(move |project, answers| {
                Ok(crate::migrate::plan(project, Some(&old), Some(&new), &Options { answers, ..Options::default() }))
            }),
            write: Arc::new(move |plan, outcome| {
                journal::write_apart(&written.join(".undo"), &written, &plan.project, &outcome.rewrites)
            }),
            undo: Arc::new(move || journal::undo_apart(&undone.join(".undo"), &undone)),
            afterwards: String::new(),
            can_verify: true,
        }
    }

    fn migrating(&self) -> Setup {
        Setup { first: Screen::Migrate, migrations: vec![self.migration()], ..Setup::default() }
    }
}

impl Still {
    fn keys(&mut self, keys: &str) -> &mut Self {
        self.press(&keymap::parse_keys(keys).unwrap());
        self
    }

    fn text(&self) -> String {
        picture::text(&self.frame)
    }

    #[track_caller]
    fn shows(&mut self, wanted: &[&str]) -> &mut Self {
        let text = self.text();
        wanted.iter().for_each(|words| assert!(text.contains(words), "no {words:?} in\n{text}"));
        self
    }

    #[track_caller]
    fn lacks(&mut self, words: &str) -> &mut Self {
        assert!(!self.text().contains(words), "{words:?} in\n{}", self.text());
        self
    }

    #[track_caller]
    fn is_at(&mut self, path: &str) -> &mut Self {
        assert_eq!(self.app.browser.address().unwrap().names.join("."), path, "in\n{}", self.text());
        self
    }

    fn reread(&mut self) -> &mut Self {
        let update = self.feed.read(&drop).unwrap();
        self.update(Event::Read(Box::new(update)));
        self
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> &mut Self {
        self.update(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
        self
    }

    #[track_caller]
    fn click_on(&mut self, words: &str) -> &mut Self {
        let text = self.text();
        let place = |(row, line): (usize, &str)| Some((line[..line.find(words)?].chars().count(), row));
        let (column, row) =
            text.lines().enumerate().find_map(place).unwrap_or_else(|| panic!("no {words:?} in\n{text}"));
        self.mouse(MouseEventKind::Down(MouseButton::Left), column as u16, row as u16)
    }

    fn entry(&self) -> String {
        self.app.browser.address().unwrap().entry
    }

    fn copied(&self) -> &str {
        let Some(Effect::Copy(text)) = self.ignored.last() else { panic!("nothing was copied") };
        text
    }

    fn edited(&self) -> (String, usize) {
        let Some(Effect::Edit { file, line }) = self.ignored.last() else { panic!("no editor was asked for") };
        (file.file_name().unwrap().to_string_lossy().into_owned(), *line)
    }

    fn has_quit(&self) -> bool {
        matches!(self.ignored.last(), Some(Effect::Quit))
    }
}

#[test]
fn the_page_of_keys_is_the_key_table() {
    let page = include_str!("../../../docs/keys.md").replace("\r\n", "\n");
    for scope in keymap::Scope::ALL {
        let rows =
            scope.bindings().iter().map(|binding| format!("| `{}` | {} |\n", binding.keys.join("` `"), binding.help));
        let table = format!("### {}\n\n| Keys | Action |\n|---|---|\n{}\n", scope.title(), rows.collect::<String>());
        assert!(page.contains(&table), "docs/keys.md should have:\n{table}");
    }
}

#[test]
fn no_key_has_two_meanings_on_a_screen() {
    for screen in Screen::ALL {
        let scopes = [screen.scope(), keymap::Scope::Moving, keymap::Scope::Everywhere];
        let mut keys: Vec<&str> =
            scopes.iter().flat_map(|scope| scope.bindings()).flat_map(|one| one.keys).copied().collect();
        keys.sort_unstable();
        assert_eq!(keys.windows(2).find(|pair| pair[0] == pair[1]), None);
    }
}
