//! For each ecosystem: how the copy gets the provider, which program checks it, and how its errors are read.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;
use serde_json::Value;

use super::{Checked, Complaint};
use crate::error::{Error, Result};
use crate::io::dependencies::{Dependency, Manager, python_environments, upwards};
use crate::io::files;
use crate::io::source::program::{Finished, Program};
use crate::io::source::registry;
use crate::migrate::Language;
use crate::migrate::versions::{Ecosystem, Provider, Version};

const PIN: &str = "schemaview_pin";

// Each gives a file, a line and a message. tsc also has errors without a place.
const TSC: &str = r"(?m)^(?:(.+)\((\d+),\d+\): )?error (TS.*)";
const PYRIGHT: &str = r"(?m)^\s*(.+):(\d+):\d+ - error: (.*)";
const MYPY: &str = r"(?m)^(.+?):(\d+)(?::\d+)?: error: (.*)";
const GO: &str = r"(?m)^(?:vet: )?(\S+\.go):(\d+):\d+: (.*)";

pub struct Run<'a> {
    pub root: &'a Dependency,
    pub version: &'a Version,
    /// The root's copy.
    pub folder: PathBuf,
    /// For what is installed beside the copy.
    pub tools: PathBuf,
}

impl Run<'_> {
    pub fn check(&self) -> Result<Checked> {
        match self.root.ecosystem {
            Ecosystem::Terraform => self.terraform(),
            Ecosystem::Node => self.node(),
            Ecosystem::Python => self.python(),
            Ecosystem::Go => self.go(),
            Ecosystem::Dotnet => self.dotnet(),
            Ecosystem::Java if self.root.manager == Manager::Maven => self.maven(),
            Ecosystem::Java => self.gradle(),
        }
    }

    /// The folders of the copy, from the root's upwards.
    pub(super) fn copied_folders(&self) -> impl Iterator<Item = &Path> {
        self.folder.ancestors().take_while(|folder| !self.tools.starts_with(folder))
    }

    fn program<'p>(&'p self, name: &'p str) -> Program<'p> {
        Program { source: &self.root.package, package: name, hint: "Mend that, and verify again." }
    }

    pub(super) fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(&self.folder);
        command
    }

    fn must(&self, name: &str, command: &mut Command) -> Result<()> {
        self.program(name).output_if_installed(command, Vec::new())?.map(drop).ok_or_else(|| not_installed(name))
    }

    /// `None` if the checker is not installed. One that fails without an error of its own kind has not checked.
    pub(super) fn complaints(
        &self,
        checker: &'static str,
        command: &mut Command,
        pattern: &str,
    ) -> Result<Option<Checked>> {
        let program = self.program(checker);
        let Some(finished) = program.finish(command, Vec::new())? else { return Ok(None) };
        let text = format!("{}\n{}", String::from_utf8_lossy(&finished.printed), finished.complaints);
        let complaint = |found: regex::Captures| Complaint {
            path: found.get(1).map_or("", |path| path.as_str()).to_owned(),
            line: found.get(2).and_then(|line| line.as_str().parse().ok()),
            message: found[3].trim().to_owned(),
        };
        let complaints: Vec<Complaint> =
            Regex::new(pattern).map_err(Error::new)?.captures_iter(&text).map(complaint).collect();
        if !finished.status.success() && complaints.iter().all(|complaint| complaint.line.is_none()) {
            return Err(program.failed(&Finished { complaints: text, ..finished }));
        }
        Ok(Some(Checked { checker, complaints }))
    }

    fn terraform(&self) -> Result<Checked> {
        let is_configuration = |name: &str| matches!(Language::of(name), Some(Language::Hcl | Language::HclJson));
        if !self
            .folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .any(|it| is_configuration(&it.file_name().to_string_lossy()))
        {
            return Err(Error::new("the folder has no Terraform files of its own")
                .hint("If Terragrunt makes them, run `terragrunt validate`."));
        }
        // The other providers stay locked.
        let lock = self.folder.join(".terraform.lock.hcl");
        if let Ok(text) = files::read_text(&lock) {
            let block = Regex::new(r#"(?m)^provider\s+"([^"]+)"\s*\{[^}]*\}"#).map_err(Error::new)?;
            let is_own = |address: &str| {
                Provider::of_package(Ecosystem::Terraform, address).as_ref() == Some(&self.root.provider)
            };
            let others =
                block.replace_all(&text, |it: &regex::Captures| if is_own(&it[1]) { "" } else { &it[0] }.to_owned());
            files::replace(&lock, others.as_bytes())?;
        }
        let pin = registry::module_requiring(self.root.address(), &self.version.to_string());
        files::replace(&self.folder.join(PIN).join("main.tf.json"), pin.as_bytes())?;
        let call = format!("module \"{PIN}\" {{\n  source = \"./{PIN}\"\n}}\n");
        files::replace(&self.folder.join(format!("{PIN}.tf")), call.as_bytes())?;

        for name in registry::programs(self.root.address()) {
            let (program, command) =
                (self.program(name), |arguments: &[&str]| registry::command(name, &self.folder, arguments));
            if program.output_if_installed(&mut command(&registry::INIT), Vec::new())?.is_none() {
                continue;
            }
            let finished =
                program.finish(&mut command(&["validate", "-json"]), Vec::new())?.ok_or_else(|| not_installed(name))?;
            let report: Value = serde_json::from_slice(&finished.printed).map_err(|_| program.failed(&finished))?;
            let errors = report["diagnostics"].as_array().into_iter().flatten().filter(|it| it["severity"] == "error");
            let complaint = |error: &Value| {
                let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
                let line = error["range"]["start"]["line"].as_u64().map(|line| line as usize);
                let message = format!("{}: {}", text(&error["summary"]), text(&error["detail"]).replace('\n', " "));
                Complaint { path: text(&error["range"]["filename"]), line, message }
            };
            let checker = if name == "tofu" { "tofu validate" } else { "terraform validate" };
            return Ok(Checked { checker, complaints: errors.map(complaint).collect() });
        }
        Err(not_installed("terraform or tofu"))
    }

    fn node(&self) -> Result<Checked> {
        if !self.folder.join("tsconfig.json").is_file() {
            return Err(Error::new("there is no tsconfig.json, and tsc needs one")
                .hint("Add one; `allowJs` and `checkJs` cover JavaScript."));
        }
        let package = self.root.package_at(self.version);
        let words = match self.root.manager {
            Manager::Pnpm => vec!["pnpm", "add", "--ignore-scripts", "--ignore-workspace-root-check", &package],
            Manager::Yarn => vec!["yarn", "add", &package],
            Manager::Bun => vec!["bun", "add", "--ignore-scripts", &package],
            _ => vec!["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--include=dev", &package],
        };
        let mut install = self.command(&words);
        if self.root.manager == Manager::Yarn {
            // Classic Yarn knows the second, and later ones refuse a setting that they do not know.
            install.env("YARN_ENABLE_SCRIPTS", "false").env("npm_config_ignore_scripts", "true");
        }
        self.must(words[0], &mut install)?;
        let own = self.copied_folders().chain(upwards(&self.root.home)).map(|folder| folder.join("node_modules/.bin"));
        let mut tsc = self.command(&["tsc", "--noEmit", "--pretty", "false"]);
        self.complaints("tsc", tsc.env("PATH", path_with(own)), TSC)?.ok_or_else(|| not_installed("tsc"))
    }

    fn python(&self) -> Result<Checked> {
        let mut install = self.command(&["python3", "-I", "-m", "pip", "install", "--quiet", "--target"]);
        self.must("python3", install.arg(&self.tools).arg("--").arg(self.root.package_at(self.version)))?;
        let path = path_with(upwards(&self.root.home).flat_map(python_environments).map(|it| it.join("bin")));
        let mypy =
            ["mypy", "--check-untyped-defs", "--no-pretty", "--no-color-output", "--explicit-package-bases", "."];
        for (words, pattern) in [(&["pyright"][..], PYRIGHT), (&mypy[..], MYPY)] {
            let mut command = self.command(words);
            command.env("PATH", &path).env("PYTHONPATH", &self.tools).env("PYTHONDONTWRITEBYTECODE", "1");
            if let Some(checked) = self.complaints(words[0], &mut command, pattern)? {
                return Ok(checked);
            }
        }
        Err(not_installed("pyright or mypy"))
    }

    fn go(&self) -> Result<Checked> {
        let go = |arguments: &[&str]| {
            let mut command = self.command(&[&["go"], arguments].concat());
            command.env("GOWORK", "off");
            command
        };
        self.must("go", &mut go(&["get", "--", &self.root.package_at(self.version)]))?;
        let run =
            |arguments: &[&str]| self.complaints("go vet", &mut go(arguments), GO)?.ok_or_else(|| not_installed("go"));
        let mut checked = run(&["vet", "-mod=mod", "./..."])?;
        // vet stops at a package's first type error, and the compiler lists them all.
        if !checked.complaints.is_empty() {
            let vetted = std::mem::replace(
                &mut checked.complaints,
                run(&["build", "-mod=mod", "-gcflags=-e", "./..."])?.complaints,
            );
            let place = |it: &Complaint| (it.path.trim_start_matches("./").to_owned(), it.line);
            let compiled: Vec<_> = checked.complaints.iter().map(place).collect();
            checked.complaints.extend(vetted.into_iter().filter(|it| !compiled.contains(&place(it))));
        }
        Ok(checked)
    }
}

pub(super) fn not_installed(name: &str) -> Error {
    Error::new(format!("{name} is not installed")).hint("Install it, and put it on PATH.")
}

/// The project's own programs come before those of the system.
fn path_with(own: impl Iterator<Item = PathBuf>) -> OsString {
    let system = std::env::var_os("PATH").unwrap_or_default();
    std::env::join_paths(own.chain(std::env::split_paths(&system))).unwrap_or(system)
}
