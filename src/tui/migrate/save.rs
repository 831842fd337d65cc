//! Saves answers to a file, beside any that it has.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::diff::Answers;
use crate::error::{Error, Result};
use crate::io::files;
use crate::migrate::Encoding;
use crate::schema::Catalog;

#[derive(Clone)]
pub struct Saved {
    pub path: PathBuf,
    /// What the file held before, so that the next save can leave out an answer that was taken back.
    before: Option<Vec<u8>>,
    after: Vec<u8>,
}

pub fn save(path: &Path, answers: &Answers, catalogs: (&Catalog, &Catalog), last: Option<Saved>) -> Result<Saved> {
    let name = path.display().to_string();
    let refused = |error: Error| error.hint("Nothing was saved. Give another name, or put that file right.");
    let found = match std::fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Ok(metadata) if !metadata.is_file() => return Err(refused(Error::new("this is no file").in_file(name))),
        _ => Some(std::fs::read(path).map_err(|error| files::failure(&name, &error))?),
    };
    let own = last.filter(|last| last.path == path && found.as_ref() == Some(&last.after));
    let before = own.map_or(found, |own| own.before);
    let after = match before.as_deref().filter(|bytes| !bytes.is_empty()).map(Encoding::decode) {
        None => answers.to_yaml().into_bytes(),
        Some(None) => return Err(refused(Error::new("this is no text").in_file(name))),
        Some(Some((text, encoding))) => encoding.encode(&merged(&name, &text, answers, catalogs).map_err(refused)?),
    };
    files::replace(path, &after)?;
    Ok(Saved { path: path.to_owned(), before, after })
}

/// The answers file `text` with `answers` in it too. Its comments and its layout stay.
fn merged(name: &str, text: &str, answers: &Answers, (old, new): (&Catalog, &Catalog)) -> Result<String> {
    let mut all = Answers::read(name, text, old, new)?;
    let (known, was_plain) = (all.lines(), all.to_yaml() == text);
    all.merge(answers.clone());
    if was_plain {
        return Ok(all.to_yaml());
    }
    let wanted = all.lines();
    if let Some(other) = known.iter().find(|line| !wanted.contains(line)) {
        return Err(Error::new(format!("it has another answer to the same question: {other}")).in_file(name));
    }
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let dash = |line: &str| line.find('-').filter(|&at| line[..at].trim().is_empty() && !line[at..].starts_with("--"));
    let indent = " ".repeat(text.lines().find_map(dash).unwrap_or(2));
    let mut longer = if text.ends_with('\n') { text.to_owned() } else { [text, newline].concat() };
    longer.extend(wanted[known.len()..].iter().map(|line| format!("{indent}- {line}{newline}")));
    if Answers::read(name, &longer, old, new).is_ok_and(|read| read.lines() == wanted) {
        return Ok(longer);
    }
    Err(Error::new("it does not end in its list of answers, so none can be added").in_file(name))
}
