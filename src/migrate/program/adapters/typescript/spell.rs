//! Spells rewrites in TypeScript and JavaScript. In a template, `$` is the value being rewritten.

use crate::migrate::program::model::layout::{self, around, fill};
use crate::migrate::program::model::{Fragment, Hop, Kind, NodeId, Program, Rewrite, Scalar, Step, Timing};
use crate::migrate::{Edit, Language};

pub fn spell(program: &Program, rewrite: &Rewrite) -> Result<Vec<Edit>, String> {
    let &Rewrite { value, timing, optional, absence_allowed, is_read, .. } = rewrite;
    let mut speller = Speller { program, value, is_lifted: rewrite.is_lifted && optional, edits: Vec::new() };
    let (subject, bang) = (layout::operand(program, value), speller.bang());
    // The types of inputs take an absent value, but not an output of one.
    let assert = if is_read && absence_allowed { "" } else { bang };
    let template = match rewrite.step {
        Step::Assign { .. } => return Err("the list is added to".to_owned()),
        Step::Retype(_) => return Ok(Vec::new()),
        Step::Unwrap { item } => return Ok(layout::unwrap(program, value, item)),
        Step::Clear => return Ok(layout::clear(program, value, "undefined")),
        Step::DropIndex { access } => return Ok(vec![speller.drop_index(rewrite, access)]),
        Step::Guard => return Ok(speller.guard(value, value, timing).into_iter().collect()),
        Step::Require { .. } => match timing {
            _ if bang.is_empty()
                || program.file(value).text[program.span(value).end..].trim_start().starts_with("?.") =>
            {
                return Ok(Vec::new());
            }
            Timing::Output | Timing::Promise => speller.later(subject, timing, "v => v!"),
            _ => format!("{subject}!"),
        },
        Step::Redirect { base, hops, is_of_resource } => {
            return Ok(vec![speller.redirect(base, hops, timing, is_of_resource)]);
        }
        Step::Negate if matches!(program.kind(value), Kind::Bool) || (timing == Timing::Plain && !optional) => {
            return Ok(vec![layout::negate(program, value, "!", ["true", "false"])]);
        }
        Step::Negate => match timing {
            Timing::Plain => speller.twice(|it| format!("{it} == null ? undefined : !{it}")),
            _ if optional => speller.later(subject, timing, &format!("v => v == null ? undefined{assert} : !v")),
            _ => speller.later(subject, timing, "v => !v"),
        },
        Step::Import { path, member, name } => return import(program, value, path, member, name),
        Step::Alias { token } => return alias(program, value, token).map(|edit| vec![edit]),
        Step::Wrap => {
            let absent = if absence_allowed { "undefined" } else { "[]" };
            let guarded = |it: &str, absent: &str| match rewrite.new_type {
                "" => format!("{it} == null ? {absent} : [{it}]"),
                _ => format!("{it} ? [{it}] : {absent}"),
            };
            match timing {
                Timing::Output | Timing::Promise if optional => {
                    let absent = if absence_allowed { format!("undefined{assert}") } else { absent.to_owned() };
                    speller.later(subject, timing, &format!("v => {}", guarded("v", &absent)))
                }
                Timing::Output | Timing::Promise if is_read => speller.later(subject, timing, "v => [v]"),
                _ if optional => speller.twice(|it| guarded(it, absent)),
                _ => "[$]".to_owned(),
            }
        }
        Step::First { .. } | Step::TestFilled => match timing {
            Timing::Plain if optional && is_read && !absence_allowed => format!("{subject}{bang}[0]"),
            Timing::Plain if optional => format!("{subject}?.[0]"),
            Timing::Plain | Timing::Output if !optional => format!("{subject}[0]"),
            _ if optional => speller.later(subject, timing, &format!("v => v?.[0]{assert}")),
            _ => speller.later(subject, timing, "v => v[0]"),
        },
        Step::Convert { .. } if let Some(edit) = layout::convert_literal(program, value) => return Ok(vec![edit]),
        Step::Convert { to, each, .. } => {
            let name = if to == Scalar::Text { "String" } else { "Number" };
            let callback = each.map(|timing| match timing {
                Timing::Plain => name.to_owned(),
                _ => format!("item => {}", speller.later("item", timing, name)),
            });
            let convert = |it: &str| match &callback {
                Some(callback) => format!("{it}.map({callback})"),
                None => format!("{name}({it})"),
            };
            let guarded = |it: &str, absent: &str| format!("{it} == null ? {absent} : {}", convert(it));
            let function = match (optional, each) {
                (true, _) => format!("v => {}", guarded("v", &format!("undefined{assert}"))),
                (false, Some(_)) => format!("v => {}", convert("v")),
                (false, None) => name.to_owned(),
            };
            match timing {
                Timing::Plain if optional => speller.twice(|it| guarded(it, "undefined")),
                Timing::Plain => convert(if each.is_some() { subject } else { "$" }),
                _ => speller.later(subject, timing, &function),
            }
        }
        Step::Override { old_key, key, wrap, entry_optional } => {
            let entry = match (wrap, entry_optional) {
                (true, true) => format!("$.{old_key} ? [$.{old_key}] : undefined"),
                (true, false) => format!("[$.{old_key}]"),
                (false, true) => format!("$.{old_key}?.[0]"),
                (false, false) => format!("$.{old_key}[0]"),
            };
            match program.parent_kind(value) {
                Some(Kind::SpreadEntries(_)) => format!("$, {key}: {entry}"),
                _ => format!("{{ ...$, {key}: {entry} }}"),
            }
        }
    };
    // Without semicolons, a statement that begins with a bracket continues the one before it.
    let continues = template.starts_with(['[', '('])
        && program.begins_statement(value)
        && !program.file(value).text.lines().any(|line| line.ends_with(';'));
    speller.edits.push(around(program, value, &if continues { format!(";{template}") } else { template }));
    Ok(speller.edits)
}

