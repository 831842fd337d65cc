//! Our own JSON snapshot, both ways. `docs/snapshots.md` describes the format.

mod read;
#[cfg(test)]
mod tests;
mod write;

pub(super) use read::entries;
pub use read::recognises;
pub use write::write;

const FORMAT: &str = "schemaview-snapshot";
/// Raise it when an older release would misread a new snapshot, and freeze a file of it in the tests.
const FORMAT_VERSION: i64 = 1;
