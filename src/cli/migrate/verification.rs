//! `--verify`: which of a checker's errors are new, and which site explains each.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::next::working_roots;
use super::schemas::Schemas;
use crate::doc::{count, printable_lines};
use crate::error::{Error, Result};
use crate::io::dependencies::Dependency;
use crate::io::verify::{self, Complaint, Texts};
use crate::migrate::versions::Version;
use crate::migrate::{LineDiff, Outcome, Plan, Site};

/// Of one root.
pub struct Verification {
    folder: String,
    result: Result<Verdict>,
}

struct Verdict {
    checker: &'static str,
    version: Version,
    /// Each new error, with the file and line of the site that explains it.
    errors: Vec<(Complaint, Option<(String, usize)>)>,
    set_aside: usize,
}

/// The project as it is once `outcome` is written.
struct Migrated<'a> {
    plan: &'a Plan,
    before: Texts<'a>,
    after: Texts<'a>,
    /// The sites that are not rewritten, each with its first and last line.
    open: Vec<(&'a Site, usize, usize)>,
}

/// `originals` has the texts of the files that were written before `plan` was made.
pub fn run(
    schemas: &Schemas,
    plan: &Plan,
    outcome: &Outcome,
    originals: &BTreeMap<String, String>,
) -> Vec<Verification> {
    let files = || outcome.rewrites.iter().map(|rewrite| (&plan.project[rewrite.file], rewrite.text.as_str()));
    let diffs: BTreeMap<_, _> = files().map(|(file, text)| (file.id, LineDiff::new(file, text))).collect();
    let open = plan.sites.iter().enumerate().filter(|(id, _)| outcome.applied.binary_search(id).is_err());
    let open = open.map(|(_, site)| {
        let [first, last] = [site.span.start, site.span.end].map(|offset| plan.file(site).line(offset));
        let moved = |line| diffs.get(&site.file).map_or(line, |diff| diff.new_line(line));
        (site, moved(first), moved(last))
    });
    let before = files().map(|(file, _)| (file.path.as_str(), file.text.as_str()));
    let migrated = Migrated {
        plan,
        before: before.chain(originals.iter().map(|(path, text)| (path.as_str(), text.as_str()))).collect(),
        after: files().map(|(file, text)| (file.path.as_str(), text)).collect(),
        open: open.collect(),
    };
    let of_root = |(root, origin): (&Dependency, usize)| {
        let new = schemas.release_of(&root.provider)?;
        let old = schemas.origins[origin].version.as_ref().or(root.version()).filter(|old| *old < new);
        Some(Verification { folder: root.folder.clone(), result: migrated.verify(root, old, new) })
    };
    let mut seen = BTreeSet::new();
    let roots = working_roots(schemas).filter(|(root, _)| seen.insert((&root.home, root.ecosystem)));
    let mut all: Vec<Verification> = roots.filter_map(of_root).collect();
    if all.is_empty() {
        let error = Error::new("it is not known which version of which package to check with")
            .hint("Run `schemaview upgrade NAME@VERSION --verify` in a project that lists its providers.");
        all.push(Verification { folder: String::new(), result: Err(error) });
    }
    all
}

impl Migrated<'_> {
    fn verify(&self, root: &Dependency, old: Option<&Version>, new: &Version) -> Result<Verdict> {
        let verify::Checked { checker, mut complaints } = verify::check(&self.plan.project, &self.after, root, new)?;
        let found = complaints.len();
        // If the old version cannot be checked, no error is known to be old.
        let earlier =
            old.filter(|_| found > 0).and_then(|old| verify::check(&self.plan.project, &self.before, root, old).ok());
        // A message may quote a line or a version.
        let identity = |it: &Complaint| (it.path.clone(), it.message.replace(|c: char| c.is_ascii_digit(), ""));
        for earlier in earlier.iter().flat_map(|checked| &checked.complaints) {
            let alike = complaints.iter().enumerate().filter(|(_, it)| identity(it) == identity(earlier));
            let nearest =
                alike.min_by_key(|(_, it)| it.line.unwrap_or(0).abs_diff(earlier.line.unwrap_or(0))).map(|it| it.0);
            nearest.into_iter().for_each(|position| drop(complaints.remove(position)));
        }
        complaints.sort();
        let set_aside = found - complaints.len();
        let errors = complaints.into_iter().map(|complaint| (self.explanation(&complaint), complaint));
        Ok(Verdict { checker, version: new.clone(), errors: errors.map(|(site, it)| (it, site)).collect(), set_aside })
    }

    /// The innermost open site on the error's line, or else the nearest in its file whose field the error names.
    fn explanation(&self, complaint: &Complaint) -> Option<(String, usize)> {
        let line = complaint.line?;
        let in_file = || self.open.iter().filter(|(site, ..)| self.plan.file(site).path == complaint.path);
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        let words: Vec<String> =
            complaint.message.split(|c: char| !c.is_alphanumeric() && c != '_').map(plain).collect();
        let is_named = |site: &Site| {
            site.cause.path.rsplit('.').next().is_some_and(|it| !it.is_empty() && words.contains(&plain(it)))
        };
        let around = in_file().filter(|(_, first, last)| (*first..=*last).contains(&line)).max_by_key(|it| it.1);
        let (_, first, _) =
            around.or_else(|| in_file().filter(|it| is_named(it.0)).min_by_key(|it| it.1.abs_diff(line)))?;
        Some((complaint.path.clone(), *first))
    }
}

impl Verification {
    /// What did not run has not passed.
    pub fn has_passed(&self) -> bool {
        self.result.as_ref().is_ok_and(|verdict| verdict.errors.is_empty())
    }

    pub fn text(&self) -> String {
        let folder = if self.folder.is_empty() { String::new() } else { format!(" in {}", self.folder) };
        let verdict = match &self.result {
            Ok(verdict) => verdict,
            Err(error) => {
                return printable_lines(&format!("\nVerification{folder} was not run: {error}\n")).into_owned();
            }
        };
        let Verdict { checker, version, errors, set_aside } = verdict;
        let found = if errors.is_empty() { "no new error".to_owned() } else { count(errors.len(), "new error") };
        let aside = if *set_aside > 0 {
            format!(" Set aside {} from before.", count(*set_aside, "error"))
        } else {
            String::new()
        };
        let mut text = format!("\n`{checker}`{folder} finds {found} with {version}.{aside}\n");
        for (Complaint { path, line, message }, site) in errors {
            let place = line.map(|line| format!("{path}:{line}: ")).unwrap_or_default();
            let label =
                site.as_ref().map_or("unexplained".to_owned(), |(_, line)| format!("see the site on line {line}"));
            text += &format!("{place}{label}: {message}\n");
        }
        printable_lines(&text).into_owned()
    }

    pub fn json(&self) -> Value {
        let folder = if self.folder.is_empty() { "." } else { &self.folder };
        let verdict = match &self.result {
            Ok(verdict) => verdict,
            Err(error) => return json!({"folder": folder, "status": "not-run", "message": error.to_string()}),
        };
        let error = |(it, site): &(Complaint, Option<(String, usize)>)| {
            let site = site.as_ref().map(|(file, line)| json!({"file": file, "line": line}));
            json!({"file": it.path, "line": it.line, "message": it.message, "site": site})
        };
        json!({
            "folder": folder,
            "status": if self.has_passed() { "passed" } else { "failed" },
            "checker": verdict.checker,
            "version": verdict.version.to_string(),
            "errors": verdict.errors.iter().map(error).collect::<Value>(),
            "set_aside": verdict.set_aside,
        })
    }
}
