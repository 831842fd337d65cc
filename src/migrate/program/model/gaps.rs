//! Stands in for code that could not be parsed, going by its words alone.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::builder::Builder;
use super::nodes::{Kind, NodeId};
use super::program::Program;
use crate::migrate::syntax::SyntaxError;
use crate::migrate::{Span, Unread};

/// A name that is no member, and what may be the path of an import. Strings are searched too: they may hold code.
static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [r"(?:^|[^\w$.]|\.\.)([\p{L}_$][\w$]*)", r#"["']([\w@./~#-]+)["']|\b(?:import|from)[ \t]+([\w.]+)"#]
        .map(|pattern| Regex::new(pattern).expect("the pattern is well formed"))
});

impl Builder<'_> {
    /// A node for `gap` that does all that the code there might: it uses every name, assigns those before an `=`,
    /// imports every path, and returns.
    pub(super) fn stand_in(&mut self, gap: Span) -> NodeId {
        let (code, [names, paths]) = (self.text(gap.clone()), &*PATTERNS);
        let distinct = |pattern: &Regex| {
            let mut seen = FxHashSet::default();
            let found = pattern.captures_iter(code).filter_map(|groups| groups.iter().skip(1).flatten().next());
            let found = found.filter(|word| seen.insert(word.as_str()));
            found.map(|word| gap.start + word.start()..gap.start + word.end()).collect::<Vec<Span>>()
        };
        let assigned_until = gap.start + code.rfind('=').unwrap_or(0);
        let mut parts = Vec::new();
        for word in distinct(names) {
            let kind = match self.text(word.clone()) {
                "this" => Kind::This,
                "return" | "yield" => Kind::Return(self.unknown(word.clone())),
                _ => Kind::Name(None),
            };
            parts.push(self.append(kind, word.clone().into()));
            if word.end <= assigned_until {
                let (target, value) = (self.append(Kind::Name(None), word.clone().into()), self.unknown(word.clone()));
                parts.push(self.append(Kind::Define { target, ty: None, value }, word.into()));
            }
        }
        if ["import", "export", "require"].iter().any(|it| code.contains(it)) {
            parts.extend(
                distinct(paths).into_iter().map(|path| self.append(Kind::Import(path.clone().into()), path.into())),
            );
        }
        self.append(Kind::Opaque(parts.into()), gap.into())
    }

    /// A key that a gap hides may be any key.
    pub(super) fn without_masked_key(&mut self, kind: Kind) -> Kind {
        match kind {
            Kind::Entry { key, value } if self.touches_gap(key) => {
                Kind::SpreadEntries(self.append(Kind::Opaque([value].into()), key))
            }
            Kind::Member { object, name } if self.touches_gap(name) => {
                Kind::Index { object, index: self.unknown(name.span()) }
            }
            kind => kind,
        }
    }

    fn unknown(&mut self, at: Span) -> NodeId {
        self.append(Kind::Opaque([].into()), at.into())
    }
}

impl Program<'_> {
    /// The gap that `node` is, or is a word of.
    pub fn gap_around(&self, node: NodeId) -> Option<NodeId> {
        let is_around = |&gap: &NodeId| node <= gap && self.node(gap).extent.contains(self.node(node).extent);
        self.module(node).gaps.iter().copied().find(is_around)
    }

    pub fn describe_gap(&self, gap: NodeId) -> Unread {
        let error = self.module(gap).error.clone();
        error.unwrap_or_else(|| SyntaxError::unexpected(self.span(gap))).in_file(self.file(gap))
    }
}
