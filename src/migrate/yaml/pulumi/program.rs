//! One program or component: its resources and calls, and the values that they are given.

use rustc_hash::{FxHashMap, FxHashSet};

use super::references::whole_reference;
use super::tokens::Tokens;
use crate::diff::View;
use crate::doc::{self, Node, NodeId};
use crate::migrate::change::path::{Followed, dotted};
use crate::migrate::change::{FieldChange, Kind, Typing, ValueChange};
use crate::migrate::yaml::arrivals::Hop;
use crate::migrate::yaml::slot::{is_optional, way_of};
use crate::migrate::yaml::{Draft, Operation, Slot, Spot, Values, block_recoding, follow, mention_deprecation};
use crate::migrate::{Note, Recipe, Site, SourceFile};
use crate::schema::{RETURN_VALUE, Side};

/// The options that list property paths.
const PATH_OPTIONS: [&str; 4] = ["ignoreChanges", "replaceOnChanges", "additionalSecretOutputs", "hideDiffs"];

pub struct Program<'p, 'a, 'd> {
    pub tokens: &'a Tokens<'a>,
    file: &'d SourceFile,
    pub scope: &'p Spot<'d>,
    pub draft: &'p mut Draft<'d>,
    pub variables: FxHashMap<String, Spot<'d>>,
    /// What each resource, and each variable that holds a call, gives.
    pub results: FxHashMap<String, Slot<'a>>,
    /// The names whose definition is rewritten so that the old schema no longer finds it. Their readers go with it.
    pub renamed: FxHashSet<String>,
    /// The offsets of the inputs that were walked.
    pub inputs: FxHashSet<String>,
    /// How often each name is referred to.
    pub uses: FxHashMap<String, usize>,
    /// The whole references that are given to inputs, each with its input.
    pub given: FxHashMap<NodeId, Slot<'a>>,
    /// The inputs that are left out and have another default now.
    defaulted: Vec<(Spot<'d>, FieldChange<'a>)>,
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

fn values_below<'a, 'd>(root: &ValueChange<'a>) -> Values<'a, 'd> {
    let mut values = Values::new(root, is_expression);
    values.validates = true;
    values.escape = |text| text.replace('$', "$$");
    values
}

