//! C#.

mod creations;
mod declarations;
mod expressions;
mod library;
mod reads;
mod spell;

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;
use tree_sitter::Tree;

use super::class_based::{Builds, CONVENTIONS};
use crate::migrate::program::model::{
    Adapter, Builder, Builtin, Conventions, Fragment, Kind, Method, NodeId, Program, Reading, Rewrite, Scalar, Static,
    Timing,
};
use crate::migrate::{Edit, Language, Project, SourceFile};
use crate::projection;
use crate::schema::Side;

pub struct CSharp<'a> {
    builds: Builds<'a>,
    /// By the folder of a project, the `<Using>` items that count in it.
    usings: FxHashMap<&'a str, Vec<(Option<String>, String)>>,
}

/// Lowers one file.
struct Lowering<'b, 'a> {
    out: &'b mut Builder<'a>,
    prefix: String,
    /// Whether the file has `#if`, all of whose branches are read as if they followed each other.
    has_conditions: bool,
    /// What stands before a `?.` whose member is yet to be lowered.
    receiver: Option<NodeId>,
    /// For each open `?.`, where the rest of its chain begins, and where the whole chain does.
    chains: Vec<(usize, usize)>,
}

impl<'a> CSharp<'a> {
    pub fn new(project: &'a Project) -> CSharp<'a> {
        let named =
            |ending| project.files.iter().filter(move |file| file.name().to_ascii_lowercase().ends_with(ending));
        let shared: Vec<&SourceFile> = named("directory.build.props").collect();
        let usings = named(".csproj").map(|file| {
            let around = shared.iter().copied().filter(|outer| file.path.starts_with(outer.folder()));
            (file.folder(), around.chain([file]).flat_map(usings_in).collect())
        });
        CSharp { builds: Builds::new(project, |name| name.ends_with(".csproj")), usings: usings.collect() }
    }
}

fn usings_in(file: &SourceFile) -> Vec<(Option<String>, String)> {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [r"<Using\s[^>]*>", r#"Include\s*=\s*["']([\w.]+)"#, r#"Alias\s*=\s*["'](\w+)"#]
            .map(|pattern| Regex::new(pattern).expect("the pattern is well formed"))
    });
    let [item, namespace, alias] = &*PATTERNS;
    let attribute = |pattern: &Regex, item| Some(pattern.captures(item)?[1].to_owned());
    item.find_iter(&file.text)
        .filter_map(|it| Some((attribute(alias, it.as_str()), attribute(namespace, it.as_str())?)))
        .collect()
}

impl Adapter for CSharp<'_> {
    fn languages(&self) -> &'static [Language] {
        &[Language::CSharp]
    }

    fn sdk_language(&self) -> projection::Language {
        projection::Language::CSharp
    }

    fn conventions(&self) -> Conventions {
        Conventions { settings_key: Some("csharp"), ..CONVENTIONS }
    }

    fn lower(&self, tree: &Tree, builder: &mut Builder) {
        let (has_conditions, (prefix, receiver, chains)) = (builder.file().text.contains("#if"), Default::default());
        Lowering { out: builder, prefix, has_conditions, receiver, chains }.file(tree.root_node());
    }

    fn unit<'p>(&self, path: &'p str) -> &'p str {
        self.builds.around(path)
    }

    fn implied_imports(&self, file: &SourceFile) -> &[(Option<String>, String)] {
        self.usings.get(self.unit(&file.path)).map_or(&[], Vec::as_slice)
    }

    fn library(&self, import: &str) -> String {
        library::path(import)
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
        library::readings(name, side)
    }

    fn static_member(&self, name: &str) -> Option<Static> {
        match name {
            "Get" => Some(Static::Lookup),
            "Invoke" => Some(Static::Call(Timing::Output)),
            "InvokeAsync" => Some(Static::Call(Timing::Promise)),
            "Empty" => Some(Static::Empty),
            _ => None,
        }
    }

    fn property(&self, name: &str) -> String {
        projection::Language::CSharp.published_member(name)
    }

    fn spell(&self, program: &Program, rewrite: &Rewrite) -> Result<Vec<Edit>, String> {
        spell::spell(program, rewrite)
    }

    fn implied_name(&self, program: &Program, value: NodeId) -> Option<String> {
        let (holder, name) = (program.parent(value)?, program.slice(value, program.name_extent(value)?));
        match (program.kind(value), program.kind(holder)) {
            (Kind::Call { .. } | Kind::Index { .. }, _) => None,
            (_, Kind::Entry { .. }) => (program.span(holder) == program.span(value)).then(|| format!("{name} = ")),
            (_, Kind::List { .. }) => program.text(holder).starts_with('(').then(|| format!("{name}: ")),
            _ => None,
        }
    }

    fn compose(&self, program: &Program, at: NodeId, fragment: Fragment, _: &mut Vec<Edit>) -> Result<String, String> {
        spell::compose(program, at, fragment)
    }
}
