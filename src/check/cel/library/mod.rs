//! The functions that a rule may call on the newest Kubernetes. `availability` has what older ones lack.
//!
//! Each part has a table of signatures and a `call` that gives `None` for values that fit none of them. A line of a
//! table is `names | parameters | result`. A name with a dot before it is a method, whose target is the first
//! parameter. `T` and `U` are type variables. A fourth column repeats the line with each of its types as `X`.

mod calendar;
mod collections;
mod conversions;
pub mod formatting;
mod lists;
mod named_formats;
mod network;
mod operators;
mod quantity;
mod strings;
mod version;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::language::ast::Call;
use super::language::interpreter::{Fault, Meter, Outcome};
use super::language::types::{Generic, Type};
use super::language::value::Value;
pub use conversions::{is_conversion, to_text};
pub use named_formats::pattern_length;
pub use network::Cidr;
pub use quantity::Quantity;
pub use version::Version;

type Implementation = fn(&Call, &[Value], &mut Meter) -> Outcome<Option<Value>>;

#[derive(Debug)]
pub struct Overload {
    pub is_method: bool,
    pub parameters: Vec<Type>,
    pub result: Type,
    pub variable_count: usize,
    implementation: Implementation,
}

const PARTS: [(&str, Implementation); 11] = [
    (operators::SIGNATURES, operators::call),
    (conversions::SIGNATURES, conversions::call),
    (collections::SIGNATURES, collections::call),
    (lists::SIGNATURES, lists::call),
    (strings::SIGNATURES, strings::call),
    (formatting::SIGNATURES, formatting::call),
    (calendar::SIGNATURES, calendar::call),
    (network::SIGNATURES, network::call),
    (quantity::SIGNATURES, quantity::call),
    (version::SIGNATURES, version::call),
    (named_formats::SIGNATURES, named_formats::call),
];

static FUNCTIONS: LazyLock<BTreeMap<&str, Vec<Overload>>> = LazyLock::new(|| {
    let mut functions = BTreeMap::<_, Vec<_>>::new();
    for (table, implementation) in PARTS {
        for line in table.lines() {
            let mut columns = line.split(" | ").map(str::split_whitespace);
            let [names, parameters, result, variants] =
                [(); 4].map(|()| columns.next().map(Vec::from_iter).unwrap_or_default());
            let variants = if variants.is_empty() { vec![""] } else { variants };
            for (name, variant) in names.iter().flat_map(|name| variants.iter().map(move |variant| (name, variant))) {
                functions.entry(name.trim_start_matches('.')).or_default().push(Overload {
                    is_method: name.starts_with('.'),
                    parameters: parameters.iter().map(|text| parse_type(text, variant)).collect(),
                    result: parse_type(result[0], variant),
                    variable_count: if line.contains('T') { 2 } else { 0 },
                    implementation,
                });
            }
        }
    }
    functions
});

fn parse_type(text: &'static str, variant: &'static str) -> Type {
    if let Some((generic, inner)) = text.strip_suffix(')').and_then(|text| text.split_once('(')) {
        let content = |text| parse_type(text, variant);
        return match (generic, inner.split_once(',')) {
            ("map", Some((key, value))) => Type::map(content(key), content(value)),
            ("list", _) => Type::list(content(inner)),
            ("optional", _) => Type::optional(content(inner)),
            _ => Type::Generic(Generic::Type, Arc::new([content(inner)])),
        };
    }
    match text {
        "X" => parse_type(variant, ""),
        "T" => Type::Variable(0),
        "U" => Type::Variable(1),
        "dyn" => Type::Dyn,
        "null" => Type::Null,
        "bool" => Type::Bool,
        "int" => Type::Int,
        "uint" => Type::Uint,
        "double" => Type::Double,
        "string" => Type::String,
        "bytes" => Type::Bytes,
        "duration" => Type::Duration,
        "timestamp" => Type::Timestamp,
        name => Type::Named(name),
    }
}

/// Empty if there is no such function.
pub fn overloads(function: &str) -> &'static [Overload] {
    FUNCTIONS.get(function).map_or(&[], Vec::as_slice)
}

pub fn function_names<'a>() -> impl Iterator<Item = &'a str> {
    FUNCTIONS.keys().map(|name| &**name).filter(|name| name.starts_with(char::is_alphabetic))
}

/// The type that a name such as `int` stands for.
pub fn type_named(name: &str) -> Option<(&'static str, Type)> {
    const PLAIN: [&str; 8] = ["bool", "bytes", "double", "duration", "int", "string", "timestamp", "uint"];
    const OTHERS: [(&str, &str); 9] = [
        ("list", "list(dyn)"),
        ("map", "map(dyn,dyn)"),
        ("null_type", "null"),
        ("type", "type(dyn)"),
        ("optional_type", "optional(dyn)"),
        ("google.protobuf.Duration", "duration"),
        ("google.protobuf.Timestamp", "timestamp"),
        ("net.IP", "IP"),
        ("net.CIDR", "CIDR"),
    ];
    let mut names = PLAIN.into_iter().map(|name| (name, name)).chain(OTHERS);
    names.find(|(known, _)| *known == name).map(|(name, ty)| (name, parse_type(ty, "")))
}

pub fn call(call: &Call, arguments: &[Value], meter: &mut Meter) -> Outcome {
    for overload in &call.overloads {
        if let Some(result) = (overload.implementation)(call, arguments, meter)? {
            return Ok(result);
        }
    }
    Err(no_overload(&call.function, arguments))
}

pub fn no_overload(function: &str, arguments: &[Value]) -> Fault {
    let types: Vec<_> = arguments.iter().map(Value::type_name).collect();
    Fault::error(format!("no such overload: `{function}` does not take {}", types.join(" and ")))
}

/// The result of `isGreaterThan`, `isLessThan` or `compareTo`.
fn comparison(method: &str, order: Ordering) -> Value {
    match method {
        "isGreaterThan" => Value::Bool(order.is_gt()),
        "isLessThan" => Value::Bool(order.is_lt()),
        _ => Value::Int(order as i64),
    }
}
