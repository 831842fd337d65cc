//! Kubernetes' name syntaxes. Each function lists what is wrong, so an empty list means valid.

const ENDS: &str = "and start and end with a letter or digit";

pub fn dns1123_label(text: &str) -> Vec<String> {
    faults(text, 63, is_label(text), &format!("must hold only lower-case letters, digits and '-', {ENDS}"))
}

pub fn dns1123_subdomain(text: &str) -> Vec<String> {
    let syntax = format!("must be dot-separated parts that hold only lower-case letters, digits and '-', {ENDS}");
    faults(text, 253, text.split('.').all(is_label), &syntax)
}

pub fn dns1035_label(text: &str) -> Vec<String> {
    let syntax =
        "must hold only lower-case letters, digits and '-', start with a letter and end with a letter or digit";
    faults(text, 63, is_label(text) && text.starts_with(|c: char| c.is_ascii_lowercase()), syntax)
}

pub fn label_value(text: &str) -> Vec<String> {
    if text.is_empty() { Vec::new() } else { name_part(text) }
}

/// A label or annotation key: a name with an optional DNS subdomain and `/` before it.
pub fn qualified_name(text: &str) -> Vec<String> {
    let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
    if name.contains('/') {
        return vec!["must have at most one '/', between a DNS subdomain and a name".to_owned()];
    }
    let mut found = Vec::new();
    match prefix {
        Some("") => found.push("prefix part must be non-empty".to_owned()),
        Some(prefix) => found.extend(dns1123_subdomain(prefix).iter().map(|fault| format!("prefix part {fault}"))),
        None => {}
    }
    if name.is_empty() {
        found.push("name part must be non-empty".to_owned());
    }
    found.extend(name_part(name).iter().map(|fault| format!("name part {fault}")));
    found
}

fn name_part(text: &str) -> Vec<String> {
    let well_formed = is_word(text, |c| c.is_ascii_alphanumeric(), "-_.");
    faults(text, 63, well_formed, &format!("must hold only letters, digits, '-', '_' and '.', {ENDS}"))
}

fn is_label(text: &str) -> bool {
    is_word(text, |c| c.is_ascii_lowercase() || c.is_ascii_digit(), "-")
}

fn is_word(text: &str, is_letter: fn(char) -> bool, inner_marks: &str) -> bool {
    text.starts_with(is_letter)
        && text.ends_with(is_letter)
        && text.chars().all(|c| is_letter(c) || inner_marks.contains(c))
}

fn faults(text: &str, max_length: usize, well_formed: bool, syntax: &str) -> Vec<String> {
    let too_long = (text.len() > max_length).then(|| format!("must be no more than {max_length} characters"));
    too_long.into_iter().chain((!well_formed).then(|| syntax.to_owned())).collect()
}
