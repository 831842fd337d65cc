//! Carries what a block sets over to the new schema.

mod outline;
mod to_attribute;
mod to_block;
mod values;
mod writer;

use indexmap::IndexMap;

use super::ast::{Attribute, Block, Name};
use super::change::{FieldChange, ObjectChange, Shift};
use super::ledger::{Ledger, renaming, site};
use super::module::{At, Module, Modules};
use crate::migrate::{Edit, Recipe, Safety, Site, Span};
use crate::schema::{Field, Form, Shape};

/// Why a conversion cannot be made, as the end of a sentence.
type Refusal = String;

pub struct Writes<'a, 'l> {
    at: At<'a>,
    module: &'a Module<'a>,
    ledger: &'l mut Ledger<'a>,
    /// Of the conversion under way, with those nested in it.
    edits: Vec<Edit>,
    /// What a person should check of it.
    doubts: Vec<String>,
    /// The variables that it has introduced around the code being converted.
    bound: Vec<String>,
}

/// The positions of the blocks in `body`, for each field that they set.
fn by_field<'a>(body: &Block<'a>) -> IndexMap<&'a str, Vec<usize>> {
    let mut fields = IndexMap::<_, Vec<_>>::new();
    for (position, block) in
        body.items.iter().enumerate().filter_map(|(position, item)| Some((position, item.block()?)))
    {
        fields.entry(block.name().text).or_default().push(position);
    }
    fields
}

/// Terraform lets a plain list of objects be written as blocks too.
fn may_be_blocks(field: &Field) -> bool {
    let is_objects = matches!(&field.schema.shape, Shape::List(items) if matches!(items.shape, Shape::Object(_)));
    field.form == Form::Block || (is_objects && field.form != Form::NestedAttribute)
}

impl<'a, 'l> Writes<'a, 'l> {
    pub fn new(at: At<'a>, modules: &'a Modules<'a>, ledger: &'l mut Ledger<'a>) -> Self {
        let (edits, doubts, bound) = Default::default();
        Writes { at, module: &modules.all[at.module], ledger, edits, doubts, bound }
    }

    /// A block that stays one. Unless it `is_whole`, what it lacks may be given elsewhere.
    pub fn body(&mut self, body: &'a Block<'a>, object: &ObjectChange<'a>, is_whole: bool) {
        if object.is_empty() {
            return;
        }
        for attribute in body.attributes() {
            let change = object.field(attribute.name.text).filter(|change| change.old.form != Form::Block);
            match change.filter(|change| change.settable().is_some_and(|new| new.form == Form::Block)) {
                Some(change) => {
                    let converted = self.convert_attribute(body, attribute, change);
                    self.conclude(&attribute.name, change, converted);
                }
                None => self.member(attribute, object),
            }
        }
        for (name, positions) in by_field(body) {
            if let Some(change) = object.field(name) {
                self.blocks(body, &positions, change);
            }
        }
        if is_whole {
            self.require(&body.kind.span, object, |name| body.sets(name), false);
        }
    }

    fn blocks(&mut self, parent: &'a Block<'a>, positions: &[usize], change: &FieldChange<'a>) {
        let blocks: Vec<&Block> = positions.iter().filter_map(|&position| parent.items[position].block()).collect();
        let Some(new) = change.settable() else {
            return blocks.iter().for_each(|block| self.refuse(block.name(), change));
        };
        let stays = new.form == Form::Block || (change.old.form != Form::Block && may_be_blocks(new));
        if !stays {
            let converted = self.convert_blocks(parent, positions, change, new);
            return self.conclude(blocks[0].name(), change, converted);
        }
        if !may_be_blocks(change.old) {
            self.ledger.saw_new_syntax(self.at);
        }
        let mut fixed = blocks.iter().filter(|block| block.dynamic().is_none());
        if let Some(most) = change.most_blocks()
            && let Some(extra) = fixed.nth(usize::try_from(most).unwrap_or(usize::MAX))
        {
            let message = format!("There are more `{}` blocks than the {most} now allowed.", extra.name().text);
            let site = site(self.at, &extra.span, Recipe::TypeChanged, change, message);
            self.ledger.add(Site { cause: change.cause_as(&format!("takes at most {most}")).into(), ..site });
        }
        for block in blocks {
            self.rename_block(block, change);
            self.body(block.content(), &change.inner, true);
        }
    }

    fn rename_block(&mut self, block: &Block, change: &FieldChange) {
        let (file, name) = (self.at.file, block.name());
        match block.dynamic().filter(|_| block.attribute("iterator").is_none() && name.text != change.new_name()) {
            // The iterator is named after the block, unless it is given a name.
            Some(dynamic) => {
                let (start, label) =
                    (dynamic.content.span.start, Edit::replace(file.id, name.span.clone(), change.new_name()));
                let iterator =
                    Edit::insert(file.id, start, format!("iterator = {}\n{}", name.text, file.indent_at(start)));
                self.ledger.add_telling(
                    self.at,
                    renaming(self.at, change, name, vec![label, iterator]).because(change.setting()),
                );
            }
            None => self.ledger.rename(self.at, change, name, &change.setting()),
        }
    }

