//! The version of a package that a lock file records for one member of its workspace.

use std::sync::LazyLock;

use regex::Regex;
use toml::de::DeTable;

use crate::doc::{Doc, Node};
use crate::migrate::versions::{self, Ecosystem, Provider, Version};

static LOCKED_PROVIDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^\s*provider\s+"([^"]+)"\s*\{[^}]*?\bversion\s*=\s*"([^"]+)""#)
        .expect("the pattern is well formed")
});

/// The program that keeps a project's packages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manager {
    Terraform,
    Tofu,
    Terragrunt,
    Npm,
    Pnpm,
    Yarn,
    Bun,
    Pip,
    Uv,
    Poetry,
    Pdm,
    Pipenv,
    Go,
    Dotnet,
    Maven,
    Gradle,
}

pub const TERRAFORM_LOCK: &str = ".terraform.lock.hcl";

pub const LOCK_FILES: [(&str, Ecosystem, Manager); 11] = [
    ("package-lock.json", Ecosystem::Node, Manager::Npm),
    ("npm-shrinkwrap.json", Ecosystem::Node, Manager::Npm),
    ("pnpm-lock.yaml", Ecosystem::Node, Manager::Pnpm),
    ("yarn.lock", Ecosystem::Node, Manager::Yarn),
    ("bun.lock", Ecosystem::Node, Manager::Bun),
    ("uv.lock", Ecosystem::Python, Manager::Uv),
    ("poetry.lock", Ecosystem::Python, Manager::Poetry),
    ("pdm.lock", Ecosystem::Python, Manager::Pdm),
    ("Pipfile.lock", Ecosystem::Python, Manager::Pipenv),
    ("packages.lock.json", Ecosystem::Dotnet, Manager::Dotnet),
    ("gradle.lockfile", Ecosystem::Java, Manager::Gradle),
];

/// What to look up in a lock file.
pub struct Wanted<'a> {
    pub provider: &'a Provider,
    pub package: &'a str,
    pub constraint: &'a str,
    /// The manifest's folder, from the lock file's.
    pub member: &'a str,
}

/// Each provider's address and version.
pub fn terraform_lock(text: &str) -> Vec<(String, Version)> {
    LOCKED_PROVIDER.captures_iter(text).filter_map(|it| Some((it[1].to_owned(), versions::version(&it[2])?))).collect()
}

/// Several where the lock file does not tell which is the project's own.
pub fn locked(manager: Manager, text: &str, wanted: &Wanted) -> Vec<Version> {
    let in_document = |read: fn(Node, &Wanted) -> Option<String>| {
        let doc = Doc::parse("", text.to_owned()).ok();
        doc.iter().flat_map(Doc::roots).filter_map(|root| read(root, wanted)).collect()
    };
    let written: Vec<String> = match manager {
        Manager::Npm => in_document(of_npm),
        Manager::Pnpm => in_document(of_pnpm),
        Manager::Bun => in_document(of_bun),
        Manager::Pipenv => in_document(of_pipenv),
        Manager::Dotnet => of_nuget(text, wanted).unwrap_or_default(),
        Manager::Gradle => of_gradle(text, wanted),
        Manager::Yarn => of_yarn(text, wanted),
        _ => of_toml(text, wanted).unwrap_or_default(),
    };
    written.iter().filter_map(|text| versions::version(text)).collect()
}

fn of_npm(root: Node, wanted: &Wanted) -> Option<String> {
    let outwards = std::iter::successors(Some(wanted.member), |it| Some(it.rsplit_once('/')?.0));
    let mut keys = outwards.map(|folder| format!("{folder}/")).chain([String::new()]);
    let entry = keys.find_map(|folder| root.get_in(&["packages", &format!("{folder}node_modules/{}", wanted.package)]));
    Some(entry.or(root.get_in(&["dependencies", wanted.package]))?.get_str("version")?.into_owned())
}

