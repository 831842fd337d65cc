//! What a person chose on the screens, kept from one run to the next.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files;
use crate::error::{Error, Result};
use crate::projection::Language;

const FORMAT_VERSION: u64 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Preferences {
    pub language: Language,
    /// Types without Pulumi, in the languages that have them.
    pub plain: bool,
    /// An example in place of the types.
    pub example: bool,
    pub wrap: bool,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Stored {
    format_version: u64,
    language: String,
    plain: bool,
    example: bool,
    wrap: bool,
}

pub fn file() -> Option<PathBuf> {
    Some(files::state_folder().ok()?.join("preferences.json"))
}

impl Preferences {
    /// The defaults if there is no such file.
    pub fn read(file: &Path) -> Result<Self> {
        if !file.exists() {
            return Ok(Self::default());
        }
        let refusal = |cause: String| Error::new(cause).in_file(file.display()).hint("Delete it to start afresh.");
        let Stored { format_version, language, plain, example, wrap } =
            serde_json::from_str(&files::read_text(file)?).map_err(|error| refusal(error.to_string()))?;
        if format_version != FORMAT_VERSION {
            return Err(refusal(format!("it has format {format_version}, and this release reads {FORMAT_VERSION}")));
        }
        let known = Language::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(&language));
        let language = known.ok_or_else(|| refusal(format!("there is no language `{language}`")))?;
        Ok(Self { language, plain, example, wrap })
    }

    pub fn write(self, file: &Path) -> Result<()> {
        let Self { language, plain, example, wrap } = self;
        let stored = Stored { format_version: FORMAT_VERSION, language: language.name().into(), plain, example, wrap };
        files::replace(file, (serde_json::to_string_pretty(&stored).map_err(Error::new)? + "\n").as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FROZEN: &str = include_str!("../../tests/data/frozen/preferences-1.json");

    #[test]
    fn the_first_format_is_read_and_written_and_a_later_one_refused() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("preferences.json");
        assert_eq!(Preferences::read(&file), Ok(Preferences::default()));
        let chosen = Preferences { language: Language::Go, plain: true, example: false, wrap: true };
        chosen.write(&file).unwrap();
        assert_eq!(std::fs::read_to_string(&file).unwrap(), FROZEN.replace("\r\n", "\n"));
        std::fs::write(&file, format!("\u{feff}{FROZEN}")).unwrap();
        assert_eq!(Preferences::read(&file), Ok(chosen));
        std::fs::write(&file, FROZEN.replace(": 1", ": 2")).unwrap();
        assert!(Preferences::read(&file).unwrap_err().cause.contains("format 2"));
    }
}
