//! Parses around the code that a grammar lacks.
//!
//! Languages grow faster than their grammars. A *gap* is a short stretch around an error that lets the parser go on
//! once it is masked by a name of the same length: `count := new(42)` is parsed as `count := new(__)`. The tree is then
//! free of errors, and its offsets are those of the real text.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::{Node, Tree};

use super::{Fault, MAX_DEPTH, SyntaxError, first_error, parse_leniently};
use crate::migrate::{Language, Span};

/// Every mask that is tried costs a parse. A file gets this many bytes of parsing for them, and a few tries at least.
const BYTES_FOR_TRIES: usize = 4 << 20;
const FEWEST_TRIES: usize = 3;
/// How many nodes, pairs of brackets or lines are tried around one error.
const REACH: usize = 4;

pub struct Parsed {
    pub tree: Tree,
    /// In order.
    pub gaps: Vec<Span>,
}

/// A parse that ended in an error. There is no tree if the parser gave up.
type Failure = (Option<Tree>, SyntaxError);

fn attempt(language: Language, text: &str) -> Result<Tree, Failure> {
    let tree = parse_leniently(language, text).map_err(|error| (None, error))?;
    match first_error(&tree) {
        Some(error) => Err((Some(tree), error)),
        None => Ok(tree),
    }
}

/// The tree of `text` without its gaps, or the first error that no mask gets the parser past.
pub fn parse(language: Language, text: &str) -> Result<Parsed, SyntaxError> {
    let mut parsed = attempt(language, text);
    let (mut masked, mut gaps) = (None::<String>, Vec::<Span>::new());
    let mut tries = FEWEST_TRIES.max(BYTES_FOR_TRIES / text.len().max(1));
    loop {
        let (tree, error) = match parsed {
            Ok(tree) => return Ok(Parsed { tree, gaps }),
            Err(failure) => failure,
        };
        let so_far = masked.as_deref().unwrap_or(text);
        let gets_past = |gap: Span| {
            tries = tries.checked_sub(1)?;
            let next = [&so_far[..gap.start], &"_".repeat(gap.len()), &so_far[gap.end..]].concat();
            let parsed = attempt(language, &next);
            let is_past = parsed.as_ref().err().is_none_or(|(_, later)| later.span.start > gap.end);
            is_past.then_some((gap, next, parsed))
        };
        let found = candidates(so_far, tree.as_ref(), &error).into_iter().find_map(gets_past);
        let Some((gap, next, result)) = found else { return Err(error) };
        let overlapped = gaps.drain(gaps.partition_point(|earlier| earlier.end < gap.start)..);
        let joined = overlapped.fold(gap, |all, one| all.start.min(one.start)..all.end.max(one.end));
        gaps.push(joined);
        (masked, parsed) = (Some(next), result);
    }
}

/// The tree of `after`, if it has no gap that `before` does not have.
pub fn parse_edited(language: Language, before: &str, after: &str) -> Option<Parsed> {
    let edited = parse(language, after).ok()?;
    if edited.gaps.is_empty() {
        return Some(edited);
    }
    let original = parse(language, before).ok()?;
    let old = original.gaps.into_iter().map(|gap| &before[gap]);
    edited.gaps.iter().map(|gap| &after[gap.clone()]).eq(old).then_some(edited)
}

/// The stretches that may be to blame for `error`, the shortest first. Recovery leaves the nodes near an error in
/// disorder, so brackets and lines are tried as well.
fn candidates(text: &str, tree: Option<&Tree>, error: &SyntaxError) -> Vec<Span> {
    let nodes = tree.map(|tree| nodes_around(tree.root_node(), &error.span)).unwrap_or_default();
    let mut spans = match error.fault {
        Fault::CarriageReturn | Fault::TooLarge => return Vec::new(),
        Fault::TooDeep => return nodes.into_iter().take(MAX_DEPTH / 2).rev().take(REACH).collect(),
        Fault::Unexpected => nodes.into_iter().rev().take(REACH).collect::<Vec<_>>(),
    };
    for brackets in [error.span.start, error.span.end].into_iter().flat_map(|at| brackets_around(text, at)) {
        spans.extend([brackets.start + 1..brackets.end - 1, brackets]);
    }
    spans.extend(lines_from(text, error.span.start));
    let mut spans: Vec<Span> = spans.into_iter().filter_map(|span| whole_words(text, span)).collect();
    spans.retain(|span| may_be_valid(&text[span.clone()]));
    spans.sort_by_key(|span| (span.len(), span.start));
    spans.dedup();
    spans
}

