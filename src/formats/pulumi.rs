//! A Pulumi package schema.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::json_schema::pointed_name;
use crate::doc::{Doc, Kind, Member, Node, Syntax};
use crate::error::Result;
use crate::schema::{Entry, EntryKind, EnumValue, Field, Format, Object, Package, Schema, Shape, Side};

/// The keywords that Pulumi decodes as booleans, for which `yes` and `on` will do.
const FLAGS: [&str; 7] =
    ["secret", "plain", "isComponent", "isOverlay", "replaceOnChanges", "willReplaceOnChanges", "supportPack"];

/// `Pulumi.yaml` has a name and resources too, but those are not named by tokens.
pub(super) fn recognises(root: Node<'_>) -> bool {
    let is_token = |member: Member<'_>| member.name.matches(':').count() == 2;
    let has_tokens = |section: &str| root.get(section).is_some_and(|section| section.written_members().any(is_token));
    root.get_str("name").is_some()
        && root.get("runtime").is_none()
        && (["resources", "functions", "types"].into_iter().any(has_tokens)
            || root.get_in(&["provider", "inputProperties"]).is_some())
}

pub(super) fn entries(doc: &Arc<Doc>, root: Node<'_>) -> Result<Vec<Entry>> {
    let doc = &match doc.syntax() {
        Syntax::Yaml => Arc::new(doc.with_words_as_strings(&FLAGS)),
        Syntax::Json => Arc::clone(doc),
    };
    let root = doc.node(root.id());
    let text = |key: &str| root.get(key).and_then(string);
    // The repository matters only as the Go path of a package with a namespace.
    let settings = ["meta", "language", "namespace"].into_iter().chain(root.get("namespace").map(|_| "repository"));
    let setting = |key: &str| Some((key.to_owned(), root.get(key)?.to_json()));
    let package = Arc::new(Package {
        name: text("name").unwrap_or_default(),
        version: text("version"),
        address: None,
        settings: settings.filter_map(setting).collect(),
    });
    let mut entries = Vec::new();
    let mut add = |id: String, kind: EntryKind, node: Node<'_>, lower: fn(&Reader, Node<'_>) -> Schema| {
        let reader = Reader { package: Arc::clone(&package), config: root.get("config").map(Node::id) };
        let mut entry = Entry::new(id, kind, Format::Pulumi, doc, node.id(), move |node| lower(&reader, node));
        let aliases = node.get("aliases").into_iter().flat_map(Node::items);
        entry.aliases =
            aliases.filter_map(|alias| alias.get("type").unwrap_or(alias).as_str()).map(Cow::into_owned).collect();
        entry.package = Some(Arc::clone(&package));
        entries.push(entry);
    };
    if let Some(provider) = root.get("provider").or_else(|| root.get("config")) {
        add(format!("provider:{}", package.name), EntryKind::Provider, provider, Reader::provider);
    }
    for member in members(root, "resources") {
        add(member.name.into_owned(), EntryKind::Resource, member.value, Reader::resource);
    }
    for member in members(root, "functions") {
        add(member.name.into_owned(), EntryKind::Function, member.value, Reader::function);
    }
    for member in members(root, "types") {
        add(format!("type:{}", member.name), EntryKind::Type, member.value, Reader::named_type);
    }
    Ok(entries)
}

fn members<'d>(parent: Node<'d>, key: &str) -> Vec<Member<'d>> {
    parent.get(key).map(Node::members).unwrap_or_default()
}

/// Where Pulumi expects a string, it takes any scalar as it is written.
fn string(node: Node<'_>) -> Option<String> {
    node.text().filter(|_| !node.is_null()).map(Cow::into_owned)
}

/// The output that stands for a function's result, if `result` declares a type and not an object's properties.
pub(super) fn return_value(package: &Arc<Package>, result: Node<'_>) -> Option<Field> {
    let is_plain = result.get("properties").is_none() && !result.members().is_empty();
    is_plain.then(|| Field::return_value(Reader { package: Arc::clone(package), config: None }.value(result)))
}

struct Reader {
    package: Arc<Package>,
    config: Option<crate::doc::NodeId>,
}

impl Reader {
    fn resource(&self, node: Node<'_>) -> Schema {
        let inputs = self.fields(node, "inputProperties", "requiredInputs");
        declaration(node, both_sides(inputs, self.fields(node, "properties", "required")))
    }

    /// Stack configuration and the provider resource mostly declare the same settings; either is one.
    fn provider(&self, node: Node<'_>) -> Schema {
        let mut inputs = self.fields(node, "inputProperties", "requiredInputs");
        if let Some(config) = self.config {
            let known: FxHashSet<String> = inputs.iter().map(|field| field.name.clone()).collect();
            let variables = self.fields(node.doc().node(config), "variables", "defaults");
            inputs.extend(variables.into_iter().filter(|field| !known.contains(&field.name)));
        }
        declaration(node, both_sides(inputs, self.fields(node, "properties", "required")))
    }

    fn function(&self, node: Node<'_>) -> Schema {
        let result = node.get("outputs").or_else(|| node.get("returnType"));
        let side =
            |part: Option<Node<'_>>| part.map(|part| self.fields(part, "properties", "required")).unwrap_or_default();
        let mut fields = both_sides(side(node.get("inputs")), side(result));
        fields.extend(result.and_then(|result| return_value(&self.package, result)));
        declaration(node, fields)
    }

