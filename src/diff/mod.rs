//! What changed between two catalogs.
//!
//! `pairing` finds each old node's partner, lazily; migrations walk it beside a program.

mod pairing;

pub use pairing::{
    Effect, Effects, Evidence, FieldPair, Member, Pair, Partner, Place, Reshape, Upgrade, ValueKind, View,
};
