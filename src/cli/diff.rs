//! `schemaview diff`.

use std::sync::{Arc, LazyLock};

use clap::ValueEnum;

use super::{Status, output, screen};
use crate::diff::report::{self, Detail};
use crate::diff::{Diff, Options, Severity};
use crate::error::{Error, Result};
use crate::io::source;
use crate::left_out;
use crate::schema::Catalog;
use crate::tui::{Loaded, Screen};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The source of the old schemas
    old: String,
    /// The source of the new schemas
    #[arg(required_unless_present = "versions")]
    new: Option<String>,
    /// Compare two versions of each kind in one source, such as v1beta1,v1
    #[arg(long, value_name = "OLD,NEW", value_parser = two_versions, conflicts_with = "new")]
    versions: Option<[String; 2]>,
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
    answers: super::answers::AnswerFiles,
    #[command(flatten)]
    bridge: super::types::BridgeMetadata,
    #[command(flatten)]
    config: super::check::ConfigFile,
}

fn two_versions(text: &str) -> std::result::Result<[String; 2], &'static str> {
    let versions: Vec<String> = text.split(',').map(|version| version.trim().to_lowercase()).collect();
    let versions = <[String; 2]>::try_from(versions).ok().filter(|[old, new]| old != new);
    versions.ok_or("give two different versions with a comma between them, such as v1beta1,v1")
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
        diff.changes.iter().filter(|change| change.accepted.is_none()).any(|change| match self {
            Self::Breaking => change.severity == Severity::Breaking,
            Self::SdkBreaking => change.worst() == Severity::Breaking,
            Self::Risky => change.severity >= Severity::Risky,
            Self::Any => true,
            Self::Never => false,
        })
    }
}

/// What is compared. With `--versions` the two catalogs are one.
struct Sides {
    old: Arc<Catalog>,
    new: Arc<Catalog>,
    options: Arc<Options>,
    warnings: Vec<String>,
}

fn load(args: &Args) -> Result<Sides> {
    let accept = args.config.read()?.accept;
    let (old, new, mut warnings, left_out) = match &args.new {
        None => {
            let catalog = Arc::new(source::load(&[&args.old])?.into_declared());
            (Arc::clone(&catalog), Arc::clone(&catalog), catalog.warnings.clone(), left_out::summary(&catalog.left_out))
        }
        Some(new_source) if args.old == "-" && new_source == "-" => {
            return Err(
                Error::new("standard input can be only one of the two sources").hint("Give the other as a file.")
            );
        }
        Some(new_source) => {
            let (mut old, mut new) = source::load_versions(&args.old, new_source)?;
            old.bridge_metadata = args.bridge.read()?;
            new.bridge_metadata.clone_from(&old.bridge_metadata);
            refuse_unrelated(&[&args.old, new_source].map(|name| source::shown(name)), &old, &new)?;
            let warnings = [old.warnings.clone(), new.warnings.clone()].concat();
            (Arc::new(old.into_declared()), Arc::new(new.into_declared()), warnings, None)
        }
    };
    let options = Options { versions: args.versions.clone(), accept, answers: args.answers.read(&old, &new)? };
    warnings.extend(options.check_versions(&new)?);
    let warnings = warnings.iter().map(|warning| format!("warning: {warning}")).chain(left_out).collect();
    Ok(Sides { old, new, options: Arc::new(options), warnings })
}

fn title(args: &Args) -> String {
    let rest = match &args.new {
        Some(new) => format!("→ {}", source::shown(new)),
        None => args.versions.as_ref().map(|versions| versions.join(" → ")).unwrap_or_default(),
    };
    format!("{} {rest}", source::shown(&args.old))
}

fn conclude(diff: &Diff, fail_on: Option<FailOn>) -> Status {
    diff.warnings.iter().for_each(output::warn);
    Status::findings_if(fail_on.unwrap_or(FailOn::Breaking).is_met(diff))
}

fn show(args: Args) -> Result<Status> {
    let (title, fail_on, is_piped) = (title(&args), args.fail_on, args.old == "-" || args.new.as_deref() == Some("-"));
    let sides = Arc::new(LazyLock::new(move || load(&args)));
    // Standard input may be the keyboard, which the screen would take away.
    if is_piped {
        LazyLock::force(&sides);
    }
    let shared = Arc::clone(&sides);
    let loaded = move || {
        let Sides { old, new, options, .. } = LazyLock::force(&shared).as_ref().map_err(Error::clone)?;
        Ok(Loaded { new: Some(Arc::clone(new)), old: Some(Arc::clone(old)), comparing: Arc::clone(options) })
    };
    let ending = screen::show(screen::comparing(Screen::Changes, title, loaded), ())?;
    let Some(Ok(Sides { old, new, options, warnings })) = LazyLock::get(&sides) else {
        return Err(Error::new("stopped before the schemas were read"));
    };
    warnings.iter().for_each(output::tell);
    Ok(ending.diff().map_or_else(|| conclude(&options.compare(old, new), fail_on), |diff| conclude(diff, fail_on)))
}

pub fn run(args: Args) -> Result<Status> {
    if args.format.is_none() && !args.all && output::is_terminal() {
        return show(args);
    }
    let Sides { old, new, options, warnings } = load(&args)?;
    warnings.iter().for_each(output::tell);
    let diff = options.compare(&old, &new);
    let detail = if args.all { Detail::All } else { Detail::Folded };
    match args.format.unwrap_or(Format::Text) {
        Format::Text => output::print(&report::text(&diff, detail))?,
        Format::Markdown => output::print(&report::markdown(&diff, detail))?,
        Format::Json => output::stream(|out| report::json(&diff, out))?,
    }
    Ok(conclude(&diff, args.fail_on))
}

/// A provider's dump against its Pulumi package would only list everything as removed and added.
fn refuse_unrelated([old_name, new_name]: &[String; 2], old: &Catalog, new: &Catalog) -> Result<()> {
    let [before, after] = [old, new].map(|catalog| {
        let mut families: Vec<_> = catalog.entries().iter().map(|entry| entry.family()).collect();
        families.dedup();
        families
    });
    match (before.first(), after.first()) {
        (Some(one), Some(other)) if !before.iter().any(|family| after.contains(family)) => {
            Err(Error::new(format!("{old_name} holds {one:?} schemas, and {new_name} holds {other:?} schemas"))
                .hint("Give two versions of the same schemas."))
        }
        _ => Ok(()),
    }
}
