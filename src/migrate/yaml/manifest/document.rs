//! Finds the objects in one document and moves them, all or none.

use super::composition;
use super::kustomize::Patches;
use super::routes::{Route, Routes, Version};
use super::validation;
use crate::doc::{Kind, Node};
use crate::migrate::yaml::{Draft, Operation, Spot, Target, Values};
use crate::migrate::{Findings, Recipe, Safety, Site, SourceFile};
use crate::schema::Side;

/// What a file's documents are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Whole,
    /// Parts of objects, which Kustomize merges into whole ones.
    Patch,
    /// Helm fills them in.
    Template,
}

pub struct Migrator<'a> {
    pub routes: &'a Routes<'a>,
    pub patches: &'a Patches,
}

/// An object that was walked, with the two schemas that it was walked by.
pub struct Moved<'a, 'd> {
    pub object: Spot<'d>,
    pub source: Option<Version<'a>>,
    pub target: Version<'a>,
    /// The positions of its own sites in the draft.
    pub sites: std::ops::Range<usize>,
}

pub struct Document<'a, 'd> {
    pub routes: &'a Routes<'a>,
    pub draft: Draft<'d>,
    role: Role,
    moved: Vec<Moved<'a, 'd>>,
    /// Sites about something that the document only mentions. They do not hold up its own move.
    mentions: Draft<'d>,
}

impl<'a> Migrator<'a> {
    pub fn document(&self, file: &SourceFile, root: Node<'_>, role: Role, findings: &mut Findings) {
        let mut document = Document::new(self.routes, file, root, role);
        document.objects(&Spot::root(root));
        let Document { mut draft, moved, mentions, .. } = document;
        findings.sites.extend(mentions.sites);
        if draft.sites.is_empty() && moved.is_empty() {
            return;
        }
        let only_the_version = draft.sites.iter().all(|site| site.recipe == Recipe::ApiVersion);
        match role {
            Role::Template if only_the_version => {
                weaken(&mut draft.sites, "Check what the template's actions add against the new version");
            }
            Role::Template => draft.only_report("This is a template, so make the change by hand"),
            Role::Patch if !only_the_version => {
                draft.only_report("This is a Kustomize patch, so make the change by hand")
            }
            Role::Patch | Role::Whole => {}
        }
        let expected = (role != Role::Template).then(|| draft.expected());
        if let (Role::Whole, Some(expected)) = (role, &expected) {
            for moved in &moved {
                validation::check(self.routes, moved, expected, &mut draft);
                validation::note_defaults(&self.routes.upgrade, moved, &mut findings.notes);
            }
        }
        let mut keys = vec![format!("{}@{}", file.path, root.span().start)];
        if role == Role::Whole || only_the_version {
            keys.extend(moved.iter().filter_map(|moved| self.patches.tie(moved.object.node())));
        }
        let mut sites = draft.finish(expected.as_ref());
        sites.iter_mut().for_each(|site| site.together.clone_from(&keys));
        findings.sites.append(&mut sites);
    }
}

fn weaken(sites: &mut [Site], what_to_check: &str) {
    for site in sites.iter_mut().filter(|site| site.safety == Safety::Safe) {
        site.safety = Safety::Review;
        site.message += &format!(". {what_to_check}");
    }
}

/// What a template's action leaves in the place of a value, once it is set aside.
fn is_action(node: Node<'_>) -> bool {
    node.is_null() || (node.kind() == Kind::String && node.source().contains("{{"))
}

impl<'a, 'd> Document<'a, 'd> {
    pub fn new(routes: &'a Routes<'a>, file: &'d SourceFile, root: Node<'d>, role: Role) -> Self {
        Self { routes, draft: Draft::new(file, root), role, moved: Vec::new(), mentions: Draft::new(file, root) }
    }

