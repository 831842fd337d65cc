//! Which package and module an entry belongs to: as published for Pulumi, and as crd2pulumi has it for Kubernetes.

use std::sync::Arc;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::casing::{listed, pascal, snake, starting_with_letter, underscored, upper_first};
use super::{Language, terraform};
use crate::schema::{self, Catalog, Entry, EntryKind, Family, Format};

/// Module names that generated code uses itself, or that a build tool or Windows gives a meaning.
const RESERVED_MODULES: &str = "annotations aux con enums index inputs internal kubernetes_sdk lib node_modules nul \
    outputs prn pulumi support testdata types vendor";
/// Keeps a module's folder within what file systems allow.
const LONGEST_SEGMENT: usize = 120;

/// What is generated as one library: all Kubernetes kinds together, a Terraform provider or a Pulumi package.
#[derive(Clone, Debug)]
pub struct Package {
    /// Letters, digits, `-` and `_`.
    pub name: String,
    pub family: Family,
    source: Option<Arc<schema::Package>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Module {
    /// An index into `Sdk::packages`.
    pub package: usize,
    /// Identifiers of one language; none for the package's root.
    pub path: Vec<String>,
}

/// An entry's place, before any language spells it.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub package: usize,
    /// With `/` between its parts.
    pub module: String,
    pub stem: String,
    pub token: String,
}

impl Package {
    /// A setting under the schema's `language`.
    pub fn setting(&self, language: &str, key: &str) -> Option<&Value> {
        self.top_setting("language")?.get(language)?.get(key)
    }

    fn top_setting(&self, key: &str) -> Option<&Value> {
        self.source.as_ref()?.settings.get(key)
    }

    /// Where Pulumi's generator puts the Go SDK of a repository.
    fn go_path(&self, repository: &str) -> String {
        let major = self.version().and_then(|version| version.trim_start_matches('v').split('.').next()?.parse().ok());
        let major = major.filter(|&major: &u64| major > 1).map(|major| format!("/v{major}")).unwrap_or_default();
        match self.top_setting("meta").is_some_and(|meta| meta["supportPack"] == true) {
            true => format!("{repository}/sdk/go{major}/{}", self.name.replace('-', "")),
            false => format!("{repository}/sdk{major}/go/{}", self.name),
        }
    }

    pub fn version(&self) -> Option<&str> {
        self.source.as_ref().filter(|_| self.family == Family::Pulumi)?.version.as_deref()
    }

