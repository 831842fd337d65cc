//! Spells rewrites in Python. In a template, `$` is the value being rewritten.

use serde_json::Value;

use crate::migrate::Edit;
use crate::migrate::program::model::layout::{self, around, fill};
use crate::migrate::program::model::{Fragment, Hop, Kind, NodeId, Program, Rewrite, Scalar, Step, Timing};

pub fn spell(program: &Program, rewrite: &Rewrite) -> Result<Vec<Edit>, String> {
    let &Rewrite { value, timing, optional, absence_allowed, is_read, .. } = rewrite;
    let mut speller = Speller { program, value, edits: Vec::new() };
    let subject = layout::operand(program, value);
    let template = match rewrite.step {
        Step::Retype(_) => return Ok(Vec::new()),
        Step::Unwrap { item } => return Ok(layout::unwrap(program, value, item)),
        Step::Clear => return Ok(layout::clear(program, value, "None")),
        Step::Guard => {
            return Ok(speller.assertion(timing).or_else(|| speller.guard(value, timing)).into_iter().collect());
        }
        Step::DropIndex { access } => {
            let is_needed = optional && !absence_allowed;
            if let Some(assertion) = speller.assertion(timing).filter(|_| is_needed) {
                return Ok(vec![assertion, fill(program, access, value, "$")]);
            }
            let guard = is_needed.then(|| speller.guard(access, timing)).flatten();
            return Ok(vec![guard.unwrap_or_else(|| fill(program, access, value, "$"))]);
        }
        Step::TestFilled => return Ok(speller.test_filled().into_iter().collect()),
        Step::Require { .. } if absence_allowed => return Ok(Vec::new()),
        Step::Require { scalar } => {
            let empty = match scalar {
                Some(Scalar::Text) => format!("{0}{0}", layout::quote(program, value)),
                Some(Scalar::Number) => "0".to_owned(),
                Some(Scalar::Bool) => "False".to_owned(),
                None if rewrite.is_list => "[]".to_owned(),
                None => {
                    let assertion = speller.assertion(timing).map(|edit| vec![edit]);
                    return assertion
                        .ok_or_else(|| "it may be `None` now, and nothing stands in for an object".to_owned());
                }
            };
            match timing {
                // An output lifts any read.
                Timing::Output if program.access_of(value).is_some() => return Ok(Vec::new()),
                Timing::Output => speller.later(subject, timing, &format!("lambda v: v or {empty}")),
                _ => layout::loose(program, value, &format!("$ or {empty}")),
            }
        }
        Step::Redirect { base, hops, .. } => {
            let hop = |hop: &Hop| format!(".{}{}", hop.key, if hop.is_list { "[0]" } else { "" });
            let (read, path) =
                (program.span(base).end..program.span(value).end, hops.iter().map(hop).collect::<String>());
            // An output lifts any read, but a plain `None` has no members.
            if timing != Timing::Output && hops.iter().rev().skip(1).any(|hop| hop.is_optional) {
                return Err("what holds it now may be `None`".to_owned());
            }
            return Ok(vec![Edit::replace(program.file(value).id, read, path)]);
        }
        Step::Negate if matches!(program.kind(value), Kind::Bool) || (timing == Timing::Plain && !optional) => {
            return Ok(vec![layout::negate(program, value, "not ", ["True", "False"])]);
        }
        Step::Negate => match timing {
            Timing::Plain => speller.twice(|it| format!("None if {it} is None else not {it}")),
            _ if optional => speller.later(subject, timing, "lambda v: None if v is None else not v"),
            _ => speller.later(subject, timing, "lambda v: not v"),
        },
        Step::Import { path, member, name } => {
            let renamed = if member == Some(name) { String::new() } else { format!(" as {name}") };
            let statement = match member {
                Some(member) => format!("from {path} import {member}{renamed}"),
                None => format!("import {path}{renamed}"),
            };
            return layout::import_before(program, value, &statement, &["from ", "import "]);
        }
        Step::Alias { token } => return speller.alias(token),
        Step::Wrap => {
            let absent = if absence_allowed { "None" } else { "[]" };
            let guarded = |it: &str| format!("[{it}] if {it} is not None else {absent}");
            match timing {
                Timing::Output if optional => speller.later(subject, timing, &format!("lambda v: {}", guarded("v"))),
                Timing::Output if is_read => speller.later(subject, timing, "lambda v: [v]"),
                _ if optional => speller.twice(guarded),
                _ => "[$]".to_owned(),
            }
        }
        Step::First { may_be_empty } => {
            // Reading from an absent value failed before too.
            let is_entered = is_read && program.access_of(value).is_some_and(|it| program.key(it) != Some("apply"));
            let guard = if is_read { may_be_empty && !is_entered } else { may_be_empty || optional };
            let guarded = |it: &str| format!("{it}[0] if {it} else None");
            match timing {
                Timing::Plain if guard => speller.twice(guarded),
                Timing::Plain if optional && !absence_allowed => format!("({subject} or [])[0]"),
                _ if guard => speller.later(subject, timing, &format!("lambda v: {}", guarded("v"))),
                Timing::Plain | Timing::Output => format!("{subject}[0]"),
                _ => speller.later(subject, timing, "lambda v: v[0]"),
            }
        }
        Step::Convert { .. } if let Some(edit) = layout::convert_literal(program, value) => return Ok(vec![edit]),
        Step::Assign { .. } => return Err("the list is added to".to_owned()),
        Step::Convert { to, each, .. } => {
            let name = if to == Scalar::Text { "str" } else { "int" };
            let item = each.map(|timing| match timing {
                Timing::Plain => format!("{name}(item)"),
                _ => speller.later("item", timing, name),
            });
            let convert = |it: &str| match &item {
                Some(item) => format!("[{item} for item in {it}]"),
                None => format!("{name}({it})"),
            };
            let guarded = |it: &str| format!("{} if {it} is not None else None", convert(it));
            let function = match (optional, each) {
                (true, _) => format!("lambda v: {}", guarded("v")),
                (false, Some(_)) => format!("lambda v: {}", convert("v")),
                (false, None) => name.to_owned(),
            };
            match timing {
                Timing::Plain if optional => speller.twice(guarded),
                Timing::Plain => convert(if each.is_some() { subject } else { "$" }),
                _ => speller.later(subject, timing, &function),
            }
        }
        Step::Override { old_key, key, wrap: true, entry_optional: false }
            if old_key == key && !matches!(program.parent_kind(value), Some(Kind::SpreadEntries(_))) =>
        {
            format!("{{**$, {0}{key}{0}: [$[{0}{key}{0}]]}}", layout::quote(program, value))
        }
        Step::Override { .. } => return Err("a copy of it would still have the old key".to_owned()),
    };
    speller.edits.push(around(program, value, &template));
    Ok(speller.edits)
}