    /// A manifest, or a list of them.
    pub fn objects(&mut self, spot: &Spot<'d>) {
        let node = spot.node();
        let (api_version, kind) =
            (node.get_str("apiVersion").unwrap_or_default(), node.get_str("kind").unwrap_or_default());
        match self.routes.find(&api_version, &kind) {
            Some(route) => self.object(spot, &route),
            None if kind.ends_with("List") => return spot.items_of("items").for_each(|item| self.objects(&item)),
            None if node.kind() == Kind::List => return spot.items().for_each(|item| self.objects(&item)),
            // Definitions hold examples, and `Patches` reads kustomizations.
            None if kind.ends_with("ResourceDefinition") || api_version.starts_with("kustomize.config.k8s.io/") => {
                return;
            }
            None => self.unknown_version(spot, &kind),
        }
        let composed = match api_version.starts_with("apiextensions.crossplane.io/") {
            true => composition::migrate(self, spot),
            false => Vec::new(),
        };
        if self.may_hold_objects(node) {
            spot.members()
                .filter(|member| member.name() != "metadata")
                .for_each(|member| self.search(&member, &composed));
        }
    }

    /// Spares most documents the search.
    fn may_hold_objects(&self, node: Node<'_>) -> bool {
        let source = node.source();
        source.matches("apiVersion").count() > usize::from(node.get("apiVersion").is_some()) || source.contains('*')
    }

    /// An `apiVersion` that a template or a variable fills in.
    fn unknown_version(&mut self, object: &Spot<'d>, kind: &str) {
        let is_filled_in = |version: &Spot| version.node().source().contains(['{', '$']);
        let Some(version) = object.get("apiVersion").filter(is_filled_in) else { return };
        if let Some(route) =
            self.routes.matching(|name, _, _| name == kind).into_iter().find(|route| route.moves_to().is_some())
        {
            let message = "The version is filled in elsewhere. Check it, and the object's fields, against the new one";
            self.draft.manual(version.span(), Recipe::UnfollowedValue, route.cause(), message);
        }
    }

    /// Objects inside other objects, references to versions that are gone, and manifests inside strings.
    fn search(&mut self, spot: &Spot<'d>, done: &[crate::doc::NodeId]) {
        let node = spot.node();
        if let Some(text) = node.as_str().filter(|text| text.contains("apiVersion") && text.contains('\n')) {
            return self.text(spot, &text);
        }
        let Some(route) = self.routes.of(node).filter(|_| !done.contains(&node.id())) else {
            return spot.children().for_each(|child| self.search(&child, done));
        };
        let is_reference = node.get("spec").or(node.get("metadata")).is_none();
        let inside_moved =
            self.moved.iter().any(|moved| spot.ancestry().any(|outer| outer.node().id() == moved.object.node().id()));
        let version = spot.get("apiVersion").unwrap_or(spot.clone());
        if spot.name() == "compositeTypeRef" {
            if route.takes_edits(&self.routes.upgrade) {
                let message = "The composite's own schema changes. Move this reference, and the field paths into the composite, by hand";
                self.mentions.manual(version.span(), Recipe::ApiVersion, route.cause(), message);
            }
        } else if !is_reference && !inside_moved {
            let first = self.draft.sites.len();
            self.object(spot, &route);
            weaken(
                &mut self.draft.sites[first..],
                "It is embedded in another object: check whatever there points into it",
            );
        } else if (!route.is_served || (!is_reference && route.moves_to().is_some()))
            && !self.draft.sites.iter().any(|site| site.span.end == version.span().end)
        {
            let message = match route.moves_to() {
                Some(new) => format!("This names the old version. Make it {new} once the object is migrated"),
                None => "This names a kind that is removed. Point it at what takes its place".to_owned(),
            };
            self.mentions.manual(version.span(), Recipe::ApiVersion, route.cause(), message);
        }
    }

