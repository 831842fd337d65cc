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

use tree_sitter::Tree;

pub use self::majors::move_imports;
pub use self::tidy::tidy;
use crate::migrate::engine::adapter::{Adapter, Builtin, Conventions, Method, Reading, Rewrite, Scalar};
use crate::migrate::engine::builder::Builder;
use crate::migrate::engine::layout::after_item;
use crate::migrate::engine::model::{Kind, NodeId};
use crate::migrate::engine::program::Program;
use crate::migrate::{Edit, Piece, Project, SourceFile};
use crate::projection;

pub struct Go {
    /// The path of each module in the project and its folder, the longest path first.
    modules: Vec<(String, String)>,
}

impl Go {
    pub fn new(project: &Project) -> Go {
        let declared = |file: &SourceFile| {
            let path = file.text.lines().find_map(|line| line.trim().strip_prefix("module"))?;
            Some((path.split_whitespace().next()?.trim_matches('"').to_owned(), file.folder().to_owned()))
        };
        let mut modules: Vec<_> =
            project.files.iter().filter(|it| it.name() == "go.mod").filter_map(declared).collect();
        modules.sort_by_key(|(path, _)| std::cmp::Reverse(path.len()));
        Go { modules }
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

/// What follows `prefix` in `path`, if that is `prefix` itself or lies under it.
fn below<'p>(path: &'p str, prefix: &str) -> Option<&'p str> {
    path.strip_prefix(prefix).filter(|rest| prefix.is_empty() || rest.is_empty() || rest.starts_with('/'))
}

impl Adapter for Go {
    fn conventions(&self) -> Conventions {
        Conventions {
            exports_globals: true,
            shares_scope: true,
            inputs_position: 2,
            takes_inputs_by_position: false,
            arguments_position: 1,
            empty_list_is_true: false,
            is_statically_typed: true,
        }
    }

    fn lower(&self, tree: &Tree, builder: &mut Builder) {
        lower::lower(tree.root_node(), builder);
    }

    fn unit<'p>(&self, path: &'p str) -> &'p str {
        path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    fn locate(&self, importer: &SourceFile, import: &str) -> Vec<String> {
        // Several programs of one repository may call their module the same.
        let (own, others): (Vec<_>, Vec<_>) =
            self.modules.iter().partition(|(_, folder)| below(&importer.path, folder).is_some());
        let resolve = |(path, folder): &&(String, String)| Project::resolve(folder, below(import, path)?);
        let mut found: Vec<String> = own.iter().chain(&others).filter_map(resolve).collect();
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

    fn takes(&self, path: &str) -> Option<Scalar> {
        library::takes(path)
    }

    fn method(&self, name: &str) -> Option<Method> {
        library::method(name)
    }

    fn readings(&self, name: &str) -> Vec<Reading> {
        library::readings(name)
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
}