pub fn compose(program: &Program, at: NodeId, fragment: Fragment) -> Result<String, String> {
    Ok(match fragment {
        Fragment::Key { .. } if matches!(program.kind(at), Kind::Call { .. }) => {
            return Err("its arguments are not written here".to_owned());
        }
        Fragment::Key { key, .. } if key.chars().all(|it| it.is_alphanumeric() || it == '_') => format!("{key}: "),
        Fragment::Key { key, .. } => format!("{}: ", serde_json::Value::from(key)),
        Fragment::Object { is_list, .. } => if is_list { "[{ $ }]" } else { "{ $ }" }.to_owned(),
        Fragment::Literal(value) | Fragment::Input { value, .. } => layout::json(program, at, value),
    })
}

fn import(program: &Program, like: NodeId, path: &str, member: Option<&str>, name: &str) -> Result<Vec<Edit>, String> {
    let (module, is_required) =
        (format!("{0}{path}{0}", layout::quote(program, like)), program.text(like).starts_with("require"));
    let statement = match member {
        None if is_required => format!("const {name} = require({module});"),
        None => format!("import * as {name} from {module};"),
        Some(member) if member == name => format!("import {{ {name} }} from {module};"),
        Some(member) => format!("import {{ {member} as {name} }} from {module};"),
    };
    layout::import_before(program, like, &statement, &["import ", "const "])
}

fn alias(program: &Program, call: NodeId, token: &str) -> Result<Edit, String> {
    let quote = layout::quote(program, call);
    let option = format!("aliases: [{{ type: {quote}{token}{quote} }}]");
    match *program.arguments(call) {
        [_, inputs] => Ok(Edit::insert(program.file(call).id, program.span(inputs).end, format!(", {{ {option} }}"))),
        [_, _, options] => layout::add_entry(program, options, "aliases", &option)
            .ok_or_else(|| "its options are not written here".to_owned()),
        _ => Err("it has no arguments to follow".to_owned()),
    }
}

struct Speller<'p, 'a> {
    program: &'p Program<'a>,
    value: NodeId,
    /// An output has any property that it lifts, but the types say that an optional one may be missing.
    is_lifted: bool,
    edits: Vec<Edit>,
}

impl Speller<'_, '_> {
    fn is_typed(&self) -> bool {
        self.program.file(self.value).language != Language::JavaScript
    }

