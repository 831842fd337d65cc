//! What Go's own library and the Pulumi SDK for Go do.

use crate::migrate::program::model::{Builtin, Meaning, Method, Reading, Scalar, Timing};

/// The dotted path of a Pulumi package, from the folder of its repository and what follows the SDK's root.
pub fn pulumi_package(import: &str) -> Option<String> {
    let is_major = |part: &&str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let mut parts = import.split('/').skip(2).peekable();
    let repository = parts.next()?;
    let name = repository.strip_prefix("pulumi-").or((repository == "pulumi").then_some(repository))?;
    // A repository that holds only the SDK has a Go module for each of the package's modules.
    let alone = name.strip_suffix("-sdk");
    if alone.is_none() {
        parts.next_if_eq(&"sdk")?;
        parts.find(|&part| part == "go")?;
        parts.next().filter(|&root| name != "pulumi" || root == name)?;
    }
    let mut path = String::with_capacity(import.len());
    path.extend(["@", alone.unwrap_or(name)]);
    path.extend(parts.filter(|part| alone.is_none() || part.len() > 3 || !is_major(part)).flat_map(|part| [".", part]));
    Some(path)
}

/// Whether `import` is the root package of the core SDK, in any major version.
pub fn is_core(import: &str) -> bool {
    import.ends_with("/go/pulumi") && import.contains("/pulumi/sdk/")
}

/// Whether `import` is of the standard library, as far as programs use it beside their own packages.
pub fn is_standard(import: &str) -> bool {
    let roots = "archive compress container crypto database encoding go hash html io log math mime net os path \
                 regexp runtime sync testing text time unicode";
    import.split_once('/').is_none_or(|(root, _)| roots.split(' ').any(|known| known == root))
}

pub fn builtin(path: &str) -> Option<Builtin> {
    if let Some(getter) = path.strip_prefix("@pulumi.config.") {
        return setting(getter.trim_start_matches("New()."));
    }
    let plain = |ty| Builtin::Setting { ty: Some(ty), optional: false, timing: Timing::Plain };
    Some(match path {
        "append" => Builtin::Append,
        "len" => Builtin::Method(Method::Length),
        "int" | "int32" | "int64" | "float64" | "string" | "slices.Clone" | "maps.Clone" => Builtin::Same,
        "strconv.Atoi" | "strconv.ParseInt" | "strconv.ParseFloat" => Builtin::Convert(Scalar::Number),
        "strconv.Itoa" | "strconv.FormatInt" => Builtin::Convert(Scalar::Text),
        "fmt.Sprintf" | "fmt.Sprint" => Builtin::Format(Timing::Plain),
        "@pulumi.Sprintf" => Builtin::Format(Timing::Output),
        "encoding.json.Marshal" | "encoding.json.MarshalIndent" => Builtin::Serialise(Timing::Plain),
        "@pulumi.JSONMarshal" => Builtin::Serialise(Timing::Output),
        "os.Getenv" => plain(Scalar::Text),
        "@pulumi.All" => Builtin::All,
        "@pulumi.ToOutput" | "@pulumi.ToSecret" | "@pulumi.Unsecret" | "@pulumi.Any" => Builtin::Defer(Timing::Output),
        "@pulumi.IgnoreChanges" => Builtin::Option("ignoreChanges"),
        "@pulumi.ReplaceOnChanges" => Builtin::Option("replaceOnChanges"),
        "@pulumi.AdditionalSecretOutputs" => Builtin::Option("additionalSecretOutputs"),
        "@pulumi.Resource" | "@pulumi.ProviderResource" | "@pulumi.CustomResource" => Builtin::Reference,
        "@pulumi.Composite" => Builtin::Merge,
        "@pulumi.NewStackReference" => Builtin::Instance,
        "@kubernetes.apiextensions.NewCustomResource" => Builtin::CustomResource,
        "@pulumi.Parent" | "@pulumi.Provider" | "@pulumi.Providers" | "@pulumi.DependsOn" | "@pulumi.DeletedWith" => {
            Builtin::Inspect
        }
        "print" | "println" | "panic" | "fmt.Println" | "fmt.Printf" | "fmt.Print" | "fmt.Errorf" => Builtin::Inspect,
        _ if path.starts_with("log.") => Builtin::Inspect,
        _ => return core(path.strip_prefix("@pulumi.")?),
    })
}

