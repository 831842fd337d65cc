//! A property that is optional is a pointer, and the SDK has only the types that its properties need.

use super::{Spelled, Speller, is_plain_place};
use crate::migrate::Edit;
use crate::migrate::program::model::{Kind, NodeId, Timing};

impl Speller<'_, '_> {
    /// The call that takes `node` as its only argument, if its name ends so.
    fn given_to(&self, node: NodeId, ending: &str) -> Option<NodeId> {
        let is_named = |callee| self.program.key(callee).is_some_and(|name| name.ends_with(ending));
        let takes = |&it: &NodeId| matches!(self.program.kind(it), Kind::Call { callee, args } if args[..] == [node] && is_named(*callee));
        self.program.parent(node).filter(takes)
    }

    /// Whether the callback that `ApplyT` is given on `output` takes a pointer. `None` if there is none in sight.
    fn applies_to_pointer(&self, output: NodeId) -> Option<bool> {
        self.applied_parameter(output).map(|parameter| parameter.contains('*'))
    }

    pub(super) fn applied_parameter(&self, output: NodeId) -> Option<&str> {
        let callback = *self.program.arguments(self.method(output, "ApplyT")?).last()?;
        Some(self.program.text(*self.program.function(self.definition(callback))?.parameters.last()?))
    }

    /// What the name `node` is declared as in its package; or else `node` itself.
    fn definition(&self, node: NodeId) -> NodeId {
        let program = self.program;
        let binding = match program.kind(node) {
            Kind::Name(None) => program.globals(program.unit_of(node), program.text(node)).first().copied(),
            Kind::Name(binding) => *binding,
            _ => None,
        };
        match binding.and_then(|it| program.parent_kind(*program.targets(it).first()?)) {
            Some(Kind::Define { value, .. }) => *value,
            _ => node,
        }
    }

    /// Whether `value` goes to a variable, a field, a parameter or a result that is declared as a pointer.
    fn goes_to_pointer(&self, value: NodeId) -> bool {
        let program = self.program;
        let Some(parent) = program.parent(value) else { return false };
        let fields = |key| {
            let named = program
                .nodes()
                .filter(move |(id, it)| matches!(it.kind, Kind::Field { .. }) && program.key(*id) == key);
            named.filter_map(|(_, it)| if let Kind::Field { ty, .. } = it.kind { ty } else { None })
        };
        let declared = match *program.kind(parent) {
            Kind::Define { target, .. } if matches!(program.kind(target), Kind::Member { .. }) => {
                fields(program.key(target)).next()
            }
            Kind::Define { target, ty, .. } => ty.or_else(|| program.declared_type(target)),
            Kind::Entry { .. } => fields(program.key(parent)).next(),
            Kind::Return(_) => program.enclosing_function(parent).and_then(|it| program.function(it)?.returns),
            Kind::Call { callee, ref args } => {
                let parameters = program.function(self.definition(callee)).map_or(&[][..], |it| &it.parameters);
                let parameter = args.iter().zip(parameters).find(|(given, _)| **given == value);
                parameter.and_then(|(_, it)| if let Kind::Parameter(it) = program.kind(*it) { it.ty } else { None })
            }
            _ => None,
        };
        declared.is_some_and(|ty| {
            program.text(ty).ends_with("PtrOutput") || program.file(ty).slice(0..program.span(ty).start).ends_with('*')
        })
    }

    /// The read `value` became a pointer.
    pub(super) fn read_loosened(&mut self, value: NodeId) {
        let program = self.program;
        if self.rewrite.timing == Timing::Output {
            let is_input =
                matches!(program.parent_kind(value), Some(Kind::Entry { .. })) && self.rewrite.absence_allowed;
            let is_ready = self.method(value, "Elem").is_some() || self.applies_to_pointer(value) == Some(true);
            let is_shown = program.parent(value).is_some_and(
                |it| matches!(program.kind(it), Kind::Call { callee, .. } if program.key(*callee) == Some("Export")),
            );
            if !is_input && !is_ready && !is_shown && !self.goes_to_pointer(value) {
                self.around(value, "$.Elem()");
            }
        } else if let Some(address) = program
            .parent(value)
            .filter(|&it| program.text(it).starts_with('&') && matches!(program.kind(it), Kind::Group(_)))
        {
            self.fill(address, value, "$");
        } else if self.dereference(value).is_none()
            && self.pointed_to(value) != "$"
            && self.given_to(value, "PtrFromPtr").is_none()
            && !self.goes_to_pointer(value)
            && !matches!(program.parent_kind(value), Some(Kind::Test(_)))
        {
            self.around(value, self.pointed_to(value));
        }
    }

