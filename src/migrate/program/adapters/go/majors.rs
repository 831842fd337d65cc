//! In Go the major version of an SDK is part of its import path.

use std::collections::BTreeSet;

use super::library::pulumi_package;
use crate::migrate::program::model::{Kind, NodeId, Program};
use crate::migrate::{Cause, Edit, Findings, Note, Recipe, Safety, Site, Unread};
use crate::projection::{Package, Sdk};
use crate::schema::Catalog;

const RECIPE: Recipe = Recipe::GoImportPath;
const CORE: &str = "github.com/pulumi/pulumi/sdk";
/// In a schema's `importPathPattern`, which is for an SDK with a Go module for each of its modules.
const MODULE: &str = "{module}";

fn major_in(part: &str) -> Option<u32> {
    part.strip_prefix('v')?.parse().ok().filter(|&major| major > 1)
}

fn major_of(path: &str) -> u32 {
    path.split('/').find_map(major_in).unwrap_or(1)
}

/// The Go module that holds the package at `path`.
fn module_of(path: &str) -> String {
    let parts: Vec<&str> = path.split('/').collect();
    let after_major = parts.iter().position(|part| major_in(part).is_some()).map(|at| at + 1);
    parts[..after_major.or(parts.iter().position(|&part| part == "go")).unwrap_or(parts.len())].join("/")
}

/// How the import paths of an SDK begin, the more exact first.
fn beginnings(package: &Package) -> Vec<&str> {
    let is_path = |text: &&str| text.chars().all(|it| it.is_ascii_alphanumeric() || "/._-{}".contains(it));
    let settings = ["importPathPattern", "importBasePath"].into_iter();
    settings.filter_map(|key| package.setting("go", key)?.as_str()).filter(is_path).collect()
}

/// An import of an SDK, in whichever major version.
struct SdkImport<'p> {
    major: u32,
    module: Option<&'p str>,
    /// The folders below the beginning.
    rest: Vec<&'p str>,
}

impl<'p> SdkImport<'p> {
    fn read(path: &'p str, beginning: &str) -> Option<SdkImport<'p>> {
        let (mut parts, mut major, mut module) = (path.split('/').peekable(), None, None);
        for wanted in beginning.split('/').filter(|part| major_in(part).is_none()) {
            major = major.or_else(|| parts.next_if(|part| major_in(part).is_some()).and_then(major_in));
            let part = parts.next().filter(|&part| wanted == MODULE || part == wanted)?;
            module = module.or((wanted == MODULE).then_some(part));
        }
        major = major.or_else(|| parts.next_if(|part| major_in(part).is_some()).and_then(major_in));
        Some(SdkImport { major: major.unwrap_or(1), module, rest: parts.collect() })
    }

    fn path_under(&self, beginnings: &[&str]) -> Option<String> {
        let folders: Vec<&str> = self.module.iter().chain(&self.rest).copied().collect();
        beginnings.iter().find_map(|beginning| {
            let (start, rest) = match beginning.contains(MODULE) {
                true => (beginning.replace(MODULE, folders.first()?), &folders[1..]),
                false => (beginning.to_string(), &folders[..]),
            };
            Some([&[start.as_str()], rest].concat().join("/"))
        })
    }
}

/// The major version of the core SDK that `package` is built on, which is the same in every language.
fn core_major(package: &Package) -> Option<u32> {
    let range = package.setting("nodejs", "dependencies")?.get("@pulumi/pulumi")?.as_str()?;
    range.trim_start_matches(['^', '~', '>', '=']).split('.').next()?.parse().ok()
}

/// The major versions that `package` may be imported as. None if its schema does not say.
fn majors(package: &Package) -> BTreeSet<u32> {
    let by_version = package.version().and_then(|it| it.trim_start_matches('v').split('.').next()?.parse::<u32>().ok());
    beginnings(package).into_iter().map(major_of).chain(by_version.map(|major| major.max(1))).collect()
}

#[derive(Clone, Copy)]
struct Import<'a> {
    node: NodeId,
    at: usize,
    path: &'a str,
}

