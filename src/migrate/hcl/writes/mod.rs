//! Carries what a block sets over to the new schema.

mod arrivals;
mod holder;
mod outline;
mod recode;
mod to_attribute;
mod to_block;
mod transfers;
mod values;
mod writer;

use std::rc::Rc;

use indexmap::IndexMap;

use self::arrivals::Arrival;
use self::holder::Holder;
use super::ast::{Attribute, Block, Expr, Kind, Name};
use super::changed::{ChangedField, ChangedObject, is_block};
use super::ledger::Ledger;
use super::module::{At, Module, Modules};
use super::sites;
use crate::migrate::{Edit, Recipe, Site, change};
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
    /// The objects around the present item, the innermost last.
    frames: Vec<Frame<'a>>,
    arrivals: Vec<Arrival<'a>>,
    /// Where the items begin that have been taken out.
    taken: Vec<usize>,
    /// The sites of required fields, unless one arrives: each with the start of its holder, and the field's name.
    missing: Vec<(usize, &'a str, Site)>,
}

struct Frame<'a> {
    holder: Holder<'a>,
    object: Rc<ChangedObject<'a>>,
    /// Whether it is being written anew as a block, so that nothing can be taken out of it or added to it.
    is_rebuilt: bool,
    /// Whether it is being taken out whole.
    is_dropped: bool,
}

impl<'a> Frame<'a> {
    fn new(holder: Holder<'a>, object: &Rc<ChangedObject<'a>>) -> Frame<'a> {
        Frame { holder, object: Rc::clone(object), is_rebuilt: false, is_dropped: false }
    }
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
        let (edits, doubts, bound, frames, arrivals, taken, missing) = Default::default();
        Writes { at, module: &modules.all[at.module], ledger, edits, doubts, bound, frames, arrivals, taken, missing }
    }

    /// Does `work` on the items of `frame`.
    fn within<T>(&mut self, frame: Frame<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        self.frames.push(frame);
        let result = work(self);
        self.frames.pop();
        if self.frames.is_empty() {
            self.place_arrivals();
        }
        result
    }

    /// A block that stays one. Unless it `is_whole`, what it lacks may be given elsewhere.
    pub fn body(&mut self, body: &'a Block<'a>, object: &Rc<ChangedObject<'a>>, is_whole: bool) {
        if !object.is_empty() {
            self.within(Frame::new(Holder::Body(body), object), |writes| writes.items(body, object, is_whole));
        }
    }

    fn items(&mut self, body: &'a Block<'a>, object: &ChangedObject<'a>, is_whole: bool) {
        for attribute in body.attributes() {
            match object.field(attribute.name.text).filter(|change| !is_block(change.old) && change.takes_blocks()) {
                Some(change) if self.is_given_twice(&attribute.name, change) => {}
                Some(change) => {
                    self.ledger.findings.sites.extend(sites::deprecation(self.at, &attribute.name, change));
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
            self.complete(&body.kind.span, Holder::Body(body), object, false);
        }
    }

    fn blocks(&mut self, parent: &'a Block<'a>, positions: &[usize], change: &ChangedField<'a>) {
        let blocks: Vec<&Block> = positions.iter().filter_map(|&position| parent.items[position].block()).collect();
        self.ledger
            .findings
            .sites
            .extend(blocks.iter().filter_map(|it| sites::deprecation(self.at, it.name(), change)));
        if change.is_removed() {
            return blocks.iter().for_each(|block| self.removed_block(block, change));
        }
        if self.is_given_twice(blocks[0].name(), change) {
            return;
        }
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

    /// Reports a field that gets a new name which its holder has already, or which another field in it gets too.
    fn is_given_twice(&mut self, name: &Name, change: &ChangedField) -> bool {
        let new = change.new_name();
        let Some(Frame { holder, object, .. }) = self.frames.last().filter(|_| name.text != new) else { return false };
        let is_rival =
            |other: &ChangedField| other.new_name() == new && other.name() != name.text && holder.gives(other.name());
        let is_twice = holder.gives(new) || object.fields.iter().any(|other| is_rival(other));
        self.ledger.findings.sites.extend(is_twice.then(|| sites::given_twice(self.at, name, change)));
        is_twice
    }

    fn rename_block(&mut self, block: &Block, change: &ChangedField) {
        match self.block_renaming(block, change) {
            edits if edits.is_empty() => self.ledger.rename(Side::Input, self.at, block.name(), change),
            edits => {
                let site = sites::renaming(Side::Input, self.at, block.name(), change, edits);
                self.ledger.add_leaving_new_syntax(self.at, change, site);
            }
        }
    }

    fn block_renaming(&self, block: &Block, change: &ChangedField) -> Vec<Edit> {
        let (file, name) = (self.at.file, block.name());
        let Some(label) = sites::new_name(self.at, name, change) else { return Vec::new() };
        // The iterator is named after the block, unless it is given a name.
        let iterator = block.dynamic().filter(|_| block.attribute("iterator").is_none()).map(|dynamic| {
            let start = dynamic.content.span.start;
            Edit::insert(file.id, start, format!("iterator = {}\n{}", name.text, file.indent_at(start)))
        });
        [label].into_iter().chain(iterator).collect()
    }

    /// An object that is written out as `expr`. Unless it `is_whole`, others add to it.
    pub fn object(&mut self, expr: &'a Expr<'a>, object: &Rc<ChangedObject<'a>>, is_whole: bool) {
        let Some(members) = expr.members() else { return self.unseen_object(expr, object) };
        let holder = Holder::Object(expr.bare());
        self.within(Frame::new(holder, object), |writes| {
            members.iter().for_each(|member| writes.member(member, object));
            if is_whole {
                writes.complete(&expr.span, holder, object, true);
            }
        });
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
    fn member(&mut self, attribute: &'a Attribute<'a>, object: &ChangedObject<'a>) {
        let name = &attribute.name;
        self.ledger.findings.sites.extend(sites::lost_key(self.at, name, object));
        let Some(change) = object.field(name.text) else { return };
        self.ledger.findings.sites.extend(sites::deprecation(self.at, name, change));
        if change.is_removed() {
            self.removed_attribute(attribute, change);
        } else if !self.is_given_twice(name, change) {
            self.value(name, &attribute.value, change);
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
            self.ledger.add_leaving_new_syntax(self.at, change, site)
        } else {
            self.ledger.add(site)
        }
    }
}
