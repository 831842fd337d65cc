//! What the engine asks an adapter to spell.

use super::library::Timing;
use super::nodes::NodeId;
use crate::migrate::change::Scalar;
use crate::projection::Package;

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
