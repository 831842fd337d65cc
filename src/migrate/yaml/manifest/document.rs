//! Finds the objects in one document and moves them, all or none.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::routes::{Route, Routes, Version};
use super::{composition, embedded, validation};
use crate::doc::{Kind, Node, NodeId};
use crate::migrate::change::{self, FieldChange, entry};
use crate::migrate::yaml::{Draft, Operation, Slot, Spot, Values, cast_doubt};
use crate::migrate::{FileId, Findings, Note, Recipe, Safety, SourceFile, Span};
use crate::schema::Side;

/// What a file's documents are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Whole,
    /// Parts of objects, which Kustomize merges into whole ones.
    Patch,
    /// Some tool fills them in.
    Template,
}

#[derive(Clone, Copy)]
pub struct Migrator<'a> {
    pub routes: &'a Routes<'a>,
    /// Where the strings begin that `kustomize` deals with.
    pub inline_patches: &'a FxHashSet<(FileId, usize)>,
    /// How many strings deep the text being read is.
    pub depth: usize,
}

#[derive(Default)]
pub struct Found<'a> {
    pub findings: Findings,
    pub objects: Vec<Object<'a>>,
}

/// An object that a Kustomize patch may select.
pub struct Object<'a> {
    pub file: FileId,
    pub name: String,
    pub route: Route<'a>,
    /// What ties the sites of its document together.
    pub key: String,
    /// Whether those only follow deprecations.
    pub is_optional: bool,
}

/// An object that was walked.
pub struct Moved<'a, 'd> {
    pub object: Spot<'d>,
    pub route: Route<'a>,
    /// The schema that it was walked by.
    pub source: Option<Version<'a>>,
    /// The positions of its own sites in the draft.
    pub sites: std::ops::Range<usize>,
}

pub struct Document<'a, 'd> {
    migrator: Migrator<'a>,
    pub draft: Draft<'d>,
    role: Role,
    moved: Vec<Moved<'a, 'd>>,
    /// Whether deprecated fields are rewritten to their successors, or only reported.
    pub follows_deprecations: bool,
    notes: Vec<Note>,
    /// The strings that may have a manifest in them.
    texts: Vec<Span>,
}

/// The key that the sites of one document share.
pub fn key(file: &SourceFile, root: Node<'_>) -> String {
    format!("{}@{}", file.path, root.span().start)
}

/// What a template's action, or SOPS, leaves in the place of a value.
pub fn is_filled_in(node: Node<'_>) -> bool {
    let has_mark = || embedded::is_template(node.source()) || node.source().contains("ENC[");
    node.is_null() || (node.kind() == Kind::String && has_mark())
}

/// A map that only names an object, as `sourceRef` does.
fn is_reference(node: Node<'_>) -> bool {
    node.get("spec").or(node.get("metadata")).is_none()
}

impl<'a> Migrator<'a> {
    pub fn document(self, file: &SourceFile, root: Node<'_>, role: Role, found: &mut Found<'a>) {
        let (mut document, mut expected) = self.read(file, root, role, false);
        // A suggestion needs review, so it waits for a run in which it holds nothing back.
        let has_deprecations = document.draft.apart.iter().any(|site| site.cause.kind == change::Kind::Deprecated);
        if has_deprecations && role == Role::Whole && document.draft.sites.is_empty() {
            let followed = self.read(file, root, role, true);
            if followed.0.draft.sites.iter().all(|site| site.safety != Safety::Manual) {
                (document, expected) = followed;
            }
        }
        let Document { mut draft, moved, notes, texts, follows_deprecations, .. } = document;
        found.findings.notes.extend(notes);
        texts.into_iter().for_each(|text| embedded::migrate(self, file, text, &mut found.findings));
        if moved.is_empty() && draft.sites.is_empty() {
            return found.findings.sites.append(&mut draft.apart);
        }
        let key = key(file, root);
        draft.tie(&key);
        found.findings.sites.extend(draft.finish(expected.as_ref().filter(|_| role != Role::Template)));
        found.objects.extend(moved.into_iter().map(|Moved { object, route, .. }| {
            let name = object.node().get_in(&["metadata", "name"]).and_then(Node::text).unwrap_or_default();
            Object {
                file: file.id,
                name: name.into_owned(),
                route,
                key: key.clone(),
                is_optional: follows_deprecations,
            }
        }));
    }

