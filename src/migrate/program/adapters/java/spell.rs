//! Spells rewrites in Java. In a template, `$` is the value being rewritten.

use serde_json::Value;

use super::reads;
use crate::migrate::Edit;
use crate::migrate::program::adapters::class_based::spell::{
    check_owner, import_lines, opens, renumber, types_around, whole_input,
};
use crate::migrate::program::model::{
    Fragment, Kind, NodeId, Program, Retyping, Rewrite, Scalar, Step, Timing, layout,
};

pub type Template = Result<String, String>;

pub const LIST: &str = "java.util.List";
pub const OPTIONAL: &str = "java.util.Optional";
const OUTPUT: &str = "com.pulumi.core.Output";

pub struct Speller<'p, 'a> {
    pub program: &'p Program<'a>,
    pub rewrite: &'p Rewrite<'p>,
    pub edits: Vec<Edit>,
}

pub fn spell(program: &Program, rewrite: &Rewrite) -> Result<Vec<Edit>, String> {
    check_owner(rewrite)?;
    let (mut speller, value) = (Speller { program, rewrite, edits: Vec::new() }, rewrite.value);
    let template = match rewrite.step {
        _ if rewrite.is_read => return reads::spell(speller),
        Step::Unwrap { item } => return Ok(speller.unwrap(item)),
        Step::Clear => {
            let absent = match whole_input(program, value) == value && speller.takes_outputs() {
                true => speller.class(OUTPUT) + ".ofNullable(null)",
                false => "null".to_owned(),
            };
            return Ok([speller.edits, layout::clear(program, value, &absent)].concat());
        }
        Step::Wrap => speller.wrap()?,
        Step::First { may_be_empty } => speller.first(may_be_empty)?,
        Step::Convert { .. } if let Some(edit) = layout::convert_literal(program, value) => return Ok(vec![edit]),
        Step::Convert { to, each, is_fraction } => speller.convert(to, each, is_fraction)?,
        Step::Negate if rewrite.timing == Timing::Plain && !rewrite.optional && !program.span(value).is_empty() => {
            return Ok(vec![layout::negate(program, value, "!", ["true", "false"])]);
        }
        Step::Negate => speller.given(|it| format!("!{it}"))?,
        Step::Retype(Retyping::Numeric { is_integer }) => match renumber(program, value, is_integer) {
            Some(edits) => return edits,
            None => speller.renumbered(is_integer)?,
        },
        Step::Retype(Retyping::Elements(_)) if !program.text(value).starts_with("Map.of") => {
            return Err("its type names what it held before".to_owned());
        }
        Step::Retype(_) | Step::Guard | Step::Require { .. } => return Ok(Vec::new()),
        Step::Alias { token } => return speller.alias(token),
        Step::Import { path, .. } if opens(program, value, path) => return Ok(Vec::new()),
        Step::Import { path, .. } => {
            let is_static = program.file(value).excerpt(program.span(value).start).starts_with("import static");
            let statement = format!("import {}{path}.*;", if is_static { "static " } else { "" });
            return layout::import_before(program, value, &statement, &["import "]);
        }
        _ => return Err("Java has no expression for that".to_owned()),
    };
    if template == "$" {
        return Ok(Vec::new());
    }
    match program.span(value).is_empty() {
        true => speller.edits.extend(as_lambda(program, value, &template).ok_or("it has no text of its own")?),
        false => speller.edits.push(layout::around(program, value, &template)),
    }
    Ok(speller.edits)
}

/// `builder::port` becomes `v -> builder.port(v)`, with `template` around its `argument`.
fn as_lambda(program: &Program, argument: NodeId, template: &str) -> Option<[Edit; 3]> {
    let Kind::Call { callee, .. } = *program.parent_kind(argument)? else { return None };
    let Kind::Member { object, name: setter } = *program.kind(callee) else { return None };
    let (file, whole, [_, name]) = (program.file(argument).id, program.span(callee), program.spare_names(argument));
    Some([
        Edit::insert(file, whole.start, format!("{name} -> ")),
        Edit::replace(file, program.span(object).end..setter.span().start, "."),
        Edit::insert(file, whole.end, format!("({})", template.replace('$', name))),
    ])
}

pub fn compose(program: &Program, at: NodeId, fragment: Fragment, edits: &mut Vec<Edit>) -> Template {
    let literal = |value: &Value, is_fraction| match value {
        Value::Number(number) if is_fraction && !number.is_f64() => Ok(format!("{number}.0")),
        Value::Array(_) | Value::Object(_) | Value::Null => Err("only single values are written in Java".to_owned()),
        _ => Ok(value.to_string()),
    };
    match fragment {
        Fragment::Literal(value) => literal(value, false),
        Fragment::Input { value, is_fraction } => literal(value, is_fraction),
        _ if !program.text(at).contains("builder(") || !matches!(program.kind(at), Kind::Record { .. }) => {
            Err("its builder is not written here".to_owned())
        }
        Fragment::Key { key, .. } => Ok(format!("{key}($)")),
        // A setter takes the one element of a list as it is.
        Fragment::Object { stem, package, library, .. } => {
            let root = package.import_name(program.adapter.sdk_language());
            let modules: String = library.iter().skip(1).map(|module| format!("{module}.")).collect();
            let suffix = if is_plain_place(program, at) { "" } else { "Args" };
            Ok(class(program, at, &format!("{root}.{modules}inputs.{stem}{suffix}"), edits) + ".builder().$.build()")
        }
    }
}

