//! Findings as a compiler prints them.

use std::collections::BTreeMap;

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};

use crate::check::report::{Diagnostic, Report};
use crate::doc::printable;
use crate::rules::Level;

/// Of one rule in one file. A provider's dump has thousands; the other formats list them all.
const MOST_WARNINGS: usize = 20;

pub fn render(report: &Report, in_colour: bool) -> String {
    let renderer = if in_colour { Renderer::styled() } else { Renderer::plain() }.term_width(usize::MAX / 2);
    let mut text = String::new();
    for diagnostics in report.diagnostics.chunk_by(|a, b| a.file == b.file) {
        let mut warnings: BTreeMap<&str, usize> = BTreeMap::new();
        for diagnostic in diagnostics {
            let seen = warnings.entry(diagnostic.rule).or_default();
            *seen += usize::from(diagnostic.level == Level::Warning);
            if *seen <= MOST_WARNINGS || diagnostic.level == Level::Error {
                text.extend([&draw(diagnostic, &renderer), "\n"]);
            }
        }
        for (rule, number) in warnings.into_iter().filter(|(_, number)| *number > MOST_WARNINGS) {
            let (file, more) = (printable(&diagnostics[0].file), number - MOST_WARNINGS);
            text += &format!("{file}: {more} more of `{rule}`; `--format json` lists them all.\n\n");
        }
    }
    text
}

fn draw(diagnostic: &Diagnostic, renderer: &Renderer) -> String {
    use annotate_snippets::Level as Label;
    let generated = diagnostic.origin.as_ref().map(|_| {
        Label::NOTE.message(format!(
            "found in the generated {}:{}",
            printable(&diagnostic.file),
            diagnostic.position.line
        ))
    });
    let diagnostic = &*diagnostic.at_origin();
    let label = if diagnostic.level == Level::Error { Label::ERROR } else { Label::WARNING };
    let origin = Origin::path(printable(&diagnostic.file))
        .line(diagnostic.position.line)
        .char_column(diagnostic.position.column);
    let (line, underlined) = diagnostic.excerpt();
    // The way down a CRD is long, and its path in the resource says the same.
    let place = if diagnostic.field.contains("openAPIV3Schema") {
        diagnostic.path.to_string()
    } else {
        diagnostic.field.clone()
    };
    let place = Some(printable(&place).into_owned()).filter(|place| place.contains(['.', '[']));
    let snippet = Snippet::source(line.clone())
        .line_start(diagnostic.position.line)
        .annotation(AnnotationKind::Primary.span(underlined).label(place));
    let snippet = (!line.trim().is_empty()).then_some(snippet);
    // The line may be cut, so the origin is given apart. The snippet then gets an empty one, on the fourth line.
    let empty_origin = snippet.is_some().then_some(3);
    let group = Group::with_title(label.primary_title(printable(&diagnostic.message)).id(diagnostic.rule))
        .element(origin)
        .elements(snippet)
        .elements(generated)
        .element(Label::HELP.message(printable(&diagnostic.hint)));
    let drawn = renderer.render(&[group]);
    drawn
        .lines()
        .enumerate()
        .filter(|(index, _)| Some(*index) != empty_origin)
        .flat_map(|(_, line)| [line, "\n"])
        .collect()
}
