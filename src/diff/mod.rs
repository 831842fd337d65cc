//! What changed between two catalogs.
//!
//! `pairing` finds each old node's partner, lazily; migrations walk it beside a program. `compare` walks all of it and
//! judges each difference, and `report` writes the result.

mod change;
mod compare;
mod options;
mod pairing;
pub mod report;
#[cfg(test)]
mod tests;

pub use change::{Change, ChangeKind, Diff, Severity, Use};
pub use compare::{Kinds, compare};
pub use options::Options;
pub use pairing::{
    Effect, Evidence, FieldPair, Member, Pair, PairKey, Partner, Place, Reshape, Upgrade, ValueKind, View,
};