/// Whether `value` is among the arguments of a `...Plain` function, which take null and no outputs.
fn is_plain_place(program: &Program, value: NodeId) -> bool {
    let in_call = |outer: NodeId| matches!(*program.kind(outer), Kind::Call { callee, .. } if program.text(callee).ends_with("Plain"));
    types_around(program, value).any(|name| name.ends_with("PlainArgs")) || program.ancestors(value).any(in_call)
}

fn import(program: &Program, node: NodeId, name: &str) -> Option<Edit> {
    let (line, _) = import_lines(program, node).last()?;
    Some(Edit::insert(program.file(node).id, line.end, format!("\nimport {name};")))
}

/// What the file of `node` calls the class with this qualified name. An import that it needs goes into `edits`.
fn class(program: &Program, node: NodeId, qualified: &str, edits: &mut Vec<Edit>) -> String {
    let (package, name) = qualified.rsplit_once('.').unwrap_or_default();
    let is_imported = match program.module(node).globals.get(name) {
        Some(&binding) => program
            .targets(binding)
            .iter()
            .all(|&it| program.only_value(it).is_some_and(|it| program.text(it) == qualified)),
        None => opens(program, node, package),
    };
    if is_imported {
        return name.to_owned();
    }
    let Some(edit) = import(program, node, qualified).filter(|_| !program.has_name(node, name)) else {
        return qualified.to_owned();
    };
    edits.extend((!edits.contains(&edit)).then_some(edit));
    name.to_owned()
}

/// The function that makes the scalar `to` of the other.
pub fn converter(to: Scalar, is_fraction: bool) -> [&'static str; 2] {
    match (to, is_fraction) {
        (Scalar::Text, _) => ["String", "valueOf"],
        (_, false) => ["Integer", "valueOf"],
        (_, true) => ["Double", "valueOf"],
    }
}

impl Speller<'_, '_> {
    pub fn class(&mut self, qualified: &str) -> String {
        class(self.program, self.rewrite.value, qualified, &mut self.edits)
    }

    /// The list `it`, with each element converted.
    pub fn each(&mut self, it: &str, function: &str) -> String {
        format!("{it}.stream().map({function}).collect({}.toList())", self.class("java.util.stream.Collectors"))
    }

