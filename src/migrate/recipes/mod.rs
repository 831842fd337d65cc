//! Changes that no schema shows.

use crate::migrate::{Findings, Job};

pub fn find(_job: &Job) -> Findings {
    Findings::default()
}

/// The recipes that run only when `--recipe` names them.
pub const ON_REQUEST: &[&str] = &[];
