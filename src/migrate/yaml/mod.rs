//! What manifests and Pulumi programs share: walking YAML beside two schemas, and editing it in place.
//!
//! `values` decides what becomes of a value, as operations on a `draft`. `script` turns those into edits of the
//! text, which `spell` and `arrivals` word, and the draft reads the result back before it offers them.

mod arrivals;
mod draft;
pub mod manifest;
pub mod pulumi;
mod script;
mod slot;
mod spell;
mod spot;
#[cfg(test)]
pub mod testing;
mod values;

use std::sync::LazyLock;

use draft::{Draft, cast_doubt, give_up};
use regex::Regex;
use rustc_hash::FxHashMap;
use script::Operation;
use slot::Slot;
use spot::Spot;
use values::{Absences, Values};

use crate::doc::Doc;
use crate::migrate::change::path::{self, Followed, Segment};
use crate::migrate::change::{Kind, ValueChange};
use crate::migrate::{Language, Project, Safety, Site, SourceFile, Unread};

/// `Pulumi.yaml`, `Main.yaml`, `PulumiPlugin.yaml` or `Pulumi.STACK.yaml`.
fn is_pulumi_file(file: &SourceFile) -> bool {
    let stem = file.name().split('.').next().unwrap_or_default();
    ["Pulumi", "PulumiPlugin", "Main"].iter().any(|name| stem.eq_ignore_ascii_case(name))
}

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
    let is_renamed =
        !followed.recodes && followed.field.as_ref().is_some_and(|field| field.both.renamed_to().is_some());
    if is_renamed && followed.cause.is_none() {
        followed.end = None;
    }
    followed
}

/// Reports the deprecation of the field that a path ends at, if the path gets no rewrite for it.
fn mention_deprecation(draft: &mut Draft, spot: &Spot, followed: &Followed) {
    if let Some((cause, message)) = followed.field.as_ref().and_then(|field| field.deprecation(field.name())) {
        draft.mention(spot.span(), cause, message);
    }
}

/// Whether the only change of a path is a suggestion for what is deprecated.
fn is_optional(followed: &Followed) -> bool {
    followed.doubt.is_some() && followed.cause.as_ref().is_some_and(|cause| cause.kind == Kind::Deprecated)
}

/// Blocks a path whose value is carried elsewhere, if the field at its end says things with other values now.
fn block_recoding(followed: &mut Followed) {
    if let Some(field) = followed.field.as_ref().filter(|_| followed.recodes && followed.blocked.is_none()) {
        followed.cause = followed.cause.take().or(Some(field.cause()));
        followed.blocked = Some("The field says the same with other values now. Adapt both ends by hand.".to_owned());
    }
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
