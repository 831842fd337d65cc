//! Kubernetes manifests.

use crate::migrate::{Findings, Job};

pub fn find(_job: &Job) -> Findings {
    Findings::default()
}

pub fn parses(_file: &crate::migrate::SourceFile, _text: &str) -> bool {
    false
}
