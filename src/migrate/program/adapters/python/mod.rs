//! Python.

mod annotations;
mod expressions;
mod library;
mod spell;
mod statements;

use tree_sitter::Tree;

use crate::migrate::change::Typing;
use crate::migrate::program::model::{
    Adapter, Builder, Builtin, Conventions, Fragment, Method, NodeId, Optional, Program, Reading, Rewrite, Scalar,
};
use crate::migrate::{Edit, Language, Project, SourceFile};
use crate::projection;
use crate::schema::Side;

pub struct Python;

/// Lowers one file.
struct Lowering<'b, 'a> {
    out: &'b mut Builder<'a>,
}

impl Adapter for Python {
    fn languages(&self) -> &'static [Language] {
        &[Language::Python]
    }

    fn sdk_language(&self) -> projection::Language {
        projection::Language::Python
    }

    fn conventions(&self) -> Conventions {
        Conventions {
            exports_globals: true,
            shares_scope: false,
            is_class_based: false,
            has_accessors: false,
            lists_take_elements: false,
            optional: Optional::Bare,
            inputs_position: 1,
            options_keyword: "opts",
            has_parameters_for_inputs: true,
            arguments_position: 0,
            empty_list_is_true: false,
            typing: Typing::Dynamic,
            names_yield_to_resources: false,
            settings_key: None,
            trailing_comment: "  #",
        }
    }

    fn lower(&self, tree: &Tree, builder: &mut Builder) {
        Lowering { out: builder }.block(tree.root_node(), Vec::new());
    }

    fn unit<'p>(&self, path: &'p str) -> &'p str {
        match path.rsplit_once('.').map_or(path, |(stem, _)| stem) {
            "__init__" => "",
            stem => stem.strip_suffix("/__init__").unwrap_or(stem),
        }
    }

    fn locate(&self, importer: &SourceFile, import: &str) -> Vec<String> {
        let name = import.trim_start_matches('.');
        let path = name.replace('.', "/");
        if let Some(levels) = (import.len() - name.len()).checked_sub(1) {
            return Project::resolve(importer.folder(), &("../".repeat(levels) + &path)).into_iter().collect();
        }
        // Any folder above the file may be the one that the program is run from.
        let folders = importer.path.rmatch_indices('/').map(|(end, _)| &importer.path[..end]).chain(["", "src"]);
        folders.filter(|_| name != "pulumi").filter_map(|folder| Project::resolve(folder, &path)).collect()
    }

    fn library(&self, import: &str) -> String {
        let package = import.strip_prefix("pulumi_").or(import.strip_prefix("pulumiverse_"));
        match package.or((import == "pulumi" || import.starts_with("pulumi.")).then_some(import)) {
            Some(package) => format!("@{package}"),
            None => import.trim_start_matches('.').to_owned(),
        }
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

    fn property(&self, name: &str) -> String {
        projection::Language::Python.member(name)
    }

    fn spell(&self, program: &Program, rewrite: &Rewrite) -> Result<Vec<Edit>, String> {
        spell::spell(program, rewrite)
    }

    fn compose(&self, program: &Program, at: NodeId, fragment: Fragment, _: &mut Vec<Edit>) -> Result<String, String> {
        Ok(spell::compose(program, at, fragment))
    }
}
