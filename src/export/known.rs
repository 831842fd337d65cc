//! Recognises the types of Kubernetes that a CRD spells out, so that a reference can link to them.
//!
//! A field counts as Kubernetes' own only if the CRD says nothing else of it. So a link hides no limit, default or word.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::schema::{Entry, Facts, Family, Field, Schema, Shape};

const TYPES: &str = include_str!("../../assets/kubernetes/types.txt");
const MANUAL: &str = "https://kubernetes.io/docs/reference/generated/kubernetes-api/v1.34/";
/// Fewer fields than this are no evidence without their descriptions, and no saving beside others that differ.
const FEW: usize = 4;

pub(super) struct Known {
    pub name: &'static str,
    anchor: &'static str,
    fields: Vec<KnownField>,
}

struct KnownField {
    name: &'static str,
    /// As `type_label` has it in a CRD.
    label: &'static str,
    /// The type of the object in it, or `-`.
    inner: &'static str,
    required: bool,
    /// The digest of its description, or `-`.
    description: &'static str,
    default: Option<&'static str>,
}

#[derive(Default)]
struct Table {
    types: FxHashMap<&'static str, Known>,
    /// The names of the types that have a field of some name.
    holders: FxHashMap<&'static str, Vec<&'static str>>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let (mut table, mut holder) = (Table::default(), "");
    for line in TYPES.lines().filter(|line| !line.starts_with('#')) {
        match Vec::from_iter(line.split_whitespace())[..] {
            [name, anchor] => {
                holder = name;
                table.types.insert(name, Known { name, anchor, fields: Vec::new() });
            }
            [name, label, inner, need, description, ref default @ ..] => {
                let (required, default) = (need == "required", default.first().copied());
                let field = KnownField { name, label, inner, required, description, default };
                table.types.entry(holder).and_modify(|known| known.fields.push(field));
                table.holders.entry(name).or_default().push(holder);
            }
            _ => {}
        }
    }
    table
});

/// How an object stands to a type of Kubernetes.
pub(super) struct Likeness<'s> {
    pub known: &'static Known,
    /// Its fields that the type lacks, or has otherwise at any depth.
    pub differing: Vec<&'s str>,
    /// The type's fields that it lacks.
    pub missing: Vec<&'static str>,
}

impl Likeness<'_> {
    pub fn is_exact(&self) -> bool {
        self.differing.is_empty() && self.missing.is_empty()
    }

    /// The type of the `schema` that it was found in: `Toleration[]` for `object[]`.
    pub fn label(&self, schema: &Schema) -> String {
        schema.type_label().replace("object", self.known.name)
    }
}

/// What the server reads the `metadata` of any resource as, whatever its CRD says.
pub(super) static OBJECT_META: Known = Known { name: "ObjectMeta", anchor: "objectmeta-v1-meta", fields: Vec::new() };

/// The one type that the object in `schema` is, or is for the most part.
pub(super) fn likeness<'s>(entry: &Entry, schema: &'s Schema) -> Option<Likeness<'s>> {
    let fields = own_fields(schema.innermost()).filter(|_| entry.family() == Family::Kubernetes)?;
    let holders = fields.iter().filter_map(|field| TABLE.holders.get(field.name.as_str())).flatten();
    let score = |known: &'static Known| {
        let alike = Vec::from_iter(fields.iter().filter(|field| known.counterpart(field).is_some()));
        let is_evident = alike.len() >= FEW || alike.iter().any(|field| field.schema.description.is_some());
        let is_most = 3 * alike.len() >= 2 * known.fields.len().max(fields.len());
        (is_evident && is_most).then_some((known.fields.len().max(fields.len()) - alike.len(), known))
    };
    let mut scored = Vec::from_iter(BTreeSet::from_iter(holders).into_iter().filter_map(|it| score(&TABLE.types[it])));
    scored.sort_by_key(|&(distance, _)| distance);
    let likeness = match scored[..] {
        [(first, _), (second, _), ..] if first == second => return None,
        _ => scored.first()?.1.beside(fields),
    };
    (likeness.is_exact() || fields.len() - likeness.differing.len() >= FEW).then_some(likeness)
}

fn own_fields(schema: &Schema) -> Option<&[Field]> {
    match &schema.shape {
        Shape::Object(object) if object.rest.is_none() => Some(&object.fields),
        _ => None,
    }
}

impl Known {
    pub fn address(&self) -> String {
        format!("{MANUAL}#{}", self.anchor)
    }

    fn beside<'s>(&'static self, fields: &'s [Field]) -> Likeness<'s> {
        let is_same = |field: &Field| {
            let Some(known) = self.counterpart(field) else { return false };
            let inside = own_fields(field.schema.innermost());
            known.inner == "-"
                || TABLE.types.get(known.inner).zip(inside).is_some_and(|(inner, own)| inner.beside(own).is_exact())
        };
        let is_missing = |name: &&str| fields.iter().all(|field| field.name != *name);
        Likeness {
            known: self,
            differing: fields.iter().filter(|field| !is_same(field)).map(|field| field.name.as_str()).collect(),
            missing: self.fields.iter().map(|field| field.name).filter(is_missing).collect(),
        }
    }

    /// The field that is declared just as `field` is, whatever is inside the two.
    fn counterpart(&self, field: &Field) -> Option<&KnownField> {
        let (known, schema) = (self.fields.iter().find(|known| known.name == field.name)?, &field.schema);
        let is_alike = known.required == field.required
            && known.label == schema.type_label()
            && schema.facts().default.as_ref().is_none_or(|own| known.default == Some(&own.to_string()))
            && !has_limits(schema)
            && schema
                .description
                .as_deref()
                .is_none_or(|own| known.description == "-" || known.description == digest(own));
        is_alike.then_some(known)
    }
}

/// Beyond what controller-gen writes for any type of Kubernetes, such as the pattern of a quantity.
fn has_limits(schema: &Schema) -> bool {
    let is_quantity = |pattern: &String| matches!(schema.shape, Shape::IntOrString) && pattern.contains("[KMGTPE]i");
    let rest = Facts {
        format: None,
        default: None,
        list_type: None,
        list_map_keys: Vec::new(),
        map_type: None,
        pattern: schema.facts().pattern.clone().filter(|pattern| !is_quantity(pattern)),
        ..schema.facts().clone()
    };
    rest != Facts::default() || schema.nullable || schema.preserves_unknown || schema.element().is_some_and(has_limits)
}

/// Of the letters and digits alone, as generators wrap lines and write quotes in their own ways.
fn digest(description: &str) -> String {
    let letters = Vec::from_iter(description.bytes().filter(u8::is_ascii_alphanumeric));
    Sha256::digest(letters.to_ascii_lowercase())[..3].iter().map(|byte| format!("{byte:02x}")).collect()
}
