//! One resource, `Box`, as each family of schemas describes it and as each language gives it inputs.

use serde_json::{Map, Value, json};

use crate::projection::casing::upper_first;
use crate::projection::singular;
use crate::schema::Catalog;

pub struct Language {
    pub file: &'static str,
    /// The resource's id, and what its inputs' paths begin with.
    pub inputs: (&'static str, &'static str),
    /// From an example of the resource's inputs.
    pub catalog: fn(&Value) -> Catalog,
    /// From inputs and an ignored path. `None` in a language that has no such paths.
    pub program: fn(&Value, Option<&str>) -> Option<String>,
}

pub const LANGUAGES: [Language; 9] = [
    Language { file: "index.ts", inputs: ("acme:index:Box", ""), catalog: pulumi, program: node },
    Language { file: "index.js", inputs: ("acme:index:Box", ""), catalog: pulumi, program: node },
    Language { file: "main.py", inputs: ("acme:index:Box", ""), catalog: pulumi, program: python },
    Language { file: "main.go", inputs: ("acme:index:Box", ""), catalog: pulumi, program: go },
    Language { file: "Program.cs", inputs: ("acme:index:Box", ""), catalog: pulumi, program: csharp },
    Language { file: "App.java", inputs: ("acme:index:Box", ""), catalog: pulumi, program: java },
    Language { file: "Pulumi.yaml", inputs: ("acme:index:Box", ""), catalog: pulumi, program: pulumi_yaml },
    Language { file: "main.tf", inputs: ("acme_box", ""), catalog: terraform, program: hcl },
    Language { file: "box.yaml", inputs: ("acme.example/v1/Box", "spec."), catalog: crd, program: manifest },
];

fn catalog(schema: Value) -> Catalog {
    Catalog::new([&crate::formats::read_text("schema.json", &schema.to_string()).unwrap()])
}

/// Each field's name, whether it is required, and its value.
fn fields(object: &Value) -> impl Iterator<Item = (&str, bool, &Value)> {
    object.as_object().unwrap().iter().map(|(key, value)| (key.trim_end_matches('!'), key.ends_with('!'), value))
}

fn scalar_type(example: &Value) -> &'static str {
    match example {
        Value::Bool(_) => "boolean",
        Value::Number(_) => "integer",
        _ => "string",
    }
}

fn type_name(owner: &str, field: &str) -> String {
    format!("{owner}{}", upper_first(&singular(field)))
}

/// With `types`, the objects inside are put there and referred to.
fn json_schema(example: &Value, name: &str, types: &mut Option<Map<String, Value>>) -> Value {
    match example {
        Value::Array(items) => json!({ "type": "array", "items": json_schema(&items[0], name, types) }),
        Value::Object(_) => {
            let property =
                |(key, _, value): (&str, _, _)| (key.to_owned(), json_schema(value, &type_name(name, key), types));
            let properties: Map<_, _> = fields(example).map(property).collect();
            let required: Vec<_> = fields(example).filter(|field| field.1).map(|field| field.0).collect();
            let object = json!({ "type": "object", "properties": properties, "required": required });
            let Some(types) = types else { return object };
            types.insert(format!("acme:index:{name}"), object);
            json!({ "$ref": format!("#/types/acme:index:{name}") })
        }
        _ => json!({ "type": scalar_type(example) }),
    }
}

fn pulumi(example: &Value) -> Catalog {
    let mut types = Some(Map::new());
    json_schema(example, "Box", &mut types);
    let root = types.as_mut().unwrap().remove("acme:index:Box").unwrap();
    let resource = json!({ "inputProperties": root["properties"], "requiredInputs": root["required"] });
    catalog(json!({ "name": "acme", "resources": { "acme:index:Box": resource }, "types": types }))
}

fn crd(example: &Value) -> Catalog {
    let schema = json!({ "type": "object", "properties": { "spec": json_schema(example, "", &mut None) } });
    catalog(json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": { "name": "boxes.acme.example" },
        "spec": {
            "group": "acme.example", "scope": "Cluster", "names": { "kind": "Box", "plural": "boxes" },
            "versions": [{ "name": "v1", "served": true, "storage": true, "schema": { "openAPIV3Schema": schema } }],
        },
    }))
}

fn attributes(example: &Value) -> Value {
    let attribute = |(key, is_required, value): (&str, bool, &Value)| {
        let (item, is_list) = value.as_array().map_or((value, false), |items| (&items[0], true));
        let scalar = scalar_type(item).replace("boolean", "bool").replace("integer", "number");
        let mut attribute = match (item.is_object(), is_list) {
            (true, _) => {
                json!({ "nested_type": { "attributes": attributes(item), "nesting_mode": if is_list { "list" } else { "single" } } })
            }
            (false, true) => json!({ "type": ["list", scalar] }),
            (false, false) => json!({ "type": scalar }),
        };
        attribute[if is_required { "required" } else { "optional" }] = true.into();
        (key.to_owned(), attribute)
    };
    Value::Object(fields(example).map(attribute).collect())
}

fn terraform(example: &Value) -> Catalog {
    let resources = json!({ "acme_box": { "version": 0, "block": { "attributes": attributes(example) } } });
    catalog(
        json!({ "format_version": "1.0", "provider_schemas": { "example.com/acme/acme": { "resource_schemas": resources } } }),
    )
}

/// `value` in brackets and braces, with each key as `key` leads to its value.
fn spelled(value: &Value, key: fn(&str) -> String) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(|it| spelled(it, key)).collect::<Vec<_>>().join(", ")),
        Value::Object(_) => {
            let entries: Vec<_> = fields(value).map(|(name, _, value)| key(name) + &spelled(value, key)).collect();
            format!("{{ {} }}", entries.join(", "))
        }
        _ => value.to_string(),
    }
}

