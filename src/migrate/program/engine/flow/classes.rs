//! The program's own classes. All instances of one class share their fields.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Denoted;
use super::{Base, Cell, Flow, Found, Origin, TypeId, Values};
use crate::migrate::program::model::{Kind, NodeId, Role, Timing};

#[derive(Default)]
pub(super) struct Classes<'a> {
    /// The `Field` nodes of each class, in order.
    members: FxHashMap<NodeId, Vec<NodeId>>,
    declarations: FxHashMap<(NodeId, &'a str), NodeId>,
    /// Each class's names with whether they are methods. One name may be a method and a field.
    kinds: FxHashSet<(NodeId, &'a str, bool)>,
    bases: FxHashMap<NodeId, Vec<NodeId>>,
    derived: FxHashMap<NodeId, Vec<NodeId>>,
    families: FxHashMap<NodeId, Rc<[NodeId]>>,
    /// The names of all members that anything is assigned to.
    assigned: FxHashSet<&'a str>,
    stored: FxHashMap<NodeId, Vec<&'a str>>,
}

impl<'a> Classes<'a> {
    pub(super) fn note_assigned(&mut self, name: &'a str) {
        self.assigned.insert(name);
    }
}

/// `start`, then all that `links` lead to from it.
fn closure(start: NodeId, links: &FxHashMap<NodeId, Vec<NodeId>>) -> Vec<NodeId> {
    let (mut found, mut seen, mut next) = (vec![start], FxHashSet::from_iter([start]), 0);
    while let Some(class) = found.get(next) {
        found.extend(links.get(class).into_iter().flatten().filter(|&&linked| seen.insert(linked)));
        next += 1;
    }
    found
}

impl<'a> Flow<'a> {
    pub(super) fn index_class(&mut self, node: NodeId) {
        let program = self.program;
        let (Kind::Class { members, .. } | Kind::Extension { members, .. }) = program.kind(node) else { return };
        let Some(class) = self.class_of(node) else { return };
        self.classes.members.entry(class).or_default().extend(members);
        for &member in members {
            let (Some(name), is_method) = (program.key(member), self.method_in(member).is_some()) else { continue };
            self.classes.kinds.insert((class, name, is_method));
            if !is_method || !self.classes.kinds.contains(&(class, name, false)) {
                self.classes.declarations.insert((class, name), member);
            }
        }
        let Kind::Class { bases, .. } = program.kind(node) else { return };
        self.classes.bases.entry(class).or_default().extend(program.other_parts(class));
        for &base in bases {
            let base = self.type_of(base);
            if let Base::Class(base) = self.declared(base).base {
                self.classes.bases.entry(class).or_default().push(base);
                self.classes.derived.entry(base).or_default().push(class);
            }
        }
    }

    fn class_of(&mut self, node: NodeId) -> Option<NodeId> {
        match self.program.kind(node) {
            Kind::Class { .. } => Some(node),
            Kind::Extension { class, .. } => match self.denote(*class) {
                Denoted::Node(class) => Some(class),
                Denoted::Outside(_) => None,
            },
            _ => None,
        }
    }

    pub(super) fn class_around(&mut self, node: NodeId) -> Option<NodeId> {
        self.program.ancestors(node).find_map(|outer| self.class_of(outer))
    }

    pub(super) fn this(&mut self, node: NodeId) -> Values {
        let program = self.program;
        let is_method = |outer: &NodeId| {
            matches!(program.kind(*outer), Kind::Function(_))
                && matches!(program.parent_kind(*outer), Some(Kind::Entry { .. }))
        };
        let record = || program.ancestors(node).find(is_method).and_then(|method| program.ancestors(method).nth(1));
        self.class_around(node)
            .map(Origin::Instance)
            .or_else(|| record().map(Origin::Record))
            .unwrap_or(Origin::Unknown)
            .into()
    }

    pub(super) fn bases_around(&mut self, node: NodeId) -> Values {
        self.class_around(node).map(|class| self.bases_of(class)).unwrap_or_default()
    }

    pub(super) fn bases_of(&mut self, class: NodeId) -> Values {
        let Kind::Class { bases, .. } = self.program.kind(class) else { return Values::None };
        // The others are interfaces.
        let most = if self.program.conventions.is_class_based { 1 } else { bases.len() };
        bases.iter().take(most).fold(Values::None, |all, &base| all.union(&self.follow(base)))
    }

    /// The class, its bases and what derives from it: an instance of it may have the fields of any.
    pub(super) fn family(&mut self, class: NodeId) -> Rc<[NodeId]> {
        let Classes { families, bases, derived, .. } = &mut self.classes;
        let gather = || closure(class, bases).into_iter().chain(closure(class, derived).into_iter().skip(1)).collect();
        Rc::clone(families.entry(class).or_insert_with(gather))
    }

    pub fn members(&self, class: NodeId) -> Vec<NodeId> {
        self.classes.members.get(&class).cloned().unwrap_or_default()
    }

    pub(super) fn declaration(&self, class: NodeId, name: &'a str) -> Option<NodeId> {
        self.classes.declarations.get(&(class, name)).copied()
    }

    pub(super) fn declares(&mut self, class: NodeId, name: &'a str) -> bool {
        self.family(class).iter().any(|&relative| self.declaration(relative, name).is_some())
    }

    /// What each class with a field `name` gives it at first, where that is written beside the field.
    pub fn initial_values(&self, name: &'a str) -> Vec<Option<NodeId>> {
        let owners = self.classes.declarations.keys().filter(|&&(_, own)| own == name);
        owners.map(|&(class, _)| self.initial_value(class, name)).collect()
    }

    /// The values of `node`, if it is the declaration of a field.
    pub(super) fn static_field(&mut self, node: NodeId) -> Option<Values> {
        let Kind::Field { name, .. } = *self.program.kind(node) else { return None };
        let class = self.class_around(node)?;
        self.field(class, self.program.slice(node, name))
    }

    /// The field that the accessor `name` reads, which a tool adds when the class is compiled: `getPort` for `port`.
    pub(super) fn generated_getter(&mut self, class: NodeId, name: &str) -> Option<Values> {
        let wanted = name.strip_prefix("get").filter(|_| self.program.conventions.has_accessors)?;
        let members = self.family(class).iter().flat_map(|&relative| self.members(relative)).collect::<Vec<_>>();
        let field =
            members.into_iter().filter_map(|it| self.program.key(it)).find(|it| it.eq_ignore_ascii_case(wanted));
        self.field(class, field?)
    }

    /// Where a method and a field may have one name, whether the read under way means the method.
    fn means_method(&mut self, class: NodeId, name: &'a str) -> Option<bool> {
        let family = self.family(class);
        let has = |is_method| family.iter().any(|&it| self.classes.kinds.contains(&(it, name, is_method)));
        let is_both = self.program.conventions.has_accessors && has(true) && has(false);
        let read = self.read_at.filter(|_| is_both)?;
        Some(self.program.call_of(read).is_some() || self.program.text(read).contains("::"))
    }

    pub fn field_type(&mut self, class: NodeId, name: &'a str) -> Option<TypeId> {
        let Kind::Field { ty, .. } = self.program.kind(self.declaration(class, name)?) else { return None };
        ty.map(|ty| self.type_of(ty))
    }

    pub fn method_in(&self, member: NodeId) -> Option<NodeId> {
        let Kind::Field { value, .. } = self.program.kind(member) else { return None };
        value.filter(|&value| self.program.function(value).is_some())
    }

    /// Whether the class makes its fields itself, as opposed to describing data.
    pub(super) fn has_code(&self, class: NodeId) -> bool {
        !self.constructors(class).is_empty()
    }

    /// Its own, or the nearest that it inherits.
    pub(super) fn constructors(&self, class: NodeId) -> Vec<NodeId> {
        let own = |class| {
            let methods = self.members(class).into_iter().filter_map(|member| self.method_in(member));
            methods.filter(|&method| self.role_of(method) == Some(Role::Constructor)).collect::<Vec<_>>()
        };
        closure(class, &self.classes.bases).into_iter().map(own).find(|found| !found.is_empty()).unwrap_or_default()
    }

    fn role_of(&self, function: NodeId) -> Option<Role> {
        self.program.function(function).map(|function| function.role)
    }

    /// `None` if nothing in the program gives the class such a field.
    pub(super) fn field(&mut self, class: NodeId, name: &'a str) -> Option<Values> {
        self.hits.push(Found::Other);
        let (mut found, mut is_known) = (Vec::<super::Value>::new(), self.classes.assigned.contains(name));
        for &relative in self.family(class).iter() {
            is_known |= self.declaration(relative, name).is_some();
            let mut values = self.solver.read(Cell::Field(relative, name));
            // A field of one of the SDK's types has that type, whatever fills it.
            if let Some(ty) = self.field_type(relative, name)
                && let Base::Sdk(shape) = self.declared(ty).base
            {
                values = values
                    .union(&super::Value::from(shape).at(self.declared(ty).timing.unwrap_or(Timing::Plain)).into());
                if self.declared(ty).optional && self.program.conventions.unwraps_optionals() {
                    values = values.union(&Origin::Absent.into());
                }
            }
            let without_value =
                self.field_type(relative, name).filter(|_| self.initial_value(relative, name).is_none());
            found.extend(without_value.and_then(|ty| self.unset_scalar(ty)));
            for &value in values.iter() {
                let own = match value.origin {
                    Origin::Function(getter) if self.role_of(getter) == Some(Role::Getter) => self.returns(getter),
                    _ => value.into(),
                };
                found.extend(own.iter());
            }
            self.solver.spend(relative, 1 + values.len());
        }
        if let Some(means_method) = self.means_method(class, name) {
            found.retain(|value| matches!(value.origin, Origin::Function(_)) == means_method);
        }
        is_known.then(|| found.into_iter().collect())
    }

    /// All that is in the fields of an instance.
    pub fn field_values(&mut self, class: NodeId) -> Values {
        let mut found = Values::None;
        for &relative in self.family(class).iter() {
            let declared = self.members(relative).into_iter().filter_map(|member| self.program.key(member));
            let names: Vec<&str> =
                declared.chain(self.classes.stored.get(&relative).into_iter().flatten().copied()).collect();
            found = names
                .into_iter()
                .fold(found, |found, name| found.union(&self.solver.read(Cell::Field(relative, name))));
        }
        found.iter().copied().filter(|value| !matches!(value.origin, Origin::Function(_))).collect()
    }

    pub(super) fn set_field(&mut self, class: NodeId, name: &'a str, at: NodeId, values: &Values) {
        let ty = closure(class, &self.classes.bases).into_iter().find_map(|class| self.field_type(class, name));
        let values = ty.map_or_else(|| values.clone(), |ty| self.declare(at, values, ty));
        let stored = self.classes.stored.entry(class).or_default();
        if !stored.contains(&name) {
            stored.push(name);
        }
        self.solver.write(Cell::Field(class, name), &values);
    }

    /// Makes an instance of a class without a constructor, from the entries of `record` and from `positional`.
    pub(super) fn fill_instance(&mut self, class: NodeId, record: NodeId, positional: &[NodeId]) -> Values {
        let members = closure(class, &self.classes.bases).into_iter().rev().flat_map(|class| self.members(class));
        // A property of a class-based language may be set, too.
        let holds_data = |&member: &NodeId| match self.method_in(member) {
            Some(method) => self.program.conventions.is_class_based && self.role_of(method) == Some(Role::Getter),
            None => true,
        };
        let fields: Vec<NodeId> = members.filter(holds_data).collect();
        let written = self
            .parts(record)
            .into_iter()
            .filter_map(|(part, _)| if let super::Part::Item(item) = part { Some(item) } else { None });
        let positional: Vec<NodeId> = positional.iter().copied().chain(written).collect();
        for (position, field) in fields.into_iter().enumerate() {
            let Some(name) = self.program.key(field) else { continue };
            let (at, mut values) = match positional.get(position) {
                Some(&argument) => (argument, self.follow(argument)),
                None => self.keyword(record, name),
            };
            if matches!(self.program.kind(field), Kind::Field { value: Some(_), .. }) {
                values = values.without_absent();
            }
            self.set_field(class, name, at, &values);
        }
        Origin::Instance(class).into()
    }
}
