//! Reads of `.spec` and `.status`, which the untyped class does not declare.

use rustc_hash::{FxHashMap, FxHashSet};

use super::hiding::{uncast, unsuppress};
use super::package::{Package, add};
use super::switch::{python_name, python_names};
use super::{Resource, owners};
use crate::doc::closest;
use crate::migrate::program::model::{Kind, Method, NodeId, Program};
use crate::migrate::program::recipes::text::{self, Dialect};
use crate::migrate::program::recipes::trace::{Origins, Trace};
use crate::migrate::program::recipes::views::parameter;
use crate::migrate::{Edit, Findings, Language, Note, Recipe, Safety, Site};
use crate::schema::{Schema, Shape};

pub fn find(trace: &Trace, package: &Package, resources: &[Resource]) -> Findings {
    let (program, mut sites, mut notes) = (trace.program, Vec::new(), Vec::new());
    let by_call: FxHashMap<NodeId, &Resource> = resources.iter().map(|it| (it.call, it)).collect();
    for (node, _) in program.nodes() {
        let Some((object, name @ ("spec" | "status" | "getInputs"))) = access(trace, node) else { continue };
        let origins = owners::of(trace, object);
        let owners: Vec<&Resource> = origins.ends.iter().filter_map(|end| by_call.get(end).copied()).collect();
        let Some(first) = owners.first() else {
            let is_lost = |&end: &NodeId| !matches!(program.kind(end), Kind::Record { .. } | Kind::Call { .. });
            let is_hidden = uncast(trace, node, object, name).or_else(|| unsuppress(program, node)).is_some();
            if is_hidden && origins.ends.iter().any(is_lost) {
                let message =
                    format!("This read of `{name}` could not be traced: check it if it is of a CustomResource.");
                notes.push(Note { place: Some((program.file(node).id, program.span(node).start)), message });
            }
            continue;
        };
        let is_settled = owners.len() == origins.ends.len() && owners.iter().all(|it| it.index == first.index);
        let mut site = match (name, first.entry.schema().field(name)) {
            ("getInputs", _) => {
                let message =
                    "The generated class has no `getInputs()`: keep the inputs in a variable, or read the outputs.";
                first.step(trace, node, message.to_owned())
            }
            _ if !is_settled => {
                let message = format!("This may read `{name}` of several kinds of resource: give each read one kind.");
                first.step(trace, node, message)
            }
            (_, Some(field)) => {
                let mut reader = Reader::new(trace, first);
                reader.retype_holders(package, &origins);
                reader.site(node, object, name, &field.schema, &mut sites)
            }
            (_, None) if first.entry.schema().preserves_unknown => continue,
            (_, None) => first.fault(trace, node, name.to_owned(), format!("{} has no `{name}`.", first.entry.name())),
        };
        if !site.together.is_empty() {
            site.together
                .extend(owners.iter().skip(1).map(|it| text::tie(Recipe::TypedCustomResource, it.call, program)));
        }
        sites.push(site);
    }
    Findings { sites, notes, ..Findings::default() }
}

/// What `node` reads from, and the name that it reads.
fn access<'a>(trace: &Trace<'_, 'a>, node: NodeId) -> Option<(NodeId, &'a str)> {
    let program = trace.program;
    match program.kind(node) {
        Kind::Member { object, .. } | Kind::Index { object, .. } if !program.node(node).is_target => {
            Some((*object, program.key(node)?))
        }
        Kind::Entry { .. } => match program.parent_kind(program.parent(node)?)? {
            Kind::Define { target, value, .. } if program.parent(node) == Some(*target) => {
                Some((*value, program.key(node)?))
            }
            _ => None,
        },
        Kind::Call { callee, args } if program.text(*callee) == "getattr" => {
            Some((*args.first()?, super::literal::text(program, *args.get(1)?)?))
        }
        _ => None,
    }
}

/// A part of the resource, as an expression holds it.
#[derive(Clone)]
struct Part<'s> {
    schema: &'s Schema,
    path: String,
    /// Inside `apply`, where it is no longer an output.
    is_plain: bool,
    may_be_absent: bool,
}

/// Follows one read to the fields that it reaches.
struct Reader<'r, 'p, 'a> {
    trace: &'r Trace<'p, 'a>,
    resource: &'r Resource<'r>,
    is_python: bool,
    edits: Vec<Edit>,
    faults: Vec<Site>,
    /// The expressions that the compiler accepts once the class is typed.
    typed: Vec<NodeId>,
    /// Whether the type checker would still object, so that what hides the read must stay.
    stays_hidden: bool,
    /// An object that is handed on whole, in Python, where its keys change.
    handed_on: Option<String>,
    seen: FxHashSet<NodeId>,
}

