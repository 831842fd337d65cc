//! Compiles the copy of a .NET, Maven or Gradle project.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::Checked;
use super::checkers::{Run, not_installed};
use crate::error::{Error, Result};
use crate::io::{files, project};
use crate::migrate::versions::{self, BuildFile, Written};

// Each gives a file, a line and a message. A package that cannot be restored is an error without a line.
const DOTNET: &str = r"(?m)^\s*(.+)\((\d+),[\d,]+\): error (.*?)(?: \[[^\[\r\n]*\])?\r?$";
const MAVEN: &str = r"(?m)^\[ERROR\] (.+\.java):\[(\d+),\d+\] (.*(?:\n +symbol:.*)?)";
const GRADLE: &str = r"(?m)^\s*(.+\.java):(\d+): error: (.*)";

impl Run<'_> {
    /// No option of these tools chooses a package's version, so it is written into the copy.
    fn pin(&self) -> Result<()> {
        let copy = project::read(self.copied_folders().last().unwrap_or(&self.folder), &[])?;
        let mut own = versions::requirements(&copy);
        own.retain(|it| it.ecosystem == self.root.ecosystem && it.asks_for(&self.root.provider));
        own.retain(|it| it.written != Written::Elsewhere);
        if !own.iter().any(|it| copy.folder.join(&it.root) == self.folder) {
            return Err(Error::new(format!("no file of the project has the version of {}", self.root.package))
                .hint("Raise it where it is set, and build the project."));
        }
        own.sort_by_key(|it| (it.file, it.span.start));
        own.dedup_by_key(|it| (it.file, it.span.start));
        for in_file in own.chunk_by(|a, b| a.file == b.file) {
            let file = &copy[in_file[0].file];
            let mut text = file.text.clone();
            in_file.iter().rev().for_each(|it| text.replace_range(it.span.clone(), &self.version.to_string()));
            files::replace(&copy.folder.join(&file.path), &file.encoding.encode(&text))?;
        }
        Ok(())
    }

    /// Each of these tools repeats its errors in a summary.
    fn compile(&self, checker: &'static str, command: &mut Command, pattern: &str) -> Result<Checked> {
        self.pin()?;
        let program = command.get_program().to_string_lossy().into_owned();
        let mut checked = self.complaints(checker, command, pattern)?.ok_or_else(|| not_installed(&program))?;
        for complaint in &mut checked.complaints {
            complaint.message = Vec::from_iter(complaint.message.split_whitespace()).join(" ");
        }
        checked.complaints.sort();
        checked.complaints.dedup_by(|longer, kept| {
            let is_repeat =
                (&longer.path, longer.line) == (&kept.path, kept.line) && longer.message.starts_with(&kept.message);
            if is_repeat {
                kept.message.clone_from(&longer.message);
            }
            is_repeat
        });
        Ok(checked)
    }

    pub(super) fn dotnet(&self) -> Result<Checked> {
        let beside = project::read_top(&self.folder).files;
        let projects = beside.iter().filter(|file| BuildFile::of(file.name()) == Some(BuildFile::MsBuildProject));
        let mut command = self.command(&["dotnet", "build", "-nologo", "-p:RestoreLockedMode=false"]);
        // No server is left running, and a solution beside the project does not make the choice ambiguous.
        command.args(["-nodeReuse:false", "-p:UseSharedCompilation=false"]).env("DOTNET_CLI_UI_LANGUAGE", "en");
        if let [only] = Vec::from_iter(projects)[..] {
            command.arg(self.folder.join(&only.path));
        }
        self.compile("dotnet build", &mut command, DOTNET)
    }

    pub(super) fn maven(&self) -> Result<Checked> {
        let mut command = self.wrapper("mvnw", "mvn");
        command.args(["--batch-mode", "--quiet", "test-compile"]);
        // A module is built from the top, with the modules that it needs.
        let lists_it = |top: &&Path| {
            let module = self.folder.strip_prefix(top).ok().and_then(|path| path.iter().next()?.to_str());
            let pom = files::read_text(&top.join("pom.xml")).unwrap_or_default();
            module.is_some_and(|module| pom.contains(&format!("<module>{module}")))
        };
        if let Some(top) = self.copied_folders().filter(lists_it).last() {
            let module: PathBuf = self.folder.components().skip(top.components().count()).collect();
            command.current_dir(top).args(["--also-make", "--projects"]).arg(Path::new(".").join(module));
        }
        self.compile("mvn test-compile", &mut command, MAVEN)
    }

    pub(super) fn gradle(&self) -> Result<Checked> {
        let mut command = self.wrapper("gradlew", "gradle");
        command.args(["--no-daemon", "--console=plain", "--quiet", "--continue", "--write-locks", "testClasses"]);
        self.compile("gradle testClasses", &mut command, GRADLE)
    }

    /// A build's own wrapper has the version of the tool that it needs. The copy of it cannot be run by itself.
    fn wrapper(&self, script: &str, tool: &str) -> Command {
        let found = self.copied_folders().map(|folder| folder.join(script)).find(|path| cfg!(unix) && path.is_file());
        let mut command = self.command(&[if found.is_some() { "sh" } else { tool }]);
        command.args(found);
        command
    }
}
