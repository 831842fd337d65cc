//! What Python's own library and the Pulumi SDK for Python do.

use crate::migrate::program::model::{Builtin, Generic, Meaning, Method, Reading, Scalar, Timing};

pub fn builtin(path: &str) -> Option<Builtin> {
    if let Some(getter) = path.strip_prefix("@pulumi.Config().") {
        return setting(getter);
    }
    let plain = |ty, optional| Builtin::Setting { ty, optional, timing: Timing::Plain };
    let modules = ["typing.", "typing_extensions.", "collections.abc."];
    Some(match modules.iter().find_map(|module| path.strip_prefix(module)).unwrap_or(path) {
        "@pulumi.Output.from_input" | "@pulumi.Output.secret" | "@pulumi.Output.unsecret" => {
            Builtin::Defer(Timing::Output)
        }
        "@pulumi.Output.all" => Builtin::All,
        "cast" | "copy.copy" | "copy.deepcopy" => Builtin::Same,
        "dict" | "@pulumi.ResourceOptions" | "@pulumi.ResourceOptions.merge" | "types.SimpleNamespace" => {
            Builtin::Merge
        }
        "list" | "tuple" | "set" | "sorted" | "reversed" | "iter" => Builtin::Collect,
        "min" | "max" => Builtin::Pick,
        "functools.partial" => Builtin::Partial,
        "zip" => Builtin::Zip,
        "len" => Builtin::Method(Method::Length),
        "enumerate" => Builtin::Method(Method::Pairs),
        "getattr" => Builtin::Method(Method::Get),
        "next" => Builtin::Method(Method::Find),
        "int" | "float" | "round" => Builtin::Convert(Scalar::Number),
        "str" => Builtin::Convert(Scalar::Text),
        "bool" | "any" | "all" => Builtin::Convert(Scalar::Bool),
        "@pulumi.Output.concat" | "@pulumi.Output.format" => Builtin::Format(Timing::Output),
        "json.dumps" | "repr" | "yaml.dump" | "yaml.safe_dump" => Builtin::Serialise(Timing::Plain),
        "@pulumi.Output.json_dumps" => Builtin::Serialise(Timing::Output),
        "@pulumi.export" => Builtin::Export,
        "json.loads" | "json.load" | "yaml.safe_load" | "range" => plain(None, false),
        "@pulumi.get_stack" | "@pulumi.get_project" | "@pulumi.get_organization" => plain(Some(Scalar::Text), false),
        "os.getenv" | "os.environ.get" => plain(Some(Scalar::Text), true),
        "@pulumi.Config" => Builtin::Settings,
        "@pulumi.StackReference" => Builtin::Instance,
        "@pulumi.Resource" | "@pulumi.ProviderResource" => Builtin::Reference,
        "@pulumi.StackReference().get_output" => Builtin::Setting { ty: None, optional: true, timing: Timing::Output },
        "@pulumi.StackReference().require_output" => {
            Builtin::Setting { ty: None, optional: false, timing: Timing::Output }
        }
        "@kubernetes.apiextensions.CustomResource" => Builtin::CustomResource,
        "@pulumi.ComponentResource" | "print" | "object" => Builtin::Inspect,
        "isinstance" | "type" => Builtin::Classify,
        "@pulumi.Input" => Builtin::Generic(Generic::Defer(Timing::Input)),
        "@pulumi.Output" => Builtin::Generic(Generic::Defer(Timing::Output)),
        "Awaitable" => Builtin::Generic(Generic::Defer(Timing::Promise)),
        "@pulumi.InputType" | "Final" | "ClassVar" | "Required" | "Annotated" => {
            Builtin::Generic(Generic::Defer(Timing::Plain))
        }
        "List" | "Sequence" | "Iterable" | "Set" | "Collection" => Builtin::Generic(Generic::List),
        "Dict" | "Mapping" | "MutableMapping" => Builtin::Generic(Generic::Map),
        "Optional" | "NotRequired" => Builtin::Generic(Generic::Optional),
        "Union" => Builtin::Generic(Generic::Union),
        _ if path.starts_with("@pulumi.log.") || path.starts_with("logging.") => Builtin::Inspect,
        _ => return None,
    })
}

pub fn only_reads(path: &str) -> bool {
    path == "hasattr" || path.starts_with("re.")
}

pub fn takes(path: &str) -> Option<Scalar> {
    (path == "round").then_some(Scalar::Number)
}

/// A getter of `pulumi.Config`, such as `require_secret_int`.
fn setting(getter: &str) -> Option<Builtin> {
    let rest = getter.strip_prefix("require").or(getter.strip_prefix("get"))?;
    let timing = if rest.starts_with("_secret") { Timing::Output } else { Timing::Plain };
    let ty = match rest.trim_start_matches("_secret") {
        "" => Some(Scalar::Text),
        "_int" | "_float" => Some(Scalar::Number),
        "_bool" => Some(Scalar::Bool),
        _ => None,
    };
    Some(Builtin::Setting { ty, optional: getter.starts_with("get"), timing })
}

pub fn method(name: &str) -> Option<Method> {
    Some(match name {
        "apply" => Method::Apply,
        "copy" => Method::Same,
        "sort" | "reverse" => Method::Reorder,
        "pop" | "popitem" | "remove" | "discard" | "clear" => Method::Remove,
        "get" => Method::Get,
        "append" | "add" | "insert" => Method::Push,
        "extend" | "update" => Method::Extend,
        "setdefault" => Method::Set,
        "keys" => Method::Keys,
        "values" => Method::Values,
        "items" => Method::Pairs,
        "format" | "join" => Method::Format,
        "strip" | "lower" | "upper" | "replace" => Method::Gives(Scalar::Text),
        "startswith" | "endswith" => Method::Gives(Scalar::Bool),
        "index" | "count" => Method::Gives(Scalar::Number),
        "merge" => Method::Merge,
        "register_outputs" => Method::Export,
        _ => return None,
    })
}

pub fn readings(name: &str) -> Vec<Reading> {
    let nested = |input| Meaning::Type { input: Some(input), list: false, timing: Timing::Plain };
    let meanings: &[_] = match name.starts_with(char::is_lowercase) {
        true => &[("", Meaning::Function(Timing::Plain)), ("_output", Meaning::Function(Timing::Output))],
        false => &[
            ("", Meaning::Resource),
            ("InitArgs", Meaning::Arguments),
            ("Args", nested(true)),
            ("Args", Meaning::Arguments),
            ("ArgsDict", nested(true)),
            ("Result", Meaning::Result(Timing::Plain)),
            ("Result", nested(false)),
            ("", nested(false)),
        ],
    };
    Reading::by_suffix(name, meanings)
}
