//! Terraform configurations.

use crate::migrate::{Findings, Job};

pub fn find(_job: &Job) -> Findings {
    Findings::default()
}

pub fn tidy(_file: &crate::migrate::SourceFile, text: String) -> String {
    text
}
