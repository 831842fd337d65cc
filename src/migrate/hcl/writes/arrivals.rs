//! Writes the values that arrive in a block, with the parents that they need.

use indexmap::IndexMap;
use serde_json::Value;

use super::Writes;
use super::holder::{Holder, Line, indented};
use crate::migrate::change::ValueChange;
use crate::migrate::hcl::changed::{is_block, is_mandatory_key};
use crate::migrate::hcl::literal;
use crate::migrate::{Safety, Site};
use crate::schema::{Field, Shape};

pub struct Destination<'a> {
    /// The innermost object on the way that the source has.
    pub holder: Holder<'a>,
    /// The parents that have to be made in it, the outermost first, each with the object that it holds.
    pub missing: Vec<(&'a Field, ValueChange<'a>)>,
}

pub struct Arrival<'a> {
    pub destination: Destination<'a>,
    /// The new field.
    pub field: &'a Field,
    /// The old field. `None` for a value that an answer sets.
    pub source: Option<&'a Field>,
    /// Empty for an item that stays where it is.
    pub lines: Vec<Line>,
    /// With all its edits but the insertion.
    pub site: Site,
    /// The message if it cannot be placed.
    pub by_hand: String,
}

impl<'a> Arrival<'a> {
    /// The field that it gives, `depth` objects below its holder.
    fn field_at(&self, depth: usize) -> &'a Field {
        self.destination.missing.get(depth).map_or(self.field, |(parent, _)| parent)
    }
}

fn enclosed(field: &Field, inside: Vec<Line>, unit: &str) -> Vec<Line> {
    let (open, close) = match field.schema.shape {
        _ if is_block(field) => ("{", "}"),
        Shape::List(_) => ("= [{", "}]"),
        _ => ("= {", "}"),
    };
    let inside = inside.into_iter().map(|line| indented(line, unit));
    [vec![format!("{} {open}", field.name).into()]].into_iter().chain(inside).chain([vec![close.into()]]).collect()
}

/// `value` as what is given to `field`. `None` if it is no value for that block.
pub fn setting_lines(field: &Field, value: &Value, unit: &str) -> Option<Vec<Line>> {
    if !is_block(field) {
        return Some(vec![vec![format!("{} = {}", field.name, literal::expression(value)).into()]]);
    }
    let mut lines = Vec::new();
    for object in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
        let member = |(name, value): (&String, _)| setting_lines(field.schema.innermost().field(name)?, value, unit);
        let inside: Vec<Vec<Line>> = object.as_object()?.iter().map(member).collect::<Option<_>>()?;
        lines.extend(enclosed(field, inside.concat(), unit));
    }
    Some(lines)
}

/// The lines of `arrivals`, which all give one field at `depth`. `None` if they collide, or a new parent lacks a value.
fn lines_of(arrivals: &[&Arrival], depth: usize, unit: &str) -> Option<Vec<Line>> {
    let first = arrivals.first()?;
    let Some((parent, object)) = first.destination.missing.get(depth) else {
        let is_alike = |it: &&Arrival| it.source.map(std::ptr::from_ref) == first.source.map(std::ptr::from_ref);
        return arrivals.iter().all(is_alike).then(|| arrivals.iter().flat_map(|it| it.lines.clone()).collect());
    };
    let mut by_field = IndexMap::<&str, Vec<&Arrival>>::new();
    for &arrival in arrivals {
        arrival.destination.missing.get(depth)?;
        by_field.entry(&arrival.field_at(depth + 1).name).or_default().push(arrival);
    }
    let mut inside =
        by_field.values().map(|group| lines_of(group, depth + 1, unit)).collect::<Option<Vec<_>>>()?.concat();
    for change in object.fields() {
        let Some(new) = change.both.new.filter(|new| !by_field.contains_key(new.name)) else { continue };
        match change.setting() {
            Some(value) => inside.extend(setting_lines(new.field, &value, unit)?),
            None if new.field.required => return None,
            None if is_mandatory_key(new.field) => inside.extend(setting_lines(new.field, &Value::Null, unit)?),
            None => {}
        }
    }
    Some(enclosed(parent, inside, unit))
}

impl Writes<'_, '_> {
    /// Makes the sites of all that arrived in the block, and of what it still lacks.
    pub(super) fn place_arrivals(&mut self) {
        let mut groups = IndexMap::<_, Vec<Arrival>>::new();
        for arrival in std::mem::take(&mut self.arrivals) {
            let place = (arrival.destination.holder.braces().start, arrival.field_at(0).name.as_str());
            groups.entry(place).or_default().push(arrival);
        }
        let missing = self.missing.drain(..).filter(|&(holder, name, _)| !groups.contains_key(&(holder, name)));
        self.ledger.findings.sites.extend(missing.map(|(_, _, site)| site));

        let file = self.at.file;
        for ((start, name), mut group) in groups {
            // An answer sets a field only where nothing else gives it.
            if group.iter().any(|arrival| arrival.source.is_some()) {
                group.retain(|arrival| arrival.source.is_some());
            }
            let (holder, is_block) = (group[0].destination.holder, is_block(group[0].field_at(0)));
            let lines = lines_of(&Vec::from_iter(&group), 0, file.indent_unit());
            let insertion =
                lines.map(|it| if it.is_empty() { Vec::new() } else { holder.add(file, it, is_block, &self.taken) });
            for Arrival { mut site, by_hand, .. } in group {
                match &insertion {
                    Some(edits) => site.edits.extend_from_slice(edits),
                    None => site = Site { message: by_hand, ..site.rewrite(Safety::Manual, Vec::new()) },
                }
                self.ledger.add(site.together_with(format!("hcl arrival {} {start} {name}", file.id.0)));
            }
        }
    }
}
