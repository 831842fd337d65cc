//! Spells rewrites in Go. In a template, `$` is the value being rewritten, and lines are indented with tabs.

mod compose;
mod convert;
mod pointers;
mod reads;

pub use self::compose::compose;
use super::{add_option, imports};
use crate::migrate::Edit;
use crate::migrate::program::model::{Kind, NodeId, Program, Retyping, Rewrite, Step, Timing, TypeForm, layout};

type Spelled = Result<(), String>;

pub fn spell(program: &Program, rewrite: &Rewrite) -> Result<Vec<Edit>, String> {
    let mut speller = Speller { program, rewrite, edits: Vec::with_capacity(1) };
    let value = rewrite.value;
    match rewrite.step {
        Step::Wrap if rewrite.is_read => speller.read_as_list(value)?,
        Step::First { .. } if rewrite.is_read => speller.read_as_object(value)?,
        Step::DropIndex { access } => speller.drop_index(value, access),
        Step::TestFilled => speller.test_filled(value),
        Step::Retype(Retyping::Gone { suffix }) => speller.replace_type(value, suffix)?,
        Step::Retype(Retyping::Numeric { is_integer }) => speller.renumber(value, is_integer)?,
        Step::Retype(Retyping::Elements(scalar)) => speller.retype_elements(value, scalar)?,
        Step::Retype(retyping) if !rewrite.is_read => speller.give_pointer(value, retyping == Retyping::Loosened)?,
        Step::Retype(Retyping::Tightened) => speller.read_tightened(value)?,
        Step::Retype(Retyping::Loosened) | Step::Guard | Step::Require { .. } => speller.read_loosened(value),
        Step::Wrap => speller.wrap(value)?,
        Step::Unwrap { item } => speller.unwrap(value, item)?,
        Step::First { may_be_empty } => speller.first(value, may_be_empty || rewrite.optional)?,
        Step::Clear => {
            let entry = program.parent(value).filter(|&it| matches!(program.kind(it), Kind::Entry { .. }));
            let removed = entry.and_then(|entry| layout::remove_entry(program, entry));
            return Ok(removed.map_or_else(|| layout::clear(program, value, "nil"), |edit| vec![edit]));
        }
        Step::Assign { .. } => return Err("the list is added to".to_owned()),
        Step::Convert { to, each, .. } => speller.convert(value, to, each.is_some())?,
        Step::Alias { token } => {
            let core = speller.core(value);
            let option = format!("{core}Aliases([]{core}Alias{{{{Type: {core}String(\"{token}\")}}}})");
            speller
                .edits
                .extend(program.arguments(value).last().map(|&last| add_option(program, last, vec![option.into()])));
        }
        Step::Negate => speller.negate(value)?,
        Step::Redirect { base, hops, is_of_resource } => speller.redirect(value, base, hops, is_of_resource)?,
        Step::Import { .. } => return Err("its package may be in a Go module of its own".to_owned()),
        Step::Override { .. } => {
            return Err("a struct cannot be copied with another field in one expression".to_owned());
        }
    }
    Ok(speller.edits)
}

/// Whether `value` is given to a field with a plain Go type, as those of a lookup's arguments have.
fn is_plain_place(program: &Program, value: NodeId) -> bool {
    let name = |node: NodeId| match program.kind(program.bare(node)) {
        Kind::Record { ty: Some(ty), .. } => program.key(*ty),
        _ => None,
    };
    let is_plain = |name: &str| match name.strip_suffix("Args") {
        Some(stem) => {
            let is_function = stem.starts_with("Get") || stem.starts_with("Lookup");
            is_function && !stem.ends_with("Output") && program.file(value).text.contains(&format!("{stem}("))
        }
        None => !name.ends_with("State"),
    };
    let assigned = || match program.parent_kind(value)? {
        Kind::Define { target, .. } => {
            let Kind::Member { object, .. } = program.kind(*target) else { return None };
            let Kind::Name(Some(binding)) = program.kind(*object) else { return None };
            let Kind::Define { value, .. } = program.parent_kind(*program.targets(*binding).first()?)? else {
                return None;
            };
            name(*value)
        }
        _ => None,
    };
    name(value).or_else(assigned).or_else(|| program.ancestors(value).find_map(name)).is_some_and(is_plain)
}

