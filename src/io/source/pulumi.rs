//! `pulumi:NAME[@VERSION]`: a package's schema. A version never changes, so its schema is kept.

use std::process::Command;

use super::program::Program;
use super::{Input, cache};
use crate::error::{Error, Result};
use crate::io::files;

pub(super) fn input(source: &str, package: &str) -> Result<Input> {
    let (name, version) = package.split_once('@').map_or((package, None), |(name, version)| (name, Some(version)));
    let version = version.map(|version| version.trim_start_matches(['v', 'V']));
    let is_word = |text: &str, marks: &str| {
        text.starts_with(|c: char| c.is_ascii_alphanumeric())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
    };
    let is_version = |version: &str| is_word(version, ".-+") && version.split('.').count() >= 3;
    // Pulumi would take anything else for a path or a repository, and run what it finds there.
    if !is_word(name, "-_") || !version.is_none_or(is_version) {
        return Err(Error::new("not a package name with a full version")
            .in_file(source)
            .hint("Write it as pulumi:tls@5.0.0."));
    }
    let package = version.map_or(name.to_lowercase(), |version| format!("{}@{version}", name.to_lowercase()));
    let key = version.map(|_| key(&package));
    if let Some(input) = key.as_ref().and_then(|key| cache::get(source, key)) {
        return Ok(input);
    }
    // In an empty folder, no file or project setting can stand in for the package.
    let folder = tempfile::tempdir().map_err(|error| files::failure("the folder for temporary files", &error))?;
    let mut command = Command::new("pulumi");
    command.args(["--non-interactive", "--color=never", "package", "get-schema", &package]);
    command.current_dir(folder.path()).env("PULUMI_SKIP_UPDATE_CHECK", "true");
    let program = Program { source, package: "the Pulumi CLI", hint: "Check the package's name and version." };
    let schema = program.output(&mut command)?;
    match key {
        Some(key) => cache::put(source, &key, schema),
        None => Ok(Input::given(source.to_owned(), schema, true)),
    }
}

pub(super) fn key(package: &str) -> String {
    format!("pulumi/{package}")
}
