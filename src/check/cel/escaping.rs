//! How a rule spells a property name that is not a CEL identifier.

const RESERVED: [&str; 21] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "false",
    "for",
    "function",
    "if",
    "import",
    "in",
    "let",
    "loop",
    "namespace",
    "null",
    "package",
    "return",
    "true",
    "var",
    "void",
    "while",
];

const ESCAPES: [(&str, &str); 4] = [("__", "__underscores__"), (".", "__dot__"), ("-", "__dash__"), ("/", "__slash__")];

pub fn is_reserved(word: &str) -> bool {
    RESERVED.contains(&word)
}

/// `None` for a name that no rule can reach.
pub fn escape(name: &str) -> Option<String> {
    if is_reserved(name) {
        return Some(format!("__{name}__"));
    }
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Some(name.to_owned());
    }
    let is_reachable = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-/".contains(c));
    is_reachable.then(|| ESCAPES.iter().fold(name.to_owned(), |name, (raw, escaped)| name.replace(raw, escaped)))
}

/// `None` if the name holds something that looks like an escape and is none.
pub fn unescape(escaped: &str) -> Option<String> {
    if let Some(word) =
        escaped.strip_prefix("__").and_then(|rest| rest.strip_suffix("__")).filter(|word| is_reserved(word))
    {
        return Some(word.to_owned());
    }
    let (mut name, mut rest) = (String::new(), escaped);
    while let Some(next) = rest.chars().next() {
        let word = rest.strip_prefix("__").and_then(|rest| rest.split_once('_'));
        if word.is_some_and(|(word, after)| !word.is_empty() && after.starts_with('_')) {
            let (raw, escape) = ESCAPES.iter().find(|(_, escape)| rest.starts_with(escape))?;
            name.push_str(raw);
            rest = &rest[escape.len()..];
        } else {
            name.push(next);
            rest = &rest[next.len_utf8()..];
        }
    }
    Some(name)
}
