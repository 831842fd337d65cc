//! The command line: one file per command.

mod answers;
mod browse;
mod check;
mod completions;
mod demo;
mod diff;
mod explain;
mod migrate;
mod output;
mod rules;
mod screen;
mod snapshot;
mod types;
mod undo;
mod upgrade;
mod validate;
mod watch;

use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{Parser, Subcommand};

use crate::error::{Result, without_secrets};

const SOURCES_AND_EXITS: &str = "\
Sources:
  FILE, FOLDER, -        YAML or JSON, plain or gzip: CRDs, XRDs, OpenAPI, Terraform dumps, Pulumi schemas, snapshots
  git:REV:PATH           a file or folder at a revision
  https://...            one document
  cluster:[CONTEXT]      CRDs and built-in kinds, through kubectl
  terraform:DIR          the providers of an initialised folder, through terraform or tofu
  registry:NS/NAME@VER   a Terraform provider, through terraform or tofu
  pulumi:NAME[@VERSION]  a package, through pulumi

Exit codes: 0 nothing is wrong, 1 there are findings, 2 the job could not be done.";

/// Browse, check and diff Kubernetes, Terraform and Pulumi schemas, and migrate code across their changes
#[derive(Parser)]
#[command(name = "schemaview", version, args_conflicts_with_subcommands = true, after_help = SOURCES_AND_EXITS)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    browse: browse::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Describe an entry or a field
    Explain(explain::Args),
    /// Generate types in one of six languages
    Types(types::Args),
    /// Export schemas for scripts, docs and editors
    Snapshot(snapshot::Args),
    /// Judge CRDs as the API server would, without a cluster
    Check(check::Args),
    /// Judge manifests against their schemas
    Validate(validate::Args),
    /// Recheck on every save
    Watch(watch::Args),
    /// Explain what changed between two versions, and what it breaks
    Diff(diff::Args),
    /// Move a project to a new version of a provider, or list its providers
    Upgrade(upgrade::Args),
    /// Rewrite code and configuration across a change
    Migrate(migrate::Args),
    /// Restore what the last migration wrote
    Undo(undo::Args),
    /// Explain the checks, change kinds and recipes
    Rules(rules::Args),
    /// Print completions for a shell, or the man page
    Completions(completions::Args),
}

/// How a command that did its job ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Clean,
    Findings,
}

impl Status {
    pub fn findings_if(found: bool) -> Self {
        if found { Self::Findings } else { Self::Clean }
    }
}

/// Freeing a large value piece by piece takes time, and the process is about to end.
fn until_exit<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    // Readers recurse as deep as the nesting limits allow. Without a pool, work runs on the calling thread.
    let _ = rayon::ThreadPoolBuilder::new().stack_size(32 << 20).build_global();
    match run(Cli::try_parse().unwrap_or_else(|error| without_addresses(error).exit())) {
        Ok(Status::Clean) => ExitCode::SUCCESS,
        Ok(Status::Findings) => ExitCode::from(1),
        Err(error) => {
            output::tell(format_args!("error: {error}"));
            ExitCode::from(2)
        }
    }
}

/// A usage error quotes the argument at fault, which may be an address with a password.
fn without_addresses(mut error: clap::Error) -> clap::Error {
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidValue, ContextKind::InvalidSubcommand] {
        if let Some(ContextValue::String(typed)) = error.get(kind) {
            error.insert(kind, ContextValue::String(without_secrets(typed)));
        }
    }
    error
}

fn run(cli: Cli) -> Result<Status> {
    match cli.command {
        None => browse::run(cli.browse),
        Some(Command::Explain(args)) => explain::run(args),
        Some(Command::Types(args)) => types::run(args),
        Some(Command::Snapshot(args)) => snapshot::run(args),
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Validate(args)) => validate::run(args),
        Some(Command::Watch(args)) => watch::run(args),
        Some(Command::Diff(args)) => diff::run(args),
        Some(Command::Upgrade(args)) => upgrade::run(args),
        Some(Command::Migrate(args)) => migrate::run(args),
        Some(Command::Undo(args)) => undo::run(args),
        Some(Command::Rules(args)) => rules::run(args),
        Some(Command::Completions(args)) => completions::run(args),
    }
}
