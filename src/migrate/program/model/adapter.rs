//! What the engine asks of a language. An adapter reads syntax, names what its libraries do, and spells edits.
//! It never decides what migrates.

use tree_sitter::Tree;

use super::builder::Builder;
use super::library::{Builtin, Method, Reading, Static};
use super::nodes::NodeId;
use super::program::Program;
use super::rewrite::{Fragment, Rewrite};
use crate::migrate::change::{Scalar, Typing};
use crate::migrate::{Edit, Findings, Language, SourceFile};
use crate::projection;
use crate::schema::{Catalog, Side};

pub trait Adapter: Sync {
    /// Those of the files that it reads.
    fn languages(&self) -> &'static [Language];

    /// Whose rules of naming the SDKs follow.
    fn sdk_language(&self) -> projection::Language;

    fn conventions(&self) -> Conventions;

    fn lower(&self, tree: &Tree, builder: &mut Builder);

    /// The key under which the file at `path` is imported. Files with one key form one unit, as a Go package
    /// does; a folder is the unit above its files, with `/` between them. Where types are found by their namespace,
    /// it is the folder of all that is built together.
    fn unit<'p>(&self, path: &'p str) -> &'p str;

    /// The units of the project that `import` may mean in `importer`, the likeliest first.
    fn locate(&self, _importer: &SourceFile, _import: &str) -> Vec<String> {
        Vec::new()
    }

    /// The namespaces that the settings of its project import into `file`, each with its alias if it has one.
    fn implied_imports(&self, _file: &SourceFile) -> &[(Option<String>, String)] {
        &[]
    }

    /// The dotted path of a library. A Pulumi package begins with `@` and its name in the schema, followed by
    /// its modules: `@aws.s3`. The core SDK is `@pulumi`.
    fn library(&self, import: &str) -> String;

    /// What the global or library member at the dotted `path` does.
    fn builtin(&self, path: &str) -> Option<Builtin>;

    /// Whether the library's function at `path` is known to leave its arguments as they are, although it is no builtin.
    fn only_reads(&self, _path: &str) -> bool {
        false
    }

    /// The one scalar that the builtin at `path` takes, if it refuses the other.
    fn takes(&self, _path: &str) -> Option<Scalar> {
        None
    }

    /// What a method of the language's own lists and maps, or of an output, does.
    fn method(&self, name: &str) -> Option<Method>;

    /// What the SDK's `name` may stand for, the likeliest first. The engine takes the first that the schema has.
    /// There is a `side` in a module called `input`, `inputs`, `output` or `outputs`.
    fn readings(&self, name: &str, side: Option<Side>) -> Vec<Reading>;

    /// What the member `name` of one of the SDK's classes is.
    fn static_member(&self, name: &str) -> Option<Static> {
        (name == "get").then_some(Static::Lookup)
    }

    /// The name of the SDK's type that the method `name` converts to, where methods are named after types.
    fn converts_to<'n>(&self, _name: &'n str) -> Option<&'n str> {
        None
    }

    /// How the SDK spells the property whose name in the schema is `name`.
    fn property(&self, name: &str) -> String;

    /// The edits for `rewrite`, or why it cannot be written, as a clause: "the value has to be named first".
    fn spell(&self, program: &Program, rewrite: &Rewrite) -> Result<Vec<Edit>, String>;

    /// The text of new code at the node `at`, or why it cannot be written. The imports that it needs go into `edits`.
    fn compose(
        &self,
        program: &Program,
        at: NodeId,
        fragment: Fragment,
        edits: &mut Vec<Edit>,
    ) -> Result<String, String>;

    /// What has to stand before `value` once that is edited, if it gives its own name to a member of what holds it.
    fn implied_name(&self, _program: &Program, _value: NodeId) -> Option<String> {
        None
    }

    /// Where imports name the version of an SDK, moves those of `old` to that of `new`.
    fn move_imports(&self, _program: &Program, _old: &Catalog, _new: &Catalog) -> Findings {
        Findings::default()
    }
}

/// Facts about a language that decisions rest on.
#[derive(Clone, Copy)]
pub struct Conventions {
    /// Every name of the outermost scope can be imported, without an `Export`.
    pub exports_globals: bool,
    /// The files of a unit see each other's outermost names.
    pub shares_scope: bool,
    /// Code lives in classes, which are found by their namespace. They have one base, overloaded methods, and members
    /// that need no `this`. Only a value that is made as one of the SDK's types has that type.
    pub is_class_based: bool,
    /// A property is read by calling it, and is given in a chain of calls on a builder.
    pub has_accessors: bool,
    /// An input that is a list also takes an element without a list around it.
    pub lists_take_elements: bool,
    pub optional: Optional,
    /// The position of a constructor's inputs. What follows are its options.
    pub inputs_position: usize,
    /// The name of the parameter for the options.
    pub options_keyword: &'static str,
    /// Whether each input is a parameter of the constructor too, after its options.
    pub has_parameters_for_inputs: bool,
    /// The position of a function's arguments.
    pub arguments_position: usize,
    /// Whether an empty list counts as true in a condition, or as not absent.
    pub empty_list_is_true: bool,
    pub typing: Typing,
    /// Whether a type or a function takes another name where a resource of its module has that one.
    pub names_yield_to_resources: bool,
    /// The section of a schema's `language` that may overrule which properties are required.
    pub settings_key: Option<&'static str>,
    /// What begins a comment at the end of a line of code.
    pub trailing_comment: &'static str,
}

/// How a value that may be absent differs from one that is there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Optional {
    /// Not while the program runs.
    Bare,
    Pointer,
    /// It may be null, and for a number or a flag that is another type: `int?`.
    Nullable,
    /// It is in a wrapper with methods of its own. Lists in a plain object are empty instead.
    Wrapped,
}

impl Conventions {
    /// Whether code takes an optional value out of its wrapper by members that show it.
    pub fn unwraps_optionals(self) -> bool {
        matches!(self.optional, Optional::Nullable | Optional::Wrapped)
    }

    pub fn is_statically_typed(self) -> bool {
        self.typing == Typing::Static
    }

    /// Whether the modules in a folder are members of the package that the folder is, as in Python.
    pub fn packages_hold_modules(self) -> bool {
        self.exports_globals && !self.shares_scope
    }
}
