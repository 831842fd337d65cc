//! `schemaview validate`.

use super::check::Reporting;
use super::{Status, output};
use crate::check::{Subject, Validator};
use crate::error::{Error, Result};
use crate::io::source::Input;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Where the CRDs or OpenAPI documents are; may be repeated
    #[arg(long = "schema", value_name = "SOURCE", required = true)]
    schemas: Vec<String>,
    /// Files or folders of manifests, or - for standard input
    #[arg(value_name = "MANIFEST", required = true)]
    manifests: Vec<String>,
    /// Only count the objects whose kind has no schema
    #[arg(long)]
    ignore_missing_schemas: bool,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(args: Args) -> Result<Status> {
    let catalog = output::load(&args.schemas)?;
    if catalog.entries().iter().all(|entry| entry.kube.is_none()) {
        let error = Error::new("no Kubernetes kind is defined here").in_file(args.schemas.join(", "));
        return Err(error.hint("`validate` needs CRDs, XRDs or a Kubernetes OpenAPI document after --schema."));
    }
    let mut validator = Validator::new(&catalog);
    validator.ignores_missing_schemas = args.ignore_missing_schemas;
    let read = |input: &Input| (input.named || input.has_data_name()).then(|| input.doc()).transpose();
    args.reporting.run(&args.manifests, Subject::Manifests, read, |doc, named| validator.validate(doc, named))
}