    fn text(&mut self, spot: &Spot<'d>, text: &str) {
        let names = |kind: &str, group: &str, version: &str| {
            text.contains(kind) && text.contains(&format!("{group}/{version}"))
        };
        let has_word = |word: &str| {
            text.match_indices(word).any(|(at, _)| !text[at + word.len()..].starts_with(char::is_alphanumeric))
        };
        for route in
            self.routes.matching(names).into_iter().filter(|route| has_word(&route.api_version) && has_word(route.kind))
        {
            if route.takes_edits(&self.routes.upgrade) {
                let message =
                    format!("A {} is written inside this text, which is not rewritten. Migrate it by hand", route.kind);
                self.mentions.manual(spot.span(), Recipe::UnfollowedValue, route.cause(), message);
            }
        }
    }

    pub fn object(&mut self, object: &Spot<'d>, route: &Route<'a>) {
        let (Some(version), Some(kind)) = (object.get("apiVersion"), object.get("kind")) else { return };
        let Some(target) = route.target else {
            let message = "The new definitions have no such kind. See the release notes for what takes its place";
            self.draft.manual(kind.span(), Recipe::Removed, route.cause(), message);
            return;
        };
        let first = self.draft.sites.len();
        if let Some(new) = route.moves_to() {
            let message =
                format!("`apiVersion` becomes {new}{}", if target.kube.storage { ", the storage version" } else { "" });
            self.draft.rewrite(&version, [Operation::Become(new.into())], Recipe::ApiVersion, route.cause(), message);
        }
        if target.kube.kind != route.kind {
            let becomes = Operation::Become(target.kube.kind.as_str().into());
            self.draft.rewrite(
                &kind,
                [becomes],
                Recipe::Renamed,
                route.cause(),
                format!("`kind` becomes {}", target.kube.kind),
            );
        }
        let source = self.fields(object, route, target);
        let sites = &mut self.draft.sites[first..];
        match source {
            None => weaken(sites, "No schema of its own version was given, so check its fields, or pass --from"),
            Some(source) if (&source.kube.group, &source.kube.kind) != (&target.kube.group, &target.kube.kind) => {
                weaken(
                    sites,
                    "To a cluster this is another object: check that the kind is the successor, and delete the old one",
                );
            }
            Some(_) => {}
        }
        let name = object.node().get("metadata").and_then(|metadata| metadata.get_str("name"));
        let why = format!(
            "{} {}uses {}",
            route.kind,
            name.map(|name| format!("{name} ")).unwrap_or_default(),
            route.api_version
        );
        sites.iter_mut().for_each(|site| site.why.clone_from(&why));
        self.moved.push(Moved { object: object.clone(), source, target, sites: first..self.draft.sites.len() });
    }

    /// Walks the object by the schema of its version that declares most of its fields, and returns that one.
    fn fields(&mut self, object: &Spot<'d>, route: &Route<'a>, target: Version<'a>) -> Option<Version<'a>> {
        let mut best: Option<(usize, Draft<'d>, Version<'a>)> = None;
        for &source in &route.sources {
            let mut trial = self.draft.trial();
            let undeclared = self.walk(&mut trial, object, &mut source.to(target));
            if best.as_ref().is_none_or(|(fewest, ..)| undeclared < *fewest) {
                best = Some((undeclared, trial, source));
            }
            if undeclared == 0 {
                break;
            }
        }
        let (_, trial, source) = best?;
        self.draft.adopt(trial);
        Some(source)
    }

    /// Returns how many keys the old schema does not declare.
    pub fn walk(&self, draft: &mut Draft<'d>, value: &Spot<'d>, target: &mut Target<'a>) -> usize {
        let mut values = Values::new(Side::Both, if self.role == Role::Template { is_action } else { |_| false });
        values.value(draft, value, target);
        for (spot, target) in
            values.expressions.iter().filter(|(_, target)| target.is_affected(&self.routes.upgrade, Side::Input))
        {
            let message = "This value is filled in elsewhere. Give it the new shape there";
            draft.manual(spot.span(), Recipe::UnfollowedValue, target.change(None).1, message);
        }
        values.undeclared
    }
}
