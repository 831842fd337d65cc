//! Manifests inside other text: a template, a script, a Terraform heredoc or a YAML string.
//!
//! The YAML around an `apiVersion:` is cut out and migrated as a document. Where there is none, as in Jsonnet or in
//! `kubernetes_manifest`, the place that names an old version is reported.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::document::{Found, Migrator, Role};
use super::routes::{Route, Routes};
use crate::doc::Doc;
use crate::migrate::source::leading_blanks;
use crate::migrate::yaml::cast_doubt;
use crate::migrate::{Findings, Language, Recipe, Site, SourceFile, Span};

/// Each level of strings within strings is read once more for every level around it.
const DEEPEST: usize = 4;

/// How actions begin in Go's templates, Jinja, ERB, Terraform and the shell.
const ACTIONS: [&str; 7] = ["{{", "{%", "{#", "<%", "%{", "${", "$("];

/// How far from its version the `kind` of an object is looked for, in bytes.
const NEAR: usize = 200;

/// A part of a file as a file of its own, byte for byte.
pub struct Excerpt {
    pub file: SourceFile,
    start: usize,
}

impl Excerpt {
    /// `text` stands for the bytes of `host` from `start` on.
    pub fn new(host: &SourceFile, start: usize, text: String) -> Self {
        let path = format!("{}@{start}", host.path);
        Self { file: SourceFile::new(host.id, path, Language::Yaml, text, host.encoding), start }
    }

    pub fn parse(&self) -> Option<Doc> {
        Doc::parse("", self.file.text.clone()).ok()
    }

    /// Moves a site of the excerpt to its place in the host.
    pub fn place(&self, site: &mut Site) {
        for span in site.edits.iter_mut().map(|edit| &mut edit.span).chain([&mut site.span]) {
            *span = self.start + span.start..self.start + span.end;
        }
    }
}

pub fn is_template(text: &str) -> bool {
    ACTIONS.iter().any(|action| text.contains(action))
}

/// Rewrites or reports the manifests in `span`.
pub fn migrate(migrator: Migrator, file: &SourceFile, span: Span, findings: &mut Findings) {
    // CUE looks like YAML in places, and means something else.
    let has_yaml = migrator.depth < DEEPEST && !file.name().to_ascii_lowercase().ends_with(".cue");
    let mut done: Vec<Span> = Vec::new();
    for at in file.slice(span.clone()).match_indices("apiVersion:").map(|(at, _)| span.start + at) {
        if has_yaml && done.last().is_none_or(|last| last.end <= at) {
            let within = done.last().map_or(span.start, |last| last.end)..span.end;
            done.extend(cut(file, &within, at).and_then(|lines| migrate_lines(migrator, file, lines, at, findings)));
        }
    }
    for (version, route) in named(migrator.routes, file, span).into_iter().filter(|(_, route)| route.takes_edits()) {
        if done
            .get(done.partition_point(|lines| lines.end <= version.start))
            .is_some_and(|it| it.start <= version.start)
        {
            continue;
        }
        let advice = match (&route.target, route.moves_to()) {
            (Err(why), _) => why.clone(),
            (_, Some(new)) => format!("Make it {new} by hand, and check its fields against that version."),
            (_, None) => "Check its fields against the new schema by hand.".to_owned(),
        };
        let message = format!("This names {} in text that is not migrated. {advice}", route.api_version);
        findings.sites.push(Site::new(file.id, version, Recipe::UnfollowedValue, route.cause.clone(), message));
    }
}

/// Whether a file that cannot be read as YAML names something that the upgrade changes.
pub fn is_concerned(routes: &Routes, file: &SourceFile) -> bool {
    named(routes, file, 0..file.text.len()).iter().any(|(_, route)| !route.is_unchanged)
}

/// Returns `lines` if they are a manifest. Its `apiVersion` is at `at`.
fn migrate_lines(
    migrator: Migrator,
    file: &SourceFile,
    lines: Span,
    at: usize,
    findings: &mut Findings,
) -> Option<Span> {
    let column = at - file.line_span(at).start;
    let is_template = is_template(file.slice(lines.clone()));
    let excerpt = Excerpt::new(file, lines.start, masked(file.slice(lines.clone()), column));
    let doc = excerpt.parse()?;
    let root = doc.roots().next().filter(|root| root.get("kind").is_some())?;
    let mut found = Found::default();
    let role = if is_template { Role::Template } else { Role::Whole };
    Migrator { depth: migrator.depth + 1, ..migrator }.document(&excerpt.file, root, role, &mut found);
    if !is_template {
        let key = super::document::key(&excerpt.file, root);
        let own = found.findings.sites.iter_mut().filter(|site| site.together.contains(&key));
        cast_doubt(own, "It is written inside other text: check what reads that.");
    }
    found.findings.sites.iter_mut().for_each(|site| excerpt.place(site));
    findings.merge(found.findings);
    Some(lines)
}

