//! The languages that can be migrated, and the order in which they are asked.

pub mod go;
mod hcl;
mod manifest;
mod pulumi_yaml;
pub mod python;
pub mod typescript;
mod unsupported;
mod yaml;

use super::{Findings, Job, Language, SourceFile, Span, engine, syntax};

/// Each pass picks its own files from the project, and reports those of them that do not parse.
pub const PASSES: [fn(&Job) -> Findings; 5] =
    [engine::find, hcl::find, manifest::find, pulumi_yaml::find, unsupported::find];

/// The edited `text` of `file` as it should be written. `None` if it does not parse.
pub fn finish(file: &SourceFile, text: String) -> Option<String> {
    let text = match file.language {
        Language::Go => return go::tidy(file, text),
        Language::Hcl => hcl::tidy(file, text),
        _ => text,
    };
    let parses = match syntax::has_grammar(file.language) {
        true => syntax::parse_text(file.language, &text).is_ok(),
        false => yaml::parses(file, &text),
    };
    parses.then_some(text)
}

/// The spans of `text` whose meaning would change if the lines that begin inside them were indented.
pub fn verbatim(language: Language, text: &str) -> Vec<Span> {
    match language {
        Language::Hcl => hcl::verbatim(text),
        _ => syntax::multiline_strings(language, text),
    }
}