pub fn compose(program: &Program, at: NodeId, fragment: Fragment) -> String {
    match fragment {
        Fragment::Key { key, is_nested: false } if matches!(program.kind(at), Kind::Call { .. }) => format!("{key}="),
        Fragment::Key { key, .. } => format!("{}: ", layout::json(program, at, &key.into())),
        Fragment::Object { is_list, .. } => if is_list { "[{$}]" } else { "{$}" }.to_owned(),
        Fragment::Literal(value) | Fragment::Input { value, .. } => literal(program, at, value),
    }
}

fn literal(program: &Program, at: NodeId, value: &Value) -> String {
    let entry = |(key, value): (&String, _)| {
        format!("{}: {}", literal(program, at, &key.as_str().into()), literal(program, at, value))
    };
    match value {
        Value::Null => "None".to_owned(),
        Value::Bool(flag) => if *flag { "True" } else { "False" }.to_owned(),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|it| literal(program, at, it)).collect::<Vec<_>>().join(", "))
        }
        Value::Object(entries) => format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", ")),
        Value::Number(_) | Value::String(_) => layout::json(program, at, value),
    }
}

struct Speller<'p, 'a> {
    program: &'p Program<'a>,
    value: NodeId,
    edits: Vec<Edit>,
}

impl Speller<'_, '_> {
    /// Calls `function` with `subject` once that is known.
    fn later(&mut self, subject: &str, timing: Timing, function: &str) -> String {
        match timing {
            Timing::Output => format!("{subject}.apply({function})"),
            _ => format!("{}.Output.from_input({}).apply({function})", self.core(), subject.trim_matches(['(', ')'])),
        }
    }

    /// A conditional that names the value twice.
    fn twice(&self, conditional: impl Fn(&str) -> String) -> String {
        match self.program.is_repeatable(self.value) {
            true => layout::loose(self.program, self.value, &conditional("$")),
            false => format!("(lambda v: {})($)", conditional("v")),
        }
    }

