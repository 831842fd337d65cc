//! TypeScript and JavaScript.

mod expressions;
mod library;
mod spell;
mod statements;
mod types;

use tree_sitter::Tree;

use crate::migrate::change::Typing;
use crate::migrate::program::model::{
    Adapter, Builder, Builtin, Conventions, Fragment, Method, NodeId, Optional, Program, Reading, Rewrite, Scalar,
};
use crate::migrate::{Edit, Language, Project, SourceFile};
use crate::projection;
use crate::schema::Side;

pub struct TypeScript;

/// Lowers one file.
struct Lowering<'b, 'a> {
    out: &'b mut Builder<'a>,
    /// How many namespaces are open. What they export is not followed.
    namespaces: usize,
}

impl Adapter for TypeScript {
    fn languages(&self) -> &'static [Language] {
        &[Language::TypeScript, Language::Tsx, Language::JavaScript]
    }

    fn sdk_language(&self) -> projection::Language {
        projection::Language::TypeScript
    }

    fn conventions(&self) -> Conventions {
        Conventions {
            exports_globals: false,
            shares_scope: false,
            is_class_based: false,
            has_accessors: false,
            lists_take_elements: false,
            optional: Optional::Bare,
            inputs_position: 1,
            options_keyword: "",
            has_parameters_for_inputs: false,
            arguments_position: 0,
            empty_list_is_true: true,
            typing: Typing::Dynamic,
            names_yield_to_resources: false,
            settings_key: Some("nodejs"),
            trailing_comment: " //",
        }
    }

    fn lower(&self, tree: &Tree, builder: &mut Builder) {
        Lowering { out: builder, namespaces: 0 }.statements(tree.root_node(), Vec::new());
    }

    fn unit<'p>(&self, path: &'p str) -> &'p str {
        let extensions = [".d.ts", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"];
        match extensions.iter().find_map(|extension| path.strip_suffix(extension)).unwrap_or(path) {
            "index" => "",
            stem => stem.strip_suffix("/index").unwrap_or(stem),
        }
    }

    fn locate(&self, importer: &SourceFile, import: &str) -> Vec<String> {
        let resolve = |folder, path| Project::resolve(folder, path).map(|path| self.unit(&path).to_owned());
        if import.starts_with('.') {
            return resolve(importer.folder(), import).into_iter().collect();
        }
        if package_name(import).is_some() {
            return Vec::new();
        }
        // Aliases of tsconfig.json and packages of a workspace, by the layouts that are customary.
        let path = import.trim_start_matches(['@', '~', '#']).trim_start_matches('/');
        let unscoped = import.strip_prefix('@').and_then(|scoped| scoped.split_once('/')).map(|(_, rest)| rest);
        let folders = importer.path.rmatch_indices('/').map(|(end, _)| &importer.path[..end]).chain([""]);
        let mut found = Vec::new();
        for folder in folders {
            for path in [Some(path), unscoped].into_iter().flatten() {
                let layouts = [format!("{path}/src"), path.to_owned(), format!("src/{path}")];
                found.extend(layouts.iter().filter_map(|layout| Project::resolve(folder, layout)));
            }
        }
        found
    }

    fn library(&self, import: &str) -> String {
        let path =
            package_name(import).map_or_else(|| import.trim_start_matches('@').to_owned(), |it| format!("@{it}"));
        self.unit(&path).trim_start_matches(['.', '/']).replace('/', ".")
    }

    fn builtin(&self, path: &str) -> Option<Builtin> {
        library::builtin(path)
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
        name.to_owned()
    }

    fn spell(&self, program: &Program, rewrite: &Rewrite) -> Result<Vec<Edit>, String> {
        spell::spell(program, rewrite)
    }

    fn compose(&self, program: &Program, at: NodeId, fragment: Fragment, _: &mut Vec<Edit>) -> Result<String, String> {
        spell::compose(program, at, fragment)
    }
}

/// The Pulumi package that `import` names, with its modules.
fn package_name(import: &str) -> Option<&str> {
    let (scope, rest) = import.split_once('/').filter(|_| import.starts_with('@')).unwrap_or(("", import));
    rest.strip_prefix("pulumi-").or(matches!(scope, "@pulumi" | "@pulumiverse").then_some(rest))
}
