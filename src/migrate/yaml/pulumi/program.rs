//! One program or component: its resources and calls, and the values that they are given.

use rustc_hash::{FxHashMap, FxHashSet};

use super::references::whole_reference;
use super::tokens::Tokens;
use crate::diff::{Evidence, View};
use crate::doc::{Kind, Node, NodeId};
use crate::migrate::yaml::{Draft, Followed, Operation, Spot, Target, Values, dotted, follow};
use crate::migrate::{Cause, Note, Recipe, Safety, SourceFile};
use crate::schema::Side;

/// The options that list property paths.
const PATH_OPTIONS: [&str; 4] = ["ignoreChanges", "replaceOnChanges", "additionalSecretOutputs", "hideDiffs"];

pub struct Program<'p, 'a, 'd> {
    pub tokens: &'a Tokens<'a>,
    file: &'d SourceFile,
    pub scope: &'p Spot<'d>,
    pub draft: &'p mut Draft<'d>,
    pub variables: FxHashMap<String, Spot<'d>>,
    /// What each resource, and each variable that holds a call, gives.
    pub results: FxHashMap<String, Target<'a>>,
    /// The names whose definition is rewritten so that the old schema no longer finds it. Their readers go with it.
    pub renamed: FxHashSet<String>,
    /// The offsets of the inputs that were walked.
    pub inputs: FxHashSet<String>,
    /// How often each name is referred to.
    pub uses: FxHashMap<String, usize>,
    /// The whole references that are given to inputs, each with its input.
    pub given: FxHashMap<NodeId, Target<'a>>,
    /// How many variables deep the value being followed is.
    pub depth: usize,
}

/// A call of `fn::join` or the like: its name in lower case, and its argument.
pub fn builtin<'d>(spot: &Spot<'d>) -> Option<(String, Spot<'d>)> {
    let argument = spot.members().next().filter(|_| is_builtin(spot.node()))?;
    Some((argument.name().to_lowercase(), argument))
}

fn is_builtin(node: Node<'_>) -> bool {
    let mut members = node.written_members();
    let is_call =
        members.next().is_some_and(|only| only.name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("fn::")));
    is_call && members.next().is_none()
}

fn is_expression(node: Node<'_>) -> bool {
    is_builtin(node) || node.as_str().is_some_and(|text| text.contains("${"))
}

impl<'p, 'a, 'd> Program<'p, 'a, 'd> {
    pub fn new(tokens: &'a Tokens<'a>, file: &'d SourceFile, scope: &'p Spot<'d>, draft: &'p mut Draft<'d>) -> Self {
        let variables = scope.members_of("variables").map(|variable| (variable.name().to_owned(), variable)).collect();
        let (results, renamed, inputs, uses, given, depth) = Default::default();
        Self { tokens, file, scope, draft, variables, results, renamed, inputs, uses, given, depth }
    }

    pub fn migrate(mut self, notes: &mut Vec<Note>) {
        let sections =
            || ["variables", "resources", "outputs"].into_iter().flat_map(|name| self.scope.members_of(name));
        let definitions: Vec<Spot> = sections().collect();
        definitions.iter().for_each(|definition| self.count_uses(definition));
        // What everything gives is known before any input is followed.
        let mut inputs = Vec::new();
        for resource in self.scope.members_of("resources") {
            inputs.extend(self.resource(&resource, notes));
        }
        definitions.iter().for_each(|definition| self.calls(definition, &mut inputs));
        for (given, target) in inputs {
            self.arguments(&given, target);
        }
        self.configuration();
        definitions.iter().for_each(|definition| self.reads(definition));
    }

    /// Ties the sites that `find` adds to whatever else has `key`: a name, or the offset of an input.
    fn tied<T>(&mut self, key: impl ToString, find: impl FnOnce(&mut Self) -> T) -> T {
        self.tied_to_all(&[key.to_string()], find)
    }

    pub fn tied_to_all<T>(&mut self, keys: &[String], find: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.draft.sites.len();
        let found = find(self);
        let (file, scope) = (&self.file.path, self.scope.node().span().start);
        for site in &mut self.draft.sites[first..] {
            site.together.extend(keys.iter().map(|key| format!("{file}@{scope} {key}")));
        }
        found
    }

