//! Spells rewrites in Go.

use crate::migrate::Edit;
use crate::migrate::engine::adapter::Rewrite;
use crate::migrate::engine::program::Program;

pub fn spell(_program: &Program, _rewrite: &Rewrite) -> Result<Vec<Edit>, String> {
    Err("it cannot be written in Go".to_owned())
}
