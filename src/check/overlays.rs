//! What the kustomizations around some files say of them, without building anything.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::cursor::{Cursor, Step};
use super::finding::Findings;
use crate::doc::{Doc, Kind, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Resource,
    Patch,
    /// A kustomization, or a file that it reads for itself.
    Input,
}

#[derive(Default, PartialEq)]
pub struct Overlays {
    /// By the name of the file. What is not here, such as standard input, is beyond the reach of any patch.
    roles: FxHashMap<String, Role>,
    patches: Vec<Patch>,
}

#[derive(PartialEq)]
struct Patch {
    /// The name of the file that lists it.
    kustomization: String,
    /// Patterns for what it applies to. An empty one takes anything.
    kind: String,
    name: String,
    /// Where it writes.
    places: Vec<Vec<Step>>,
}

/// The path without `.` and `..`.
pub fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(normal.pop()),
            part => normal.push(part),
        }
    }
    normal
}

/// Whether an object is for Kustomize, which leaves it out of what it builds.
pub fn is_local(object: Node) -> bool {
    let version = object.get_str("apiVersion").unwrap_or_default();
    let mark = object.get_in(&["metadata", "annotations", "config.kubernetes.io/local-config"]);
    version.starts_with("kustomize.config.k8s.io/")
        || version == "builtin"
        || mark.and_then(Node::text).is_some_and(|mark| mark != "false")
}

fn items<'d>(node: Node<'d>, key: &str) -> impl Iterator<Item = Node<'d>> + use<'d> {
    node.get(key).into_iter().flat_map(Node::items)
}

/// The files that a kustomization reads, other than resources and patches.
fn inputs_of(root: Node) -> Vec<String> {
    let mut nodes: Vec<Node> = root.get_in(&["openapi", "path"]).into_iter().collect();
    for key in ["configurations", "transformers", "generators", "validators", "crds"] {
        nodes.extend(items(root, key));
    }
    nodes.extend(items(root, "replacements").filter_map(|replacement| replacement.get("path")));
    for generator in items(root, "configMapGenerator").chain(items(root, "secretGenerator")) {
        nodes.extend(items(generator, "files"));
    }
    for chart in items(root, "helmCharts") {
        nodes.extend(chart.get("valuesFile").into_iter().chain(items(chart, "additionalValuesFiles")));
    }
    // A generator's file may be written `KEY=PATH`.
    nodes.into_iter().filter_map(|node| Some(node.as_str()?.rsplit('=').next()?.to_owned())).collect()
}

impl Overlays {
    /// `files` and `kustomizations` come with their normal, absolute paths, and `read` takes such a path.
    pub fn new(
        files: Vec<(String, PathBuf)>,
        kustomizations: &[(Arc<Doc>, PathBuf)],
        read: impl Fn(&Path) -> Option<Arc<Doc>>,
    ) -> Self {
        let (mut roles, mut patches, mut resources) = (FxHashMap::default(), Vec::new(), Vec::new());
        for (doc, path) in kustomizations {
            // One of Flux's own kind may have the same file name.
            let Some(root) = doc.roots().next().filter(|root| root.get("spec").is_none()) else { continue };
            let resolve = |relative: &str| normal(&path.with_file_name(relative));
            roles.insert(path.clone(), Role::Input);
            resources.extend(items(root, "resources").filter_map(Node::as_str).map(|resource| resolve(&resource)));
            roles.extend(inputs_of(root).iter().map(|input| (resolve(input), Role::Input)));
            for entry in ["patches", "patchesStrategicMerge", "patchesJson6902"].iter().flat_map(|key| items(root, key))
            {
                let Some(text) = entry.get("path").or(entry.get("patch")).unwrap_or(entry).as_str() else { continue };
                let body = if entry.get("path").is_none() && text.contains(':') {
                    Doc::parse(doc.name(), text.into_owned()).ok().map(Arc::new)
                } else {
                    roles.insert(resolve(&text), Role::Patch);
                    read(&resolve(&text))
                };
                let bodies = body.iter().flat_map(|body| body.roots());
                patches.extend(bodies.map(|body| Patch::new(doc.name(), entry.get("target"), body)));
            }
        }
        // What one kustomization sends is judged, whatever another does with it.
        roles.extend(resources.into_iter().map(|resource| (resource, Role::Resource)));
        let with_role = |(name, path): (String, PathBuf)| (name, roles.get(&path).copied().unwrap_or(Role::Resource));
        Self { roles: files.into_iter().map(with_role).collect(), patches }
    }

