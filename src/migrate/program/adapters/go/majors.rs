//! In Go the major version of an SDK is part of its import path.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::library::pulumi_package;
use crate::migrate::program::model::{Kind, NodeId, Program};
use crate::migrate::{Cause, Edit, Findings, Note, Recipe, Safety, Site};
use crate::projection::{Package, Sdk};
use crate::schema::Catalog;

const RECIPE: Recipe = Recipe::GoImportPath;
const CORE: &str = "github.com/pulumi/pulumi/sdk";

/// The module of an import: all that comes before the SDK's root.
fn module_of(import: &str) -> Option<&str> {
    import.split_once("/go/").map(|(module, _)| module)
}

fn major(module: &str) -> u32 {
    module.rsplit_once("/v").and_then(|(_, number)| number.parse().ok()).unwrap_or(1)
}

/// The module of the core SDK that `package` is built on, which has the same major version in every language.
fn core_of(package: &Package) -> Option<String> {
    let range = package.setting("nodejs", "dependencies")?.get("@pulumi/pulumi")?.as_str()?;
    let major: u32 = range.trim_start_matches(['^', '~', '>', '=']).split('.').next()?.parse().ok()?;
    Some(format!("{CORE}/v{major}"))
}

/// Moves the imports to the modules of the `new` SDKs. Code that `is_affected` by nothing else only gets advice, since
/// it works with both.
pub fn move_imports(program: &Program, new: &Catalog, is_affected: bool) -> Findings {
    let import = |&node: &NodeId| match *program.kind(node) {
        Kind::Import(path) => Some((node, path.span().start, program.slice(node, path))),
        _ => None,
    };
    let imports: Vec<_> = program.modules.iter().flat_map(|it| it.imports.iter().filter_map(import)).collect();
    let root = |path: &str| pulumi_package(path).map(|it| it.split('.').next().unwrap_or_default().to_owned());
    let paths: FxHashSet<&str> = imports.iter().map(|&(.., path)| path).collect();
    let roots: BTreeSet<String> = paths.iter().filter_map(|path| root(path)).collect();
    let mut findings = Findings::default();
    for package in Sdk::new(new).packages() {
        let Some(base) = package.setting("go", "importBasePath").and_then(|it| it.as_str()) else { continue };
        let Some(wanted) =
            module_of(base).filter(|it| it.chars().all(|it| it.is_ascii_alphanumeric() || "/._-".contains(it)))
        else {
            continue;
        };
        let outdated = |wanted: &str, own: Option<String>| {
            let is_old =
                |path: &&str| root(path) == own && module_of(path).is_some_and(|module| major(module) < major(wanted));
            let old: FxHashSet<&str> = paths.iter().copied().filter(is_old).collect();
            imports.iter().copied().filter(|(.., path)| old.contains(path)).collect::<Vec<_>>()
        };
        let mut moves = vec![(wanted.to_owned(), outdated(wanted, root(base)), Safety::Safe)];
        let Some(&(first, at, _)) = moves[0].1.first() else { continue };
        let advice = if is_affected { "Afterwards run" } else { "Nothing else changes: import it instead, and run" };
        let message = format!("The new SDK is the Go module {wanted}. {advice} `go get {wanted}` and `go mod tidy`.");
        findings.notes.push(Note { place: Some((program.file(first).id, at)), message });
        // Another provider's SDK would have to move to the new core with it.
        let safety = if roots.len() > 2 { Safety::Review } else { Safety::Safe };
        moves.extend(core_of(package).map(|core| (core.clone(), outdated(&core, Some("@pulumi".to_owned())), safety)));
        for (wanted, found, safety) in moves.into_iter().filter(|_| is_affected) {
            let cause = Arc::new(Cause {
                entry: wanted.clone(),
                ..Cause::of_api(RECIPE, format!("the Go module is now {wanted}"))
            });
            let check = if safety == Safety::Safe {
                ""
            } else {
                " Every other provider's SDK must be one that is built on it."
            };
            for (node, at, path) in found {
                let (file, module) = (program.file(node).id, at..at + module_of(path).map_or(0, str::len));
                let site = Site::new(
                    file,
                    program.span(node),
                    RECIPE,
                    cause.clone(),
                    format!("Imports it from {wanted}.{check}"),
                );
                let site = site.because("The major version is part of the import path.").together_with(&wanted);
                findings.sites.push(site.rewrite(safety, vec![Edit::replace(file, module, &wanted)]));
            }
        }
    }
    findings
}
