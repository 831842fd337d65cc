//! `schemaview snapshot`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use similar::TextDiff;

use super::screen::PictureArgs;
use super::{Status, output};
use crate::doc::{count, printable_lines};
use crate::error::{Error, Result};
use crate::export;
use crate::io::{files, source};
use crate::tui::Picture;

#[derive(clap::Args)]
pub struct Args {
    /// Where the schemas are
    #[arg(required_unless_present = "demo", value_name = "SOURCE")]
    sources: Vec<String>,
    #[arg(long, value_enum, default_value_t = Format::Json, ignore_case = true)]
    format: Format,
    /// Only this entry or field, such as certificate.spec
    #[arg(long, value_name = "SELECTOR")]
    select: Option<String>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Write nothing; print how FILE differs, and exit 1 if it does
    #[arg(long, value_name = "FILE", conflicts_with = "out")]
    check: Option<PathBuf>,
    #[command(flatten)]
    bridge: super::types::BridgeMetadata,
    #[command(flatten)]
    picture: PictureArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Everything, versioned; loads again as a source
    Json,
    /// One row for each property
    Tsv,
    /// An API reference
    Markdown,
    /// One page with the tree, search and types
    Html,
    /// For editors and kubeconform
    JsonSchema,
    /// A commented starter manifest, HCL block or Pulumi YAML resource
    Example,
    /// A screen as text, after --keys
    Screen,
    /// A screen in colour, after --keys
    Svg,
}

pub fn run(args: Args) -> Result<Status> {
    refuse_own_source(&args)?;
    let picture =
        |kind| deliver(&args, &args.picture.render(kind, &args.sources, args.select.as_deref(), &args.bridge)?);
    let format = match args.format {
        Format::Screen => return picture(Picture::Text),
        Format::Svg => return picture(Picture::Svg),
        Format::Json => export::Format::Json,
        Format::Tsv => export::Format::Tsv,
        Format::Markdown => export::Format::Markdown,
        Format::Html => export::Format::Html,
        Format::JsonSchema => export::Format::JsonSchema,
        Format::Example => export::Format::Example,
    };
    args.picture.refuse_if_given()?;
    let mut catalog = output::load(&args.sources)?;
    if matches!(args.format, Format::Json | Format::Tsv) {
        catalog = catalog.into_declared();
    }
    catalog.bridge_metadata = args.bridge.read()?;
    let selection = args.select.as_deref().map(|selector| catalog.select(selector)).transpose()?;
    if args.out.is_none() && args.check.is_none() {
        return output::stream(|out| export::write(out, format, &catalog, selection.as_ref())).map(|()| Status::Clean);
    }
    deliver(&args, &export::render(format, &catalog, selection.as_ref()))
}

/// `--out` would replace the source, and `--check` would compare a folder's snapshot with itself.
fn refuse_own_source(args: &Args) -> Result<()> {
    let Some(path) = args.out.as_ref().or(args.check.as_ref()) else { return Ok(()) };
    for source in args.sources.iter().chain(args.picture.other_sources()) {
        if (args.out.is_some() || Path::new(source).is_dir()) && source::takes_schemas_from(source, path)? {
            return Err(Error::new("this file is itself read as a source")
                .in_file(path.display())
                .hint("Nothing was written. Keep the snapshot in another file, outside the sources."));
        }
    }
    Ok(())
}

fn deliver(args: &Args, text: &str) -> Result<Status> {
    match (&args.check, &args.out) {
        (Some(stored), _) => compare(stored, text),
        (_, Some(path)) => files::replace(path, text.as_bytes()).map(|()| Status::Clean),
        _ => output::print(text).map(|()| Status::Clean),
    }
}

/// Line endings do not count: git changes them on checkout.
fn compare(path: &Path, current: &str) -> Result<Status> {
    const MOST_LINES: usize = 400;
    let stored = files::read_text(path).map_err(|error| error.hint("Write it with `--out` in place of `--check`."))?;
    let (stored, current) = (stored.replace("\r\n", "\n"), current.replace("\r\n", "\n"));
    if stored == current {
        return Ok(Status::Clean);
    }
    let name = path.display().to_string();
    let lines = TextDiff::configure().timeout(Duration::from_secs(10)).diff_lines(&stored, &current);
    let difference = lines.unified_diff().header(&name, "the sources now").to_string();
    let shown: String = difference.split_inclusive('\n').take(MOST_LINES).collect();
    output::print(&printable_lines(&shown))?;
    if let hidden @ 1.. = difference[shown.len()..].lines().count() {
        output::print(&format!("... and {}\n", count(hidden, "more line")))?;
    }
    output::tell(format_args!("{name} is out of date; write it again with `--out` in place of `--check`"));
    Ok(Status::Findings)
}
