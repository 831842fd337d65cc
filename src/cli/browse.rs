//! `schemaview [SOURCE...]` and `schemaview --demo`.

use super::types::BridgeMetadata;
use super::{Status, demo, output, screen, upgrade};
use crate::error::Result;
use crate::io::{dependencies, project};
use crate::tui::{self, Choices};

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

/// In a project that uses providers, the person chooses between them and the folder. `None` if they quit.
fn sources_here() -> Result<Option<Vec<String>>> {
    let mut roots = dependencies::survey(&project::read_top(".".as_ref()), None);
    roots.retain(|root| root.version().is_some());
    if roots.is_empty() {
        return Ok(Some(Vec::new()));
    }
    let rows = [upgrade::rows(&roots), vec!["The schema files under this folder".to_owned()]].concat();
    let picked = tui::pick(&Choices { title: "Browse", rows, question: None }, output::wants_colour())?;
    Ok(picked.map(|(row, _)| Vec::from_iter(roots.get(row).and_then(|root| Some(root.source(root.version()?))))))
}

pub fn run(args: Args) -> Result<Status> {
    screen::require_terminal(INSTEAD)?;
    let scratch = args.demo.then(demo::unpack).transpose()?;
    let mut setup = match &scratch {
        Some(scratch) => demo::setup(scratch.path())?,
        None if args.sources.is_empty() => match sources_here()? {
            Some(sources) => screen::checking(screen::browsing(sources, args.poll)),
            None => return Ok(Status::Clean),
        },
        None => screen::checking(screen::browsing(args.sources, args.poll)),
    };
    (setup.select, setup.wanted.bridge_metadata) = (args.select, args.bridge.read()?);
    let ending = screen::show(setup, scratch)?;
    // With nothing else to show, a broken file is why the job could not be done.
    ending.unreadable().filter(|_| ending.is_empty()).map_or(Ok(Status::Clean), |error| Err(error.clone()))
}