    /// Walks and validates a document. Also returns its value as it will be, if there is anything to judge.
    fn read<'d>(
        self,
        file: &'d SourceFile,
        root: Node<'d>,
        role: Role,
        follows_deprecations: bool,
    ) -> (Document<'a, 'd>, Option<Value>) {
        let (draft, (moved, notes, texts)) = (Draft::new(file, root), Default::default());
        let mut document = Document { migrator: self, draft, role, moved, follows_deprecations, notes, texts };
        // What is cut out of other text may be any part of an object.
        if self.depth > 0 && role != Role::Patch && is_reference(root) {
            document.search(&Spot::root(root), &[]);
        } else {
            document.objects(&Spot::root(root));
        }
        let Document { draft, moved, .. } = &mut document;
        if draft.sites.is_empty() && moved.iter().all(|moved| moved.route.is_unchanged) {
            return (document, None);
        }
        let is_only_the_version = draft.sites.iter().all(|site| site.recipe == Recipe::ApiVersion);
        let expected = draft.expected();
        moved.iter().for_each(|moved| validation::check(self.routes, moved, role, &expected, draft));
        match role {
            Role::Template if is_only_the_version => {
                cast_doubt(&mut draft.sites, "Check what is filled in against the new version.");
            }
            Role::Template => draft.only_report("Parts of this are filled in, so make the change by hand."),
            // A patch replaces a list whole and merges an object, so the same edit would change what it does.
            Role::Patch if draft.reshapes() => {
                draft.only_report("This is a Kustomize patch, so make the change by hand.")
            }
            Role::Patch | Role::Whole => {}
        }
        (document, Some(expected))
    }
}

/// Walks `value`, and reports what is filled in where the shape changes.
pub fn walk<'a, 'd>(
    mut values: Values<'a, 'd>,
    draft: &mut Draft<'d>,
    value: &Spot<'d>,
    slot: &Slot<'a>,
    role: Role,
) -> Values<'a, 'd> {
    values.value(draft, value, slot);
    // What a patch leaves out is up to its object.
    if role != Role::Patch {
        values.settle_absent(draft);
    }
    for (spot, slot) in values.expressions.iter().filter(|(_, slot)| slot.is_affected_on(Side::Input)) {
        draft.unfollowed(spot.span(), slot.cause(), "This value is filled in elsewhere. Give it the new shape there.");
    }
    values
}

impl<'a, 'd> Document<'a, 'd> {
    pub fn routes(&self) -> &'a Routes<'a> {
        self.migrator.routes
    }

    /// A manifest, or a list of them.
    fn objects(&mut self, spot: &Spot<'d>) {
        let node = spot.node();
        let [api_version, kind] = ["apiVersion", "kind"].map(|key| node.get_str(key).unwrap_or_default());
        match self.routes().find(&api_version, &kind) {
            Some(route) => self.object(spot, &route),
            None if kind.ends_with("List") => return spot.items_of("items").for_each(|item| self.objects(&item)),
            None if node.kind() == Kind::List => return spot.items().for_each(|item| self.objects(&item)),
            // Definitions hold examples.
            None if kind.ends_with("ResourceDefinition") => return,
            None => self.unknown_type(spot, &api_version, &kind),
        }
        let is_crossplane = api_version.starts_with("apiextensions.crossplane.io/");
        let composed = if is_crossplane { composition::migrate(self, spot) } else { Vec::new() };
        if may_hold_objects(node) {
            let members = spot.members().filter(|member| member.name() != "metadata");
            members.for_each(|member| self.search(&member, &composed));
        }
    }

    /// An `apiVersion` or a `kind` that a template or a variable fills in.
    fn unknown_type(&mut self, object: &Spot<'d>, api_version: &str, kind: &str) {
        let is_unknown = |key| object.get(key).is_some_and(|value| value.node().source().contains(['{', '$']));
        let cause = if is_unknown("apiVersion") {
            let written_group =
                api_version.split_once('/').map(|(group, _)| group).filter(|it| !it.contains(['{', '$']));
            let routes =
                self.routes().matching(|kube| kube.kind == kind && written_group.is_none_or(|it| it == kube.group));
            routes.into_iter().find(|route| route.moves_to().is_some()).map(|route| route.cause.clone())
        } else if is_unknown("kind") {
            self.routes().of_any_kind(api_version).find(|route| route.takes_edits()).map(|route| route.cause.clone())
        } else {
            None
        };
        if let Some((cause, version)) = cause.zip(object.get("apiVersion")) {
            let message = "The version or the kind is filled in elsewhere. Check it, and the object's fields, against the new one.";
            self.draft.unfollowed(version.span(), cause, message);
        }
    }

    /// Objects inside other objects, references to versions that are gone, and manifests inside strings.
    fn search(&mut self, spot: &Spot<'d>, done: &[NodeId]) {
        let node = spot.node();
        if node.kind() == Kind::String {
            let (span, file) = (node.resolved().span(), self.draft.file());
            let is_patch = self.migrator.depth == 0 && self.migrator.inline_patches.contains(&(file.id, span.start));
            let has_manifest = ["apiVersion", "kind"].iter().all(|key| file.slice(span.clone()).contains(key));
            return self.texts.extend((has_manifest && !is_patch).then_some(span));
        }
        let Some(route) = self.routes().of(node).filter(|_| !done.contains(&node.id())) else {
            return spot.children().for_each(|child| self.search(&child, done));
        };
        let is_moved = |outer: &Spot| self.moved.iter().any(|moved| moved.object.node().id() == outer.node().id());
        let version = spot.get("apiVersion").unwrap_or(spot.clone());
        let message = if spot.name() == "compositeTypeRef" {
            if !route.takes_edits() {
                return;
            }
            "The composite's own schema changes. Move this reference, and the field paths into the composite, by hand."
                .to_owned()
        } else if !is_reference(node) && !spot.ancestry().any(is_moved) {
            let first = self.draft.sites.len();
            self.object(spot, &route);
            let doubt = "It is embedded in another object: check whatever there points into it.";
            return cast_doubt(&mut self.draft.sites[first..], doubt);
        } else {
            match route.moves_to() {
                // A reference finds its object through any version that is served.
                _ if route.is_served && is_reference(node) => return,
                Some(new) => format!("This names the old version. Make it {new} once the object is migrated."),
                None => match &route.target {
                    Ok(_) => return,
                    Err(why) => why.clone(),
                },
            }
        };
        self.draft.mention(version.span(), route.cause.clone(), message).recipe = Recipe::ApiVersion;
    }