    fn named_type(&self, node: Node<'_>) -> Schema {
        let Some(values) = node.get("enum").filter(|values| values.kind() == Kind::List) else {
            return match node.get_str("type").as_deref() {
                Some("object") | None => declaration(node, self.fields(node, "properties", "required")),
                Some(_) => self.value(node),
            };
        };
        let one = |item: Node<'_>| {
            let text = |key: &str| item.get(key).and_then(string);
            let value = item.get("value").unwrap_or(item).to_json();
            EnumValue {
                value,
                name: text("name"),
                description: text("description"),
                deprecated: text("deprecationMessage"),
            }
        };
        let mut schema = self.value(node);
        schema.facts_mut().enum_values = values.items().map(one).collect();
        schema
    }

    fn fields(&self, parent: Node<'_>, properties: &str, required: &str) -> Vec<Field> {
        let required: FxHashSet<String> =
            parent.get(required).into_iter().flat_map(Node::items).filter_map(string).collect();
        let field = |Member { name, value, .. }: Member<'_>| {
            let required = required.contains(&*name);
            Field {
                name: name.into_owned(),
                schema: self.value(value),
                required,
                always_output: required,
                ..Field::default()
            }
        };
        members(parent, properties).into_iter().map(field).collect()
    }

    fn value(&self, node: Node<'_>) -> Schema {
        let inner = |key: &str, default: Shape| {
            Box::new(node.get(key).map_or_else(|| Schema::new(node.id(), default), |inner| self.value(inner)))
        };
        let variants: Vec<Schema> =
            node.get("oneOf").into_iter().flat_map(Node::items).map(|one| self.value(one)).collect();
        let shape = match (node.get_str("$ref"), node.get_str("type").as_deref()) {
            (Some(reference), _) => self.target(&reference),
            _ if !variants.is_empty() => Shape::Union(variants),
            (_, Some("string")) => Shape::String,
            (_, Some("integer")) => Shape::Integer,
            (_, Some("number")) => Shape::Number,
            (_, Some("boolean")) => Shape::Boolean,
            (_, Some("array")) => Shape::List(inner("items", Shape::Any)),
            (_, Some("object")) => Shape::Map(inner("additionalProperties", Shape::String)),
            _ => Shape::Any,
        };
        described(node, shape)
    }

    fn target(&self, reference: &str) -> Shape {
        let name = &self.package.name;
        // A package may point at itself by name and version.
        let own = reference.strip_prefix(&format!("/{name}/")).and_then(|rest| Some(&rest[rest.find('#')?..]));
        match own.unwrap_or(reference) {
            "pulumi.json#/Any" | "pulumi.json#/Json" => Shape::Any,
            "pulumi.json#/Asset" => Shape::Asset,
            "pulumi.json#/Archive" => Shape::Archive,
            "#/provider" => Shape::Ref(format!("provider:{name}")),
            local if local.starts_with("#/resources/pulumi:providers:") => Shape::Ref(format!("provider:{name}")),
            local => (pointed_name(local, "#/types/").map(|token| format!("type:{token}")))
                .or_else(|| pointed_name(local, "#/resources/"))
                .map_or_else(|| Shape::External(reference.to_owned()), Shape::Ref),
        }
    }
}

fn declaration(node: Node<'_>, fields: Vec<Field>) -> Schema {
    described(node, Shape::Object(Object { fields, rest: None }))
}

fn described(node: Node<'_>, shape: Shape) -> Schema {
    let mut schema = Schema::new(node.id(), shape);
    for Member { name, value, .. } in node.members() {
        match &*name {
            "description" => schema.description = value.as_str().filter(|text| !text.is_empty()).map(Cow::into_owned),
            "secret" => schema.secret = value.as_bool() == Some(true),
            "default" => schema.facts_mut().default = Some(value.to_json()),
            "const" => schema.facts_mut().constant = Some(value.to_json()),
            "deprecationMessage" => schema.facts_mut().deprecated = value.as_str().map(Cow::into_owned),
            "type" if matches!(schema.shape, Shape::Any) && node.get("$ref").is_none() => {
                schema.facts_mut().other.insert(name.into_owned(), value.to_json());
            }
            // These are in the shape or the entry; `stateInputs` repeats the properties for lookups.
            "type"
            | "$ref"
            | "oneOf"
            | "items"
            | "additionalProperties"
            | "enum"
            | "properties"
            | "required"
            | "inputProperties"
            | "requiredInputs"
            | "stateInputs"
            | "inputs"
            | "outputs"
            | "returnType"
            | "aliases"
            | "variables"
            | "defaults" => {}
            _ => drop(schema.facts_mut().other.insert(name.into_owned(), value.to_json())),
        }
    }
    schema.markdown = schema.description.is_some();
    schema
}

/// One field for a property that is declared alike as input and output, and two if the types differ.
fn both_sides(mut fields: Vec<Field>, outputs: Vec<Field>) -> Vec<Field> {
    let inputs: FxHashMap<String, usize> =
        fields.iter().enumerate().map(|(index, field)| (field.name.clone(), index)).collect();
    for input in &mut fields {
        (input.side, input.always_output) = (Side::Input, false);
    }
    for output in outputs {
        match inputs.get(&output.name).map(|&index| &mut fields[index]) {
            Some(input) if input.schema.type_name() == output.schema.type_name() => {
                (input.side, input.always_output) = (Side::Both, output.always_output);
                input.schema.secret |= output.schema.secret;
                if input.schema.description.is_none() {
                    (input.schema.description, input.schema.markdown) =
                        (output.schema.description, output.schema.markdown);
                }
            }
            _ => fields.push(Field { side: Side::Output, ..output }),
        }
    }
    fields.sort_by(|a, b| a.name.cmp(&b.name));
    fields
}
