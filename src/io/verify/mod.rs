//! `--verify`: the project's own checker, run on a copy of it with a provider in some version. Nothing is planned or
//! deployed, and nothing is written outside the copy.

mod builds;
mod checkers;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::dependencies::{Dependency, upwards};
use super::listing::{self, Wanted, slashed};
use super::source::progress;
use super::{files, project};
use crate::error::Result;
use crate::migrate::Project;
use crate::migrate::versions::Version;

/// What a checker says is wrong.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Complaint {
    /// From the project's folder, if it is in there. Empty if the checker names none.
    pub path: String,
    pub line: Option<usize>,
    pub message: String,
}

pub struct Checked {
    pub checker: &'static str,
    pub complaints: Vec<Complaint>,
}

/// Texts that stand in for the project's files, by path.
pub type Texts<'a> = BTreeMap<&'a str, &'a str>;

/// Checks `root` as it is with `texts` and `version`. An error means that the checker did not run.
pub fn check(project: &Project, texts: &Texts, root: &Dependency, version: &Version) -> Result<Checked> {
    let failure = |error| files::failure("the folder for temporary files", &error);
    let folder = project::locate(&project.folder)?;
    let top = top(project, &folder, root);
    let scratch = tempfile::tempdir().map_err(failure)?;
    let scratch_path = scratch.path().canonicalize().map_err(failure)?;
    let in_copy = |path: &Path| scratch_path.join("project").join(path.strip_prefix(&top).unwrap_or(Path::new("")));
    let doing = format!(
        "verifying {} with {} {version}",
        if root.folder.is_empty() { "." } else { &root.folder },
        root.provider.short_name()
    );
    let mut checked = progress::while_doing(&doing, || {
        copy(&top, &in_copy(&top))?;
        // Git often ignores these, and they are needed.
        let settings = upwards(&root.home).filter(|it| it.starts_with(&top)).map(|it| it.join(".npmrc"));
        for file in settings.chain(root.lock.clone()).filter(|it| it.is_file() && it.starts_with(&top)) {
            copy_file(&file, &in_copy(&file))?;
        }
        let modules = root.home.join(".terraform/modules");
        for entry in ignore::WalkBuilder::new(&modules).standard_filters(false).follow_links(true).build().flatten() {
            if entry.path().is_file() {
                copy_file(entry.path(), &in_copy(entry.path()))?;
            }
        }
        for (path, text) in texts {
            files::replace(&in_copy(&folder.join(path)), text.as_bytes())?;
        }
        checkers::Run { root, version, folder: in_copy(&root.home), tools: scratch_path.join("tools") }.check()
    })?;
    for complaint in &mut checked.complaints {
        let path: PathBuf = in_copy(&root.home).join(&complaint.path);
        let path = path.canonicalize().unwrap_or(path);
        if let Some(inside) = path.strip_prefix(in_copy(&folder)).ok().filter(|_| !complaint.path.is_empty()) {
            complaint.path = slashed(inside);
        }
        complaint.path = complaint.path.replace(&*scratch_path.to_string_lossy(), "");
        complaint.message = complaint.message.replace(&*scratch_path.to_string_lossy(), "");
    }
    Ok(checked)
}

/// The folder to copy: the project with its workspace, or its whole repository if its files may refer to that.
fn top(project: &Project, folder: &Path, root: &Dependency) -> PathBuf {
    let repository = upwards(folder).last().filter(|top| top.join(".git").exists());
    let reaches_out = project.files.iter().any(|file| file.text.contains(&"../".repeat(file.path.split('/').count())));
    let needed = [
        Some(folder),
        Some(&*root.home),
        root.lock.as_deref().and_then(Path::parent),
        root.manifest.as_deref().and_then(Path::parent),
        // A build inherits from the folders above it without naming them.
        repository.filter(|_| reaches_out || root.ecosystem.has_builds()),
    ];
    needed.into_iter().flatten().min_by_key(|path| path.components().count()).unwrap_or(folder).to_owned()
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    let is_state = |path: &Path| path.to_string_lossy().contains(".tfstate");
    let listed = listing::list(from, Wanted { hidden: true, is_missed: |_| false }).files;
    listed.iter().filter(|file| !is_state(&file.path)).try_for_each(|file| copy_file(&file.real, &to.join(&file.path)))
}

/// The copy can be written to, whatever the mode of the original.
fn copy_file(from: &Path, to: &Path) -> Result<()> {
    let copy = || {
        fs::create_dir_all(to.parent().unwrap_or(to))?;
        std::io::copy(&mut fs::File::open(from)?, &mut fs::File::create(to)?)
    };
    copy().map(drop).map_err(|error| files::failure(from.display(), &error))
}
