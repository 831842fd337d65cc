//! Writing a file under a name that nothing has yet.

use std::fs::File;
use std::io::{ErrorKind, Write};

use super::files;
use crate::error::Result;

/// Writes `STEM.ENDING` in the current folder, or if that is taken, `STEM-2.ENDING` and so on. Gives the name.
pub fn write(stem: &str, ending: &str, content: &str) -> Result<String> {
    let (mut name, mut number) = (format!("{stem}.{ending}"), 1);
    loop {
        match File::create_new(&name).and_then(|mut file| file.write_all(content.as_bytes())) {
            Ok(()) => return Ok(name),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(files::failure(name, &error)),
        }
        name = format!("{stem}-{number}.{ending}");
    }
}
