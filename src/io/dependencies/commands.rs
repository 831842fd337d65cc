//! What the person is told to ask a root's package manager.

use super::{Dependency, Manager, upwards};
use crate::migrate::versions::{Ecosystem, Version};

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
        let wrapped = |script: &str, tool: &str| match upwards(&self.home).position(|it| it.join(script).is_file()) {
            Some(0) => format!("./{script}"),
            Some(above) => "../".repeat(above) + script,
            None => tool.to_owned(),
        };
        let (mvn, gradle) = (wrapped("mvnw", "mvn"), wrapped("gradlew", "gradle"));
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
            Manager::Dotnet => vec!["dotnet", "restore", "--force-evaluate"],
            Manager::Maven => vec![mvn.as_str(), "compile"],
            Manager::Gradle if self.lock.is_some() => {
                vec![gradle.as_str(), "dependencies", "--update-locks", &self.package]
            }
            Manager::Gradle => vec![gradle.as_str(), "classes"],
        };
        let commands = [command].into_iter().chain((self.manager == Manager::Go).then(|| vec!["go", "mod", "tidy"]));
        commands.map(|words| words.into_iter().map(str::to_owned).collect()).collect()
    }
}
