//! `git:REV:PATH`: a file or folder at a revision, without touching the work tree.

use std::path::Path;
use std::process::Command;

use super::program::Program;
use super::{Input, folder, input};
use crate::error::{Error, Result};

struct Blob {
    id: String,
    path: String,
}

/// Empty if the revision has nothing at the path.
pub(super) fn inputs(source: &str, address: &str) -> Result<Vec<Input>> {
    let Some((revision, path)) =
        address.split_once(':').filter(|(revision, _)| !revision.is_empty() && !revision.starts_with('-'))
    else {
        return Err(Error::new("not a revision and a path").in_file(source).hint("Write it as git:HEAD:config/crd."));
    };
    // An absolute path may lie in another repository than the current folder.
    let path = Path::new(if path.is_empty() { "." } else { path });
    let inside = path.is_absolute().then(|| path.ancestors().find(|folder| folder.is_dir())).flatten();
    let path = inside.and_then(|inside| path.strip_prefix(inside).ok()).unwrap_or(path);
    let git = || {
        let mut git = Command::new("git");
        git.arg("-C").arg(inside.unwrap_or(Path::new("."))).arg("--literal-pathspecs");
        git
    };
    let hint = "Run it inside the repository, with a revision that is there; a shallow clone may need `git fetch`.";
    let program = Program { source, package: "git", hint };
    let list = |from: &[&str]| -> Result<Vec<Blob>> {
        let listing = program.output(
            git().args(["ls-tree", "-r", "-z"]).args(from).args([revision, "--"]).arg(Path::new(".").join(path)),
        )?;
        Ok(String::from_utf8_lossy(&listing).split('\0').filter_map(blob).collect())
    };
    // People write the path from where they stand, and git's own REV:PATH counts from the top.
    let mut blobs = list(&[])?;
    if blobs.is_empty() && inside.is_none() && !path.starts_with(".") && !path.starts_with("..") {
        blobs = list(&["--full-tree"])?;
    }
    if blobs.is_empty() {
        return Ok(Vec::new());
    }
    let named = matches!(blobs.as_slice(), [only] if Path::new(&only.path).file_name() == path.file_name());
    blobs.retain(|blob| named || is_read(Path::new(&blob.path), path));
    let ids = blobs.iter().flat_map(|blob| [blob.id.as_bytes(), b"\n"]).flatten().copied().collect();
    let contents = program.output_for(git().args(["cat-file", "--batch=%(objectsize)"]), ids)?;
    let mut rest = contents.as_slice();
    let mut inputs = Vec::new();
    for blob in blobs {
        let name = if named { source.to_owned() } else { format!("git:{revision}:{}", blob.path) };
        let content = next_object(&mut rest)
            .ok_or_else(|| Error::new("git does not have its content").in_file(&name).hint(hint))?;
        inputs.push(Input::given(name, content.to_vec(), named));
    }
    Ok(inputs)
}

pub(super) fn nothing_there(source: &str) -> Error {
    Error::new("the revision has no such file, and no folder of schemas there")
        .in_file(source)
        .hint("Check the path, and that it was committed.")
}

/// `MODE blob ID<tab>PATH`, for an ordinary file.
fn blob(line: &str) -> Option<Blob> {
    let (facts, path) = line.strip_prefix("100")?.split_once('\t')?;
    Some(Blob { id: facts.rsplit(' ').next()?.to_owned(), path: path.to_owned() })
}

/// As in a folder on disk, but without fetching a whole repository's code and pictures.
fn is_read(file: &Path, folder: &Path) -> bool {
    let below = file.strip_prefix(folder.strip_prefix(".").unwrap_or(folder)).unwrap_or(file);
    !below.iter().any(|name| name != ".." && folder::is_left_out(name))
        && (file.extension().is_none() || input::is_data_name(&file.to_string_lossy()))
}

/// `SIZE<newline>CONTENT<newline>`.
fn next_object<'b>(rest: &mut &'b [u8]) -> Option<&'b [u8]> {
    let (size, after) = rest.split_at(memchr::memchr(b'\n', rest)? + 1);
    let (content, after) = after.split_at_checked(str::from_utf8(size).ok()?.trim().parse().ok()?)?;
    *rest = after.get(1..)?;
    Some(content)
}
