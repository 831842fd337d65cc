//! Examples that the API server and Terraform take, where the schema alone does not say how.

use serde_json::{Value, json};

use super::*;

fn example(document: &Value, query: &str) -> String {
    let folder = Folder::with(&[("schema.json", &document.to_string())]);
    open(browsing(&[&folder.path("schema.json")]), 120, 40).keys(&format!("/{query}<Enter>ym")).copied().to_owned()
}

/// A little of the core API, with its named types in `package`.
fn workloads(package: &str) -> Value {
    let refer = |name: &str| json!({"$ref": format!("#/definitions/{package}.{name}")});
    let object = |required: &[&str], fields| json!({"type": "object", "required": required, "properties": fields});
    let (text, number) = (json!({"type": "string"}), json!({"type": "integer", "format": "int32"}));
    let labels = json!({"type": "object", "additionalProperties": text});
    let mut kind = object(&[], json!({"spec": refer("DeploymentSpec")}));
    kind["x-kubernetes-group-version-kind"] = json!([{"group": "apps", "version": "v1", "kind": "Deployment"}]);
    let selector = object(&[], json!({"matchLabels": labels}));
    let pod = object(&["containers"], json!({"containers": {"type": "array", "items": refer("Container")}}));
    let port = object(&["port"], json!({"port": number}));
    let definitions = [
        ("Deployment", kind),
        (
            "DeploymentSpec",
            object(&["selector", "template"], json!({"selector": selector, "template": refer("PodTemplateSpec")})),
        ),
        ("PodTemplateSpec", object(&[], json!({"metadata": object(&[], json!({"labels": labels})), "spec": pod}))),
        ("Container", object(&["name"], json!({"name": text, "image": text, "livenessProbe": refer("Probe")}))),
        ("Probe", object(&[], json!({"httpGet": refer("HTTPGetAction"), "tcpSocket": port, "periodSeconds": number}))),
        ("HTTPGetAction", port.clone()),
    ];
    let definitions = definitions.map(|(name, definition)| (format!("{package}.{name}"), definition));
    json!({"swagger": "2.0", "definitions": serde_json::Map::from_iter(definitions)})
}

#[test]
fn a_kind_of_kubernetes_gets_what_the_server_demands() {
    let wanted = "\
spec:
  selector:
    matchLabels:
      app: example # FILL IN
  template:
    metadata:
      labels:
        app: example # FILL IN
    spec:
      containers:
        - name: example # FILL IN
          image: example # FILL IN
          livenessProbe:
            httpGet:
              port: 8080 # FILL IN
            periodSeconds: 1 # FILL IN
";
    let text = example(&workloads("io.k8s.api.apps.v1"), "deployment period");
    assert!(text.ends_with(wanted), "{text}");
}

#[test]
fn what_is_demanded_gives_way_to_a_selected_rival_and_is_not_for_namesakes() {
    let text = example(&workloads("io.k8s.api.apps.v1"), "deployment tcpsocket");
    assert!(text.contains("tcpSocket:") && !text.contains("httpGet"), "{text}");
    let text = example(&workloads("com.example.v1"), "deployment period");
    assert!(text.contains("selector: {}") && !text.contains("image"), "{text}");
}

#[test]
fn hcl_names_every_attribute_of_an_object_type_and_is_aligned() {
    let rule = json!(["object", {"cidrs": ["list", "string"], "from_port": "number", "note": "string"}, ["note"]]);
    let attributes = json!({
        "id": {"type": "string", "optional": true, "computed": true},
        "name": {"type": "string", "required": true},
        "priority": {"type": "number", "required": true},
        "rules": {"type": ["set", rule], "optional": true},
    });
    let provider = json!({"resource_schemas": {"sky_wall": {"block": {"attributes": attributes}}}});
    let dump = json!({"format_version": "1.0", "provider_schemas": {"example.com/acme/sky": provider}});
    let wanted = r#"resource "sky_wall" "example" {
  name     = "example" # FILL IN
  priority = 1         # FILL IN

  rules = [
    {
      from_port = null
      cidrs     = ["example"] # FILL IN
    },
  ]
}
"#;
    assert_eq!(example(&dump, "cidrs"), wanted);
    let whole = example(&dump, "sky_wall");
    assert!(whole.contains("# rules = ") && !whole.contains("id ="), "{whole}");
}
