//! What one patch, target or replacement has to become.

use super::selection::{Reach, Selection, Selector};
use crate::doc::{Doc, Kind, Node, Style};
use crate::migrate::change::path::{Followed, dotted, pointer};
use crate::migrate::change::{self, ValueChange};
use crate::migrate::yaml::manifest::document::{Found, Migrator, Role, key, walk};
use crate::migrate::yaml::manifest::embedded::Excerpt;
use crate::migrate::yaml::manifest::routes::Route;
use crate::migrate::yaml::manifest::schema_comment;
use crate::migrate::yaml::{
    self, Draft, Operation, Slot, Spot, Values, block_recoding, follow, give_up, is_optional, mention_deprecation,
};
use crate::migrate::{Findings, Recipe, Safety, SourceFile};
use crate::schema::Side;

const BY_HAND: &str = "This is a Kustomize patch, so make the change by hand.";

/// Works on the patches of one kustomization.
pub struct Patcher<'k, 'a> {
    pub migrator: Migrator<'a>,
    pub reach: &'k Reach<'k, 'a>,
    pub findings: &'k mut Findings,
}

impl<'a> Patcher<'_, 'a> {
    pub fn finish(&mut self, mut draft: Draft<'_>) {
        draft.tie_shared();
        let expected = draft.expected();
        self.findings.sites.extend(draft.finish(Some(&expected)));
    }

    /// What `target` selects. One that names a version that its objects leave would select none of them afterwards.
    pub fn target<'d>(&self, draft: &mut Draft<'d>, target: &Spot<'d>) -> Selection<'a> {
        let selector = Selector::of_target(target.node());
        let selection = selector.select(self.migrator.routes, self.reach);
        let left = selection.routes.iter().find_map(|route| {
            let new = &route.target.as_ref().ok()?.kube.version;
            (!selector.takes_version(new)).then_some((route, new))
        });
        let Some(((route, new), version)) = left.zip(target.get("version")) else { return selection };
        let site = if selection.is_of_one_kind && selection.routes.len() == 1 {
            // Safe where the name shows that it selects the same object as before.
            let doubt =
                (!selection.is_named).then(|| format!("Check that it should also select what is at {new} already."));
            let operation = Operation::Become(new.as_str().into());
            draft.rewrite(
                &version,
                [operation],
                route.cause.clone(),
                format!("The target's version becomes {new}."),
                doubt,
            )
        } else {
            let message =
                format!("Once the objects have moved, this selects none of them. Make it {new}, or take it out.");
            draft.manual(version.span(), route.cause.clone(), message)
        };
        site.recipe = Recipe::ApiVersion;
        selection.tie([site]);
        selection
    }

    pub fn file(&mut self, file: &SourceFile, target: Option<&Selection<'a>>) {
        match yaml::parse(file) {
            Ok(doc) => {
                let mut start = 0;
                for root in doc.roots() {
                    let mut findings = self.patch(self.migrator, file, root, target);
                    schema_comment::follow(self.migrator.routes, file, start, root, 0, &mut findings);
                    self.findings.merge(findings);
                    start = root.span().end;
                }
            }
            Err(unread) => {
                let is_concerned = target.is_some_and(|target| target.routes.iter().any(|route| !route.is_unchanged));
                self.findings
                    .unread
                    .extend((is_concerned || self.migrator.routes.are_named_in(&file.text)).then_some(unread));
            }
        }
    }

    /// A patch that is written as a string.
    pub fn inline(&mut self, file: &SourceFile, body: &Spot, target: Option<&Selection<'a>>) {
        let node = body.node().resolved();
        let Some(text) = node.as_str() else { return };
        // The lines of a `|` scalar are YAML as they stand in the file, unless a `---` is among them.
        let lines = node.source().split_once('\n').map(|(_, lines)| lines);
        let in_place = lines
            .filter(|lines| node.style() == Style::Block && node.source().starts_with('|') && !lines.contains("---"));
        let excerpt = match in_place {
            Some(lines) => Excerpt::new(file, node.span().end - lines.len(), lines.to_owned()),
            None => Excerpt::new(file, node.span().start, text.into_owned()),
        };
        let migrator = Migrator { depth: 1, ..self.migrator };
        for root in excerpt.parse().iter().flat_map(Doc::roots) {
            let mut findings = self.patch(migrator, &excerpt.file, root, target);
            for site in &mut findings.sites {
                excerpt.place(site);
                if in_place.is_none() {
                    site.span = body.span();
                    if site.safety != Safety::Manual {
                        give_up(site, BY_HAND);
                    }
                }
            }
            self.findings.merge(findings);
        }
    }

    /// A JSON patch, or a part of an object.
    fn patch(
        &self,
        migrator: Migrator<'a>,
        file: &SourceFile,
        root: Node<'_>,
        target: Option<&Selection<'a>>,
    ) -> Findings {
        let (mut found, key) = (Found::default(), key(file, root));
        if root.kind() == Kind::Map {
            migrator.document(file, root, Role::Patch, &mut found);
        }
        let mut findings = found.findings;
        if let Some(target) = target.filter(|_| found.objects.is_empty()) {
            let mut draft = by_target(file, root, target);
            let expected = draft.expected();
            draft.tie(&key);
            findings.sites.extend(draft.finish(Some(&expected)));
        }
        let by_name = (target.is_none() && !findings.sites.is_empty())
            .then(|| Selector::of_patch(root).select(migrator.routes, self.reach));
        let Some(selection) = target.or(by_name.as_ref()) else { return findings };
        let (own, apart): (Vec<_>, Vec<_>) = findings.sites.iter_mut().partition(|site| site.together.contains(&key));
        selection.hold_suggestions(apart);
        // With a target, Kustomize ignores the version that a patch names.
        let is_ignored =
            target.is_some() && root.kind() == Kind::Map && own.iter().all(|it| it.recipe == Recipe::ApiVersion);
        if !is_ignored {
            selection.tie(own);
        }
        findings
    }

    pub fn replacements_in(&mut self, file: &SourceFile) {
        for root in yaml::parse(file).iter().flat_map(Doc::roots) {
            let (mut draft, top) = (Draft::new(file, root), Spot::root(root));
            top.items().chain([top.clone()]).for_each(|one| self.replacement(&mut draft, &one));
            self.finish(draft);
        }
    }

    /// Both ends of a replacement have to agree, so its paths are only reported.
    pub fn replacement<'d>(&self, draft: &mut Draft<'d>, replacement: &Spot<'d>) {
        let source = replacement.get("source").map(|source| (Vec::from_iter(source.get("fieldPath")), source));
        let targets = replacement
            .items_of("targets")
            .filter_map(|it| Some((it.items_of("fieldPaths").collect(), it.get("select")?)));
        for (paths, selector) in source.into_iter().chain(targets) {
            let selection = self.target(draft, &selector);
            for path in paths {
                let Some((segments, text)) = path.node().as_str().and_then(|it| Some((dotted(&it)?, it))) else {
                    continue;
                };
                let mut roots = selection.routes.iter().filter_map(Route::root);
                let trouble = roots.find_map(|root| trouble_with_copy(follow(root, &text, &segments), &text));
                match trouble {
                    Some((cause, message)) if cause.kind == change::Kind::Deprecated => {
                        selection.hold_suggestions([draft.mention(path.span(), cause, message)]);
                    }
                    Some((cause, message)) => selection.tie([draft.manual(path.span(), cause, message)]),
                    None => {}
                }
            }
        }
    }
}

