//! Walks what a program gives to the SDK beside the SDK's types, to find every entry that gets there.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Decider;
use crate::migrate::program::engine::flow::{Base, Escape, Origin, Part, SdkValue, TypeId, Usage, Value, Values};
use crate::migrate::program::engine::surface::{Form, Naming, PropertyId, ShapeId};
use crate::migrate::program::model::{Kind, NodeId, Scalar};
use crate::schema::Side;

/// One way in which an entry reaches the SDK.
#[derive(Clone, Copy)]
pub struct Visit {
    pub record: NodeId,
    pub value: NodeId,
    pub property: PropertyId,
    pub naming: Naming,
    pub route: Route,
}

#[derive(Clone, Copy)]
pub struct Route {
    /// The call or the annotated expression that takes the value.
    pub sink: NodeId,
    /// The first expression on the way from there that is no literal. What is behind it may have other users.
    pub via: Option<NodeId>,
    /// Whether `via` stands for the record itself, and not for something around it.
    pub is_direct: bool,
    /// Whether the record holds the inputs themselves, of which the SDK drops those that it does not know.
    pub is_top: bool,
    /// Whether every required entry has to be there.
    pub is_complete: bool,
}

impl<'a> Decider<'a> {
    pub(super) fn follow_inputs(&mut self) {
        let route = |sink, is_complete| Route { sink, via: None, is_direct: false, is_top: false, is_complete };
        for ((record, symbol), invocation) in self.flow.facts.invocations.clone() {
            let symbol = self.flow.surface.symbol(symbol);
            let Some(shape) = symbol.inputs.or(symbol.outputs) else { continue };
            let has_one_object = symbol.entry.positional_inputs().is_empty();
            let route = Route { is_top: invocation.options.is_some(), ..route(record, invocation.is_complete) };
            if has_one_object && invocation.options.is_some_and(|it| self.has_inputs_by_position(record, it)) {
                self.unfollowed(record, shape, "Inputs are given by position here, and positions move");
                continue;
            }
            self.check_signature(record, shape);
            self.fill(record, shape, route, &[]);
            self.check_left_out(record, &Origin::Record(record).into(), shape, route);
        }
        for ((at, ty), values) in std::mem::take(&mut self.flow.facts.declared) {
            self.give_declared(at, &values, ty, route(at, false), &mut FxHashSet::default());
        }
        for (at, shape, value) in self.flow.facts.stores.clone() {
            let object = self.flow.object_in(shape);
            match (self.program.key(at).filter(|_| at != value), self.flow.surface.form(shape).element()) {
                (Some(key), _) if self.flow.surface.form(object) == Form::Object => {
                    self.visit(at, at, key, value, object, route(at, false));
                    // A setter takes the elements of a list one by one.
                    let others = self.program.call_of(at).map_or(&[][..], |call| self.program.arguments(call));
                    others
                        .iter()
                        .skip(1)
                        .for_each(|&other| self.visit(at, other, key, other, object, route(at, false)));
                }
                (_, Some(_)) => self.give_node(value, self.flow.surface.innermost(shape), route(value, false)),
                _ => self.unfollowed(value, shape, "Entries are added here whose keys the source does not show"),
            }
        }
    }

    /// Whether `call` has more arguments after the one at `position`, which is no object of inputs.
    fn has_inputs_by_position(&self, call: NodeId, position: usize) -> bool {
        let mut rest = self.program.positional(call).skip(position);
        let is_options = |node| self.flow.values(node).iter().all(|it| it.ty.is_none() && it.sdk().is_none());
        self.program.conventions.has_parameters_for_inputs
            && rest.next().is_some_and(is_options)
            && rest.next().is_some()
    }

    /// The route onwards through the expression `node`.
    fn through(&self, route: Route, node: NodeId) -> Route {
        let bare = self.program.bare(node);
        let makes = |value: &Value| value.origin == Origin::Record(bare) || value.origin == Origin::List(bare);
        match route.via {
            None if !self.flow.values(bare).iter().any(makes) => Route { via: Some(node), is_direct: true, ..route },
            _ => route,
        }
    }

