//! `schemaview types`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::{Status, output, until_exit};
use crate::doc::{Doc, count};
use crate::emit;
use crate::error::{Error, Result};
use crate::io::{files, generated};
use crate::projection::{Graph, Language, Sdk, read_bridge_metadata};
use crate::schema::{Catalog, EntryKind, Family, Schema};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Files, folders or other sources of schemas
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<String>,
    /// The language to generate
    #[arg(long, value_enum, ignore_case = true, default_value = "typescript")]
    lang: Language,
    /// Types for the documents themselves, without Pulumi (not for Java and C#)
    #[arg(long)]
    plain: bool,
    /// Type Kubernetes kinds as loosely as crd2pulumi does: no input is required, and an enum is any string
    #[arg(long, conflicts_with = "plain")]
    loose: bool,
    /// Only this entry or field, with the types that it needs
    #[arg(long, value_name = "SELECTOR")]
    select: Option<String>,
    /// Write a package into this folder instead of printing
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The name of the package of Kubernetes kinds [default: crds]
    #[arg(long, value_name = "NAME", value_parser = package_name)]
    package: Option<String>,
    #[command(flatten)]
    bridge: BridgeMetadata,
}

/// The flag of every command that shows a Terraform schema as Pulumi will see it.
#[derive(clap::Args, Clone, Debug, Default)]
#[group(skip)]
pub struct BridgeMetadata {
    /// A Pulumi provider's bridge-metadata.json, which settles the shapes that a Terraform dump leaves open
    #[arg(long, value_name = "FILE")]
    bridge_metadata: Option<PathBuf>,
}

impl BridgeMetadata {
    /// For `Catalog::bridge_metadata`.
    pub fn read(&self) -> Result<Option<Arc<serde_json::Value>>> {
        let Some(path) = &self.bridge_metadata else { return Ok(None) };
        let doc = Doc::parse(path.display().to_string(), files::read_text(path)?)?;
        Ok(Some(Arc::new(read_bridge_metadata(&doc)?)))
    }
}

impl ValueEnum for Language {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let aliases: &[&str] = match self {
            Self::TypeScript => &["ts", "nodejs"],
            Self::Python => &["py"],
            Self::Go => &["golang"],
            Self::CSharp => &["c#", "dotnet"],
            Self::Java | Self::Rust => &[],
        };
        Some(PossibleValue::new(self.name()).aliases(aliases.iter().copied()))
    }
}

fn package_name(name: &str) -> std::result::Result<String, &'static str> {
    let fits = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    if fits { Ok(name.to_owned()) } else { Err("start with a letter, and use only letters, digits, `-` and `_`") }
}

pub fn run(args: Args) -> Result<Status> {
    if args.plain && !args.lang.has_plain_types() {
        return Err(Error::new(format!("there are no plain types for {}", args.lang.title()))
            .hint("Leave out --plain, or give --lang typescript, python, go or rust."));
    }
    if args.loose && args.lang == Language::Rust {
        return Err(
            Error::new("--loose is for programs written for crd2pulumi, which has no Rust").hint("Leave it out.")
        );
    }
    let mut catalog = output::load(&args.sources)?;
    catalog.bridge_metadata = args.bridge.read()?;
    let catalog = until_exit(catalog);
    let mut sdk = if args.plain { Sdk::plain(catalog) } else { Sdk::new(catalog) };
    if let Some(name) = &args.package {
        sdk.name_kubernetes_package(name);
    }
    let mut graph = match &args.select {
        Some(selector) => selected(catalog, &sdk, selector)?,
        None => Graph::of(catalog, &sdk, &served(catalog)?),
    };
    if args.loose {
        graph.loosen(catalog, args.lang);
    }
    if !args.plain && args.lang != Language::Rust {
        graph.add_companions(catalog, args.lang);
    }
    let left_out = catalog.entries().iter().filter(|entry| !entry.kind.is_in_sdk()).count();
    if left_out > 0 && args.select.is_none() {
        output::tell(format_args!("Only resources and data sources have types; other entries left out: {left_out}."));
    }
    match &args.out {
        None => output::stream(|out| emit::listing(out, catalog, &sdk, &graph, args.lang))?,
        Some(folder) => {
            let outcome = generated::write(folder, args.lang, &emit::package(catalog, &sdk, &graph, args.lang))?;
            outcome.warnings.iter().for_each(output::warn);
            let generated::Outcome { written, unchanged, removed, .. } = outcome;
            let written = count(written, "file");
            output::tell(format_args!(
                "{}: {written} written, {unchanged} unchanged, {removed} removed",
                folder.display()
            ));
        }
    }
    Ok(Status::Clean)
}

/// Every entry but the versions that no server offers, and but OpenAPI's named types where there are kinds to use them.
fn served(catalog: &Catalog) -> Result<Vec<usize>> {
    let is_kind = |index: &usize| {
        catalog.entries()[*index].kind == EntryKind::Resource && catalog.entries()[*index].kube.is_some()
    };
    let has_kinds = (0..catalog.entries().len()).any(|index| is_kind(&index));
    let wanted = |index: &usize| {
        let entry = &catalog.entries()[*index];
        let is_loose = has_kinds && entry.family() == Family::Kubernetes && !is_kind(index);
        !is_loose && entry.kube.as_ref().is_none_or(|kube| kube.served)
    };
    let entries: Vec<usize> = (0..catalog.entries().len()).filter(wanted).collect();
    if entries.is_empty() {
        return Err(
            Error::new("nothing to generate: no version is served").hint("Name one with --select to have it anyway.")
        );
    }
    Ok(entries)
}

fn selected(catalog: &Catalog, sdk: &Sdk, selector: &str) -> Result<Graph> {
    let selection = catalog.select(selector)?;
    let (owner, schema) = catalog.resolve(selection.owner, selection.schema.innermost());
    if !owner.kind.is_in_sdk() {
        return Err(Error::new(format!("no type is declared for the {} `{}`", owner.noun(), owner.id))
            .hint("Select a resource or a data source."));
    }
    let entry = catalog.index_of(&owner.id).unwrap_or_default();
    let mut graph = Graph::of(catalog, sdk, &[entry]);
    // A field without a type of its own is shown in the type that holds it.
    let trail = owner.schema().trail_to(schema.id);
    let holders = trail.iter().rev().map(|child| child.schema).filter(|schema: &&Schema| !schema.fields().is_empty());
    let candidates: Vec<_> = holders.chain([owner.schema()]).map(|schema| schema.id).collect();
    if graph.narrow_to(entry, &candidates) {
        return Ok(graph);
    }
    Err(Error::new(format!("`{}` is {}, for which no type is declared", selection.spelled(), schema.type_label()))
        .hint("Select an object that uses it."))
}
