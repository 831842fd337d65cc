//! Names as the words that they are made of, so that `enable_auto_scaling` can meet `autoScalingEnabled`.

use crate::projection::casing::{listed, snake};
use crate::projection::singular;

/// Words that unrelated fields have in common.
const GENERIC: &str = "arn configuration count default description id key kind mode name namespace option path \
    property resource setting specification state status tag type url value version";
/// Words that add nothing to the name of an object.
const PADDING: &str = "block configuration flag option profile property setting specification";
/// Ways to point at a thing, of which one is no use for another.
const IDENTIFIERS: &str = "arn email file id identifier link name number path reference uri url uuid";
const UNITS: &str = "base64 bit byte day gb gib hex hour json kb mb mbp mib milli millisecond minute month ms pem \
    percent percentage sec second tb week yaml year";
/// Words that pick one of several alike things.
const QUALIFIERS: &str = "additional all allowed backup client current default denied desired destination egress \
    effective exclude excluded external extra first inbound include included ingress initial input internal ipv4 \
    ipv6 last local maximum minimum next outbound output previous primary private public read remote \
    secondary secret server source target total write";

#[derive(Clone, Debug, Default)]
pub struct Name {
    /// In the singular, without those that mark a flag.
    pub words: Vec<String>,
    /// Whether true means off, as in `disable_x`.
    pub is_negative: bool,
}

/// How the words of two names meet.
#[derive(Default)]
pub struct Overlap<'n> {
    pub shared: Vec<&'n str>,
    pub only_old: Vec<&'n str>,
    pub only_new: Vec<&'n str>,
    /// A shared word is misspelt or in another form on one side.
    pub is_loose: bool,
}

/// In the singular, and spelt out.
pub fn words(name: &str) -> Vec<String> {
    let stem = |word: &str| {
        let one = if word.len() > 2 && word.ends_with('s') { singular(word) } else { word.to_owned() };
        spelled_out(&one).map_or(one, str::to_owned)
    };
    snake(name).split('_').filter(|word| !word.is_empty()).map(stem).collect()
}

/// Only the customary abbreviations: by their letters alone, `data` would be short for `datastore`.
fn spelled_out(word: &str) -> Option<&'static str> {
    Some(match word {
        "addr" => "address",
        "admin" => "administrator",
        "app" => "application",
        "arg" => "argument",
        "attr" => "attribute",
        "auth" | "authn" => "authentication",
        "authz" => "authorization",
        "cert" => "certificate",
        "cfg" | "conf" | "config" => "configuration",
        "cmd" => "command",
        "conn" => "connection",
        "cred" => "credential",
        "db" => "database",
        "desc" => "description",
        "dest" | "dst" => "destination",
        "dir" => "directory",
        "env" => "environment",
        "img" => "image",
        "info" => "information",
        "max" => "maximum",
        "mgmt" => "management",
        "min" => "minimum",
        "msg" => "message",
        "num" => "number",
        "org" => "organization",
        "param" => "parameter",
        "ref" => "reference",
        "repo" => "repository",
        "spec" => "specification",
        "src" => "source",
        "svc" => "service",
        "var" => "variable",
        _ => return None,
    })
}

/// For a word that only says that a field is a flag: whether it says that true means off.
fn negates(word: &str) -> Option<bool> {
    match word {
        "enable" | "enabled" | "is" | "use" => Some(false),
        "disable" | "disabled" | "no" | "not" | "skip" => Some(true),
        _ => None,
    }
}

impl Name {
    pub fn of(name: &str) -> Self {
        let mut words = words(name);
        let is_negative = words.iter().filter(|word| negates(word) == Some(true)).count() % 2 == 1;
        words.retain(|word| negates(word).is_none());
        Self { words, is_negative }
    }

    /// The last word, which says what sort of thing is named.
    pub fn head(&self) -> &str {
        self.words.last().map_or("", String::as_str)
    }

    pub fn is_generic(&self) -> bool {
        self.words.iter().all(|word| is_generic(word))
    }

    /// A quick test before `overlap`: words that meet begin alike.
    pub fn may_meet(&self, new: &Self) -> bool {
        self.words.iter().any(|old| new.words.iter().any(|new| old.as_bytes().get(..2) == new.as_bytes().get(..2)))
    }

