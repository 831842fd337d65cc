//! Syntax trees for the languages that tree-sitter reads.

pub mod gaps;

use std::borrow::Cow;
use std::cell::RefCell;
use std::num::NonZeroU16;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use regex::Regex;
use rustc_hash::FxHashMap;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::{Language, SourceFile, Span, Unread};
use crate::doc::FILES_AT_ONCE;

/// No tree is deeper than this, and passes run on stacks that let them recurse that far.
pub const MAX_DEPTH: usize = 1000;

/// A tree is many times the size of its text.
const MAX_BYTES: usize = 32 << 20;

/// Recovering from errors can take quadratic time, so the parser is stopped after this many reports of being at it.
const RECOVERY_PATIENCE: usize = 200;

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub span: Span,
    fault: Fault,
}

#[derive(Clone, Copy, Debug)]
enum Fault {
    Unexpected,
    TooDeep,
    TooLarge,
    CarriageReturn,
}

impl SyntaxError {
    pub fn unexpected(span: Span) -> SyntaxError {
        SyntaxError { span, fault: Fault::Unexpected }
    }

    pub fn in_file(&self, file: &SourceFile) -> Unread {
        let column = file.column(self.span.start);
        let reason = match self.fault {
            Fault::Unexpected => format!(
                "cannot be read at column {column}, where the syntax is mistaken or too new; \
                 rewrite that, or migrate the file by hand and pass --exclude"
            ),
            Fault::TooDeep => format!(
                "is nested more than {MAX_DEPTH} levels deep at column {column}; split that up, or pass --exclude"
            ),
            Fault::TooLarge => format!("is larger than {} MB; migrate it by hand, or pass --exclude", MAX_BYTES >> 20),
            Fault::CarriageReturn => {
                "has lines that end in a carriage return alone; convert them, or pass --exclude".to_owned()
            }
        };
        Unread::at(file, self.span.start, reason)
    }
}

fn grammar(language: Language) -> Option<tree_sitter::Language> {
    let grammar = match language {
        Language::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        Language::Tsx | Language::JavaScript => tree_sitter_typescript::LANGUAGE_TSX,
        Language::Python => tree_sitter_python::LANGUAGE,
        Language::Go => tree_sitter_go::LANGUAGE,
        Language::CSharp => tree_sitter_c_sharp::LANGUAGE,
        Language::Java => tree_sitter_java::LANGUAGE,
        Language::Hcl => tree_sitter_hcl::LANGUAGE,
        _ => return None,
    };
    Some(grammar.into())
}

pub fn has_grammar(language: Language) -> bool {
    grammar(language).is_some()
}

/// The tree of `text`, which may have errors in it; or where the parser gave up.
fn parse_leniently(language: Language, text: &str) -> Result<Tree, SyntaxError> {
    thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));
    if text.len() > MAX_BYTES {
        return Err(SyntaxError { span: 0..0, fault: Fault::TooLarge });
    }
    // The grammars would take all that follows a comment for a part of it.
    if let Some(at) = text.trim_end().find('\r').filter(|_| !text.contains('\n')) {
        return Err(SyntaxError { span: at..at, fault: Fault::CarriageReturn });
    }
    let text = &*if language == Language::CSharp { without_conditions(text) } else { Cow::Borrowed(text) };
    let parsed = PARSER.with_borrow_mut(|parser| {
        parser.set_language(&grammar(language).ok_or(0usize)?).map_err(|_| 0usize)?;
        let (mut first_error, mut reports) = (None, 0);
        let mut progress = |state: &ParseState| {
            if state.has_error() {
                first_error.get_or_insert(state.current_byte_offset());
                reports += 1;
            }
            if reports > RECOVERY_PATIENCE { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut progress);
        let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
        parser.parse_with_options(&mut read, None, Some(options)).ok_or_else(|| first_error.unwrap_or(0))
    });
    parsed.map_err(|at| text.floor_char_boundary(at)).map_err(|at| SyntaxError::unexpected(at..at))
}

/// C# at the same length, with its `#if` lines made comments. The grammar would read only the first branch.
fn without_conditions(text: &str) -> Cow<'_, str> {
    static DIRECTIVE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^([ \t]*)#[ie]((?:f|lif|lse|ndif)\b)").expect("the pattern is well formed"));
    if text.contains("#if") { DIRECTIVE.replace_all(text, "$1//$2") } else { Cow::Borrowed(text) }
}

/// `text` at the same length, without two things that HCL allows and its grammar does not: an exponent on a whole
/// number, and a key in parentheses after a line that ends in a variable, which the grammar takes for a call.
fn within_hcl_grammar(text: &str) -> String {
    static GAPS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [r"[^\w.][0-9]+([eE][-+]?)[0-9]", r#"(?m)[=:][^\n#/]*[ =][\w-]+\r?(\n)\s*\([^\n]*?\)[ \t]*[=:][^=]"#]
            .map(|pattern| Regex::new(pattern).expect("the pattern is well formed"))
    });
    let mut masked = text.to_owned();
    for (pattern, filler) in GAPS.iter().zip(["0", ","]) {
        let mut from = 0;
        while let Some(gap) = pattern.captures_at(text, from).and_then(|found| found.get(1)) {
            masked.replace_range(gap.range(), &filler.repeat(gap.len()));
            from = gap.end();
        }
    }
    masked
}

