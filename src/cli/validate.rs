//! `schemaview validate`.

use std::sync::Arc;

use rayon::prelude::*;

use super::check::Reporting;
use super::{Status, output, until_exit};
use crate::check::{Stored, Subject, Validator};
use crate::doc::Doc;
use crate::error::{Error, Result};
use crate::io::source::{self, Input, Outlined, kustomize};
use crate::left_out;
use crate::schema::Entry;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Where the CRDs or OpenAPI documents are; may be repeated
    #[arg(long = "schema", value_name = "SOURCE", required = true)]
    schemas: Vec<String>,
    /// Files or folders of manifests, kustomize:DIR, or - for standard input
    #[arg(value_name = "MANIFEST", required = true)]
    manifests: Vec<String>,
    /// Judge each manifest as an update of the object of the same name here; may be repeated
    #[arg(long, value_name = "PATH")]
    old: Vec<String>,
    /// Only count the objects whose kind has no schema
    #[arg(long)]
    ignore_missing_schemas: bool,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(args: Args) -> Result<Status> {
    let outlined = until_exit(Outlined::load(&args.schemas)?);
    let (catalog, whole) = (&outlined.catalog, |entry: &Arc<Entry>| outlined.whole(entry));
    output::remark_on(catalog);
    if catalog.entries().iter().all(|entry| entry.kube.is_none()) {
        let error = Error::new("no Kubernetes kind is defined here").in_file(args.schemas.join(", "));
        return Err(error.hint("`validate` needs CRDs, XRDs or a Kubernetes OpenAPI document after --schema."));
    }
    let stored = Arc::new(stored(&args.old)?);
    let schemas = kustomize::local_files(catalog.entries().iter().map(|entry| entry.doc.name()));
    let status = args.reporting.run(&args.manifests, &schemas, Subject::Manifests, read, |release, overlays| {
        let mut validator = Validator::for_release(catalog, release);
        validator.whole = &whole;
        validator.ignores_missing_schemas = args.ignore_missing_schemas;
        (validator.overlays, validator.stored) = (Arc::new(overlays), stored);
        move |doc: &Arc<Doc>, named| {
            let report = validator.validate(doc, named);
            outlined.failure().map_or(Ok(report), Err)
        }
    });
    outlined.later_warnings().for_each(output::warn);
    status
}

fn read(input: &Input) -> Result<Option<Arc<Doc>>> {
    (input.named || input.has_data_name()).then(|| input.doc()).transpose()
}

fn stored(sources: &[String]) -> Result<Stored> {
    let mut inputs = Vec::new();
    for source in sources {
        let listing = source::list(source)?;
        left_out::summary(&listing.left_out).inspect(|summary| output::tell(summary));
        inputs.extend(listing.inputs);
    }
    let docs: Vec<_> = inputs.par_iter().filter_map(|input| read(input).transpose()).collect::<Result<_>>()?;
    let stored = Stored::new(&docs, &kustomize::overlays(inputs.iter()));
    if stored.is_empty() && !sources.is_empty() {
        output::tell("warning: `--old` holds no object, so each manifest is judged as a new one");
    }
    Ok(stored)
}
