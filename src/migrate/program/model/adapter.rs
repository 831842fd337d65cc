//! What the engine asks of a language. An adapter reads syntax, names what its libraries do, and spells edits.
//! It never decides what migrates.

use tree_sitter::Tree;

use super::builder::Builder;
use super::nodes::NodeId;
use super::program::Program;
use crate::migrate::change::{Scalar, Typing};
use crate::migrate::{Edit, Findings, Language, SourceFile};
use crate::projection::{self, Package};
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

/// A member of one of the SDK's classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Static {
    /// Gives an existing resource.
    Lookup,
    /// Calls the function that the class stands for.
    Call(Timing),
    /// Makes a builder, which counts as the value that it builds. Also the type of that builder.
    Builder,
    /// A value without any input.
    Empty,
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

/// When a value can be had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Timing {
    Plain,
    /// Plain, and so is everything in it: the argument of a callback of `apply`.
    Resolved,
    /// Plain or an output; the source does not show which.
    Input,
    Output,
    Promise,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// Gives its last argument back: `typing.cast`, `Object.freeze`, `copy.deepcopy`.
    Same,
    /// Gives its first argument back at another time: `pulumi.output`, `Promise.all`, `pulumi.String`.
    Defer(Timing),
    /// An output of the list of its arguments, or of the record of its keywords.
    All,
    /// Its first argument, a function, with the others given in advance: `functools.partial`.
    Partial,
    /// A record of its positional arguments merged, then its keywords: `dict`, `ResourceOptions`.
    Merge,
    /// Like `Merge`, and also stores the others in its first argument: `Object.assign`.
    Assign,
    /// A record with one entry of this name, the first argument: `pulumi.IgnoreChanges`.
    Option(&'static str),
    /// A list of the elements of its first argument, if it has one: `list`, `Array.from`, `new Set`.
    Collect,
    /// One of its arguments, or an element of the only one: `min`.
    Pick,
    /// A record of the pairs in its first argument, if it has one: `Object.fromEntries`, `new Map`.
    FromPairs,
    /// The list that is its first argument, followed by the other arguments: Go's `append`.
    Append,
    /// The same as this method of its first argument: `Object.values`, `len`, `enumerate`.
    Method(Method),
    /// A list of tuples of the elements of its arguments.
    Zip,
    Convert(Scalar),
    /// Formats its arguments into a string, an output if the timing says so: `pulumi.interpolate`, `fmt.Sprintf`.
    Format(Timing),
    /// Turns its argument into text that shows its whole shape: `JSON.stringify`.
    Serialise(Timing),
    /// Makes its arguments outputs of the stack.
    Export,
    /// Has no lasting use for its arguments: `console.log`.
    Inspect,
    /// Tells the type of its first argument: `isinstance`.
    Classify,
    /// Gives an object whose members are this path followed by `()`: `pulumi.StackReference`.
    Instance,
    /// An `Instance` that reads the stack's settings under the namespace that it is given.
    Settings,
    /// Calls its second argument with the inputs of each resource of the class that is its first.
    Policy,
    /// The type of any resource: `pulumi.Resource`.
    Reference,
    /// Gives a value from outside the program, of a known type or not: `config.requireNumber`, `JSON.parse`.
    Setting {
        ty: Option<Scalar>,
        optional: bool,
        timing: Timing,
    },
    /// Registers a resource of the kind that its `apiVersion` and `kind` name.
    CustomResource,
    /// Runs its first argument as the program, with a `@pulumi.Context()`, and exports what that returns.
    Run,
    /// A class that holds the functions of its module, and is named after that.
    Functions,
    /// A list of its arguments.
    List,
    /// The same as a stream.
    Stream,
    /// Its first argument in the wrapper for what may be absent: `Optional.of`.
    Wrap,
    /// The name of a type.
    Type(Scalar),
    /// The name of a generic type.
    Generic(Generic),
}