/// Why the path `text` of a replacement has to be looked at.
fn trouble_with_copy(mut followed: Followed, text: &str) -> Option<(change::Cause, String)> {
    block_recoding(&mut followed);
    if let Some(cause) = followed.cause.clone() {
        let advice = || format!("The path becomes {}. {BY_HAND}", followed.respell(text).replace("[0]", ".0"));
        return Some((cause, followed.blocked.clone().unwrap_or_else(advice)));
    }
    let end = Slot::at_end(&followed).filter(|end| end.is_affected_on(Side::Input))?;
    Some((end.cause(), "This value is copied whole, and has another shape now. Check both ends.".to_owned()))
}

/// A patch that does not name a version that moves, by the first route of its target on which it has a site.
fn by_target<'d>(file: &'d SourceFile, root: Node<'d>, target: &Selection) -> Draft<'d> {
    let top = Spot::root(root);
    for (route, schema) in target.routes.iter().filter_map(|route| Some((route, route.root()?))) {
        let mut draft = Draft::new(file, root);
        if root.kind() == Kind::List {
            top.items().for_each(|one| operation(&mut draft, &one, route, &schema));
        } else {
            walk(Values::new(&schema, |_| false), &mut draft, &top, &schema.into(), Role::Patch);
        }
        // The same text has to suit everything that it applies to.
        if (root.kind() != Kind::List && draft.reshapes()) || !target.is_of_one_kind || target.routes.len() > 1 {
            draft.only_report(BY_HAND);
        }
        if !draft.sites.is_empty() || !draft.apart.is_empty() {
            return draft;
        }
    }
    Draft::new(file, root)
}

