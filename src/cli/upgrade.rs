//! `upgrade`: `migrate`, between the versions that the project has and the one that is asked for.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::migrate::{self, Flags, Format, Request, Target, full_name, why_no_providers};
use super::{Status, output};
use crate::doc::printable;
use crate::error::{Error, Result};
use crate::io::dependencies::{self, Dependency};
use crate::io::project;
use crate::migrate::versions::{self, Ecosystem};
use crate::tui::{self, Choices};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The provider and its new version, such as aws@6.46.0, or aws@6 for the newest 6.x [default: list the providers]
    #[arg(value_name = "NAME@VERSION")]
    target: Option<String>,
    /// The folder of the project [default: .]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The version that the code is written for, or a source of its schema [default: the locked version]
    #[arg(long, value_name = "VERSION")]
    from: Option<String>,
    #[command(flatten)]
    flags: Flags,
}

fn target(typed: &str) -> Option<Target> {
    match typed.trim().trim_start_matches(['v', 'V']).trim_end_matches(".x").parse() {
        Ok(major) => Some(Target::NewestOf(major)),
        Err(_) => versions::version(typed).map(Target::Exactly),
    }
}

pub fn run(Args { target: typed, folder, from, flags }: Args) -> Result<Status> {
    let (typed, folder) = match (typed, folder) {
        (Some(only), None) if Path::new(&only).is_dir() => (None, only.into()),
        (typed, folder) => (typed, folder.unwrap_or_else(|| ".".into())),
    };
    let typed = match typed {
        Some(typed) => typed,
        None => match list_or_pick(&folder, &flags)? {
            Some(picked) => picked,
            None => return Ok(Status::Clean),
        },
    };
    let parts = typed.rsplit_once('@').filter(|(name, _)| !name.is_empty());
    let Some((name, version)) = parts.and_then(|(name, version)| Some((name.to_owned(), target(version)?))) else {
        return Err(Error::new("not a provider with a version")
            .in_file(&typed)
            .hint("Write it as aws@6.46.0, or aws@6 for the newest 6.x. `schemaview upgrade` lists the providers."));
    };
    migrate::carry_out(folder, Request::Upgrade { name, version, from }, flags)
}

/// The versions of a root, or else what it asks for.
pub fn version_of(root: &Dependency) -> String {
    let versions: Vec<String> = root.versions.keys().map(ToString::to_string).collect();
    if versions.is_empty() {
        format!("not locked {}", root.constraint).trim().to_owned()
    } else {
        versions.join(" or ")
    }
}

fn ecosystem_name(ecosystem: Ecosystem) -> &'static str {
    ["terraform", "node", "python", "go", "dotnet", "java"][ecosystem as usize]
}

/// A line for each root, in columns.
pub fn rows(roots: &[Dependency]) -> Vec<String> {
    let cells =
        |root: &Dependency| [root.provider.name.clone(), version_of(root), ecosystem_name(root.ecosystem).to_owned()];
    let [name, version, kind] =
        [0, 1, 2].map(|column| roots.iter().map(|it| cells(it)[column].len()).max().unwrap_or(0));
    let row = |root: &Dependency| {
        let ([a, b, c], folder) = (cells(root), if root.folder.is_empty() { "." } else { &root.folder });
        printable(&format!("{a:name$}  {b:version$}  {c:kind$}  {folder}")).into_owned()
    };
    roots.iter().map(row).collect()
}

/// On a terminal, the `NAME@VERSION` that the person picks.
fn list_or_pick(folder: &Path, flags: &Flags) -> Result<Option<String>> {
    let project = project::read(folder, &flags.exclude)?;
    let mut roots = dependencies::survey(&project, None);
    if roots.is_empty() {
        return Err(Error::new("no providers were found here")
            .in_file(folder.display())
            .hint(why_no_providers(&project)));
    }
    roots.retain(|root| !root.follows_another());
    if matches!(flags.format, Some(Format::Json)) {
        let entry = |root: &Dependency| {
            json!({
                "name": root.provider.name,
                "package": root.package,
                "ecosystem": ecosystem_name(root.ecosystem),
                "version": root.version().map(ToString::to_string),
                "constraint": root.constraint,
                "folder": if root.folder.is_empty() { "." } else { &root.folder },
            })
        };
        let document = json!({"format_version": 1, "providers": roots.iter().map(entry).collect::<Value>()});
        return output::print(&format!("{document:#}\n")).map(|()| None);
    }
    if flags.format.is_some() || !output::is_terminal() {
        output::print(&(rows(&roots).join("\n") + "\n"))?;
        output::tell("`schemaview upgrade NAME@VERSION` upgrades one.");
        return Ok(None);
    }
    let choices = Choices {
        title: "Upgrade a provider",
        rows: rows(&roots),
        question: Some(("Version: ", |typed| target(typed).is_some(), "such as 6.46.0, or 6 for the newest 6.x")),
    };
    let picked = tui::pick(&choices, output::wants_colour())?;
    Ok(picked.map(|(row, version)| format!("{}@{}", full_name(&roots[row].provider), version.trim())))
}
