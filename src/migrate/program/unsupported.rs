//! Names the programs that use the provider in a language that is not migrated.

use std::collections::BTreeSet;

use crate::migrate::{Findings, Job, Language, Unread};

pub fn find(job: &Job) -> Findings {
    let files = job.project.files_in(&[Language::Unmigrated]);
    let entries =
        job.old.into_iter().chain(job.new).flat_map(|catalog| catalog.entries()).filter(|_| !files.is_empty());
    // A package gives its name to a namespace, and a Kubernetes kind to a class.
    let names = entries.map(|entry| entry.kube.as_ref().map_or(entry.group(), |kube| &kube.kind));
    let names: BTreeSet<String> =
        names.filter(|name| !name.is_empty()).map(|name| name.replace(['-', '_'], "").to_ascii_lowercase()).collect();
    let unread = files.into_iter().filter_map(|file| {
        let text = file.text.to_ascii_lowercase();
        text.find("pulumi")?;
        let mut offset = 0;
        let used = text.split_inclusive(|it: char| !it.is_alphanumeric() && it != '_').find_map(|piece| {
            let start = std::mem::replace(&mut offset, piece.len());
            offset += start;
            let word = piece.trim_end_matches(|it: char| !it.is_alphanumeric());
            let qualified = text[..start].ends_with(['.', '"']) || piece.ends_with(['.', '(']);
            (qualified && names.contains(&word.replace('_', ""))).then(|| start..start + word.len())
        })?;
        let reason = format!(
            "uses {} in a language that is not migrated; go through `schemaview diff` by hand, then pass --exclude",
            file.slice(used.clone())
        );
        Some(Unread::at(file, used.start, reason))
    });
    Findings { unread: unread.collect(), ..Findings::default() }
}