    /// The core SDK, imported if it is not yet.
    fn core(&mut self) -> String {
        let imported = self.program.import_name(self.value, "@pulumi");
        if imported.is_none() {
            let at = layout::first_import(self.program, self.value);
            self.edits.push(Edit::insert(self.program.file(self.value).id, at, "import pulumi\n"));
        }
        imported.unwrap_or("pulumi").to_owned()
    }

    fn alias(mut self, token: &str) -> Result<Vec<Edit>, String> {
        let (program, core) = (self.program, self.core());
        let (arguments, quote) = (program.arguments(self.value), layout::quote(program, self.value));
        let option = format!("aliases=[{core}.Alias(type_={quote}{token}{quote})]");
        let written = |&argument: &NodeId| match program.kind(argument) {
            Kind::Entry { value, .. } if program.key(argument) == Some("opts") => Some(*value),
            _ => None,
        };
        let is_open = arguments.iter().any(|&it| matches!(program.kind(it), Kind::SpreadEntries(_)))
            || program.positional(self.value).count() > 1;
        let edit = match arguments.iter().find_map(written) {
            Some(options) if program.text(options).contains("ResourceOptions(") => {
                layout::add_entry(program, options, "aliases", &option)
            }
            None if !is_open => {
                layout::add_entry(program, self.value, "opts", &format!("opts={core}.ResourceOptions({option})"))
            }
            _ => None,
        };
        self.edits.push(edit.ok_or("its options are not written here")?);
        Ok(self.edits)
    }

    /// Asserts that the value is there, before a statement that is sure to read it.
    fn assertion(&self, timing: Timing) -> Option<Edit> {
        let (program, file) = (self.program, self.program.file(self.value));
        let is_sure = |outer: &NodeId| {
            !matches!(
                program.kind(*outer),
                Kind::Function(_)
                    | Kind::Conditional { .. }
                    | Kind::Both(..)
                    | Kind::Either(..)
                    | Kind::Comprehension { .. }
                    | Kind::Test(_)
                    | Kind::Block(_)
            )
        };
        let statement = program.ancestors(self.value).take_while(is_sure).last()?;
        let start = program.span(statement).start;
        let begins_line = file.slice(file.line_span(start).start..start).trim().is_empty();
        let is_simple = matches!(program.parent_kind(statement), Some(Kind::Block(_)))
            && !matches!(program.kind(statement), Kind::Repeat(_));
        let pieces = vec![
            "assert ".into(),
            program.span(self.value).into(),
            format!(" is not None\n{}", file.indent_at(start)).into(),
        ];
        (timing == Timing::Plain && begins_line && is_simple && program.is_repeatable(self.value))
            .then(|| Edit::new(file.id, start..start, pieces))
    }

    /// Reads from the value only if it is there, where `place` is read from now. An output lifts any read.
    fn guard(&self, place: NodeId, timing: Timing) -> Option<Edit> {
        let program = self.program;
        let chain = std::iter::successors(program.access_of(place), |&access| program.access_of(access));
        let last = chain.take_while(|&access| program.call_of(access).is_none()).last()?;
        if timing != Timing::Plain || !program.is_repeatable(self.value) || program.parenthesized(place) != place {
            return None;
        }
        let (value, rest) = (program.span(self.value), program.span(place).end..program.span(last).end);
        let mut pieces = vec![value.clone().into(), rest.into(), " if ".into(), value.into(), " else None".into()];
        if !program.stands_alone(last) {
            pieces = [vec!["(".into()], pieces, vec![")".into()]].concat();
        }
        Some(Edit::new(program.file(last).id, program.span(last), pieces))
    }

    /// An empty list is false already, but it is not `None`.
    fn test_filled(&self) -> Option<Edit> {
        let program = self.program;
        let test = program.parent(self.value).filter(|&parent| matches!(program.kind(parent), Kind::Test(_)))?;
        let comparison = program.file(test).slice(program.span(self.value).end..program.span(test).end);
        let template = match program.parent_kind(test) {
            _ if !comparison.contains("None") => return None,
            _ if !comparison.contains("not") && !comparison.contains('!') => "not $",
            Some(Kind::Test(_)) => "$",
            _ => "bool($)",
        };
        Some(fill(program, test, self.value, template))
    }
}
