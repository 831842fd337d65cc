//! What a schema says, true to the wire and the same for every format.

mod catalog;
mod entry;
mod facts;
mod node;
mod path;
mod prose;
pub mod search;
mod selector;

pub use catalog::{Catalog, SchemaFile};
pub use entry::{Definition, Entry, EntryKind, Family, Format, Kube, Package};
pub use facts::{CelRule, Combinator, Constraint, EnumValue, Facts, UNREAD};
pub use node::{Child, Field, Form, Object, RETURN_VALUE, Schema, SchemaId, Shape, Side};
pub use path::{Path, Step};
pub use selector::Selection;
