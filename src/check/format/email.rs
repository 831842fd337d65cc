//! One RFC 5322 address, as Go's `net/mail` reads it: `a@b`, `Name <a@b>`, or a group with a single member.

use std::net::IpAddr;

pub fn is_address(text: &str) -> bool {
    mailbox(text).or_else(|| group(text)).and_then(skip_comments) == Some("")
}

// Each reader takes its part from the front of the text and gives the rest.

fn mailbox(text: &str) -> Option<&str> {
    address(text).or_else(|| {
        let text = skip_spaces(text);
        let bracketed = text.strip_prefix('<').or_else(|| phrase(text)?.strip_prefix('<'))?;
        address(bracketed)?.strip_prefix('>')
    })
}

fn group(text: &str) -> Option<&str> {
    skip_comments(mailbox(phrase(skip_spaces(text))?.strip_prefix(':')?)?)?.strip_prefix(';')
}

fn address(text: &str) -> Option<&str> {
    let text = skip_spaces(text);
    let after_local = if text.starts_with("\"\"") { None } else { quoted(text).or_else(|| dotted_atom(text)) }?;
    let domain = skip_spaces(after_local.strip_prefix('@')?);
    match domain.strip_prefix('[').and_then(|literal| literal.split_once(']')) {
        Some((literal, rest)) => literal.parse::<IpAddr>().is_ok().then_some(rest),
        None => dotted_atom(domain),
    }
}

fn phrase<'a>(text: &'a str) -> Option<&'a str> {
    let word = |text: &'a str| quoted(text).or_else(|| atom(text).map(|(_, rest)| rest));
    let mut rest = skip_comments(word(text)?)?;
    while let Some(after) = word(rest) {
        rest = skip_comments(after)?;
    }
    Some(rest)
}

fn atom(text: &str) -> Option<(&str, &str)> {
    let end = text.find(|c| !is_visible(c) || "()<>[]:;@\\,\"".contains(c)).unwrap_or(text.len());
    (end > 0).then(|| text.split_at(end))
}

fn dotted_atom(text: &str) -> Option<&str> {
    atom(text).filter(|(atom, _)| !atom.split('.').any(str::is_empty)).map(|(_, rest)| rest)
}

fn quoted(text: &str) -> Option<&str> {
    let mut characters = text.strip_prefix('"')?.chars();
    loop {
        let character = match characters.next()? {
            '"' => return Some(characters.as_str()),
            '\\' => characters.next()?,
            other => other,
        };
        if !is_visible(character) && !matches!(character, ' ' | '\t') {
            return None;
        }
    }
}

fn skip_comments(text: &str) -> Option<&str> {
    let (mut characters, mut depth) = (text.chars(), 0_usize);
    loop {
        let rest = characters.as_str();
        match characters.next() {
            Some('(') => depth += 1,
            Some(' ' | '\t') => {}
            _ if depth == 0 => return Some(rest),
            Some(')') => depth -= 1,
            Some('\\') => drop(characters.next()),
            Some(_) => {}
            None => return None,
        }
    }
}

fn skip_spaces(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}

fn is_visible(character: char) -> bool {
    character.is_ascii_graphic() || !character.is_ascii()
}
