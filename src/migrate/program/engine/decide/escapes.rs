//! Values that get out of sight, or are used whole.

use rustc_hash::FxHashMap;

use super::Decider;
use crate::migrate::program::engine::flow::{Base, Escape, Origin, Part, Usage, Value, Values};
use crate::migrate::program::engine::surface::{Form, ShapeId};
use crate::migrate::program::model::{Exported, Kind, Meaning, NodeId};
use crate::migrate::{Cause, Recipe};
use crate::schema::Family;

#[rustfmt::skip]
const RESOURCE_OPTIONS: [&str; 20] = [
    "additionalSecretOutputs", "aliases", "customTimeouts", "deleteBeforeReplace", "deletedWith", "dependsOn",
    "hideDiffs", "hooks", "ignoreChanges", "import", "parent", "pluginDownloadURL", "protect", "provider", "providers",
    "replaceOnChanges", "retainOnDelete", "transformations", "transforms", "version",
];

/// For each container that was looked into, the first changed type inside it.
type Found = FxHashMap<(Origin, Escape), Option<ShapeId>>;

impl Decider<'_> {
    pub(super) fn follow_escapes(&mut self) {
        let mut found = Found::default();
        let mut escapes: Vec<_> = std::mem::take(&mut self.flow.facts.escapes).into_iter().collect();
        escapes.extend(self.stack_outputs());
        for ((node, how), values) in escapes {
            self.let_out(node, how, &values, &mut found);
        }
        for call in std::mem::take(&mut self.flow.facts.unmatched) {
            self.report_unmatched(call);
        }
        for call in std::mem::take(&mut self.flow.facts.untyped) {
            self.report_untyped(call);
        }
    }

    /// What the files that nothing imports export, since any of them may be the one that Pulumi runs.
    fn stack_outputs(&mut self) -> Vec<((NodeId, Escape), Values)> {
        let (program, mut outputs) = (self.program, Vec::new());
        for &export in program
            .own_modules()
            .flat_map(|(_, module)| &module.exports)
            .filter(|_| !program.conventions.exports_globals)
        {
            let Kind::Export(exported, value) = *program.kind(export) else { continue };
            let is_import = program.conventions.is_class_based && !matches!(exported, Exported::Named(_));
            if is_import || self.flow.facts.imported.contains(&program.unit_of(export)) {
                continue;
            }
            let mut values = self.flow.values(value);
            for exported_value in values.clone().iter() {
                let inner = match (exported_value.origin, exported) {
                    (Origin::Function(main), Exported::Whole | Exported::Default) => self.flow.returns(main),
                    (Origin::Unit(unit), _) => self.flow.exported_values(unit),
                    _ => continue,
                };
                values = values.union(&inner);
            }
            let data = values
                .iter()
                .filter(|value| !matches!(value.origin, Origin::Symbol(_) | Origin::Library(_) | Origin::Function(_)));
            outputs.push(((value, Escape::Exported), data.copied().collect()));
        }
        outputs
    }

    pub(super) fn let_out(&mut self, node: NodeId, how: Escape, values: &Values, found: &mut Found) {
        let changed: Vec<ShapeId> =
            values.iter().filter_map(|&value| self.changed_inside(node, how, value, found)).collect();
        let problem = match how {
            Escape::Unknown | Escape::Package => "goes to code that is not read",
            Escape::Exported => "is exported whole, so the stack's outputs change with it",
            Escape::Serialised => "is serialised whole, so the text changes with it",
            Escape::Compared => "is compared or searched as a whole",
            Escape::Opened | Escape::Operand => "is read by keys that the source does not show",
        };
        if let Some(&shape) = changed.first() {
            self.unfollowed(node, shape, &format!("{} {problem}", self.quoted(node)));
        }
        for value in values.iter().filter(|_| how == Escape::Opened && self.flow.surface.is_upgrade) {
            if let Some(path) =
                self.flow.path_of(value.origin).filter(|path| self.flow.surface.family_at(path).is_some())
            {
                let cause = Cause::of_upgrade(package_of(&path));
                let message = "The member of the SDK that is meant here is computed. Check its uses against `schemaview diff` by hand.";
                self.sites.push(self.site(node, Recipe::UnfollowedValue, cause, message));
            }
        }
    }

    /// Notes that `value` and all in it get out at `node`, and gives the first type among them that changed.
    fn changed_inside(&mut self, node: NodeId, how: Escape, value: Value, found: &mut Found) -> Option<ShapeId> {
        let is_deep = !matches!(how, Escape::Opened | Escape::Operand);
        let shape = match value.origin {
            Origin::Sdk(sdk) => {
                self.flow
                    .facts
                    .usages
                    .extend(sdk.read.filter(|_| how != Escape::Opened).map(|read| (read, Usage::Typed)));
                let is_resource = self.flow.surface.is_resource(sdk.shape);
                let is_reference = match how {
                    Escape::Package | Escape::Compared => is_resource,
                    // Nothing but Pulumi has a use for a provider, or for the module with its settings.
                    Escape::Unknown => self.flow.surface.is_provider(sdk.shape) || self.holds_references(value),
                    _ => false,
                };
                let shows_keys = is_deep
                    || (how == Escape::Opened
                        && !matches!(self.flow.surface.form(sdk.shape), Form::List(_) | Form::Map(_)));
                Some(sdk.shape).filter(|_| shows_keys && !is_reference)
            }
            Origin::Symbol(symbol) if matches!(how, Escape::Unknown | Escape::Package) && self.goes_with_data(node) => {
                let symbol = self.flow.surface.symbol(symbol);
                let shapes = [symbol.inputs, symbol.outputs];
                let makes_values = matches!(symbol.meaning, Meaning::Resource | Meaning::Function(_));
                shapes.into_iter().flatten().find(|&shape| makes_values && self.flow.surface.is_affected(shape))
            }
            // A class without a name is made where it stands, and whoever has it calls its methods.
            Origin::Class(class) if is_deep && matches!(self.program.parent_kind(class), Some(Kind::Opaque(_))) => {
                let methods = self.flow.members(class).into_iter().filter_map(|it| self.flow.method_in(it));
                let methods: Vec<Value> = methods.map(|method| Origin::Function(method).into()).collect();
                return methods.into_iter().find_map(|method| self.changed_inside(node, how, method, found));
            }
            Origin::Record(made) if !is_deep => {
                if how == Escape::Opened {
                    self.share_with_sources(made, node);
                }
                None
            }
            Origin::List(_)
            | Origin::Record(_)
            | Origin::Pair(_)
            | Origin::Zipped(_)
            | Origin::Instance(_)
            | Origin::Function(_)
                if is_deep =>
            {
                if let Some(&known) = found.get(&(value.origin, how)) {
                    return known;
                }
                found.insert((value.origin, how), None);
                let inner = self.inside(node, how, value);
                // A component holds its children as references.
                let is_component = matches!(value.origin, Origin::Instance(_)) && how == Escape::Exported;
                let inner_how = if is_component || self.holds_references(value) { Escape::Package } else { how };
                let changed: Vec<_> =
                    inner.iter().filter_map(|&inner| self.changed_inside(node, inner_how, inner, found)).collect();
                found.insert((value.origin, how), changed.first().copied());
                return changed.first().copied();
            }
            _ => None,
        };
        shape.filter(|&shape| self.flow.surface.is_affected(shape))
    }

    /// Whether `node` is an argument beside a record, a keyword or a callback, which may be the inputs of what it names.
    fn goes_with_data(&self, node: NodeId) -> bool {
        let arguments = self.program.parent(node).map_or(&[][..], |call| self.program.arguments(call));
        let is_data = |value: &Value| matches!(value.origin, Origin::Record(_) | Origin::Function(_));
        let is_keyword = |argument| matches!(self.program.kind(argument), Kind::Entry { .. } | Kind::SpreadEntries(_));
        arguments.iter().any(|&argument| is_keyword(argument) || self.flow.values(argument).iter().any(is_data))
    }

    /// Whether the resources in `value` are only references: by its type, or since it is a record of resource options.
    fn holds_references(&mut self, value: Value) -> bool {
        if self.flow.innermost_type(value).is_some_and(|ty| self.flow.declared(ty).base == Base::Reference) {
            return true;
        }
        let Origin::Record(record) = value.origin else { return false };
        let adapter = self.program.adapter;
        let is_option = |key: &str| RESOURCE_OPTIONS.iter().any(|&name| name == key || adapter.property(name) == key);
        let parts = self.flow.parts(record).into_iter();
        let keys: Vec<&str> =
            parts.filter_map(|(part, _)| if let Part::Entry { key, .. } = part { Some(key) } else { None }).collect();
        !keys.is_empty() && keys.into_iter().all(is_option)
    }

    fn inside(&mut self, node: NodeId, how: Escape, value: Value) -> Values {
        match value.origin {
            Origin::Function(function) if matches!(how, Escape::Unknown | Escape::Package) => {
                self.flow.returns(function)
            }
            Origin::Function(_) => Values::None,
            Origin::Instance(class) => self.flow.field_values(class),
            Origin::Record(made) => {
                self.shared.entry(made).or_insert(node);
                let parts = self.flow.parts(made).into_iter().filter_map(|(part, _)| match part {
                    Part::Entry { value, .. } | Part::Computed { value, .. } | Part::Spread(value) => Some(value),
                    _ => None,
                });
                parts.collect::<Vec<_>>().into_iter().flat_map(|part| self.flow.values(part).to_vec()).collect()
            }
            origin => {
                if let Origin::List(made) = origin {
                    self.shared.entry(made).or_insert(node);
                    self.exposed.extend((how == Escape::Unknown).then_some(made));
                }
                self.flow.elements(&value.into())
            }
        }
    }

    /// The keys of `record` are looked at, and so are those of the records that are spread into it.
    fn share_with_sources(&mut self, record: NodeId, node: NodeId) {
        if self.shared.contains_key(&record) {
            return;
        }
        self.shared.insert(record, node);
        for (part, _) in self.flow.parts(record) {
            let Part::Spread(source) = part else { continue };
            for value in self.flow.values(source).iter() {
                if let Origin::Record(inner) = value.origin {
                    self.share_with_sources(inner, node);
                }
            }
        }
    }

    /// `call` makes something of a class that is not known. With a name and untyped inputs, that may be a resource.
    fn report_untyped(&mut self, call: NodeId) {
        let inputs = self.program.positional(call).nth(self.program.conventions.inputs_position);
        let is_untyped = |node| self.flow.values(node).iter().any(|it| matches!(it.origin, Origin::Record(_)));
        if let Some(package) = self.flow.surface.upgraded_package().filter(|_| inputs.is_some_and(is_untyped)) {
            let message = "The source does not show which class this makes. Write it after `new`, and run this again.";
            self.sites.push(self.site(call, Recipe::UnfollowedValue, Cause::of_upgrade(package), message));
        }
    }

    /// A Terraform dump does not say what a published SDK calls each resource.
    fn report_unmatched(&mut self, call: NodeId) {
        let Kind::Call { callee, .. } = *self.program.kind(call) else { return };
        let paths: Vec<_> =
            self.flow.values(callee).iter().filter_map(|value| self.flow.path_of(value.origin)).collect();
        let Some(path) = paths.iter().find(|path| self.flow.surface.family_at(path) == Some(Family::Terraform)) else {
            return;
        };
        if self.flow.surface.is_upgrade {
            let package = package_of(path);
            let cause = Cause::of_upgrade(package);
            let message = format!(
                "{} matches nothing in the Terraform schema. Pass the Pulumi schemas instead, as in `--to pulumi:{package}@VERSION`.",
                self.quoted(callee)
            );
            self.sites.push(self.site(callee, Recipe::UnfollowedValue, cause, message));
        }
    }
}

/// The package in the dotted `path` of a library.
fn package_of(path: &str) -> &str {
    path.trim_start_matches('@').split('.').next().unwrap_or_default()
}