impl<'r, 'p, 'a> Reader<'r, 'p, 'a> {
    fn new(trace: &'r Trace<'p, 'a>, resource: &'r Resource<'r>) -> Self {
        let (edits, faults, typed, stays_hidden, handed_on, seen) = Default::default();
        let is_python = Dialect::of(trace.program) == Dialect::Python;
        Self { trace, resource, is_python, edits, faults, typed, stays_hidden, handed_on, seen }
    }

    fn site(mut self, node: NodeId, object: NodeId, name: &str, schema: &Schema, faults: &mut Vec<Site>) -> Site {
        let program = self.trace.program;
        let part = Part { schema, path: name.to_owned(), is_plain: false, may_be_absent: false };
        match program.kind(node) {
            Kind::Entry { value, .. } => self.bind(*value, &part),
            _ => self.follow(node, part),
        }
        if !self.stays_hidden && self.faults.is_empty() {
            self.edits.extend(uncast(self.trace, node, object, name));
            let lines = [node].into_iter().chain(self.typed);
            lines.filter_map(|node| unsuppress(program, node)).for_each(|edit| add(&mut self.edits, edit));
        }
        faults.append(&mut self.faults);
        let mut message = format!("`{name}` becomes a typed output.");
        if name == "status" {
            message += " The untyped class has none, so until now this read gave nothing.";
        }
        if let Some(path) = self.handed_on {
            message += &format!(" Check what is done with {path}: its keys are now in snake_case.");
        }
        self.resource.step(self.trace, node, message).rewrite(Safety::Review, self.edits)
    }

    /// Gives the generated class to the variables and parameters through which the resource reaches the read.
    fn retype_holders(&mut self, package: &Package, origins: &Origins) {
        for ty in self.trace.annotations(origins) {
            self.stays_hidden |= !package.retype(self.resource, ty, &mut self.edits);
        }
    }

    fn bind(&mut self, pattern: NodeId, part: &Part) {
        let (trace, program) = (self.trace, self.trace.program);
        match program.kind(pattern) {
            Kind::Name(_) if trace.targets(pattern).len() == 1 => {
                trace.uses(pattern).into_iter().for_each(|name| self.follow(name, part.clone()));
            }
            _ => self.hand_on(part),
        }
    }

    fn hand_on(&mut self, part: &Part) {
        if self.is_python && !part.schema.innermost().fields().is_empty() {
            self.handed_on.get_or_insert_with(|| part.path.clone());
        }
    }

    /// Looks at what is done with `node`, which holds `part`.
    fn follow(&mut self, node: NodeId, part: Part) {
        let program = self.trace.program;
        if !self.seen.insert(node) {
            return;
        }
        self.typed.push(node);
        if let Some(access) = program.access_of(node) {
            return match program.call_of(access) {
                Some(call) => self.method(node, access, call, part),
                None => self.select(node, access, part),
            };
        }
        match program.parent_kind(program.parenthesized(node)) {
            Some(Kind::Define { target, .. }) => self.bind(*target, &part),
            Some(Kind::Each { target, .. }) => match part.schema.element() {
                Some(item) if matches!(part.schema.shape, Shape::List(_)) => {
                    self.require(node, &part);
                    self.bind(
                        *target,
                        &Part { schema: item, path: format!("{}[]", part.path), may_be_absent: false, ..part },
                    );
                }
                _ => self.hand_on(&part),
            },
            Some(Kind::Test(_)) => {}
            // It may be a required input of another resource.
            Some(Kind::Entry { .. } | Kind::List { .. }) if !self.is_python && !part.is_plain => {
                self.require(node, &part)
            }
            _ => self.hand_on(&part),
        }
    }

    fn method(&mut self, node: NodeId, access: NodeId, call: NodeId, part: Part) {
        let (trace, program) = (self.trace, self.trace.program);
        let first = program.arguments(call).first().copied();
        let pattern = first.and_then(|callback| parameter(trace, callback, 0));
        match (program.method(access), pattern, part.schema.element()) {
            (Some(Method::Apply), Some(pattern), _) if !part.is_plain => {
                let part = Part { is_plain: true, ..part };
                if !self.is_python {
                    self.require(node, &part);
                }
                self.bind(pattern, &part);
            }
            (Some(Method::Get), None, _) if self.is_python && first.is_some() => {
                self.require(node, &part);
                let key = first.filter(|&key| matches!(program.kind(key), Kind::Text(_)));
                let Some(inner) = self.child(call, key.and_then(|key| program.key(key)), &part) else { return };
                if let Some((key, name)) = key.and_then(|key| Some((key, python_name(part.schema, program.key(key)?)?)))
                {
                    self.edits.extend((program.key(key) != Some(&name)).then(|| text::rename(program, key, &name)));
                }
                self.follow(call, Part { may_be_absent: false, ..inner });
            }
            (Some(method), Some(pattern), Some(item)) if method.visits_elements() => {
                self.require(node, &part);
                self.bind(
                    pattern,
                    &Part { schema: item, path: format!("{}[]", part.path), may_be_absent: false, ..part },
                );
            }
            _ => {
                self.require(node, &part);
                self.hand_on(&part);
            }
        }
    }

