//! The floor for a migration: reads and parses the programs in a folder on every core.

use std::path::Path;
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder, WalkState};
use rayon::prelude::*;
use tree_sitter::{Language, Parser};

// For its allocator.
use schemaview as _;

fn grammar(path: &Path) -> Option<Language> {
    let grammar = match path.extension()?.to_str()? {
        "tf" => tree_sitter_hcl::LANGUAGE,
        "ts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        "js" | "mjs" | "cjs" => tree_sitter_typescript::LANGUAGE_TSX,
        "go" => tree_sitter_go::LANGUAGE,
        "py" => tree_sitter_python::LANGUAGE,
        "cs" => tree_sitter_c_sharp::LANGUAGE,
        "java" => tree_sitter_java::LANGUAGE,
        _ => return None,
    };
    Some(grammar.into())
}

fn parse(parser: &mut Parser, path: &Path) -> Option<()> {
    parser.set_language(&grammar(path)?).ok()?;
    parser.parse(std::fs::read(path).ok()?, None).map(drop)
}

fn main() {
    let Some(folder) = std::env::args().skip(1).find(|argument| Path::new(argument).is_dir()) else {
        return eprintln!("Give a folder of programs, or run benches/run.py.");
    };
    let (list, entries) = mpsc::channel();
    let walker = WalkBuilder::new(&folder).build_parallel();
    walker.run(|| Box::new(|entry| list.send(entry).map_or(WalkState::Quit, |()| WalkState::Continue)));
    let paths: Vec<_> = entries.try_iter().flatten().map(DirEntry::into_path).collect();
    let parsed =
        paths.par_iter().with_max_len(8).map_init(Parser::new, |parser, path| parse(parser, path)).flatten().count();
    assert!(parsed > 0, "{folder} holds no program");
}
