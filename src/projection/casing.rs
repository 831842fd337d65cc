//! Changes of letter case, each as the generator that users know makes it.

/// Whether `word` is in a list of words separated by single spaces.
pub fn listed(list: &str, word: &str) -> bool {
    let bounded = |at: usize| {
        let after = &list[at + word.len()..];
        (at == 0 || list[..at].ends_with(' ')) && (after.is_empty() || after.starts_with(' '))
    };
    !word.is_empty() && memchr::memmem::find_iter(list.as_bytes(), word).any(bounded)
}

pub fn upper_first(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

/// Lowers the capitals that a name starts with: `GetZone` gives `getZone`, and `HTTPRoute` gives `httproute`.
pub fn lower_start(name: &str) -> String {
    let (start, rest) = name.split_at(name.find(char::is_lowercase).unwrap_or(name.len()));
    start.to_lowercase() + rest
}

/// The bridge's camelCase. Leading underscores stay, and one trailing.
pub fn bridge_camel(name: &str) -> String {
    let body = name.trim_start_matches('_');
    let mut camel = String::with_capacity(name.len());
    camel.push_str(&name[..name.len() - body.len()]);
    let mut raise = false;
    for letter in body.chars() {
        if letter != '_' {
            camel.push(if raise { letter.to_ascii_uppercase() } else { letter });
        }
        raise = letter == '_';
    }
    if raise {
        camel.push('_');
    }
    camel
}

/// ASCII letters and digits only, with a capital at the start and wherever something else stood. Capitals stay.
pub fn pascal(name: &str) -> String {
    let mut pascal = String::with_capacity(name.len());
    let mut raise = true;
    for letter in name.chars() {
        if letter.is_ascii_alphanumeric() {
            pascal.push(if raise { letter.to_ascii_uppercase() } else { letter });
        }
        raise = !letter.is_ascii_alphanumeric();
    }
    pascal
}

/// Pulumi's `PyName`, before keywords are escaped: `podIPs` gives `pod_ips`, and `SHA256Hash` gives `sha256_hash`.
pub fn snake(name: &str) -> String {
    // The three names that shipped before Pulumi kept a plural `s` with its acronym.
    let plural_joins = !matches!(name, "openXJsonSerDe" | "GetPublicIPs" | "GetUptimeCheckIPs");
    let mut snake = String::with_capacity(name.len() + 4);
    let mut capitals = 0;
    for letter in name.chars() {
        let letter = if letter.is_ascii_alphanumeric() { letter } else { '_' };
        if letter.is_ascii_uppercase() {
            if capitals == 0 && !snake.is_empty() {
                snake.push('_');
            }
            capitals += 1;
        } else {
            let joins_acronym = letter.is_ascii_digit() || (letter == 's' && plural_joins);
            if capitals > 1 && !joins_acronym {
                snake.insert(snake.len() - 1, '_');
            }
            capitals = 0;
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

/// Every character that no language takes in an identifier becomes `_`.
pub fn underscored(name: &str) -> String {
    name.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }).collect()
}

/// `name`, behind `prefix` unless it starts with a letter.
pub fn starting_with_letter(name: String, prefix: &str) -> String {
    if name.starts_with(|first: char| first.is_ascii_alphabetic()) { name } else { format!("{prefix}{name}") }
}

/// A value in words that an identifier can hold: `<=` gives `LessEqual`, `-1` gives `Minus1`, nothing gives `Empty`.
pub fn spelled_out(value: &str) -> String {
    let Some(first_word) = value.find(|letter: char| letter.is_ascii_alphanumeric()) else {
        return if value.is_empty() { "Empty".to_owned() } else { value.chars().map(symbol_name).collect() };
    };
    value[..first_word].chars().map(symbol_name).chain([pascal(value)]).collect()
}

fn symbol_name(symbol: char) -> String {
    const NAMES: &str = "<Less >Greater =Equal !Not ~Tilde *Star +Plus -Minus /Slash \\Backslash .Dot ,Comma :Colon \
        ;Semicolon &And |Or ^Caret %Percent $Dollar #Hash @At ?Question _Underscore";
    match NAMES.split(' ').find_map(|named| named.strip_prefix(symbol)) {
        Some(name) => name.to_owned(),
        None => format!("U{:04X}", u32::from(symbol)),
    }
}

/// Four hexadecimal digits that depend on `text` alone (FNV-1a). They end up in users' code, so they never change.
pub fn fingerprint(text: &str) -> String {
    let hash = text.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{:04X}", (hash >> 16) ^ (hash & 0xffff))
}