    pub fn overlap<'n>(&'n self, new: &'n Self) -> Overlap<'n> {
        let [old, new] = [self, new].map(|name| name.words.iter().map(String::as_str).collect::<Vec<_>>());
        if old.iter().flat_map(|word| word.bytes()).eq(new.iter().flat_map(|word| word.bytes())) {
            return Overlap { shared: old, ..Overlap::default() };
        }
        let mut overlap = Overlap { only_old: old, only_new: new, ..Overlap::default() };
        overlap.share(|a, b| a == b);
        let exact = overlap.shared.len();
        overlap.share(is_same_word);
        overlap.is_loose = overlap.shared.len() > exact;
        overlap
    }

    /// Whether the two name different units, as `timeout_seconds` and `timeout_ms` do.
    pub fn has_other_unit(&self, new: &Self) -> bool {
        let [old, new] = [self, new].map(|name| name.words.iter().rfind(|word| is_unit(word)));
        old.zip(new).is_some_and(|(old, new)| !old.starts_with(&**new) && !new.starts_with(&**old))
    }

    /// Whether one points at a thing in a way that the other does not, as `table_name` beside `table_id`, or at another
    /// thing, as `vault_id` beside `vault_key_id`.
    pub fn identifies_otherwise(&self, new: &Self) -> bool {
        let [was, is] = [self, new].map(|name| listed(IDENTIFIERS, name.head()));
        if self.head() != new.head() {
            return (was && (is || self.words.len() > 1)) || (is && new.words.len() > 1);
        }
        let overlap = self.overlap(new);
        let changes_the_thing = |name: &Self, extra: &[&str]| {
            name.words.iter().rev().nth(1).is_some_and(|word| word != "resource" && extra.contains(&word.as_str()))
        };
        let is_changed = changes_the_thing(self, &overlap.only_old) || changes_the_thing(new, &overlap.only_new);
        was && overlap.is_nested() && overlap.shared.len() > 1 && is_changed
    }
}

impl<'n> Overlap<'n> {
    fn share(&mut self, is_same: impl Fn(&str, &str) -> bool) {
        self.only_old.retain(|old| {
            let Some(at) = self.only_new.iter().position(|new| is_same(old, new)) else { return true };
            self.only_new.remove(at);
            self.shared.push(old);
            false
        });
    }

    pub fn is_whole(&self) -> bool {
        self.only_old.is_empty() && self.only_new.is_empty()
    }

    /// Whether one name has all the words of the other.
    pub fn is_nested(&self) -> bool {
        !self.shared.is_empty() && (self.only_old.is_empty() || self.only_new.is_empty())
    }

    pub fn differing(&self) -> impl Iterator<Item = &'n str> {
        self.only_old.iter().chain(&self.only_new).copied()
    }

    /// From 0 to 1. Generic words count for less.
    pub fn likeness(&self) -> f32 {
        let weight = |word: &str| if is_generic(word) { 0.4 } else { 1.0 };
        let shared = 2.0 * self.shared.iter().copied().map(weight).sum::<f32>();
        shared / (shared + self.differing().map(weight).sum::<f32>()).max(f32::EPSILON)
    }
}

/// Another form (`terminate`, `termination`) or a slip of one letter.
fn is_same_word(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let common = short.bytes().zip(long.bytes()).take_while(|(a, b)| a == b).count();
    // `sha256` is not `sha512`, nor `tlsv10` `tlsv11`.
    if common < 2 || short.len() < 6 || long.bytes().any(|letter| letter.is_ascii_digit()) {
        return false;
    }
    let is_other_form = common >= 6 && common + 2 >= short.len() && long.len() <= common + 3;
    is_other_form || (long.len() <= short.len() + 1 && strsim::osa_distance(short, long) == 1)
}

pub fn is_generic(word: &str) -> bool {
    listed(GENERIC, word)
}

pub fn is_padding(word: &str) -> bool {
    listed(PADDING, word)
}

fn is_unit(word: &str) -> bool {
    listed(UNITS, word)
}

pub fn is_qualifier(word: &str) -> bool {
    listed(QUALIFIERS, word)
}

/// Whether a name means something else with the word than without it.
pub fn changes_meaning(word: &str) -> bool {
    is_unit(word) || is_qualifier(word) || listed(IDENTIFIERS, word)
}
