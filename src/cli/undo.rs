//! `undo`: takes back the last migration.

use std::path::PathBuf;

use super::{Status, output};
use crate::doc::{count, printable};
use crate::error::Result;
use crate::io::journal::{self, Undone};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The folder that was migrated [default: the last one in, under or around the current folder]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Leave the files that were edited since as they are, and restore the others
    #[arg(long)]
    keep_edited: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let Undone { folder, restored, kept } = journal::undo(args.folder.as_deref(), args.keep_edited)?;
    let total = format!("Restored {} in {}.", count(restored.len(), "file"), folder.display());
    let restored = restored.iter().map(|name| format!("{name}: restored"));
    let kept = kept
        .iter()
        .map(|(name, copy)| format!("{name}: edited since, and left as it is; its original is in {}", copy.display()));
    output::print(
        &restored.chain(kept).chain([total]).map(|line| format!("{}\n", printable(&line))).collect::<String>(),
    )?;
    Ok(Status::Clean)
}