struct Speller<'p, 'a> {
    program: &'p Program<'a>,
    rewrite: &'p Rewrite<'p>,
    edits: Vec<Edit>,
}

impl Speller<'_, '_> {
    fn core(&mut self, at: NodeId) -> String {
        imports::core_prefix(self.program, at, &mut self.edits)
    }

    /// The new type as the file of `at` names it, without a suffix.
    fn element_type(&mut self, at: NodeId) -> Result<String, String> {
        let (program, Rewrite { new_type, library, .. }) = (self.program, self.rewrite);
        if let Some(scalar) = self.rewrite.scalar {
            return Ok(if self.rewrite.is_fraction { "float64" } else { convert::names(scalar).0 }.to_owned());
        }
        let path = imports::path_of(program, at, library).filter(|_| !new_type.is_empty());
        let path = path.ok_or("the name of its type is not known")?;
        Ok(imports::prefix(program, at, path, imports::package_name(path), &mut self.edits) + new_type)
    }

    /// The stem of the `Input` and `Output` types of an element.
    fn wrapper_type(&mut self, at: NodeId) -> Result<String, String> {
        match self.rewrite.scalar {
            Some(_) if self.rewrite.is_fraction => Ok(self.core(at) + "Float64"),
            Some(scalar) => Ok(self.core(at) + convert::names(scalar).1),
            None => self.element_type(at),
        }
    }

    /// Replaces `outer` by `template`, in which `$` is `inner`.
    fn fill(&mut self, outer: NodeId, inner: NodeId, template: &str) {
        let indent = || self.program.file(outer).indent_at(self.program.span(outer).start);
        let indented = template.contains('\n').then(|| template.replace('\n', &format!("\n{}", indent())));
        self.edits.push(layout::fill(self.program, outer, inner, indented.as_deref().unwrap_or(template)));
    }

    fn around(&mut self, node: NodeId, template: &str) {
        self.fill(node, node, template);
    }

    /// The call of the method `name` on `node`.
    fn method(&self, node: NodeId, name: &str) -> Option<NodeId> {
        self.program
            .access_of(node)
            .filter(|&it| self.program.key(it) == Some(name))
            .and_then(|it| self.program.call_of(it))
    }

    /// The `*node` around `node`.
    fn dereference(&self, node: NodeId) -> Option<NodeId> {
        self.program.parent(node).filter(|&it| matches!(self.program.kind(it), Kind::Present(_)))
    }

