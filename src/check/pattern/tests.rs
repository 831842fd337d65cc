use super::{check, compile};

#[test]
fn go_accepts_what_the_regex_crate_does_not() {
    for pattern in [r"\Qa.b\E", "a{,2}", "{", "[a[b]", r"\101", r"[\d-a]", r"\_", "(?P<n>a)(?P<n>b)", "[]a]", "()*"] {
        assert_eq!(check(pattern), Ok(()), "{pattern}");
        assert!(compile(pattern).unwrap().is_usable(), "{pattern}");
    }
}

#[test]
fn go_refuses_what_other_dialects_take() {
    let patterns = [
        "(?=a)",
        "(?<!a)b",
        r"(a)\1",
        "a**",
        "a++",
        "a{1001}",
        "(a{100}){11}",
        r"\u0041",
        r"\Z",
        "(?x)a",
        "[b-a]",
        "(",
        "a)",
    ];
    for pattern in patterns {
        assert!(check(pattern).is_err(), "{pattern}");
    }
}

#[test]
fn matching_has_gos_meaning() {
    for (pattern, text, expected) in [
        (r"^\w$", "é", false),
        (r"^\d$", "٣", false),
        (r"^\pL$", "é", true),
        ("^a$", "a\n", false),
        ("(?m)^a$", "a\n", true),
        ("^[a&&b]$", "&", true),
        ("^a{,2}$", "a{,2}", true),
        ("(?i)k", "\u{212A}", true),
        ("b", "abc", true),
    ] {
        assert_eq!(compile(pattern).unwrap().is_match(text), expected, "{pattern} on {text:?}");
    }
}
