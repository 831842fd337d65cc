//! `cluster:[CONTEXT]`: CRDs as they were applied, and every other kind from the cluster's OpenAPI documents.

use std::collections::BTreeSet;
use std::process::Command;

use rayon::prelude::*;

use super::Input;
use super::program::Program;
use crate::doc::Node;
use crate::error::{Error, Result};
use crate::formats;

pub(super) fn inputs(source: &str, context: &str) -> Result<Vec<Input>> {
    let program =
        Program { source, package: "kubectl", hint: "Check that `kubectl get crds` works with this context." };
    let get = |path: &str| -> Result<Input> {
        let mut kubectl = Command::new("kubectl");
        kubectl
            .args((!context.is_empty()).then(|| format!("--context={context}")))
            .arg("get")
            .arg(format!("--raw={path}"));
        Ok(Input::given(format!("{source}{path}.json"), program.output(&mut kubectl)?, false))
    };
    let index = get("/openapi/v3")?.doc()?;
    let mut warnings = Vec::new();
    // Anyone may read the OpenAPI documents, and they describe custom kinds too, in less detail.
    let definitions = get("/apis/apiextensions.k8s.io/v1/customresourcedefinitions")
        .map_err(|error| warnings.push(error.hint("Custom kinds are read from the OpenAPI documents instead.")))
        .ok();
    let custom = definitions.as_ref().map(custom_groups).transpose()?.unwrap_or_default();
    let is_wanted = |path: &String| match path.split('/').collect::<Vec<_>>()[..] {
        ["api", _] => true,
        ["apis", group, _] => !custom.contains(group),
        _ => false,
    };
    let listed = index.roots().filter_map(|root| root.get("paths")).flat_map(Node::members);
    let paths: BTreeSet<String> = listed.map(|path| path.name.into_owned()).filter(is_wanted).collect();
    let documents: Vec<Result<Input>> = paths.par_iter().map(|path| get(&format!("/openapi/v3/{path}"))).collect();
    let mut inputs = Vec::from_iter(definitions);
    for document in documents {
        // One aggregated API that is down should not hide the rest.
        inputs.extend(document.map_err(|error| warnings.push(error.hint("The kinds of that API are left out."))).ok());
    }
    let first = inputs.iter_mut().find(|input| input.may_hold_schema());
    first.ok_or_else(|| Error::new("the cluster described no kinds").in_file(source).hint(program.hint))?.warnings =
        warnings;
    Ok(inputs)
}

fn custom_groups(definitions: &Input) -> Result<BTreeSet<String>> {
    let doc = definitions.doc()?;
    let group = |definition: Node<'_>| Some(definition.get("spec")?.get_str("group")?.into_owned());
    Ok(doc.roots().flat_map(formats::objects).filter_map(group).collect())
}