    pub(super) fn role(&self, file: &str) -> Role {
        self.roles.get(file).copied().unwrap_or(Role::Resource)
    }

    fn patches_of(&self, file: &str, kind: &str, name: &str) -> Vec<&Patch> {
        let applies = |patch: &&Patch| selects(&patch.kind, kind) && selects(&patch.name, name);
        if self.roles.contains_key(file) { self.patches.iter().filter(applies).collect() } else { Vec::new() }
    }

    /// Where patches may write in an object of this file.
    pub(super) fn patched_places(&self, file: &str, object: &Cursor) -> Vec<&[Step]> {
        let patches = self.patches_of(file, object.text("kind"), object.at("metadata").text("name"));
        patches.into_iter().flat_map(|patch| &patch.places).map(Vec::as_slice).collect()
    }

    /// Warns at `at` if the versions or names of a definition are patched. Most patches only add a conversion webhook.
    pub(super) fn warn_of_patched(&self, definition: Node, at: &Cursor, findings: &mut Findings) -> Option<()> {
        let changes_schema = |place: &Vec<Step>| match &place[..] {
            [Step::Key(spec), Step::Key(key), ..] => {
                spec == "spec" && ["versions", "validation", "names", "group", "scope"].contains(&key.as_str())
            }
            _ => false,
        };
        let (kind, name) = (definition.get_str("kind")?, definition.get("metadata")?.get_str("name")?);
        let patches = self.patches_of(definition.doc().name(), &kind, &name);
        let patch = patches.into_iter().find(|patch| patch.places.iter().any(changes_schema))?;
        let folder = Path::new(&patch.kustomization).parent().filter(|folder| *folder != Path::new(""));
        findings
            .warning("not-checked", at, format!("{} patches `{name}`, which is read unpatched", patch.kustomization))
            .hint(format!("give the source as `kustomize:{}`", folder.unwrap_or(Path::new(".")).display()));
        Some(())
    }
}

fn selects(pattern: &str, text: &str) -> bool {
    if pattern.contains(['*', '+', '?', '|', '[', '\\', '^', '$', '(']) {
        return Regex::new(&format!("^(?:{pattern})$")).is_ok_and(|pattern| pattern.is_match(text));
    }
    pattern.is_empty() || pattern == text
}

impl Patch {
    fn new(kustomization: &str, target: Option<Node>, body: Node) -> Self {
        let text = |node: Option<Node>| node.and_then(Node::as_str).unwrap_or_default().into_owned();
        let (kind, name) = match target {
            Some(target) => (target.get("kind"), target.get("name")),
            None => (body.get("kind"), body.get_in(&["metadata", "name"])),
        };
        let mut places = Vec::new();
        if body.kind() == Kind::List {
            places.extend(body.items().filter_map(|operation| Some(pointer(&operation.get_str("path")?))));
        } else {
            leaves(body, &mut Vec::new(), &mut places);
        }
        Self { kustomization: kustomization.to_owned(), kind: text(kind), name: text(name), places }
    }
}

fn pointer(path: &str) -> Vec<Step> {
    let step = |part: &str| part.parse().map_or(Step::Key(part.replace("~1", "/").replace("~0", "~")), Step::Index);
    path.split('/').skip(1).map(step).collect()
}

fn leaves(node: Node, way: &mut Vec<Step>, found: &mut Vec<Vec<Step>>) {
    let members = node.members();
    if members.is_empty() {
        found.push(way.clone());
    }
    for member in members {
        way.push(Step::Key(member.name.into_owned()));
        leaves(member.value, way, found);
        way.pop();
    }
}
