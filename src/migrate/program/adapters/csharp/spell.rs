//! Spells rewrites in C#. In a template, `$` is the value being rewritten.

use serde_json::Value;

use super::reads;
use crate::migrate::program::adapters::class_based::last_word;
use crate::migrate::program::adapters::class_based::spell::{
    check_owner, import_lines, opens, renumber, types_around, whole_input,
};
use crate::migrate::program::model::{
    Fragment, Kind, NodeId, Program, Retyping, Rewrite, Scalar, Step, Timing, layout,
};
use crate::migrate::{Edit, Piece};

pub type Template = Result<String, String>;

pub const LINQ: &str = "System.Linq";
pub const IMMUTABLE: &str = "System.Collections.Immutable";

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
        Step::Clear => return Ok(layout::clear(program, value, "null")),
        Step::Assign { call, item } if !program.is_untyped_creation(item) => {
            let pieces = vec![program.span(value).into(), " = ".into(), program.span(item).into()];
            return Ok(vec![Edit::new(program.file(call).id, program.span(call), pieces)]);
        }
        Step::Wrap => speller.wrap()?,
        Step::First { may_be_empty } => speller.first(may_be_empty)?,
        Step::Convert { .. } if let Some(edit) = layout::convert_literal(program, value) => return Ok(vec![edit]),
        Step::Convert { to, each, is_fraction } => speller.convert(to, each, is_fraction)?,
        Step::Negate if rewrite.timing == Timing::Plain => {
            return Ok(vec![layout::negate(program, value, "!", ["true", "false"])]);
        }
        Step::Negate => speller.later_unless_null(["bool"; 2], |it| format!("!{it}"))?,
        Step::Retype(Retyping::Numeric { is_integer }) => match renumber(program, value, is_integer) {
            // A whole number converts by itself.
            _ if !is_integer && rewrite.timing == Timing::Plain => return Ok(Vec::new()),
            Some(edits) => return edits,
            None => speller.renumbered(is_integer)?,
        },
        Step::Retype(Retyping::Elements(_)) if !program.text(value).starts_with('{') => {
            return Err("its type names what it held before".to_owned());
        }
        Step::Retype(_) | Step::Guard | Step::Require { .. } => return Ok(Vec::new()),
        Step::Alias { token } => return speller.alias(token),
        Step::Import { path, .. } if opens(program, value, path) => return Ok(Vec::new()),
        Step::Import { path, .. } => {
            let is_global = program.file(value).excerpt(program.span(value).start).starts_with("global ");
            let using = format!("{}using {path};", if is_global { "global " } else { "" });
            return layout::import_before(program, value, &using, &["using ", "global "]);
        }
        _ => return Err("C# has no expression for that".to_owned()),
    };
    if template != "$" {
        speller.edits.push(layout::around(program, value, &template));
    }
    Ok(speller.edits)
}

pub fn compose(program: &Program, at: NodeId, fragment: Fragment) -> Template {
    match fragment {
        Fragment::Literal(value) | Fragment::Input { value, .. } => match value {
            Value::Array(_) | Value::Object(_) | Value::Null => Err("only single values are written in C#".to_owned()),
            _ => Ok(value.to_string()),
        },
        _ if !matches!(program.kind(at), Kind::Record { .. }) => Err("its initialiser is not written here".to_owned()),
        Fragment::Key { key, .. } => Ok(format!("{key} = ")),
        Fragment::Object { stem, .. } if stem.starts_with("Get") => {
            Err("a function's types have other names in each of its forms".to_owned())
        }
        Fragment::Object { stem, package, library, is_list } => {
            let root = package.import_name(program.adapter.sdk_language());
            let modules: String = library.iter().skip(1).map(|module| format!(".{module}")).collect();
            let namespace = match package.has_kubernetes_layout() {
                true => format!("{root}.Types.Inputs{modules}"),
                false => format!("{root}{modules}.Inputs"),
            };
            let qualifier = if opens(program, at, &namespace) { String::new() } else { namespace + "." };
            let is_state = types_around(program, at).any(|name| name.ends_with("State") || name.ends_with("GetArgs"))
                || is_argument_of(program, at, "Get");
            let object = format!("new {qualifier}{stem}{} {{ $ }}", if is_state { "GetArgs" } else { "Args" });
            Ok(if is_list { format!("{{ {object} }}") } else { object })
        }
    }
}

