//! `git:REV:PATH`: a file or folder at a revision, by the rules for one on disk, without touching the work tree.

mod revision;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use self::revision::{Kind, Object, Place, Revision, normalised};
use super::input::is_data_name;
use super::{Input, Listing};
use crate::error::{Error, Result};
use crate::io::listing::{self, slashed};
use crate::left_out::{LeftOut, Reason};

/// Empty if the revision has nothing at the path.
pub(super) fn list(source: &str, address: &str) -> Result<Listing> {
    let Some((name, typed)) =
        address.split_once(':').filter(|(revision, _)| !revision.is_empty() && !revision.starts_with('-'))
    else {
        return Err(Error::new("not a revision and a path").in_file(source).hint("Write it as git:HEAD:config/crd."));
    };
    let typed = Path::new(typed);
    let (place, objects) = find(source, name, typed)?;
    if is_one_file(&place, &objects) {
        let content = place.revision.contents(objects.iter())?.concat();
        return Ok(Listing::of(Input::given(source.to_owned(), content, true)));
    }
    let mut walk = Walk::at(&place);
    walk.folder(typed.strip_prefix(".").unwrap_or(typed), &place, &objects)?;
    while let Some((shown, link)) = walk.links.pop_front() {
        walk.follow(&shown, link)?;
    }
    let name_of = |path: &str| format!("git:{name}:{path}");
    let input = |(path, content): (PathBuf, _)| Input::given(name_of(&slashed(&path)), content, false);
    Ok(Listing {
        inputs: walk.files.into_iter().map(input).collect(),
        left_out: walk.left_out.into_iter().map(|one| LeftOut { path: name_of(&one.path), ..one }).collect(),
    })
}

pub(super) fn nothing_there(source: &str) -> Error {
    Error::new("the revision has no such file, and no folder of schemas there")
        .in_file(source)
        .hint("Check the path, and that it was committed.")
}

fn find(source: &str, name: &str, typed: &Path) -> Result<(Place, Vec<Object>)> {
    // An absolute path may lie in another repository than the current folder. It is asked from the top of that
    // repository, since a link or a submodule on the way may have led elsewhere at the revision.
    let inside = typed.ancestors().filter(|_| typed.is_absolute());
    let inside = inside.clone().find(|it| it.join(".git").exists()).or_else(|| inside.clone().find(|it| it.is_dir()));
    let path = inside.and_then(|inside| typed.strip_prefix(inside).ok()).unwrap_or(typed);
    let folder = inside.unwrap_or(Path::new("."));
    let prefix = revision::prefix(source, folder)?;
    let top = prefix.iter().fold(folder.to_owned(), |top, _| top.join(".."));
    let revision = Rc::new(Revision { source: source.to_owned(), top, name: name.to_owned(), is_submodule: false });
    let at = |path: &Path| {
        let outside = || Error::new("the path is outside the repository").in_file(source).hint("Check the path.");
        Place { revision: Rc::clone(&revision), path: normalised(path).ok_or_else(outside)? }.resolve()
    };
    // People write the path from where they stand, and git's own REV:PATH counts from the top.
    let found = at(&prefix.join(path))?;
    let may_be_from_top =
        inside.is_none() && path.file_name().is_some() && ![".", ".."].iter().any(|it| path.starts_with(it));
    if found.1.is_empty() && may_be_from_top && prefix != Path::new("") { at(path) } else { Ok(found) }
}

fn is_one_file(place: &Place, objects: &[Object]) -> bool {
    matches!(objects, [only] if only.path == place.path)
}

/// Files go by their paths as the source reaches them.
struct Walk {
    root: Place,
    files: BTreeMap<PathBuf, Vec<u8>>,
    left_out: BTreeSet<LeftOut>,
    /// Links and submodules that are still to be followed.
    links: VecDeque<(PathBuf, Place)>,
    /// What was read or queued, by whichever name.
    seen: FxHashSet<Place>,
}

impl Walk {
    fn at(root: &Place) -> Self {
        Self {
            root: root.clone(),
            files: BTreeMap::new(),
            left_out: BTreeSet::new(),
            links: VecDeque::new(),
            seen: FxHashSet::default(),
        }
    }

    fn folder(&mut self, shown: &Path, place: &Place, objects: &[Object]) -> Result<()> {
        let paths: FxHashSet<&Path> = objects.iter().flat_map(|object| object.path.ancestors()).collect();
        let mut wanted = Vec::new();
        for object in objects {
            let below = object.path.strip_prefix(&place.path).unwrap_or(&object.path);
            if let Some((part, reason)) = left_out(&place.path, below, &paths) {
                let is_folder = part != below || object.kind == Kind::Submodule;
                if is_folder || is_data_name(&part.to_string_lossy()) {
                    self.left_out.insert(listing::left_out(&shown.join(part), is_folder, reason));
                }
                continue;
            }
            let own = Place { revision: Rc::clone(&place.revision), path: object.path.clone() };
            if !may_hold_schemas(&own, object.kind) || !self.seen.insert(own.clone()) {
                continue;
            }
            match object.kind {
                Kind::File => wanted.push((shown.join(below), object)),
                _ => self.links.push_back((shown.join(below), own)),
            }
        }
        let contents = place.revision.contents(wanted.iter().map(|(_, object)| *object))?;
        self.files.extend(wanted.into_iter().map(|(path, _)| path).zip(contents));
        Ok(())
    }

    fn follow(&mut self, shown: &Path, link: Place) -> Result<()> {
        let (place, objects) = link.resolve()?;
        if objects.is_empty() {
            self.left_out.insert(listing::left_out(shown, false, Reason::DeadLink));
        } else if is_one_file(&place, &objects) {
            self.files.insert(shown.to_owned(), place.revision.contents(objects.iter())?.concat());
        } else if place != self.root && place.revision == self.root.revision && self.root.path.starts_with(&place.path)
        {
            self.left_out.insert(listing::left_out(shown, true, Reason::LinkLoop));
        } else {
            self.folder(shown, &place, &objects)?;
        }
        Ok(())
    }
}

/// The outermost part of a path below `folder` that is left out. `paths` has every file and folder there.
fn left_out<'p>(folder: &Path, below: &'p Path, paths: &FxHashSet<&Path>) -> Option<(&'p Path, Reason)> {
    let reason = |part: &'p Path| {
        let name = part.file_name()?.to_string_lossy();
        if listing::is_of_dependencies(&name, |mark| paths.contains(&*folder.join(part).join(mark))) {
            return Some((part, Reason::Dependencies));
        }
        name.starts_with('.').then_some((part, Reason::Hidden))
    };
    below.ancestors().filter_map(reason).last()
}

/// A file of any name may be a schema, but a repository's code and pictures are not worth fetching: a file of such a
/// name is passed over if the work tree has it too, and it is no schema there.
fn may_hold_schemas(place: &Place, kind: Kind) -> bool {
    if kind == Kind::Submodule || is_data_name(&place.path.to_string_lossy()) {
        return true;
    }
    let twin = place.revision.top.join(&place.path);
    !twin.is_file() || Input::file(twin, false).schema_doc().is_ok_and(|doc| doc.is_some())
}
