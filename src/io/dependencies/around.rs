//! The roots of .NET and Java builds, which inherit their versions from folders that may lie above the project's.

use std::path::Path;

use super::{Dependency, in_project, upwards};
use crate::io::listing::slashed;
use crate::io::project;
use crate::migrate::versions::{BuildFile, Ecosystem, Provider};
use crate::migrate::{FileId, Project, SourceFile};

/// Those in `top`, the project's folder, or else the nearest that is around it.
pub fn build_roots(project: &Project, top: &Path, only: Option<&Provider>) -> Vec<Dependency> {
    let is_of_build = |file: &SourceFile| {
        Ecosystem::Dotnet.builds(file) || Ecosystem::Java.builds(file) || BuildFile::of(file.name()).is_some()
    };
    if !project.files.iter().any(is_of_build) {
        return Vec::new();
    }
    let outermost = upwards(top).last().unwrap_or(top);
    let build_files = |project: &Project, folder: &Path| {
        let prefix = folder.strip_prefix(outermost).unwrap_or(folder);
        let moved = |file: &SourceFile| {
            SourceFile::new(file.id, slashed(&prefix.join(&file.path)), file.language, file.text.clone(), file.encoding)
        };
        Vec::from_iter(project.files.iter().filter(|file| BuildFile::of(file.name()).is_some()).map(moved))
    };
    let mut files = build_files(project, top);
    for folder in upwards(top).skip(1).flat_map(|above| [above.to_owned(), above.join("gradle")]) {
        files.extend(build_files(&project::read_top(&folder), &folder));
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.iter_mut().enumerate().for_each(|(id, file)| file.id = FileId(id));

    let all = in_project(&Project { files, ..Project::default() }, outermost, only);
    let (mut roots, mut around): (Vec<_>, Vec<_>) = all.into_iter().partition(|root| root.home.starts_with(top));
    around.retain(|root| top.starts_with(&root.home) && project.files.iter().any(|file| root.ecosystem.builds(file)));
    for root in around.into_iter().rev() {
        if !roots.iter().any(|nearer| nearer.provider == root.provider) {
            roots.push(root);
        }
    }
    roots.iter_mut().for_each(|root| root.folder = root.home.strip_prefix(top).map(slashed).unwrap_or_default());
    roots
}
