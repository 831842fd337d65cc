//! Reads deprecation notices: whether a description holds one, and what it sends the reader to.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use regex::Regex;

use crate::diff::Member;
use crate::diff::pairing::plain;
use crate::projection::casing::listed;
use crate::schema::{Family, Schema};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is a constant")
}

/// At the start of a sentence: `Deprecated:`, `(DEPRECATED)`, `This field is deprecated`, `NAME is deprecated`.
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?:^|\n|[.!] +)[ \t]*(?<notice>[*_(\[]*(?:Deprecated[*_]*(?:[:.,;!)\]]| -| in | since |$)|DEPRECATED",
        r"|(?:(?:This|The) (?:field|property|attribute|argument|option|parameter|block)",
        r"|(?:The )?`?(?<subject>[A-Za-z0-9_.]+)`?(?: field| property)?)[ \n](?:is|has[ \n]been)[ \n](?:now )?deprecated))",
    ))
});

/// What stands before the name of a successor.
static CUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u)\b(?:(?<denied>not|never|longer|cannot|don't|in) )?(?:use|using|favou?r of|prefer|(?<renamed>renamed) to",
        r"|(?:replaced|superseded) (?:by|with)|(?:moved?|migrate|switch) to)[ :]",
    ))
});

/// What stands before the name of a predecessor.
static BACKWARD_CUE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)\b(?:replaces|supersedes|formerly|renamed from|replacement for) "));

/// What may stand between a cue and the name.
const LEAD_IN: &str = "a an argument attribute block data field instead level nested new parameter property resource \
    source the top top-level";

impl<'a> Member<'a> {
    /// The deprecation notice, which may be empty.
    pub fn deprecation(&self) -> Option<&'a str> {
        deprecation(&self.field.schema, &self.field.name, self.value.entry.family())
    }
}

/// The notice of a node that goes by `name`. A CRD has only its descriptions for that, and most dumps only a flag.
pub fn deprecation<'s>(schema: &'s Schema, name: &str, family: Family) -> Option<&'s str> {
    let declared = schema.facts().deprecated.as_deref();
    if family == Family::Pulumi || declared.is_some_and(|notice| !notice.is_empty()) {
        return declared;
    }
    schema.description.as_deref().and_then(|text| notice_in(text, name)).or(declared)
}

fn notice_in<'t>(description: &'t str, name: &str) -> Option<&'t str> {
    static WORDS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["eprecated", "DEPRECATED"].map(Finder::new));
    if WORDS.iter().all(|word| word.find(description.as_bytes()).is_none()) {
        return None;
    }
    let is_about_it = |subject: &str| plain(subject.rsplit('.').next().unwrap_or(subject)) == plain(name);
    let mut found = DECLARATION.captures_iter(description);
    let found = found.find(|found| found.name("subject").is_none_or(|subject| is_about_it(subject.as_str())))?;
    description[found.name("notice")?.start()..].split("\n\n").next().map(str::trim)
}

/// What a notice sends its reader to.
#[derive(Debug, Default)]
pub struct Advice {
    pub mentions: Vec<Mention>,
    /// It says that only the name changed.
    pub is_rename: bool,
}

#[derive(Debug, PartialEq)]
pub struct Mention {
    /// The parts between dots, slashes and colons, without letter case and punctuation.
    pub parts: Vec<String>,
    /// It is written as code, so it names something even if the schema has no such thing.
    pub is_code: bool,
}

impl Advice {
    pub fn of(notice: &str) -> Self {
        Self::after(&CUE, notice)
    }

    /// What a description says that its field takes the place of.
    pub fn predecessors(description: &str) -> Self {
        Self::after(&BACKWARD_CUE, description)
    }

    fn after(cue: &Regex, text: &str) -> Self {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut advice = Self::default();
        for found in cue.captures_iter(&text) {
            // "In use" and "do not use" advise nothing, and "in favor of" does.
            if found.name("denied").is_some() && !found[0].to_lowercase().contains("favo") {
                continue;
            }
            advice.is_rename |= found.name("renamed").is_some();
            advice.read_clause(&text[found.get_match().end()..]);
        }
        advice
    }

    fn read_clause(&mut self, clause: &str) {
        const LONGEST_CLAUSE: usize = 30;
        let mut expects_name = true;
        for written in clause.split(' ').take(LONGEST_CLAUSE) {
            let word = written.trim_matches(|letter: char| !letter.is_alphanumeric());
            let is_quoted = written.contains(['`', '"']) || written.starts_with('\'');
            if !is_quoted && (word == "will" || word.contains("://")) {
                return;
            }
            let is_camel = word.starts_with(char::is_lowercase) && word.contains(char::is_uppercase);
            let is_code = is_quoted || is_camel || word.contains(['_', '.', ':']);
            if !is_code && listed("and or", word) {
                expects_name = true;
            } else if is_code || (expects_name && !listed(LEAD_IN, &word.to_lowercase())) {
                self.add(word, is_code);
                expects_name = written.ends_with(',');
            }
            if written.ends_with(['.', ';']) {
                return;
            }
        }
    }

    fn add(&mut self, word: &str, is_code: bool) {
        let parts = word.split(['.', '/', ':', '[', ']']).map(plain);
        let parts: Vec<String> = parts.filter(|part| part.starts_with(char::is_alphabetic)).collect();
        if !parts.is_empty() && self.mentions.iter().all(|known| known.parts != parts) {
            self.mentions.push(Mention { parts, is_code });
        }
    }
}

impl Mention {
    pub fn last(&self) -> &str {
        self.parts.last().map_or("", String::as_str)
    }
}