    /// An attribute that stays one, or a member of an object.
    fn member(&mut self, attribute: &'a Attribute<'a>, object: &ObjectChange<'a>) {
        let name = &attribute.name;
        if object.refuses_key(name.text) {
            let message = format!("`{}` is not among the fields that are left. Take it out.", name.text);
            let cause = object.cause(name.text, "was removed");
            return self.ledger.add(Site::new(self.at.file.id, name.span.clone(), Recipe::Removed, cause, message));
        }
        let Some(change) = object.field(name.text) else { return };
        if change.settable().is_none() {
            return self.refuse(name, change);
        }
        if change.old.form == Form::Block {
            self.ledger.saw_new_syntax(self.at);
        }
        self.ledger.rename(self.at, change, name, &change.setting());
        self.value(attribute, change);
    }

    /// Reports a field that cannot be set as it was.
    fn refuse(&mut self, name: &Name, change: &FieldChange) {
        let (recipe, cause, advice) = match change.new {
            None => (
                Recipe::Removed,
                change.cause(),
                "no longer exists. The provider's upgrade guide says what takes its place",
            ),
            Some(_) if change.shift == Shift::Retyped => {
                (Recipe::TypeChanged, change.cause(), "has another type now. Rewrite its value")
            }
            Some(_) => (
                Recipe::Removed,
                change.cause_as("can no longer be set"),
                "is now worked out by the provider. Take it out",
            ),
        };
        let message = format!("`{}` {advice}.", name.text);
        self.ledger
            .add(Site::new(self.at.file.id, name.span.clone(), recipe, cause, message).because(change.setting()));
    }

    /// Reports what is required now and not `given`. Only an object that is written out needs every key of its type.
    fn require(&mut self, span: &Span, object: &ObjectChange, given: impl Fn(&str) -> bool, is_object: bool) {
        for &(new, old_name) in &object.required {
            if !given(&new.name) && !given(old_name) && (is_object || new.required) {
                let message = format!("`{}` is now required. Give it a value.", new.name);
                let cause = object.cause(old_name, "is now required");
                self.ledger.add(Site::new(self.at.file.id, span.clone(), Recipe::NowRequired, cause, message));
            }
        }
    }

    fn doubt(&mut self, sentence: String) {
        if !self.doubts.contains(&sentence) {
            self.doubts.push(sentence);
        }
    }

    /// Binds the first of `wishes` that hides no other variable, or else the last with a number.
    fn fresh_name(&mut self, wishes: &[&str], is_taken: impl Fn(&str) -> bool) -> String {
        let last = wishes.last().copied().unwrap_or_default();
        let mut names =
            wishes.iter().map(|&wish| wish.to_owned()).chain((2u32..).map(|number| format!("{last}_{number}")));
        let name =
            names.find(|name| !is_taken(name) && (name == "_" || !self.bound.contains(name))).unwrap_or_default();
        self.bound.push(name.clone());
        name
    }

    /// Makes a site of the conversion under way.
    fn conclude(&mut self, name: &Name, change: &FieldChange, converted: Result<(), Refusal>) {
        let (edits, doubts) = (std::mem::take(&mut self.edits), std::mem::take(&mut self.doubts));
        self.bound.clear();
        let (old, new) = (name.text, change.new_name());
        let (recipe, goal) = match change.new.map(|new| new.form) {
            Some(Form::Block) => (Recipe::AttributeToBlock, format!("`{new}` blocks")),
            _ => (Recipe::BlockToAttribute, format!("an attribute, `{new} = ...`")),
        };
        let site = |message| site(self.at, &name.span, recipe, change, message).because(change.setting());
        let site = match converted {
            Err(refusal) => site(format!("`{old}` has to be written as {goal}, but {refusal}.")),
            Ok(()) => {
                let safety = if doubts.is_empty() { Safety::Safe } else { Safety::Review };
                site(format!("`{old}` is now written as {goal}.{}", doubts.concat())).rewrite(safety, edits)
            }
        };
        let leaves_blocks = recipe == Recipe::AttributeToBlock;
        let is_telling = if leaves_blocks { !may_be_blocks(change.old) } else { change.old.form == Form::Block };
        let leaves_code = site.edits.iter().any(|edit| !edit.pieces.is_empty());
        if is_telling && leaves_code { self.ledger.add_telling(self.at, site) } else { self.ledger.add(site) }
    }
}