    /// The read `value` is no longer a pointer.
    pub(super) fn read_tightened(&mut self, value: NodeId) -> Spelled {
        let program = self.program;
        if let Some(outer) = self.dereference(value).or_else(|| self.method(value, "Elem")) {
            self.fill(outer, value, "$");
        } else if self.applies_to_pointer(value) == Some(true)
            || (self.rewrite.timing == Timing::Output && self.goes_to_pointer(value))
        {
            let wrapper = self.wrapper_type(value)?;
            self.around(value, &format!("$.To{}PtrOutput()", wrapper.rsplit('.').next().unwrap_or_default()));
        } else if matches!(program.parent_kind(value), Some(Kind::Test(_)))
            || self.given_to(value, "PtrFromPtr").is_some()
            || self.goes_to_pointer(value)
        {
            self.around(value, "&$");
        } else if let Some(uses) = self.through_variable(value) {
            return uses.into_iter().try_for_each(|name| self.read_tightened(name));
        }
        Ok(())
    }

    /// The input that is given `value` became optional, or required.
    pub(super) fn give_pointer(&mut self, value: NodeId, is_wanted: bool) -> Spelled {
        let program = self.program;
        let inner = match *program.kind(value) {
            Kind::Group(inner) if program.text(value).starts_with('&') => Some(inner),
            Kind::Call { callee, ref args } if program.key(callee).is_some_and(|it| it.ends_with("Ref")) => {
                args.first().copied()
            }
            _ => None,
        };
        match (is_plain_place(self.program, value), is_wanted, inner) {
            (true, true, None) if self.rewrite.optional => {}
            (true, true, None) if self.rewrite.scalar.is_none() => self.around(value, "&$"),
            (true, true, None) => {
                let template = format!("{}Ref($)", self.wrapper_type(value)?);
                self.around(value, &template);
            }
            (true, false, Some(inner)) => self.fill(value, inner, "$"),
            (true, false, None) if self.rewrite.optional => {
                return Err("it may be nil, and a value is required now".to_owned());
            }
            (false, false, _) => {
                let Kind::Call { callee, .. } = *program.kind(value) else { return Ok(()) };
                let name =
                    program.key_extent(callee).filter(|_| program.key(callee).is_some_and(|it| it.ends_with("Ptr")));
                self.edits.extend(
                    name.map(|name| Edit::delete(program.file(value).id, name.span().end - 3..name.span().end)),
                );
            }
            _ => {}
        }
        Ok(())
    }

    /// `mention` names a type that only a list, or only an optional object, has.
    pub(super) fn replace_type(&mut self, mention: NodeId, suffix: &str) -> Spelled {
        let (program, ty) = (self.program, self.element_type(mention)?);
        let element = if self.rewrite.absence_allowed { "PtrInput" } else { "Input" };
        let literal = program.parent(mention).filter(|&it| matches!(program.kind(it), Kind::List { .. }));
        match (suffix, program.call_of(mention)) {
            _ if literal.is_some_and(|it| program.access_of(it).is_some()) => {
                return Err("the SDK has no such type any more, and a slice has none of its methods".to_owned());
            }
            ("Array" | "ArrayInput", _) => self.around(mention, &format!("[]{ty}{element}")),
            ("PtrInput", _) => self.around(mention, &format!("{ty}Input")),
            ("Ptr", Some(call)) => program.arguments(call).iter().for_each(|&inner| self.fill(call, inner, "$")),
            _ => return Err("the SDK has no such output type any more".to_owned()),
        }
        Ok(())
    }
}
