//! `migrate` as text: the changes, their sites, and a summary.

use annotate_snippets::renderer::{AnsiColor, Style};
use rayon::prelude::*;

use super::report::{Report, Row};
use crate::doc::{count, printable};
use crate::migrate::Safety;

const LONGEST_EXCERPT: usize = 160;
const SKIPPED_NAMED: usize = 3;

/// `place: label: text`. Most lines have only the text.
struct Line {
    place: String,
    label: Option<(&'static str, AnsiColor)>,
    text: String,
}

impl From<String> for Line {
    fn from(text: String) -> Line {
        Line { place: String::new(), label: None, text }
    }
}

impl Line {
    fn render(&self, coloured: bool) -> String {
        let (place, text) = (printable(&self.place), printable(&self.text));
        let Some((label, colour)) = self.label else { return format!("{text}\n") };
        let style = if coloured { colour.on_default().bold() } else { Style::new() };
        format!("{place}{}{style}{label}{style:#}: {text}\n", if place.is_empty() { "" } else { ": " })
    }
}

pub fn whole(report: &Report, coloured: bool) -> String {
    let sites = || report.rows.par_iter().flat_map_iter(|row| site(report, row)).collect();
    let (changes, sites) = rayon::join(|| changes(report), sites);
    paragraphs([changes, sites, unread(report), advice(report), summary(report)], coloured)
}

/// What a patch does not say.
pub fn beside_patch(report: &Report) -> String {
    let left = report.rows.iter().filter(|row| !row.chosen).flat_map(|row| site(report, row)).collect();
    let files = report.outcome.rewrites.iter().map(|rewrite| &report.plan.project[rewrite.file]);
    let omitted = files.filter(|file| !Report::fits_a_patch(file));
    let omitted = omitted.map(|file| format!("{}: not in the patch, as it is UTF-16; use --write", file.path).into());
    paragraphs([left, omitted.collect(), unread(report), advice(report), summary(report)], false)
}

fn paragraphs<const N: usize>(parts: [Vec<Line>; N], coloured: bool) -> String {
    let paragraph = |lines: Vec<Line>| lines.into_par_iter().map(|line| line.render(coloured)).collect::<String>();
    parts.into_iter().filter(|lines| !lines.is_empty()).map(paragraph).collect::<Vec<_>>().join("\n")
}

fn changes(report: &Report) -> Vec<Line> {
    let causes = report.plan.by_cause();
    let width = causes.values().map(|sites| sites.len().to_string().len()).max().unwrap_or(0);
    let lines = causes.iter().map(|(cause, sites)| format!("  {:>width$}  {}", sites.len(), cause.summary));
    (!causes.is_empty()).then(|| "Sites by change:".to_owned()).into_iter().chain(lines).map(Line::from).collect()
}

/// One line for a site that is dealt with; its code and the reason too for one that is left to a person.
fn site(report: &Report, row: &Row) -> Vec<Line> {
    let Row { site, file, .. } = row;
    let label = match row.safety {
        _ if report.is_done(row) => ("done", AnsiColor::Green),
        Safety::Safe => (row.safety.name(), AnsiColor::Green),
        Safety::Review => (row.safety.name(), AnsiColor::Yellow),
        Safety::Manual => (row.safety.name(), AnsiColor::Red),
    };
    let place = format!("{}:{}", file.path, report.line(file.id, site.span.start));
    let mut lines = vec![Line { place, label: Some(label), text: format!("{} [{}]", row.message, site.recipe) }];
    if row.safety != Safety::Safe {
        let code = file.slice(file.line_span(site.span.start)).trim();
        let end = code.floor_char_boundary(LONGEST_EXCERPT);
        lines.push(format!("    | {}{}", &code[..end], if end < code.len() { " ..." } else { "" }).into());
        lines.extend((!site.why.is_empty()).then(|| format!("    {}", site.why).into()));
    }
    lines
}

fn unread(report: &Report) -> Vec<Line> {
    let files = report.plan.unread.iter();
    files
        .map(|file| {
            let line = file.line.map(|line| format!(":{line}")).unwrap_or_default();
            Line {
                place: format!("{}{line}", file.path),
                label: Some(("not read", AnsiColor::Red)),
                text: file.reason.clone(),
            }
        })
        .collect()
}

fn advice(report: &Report) -> Vec<Line> {
    let notes = report.plan.advice_at(|file, offset| report.line(file, offset)).into_iter();
    notes.map(|text| Line { label: Some(("note", AnsiColor::Blue)), ..text.into() }).collect()
}

fn summary(report: &Report) -> Vec<Line> {
    let plan = report.plan;
    let left = |safety| report.rows.iter().filter(|row| row.safety == safety && !report.is_done(row)).count();
    let [safe, review, manual] = [Safety::Safe, Safety::Review, Safety::Manual].map(left);
    let kinds = [(safe, "safe"), (review, "to review"), (manual, "manual")].into_iter().filter(|&(sites, _)| sites > 0);
    let kinds = kinds.map(|(sites, kind)| format!("{sites} {kind}")).collect::<Vec<_>>().join(", ");
    let wrote = report.written && !report.outcome.rewrites.is_empty();

    let mut facts = vec![format!("Read {}.", count(plan.files_read(), "file"))];
    let mut say = |holds: bool, sentence: String| facts.extend(holds.then_some(sentence));
    say(!plan.unread.is_empty(), format!("Could not read {}.", count(plan.unread.len(), "file")));
    let (applied, files) = (report.outcome.applied.len(), report.outcome.rewrites.len());
    say(wrote, format!("Rewrote {} in {}.", count(applied, "site"), count(files, "file")));
    say(!kinds.is_empty(), format!("{} to migrate: {kinds}.", count(safe + review + manual, "site")));
    say(plan.sites.is_empty(), "Found no site to migrate.".to_owned());
    say(plan.dismissed > 0, format!("{} dismissed.", count(plan.dismissed, "site")));

    let mut lines = vec![facts.join(" ")];
    if let skipped @ [_, ..] = plan.project.skipped.as_slice() {
        let (named, rest) = skipped.split_at(skipped.len().min(SKIPPED_NAMED));
        let rest = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        lines.push(format!("Did not look into {}{rest}.", named.join(", ")));
    }
    let undo = format!("`{}` takes the rewrites back.", super::undo_command(&plan.project.folder));
    let steps = [
        (wrote, undo.as_str()),
        (safe > 0, "--write applies the safe sites, and --format patch shows their rewrites."),
        (review > 0, "--include-review adds the sites to review."),
        (manual > 0, "A comment `schemaview: ignore` dismisses a site that you have dealt with."),
    ];
    lines.extend(steps.into_iter().filter(|&(applies, _)| applies).map(|(_, step)| step.to_owned()));
    lines.into_iter().map(Line::from).collect()
}