pub fn is_argument_of(program: &Program, node: NodeId, method: &str) -> bool {
    let is_it = |callee: NodeId| program.key(callee).unwrap_or_else(|| program.text(callee)) == method;
    program.ancestors(node).any(|outer| matches!(*program.kind(outer), Kind::Call { callee, .. } if is_it(callee)))
}

/// The name of the type for `scalar`.
pub fn keyword(scalar: Scalar, is_fraction: bool) -> &'static str {
    match (scalar, is_fraction) {
        (Scalar::Text, _) => "string",
        (Scalar::Bool, _) => "bool",
        (Scalar::Number, false) => "int",
        (Scalar::Number, true) => "double",
    }
}

/// The expression that makes the scalar `to` of `it`, which may be followed by a member.
pub fn converted(it: &str, to: Scalar, is_fraction: bool) -> String {
    let culture = "System.Globalization.CultureInfo.InvariantCulture";
    match (to, is_fraction) {
        (Scalar::Text, false) => format!("{it}.ToString()"),
        (Scalar::Text, true) => format!("{it}.ToString({culture})"),
        (_, false) => format!("int.Parse({it})"),
        (_, true) => format!("double.Parse({it}, {culture})"),
    }
}

impl Speller<'_, '_> {
    /// Sees to it that the file has a `using` of `namespace`.
    pub fn using(&mut self, namespace: &str) {
        let (program, value) = (self.program, self.rewrite.value);
        let (file, lines) = (program.file(value), import_lines(program, value).collect::<Vec<_>>());
        let edit = match (lines.iter().find(|(_, text)| text.trim_start().starts_with("using ")), lines.last()) {
            _ if opens(program, value, namespace) => return,
            (Some((line, _)), _) => {
                Edit::insert(file.id, line.start, format!("{}using {namespace};\n", file.indent_at(line.start)))
            }
            (None, Some((line, _))) => Edit::insert(file.id, line.end, format!("\nusing {namespace};")),
            (None, None) => Edit::insert(file.id, 0, format!("using {namespace};\n")),
        };
        self.edits.extend((!self.edits.contains(&edit)).then_some(edit));
    }

