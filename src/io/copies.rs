//! Which copy to show where a folder defines something more than once, as a repository does in its charts, bundles,
//! tests and past releases.

use std::cmp::Reverse;
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::source::duplicates;
use crate::schema::{Entry, Family, Format, SchemaFile};

/// A definition that gives way to the one in another file.
#[derive(Clone)]
pub struct Copy {
    pub entry: Arc<Entry>,
    pub shown: Arc<Entry>,
    pub differs: bool,
}

pub struct Candidate<'f> {
    /// Its path below the source.
    pub path: &'f str,
    pub schemas: &'f SchemaFile,
    /// Whether it has been saved since the first reading.
    pub is_edited: bool,
}

/// A cluster holds one definition of a kind, so an old copy does not add its versions to those of the current one.
fn identity(entry: &Entry) -> (Family, &str, &str) {
    match entry.format {
        Format::Crd | Format::CrdV1beta1 | Format::Xrd => (entry.family(), entry.group(), entry.name()),
        _ => (entry.family(), entry.provider().unwrap_or_default(), entry.unqualified_id()),
    }
}

fn words(alternatives: &str) -> Regex {
    Regex::new(&format!(r"(?i)(^|[/\\_.-])({alternatives})($|[/\\_.-])")).expect("a constant pattern")
}

/// How many of the folders above a file are for tests, examples, docs, vendored code or releases.
pub fn side_folders(path: &str) -> usize {
    static ARCHIVED: LazyLock<Regex> = LazyLock::new(|| {
        words(
            r"tests?|testdata|testing|e2e|fixtures?|examples?|samples?|docs?|vendor|third.party|releases?|archived?|old|legacy|v?\d+\.\d+",
        )
    });
    path.rsplit(['/', '\\']).skip(1).filter(|folder| ARCHIVED.is_match(folder)).count()
}

impl Candidate<'_> {
    /// The lower, the likelier that its author works on it.
    fn rank(&self) -> impl Ord + use<> {
        static PACKAGED: LazyLock<Regex> = LazyLock::new(|| words("charts?|helm|bundles?|olm|dist"));
        // The file's own name is that of its kind, which may well be `releases` or `charts`.
        let (folder, name) = self.path.rsplit_once(['/', '\\']).unwrap_or(("", self.path));
        let is_numbered = name.as_bytes().windows(3).any(|it| matches!(it, [b'0'..=b'9', b'.', b'0'..=b'9']));
        let doc = self.schemas.entries.first().map(|entry| &entry.doc);
        (
            side_folders(self.path) > 0 || is_numbered,
            !self.is_edited,
            PACKAGED.is_match(folder) || doc.is_some_and(|doc| !doc.templates().is_empty()),
            doc.is_some_and(|doc| doc.roots().nth(1).is_some()),
            !folder.ends_with("crd/bases"),
            // Schemas grow, so the longer is the later.
            Reverse(doc.map_or(0, |doc| doc.text().len())),
        )
    }
}

/// The files of one source without the copies in them, and those.
pub fn set_aside(files: &[Candidate<'_>]) -> (Vec<SchemaFile>, Vec<Copy>) {
    if let [only] = files {
        return (vec![only.schemas.clone()], Vec::new());
    }
    let mut holders: FxHashMap<_, Vec<(usize, &Arc<Entry>)>> = FxHashMap::default();
    for (number, file) in files.iter().enumerate() {
        file.schemas.entries.iter().for_each(|entry| holders.entry(identity(entry)).or_default().push((number, entry)));
    }
    holders.retain(|_, all| all.iter().any(|(number, _)| *number != all[0].0));
    let mut ranks: Vec<Option<_>> = files.iter().map(|_| None).collect();
    for &(number, _) in holders.values().flatten() {
        ranks[number].get_or_insert_with(|| files[number].rank());
    }
    holders.values_mut().for_each(|all| all.sort_by_key(|&(number, _)| &ranks[number]));

    let (mut kept, mut copies) = (Vec::new(), Vec::new());
    for (number, file) in files.iter().enumerate() {
        let mut schemas = file.schemas.clone();
        let mut last_definition = None;
        schemas.entries.retain(|entry| {
            let best = holders.get(&identity(entry)).map(|all| all[0]).filter(|(holder, _)| *holder != number);
            let Some((_, shown)) = best else { return true };
            // The versions of a CRD share their definition.
            if last_definition.replace(entry.definition) != Some(entry.definition) {
                copies.push(Copy { entry: Arc::clone(entry), shown: Arc::clone(shown), differs: false });
            }
            false
        });
        kept.push(schemas);
    }
    copies.par_iter_mut().for_each(|copy| copy.differs = duplicates::conflicts(&copy.entry, &copy.shown));
    (kept, copies)
}
