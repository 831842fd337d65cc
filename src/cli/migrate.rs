//! `migrate`: carries a folder of programs and configurations across a change of schema.

mod json;
mod report;
mod text;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueEnum;

use self::report::Report;
use super::{Status, output, screen, until_exit};
use crate::doc::{closest, printable_lines};
use crate::error::{Error, Result};
use crate::io::{journal, project};
use crate::migrate::{self, Options, Plan, Project, Recipe, Safety};
use crate::schema::{Catalog, Family};
use crate::tui::{Migration, Screen};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The folder of the project, or one file of it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The schema that the project is written for, or `installed` in a Pulumi project. Without it, no upgrade is assumed
    #[arg(long, value_name = "OLD", requires = "to")]
    from: Option<String>,
    /// The schema to move to
    #[arg(long, value_name = "NEW")]
    to: Option<String>,
    /// The API version that Kubernetes objects move to, such as v1beta2 [default: the highest that is served and not deprecated]
    #[arg(long, value_name = "VERSION", requires = "to")]
    to_version: Option<String>,
    /// Apply the safe rewrites; `schemaview undo` takes them back
    #[arg(long)]
    write: bool,
    /// Also apply, or put in the patch, the rewrites that need review
    #[arg(long)]
    include_review: bool,
    /// Run only this recipe; `schemaview rules` lists them
    #[arg(long = "recipe", value_name = "ID")]
    recipes: Vec<String>,
    /// Neither report nor rewrite the files that match, written as in .gitignore
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// How to print the result [default: the walkthrough on a terminal, else text]
    #[arg(long, value_enum)]
    format: Option<Format>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    /// For `git apply`, run in DIR
    Patch,
}

/// Everything that a plan is made from, apart from the files, which are read anew each time.
struct Planner {
    folder: PathBuf,
    old: Option<Arc<Catalog>>,
    new: Option<Arc<Catalog>>,
    options: Options,
    exclude: Vec<String>,
}

impl Planner {
    fn new(args: &Args) -> Result<Planner> {
        let recipes = args.recipes.iter().map(|typed| recipe(typed)).collect::<Result<_>>()?;
        project::locate(&args.folder)?;
        let load = |name: &Option<String>| name.as_ref().map(|name| output::load(&[name]).map(Arc::new)).transpose();
        let (old, new) = if args.from.as_ref().is_some_and(|from| from.eq_ignore_ascii_case("installed")) {
            let new = load(&args.to)?;
            let installed = crate::io::source::installed::source(&args.folder, new.as_deref())?;
            output::tell(format_args!("migrating from {installed}"));
            (load(&Some(installed))?, new)
        } else {
            let (old, new) = rayon::join(|| load(&args.from), || load(&args.to));
            (old?, new?)
        };
        if let (Some(old), Some(new)) = (&old, &new) {
            require_same_subject(old, new)?;
        }
        let wanted = args.to_version.as_deref().zip(new.as_deref());
        let to_version = wanted.map(|(typed, new)| served_version(typed, new)).transpose()?;
        Ok(Planner {
            folder: args.folder.clone(),
            old,
            new,
            options: Options { recipes, to_version },
            exclude: args.exclude.clone(),
        })
    }

    fn plan(&self, project: Project) -> Plan {
        migrate::plan(project, self.old.as_deref(), self.new.as_deref(), &self.options)
    }
}

fn recipe(typed: &str) -> Result<Recipe> {
    Recipe::from_id(typed).ok_or_else(|| {
        let error = Error::new(format!("there is no recipe `{typed}`"));
        match closest(typed, Recipe::ALL.iter().map(|recipe| recipe.id())) {
            Some(id) => error.hint(format!("Did you mean `{id}`?")),
            None => error.hint("`schemaview rules` lists them."),
        }
    })
}

