//! `migrate`: carries a folder of programs and configurations across a change of schema.

mod json;
mod next;
mod origins;
mod report;
mod schemas;
mod text;
mod verification;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use clap::ValueEnum;

pub use self::origins::{full_name, why_no_providers};
use self::report::Report;
use self::schemas::Schemas;
pub use self::schemas::{Request, Target};
use self::verification::Verification;
use super::{Status, output, screen, until_exit};
use crate::doc::{closest, printable_lines};
use crate::error::{Error, Result};
use crate::io::{files, journal, project};
use crate::migrate::{self, Note, Options, Outcome, Part, Plan, Project, Recipe, Safety, State};
use crate::schema::Catalog;
use crate::tui::{Loaded, Migration, Premises, Screen};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The folder of the project, or one file of it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The schema that the project is written for, or `installed` for its locked version. Without it, no upgrade is assumed
    #[arg(long, value_name = "OLD", requires = "to")]
    from: Option<String>,
    /// The schema to move to
    #[arg(long, value_name = "NEW")]
    to: Option<String>,
    #[command(flatten)]
    flags: Flags,
}

/// What `migrate` and `upgrade` both take.
#[derive(clap::Args)]
#[group(skip)]
pub struct Flags {
    /// The API version that Kubernetes objects move to, such as v1beta2 [default: the highest that is served and not deprecated]
    #[arg(long, value_name = "VERSION")]
    to_version: Option<String>,
    /// Apply the safe rewrites; `schemaview undo` takes them back
    #[arg(long)]
    write: bool,
    /// Also apply, or put in the patch, the rewrites that need review
    #[arg(long)]
    include_review: bool,
    #[command(flatten)]
    answers: super::answers::AnswerFiles,
    /// Neither report nor rewrite what is only deprecated
    #[arg(long)]
    keep_deprecated: bool,
    /// What `terraform show -json` prints. A resource that changes type is then imported by its id, and not moved
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Run only this recipe; `schemaview rules` lists them
    #[arg(long = "recipe", value_name = "ID")]
    recipes: Vec<String>,
    /// Neither report nor rewrite the files that match, written as in .gitignore
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Run the project's own checker on a migrated copy, with the new version
    #[arg(long)]
    verify: bool,
    /// How to print the result [default: the walkthrough on a terminal, else text]
    #[arg(long, value_enum)]
    pub format: Option<Format>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// For `git apply`, run in DIR
    Patch,
}

/// Everything that a plan is made from, apart from the files, which are read anew each time.
struct Planner {
    schemas: Schemas,
    options: Options,
}

impl Planner {
    /// With the project as it is now.
    fn new(folder: &Path, request: &Request, flags: &Flags) -> Result<(Planner, Project)> {
        let recipes: Vec<Recipe> = flags.recipes.iter().map(|typed| recipe(typed)).collect::<Result<_>>()?;
        project::locate(folder)?;
        let state = flags.state.as_deref().map(read_state).transpose()?;
        let wants_ids = recipes.is_empty() || recipes.contains(&Recipe::IdToInteger);
        let (schemas, project) = request.load(|| project::read(folder, &flags.exclude), wants_ids)?;
        let new = schemas.new.clone().unwrap_or_default();
        let to_version = flags.to_version.as_deref().map(|typed| served_version(typed, &new)).transpose()?;
        if schemas.new.is_none() && !flags.answers.answers.is_empty() {
            return Err(Error::new("--answers is about a change of schema").hint("Give --from and --to."));
        }
        let old = schemas.origins.iter().find_map(|origin| origin.catalog.as_deref());
        let answers = flags.answers.read(old.unwrap_or(&new), &new)?;
        let (releases, keep_deprecated) = (schemas.releases.clone(), flags.keep_deprecated);
        let options = Options { recipes, to_version, releases, answers, keep_deprecated, state };
        Ok((Planner { schemas, options }, project))
    }

    fn plan(&self, project: Project) -> Plan {
        self.plan_with(project, &self.options)
    }

    fn plan_with(&self, mut project: Project, options: &Options) -> Plan {
        let schemas = &self.schemas;
        let parts = schemas.origins.iter().enumerate().map(|(number, origin)| Part {
            old: origin.catalog.as_deref(),
            version: origin.version.as_ref(),
            holds: Box::new(move |file| schemas.origin_of(file) == Some(number)),
        });
        project.unread.extend(schemas.unread.iter().cloned());
        let mut plan = migrate::plan_parts(project, &Vec::from_iter(parts), schemas.new.as_deref(), options);
        plan.notes.extend(schemas.notes.iter().map(|message| Note { place: None, message: message.clone() }));
        plan
    }
}

fn read_state(path: &Path) -> Result<Arc<State>> {
    let state = State::read(&files::read_text(path)?).map_err(|error| error.in_file(path.display()))?;
    Ok(Arc::new(state))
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

fn undo_command(folder: &Path) -> String {
    let folder = folder.to_string_lossy();
    let argument = shlex::try_quote(&folder).ok().filter(|_| folder != ".");
    format!("schemaview undo{}", argument.map(|folder| format!(" {folder}")).unwrap_or_default())
}

/// One file is migrated as a part of its folder, since its values may come from the files beside it.
fn narrow_to_file(path: PathBuf, exclude: &mut Vec<String>) -> PathBuf {
    let Some(name) = path.file_name().filter(|_| path.is_file()) else { return path };
    exclude.splice(0..0, ["*".to_owned(), format!("!/{}", globset::escape(&name.to_string_lossy()))]);
    path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new(".")).to_owned()
}