/// One operation of a JSON patch.
fn operation<'d>(draft: &mut Draft<'d>, operation: &Spot<'d>, route: &Route, root: &ValueChange) {
    let value = operation.get("value");
    for path in ["path", "from"].into_iter().filter_map(|key| operation.get(key)) {
        let Some(text) = path.node().as_str() else { continue };
        let given = value.as_ref().and_then(|value| value.node().as_str());
        if let Some(new) =
            route.moves_to().filter(|_| text == "/apiVersion" && given.as_deref() == Some(&route.api_version))
        {
            let message = format!("This sets the old version. Make it {new}, or take it out.");
            draft.manual(path.span(), route.cause.clone(), message).recipe = Recipe::ApiVersion;
        }
        let mut followed = follow(root.clone(), &text, &pointer(&text));
        mention_deprecation(draft, &path, &followed);
        if let Some(cause) = followed.cause.clone().filter(|_| is_optional(&followed)) {
            draft.mention(path.span(), cause, format!("Its place may be taken by {}.", followed.respell(&text)));
            continue;
        }
        block_recoding(&mut followed);
        if followed.cause.as_ref().is_some_and(|cause| cause.kind == change::Kind::Moved) {
            followed.doubt.get_or_insert("A JSON patch makes no parents: check that the objects have them.".to_owned());
        }
        // `/a/0` and `/a/-` add, replace or remove an item, which means something else once `a` is no list.
        let ends_at_item = followed.edits.last().is_some_and(|(span, new)| span.end == text.len() && new.is_empty());
        match (followed.cause.clone(), &followed.blocked) {
            (None, _) => {}
            (Some(cause), Some(why)) => _ = draft.manual(path.span(), cause, why),
            (Some(cause), None) if ends_at_item => {
                draft.manual(
                    path.span(),
                    cause,
                    "This works on an item, and there is no list now. Patch the field itself.",
                );
                continue;
            }
            // Safe where every name on the way is the old one, its plural or another spelling of it.
            (Some(cause), None) => {
                let new = followed.respell(&text);
                let message = format!("The path becomes {new}.");
                draft.rewrite(&path, [Operation::Become(new.into())], cause, message, followed.doubt.clone());
            }
        }
        let Some(end) = Slot::at_end(&followed) else { continue };
        let is_removal = operation.node().get_str("op").is_some_and(|op| op == "remove");
        if let Some(value) = &value {
            let mut values = Values::new(&end.value, |_| false);
            values.validates = true;
            walk(values, draft, value, &end, Role::Whole);
        } else if let Some(field) = end.field.as_ref().filter(|field| is_removal && field.both.defaults().is_some()) {
            draft.manual(
                path.span(),
                field.cause_of(change::Kind::Default),
                "Without the field, another default applies now. Give the value that you want.",
            );
        } else if !is_removal && end.is_affected_on(Side::Input) {
            draft.unfollowed(
                path.span(),
                end.cause(),
                "This value is copied whole, and has another shape now. Check both ends.",
            );
        }
    }
}
