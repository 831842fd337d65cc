//! Kustomize's patches and replacements, also as Flux has them.
//!
//! One that needs a change is tied to the objects that it selects, so neither is moved without the other.

mod patch;
mod selection;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::document::{Migrator, Object};
use super::routes::Routes;
use crate::doc::{Doc, Node};
use crate::migrate::yaml::{self, Spot, give_up};
use crate::migrate::{FileId, Findings, Project, Safety, Site, SourceFile, Unread};
use patch::Patcher;
use selection::Reach;

const FILE_NAMES: [&str; 2] = ["kustomization.yaml", "kustomization.yml"];

pub struct Kustomizations<'p> {
    project: &'p Project,
    docs: IndexMap<FileId, Doc>,
    unread: Vec<Unread>,
    patch_files: FxHashSet<FileId>,
    /// Where the patches begin that are written as strings.
    pub inline_patches: FxHashSet<(FileId, usize)>,
}

/// An item of `patches` or the like.
struct Patch<'d> {
    /// The patch itself, or the name of its file.
    body: Spot<'d>,
    target: Option<Spot<'d>>,
}

fn has_own_name(file: &SourceFile) -> bool {
    FILE_NAMES.iter().any(|name| file.name().eq_ignore_ascii_case(name))
}

/// The kustomizations in a file. Flux's have their settings under `spec`.
fn kustomizations<'d>(file: &SourceFile, doc: &'d Doc) -> Vec<(Node<'d>, Spot<'d>)> {
    let is_one = |root: &Node| root.get_str("apiVersion").map_or(has_own_name(file), |it| it.starts_with("kustomize."));
    doc.roots().filter(is_one).map(|root| (root, Spot::root(root).get("spec").unwrap_or(Spot::root(root)))).collect()
}

fn patches<'d>(settings: &Spot<'d>) -> Vec<Patch<'d>> {
    let items =
        ["patches", "patchesJson6902", "patchesStrategicMerge"].into_iter().flat_map(|key| settings.items_of(key));
    let patch = |item: Spot<'d>| Patch {
        target: item.get("target"),
        body: item.get("patch").or(item.get("path")).unwrap_or(item),
    };
    items.map(patch).collect()
}

impl<'p> Kustomizations<'p> {
    pub fn read(project: &'p Project, routes: &Routes, files: &[&SourceFile]) -> Self {
        let (docs, unread, patch_files, inline_patches) = Default::default();
        let mut all = Self { project, docs, unread, patch_files, inline_patches };
        let candidates = files.par_iter().filter(|file| has_own_name(file) || file.text.contains("kustomize."));
        for file in candidates.collect::<Vec<_>>() {
            match yaml::parse(file) {
                Ok(doc) => all.add(file, doc),
                Err(unread) if has_own_name(file) && routes.are_named_in(&file.text) => all.unread.push(unread),
                Err(_) => {}
            }
        }
        all
    }

    fn add(&mut self, file: &SourceFile, doc: Doc) {
        for patch in kustomizations(file, &doc).iter().flat_map(|(_, settings)| patches(settings)) {
            match self.file_named(file, &patch.body) {
                Some(other) => self.patch_files.insert(other.id),
                None => self.inline_patches.insert((file.id, patch.body.node().resolved().span().start)),
            };
        }
        self.docs.insert(file.id, doc);
    }

    pub fn is_empty(&self) -> bool {
        self.docs.is_empty()
    }

    pub fn has_patch_file(&self, file: &SourceFile) -> bool {
        self.patch_files.contains(&file.id)
    }

