//! What became of a field or an entry. It is classified, worded and given its recipe here, once for every language.
//!
//! A rewriter starts from [`ValueChange::of_entry`] and walks down beside the code. It says where a value goes in its
//! language and how the edit is spelt, and takes the rest from here.

mod cause;
mod departure;
pub mod entry;
mod field;
mod obstacle;
pub mod path;
mod recipe;
mod value;

pub use cause::{Cause, Kind};
pub use departure::{Move, Transfer};
pub use field::FieldChange;
pub use recipe::{Recipe, Safety};
pub use value::{Form, Identity, Scalar, Typing, ValueChange};
