//! From what a person names on the command line to Docs and a Catalog.

mod cache;
mod cluster;
pub(super) mod duplicates;
pub(super) mod folder;
mod git;
mod input;
pub mod kustomize;
mod outlined;
pub(super) mod program;
pub(super) mod progress;
mod pulumi;
pub mod registry;
mod terraform;
mod web;

use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;

use super::files;
use crate::doc::FILES_AT_ONCE;
use crate::error::{Error, Result};
use crate::left_out::{self, LeftOut, Reason};
use crate::migrate::versions::{self, Ecosystem, Provider, Release};
use crate::schema::{Catalog, SchemaFile};

pub use crate::error::without_secrets as shown;
pub use input::Input;
pub use outlined::Outlined;

const SCHEMES: [&str; 6] = ["kustomize", "git", "cluster", "terraform", "pulumi", "registry"];

/// The files of one source, in a fixed order. Local files are not read yet.
#[derive(Clone, Default)]
pub struct Listing {
    pub inputs: Vec<Input>,
    pub left_out: Vec<LeftOut>,
}

impl Listing {
    fn of(input: Input) -> Self {
        Self { inputs: vec![input], left_out: Vec::new() }
    }
}

/// The schemas of one or more sources.
#[derive(Default)]
struct Schemas {
    files: Vec<SchemaFile>,
    left_out: Vec<LeftOut>,
}

impl Schemas {
    fn add(&mut self, source: &str, Schemas { files, left_out }: Schemas) -> Result<()> {
        if files.is_empty() {
            return Err(with_left_out(no_schemas(source), &left_out));
        }
        self.files.extend(files);
        self.left_out.extend(left_out);
        Ok(())
    }

    fn into_catalog(self) -> Catalog {
        let mut catalog = Catalog::new(&self.files);
        catalog.left_out = self.left_out;
        catalog
    }
}

/// The scheme of a source, and what follows its colon. `./git:x` names a file.
fn scheme(source: &str) -> Option<(&'static str, &str)> {
    let (typed, rest) = source.split_once(':')?;
    Some((SCHEMES.into_iter().find(|scheme| scheme.eq_ignore_ascii_case(typed))?, rest))
}

/// The file or folder that a source names, if it is one. Only those can be watched.
pub fn local_path(source: &str) -> Option<&Path> {
    (source != "-" && scheme(source).is_none() && !web::is_address(source)).then(|| Path::new(source))
}

pub fn list(source: &str) -> Result<Listing> {
    const STDIN: &str = "<stdin>";
    match local_path(source) {
        Some(path) if path.is_dir() => folder::list(path),
        Some(path) => {
            path.metadata().map_err(|error| files::failure(source, &error))?;
            Ok(Listing::of(Input::file(path.to_owned(), true)))
        }
        None if source == "-" => {
            let bytes = files::read_within_limit(STDIN, std::io::stdin().lock(), 0)?;
            Ok(Listing::of(Input::given(STDIN.into(), bytes, true)))
        }
        None => progress::while_doing(&format!("reading {}", shown(source)), || match scheme(source) {
            None => web::input(source).map(Listing::of),
            Some(("git", address)) => Some(git::list(source, address)?)
                .filter(|listing| !listing.inputs.is_empty())
                .ok_or_else(|| git::nothing_there(source)),
            Some(("cluster", context)) => cluster::list(source, context),
            Some(("kustomize", _)) => kustomize::input(source).map(Listing::of),
            Some(("terraform", folder)) => terraform::input(source, folder).map(Listing::of),
            Some(("registry", named)) => registry::input(source, named).map(Listing::of),
            Some((_, package)) => pulumi::input(source, package).map(Listing::of),
        }),
    }
}

/// Every schema of the sources. Any broken one is an error, and so is a source without one.
pub fn load(sources: &[impl AsRef<str>]) -> Result<Catalog> {
    let mut all = Schemas::default();
    for source in sources.iter().map(AsRef::as_ref) {
        all.add(source, read(source, list(source)?)?)?;
    }
    Ok(all.into_catalog())
}