/// The nodes under `root` that hold `span`, the outermost first.
fn nodes_around(root: Node, span: &Span) -> Vec<Span> {
    let Some(innermost) = root.descendant_for_byte_range(span.start, span.end) else { return Vec::new() };
    let inwards = |outer: &Node<'_>| outer.id() != innermost.id();
    let path =
        std::iter::successors(Some(root), |outer| inwards(outer).then(|| outer.child_with_descendant(innermost))?);
    path.skip(1).map(|node| node.byte_range()).collect()
}

/// What `byte` adds to the number of open brackets.
fn opens(byte: u8) -> i32 {
    i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte))
}

/// Where the brackets that `steps` open and close first leave `depth` of them open.
fn reaches(depth: i32, mut steps: impl Iterator<Item = (usize, i32)>) -> Option<usize> {
    let mut open = 0;
    steps.find_map(|(at, step)| {
        open += step;
        (open == depth).then_some(at)
    })
}

/// The pairs of brackets around `offset`, the innermost first.
fn brackets_around(text: &str, offset: usize) -> impl Iterator<Item = Span> {
    let steps = move |span: Span| span.map(move |at| (at, opens(text.as_bytes()[at])));
    let pair =
        move |level| Some(reaches(level, steps(0..offset).rev())?..reaches(-level, steps(offset..text.len()))? + 1);
    (1..=REACH as i32).map_while(pair)
}

/// The line of `offset` and the next few, each with the lines that it takes to close its brackets.
fn lines_from(text: &str, offset: usize) -> Vec<Span> {
    let mut start = text.as_bytes()[..offset].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let (mut spans, mut open) = (Vec::new(), 0);
    for (at, byte) in (start..).zip(text.bytes().skip(start).chain([b'\n'])) {
        open += opens(byte);
        if byte == b'\n' && open <= 0 {
            spans.push(start..at);
            (start, open) = (at + 1, 0);
        }
        if spans.len() == REACH {
            break;
        }
    }
    spans
}

/// `span` without blanks at its ends, and with the words that the mask would run into.
fn whole_words(text: &str, span: Span) -> Option<Span> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let content = text.get(span.clone())?;
    let (start, end) = (span.end - content.trim_start().len(), span.start + content.trim_end().len());
    (start < end).then(|| {
        text[..start].trim_end_matches(is_word).len()..text.len() - text[end..].trim_start_matches(is_word).len()
    })
}

/// Whether a later grammar could take `code`. None takes an open bracket or quote, an operator without its operand,
/// a declaration without a name or the marks of a merge conflict: a file with those is broken.
fn may_be_valid(code: &str) -> bool {
    static BROKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[=+]\s*;?\s*\z|=\s*[;)]|= =|\b(const|let|var|def)\s*[=(:;]|<{7}|={7}|>{7}")
            .expect("the pattern is well formed")
    });
    let is_closed =
        code.bytes().map(opens).try_fold(0, |open, step| (open + step >= 0).then_some(open + step)) == Some(0);
    let has_pairs = |quote: char| code.matches(quote).count().is_multiple_of(2);
    is_closed && ['"', '`'].into_iter().all(has_pairs) && code.contains(char::is_alphanumeric) && !BROKEN.is_match(code)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gaps(language: Language, text: &str) -> Option<Vec<&str>> {
        Some(parse(language, text).ok()?.gaps.into_iter().map(|gap| &text[gap]).collect())
    }

    #[test]
    fn a_gap_takes_little_of_the_code_around_it() {
        let cases: [(_, _, &[&str]); 5] = [
            (Language::Go, "package a\nfunc f() {\n\tg(new(42), new(\"a\"))\n}\n", &["42", "\"a\""]),
            (Language::Python, "def f():\n    x = (1 +\n2)\n    return x\n", &["1 +\n2"]),
            (Language::Python, "print(f\"{count:=^10}\")\n", &["^10"]),
            (Language::Tsx, "const a = <a href=\"?a=1&b_c=2\">é</a>;", &["1&b_c=2"]),
            (Language::TypeScript, "const a = 1;", &[]),
        ];
        for (language, text, expected) in cases {
            assert_eq!(gaps(language, text).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn what_no_grammar_would_take_is_an_error() {
        let conflict = "<<<<<<< ours\nf(1)\n=======\nf(2)\n>>>>>>> theirs\n";
        for text in ["f(1;\ng();", "if (a) {\ng();", "const a = ;\ng();", "const = 1;\ng();", "f(\"a);\ng();", conflict]
        {
            assert_eq!(gaps(Language::TypeScript, text), None, "{text}");
        }
    }

    #[test]
    fn an_edit_may_keep_a_gap_and_may_not_make_one() {
        let before = "interface A<out T> {}\nf(a);";
        assert!(parse_edited(Language::TypeScript, before, "interface A<out T> {}\nf(b);").is_some());
        assert!(parse_edited(Language::TypeScript, before, "interface A<out T> {}\nf(a b);").is_none());
    }
}
