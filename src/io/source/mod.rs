//! From what a person names on the command line to Docs and a Catalog.

mod cluster;
pub(super) mod folder;
mod git;
mod input;
pub mod installed;
mod program;
mod progress;
mod pulumi;
mod terraform;
mod web;

use std::path::Path;

use rayon::prelude::*;

use super::files;
use crate::error::{Error, Result};
use crate::schema::{Catalog, SchemaFile};

pub use input::Input;

const SCHEMES: [&str; 4] = ["git", "cluster", "terraform", "pulumi"];

/// The scheme of a source, and what follows its colon. `./git:x` names a file.
fn scheme(source: &str) -> Option<(&'static str, &str)> {
    let (typed, rest) = source.split_once(':')?;
    Some((SCHEMES.into_iter().find(|scheme| scheme.eq_ignore_ascii_case(typed))?, rest))
}

/// The file or folder that a source names, if it is one. Only those can be watched.
pub fn local_path(source: &str) -> Option<&Path> {
    (source != "-" && scheme(source).is_none() && !web::is_address(source)).then(|| Path::new(source))
}

/// The files of one source, in a fixed order. Local files are not read yet.
pub fn inputs(source: &str) -> Result<Vec<Input>> {
    const STDIN: &str = "<stdin>";
    match local_path(source) {
        Some(path) if path.is_dir() => folder::inputs(path),
        Some(path) => {
            path.metadata().map_err(|error| files::failure(source, &error))?;
            Ok(vec![Input::file(path.to_owned(), true)])
        }
        None if source == "-" => {
            Ok(vec![Input::given(STDIN.into(), files::read_within_limit(STDIN, std::io::stdin().lock(), 0)?, true)])
        }
        None if web::is_address(source) => {
            progress::while_fetching(&web::shown(source), || Ok(vec![web::input(source)?]))
        }
        None => progress::while_fetching(source, || match scheme(source).unwrap_or_default() {
            ("git", address) => git::inputs(source, address),
            ("cluster", context) => cluster::inputs(source, context),
            ("terraform", folder) => Ok(vec![terraform::input(source, folder)?]),
            (_, package) => Ok(vec![pulumi::input(source, package)?]),
        }),
    }
}

/// Every schema of the sources. Any broken one is an error, and so is a source without one.
pub fn load(sources: &[impl AsRef<str>]) -> Result<Catalog> {
    let mut all = Vec::new();
    for source in sources {
        all.extend(schema_files(source.as_ref())?);
    }
    Ok(Catalog::new(&all))
}

fn schema_files(source: &str) -> Result<Vec<SchemaFile>> {
    let inputs = inputs(source)?;
    let read: Vec<_> = match inputs.as_slice() {
        [only] => vec![only.schema_file()],
        several => several.par_iter().map(Input::schema_file).collect(),
    };
    let files: Vec<SchemaFile> = read.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
    if files.is_empty() { Err(no_schemas(source)) } else { Ok(files) }
}

pub fn no_schemas(source: &str) -> Error {
    Error::new("no schemas were found here").in_file(source).hint(crate::formats::WHAT_IS_READ)
}
