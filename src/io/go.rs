//! The Go module around a generated CRD.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::files;
use super::listing::{self, slashed};
use super::source::{self, Input, folder};
use crate::check::{Origin, Report, normal};
use crate::doc::{Doc, Span};
use crate::markers::{self, File, Module};

/// The nearest folder with a `go.mod`, within the repository. It is spelt as `path` is, if that goes far enough.
pub fn module_root(path: &Path) -> Option<PathBuf> {
    let absolute = normal(&std::path::absolute(path).ok()?);
    let is_top = |folder: &&Path| folder.join("go.mod").is_file() || folder.join(".git").exists();
    let root = absolute.ancestors().find(is_top).filter(|root| root.join("go.mod").is_file())?;
    let is_root = |folder: &&Path| std::path::absolute(Path::new(".").join(folder)).is_ok_and(|it| normal(&it) == root);
    Some(path.ancestors().find(is_root).unwrap_or(root).to_owned())
}

/// With the modules nested in it, where many projects keep their API.
pub fn read_module(root: &Path) -> Module {
    let mut module = Module::default();
    let Ok(real) = Path::new(".").join(root).canonicalize() else { return module };
    let listed = listing::list(&real, folder::WANTED).files;
    let module_path = |file: &listing::File| {
        let text = files::read_text(&file.real).ok()?;
        let path = text.lines().find_map(|line| line.trim().strip_prefix("module")?.split_whitespace().next())?;
        Some((file.path.parent()?.to_owned(), path.trim_matches('"').to_owned()))
    };
    let modules: FxHashMap<_, _> =
        listed.iter().filter(|file| file.path.ends_with("go.mod")).filter_map(module_path).collect();
    let read = |file: &listing::File| {
        let name = slashed(&root.strip_prefix(".").unwrap_or(root).join(&file.path));
        if !name.ends_with(".go") || name.ends_with("_test.go") || file.path.iter().any(|part| part == "testdata") {
            return None;
        }
        let folder = file.path.parent()?;
        let (top, path) = folder.ancestors().find_map(|top| Some((top, modules.get(top)?)))?;
        let package = format!("{path}/{}", slashed(folder.strip_prefix(top).ok()?));
        Some((package.trim_end_matches('/').to_owned(), File { name, text: files::read_text(&file.real).ok()?.into() }))
    };
    for (package, file) in listed.par_iter().filter_map(read).collect::<Vec<_>>() {
        module.add(package, file);
    }
    module
}

/// Reads each module once, when it is first needed.
#[derive(Default)]
struct Modules(FxHashMap<PathBuf, Module>);

impl Modules {
    fn origin(&mut self, doc: &Doc, span: &Span) -> Option<Origin> {
        let crd = markers::generated_crd(doc, span.start)?;
        let root = module_root(source::local_path(doc.name()).filter(|path| path.is_file())?)?;
        let mut origin = self.0.entry(root).or_insert_with_key(|root| read_module(root)).origin(crd, span.start)?;
        let line = origin.text.lines().nth(origin.position.line - 1)?;
        if let [(at, _)] = line.match_indices(&doc.text()[span.clone()]).collect::<Vec<_>>()[..] {
            origin.position.column = line[..at].chars().count() + 1;
        }
        Some(origin)
    }
}

/// Gives the findings in generated CRDs their origins, and hints that fit there.
pub fn trace(report: &mut Report) {
    let mut modules = Modules::default();
    for diagnostic in &mut report.diagnostics {
        diagnostic.origin = diagnostic.source.as_ref().and_then(|(doc, span)| modules.origin(doc, span));
        if diagnostic.origin.is_some() {
            diagnostic.hint = markers::as_markers(&diagnostic.hint);
        }
    }
}

/// Where a line of a generated CRD comes from.
pub fn origin_of_line(file: &Path, line: usize) -> Option<Origin> {
    let doc = Some(Input::file(file.to_owned(), true)).filter(Input::has_data_name)?.doc().ok()?;
    let text = doc.line(line);
    let start =
        *doc.line_starts().get(line.checked_sub(1)?)? as usize + text.len() - text.trim_start_matches([' ', '-']).len();
    Modules::default().origin(&doc, &(start..start))
}
