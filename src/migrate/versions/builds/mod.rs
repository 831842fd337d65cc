//! What .NET and Java builds ask for. Unlike a manifest, a build often has a package's version in another place than
//! its name: in a property, a parent or a catalog.

mod gradle;
mod maven;
mod msbuild;
mod xml;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::requirements::{Requirement, Written};
use super::{BuildFile, Ecosystem, Provider};
use crate::migrate::{FileId, Project, SourceFile, Span};

/// How far properties may refer to each other, and parents and imports nest. It ends a cycle.
const DEEPEST_REFERENCE: usize = 16;

impl BuildFile {
    fn files(self, project: &Project) -> impl Iterator<Item = &SourceFile> {
        project.files.iter().filter(move |file| BuildFile::of(file.name()) == Some(self))
    }
}

/// A stretch of a file.
#[derive(Clone)]
struct Text<'p> {
    file: &'p SourceFile,
    span: Span,
}

impl<'p> Text<'p> {
    fn as_str(&self) -> &'p str {
        self.file.slice(self.span.clone())
    }

    /// `inner` counts from its start.
    fn part(&self, inner: Span) -> Text<'p> {
        Text { file: self.file, span: self.span.start + inner.start..self.span.start + inner.end }
    }

    fn trimmed(&self) -> Text<'p> {
        let start = self.as_str().len() - self.as_str().trim_start().len();
        self.part(start..start + self.as_str().trim().len())
    }

    fn place(&self) -> (FileId, usize) {
        (self.file.id, self.span.start)
    }

    /// What it stands for. If it is `OPEN NAME CLOSE`, also in the brackets of a pin, that is what `definitions` has for the name.
    fn expanded(self, (open, close): (&str, &str), definitions: impl Fn(&str) -> Vec<Text<'p>>) -> Vec<Text<'p>> {
        let step = |text: Text<'p>| {
            let name = text.as_str().trim_matches(['[', ']']).strip_prefix(open).and_then(|it| it.strip_suffix(close));
            Some(name.map(&definitions).unwrap_or_default()).filter(|it| !it.is_empty()).unwrap_or_else(|| vec![text])
        };
        let mut texts = vec![self];
        for _ in 0..DEEPEST_REFERENCE {
            let mut seen = BTreeSet::new();
            texts = texts.into_iter().flat_map(step).filter(|text| seen.insert(text.place())).collect();
        }
        texts
    }
}

/// One package that a build depends on, provider or not.
struct Declaration<'p> {
    /// The folder that is built with it.
    root: &'p str,
    package: String,
    at: Text<'p>,
    /// Several if conditions choose, and none if no file here has it.
    versions: Vec<Text<'p>>,
    /// It only fixes the version, for whoever may need the package.
    is_indirect: bool,
}

/// `folder` and those above it in the project.
fn upwards(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |it| (!it.is_empty()).then(|| it.rsplit_once('/').map_or("", |it| it.0)))
}

fn mentions_pulumi(file: &SourceFile) -> bool {
    BuildFile::of(file.name()).is_some() && file.text.to_ascii_lowercase().contains("pulumi")
}

pub fn requirements(project: &Project) -> Vec<Requirement> {
    if !project.files.iter().any(mentions_pulumi) {
        return Vec::new();
    }
    let mut java = maven::declarations(project);
    java.extend(gradle::declarations(project));
    let mut all = of_providers(Ecosystem::Dotnet, &msbuild::declarations(project));
    all.extend(of_providers(Ecosystem::Java, &java));
    all
}

pub fn is_broken(file: &SourceFile) -> bool {
    mentions_pulumi(file)
        && match BuildFile::of(file.name()) {
            Some(BuildFile::MsBuildProject | BuildFile::MsBuildImport | BuildFile::Pom) => xml::parse(file).is_none(),
            Some(BuildFile::GradleCatalog) => gradle::of_catalog(file).is_none(),
            _ => false,
        }
}

fn of_providers(ecosystem: Ecosystem, declarations: &[Declaration]) -> Vec<Requirement> {
    let mut users = FxHashMap::<(FileId, usize), Vec<&Declaration>>::default();
    for declaration in declarations {
        declaration.versions.iter().for_each(|version| users.entry(version.place()).or_default().push(declaration));
    }
    let mut found = Vec::new();
    for Declaration { root, package, at, versions, is_indirect } in declarations {
        let Some(provider) = Provider::of_package(ecosystem, package) else { continue };
        let requirement = |text: &Text, constraint: &str, written| Requirement {
            file: text.file.id,
            root: (*root).to_owned(),
            ecosystem,
            provider: provider.clone(),
            package: package.clone(),
            constraint: constraint.to_owned(),
            span: text.span.clone(),
            written,
            is_indirect: *is_indirect,
        };
        if versions.is_empty() {
            found.push(requirement(at, "", Written::Elsewhere));
        }
        for version in versions {
            let users = &users[&version.place()];
            if *is_indirect && users.iter().any(|it| !it.is_indirect && it.package.eq_ignore_ascii_case(package)) {
                continue;
            }
            let other = users.iter().find(|it| !it.package.eq_ignore_ascii_case(package));
            let written = other.map_or(Written::Here, |it| Written::SharedWith(it.package.clone()));
            found.push(requirement(version, version.as_str(), written));
        }
    }
    found
}

#[cfg(test)]
mod tests;