    fn operand(&self) -> &'static str {
        layout::operand(self.program, self.rewrite.value)
    }

    /// Whether the value is the argument of a setter, or a branch of that.
    fn is_at_setter(&self) -> bool {
        let (program, input) = (self.program, whole_input(self.program, self.rewrite.value));
        match program.parent_kind(input) {
            Some(Kind::Entry { .. }) => {
                program.parent(input).is_some_and(|entry| !program.text(entry).starts_with('"'))
            }
            kind => matches!(kind, Some(Kind::Call { .. })),
        }
    }

    /// Whether the setter has one form for a value, which refuses null, and one for an output, which takes it.
    fn takes_outputs(&self) -> bool {
        self.is_at_setter() && !is_plain_place(self.program, self.rewrite.value)
    }

    /// `template`, which is a plain value, as an output if another branch beside it has to be one.
    fn beside_others(&mut self, template: &str) -> String {
        let (program, input) = (self.program, whole_input(self.program, self.rewrite.value));
        let (mut waiting, mut all_are_values) = (vec![input], true);
        while let Some(branch) = waiting.pop() {
            match *program.kind(branch) {
                Kind::Conditional { then, otherwise, .. } => waiting.extend([then, otherwise]),
                Kind::Group(inner) => waiting.push(inner),
                Kind::List { ref items, .. } => all_are_values &= items.len() == 1,
                ref kind => all_are_values &= branch == input || matches!(kind, Kind::Block(_)),
            }
        }
        if all_are_values || !self.takes_outputs() {
            return template.to_owned();
        }
        format!("{}.of({template})", self.class(OUTPUT))
    }

    fn unwrap(mut self, item: NodeId) -> Vec<Edit> {
        let (mut edits, template) = (layout::unwrap(self.program, self.rewrite.value, item), self.beside_others("$"));
        if let (Some(edit), Some(opening)) = (edits.first_mut(), template.strip_suffix("$)")) {
            edit.pieces.insert(0, opening.into());
            edit.pieces.push(")".into());
        }
        [edits, self.edits].concat()
    }

    /// What `change` makes of the value, once that is known and if it is there.
    fn given(&mut self, change: impl FnOnce(&str) -> String) -> Template {
        let (&Rewrite { timing, absent_at, value, .. }, operand) = (self.rewrite, self.operand());
        let [name, _] = self.program.spare_names(value);
        match timing {
            Timing::Plain if absent_at.is_empty() || self.takes_outputs() => Ok(change("$")),
            Timing::Plain => {
                Ok(format!("{}.ofNullable($).map({name} -> {}).orElse(null)", self.class(OPTIONAL), change(name)))
            }
            Timing::Output => {
                let guard = if absent_at.contains(&Timing::Output) {
                    format!("{name} == null ? null : ")
                } else {
                    String::new()
                };
                let applied = format!("{operand}.applyValue({name} -> {guard}{})", change(name));
                match absent_at.iter().all(|&at| at == Timing::Output) {
                    true => Ok(applied),
                    false if self.program.is_known_present(value) => Ok(applied),
                    false if self.program.is_repeatable(value) => {
                        Ok(layout::loose(self.program, value, &format!("$ == null ? null : {applied}")))
                    }
                    false => Err("the output itself may be null, and has to be named first to be tested".to_owned()),
                }
            }
            _ => Err("the source does not show whether it is an output".to_owned()),
        }
    }

    fn wrap(&mut self) -> Template {
        let &Rewrite { timing, absent_at, .. } = self.rewrite;
        if timing == Timing::Plain && self.is_at_setter() && (absent_at.is_empty() || self.takes_outputs()) {
            return Ok("$".to_owned());
        }
        let list = self.class(LIST);
        self.given(|it| format!("{list}.of({it})"))
    }

    fn first(&mut self, may_be_empty: bool) -> Template {
        let (program, &Rewrite { timing, lists, absent_at, .. }) = (self.program, self.rewrite);
        let is_indexed = |&list: &NodeId| {
            let opening = program.text(list).split('(').next().unwrap_or_default();
            let is_varargs =
                matches!(program.kind(list), Kind::Name(_) | Kind::Member { .. }) && !opening.contains("::");
            !is_varargs && !opening.contains('{') && !opening.contains("Set")
        };
        if !lists.iter().all(is_indexed) {
            return Err("it may be an array or a set".to_owned());
        }
        let first = format!("{}.stream().findFirst()", self.operand());
        match (timing, may_be_empty) {
            (Timing::Plain, _) if !absent_at.is_empty() => Err("it may be null".to_owned()),
            (Timing::Plain, false) => Ok(self.beside_others(&format!("{}.get(0)", self.operand()))),
            (Timing::Plain, true) if self.takes_outputs() => {
                let (output, [name, _]) = (self.class(OUTPUT), program.spare_names(self.rewrite.value));
                Ok(format!("{first}.map({name} -> {output}.of({name})).orElse(null)"))
            }
            (Timing::Plain, true) => Ok(format!("{first}.orElse(null)")),
            (_, false) => self.given(|it| format!("{it}.get(0)")),
            (_, true) => self.given(|it| format!("{it}.isEmpty() ? null : {it}.get(0)")),
        }
    }

    fn convert(&mut self, to: Scalar, each: Option<Timing>, is_fraction: bool) -> Template {
        let ([class, function], operand) = (converter(to, is_fraction), self.operand());
        if each.is_some() {
            let converted = self.each("", &format!("{class}::{function}"));
            return self.given(|it| format!("{}{converted}", if it == "$" { operand } else { it }));
        }
        if self.rewrite.timing == Timing::Output && self.rewrite.absent_at.is_empty() {
            return Ok(format!("{operand}.applyValue({class}::{function})"));
        }
        self.given(|it| format!("{class}.{function}({it})"))
    }

    fn renumbered(&mut self, is_integer: bool) -> Template {
        let (method, operand) = (if is_integer { "intValue" } else { "doubleValue" }, self.operand());
        if self.program.text(self.rewrite.value).contains(method) {
            return Ok("$".to_owned());
        }
        self.given(|it| format!("((Number) {}).{method}()", if it == "$" { operand } else { it }))
    }

    fn alias(mut self, token: &str) -> Result<Vec<Edit>, String> {
        let (program, call) = (self.program, self.rewrite.value);
        let alias =
            format!("aliases({}.builder().type({}).build())", self.class("com.pulumi.core.Alias"), Value::from(token));
        let (file, arguments) = (program.file(call).id, program.arguments(call));
        let chain = arguments.get(2).and_then(|&options| program.text(options).strip_suffix(".build()"));
        if let Some(chain) = chain.filter(|it| it.contains("builder()") && !it.contains("aliases(")) {
            self.edits.push(Edit::insert(file, program.span(arguments[2]).start + chain.len(), format!(".{alias}")));
            return Ok(self.edits);
        }
        let class = self.class("com.pulumi.resources.CustomResourceOptions");
        let options = format!("{class}.builder().{alias}.build()");
        self.edits.push(match *arguments {
            [name] => Edit::insert(file, program.span(name).end, format!(", null, {options}")),
            [_, inputs] => Edit::insert(file, program.span(inputs).end, format!(", {options}")),
            [_, _, given] => Edit::wrap(file, program.span(given), format!("{class}.merge("), format!(", {options})")),
            _ => return Err("its options are not written here".to_owned()),
        });
        Ok(self.edits)
    }
}
