//! The releases of a package, as the root's own package manager and registry have them.

use std::path::Path;
use std::process::Command;

use super::{Dependency, children};
use crate::error::{Error, Result};
use crate::io::files;
use crate::io::source::program::Program;
use crate::io::source::{progress, registry};
use crate::migrate::versions::{self, Ecosystem, Version};

const HINT: &str = "Give the version in full, or check that the registry can be reached.";

impl Dependency {
    /// The newest release of a major version.
    pub fn newest(&self, major: u64) -> Result<Version> {
        if self.ecosystem == Ecosystem::Terraform {
            return registry::newest(self.address(), &format!("~> {major}.0"));
        }
        let newest = self.releases(major)?.into_iter().filter(|version| version.major == major).max();
        newest.ok_or_else(|| Error::new(format!("{} has no release {major}.x", self.package)).hint(HINT))
    }

    /// Those of an SDK, without prereleases. Only Go needs `major`, and lists no others.
    pub fn releases(&self, major: u64) -> Result<Vec<Version>> {
        let (module, source) = (self.go_module(major), format!("{}@{major}", self.provider.name));
        let empty = tempfile::tempdir().map_err(|error| files::failure("the folder for temporary files", &error))?;
        let ask = |words: &[&str], folder: &Path| {
            let program = Program { source: &source, package: words[0], hint: HINT };
            let printed = program.output(Command::new(words[0]).args(&words[1..]).current_dir(folder))?;
            Ok(String::from_utf8_lossy(&printed).into_owned())
        };
        let package = self.package.as_str();
        let listed = progress::while_doing(&format!("looking for {source}"), || match self.ecosystem {
            Ecosystem::Python => ask(&["python3", "-I", "-m", "pip", "index", "versions", "--", package], &self.home),
            // Inside a module, Go would first want its go.sum to be whole.
            Ecosystem::Go => ask(&["go", "list", "-m", "-versions", "--", &module], empty.path()),
            Ecosystem::Dotnet => {
                ask(&["dotnet", "package", "search", package, "--exact-match", "--format", "json"], &self.home)
            }
            Ecosystem::Java => {
                maven_metadata(package, &Program { source: &source, package: "mvn", hint: HINT }, empty.path())
            }
            Ecosystem::Node | Ecosystem::Terraform => {
                ask(&["npm", "view", "--json", "--", package, "versions"], &self.home)
            }
        })?;
        let words = listed.split(|c: char| c.is_whitespace() || "\",()[]<>".contains(c));
        // A bare number is a count or a date.
        Ok(words
            .filter(|word| word.contains('.'))
            .filter_map(versions::version)
            .filter(|it| it.pre.is_empty())
            .collect())
    }
}

/// Maven has no command that lists versions. Asked for a parent in a range that has none, it fetches the list and fails.
fn maven_metadata(package: &str, program: &Program, folder: &Path) -> Result<String> {
    let (group, name) = package.split_once(':').unwrap_or_default();
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion><artifactId>none</artifactId><version>1</version><parent>\
         <groupId>{group}</groupId><artifactId>{name}</artifactId><version>(0,0.0.0.1)</version></parent></project>"
    );
    files::replace(&folder.join("pom.xml"), pom.as_bytes())?;
    let mut command = Command::new("mvn");
    command.args(["--batch-mode", "--quiet", "-Dmaven.repo.local=fetched", "validate"]).current_dir(folder);
    program.finish(&mut command, Vec::new())?.ok_or_else(|| program.missing())?;
    let fetched = children(folder.join("fetched").join(group.replace('.', "/")).join(name));
    let lists = fetched
        .filter(|path| path.extension().is_some_and(|it| it == "xml"))
        .filter_map(|it| files::read_text(&it).ok());
    Ok(lists.filter_map(|list| Some(list.split_once("<versions>")?.1.to_owned())).collect())
}
