//! The configuration file, which sets the level of rules and names the changes that `diff` accepts.

use rustc_hash::FxHashMap;

use super::release::Release;
use super::report::Report;
use super::wording::did_you_mean;
use crate::doc::{Doc, Kind, Member, Node};
use crate::error::{Error, Result};
use crate::rules::{Category, Level};
use crate::schema::Path;

const FORMAT_VERSION: i64 = 1;

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// `None` turns a rule off.
    levels: FxHashMap<&'static str, Option<Level>>,
    pub accept: Vec<Acceptance>,
    pub kubernetes: Release,
}

/// A change that is shown, and fails nothing.
#[derive(Clone, Debug)]
pub struct Acceptance {
    pub entry: String,
    pub path: Path,
    /// The id of a kind of change.
    pub kind: &'static str,
    pub reason: String,
    /// What to say if no change matches.
    pub unused: Error,
}

impl Acceptance {
    const HOW: &str = "Copy `entry`, `path` and `kind` from `schemaview diff --format json`, and add a `reason`.";

    fn read(item: Node<'_>) -> Result<Self> {
        for Member { name, key, value } in item.members() {
            if !["entry", "path", "kind", "reason"].contains(&&*name) {
                return Err(key.error(format!("unknown key `{name}` in an accepted change")).hint(Self::HOW));
            }
            if value.text().is_none() {
                return Err(key.error(format!("`{name}` must be text")).hint("Put it in quotes."));
            }
        }
        let text = |key: &str| item.get(key).filter(|value| !value.is_null()).and_then(Node::text);
        let needed = |key: &str| {
            text(key).ok_or_else(|| item.error(format!("this accepted change has no `{key}`")).hint(Self::HOW))
        };
        let (entry, kind) = (needed("entry")?.into_owned(), needed("kind")?.to_lowercase());
        let at = |key: &str| item.get(key).unwrap_or(item);
        let rule = Category::Change.find(&kind).ok_or_else(|| {
            let guess = did_you_mean(&kind, Category::Change.rules().iter().map(|rule| rule.id.as_str()));
            let guess = guess.map_or(String::new(), |guess| format!("; {guess}"));
            at("kind").error(format!("unknown kind of change `{kind}`{guess}")).hint("`schemaview rules` lists them.")
        })?;
        let written = text("path").unwrap_or_default();
        let path = Path::parse(&written)
            .map_err(|_| at("path").error(format!("`{written}` is not a path")).hint(Self::HOW))?;
        let place = if path.is_root() { entry.clone() } else { format!("{path} of {entry}") };
        let unused = item.error(format!("`{kind}` is accepted for {place}, and there is no such change"));
        Ok(Self { entry, path, kind: &rule.id, reason: text("reason").unwrap_or_default().trim().to_owned(), unused })
    }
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
                    ("kubernetes", _) => {
                        config.kubernetes = value.text().unwrap_or_default().parse().map_err(|cause: String| {
                            value.error(cause).hint(format!("Write it as `kubernetes: \"{}\"`.", Release::default()))
                        })?;
                    }
                    ("rules", Kind::Map | Kind::Null) => {
                        value.members().iter().try_for_each(|rule| config.set(rule))?
                    }
                    ("rules", _) => {
                        return Err(key
                            .error("`rules` must be a map")
                            .hint("Write one line a rule, such as `one-item-list: off`."));
                    }
                    ("accept", Kind::List | Kind::Null) => {
                        config.accept.extend(value.items().map(Acceptance::read).collect::<Result<Vec<_>>>()?);
                    }
                    ("accept", _) => {
                        return Err(key.error("`accept` must be a list").hint("Begin each change with a dash."));
                    }
                    _ => {
                        return Err(key
                            .error(format!("unknown setting `{name}`"))
                            .hint("The settings are `format_version`, `kubernetes`, `rules` and `accept`."));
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
