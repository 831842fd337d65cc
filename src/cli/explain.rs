//! `schemaview explain`.

use super::Status;
use crate::error::{Error, Result};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {}

pub fn run(_: Args) -> Result<Status> {
    Err(Error::new("`explain` is not available in this build"))
}