impl<'p, 'a, 'd> Program<'p, 'a, 'd> {
    pub fn new(tokens: &'a Tokens<'a>, file: &'d SourceFile, scope: &'p Spot<'d>, draft: &'p mut Draft<'d>) -> Self {
        let variables = scope.members_of("variables").map(|variable| (variable.name().to_owned(), variable)).collect();
        let (results, renamed, inputs, uses, given, defaulted, depth) = Default::default();
        Self { tokens, file, scope, draft, variables, results, renamed, inputs, uses, given, defaulted, depth }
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
        inputs.iter().for_each(|(given, root)| self.arguments(given, root));
        self.configuration();
        definitions.iter().for_each(|definition| self.reads(definition));
        for (map, field) in self.defaulted {
            Values::report_default(self.draft, &map, &field, notes);
        }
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

    /// Ties the sites of one deprecation in one resource, so that an ignored path goes with its input.
    fn deprecations_of(&mut self, resource: &Spot<'d>, find: impl FnOnce(&mut Self)) {
        let first = self.draft.sites.len();
        find(self);
        for site in self.draft.sites[first..].iter_mut().filter(|site| site.cause.kind == Kind::Deprecated) {
            site.together.push(format!("{}@{} {}", self.file.path, resource.span().start, site.cause.path));
        }
    }

    /// Returns the map that holds its inputs, or its type if it has none, with the schema of those.
    fn resource(&mut self, resource: &Spot<'d>, notes: &mut Vec<Note>) -> Option<(Spot<'d>, ValueChange<'a>)> {
        let token = resource.get("type")?;
        let first = self.draft.sites.len();
        let change = self.tied(resource.name(), |program| program.entry(&token, &token.node().as_str()?, false))?;
        let is_renamed = self.draft.sites.len() > first;
        let [inputs, outputs, paths] =
            [Side::Input, Side::Output, Side::Both].map(|side| change.root(View::Sdk, side, Typing::Data));
        let (inputs, outputs, paths) = (inputs?, outputs?, paths?);
        self.results.insert(resource.name().to_owned(), outputs.clone().into());
        // Under its new token the resource is no longer found in the old schema, so all of it moves at once.
        let keys = Vec::from_iter(is_renamed.then(|| resource.name().to_owned()));
        self.renamed.extend(keys.clone());
        self.tied_to_all(&keys, |program| {
            if let Some(options) = resource.get("options") {
                program.deprecations_of(resource, |program| program.options(&options, &paths, notes));
            }
            if let Some(lookup) = resource.get("get") {
                let mut values = Values::new(&outputs, is_expression);
                values.value(program.draft, &lookup.get("state")?, &outputs.into());
                program.expressions(values.expressions);
                return None;
            }
            let given = resource.get("properties").unwrap_or(token);
            if is_renamed {
                program.arguments(&given, &inputs);
                return None;
            }
            Some((given, inputs))
        })
    }

    fn options(&mut self, options: &Spot<'d>, root: &ValueChange<'a>, notes: &mut Vec<Note>) {
        for path in PATH_OPTIONS.into_iter().flat_map(|name| options.items_of(name)) {
            self.path(&path, root.clone(), |_, _| {});
        }
        let Some(pin) = options.get("version") else { return };
        let new = root.pair.new.entry.package.as_ref().and_then(|package| package.version.as_deref());
        let pinned = pin.node().text().unwrap_or_default();
        if new.is_none_or(|new| new.trim_start_matches('v') != pinned.trim_start_matches('v')) {
            let message = format!("This pins the version of {}; make sure that it is the new one.", root.entry.group());
            notes.push(Note { place: Some((self.file.id, pin.span().start)), message });
        }
    }

    /// Finds the calls of provider functions at or below `spot`, and adds their arguments to `inputs`.
    fn calls(&mut self, spot: &Spot<'d>, inputs: &mut Vec<(Spot<'d>, ValueChange<'a>)>) {
        spot.children().for_each(|child| self.calls(&child, inputs));
        let Some((name, call)) = builtin(spot) else { return };
        let (token, written, arguments, returned) = if name == "fn::invoke" {
            let Some(token) = call.get("function") else { return };
            let written = token.node().as_str().unwrap_or_default().into_owned();
            (token, written, call.get("arguments"), call.get("return"))
        } else {
            (call.clone(), call.name()["fn::".len()..].to_owned(), Some(call.clone()), None)
        };
        let is_variable = self.is_variable(spot);
        let key = if is_variable { spot.name().to_owned() } else { spot.span().start.to_string() };
        self.tied(&key, |program| {
            let first = program.draft.sites.len();
            let change = program.entry(&token, &written, true)?;
            let root = |side| change.root(View::Sdk, side, Typing::Data);
            let given = arguments.unwrap_or(token);
            if program.draft.sites.len() > first {
                program.arguments(&given, &root(Side::Input)?);
            } else {
                inputs.push((given, root(Side::Input)?));
            }
            let result = program.result(&call, returned.as_ref(), root(Side::Output)?)?;
            if program.draft.sites.len() > first {
                program.renamed.insert(key.clone());
            }
            if is_variable {
                program.results.insert(key.clone(), result);
            } else if result.value.is_affected() {
                let message = "The call's result is used whole, and has another shape now. Put the call in a variable, and read its fields.";
                program.draft.unfollowed(call.span(), result.cause(), message);
            }
            Some(())
        });
    }

    /// What a call gives: the output that it names after `return`, its plain result, or all of its outputs.
    fn result(&mut self, call: &Spot<'d>, returned: Option<&Spot<'d>>, outputs: ValueChange<'a>) -> Option<Slot<'a>> {
        match (returned, outputs.field(RETURN_VALUE)) {
            (Some(returned), _) => self.path(returned, outputs, |followed, text| {
                block_recoding(followed);
                if followed.respell(text).contains(['.', '[']) && followed.cause.is_some() {
                    let why = "`return` takes one name, and the value is deeper now. Put the call in a variable, and read it from there.";
                    followed.blocked.get_or_insert(why.to_owned());
                }
            }),
            (None, Some(plain)) if plain.is_removed() => {
                let message = "The function no longer gives a plain value. Name the output to take, after `return`.";
                self.draft.manual(call.span(), plain.cause(), message).recipe = Recipe::TypeChanged;
                None
            }
            (None, Some(plain)) => Some(plain.into()),
            (None, None) => Some(outputs.into()),
        }
    }

    pub fn is_variable(&self, spot: &Spot<'d>) -> bool {
        self.variables.get(spot.name()).is_some_and(|variable| variable.node().id() == spot.node().id())
    }

    /// Rewrites a property path, unless `vet` blocks it, and returns where it leads.
    fn path(
        &mut self,
        spot: &Spot<'d>,
        root: ValueChange<'a>,
        vet: impl FnOnce(&mut Followed, &str),
    ) -> Option<Slot<'a>> {
        let text = spot.node().as_str()?;
        let mut followed = follow(root, &text, &dotted(&text)?);
        vet(&mut followed, &text);
        self.report(spot, &text, &followed.respell(&text), &followed);
        Slot::at_end(&followed)
    }

    /// The site for the text `old` at `spot`, whose path was `followed`, if it has one.
    pub fn report(&mut self, spot: &Spot<'d>, old: &str, new: &str, followed: &Followed) -> Option<&mut Site> {
        mention_deprecation(self.draft, spot, followed);
        let cause = followed.cause.clone()?;
        let site = match &followed.blocked {
            Some(why) => self.draft.manual(spot.span(), cause, why),
            // Safe where every name on the way is the old one, its plural or another spelling of it.
            None => {
                let substitution = Operation::Substitute(old.to_owned(), new.to_owned());
                self.draft.rewrite(spot, [substitution], cause, format!("{old} becomes {new}."), followed.doubt.clone())
            }
        };
        let string = spot.node().resolved();
        if let Some(at) = string.source().find(old).map(|at| string.span().start + at) {
            site.span = at..at + old.len();
        }
        Some(site)
    }

    /// Each input is migrated on its own, with all that is inside it.
    fn arguments(&mut self, given: &Spot<'d>, root: &ValueChange<'a>) {
        if is_expression(given.node()) {
            return self.tied(given.span().start, |program| program.value(given, &root.clone().into()));
        }
        let owner = given.parent().unwrap_or(given);
        let mut values = values_below(root);
        values.objects.push((given.clone(), root.clone()));
        let is_new_type = root.pair.old.entry.id != root.pair.new.entry.id;
        let mut absent = Vec::new();
        self.deprecations_of(owner, |program| {
            for (field, member) in given.members().filter_map(|member| Some((root.field(member.name())?, member))) {
                let key = member.span().start.to_string();
                // A suggestion needs review, so it is not made where it would hold a needed change back.
                let is_free = is_optional(&field) || (field.kind().is_none() && !field.value.is_affected());
                values.follows_deprecations = if is_new_type { root.deprecation().is_some() } else { is_free };
                program.inputs.extend((!is_free).then(|| key.clone()));
                program.tied(&key, |program| {
                    values.member(program.draft, &member, &field);
                    program.expressions(std::mem::take(&mut values.expressions));
                });
                absent.push((key, std::mem::take(&mut values.absent)));
            }
        });
        for (key, absent) in absent {
            values.absent = absent;
            self.tied(key, |program| values.settle_absent(program.draft));
        }
        match given.name() {
            "type" => values.note_absent(owner, &[Hop::key("properties")], root),
            "function" => values.note_absent(owner, &[Hop::key("arguments")], root),
            _ => values.note_absent(given, &[], root),
        }
        values.settle_absent(self.draft);
        self.defaulted.append(&mut values.defaulted);
    }

    pub fn value(&mut self, spot: &Spot<'d>, slot: &Slot<'a>) {
        self.walk(&slot.value, |values, draft| values.value(draft, spot, slot));
    }

    /// Walks something at or below `root`, and follows the expressions in it.
    fn walk(&mut self, root: &ValueChange<'a>, visit: impl FnOnce(&mut Values<'a, 'd>, &mut Draft<'d>)) {
        let mut values = values_below(root);
        values.follows_deprecations = root.deprecation().is_some();
        visit(&mut values, self.draft);
        values.settle_absent(self.draft);
        self.defaulted.append(&mut values.defaulted);
        self.expressions(values.expressions);
    }