fn walk_through(folder: PathBuf, request: Request, flags: Flags) -> Result<Status> {
    let (exclude, verifies, is_piped) = (flags.exclude.clone(), flags.verify, request.reads_standard_input());
    let title = project::locate(&folder)?.display().to_string();
    let own_folder = folder.clone();
    let lazy = Arc::new(LazyLock::new(move || Planner::new(&own_folder, &request, &flags).map(|it| Arc::new(it.0))));
    let planner = move || LazyLock::force(&lazy).clone();
    // Standard input may be the keyboard, which the screen would take away.
    if is_piped {
        planner()?;
    }
    let loaded = {
        let planner = planner.clone();
        move || {
            let Planner { schemas, .. } = &*planner()?;
            Ok(Loaded { new: schemas.new.clone(), old: schemas.origins[0].catalog.clone(), ..Loaded::default() })
        }
    };
    let load = {
        let planner = planner.clone();
        move || {
            let Planner { schemas, options } = &*planner()?;
            let (old, new) = (schemas.origins.iter().find_map(|origin| origin.catalog.clone()), schemas.new.clone());
            Ok(Premises { old, new, answers: options.answers.clone() })
        }
    };
    let plan = {
        let planner = planner.clone();
        move |project, answers| planner().map(|it| it.plan_with(project, &Options { answers, ..it.options.clone() }))
    };
    let (read_folder, undone_folder) = (folder.clone(), folder.clone());
    let read = Arc::new(move || project::read(&read_folder, &exclude));
    let originals = Arc::new(Mutex::new(BTreeMap::new()));
    let write = {
        let (originals, folder) = (Arc::clone(&originals), folder.clone());
        move |plan: &Plan, outcome: &Outcome| {
            let mut originals = originals.lock().unwrap_or_else(PoisonError::into_inner);
            for file in outcome.rewrites.iter().map(|rewrite| &plan.project[rewrite.file]) {
                originals.entry(file.path.clone()).or_insert_with(|| file.text.clone());
            }
            journal::write(&folder, &plan.project, &outcome.rewrites)
        }
    };
    let mut setup = screen::comparing(Screen::Migrate, title, loaded);
    setup.migrations.push(Migration {
        title: "Summary".to_owned(),
        about: String::new(),
        afterwards: format!("`{}` takes it back.", undo_command(&folder)),
        folder,
        load: Arc::new(load),
        read: read.clone(),
        plan: Arc::new(plan),
        write: Arc::new(write),
        undo: Arc::new(move || journal::undo(Some(&undone_folder), false).map(drop)),
        can_verify: true,
    });
    let ending = screen::show(setup, ())?;
    let (words, work_is_left) = ending.migration()?;
    output::print(&printable_lines(&words))?;

    let Planner { schemas, .. } = &*planner()?;
    schemas.remarks.iter().for_each(output::tell);
    let originals = originals.lock().unwrap_or_else(PoisonError::into_inner);
    let verifications = match verifies || ending.wants_verification() {
        true => verification::run(schemas, &planner()?.plan(read()?), &Outcome::default(), &originals),
        false => Vec::new(),
    };
    let commands = if originals.is_empty() && work_is_left { Vec::new() } else { next::commands(schemas) };
    output::print(&afterword(&verifications, &commands))?;
    Ok(Status::findings_if(work_is_left || !verifications.iter().all(Verification::has_passed)))
}

fn afterword(verifications: &[Verification], commands: &[String]) -> String {
    verifications.iter().map(Verification::text).collect::<String>() + &printable_lines(&next::text(commands))
}

pub fn run(Args { folder, from, to, flags }: Args) -> Result<Status> {
    carry_out(folder, Request::Sources { from, to }, flags)
}

pub fn carry_out(path: PathBuf, request: Request, mut flags: Flags) -> Result<Status> {
    let folder = narrow_to_file(path, &mut flags.exclude);
    if flags.format.is_none() && !flags.write && output::is_terminal() {
        return walk_through(folder, request, flags);
    }
    let (planner, project) = Planner::new(&folder, &request, &flags)?;
    let planner = until_exit(planner);
    planner.schemas.remarks.iter().for_each(output::tell);
    let plan = until_exit(planner.plan(project));
    let chosen = plan.up_to(if flags.include_review { Safety::Review } else { Safety::Safe });
    let needs_texts = flags.write || flags.verify || matches!(flags.format, Some(Format::Patch));
    let outcome = if needs_texts { plan.apply(&chosen) } else { plan.rehearse(&chosen) };
    if flags.write {
        journal::write(&folder, &plan.project, &outcome.rewrites)?;
    }
    let report = Report::new(plan, &outcome, flags.write);
    let format = flags.format.unwrap_or(Format::Text);
    match format {
        Format::Text => {
            let pieces = text::whole(&report, output::wants_colour());
            output::stream(|out| pieces.iter().try_for_each(|piece| out.write_all(piece.as_bytes())))?;
        }
        Format::Json => {}
        Format::Patch => {
            let (patch, omitted) = report.patch();
            output::print(&patch)?;
            output::tell(text::beside_patch(&report, omitted).trim_end());
        }
    }
    let verify = || verification::run(&planner.schemas, plan, &outcome, &BTreeMap::new());
    let (verifications, commands) = (flags.verify.then(verify).unwrap_or_default(), next::commands(&planner.schemas));
    match (format, afterword(&verifications, &commands)) {
        (Format::Json, _) => output::print(&json::render(&report, &verifications, &commands))?,
        (Format::Patch, words) if !words.is_empty() => output::tell(words.trim_end()),
        (_, words) => output::print(&words)?,
    }
    Ok(Status::findings_if(report.work_is_left() || !verifications.iter().all(Verification::has_passed)))
}
