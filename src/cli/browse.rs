//! `schemaview [SOURCE...]` and `schemaview --demo`.

use super::types::BridgeMetadata;
use super::{Status, demo, screen};
use crate::error::Result;

const INSTEAD: &str = "Run `schemaview explain SOURCE [SELECTOR]` to print a schema, or `schemaview snapshot SOURCE` to \
    export it. `schemaview --help` lists every command.";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The schemas to browse [default: those under this folder]
    #[arg(value_name = "SOURCE")]
    sources: Vec<String>,
    /// Start at this entry or field, such as certificate.spec
    #[arg(long, value_name = "SELECTOR")]
    select: Option<String>,
    /// Look for saves every 400 ms, for network mounts, which report none
    #[arg(long)]
    poll: bool,
    /// Browse samples and try a migration, in a scratch folder
    #[arg(long, conflicts_with = "sources")]
    demo: bool,
    #[command(flatten)]
    bridge: BridgeMetadata,
}

pub fn run(args: Args) -> Result<Status> {
    screen::require_terminal(INSTEAD)?;
    let scratch = args.demo.then(demo::unpack).transpose()?;
    let mut setup = match &scratch {
        Some(scratch) => demo::setup(scratch.path())?,
        None => screen::browsing(args.sources, args.poll),
    };
    (setup.select, setup.wanted.bridge_metadata) = (args.select, args.bridge.read()?);
    let ending = screen::show(setup, scratch)?;
    // With nothing else to show, a broken file is why the job could not be done.
    ending.unreadable().filter(|_| ending.is_empty()).map_or(Ok(Status::Clean), |error| Err(error.clone()))
}