fn of_pnpm(root: Node, wanted: &Wanted) -> Option<String> {
    let member = if wanted.member.is_empty() { "." } else { wanted.member };
    let importer = root.get("importers").map_or(Some(root), |all| all.get(member))?;
    let lists = ["dependencies", "devDependencies", "optionalDependencies"];
    let entry = lists.iter().find_map(|list| importer.get_in(&[list, wanted.package]))?;
    // The versions of its peers follow its own.
    entry.get("version").unwrap_or(entry).text()?.split(['(', '_']).next().map(str::to_owned)
}

fn of_bun(root: Node, wanted: &Wanted) -> Option<String> {
    let member = root.get_in(&["workspaces", wanted.member, "name"]).and_then(Node::as_str).unwrap_or_default();
    let keys = [format!("{member}/{}", wanted.package), wanted.package.to_owned()];
    let entry = keys.iter().find_map(|key| root.get_in(&["packages", key]))?;
    entry.items().next()?.as_str()?.rsplit('@').next().map(str::to_owned)
}

/// For each framework, in `packages.lock.json`, or in the `project.assets.json` that a restore leaves.
fn of_nuget(text: &str, wanted: &Wanted) -> Option<Vec<String>> {
    let doc = Doc::parse_json(text)?;
    let root = doc.roots().next()?;
    let packages =
        root.get("dependencies").or(root.get("targets"))?.members().into_iter().flat_map(|it| it.value.members());
    let versions = packages.filter_map(|package| {
        let (name, version) = package.name.split_once('/').unwrap_or((&package.name, ""));
        let version = package.value.get_str("resolved").map_or_else(|| version.to_owned(), String::from);
        name.eq_ignore_ascii_case(wanted.package).then_some(version)
    });
    Some(versions.collect())
}

/// A line is `GROUP:NAME:VERSION=CONFIGURATIONS`.
fn of_gradle(text: &str, wanted: &Wanted) -> Vec<String> {
    let version =
        |line: &str| Some(line.strip_prefix(wanted.package)?.strip_prefix(':')?.split('=').next()?.to_owned());
    text.lines().filter_map(version).collect()
}

fn is_python_package(name: &str, wanted: &Wanted) -> bool {
    Provider::of_package(Ecosystem::Python, name).as_ref() == Some(wanted.provider)
}

fn of_pipenv(root: Node, wanted: &Wanted) -> Option<String> {
    let mut all = ["default", "develop"].into_iter().filter_map(|list| root.get(list)).flat_map(Node::members);
    let entry = all.find(|member| is_python_package(&member.name, wanted))?;
    Some(entry.value.get_str("version")?.trim_start_matches('=').to_owned())
}

fn of_toml(text: &str, wanted: &Wanted) -> Option<Vec<String>> {
    let root = DeTable::parse(text).ok()?.into_inner();
    let (_, packages) = root.iter().find(|(key, _)| key.get_ref() == "package")?;
    let found = packages.get_ref().as_array()?.iter().filter_map(|package| {
        let text = |key: &str| package.get_ref().get(key)?.get_ref().as_str();
        text("version").filter(|_| text("name").is_some_and(|name| is_python_package(name, wanted))).map(str::to_owned)
    });
    Some(found.collect())
}

/// An entry lists the constraints that led to it. If none is the manifest's, that has been edited since.
fn of_yarn(text: &str, wanted: &Wanted) -> Vec<String> {
    let (mut own, mut all, mut constraints) = (Vec::new(), Vec::new(), Vec::new());
    for line in text.lines() {
        if !line.starts_with(' ') {
            let names = line.trim_end_matches(':').split(',').map(|name| name.trim_matches([' ', '"']));
            let after_name = names.filter_map(|name| name.strip_prefix(wanted.package)?.strip_prefix('@'));
            constraints = after_name.map(|it| it.trim_start_matches("npm:")).collect();
        } else if let Some(version) = line.strip_prefix("  version").filter(|_| !constraints.is_empty()) {
            let found = if constraints.contains(&wanted.constraint) { &mut own } else { &mut all };
            found.push(version.trim_matches([':', ' ', '"']).to_owned());
        }
    }
    if own.is_empty() { all } else { own }
}
