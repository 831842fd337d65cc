//! Decides whether a file that has no syntax tree here can concern the upgrade.
//!
//! Only its words are known. It can if one of them is an affected type, or names a value that holds a change.

use std::sync::LazyLock;

use regex::Regex;

use super::module::At;
use super::reads::{Evaluator, Value};
use crate::migrate::{Language, Project, SourceFile, Unread};

/// A name with its scope, a relative path in quotes, or any other word.
static MENTION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"\b(local|var|module)\s*[.\[]\W*([\w-]+)|"(\.\.?/[^"\n]*)"|\w[\w-]*(?:::[\w-]+)*"#;
    Regex::new(pattern).expect("the pattern is well formed")
});

/// Where the file at `at` first mentions something that the upgrade affects.
fn first_concern<'a>(evaluator: &mut Evaluator<'a>, at: At<'a>) -> Option<usize> {
    let modules = evaluator.modules;
    let module = &modules.all[at.module];
    MENTION.captures_iter(&at.file.text).find_map(|mention| {
        let part = |group: usize| mention.get(group).map_or("", |found| found.as_str());
        let whole = mention.get(0)?;
        let value = match (part(1), part(3)) {
            ("local", _) => evaluator.local(at.module, part(2)),
            ("var", _) => evaluator.variable(at.module, part(2)),
            ("module", _) => Value::Module(module.calls.get(part(2))?.0),
            (_, "") => return evaluator.entries.affects_word(module, whole.as_str()).then_some(whole.start()),
            (_, source) => Value::Module(modules.in_folder(&Project::resolve(at.file.folder(), source)?)?),
        };
        evaluator.holds_change(&value).then_some(whole.start())
    })
}

/// Reports the file at `at` if it can concern the upgrade. `error` is why it does not parse, unless it is JSON.
pub fn report<'a>(evaluator: &mut Evaluator<'a>, at: At<'a>, error: Option<Unread>) {
    let unread = match (first_concern(evaluator, at), error) {
        (Some(_), Some(error)) => error,
        (Some(offset), None) => by_hand(at.file, offset, "JSON that does not parse"),
        (None, Some(_)) => {
            let message = "This file does not parse. It names nothing that the upgrade affects.";
            return evaluator.ledger.note(at, 0, message.to_owned());
        }
        (None, None) => return,
    };
    evaluator.ledger.findings.unread.push(unread);
}

/// The files of other tools, such as Terragrunt's, that generate blocks of one of `providers`.
pub fn of_other_tools<'p>(project: &Project, providers: impl Iterator<Item = &'p str>) -> Vec<Unread> {
    let openings: Vec<String> = providers
        .flat_map(|name| [format!("provider \"{name}\""), format!("resource \"{name}_"), format!("data \"{name}_")])
        .collect();
    let unread = |file: &SourceFile| {
        let offset = openings.iter().filter_map(|opening| file.text.find(opening)).min()?;
        Some(by_hand(file, offset, "another tool's file"))
    };
    let files = project.files_in(&[Language::Settings]).into_iter();
    files.filter(|file| file.name().to_ascii_lowercase().ends_with(".hcl")).filter_map(unread).collect()
}

fn by_hand(file: &SourceFile, offset: usize, form: &str) -> Unread {
    let reason = format!("has configuration in {form}, which is not migrated; do so by hand, then pass --exclude");
    Unread::at(file, offset, reason)
}