/// Moves the imports of the `old` SDKs to the modules of the `new` ones.
pub fn move_imports(program: &Program, old: &Catalog, new: &Catalog) -> Findings {
    let import = |&node: &NodeId| match *program.kind(node) {
        Kind::Import(path) => Some(Import { node, at: path.span().start, path: program.slice(node, path) }),
        _ => None,
    };
    let all = program.modules.iter().flat_map(|it| it.imports.iter().filter_map(import));
    let imports: Vec<Import> = all.filter(|import| import.path.contains('.')).collect();
    let (old, new) = (Sdk::new(old), Sdk::new(new));
    let pairs =
        new.packages().iter().filter_map(|new| Some((old.packages().iter().find(|it| it.name == new.name)?, new)));
    pairs.map(|(old, new)| move_package(program, &imports, old, new)).collect()
}

fn move_package(program: &Program, imports: &[Import], old: &Package, new: &Package) -> Findings {
    let (mut findings, mut moved_files) = (Findings::default(), BTreeSet::new());
    let (wanted, old_majors) = (beginnings(new), majors(old));
    let known = [beginnings(old), wanted.clone()].concat();
    for &import in imports {
        let Some(found) = known.iter().find_map(|beginning| SdkImport::read(import.path, beginning)) else { continue };
        let Some(path) = found.path_under(&wanted).filter(|path| path != import.path) else { continue };
        let (file, is_older) = (program.file(import.node), found.major < major_of(&path));
        if old_majors.contains(&found.major) || (old_majors.is_empty() && is_older) {
            if moved_files.is_empty() {
                let module = module_of(&path);
                let message = format!(
                    "The new SDK is the Go module {module}. Afterwards run `go get {module}` and `go mod tidy`."
                );
                findings.notes.push(Note { place: Some((file.id, import.at)), message });
            }
            moved_files.insert(file.id);
            findings.sites.push(site(program, import, &path, None));
        } else if is_older {
            let reason = format!(
                "imports major version {} of {}, which --from does not describe; migrate it from its own version",
                found.major, new.name
            );
            findings.unread.push(Unread::at(file, import.at, reason));
        }
    }
    let Some(core) = core_major(new).filter(|_| !moved_files.is_empty()) else { return findings };
    let root = |import: &Import| Some(pulumi_package(import.path)?.split('.').next()?.to_owned());
    let has_others = imports.iter().filter_map(root).collect::<BTreeSet<_>>().len() > 2;
    let doubt = has_others.then_some("Every other provider's SDK must be one that is built on it.");
    for &import in imports {
        let found = SdkImport::read(import.path, CORE).filter(|found| found.major < core);
        let path = found.and_then(|found| found.path_under(&[&format!("{CORE}/v{core}")]));
        findings.sites.extend(path.map(|path| site(program, import, &path, doubt)));
    }
    findings
}

fn site(program: &Program, import: Import, path: &str, doubt: Option<&str>) -> Site {
    let (file, module) = (program.file(import.node).id, module_of(path));
    let cause = Cause { entry: module.clone(), ..Cause::of_api(RECIPE, format!("the Go module is now {module}")) };
    // Only the beginning changes, and another site may edit what follows it.
    let kept = import
        .path
        .rsplit('/')
        .zip(path.rsplit('/'))
        .take_while(|(a, b)| a == b)
        .map(|(a, _)| a.len() + 1)
        .sum::<usize>();
    let edit = Edit::replace(
        file,
        import.at..import.at + import.path.len().saturating_sub(kept),
        &path[..path.len().saturating_sub(kept)],
    );
    let message = format!("Imports it from {module}.{}", doubt.map(|doubt| format!(" {doubt}")).unwrap_or_default());
    let site = Site::new(file, program.span(import.node), RECIPE, cause, message);
    let safety = if doubt.is_some() { Safety::Review } else { Safety::Safe };
    site.because("The major version is part of the import path.").together_with(module).rewrite(safety, vec![edit])
}