    /// What a program imports: the npm package, Python package, Go base path, Java package, C# namespace or crate.
    pub fn import_name(&self, language: Language) -> String {
        let safe =
            |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "@/._-".contains(c));
        let text = |language, key| self.setting(language, key).and_then(Value::as_str).filter(safe);
        let name = &self.name;
        let word = |word: &str| language.escape_keyword(starting_with_letter(underscored(word), "p"));
        let dotted = |path: &str| path.split('.').map(word).collect::<Vec<_>>().join(".");
        let namespace = self.top_setting("namespace").and_then(Value::as_str).filter(safe).unwrap_or("pulumi");
        match language {
            Language::TypeScript => {
                text("nodejs", "packageName").map_or_else(|| format!("@{namespace}/{name}"), str::to_owned)
            }
            Language::Python => word(text("python", "packageName").unwrap_or(&format!("{namespace}_{name}"))),
            Language::Go if self.family == Family::Kubernetes => format!("{name}/kubernetes"),
            Language::Go => match text("go", "importBasePath") {
                Some(path) => path.to_owned(),
                None if namespace == "pulumi" => {
                    format!("github.com/pulumi/pulumi-{name}/sdk/go/{}", name.replace('-', ""))
                }
                None => {
                    let repository = self.top_setting("repository").and_then(Value::as_str);
                    let repository = repository.and_then(|address| address.rsplit("://").next()).filter(safe);
                    self.go_path(repository.unwrap_or(&format!("github.com/{namespace}/pulumi-{name}")))
                }
            },
            Language::Java => {
                format!(
                    "{}.{}",
                    dotted(text("java", "basePackage").unwrap_or(&format!("com.{}", namespace.replace('-', "")))),
                    word(&name.replace('-', ""))
                )
            }
            Language::CSharp => {
                let own = self.setting("csharp", "namespaces").and_then(|names| names.get(name)?.as_str());
                format!(
                    "{}.{}",
                    dotted(text("csharp", "rootNamespace").unwrap_or(&pascal(namespace))),
                    word(&pascal(own.unwrap_or(name)))
                )
            }
            Language::Rust => word(name),
        }
    }

    /// What a program imports plain types as.
    pub fn plain_name(&self, language: Language) -> String {
        language.escape_keyword(underscored(&self.name))
    }

    /// Whether the SDK keeps the names from before input types had `Args` in TypeScript, as bridged providers do.
    pub fn has_legacy_names(&self) -> bool {
        self.family != Family::Pulumi
            || ["compatibility", "disableUnionOutputTypes"].iter().any(|key| self.setting("nodejs", key).is_some())
    }

    /// Whether C# has all types under `Types.Inputs` and `Types.Outputs`, as the Kubernetes SDK does.
    pub fn has_kubernetes_layout(&self) -> bool {
        self.family == Family::Kubernetes
            || self.setting("csharp", "compatibility").is_some_and(|mode| mode == "kubernetes20")
    }

    pub(super) fn module_path(&self, module: &str, language: Language) -> Vec<String> {
        let (section, key) = match language {
            Language::TypeScript | Language::Rust => ("nodejs", "moduleToPackage"),
            Language::Python => ("python", "moduleNameOverrides"),
            Language::Go => ("go", "moduleToPackage"),
            Language::Java => ("java", "packages"),
            Language::CSharp => ("csharp", "namespaces"),
        };
        let renamed = |section, key| self.setting(section, key)?.get(module)?.as_str().filter(|_| !module.is_empty());
        let renamed = renamed(section, key).or_else(|| renamed("nodejs", "moduleToPackage"));
        let segment = |part: &str| {
            let word = match language {
                Language::CSharp => starting_with_letter(version_case(&pascal(part)), "N"),
                Language::TypeScript => starting_with_letter(underscored(part), "_"),
                Language::Python | Language::Rust => starting_with_letter(snake(&part.to_lowercase()), "n"),
                Language::Go | Language::Java => starting_with_letter(underscored(&part.to_lowercase()), "n"),
            };
            let word: String = word.chars().take(LONGEST_SEGMENT).collect();
            if listed(RESERVED_MODULES, &word.to_lowercase()) { word + "_" } else { language.escape_keyword(word) }
        };
        renamed.unwrap_or(module).split(['/', '.']).filter(|part| !part.is_empty()).map(segment).collect()
    }
}

/// `V1beta1` becomes `V1Beta1`.
fn version_case(word: &str) -> String {
    let is_version = word.strip_prefix('V').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if is_version {
        word.split_inclusive(|c: char| c.is_ascii_digit()).map(upper_first).collect()
    } else {
        word.to_owned()
    }
}

pub(super) fn place_entries(catalog: &Catalog) -> (Vec<Package>, Vec<Place>) {
    let mut packages: Vec<Package> = Vec::new();
    let mut module_formats: Vec<Option<Regex>> = Vec::new();
    let mut known: FxHashMap<(Family, &str), usize> = FxHashMap::default();
    let crowded = groups_needing_full_names(catalog);
    let mut places = Vec::with_capacity(catalog.entries().len());
    for entry in catalog.entries() {
        let name = if entry.family() == Family::Kubernetes { "crds" } else { entry.group() };
        let package = *known.entry((entry.family(), name)).or_insert_with(|| {
            let format = entry.package.as_ref().and_then(|own| own.settings.get("meta")?.get("moduleFormat")?.as_str());
            module_formats.push(format.and_then(|format| Regex::new(format).ok()));
            let name = name.split('-').map(underscored).collect::<Vec<_>>().join("-");
            let name = starting_with_letter(name, "p").chars().take(LONGEST_SEGMENT).collect();
            packages.push(Package { name, family: entry.family(), source: entry.package.clone() });
            packages.len() - 1
        });
        let (module, name, token) = match entry.family() {
            _ if entry.kind == EntryKind::Provider => {
                (String::new(), "Provider".into(), format!("pulumi:providers:{name}"))
            }
            _ if !entry.kind.is_in_sdk() => (String::new(), entry.id.clone(), String::new()),
            Family::Kubernetes => kubernetes_place(entry, &crowded),
            Family::Terraform => terraform_place(catalog, entry),
            Family::Pulumi if entry.id.starts_with("pulumi:providers:") => {
                (String::new(), format!("Provider/{}", entry.id.rsplit('/').next().unwrap_or("")), entry.id.clone())
            }
            Family::Pulumi => {
                token_place(entry.id.strip_prefix("type:").unwrap_or(&entry.id), module_formats[package].as_ref())
            }
        };
        let stem = name.split('_').map(pascal).collect::<Vec<_>>().join("_");
        places.push(Place { package, module, stem: starting_with_letter(stem, "X"), token });
    }
    (packages, places)
}

