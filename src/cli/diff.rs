//! `schemaview diff`.

use std::sync::Arc;

use clap::ValueEnum;

use super::{Status, output, screen};
use crate::diff::report::{self, Detail};
use crate::diff::{self, Diff, Severity};
use crate::error::{Error, Result};
use crate::io::source;
use crate::schema::Catalog;
use crate::tui::Screen;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The source of the old schemas
    old: String,
    /// The source of the new schemas
    new: String,
    /// Print the changes [default: a screen on a terminal, else text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Which changes make the exit code 1 [default: breaking]
    #[arg(long, value_enum)]
    fail_on: Option<FailOn>,
    /// List every change in text and Markdown, however many there are
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    bridge: super::types::BridgeMetadata,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    /// Those that break users of the schema
    Breaking,
    /// Those, and those that break code on generated types
    SdkBreaking,
    /// Those that are breaking or risky
    Risky,
    Any,
    Never,
}

impl FailOn {
    fn is_met(self, diff: &Diff) -> bool {
        diff.changes.iter().any(|change| match self {
            Self::Breaking => change.severity == Severity::Breaking,
            Self::SdkBreaking => change.worst() == Severity::Breaking,
            Self::Risky => change.severity >= Severity::Risky,
            Self::Any => true,
            Self::Never => false,
        })
    }
}

pub fn run(args: Args) -> Result<Status> {
    if args.old == "-" && args.new == "-" {
        return Err(Error::new("standard input can be only one of the two sources").hint("Give the other as a file."));
    }
    let (mut old, mut new) = source::load_versions(&args.old, &args.new)?;
    old.bridge_metadata = args.bridge.read()?;
    new.bridge_metadata.clone_from(&old.bridge_metadata);
    old.warnings.iter().chain(&new.warnings).for_each(output::warn);
    refuse_unrelated(&args, &old, &new)?;
    let fail_on = args.fail_on.unwrap_or(FailOn::Breaking);
    if args.format.is_none() && !args.all && output::is_terminal() {
        let (old, new, title) = (Arc::new(old), Arc::new(new), format!("{} → {}", args.old, args.new));
        let ending = screen::show(screen::comparing(Screen::Changes, title, Some(old.clone()), Some(new.clone())), ())?;
        let failed =
            ending.diff().map_or_else(|| fail_on.is_met(&diff::compare(&old, &new)), |diff| fail_on.is_met(diff));
        return Ok(Status::findings_if(failed));
    }
    let diff = diff::compare(&old, &new);
    let detail = if args.all { Detail::All } else { Detail::Folded };
    match args.format.unwrap_or(Format::Text) {
        Format::Text => output::print(&report::text(&diff, detail))?,
        Format::Markdown => output::print(&report::markdown(&diff, detail))?,
        Format::Json => output::stream(|out| report::json(&diff, out))?,
    }
    Ok(Status::findings_if(fail_on.is_met(&diff)))
}

/// A provider's dump against its Pulumi package would only list everything as removed and added.
fn refuse_unrelated(args: &Args, old: &Catalog, new: &Catalog) -> Result<()> {
    let [before, after] = [old, new].map(|catalog| {
        let mut families: Vec<_> = catalog.entries().iter().map(|entry| entry.family()).collect();
        families.dedup();
        families
    });
    match (before.first(), after.first()) {
        (Some(one), Some(other)) if !before.iter().any(|family| after.contains(family)) => {
            Err(Error::new(format!("{} holds {one:?} schemas, and {} holds {other:?} schemas", args.old, args.new))
                .hint("Give two versions of the same schemas."))
        }
        _ => Ok(()),
    }
}
