//! The schemas of a migration: those that were named, or those of the versions that the project uses.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::origins::{self, Origins};
use crate::error::{Error, Result};
use crate::io::dependencies::{self, Dependency};
use crate::io::source;
use crate::left_out;
use crate::migrate::versions::{self, Provider, Release, Version};
use crate::migrate::{Project, SourceFile, Unread};
use crate::schema::{Catalog, Family};

/// What a command asks for.
#[derive(Clone)]
pub enum Request {
    Sources {
        from: Option<String>,
        to: Option<String>,
    },
    /// `from` is a version or a source.
    Upgrade {
        name: String,
        version: Target,
        from: Option<String>,
    },
}

#[derive(Clone)]
pub enum Target {
    Exactly(Version),
    NewestOf(u64),
}

/// A schema that some of the project is written for.
#[derive(Default)]
pub struct Origin {
    pub catalog: Option<Arc<Catalog>>,
    pub version: Option<Version>,
}

/// A root of the project, and the origin that it is migrated from. `None` if it is left as it is.
pub type Root = (Dependency, Option<usize>);

#[derive(Default)]
pub struct Schemas {
    pub new: Option<Arc<Catalog>>,
    /// The oldest first. There is at least one.
    pub origins: Vec<Origin>,
    /// The versions that `new` describes, where they are known.
    pub releases: Vec<Release>,
    pub roots: Vec<Root>,
    pub notes: Vec<String>,
    pub unread: Vec<Unread>,
    /// For standard error.
    pub remarks: Vec<String>,
}

fn load(sources: &[String]) -> Result<Option<Arc<Catalog>>> {
    (!sources.is_empty()).then(|| source::load(sources).map(Arc::new)).transpose()
}

impl Request {
    pub fn reads_standard_input(&self) -> bool {
        let (Request::Sources { from, .. } | Request::Upgrade { from, .. }) = self;
        from.as_deref() == Some("-") || matches!(self, Request::Sources { to: Some(to), .. } if to == "-")
    }

    /// Named schemas load while `read` reads the project. The others wait for what it says.
    pub fn load(&self, read: impl FnOnce() -> Result<Project> + Send, wants_ids: bool) -> Result<(Schemas, Project)> {
        let (mut schemas, project) = match self {
            Request::Upgrade { name, version, from } => {
                let project = read()?;
                (Schemas::of_upgrade(&project, name, version, from.as_deref())?, project)
            }
            Request::Sources { to: None, .. } => {
                let project = read()?;
                (Schemas::of_cached(&project, wants_ids)?, project)
            }
            Request::Sources { from, to: Some(to) } => {
                let is_installed = from.as_ref().is_some_and(|from| from.eq_ignore_ascii_case("installed"));
                let named = from.as_ref().filter(|_| !is_installed);
                let pair = || rayon::join(|| load(&Vec::from_iter(named.cloned())), || load(std::slice::from_ref(to)));
                let ((old, new), project) = rayon::join(pair, read);
                let (old, new, project) = (old?, new?, project?);
                let releases = new.as_deref().map(|new| source::releases(to, new)).unwrap_or_default();
                let schemas = Schemas { new, releases, ..Schemas::default() };
                let schemas = if is_installed {
                    schemas.with_installed(&project)?
                } else {
                    schemas.with_old(&project, named, old)
                };
                (schemas, project)
            }
        };
        let catalogs = schemas.origins.iter().filter_map(|origin| origin.catalog.as_deref());
        for catalog in catalogs.chain(schemas.new.as_deref()) {
            schemas.new.iter().try_for_each(|new| require_same_subject(catalog, new))?;
            schemas.remarks.extend(catalog.warnings.iter().map(|warning| format!("warning: {warning}")));
            schemas.remarks.extend(left_out::summary(&catalog.left_out));
        }
        Ok((schemas, project))
    }
}

impl Schemas {
    /// The origin that `file` is migrated from: that of the nearest root around it, or else the oldest.
    pub fn origin_of(&self, file: &SourceFile) -> Option<usize> {
        let around = self.roots.iter().filter(|(root, _)| root.holds(&file.path));
        around.max_by_key(|(root, _)| (root.folder.len(), root.ecosystem.builds(file))).map_or(Some(0), |root| root.1)
    }

    pub fn release_of(&self, provider: &Provider) -> Option<&Version> {
        self.releases.iter().find(|release| release.provider == *provider).map(|release| &release.version)
    }

    fn with_old(mut self, project: &Project, source: Option<&String>, catalog: Option<Arc<Catalog>>) -> Schemas {
        let before =
            source.zip(catalog.as_deref()).map(|(source, old)| source::releases(source, old)).unwrap_or_default();
        for release in self.releases.iter().filter(|_| catalog.is_some()) {
            self.roots
                .extend(dependencies::survey(project, Some(&release.provider)).into_iter().map(|root| (root, Some(0))));
        }
        let version = before.first().filter(|_| before.len() == 1).map(|release| release.version.clone());
        self.origins.push(Origin { catalog, version });
        self
    }