    fn select(&mut self, node: NodeId, access: NodeId, part: Part) {
        let program = self.trace.program;
        let is_member = matches!(program.kind(access), Kind::Member { .. });
        let key = program.key(access);
        if is_member && matches!(part.schema.shape, Shape::List(_) | Shape::String) || part.is_plain {
            self.require(node, &part);
        }
        let Some(mut inner) = self.child(access, key, &part) else { return };
        if let Some(name) = key.and_then(|key| python_name(part.schema, key)).filter(|_| self.is_python) {
            let after = program.span(program.parenthesized(node)).end..program.span(access).end;
            match is_member {
                true if key == Some(&name) => {}
                true => self.edits.push(text::rename(program, access, &name)),
                false => self.edits.push(Edit::replace(program.file(access).id, after, format!(".{name}"))),
            }
        }
        if part.may_be_absent && !part.is_plain && !self.is_python {
            self.require(node, &part);
        }
        inner.may_be_absent &= !is_guarded(program, access);
        self.follow(access, inner);
    }

    /// `node` is read from, which its type allows only if it is there.
    fn require(&mut self, node: NodeId, part: &Part) {
        let program = self.trace.program;
        let file = program.file(node);
        let is_chained = file.text[program.span(program.parenthesized(node)).end..].trim_start().starts_with("?.");
        let end = program.span(node).end;
        let edit = match (file.language, program.kind(node)) {
            _ if !part.may_be_absent || program.parenthesized(node) != node => return,
            (Language::Python, _) => return self.stays_hidden |= part.is_plain,
            (Language::JavaScript, _) => return,
            _ if part.is_plain && is_chained => return,
            _ if part.is_plain => Edit::insert(file.id, end, "!"),
            // An optional field of an output is typed as optional twice: the property, and what it holds.
            (_, Kind::Member { object, .. } | Kind::Index { object, .. }) => {
                let step = program.span(*object).end..end;
                Edit::new(file.id, step.clone(), vec![".apply(v => v".into(), step.into(), "!)".into()])
            }
            _ => Edit::insert(file.id, end, "!.apply(v => v!)"),
        };
        add(&mut self.edits, edit);
    }

    /// The field, item or value that `node` takes from `part`. A field that does not exist is reported.
    fn child<'s>(&mut self, node: NodeId, key: Option<&str>, part: &Part<'s>) -> Option<Part<'s>> {
        let program = self.trace.program;
        let is_member = matches!(program.kind(node), Kind::Member { .. });
        let (schema, path, may_be_absent) = match (&part.schema.shape, key) {
            (Shape::List(item), _) if !is_member => (&**item, format!("{}[]", part.path), false),
            (Shape::Map(value), _) => (&**value, format!("{}{{}}", part.path), false),
            (Shape::Object(object), Some(key)) => {
                let renamed = || {
                    object.fields.get(python_names(part.schema).iter().position(|name| self.is_python && name == key)?)
                };
                let Some(field) = part.schema.field(key).or_else(renamed) else {
                    if object.rest.is_none() && !part.schema.preserves_unknown && !part.schema.embedded_resource {
                        let guess = closest(key, object.fields.iter().map(|field| field.name.as_str()));
                        let guess = guess.map(|name| format!(" Did you mean `{name}`?")).unwrap_or_default();
                        let message = format!("{} has no field `{key}`.{guess}", part.path);
                        self.faults.push(self.resource.fault(
                            self.trace,
                            node,
                            format!("{}.{key}", part.path),
                            message,
                        ));
                    }
                    return None;
                };
                let is_there = field.required || field.schema.facts().default.is_some();
                (&field.schema, format!("{}.{}", part.path, field.name), !is_there || field.schema.nullable)
            }
            _ => {
                self.hand_on(part);
                return None;
            }
        };
        Some(Part { schema, path, may_be_absent, is_plain: part.is_plain })
    }
}

/// Whether the program itself promises that the value is there.
fn is_guarded(program: &Program, node: NodeId) -> bool {
    matches!(program.parent_kind(node), Some(Kind::Present(_)))
}