    fn give_node(&mut self, node: NodeId, shape: ShapeId, route: Route) {
        let values = self.flow.values(node);
        if values.is_empty() {
            self.unfollowed(node, shape, &format!("The source does not show where {} comes from", self.quoted(node)));
        }
        self.give(node, &values, shape, self.through(route, node));
    }

    /// `values`, which `at` stands for or holds, go where the SDK has `shape`.
    fn give(&mut self, at: NodeId, values: &Values, shape: ShapeId, route: Route) {
        let form = self.flow.surface.form(shape);
        match form {
            Form::Scalar { .. } | Form::Retyped => return,
            _ if self.was_given(values, shape, route, &[]) => return,
            Form::Any => return self.let_out(at, Escape::Package, values, &mut FxHashMap::default()),
            Form::Object => self.check_left_out(at, values, shape, route),
            _ => {}
        }
        let inner = Route { is_direct: false, ..route };
        let route = if values.crowd().is_some() { inner } else { route };
        for &value in values.iter() {
            if !self.checked.insert((value, shape, route.via.unwrap_or(at))) {
                continue;
            }
            match (value.origin, form) {
                (Origin::Absent, _) => {}
                (Origin::Sdk(sdk), _) => self.give_sdk_value(at, sdk, shape),
                (Origin::Record(record), Form::Object) => self.fill(record, shape, route, &[]),
                (Origin::Record(_), Form::Map(element)) => {
                    let contents = self.flow.contents(at, &value.into());
                    self.give(at, &contents, element, inner);
                }
                (Origin::List(list), Form::List(element) | Form::ToObject(element) | Form::ToList(element)) => {
                    self.give_list(at, list, shape, element, inner);
                }
                (_, Form::List(element)) if self.is_bare_element(&value.into()) => {
                    self.give(at, &value.into(), element, inner);
                }
                (Origin::List(list), Form::Object) if self.program.conventions.lists_take_elements => {
                    self.give_list(at, list, shape, shape, inner);
                }
                (_, Form::ToObject(element) | Form::ToList(element)) if !self.has_sdk_type(value) => {
                    self.give(at, &value.into(), element, route)
                }
                _ if self.has_sdk_type(value) => {}
                _ => self.unfollowed(at, shape, &format!("The source does not show what is in {}", self.quoted(at))),
            }
        }
    }