fn node(inputs: &Value, ignored: Option<&str>) -> Option<String> {
    let (inputs, ignored) = (spelled(inputs, |key| format!("{key}: ")), json!(Vec::from_iter(ignored)));
    Some(format!(
        "const acme = require(\"@pulumi/acme\");\nnew acme.Box(\"a\", {inputs}, {{ ignoreChanges: {ignored} }});\n"
    ))
}

fn python(inputs: &Value, ignored: Option<&str>) -> Option<String> {
    let keyword = |(key, _, value): (&str, _, _)| format!("{key}={}, ", spelled(value, |key| format!("\"{key}\": ")));
    let keywords = fields(inputs).map(keyword).collect::<String>().replace("true", "True").replace("false", "False");
    let options = format!("opts=pulumi.ResourceOptions(ignore_changes={})", json!(Vec::from_iter(ignored)));
    Some(format!("import pulumi\nimport pulumi_acme as acme\nacme.Box(\"a\", {keywords}{options})\n"))
}

fn go_value(value: &Value, name: &str) -> String {
    match value {
        Value::Array(items) => {
            let ty = if items[0].is_object() { format!("acme.{name}") } else { "pulumi.String".to_owned() };
            format!("{ty}Array{{{}}}", items.iter().map(|it| go_value(it, name)).collect::<Vec<_>>().join(", "))
        }
        Value::Object(_) => {
            let field = |(key, _, value): (&str, _, _)| {
                format!("{}: {}", upper_first(key), go_value(value, &type_name(name, key)))
            };
            format!("&acme.{name}Args{{{}}}", fields(value).map(field).collect::<Vec<_>>().join(", "))
        }
        Value::Bool(_) => format!("pulumi.Bool({value})"),
        Value::Number(_) => format!("pulumi.Int({value})"),
        _ => format!("pulumi.String({value})"),
    }
}

fn go(inputs: &Value, ignored: Option<&str>) -> Option<String> {
    let (inputs, ignored) = (go_value(inputs, "Box"), ignored.map(|path| json!(path).to_string()).unwrap_or_default());
    Some(format!(
        "package main\n\nimport (\n\t\"github.com/pulumi/pulumi-acme/sdk/go/acme\"
\t\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n)\n\nfunc run(ctx *pulumi.Context) {{
\tacme.NewBox(ctx, \"a\", {inputs}, pulumi.IgnoreChanges([]string{{{ignored}}}))\n}}\n"
    ))
}

fn csharp_value(value: &Value, name: &str) -> String {
    match value {
        Value::Array(items) => {
            format!("{{ {} }}", items.iter().map(|it| csharp_value(it, name)).collect::<Vec<_>>().join(", "))
        }
        Value::Object(_) => {
            let property = |(key, _, value): (&str, _, _)| {
                format!("{} = {}", upper_first(key), csharp_value(value, &type_name(name, key)))
            };
            format!("new {name}Args {{ {} }}", fields(value).map(property).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

fn csharp(inputs: &Value, ignored: Option<&str>) -> Option<String> {
    let (inputs, ignored) = (csharp_value(inputs, "Box"), json!(Vec::from_iter(ignored)));
    Some(format!(
        "using Pulumi.Acme;\nusing Pulumi.Acme.Inputs;\nnew Box(\"a\", {inputs}, new() {{ IgnoreChanges = {ignored} }});\n"
    ))
}

fn java_value(value: &Value, name: &str) -> String {
    match value {
        Value::Array(items) => items.iter().map(|it| java_value(it, name)).collect::<Vec<_>>().join(", "),
        Value::Object(_) => {
            let setter =
                |(key, _, value): (&str, _, _)| format!(".{key}({})", java_value(value, &type_name(name, key)));
            format!("{name}Args.builder(){}.build()", fields(value).map(setter).collect::<String>())
        }
        _ => value.to_string(),
    }
}

fn java(inputs: &Value, ignored: Option<&str>) -> Option<String> {
    let (inputs, ignored) =
        (java_value(inputs, "Box"), ignored.map(|path| json!(path).to_string()).unwrap_or_default());
    Some(format!(
        "import com.pulumi.acme.*;\nimport com.pulumi.acme.inputs.*;\nclass App {{ void run() {{
new Box(\"a\", {inputs}, CustomResourceOptions.builder().ignoreChanges({ignored}).build());\n}} }}\n"
    ))
}

fn pulumi_yaml(inputs: &Value, ignored: Option<&str>) -> Option<String> {
    let (inputs, ignored) = (spelled(inputs, |key| format!("{key}: ")), json!(Vec::from_iter(ignored)));
    Some(format!(
        "name: a\nruntime: yaml\nresources:\n  a:\n    type: acme:Box\n    properties: {inputs}
    options:\n      ignoreChanges: {ignored}\n"
    ))
}

fn hcl(inputs: &Value, ignored: Option<&str>) -> Option<String> {
    let argument = |(key, _, value): (&str, _, _)| format!("  {key} = {}\n", spelled(value, |key| format!("{key} = ")));
    let (arguments, ignored) = (fields(inputs).map(argument).collect::<String>(), ignored.unwrap_or_default());
    Some(format!(
        "resource \"acme_box\" \"a\" {{\n{arguments}  lifecycle {{\n    ignore_changes = [{ignored}]\n  }}\n}}\n"
    ))
}

fn manifest(inputs: &Value, ignored: Option<&str>) -> Option<String> {
    let spec = spelled(inputs, |key| format!("{key}: "));
    ignored.is_none().then(|| format!("apiVersion: acme.example/v1\nkind: Box\nmetadata: {{name: a}}\nspec: {spec}\n"))
}
