//! Paths in one revision of a repository, and the way through its links and submodules.

use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

use crate::error::{Error, Result};
use crate::io::listing::{GIT_LOCATION, slashed};
use crate::io::source::input::lfs_object;
use crate::io::source::program::Program;

const HINT: &str = "Run it inside the repository, with a revision that is there; a shallow clone may need `git fetch`.";
const SUBMODULE_HINT: &str = "Run `git submodule update --init` and `git fetch` in it, or name a path beside it.";

#[derive(PartialEq, Eq, Hash)]
pub struct Revision {
    /// What messages call it.
    pub source: String,
    pub top: PathBuf,
    pub name: String,
    pub is_submodule: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Place {
    pub revision: Rc<Revision>,
    /// From the top, without `.` and `..`.
    pub path: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    Link,
    Submodule,
}

pub struct Object {
    pub kind: Kind,
    pub id: String,
    /// From the top.
    pub path: PathBuf,
}

/// None if the path leads above the top.
pub fn normalised(path: &Path) -> Option<PathBuf> {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => normal.push(name),
            Component::CurDir => {}
            Component::ParentDir if normal.pop() => {}
            _ => return None,
        }
    }
    Some(normal)
}

/// Where `folder` lies in its repository.
pub fn prefix(source: &str, folder: &Path) -> Result<PathBuf> {
    let program = Program { source, package: "git", hint: HINT };
    let printed = program.output(Command::new("git").arg("-C").arg(folder).args(["rev-parse", "--show-prefix"]))?;
    Ok(String::from_utf8_lossy(&printed).trim_end_matches(['\r', '\n']).into())
}

impl Revision {
    fn git(&self, arguments: &[&str], input: Vec<u8>) -> Result<Vec<u8>> {
        let mut git = Command::new("git");
        git.arg("-C").arg(&self.top).arg("--literal-pathspecs").args(arguments);
        for variable in GIT_LOCATION.into_iter().filter(|_| self.is_submodule) {
            git.env_remove(variable);
        }
        let hint = if self.is_submodule { SUBMODULE_HINT } else { HINT };
        Program { source: &self.source, package: "git", hint }.output_for(&mut git, input)
    }

    fn ls_tree(&self, flags: &str, path: &Path) -> Result<Vec<Object>> {
        let path = slashed(path);
        let mut arguments = vec!["ls-tree", flags, "--full-tree", &self.name, "--"];
        arguments.extend(Some(path.as_str()).filter(|path| !path.is_empty()));
        Ok(String::from_utf8_lossy(&self.git(&arguments, Vec::new())?).split('\0').filter_map(object).collect())
    }

    /// In the order of the objects. A pointer of Git LFS gives way to its content, if that was fetched.
    pub fn contents<'o>(&self, objects: impl Iterator<Item = &'o Object> + Clone) -> Result<Vec<Vec<u8>>> {
        let ids = objects.clone().flat_map(|object| [object.id.as_bytes(), b"\n"]).flatten().copied().collect();
        let printed = self.git(&["cat-file", "--batch=%(objectsize)"], ids)?;
        let (mut rest, mut store) = (printed.as_slice(), None);
        let mut contents = Vec::new();
        for object in objects {
            let content = next_object(&mut rest).ok_or_else(|| {
                let cause = format!("git does not have the content of {}", object.path.display());
                Error::new(cause).in_file(&self.source).hint(HINT)
            })?;
            let fetched = lfs_object(content).and_then(|object| {
                std::fs::read(store.get_or_insert_with(|| self.lfs_store().ok()).as_ref()?.join(object)).ok()
            });
            contents.push(fetched.unwrap_or_else(|| content.to_vec()));
        }
        Ok(contents)
    }

    fn lfs_store(&self) -> Result<PathBuf> {
        let printed = self.git(&["rev-parse", "--git-common-dir"], Vec::new())?;
        Ok(self.top.join(String::from_utf8_lossy(&printed).trim_end()).join("lfs/objects"))
    }
}

impl Place {
    /// Follows links and enters submodules. Gives where that ends, and everything at or below it.
    pub fn resolve(mut self) -> Result<(Place, Vec<Object>)> {
        const MOST_LINKS: usize = 40;
        for _ in 0..MOST_LINKS {
            let mut objects = self.revision.ls_tree("-rz", &self.path)?;
            if objects.is_empty() {
                objects = self.nearest_parent()?;
            }
            match objects.as_slice() {
                [only] if only.kind != Kind::File && self.path.starts_with(&only.path) => self = self.through(only)?,
                _ => return Ok((self, objects)),
            }
        }
        Ok((self, Vec::new()))
    }

    /// The link or submodule that the path leads through, if there is one.
    fn nearest_parent(&self) -> Result<Vec<Object>> {
        for parent in self.path.ancestors().skip(1).filter(|parent| *parent != Path::new("")) {
            if let Some(object) = self.revision.ls_tree("-z", parent)?.pop() {
                return Ok(Vec::from_iter(matches!(object.kind, Kind::Link | Kind::Submodule).then_some(object)));
            }
        }
        Ok(Vec::new())
    }

    fn through(&self, object: &Object) -> Result<Place> {
        let (revision, name) = (&self.revision, object.path.display());
        let refuse = |cause: String, hint| Error::new(cause).in_file(&revision.source).hint(hint);
        let rest = self.path.strip_prefix(&object.path).unwrap_or(&self.path);
        if object.kind == Kind::Submodule {
            let top = revision.top.join(&object.path);
            if !top.join(".git").exists() {
                return Err(refuse(format!("{name} is a submodule that is not checked out"), SUBMODULE_HINT));
            }
            let inner = Revision { source: revision.source.clone(), top, name: object.id.clone(), is_submodule: true };
            return Ok(Place { revision: Rc::new(inner), path: rest.to_owned() });
        }
        let target = revision.contents(std::iter::once(object))?.concat();
        let unknown = |cause| refuse(cause, "Name a path beside it, or give the old schemas as a file or a snapshot.");
        let path = normalised(&object.path.with_file_name(&*String::from_utf8_lossy(&target)))
            .ok_or_else(|| unknown(format!("{name} links out of the repository, so git does not know what it held")))?;
        let target = Place { revision: Rc::clone(revision), path };
        // Such as a folder that a build fills, which was not empty then either.
        let is_absent = revision.ls_tree("-z", &target.path)?.is_empty() && target.nearest_parent()?.is_empty();
        if is_absent && revision.top.join(&target.path).exists() {
            return Err(unknown(format!("{name} links to {}, which was not committed", target.path.display())));
        }
        Ok(Place { path: target.path.iter().chain(rest).collect(), ..target })
    }
}

/// `MODE TYPE ID<tab>PATH`.
fn object(line: &str) -> Option<Object> {
    let (facts, path) = line.split_once('\t')?;
    let kind = match facts.split(' ').next()? {
        "040000" => Kind::Folder,
        "120000" => Kind::Link,
        "160000" => Kind::Submodule,
        _ => Kind::File,
    };
    Some(Object { kind, id: facts.rsplit(' ').next()?.to_owned(), path: path.into() })
}

/// `SIZE<newline>CONTENT<newline>`.
fn next_object<'b>(rest: &mut &'b [u8]) -> Option<&'b [u8]> {
    let (size, after) = rest.split_at(memchr::memchr(b'\n', rest)? + 1);
    let (content, after) = after.split_at_checked(str::from_utf8(size).ok()?.trim().parse().ok()?)?;
    *rest = after.get(1..)?;
    Some(content)
}
