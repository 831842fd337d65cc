//! The callback recipes in the languages in which they rewrite nothing. Each site says what to do by hand.

use super::text;
use super::trace::Trace;
use super::{transforms, yaml_v2};
use crate::migrate::program::model::{Kind, NodeId};
use crate::migrate::{Job, Recipe, Site};

/// The option as each SDK spells it, and what to do about it.
const OPTIONS: [(&str, &str); 2] = [
    (
        "ResourceTransformations",
        "Give the callback as `ResourceTransforms` by hand. It then gets the inputs as a dictionary in `args.Args`, \
         under their names in the schema, and returns a Task. It also runs for the children of a provider's components.",
    ),
    (
        "resourceTransformations",
        "If your version of the Java SDK has transforms, give the callback there by hand; it then gets the inputs \
         untyped. Otherwise keep it, and dismiss this with a comment `schemaview: ignore`.",
    ),
];

const TO_V2: &str = "Make the class of the same name in `Yaml.V2` by hand. Give each child an alias to its old name, \
                     turn the transformations into transforms, and check that `pulumi preview` deletes nothing.";

pub fn find(job: &Job, trace: &Trace) -> Vec<Site> {
    let (program, mut sites) = (trace.program, Vec::new());
    for (option, advice) in OPTIONS.into_iter().filter(|_| job.wants(Recipe::TransformationsToTransforms)) {
        // A program may have a member of that name itself. The SDK's is then told by the options beside it.
        let declares = |&it: &NodeId| matches!(program.kind(it), Kind::Field { .. });
        let is_declared = trace.mentions(option).iter().any(declares);
        let is_own =
            |it: NodeId| is_declared && program.parent(it).is_none_or(|it| !program.text(it).contains("Options"));
        let is_given =
            |&&it: &&NodeId| matches!(program.kind(it), Kind::Entry { .. } | Kind::Member { .. }) && !is_own(it);
        sites.extend(trace.mentions(option).iter().filter(is_given).map(|&node| {
            let site = text::site(program, node, Recipe::TransformationsToTransforms, transforms::SUMMARY, advice);
            site.because("This gives transformations to a resource or to the stack.")
        }));
    }
    for class in ["ConfigFile", "ConfigGroup"].into_iter().filter(|_| job.wants(Recipe::YamlToV2)) {
        let is_old = |path: &str| path.eq_ignore_ascii_case(&format!("@kubernetes.yaml.{class}"));
        let uses = trace
            .library_uses(class)
            .into_iter()
            .filter(|(node, path)| is_old(path) && program.call_of(*node).is_some());
        sites.extend(uses.map(|(node, _)| {
            let site =
                text::site(program, node, Recipe::YamlToV2, yaml_v2::SUMMARY, format!("{} {TO_V2}", yaml_v2::WARNING));
            site.because(format!(
                "It is the {class} that is built in the SDK, and not the one that the provider builds."
            ))
        }));
    }
    sites
}
