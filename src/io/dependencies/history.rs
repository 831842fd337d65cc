//! The version that a root had before its lock file was raised.

use std::path::Path;
use std::process::Command;

use super::{Dependency, Manager, terraform_lock};
use crate::io::listing::GIT_LOCATION;
use crate::io::source::program::Program;
use crate::migrate::versions::{self, Constraint, Ecosystem, Provider, Version};
use crate::migrate::{Encoding, FileId, Language, Project, SourceFile};

const COMMITS_SEARCHED: &str = "--max-count=50";

/// The last commit with a version below `current`, and that version.
pub fn earlier_version(root: &Dependency, current: &Version) -> Option<(String, Version)> {
    let file = root.lock.as_ref().or(root.versions.values().next())?;
    let (folder, name) = (file.parent()?, file.file_name()?.to_str()?);
    let git = |arguments: &[&str]| {
        let mut command = Command::new("git");
        for variable in GIT_LOCATION {
            command.env_remove(variable);
        }
        let program = Program { source: name, package: "git", hint: "" };
        String::from_utf8(program.output(command.current_dir(folder).args(arguments)).ok()?).ok()
    };
    git(&["log", "--format=%h", COMMITS_SEARCHED, "--", name])?.lines().find_map(|commit| {
        let text = git(&["cat-file", "blob", &format!("{commit}:./{name}")])?;
        let version = versions_in(root, file, name, text).into_iter().filter(|version| version < current).max()?;
        Some((commit.to_owned(), version))
    })
}

fn versions_in(root: &Dependency, path: &Path, name: &str, text: String) -> Vec<Version> {
    match root.manager {
        _ if root.lock.is_none() => {
            let file =
                Language::of(name).map(|it| SourceFile::new(FileId(0), name.to_owned(), it, text, Encoding::Utf8));
            let requirements = versions::requirements(&Project { files: Vec::from_iter(file), ..Project::default() });
            let own = requirements.iter().filter(|it| it.provider == root.provider && !it.is_indirect);
            own.filter_map(|it| it.parsed().as_ref().and_then(Constraint::pinned).cloned()).collect()
        }
        Manager::Terraform | Manager::Tofu | Manager::Terragrunt => {
            let is_own =
                |address: &str| Provider::of_package(Ecosystem::Terraform, address).as_ref() == Some(&root.provider);
            terraform_lock(&text)
                .into_iter()
                .filter(|(address, _)| is_own(address))
                .map(|(_, version)| version)
                .collect()
        }
        manager => root.locked_in(path, manager, &text),
    }
}
