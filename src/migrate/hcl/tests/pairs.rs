//! Replays the cases of `tests/real/hcl`, on schemas that hold only the facts that those meet.

use std::fs;
use std::path::{Path, PathBuf};

use super::*;

fn text() -> Value {
    optional(json!("string"))
}

fn blocks(mode: &str, most: u8, mut block: Value) -> Value {
    (block["nesting_mode"], block["max_items"]) = (json!(mode), json!(most));
    block
}

/// A block with `fields`: each a name, a nesting mode, the most blocks, and attributes. As blocks or as attributes.
fn with_nested(as_blocks: bool, fields: &[(&str, &str, u8, Value)]) -> Value {
    let mut holder = block(json!({}));
    for (name, mode, most, attributes) in fields {
        if as_blocks {
            holder["block"]["block_types"][name] = blocks(mode, *most, block(attributes.clone()));
        } else {
            let nested =
                json!({ "nesting_mode": if *most == 1 { "single" } else { "list" }, "attributes": attributes });
            holder["block"]["attributes"][name] = json!({ "optional": true, "nested_type": nested });
        }
    }
    holder
}

fn helm(has_blocks: bool) -> Catalog {
    let given = || json!({ "type": "string", "required": true });
    let setting = |value: Value| json!({ "name": given(), "type": text(), "value": value });
    let texts = || json!(["list", "string"]);
    let mut release = with_nested(
        has_blocks,
        &[
            ("postrender", "list", 1, json!({ "binary_path": given(), "args": optional(texts()) })),
            ("set", "set", 0, setting(if has_blocks { given() } else { text() })),
            ("set_sensitive", "set", 0, setting(given())),
            ("set_list", "list", 0, json!({ "name": given(), "value": { "type": texts(), "required": true } })),
        ],
    );
    let facts = json!(["object", { "name": "string", "chart": "string", "revision": "number" }]);
    let facts = if has_blocks { json!(["list", facts]) } else { facts };
    release["block"]["attributes"]["metadata"] = json!({ "type": facts, "computed": true });

    let login = json!({ "url": given(), "username": given(), "password": given() });
    let registry = if has_blocks { "registry" } else { "registries" };
    let mut provider = with_nested(has_blocks, &[("experiments", "list", 1, json!({})), (registry, "list", 0, login)]);
    let cluster =
        with_nested(has_blocks, &[("exec", "list", 1, json!({ "api_version": given(), "command": given() }))]);
    if has_blocks {
        provider["block"]["block_types"]["kubernetes"] = blocks("list", 1, cluster);
    } else {
        let nested = json!({ "nesting_mode": "single", "attributes": cluster["block"]["attributes"] });
        provider["block"]["attributes"]["kubernetes"] = json!({ "optional": true, "nested_type": nested });
    }
    dump(json!({ "hashicorp/helm": { "provider": provider, "resource_schemas": { "helm_release": release } } }))
}

fn kubernetes(has_blocks: bool) -> Catalog {
    let amounts = || json!({ "cpu": text(), "memory": text() });
    let map = || json!({ "type": ["map", "string"], "optional": true, "computed": true });
    let resources = match has_blocks {
        true => with_nested(true, &[("limits", "list", 1, amounts()), ("requests", "list", 1, amounts())]),
        false => block(json!({ "limits": map(), "requests": map() })),
    };
    let holding = |inner, name: &str| json!({ "block": { "block_types": { name: blocks("list", 0, inner) } } });
    let pod = ["resources", "container", "spec"].into_iter().fold(resources, holding);
    dump(json!({ "hashicorp/kubernetes": { "resource_schemas": { "kubernetes_pod": pod } } }))
}

fn tls(takes_algorithm: bool) -> Catalog {
    let algorithm = json!({ "type": "string", "required": takes_algorithm, "computed": !takes_algorithm });
    let request = block(json!({ "key_algorithm": algorithm }));
    dump(json!({ "hashicorp/tls": { "resource_schemas": { "tls_cert_request": request } } }))
}

fn schema_of(provider: &Value) -> Catalog {
    match provider.as_str().unwrap().strip_prefix("terraform-provider-").unwrap().split_once('=').unwrap() {
        ("helm", version) => helm(version.starts_with('2')),
        ("kubernetes", version) => kubernetes(version.starts_with('1')),
        ("tls", version) => tls(version.starts_with('3')),
        other => panic!("write a schema for {other:?}"),
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The files below `root`, each with its path from there.
fn files_in(root: &Path) -> Vec<(String, String)> {
    let (mut waiting, mut files) = (entries(root), Vec::new());
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(entries(&path));
        } else {
            let name = path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
            files.push((name, fs::read_to_string(&path).unwrap()));
        }
    }
    files
}

#[test]
fn each_case_becomes_its_after_folder_and_then_stays() {
    let cases = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/real/hcl/cases"));
    assert!(!cases.is_empty());
    for folder in cases {
        let case: Value = serde_json::from_str(&fs::read_to_string(folder.join("case.json")).unwrap()).unwrap();
        let [old, new] = ["old_provider", "new_provider"].map(|side| schema_of(&case[side]));
        let after = files_in(&folder.join("after"));
        for side in ["before", "after"] {
            let mut files = files_in(&folder.join(side));
            let plan = plan_between([&old, &new], &Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text))));
            let safe = plan.up_to(Safety::Safe);
            for rewrite in plan.apply(&safe).rewrites {
                files.iter_mut().find(|(path, _)| *path == plan.project[rewrite.file].path).unwrap().1 = rewrite.text;
            }
            assert_eq!(files, after, "{side} of {}", folder.display());
            let is_work_left = safe.len() < plan.sites.len() || !plan.unread.is_empty();
            assert_eq!(is_work_left, case["kind"] == "manual", "{side} of {}: {:?}", folder.display(), sites_of(&plan));
        }
    }
}
