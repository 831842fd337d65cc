//! The one catalogue of checks, change kinds and recipes. It feeds `rules`, the screens and `docs/rules.md`.

use std::fmt::Write;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// One check, change kind or recipe.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    /// One line, without a full stop.
    pub title: String,
    /// How much a check's finding weighs by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    /// Markdown paragraphs that also read well as plain text.
    pub explanation: String,
    /// The language of the examples, as a Markdown fence names it.
    #[serde(default = "yaml")]
    pub language: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrong: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// An address to read more at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
}

fn yaml() -> String {
    "yaml".to_owned()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Level::Error => "error",
            Level::Warning => "warning",
        }
    }
}

/// An id is unique within its category; a recipe may be named after the change that it migrates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    Check,
    Change,
    Recipe,
}

static CHECKS: LazyLock<Vec<Rule>> =
    LazyLock::new(|| read(&[include_str!("../assets/rules/checks.yaml"), include_str!("../assets/rules/cel.yaml")]));
static CHANGES: LazyLock<Vec<Rule>> = LazyLock::new(|| read(&[include_str!("../assets/rules/changes.yaml")]));
static RECIPES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    read(&[include_str!("../assets/rules/recipes.yaml"), include_str!("../assets/rules/api-recipes.yaml")])
});

fn read(files: &[&str]) -> Vec<Rule> {
    let parse = |text: &&str| serde_yaml::from_str::<Vec<Rule>>(text).expect("the embedded catalogue is well formed");
    files.iter().flat_map(parse).collect()
}

impl Category {
    pub const ALL: [Category; 3] = [Category::Check, Category::Change, Category::Recipe];

    pub fn rules(self) -> &'static [Rule] {
        match self {
            Category::Check => &CHECKS,
            Category::Change => &CHANGES,
            Category::Recipe => &RECIPES,
        }
    }

    pub fn find(self, id: &str) -> Option<&'static Rule> {
        self.rules().iter().find(|rule| rule.id.eq_ignore_ascii_case(id))
    }

    pub fn heading(self) -> &'static str {
        match self {
            Category::Check => "Checks",
            Category::Change => "Change kinds",
            Category::Recipe => "Recipes",
        }
    }

    /// The commands that report rules of this category.
    pub fn commands(self) -> &'static str {
        match self {
            Category::Check => "`check` and `validate`",
            Category::Change => "`diff`",
            Category::Recipe => "`migrate`",
        }
    }
}

impl Rule {
    /// The examples that the rule has, each with its caption.
    pub fn examples(&self) -> impl Iterator<Item = (&'static str, &str)> {
        [("Wrong", &self.wrong), ("Right", &self.right), ("Before", &self.before), ("After", &self.after)]
            .into_iter()
            .filter_map(|(caption, text)| Some((caption, text.as_deref()?.trim_end())))
    }

    /// For a terminal.
    pub fn text(&self, category: Category) -> String {
        let level = self.level.map(|level| format!(", by default as {}", level.name())).unwrap_or_default();
        let mut page = format!("{}: {}\nReported by {}{level}.\n\n", self.id, self.title, category.commands());
        let _ = writeln!(page, "{}", self.explanation.trim_end());
        for (caption, text) in self.examples() {
            let _ = writeln!(page, "\n{caption}:");
            text.lines().for_each(|line| page.push_str(&format!("{}\n", format!("    {line}").trim_end())));
        }
        if let Some(address) = &self.reference {
            let _ = writeln!(page, "\nSee {address}");
        }
        page
    }

    pub fn markdown(&self) -> String {
        let level = self.level.map(|level| format!(" Default level: {}.", level.name())).unwrap_or_default();
        let mut page = format!("### {}\n\n{}.{level}\n\n{}\n", self.id, self.title, self.explanation.trim_end());
        for (caption, text) in self.examples() {
            let _ = write!(page, "\n{caption}:\n\n```{}\n{text}\n```\n", self.language);
        }
        if let Some(address) = &self.reference {
            let _ = write!(page, "\nSee <{address}>.\n");
        }
        page
    }
}

/// Every id with its title.
pub fn index() -> String {
    let mut page = String::new();
    for category in Category::ALL {
        let _ = writeln!(page, "{}, reported by {}", category.heading(), category.commands());
        let width = category.rules().iter().map(|rule| rule.id.len()).max().unwrap_or(0);
        for rule in category.rules() {
            let _ = writeln!(page, "  {:width$}  {}", rule.id, rule.title);
        }
        page.push('\n');
    }
    page + "`schemaview rules ID` explains one.\n"
}

/// The text of `docs/rules.md`.
pub fn manual() -> String {
    let mut page = String::from(
        "# Rules\n\nEvery check, change kind and recipe. `schemaview rules ID` prints one of them.\n\n\
         This page is made from `assets/rules/` by `schemaview rules --format markdown > docs/rules.md`.\n",
    );
    for category in Category::ALL {
        let _ = write!(page, "\n## {}\n\nReported by {}.\n", category.heading(), category.commands());
        for rule in category.rules() {
            page.push('\n');
            page.push_str(&rule.markdown());
        }
    }
    page
}