    /// The template for what a pointer in the place of `node` points to. Go follows one to a field by itself.
    fn pointed_to(&self, node: NodeId) -> &'static str {
        let program = self.program;
        match program.access_of(node).map(|access| program.kind(access)) {
            Some(Kind::Member { .. }) => "$",
            Some(_) => "(*$)",
            None if program.file(node).slice(0..program.span(node).start).ends_with('/') => "(*$)",
            None => "*$",
        }
    }

    fn wrap(&mut self, value: NodeId) -> Spelled {
        let (program, &Rewrite { optional, timing, .. }) = (self.program, self.rewrite);
        let is_literal = matches!(program.kind(program.bare(value)), Kind::Record { .. });
        if is_plain_place(self.program, value) {
            let ty = self.element_type(value)?;
            match *program.kind(value) {
                Kind::Group(inner) if program.text(value).starts_with('&') => {
                    self.fill(value, inner, &format!("[]{ty}{{$}}"))
                }
                _ if is_literal || !self.rewrite.absence_allowed => self.around(value, &format!("[]{ty}{{$}}")),
                _ => self.around(value, &format!("{}($)", reads::listing(&ty, true))),
            }
            return Ok(());
        }
        let ty = self.wrapper_type(value)?;
        let pointer = matches!(*program.kind(value), Kind::Call { callee, .. } if program.key(callee).is_some_and(|it| it.ends_with("Ptr")));
        match program.arguments(value) {
            &[inner] if pointer && self.rewrite.scalar.is_some() => {
                self.fill(value, inner, &format!("{ty}Array{{{ty}($)}}"))
            }
            _ if is_literal || !optional => self.around(value, &format!("{ty}Array{{$}}")),
            _ if timing == Timing::Output || !program.is_repeatable(value) => {
                return Err("it may be nil, and has to be named first to be tested".to_owned());
            }
            _ => self.around(
                value,
                &format!(
                    "func() {ty}ArrayInput {{\n\tif $ == nil {{\n\t\treturn \
                 nil\n\t}}\n\treturn {ty}Array{{$}}\n}}()"
                ),
            ),
        }
        Ok(())
    }

    fn unwrap(&mut self, list: NodeId, item: NodeId) -> Spelled {
        let program = self.program;
        let Kind::List { ty, .. } = *program.kind(list) else { return Err("it is not a literal".to_owned()) };
        let is_slice = ty.is_some_and(|ty| matches!(program.kind(ty), Kind::Type(TypeForm::List, _)));
        let is_pointer = is_slice && self.rewrite.absence_allowed && is_plain_place(self.program, list);
        let lead = match program.kind(item) {
            Kind::Record { .. } if program.text(item).starts_with('{') => {
                format!("{}{}", if is_pointer { "&" } else { "" }, self.element_type(list)?)
            }
            Kind::Record { .. } if is_pointer => "&".to_owned(),
            _ if is_pointer && self.rewrite.scalar.is_none() && program.is_repeatable(item) => "&".to_owned(),
            _ if is_pointer && self.rewrite.scalar.is_none() => {
                return Err("its element has to be named first".to_owned());
            }
            _ if is_pointer => format!("{}Ref(", self.wrapper_type(list)?),
            _ => String::new(),
        };
        let mut edits = layout::unwrap(program, list, item);
        if let Some(edit) = edits.first_mut().filter(|_| !lead.is_empty()) {
            edit.pieces.extend(lead.ends_with('(').then(|| ")".into()));
            edit.pieces.insert(0, lead.into());
        }
        self.edits.extend(edits);
        Ok(())
    }

    /// Gives an input the first element of a list that is held elsewhere.
    fn first(&mut self, value: NodeId, may_be_empty: bool) -> Spelled {
        if matches!(self.program.kind(value), Kind::Call { callee, .. } if self.program.key(*callee).is_some_and(|it| it.ends_with("ArrayOutput")))
        {
            return Err("the SDK may have no output type for the list any more".to_owned());
        }
        if self.rewrite.timing == Timing::Output {
            let template = format!("$.Index({}Int(0))", self.core(value));
            self.around(value, &template);
            return if may_be_empty { Err("it is an output that may be empty".to_owned()) } else { Ok(()) };
        }
        let (is_plain, is_optional) = (is_plain_place(self.program, value), self.rewrite.absence_allowed);
        let template = match (is_plain, may_be_empty) {
            (true, false) => if is_optional { "&$[0]" } else { "$[0]" }.to_owned(),
            (false, false) => "$[0]".to_owned(),
            _ if !is_optional => return Err("it may be empty, and the input is required".to_owned()),
            (true, true) => format!("{}($)", reads::first_or_nil(&self.element_type(value)?)),
            (false, true) if self.program.is_repeatable(value) => {
                format!(
                    "func() {}PtrInput {{\n\tif len($) == 0 {{\n\t\treturn nil\n\t}}\n\treturn $[0]\n}}()",
                    self.wrapper_type(value)?
                )
            }
            (false, true) => return Err("it may be empty, and has to be named first to be tested".to_owned()),
        };
        self.around(value, &template);
        Ok(())
    }
}
