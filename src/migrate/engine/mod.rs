//! Follows values through programs and decides every rewrite.

pub mod adapter;
pub mod builder;
pub mod layout;
pub mod model;
pub mod program;

use crate::migrate::{Findings, Job};

pub fn find(_job: &Job) -> Findings {
    Findings::default()
}
