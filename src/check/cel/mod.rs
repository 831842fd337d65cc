//! `x-kubernetes-validations`: the rules as kube-apiserver 1.34 compiles, costs and runs them.

mod cost;
mod declarations;
mod escaping;
mod field_path;
mod language;
mod library;
mod rules;
mod shape;
#[cfg(test)]
mod tests;
mod validator;

pub use declarations::check;
pub use validator::Validator;
