//! What the API server demands of its own kinds, and their schemas do not state.

use std::sync::LazyLock;

use serde_json::Value;

use super::sample::Way;
use crate::schema::{Entry, Step};

const TABLE: &str = include_str!("needs.txt");

struct Need {
    types: Vec<&'static str>,
    conditions: Vec<&'static str>,
    value: Value,
}

static NEEDS: LazyLock<Vec<Need>> = LazyLock::new(|| rows().filter_map(Need::read).collect());

fn rows() -> impl Iterator<Item = &'static str> {
    TABLE.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

impl Need {
    fn read(row: &'static str) -> Option<Self> {
        let (head, value) = row.split_once(" = ")?;
        let mut words = head.split_whitespace();
        let types = words.next()?.split('|').collect();
        Some(Self { types, conditions: words.collect(), value: serde_json::from_str(value).ok()? })
    }

    fn holds_on(&self, way: &[Step<&str>]) -> bool {
        let passes = |names: &str| names.split('|').any(|name| way.contains(&Step::Field(name)));
        self.conditions.iter().all(|one| one.strip_prefix('!').map_or_else(|| passes(one), |names| !passes(names)))
    }
}

/// The parts of the table that speak of one node. Where they differ, the first counts.
#[derive(Default)]
pub(super) struct Needs(Vec<&'static Value>);

impl Needs {
    /// With those of a kind or a named type that stands at this node.
    pub fn and_of(&self, entry: &Entry, way: Way<'_>) -> Self {
        let of_kubernetes = entry.id.strip_prefix("type:io.k8s.api").and_then(|id| id.rsplit('.').next());
        let Some(name) = of_kubernetes.or(entry.kube.as_ref().map(|_| entry.id.as_str())) else {
            return Self(self.0.clone());
        };
        let own = NEEDS.iter().filter(|need| need.types.contains(&name) && need.holds_on(way.unwrap_or_default()));
        Self(self.0.iter().copied().chain(own.map(|need| &need.value)).collect())
    }

    pub fn below(&self, name: &str) -> Self {
        Self(self.0.iter().filter_map(|value| value.get(name)).collect())
    }

    pub fn exist(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn scalar(&self) -> Option<&'static Value> {
        self.0.iter().copied().find(|value| !value.is_object() && !value.is_null())
    }

    /// For a map.
    pub fn key(&self) -> Option<&'static str> {
        self.0.iter().find_map(|value| Some(value.as_object()?.keys().next()?.as_str()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_of_the_table_is_read() {
        assert_eq!(rows().find(|row| Need::read(row).is_none()), None);
    }
}
