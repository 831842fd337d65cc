//! The commands that are left to the person, since lock files are their tools' business.

use std::path::{Path, PathBuf};

use super::schemas::Schemas;
use crate::io::dependencies::Dependency;
use crate::io::project;
use crate::migrate::versions::Ecosystem;

/// As a word for a shell.
pub fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "@/._-=:".contains(c));
    shlex::try_quote(word).ok().filter(|_| !is_plain).map_or_else(|| word.to_owned(), String::from)
}

/// The migrated roots in which a package manager runs, each with its origin. A Terraform module without a lock file
/// is none if it lies inside another root.
pub fn working_roots(schemas: &Schemas) -> impl Iterator<Item = (&Dependency, usize)> {
    let is_inner = |root: &Dependency| {
        let mut others =
            schemas.roots.iter().filter(|(other, _)| other.provider == root.provider && other.home != root.home);
        let has_locked_version = root.follows_another();
        root.ecosystem == Ecosystem::Terraform
            && root.lock.is_none()
            && (has_locked_version || others.any(|(other, _)| root.home.starts_with(&other.home)))
    };
    schemas.roots.iter().filter(move |(root, _)| !is_inner(root)).filter_map(|(root, origin)| Some((root, (*origin)?)))
}

/// One line for each root, to run where the person stands.
pub fn commands(schemas: &Schemas) -> Vec<String> {
    let here = project::locate(Path::new(".")).unwrap_or_default();
    let line = |(root, _): (&Dependency, usize)| {
        let version =
            schemas.release_of(&root.provider).filter(|new| root.lock.is_none() || root.version() != Some(new))?;
        let words = |words: Vec<String>| words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ");
        let commands = root.update_commands(version).into_iter().map(words).collect::<Vec<_>>().join(" && ");
        let folder: PathBuf =
            root.home.strip_prefix(&here).map_or_else(|_| root.home.clone(), |it| Path::new(".").join(it));
        Some(if root.home == here {
            commands
        } else {
            format!("(cd {} && {commands})", quoted(&folder.to_string_lossy()))
        })
    };
    let mut lines: Vec<String> = working_roots(schemas).filter_map(line).collect();
    lines.dedup();
    lines
}

pub fn text(commands: &[String]) -> String {
    let lines: String = commands.iter().map(|command| format!("  {command}\n")).collect();
    if lines.is_empty() { lines } else { format!("\nOnce the sites are done, run:\n{lines}") }
}
