//! `--from installed`: the version of a Pulumi package that a project has installed or locked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::doc::Doc;
use crate::error::{Error, Result};
use crate::io::files;
use crate::schema::{Catalog, Family};

/// Each version that was found, with the first file that says so.
type Versions = BTreeMap<String, PathBuf>;

/// The `pulumi:` source for what the project in `folder` has of the package that `to` describes.
pub fn source(folder: &Path, to: Option<&Catalog>) -> Result<String> {
    let entries = to.into_iter().flat_map(Catalog::entries).filter(|entry| entry.family() == Family::Pulumi);
    let mut packages: Vec<_> = entries.filter_map(|entry| entry.package.as_deref()).collect();
    packages.dedup_by_key(|package| &package.name);
    let [package] = packages[..] else {
        return Err(Error::new("`--from installed` needs `--to` to be one Pulumi package")
            .hint("Add `--to pulumi:NAME@VERSION`."));
    };
    let name = &package.name;
    let say_which = format!("Say which version the code was written for: `--from pulumi:{name}@VERSION`.");
    let versions = nearest_versions(&std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned()), name);
    let cause = match Vec::from_iter(&versions)[..] {
        [] => format!("no installed or locked version of the Pulumi package `{name}` was found"),
        [(version, file)] if package.version.as_deref().map(|to| to.trim_start_matches('v')) == Some(version) => {
            format!("{} already has {name} {version}, the version to migrate to", file.display())
        }
        [(version, _)] => return Ok(format!("pulumi:{name}@{version}")),
        ref several => {
            let each: Vec<String> =
                several.iter().map(|(version, file)| format!("{version} in {}", file.display())).collect();
            format!("the project has several versions of `{name}`: {}", each.join(", "))
        }
    };
    Err(Error::new(cause).in_file(folder.display()).hint(say_which))
}

/// A workspace keeps its packages above the project, but never above the repository.
fn nearest_versions(project: &Path, package: &str) -> Versions {
    for folder in project.ancestors() {
        let mut versions = Versions::new();
        for (version, file) in installed(folder, package).into_iter().chain(locked(folder, package)) {
            versions.entry(version).or_insert(file);
        }
        if !versions.is_empty() || folder.join(".git").exists() {
            return versions;
        }
    }
    Versions::new()
}

fn installed(folder: &Path, package: &str) -> Vec<(String, PathBuf)> {
    let children = |folder: PathBuf| folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let manifest = folder.join("node_modules/@pulumi").join(package).join("package.json");
    let in_node =
        json_text(&manifest, &["version"]).map(|version| (version.trim_start_matches('v').to_owned(), manifest));
    let environments = children(folder.to_owned()).filter(|child| child.join("pyvenv.cfg").is_file());
    let libraries = environments.flat_map(|root| children(root.join("lib")).chain([root.join("Lib")]));
    let prefix = format!("pulumi_{}-", package.replace('-', "_"));
    let in_python = libraries.flat_map(|library| children(library.join("site-packages"))).filter_map(|path| {
        let version = path.file_name()?.to_str()?.strip_prefix(&prefix)?.strip_suffix(".dist-info")?.to_owned();
        Some((version, path))
    });
    in_node.into_iter().chain(in_python).collect()
}

fn json_text(path: &Path, keys: &[&str]) -> Option<String> {
    let doc = Doc::parse("", files::read_text(path).ok()?).ok()?;
    Some(doc.roots().next()?.get_in(keys)?.as_str()?.into_owned())
}

fn locked(folder: &Path, package: &str) -> Vec<(String, PathBuf)> {
    let node = format!("@pulumi/{}", regex::escape(package));
    let python = format!("(?i:pulumi[-_]{})", package.split('-').map(regex::escape).collect::<Vec<_>>().join("[-_]"));
    let in_toml = format!(r#"name = "{python}"\s+version = ""#);
    // What stands before the version in each kind of file.
    let leads = [
        ("package-lock.json", format!(r#""node_modules/{node}":\s*\{{\s*"version":\s*""#)),
        ("yarn.lock", format!(r#"(?m)^"?{node}@.*\n\s+version:? "?"#)),
        ("pnpm-lock.yaml", format!(r"(?m)^  '?/?{node}[@/]")),
        ("uv.lock", in_toml.clone()),
        ("poetry.lock", in_toml),
        ("Pipfile.lock", format!(r#""{python}":\s*\{{[^}}]*"version":\s*"=="#)),
        ("requirements.txt", format!(r"(?m)^\s*{python}\s*==\s*")),
        ("go.mod", format!(r"(?m)^\s*(?:require\s+)?\S+/pulumi-{}/sdk(?:/v\d+)?\s+v", regex::escape(package))),
    ];
    let mut found = Vec::new();
    for (name, lead) in leads {
        let path = folder.join(name);
        let Ok(text) = files::read_text(&path) else { continue };
        let Ok(pattern) = Regex::new(&format!(r"{lead}(\d+\.\d+\.\d+(?:-[\w.]+)?)")) else { continue };
        found.extend(pattern.captures_iter(&text).map(|found| (found[1].to_owned(), path.clone())));
    }
    found
}
