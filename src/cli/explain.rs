//! `schemaview explain`.

use super::{Status, output, until_exit};
use crate::error::Result;
use crate::export;
use crate::schema::Selection;

#[derive(clap::Args)]
pub struct Args {
    /// Where the schemas are
    source: String,
    /// An entry and a path, such as certificate.spec.issuerRef; without it, the entries are listed
    selector: Option<String>,
    /// Show the fields at every depth, without descriptions
    #[arg(long, short)]
    recursive: bool,
    #[command(flatten)]
    bridge: super::types::BridgeMetadata,
}

pub fn run(args: Args) -> Result<Status> {
    let mut catalog = output::load(&[&args.source])?;
    catalog.bridge_metadata = args.bridge.read()?;
    let catalog = until_exit(catalog);
    let selection = match (&args.selector, catalog.entries()) {
        (Some(selector), _) => Some(catalog.select(selector).map_err(|error| error.in_file(&args.source))?),
        (None, [only]) => Some(Selection::root(only)),
        (None, _) => None,
    };
    output::stream(|out| export::explain(out, catalog, selection.as_ref(), args.recursive, output::wants_colour()))?;
    Ok(Status::Clean)
}
