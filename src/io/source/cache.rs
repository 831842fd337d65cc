//! The schemas of released versions, which never change.

use std::path::PathBuf;

use etcetera::BaseStrategy;

use super::Input;
use crate::error::Result;
use crate::io::files;

fn file(key: &str) -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("schemaview").join(format!("{key}.json")))
}

pub(super) fn has(key: &str) -> bool {
    file(key).is_some_and(|path| path.is_file())
}

pub(super) fn get(source: &str, key: &str) -> Option<Input> {
    Input::given(source.to_owned(), files::read_bytes(source, &file(key)?).ok()?, true).checked().ok()
}

/// Keeps `schema` if it is whole.
pub(super) fn put(source: &str, key: &str, schema: Vec<u8>) -> Result<Input> {
    let mut input = Input::given(source.to_owned(), schema.clone(), true).checked()?;
    let not_kept = file(key).and_then(|path| files::replace(&path, &schema).err());
    input
        .warnings
        .extend(not_kept.map(|error| error.hint("The schema was read, but will be fetched again next time.")));
    Ok(input)
}
