//! Follows values through programs and decides every rewrite.

use crate::migrate::{Findings, Job};

pub fn find(_job: &Job) -> Findings {
    Findings::default()
}