    fn file_named(&self, kustomization: &SourceFile, path: &Spot) -> Option<&'p SourceFile> {
        self.project.find(&Project::resolve(kustomization.folder(), &path.node().as_str()?)?)
    }

    /// The sites of all patches. `objects` are all that have a route, in the order of their files.
    pub fn migrate<'a>(&self, migrator: Migrator<'a>, objects: &[Object<'a>]) -> Findings {
        let mut findings = Findings { unread: self.unread.clone(), ..Findings::default() };
        let mut by_file = FxHashMap::<FileId, Vec<&Object>>::default();
        objects.iter().for_each(|object| by_file.entry(object.file).or_default().push(object));
        for (&id, doc) in &self.docs {
            let file = &self.project[id];
            for (root, settings) in kustomizations(file, doc) {
                let (patches, replacements) = (patches(&settings), Vec::from_iter(settings.items_of("replacements")));
                if patches.is_empty() && replacements.is_empty() {
                    continue;
                }
                let reach = self.reach(file, root, objects, &by_file);
                let mut patcher = Patcher { migrator, reach: &reach, findings: &mut findings };
                let mut draft = yaml::Draft::new(file, root);
                for Patch { body, target } in &patches {
                    let selection = target.as_ref().map(|target| patcher.target(&mut draft, target));
                    match self.file_named(file, body) {
                        Some(other) => patcher.file(other, selection.as_ref()),
                        None => patcher.inline(file, body, selection.as_ref()),
                    }
                }
                for replacement in &replacements {
                    match replacement.get("path").and_then(|path| self.file_named(file, &path)) {
                        Some(other) => patcher.replacements_in(other),
                        None => patcher.replacement(&mut draft, replacement),
                    }
                }
                patcher.finish(draft);
            }
        }
        findings.sites = merged(findings.sites);
        findings
    }

    /// The objects that the patches of one kustomization can apply to.
    fn reach<'o, 'a>(
        &self,
        file: &SourceFile,
        root: Node<'_>,
        objects: &'o [Object<'a>],
        by_file: &FxHashMap<FileId, Vec<&'o Object<'a>>>,
    ) -> Reach<'o, 'a> {
        // A component patches whatever includes it, and Flux may take its objects from any repository.
        if root.get("spec").is_some() || root.get_str("kind").is_some_and(|kind| kind == "Component") {
            return Reach { objects: objects.iter().collect(), is_complete: false };
        }
        let mut reach = Reach { objects: Vec::new(), is_complete: true };
        let (mut waiting, mut seen) = (vec![file], FxHashSet::from_iter([file.id]));
        while let Some(file) = waiting.pop() {
            reach.objects.extend(by_file.get(&file.id).into_iter().flatten());
            let Some(root) = self.docs.get(&file.id).filter(|_| has_own_name(file)).and_then(|doc| doc.roots().next())
            else {
                continue;
            };
            reach.is_complete &= root.get("helmCharts").or(root.get("generators")).is_none();
            for name in
                ["resources", "bases", "components"].into_iter().filter_map(|key| root.get(key)).flat_map(Node::strings)
            {
                match self.resource(file, &name) {
                    Some(other) => waiting.extend(seen.insert(other.id).then_some(other)),
                    None => reach.is_complete = false,
                }
            }
        }
        reach
    }

    /// The file, or the kustomization of the folder, that is listed as `name`. `None` for a remote one.
    fn resource(&self, kustomization: &SourceFile, name: &str) -> Option<&'p SourceFile> {
        let path = Project::resolve(kustomization.folder(), name)?;
        let inside = FILE_NAMES.into_iter().filter_map(|name| self.project.find(&Project::resolve(&path, name)?));
        self.project.find(&path).into_iter().chain(inside).next()
    }
}

/// Several kustomizations may use one patch file. Each place in it gets one site, as weak as the weakest.
fn merged(sites: Vec<Site>) -> Vec<Site> {
    let mut kept: IndexMap<_, Site> = IndexMap::new();
    for mut site in sites {
        let place = (site.file, site.span.clone(), site.recipe, site.cause.path.clone());
        let Some(other) = kept.get_mut(&place) else {
            kept.insert(place, site);
            continue;
        };
        if site.safety > other.safety {
            std::mem::swap(other, &mut site);
        }
        if other.safety != Safety::Manual && other.edits != site.edits {
            give_up(other, "The objects that share this patch need different changes: give each its own.");
        }
        other.together.append(&mut site.together);
    }
    kept.into_values().collect()
}