/// The scalars of the core SDK, in all their forms.
fn core(name: &str) -> Option<Builtin> {
    let scalars = [("String", Scalar::Text), ("ID", Scalar::Text), ("Int", Scalar::Number)];
    let scalars = scalars.into_iter().chain([("Float64", Scalar::Number), ("Bool", Scalar::Bool)]);
    let stem = name.strip_prefix("To").unwrap_or(name);
    let (scalar, form) = scalars.into_iter().find_map(|(word, scalar)| Some((scalar, stem.strip_prefix(word)?)))?;
    Some(match form {
        "Array" | "Map" | "ArrayOutput" if stem != name => Builtin::Defer(Timing::Input),
        "" | "Ptr" | "PtrFromPtr" => Builtin::Defer(Timing::Input),
        "Ref" => Builtin::Same,
        "Input" | "Output" | "PtrInput" | "PtrOutput" => Builtin::Type(scalar),
        _ => return None,
    })
}

/// The one scalar that the function at `path` takes, although it hands it on or converts it.
pub fn takes(path: &str) -> Option<Scalar> {
    let name = path.strip_prefix("@pulumi.").map(|name| name.strip_prefix("To").unwrap_or(name));
    match name {
        Some(name) if name.starts_with("String") || name == "ID" => Some(Scalar::Text),
        Some(name) if name.starts_with("Int") => Some(Scalar::Number),
        None if matches!(path, "strconv.Atoi" | "string" | "len") => Some(Scalar::Text),
        None if matches!(path, "strconv.Itoa" | "int" | "int32" | "int64" | "float64") => Some(Scalar::Number),
        _ => None,
    }
}

/// A getter of the configuration, such as `RequireSecretInt`.
fn setting(getter: &str) -> Option<Builtin> {
    if getter == "New" {
        return Some(Builtin::Settings);
    }
    let rest = ["Require", "Get", "Try"].iter().find_map(|verb| getter.strip_prefix(verb))?;
    let timing = if rest.starts_with("Secret") { Timing::Output } else { Timing::Plain };
    let ty = match rest.trim_start_matches("Secret") {
        "" => Some(Scalar::Text),
        "Int" | "Float64" => Some(Scalar::Number),
        "Bool" => Some(Scalar::Bool),
        _ => None,
    };
    Some(Builtin::Setting { ty, optional: false, timing })
}

pub fn only_reads(path: &str) -> bool {
    ["strings.", "fmt.", "slices.Contains"].iter().any(|start| path.starts_with(start))
}

pub fn method(name: &str) -> Option<Method> {
    Some(match name {
        "ApplyT" | "Apply" => Method::Apply,
        "Index" | "MapIndex" => Method::Get,
        "MatchString" => Method::Gives(Scalar::Bool),
        "Elem" => Method::Present,
        "ID" => Method::Id,
        "Export" => Method::Export,
        "RegisterComponentResource" | "RegisterResourceOutputs" | "Debug" | "Info" | "Warn" => Method::Inspect,
        _ if name.starts_with("To") && name.trim_end_matches("WithContext").ends_with("Output") => Method::ToOutput,
        _ => return None,
    })
}

pub fn readings(name: &str) -> Vec<Reading> {
    let nested = |input, list, timing| Meaning::Type { input, list, timing };
    let function = [
        ("", Meaning::Function(Timing::Plain)),
        ("Output", Meaning::Function(Timing::Output)),
        ("Args", Meaning::Arguments),
        ("OutputArgs", Meaning::Arguments),
        ("Result", Meaning::Result(Timing::Plain)),
        ("ResultOutput", Meaning::Result(Timing::Output)),
    ];
    let types = [
        ("", Meaning::Resource),
        ("Args", Meaning::Arguments),
        ("State", Meaning::Arguments),
        ("", nested(None, false, Timing::Plain)),
        ("Args", nested(Some(true), false, Timing::Input)),
        ("Input", nested(Some(true), false, Timing::Input)),
        ("PtrInput", nested(Some(true), false, Timing::Input)),
        ("Ptr", nested(Some(true), false, Timing::Input)),
        ("Array", nested(Some(true), true, Timing::Input)),
        ("ArrayInput", nested(Some(true), true, Timing::Input)),
        ("Output", nested(None, false, Timing::Output)),
        ("PtrOutput", nested(None, false, Timing::Output)),
        ("ArrayOutput", nested(None, true, Timing::Output)),
    ];
    let after = |verb| name.strip_prefix(verb).filter(|rest: &&str| rest.starts_with(char::is_uppercase));
    let whole = |stem: &str, meaning| Reading { stem: stem.to_owned(), meaning, suffix: "" };
    let mut readings: Vec<Reading> = after("New").map(|stem| whole(stem, Meaning::Resource)).into_iter().collect();
    // A function is called `Lookup...` where `Get...` finds the resource of the same name.
    readings.extend(after("Get").map(|stem| whole(stem, Meaning::ResourceLookup)));
    let called = after("Lookup").map_or_else(|| name.to_owned(), |stem| format!("Get{stem}"));
    readings.extend(Reading::by_suffix(name, &types));
    readings.extend(Reading::by_suffix(&called, &function));
    readings
}
