//! `# yaml-language-server: $schema=...`, by which an editor checks a manifest against one version.

use super::routes::Routes;
use crate::doc::Node;
use crate::migrate::{Edit, Findings, Note, Recipe, Safety, SourceFile};

/// Keeps the comments between `start` and the end of `root` in step with its move, whose sites begin at `first`.
pub fn follow(routes: &Routes, file: &SourceFile, start: usize, root: Node<'_>, first: usize, findings: &mut Findings) {
    let text = file.slice(start..root.span().end);
    for at in text.match_indices("$schema").map(|(at, _)| start + at) {
        let line = file.line_span(at);
        if !file.slice(line.start..at).trim_start().starts_with('#') {
            continue;
        }
        let Some(route) = routes.of(root).filter(|route| route.moves_to().is_some()) else { return };
        let (Ok(target), Some(old)) = (&route.target, route.api_version.rsplit('/').next()) else { return };
        let (address, new) = (file.slice(at..line.end), &target.kube.version);
        let Some(offset) = last_mention(address, old) else { continue };
        let version = root.get("apiVersion").map(|version| version.span_with_key().start);
        let mut sites = findings.sites[first..].iter_mut();
        let Some(site) = sites.find(|it| it.recipe == Recipe::ApiVersion && Some(it.span.start) == version) else {
            return;
        };
        // A catalogue names its files after kind and version. Any other address is the reader's to find.
        if address.to_lowercase().contains(&route.kind.to_lowercase()) && site.safety != Safety::Manual {
            site.edits.push(Edit::replace(file.id, at + offset..at + offset + old.len(), new));
            site.message += " So does the version in the `$schema` comment.";
        } else {
            let message = format!("This comment names the schema of {old}. Point it at that of {new}.");
            findings.notes.push(Note { place: Some((file.id, at)), message });
        }
    }
}

/// Where `version` last stands as a word of its own. `v1.2.0` is a release.
fn last_mention(address: &str, version: &str) -> Option<usize> {
    let is_word = |&at: &usize| {
        let (before, after) = (&address[..at], &address[at + version.len()..]);
        let is_release = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
        !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric) && !is_release
    };
    address.rmatch_indices(version).map(|(at, _)| at).find(is_word)
}
