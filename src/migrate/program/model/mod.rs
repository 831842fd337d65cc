//! A program in any language: its nodes, what an adapter supplies to make and edit them, and questions about them.

mod adapter;
mod builder;
mod control;
mod gaps;
mod generated;
mod independent;
pub mod layout;
mod library;
mod namespaces;
mod nodes;
mod program;
mod resolver;
mod rewrite;

pub use self::adapter::*;
pub use self::builder::*;
pub use self::generated::is_generated_sdk;
pub use self::library::*;
pub use self::nodes::*;
pub use self::program::Program;
pub use self::resolver::{Definition, LibraryName, Resolver, Sdks};
pub use self::rewrite::*;
pub use crate::migrate::change::Scalar;
