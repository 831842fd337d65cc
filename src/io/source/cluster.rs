//! `cluster:[CONTEXT]`: CRDs as they were applied, and every other kind from the cluster's OpenAPI documents.

use std::collections::BTreeSet;
use std::process::Command;

use rayon::prelude::*;

use super::program::Program;
use super::{Input, Listing};
use crate::doc::Node;
use crate::error::{Error, Result};
use crate::formats;
use crate::left_out::{LeftOut, Reason};

pub(super) fn list(source: &str, context: &str) -> Result<Listing> {
    let program =
        Program { source, package: "kubectl", hint: "Check that `kubectl get crds` works with this context." };
    let kubectl = |arguments: &[&str]| {
        let context = (!context.is_empty()).then(|| format!("--context={context}"));
        program.output(Command::new("kubectl").args(context).args(arguments))
    };
    let config = Input::given(source.to_owned(), kubectl(&["config", "view", "--output=json"])?, true).doc()?;
    let Gateway { flags, prefix } = config.roots().find_map(|config| gateway(config, context)).unwrap_or_default();
    let get = |path: &str| -> Result<Input> {
        let raw = format!("--raw={prefix}{path}");
        let arguments: Vec<&str> = flags.iter().map(String::as_str).chain(["get", &raw]).collect();
        Ok(Input::given(format!("{source}{path}.json"), kubectl(&arguments)?, false))
    };
    let index = get("/openapi/v3")?.doc()?;
    let mut warnings = Vec::new();
    // Anyone may read the OpenAPI documents, and they describe custom kinds too, in less detail.
    let definitions = get("/apis/apiextensions.k8s.io/v1/customresourcedefinitions")
        .map_err(|error| warnings.push(error.hint("Custom kinds are read from the OpenAPI documents instead.")))
        .ok();
    let custom = definitions.as_ref().map(custom_versions).transpose()?.unwrap_or_default();
    let is_wanted = |path: &String| match path.split('/').collect::<Vec<_>>()[..] {
        ["api", _] => true,
        ["apis", group, version] => !custom.contains(&format!("{group}/{version}")),
        _ => false,
    };
    let listed = index.roots().filter_map(|root| root.get("paths")).flat_map(Node::members);
    let paths: BTreeSet<String> = listed.map(|path| path.name.into_owned()).filter(is_wanted).collect();
    let documents: Vec<Result<Input>> = paths.par_iter().map(|path| get(&format!("/openapi/v3/{path}"))).collect();
    let (mut inputs, mut left_out) = (Vec::from_iter(definitions), Vec::new());
    for (path, document) in paths.iter().zip(documents) {
        // One aggregated API that is down should not hide the rest.
        match document {
            Ok(document) => inputs.push(document),
            Err(error) => {
                warnings.push(error.hint("The kinds of that API are left out."));
                left_out.push(LeftOut { path: format!("{source}/{path}"), reason: Reason::Unavailable });
            }
        }
    }
    let first = inputs.iter_mut().find(|input| input.may_hold_schema());
    first.ok_or_else(|| Error::new("the cluster described no kinds").in_file(source).hint(program.hint))?.warnings =
        warnings;
    Ok(Listing { inputs, left_out })
}

/// Behind a gateway, the path of the server's address says which cluster is meant. Some releases of kubectl keep that
/// path under `--raw` and others drop it, so it is taken out of the address and put before each request.
#[derive(Default)]
struct Gateway {
    flags: Vec<String>,
    prefix: String,
}

/// None if the address has no path, or there is no context, as in a pod.
fn gateway(config: Node<'_>, context: &str) -> Option<Gateway> {
    let named =
        |list: &str, name: &str| config.get(list)?.items().find(|it| it.get_str("name").is_some_and(|it| it == name));
    let context = if context.is_empty() { config.get_str("current-context")? } else { context.into() };
    let name = named("contexts", &context)?.get("context")?.get_str("cluster")?;
    let cluster = named("clusters", &name)?.get("cluster")?;
    let server = cluster.get_str("server")?;
    let host = server.find("://").map_or(0, |scheme| scheme + "://".len());
    let (origin, path) = server.split_at(host + server[host..].find('/')?);
    let prefix = path.split(['?', '#']).next()?.trim_end_matches('/').to_owned();
    // With `--server`, kubectl forgets the name that the certificate must have.
    let tls_name = cluster.get_str("tls-server-name").map(|name| format!("--tls-server-name={name}"));
    let flags = [format!("--server={origin}")].into_iter().chain(tls_name).collect();
    (!prefix.is_empty()).then_some(Gateway { flags, prefix })
}

/// Each `GROUP/VERSION` that a CRD serves. Another version of the same group may belong to an aggregated API.
fn custom_versions(definitions: &Input) -> Result<BTreeSet<String>> {
    let doc = definitions.doc()?;
    let mut served = BTreeSet::new();
    for spec in doc.roots().flat_map(formats::objects).filter_map(|definition| definition.get("spec")) {
        let group = spec.get_str("group").unwrap_or_default();
        let versions = spec.get("versions").into_iter().flat_map(Node::items).filter(|it| it.flag("served"));
        served.extend(versions.filter_map(|version| Some(format!("{group}/{}", version.get_str("name")?))));
    }
    Ok(served)
}
