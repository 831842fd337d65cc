//! Gives a block another type, in one rewrite with every reference to it and with what keeps its objects alive.
//!
//! ```hcl
//! resource "x_queue_v2" "jobs" {}
//!
//! moved {
//!   from = x_queue.jobs
//!   to   = x_queue_v2.jobs
//! }
//! ```
//!
//! With a state, a `removed` block and an `import` block for each object stand in for the `moved` block.

mod live;
mod references;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use self::live::Live;
use self::references::References;
use super::ast::Block;
use super::ledger::Ledger;
use super::literal::{self, quoted};
use super::module::{At, Modules, is_override};
use super::sites;
use crate::migrate::change::entry::EntryChange;
use crate::migrate::state::{Instance, State};
use crate::migrate::{Edit, Site};
use crate::schema::EntryKind;

const MOVING: &str = "A `moved` block keeps its objects. A dump does not say whether the provider can move state \
    between these types: if the plan refuses, undo this and run again with --state.";
const IMPORTING: &str = "`removed` and `import` blocks keep the objects of the given state, and of no other \
    workspace. Check that the plan creates and destroys nothing.";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address<'a> {
    pub module: usize,
    pub kind: EntryKind,
    pub type_name: &'a str,
    pub name: &'a str,
}

/// A block that gets another type. Override files declare it again.
pub struct Retyped<'a> {
    pub change: EntryChange<'a>,
    pub declarations: Vec<(At<'a>, &'a Block<'a>)>,
}

pub type AllRetyped<'a> = IndexMap<Address<'a>, Retyped<'a>>;

/// Why there is no rewrite, as a sentence.
type Refusal = String;

struct Rewriter<'a> {
    modules: &'a Modules<'a>,
    references: References<'a>,
    has_state: bool,
    live: Option<Live<'a>>,
    /// The new addresses that have been given out.
    taken: FxHashSet<Address<'a>>,
    /// The files without a syntax tree, in which no reference can be changed.
    unparsed: Vec<At<'a>>,
}

pub fn rewrite<'a>(modules: &'a Modules<'a>, all: &AllRetyped<'a>, state: Option<&'a State>, ledger: &mut Ledger<'a>) {
    if all.is_empty() {
        return;
    }
    let mut rewriter = Rewriter {
        modules,
        references: References::find(modules, all.keys().copied()),
        has_state: state.is_some(),
        live: state.and_then(|state| Live::new(modules, state)),
        taken: FxHashSet::default(),
        unparsed: modules.without_trees().collect(),
    };
    for (&address, retyped) in all {
        let Some(site) = rewriter.site(address, retyped) else { continue };
        ledger.add_new_type(retyped.declarations[0].0, site);
    }
}

fn address_as(instance: &Instance, type_name: &str) -> String {
    let key = if instance.key.is_null() { String::new() } else { format!("[{}]", literal::expression(&instance.key)) };
    format!("{}{type_name}.{}{key}", instance.prefix, instance.name)
}

/// Inserts `text` as blocks of their own below `block`.
fn below(at: At, block: &Block, text: &str) -> Edit {
    Edit::insert(at.file.id, super::layout::end_of_line(at.file, block.span.end), format!("\n\n{text}"))
}

impl<'a> Rewriter<'a> {
    fn site(&mut self, old: Address<'a>, Retyped { change, declarations }: &Retyped<'a>) -> Option<Site> {
        let (new, &(at, block)) =
            (Address { type_name: change.new?.entry.terraform_type(), ..old }, declarations.first()?);
        let (cause, start) = (change.cause(), format!("`{}` becomes `{}`", old.type_name, new.type_name));
        let site = |message| {
            let site = Site::new(at.file.id, block.kind.span.clone(), cause.recipe(), cause.clone(), message);
            declarations.iter().fold(site, |site, &(at, _)| sites::tied_in_block(at, site))
        };
        let kept = self.check_free(old, new).and_then(|()| self.keep_objects(old, new, declarations));
        let (mut edits, advice) = match kept {
            Ok(kept) => kept,
            Err(refusal) => return Some(site(format!("{start}, which has to be done by hand. {refusal}"))),
        };
        let labels =
            declarations.iter().filter_map(|(at, block)| Some((at.file.id, block.labels.first()?.span.clone())));
        let references = self.references.types.get(&old).into_iter().flatten();
        let mocks = self.references.mocks.get(&(at.configuration, old.kind, old.type_name)).into_iter().flatten();
        let places = labels.chain(references.chain(mocks).cloned());
        edits.extend(places.map(|(file, span)| Edit::replace(file, span, new.type_name)));
        let message = format!("{start}, here and in every reference. {advice}");
        // Safe on an answer or another spelling of the type. A move that the provider cannot make stops the plan.
        Some(site(message.trim_end().to_owned()).rewrite_unless(change.doubt(), edits))
    }

