//! Terraform configurations.

mod layout;

pub use layout::{tidy, verbatim};

use crate::migrate::{Findings, Job};

pub fn find(_job: &Job) -> Findings {
    Findings::default()
}