    pub fn operand(&self) -> &'static str {
        layout::operand(self.program, self.rewrite.value)
    }

    /// The type of the property's elements, if it has another for what may be absent.
    pub fn value_type(&self) -> Option<&'static str> {
        self.rewrite.scalar.filter(|&it| it != Scalar::Text).map(|it| keyword(it, self.rewrite.is_fraction))
    }

    /// A name for a pattern to give the value. It is in scope for the whole statement, so each has its own.
    pub fn pattern_name(&self) -> String {
        let (file, end) = (self.program.file(self.rewrite.value), self.program.span(self.rewrite.value).end);
        format!("{}{}_{}", self.program.spare_names(self.rewrite.value)[0], file.line(end), file.column(end))
    }

    /// What `change` makes of the value once that is known. `ty` is the value's type, in case it is no output yet.
    fn later(&mut self, ty: &str, change: impl FnOnce(&str) -> String) -> Template {
        if self.rewrite.absent_at.iter().any(|&at| at != Timing::Output) {
            return Err("it may be null".to_owned());
        }
        self.applied(ty, change)
    }

    /// The same, where the value is known not to be null.
    fn applied(&mut self, ty: &str, change: impl FnOnce(&str) -> String) -> Template {
        let (program, &Rewrite { value, timing, .. }) = (self.program, self.rewrite);
        let ([name, _], operand) = (program.spare_names(value), self.operand());
        let is_plain_place = is_argument_of(program, value, "InvokeAsync")
            || types_around(program, value)
                .any(|it| it.starts_with("Get") && !it.ends_with("InvokeArgs") && !it.ends_with("InputArgs"));
        let output = match timing {
            Timing::Output => operand.to_owned(),
            Timing::Input if !is_plain_place => {
                self.using("Pulumi");
                if ty.is_empty() { operand.to_owned() } else { format!("((Input<{ty}>){operand})") }
            }
            _ => return Err("the source does not show whether it is an output".to_owned()),
        };
        match change(name) {
            body if body == format!("int.Parse({name})") => Ok(format!("{output}.Apply(int.Parse)")),
            body => Ok(format!("{output}.Apply({name} => {body})")),
        }
    }

    /// As [`Speller::later`], for a scalar that becomes a `to`. The input itself may be null.
    fn later_unless_null(&mut self, [from, to]: [&str; 2], change: impl FnOnce(&str) -> String) -> Template {
        let (program, &Rewrite { value, absent_at, .. }) = (self.program, self.rewrite);
        if absent_at.is_empty() || absent_at.contains(&Timing::Output) || !program.is_repeatable(value) {
            return self.later(from, change);
        }
        let applied = self.applied(from, change)?;
        self.using("Pulumi");
        // An output that is null would throw as it is made an input.
        Ok(layout::loose(program, value, &format!("$ is null ? null! : (Input<{to}>){applied}")))
    }

    /// `then` if the value is there, and else `otherwise`.
    fn unless_null(&self, then: impl FnOnce(&str) -> String, otherwise: &str, may_be_struct: bool) -> String {
        let (program, value, name) = (self.program, self.rewrite.value, self.pattern_name());
        let conditional = match program.is_repeatable(value) && !may_be_struct {
            true => format!("$ is null ? {otherwise} : {}", then("$")),
            false => format!("{} is {{ }} {name} ? {} : {otherwise}", self.operand(), then(&name)),
        };
        layout::loose(program, value, &conditional)
    }

    fn wrap(&mut self) -> Template {
        let (program, &Rewrite { value, timing, optional, absent_at, .. }) = (self.program, self.rewrite);
        if timing == Timing::Output && absent_at.contains(&Timing::Output) {
            self.using(IMMUTABLE);
            let content = if self.value_type().is_some() { ".Value" } else { "" };
            return self.later("", |it| format!("{it} is null ? default : ImmutableArray.Create({it}{content})"));
        }
        if optional {
            // An `InputList` would take null for its one element.
            return Ok(self.unless_null(|it| format!("new() {{ {it} }}"), "null!", self.value_type().is_some()));
        }
        let is_initialised = matches!(program.parent_kind(value), Some(Kind::Entry { .. }));
        Ok(if is_initialised { "{ $ }" } else { "new() { $ }" }.to_owned())
    }

    fn unwrap(self, item: NodeId) -> Vec<Edit> {
        let (program, list) = (self.program, self.rewrite.value);
        let mut edits = layout::unwrap(program, list, item);
        // `Subjects =` may end its line, with the list below it.
        let (file, start) = (program.file(list), program.span(list).start);
        let lead = file.slice(0..start).trim_end();
        if let Some(edit) =
            edits.first_mut().filter(|_| lead.ends_with('=') && file.slice(lead.len()..start).contains('\n'))
        {
            edit.span.start = lead.len();
            edit.pieces.insert(0, Piece::from(" "));
            if let Some(comments) = edits.get_mut(1).filter(|it| it.span.start < start && lead.len() < it.span.start) {
                let line = file.line_span(lead.len()).start;
                comments.span = line..line;
            }
        }
        let Kind::List { ty: Some(ty), .. } = *program.kind(list) else { return edits };
        if program.is_untyped_creation(item) {
            let start = program.span(item).start + "new".len();
            let end = start + program.text(item).find(')').map_or(0, |at| at + 1 - "new".len());
            let parentheses = if program.entries(item).is_empty() { "()" } else { "" };
            edits.push(Edit::replace(file.id, start..end, format!(" {}{parentheses}", self.element_type(ty))));
        }
        edits
    }

    /// The type of the elements of the list type `ty`, under its new name.
    fn element_type(&self, mut ty: NodeId) -> String {
        while let Kind::Type(_, parts) = self.program.kind(ty)
            && let Some(&inner) = parts.last()
        {
            ty = inner;
        }
        let written = self.program.text(ty);
        let suffix = ["GetArgs", "InputArgs", "Args"].into_iter().find(|suffix| written.ends_with(suffix));
        let qualifier = &written[..written.len() - last_word(written).len()];
        suffix.map_or_else(|| written.to_owned(), |suffix| format!("{qualifier}{}{suffix}", self.rewrite.new_type))
    }

    fn first(&mut self, may_be_empty: bool) -> Template {
        let &Rewrite { timing, absent_at, holds_outputs, .. } = self.rewrite;
        if may_be_empty && (self.value_type().is_some() || (timing == Timing::Plain && holds_outputs)) {
            return Err("it may be empty, and the default of its elements is not an absent value".to_owned());
        }
        self.using(LINQ);
        let first = if may_be_empty { "FirstOrDefault()!" } else { "First()" };
        match timing {
            Timing::Plain => Ok(format!("{}{}.{first}", self.operand(), if absent_at.is_empty() { "" } else { "?" })),
            _ => self.later("", |it| format!("{it}.{first}")),
        }
    }

    fn convert(&mut self, to: Scalar, each: Option<Timing>, is_fraction: bool) -> Template {
        let (&Rewrite { value, timing, absent_at, .. }, operand) = (self.rewrite, self.operand());
        let [_, item] = self.program.spare_names(value);
        let from = keyword(if to == Scalar::Text { Scalar::Number } else { Scalar::Text }, is_fraction);
        let one = |it: &str| converted(if it == "$" && to == Scalar::Text { operand } else { it }, to, is_fraction);
        let Some(each) = each else {
            return match (timing, absent_at.is_empty()) {
                (Timing::Plain, true) => Ok(one("$")),
                (Timing::Plain, false)
                    if !matches!(self.program.parent_kind(whole_input(self.program, value)), Some(Kind::Return(_))) =>
                {
                    Ok(self.unless_null(one, "null!", true))
                }
                (Timing::Plain, false) => Err("it may be null".to_owned()),
                _ => self.later_unless_null([from, keyword(to, is_fraction)], one),
            };
        };
        self.using(LINQ);
        let function = match each {
            _ if !absent_at.is_empty() => return Err("it may be null".to_owned()),
            Timing::Output | Timing::Input if timing == Timing::Plain => {
                format!("{item} => {item}.Apply({item}{item} => {})", one(&item.repeat(2)))
            }
            _ => format!("{item} => {}", one(item)),
        };
        match timing {
            Timing::Plain => Ok(format!("{operand}.Select({function}).ToList()")),
            _ => self.later("", |it| format!("{it}.Select({function}).ToList()")),
        }
    }

    fn renumbered(&mut self, is_integer: bool) -> Template {
        let (to, from) = if is_integer { ("(int)", "double") } else { ("(double)", "int") };
        match self.rewrite.timing {
            _ if self.program.text(self.rewrite.value).contains(to) => Ok("$".to_owned()),
            Timing::Plain => Ok(format!("{to}{}", self.operand())),
            _ => self.later(from, |it| format!("{to}{it}")),
        }
    }

    fn alias(mut self, token: &str) -> Result<Vec<Edit>, String> {
        let (program, call) = (self.program, self.rewrite.value);
        let option = format!("Aliases = {{ new Alias {{ Type = {} }} }}", Value::from(token));
        let (file, options) = (program.file(call).id, format!("new CustomResourceOptions {{ {option} }}"));
        let given = program.entry(call, "options").map(|(_, value)| value).or(program.positional(call).nth(2));
        let is_written =
            |&it: &NodeId| matches!(program.kind(it), Kind::Record { .. }) && program.text(it).ends_with('}');
        let edit = match (given, program.arguments(call).last()) {
            _ if let Some(edit) =
                given.filter(is_written).and_then(|it| layout::add_entry(program, it, "Aliases", &option)) =>
            {
                edit
            }
            (Some(given), _) => {
                Edit::wrap(file, program.span(given), "CustomResourceOptions.Merge(", format!(", {options})"))
            }
            (None, Some(&last)) => {
                let keyword = if program.positional(call).count() == 2 { "" } else { "options: " };
                Edit::insert(file, program.span(last).end, format!(", {keyword}{options}"))
            }
            (None, None) => return Err("it has no arguments to follow".to_owned()),
        };
        self.using("Pulumi");
        self.edits.push(edit);
        Ok(self.edits)
    }
}
