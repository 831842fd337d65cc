//! Go.

mod align;
mod expression;
pub mod imports;
mod library;
mod lower;
mod majors;
mod spell;
#[cfg(test)]
mod tests;
mod tidy;

use rustc_hash::FxHashMap;
use tree_sitter::Tree;

pub use self::tidy::tidy;
use crate::migrate::change::Typing;
use crate::migrate::program::model::layout::after_item;
use crate::migrate::program::model::{
    Adapter, Builder, Builtin, Conventions, Fragment, Kind, Method, NodeId, Optional, Program, Reading, Rewrite, Scalar,
};
use crate::migrate::{Edit, Findings, Language, Piece, Project, SourceFile};
use crate::projection;
use crate::schema::{Catalog, Side};

pub struct Go<'a> {
    /// The path of the module that each folder with a `go.mod` holds.
    path_in: FxHashMap<&'a str, &'a str>,
    /// The reverse. Several programs of one repository may call their module the same.
    folders_of: FxHashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Go<'a> {
    pub fn new(project: &'a Project) -> Go<'a> {
        let declared = |file: &'a SourceFile| {
            let path = file.text.lines().find_map(|line| line.trim().strip_prefix("module"))?;
            Some((file.folder(), path.split_whitespace().next()?.trim_matches('"')))
        };
        let (mut path_in, mut folders_of) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for (folder, path) in project.files.iter().filter(|it| it.name() == "go.mod").filter_map(declared) {
            path_in.insert(folder, path);
            folders_of.entry(path).or_default().push(folder);
        }
        Go { path_in, folders_of }
    }
}

/// Adds resource options to the call whose last argument is `last`.
pub fn add_option(program: &Program, last: NodeId, options: Vec<Piece>) -> Edit {
    let (file, (end, lead, _)) = (program.file(last).id, after_item(program, last));
    match *program.kind(last) {
        Kind::Spread(given) => {
            let opening = vec!["append(".into(), program.span(given).into(), ", ".into()];
            Edit::new(file, program.span(given), [opening, options, vec![")".into()]].concat())
        }
        _ => Edit::new(file, end..end, [vec![lead.into()], options].concat()),
    }
}

/// `path` and all that it lies under, the longest first.
fn outwards(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |inner| inner.rsplit_once('/').map(|(outer, _)| outer))
}

impl Adapter for Go<'_> {
    fn languages(&self) -> &'static [Language] {
        &[Language::Go]
    }

    fn sdk_language(&self) -> projection::Language {
        projection::Language::Go
    }

    fn conventions(&self) -> Conventions {
        Conventions {
            exports_globals: true,
            shares_scope: true,
            is_class_based: false,
            has_accessors: false,
            lists_take_elements: false,
            optional: Optional::Pointer,
            inputs_position: 2,
            options_keyword: "",
            has_parameters_for_inputs: false,
            arguments_position: 1,
            empty_list_is_true: false,
            typing: Typing::Static,
            names_yield_to_resources: true,
            settings_key: None,
            trailing_comment: " //",
        }
    }

    fn lower(&self, tree: &Tree, builder: &mut Builder) {
        lower::lower(tree.root_node(), builder);
    }

    fn unit<'p>(&self, path: &'p str) -> &'p str {
        path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    fn locate(&self, importer: &SourceFile, import: &str) -> Vec<String> {
        let around = outwards(importer.folder()).chain([""]);
        let own: Vec<_> = around.filter_map(|folder| Some((folder, *self.path_in.get(folder)?))).collect();
        let (mut found, mut elsewhere) = (Vec::new(), Vec::new());
        for path in outwards(import).filter(|_| !self.folders_of.is_empty()) {
            let resolve = |folder: &&str| Project::resolve(folder, &import[path.len()..]);
            // The importer's own module hides its namesakes.
            match own.iter().find(|(_, own)| *own == path) {
                Some((folder, _)) => found.extend(resolve(folder)),
                None => elsewhere.extend(self.folders_of.get(path).into_iter().flatten().filter_map(resolve)),
            }
        }
        found.append(&mut elsewhere);
        // With go.mod above the folder, an import ends in the path of its package.
        if own.is_empty() && library::pulumi_package(import).is_none() && !library::is_standard(import) {
            found.extend(import.match_indices('/').map(|(at, _)| import[at + 1..].to_owned()));
        }
        found
    }

    fn library(&self, import: &str) -> String {
        library::pulumi_package(import).unwrap_or_else(|| import.replace('/', "."))
    }

    fn builtin(&self, path: &str) -> Option<Builtin> {
        library::builtin(path)
    }

    fn only_reads(&self, path: &str) -> bool {
        library::only_reads(path)
    }

    fn takes(&self, path: &str) -> Option<Scalar> {
        library::takes(path)
    }

    fn method(&self, name: &str) -> Option<Method> {
        library::method(name)
    }

    fn readings(&self, name: &str, side: Option<Side>) -> Vec<Reading> {
        Reading::fitting(library::readings(name), name, side)
    }

    fn converts_to<'n>(&self, name: &'n str) -> Option<&'n str> {
        Some(name.strip_prefix("To")?.trim_end_matches("WithContext")).filter(|name| name.ends_with("Output"))
    }

    fn property(&self, name: &str) -> String {
        projection::Language::Go.member(name)
    }

    fn spell(&self, program: &Program, rewrite: &Rewrite) -> Result<Vec<Edit>, String> {
        spell::spell(program, rewrite)
    }

    fn compose(
        &self,
        program: &Program,
        at: NodeId,
        fragment: Fragment,
        edits: &mut Vec<Edit>,
    ) -> Result<String, String> {
        spell::compose(program, at, fragment, edits)
    }

    fn move_imports(&self, program: &Program, old: &Catalog, new: &Catalog) -> Findings {
        majors::move_imports(program, old, new)
    }
}
