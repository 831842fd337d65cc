//! What .NET's own library and the Pulumi SDK for it do.

use crate::migrate::program::model::{Builtin, Generic, Meaning, Method, Reading, Scalar, Timing};
use crate::schema::Side;

/// The dotted path of a qualified name. What the core SDK does not have under `Pulumi` is a package.
pub fn path(name: &str) -> String {
    match name.strip_prefix("Pulumi.").or(name.strip_prefix("Pulumiverse.")) {
        Some(rest) if rest.split('.').next().and_then(core).is_some() => format!("@pulumi.{rest}"),
        Some(rest) => format!("@{rest}"),
        None => name.to_owned(),
    }
}

/// `path` without the namespaces of the standard library, which a project may import for all its files.
fn standard_name(path: &str) -> &str {
    let Some(rest) = path.strip_prefix("System.") else { return path };
    let namespaces = ["Collections.Generic.", "Collections.Immutable.", "Linq.", "Text.Json.", "Threading.Tasks."];
    namespaces.iter().find_map(|namespace| rest.strip_prefix(namespace)).unwrap_or(rest)
}

pub fn builtin(path: &str) -> Option<Builtin> {
    if let Some(name) = path.strip_prefix("@pulumi.") {
        return core(name);
    }
    Some(match standard_name(path) {
        "List"
        | "IList"
        | "IReadOnlyList"
        | "ICollection"
        | "IReadOnlyCollection"
        | "IEnumerable"
        | "HashSet"
        | "ImmutableArray"
        | "ImmutableList" => Builtin::Generic(Generic::List),
        "Dictionary" | "IDictionary" | "IReadOnlyDictionary" | "ImmutableDictionary" => Builtin::Generic(Generic::Map),
        "Task" | "ValueTask" => Builtin::Generic(Generic::Defer(Timing::Promise)),
        "Task.FromResult" => Builtin::Defer(Timing::Promise),
        "ImmutableArray.Create" | "Tuple.Create" => Builtin::List,
        "ImmutableArray.CreateRange" => Builtin::Collect,
        "int.Parse" | "long.Parse" | "double.Parse" | "Int32.Parse" | "Convert.ToInt32" | "Convert.ToDouble" => {
            Builtin::Convert(Scalar::Number)
        }
        "Convert.ToString" => Builtin::Convert(Scalar::Text),
        "bool.Parse" | "string.IsNullOrEmpty" | "string.IsNullOrWhiteSpace" => Builtin::Convert(Scalar::Bool),
        "string.Format" | "string.Concat" | "string.Join" | "String.Format" | "String.Join" => {
            Builtin::Format(Timing::Plain)
        }
        "JsonSerializer.Serialize" => Builtin::Serialise(Timing::Plain),
        "Environment.GetEnvironmentVariable" => {
            Builtin::Setting { ty: Some(Scalar::Text), optional: true, timing: Timing::Plain }
        }
        "nameof" | "RegisterOutputs" => Builtin::Inspect,
        "@Kubernetes.ApiExtensions.CustomResource" | "@kubernetes.ApiExtensions.CustomResource" => {
            Builtin::CustomResource
        }
        name if name.starts_with("Console.") => Builtin::Inspect,
        name if name.starts_with("Math.") => Builtin::Convert(Scalar::Number),
        _ => return None,
    })
}

fn core(name: &str) -> Option<Builtin> {
    if let Some(getter) = name.strip_prefix("Config().") {
        return setting(getter);
    }
    Some(match name {
        "Deployment.RunAsync" => Builtin::Run,
        "Config" => Builtin::Settings,
        "StackReference" => Builtin::Instance,
        "StackReference().GetOutput" | "StackReference().RequireOutput" => {
            Builtin::Setting { ty: None, optional: false, timing: Timing::Output }
        }
        "Output" => Builtin::Generic(Generic::Defer(Timing::Output)),
        "Input" => Builtin::Generic(Generic::Defer(Timing::Input)),
        "InputList" => Builtin::Generic(Generic::InputList),
        "InputMap" => Builtin::Generic(Generic::InputMap),
        "Output.Create" | "Output.CreateSecret" | "Output.Unsecret" => Builtin::Defer(Timing::Output),
        "Output.All" | "Output.Tuple" => Builtin::All,
        "Output.Format" => Builtin::Format(Timing::Output),
        "Output.JsonSerialize" => Builtin::Serialise(Timing::Output),
        "CustomResourceOptions"
        | "ComponentResourceOptions"
        | "CustomResourceOptions.Merge"
        | "ComponentResourceOptions.Merge" => Builtin::Merge,
        "Resource" | "ProviderResource" | "CustomResource" => Builtin::Reference,
        "Deployment" | "Log" | "Stack" | "ComponentResource" | "ResourceArgs" | "Alias" => Builtin::Inspect,
        _ if name.starts_with("Log.") => Builtin::Inspect,
        _ => return None,
    })
}

