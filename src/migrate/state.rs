//! The addresses and ids in what `terraform show -json` prints. Nothing else of it is kept.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::error::{Error, Position, Result};

/// `module.NAME` with its key. A key that could hold a template is not taken.
static MODULE_STEP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"module\.([\w-]+)(?:\[(?:[0-9]+|"(?:[^"\\{\n]|\\.)*")\])?\.?"#).expect("the pattern is well formed")
});

#[derive(Debug, Default)]
pub struct State {
    pub(super) instances: Vec<Instance>,
}

/// One live object of a managed resource.
#[derive(Debug)]
pub(super) struct Instance {
    /// The names of the `module` blocks that lead to it from the root.
    pub calls: Vec<String>,
    /// Those with their keys, as the start of an address: `module.app["a"].`.
    pub prefix: String,
    pub type_name: String,
    pub name: String,
    /// Null unless it has `count` or `for_each`.
    pub key: Value,
    /// `None` if it has none, or a sensitive one.
    pub id: Option<String>,
}

fn damaged(cause: &str) -> Error {
    Error::new(cause).hint("Give what `terraform show -json` prints for the state.")
}

impl State {
    pub fn read(text: &str) -> Result<State> {
        let shown: Value = serde_json::from_str(text).map_err(|error| {
            damaged("the state is not JSON").at(Position { line: error.line(), column: error.column() })
        })?;
        let is_other_output = ["planned_values", "provider_schemas"].iter().any(|key| shown.get(key).is_some());
        if !shown["format_version"].is_string() || is_other_output {
            return Err(damaged("this is not a state as `show -json` prints it"));
        }
        let (mut state, mut modules) = (State::default(), vec![&shown["values"]["root_module"]]);
        while let Some(module) = modules.pop() {
            modules.extend(module["child_modules"].as_array().into_iter().flatten().rev());
            let resources = module["resources"].as_array().into_iter().flatten();
            for resource in resources.filter(|it| it["mode"] == "managed" && it["deposed_key"].is_null()) {
                let instance = instance(module["address"].as_str().unwrap_or_default(), resource);
                state.instances.push(instance.ok_or_else(|| damaged("the state has an address that cannot be read"))?);
            }
        }
        Ok(state)
    }
}

fn instance(module: &str, resource: &Value) -> Option<Instance> {
    if !MODULE_STEP.replace_all(module, "").is_empty() {
        return None;
    }
    let id =
        resource["values"]["id"].as_str().filter(|id| !id.is_empty() && resource["sensitive_values"]["id"] != true);
    Some(Instance {
        calls: MODULE_STEP.captures_iter(module).map(|step| step[1].to_owned()).collect(),
        prefix: if module.is_empty() { String::new() } else { format!("{module}.") },
        type_name: resource["type"].as_str()?.to_owned(),
        name: resource["name"].as_str()?.to_owned(),
        key: resource["index"].clone(),
        id: id.map(str::to_owned),
    })
}
