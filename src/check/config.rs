//! The configuration file, which turns rules off or changes their level.

use rustc_hash::FxHashMap;

use super::report::Report;
use super::wording::did_you_mean;
use crate::doc::{Doc, Kind, Member};
use crate::error::Result;
use crate::rules::{Category, Level};

const FORMAT_VERSION: i64 = 1;

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// `None` turns a rule off.
    levels: FxHashMap<&'static str, Option<Level>>,
}

impl Config {
    pub fn read(doc: &Doc) -> Result<Self> {
        let mut config = Config::default();
        for root in doc.roots() {
            match root.get("format_version") {
                Some(version) if version.as_i64() == Some(FORMAT_VERSION) => {}
                Some(version) => {
                    let cause = format!("this program reads format_version {FORMAT_VERSION}, not {}", version.source());
                    return Err(version.error(cause).hint("Upgrade schemaview, or correct the number."));
                }
                None => {
                    return Err(root
                        .error("`format_version` is missing")
                        .hint(format!("Begin with `format_version: {FORMAT_VERSION}`.")));
                }
            }
            for Member { name, key, value } in root.members() {
                match (&*name, value.kind()) {
                    ("format_version", _) => {}
                    ("rules", Kind::Map | Kind::Null) => {
                        value.members().iter().try_for_each(|rule| config.set(rule))?
                    }
                    ("rules", _) => {
                        return Err(key
                            .error("`rules` must be a map")
                            .hint("Write one line a rule, such as `one-item-list: off`."));
                    }
                    _ => {
                        return Err(key
                            .error(format!("unknown setting `{name}`"))
                            .hint("The settings are `format_version` and `rules`."));
                    }
                }
            }
        }
        Ok(config)
    }

    fn set(&mut self, Member { name, key, value }: &Member) -> Result<()> {
        let rule = Category::Check.find(name).ok_or_else(|| {
            let guess = did_you_mean(name, Category::Check.rules().iter().map(|rule| rule.id.as_str()));
            let cause = format!("unknown rule `{name}`{}", guess.map_or(String::new(), |guess| format!("; {guess}")));
            key.error(cause).hint("`schemaview rules` lists them.")
        })?;
        let level = match value.text().unwrap_or_default().to_lowercase().as_str() {
            // A tool that reads YAML 1.1 writes a bare `off` back as `false`.
            "off" | "false" => None,
            "warning" | "warn" => Some(Level::Warning),
            "error" => Some(Level::Error),
            _ => {
                return Err(value
                    .error(format!("`{}` is not a level", value.source()))
                    .hint("Write `off`, `warning` or `error`."));
            }
        };
        self.levels.insert(&rule.id, level);
        Ok(())
    }

    pub fn apply(&self, report: &mut Report) {
        let before = report.diagnostics.len();
        report.diagnostics.retain_mut(|diagnostic| {
            let level = self.levels.get(diagnostic.rule).copied().unwrap_or(Some(diagnostic.level));
            level.inspect(|level| diagnostic.level = *level).is_some()
        });
        report.silenced += before - report.diagnostics.len();
    }
}
