//! What the adapters of Java and C# have in common.

mod lower;
pub mod spell;

use rustc_hash::FxHashSet;

pub use self::lower::{LowerClasses, last_word};
use crate::migrate::Project;
use crate::migrate::change::Typing;
use crate::migrate::program::model::{Conventions, Optional};

pub const CONVENTIONS: Conventions = Conventions {
    exports_globals: false,
    shares_scope: false,
    is_class_based: true,
    has_accessors: false,
    lists_take_elements: true,
    optional: Optional::Nullable,
    inputs_position: 1,
    options_keyword: "options",
    has_parameters_for_inputs: false,
    arguments_position: 0,
    empty_list_is_true: false,
    typing: Typing::Static,
    names_yield_to_resources: false,
    settings_key: None,
    trailing_comment: " //",
};

/// The folders whose files are compiled together.
pub struct Builds<'a>(FxHashSet<&'a str>);

impl<'a> Builds<'a> {
    /// `describes_build` is asked with a file's name in lower case.
    pub fn new(project: &'a Project, describes_build: fn(&str) -> bool) -> Builds<'a> {
        let is_root = |name: &str| matches!(name, "pulumi.yaml" | "pulumi.yml") || describes_build(name);
        let roots = project.files.iter().filter(|file| is_root(&file.name().to_ascii_lowercase()));
        Builds(roots.map(|file| file.folder()).collect())
    }

    pub fn around<'p>(&self, path: &'p str) -> &'p str {
        let mut folders = path.rmatch_indices('/').map(|(end, _)| &path[..end]);
        folders.find(|folder| self.0.contains(folder)).unwrap_or_default()
    }
}
