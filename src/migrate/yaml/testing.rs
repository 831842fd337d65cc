//! Files in; the files after the safe sites, and the sites that are left, out.

use crate::diff::Answers;
use crate::migrate::{Options, Plan, Project, Safety, plan};
use crate::schema::Catalog;

pub struct Migrated {
    pub texts: Vec<String>,
    /// `path:line recipe safety`.
    pub left: Vec<String>,
    pub plan: Plan,
}

impl Migrated {
    /// Whether some site's message has `words`.
    pub fn says(&self, words: &str) -> bool {
        self.plan.sites.iter().any(|site| site.message.contains(words))
    }

    /// The rewritten files with `--include-review`, in the order of their paths.
    pub fn reviewed(&self) -> Vec<String> {
        self.plan.apply(&self.plan.up_to(Safety::Review)).rewrites.into_iter().map(|rewrite| rewrite.text).collect()
    }
}

/// Also makes sure that a second run changes nothing.
#[track_caller]
pub fn migrate(old: Option<&str>, new: &str, files: &[(&str, &str)]) -> Migrated {
    migrate_with(&Options::default(), old, new, files)
}

/// `answers` are the items of an answers file.
#[track_caller]
pub fn answered(old: &str, new: &str, answers: &str, files: &[(&str, &str)]) -> Migrated {
    let text = format!("format_version: 1\nanswers:\n{answers}\n");
    let answers = Answers::read("answers.yaml", &text, &catalog(old), &catalog(new)).unwrap();
    migrate_with(&Options { answers, ..Options::default() }, Some(old), new, files)
}

fn catalog(text: &str) -> Catalog {
    Catalog::new([&crate::formats::read_text("schema", text).unwrap()])
}

#[track_caller]
pub fn migrate_with(options: &Options, old: Option<&str>, new: &str, files: &[(&str, &str)]) -> Migrated {
    let (old, new) = (old.map(catalog), catalog(new));
    let run = |texts: &[String]| {
        let project = Project::of_texts(files.iter().zip(texts).map(|((path, _), text)| (*path, text.as_str())));
        let plan = plan(project, old.as_ref(), Some(&new), options);
        let outcome = plan.apply(&plan.up_to(Safety::Safe));
        assert_eq!(outcome.held_back, Default::default());
        let after = |((path, _), text): (&(&str, &str), &String)| {
            let rewrite = outcome.rewrites.iter().find(|rewrite| plan.project[rewrite.file].path == *path);
            rewrite.map_or(text, |rewrite| &rewrite.text).clone()
        };
        let left = plan.sites.iter().filter(|site| site.safety != Safety::Safe);
        let left = left
            .map(|site| format!("{}:{} {} {}", plan.file(site).path, plan.line(site), site.recipe, site.safety.name()));
        Migrated { texts: files.iter().zip(texts).map(after).collect(), left: left.collect(), plan }
    };
    let first = run(&files.iter().map(|(_, text)| (*text).to_owned()).collect::<Vec<_>>());
    let second = run(&first.texts);
    assert_eq!((&second.texts, second.left.len()), (&first.texts, first.left.len()), "{:?}", second.left);
    first
}
