//! Ignore files, which never hide what git tracks. All paths here are real.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::slashed;
use crate::left_out::Reason;

/// What git sets for a hook. It would point git at the wrong files in any other folder.
pub const GIT_LOCATION: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

#[derive(Clone, Default)]
pub(super) struct Ignores {
    /// The innermost last.
    rules: Vec<Arc<Gitignore>>,
    repository: Option<Arc<Repository>>,
    /// Inside an ignored folder, which was entered only for what git tracks there.
    only_tracked: bool,
}

struct Repository {
    /// The part of it that is being listed.
    folder: PathBuf,
    /// Relative to `folder`. Git is asked only once something is ignored; None if that fails.
    tracked: OnceLock<Option<BTreeSet<String>>>,
}

impl Ignores {
    /// The rules of the folders above one, up to the top of its repository.
    pub fn above(folder: &Path) -> Self {
        let mut ignores = Self::default();
        for parent in folder.ancestors().skip(1).collect::<Vec<_>>().into_iter().rev() {
            ignores = ignores.entering(parent, |name| parent.join(name).exists());
        }
        ignores.repository = ignores.repository.map(|_| Repository::at(folder));
        ignores
    }

    /// Adds the rules of a folder. `holds` says whether it has a child of some name.
    pub fn entering(&self, folder: &Path, holds: impl Fn(&str) -> bool) -> Self {
        let mut ignores = self.clone();
        let mut files = Vec::new();
        if holds(".git") {
            ignores = Self { repository: Some(Repository::at(folder)), ..Self::default() };
            files.push(".git/info/exclude");
        }
        files.extend([".gitignore", ".ignore"].into_iter().filter(|name| holds(name)));
        if files.is_empty() {
            return ignores;
        }
        let mut builder = GitignoreBuilder::new(folder);
        for file in files {
            // As in git, a line or a file that cannot be read ignores nothing.
            builder.add(folder.join(file));
        }
        ignores.rules.extend(builder.build().ok().map(Arc::new));
        ignores
    }

    /// The rules for what is below `path`, or why it is left out.
    pub fn admit(&self, path: &Path, is_folder: bool) -> Result<Self, Reason> {
        let mut matches = self.rules.iter().rev().map(|rules| rules.matched(path, is_folder));
        if !self.only_tracked && !matches.find(|it| !it.is_none()).is_some_and(|it| it.is_ignore()) {
            return Ok(self.clone());
        }
        let repository = self.repository.as_ref().ok_or(Reason::Ignored)?;
        let (tracked, name) = (repository.tracked().ok_or(Reason::MaybeTracked)?, repository.name_of(path));
        // `0` follows the slash, so the range is everything below the name.
        if tracked.contains(&name) || tracked.range(format!("{name}/")..format!("{name}0")).next().is_some() {
            return Ok(Self { only_tracked: true, ..self.clone() });
        }
        Err(Reason::Ignored)
    }

    pub fn is_submodule(&self, folder: &Path) -> bool {
        self.repository.as_ref().is_some_and(|it| it.tracked().is_some_and(|all| all.contains(&it.name_of(folder))))
    }
}

impl Repository {
    fn at(folder: &Path) -> Arc<Self> {
        Arc::new(Self { folder: folder.to_owned(), tracked: OnceLock::new() })
    }

    fn name_of(&self, path: &Path) -> String {
        slashed(path.strip_prefix(&self.folder).unwrap_or(path))
    }

    fn tracked(&self) -> Option<&BTreeSet<String>> {
        let ask = || {
            let mut git = Command::new("git");
            // A file system monitor is a program that the repository names, and opening a folder runs none.
            git.current_dir(&self.folder).args(["-c", "core.fsmonitor=", "ls-files", "-z"]).stdin(Stdio::null());
            for variable in GIT_LOCATION {
                git.env_remove(variable);
            }
            let listed = git.output().ok().filter(|output| output.status.success())?.stdout;
            Some(String::from_utf8_lossy(&listed).split_terminator('\0').map(str::to_owned).collect())
        };
        self.tracked.get_or_init(ask).as_ref()
    }
}