/// The versions that `source` gave as `catalog`, where it or the schema tells. A Terraform dump does not.
pub fn releases(source: &str, catalog: &Catalog) -> Vec<Release> {
    let locked = match scheme(source) {
        Some(("terraform", folder)) => {
            files::read_text(&Path::new(folder).join(terraform::LOCK_FILE)).unwrap_or_default()
        }
        _ => String::new(),
    };
    let locked = super::dependencies::terraform_lock(&locked);
    let packages = catalog.entries().chunk_by(|a, b| a.group() == b.group() && a.provider() == b.provider());
    let releases = packages.map(|entries| &entries[0]).filter_map(|entry| {
        let provider = Provider::of_entry(entry)?;
        let is_own = |address: &str| Provider::of_package(Ecosystem::Terraform, address).as_ref() == Some(&provider);
        let version = match (scheme(source), source.rsplit_once('@')) {
            (Some(("registry", _)), _) => registry::version_read(source)?,
            (Some(("pulumi", _)), Some((_, typed))) => versions::version(typed)?,
            (Some(("terraform", _)), _) => locked.iter().find(|(address, _)| is_own(address))?.1.clone(),
            _ => versions::version(entry.package.as_ref()?.version.as_deref()?)?,
        };
        Some(Release { provider, version })
    });
    releases.collect()
}

/// Whether a `pulumi:` source can be read without running anything.
pub fn is_cached(source: &str) -> bool {
    matches!(scheme(source), Some(("pulumi", package)) if cache::has(&pulumi::key(package)))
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
        || read(old, git::list(old, address)?),
        || if Path::new(new).exists() { read(new, list(new)?) } else { Ok(Schemas::default()) },
    );
    match (before?, after?) {
        (before, after) if before.files.is_empty() && after.files.is_empty() => {
            Err(with_left_out(no_schemas(new), &after.left_out))
        }
        (before, after) => Ok((before.into_catalog(), after.into_catalog())),
    }
}

fn read(source: &str, listing: Listing) -> Result<Schemas> {
    let read: Vec<_> = match listing.inputs.as_slice() {
        [only] => vec![only.schema_file()],
        several => several.par_iter().with_max_len(FILES_AT_ONCE).map(Input::schema_file).collect(),
    };
    sift(source, listing, read.into_iter().collect::<Result<_>>()?)
}

/// Leaves out snapshots of the other files, and refuses conflicts. `read` has what each input gave.
fn sift(source: &str, Listing { inputs, mut left_out }: Listing, read: Vec<Option<SchemaFile>>) -> Result<Schemas> {
    let is_copy = duplicates::is_snapshot_of(&Vec::from_iter(read.iter().flatten()));
    let mut files = Vec::new();
    for (input, file) in inputs.iter().zip(read) {
        match file {
            Some(file) if is_copy(&file) => {
                left_out.push(LeftOut { path: input.name.clone(), reason: Reason::Snapshot })
            }
            file => files.extend(file),
        }
    }
    // A cluster's APIs each bring their own copy of the types that they share, and its CRDs come first.
    if !matches!(scheme(source), Some(("cluster", _))) {
        duplicates::refuse_conflicts(&files)?;
    }
    Ok(Schemas { files, left_out })
}

/// Whether loading a source takes schemas from this file.
pub fn takes_schemas_from(source: &str, file: &Path) -> Result<bool> {
    let path = if source == "-" { Some(Path::new("/dev/stdin")) } else { local_path(source) };
    let (Some(path), Some(real)) = (path, file.canonicalize().ok().filter(|real| real.is_file())) else {
        return Ok(false);
    };
    let is_it = |path: &Path| path.canonicalize().is_ok_and(|path| path == real);
    if !path.is_dir() {
        return Ok(is_it(path));
    }
    let listing = list(source)?;
    let Some(input) = listing.inputs.iter().find(|input| input.path.as_deref().is_some_and(is_it)).cloned() else {
        return Ok(false);
    };
    match input.schema_file()? {
        Some(found) if duplicates::is_snapshot(&found) => {
            Ok(read(source, listing)?.left_out.iter().all(|one| one.path != input.name))
        }
        found => Ok(found.is_some()),
    }
}

pub fn no_schemas(source: &str) -> Error {
    Error::new("no schemas were found here").in_file(source).hint(crate::formats::WHAT_IS_READ)
}

/// What was left out is the likelier reason why a folder had nothing to read.
pub fn with_left_out(error: Error, left_out: &[LeftOut]) -> Error {
    match left_out::summary(left_out) {
        Some(summary) => error.hint(format!("{summary} Name such a path itself to read it.")),
        None => error,
    }
}