    /// Whether `values` are a crowd that went into `shape` in the same way before. One route then stands for all, so
    /// a crowd's route is never direct: a copy made on it would not serve the others.
    fn was_given(&mut self, values: &Values, shape: ShapeId, route: Route, covered: &[&'a str]) -> bool {
        let Some(crowd) = values.crowd() else { return false };
        let manner = [route.is_top, route.is_complete, self.flow.facts.custom_resources.contains_key(&route.sink)];
        !self.crowds.insert((crowd, shape, manner, covered.to_vec()))
    }

    /// Whether `value` passed an annotation with the SDK's types. It was judged there, or is the callers' to migrate.
    fn has_sdk_type(&mut self, value: Value) -> bool {
        self.flow.innermost_type(value).is_some_and(|ty| self.flow.facets(ty).1.is_some())
    }

    fn give_list(&mut self, at: NodeId, list: NodeId, shape: ShapeId, element: ShapeId, route: Route) {
        for (part, _) in self.flow.parts(list) {
            match part {
                Part::Item(item) | Part::Computed { value: item, .. } => self.give_node(item, element, route),
                Part::Spread(source) => self.give_node(source, shape, route),
                Part::Mapped(_) | Part::Made => {
                    let elements = self.flow.elements(&Origin::List(list).into());
                    self.give(at, &elements, element, Route { via: route.via.or(Some(at)), ..route });
                }
                _ => {}
            }
        }
    }

    /// A value of one of the SDK's types goes where another is expected: both must have changed alike.
    fn give_sdk_value(&mut self, at: NodeId, sdk: SdkValue, shape: ShapeId) {
        let surface = &self.flow.surface;
        let usage = match (surface.form(sdk.shape).is_reshaped(), surface.form(shape)) {
            (true, Form::List(_)) => Some(Usage::AsList),
            (true, Form::Object) => Some(Usage::AsObject),
            (false, Form::Object | Form::ToList(_) | Form::ToObject(_)) => Some(Usage::Entered),
            _ => None,
        };
        self.flow.facts.usages.extend(sdk.read.zip(usage));
        let (given, wanted) = (self.flow.surface.innermost(sdk.shape), self.flow.surface.innermost(shape));
        if self.flow.surface.form(given) != Form::Object {
            if self.flow.surface.form(given) == Form::Any {
                self.unfollowed(at, wanted, &format!("The schema does not say what is in {}", self.quoted(at)));
            }
        } else if !self.change_alike(given, wanted, &mut FxHashSet::default()) {
            let blamed = if self.flow.surface.is_affected(wanted) { wanted } else { given };
            let (from, to) = (self.flow.surface.label(given), self.flow.surface.label(wanted));
            self.unfollowed(
                at,
                blamed,
                &format!("{} is a {from} and is given as a {to}, and the two changed differently", self.quoted(at)),
            );
        }
    }

    fn change_alike(&mut self, given: ShapeId, wanted: ShapeId, seen: &mut FxHashSet<(ShapeId, ShapeId)>) -> bool {
        let [ours, theirs] = [given, wanted].map(|shape| self.flow.surface.shape(shape).change.pair.new.schema);
        let surface = &mut self.flow.surface;
        if std::ptr::eq(ours, theirs)
            || !(surface.is_affected(given) || surface.is_affected(wanted))
            || !seen.insert((given, wanted))
        {
            return true;
        }
        if surface.form(wanted) != Form::Object {
            return !surface.is_affected(given);
        }
        surface.properties(given).into_iter().all(|ours| {
            let surface = &mut self.flow.surface;
            let Some((theirs, Naming::Old | Naming::Same)) = surface.find(wanted, surface.property(ours).name()) else {
                return true;
            };
            let inner =
                [ours, theirs].map(|property| surface.property(property).shape.map(|shape| surface.innermost(shape)));
            let is_new = surface.property(ours).field.old.is_none();
            is_new
                || self.treatment(ours) == self.treatment(theirs)
                    && inner[0].zip(inner[1]).is_none_or(|(ours, theirs)| self.change_alike(ours, theirs, seen))
        })
    }

    /// What has to be done to an entry for `property`, in a form that can be compared.
    pub(super) fn treatment(&self, property: PropertyId) -> impl PartialEq + use<'a> {
        let surface = &self.flow.surface;
        let transferred = surface.change(property).transfer().map(|_| property);
        let (property, form) = (surface.property(property), surface.property_form(property));
        let scalar = property.shape.and_then(|shape| match surface.form(surface.innermost(shape)) {
            Form::Scalar { new, .. } => Some(new),
            _ => None,
        });
        let reshape = (matches!(form, Form::ToList(_)), matches!(form, Form::ToObject(_)), form == Form::Retyped);
        (property.field.new.map(|new| new.name), reshape, scalar, transferred)
    }