    fn check_free(&mut self, old: Address<'a>, new: Address<'a>) -> Result<(), Refusal> {
        let is_declared = self.modules.all[new.module].resources.contains_key(&(new.kind, new.type_name, new.name));
        if is_declared || !self.taken.insert(new) {
            return Err(format!("There is another `{}.{}`, so it needs a new name too.", new.type_name, new.name));
        }
        let reference = format!("{}.{}", old.type_name, old.name);
        match self.unparsed.iter().find(|at| at.module == old.module && at.file.text.contains(&reference)) {
            Some(at) => Err(format!("{} refers to it, and is not migrated.", at.file.path)),
            None => Ok(()),
        }
    }

    /// The edits that take the state along, and what to say of them.
    fn keep_objects(
        &self,
        old: Address<'a>,
        new: Address<'a>,
        declarations: &[(At<'a>, &'a Block<'a>)],
    ) -> Result<(Vec<Edit>, &'static str), Refusal> {
        if old.kind != EntryKind::Resource {
            return Ok((Vec::new(), ""));
        }
        let originals = Vec::from_iter(declarations.iter().filter(|(at, _)| !is_override(at.file)));
        if originals.is_empty() {
            return Err("It is declared in a file that is not migrated.".to_owned());
        }
        let beside = |text: &str| Vec::from_iter(originals.iter().map(|(at, block)| below(*at, block, text)));
        let [from, to] = [old, new].map(|it| format!("{}.{}", it.type_name, it.name));
        if self.has_state && self.live.is_none() {
            return Err("The state may be of any root module here: run on the folder of its own.".to_owned());
        }
        let Some((live, instances)) = self.live.as_ref().and_then(|live| Some((live, live.instances.get(&old)?)))
        else {
            return Ok((beside(&format!("moved {{\n  from = {from}\n  to   = {to}\n}}")), MOVING));
        };
        if live.shared.contains(&old.module) {
            return Err("Another root module calls this one too, and would create its objects anew.".to_owned());
        }
        let mut text = format!("removed {{\n  from = {from}\n\n  lifecycle {{\n    destroy = false\n  }}\n}}");
        let imports = self.imports(old, new, instances)?;
        let mut edits = Vec::new();
        if old.module == live.root {
            text += &imports;
        } else {
            // Only a root module may import.
            edits.extend(
                live.import_files.iter().map(|file| Edit::insert(file.id, file.text.trim_end().len(), &imports)),
            );
        }
        Ok((beside(&text).into_iter().chain(edits).collect(), IMPORTING))
    }

    /// An `import` block for each of `instances` that has none yet.
    fn imports(&self, old: Address<'a>, new: Address<'a>, instances: &[&Instance]) -> Result<String, Refusal> {
        let mut imported = FxHashSet::default();
        for (at, block) in self.references.imports.get(&old).into_iter().flatten() {
            if block.attribute("for_each").is_some() {
                return Err(format!("The `import` block in {} may cover only some of its objects.", at.file.path));
            }
            imported.extend(block.attribute("to").map(|to| at.file.slice(to.span.clone())));
        }
        let import = |instance: &&Instance| {
            let address = address_as(instance, new.type_name);
            let id = instance.id.as_deref().ok_or_else(|| format!("The state shows no id to import {address} by."))?;
            Ok(format!("\n\nimport {{\n  to = {address}\n  id = {}\n}}", quoted(id)))
        };
        instances.iter().filter(|it| !imported.contains(address_as(it, old.type_name).as_str())).map(import).collect()
    }
}
