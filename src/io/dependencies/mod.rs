//! Knows the project: which providers each of its roots uses, in which versions.
//!
//! The manifests say what a root depends on. Its lock file, or what is installed, says in which version.

mod around;
mod commands;
mod history;
mod locks;
mod releases;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use self::history::earlier_version;
use self::locks::{LOCK_FILES, TERRAFORM_LOCK, Wanted};
pub use self::locks::{Manager, terraform_lock};
use super::listing::slashed;
use super::{files, project};
use crate::doc::Doc;
use crate::migrate::versions::{self, BuildFile, Constraint, Ecosystem, Provider, Requirement, Version};
use crate::migrate::{Project, SourceFile};
use crate::schema::Family;

/// A provider, as one root of the project uses it.
#[derive(Clone, Debug)]
pub struct Dependency {
    pub provider: Provider,
    pub ecosystem: Ecosystem,
    /// The address, package or module to ask its manager for.
    pub package: String,
    pub manager: Manager,
    /// The root, from the project's folder. Empty if it is that, or above it.
    pub folder: String,
    /// The same, as an absolute path.
    pub home: PathBuf,
    pub manifest: Option<PathBuf>,
    pub constraint: String,
    /// Each with the file that says so. There are several where files disagree.
    pub versions: BTreeMap<Version, PathBuf>,
    /// The lock file that records it.
    pub lock: Option<PathBuf>,
}

impl Dependency {
    fn new(provider: Provider, ecosystem: Ecosystem, package: &str, top: &Path, folder: &str) -> Dependency {
        let manager = [Manager::Terraform, Manager::Npm, Manager::Pip, Manager::Go, Manager::Dotnet, Manager::Gradle]
            [ecosystem as usize];
        let (package, home) = (package.to_owned(), top.join(folder).components().collect());
        let (manifest, constraint, versions, lock) = Default::default();
        Dependency {
            provider,
            ecosystem,
            package,
            manager,
            folder: folder.to_owned(),
            home,
            manifest,
            constraint,
            versions,
            lock,
        }
    }

    pub fn version(&self) -> Option<&Version> {
        self.versions.keys().next().filter(|_| self.versions.len() == 1)
    }

    /// The source of its schema in some version.
    pub fn source(&self, version: &Version) -> String {
        match self.ecosystem {
            Ecosystem::Terraform => format!("registry:{}@{version}", self.address()),
            _ => format!("pulumi:{}@{version}", self.provider.name),
        }
    }

    /// A Terraform provider's, with its namespace.
    pub fn address(&self) -> &str {
        if self.package.contains('/') { &self.package } else { &self.provider.name }
    }

    /// Whether it is a Terraform module that has its version from the lock file of another folder.
    pub fn follows_another(&self) -> bool {
        self.lock.is_none() && self.versions.values().any(|file| file.ends_with(TERRAFORM_LOCK))
    }

