//! Asking another program for a document.

use std::io::{ErrorKind, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use crate::error::{Error, Result, words_without_secrets};
use crate::io::files;

const TIMEOUT_VARIABLE: &str = "SCHEMAVIEW_TIMEOUT";

/// Long enough for Pulumi to download a large provider.
pub(super) fn timeout() -> Duration {
    let seconds = std::env::var(TIMEOUT_VARIABLE).ok().and_then(|seconds| seconds.parse::<u32>().ok());
    Duration::from_secs(seconds.unwrap_or(300).into())
}

pub(super) fn timed_out(source: &str, what: &str) -> Error {
    Error::new(format!("{what} did not finish within {} s", timeout().as_secs()))
        .in_file(source)
        .hint(format!("Check the connection, or allow more seconds in {TIMEOUT_VARIABLE}."))
}

pub struct Finished {
    pub name: String,
    pub status: ExitStatus,
    pub printed: Vec<u8>,
    pub complaints: String,
}

pub struct Program<'a> {
    /// The source that it is run for.
    pub source: &'a str,
    /// What to install if it is missing.
    pub package: &'a str,
    /// What to do if it fails.
    pub hint: &'a str,
}

impl Program<'_> {
    pub fn output(&self, command: &mut Command) -> Result<Vec<u8>> {
        self.output_for(command, Vec::new())
    }

    pub fn output_for(&self, command: &mut Command, input: Vec<u8>) -> Result<Vec<u8>> {
        self.output_if_installed(command, input)?.ok_or_else(|| self.missing())
    }

    pub fn missing(&self) -> Error {
        Error::new(format!("this source needs {}, which is not installed", self.package))
            .in_file(self.source)
            .hint(format!("Install {} and put it on PATH, or give the schema as a file.", self.package))
    }

    pub fn output_if_installed(&self, command: &mut Command, input: Vec<u8>) -> Result<Option<Vec<u8>>> {
        match self.finish(command, input)? {
            Some(finished) if !finished.status.success() => Err(self.failed(&finished)),
            finished => Ok(finished.map(|finished| finished.printed)),
        }
    }

    pub fn failed(&self, Finished { name, status, complaints, .. }: &Finished) -> Error {
        Error::new(format!("`{name}` failed ({status}){}", excerpt(complaints))).in_file(self.source).hint(self.hint)
    }

    /// Runs it to its end, whatever its exit code. `None` if it is not installed.
    pub fn finish(&self, command: &mut Command, input: Vec<u8>) -> Result<Option<Finished>> {
        let name = command.get_program().to_string_lossy().into_owned();
        let mut child = match command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            spawned => spawned.map_err(|error| files::failure(&name, &error))?,
        };
        let deadline = Instant::now() + timeout();
        let left = || deadline.saturating_duration_since(Instant::now());
        // The threads are never joined: a process that the program started may keep the pipes open.
        let stdin = child.stdin.take();
        std::thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(&input)));
        let (printed, complaints) = (self.collect(child.stdout.take()), self.collect(child.stderr.take()));
        let too_late = || timed_out(self.source, &format!("`{name}`"));
        let finished = printed
            .recv_timeout(left())
            .unwrap_or_else(|_| Err(too_late()))
            .and_then(|printed| Ok((printed, child.wait_timeout(left()).ok().flatten().ok_or_else(too_late)?)));
        let (printed, status) = finished.inspect_err(|_| drop(child.kill().and_then(|()| child.wait())))?;
        let patience = if status.success() { Duration::ZERO } else { Duration::from_secs(1) };
        let complaints = complaints.recv_timeout(patience).ok().and_then(Result::ok).unwrap_or_default();
        Ok(Some(Finished { name, status, printed, complaints: String::from_utf8_lossy(&complaints).into_owned() }))
    }

    fn collect(&self, pipe: Option<impl std::io::Read + Send + 'static>) -> Receiver<Result<Vec<u8>>> {
        let (send, receive) = mpsc::channel();
        let source = self.source.to_owned();
        std::thread::spawn(move || pipe.map(|pipe| send.send(files::read_within_limit(&source, pipe, 0))));
        receive
    }
}

/// Some programs give the cause first and explain at length; others log at length and give the cause last.
fn excerpt(complaints: &str) -> String {
    const AT_EACH_END: usize = 6;
    let mut lines: Vec<&str> = complaints.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    if lines.len() > 2 * AT_EACH_END + 1 {
        lines.splice(AT_EACH_END..lines.len() - AT_EACH_END, ["..."]);
    }
    lines.iter().map(|line| format!("\n  | {}", words_without_secrets(line))).collect()
}
