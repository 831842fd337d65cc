//! The words in which an adapter says what the names of its language's libraries and of the SDKs stand for.

use crate::migrate::change::Scalar;
use crate::schema::Side;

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
