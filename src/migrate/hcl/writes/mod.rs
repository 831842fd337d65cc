//! Carries what a block sets over to the new schema.

mod outline;
mod to_attribute;
mod to_block;
mod values;
mod writer;

use indexmap::IndexMap;

use super::ast::{Attribute, Block, Expr, Kind, Name};
use super::changed::{ChangedField, ChangedObject, is_block};
use super::ledger::Ledger;
use super::module::{At, Module, Modules};
use super::sites;
use crate::migrate::{Edit, Recipe, Site, Span, change};
use crate::schema::{Field, Form, Shape, Side};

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
    pub fn body(&mut self, body: &'a Block<'a>, object: &ChangedObject<'a>, is_whole: bool) {
        if object.is_empty() {
            return;
        }
        for attribute in body.attributes() {
            match object.field(attribute.name.text).filter(|change| !is_block(change.old) && change.takes_blocks()) {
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

    fn blocks(&mut self, parent: &'a Block<'a>, positions: &[usize], change: &ChangedField<'a>) {
        let blocks: Vec<&Block> = positions.iter().filter_map(|&position| parent.items[position].block()).collect();
        let Some(new) = change.settable() else {
            // Blocks that only the new schema takes were written for its type.
            if !may_be_blocks(change.old) && change.new.is_some_and(is_block) {
                return self.ledger.saw_new_syntax(self.at);
            }
            let refused = blocks.iter().filter_map(|block| sites::obstacle(Side::Input, self.at, block.name(), change));
            return self.ledger.findings.sites.extend(refused);
        };
        let stays = is_block(new) || (!is_block(change.old) && may_be_blocks(new));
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
            let site = sites::setting(self.at, &extra.span, Recipe::TypeChanged, change, message);
            self.ledger.add(Site { cause: change.cause_of(change::Kind::FewerItems).into(), ..site });
        }
        for block in blocks {
            self.rename_block(block, change);
            self.body(block.content(), &change.inner, true);
        }
    }

    fn rename_block(&mut self, block: &Block, change: &ChangedField) {
        let (file, name) = (self.at.file, block.name());
        match block.dynamic().filter(|_| block.attribute("iterator").is_none() && name.text != change.new_name()) {
            // The iterator is named after the block, unless it is given a name.
            Some(dynamic) => {
                let (start, label) =
                    (dynamic.content.span.start, Edit::replace(file.id, name.span.clone(), change.new_name()));
                let iterator =
                    Edit::insert(file.id, start, format!("iterator = {}\n{}", name.text, file.indent_at(start)));
                self.ledger.add_leaving_new_syntax(
                    self.at,
                    sites::renaming(Side::Input, self.at, name, change, vec![label, iterator]),
                );
            }
            None => self.ledger.rename(Side::Input, self.at, name, change),
        }
    }

    /// An object that is written out as `expr`. Unless it `is_whole`, others add to it.
    pub fn object(&mut self, expr: &'a Expr<'a>, object: &ChangedObject<'a>, is_whole: bool) {
        let Some(members) = expr.members() else { return self.unseen_object(expr, object) };
        members.iter().for_each(|member| self.member(member, object));
        if is_whole {
            self.require(&expr.span, object, |name| expr.member(name).is_some(), true);
        }
    }

    /// A call of a provider's function, whose arguments go by position.
    pub fn call(&mut self, call: &Expr, arguments: &'a [Expr<'a>], function: &ChangedObject<'a>) {
        let parameters = |fields: &'a [Field]| fields.iter().filter(|field| field.side == Side::Input);
        let is_expanded = arguments.last().is_some_and(|last| matches!(last.kind, Kind::Expanded(_)));
        for (position, parameter) in parameters(function.old.fields()).enumerate() {
            let change = function.fields.iter().find(|change| std::ptr::eq(change.old, parameter));
            let Some((change, argument)) = change.zip(arguments.get(position)) else { continue };
            let name = Name { text: &parameter.name, span: argument.span.clone() };
            // The variadic parameter is a list in the schema, and its items are written one by one.
            if parameter.required && !matches!(argument.kind, Kind::Expanded(_)) {
                self.value(&name, argument, change);
            } else {
                self.ledger.findings.sites.extend(sites::obstacle(Side::Input, self.at, &name, change));
            }
        }
        let given: Vec<&Field> = parameters(function.new.fields()).take(arguments.len()).collect();
        for (change, new) in &function.required {
            if !is_expanded && !given.iter().any(|parameter| std::ptr::eq(*parameter, *new)) {
                self.ledger.add(sites::missing(self.at, &call.span, change));
            }
        }
    }

    /// An attribute that stays one, or a member of an object.
    fn member(&mut self, Attribute { name, value, .. }: &'a Attribute<'a>, object: &ChangedObject<'a>) {
        self.ledger.findings.sites.extend(sites::lost_key(self.at, name, object));
        if let Some(change) = object.field(name.text) {
            self.value(name, value, change);
        }
    }

    /// Reports what is required now and not `given`. Only an object that is written out needs every key of its type.
    fn require(&mut self, span: &Span, object: &ChangedObject, given: impl Fn(&str) -> bool, is_object: bool) {
        for (change, new) in &object.required {
            if !given(&new.name) && !given(change.name()) && (is_object || new.required) {
                self.ledger.add(sites::missing(self.at, span, change));
            }
        }
    }

    fn doubt(&mut self, doubt: Option<String>) {
        let fresh = doubt.filter(|doubt| !self.doubts.contains(doubt));
        self.doubts.extend(fresh);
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
    fn conclude(&mut self, name: &Name, change: &ChangedField, converted: Result<(), Refusal>) {
        let (edits, doubts) = (std::mem::take(&mut self.edits), std::mem::take(&mut self.doubts));
        self.bound.clear();
        let (old, new) = (name.text, change.new_name());
        let (recipe, goal) = match change.new.map(|new| new.form) {
            Some(Form::Block) => (Recipe::AttributeToBlock, format!("`{new}` blocks")),
            _ => (Recipe::BlockToAttribute, format!("an attribute, `{new} = ...`")),
        };
        let site = |message| sites::setting(self.at, &name.span, recipe, change, message);
        let site = match converted {
            Err(refusal) => site(format!("`{old}` has to be written as {goal}, but {refusal}.")),
            // Safe on the names of the field and of those inside it: the same objects are given, in the same order.
            Ok(()) => site(format!("`{old}` is now written as {goal}."))
                .rewrite_unless((!doubts.is_empty()).then(|| doubts.join(" ")), edits),
        };
        let leaves_blocks = recipe == Recipe::AttributeToBlock;
        let leaves_new_syntax = if leaves_blocks { !may_be_blocks(change.old) } else { change.old.form == Form::Block };
        let leaves_code = site.edits.iter().any(|edit| !edit.pieces.is_empty());
        if leaves_new_syntax && leaves_code {
            self.ledger.add_leaving_new_syntax(self.at, site)
        } else {
            self.ledger.add(site)
        }
    }
}