    /// The assertion that a value is there.
    fn bang(&self) -> &'static str {
        if self.is_typed() { "!" } else { "" }
    }

    /// Calls `function` with `subject` once that is known.
    fn later(&mut self, subject: &str, timing: Timing, function: &str) -> String {
        match timing {
            Timing::Promise => format!("{subject}.then({function})"),
            Timing::Input => format!("{}.output({}).apply({function})", self.core(), subject.trim_matches(['(', ')'])),
            _ if self.is_lifted && subject == "$" => format!("${}.apply({function})", self.bang()),
            _ => format!("{subject}.apply({function})"),
        }
    }

    /// A conditional that names the value twice.
    fn twice(&self, conditional: impl Fn(&str) -> String) -> String {
        match self.program.is_repeatable(self.value) {
            true => layout::loose(self.program, self.value, &conditional("$")),
            false => format!("(v => {})($)", conditional("v")),
        }
    }

    /// The core SDK, imported if it is not yet.
    fn core(&mut self) -> String {
        let (program, file) = (self.program, self.program.file(self.value));
        if let Some(name) = program.import_name(self.value, "@pulumi") {
            return name.to_owned();
        }
        let (at, quote) = (layout::first_import(program, self.value), layout::quote(program, self.value));
        let module = format!("{quote}@pulumi/pulumi{quote}");
        let line = match self.is_typed() || file.text[at..].starts_with("import") {
            true => format!("import * as pulumi from {module};\n"),
            false => format!("const pulumi = require({module});\n"),
        };
        self.edits.push(Edit::insert(file.id, at, line));
        "pulumi".to_owned()
    }

    fn redirect(&self, base: NodeId, hops: &[Hop], timing: Timing, is_of_resource: bool) -> Edit {
        let (program, mut path, mut closing) = (self.program, String::new(), "");
        let read = program.span(base).end..program.span(self.value).end;
        let mut may_be_absent = program.file(base).slice(read.clone()).starts_with('?');
        for (position, Hop { key, is_list, is_optional }) in hops.iter().enumerate() {
            path += &format!("{}.{key}", if may_be_absent { "?" } else { "" });
            may_be_absent = *is_optional && position + 1 < hops.len();
            // An output lifts no property of what may be absent.
            if may_be_absent && timing == Timing::Output && closing.is_empty() {
                let sure = if position > 0 || !is_of_resource { self.bang() } else { "" };
                (path, closing) = (format!("{path}{sure}.apply(v => v"), ")");
            }
            if *is_list {
                path += if may_be_absent { "?.[0]" } else { "[0]" };
            }
        }
        Edit::replace(program.file(base).id, read, path + closing)
    }

    fn drop_index(&self, rewrite: &Rewrite, access: NodeId) -> Edit {
        let program = self.program;
        let object = program.parenthesized(self.value);
        let chains = |node| program.file(node).text[program.span(node).end..].trim_start().starts_with("?.");
        let template = match program.access_of(access) {
            Some(_) if chains(object) && !chains(access) && program.parenthesized(access) == access => "$?",
            _ => "$",
        };
        let guard = (rewrite.optional && !rewrite.absence_allowed && template == "$")
            .then(|| self.guard(access, object, rewrite.timing));
        guard.flatten().unwrap_or_else(|| fill(program, access, object, template))
    }

    /// Replaces `place` by `object`, which may be absent where the code around it does not expect that.
    fn guard(&self, place: NodeId, object: NodeId, timing: Timing) -> Option<Edit> {
        let program = self.program;
        let rest = program.file(place).text[program.span(place).end..].trim_start();
        let tolerant = |node| {
            matches!(program.parent_kind(node), Some(Kind::Template(_) | Kind::Export(..) | Kind::Test(_)))
                || program
                    .file(node)
                    .slice(program.file(node).line_span(program.span(node).start))
                    .starts_with("export ")
                    && matches!(program.parent_kind(node), Some(Kind::Define { ty: None, .. }))
        };
        if !self.is_typed() || rest.starts_with(['!', '?']) && timing == Timing::Plain || tolerant(place) {
            return None;
        }
        let last = program.access_of(place).filter(|&next| {
            matches!(program.kind(next), Kind::Member { .. })
                && program.call_of(next).is_none()
                && program.access_of(next).is_none()
        });
        let sure = if self.is_lifted && object == self.value { "!" } else { "" };
        Some(match (timing, last) {
            (Timing::Plain, _) => fill(program, place, object, "$!"),
            (_, Some(last)) => {
                let name = program.key_extent(last)?.span();
                let close = if tolerant(last) { ")" } else { "!)" };
                let pieces = vec![
                    program.span(object).into(),
                    format!("{sure}.apply(v => v?.").into(),
                    name.into(),
                    close.into(),
                ];
                Edit::new(program.file(last).id, program.span(last), pieces)
            }
            _ => fill(program, place, object, &format!("${sure}.apply(v => v!)")),
        })
    }
}
