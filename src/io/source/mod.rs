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

use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;

use super::files;
use crate::doc::FILES_AT_ONCE;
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
            ("git", address) => Some(git::inputs(source, address)?)
                .filter(|inputs| !inputs.is_empty())
                .ok_or_else(|| git::nothing_there(source)),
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

/// Two versions of the same schemas. Where they are one path, at a revision and now, one of them may have nothing:
/// a change may add the first schema or delete the last.
pub fn load_versions(old: &str, new: &str) -> Result<(Catalog, Catalog)> {
    let parts = |path: &Path| path.components().filter(|it| *it != Component::CurDir).collect::<PathBuf>();
    let is_new =
        |address: &str| address.split_once(':').map(|(_, path)| parts(Path::new(path))) == local_path(new).map(parts);
    let Some(("git", address)) = scheme(old).filter(|(_, address)| address.contains(':') && is_new(address)) else {
        let (before, after) = rayon::join(|| load(&[old]), || load(&[new]));
        return Ok((before?, after?));
    };
    let (before, after) = rayon::join(
        || read_all(&git::inputs(old, address)?),
        || if Path::new(new).exists() { read_all(&inputs(new)?) } else { Ok(Vec::new()) },
    );
    match (before?, after?) {
        (before, after) if before.is_empty() && after.is_empty() => Err(no_schemas(new)),
        (before, after) => Ok((Catalog::new(&before), Catalog::new(&after))),
    }
}

fn schema_files(source: &str) -> Result<Vec<SchemaFile>> {
    Some(read_all(&inputs(source)?)?).filter(|files| !files.is_empty()).ok_or_else(|| no_schemas(source))
}

fn read_all(inputs: &[Input]) -> Result<Vec<SchemaFile>> {
    let read: Vec<_> = match inputs {
        [only] => vec![only.schema_file()],
        several => several.par_iter().with_max_len(FILES_AT_ONCE).map(Input::schema_file).collect(),
    };
    read.into_iter().filter_map(Result::transpose).collect()
}

pub fn no_schemas(source: &str) -> Error {
    Error::new("no schemas were found here").in_file(source).hint(crate::formats::WHAT_IS_READ)
}
