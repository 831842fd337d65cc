//! Words for type errors: what does not fit, and what the author probably meant.

use super::ast::Call;
use super::macros;
use super::types::{Generic, Object, Type};
use crate::check::cel::escaping::{escape, unescape};
use crate::check::cel::library;
use crate::check::wording::did_you_mean;

/// Prefixes of library functions, among them those of libraries that the server does not load.
pub const NAMESPACES: [&str; 10] =
    ["base64", "cel", "format", "ip", "lists", "math", "optional", "regex", "sets", "strings"];

pub fn unknown_variable(name: &str, scope: &[(String, Type)]) -> String {
    let is_field_of_self = scope.iter().any(|(variable, ty)| {
        variable == "self" && matches!(ty, Type::Object(object) if object.fields.contains_key(name))
    });
    if is_field_of_self {
        return format!("did you mean `self.{name}`?");
    }
    did_you_mean(name, scope.iter().map(|(variable, _)| variable.as_str()))
        .unwrap_or_else(|| "a rule sees only `self` and `oldSelf`; quote the word if it is a string".to_owned())
}

pub fn unknown_field(object: &Object, field: &str) -> String {
    let names = || object.fields.keys().map(String::as_str);
    let property = unescape(field).unwrap_or_default();
    if object.untyped.contains(&property) {
        return format!("a rule cannot see `{property}`, because it or its items have no `type`");
    }
    if object.is_metadata {
        return "of a resource's metadata, a rule sees only `name` and `generateName`".to_owned();
    }
    let is_cut_short = |name: &&str| {
        ["-", ".", "/"]
            .iter()
            .any(|mark| escape(&format!("{field}{mark}")).is_some_and(|start| name.starts_with(&start)))
    };
    if let Some(name) =
        names().find(is_cut_short).or_else(|| names().find(|name| unescape(name).is_some_and(|raw| raw == field)))
    {
        return format!("the property `{}` is written `{name}`", unescape(name).unwrap_or_default());
    }
    did_you_mean(field, names()).unwrap_or_else(|| match object.fields.len() {
        _ if object.keeps_unknown_fields => {
            "a rule cannot see preserved unknown fields; declare the property".to_owned()
        }
        1..=8 => format!("its fields are {}", names().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")),
        _ => "declare the property, or move the rule to the object that has it".to_owned(),
    })
}

pub fn field_of_non_object(ty: &Type, field: &str) -> Option<String> {
    if matches!(field, "length" | "len" | "size" | "count") {
        Some("call `size()`".to_owned())
    } else if ty.is(Generic::List) {
        Some(format!("reach its items with `.all(x, x.{field} ...)` or by index"))
    } else {
        Some("`self` is the value at the place where the rule is written".to_owned())
    }
}

pub fn unknown_function(name: &str) -> Option<String> {
    if let Some((library @ ("base64" | "cel" | "math" | "regex"), _)) = name.split_once('.') {
        return Some(format!("Kubernetes does not load CEL's `{library}` extension"));
    }
    let usual_name = match name {
        "len" | "length" | "count" | "isEmpty" => "size",
        "lower" | "toLower" | "toLowerCase" => "lowerAscii",
        "upper" | "toUpper" | "toUpperCase" => "upperAscii",
        "any" | "some" => "exists",
        "every" => "all",
        "toString" | "str" => "string",
        "float" => "double",
        _ => {
            let known = library::function_names().chain(macros::USAGES.iter().map(|(name, _)| *name));
            return macros::usage(name).or_else(|| did_you_mean(name, known));
        }
    };
    Some(format!("did you mean `{usual_name}`?"))
}

pub fn wrong_result(found: &Type, wanted: &Type) -> String {
    match (found, wanted) {
        _ if found.is(Generic::Optional) => "unwrap the optional with `.orValue(...)` or test it with `.hasValue()`",
        (_, Type::String) => "convert it with `string(...)`",
        _ => "compare it with something, as in `... == value`; test a field's presence with `has(...)`",
    }
    .to_owned()
}

pub fn no_overload(call: &Call, types: &[Type]) -> (String, Option<String>) {
    let function = &*call.function;
    let message = match (function, types) {
        ("?:", [_, a, b]) => format!("both branches must have one type, but they are {a} and {b}"),
        ("==" | "!=" | "<" | "<=" | ">" | ">=", [a, b]) => format!("`{function}` cannot compare {a} with {b}"),
        ("[]" | "[?]", [a, b]) => format!("{a} cannot be indexed by {b}"),
        ("in", [a, b]) => format!("`in` cannot look for {a} in {b}"),
        ("+" | "-" | "*" | "/" | "%", [a, b]) => format!("`{function}` cannot combine {a} and {b}"),
        ("!" | "-", [a]) => format!("`{function}` cannot be applied to {a}"),
        ("@insert", [.., entry]) => return (format!("each new entry must be a map, but this gives {entry}"), None),
        _ => {
            let known = library::overloads(function).iter();
            let known: Vec<_> =
                known.map(|overload| signature(function, overload.is_method, &overload.parameters)).collect();
            let hint = match types {
                [list, _] if function == "contains" && list.is(Generic::List) => "write `item in list`".to_owned(),
                [optional, ..] if optional.is(Generic::Optional) && !function.starts_with("or") => {
                    wrong_result(optional, &Type::Bool)
                }
                _ => format!("there is {}", known.join(", ")),
            };
            return (format!("there is no {}", signature(function, call.is_method, types)), Some(hint));
        }
    };
    (message, Some(operand_hint(function, types).to_owned()))
}

fn operand_hint(function: &str, types: &[Type]) -> &'static str {
    let any = |test: fn(&Type) -> bool| types.iter().any(test);
    let is_index = matches!(function, "[]" | "[?]" | "in");
    if any(|ty| ty.is(Generic::Optional)) {
        "unwrap the optional with `.orValue(...)` or `.value()`"
    } else if any(|ty| *ty == Type::Null) {
        "test whether a field is set with `has(...)`"
    } else if is_index && any(|ty| matches!(ty, Type::Object(_))) {
        "an object is not a map: write `object.field` or `has(object.field)`"
    } else if function == "in" && types.last() == Some(&Type::String) {
        "look for a substring with `.contains(...)`"
    } else if is_index {
        "a list is indexed by int and holds items of one type; a map of the schema has string keys"
    } else if types.iter().filter(|ty| matches!(ty, Type::Object(_))).count() == 2 {
        "objects at different places in the schema have different types: compare their fields"
    } else if any(|ty| matches!(ty, Type::Duration | Type::Timestamp)) {
        "a string with a `format` is a duration or a timestamp here: convert the other side with `duration(...)` or `timestamp(...)`"
    } else if any(|ty| matches!(ty, Type::Named(_))) {
        "use the value's methods, such as `.isLessThan(...)` or `.compareTo(...)`"
    } else {
        "CEL never converts by itself: use `int(...)`, `double(...)` or `string(...)`, and write a double as `1.0`"
    }
}

fn signature(function: &str, is_method: bool, types: &[Type]) -> String {
    let mut types: Vec<String> = types.iter().map(Type::to_string).collect();
    let target = if is_method && !types.is_empty() { types.remove(0) + "." } else { String::new() };
    format!("`{target}{function}({})`", types.join(", "))
}