/// `text` with blanks for the lines that are actions, and for the dash of an item whose keys are at `column`.
/// Go's actions stay, since `Doc` sets those aside.
fn masked(text: &str, column: usize) -> String {
    let mask = |line: &str| {
        let (content, ending) = line.split_at(line.trim_end().len());
        let hidden = match content.trim_start() {
            code if is_action(code) && !code.starts_with("{{") && key_of(code).is_none() => content.len(),
            code if code.starts_with("- ") && leading_blanks(line).len() < column => leading_blanks(line).len() + 1,
            _ => 0,
        };
        format!("{}{}{ending}", " ".repeat(hidden), &content[hidden..])
    };
    text.split_inclusive('\n').map(mask).collect()
}

fn is_action(code: &str) -> bool {
    ACTIONS.iter().any(|action| code.starts_with(action))
}

/// The key with which a line of YAML begins.
fn key_of(code: &str) -> Option<&str> {
    let key = code.split_once(": ").map(|(key, _)| key).or(code.strip_suffix(':'))?;
    (!key.contains(char::is_whitespace)).then_some(key)
}

/// The whole lines, inside `within`, of the block map that has a key at `at`.
fn cut(file: &SourceFile, within: &Span, at: usize) -> Option<Span> {
    let own = file.line_span(at);
    let lead = file.slice(own.start..at).trim_start();
    if own.start < within.start || !matches!(lead.trim_end(), "" | "-") {
        return None;
    }
    let column = at - own.start;
    let mut keys = FxHashSet::from_iter(["apiVersion"]);
    // Whether a line is a key of the map, or `None` if the map ends before it. A second `kind` is the next object's.
    let mut is_key = |line: &Span| {
        let (indent, code) = (leading_blanks(file.slice(line.clone())).len(), file.slice(line.clone()).trim());
        if code.is_empty() || code.starts_with('#') || is_action(code) || indent > column {
            return Some(false);
        }
        let is_item = code == "-" || code.starts_with("- ");
        (indent == column && (is_item || keys.insert(key_of(code)?))).then_some(!is_item)
    };
    let next = |line: &Span| Some(file.line_span(line.end + file.slice(line.end..within.end).find('\n')? + 1));
    let below = std::iter::successors(next(&own), next).take_while(|line| line.start < within.end);
    let end = below.map_while(|line| is_key(&line).map(|_| line.end)).last().unwrap_or(own.end);

    let previous = |line: &Span| (line.start > within.start).then(|| file.line_span(line.start - 1));
    let above = std::iter::successors(previous(&own), previous)
        .take_while(|line| lead.is_empty() && line.start >= within.start);
    let top = above.map_while(|line| Some((is_key(&line)?, line.start))).filter(|(is_key, _)| *is_key).last();
    Some(top.map_or(own.start, |(_, start)| start)..end.min(within.end))
}

/// The places in `span` that name an `apiVersion` with a route, each for the kind that is named nearest to it.
fn named<'r, 'a>(routes: &'r Routes<'a>, file: &SourceFile, span: Span) -> Vec<(Span, Cow<'r, Route<'a>>)> {
    let words = words(file, span);
    let after_kind = words.windows(2).filter(|pair| pair[0].1 == "kind" && pair[1].1.starts_with(char::is_uppercase));
    let kinds: Vec<(usize, &str)> = after_kind.map(|pair| pair[1]).collect();
    let route = |index: usize| {
        let (at, word) = words[index];
        // The core group's versions have no slash.
        if !word.contains('/') && index.checked_sub(1).is_none_or(|before| words[before].1 != "apiVersion") {
            return None;
        }
        let next = kinds.partition_point(|(start, _)| *start < at);
        let neighbours = kinds[next.saturating_sub(1)..].iter().take(2).filter(|(start, _)| start.abs_diff(at) < NEAR);
        let route = match neighbours.min_by_key(|(start, _)| start.abs_diff(at + word.len())) {
            Some((_, kind)) => routes.find(word, kind),
            // The version of a constant or a helper, which may be used for any kind.
            None => routes.of_any_kind(word).find(|route| route.takes_edits()),
        };
        Some((at..at + word.len(), route?))
    };
    (0..words.len()).filter_map(route).collect()
}

/// Names such as `kind` and `example.com/v1`, with their offsets. The `\n` in a quoted string is part of none.
fn words(file: &SourceFile, span: Span) -> Vec<(usize, &str)> {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\\[nrt]|[A-Za-z0-9/][A-Za-z0-9./-]*").expect("the pattern is valid"));
    let found = WORD.find_iter(file.slice(span.clone())).filter(|word| !word.as_str().starts_with('\\'));
    found.map(|word| (span.start + word.start(), word.as_str())).collect()
}
