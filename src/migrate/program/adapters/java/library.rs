//! What Java's own library and the Pulumi SDK for Java do.

use crate::migrate::program::model::{Builtin, Generic, Meaning, Method, Reading, Scalar, Timing};
use crate::schema::Side;

const CORE_PACKAGES: [&str; 6] = ["asset", "core", "deployment", "exceptions", "resources", "test"];

/// The dotted path of a qualified name. The classes of the core SDK are all in `@pulumi`, whatever their package.
pub fn path(name: &str) -> String {
    let Some(rest) = name.strip_prefix("com.pulumi.").or(name.strip_prefix("com.pulumiverse.")) else {
        return name.to_owned();
    };
    let first = rest.split('.').next().unwrap_or(rest);
    if !first.starts_with(char::is_uppercase) && !CORE_PACKAGES.contains(&first) {
        return format!("@{rest}");
    }
    from_class(rest).map_or_else(|| name.to_owned(), |class| format!("@pulumi.{class}"))
}

/// `name` without its package.
fn from_class(name: &str) -> Option<&str> {
    let mut starts = [0].into_iter().chain(name.match_indices('.').map(|(at, _)| at + 1));
    starts.find_map(|start| Some(&name[start..]).filter(|rest| rest.starts_with(char::is_uppercase)))
}

pub fn builtin(path: &str) -> Option<Builtin> {
    if let Some(name) = path.strip_prefix("@pulumi.") {
        return core(name);
    }
    if let Some(rest) = path.strip_prefix('@') {
        let mut parts = rest.rsplit('.');
        let (class, module) = (parts.next()?, parts.next()?);
        let is_named_after_module =
            || module.replace('-', "").eq_ignore_ascii_case(class.trim_end_matches("Functions"));
        return match (module, class) {
            ("apiextensions", "CustomResource") => Some(Builtin::CustomResource),
            _ => (class.ends_with("Functions") && is_named_after_module()).then_some(Builtin::Functions),
        };
    }
    let text = |optional| Builtin::Setting { ty: Some(Scalar::Text), optional, timing: Timing::Plain };
    Some(match standard_name(path)? {
        "String" => Builtin::Type(Scalar::Text),
        "Integer" | "Long" | "Double" => Builtin::Type(Scalar::Number),
        "Boolean" => Builtin::Type(Scalar::Bool),
        "List" | "ArrayList" | "LinkedList" | "Set" | "HashSet" | "LinkedHashSet" | "Collection" | "Iterable" => {
            Builtin::Generic(Generic::List)
        }
        "Map" | "HashMap" | "LinkedHashMap" | "TreeMap" => Builtin::Generic(Generic::Map),
        "Optional" => Builtin::Generic(Generic::Optional),
        "CompletableFuture" => Builtin::Generic(Generic::Defer(Timing::Promise)),
        "CompletableFuture.completedFuture" => Builtin::Defer(Timing::Promise),
        "List.of" | "Arrays.asList" | "Collections.singletonList" | "Map.entry" => Builtin::List,
        "Stream.of" => Builtin::Stream,
        "List.copyOf" | "Set.copyOf" | "Collections.unmodifiableList" => Builtin::Collect,
        "Map.copyOf" | "Collections.unmodifiableMap" => Builtin::Same,
        "Objects.requireNonNull" => Builtin::Method(Method::Same),
        "Objects.requireNonNullElse" => Builtin::Method(Method::OrElse),
        "Arrays.stream" | "List.stream" | "Collection.stream" => Builtin::Method(Method::Stream),
        "List.size" => Builtin::Method(Method::Length),
        "Optional.get" | "Optional.orElseThrow" | "Optional.stream" => Builtin::Method(Method::Present),
        "Optional.isPresent" => Builtin::Method(Method::IsPresent),
        "Optional.of" | "Optional.ofNullable" | "Optional.empty" => Builtin::Wrap,
        "Integer.parseInt" | "Integer.valueOf" | "Long.parseLong" | "Double.parseDouble" | "Double.valueOf" => {
            Builtin::Convert(Scalar::Number)
        }
        "String.valueOf" | "Integer.toString" | "Object.toString" | "Objects.toString" => {
            Builtin::Convert(Scalar::Text)
        }
        "Boolean.parseBoolean" | "Objects.nonNull" | "Objects.isNull" => Builtin::Convert(Scalar::Bool),
        "String.format" | "MessageFormat.format" => Builtin::Format(Timing::Plain),
        "System.getenv" | "System.getProperty" => text(true),
        "Stream" => Builtin::Generic(Generic::List),
        "Arrays" | "Collections" | "Objects" => Builtin::Inspect,
        name if name.starts_with("System.out.") || name.starts_with("System.err.") => Builtin::Inspect,
        name if name.starts_with("Math.") || name.starts_with("Number.") => Builtin::Convert(Scalar::Number),
        _ => return None,
    })
}

/// The class and member in `path`, if that is in the standard library. `java.lang` needs no import.
fn standard_name(path: &str) -> Option<&str> {
    from_class(path).filter(|name| name.len() == path.len() || path.starts_with("java."))
}

