//! `watch --run`: the project's generator, after each save of a Go file that CRDs come from.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::reload::Broken;
use super::source::{self, kustomize};
use super::watch::Watcher;
use super::{files, go, platform};
use crate::doc::printable;
use crate::error::{Error, Position, Result, words_without_secrets};
use crate::markers::File;

/// A formatter among the generator's steps changes a source once. What changes it in every run would never end.
const MOST_RUNS_IN_A_ROW: usize = 4;
const MOST_QUOTED_LINES: usize = 6;

pub enum News {
    Started,
    /// With what went wrong.
    Finished(Vec<Broken>),
}

pub struct Generator {
    command: String,
    roots: Vec<PathBuf>,
    watcher: Watcher,
    /// As they were when the last run began.
    files: Vec<Arc<File>>,
}

fn cannot_watch(error: notify::Error) -> Error {
    Error::new(format!("cannot watch the Go files: {error}")).hint("Run with --poll.")
}

fn api_files(roots: &[PathBuf]) -> Vec<Arc<File>> {
    roots.iter().flat_map(|root| go::read_module(root).api_files()).collect()
}

impl Generator {
    pub fn new(command: String, sources: &[String], poll: bool) -> Result<Self> {
        let paths = sources.iter().filter_map(|source| source::local_path(source).or(kustomize::folder(source)));
        let mut roots: Vec<_> = paths.filter_map(go::module_root).map(|root| Path::new(".").join(root)).collect();
        roots.dedup();
        let watcher = if poll { Watcher::polling() } else { Watcher::new(&roots).map_err(cannot_watch)? };
        let files = api_files(&roots);
        if files.is_empty() {
            let error = Error::new("`--run` has no Go files to watch").in_file(sources.join(", "));
            return Err(
                error.hint("It needs a go.mod above the sources, and in that module a package with `// +groupName=`.")
            );
        }
        Ok(Self { command, roots, watcher, files })
    }

    /// Goes on for as long as the program does.
    pub fn serve(mut self, tell: impl Fn(News)) {
        loop {
            let is_other =
                |path: &PathBuf| path.is_file() && path.extension().is_none_or(|extension| extension != "go");
            match self.watcher.wait() {
                Ok(touched) if !touched.is_empty() && touched.iter().all(is_other) => {}
                Ok(_) => self.catch_up(&tell),
                Err(error) => return tell(News::Finished(vec![without_text(cannot_watch(error))])),
            }
        }
    }

    /// Saves during a run are all answered by the next.
    fn catch_up(&mut self, tell: &impl Fn(News)) {
        for runs in 0.. {
            let now = api_files(&self.roots);
            if now == std::mem::replace(&mut self.files, now.clone()) {
                return;
            }
            if runs == MOST_RUNS_IN_A_ROW {
                let error =
                    Error::new(format!("the Go files changed during each of {runs} runs, so the CRDs may be stale"));
                let hint =
                    "Save again. If the command writes Go files, begin them with `// Code generated ... DO NOT EDIT.`";
                return tell(News::Finished(vec![without_text(error.hint(hint))]));
            }
            tell(News::Started);
            tell(News::Finished(self.run()));
        }
    }

    fn run(&self) -> Vec<Broken> {
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        let output = match platform::output_tied(Command::new(shell).args([flag, &self.command]).stdin(Stdio::null())) {
            Ok(output) if output.status.success() => return Vec::new(),
            Ok(output) => output,
            Err(error) => return vec![without_text(files::failure(shell, &error))],
        };
        let printed = [output.stdout, output.stderr].join(&b'\n');
        let printed = String::from_utf8_lossy(&printed);
        let mut lines: Vec<_> = printed.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        lines.dedup();
        let failed = format!("`{}` failed ({})", words_without_secrets(&self.command), output.status);
        let placed: Vec<_> = lines.iter().filter_map(|line| at_its_place(line, &failed)).collect();
        if !placed.is_empty() {
            return placed;
        }
        let last = words_without_secrets(&lines[lines.len().saturating_sub(MOST_QUOTED_LINES)..].join(" | "));
        let error = Error::new(format!("{failed}: {}", printable(&last)));
        vec![without_text(error.hint("Run it in a shell to see all that it prints."))]
    }
}

fn without_text(error: Error) -> Broken {
    Broken { error, text: "".into() }
}

/// A complaint as Go's tools write it.
fn at_its_place(line: &str, failed: &str) -> Option<Broken> {
    static PLACE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(.+?\.go):([1-9]\d*)(?::([1-9]\d*))?: (.+)").expect("a constant pattern"));
    let found = PLACE.captures(line)?;
    let (path, here) = (Path::new(&found[1]), std::env::current_dir().ok()?);
    let column = found.get(3).map_or(Some(1), |column| column.as_str().parse().ok())?;
    let error = Error::new(&found[4]).in_file(path.strip_prefix(here).unwrap_or(path).display());
    let error = error
        .at(Position { line: found[2].parse().ok()?, column })
        .hint(format!("{failed}, so the CRDs may be stale."));
    Some(Broken { error, text: files::read_text(path).ok()?.into() })
}
