//! What changed between two catalogs.
//!
//! `pairing` finds each old node's partner, lazily; migrations walk it beside a program. `compare` walks all of it and
//! judges each difference, and `report` writes the result. `successors` suggests what takes the place of something
//! that has no partner or is deprecated, and `answers` holds what people say of it.

mod answers;
mod change;
mod compare;
mod options;
mod pairing;
pub mod report;
mod successors;
#[cfg(test)]
mod tests;

pub use answers::{Answer, Answers, Says};
pub use change::{Change, ChangeKind, Diff, Severity, Use};
pub use compare::{Kinds, compare};
pub use options::Options;
pub use pairing::{
    Effect, Evidence, FieldPair, Member, Pair, PairKey, Partner, Place, Reshape, Upgrade, ValueKind, View,
};
pub use successors::{Memo, Successor, deprecation};