    fn expressions(&mut self, expressions: Vec<(Spot<'d>, Slot<'a>)>) {
        for (spot, slot) in expressions {
            match builtin(&spot) {
                Some((name, inner)) if name == "fn::secret" || name == "fn::unsecret" => self.value(&inner, &slot),
                _ if whole_reference(spot.node()).is_some() => self.given_reference(&spot, slot),
                _ if slot.is_affected_on(Side::Input) => self.given_unknown(&spot, &slot, None),
                _ => {}
            }
        }
    }

    /// `provider:setting` under `config`, in a project's file or a stack's.
    fn configuration(&mut self) {
        let Tokens { upgrade, old, .. } = self.tokens;
        for setting in self.scope.members_of("config") {
            let Some((package, name)) = setting.name().split_once(':') else { continue };
            let provider = old.find(&format!("pulumi:providers:{package}"), false);
            let Some(pair) = provider.and_then(|provider| upgrade.pair(provider, View::Sdk)) else { continue };
            let Some(field) = ValueChange::of_entry(upgrade, pair, Side::Input, Typing::Data).field(name) else {
                continue;
            };
            self.tied(setting.span().start, |program| program.setting(&setting, &field));
        }
    }

    fn setting(&mut self, setting: &Spot<'d>, field: &FieldChange<'a>) {
        let wrapped = setting.get("value").or_else(|| setting.get("default"));
        let value = wrapped.as_ref().unwrap_or(setting);
        let [was_scalar, is_scalar] = [field.value.pair.old, field.value.pair.new].map(|it| it.kind().is_scalar());
        let is_hidden =
            value.node().get("secure").is_some() || (value.node().kind() == doc::Kind::String && !was_scalar);
        // A scalar is text to a stack's configuration, whatever its type.
        let is_same_text = was_scalar && is_scalar && (is_hidden || field.value.conversion().is_some());
        let mut values = values_below(&field.value);
        values.follows_deprecations = true;
        let is_recoded = way_of(field).is_some() && wrapped.is_none() && !is_hidden;
        if (field.is_removed() || is_same_text) && !is_recoded {
            return values.key(self.draft, setting, field);
        }
        if is_hidden && field.value.is_affected() {
            let message = "The setting is encrypted or written as text. Set it again, in its new shape.";
            self.draft.unfollowed(setting.span(), field.cause(), message);
        } else if let Some(value) = &wrapped {
            self.value(value, &field.clone().into());
            values.key(self.draft, setting, field);
        } else {
            self.walk(&field.value, |values, draft| {
                values.follows_deprecations = is_optional(field);
                values.member(draft, setting, field);
            });
        }
    }
}