/// A getter of `Config`, such as `RequireSecretInt32`.
fn setting(getter: &str) -> Option<Builtin> {
    let rest = getter.strip_prefix("Require").or(getter.strip_prefix("Get"))?;
    let timing = if rest.starts_with("Secret") { Timing::Output } else { Timing::Plain };
    let ty = match rest.trim_start_matches("Secret") {
        "" => Some(Scalar::Text),
        "Int32" | "Double" => Some(Scalar::Number),
        "Boolean" => Some(Scalar::Bool),
        _ => None,
    };
    Some(Builtin::Setting { ty, optional: getter.starts_with("Get"), timing })
}

pub fn takes(path: &str) -> Option<Scalar> {
    match standard_name(path) {
        name if name.ends_with(".Parse") || name.starts_with("string.IsNull") => Some(Scalar::Text),
        // The format may ask for a number.
        "string.Format" | "String.Format" => Some(Scalar::Number),
        name => name.starts_with("Math.").then_some(Scalar::Number),
    }
}

pub fn method(name: &str) -> Option<Method> {
    Some(match name {
        "Apply" => Method::Apply,
        "ToOutput" => Method::ToOutput,
        "ConfigureAwait" | "GetAwaiter" => Method::Same,
        "Result" | "GetResult" => Method::Present,
        "HasValue" | "IsDefault" => Method::IsPresent,
        "ToList" | "ToArray" | "ToImmutableArray" | "AsEnumerable" => Method::Copy,
        "ToDictionary" | "ToImmutableDictionary" => Method::ToMap,
        "Select" | "ConvertAll" => Method::Map,
        "SelectMany" => Method::FlatMap,
        "ForEach" | "Any" | "All" | "Exists" | "Sum" | "Average" | "Max" | "Min" => Method::Visit,
        "Where" | "OrderBy" | "OrderByDescending" | "ThenBy" | "Distinct" | "Take" | "Skip" | "OfType" | "Cast"
        | "RemoveAll" | "ThenByDescending" | "DistinctBy" | "FindAll" | "TakeWhile" | "SkipWhile" => Method::Filter,
        "Sort" => Method::Reorder,
        "First" | "Single" | "Last" => Method::First,
        "FirstOrDefault" | "SingleOrDefault" | "LastOrDefault" | "Find" | "MaxBy" | "MinBy" => Method::Find,
        "ElementAt" | "GetAt" | "GetValueOrDefault" => Method::Get,
        "Concat" | "Append" | "Prepend" => Method::Concat,
        "Add" => Method::Push,
        "AddRange" => Method::Extend,
        "Remove" | "RemoveAt" | "Clear" => Method::Remove,
        "Keys" => Method::Keys,
        "Values" => Method::Values,
        "Key" => Method::Part(0),
        "Value" => Method::Part(1),
        "Length" | "Count" | "IsEmpty" | "IsDefaultOrEmpty" => Method::Length,
        "ToString" | "Trim" | "ToLower" | "ToUpper" | "ToLowerInvariant" | "Substring" | "Replace" => {
            Method::Gives(Scalar::Text)
        }
        "Equals" | "Contains" | "ContainsKey" | "StartsWith" | "EndsWith" => Method::Gives(Scalar::Bool),
        "IndexOf" => Method::Gives(Scalar::Number),
        "RegisterOutputs" => Method::Export,
        _ => Method::Part(name.strip_prefix("Item")?.parse::<usize>().ok()?.checked_sub(1)?),
    })
}

pub fn readings(name: &str, side: Option<Side>) -> Vec<Reading> {
    let nested = Meaning::Type { input: None, list: false, timing: Timing::Plain };
    let meanings: &[_] = match side {
        _ if !name.starts_with(char::is_uppercase) => &[],
        None => &[
            ("", Meaning::Resource),
            ("", Meaning::Function(Timing::Promise)),
            ("Args", Meaning::Arguments),
            ("InvokeArgs", Meaning::Arguments),
            ("State", Meaning::Arguments),
            ("Result", Meaning::Result(Timing::Plain)),
            ("", nested),
        ],
        // A Kubernetes SDK has the arguments of its resources among the types.
        Some(Side::Input) => {
            &[("Args", nested), ("GetArgs", nested), ("InputArgs", nested), ("", nested), ("Args", Meaning::Arguments)]
        }
        Some(_) => &[("", nested), ("Result", nested)],
    };
    Reading::by_suffix(name, meanings)
}