/// The tree of `text`: free of errors and within [`MAX_DEPTH`].
pub fn parse_text(language: Language, text: &str) -> Result<Tree, SyntaxError> {
    let mut tree = parse_leniently(language, text);
    if language == Language::Hcl && tree.as_ref().map_or(true, |tree| tree.root_node().has_error()) {
        tree = parse_leniently(language, &within_hcl_grammar(text));
    }
    let tree = tree?;
    first_error(&tree).map_or(Ok(tree), Err)
}

fn first_error(tree: &Tree) -> Option<SyntaxError> {
    let mut error = None;
    walk(tree.root_node(), |node, depth| {
        if error.is_some() {
            return false;
        }
        if node.has_error() && !node.children(&mut node.walk()).any(|child| child.has_error()) {
            error = Some(SyntaxError::unexpected(node.byte_range()));
        } else if depth > MAX_DEPTH {
            error = Some(SyntaxError { span: node.byte_range(), fault: Fault::TooDeep });
        }
        node.has_error() || depth + node.descendant_count() > MAX_DEPTH
    });
    error
}

pub fn parse(file: &SourceFile) -> Result<Tree, Unread> {
    parse_text(file.language, &file.text).map_err(|error| error.in_file(file))
}

/// Parses `files` in parallel and hands each tree to `read`. The results keep the order of the files.
///
/// A tree is many times the size of its text: for a large project, return something smaller.
pub fn parse_each<'a, T: Send>(
    files: &[&'a SourceFile],
    read: impl Fn(&'a SourceFile, Tree) -> T + Sync,
) -> (Vec<T>, Vec<Unread>) {
    files.par_iter().with_max_len(FILES_AT_ONCE).map(|file| parse(file).map(|tree| read(file, tree))).partition_map(
        |result| match result {
            Ok(value) => rayon::iter::Either::Left(value),
            Err(unread) => rayon::iter::Either::Right(unread),
        },
    )
}

/// Runs `work`, and whatever it does in parallel, on stacks that hold a recursion over the deepest tree allowed.
pub fn on_deep_stacks<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<Option<ThreadPool>> =
        LazyLock::new(|| ThreadPoolBuilder::new().stack_size(128 << 20).build().ok());
    match &*POOL {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

pub trait Fields<'t> {
    /// The child that the grammar calls `name`.
    fn field(self, name: &'static str) -> Option<Node<'t>>;
}

impl<'t> Fields<'t> for Node<'t> {
    fn field(self, name: &'static str) -> Option<Node<'t>> {
        // The library compares the name with each that the grammar has, which took a third of the time of lowering.
        thread_local! {
            static IDS: RefCell<FxHashMap<(tree_sitter::Language, &'static str), Option<NonZeroU16>>> = RefCell::default();
        }
        let grammar = self.language();
        let look_up = || grammar.field_id_for_name(name);
        let id = IDS.with_borrow_mut(|ids| *ids.entry((grammar.clone(), name)).or_insert_with(look_up))?;
        self.child_by_field_id(id.get())
    }
}

/// Visits `root` and what is under it in the order of the text, without recursion. `visit` gets each node with its
/// depth, and says whether to go into it.
pub fn walk<'t>(root: Node<'t>, mut visit: impl FnMut(Node<'t>, usize) -> bool) {
    let (mut cursor, mut depth) = (root.walk(), 0);
    loop {
        if visit(cursor.node(), depth) && cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
            depth -= 1;
        }
    }
}

/// What a stretch of code is, for colouring it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Comment,
    String,
    Number,
    Keyword,
    Type,
}

fn token(node: Node) -> Option<Token> {
    let kind = node.kind();
    if !node.is_named() {
        return (kind.len() > 1 && kind.bytes().all(|byte| byte.is_ascii_lowercase())).then_some(Token::Keyword);
    }
    Some(match kind {
        "comment" | "line_comment" | "block_comment" => Token::Comment,
        "string_literal" | "verbatim_string_literal" | "interpolated_string_expression" => Token::String,
        "integer_literal" | "real_literal" | "decimal_integer_literal" | "decimal_floating_point_literal" => {
            Token::Number
        }
        "string" | "template_string" | "interpreted_string_literal" | "raw_string_literal" => Token::String,
        "string_lit" | "quoted_template" | "heredoc_template" => Token::String,
        "number" | "integer" | "float" | "int_literal" | "float_literal" | "numeric_lit" => Token::Number,
        "true" | "false" | "null" | "undefined" | "none" | "nil" | "null_lit" | "null_literal" => Token::Keyword,
        "type_identifier" | "predefined_type" => Token::Type,
        _ => return None,
    })
}

/// The tokens of `text` in order. Empty for a language without a grammar.
pub fn tokens(language: Language, text: &str) -> Vec<(Span, Token)> {
    let mut found = Vec::new();
    if let Ok(tree) = parse_leniently(language, text) {
        walk(tree.root_node(), |node, _| token(node).map(|class| found.push((node.byte_range(), class))).is_none());
    }
    found
}

/// The strings and heredocs whose value would change if their lines were indented.
pub fn multiline_strings(language: Language, text: &str) -> Vec<Span> {
    let strings = tokens(language, text).into_iter().filter(|(_, class)| *class == Token::String);
    strings.map(|(span, _)| span).filter(|span| text.get(span.clone()).is_some_and(|it| it.contains('\n'))).collect()
}
