//! What goes wrong in the code that is generated from a schema, in any format.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::report::Diagnostic;
use super::wording::did_you_mean;
use crate::projection::{Language, Projection};
use crate::rules::Level;
use crate::schema::{Catalog, Entry, Family, Path, Schema, SchemaFile, Shape, Step};

const DANGLING: &str = "dangling-reference";
/// Looking for the name that was meant costs a pass over all names.
const MOST_GUESSES: usize = 20;

/// The hazards of a file, and how many entries it has.
pub fn check(file: &SchemaFile) -> (Vec<Diagnostic>, usize) {
    let catalog = Catalog::new([file]);
    let found: Vec<Vec<Hazard>> = file.entries.par_iter().map(|entry| Search::run(&catalog, entry)).collect();
    let mut hazards: Vec<Hazard> = found.into_iter().flatten().collect();
    hazards.sort_by_key(|hazard| hazard.diagnostic.span().start);
    for Hazard { diagnostic, likeness } in
        hazards.iter_mut().filter(|hazard| hazard.diagnostic.rule == DANGLING).take(MOST_GUESSES)
    {
        let names = catalog.entries().iter().filter_map(|entry| entry.id.strip_prefix("type:"));
        diagnostic.hint = did_you_mean(likeness, names).unwrap_or(diagnostic.hint.clone());
    }
    (without_copies(hazards), file.entries.len())
}

struct Hazard {
    diagnostic: Diagnostic,
    /// What copies of it have in common. For a reference, its target.
    likeness: String,
}

/// A format without named types repeats a shape wherever it is used, while its author has it once.
fn without_copies(hazards: Vec<Hazard>) -> Vec<Diagnostic> {
    let mut firsts: FxHashMap<(String, String), usize> = FxHashMap::default();
    let mut kept: Vec<(Diagnostic, usize)> = Vec::new();
    for Hazard { diagnostic, likeness } in hazards {
        let first = *firsts.entry((diagnostic.message.clone(), likeness)).or_insert(kept.len());
        match kept.get_mut(first) {
            Some((_, places)) if diagnostic.level == Level::Warning => *places += 1,
            _ => kept.push((diagnostic, 1)),
        }
    }
    let counted = |(mut diagnostic, places): (Diagnostic, usize)| {
        diagnostic.message.extend((places > 1).then(|| format!(" (the first of {places} such places)")));
        diagnostic
    };
    kept.into_iter().map(counted).collect()
}

struct Search<'c> {
    catalog: &'c Catalog,
    entry: &'c Arc<Entry>,
    projection: Option<Projection>,
    found: Vec<Hazard>,
}

impl<'c> Search<'c> {
    fn run(catalog: &'c Catalog, entry: &'c Arc<Entry>) -> Vec<Hazard> {
        let root = entry.schema_once();
        let projection = (entry.family() == Family::Terraform).then(|| Projection::of(catalog, entry, &root));
        let mut search = Search { catalog, entry, projection, found: Vec::new() };
        search.node(&Path::default(), &root);
        root.walk(&mut |path, child| {
            search.node(path, child.schema);
            if let Some(field) = child.field {
                search.field(path, &field.name, &field.schema);
            }
        });
        search.found
    }

    fn node(&mut self, path: &Path, schema: &Schema) {
        if let Shape::Ref(id) = &schema.shape
            && self.catalog.get(id).is_none()
        {
            let name = id.strip_prefix("type:").unwrap_or(id);
            let node = self.entry.doc.node(schema.origin);
            let (level, fallback) = match node.get_str("type").filter(|name| name != "object") {
                Some(plain) => (Level::Warning, format!(", so the field is a plain {plain}")),
                None => (Level::Error, String::new()),
            };
            let message = format!("`{name}` is not defined in this document{fallback}");
            let hazard = self.add(DANGLING, path, schema, [message, "define it, or correct the reference".to_owned()]);
            (hazard.diagnostic.level, hazard.likeness) = (level, name.to_owned());
            hazard
                .diagnostic
                .source
                .iter_mut()
                .zip(node.get("$ref"))
                .for_each(|((_, span), reference)| *span = reference.span());
        }
        // A CRD's keywords are judged by the server's rules.
        for damage in schema.damage().filter(|_| self.entry.family() != Family::Kubernetes).collect::<Vec<_>>() {
            let hint = "write the schema again with the provider's own tool, or correct the value".to_owned();
            self.add("damaged-schema", path, schema, [format!("ignored: {damage}"), hint]).diagnostic.level =
                Level::Error;
        }
        self.collisions(path, schema);
    }

    fn field(&mut self, path: &Path, name: &str, schema: &Schema) {
        let is_list_of_objects = matches!(&schema.shape, Shape::List(item) if matches!(item.shape, Shape::Object(_)));
        if is_list_of_objects && schema.facts().max_items == Some(1) {
            let message =
                format!("`{name}` holds at most one object; where an SDK flattens it, raising the limit breaks code");
            self.add(
                "one-item-list",
                path,
                schema,
                [message, "if there will only ever be one, declare an object".to_owned()],
            );
        }
        // In a CRD, a field with no type at all is an error of its own.
        let is_refused = self.entry.kube.is_some() && !schema.preserves_unknown;
        let is_unread = schema.facts().other.contains_key("type");
        if matches!(schema.shape, Shape::Any) && !is_refused && !is_unread {
            let hint = "give it a type, if its values are always of one";
            self.add(
                "untyped-field",
                path,
                schema,
                [format!("`{name}` can only be `any` in generated code"), hint.to_owned()],
            );
        }
    }

    fn collisions(&mut self, path: &Path, object: &Schema) {
        // Names collide only if they have the same letters and digits, which is cheap to rule out.
        let mut alike: FxHashMap<String, Vec<(&str, String)>> = FxHashMap::default();
        let mut seen = FxHashSet::default();
        for field in object.fields().iter().filter(|field| seen.insert(&field.name)) {
            let projected = self.projection.as_ref().and_then(|projection| projection.field(field.schema.id));
            let name = projected.map_or(&field.name, |property| &property.name).clone();
            let others = alike.entry(name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")).or_default();
            let clash = others.iter().take(MOST_GUESSES).find_map(|(other, other_name)| {
                let language =
                    Language::ALL.into_iter().find(|language| language.member(&name) == language.member(other_name))?;
                Some(format!(
                    "`{other}` and `{}` are both `{}` in {}",
                    field.name,
                    language.member(&name),
                    language.title()
                ))
            });
            others.push((&field.name, name));
            if let Some(message) = clash {
                let hint = "rename one; a generator has to rename or drop it".to_owned();
                self.add("name-collision", &path.with(Step::Field(&field.name)), &field.schema, [message, hint]);
            }
        }
    }

    fn add(&mut self, rule: &'static str, path: &Path, schema: &Schema, [message, hint]: [String; 2]) -> &mut Hazard {
        let node = self.entry.doc.node(schema.origin);
        let diagnostic = Diagnostic {
            entry: Some(self.entry.id.clone()),
            path: path.clone(),
            field: path.to_string(),
            ..Diagnostic::new(rule, Level::Warning, &self.entry.doc, node.key().unwrap_or(node).span(), message, hint)
        };
        // A file of CRDs is one project's, while a provider's resources each have their own author and users.
        let likeness = if self.entry.kube.is_some() { String::new() } else { self.entry.id.clone() };
        self.found.push_mut(Hazard { diagnostic, likeness })
    }
}