    fn with_installed(mut self, project: &Project) -> Result<Schemas> {
        let providers = Vec::from_iter(self.new.as_deref().map(versions::providers).unwrap_or_default());
        let [provider] = providers.as_slice() else {
            return Err(Error::new("`--from installed` needs `--to` to be one Terraform provider or Pulumi package")
                .hint("Add `--to registry:NAMESPACE/NAME@VERSION` or `--to pulumi:NAME@VERSION`."));
        };
        let roots = dependencies::survey(project, Some(provider));
        let origins = origins::find(project, provider, roots, self.release_of(provider), origins::Flag::Source)?;
        self.remarks.extend(origins.sources.iter().map(|(_, source)| format!("migrating from {source}")));
        self.take(origins)?;
        Ok(self)
    }

    fn take(&mut self, Origins { sources, roots, notes, unread }: Origins) -> Result<()> {
        let origin = |(version, source): (Option<Version>, String)| Ok(Origin { catalog: load(&[source])?, version });
        self.origins = sources.into_par_iter().map(origin).collect::<Result<_>>()?;
        (self.roots, self.notes, self.unread) = (roots, notes, unread);
        Ok(())
    }

    fn of_upgrade(project: &Project, name: &str, target: &Target, from: Option<&str>) -> Result<Schemas> {
        let roots = origins::roots_of(project, name)?;
        // A lock file knows the provider's host.
        let first = roots.iter().find(|root| root.lock.is_some()).unwrap_or(&roots[0]).clone();
        let version = match target {
            Target::Exactly(version) => version.clone(),
            Target::NewestOf(major) => first.newest(*major)?,
        };
        let origins = match from.filter(|from| !from.eq_ignore_ascii_case("installed")) {
            Some(from) => origins::given(&first, roots, from, &version)?,
            None => origins::find(project, &first.provider, roots, Some(&version), origins::Flag::Version)?,
        };
        let olds: Vec<String> = (origins.sources.iter())
            .map(|(version, named)| version.as_ref().map_or_else(|| source::shown(named), Version::to_string))
            .collect();
        let mut schemas = Schemas::default();
        let (new, taken) = rayon::join(|| load(&[first.source(&version)]), || schemas.take(origins));
        schemas.new = new?;
        taken?;
        let which = if matches!(target, Target::NewestOf(_)) {
            format!(", the newest {}.x", version.major)
        } else {
            String::new()
        };
        schemas.notes.push(format!("{} goes from {} to {version}{which}.", first.provider.name, olds.join(" and ")));
        schemas.releases.push(Release { provider: first.provider, version });
        Ok(schemas)
    }

    /// Without `--to`, string ids are checked against the schemas that are at hand. None is fetched unasked.
    fn of_cached(project: &Project, wants_ids: bool) -> Result<Schemas> {
        let mut schemas = Schemas { origins: vec![Origin::default()], ..Schemas::default() };
        let all = if wants_ids { dependencies::survey(project, None) } else { Vec::new() };
        let mut cached = Vec::new();
        for roots in all.chunk_by(|a, b| a.provider == b.provider).filter(|it| it[0].provider.family == Family::Pulumi)
        {
            let versions: BTreeSet<Option<&Version>> = roots.iter().map(Dependency::version).collect();
            let name = &roots[0].provider.name;
            for root in if versions.len() == 1 { &roots[..1] } else { roots } {
                let named = root.version().map_or_else(|| format!("pulumi:{name}@VERSION"), |it| root.source(it));
                if versions.len() == 1 && source::is_cached(&named) {
                    cached.push(named);
                    continue;
                }
                let folder = Path::new(if versions.len() == 1 { "" } else { &root.folder });
                let folder = super::next::quoted(
                    &project.folder.join(folder).components().collect::<std::path::PathBuf>().to_string_lossy(),
                );
                schemas.notes.push(format!(
                    "String ids that go into integer inputs of {name} were not checked, as that takes its schema. \
                     `schemaview migrate --to {named} {folder}` checks them."
                ));
            }
        }
        if all.iter().any(|root| root.provider.family == Family::Terraform) {
            schemas
                .notes
                .push("No upgrade was checked. `schemaview upgrade` lists the providers to choose from.".to_owned());
        }
        schemas.new = load(&cached)?;
        schemas.remarks.extend(cached.iter().map(|source| format!("checking ids against {source}, from the cache")));
        Ok(schemas)
    }
}

/// Otherwise everything would be reported as removed.
fn require_same_subject(old: &Catalog, new: &Catalog) -> Result<()> {
    let subjects = |catalog: &'_ Catalog| -> BTreeSet<_> {
        let groups =
            catalog.entries().chunk_by(|a, b| (a.family(), a.group()) == (b.family(), b.group())).map(|it| &it[0]);
        groups.map(|it| (it.family(), (it.family() == Family::Terraform).then(|| it.group().to_owned()))).collect()
    };
    if std::ptr::eq(old, new) || !subjects(old).is_disjoint(&subjects(new)) {
        return Ok(());
    }
    Err(Error::new("--from and --to describe different things")
        .hint("Give two versions of the same CRDs, Terraform provider or Pulumi package."))
}