/// The version that `typed` names. Some kind in `new` must be served in it.
fn served_version(typed: &str, new: &Catalog) -> Result<String> {
    let served = || new.entries().iter().filter_map(|entry| entry.kube.as_ref()).filter(|kube| kube.served);
    if let Some(kube) = served().find(|kube| kube.version.eq_ignore_ascii_case(typed)) {
        return Ok(kube.version.clone());
    }
    let versions = Vec::from_iter(served().map(|kube| kube.version.as_str()).collect::<BTreeSet<_>>());
    let hint = match versions.is_empty() {
        true => "It is only for Kubernetes kinds. Leave it out.".to_owned(),
        false => format!("Give one of {}.", versions.join(", ")),
    };
    Err(Error::new(format!("--to-version: no kind in --to is served as `{typed}`")).hint(hint))
}

/// Otherwise everything would be reported as removed.
fn require_same_subject(old: &Catalog, new: &Catalog) -> Result<()> {
    let subjects = |catalog: &Catalog| -> BTreeSet<_> {
        let entries = catalog.entries().iter();
        entries.map(|it| (it.family(), (it.family() == Family::Terraform).then(|| it.group().to_owned()))).collect()
    };
    if !subjects(old).is_disjoint(&subjects(new)) {
        return Ok(());
    }
    Err(Error::new("--from and --to describe different things")
        .hint("Give two versions of the same CRDs, Terraform provider or Pulumi package."))
}

fn undo_command(folder: &Path) -> String {
    let folder = folder.to_string_lossy();
    let argument = shlex::try_quote(&folder).ok().filter(|_| folder != ".");
    format!("schemaview undo{}", argument.map(|folder| format!(" {folder}")).unwrap_or_default())
}

/// One file is migrated as a part of its folder, since its values may come from the files beside it.
fn narrow_to_file(args: &mut Args) {
    let Some(name) = args.folder.file_name().filter(|_| args.folder.is_file()) else { return };
    args.exclude.splice(0..0, ["*".to_owned(), format!("!/{}", globset::escape(&name.to_string_lossy()))]);
    args.folder = args.folder.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new(".")).to_owned();
}

fn walk_through(planner: Planner) -> Result<Status> {
    let (folder, title) = (planner.folder.clone(), project::locate(&planner.folder)?.display().to_string());
    let mut setup = screen::comparing(Screen::Migrate, title, planner.old.clone(), planner.new.clone());
    setup.migrations.push(Migration {
        title: "Summary".to_owned(),
        about: String::new(),
        folder: folder.clone(),
        afterwards: format!("`{}` takes it back.", undo_command(&folder)),
        plan: Arc::new(move || Ok(planner.plan(project::read(&planner.folder, &planner.exclude)?))),
        write: Arc::new(move |plan, outcome| journal::write(&folder, &plan.project, &outcome.rewrites)),
    });
    let (words, work_is_left) = screen::show(setup, ())?.migration()?;
    output::print(&printable_lines(&words)).map(|()| Status::findings_if(work_is_left))
}

pub fn run(mut args: Args) -> Result<Status> {
    narrow_to_file(&mut args);
    if args.format.is_none() && !args.write && output::is_terminal() {
        return walk_through(Planner::new(&args)?);
    }
    let (planner, project) = rayon::join(|| Planner::new(&args), || project::read(&args.folder, &args.exclude));
    let plan = until_exit(until_exit(planner?).plan(project?));
    let chosen = plan.up_to(if args.include_review { Safety::Review } else { Safety::Safe });
    let needs_texts = args.write || matches!(args.format, Some(Format::Patch));
    let outcome = if needs_texts { plan.apply(&chosen) } else { plan.rehearse(&chosen) };
    if args.write {
        journal::write(&args.folder, &plan.project, &outcome.rewrites)?;
    }
    let report = Report::new(plan, &outcome, args.write);
    match args.format.unwrap_or(Format::Text) {
        Format::Text => {
            let pieces = text::whole(&report, output::wants_colour());
            output::stream(|out| pieces.iter().try_for_each(|piece| out.write_all(piece.as_bytes())))?;
        }
        Format::Json => output::print(&json::render(&report))?,
        Format::Patch => {
            let (patch, omitted) = report.patch();
            output::print(&patch)?;
            output::tell(text::beside_patch(&report, omitted).trim_end());
        }
    }
    Ok(Status::findings_if(report.work_is_left()))
}