    pub fn object(&mut self, object: &Spot<'d>, route: &Route<'a>) {
        let (Some(version), Some(kind)) = (object.get("apiVersion"), object.get("kind")) else { return };
        let (first, cause) = (self.draft.sites.len(), route.cause.clone());
        match (&route.target, route.moves_to()) {
            (Err(why), _) if cause.kind == change::Kind::VersionMoved => {
                self.draft.manual(version.span(), cause, why).recipe = Recipe::ApiVersion;
            }
            (Err(why), _) => _ = self.draft.manual(kind.span(), cause, why),
            // Safe as the same kind, if `doubt` finds nothing and its fields and `validation` agree.
            (Ok(target), Some(new)) => {
                let (message, doubt) = (format!("`apiVersion` becomes {new}."), doubt(route, *target));
                self.draft.rewrite(&version, [Operation::Become(new.into())], cause, message, doubt).recipe =
                    Recipe::ApiVersion;
            }
            (Ok(target), None) => {
                if let Some((cause, message)) =
                    entry::deprecated_version(target.entry).filter(|_| self.routes().minds_deprecations())
                {
                    self.draft.mention(version.span(), cause, message);
                }
            }
        }
        let (source, defaulted) = self.fields(object, route).unzip();
        self.defaults(route, first, defaulted.unwrap_or_default());
        let name = object.node().get("metadata").and_then(|metadata| metadata.get_str("name"));
        let why = format!(
            "{} {}uses {}",
            route.kind,
            name.map(|name| format!("{name} ")).unwrap_or_default(),
            route.api_version
        );
        self.draft.sites[first..].iter_mut().for_each(|site| site.why.clone_from(&why));
        self.moved.push(Moved {
            object: object.clone(),
            route: route.clone(),
            source,
            sites: first..self.draft.sites.len(),
        });
    }

    /// Walks the object by the schema of its version that declares most of its fields. Returns that one, and the
    /// fields that are left out and have another default.
    fn fields(
        &mut self,
        object: &Spot<'d>,
        route: &Route<'a>,
    ) -> Option<(Version<'a>, Vec<(Spot<'d>, FieldChange<'a>)>)> {
        let is_expression = if self.role == Role::Template { is_filled_in } else { |_: Node<'_>| false };
        let mut best: Option<(Values, Draft<'d>, Version<'a>)> = None;
        for &source in &route.sources {
            let (root, mut trial) = (route.root_from(source)?, self.draft.trial());
            let mut values = Values::new(&root, is_expression);
            (values.follows_deprecations, values.absences) = (self.follows_deprecations, Some(&self.routes().absences));
            let values = walk(values, &mut trial, object, &root.into(), self.role);
            let undeclared = values.undeclared;
            if best.as_ref().is_none_or(|(fewest, ..)| undeclared < fewest.undeclared) {
                best = Some((values, trial, source));
            }
            if undeclared == 0 {
                break;
            }
        }
        let (values, trial, source) = best?;
        self.draft.adopt(trial);
        Some((source, values.defaulted))
    }

    /// `first` is the position of the object's first site.
    fn defaults(&mut self, route: &Route, first: usize, defaulted: Vec<(Spot<'d>, FieldChange<'a>)>) {
        let mut said = FxHashSet::default();
        for (map, field) in defaulted {
            let cause = field.cause_of(change::Kind::Default);
            if route.moves_to().is_none() {
                Values::report_default(&mut self.draft, &map, &field, &mut self.notes);
            } else if said.insert(cause.path) {
                let doubt = format!("{}, and is left out: give the value that you want.", cause.summary);
                cast_doubt(&mut self.draft.sites[first..], &doubt);
            }
        }
    }
}

/// What to check of a move that the two schemas cannot vouch for.
fn doubt(route: &Route, target: Version) -> Option<String> {
    let unknown = "No schema of its own version was given, so check its fields, or pass --from.";
    let converted = "A webhook converts between the two versions: check in the release notes that it changes no value.";
    let has_webhook = target.kube.conversion.as_deref() == Some("Webhook");
    let doubts =
        Vec::from_iter(route.sources.is_empty().then_some(unknown).into_iter().chain(has_webhook.then_some(converted)));
    (!doubts.is_empty()).then(|| doubts.join(" "))
}

/// Spares most documents the search.
fn may_hold_objects(node: Node<'_>) -> bool {
    let source = node.source();
    source.matches("apiVersion").count() > usize::from(node.get("apiVersion").is_some()) || source.contains('*')
}
