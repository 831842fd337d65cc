//! Java.

mod declarations;
mod expressions;
mod library;
mod reads;
mod spell;

use rustc_hash::FxHashSet;
use tree_sitter::Tree;

use super::class_based::{Builds, CONVENTIONS};
use crate::migrate::program::model::{
    Adapter, Builder, Builtin, Conventions, Fragment, Method, NodeId, Optional, Program, Reading, Rewrite, Scalar,
    Static, is_generated_sdk,
};
use crate::migrate::{Edit, Language, Project};
use crate::projection;
use crate::schema::Side;

pub struct Java<'a> {
    builds: Builds<'a>,
    /// The classes that the project has a file for.
    own_classes: FxHashSet<&'a str>,
}

/// Lowers one file.
struct Lowering<'b, 'a> {
    out: &'b mut Builder<'a>,
    own_classes: &'b FxHashSet<&'b str>,
    /// The classes that the file declares.
    declared_here: Vec<&'a str>,
    prefix: String,
}

impl<'a> Java<'a> {
    pub fn new(project: &'a Project) -> Java<'a> {
        let builds = Builds::new(project, |name| matches!(name, "pom.xml" | "build.gradle" | "build.gradle.kts"));
        let written = project.files_in(&[Language::Java]).into_iter().filter(|file| !is_generated_sdk(file));
        Java { builds, own_classes: written.filter_map(|file| file.name().split('.').next()).collect() }
    }
}

impl Adapter for Java<'_> {
    fn languages(&self) -> &'static [Language] {
        &[Language::Java]
    }

    fn sdk_language(&self) -> projection::Language {
        projection::Language::Java
    }

    fn conventions(&self) -> Conventions {
        Conventions { has_accessors: true, optional: Optional::Wrapped, settings_key: Some("java"), ..CONVENTIONS }
    }

    fn lower(&self, tree: &Tree, builder: &mut Builder) {
        let text = &builder.file().text;
        let declared = ["class ", "record "].into_iter().flat_map(|keyword| text.split(keyword).skip(1));
        let declared_here = declared.filter_map(|rest| rest.split(|it: char| !it.is_alphanumeric()).next()).collect();
        Lowering { out: builder, own_classes: &self.own_classes, declared_here, prefix: String::new() }
            .file(tree.root_node());
    }

    fn unit<'p>(&self, path: &'p str) -> &'p str {
        self.builds.around(path)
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
            "get" => Some(Static::Lookup),
            "builder" | "Builder" => Some(Static::Builder),
            "Empty" => Some(Static::Empty),
            _ => None,
        }
    }

    fn property(&self, name: &str) -> String {
        projection::Language::Java.published_member(name)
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
}