    /// The roots of the entry that `written` names at `spot`, which is rewritten if the entry has another name now.
    fn entry(&mut self, spot: &Spot<'d>, written: &str, is_function: bool) -> Option<Target<'a>> {
        let Tokens { upgrade, old, new, new_kinds } = self.tokens;
        let entry = old.find(written, is_function)?;
        let cause = |what: String| Cause {
            entry: entry.id.clone(),
            path: String::new(),
            kind: crate::migrate::change::Kind::Renamed,
            summary: format!("{} {what}", entry.name()),
        };
        let Some(partner) = upgrade.partner(entry) else {
            match entry.kube.as_ref().and_then(|kube| new_kinds.main(&kube.group, &kube.kind)) {
                Some(successor) => {
                    let message =
                        format!("Make the type {}, with the old one among its `aliases`", new.token(successor));
                    self.draft.manual(
                        spot.span(),
                        Recipe::VersionMoved,
                        cause(format!("moves to {}", successor.id)),
                        message,
                    )
                }
                None => {
                    let message = format!(
                        "The new schema has no such {}. See the release notes for what takes its place",
                        entry.noun()
                    );
                    self.draft.manual(spot.span(), Recipe::Removed, cause("is removed".to_owned()), message)
                }
            };
            return None;
        };
        if new.find(written, is_function).is_none() {
            let token = new.token(partner.entry);
            let is_key = spot.name().ends_with(written);
            let operation = if is_key {
                Operation::Rename(format!("fn::{token}"))
            } else {
                Operation::Become(token.as_str().into())
            };
            let site = self.draft.rewrite(
                spot,
                [operation],
                Recipe::Renamed,
                cause(format!("is renamed to {token}")),
                format!("The token becomes {token}"),
            );
            if !partner.evidence.is_clear() || (!is_function && partner.evidence != Evidence::Alias) {
                site.safety = Safety::Review;
                site.message += ". Check in a preview that it means the same, and that nothing is replaced";
            }
        }
        Some(Target::root(upgrade.between(entry, partner.entry, View::Sdk)))
    }

    /// Returns the map that holds its inputs, or the resource itself if it has none.
    fn resource(&mut self, resource: &Spot<'d>, notes: &mut Vec<Note>) -> Option<(Spot<'d>, Target<'a>)> {
        let token = resource.get("type")?;
        let first = self.draft.sites.len();
        let root = self.tied(resource.name(), |program| program.entry(&token, &token.node().as_str()?, false))?;
        let is_renamed = self.draft.sites.len() > first;
        self.results.insert(resource.name().to_owned(), root.clone());
        let options = resource.get("options");
        for path in options.iter().flat_map(|options| PATH_OPTIONS.into_iter().flat_map(|name| options.items_of(name)))
        {
            self.path(&path, root.clone(), Side::Both);
        }
        if let Some(version) = options.and_then(|options| options.get("version")) {
            let wanted = root.pair.new.entry.package.as_ref().and_then(|package| package.version.as_deref());
            if wanted.is_none_or(|wanted| {
                version.node().text().is_none_or(|own| own.trim_start_matches('v') != wanted.trim_start_matches('v'))
            }) {
                let message =
                    format!("This pins the version of {}; make sure that it is the new one.", root.entry.group());
                notes.push(Note { place: Some((self.file.id, version.span().start)), message });
            }
        }
        if let Some(lookup) = resource.get("get") {
            lookup.get("state").into_iter().for_each(|state| self.value(&state, root.clone(), Side::Output, false));
            return None;
        }
        let given = resource.get("properties").unwrap_or(token);
        if is_renamed {
            // Under its new token the resource is no longer found in the old schema, so all of it moves at once.
            self.renamed.insert(resource.name().to_owned());
            self.tied(resource.name(), |program| program.arguments(&given, root));
            return None;
        }
        Some((given, root))
    }

    /// Finds the calls of provider functions at or below `spot`.
    fn calls(&mut self, spot: &Spot<'d>, inputs: &mut Vec<(Spot<'d>, Target<'a>)>) {
        spot.children().for_each(|child| self.calls(&child, inputs));
        let Some((name, call)) = builtin(spot) else { return };
        let (token, arguments, returned) = match name.as_str() {
            "fn::invoke" => (call.get("function"), call.get("arguments"), call.get("return")),
            _ => (Some(call.clone()), Some(call.clone()), None),
        };
        let Some(token) = token else { return };
        let written = if name == "fn::invoke" {
            token.node().as_str().unwrap_or_default().into_owned()
        } else {
            call.name()[4..].to_owned()
        };
        let variable = self.variables.get(spot.name()).is_some_and(|variable| variable.node().id() == spot.node().id());
        let key = if variable { spot.name().to_owned() } else { spot.span().start.to_string() };
        self.tied(&key, |program| {
            let first = program.draft.sites.len();
            let root = program.entry(&token, &written, true)?;
            let given = arguments.unwrap_or(token);
            if program.draft.sites.len() > first {
                program.arguments(&given, root.clone());
            } else {
                inputs.push((given, root.clone()));
            }
            let result = match &returned {
                Some(returned) => program.path(returned, root, Side::Output)?,
                None => root,
            };
            if program.draft.sites.len() > first {
                program.renamed.insert(key.clone());
            }
            if variable {
                program.results.insert(key.clone(), result);
            } else if result.is_affected(program.tokens.upgrade, Side::Output) {
                let message = "The call's result is used whole, and has another shape now. Put the call in a variable, and read its fields";
                program.draft.manual(call.span(), Recipe::UnfollowedValue, result.change(None).1, message);
            }
            Some(())
        });
    }

    /// Rewrites a property path, and returns where it leads.
    fn path(&mut self, spot: &Spot<'d>, root: Target<'a>, side: Side) -> Option<Target<'a>> {
        let text = spot.node().as_str()?;
        let followed = follow(root, &text, &dotted(&text)?, side);
        self.report(spot, &text, &followed.respell(&text), &followed);
        followed.end
    }

