//! Kustomize patches and replacements. They are reported, since what they apply to is only known to a build.

use rustc_hash::FxHashSet;

use super::document::{Document, Role};
use super::routes::{Route, Routes};
use crate::doc::{Doc, Kind, Node, Style};
use crate::migrate::yaml::{self, Draft, Key, Segment, Spot, Target, dotted, follow, pointer};
use crate::migrate::{FileId, Findings, Project, Recipe, Site, SourceFile};
use crate::schema::Side;

const BY_HAND: &str = "This is a Kustomize patch, so make the change by hand";

/// The files that kustomizations merge into objects, and the objects that those name.
#[derive(Default)]
pub struct Patches {
    files: FxHashSet<FileId>,
    objects: FxHashSet<String>,
}

impl Patches {
    pub fn find<'a>(project: &'a Project, routes: &'a Routes<'a>, files: &[&SourceFile]) -> (Self, Findings) {
        let mut reader = Reader { project, routes, patches: Self::default(), findings: Findings::default() };
        for file in files {
            let named =
                ["kustomization.yaml", "kustomization.yml"].iter().any(|name| file.name().eq_ignore_ascii_case(name));
            // Flux's Kustomization has the same patches, under `spec`.
            if (named || file.text.contains("kustomize."))
                && let Ok(doc) = yaml::parse(file)
            {
                let is_kustomization =
                    |root: &Node| root.get_str("apiVersion").map_or(named, |group| group.starts_with("kustomize."));
                doc.roots().filter(is_kustomization).for_each(|root| reader.kustomization(file, root));
            }
        }
        (reader.patches, reader.findings)
    }

    pub fn holds(&self, file: &SourceFile) -> bool {
        self.files.contains(&file.id)
    }

    /// A patch finds its object by version too, so the two share this key and move together.
    pub fn tie(&self, object: Node<'_>) -> Option<String> {
        if self.objects.is_empty() { None } else { identity(object).filter(|key| self.objects.contains(key)) }
    }
}

fn identity(object: Node<'_>) -> Option<String> {
    let name = object.get("metadata")?.get_str("name")?;
    Some(format!("{} {} {name}", object.get_str("apiVersion")?, object.get_str("kind")?))
}

struct Reader<'a> {
    project: &'a Project,
    routes: &'a Routes<'a>,
    patches: Patches,
    findings: Findings,
}

impl<'a> Reader<'a> {
    fn kustomization(&mut self, file: &SourceFile, root: Node<'_>) {
        let top = Spot::root(root);
        let top = top.get("spec").unwrap_or(top);
        let mut draft = Draft::new(file, root);
        for patch in
            ["patches", "patchesJson6902", "patchesStrategicMerge"].into_iter().flat_map(|key| top.items_of(key))
        {
            let targets = patch.get("target").map(|target| self.targets(&mut draft, &target)).unwrap_or_default();
            let body = patch.get("patch").or_else(|| patch.get("path")).unwrap_or(patch);
            let Some(text) = body.node().as_str() else { continue };
            match self.file(file, &text).filter(|_| body.name() != "patch") {
                Some(other) => self.patch_file(other, &targets),
                None => self.inline_patch(file, &body, &text, &targets),
            }
        }
        for replacement in top.items_of("replacements") {
            let other = replacement.node().get_str("path").and_then(|path| self.file(file, &path));
            match other.and_then(|other| Some((other, yaml::parse(other).ok()?))) {
                Some((other, doc)) => {
                    for root in doc.roots() {
                        let (mut draft, top) = (Draft::new(other, root), Spot::root(root));
                        top.items().chain([top.clone()]).for_each(|one| self.replacement(&mut draft, &one));
                        self.findings.sites.append(&mut draft.sites);
                    }
                }
                None => self.replacement(&mut draft, &replacement),
            }
        }
        self.findings.sites.append(&mut draft.sites);
    }