    pub fn holds(&self, path: &str) -> bool {
        self.folder.is_empty()
            || path.strip_prefix(&self.folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    pub fn admits(&self, version: &Version) -> bool {
        Constraint::parse(&self.constraint, self.ecosystem).is_none_or(|constraint| constraint.admits(version))
    }
}

/// `folder` and those above it, up to the top of its repository.
pub fn upwards(folder: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(folder), |folder| folder.parent().filter(|_| !folder.join(".git").exists()))
}

/// By provider and folder. With `only`, a package also counts if just a lock file or another package names it.
pub fn survey(project: &Project, only: Option<&Provider>) -> Vec<Dependency> {
    let Ok(top) = project::locate(&project.folder) else { return Vec::new() };
    let mut found = in_project(project, &top, only);
    found.retain(|it| !it.ecosystem.has_builds());
    found.extend(around::build_roots(project, &top, only));
    // The folder may be a part of a root.
    for above in upwards(&top).skip(1) {
        if !found.iter().any(|it| it.ecosystem != Ecosystem::Terraform || it.lock.is_some()) {
            let mut outer = in_project(&project::read_top(above), above, only);
            outer.retain(|it| !it.ecosystem.has_builds());
            found.extend(outer.into_iter().filter(|it| it.ecosystem != Ecosystem::Terraform || it.lock.is_some()));
        }
    }
    if let Some(provider) = only.filter(|it| found.is_empty() && it.family == Family::Pulumi) {
        for (ecosystem, prefix) in [(Ecosystem::Node, "@pulumi/"), (Ecosystem::Python, "pulumi-")] {
            let mut unlisted =
                Dependency::new(provider.clone(), ecosystem, &format!("{prefix}{}", provider.name), &top, "");
            look_up(&mut unlisted);
            found.extend(Some(unlisted).filter(|it| !it.versions.is_empty()));
        }
    }
    inherit_versions(&mut found);
    found.sort_by(|a, b| (&a.provider, &a.folder).cmp(&(&b.provider, &b.folder)));
    found
}

fn in_project(project: &Project, top: &Path, only: Option<&Provider>) -> Vec<Dependency> {
    let mut roots = BTreeMap::<(String, Ecosystem, Provider), Dependency>::new();
    for file in project.files.iter().filter(|file| file.name() == TERRAFORM_LOCK) {
        let locked = of_terraform_lock(project, file, top).into_iter();
        roots.extend(locked.map(|it| ((it.folder.clone(), it.ecosystem, it.provider.clone()), it)));
    }
    let mut requirements = versions::requirements(project);
    requirements.retain(|it| {
        !project.is_installed(&project[it.file]) && only.map_or(!it.is_indirect, |only| it.asks_for(only))
    });
    requirements.sort_by_key(|it| it.is_indirect);
    for requirement in requirements {
        let Requirement { ecosystem, package, root: folder, .. } = &requirement;
        let (file, provider) = (&project[requirement.file], only.unwrap_or(&requirement.provider));
        let key = (folder.clone(), *ecosystem, provider.clone());
        if requirement.is_indirect && roots.contains_key(&key) {
            continue;
        }
        let root =
            roots.entry(key).or_insert_with(|| Dependency::new(provider.clone(), *ecosystem, package, top, folder));
        if BuildFile::of(file.name()) == Some(BuildFile::Pom) {
            root.manager = Manager::Maven;
        }
        if let Some(pin) = requirement.parsed().as_ref().and_then(Constraint::pinned).filter(|_| root.lock.is_none()) {
            root.versions.insert(pin.clone(), top.join(&file.path));
        }
        if root.manifest.is_none() || root.constraint.is_empty() {
            (root.manifest, root.constraint) = (Some(top.join(&file.path)), requirement.constraint);
        }
    }
    let mut found: Vec<Dependency> =
        roots.into_values().filter(|it| only.is_none_or(|only| *only == it.provider)).collect();
    found.iter_mut().filter(|it| !matches!(it.ecosystem, Ecosystem::Terraform | Ecosystem::Go)).for_each(look_up);
    found
}

fn of_terraform_lock(project: &Project, lock: &SourceFile, top: &Path) -> Vec<Dependency> {
    let is_of_tofu = lock.text.contains("tofu init");
    let manager = match Project::resolve(lock.folder(), "terragrunt.hcl").and_then(|path| project.find(&path)) {
        Some(_) => Manager::Terragrunt,
        None if is_of_tofu => Manager::Tofu,
        None => Manager::Terraform,
    };
    let dependency = |(address, version): (String, Version)| {
        // Without Terraform's host, the address also serves someone who has moved to OpenTofu.
        let address = address.strip_prefix("registry.terraform.io/").filter(|_| !is_of_tofu).unwrap_or(&address);
        let (provider, path) = (Provider::of_package(Ecosystem::Terraform, address)?, top.join(&lock.path));
        let root = Dependency::new(provider, Ecosystem::Terraform, address, top, lock.folder());
        Some(Dependency { manager, versions: [(version, path.clone())].into(), lock: Some(path), ..root })
    };
    terraform_lock(&lock.text).into_iter().filter_map(dependency).collect()
}

/// A Terraform module without a lock file has the version of the root around it, or else the oldest that it admits.
fn inherit_versions(all: &mut [Dependency]) {
    let locked: Vec<Dependency> =
        all.iter().filter(|it| it.ecosystem == Ecosystem::Terraform && it.lock.is_some()).cloned().collect();
    for module in all.iter_mut().filter(|it| it.ecosystem == Ecosystem::Terraform && it.lock.is_none()) {
        let fitting = || {
            locked
                .iter()
                .filter(|root| root.provider == module.provider && root.version().is_some_and(|it| module.admits(it)))
        };
        let around = fitting().filter(|root| root.holds(&module.folder)).max_by_key(|root| root.folder.len());
        if let Some(root) = around.or(fitting().min_by_key(|root| root.version())) {
            (module.versions, module.package) = (root.versions.clone(), root.package.clone());
        }
    }
}

/// Takes the version from the nearest folder that has it locked or installed. A workspace keeps both above its members.
fn look_up(root: &mut Dependency) {
    let home = root.home.clone();
    // Each project of a build has its own lock file.
    for folder in upwards(&home).take(if root.ecosystem.has_builds() { 1 } else { usize::MAX }) {
        let mut versions = BTreeMap::new();
        for (name, _, manager) in LOCK_FILES.into_iter().filter(|(_, ecosystem, _)| *ecosystem == root.ecosystem) {
            let path = folder.join(name);
            for version in files::read_text(&path).map(|text| root.locked_in(&path, manager, &text)).unwrap_or_default()
            {
                versions.insert(version, path.clone());
                (root.manager, root.lock) = (manager, Some(path.clone()));
            }
        }
        for (version, path) in installed(root, folder) {
            versions.entry(version).or_insert(path);
        }
        // What is pinned here counts for more than another root's environment further up.
        if !versions.is_empty() && (folder == home || root.lock.is_some() || root.versions.is_empty()) {
            root.versions = versions;
            return;
        }
    }
}

impl Dependency {
    fn locked_in(&self, lock: &Path, manager: Manager, text: &str) -> Vec<Version> {
        let member =
            slashed(lock.parent().and_then(|folder| self.home.strip_prefix(folder).ok()).unwrap_or(Path::new("")));
        let (provider, package, constraint) = (&self.provider, &self.package, &self.constraint);
        locks::locked(manager, text, &Wanted { provider, package, constraint, member: &member })
    }
}

fn children(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

pub fn python_environments(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    children(folder.to_owned()).filter(|child| child.join("pyvenv.cfg").is_file())
}

fn installed(root: &Dependency, folder: &Path) -> Vec<(Version, PathBuf)> {
    if root.ecosystem.has_builds() {
        // What was restored last is only asked where the project leaves the choice to NuGet.
        let path = folder.join("obj/project.assets.json");
        let text =
            files::read_text(&path).ok().filter(|_| root.ecosystem == Ecosystem::Dotnet && root.versions.is_empty());
        let restored = text.map(|text| root.locked_in(&path, Manager::Dotnet, &text)).unwrap_or_default();
        return restored.into_iter().map(|version| (version, path.clone())).collect();
    }
    if root.ecosystem == Ecosystem::Node {
        let path = folder.join("node_modules").join(&root.package).join("package.json");
        let doc = files::read_text(&path).and_then(|text| Doc::parse("", text)).ok();
        let version = doc.and_then(|doc| versions::version(&doc.roots().next()?.get_str("version")?));
        return Vec::from_iter(version.map(|version| (version, path)));
    }
    let libraries = python_environments(folder).flat_map(|it| children(it.join("lib")).chain([it.join("Lib")]));
    let found = libraries.flat_map(|library| children(library.join("site-packages"))).filter_map(|path| {
        let (name, version) = path.file_name()?.to_str()?.strip_suffix(".dist-info")?.split_once('-')?;
        let version = versions::version(version)
            .filter(|_| Provider::of_package(Ecosystem::Python, name).as_ref() == Some(&root.provider))?;
        Some((version, path))
    });
    found.collect()
}