    /// The site for the text `old` at `spot`, whose path was `followed`, if it has one.
    pub fn report(&mut self, spot: &Spot<'d>, old: &str, new: &str, followed: &Followed) {
        let Some((recipe, cause)) = followed.change.clone() else { return };
        let site = match followed.blocked {
            Some(why) => self.draft.manual(spot.span(), recipe, cause, why),
            None => {
                let substitution = Operation::Substitute(old.to_owned(), new.to_owned());
                self.draft.rewrite(spot, [substitution], recipe, cause, format!("{old} becomes {new}"))
            }
        };
        if let Some(at) = spot.node().resolved().source().find(old).map(|at| spot.node().resolved().span().start + at) {
            site.span = at..at + old.len();
        }
        if followed.is_guess && site.safety == Safety::Safe {
            site.safety = Safety::Review;
            site.message += ". Check that the new name means the same";
        }
    }

    /// Each input is migrated on its own, with all that is inside it.
    fn arguments(&mut self, given: &Spot<'d>, mut root: Target<'a>) {
        if is_expression(given.node()) {
            return self.tied(given.span().start, |program| program.value(given, root, Side::Input, true));
        }
        for member in given.members() {
            let Some(field) = root.pair.field(member.name(), Side::Input) else { continue };
            self.inputs.insert(member.span().start.to_string());
            self.tied(member.span().start, |program| {
                let mut values = Self::values(Side::Input, true);
                values.member(program.draft, &member, &mut root, field);
                program.expressions(values.expressions);
            });
        }
        Self::values(Side::Input, true).demand(self.draft, given, &root);
    }

    fn values(side: Side, judges: bool) -> Values<'a, 'd> {
        let values = Values::new(side, is_expression);
        if judges { values.judging() } else { values }
    }

    pub fn value(&mut self, spot: &Spot<'d>, mut target: Target<'a>, side: Side, judges: bool) {
        let mut values = Self::values(side, judges);
        values.value(self.draft, spot, &mut target);
        self.expressions(values.expressions);
    }

    fn expressions(&mut self, expressions: Vec<(Spot<'d>, Target<'a>)>) {
        for (spot, target) in expressions {
            match builtin(&spot) {
                Some((name, inner)) if name == "fn::secret" || name == "fn::unsecret" => {
                    self.value(&inner, target, Side::Input, true)
                }
                _ if whole_reference(spot.node()).is_some() => self.given_reference(&spot, target),
                _ if target.is_affected(self.tokens.upgrade, Side::Input) => self.given_unknown(&spot, &target, None),
                _ => {}
            }
        }
    }

    /// `provider:setting` under `config`, in a project's file or a stack's.
    fn configuration(&mut self) {
        for setting in self.scope.members_of("config") {
            let Some((package, name)) = setting.name().split_once(':') else { continue };
            let provider = self.tokens.old.find(&format!("pulumi:providers:{package}"), false);
            let Some(root) = provider.and_then(|old| self.tokens.upgrade.pair(old, View::Sdk)).map(Target::root) else {
                continue;
            };
            let Some(field) = root.pair.field(name, Side::Input) else { continue };
            let target = root
                .below(field.old.map(|old| crate::schema::Step::Field(old.name)), field.values().unwrap_or(root.pair));
            let value = setting.get("value").or_else(|| setting.get("default")).unwrap_or(setting.clone());
            // A scalar is text to a stack's configuration, whatever its type.
            let is_text = target.pair.old.kind().is_scalar() && target.pair.new.kind().is_scalar();
            let is_hidden = value.node().get("secure").is_some()
                || (value.node().kind() == Kind::String && !target.pair.old.kind().is_scalar());
            self.tied(setting.span().start, |program| {
                if field.new.is_none() {
                    program.draft.manual(
                        setting.span(),
                        Recipe::Removed,
                        target.cause("is removed"),
                        "The provider has no such setting now. Take it out",
                    );
                    return;
                } else if is_hidden && !is_text && target.is_affected(program.tokens.upgrade, Side::Input) {
                    let message = "The setting is encrypted or written as text. Set it again, in its new shape";
                    program.draft.manual(setting.span(), Recipe::UnfollowedValue, target.change(None).1, message);
                } else if !is_text {
                    program.value(&value, target.clone(), Side::Input, true);
                }
                if let Some(new) = field.renamed_to() {
                    let ((recipe, cause), key) = (target.change(Some(new)), format!("{package}:{new}"));
                    let site = program.draft.rewrite(
                        &setting,
                        [Operation::Rename(key.clone())],
                        recipe,
                        cause,
                        format!("The key becomes `{key}`"),
                    );
                    site.safety = if field.is_clear() { Safety::Safe } else { Safety::Review };
                }
            });
        }
    }
}
