//! Finds the places that spell the type of a resource: references to it, and addresses of it.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Address;
use crate::migrate::hcl::ast::{Block, Expr, StepKind, blocks};
use crate::migrate::hcl::entries::{TYPED_BLOCKS, kind_of_block};
use crate::migrate::hcl::module::{At, Modules};
use crate::migrate::{FileId, Span};
use crate::schema::EntryKind;

type Places = Vec<(FileId, Span)>;

#[derive(Default)]
pub struct References<'a> {
    /// Where each has its type.
    pub types: FxHashMap<Address<'a>, Places>,
    /// The `import` blocks that are there already.
    pub imports: FxHashMap<Address<'a>, Vec<(At<'a>, &'a Block<'a>)>>,
    /// The labels of a test's `mock_resource` and `mock_data` blocks, by configuration, kind and type.
    pub mocks: FxHashMap<(usize, EntryKind, &'a str), Places>,
}

/// What `expr` names in `module`, and the span of its type. Only an address, and no value, goes on `through_modules`.
fn resolve<'a>(
    modules: &Modules<'a>,
    mut module: usize,
    expr: &Expr<'a>,
    through_modules: bool,
) -> Option<(Address<'a>, Span)> {
    let (first, steps) = expr.reference()?;
    // A key in brackets ends after its name does.
    let dotted = steps.iter().filter_map(|step| match &step.kind {
        StepKind::Member(name) if name.span.end == step.span.end => Some((name.text, name.span.clone())),
        _ => None,
    });
    let mut words = [(first, expr.span.start..expr.span.start + first.len())].into_iter().chain(dotted).peekable();
    while words.next_if(|(word, _)| through_modules && *word == "module").is_some() {
        module = modules.all[module].calls.get(words.next()?.0)?.0;
    }
    let keyword = words.next_if(|(word, _)| kind_of_block(word).is_some());
    let kind = keyword.and_then(|(word, _)| kind_of_block(word)).unwrap_or(EntryKind::Resource);
    let ((type_name, span), (name, _)) = (words.next()?, words.next()?);
    Some((Address { module, kind, type_name, name }, span))
}

impl<'a> References<'a> {
    /// To anything of the types of `addresses`.
    pub fn find(modules: &'a Modules<'a>, addresses: impl Iterator<Item = Address<'a>>) -> References<'a> {
        let mut first_words = FxHashMap::<usize, BTreeSet<&str>>::default();
        for Address { module, kind, type_name, .. } in addresses {
            let keyword = TYPED_BLOCKS.iter().find(|(_, own)| *own == kind).map(|(keyword, _)| *keyword);
            first_words.entry(module).or_default().extend(keyword.into_iter().chain([type_name]));
        }
        let mut found = References::default();
        for &(at, items) in &modules.files {
            // Earlier moves keep the old type, so that the new move follows on from them.
            for block in blocks(items).filter(|block| !matches!(block.kind.text, "moved" | "removed")) {
                found.add_addresses(modules, at, block);
                for &word in first_words.get(&at.module).into_iter().flatten() {
                    block.visit_unshadowed(word, &mut |expr| {
                        if expr.reference().is_some_and(|(first, _)| first == word) {
                            found.add(at, resolve(modules, at.module, expr, false));
                        }
                        true
                    });
                }
            }
        }
        found
    }

    fn add(&mut self, at: At, found: Option<(Address<'a>, Span)>) {
        if let Some((address, span)) = found {
            self.types.entry(address).or_default().push((at.file.id, span));
        }
    }

    fn add_addresses(&mut self, modules: &Modules<'a>, at: At<'a>, block: &'a Block<'a>) {
        let address = |name| block.attribute(name).and_then(|expr| resolve(modules, at.module, expr, true));
        match (block.kind.text, block.labels.first()) {
            ("import", _) => {
                if let Some((target, _)) = address("to") {
                    self.imports.entry(target).or_default().push((at, block));
                }
                self.add(at, address("to"));
            }
            ("override_resource" | "override_data", _) => self.add(at, address("target")),
            (keyword @ ("mock_resource" | "mock_data"), Some(label)) => {
                let kind = if keyword == "mock_data" { EntryKind::Function } else { EntryKind::Resource };
                self.mocks
                    .entry((at.configuration, kind, label.text))
                    .or_default()
                    .push((at.file.id, label.span.clone()));
            }
            ("run" | "mock_provider", _) => block.blocks().for_each(|inner| self.add_addresses(modules, at, inner)),
            _ => {}
        }
    }
}