    /// The entries of `record` go into an object of `shape`, but for the keys in `covered`, which later entries replace.
    fn fill(&mut self, record: NodeId, shape: ShapeId, route: Route, covered: &[&'a str]) {
        if !self.filled.insert((record, shape, route.via.unwrap_or(route.sink))) {
            return;
        }
        let (mut covered, mut replaced) = (covered.to_vec(), covered.to_vec());
        // An old key that is written right beside its new one is no leftover of a copy.
        let mut hidden = covered.clone();
        for (part, stored_by) in self.flow.parts(record).into_iter().rev() {
            match part {
                Part::Omit(key) => {
                    hidden.push(key);
                    covered.push(key);
                    replaced.push(key);
                }
                Part::Entry { key, .. } if hidden.contains(&key) => {}
                Part::Entry { at, key, value } => {
                    self.visit(record, at, key, value, shape, route);
                    // An old key that is left behind does harm only where the SDK passes it on.
                    if let Some((property, naming)) = self.flow.surface.find(shape, key).filter(|_| stored_by.is_none())
                        && (naming == Naming::Same || route.is_top)
                    {
                        hidden.push(key);
                        covered.extend([key, self.flow.surface.property(property).name()]);
                        replaced.extend((naming == Naming::Same).then_some(key));
                    }
                }
                Part::Computed { key, value } => self.fill_computed(key, value, shape, route),
                Part::Spread(source) => {
                    self.merges.insert((record, source));
                    // An unknown keyword is refused, where an unknown key of an object is dropped.
                    let is_keywords = matches!(self.program.parent_kind(source), Some(Kind::SpreadEntries(_)))
                        && matches!(self.program.kind(record), Kind::Call { .. });
                    let route = Route { is_top: route.is_top && !is_keywords, ..self.through(route, source) };
                    let covered = if route.is_top { covered.clone() } else { replaced.clone() };
                    let values = self.flow.values(source);
                    if self.was_given(&values, shape, route, &covered) {
                        continue;
                    }
                    let route = Route { is_direct: route.is_direct && values.crowd().is_none(), ..route };
                    for &value in values.iter() {
                        match value.origin {
                            Origin::Record(inner) => self.fill(inner, shape, route, &covered),
                            Origin::Sdk(sdk) => self.give_sdk_value(source, sdk, shape),
                            // What `&&` leaves of a false condition.
                            Origin::Absent | Origin::Scalar(Scalar::Bool) => {}
                            _ if self.has_sdk_type(value) || self.declares_nothing_changed(value, shape) => {}
                            _ => self.unfollowed(
                                source,
                                shape,
                                &format!("The source does not show what is in {}", self.quoted(source)),
                            ),
                        }
                    }
                }
                Part::Item(_) | Part::Mapped(_) | Part::Made | Part::Filtered => {}
            }
        }
    }

    /// Whether the program's own type of `value` lists its keys, and none of them leads to a change.
    fn declares_nothing_changed(&mut self, value: Value, shape: ShapeId) -> bool {
        let classes = value.ty.map(|ty| self.flow.facets(ty).0).unwrap_or_default();
        let fields: Vec<NodeId> = classes.iter().flat_map(|&class| self.flow.members(class)).collect();
        let keys: Vec<&str> = fields.iter().filter_map(|&field| self.program.key(field)).collect();
        !keys.is_empty() && keys.into_iter().all(|key| self.is_untouched(shape, key))
    }

    fn is_untouched(&mut self, shape: ShapeId, key: &str) -> bool {
        let surface = &mut self.flow.surface;
        surface.find(shape, key).is_none_or(|(property, _)| {
            !surface.is_changed(property) && surface.property(property).shape.is_none_or(|it| !surface.is_affected(it))
        })
    }

    fn fill_computed(&mut self, key: NodeId, value: NodeId, shape: ShapeId, route: Route) {
        let keys = self.flow.values(key);
        for &name in keys.iter() {
            let property = self.flow.text_of(name).map(|name| self.flow.surface.find(shape, name));
            match property {
                Some(None) => {}
                Some(Some((property, _))) if !self.flow.surface.is_changed(property) => {
                    self.flow.surface.property(property).shape.into_iter().for_each(|inner| {
                        self.give_node(value, inner, Route { is_direct: false, is_top: false, ..route })
                    });
                }
                _ => return self.unfollowed(key, shape, &format!("The key {} is computed", self.quoted(key))),
            }
        }
    }

    fn visit(&mut self, record: NodeId, at: NodeId, key: &'a str, value: NodeId, shape: ShapeId, route: Route) {
        let Some((property, naming)) = self.flow.surface.find(shape, key) else { return };
        self.given_keys.insert((shape, key));
        self.visits.entry(at).or_default().push(Visit { record, value, property, naming, route });
        if let Some(inner) = self.flow.surface.property(property).shape {
            self.give_node(value, inner, Route { is_direct: false, is_top: false, ..route });
        }
    }

    /// `values` go where the program has written the type `ty`.
    fn give_declared(
        &mut self,
        at: NodeId,
        values: &Values,
        ty: TypeId,
        route: Route,
        seen: &mut FxHashSet<(Value, TypeId)>,
    ) {
        let values: Values = values.iter().copied().filter(|&value| seen.insert((value, ty))).collect();
        let is_expression = !values.is_empty() && values == self.flow.values(at);
        let route = if is_expression {
            self.through(route, at)
        } else {
            Route { via: route.via.or(Some(at)), is_direct: false, ..route }
        };
        match self.flow.declared(ty).base {
            _ if values.is_empty() => {}
            Base::Sdk(shape) if self.flow.surface.is_resource(shape) => {}
            Base::Sdk(shape) => {
                // Code that is handed a value from outside may well say what that is.
                let is_output = self.flow.surface.shape(shape).change.side == Side::Output;
                let is_parameter = matches!(self.program.kind(at), Kind::Parameter(_));
                let is_nominal = self.program.conventions.is_class_based;
                let known = values
                    .iter()
                    .copied()
                    .filter(|value| !(value.origin == Origin::Unknown && (is_output || is_parameter || is_nominal)));
                self.give(at, &known.collect(), shape, route);
            }
            Base::List(element) | Base::Map(element) => {
                let contents = self.flow.contents(at, &values);
                self.give_declared(at, &contents, element, route, seen);
            }
            Base::Class(_) | Base::Several(_) => self.give_own_type(at, &values, ty, route, seen),
            Base::Any | Base::Absent | Base::Scalar(_) | Base::Reference => {}
        }
    }

    fn give_own_type(
        &mut self,
        at: NodeId,
        values: &Values,
        ty: TypeId,
        route: Route,
        seen: &mut FxHashSet<(Value, TypeId)>,
    ) {
        let (classes, base) = self.flow.facets(ty);
        let fields: Vec<(NodeId, NodeId, &str)> = classes
            .into_iter()
            .flat_map(|class| self.flow.members(class).into_iter().map(move |field| (class, field)))
            .filter_map(|(class, field)| Some((class, field, self.program.key(field)?)))
            .collect();
        let names: Vec<&str> = fields.iter().map(|&(.., name)| name).collect();
        for &value in values.iter() {
            match (value.origin, base) {
                (Origin::Record(record), Some(shape)) => self.fill(record, shape, route, &names),
                (Origin::Sdk(sdk), _) => {
                    let object = self.flow.object_in(sdk.shape);
                    let changed = |name: &&&str| matches!(self.flow.surface.find(object, name), Some((property, Naming::Old | Naming::Same)) if self.flow.surface.is_changed(property));
                    if let Some(name) = names.iter().find(changed) {
                        self.unfollowed(
                            at,
                            object,
                            &format!("{} is given a type of the program's own that declares `{name}`", self.quoted(at)),
                        );
                    }
                }
                _ => {}
            }
        }
        let plain: Values = values
            .iter()
            .filter(|value| !matches!(value.origin, Origin::Instance(_)))
            .map(|&value| Value { ty: None, ..value })
            .collect();
        for (class, field, name) in fields {
            let (inner, entries) = self.flow.entries_under(&plain, name);
            self.pinned.extend(entries.into_iter().map(|entry| (entry, field)));
            if let Some(ty) = self.flow.field_type(class, name) {
                self.give_declared(
                    at,
                    &inner,
                    ty,
                    Route { via: route.via.or(Some(at)), is_direct: false, ..route },
                    seen,
                );
            }
        }
    }
}
