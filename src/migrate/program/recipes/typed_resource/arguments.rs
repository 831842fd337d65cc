//! What a `CustomResource` is given, however the language passes it.

use super::literal::{self, Member, Members};
use crate::migrate::program::model::{Kind, NodeId};
use crate::migrate::program::recipes::text::Dialect;
use crate::migrate::program::recipes::trace::Trace;

/// The parameters of Python's constructor, each with its name in the resource.
const PARAMETERS: [(&str, &str); 6] = [
    ("resource_name", ""),
    ("api_version", "apiVersion"),
    ("kind", "kind"),
    ("spec", "spec"),
    ("metadata", "metadata"),
    ("opts", ""),
];

pub struct Arguments {
    /// The top-level fields, by their names in the resource.
    pub fields: Members,
    /// Python's arguments after `kind` that have no keyword, with the one that each would have.
    pub positional: Vec<(&'static str, NodeId)>,
}

impl Arguments {
    pub fn of(trace: &Trace, call: NodeId) -> Self {
        let program = trace.program;
        if Dialect::of(program) != Dialect::Python {
            let record = program.positional(call).nth(1);
            let fields = record.and_then(|record| literal::members(trace, record)).unwrap_or(Members::unknown());
            return Self { fields, positional: Vec::new() };
        }
        let mut fields = literal::entries(trace, call, 0);
        fields.all.retain_mut(|member| {
            let found = PARAMETERS.iter().find(|(keyword, field)| *keyword == member.key && !field.is_empty());
            found.map(|(_, field)| member.key = (*field).to_owned()).is_some()
        });
        let plain = program.positional(call).take_while(|&argument| !matches!(program.kind(argument), Kind::Spread(_)));
        let mut positional = Vec::new();
        for (position, (value, (keyword, field))) in plain.zip(PARAMETERS).enumerate() {
            positional.extend((position > 2).then_some((keyword, value)));
            if !field.is_empty() {
                fields.all.push(Member { key: field.to_owned(), entry: value, value, may_be_replaced: false });
            }
        }
        Self { fields, positional }
    }

    pub fn get(&self, key: &str) -> Option<&Member> {
        self.fields.all.iter().find(|member| member.key == key)
    }

    pub fn entry_id(&self, trace: &Trace) -> Option<String> {
        let text = |key| literal::text(trace.program, trace.sole(self.get(key)?.value)?);
        Some(format!("{}/{}", text("apiVersion")?, text("kind")?))
    }
}
