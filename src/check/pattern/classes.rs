//! Go's named character classes, spelled as the inside of a class for the regex crate.

/// Matches no character.
pub const NOTHING: &str = "[a&&b]";

/// `\d`, `\s` and `\w` are ASCII only in Go, and `\s` leaves out the vertical tab.
pub fn perl(letter: char) -> Option<String> {
    let members = match letter.to_ascii_lowercase() {
        'd' => "0-9",
        's' => r"\t\n\f\r ",
        'w' => "0-9A-Za-z_",
        _ => return None,
    };
    Some(signed(members, letter.is_ascii_uppercase()))
}

/// The class `[:name:]`.
pub fn posix(name: &str) -> Option<String> {
    const NAMES: &str = "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";
    let (name, negated) = without_caret(name);
    NAMES.split(' ').any(|known| known == name).then(|| signed(&format!("[:{name}:]"), negated))
}

/// The class `\p{name}`, or `\P{name}` if negated. Go ignores case, spaces, dashes and underscores in the name.
pub fn unicode(name: &str, negated: bool) -> Option<String> {
    let (name, caret) = without_caret(name);
    let name = name.replace([' ', '-', '_'], "").to_ascii_lowercase();
    let is_among = |names: &str| names.split(' ').any(|known| known.eq_ignore_ascii_case(&name));
    let members = match name.as_str() {
        "any" | "assigned" | "ascii" => format!(r"\p{{{name}}}"),
        "cs" | "surrogate" => NOTHING.to_owned(),
        _ if is_among(CATEGORIES) => format!(r"\p{{gc={name}}}"),
        _ if is_among(SCRIPTS) => format!(r"\p{{sc={name}}}"),
        _ => return None,
    };
    Some(signed(&members, negated != caret))
}

/// The code points from `low` to `high`, without the surrogates, which no string holds.
pub fn range(low: u32, high: u32) -> String {
    let low = if char::from_u32(low).is_some() { low } else { 0xE000 };
    let high = if char::from_u32(high).is_some() { high } else { 0xD7FF };
    if low > high { NOTHING.to_owned() } else { format!(r"\x{{{low:X}}}-\x{{{high:X}}}") }
}

pub fn signed(members: &str, negated: bool) -> String {
    format!("[{}{members}]", if negated { "^" } else { "" })
}

fn without_caret(name: &str) -> (&str, bool) {
    name.strip_prefix('^').map_or((name, false), |rest| (rest, true))
}

const CATEGORIES: &str = "C Cc Cf Cn Co L LC Ll Lm Lo Lt Lu M Mc Me Mn N Nd Nl No P Pc Pd Pe Pf Pi Po Ps \
    S Sc Sk Sm So Z Zl Zp Zs CasedLetter ClosePunctuation CombiningMark ConnectorPunctuation Control \
    CurrencySymbol DashPunctuation DecimalNumber EnclosingMark FinalPunctuation Format InitialPunctuation Letter \
    LetterNumber LineSeparator LowercaseLetter Mark MathSymbol ModifierLetter ModifierSymbol NonspacingMark Number \
    OpenPunctuation Other OtherLetter OtherNumber OtherPunctuation OtherSymbol ParagraphSeparator PrivateUse \
    Punctuation Separator SpaceSeparator SpacingMark Symbol TitlecaseLetter Unassigned UppercaseLetter \
    cntrl digit punct";

/// The scripts of Unicode 15 with one-word names. Go 1.25 drops the underscore from a name such as `Old_Italic`
/// before looking it up, and so finds none of the others.
const SCRIPTS: &str = "Adlam Ahom Arabic Armenian Avestan Balinese Bamum Batak Bengali Bhaiksuki Bopomofo Brahmi \
    Braille Buginese Buhid Carian Chakma Cham Cherokee Chorasmian Common Coptic Cuneiform Cypriot \
    Cyrillic Deseret Devanagari Dogra Duployan Elbasan Elymaic Ethiopic Georgian Glagolitic Gothic \
    Grantha Greek Gujarati Gurmukhi Han Hangul Hanunoo Hatran Hebrew Hiragana Inherited Javanese \
    Kaithi Kannada Katakana Kawi Kharoshthi Khmer Khojki Khudawadi Lao Latin Lepcha Limbu Lisu \
    Lycian Lydian Mahajani Makasar Malayalam Mandaic Manichaean Marchen Medefaidrin Miao Modi \
    Mongolian Mro Multani Myanmar Nabataean Nandinagari Newa Nko Nushu Ogham Oriya Osage Osmanya \
    Palmyrene Phoenician Rejang Runic Samaritan Saurashtra Sharada Shavian Siddham Sinhala Sogdian \
    Soyombo Sundanese Syriac Tagalog Tagbanwa Takri Tamil Tangsa Tangut Telugu Thaana Thai Tibetan \
    Tifinagh Tirhuta Toto Ugaritic Vai Vithkuqi Wancho Yezidi Yi";
