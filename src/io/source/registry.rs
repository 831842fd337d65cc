//! `registry:NAMESPACE/NAME@VERSION`: a Terraform provider, which the person's own `terraform` or `tofu` installs in a
//! scratch folder, so that their mirrors and credentials apply.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::program::Program;
use super::{Input, cache, progress, terraform};
use crate::error::{Error, Result};
use crate::io::dependencies::terraform_lock;
use crate::io::files;
use crate::migrate::versions::{self, Version};

pub const TOFU_HOST: &str = "registry.opentofu.org";

pub(super) fn input(source: &str, named: &str) -> Result<Input> {
    let (address, typed) = named.split_once('@').unwrap_or((named, ""));
    let constraint = match (typed.trim_start_matches('v').parse::<u64>(), versions::version(typed)) {
        (Ok(major), _) => format!("~> {major}.0"),
        (_, Some(version)) => match cache::get(source, &key(source, address, &version)?) {
            Some(input) => return Ok(input),
            None => version.to_string(),
        },
        _ if typed.is_empty() => ">= 0.0.0".to_owned(),
        _ => return Err(malformed(source)),
    };
    fetch(source, address, &constraint).map(|(_, input)| input)
}

/// The version of a source that gives it in full.
pub(super) fn version_read(source: &str) -> Option<Version> {
    versions::version(source.rsplit_once('@').filter(|(_, typed)| typed.contains('.'))?.1)
}

/// The newest release that `constraint` admits. Its schema is cached on the way.
pub fn newest(address: &str, constraint: &str) -> Result<Version> {
    let source = format!("registry:{address}");
    progress::while_doing(&format!("reading {source} {constraint}"), || Ok(fetch(&source, address, constraint)?.0))
}

fn malformed(source: &str) -> Error {
    Error::new("not a provider's address with a version")
        .in_file(source)
        .hint("Write it as registry:hashicorp/aws@6.46.0.")
}

fn key(source: &str, address: &str, version: &Version) -> Result<String> {
    let is_word = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:".contains(c))
    };
    if !(2..=3).contains(&address.split('/').count()) || !address.split('/').all(is_word) {
        return Err(malformed(source));
    }
    Ok(format!("registry/{}@{version}", address.to_lowercase().replace(':', "+")))
}

/// The two programs, the one that `address` is of first.
pub fn programs(address: &str) -> [&'static str; 2] {
    if address.starts_with(TOFU_HOST) { ["tofu", "terraform"] } else { ["terraform", "tofu"] }
}

/// A command that keeps to the scratch `folder`, whatever the environment says of the person's own.
pub fn command(program: &str, folder: &Path, arguments: &[&str]) -> Command {
    let mut command = terraform::command(program, folder, arguments);
    command.env(terraform::DATA_VARIABLE, folder.join(".terraform")).env_remove("TF_WORKSPACE");
    command.envs(
        std::env::var_os("TF_CLI_CONFIG_FILE")
            .and_then(|it| std::path::absolute(it).ok())
            .map(|it| ("TF_CLI_CONFIG_FILE", it)),
    );
    command
}

/// The empty `-lockfile` overrules a `readonly` in `TF_CLI_ARGS_init`.
pub const INIT: [&str; 4] = ["init", "-backend=false", "-input=false", "-lockfile="];

/// A module that only asks for a provider, in JSON syntax.
pub fn module_requiring(address: &str, constraint: &str) -> String {
    let name = address.rsplit('/').next().unwrap_or(address).to_lowercase();
    json!({"terraform": {"required_providers": {name: {"source": address, "version": constraint}}}}).to_string()
}

fn fetch(source: &str, address: &str, constraint: &str) -> Result<(Version, Input)> {
    key(source, address, &Version::new(0, 0, 0))?;
    let failure = |error| files::failure("the folder for temporary files", &error);
    let scratch = tempfile::tempdir().map_err(failure)?;
    fs::write(scratch.path().join("main.tf.json"), module_requiring(address, constraint)).map_err(failure)?;
    let hint = "Check the provider's address and version, and that `init` can reach its registry or your mirror.";
    let program = Program { source, package: "terraform or tofu", hint };
    for name in programs(address) {
        if program.output_if_installed(&mut command(name, scratch.path(), &INIT), Vec::new())?.is_none() {
            continue;
        }
        let lock = files::read_text(&scratch.path().join(terraform::LOCK_FILE))?;
        let (_, version) = terraform_lock(&lock)
            .pop()
            .ok_or_else(|| Error::new(format!("`{name} init` locked no version")).in_file(source).hint(hint))?;
        let dump = program.output(&mut command(name, scratch.path(), &terraform::SCHEMA))?;
        let input = cache::put(source, &key(source, address, &version)?, dump)?;
        return Ok((version, input));
    }
    Err(program.missing())
}