/// What a generic type makes of its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generic {
    /// Its first argument, at this time: `Input<T>`, `Output<T>`, `Promise<T>`, `Readonly<T>`.
    Defer(Timing),
    List,
    /// From keys to its last argument.
    Map,
    /// A list or a map that may be an output, and so may what is in it.
    InputList,
    InputMap,
    Optional,
    Union,
    /// Its first argument with every field optional.
    Partial,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Calls back with the value of an output.
    Apply,
    /// Calls back with the value of a promise.
    Then,
    /// Gives the receiver back: `copy`.
    Same,
    /// Gives the receiver back as an output: `ToStringOutput`.
    ToOutput,
    /// Gives the receiver back, as a value that is there: `Elem`.
    Present,
    /// The receiver if it is there, else its argument or what that gives: `orElse`.
    OrElse,
    /// Calls back with the receiver if that is there.
    IfPresent,
    /// Tells whether the receiver is there. Also a plain member, as `HasValue` is.
    IsPresent,
    /// The opposite, or whether a list or a string has nothing in it.
    IsEmpty,
    /// A stream of the elements, or of the receiver if that is no list.
    Stream,
    /// A new list of the elements: `toList`.
    Copy,
    /// A map of the elements, whose keys and values its callbacks give: `ToDictionary`.
    ToMap,
    /// The first element, which has to be there.
    First,
    /// One part of a pair or a tuple. Part 1 of anything else is that itself, as `Value` is. Also a plain member.
    Part(usize),
    Map,
    FlatMap,
    /// Calls back with each element and gives nothing of the list: `forEach`, `some`.
    Visit,
    /// Calls back with the result so far and each element.
    Reduce,
    /// Gives some or all of the elements, calling back with them if asked: `filter`, `slice`.
    Filter,
    /// Changes the order of the list itself: `sort`, `reverse`.
    Reorder,
    /// Gives one element or none, calling back with them if asked: `find`.
    Find,
    /// Takes elements or entries out of the receiver: `pop`, `clear`, `splice`.
    Remove,
    /// The element or entry named by the first argument, else the second argument: `get`, `at`, `Index`.
    Get,
    Concat,
    /// Adds its arguments to the list.
    Push,
    /// Adds the elements or entries of its arguments.
    Extend,
    /// Stores its second argument under its first.
    Set,
    Keys,
    Values,
    /// Pairs of key and value, or of position and element.
    Pairs,
    /// The number of elements. Also a plain member, as `length` is.
    Length,
    /// Gives a scalar made from the receiver: `toString`, `join`, `includes`.
    Gives(Scalar),
    /// Formats the receiver and its arguments into a string.
    Format,
    /// Makes its arguments outputs of the stack.
    Export,
    /// Has no lasting use for its arguments: registering a component, logging.
    Inspect,
    /// A record of the receiver's entries, then those of its arguments: `ResourceOptions.merge`.
    Merge,
    /// The outputs of a resource of the class that is its argument, as a policy sees them.
    AsType,
    /// A resource's own id, where that is a method.
    Id,
}

impl Method {
    pub fn changes_receiver(self) -> bool {
        matches!(self, Method::Push | Method::Extend | Method::Set | Method::Remove | Method::Reorder)
    }

    /// Whether its first argument may be a function that is called with each element.
    pub fn visits_elements(self) -> bool {
        matches!(self, Method::Map | Method::FlatMap | Method::Visit | Method::Filter | Method::Find | Method::Reorder)
    }
}

/// One way to read a name of an SDK.
pub struct Reading {
    /// The name as the schema would have it. Case and underscores are ignored.
    pub stem: String,
    pub meaning: Meaning,
    /// What follows the stem, and still does when the stem is renamed: `Args`, `ArrayOutput`.
    pub suffix: &'static str,
}

impl Reading {
    /// Those of the `readings` of `name` that fit an SDK in which only types are kept apart by their `side`.
    pub fn fitting(mut readings: Vec<Reading>, name: &str, side: Option<Side>) -> Vec<Reading> {
        readings.retain(|reading| match reading.meaning {
            Meaning::Function(_) => side.is_none(),
            Meaning::Type { .. } => name.starts_with(char::is_uppercase),
            _ => name.starts_with(char::is_uppercase) && side.is_none(),
        });
        readings
    }

