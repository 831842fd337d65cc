//! `migrate` as text: the changes, their sites, and a summary.

use annotate_snippets::renderer::AnsiColor;
use rayon::prelude::*;

use super::report::{Report, Row};
use crate::diff::Answers;
use crate::doc::{count, printable};
use crate::left_out;
use crate::migrate::{Question, Safety, Topic};

const LONGEST_EXCERPT: usize = 160;
const MOST_OTHER_CANDIDATES: usize = 3;
const ROWS_AT_ONCE: usize = 512;

/// A word between the place and the text of a line, and its colour.
type Label = (&'static str, AnsiColor);

/// Lines for a terminal.
struct Lines {
    text: String,
    coloured: bool,
}

impl Lines {
    fn new(coloured: bool) -> Lines {
        Lines { text: String::new(), coloured }
    }

    fn add(&mut self, parts: &[&str]) {
        parts.iter().for_each(|part| self.text.push_str(&printable(part)));
        self.text.push('\n');
    }

    fn place(&mut self, path: &str, line: Option<usize>) {
        self.text.push_str(&printable(path));
        line.into_iter().for_each(|line| self.text.extend([":", &line.to_string()]));
        self.text.push_str(": ");
    }

    fn labelled(&mut self, (label, colour): Label, parts: &[&str]) {
        let style = colour.on_default().bold();
        let painted = self.coloured.then(|| format!("{style}{label}{style:#}"));
        self.text.extend([painted.as_deref().unwrap_or(label), ": "]);
        self.add(parts);
    }
}

/// In pieces, since joining a long listing takes as long as writing it.
pub fn whole(report: &Report, coloured: bool) -> Vec<String> {
    let stretches = report.rows.par_chunks(ROWS_AT_ONCE).map(|rows| sites(report, rows.iter(), coloured));
    let (changes, sites) = rayon::join(|| changes(report), || stretches.collect());
    paragraphs([
        vec![changes],
        sites,
        vec![unread(report, coloured)],
        vec![advice(report, coloured)],
        vec![questions(report)],
        vec![summary(report)],
    ])
}

/// What a patch does not say.
pub fn beside_patch(report: &Report, omitted: Vec<String>) -> String {
    let left = sites(report, report.rows.iter().filter(|row| !row.chosen), false);
    let omitted = plain(omitted);
    paragraphs(
        [left, omitted, unread(report, false), advice(report, false), questions(report), summary(report)]
            .map(|it| vec![it]),
    )
    .concat()
}

fn paragraphs<const N: usize>(parts: [Vec<String>; N]) -> Vec<String> {
    let filled = parts.into_iter().filter(|pieces| pieces.iter().any(|text| !text.is_empty()));
    filled.flat_map(|pieces| ["\n".to_owned()].into_iter().chain(pieces)).skip(1).collect()
}

fn plain(texts: impl IntoIterator<Item = String>) -> String {
    let mut lines = Lines::new(false);
    texts.into_iter().for_each(|text| lines.add(&[&text]));
    lines.text
}

fn changes(report: &Report) -> String {
    let causes = report.plan.by_cause();
    let width = causes.values().map(|sites| sites.len().to_string().len()).max().unwrap_or(0);
    let lines = causes.iter().map(|(cause, sites)| format!("  {:>width$}  {}", sites.len(), cause.summary));
    plain((!causes.is_empty()).then(|| "Sites by change:".to_owned()).into_iter().chain(lines))
}

/// One line for a site that is dealt with; its code and the reason too for one that is left to a person.
fn sites<'r>(report: &Report, rows: impl Iterator<Item = &'r Row<'r>>, coloured: bool) -> String {
    let mut lines = Lines::new(coloured);
    for row in rows {
        let Row { site, file, .. } = row;
        let label = match row.safety {
            _ if report.is_done(row) => ("done", AnsiColor::Green),
            Safety::Safe => (row.safety.name(), AnsiColor::Green),
            Safety::Review => (row.safety.name(), AnsiColor::Yellow),
            Safety::Manual => (row.safety.name(), AnsiColor::Red),
        };
        lines.place(&file.path, Some(report.line(file.id, site.span.start)));
        lines.labelled(label, &[&row.message, " [", site.recipe.id(), "]"]);
        if row.safety != Safety::Safe {
            let code = file.excerpt(site.span.start);
            let end = code.floor_char_boundary(LONGEST_EXCERPT);
            lines.add(&["    | ", &code[..end], if end < code.len() { " ..." } else { "" }]);
            if !site.why.is_empty() {
                lines.add(&["    ", &site.why]);
            }
        }
    }
    lines.text
}

fn unread(report: &Report, coloured: bool) -> String {
    let mut lines = Lines::new(coloured);
    for file in &report.plan.unread {
        lines.place(&file.path, file.line);
        lines.labelled(("not read", AnsiColor::Red), &[&file.reason]);
    }
    lines.text
}

fn advice(report: &Report, coloured: bool) -> String {
    let mut lines = Lines::new(coloured);
    for note in report.plan.advice_at(|file, offset| report.line(file, offset)) {
        lines.labelled(("note", AnsiColor::Blue), &[&note]);
    }
    lines.text
}

/// A file to copy, fill in and give to `--answers`.
fn questions(report: &Report) -> String {
    let item = |question: &Question| {
        let others = question.candidates.iter().skip(usize::from(question.topic != Topic::Required));
        let others: Vec<&str> = others.take(MOST_OTHER_CANDIDATES).map(|it| it.subject.name.as_str()).collect();
        let remark = match (question.topic, others.join(", ")) {
            (Topic::Required, values) if values.is_empty() => format!("; {}", question.subject.type_label),
            (Topic::Required, values) => format!("; such as {values}"),
            _ if question.suggestion().is_some() => "; suggested".to_owned(),
            _ if question.candidates.is_empty() => String::new(),
            (_, others) if others.is_empty() => "; a guess".to_owned(),
            (_, others) => format!("; a guess, or {others}"),
        };
        format!("{}  # {}{}", question.line(), count(question.sites.len(), "site"), printable(&remark))
    };
    let items: Vec<String> = report.open_questions().map(item).collect();
    if items.is_empty() {
        return String::new();
    }
    let heading = format!(
        "{}. Check each line or fill it in (`drop: true` takes a field out), and give the file to --answers:",
        count(items.len(), "open question")
    );
    plain([heading].into_iter().chain(Answers::file_of(items).lines().map(|line| format!("  {line}"))))
}

fn summary(report: &Report) -> String {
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
    lines.extend(left_out::summary(&plan.project.left_out));
    let undo = format!("`{}` takes the rewrites back.", super::undo_command(&plan.project.folder));
    let steps = [
        (wrote, undo.as_str()),
        (safe > 0, "--write applies the safe sites, and --format patch shows their rewrites."),
        (review > 0, "--include-review adds the sites to review."),
        (manual > 0, "A comment `schemaview: ignore` dismisses a site that you have dealt with."),
    ];
    lines.extend(steps.into_iter().filter(|&(applies, _)| applies).map(|(_, step)| step.to_owned()));
    plain(lines)
}
