//! A program as the engine sees it, whatever its language: one tree of nodes for each file.
//!
//! Statements, expressions, patterns and types are all nodes. A pattern is a [`Kind::Name`], [`Kind::List`] or
//! [`Kind::Record`] in the place of a target, and the name of a type is a [`Kind::Name`] or [`Kind::Member`].

use rustc_hash::FxHashMap;

use crate::migrate::syntax::SyntaxError;
use crate::migrate::{SourceFile, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    pub module: u32,
    /// Children come before their parent.
    pub index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BindingId {
    pub module: u32,
    pub index: u32,
}

/// A [`Span`] in half the room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub start: u32,
    pub end: u32,
}

impl Extent {
    pub fn span(self) -> Span {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, other: Extent) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

impl From<Span> for Extent {
    fn from(span: Span) -> Extent {
        Extent { start: span.start as u32, end: span.end as u32 }
    }
}

impl From<tree_sitter::Node<'_>> for Extent {
    fn from(node: tree_sitter::Node) -> Extent {
        node.byte_range().into()
    }
}

pub type Nodes = Box<[NodeId]>;

#[derive(Debug)]
pub enum Kind {
    /// `undefined`, `null`, `None`, `nil`; also a hole in a pattern.
    Absent,
    Bool,
    Number,
    /// A string literal, with the extent between its quotes.
    Text(Extent),
    /// A string with these values formatted into it.
    Template(Nodes),
    /// Spelled by the node's own text. No binding means a global, or a name from elsewhere in the package.
    Name(Option<BindingId>),
    /// The instance of the enclosing class.
    This,
    /// The bases of the enclosing class. Calling it runs their constructor.
    Super,
    /// The module that an import statement names. What is imported from it is a `Member`, whose name is
    /// empty for the default export.
    Import(Extent),
    Member {
        object: NodeId,
        name: Extent,
    },
    Index {
        object: NodeId,
        index: NodeId,
    },
    /// A list, tuple or set. `ty` is the type that is written on the literal, where a language has that.
    List {
        items: Nodes,
        ty: Option<NodeId>,
    },
    /// An object, dictionary or struct of `Entry`, `ComputedEntry` and `SpreadEntries`.
    Record {
        entries: Nodes,
        ty: Option<NodeId>,
    },
    /// Also a keyword argument. `key` is without quotes, and is the extent of `value` in a shorthand.
    Entry {
        key: Extent,
        value: NodeId,
    },
    ComputedEntry {
        key: NodeId,
        value: NodeId,
    },
    /// Elements spread into a list or a call; in a pattern, the remaining ones.
    Spread(NodeId),
    /// Entries spread into a record or a call; in a pattern, the remaining ones.
    SpreadEntries(NodeId),
    /// Also a construction with `new`.
    Call {
        callee: NodeId,
        args: Nodes,
    },
    /// `clauses` are `Each` and `Test`. A `ComputedEntry` as the element makes a dictionary.
    Comprehension {
        element: NodeId,
        clauses: Nodes,
    },
    /// `test` is a `Test`.
    Conditional {
        test: NodeId,
        then: NodeId,
        otherwise: NodeId,
    },
    /// The left value if there is one, else the right: `||`, `??`, `or`, and a default in a pattern.
    Either(NodeId, NodeId),
    /// The right value, unless the left is missing or false: `&&`, `and`.
    Both(NodeId, NodeId),
    /// The same value: parentheses, `&x`, `*x`.
    Group(NodeId),
    /// The same value, which the program promises is there: `x!`.
    Present(NodeId),
    Cast {
        value: NodeId,
        ty: NodeId,
    },
    Await(NodeId),
    /// Asks whether a value is there or true: a condition, a negation, a comparison with `Absent`.
    Test(NodeId),
    Operation(Operator, Nodes),
    Function(Box<Function>),
    Parameter(Box<Parameter>),
    /// A class, struct or interface. Its members are `Field`s.
    Class {
        bases: Nodes,
        members: Nodes,
    },
    /// `Field`s that are added to the class named by `class` from outside it, as methods with a receiver are.
    Extension {
        class: NodeId,
        members: Nodes,
    },
    /// A method is a field whose value is a function.
    Field {
        name: Extent,
        ty: Option<NodeId>,
        value: Option<NodeId>,
    },
    /// A declaration, an assignment (also to a `Member` or `Index`), an import or a type alias.
    Define {
        target: NodeId,
        ty: Option<NodeId>,
        value: NodeId,
    },
    /// Gives `target` each element of `over`. The first child of a `Repeat`, or a clause of a comprehension.
    Each {
        target: NodeId,
        over: NodeId,
    },
    Return(NodeId),
    Export(Exported, NodeId),
    /// Statements that run in order, and whose values are dropped. Each branch is a block of its own.
    Block(Nodes),
    /// A block that runs many times.
    Repeat(Nodes),
    Type(TypeForm, Nodes),
    /// Anything else. An affected value among the children becomes a manual site.
    Opaque(Nodes),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// Adds numbers, joins strings or lists, merges dictionaries.
    Add,
    Arithmetic,
    Compare,
    /// Gives a truth or a text without using what the operands hold: `instanceof`, `typeof`.
    Inspect,
    /// Removes its operand, a `Member` or `Index`, from its object.
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exported {
    Named(Extent),
    Default,
    /// The value stands for the module: `module.exports = value`.
    Whole,
    /// Every name of the value, which is an `Import`: `export * from`, `from x import *`, a dot import.
    Wildcard,
    /// The same, for all the files of the unit: `global using`.
    Everywhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeForm {
    /// Says nothing about the value: `any`, a function type.
    Any,
    Text,
    Number,
    Bool,
    Absent,
    /// Of its one child.
    List,
    /// From keys to its one child.
    Map,
    /// Its one child, or absent.
    Optional,
    Union,
    /// A generic type, the first child, with its arguments. `Builtin::Generic` says what it means.
    Applied,
    /// The one that its place is declared with, as in `new()`.
    Expected,
}

#[derive(Debug)]
pub struct Function {
    /// `Parameter`s, without the receiver: define that as `This` in the body.
    pub parameters: Nodes,
    pub returns: Option<NodeId>,
    /// A `Block`, or the `Return` of an expression. Where the end can be reached, add a `Return` of `Absent`.
    pub body: NodeId,
    pub role: Role,
    pub asynchronous: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    Constructor,
    /// Called by reading it.
    Getter,
}

#[derive(Debug)]
pub struct Parameter {
    /// A pattern. Inside a `Spread` or `SpreadEntries` it takes the remaining arguments.
    pub target: NodeId,
    pub ty: Option<NodeId>,
    pub default: Option<NodeId>,
}

impl Kind {
    pub fn for_each_child(&self, mut visit: impl FnMut(NodeId)) {
        let mut all = |fixed: &[Option<NodeId>], lists: &[&[NodeId]]| {
            fixed.iter().flatten().chain(lists.iter().copied().flatten()).for_each(|&child| visit(child));
        };
        match self {
            Kind::Absent | Kind::Bool | Kind::Number | Kind::Text(_) | Kind::Name(_) => {}
            Kind::This | Kind::Super | Kind::Import(_) => {}
            Kind::Member { object: one, .. } | Kind::Entry { value: one, .. } | Kind::Export(_, one) => visit(*one),
            Kind::Spread(one) | Kind::SpreadEntries(one) | Kind::Group(one) | Kind::Present(one) => visit(*one),
            Kind::Await(one) | Kind::Test(one) | Kind::Return(one) => visit(*one),
            Kind::Index { object: a, index: b } | Kind::ComputedEntry { key: a, value: b } => {
                all(&[Some(*a), Some(*b)], &[]);
            }
            Kind::Either(a, b) | Kind::Both(a, b) | Kind::Cast { value: a, ty: b } => all(&[Some(*a), Some(*b)], &[]),
            Kind::Each { target, over } => all(&[Some(*target), Some(*over)], &[]),
            Kind::Template(many) | Kind::Operation(_, many) | Kind::Type(_, many) => all(&[], &[many]),
            Kind::Block(many) | Kind::Repeat(many) | Kind::Opaque(many) => all(&[], &[many]),
            Kind::List { items: many, ty } | Kind::Record { entries: many, ty } => all(&[*ty], &[many]),
            Kind::Call { callee: one, args: many } | Kind::Comprehension { element: one, clauses: many } => {
                all(&[Some(*one)], &[many]);
            }
            Kind::Extension { class, members } => all(&[Some(*class)], &[members]),
            Kind::Conditional { test, then, otherwise } => all(&[Some(*test), Some(*then), Some(*otherwise)], &[]),
            Kind::Function(function) => all(&[function.returns, Some(function.body)], &[&function.parameters]),
            Kind::Parameter(parameter) => all(&[Some(parameter.target), parameter.ty, parameter.default], &[]),
            Kind::Class { bases, members } => all(&[], &[bases, members]),
            Kind::Field { ty, value, .. } => all(&[*ty, *value], &[]),
            Kind::Define { target, ty, value } => all(&[Some(*target), *ty, Some(*value)], &[]),
        }
    }
}

#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    pub extent: Extent,
    /// Its own index at the root.
    pub parent: u32,
    /// Whether it is given a value rather than asked for one: part of a pattern, or the left of an assignment.
    pub is_target: bool,
    /// Whether it is a name that no variable or field hides, since only a type can stand there.
    pub is_type: bool,
}

/// Positions in [`Module::names`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Binding {
    pub start: u32,
    pub first_use: u32,
    pub end: u32,
    /// Whether all its targets are in one function, or all outside any.
    pub has_one_owner: bool,
}

/// One file.
#[derive(Debug)]
pub struct Module<'a> {
    pub file: &'a SourceFile,
    pub nodes: Vec<Node>,
    /// The `Name`s of one binding after another: its targets, then its uses.
    pub names: Vec<NodeId>,
    pub bindings: Vec<Binding>,
    /// The bindings of the outermost scope.
    pub globals: FxHashMap<&'a str, BindingId>,
    /// What other files find by a qualified name: the names of types, and extension methods as `.Name`.
    pub published: Vec<(Box<str>, NodeId)>,
    /// The namespaces that its code is in, the innermost first.
    pub namespaces: Vec<Box<str>>,
    /// The `Import` nodes.
    pub imports: Vec<NodeId>,
    /// The `Export` nodes.
    pub exports: Vec<NodeId>,
    /// The `Return` nodes of each function, by the function's index.
    pub returns: FxHashMap<u32, Vec<NodeId>>,
    /// The `Opaque` nodes that stand in for code which could not be parsed.
    pub gaps: Vec<NodeId>,
    /// Why the whole file is one gap.
    pub error: Option<SyntaxError>,
}
