//! What a root's package manager is asked, and what the person is told to ask it.

use std::process::Command;

use super::{Dependency, Manager};
use crate::error::{Error, Result};
use crate::io::files;
use crate::io::source::program::Program;
use crate::io::source::{progress, registry};
use crate::migrate::versions::{self, Ecosystem, Version};

impl Dependency {
    /// In Go the major version is a part of the module's path.
    pub fn go_module(&self, major: u64) -> String {
        let is_major = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
        let base = self.package.rsplit_once('/').filter(|(_, last)| is_major(last)).map_or(&*self.package, |it| it.0);
        if major > 1 { format!("{base}/v{major}") } else { base.to_owned() }
    }

    /// The package in one version, as its manager takes it.
    pub fn package_at(&self, version: &Version) -> String {
        let spelt = self.ecosystem.spell(version);
        match self.ecosystem {
            Ecosystem::Python => format!("{}=={spelt}", self.package),
            Ecosystem::Go => format!("{}@{spelt}", self.go_module(version.major)),
            _ => format!("{}@{spelt}", self.package),
        }
    }

    /// What brings the lock file and the installed packages to `version`.
    pub fn update_commands(&self, version: &Version) -> Vec<Vec<String>> {
        let pinned = self.package_at(version);
        // A constraint that admits both versions may stay, and `install` would then keep the old one.
        let is_raised = !self.admits(version) || self.version().is_some_and(|old| !self.admits(old));
        let node = |program| if is_raised { vec![program, "install"] } else { vec![program, "add", &pinned] };
        let manifest = self.manifest.as_deref().and_then(|path| path.file_name()?.to_str()).unwrap_or_default();
        let command = match self.manager {
            Manager::Terraform => vec!["terraform", "init", "-upgrade"],
            Manager::Tofu => vec!["tofu", "init", "-upgrade"],
            Manager::Terragrunt => vec!["terragrunt", "init", "-upgrade"],
            Manager::Npm => node("npm"),
            Manager::Pnpm => node("pnpm"),
            Manager::Yarn => node("yarn"),
            Manager::Bun => node("bun"),
            Manager::Pip if manifest.ends_with(".txt") => vec!["pip", "install", "-r", manifest, &pinned],
            Manager::Pip => vec!["pip", "install", &pinned],
            Manager::Uv => vec!["uv", "sync", "--upgrade-package", &pinned],
            Manager::Poetry => vec!["poetry", "update", &self.package],
            Manager::Pdm => vec!["pdm", "update", &self.package],
            Manager::Pipenv => vec!["pipenv", "update", &self.package],
            Manager::Go => vec!["go", "get", &pinned],
        };
        let commands = [command].into_iter().chain((self.manager == Manager::Go).then(|| vec!["go", "mod", "tidy"]));
        commands.map(|words| words.into_iter().map(str::to_owned).collect()).collect()
    }

    /// The newest release of a major version, as the root's own registry has it.
    pub fn newest(&self, major: u64) -> Result<Version> {
        let (module, source) = (self.go_module(major), format!("{}@{major}", self.provider.name));
        let words = match self.ecosystem {
            Ecosystem::Terraform => return registry::newest(self.address(), &format!("~> {major}.0")),
            Ecosystem::Node => vec!["npm", "view", "--json", "--", &self.package, "versions"],
            Ecosystem::Python => vec!["python3", "-I", "-m", "pip", "index", "versions", "--", &self.package],
            Ecosystem::Go => vec!["go", "list", "-m", "-versions", "--", &module],
        };
        let hint = "Give the version in full, or check that the registry can be reached.";
        let program = Program { source: &source, package: words[0], hint };
        // Inside a module, Go would first want its go.sum to be whole.
        let empty = tempfile::tempdir().map_err(|error| files::failure("the folder for temporary files", &error))?;
        let folder = if self.ecosystem == Ecosystem::Go { empty.path() } else { &self.home };
        let ask = || program.output(Command::new(words[0]).args(&words[1..]).current_dir(folder));
        let listed = progress::while_doing(&format!("looking for {source}"), ask)?;
        let listed = String::from_utf8_lossy(&listed);
        let all = listed.split(|c: char| c.is_whitespace() || "\",()[]".contains(c)).filter_map(versions::version);
        let newest = all.filter(|version| version.major == major && version.pre.is_empty()).max();
        newest.ok_or_else(|| Error::new(format!("{} has no release {major}.x", self.package)).hint(hint))
    }
}