fn first_label(group: &str) -> &str {
    group.split('.').next().filter(|label| !label.is_empty()).unwrap_or("core")
}

/// Groups share the module of their first label, unless that would put two kinds of one name in it.
fn groups_needing_full_names(catalog: &Catalog) -> FxHashSet<&str> {
    let mut first: FxHashMap<(String, &str, &str), &str> = FxHashMap::default();
    let mut crowded = FxHashSet::default();
    for kube in catalog.entries().iter().filter_map(|entry| entry.kube.as_ref()) {
        let label = first_label(&kube.group);
        let earlier = *first.entry((pascal(label).to_lowercase(), &kube.version, &kube.kind)).or_insert(&kube.group);
        if earlier != kube.group || listed(RESERVED_MODULES, label) {
            crowded.extend([earlier, kube.group.as_str()]);
        }
    }
    crowded
}

fn kubernetes_place(entry: &Entry, crowded: &FxHashSet<&str>) -> (String, String, String) {
    let Some(kube) = &entry.kube else {
        // An OpenAPI definition, such as `io.k8s.api.apps.v1.DeploymentSpec`.
        let mut parts = entry.id.strip_prefix("type:").unwrap_or(&entry.id).rsplit('.');
        let (name, version, group) =
            (parts.next().unwrap_or(""), parts.next().unwrap_or(""), parts.next().unwrap_or(""));
        return (format!("{}/{}", underscored(group), underscored(version)), name.to_owned(), String::new());
    };
    let built_in = entry.format == Format::OpenApi && !kube.group.contains('.');
    let label = if crowded.contains(kube.group.as_str()) && !built_in { &kube.group } else { first_label(&kube.group) };
    let group = if kube.group.is_empty() { "core" } else { &kube.group };
    let token = format!("kubernetes:{group}/{}:{}", kube.version, kube.kind);
    (format!("{}/{}", underscored(label), underscored(&kube.version)), kube.kind.clone(), token)
}

/// The bridge's default, unless its metadata has the real token.
fn terraform_place(catalog: &Catalog, entry: &Entry) -> (String, String, String) {
    let recorded = terraform::history(catalog, entry).and_then(|history| history.get("current")?.as_str());
    let token = recorded.map(str::to_owned).unwrap_or_else(|| {
        let prefix = if entry.kind == EntryKind::Function { "get" } else { "" };
        let name = format!("{prefix}{}", pascal(terraform::without_provider(entry)));
        let file = name.get(..1).unwrap_or_default().to_lowercase() + name.get(1..).unwrap_or_default();
        format!("{}:index/{file}:{name}", entry.group())
    });
    let (module, name, _) = token_place(&token, None);
    let module = module.rsplit_once('/').map_or(module.as_str(), |(module, _)| module);
    (if module == "index" { String::new() } else { module.to_owned() }, name, token)
}

fn token_place(token: &str, module_format: Option<&Regex>) -> (String, String, String) {
    let mut parts = token.rsplitn(3, ':');
    let (name, module) = (parts.next().unwrap_or(token), parts.next().unwrap_or(""));
    let module = match module_format {
        Some(format) => format.captures(module).and_then(|found| found.get(1)).map_or("", |found| found.as_str()),
        None => module,
    };
    (if module == "index" { String::new() } else { module.to_owned() }, name.to_owned(), token.to_owned())
}
