//! What JavaScript's own library and the Pulumi SDK for Node do.

use crate::migrate::program::model::{Builtin, Generic, Meaning, Method, Reading, Scalar, Timing};

pub fn builtin(path: &str) -> Option<Builtin> {
    if let Some(getter) = path.strip_prefix("@pulumi.Config().") {
        return setting(getter);
    }
    let text = |optional| Builtin::Setting { ty: Some(Scalar::Text), optional, timing: Timing::Plain };
    Some(match path {
        "@pulumi.output" | "@pulumi.all" | "@pulumi.secret" | "@pulumi.unsecret" | "@pulumi.Output.create" => {
            Builtin::Defer(Timing::Output)
        }
        "Promise.all" | "Promise.resolve" => Builtin::Defer(Timing::Promise),
        "Object.freeze" | "Object.seal" | "structuredClone" => Builtin::Same,
        "Object.assign" => Builtin::Assign,
        "@pulumi.mergeOptions" => Builtin::Merge,
        "Array.from" | "Set" => Builtin::Collect,
        "Object.fromEntries" | "Map" => Builtin::FromPairs,
        "Object.keys" => Builtin::Method(Method::Keys),
        "Object.values" => Builtin::Method(Method::Values),
        "Object.entries" => Builtin::Method(Method::Pairs),
        "Number" | "parseInt" | "parseFloat" | "Number.parseInt" | "Number.parseFloat" => {
            Builtin::Convert(Scalar::Number)
        }
        "String" => Builtin::Convert(Scalar::Text),
        "Boolean" => Builtin::Convert(Scalar::Bool),
        "@pulumi.interpolate" | "@pulumi.concat" => Builtin::Format(Timing::Output),
        "JSON.stringify" => Builtin::Serialise(Timing::Plain),
        "@pulumi.jsonStringify" => Builtin::Serialise(Timing::Output),
        "JSON.parse" => Builtin::Setting { ty: None, optional: false, timing: Timing::Plain },
        "@pulumi.getStack" | "@pulumi.getProject" | "@pulumi.getOrganization" => text(false),
        "@pulumi.Config" => Builtin::Settings,
        "@pulumi.StackReference" => Builtin::Instance,
        "@pulumi.Resource" | "@pulumi.ProviderResource" => Builtin::Reference,
        "@policy.validateResourceOfType" | "@policy.remediateResourceOfType" => Builtin::Policy,
        "@pulumi.StackReference().getOutput" => Builtin::Setting { ty: None, optional: true, timing: Timing::Output },
        "@pulumi.StackReference().requireOutput" => {
            Builtin::Setting { ty: None, optional: false, timing: Timing::Output }
        }
        "@kubernetes.apiextensions.CustomResource" => Builtin::CustomResource,
        "@pulumi.ComponentResource" | "Array.isArray" | "Error" => Builtin::Inspect,
        "@pulumi.Input" => Builtin::Generic(Generic::Defer(Timing::Input)),
        "@pulumi.Output" | "@pulumi.OutputInstance" => Builtin::Generic(Generic::Defer(Timing::Output)),
        "@pulumi.Unwrap" => Builtin::Generic(Generic::Defer(Timing::Resolved)),
        "Promise" => Builtin::Generic(Generic::Defer(Timing::Promise)),
        "Readonly" | "Required" | "NonNullable" | "Omit" | "Pick" => Builtin::Generic(Generic::Defer(Timing::Plain)),
        "Partial" => Builtin::Generic(Generic::Partial),
        "Array" | "ReadonlyArray" | "Iterable" => Builtin::Generic(Generic::List),
        "Record" | "ReadonlyMap" => Builtin::Generic(Generic::Map),
        _ if path.starts_with("console.") || path.starts_with("@pulumi.log.") => Builtin::Inspect,
        _ if path.starts_with("Math.") => Builtin::Convert(Scalar::Number),
        _ if path.starts_with("process.env.") => text(true),
        _ => return None,
    })
}

pub fn takes(path: &str) -> Option<Scalar> {
    match path.trim_start_matches("Number.") {
        "parseInt" | "parseFloat" => Some(Scalar::Text),
        _ => path.starts_with("Math.").then_some(Scalar::Number),
    }
}

/// A getter of `pulumi.Config`, such as `requireSecretNumber`.
fn setting(getter: &str) -> Option<Builtin> {
    let rest = getter.strip_prefix("require").or(getter.strip_prefix("get"))?;
    let timing = if rest.starts_with("Secret") { Timing::Output } else { Timing::Plain };
    let ty = match rest.trim_start_matches("Secret") {
        "" => Some(Scalar::Text),
        "Number" => Some(Scalar::Number),
        "Boolean" => Some(Scalar::Bool),
        _ => None,
    };
    Some(Builtin::Setting { ty, optional: getter.starts_with("get"), timing })
}

pub fn method(name: &str) -> Option<Method> {
    Some(match name {
        "apply" => Method::Apply,
        "then" => Method::Then,
        "catch" | "finally" => Method::Same,
        "map" => Method::Map,
        "reduce" | "reduceRight" => Method::Reduce,
        "flatMap" => Method::FlatMap,
        "forEach" | "some" | "every" | "findIndex" => Method::Visit,
        "filter" | "slice" | "toSorted" | "toReversed" => Method::Filter,
        "sort" | "reverse" => Method::Reorder,
        "pop" | "shift" | "splice" | "delete" | "clear" => Method::Remove,
        "find" | "findLast" => Method::Find,
        "get" | "at" => Method::Get,
        "concat" => Method::Concat,
        "push" | "unshift" | "add" => Method::Push,
        "set" => Method::Set,
        "keys" => Method::Keys,
        "values" => Method::Values,
        "entries" => Method::Pairs,
        "length" => Method::Length,
        "toString" | "toFixed" | "join" | "trim" | "toLowerCase" | "toUpperCase" | "substring" | "replace" => {
            Method::Gives(Scalar::Text)
        }
        "includes" | "has" | "startsWith" | "endsWith" | "isInstance" | "test" => Method::Gives(Scalar::Bool),
        "indexOf" => Method::Gives(Scalar::Number),
        "asType" => Method::AsType,
        "registerOutputs" => Method::Export,
        _ => return None,
    })
}

pub fn readings(name: &str) -> Vec<Reading> {
    let meanings = [
        ("", Meaning::Resource),
        ("", Meaning::Function(Timing::Promise)),
        ("Output", Meaning::Function(Timing::Output)),
        ("OutputArgs", Meaning::Arguments),
        ("Args", Meaning::Arguments),
        ("State", Meaning::Arguments),
        ("Result", Meaning::Result(Timing::Plain)),
        ("", Meaning::Type { input: None, list: false, timing: Timing::Plain }),
        ("Args", Meaning::Type { input: Some(true), list: false, timing: Timing::Plain }),
    ];
    Reading::by_suffix(name, &meanings)
}
