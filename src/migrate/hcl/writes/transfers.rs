//! Fields that are dropped, that move into or out of a nested object, or that an answer gives a value.
//!
//! ```hcl
//! min_size = 2 # one for each zone          scaling {
//! max_size = var.most               becomes   min_size = 2 # one for each zone
//!                                             max_size = var.most
//!                                           }
//! ```
//!
//! What moves is taken out where it stands, and becomes an [`Arrival`]. Those are placed when the whole block has been
//! through, so that fields with one new parent share it.

use super::arrivals::{Arrival, Destination, setting_lines};
use super::holder::{Holder, Line, carried};
use super::{Frame, Writes, may_be_blocks};
use crate::migrate::change::{Move, Transfer};
use crate::migrate::hcl::ast::{Attribute, Block, Name};
use crate::migrate::hcl::changed::{ChangedField, ChangedObject, innermost, is_block};
use crate::migrate::hcl::sites;
use crate::migrate::{Edit, Site, Span};
use crate::schema::{Shape, Side};

/// `scaling.min_size`, from the object that the value goes up to.
fn spell(way: &Move, moved: &ChangedField) -> String {
    Vec::from_iter(way.parents.iter().map(|parent| parent.name).chain([moved.new_name()])).join(".")
}

impl<'a> Writes<'a, '_> {
    fn transfer_site(&self, name: &Name, change: &ChangedField, message: String) -> Site {
        sites::setting(self.at, &name.span, change.cause().recipe(), change, message)
    }

    /// Reports a field whose way cannot be spelt here.
    fn leave(&mut self, name: &Name, change: &ChangedField) {
        self.ledger.findings.sites.extend(sites::obstacle(Side::Input, self.at, name, change));
    }

    /// An attribute whose field counts as removed.
    pub(super) fn removed_attribute(&mut self, attribute: &'a Attribute<'a>, change: &ChangedField<'a>) {
        let Attribute { name, value, span, .. } = attribute;
        let (Some(Transfer::Move(way)), Some(moved)) = (change.transfer(), &change.moved) else {
            return self.drop_item(name, span, change);
        };
        let spelt = self.recoded(value, way).zip(self.reshaping(name, value, moved).ok());
        let Some((mut edits, reshaping)) = spelt.filter(|_| !moved.takes_blocks()) else {
            return self.leave(name, change);
        };
        let mut doubt = moved.doubt();
        if let Some((edit, own)) = reshaping {
            // Both would replace the same literal.
            if !edits.is_empty() {
                return self.leave(name, change);
            }
            (edits, doubt) = (vec![edit], doubt.or(own));
        }
        let code = vec![format!("{} = ", moved.new_name()).into(), carried(self.at.file, &value.span)];
        if way.is_in_place() {
            edits.extend(sites::new_name(self.at, name, moved));
        }
        if !edits.is_empty() || !way.is_in_place() {
            self.move_item(name, (span, code), change, edits, doubt);
        }
        self.inside(value, moved);
    }

    /// A block whose field counts as removed.
    pub(super) fn removed_block(&mut self, block: &'a Block<'a>, change: &ChangedField<'a>) {
        let Some(moved) = &change.moved else { return self.drop_item(block.name(), &block.span, change) };
        if !moved.settable().is_some_and(may_be_blocks) {
            return self.leave(block.name(), change);
        }
        let code = vec![carried(self.at.file, &block.span)];
        self.move_item(block.name(), (&block.span, code), change, self.block_renaming(block, moved), moved.doubt());
        self.body(block.content(), &moved.inner, true);
    }

    /// Takes `item` out if an answer says so, or if all that is in it goes elsewhere.
    fn drop_item(&mut self, name: &Name, item: &Span, change: &ChangedField<'a>) {
        let Some(holder) = self.frames.last().filter(|frame| !frame.is_rebuilt).map(|frame| frame.holder) else {
            return self.leave(name, change);
        };
        let child = holder.only_child(name.text).filter(|child| child.blocks().is_empty());
        let inside = child.map(Holder::attributes).unwrap_or_default();
        let transferred =
            |attribute: &Attribute| change.inner.field(attribute.name.text).filter(|it| it.transfer().is_some());
        let is_emptied = !inside.is_empty() && inside.iter().all(|attribute| transferred(attribute).is_some());
        let may_lose_values = child.is_none() && change.inner.fields.iter().any(|field| field.moved.is_some());
        if !(change.transfer().is_some() || is_emptied) || may_lose_values {
            return self.leave(name, change);
        }
        let key = format!("hcl drop {} {}", self.at.file.id.0, item.start);
        if let Some(child) = child {
            let (first_site, first_arrival) = (self.ledger.findings.sites.len(), self.arrivals.len());
            self.frames.push(Frame { is_dropped: true, ..Frame::new(child, &change.inner) });
            for attribute in inside {
                if let Some(inner) = transferred(attribute).filter(|inner| inner.moved.is_some()) {
                    self.removed_attribute(attribute, inner);
                }
            }
            self.frames.pop();
            let arrived = self.arrivals[first_arrival..].iter_mut().map(|arrival| &mut arrival.site);
            arrived
                .chain(&mut self.ledger.findings.sites[first_site..])
                .for_each(|site| site.together.push(key.clone()));
        }
        let (removal, _) = holder.take_out(self.at.file, item, Line::new());
        let site = self.transfer_site(name, change, format!("`{}` is taken out.", name.text));
        // Safe on an answer. What moves out of it first is tied to this, with its own doubt.
        self.ledger.add(site.rewrite_unless(change.doubt(), vec![removal]).together_with(key));
    }

    /// Sends `item` on its way, to be written as `code`. `edits` are those inside it.
    fn move_item(
        &mut self,
        name: &Name,
        (item, code): (&Span, Line),
        change: &ChangedField<'a>,
        mut edits: Vec<Edit>,
        doubt: Option<String>,
    ) {
        let (Some(Transfer::Move(way)), Some(moved), Some(frame)) =
            (change.transfer(), &change.moved, self.frames.last())
        else {
            return self.leave(name, change);
        };
        let how = match (way.negate, way.recodes()) {
            (true, _) => ", with the opposite value",
            (_, true) => ", with its new value",
            _ => "",
        };
        let place = if way.up > 0 { " further out" } else { "" };
        let site =
            self.transfer_site(name, change, format!("`{}` becomes `{}`{place}{how}.", name.text, spell(way, moved)));
        let destination = self.destination(way).filter(|to| {
            let is_free = !to.missing.is_empty() || !to.holder.gives(moved.new_name());
            is_free || (way.is_in_place() && name.text == moved.new_name())
        });
        let (Some(destination), Some(by_hand)) = (destination, sites::obstacle(Side::Input, self.at, name, change))
        else {
            return self.leave(name, change);
        };
        let mut lines = Vec::new();
        if !way.is_in_place() {
            let removal;
            (removal, lines) = frame.holder.take_out(self.at.file, item, code);
            edits.extend((!frame.is_dropped).then_some(removal));
            self.taken.push(item.start);
        }
        // Safe on an answer. A successor that the schemas suggest has a doubt.
        let site = site.rewrite_unless(doubt, edits);
        let (field, source) = (moved.new.unwrap_or(moved.old), Some(change.old));
        self.arrivals.push(Arrival { destination, field, source, lines, site, by_hand: by_hand.message });
    }

    /// Where `way` leads from the present holder. `None` if that is not one certain place in the source.
    fn destination(&self, way: &Move<'a>) -> Option<Destination<'a>> {
        let frames = self.frames.get(self.frames.len().checked_sub(way.up + 1)?..)?;
        let is_only_child = |pair: &[Frame<'a>]| {
            let names = pair[0].holder.attributes().into_iter().map(|it| it.name.text);
            let mut names = names.chain(pair[0].holder.blocks().into_iter().map(|it| it.name().text));
            names.any(|name| pair[0].holder.only_child(name).is_some_and(|it| it.braces() == pair[1].holder.braces()))
        };
        let is_rebuilt = !way.is_in_place() && frames.iter().any(|frame| frame.is_rebuilt);
        if is_rebuilt || frames[0].is_dropped || !frames.windows(2).all(is_only_child) {
            return None;
        }
        let (mut holder, mut object, mut missing) = (frames[0].holder, frames[0].object.value.clone(), Vec::new());
        for parent in &way.parents {
            let field = object.fields().find(|field| field.both.new.is_some_and(|new| new.name == parent.name))?;
            object = innermost(&field.value)?;
            let given = [field.name(), parent.name].into_iter().find(|name| missing.is_empty() && holder.gives(name));
            match given {
                _ if matches!(parent.field.schema.shape, Shape::Map(_)) => return None,
                None => missing.push((parent.field, object.clone())),
                Some(name) => {
                    // An object that is being rebuilt as a block takes no insertion.
                    holder = holder
                        .only_child(name)
                        .filter(|it| matches!(it, Holder::Body(_)) || !is_block(parent.field))?;
                }
            }
        }
        Some(Destination { holder, missing })
    }

    /// Gives `holder` the values that answers set, and reports what else is required now and missing.
    /// Only an object that is written out needs every key of its type.
    pub(super) fn complete(&mut self, span: &Span, holder: Holder<'a>, object: &ChangedObject<'a>, is_object: bool) {
        let is_rebuilt = self.frames.last().is_some_and(|frame| frame.is_rebuilt);
        let is_given = |names: [&str; 2]| {
            let is_renamed_to = |field: &ChangedField| field.new_name() == names[0] && holder.gives(field.name());
            names.iter().any(|name| holder.gives(name)) || object.fields.iter().any(|field| is_renamed_to(field))
        };
        for (change, new) in &object.required {
            if !is_given([&new.name, change.name()]) && (is_object || new.required) {
                self.missing.push((holder.braces().start, &new.name, sites::missing(self.at, span, change)));
            }
        }
        for (change, field, value) in &object.settings {
            let Some(lines) = setting_lines(field, value, self.at.file.indent_unit()) else { continue };
            if is_given([&field.name, change.name()]) || is_rebuilt {
                continue;
            }
            let (by_hand, destination) =
                (sites::missing(self.at, span, change), Destination { holder, missing: Vec::new() });
            // Safe on the answer.
            let site = sites::answered(self.at, span, change).rewrite_unless(change.doubt(), Vec::new());
            self.arrivals.push(Arrival { destination, field, source: None, lines, site, by_hand: by_hand.message });
        }
    }
}