    /// The readings of `name` for each of these suffixes that it has.
    pub fn by_suffix(name: &str, meanings: &[(&'static str, Meaning)]) -> Vec<Reading> {
        let read = |&(suffix, meaning)| Some(Reading { stem: name.strip_suffix(suffix)?.to_owned(), meaning, suffix });
        meanings.iter().filter_map(read).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// A resource's class or constructor.
    Resource,
    /// A function that gives an existing resource.
    ResourceLookup,
    /// A function, and when its result can be had.
    Function(Timing),
    /// The type of the inputs of a resource or function.
    Arguments,
    /// The type of the result of a function.
    Result(Timing),
    /// A nested type, or a list of them. `input` is `None` where the name does not tell; a module called `input`,
    /// `inputs`, `output` or `outputs` then does.
    Type { input: Option<bool>, list: bool, timing: Timing },
}

/// A piece of new code.
#[derive(Clone, Copy)]
pub enum Fragment<'a> {
    /// What leads to the value of an entry, and then `$)` if that is a call: in the record or call at hand, or in a
    /// new `Object` if it `is_nested`.
    Key {
        key: &'a str,
        is_nested: bool,
    },
    /// An input of the SDK's type `stem`, or a list of one, with `$` for its entries.
    Object {
        stem: &'a str,
        package: &'a Package,
        library: &'a [String],
        is_list: bool,
    },
    Literal(&'a serde_json::Value),
    /// A literal as the SDK takes it. A number `is_fraction` if its input need not be whole.
    Input {
        value: &'a serde_json::Value,
        is_fraction: bool,
    },
}

/// A property on the way to another.
pub struct Hop {
    pub key: String,
    /// Whether the way goes on through its first element.
    pub is_list: bool,
    pub is_optional: bool,
}

/// A change to one expression.
pub struct Rewrite<'a> {
    pub value: NodeId,
    pub step: Step<'a>,
    /// Of `value`. Never `Resolved`.
    pub timing: Timing,
    /// Whether `value` may be absent, under the new SDK.
    pub optional: bool,
    /// Whether the code around `value` copes with its absence: the old output, or the new input, is optional.
    pub absence_allowed: bool,
    /// Whether `value` is read from the SDK, rather than given to it.
    pub is_read: bool,
    /// Whether `value` may be a property that an output lifts, as opposed to one of a resource.
    pub is_lifted: bool,
    /// Whether the property is a list under the new SDK.
    pub is_list: bool,
    /// The stem of the new type, of the elements in the case of a list. Empty for scalars.
    pub new_type: &'a str,
    /// The package and the modules that have the new type.
    pub library: &'a [String],
    /// The new type, of the elements in the case of a list, if that is a scalar.
    pub scalar: Option<Scalar>,
    /// Whether that scalar is a number that need not be whole.
    pub is_fraction: bool,
    /// Whether the property that is read from `value` next may be absent.
    pub entered_optional: bool,
    /// What has the property that `value` is read from. Only known in a statically typed language.
    pub owner: Option<Owner>,
    /// All that `value` may be when it is absent: itself, if `Plain`, or its content.
    pub absent_at: &'a [Timing],
    /// The literals that make the lists that `value` may be.
    pub lists: &'a [NodeId],
    /// Whether an element of those may be an output.
    pub holds_outputs: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Resource,
    /// An object that the SDK gives.
    Outputs,
    Inputs,
}

#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// Makes a list of `value`. An absent value stays absent if that is allowed, and else becomes an empty list.
    Wrap,
    /// Replaces the list literal `value` by its one item.
    Unwrap { item: NodeId },
    /// Replaces the empty list literal `value` by nothing.
    Clear,
    /// Takes the first element of the list `value`.
    First { may_be_empty: bool },
    /// `value` is no longer a list: drops `access`, the `Index` or call that took its first element.
    DropIndex { access: NodeId },
    /// Only for a statically typed language.
    Retype(Retyping<'a>),
    /// `value` is read from, and may now be absent.
    Guard,
    /// `value` goes where something has to be there, and may now be absent.
    Require { scalar: Option<Scalar> },
    /// `value` is the call that makes a resource: gives that an alias to its old type token.
    Alias { token: &'a str },
    /// Beside the `Import` `value`, imports the module at `path`, or its `member`, under `name`; or without a name all
    /// that is in it.
    Import { path: &'a str, member: Option<&'a str>, name: &'a str },
    /// Inverts the flag `value`. An absent one stays absent.
    Negate,
    /// The read `value` takes these properties of `base`, an expression inside it, in place of those that it took.
    Redirect { base: NodeId, hops: &'a [Hop], is_of_resource: bool },
    /// `value` is only asked whether it is there, and is now a list: an empty one must count as absent.
    TestFilled,
    /// Converts `value`, or each of its elements, which then have that timing.
    /// The number on one side `is_fraction` if it need not be whole.
    Convert { to: Scalar, each: Option<Timing>, is_fraction: bool },
    /// Replaces `call`, which adds `item` to the list `value`, by a statement that makes `item` the value.
    Assign { call: NodeId, item: NodeId },
    /// Gives the record `value` other entries without touching it: `key` takes the place of `old_key`, and holds
    /// the old entry's value made a list (`wrap`) or taken out of one.
    Override { old_key: &'a str, key: &'a str, wrap: bool, entry_optional: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Retyping<'a> {
    /// The property that is read or given became optional.
    Loosened,
    /// It is no longer optional.
    Tightened,
    /// It went from integer to floating point, or back.
    Numeric { is_integer: bool },
    /// The list or map that is given now holds this scalar, or else anything.
    Elements(Option<Scalar>),
    /// `value` names a type with this suffix, which the SDK no longer has.
    Gone { suffix: &'a str },
}
