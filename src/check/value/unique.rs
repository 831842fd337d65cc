//! Lists whose items, or whose items' keys, must differ.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{LIST_KEYS, LIST_TYPE};
use crate::check::cursor::{Cursor, Lookup};
use crate::check::finding::Findings;
use crate::check::wording::shown;

pub fn check(list: &Cursor, schema: &Value, findings: &mut Findings) {
    let is_map = match schema.field(LIST_TYPE).as_str() {
        Some("map") => true,
        Some("set") => false,
        _ => return,
    };
    let keys: Vec<&str> = Cursor::new(schema.field(LIST_KEYS)).items().map(|key| key.as_text()).collect();
    let mut firsts: FxHashMap<Vec<Option<&Value>>, usize> = FxHashMap::default();
    for (index, item) in list.items().enumerate() {
        let identity =
            if is_map { keys.iter().map(|key| item.value.get(key)).collect() } else { vec![Some(item.value)] };
        let first = *firsts.entry(identity).or_insert(index);
        if first == index {
            continue;
        }
        let (what, hint) = if is_map {
            let pairs: Vec<String> = keys.iter().map(|key| format!("{key}: {}", shown(&item.value[key]))).collect();
            (format!("the key ({})", pairs.join(", ")), "merge the two items, or change the key of one")
        } else {
            (shown(item.value), "remove one: the list is a set")
        };
        findings.error("duplicate-item", &item, format!("{} repeats {what} of item {first}", item.name())).hint(hint);
    }
}
