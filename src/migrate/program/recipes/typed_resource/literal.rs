//! Reads the parts of a value that the source spells out, and remembers where each is written.

use serde_json::{Map, Number, Value};

use super::arguments::Arguments;
use crate::check::{Fragment, Step};
use crate::migrate::program::model::{Builtin, Kind, NodeId, Program, Timing};
use crate::migrate::program::recipes::trace::Trace;

/// Variables can repeat a value without bound; past these, the rest counts as unknown.
const MOST_VALUES: usize = 5_000;
const MOST_LEVELS: usize = 64;
const MOST_SPREADS: usize = 4;

pub struct Member {
    pub key: String,
    pub entry: NodeId,
    pub value: NodeId,
    /// Whether something that cannot be seen may give the key another value.
    pub may_be_replaced: bool,
}

#[derive(Default)]
pub struct Members {
    pub all: Vec<Member>,
    /// Whether there may be others.
    pub is_open: bool,
}

impl Members {
    pub fn unknown() -> Self {
        Self { all: Vec::new(), is_open: true }
    }

    fn add(&mut self, later: Members) {
        self.all.retain(|member| later.all.iter().all(|other| other.key != member.key));
        self.all.iter_mut().for_each(|member| member.may_be_replaced |= later.is_open);
        self.all.extend(later.all);
        self.is_open |= later.is_open;
    }
}

/// The members of the record that `node` stands for.
pub fn members(trace: &Trace, node: NodeId) -> Option<Members> {
    members_within(trace, node, 0)
}

fn members_within(trace: &Trace, node: NodeId, spreads: usize) -> Option<Members> {
    let record = origin(trace, node).filter(|&record| spreads <= MOST_SPREADS && is_record(trace, record))?;
    let mut found = entries(trace, record, spreads);
    if trace.may_change(&trace.origins(node)) {
        found.add(Members::unknown());
    }
    Some(found)
}

/// Of a record, or of a call's keywords.
pub fn entries(trace: &Trace, record: NodeId, spreads: usize) -> Members {
    let (program, mut found) = (trace.program, Members::default());
    let spread = |inner| members_within(trace, inner, spreads + 1).unwrap_or(Members::unknown());
    for &entry in trace.program.entries(record) {
        found.add(match (program.kind(entry), program.key(entry)) {
            (Kind::Entry { value, .. } | Kind::ComputedEntry { value, .. }, Some(key)) if !key.contains('\\') => {
                let member = Member { key: key.to_owned(), entry, value: *value, may_be_replaced: false };
                Members { all: vec![member], is_open: false }
            }
            (Kind::SpreadEntries(inner), _) => spread(*inner),
            _ if is_record(trace, record) => spread(entry),
            _ => continue,
        });
    }
    found
}

pub fn is_record(trace: &Trace, node: NodeId) -> bool {
    matches!(trace.program.kind(node), Kind::Record { .. })
        || trace.callee_path(node).is_some_and(|path| path == "dict")
}

/// Where the value is written, also if it is only wrapped in an output.
fn origin(trace: &Trace, node: NodeId) -> Option<NodeId> {
    let found = trace.sole(node)?;
    match (trace.builtin(found), trace.program.arguments(found)) {
        (Some(Builtin::Defer(Timing::Output)), &[inner]) => trace.sole(inner),
        _ => Some(found),
    }
}

/// A string without escapes.
pub fn text<'a>(program: &Program<'a>, node: NodeId) -> Option<&'a str> {
    let Kind::Text(content) = program.kind(node) else { return None };
    let has_doubled_braces = program.text(node).starts_with(['f', 'F']) && program.text(node).contains(['{', '}']);
    Some(program.slice(node, *content)).filter(|text| !text.contains(['\\', '\r']) && !has_doubled_braces)
}

fn number(program: &Program, node: NodeId) -> Option<Value> {
    let number: Number =
        program.text(node).replace('_', "").parse().ok().filter(|_| !program.text(node).starts_with('_'))?;
    // Pulumi sends every number as a double, and a whole one reaches the server as an integer.
    let whole = number.as_f64().filter(|float| number.is_f64() && float.fract() == 0.0 && float.abs() < 1e15);
    Some(whole.map_or(Value::Number(number), |whole| (whole as i64).into()))
}

#[derive(Default)]
pub struct Written {
    pub fragment: Fragment,
    places: Vec<(Vec<Step>, NodeId)>,
}

impl Written {
    pub fn of(trace: &Trace, arguments: &Arguments) -> Self {
        // The provider completes these, and the server ignores a status on create.
        const SET_ASIDE: [&str; 4] = ["apiVersion", "kind", "metadata", "status"];
        let mut written = Self::default();
        written.fragment.unknown.extend(SET_ASIDE.map(|key| vec![Step::Key(key.to_owned())]));
        let fields = arguments.fields.all.iter().filter(|member| !SET_ASIDE.contains(&&*member.key));
        written.fragment.value = written.object(trace, fields, arguments.fields.is_open, &[]);
        written
    }

    /// The entry or item at `place`, or else the nearest one around it.
    pub fn node_at(&self, place: &[Step]) -> Option<NodeId> {
        let around = self.places.iter().filter(|(steps, _)| place.starts_with(steps));
        around.max_by_key(|(steps, _)| steps.len()).map(|(_, node)| *node)
    }

    fn object<'m>(
        &mut self,
        trace: &Trace,
        members: impl Iterator<Item = &'m Member>,
        is_open: bool,
        place: &[Step],
    ) -> Value {
        let mut fields = Map::new();
        self.fragment.open.extend(is_open.then(|| place.to_vec()));
        for member in
            members.filter(|member| member.may_be_replaced || !matches!(trace.program.kind(member.value), Kind::Absent))
        {
            let value = Some(member.value).filter(|_| !member.may_be_replaced);
            fields.insert(
                member.key.clone(),
                self.part(trace, member.entry, value, place, Step::Key(member.key.clone())),
            );
        }
        Value::Object(fields)
    }

    fn part(&mut self, trace: &Trace, shown: NodeId, value: Option<NodeId>, owner: &[Step], step: Step) -> Value {
        let place = [owner, &[step]].concat();
        self.places.push((place.clone(), shown));
        let value = value.filter(|_| self.places.len() <= MOST_VALUES && place.len() <= MOST_LEVELS);
        value.and_then(|value| self.value(trace, value, &place)).unwrap_or_else(|| {
            self.fragment.unknown.push(place);
            Value::Null
        })
    }

    fn value(&mut self, trace: &Trace, node: NodeId, place: &[Step]) -> Option<Value> {
        let program = trace.program;
        if let Some(members) = members(trace, node) {
            return Some(self.object(trace, members.all.iter(), members.is_open, place));
        }
        let found = origin(trace, node)?;
        match program.kind(found) {
            Kind::List { items, .. } if !trace.may_change(&trace.origins(node)) => {
                let mut values = Vec::new();
                for (index, &item) in items.iter().enumerate() {
                    if matches!(program.kind(item), Kind::Spread(_)) {
                        self.fragment.open.push(place.to_vec());
                    }
                    values.push(self.part(trace, item, Some(item), place, Step::Index(index)));
                }
                Some(Value::Array(values))
            }
            Kind::Bool => Some(program.text(found).eq_ignore_ascii_case("true").into()),
            Kind::Number | Kind::Operation(..) => number(program, found),
            _ => text(program, found).map(Value::from),
        }
    }
}