    fn file(&self, kustomization: &SourceFile, path: &str) -> Option<&'a SourceFile> {
        self.project.find(&Project::resolve(kustomization.folder(), path)?)
    }

    /// The routes of what a selector may select. One that names a version that objects leave selects nothing after.
    fn targets<'d>(&self, draft: &mut Draft<'d>, selector: &Spot<'d>) -> Vec<&'a Route<'a>> {
        let pattern = |key: &str| regex::Regex::new(&format!("^(?:{})$", selector.node().get_str(key)?)).ok();
        let patterns = ["kind", "group", "version"].map(pattern);
        let passes = |at: usize, name: &str| patterns[at].as_ref().is_none_or(|pattern| pattern.is_match(name));
        let selected =
            self.routes.matching(|kind, group, version| passes(0, kind) && passes(1, group) && passes(2, version));
        let is_specific = patterns[0].is_some() || patterns[1].is_some();
        let left = |route: &&&Route| route.target.is_some_and(|target| !passes(2, &target.kube.version));
        if let (Some(version), Some(route)) =
            (selector.get("version").filter(|_| is_specific), selected.iter().find(left))
        {
            let new = route.target.map_or("", |target| &target.kube.version);
            let message = format!("Once the objects have moved, this selects none of them. Make it {new}");
            draft.manual(version.span(), Recipe::ApiVersion, route.cause(), message);
        }
        selected
    }

    fn patch_file(&mut self, file: &SourceFile, targets: &[&Route<'a>]) {
        let Ok(doc) = yaml::parse(file) else { return };
        self.patches.files.insert(file.id);
        for root in doc.roots() {
            self.patches.objects.extend(identity(root));
            // A patch that names a known version is met again, as a document of its file.
            if self.routes.of(root).is_none() {
                self.findings.sites.extend(self.patch(file, root, targets));
            }
        }
    }

    fn inline_patch(&mut self, file: &SourceFile, body: &Spot, text: &str, targets: &[&Route<'a>]) {
        let Ok(doc) = Doc::parse("", text.to_owned()) else { return };
        for mut site in doc.roots().flat_map(|root| self.patch(file, root, targets)).collect::<Vec<_>>() {
            let node = body.node();
            // Each line of a `|` scalar is a line of the file.
            let own_line =
                node.source().split_inclusive('\n').take(doc.line_of(site.span.start)).map(str::len).sum::<usize>();
            site.span = match node.style() == Style::Block && node.source().starts_with('|') {
                true => {
                    let line = file.line_span(node.span().start + own_line);
                    line.start + file.indent_at(line.start).len()..line.end
                }
                false => body.span(),
            };
            self.findings.sites.push(site);
        }
    }

    /// A JSON patch, or a part of an object.
    fn patch(&self, file: &SourceFile, root: Node<'_>, targets: &[&Route<'a>]) -> Vec<Site> {
        let (mut document, top) = (Document::new(self.routes, file, root, Role::Patch), Spot::root(root));
        let mut draft = document.draft.trial();
        if let Some(route) = self.routes.of(root) {
            document.object(&top, &route);
            draft = document.draft;
        } else if root.kind() == Kind::List {
            for operation in top.items() {
                for path in ["path", "from"].into_iter().filter_map(|key| operation.get(key)) {
                    let value = operation.get("value").filter(|_| path.name() == "path");
                    self.path(
                        &mut draft,
                        &path,
                        |text| Some(pointer(text)),
                        targets,
                        |draft, mut end| {
                            if let Some(value) = &value {
                                document.walk(draft, value, &mut end);
                            }
                        },
                    );
                }
            }
        } else if let Some(mut target) = targets.iter().find_map(|route| route.root()) {
            // With a target, Kustomize ignores the version that a patch names, and one in the new shape gives no site.
            document.walk(&mut draft, &top, &mut target);
        }
        draft.only_report(BY_HAND);
        draft.sites
    }

    fn replacement<'d>(&self, draft: &mut Draft<'d>, replacement: &Spot<'d>) {
        let source = replacement.get("source").map(|source| (source.get("fieldPath").into_iter().collect(), source));
        let targets = replacement
            .items_of("targets")
            .filter_map(|one| Some((one.items_of("fieldPaths").collect(), one.get("select")?)));
        for (paths, selector) in source.into_iter().chain(targets).collect::<Vec<(Vec<Spot>, Spot)>>() {
            let targets = self.targets(draft, &selector);
            for path in paths {
                self.path(draft, &path, dotted, &targets, |draft, end| {
                    if end.is_affected(&self.routes.upgrade, Side::Input) {
                        let (recipe, cause) = end.change(None);
                        draft.manual(
                            path.span(),
                            recipe,
                            cause,
                            "This value is copied whole, and has another shape now. Check both ends",
                        );
                    }
                });
            }
        }
    }

    /// Reports a path that changes in one of `targets`. If it does not, `at_end` looks at the value there.
    fn path<'d>(
        &self,
        draft: &mut Draft<'d>,
        spot: &Spot<'d>,
        parse: impl Fn(&str) -> Option<Vec<Segment>>,
        targets: &[&Route<'a>],
        at_end: impl Fn(&mut Draft<'d>, Target<'a>),
    ) {
        let Some((segments, text)) = spot.node().as_str().and_then(|text| Some((parse(&text)?, text))) else { return };
        let first = draft.sites.len();
        let is_version = matches!(segments.as_slice(), [Segment { key: Key::Name(name), .. }] if name == "apiVersion");
        for root in targets.iter().filter(|_| !is_version).filter_map(|route| route.root()) {
            let followed = follow(root, &text, &segments, Side::Both);
            let index = if text.starts_with('/') { "/0" } else { ".0" };
            let advice = format!("The path becomes {}. {BY_HAND}", followed.respell(&text).replace("[0]", index));
            match (followed.change, followed.end) {
                (Some((recipe, cause)), _) => {
                    draft.manual(spot.span(), recipe, cause, followed.blocked.unwrap_or(&advice));
                }
                (None, Some(end)) => at_end(draft, end),
                (None, None) => {}
            }
            if draft.sites.len() > first {
                break;
            }
        }
    }
}
