//! The languages that can be migrated, and the order in which they are asked.

use super::{Findings, Job, Language, SourceFile, Span, hcl, program, syntax, yaml};

/// Each pass picks its own files from the project, and reports those of them that do not parse.
pub const PASSES: [fn(&Job) -> Findings; 4] =
    [program::find, hcl::find_in_all_forms, yaml::manifest::find, yaml::pulumi::find];

/// The edited `text` of `file` as it should be written. `None` if it does not parse.
pub fn finish(file: &SourceFile, text: String) -> Option<String> {
    match file.language {
        Language::Go => program::adapters::go::tidy(file, text),
        Language::Hcl => Some(hcl::tidy(file, text)).filter(|text| syntax::parse_text(Language::Hcl, text).is_ok()),
        Language::Settings if file.name() != "package.json" => hcl::template_parses(file, &text).then_some(text),
        Language::Template if hcl::is_template(file) => hcl::template_parses(file, &text).then_some(text),
        language if syntax::has_grammar(language) => {
            syntax::gaps::parse_edited(language, &file.text, &text).map(|_| text)
        }
        _ => yaml::parses(file, &text).then_some(text),
    }
}

/// The spans of `text` whose meaning would change if the lines that begin inside them were indented.
pub fn verbatim(language: Language, text: &str) -> Vec<Span> {
    match language {
        Language::Hcl => hcl::verbatim(text),
        _ => syntax::multiline_strings(language, text),
    }
}
