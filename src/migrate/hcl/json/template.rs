//! A template in JSON and in native syntax. Only its literal parts are escaped in the latter.

/// The length of the interpolation or directive that `text` begins with.
fn code_length(text: &[u8]) -> usize {
    let (mut open, mut at) = (vec![b'{'], 2);
    while let (Some(&inside), Some(rest @ [_, ..])) = (open.last(), text.get(at..)) {
        match (inside, rest) {
            (b'"', [b'\\', ..]) => at += 1,
            (b'"', [b'$' | b'%', b'{', ..]) => {
                open.push(b'{');
                at += 1;
            }
            (b'"', [b'"', ..]) | (b'{', [b'}', ..]) => drop(open.pop()),
            (b'{', [opening @ (b'{' | b'"'), ..]) => open.push(*opening),
            _ => {}
        }
        at += 1;
    }
    at.min(text.len())
}

fn map_literals(template: &str, convert: impl Fn(&str) -> Option<String>) -> Option<String> {
    let (bytes, mut result, mut literal_start, mut at) = (template.as_bytes(), String::new(), 0, 0);
    while let Some(rest @ [_, ..]) = bytes.get(at..) {
        at += match rest {
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => 3,
            [b'$' | b'%', b'{', ..] => {
                let length = code_length(rest);
                result += &convert(template.get(literal_start..at)?)?;
                result += template.get(at..at + length)?;
                literal_start = at + length;
                length
            }
            _ => 1,
        };
    }
    Some(result + &convert(template.get(literal_start..)?)?)
}

/// A JSON string's value, in the quotes of native syntax.
pub fn quoted(value: &str) -> String {
    let escape = |literal: &str| serde_json::to_string(literal).ok().map(|it| it[1..it.len() - 1].to_owned());
    format!("\"{}\"", map_literals(value, escape).unwrap_or_default())
}

/// As `quoted`, but a reference that is the whole string stands bare, as people write it in native syntax.
pub fn expression(value: &str) -> String {
    let inside = value.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    let is_reference = |text: &&str| {
        text.starts_with(char::is_alphabetic)
            && text.contains('.')
            && text.chars().all(|c| c.is_alphanumeric() || "._-[]".contains(c))
    };
    inside.filter(is_reference).map_or_else(|| quoted(value), str::to_owned)
}

/// The reverse of `quoted`.
pub fn unquoted(native: &str) -> Option<String> {
    let inside = native.strip_prefix('"')?.strip_suffix('"')?;
    map_literals(inside, |literal| serde_json::from_str(&format!("\"{literal}\"")).ok())
}

#[test]
fn only_the_literal_parts_are_escaped() {
    let value = "a \"b\"\n$${c} ${join(\"}\", [\"${d}\"])}\\";
    assert_eq!(quoted(value), r#""a \"b\"\n$${c} ${join("}", ["${d}"])}\\""#);
    assert_eq!(unquoted(&quoted(value)).as_deref(), Some(value));
}