fn core(name: &str) -> Option<Builtin> {
    if let Some(getter) = name.strip_prefix("Context().config().") {
        return setting(getter);
    }
    Some(match name {
        "Pulumi.run" | "Pulumi.runAsync" => Builtin::Run,
        "Context().export" => Builtin::Export,
        "Context().config" => Builtin::Settings,
        "Context().stackName" | "Context().projectName" | "Context().organizationName" => {
            Builtin::Setting { ty: Some(Scalar::Text), optional: false, timing: Timing::Plain }
        }
        "Context().log" | "StackReference" => Builtin::Instance,
        "Output" => Builtin::Generic(Generic::Defer(Timing::Output)),
        "Output.of" | "Output.ofNullable" | "Output.ofSecret" => Builtin::Defer(Timing::Output),
        "Output.all" | "Output.tuple" | "Output.ofList" => Builtin::All,
        "Output.format" => Builtin::Format(Timing::Output),
        "CustomResourceOptions.merge" | "ComponentResourceOptions.merge" => Builtin::Merge,
        "Resource" | "ProviderResource" | "CustomResource" => Builtin::Reference,
        "StackReference().output" | "StackReference().requireOutput" => {
            Builtin::Setting { ty: None, optional: false, timing: Timing::Output }
        }
        "Pulumi" | "ComponentResource" | "CustomResourceOptions" | "ComponentResourceOptions" => Builtin::Inspect,
        _ if name.starts_with("Context().log().") => Builtin::Inspect,
        _ => return None,
    })
}

/// A getter of the configuration, such as `requireSecretInteger`.
fn setting(getter: &str) -> Option<Builtin> {
    let rest = getter.strip_prefix("require").or(getter.strip_prefix("get"))?;
    let timing = if rest.starts_with("Secret") { Timing::Output } else { Timing::Plain };
    let ty = match rest.trim_start_matches("Secret") {
        "" => Some(Scalar::Text),
        "Integer" | "Double" => Some(Scalar::Number),
        "Boolean" => Some(Scalar::Bool),
        _ => None,
    };
    Some(Builtin::Setting { ty, optional: getter.starts_with("get"), timing })
}

pub fn takes(path: &str) -> Option<Scalar> {
    match standard_name(path).unwrap_or(path) {
        "Integer.parseInt" | "Long.parseLong" | "Double.parseDouble" => Some(Scalar::Text),
        // The format may ask for a number.
        "Integer.toString" | "String.format" | "@pulumi.Output.format" => Some(Scalar::Number),
        name => name.starts_with("Math.").then_some(Scalar::Number),
    }
}

pub fn method(name: &str) -> Option<Method> {
    Some(match name {
        "apply" | "applyValue" => Method::Apply,
        "thenApply" | "thenCompose" | "thenAccept" => Method::Then,
        "build" | "asSecret" | "asPlaintext" | "copy" => Method::Same,
        "orElseThrow" | "join" => Method::Present,
        "orElse" | "orElseGet" => Method::OrElse,
        "ifPresent" => Method::IfPresent,
        "isPresent" => Method::IsPresent,
        "isEmpty" => Method::IsEmpty,
        "stream" => Method::Stream,
        "toList" | "collect" | "toArray" => Method::Copy,
        "toMap" | "toUnmodifiableMap" => Method::ToMap,
        "map" | "mapToObj" | "mapToInt" | "mapToDouble" => Method::Map,
        "flatMap" => Method::FlatMap,
        "forEach" | "anyMatch" | "allMatch" | "noneMatch" | "sum" => Method::Visit,
        "filter" | "sorted" | "distinct" | "limit" | "skip" | "boxed" => Method::Filter,
        "sort" => Method::Reorder,
        "findFirst" | "findAny" => Method::Find,
        "getFirst" => Method::First,
        "get" | "getOrDefault" => Method::Get,
        "add" => Method::Push,
        "addAll" | "putAll" => Method::Extend,
        "put" | "putIfAbsent" => Method::Set,
        "remove" | "clear" => Method::Remove,
        "keySet" => Method::Keys,
        "values" => Method::Values,
        "entrySet" => Method::Pairs,
        "getKey" => Method::Part(0),
        "getValue" => Method::Part(1),
        "size" | "count" | "length" => Method::Length,
        "toString" | "trim" | "strip" | "toLowerCase" | "toUpperCase" | "substring" | "replace" | "concat" => {
            Method::Gives(Scalar::Text)
        }
        "equals" | "contains" | "containsKey" | "startsWith" | "endsWith" => Method::Gives(Scalar::Bool),
        "intValue" | "doubleValue" | "indexOf" => Method::Gives(Scalar::Number),
        "export" | "registerOutputs" => Method::Export,
        _ => Method::Part(name.strip_prefix('t')?.parse::<usize>().ok()?.checked_sub(1)?),
    })
}

pub fn readings(name: &str, side: Option<Side>) -> Vec<Reading> {
    let nested = Meaning::Type { input: None, list: false, timing: Timing::Plain };
    let meanings: &[_] = match side {
        None if name.starts_with(char::is_lowercase) => {
            &[("", Meaning::Function(Timing::Output)), ("Plain", Meaning::Function(Timing::Promise))]
        }
        _ if name.starts_with(char::is_lowercase) => &[],
        None => &[("", Meaning::Resource), ("Args", Meaning::Arguments), ("", nested)],
        Some(Side::Input) => &[
            ("Args", nested),
            ("", nested),
            ("Args", Meaning::Arguments),
            ("PlainArgs", Meaning::Arguments),
            ("State", Meaning::Arguments),
        ],
        Some(_) => &[
            ("", nested),
            ("Result", Meaning::Result(Timing::Plain)),
            ("InvokeResult", Meaning::Result(Timing::Plain)),
        ],
    };
    Reading::by_suffix(name, meanings)
}
