//! `x-kubernetes-validations`: the rules as kube-apiserver compiles, costs and runs them.

mod availability;
mod cost;
mod declarations;
mod escaping;
mod field_path;
mod implied;
mod language;
mod library;
mod rules;
mod shape;
#[cfg(test)]
mod tests;
mod unknown;
mod validator;

pub use cost::budget::{EXPRESSION_BUDGET, grouped};
pub use declarations::check;
pub use escaping::{escape, unescape};
pub use implied::verdict_on_old_values;
pub use unknown::Unknown;
pub use validator::Validator;
