//! What manifests and Pulumi programs share: walking YAML beside two schemas, and editing it in place.
//!
//! `values` decides what becomes of a value, as operations on a `draft`. `spell` turns those into edits of the text.

mod draft;
pub mod manifest;
pub mod pulumi;
mod spell;
mod spot;
#[cfg(test)]
pub mod testing;
mod values;

use std::sync::LazyLock;

use draft::{Draft, Operation, cast_doubt, give_up};
use regex::Regex;
use rustc_hash::FxHashMap;
use spot::Spot;
use values::{Slot, Values};

use crate::doc::Doc;
use crate::migrate::change::ValueChange;
use crate::migrate::change::path::{self, Followed, Segment};
use crate::migrate::{Language, Project, Safety, Site, SourceFile, Unread};

fn parse(file: &SourceFile) -> Result<Doc, Unread> {
    Doc::parse(file.path.as_str(), file.text.clone()).map_err(|error| Unread {
        path: file.path.clone(),
        line: error.position.map(|position| position.line),
        reason: format!("does not parse: {}; fix it, or pass --exclude", error.cause),
    })
}

/// Whether the edited `text` of `file` parses. That is not asked of a template that never did.
pub fn parses(file: &SourceFile, text: &str) -> bool {
    let is_yaml = |text: &str| Doc::parse(file.path.as_str(), text.to_owned()).is_ok();
    file.language == Language::Template || is_yaml(text) || !is_yaml(&file.text)
}

/// As [`path::follow`], but a path that has a field's new name is migrated already, and so leads to no old value.
fn follow<'a>(start: ValueChange<'a>, text: &str, segments: &[Segment]) -> Followed<'a> {
    let mut followed = path::follow(start, text, segments);
    let is_renamed = followed.field.as_ref().is_some_and(|field| field.both.renamed_to().is_some());
    if is_renamed && followed.cause.is_none() {
        followed.end = None;
    }
    followed
}

/// Takes the rewrites away in each file for which `reason` says why it must not be edited.
fn keep_files(project: &Project, sites: &mut [Site], reason: fn(&SourceFile) -> Option<&'static str>) {
    let mut reasons = FxHashMap::default();
    for site in sites.iter_mut().filter(|site| site.safety != Safety::Manual) {
        if let Some(why) = reasons.entry(site.file).or_insert_with(|| reason(&project[site.file])) {
            give_up(site, why);
        }
    }
}

/// The checksum of a SOPS file covers its plain values too, so after any edit it no longer decrypts.
fn encryption(file: &SourceFile) -> Option<&'static str> {
    static CHECKSUM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"mac["']?:\s*["']?ENC\["#).expect("the pattern is valid"));
    let why = "The file is encrypted with SOPS, and an edit would break its checksum: make the change in `sops edit`.";
    CHECKSUM.is_match(&file.text).then_some(why)
}
