//! Two schemas in, the changes out as lines.

mod answers;
mod kubernetes;
mod pulumi;
mod reports;
mod successors;
mod terraform;

use super::{Change, ChangeKind, Diff, compare};
use crate::rules::Category;
use crate::schema::Catalog;

fn catalog(text: &str) -> Catalog {
    Catalog::new([&crate::formats::read_text("schema", text).unwrap()])
}

/// Also makes sure that neither schema differs from itself.
#[track_caller]
fn diff(old: &str, new: &str) -> Diff {
    for text in [old, new] {
        assert_eq!(compare(&catalog(text), &catalog(text)).changes, []);
    }
    compare(&catalog(old), &catalog(new))
}

/// `kind path[>new path] severity[/SDK severity]`.
fn line(change: &Change) -> String {
    let moved = change.new_path.as_ref().map(|path| format!(">{path}")).unwrap_or_default();
    let sdk =
        if change.sdk_severity == change.severity { String::new() } else { format!("/{}", change.sdk_severity.name()) };
    format!("{} {}{moved} {}{sdk}", change.kind.id(), change.path, change.severity.name()).replace("  ", " ")
}

#[track_caller]
fn lines(old: &str, new: &str) -> Vec<String> {
    diff(old, new).changes.iter().map(line).collect()
}

#[test]
fn the_catalogue_explains_every_kind_and_no_other() {
    let explained: Vec<&str> = Category::Change.rules().iter().map(|rule| rule.id.as_str()).collect();
    assert_eq!(explained, ChangeKind::ALL.iter().map(|kind| kind.id()).collect::<Vec<_>>());
}
