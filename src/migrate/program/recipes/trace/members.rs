//! Follows `object.name` backwards. The object is found first: a field of the same name elsewhere says nothing.

use super::Trace;
use super::values::{Origins, nodes};
use crate::migrate::program::model::{Definition, Kind, NodeId};

impl<'a> Trace<'_, 'a> {
    /// The values of the member `name` of `object`. `read` is among them if there are others that cannot be seen.
    pub(super) fn member(
        &self,
        read: NodeId,
        object: NodeId,
        name: &'a str,
        origins: &mut Origins,
    ) -> Option<Vec<NodeId>> {
        match self.resolver.definitions(object).last() {
            Some(&Definition::Unit(unit)) => {
                let exported = self.resolver.exported(unit, name);
                if let [Definition::Unit(inner)] = exported[..] {
                    return self.whole(inner);
                }
                if let Some(found) = nodes(exported).or_else(|| nodes(self.resolver.in_wholes(unit, name))) {
                    return Some(found);
                }
            }
            Some(Definition::Library(_)) => return None,
            _ => {}
        }
        let mut owners = self.aside(origins);
        self.follow_records(object, &mut owners);
        origins.is_cut_short |= owners.is_cut_short;
        let (mut values, mut classes) = (Vec::new(), Vec::new());
        if self.budget.is_spent() {
            return None;
        }
        for &owner in &owners.ends {
            let (class, is_record) = (self.class_of(owner), self.is_record(owner));
            let is_seen = is_record || (class.is_some() && !matches!(self.program.kind(owner), Kind::Name(_)));
            // A parameter's type shows its methods, but its caller may have stored anything in its fields.
            let family = class.map(|class| self.with_bases(class)).unwrap_or_default();
            let fields = self.fields(&family, name);
            if !is_seen && !fields.iter().any(|&field| self.is_method(field)) {
                values.push(read);
            }
            values.extend(self.program.entry(owner, name).filter(|_| is_record).map(|(_, value)| value));
            values.extend(fields);
            classes.extend(family);
        }
        // The fields that a type declares are on the way, so that their own types can be found.
        let mut types: Vec<NodeId> =
            self.annotations(&owners).into_iter().filter_map(|ty| self.class_named(ty)).collect();
        types.extend(&classes);
        for class in types.into_iter().flat_map(|class| self.with_bases(class)) {
            let Kind::Class { members, .. } = self.program.kind(class) else { continue };
            let declares = |it: &&NodeId| matches!(self.program.kind(**it), Kind::Field { value: None, .. });
            origins.trail.extend(members.iter().filter(declares).filter(|&&it| self.program.key(it) == Some(name)));
        }
        values.extend(self.stores(name, &owners.ends, &classes, origins));
        values.sort_unstable();
        values.dedup();
        Some(values).filter(|values| !values.is_empty())
    }

    /// The class of the project that the end `owner` is, or is an instance of.
    fn class_of(&self, owner: NodeId) -> Option<NodeId> {
        let program = self.program;
        match *program.kind(owner) {
            Kind::Class { .. } => Some(owner),
            Kind::This | Kind::Super => program.ancestors(owner).find_map(|outer| self.declared_class(outer)),
            Kind::Call { callee: class, .. } | Kind::Record { ty: Some(class), .. } => self.class_named(class),
            Kind::Name(_) => match program.parent_kind(*self.targets(owner).first()?)? {
                Kind::Parameter(parameter) => self.class_named(parameter.ty?),
                _ => None,
            },
            _ => None,
        }
    }

    /// The class whose fields `node` declares.
    fn declared_class(&self, node: NodeId) -> Option<NodeId> {
        match *self.program.kind(node) {
            Kind::Class { .. } => Some(node),
            Kind::Extension { class, .. } => self.class_named(class),
            _ => None,
        }
    }

    pub fn class_named(&self, name: NodeId) -> Option<NodeId> {
        let program = self.program;
        // A pointer's type is that of an optional value.
        let name = match program.kind(name) {
            Kind::Type(_, parts) => *parts.first()?,
            _ => name,
        };
        nodes(self.resolver.definitions(name))?.into_iter().find(|&it| matches!(program.kind(it), Kind::Class { .. }))
    }

    pub fn with_bases(&self, class: NodeId) -> Vec<NodeId> {
        let (mut family, mut done) = (vec![class], 0);
        while let Some(Kind::Class { bases, .. }) = family.get(done).map(|&it| self.program.kind(it)) {
            for base in bases.iter().filter_map(|&base| self.class_named(base)) {
                if !family.contains(&base) {
                    family.push(base);
                }
            }
            done += 1;
        }
        family
    }

    /// The fields called `name` of the classes `family`, and of the classes built on the first, which may override them.
    fn fields(&self, family: &[NodeId], name: &str) -> Vec<NodeId> {
        let program = self.program;
        let Some(own) = family.first() else { return Vec::new() };
        let is_related = |class: NodeId| family.contains(&class) || self.with_bases(class).contains(own);
        let belongs = |field: &NodeId| {
            matches!(program.kind(*field), Kind::Field { value: Some(_), .. })
                && program.parent(*field).and_then(|it| self.declared_class(it)).is_some_and(is_related)
        };
        self.fields_called(name).iter().copied().filter(belongs).collect()
    }

    fn is_method(&self, field: NodeId) -> bool {
        matches!(*self.program.kind(field), Kind::Field { value: Some(it), .. } if self.program.function(it).is_some())
    }

    /// The values in `x.name = value`, where `x` may be one of `owners` or an instance of one of `classes`.
    fn stores(&self, name: &str, owners: &[NodeId], classes: &[NodeId], origins: &mut Origins) -> Vec<NodeId> {
        let program = self.program;
        let is_owner = |&end: &NodeId| {
            let is_related = |class| self.with_bases(class).iter().any(|it| classes.contains(it));
            owners.contains(&end) || (!classes.is_empty() && self.class_of(end).is_some_and(is_related))
        };
        let mut values = Vec::new();
        for &target in self.assignments(name) {
            let (&Kind::Member { object, .. }, Some(value)) = (program.kind(target), self.assigned(target)) else {
                continue;
            };
            if self.budget.is_spent() {
                break;
            }
            if self.origins(object).ends.iter().any(is_owner) {
                origins.trail.insert(target);
                values.push(value);
            }
        }
        values
    }
}
