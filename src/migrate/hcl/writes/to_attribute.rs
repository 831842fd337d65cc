//! Turns the blocks of one field into an attribute.

use super::holder::Holder;
use super::writer::{Gap, Writer};
use super::{Frame, Refusal, Writes, by_field};
use crate::migrate::hcl::ast::{Block, Dynamic, Part};
use crate::migrate::hcl::changed::{ChangedField, is_block, is_mandatory_key, is_open_object};
use crate::migrate::hcl::layout::comments;
use crate::migrate::{Edit, SourceFile, Span};
use crate::schema::{Field, Shape};

/// A block, with what belongs to it in the body around it.
struct Element<'a> {
    block: &'a Block<'a>,
    /// With the comments above and behind it.
    extent: Span,
    /// Where the code or comment before that ends.
    previous_end: usize,
}

/// The end of the comments that follow `offset` on its line.
fn end_with_comments(file: &SourceFile, offset: usize, limit: usize) -> usize {
    let follows =
        |end: usize, comment: Span| if file.slice(end..comment.start).contains('\n') { end } else { comment.end };
    comments(file, offset..limit).into_iter().fold(offset, follows)
}

/// `positions` are those of the field's blocks among the items of `parent`.
fn elements<'a>(file: &SourceFile, parent: &'a Block<'a>, positions: &[usize]) -> Vec<Element<'a>> {
    let element = |&position: &usize| {
        let block = parent.items[position].block()?;
        let before = position.checked_sub(1);
        let code_end = before.map_or(parent.braces.start + 1, |before| parent.items[before].span().end);
        let next = parent.items.get(position + 1).map_or(parent.braces.end - 1, |next| next.span().start);
        let mut previous_end = end_with_comments(file, code_end, block.span.start);
        let mut start = block.span.start;
        // Between two blocks of the field every comment moves; elsewhere only those that touch the block.
        let is_between = before.is_some_and(|before| positions.binary_search(&before).is_ok());
        for comment in comments(file, previous_end..start).into_iter().rev() {
            if !is_between && file.slice(comment.end..start).matches('\n').count() > 1 {
                previous_end = comment.end;
                break;
            }
            start = comment.start;
        }
        let extent = start..end_with_comments(file, block.span.end, next);
        Some(Element { block, extent: if positions.len() == 1 { block.span.clone() } else { extent }, previous_end })
    };
    positions.iter().filter_map(element).collect()
}

/// The name as a key of an object, where a leading `for` would begin a loop.
fn key(name: &str) -> &str {
    if name == "for" { "\"for\"" } else { name }
}

impl<'a> Writes<'a, '_> {
    /// Adds to `edits` what turns the blocks at `positions` in `parent` into the attribute `new`.
    pub(super) fn convert_blocks(
        &mut self,
        parent: &'a Block<'a>,
        positions: &[usize],
        change: &ChangedField<'a>,
        new: &Field,
    ) -> Result<(), Refusal> {
        let file = self.at.file;
        let elements = elements(file, parent, positions);
        let (Some(first), name) = (elements.first(), &change.old.name) else { return Ok(()) };
        let is_list = matches!(new.schema.shape, Shape::List(_));
        let is_keyed = matches!(new.schema.shape, Shape::Map(_)) && !is_open_object(&new.schema);
        let fixed = elements.iter().filter(|element| element.block.dynamic().is_none()).count();
        let labels = |block: &Block| {
            block.labels.len() + usize::from(block.attribute("labels").is_some() && block.dynamic().is_some())
        };
        if elements.iter().any(|it| labels(it.block) != usize::from(is_keyed || it.block.dynamic().is_some()))
            || (is_keyed && fixed < elements.len())
        {
            return Err(format!("the labels of `{name}` do not say which key each block has"));
        }
        if !is_list && !is_keyed && fixed > 1 {
            return Err(format!("there are {fixed} `{name}` blocks, and the attribute holds one"));
        }
        let needs_one = !is_list && fixed < elements.len();
        if needs_one && !change.held_at_most_one() {
            self.doubt(Some(format!("`{name}` now holds one element: check that the loop never gives more.")));
        }
        if is_list && fixed == 0 {
            self.doubt(change.doubt_of_emptiness());
        }
        self.doubt(change.doubt());

        let mut writer = Writer::new(file, first.block.span.start);
        for Element { block, extent, .. } in &elements {
            let collection = block.dynamic().map(|dynamic| &dynamic.collection.span);
            writer.keep_comments(
                extent.clone(),
                &Vec::from_iter(collection.into_iter().chain([&block.content().braces])),
            );
        }
        let (indent, name) = (file.indent_at(first.block.span.start), key(&new.name));
        let (open, close) = if needs_one { ("one(", ")") } else { ("", "") };
        if elements.len() == 1 && !is_keyed {
            writer.line(indent, first.block.span.end, Gap::Never).text(format!("{name} = {open}"));
            self.element(&mut writer, first.block, change, is_list || needs_one)?;
        } else {
            let has_loop = fixed < elements.len();
            let (start, end) = if has_loop {
                ("concat(", ")")
            } else if is_keyed {
                ("{", "}")
            } else {
                ("[", "]")
            };
            let inside = format!("{indent}{}", file.indent_unit());
            writer.text(format!("{name} = {open}{start}")).pass(usize::MAX);
            for (position, Element { block, .. }) in elements.iter().enumerate() {
                writer.line(&inside, block.span.end, if position == 0 { Gap::Never } else { Gap::ByComments });
                if is_keyed {
                    writer.text(format!("\"{}\" = ", block.label(0)));
                }
                self.element(&mut writer, block, change, has_loop)?;
                writer.text(if is_keyed { "" } else { "," }).pass(block.span.end);
            }
            writer.close(&inside, indent, elements.last().map_or(0, |last| last.extent.end), end);
        }
        writer.text(close);
        self.edits.push(writer.replacing(first.extent.clone()));
        self.edits.extend(elements[1..].iter().map(|it| Edit::delete(file.id, it.previous_end..it.extent.end)));
        Ok(())
    }

    /// One block as an object, or as a list of all that it stands for.
    fn element(
        &mut self,
        writer: &mut Writer,
        block: &'a Block<'a>,
        change: &ChangedField<'a>,
        as_list: bool,
    ) -> Result<(), Refusal> {
        let depth = self.bound.len();
        writer.text(if as_list { "[" } else { "" });
        if let Some(dynamic) = block.dynamic() {
            let names = self.bind_iterator(block, &dynamic);
            let is_term = dynamic.collection.is_term();
            // The formatter writes `in(`, as it does a call.
            let gap =
                if is_term && !self.at.file.slice(dynamic.collection.span.clone()).starts_with('(') { " " } else { "" };
            writer.text(format!("for {names} in{gap}")).carry_enclosed(&dynamic.collection.span, !is_term).text(" : ");
        }
        writer.carry(&block.content().braces).text(if as_list { "]" } else { "" });
        let frame = Frame::new(Holder::Body(block.content()), &change.inner);
        let converted = self.within(frame, |writes| writes.convert_body(block.content(), change));
        self.bound.truncate(depth);
        converted
    }

    /// Chooses the loop's variables, and puts them where the iterator is used.
    fn bind_iterator(&mut self, block: &Block, dynamic: &Dynamic) -> String {
        let (uses, uses_key) = (dynamic.uses(), dynamic.uses_key());
        let is_taken = |name: &str| dynamic.content.mentions(name);
        let key = uses_key.then(|| self.fresh_name(&["key", &format!("{}_key", dynamic.iterator)], is_taken));
        let value = match block.attribute("iterator") {
            Some(_) if !self.bound.iter().any(|name| name == dynamic.iterator) => dynamic.iterator.to_owned(),
            _ if uses.iter().all(|(_, part)| *part == Part::Key) => self.fresh_name(&["_", "unused"], is_taken),
            _ => self.fresh_name(
                &[if uses_key { "value" } else { "item" }, &format!("{}_value", dynamic.iterator)],
                is_taken,
            ),
        };
        let key = key.unwrap_or_default();
        for (span, part) in uses {
            let text = match part {
                Part::Key => key.clone(),
                Part::Value => value.clone(),
                Part::Both => format!("({{ key = {key}, value = {value} }})"),
            };
            self.edits.push(Edit::replace(self.at.file.id, span, text));
        }
        if uses_key { format!("{key}, {value}") } else { value }
    }

    /// Makes the body of a block the inside of an object.
    fn convert_body(&mut self, body: &'a Block<'a>, change: &ChangedField<'a>) -> Result<(), Refusal> {
        let object = &change.inner;
        for attribute in body.attributes() {
            if attribute.name.text == "for" {
                self.edits.push(Edit::replace(self.at.file.id, attribute.name.span.clone(), key("for")));
            }
            self.member(attribute, object);
        }
        for (name, positions) in by_field(body) {
            match object.field(name).and_then(|inner| Some((inner, inner.settable()?))) {
                Some((inner, new)) => self.convert_blocks(body, &positions, inner, new)?,
                None => return Err(format!("the block `{name}` inside it has no place in the new schema")),
            }
        }
        self.complete(&body.kind.span, Holder::Body(body), object, false);
        let is_missing = |field: &&Field| {
            is_mandatory_key(field) && !body.sets(object.field(&field.name).map_or(&field.name, |it| &it.old.name))
        };
        let absent = |field: &Field| {
            let was_blocks = object.field(&field.name).is_some_and(|it| is_block(it.old));
            let is_list = matches!(field.schema.shape, Shape::List(_));
            format!("{} = {}", key(&field.name), if was_blocks && is_list { "[]" } else { "null" })
        };
        self.append_members(body, &object.new.fields().iter().filter(is_missing).map(absent).collect::<Vec<_>>());
        Ok(())
    }

    fn append_members(&mut self, body: &Block, members: &[String]) {
        let (file, brace) = (self.at.file, body.braces.end - 1);
        let before = file.slice(body.braces.start..brace);
        let edit = match body.items.last() {
            _ if members.is_empty() => return,
            _ if before.trim_end_matches([' ', '\t']).ends_with('\n') => {
                let line = |member| format!("{}{member}\n{}", file.indent_unit(), file.indent_at(brace));
                Edit::wrap(file.id, brace..brace + 1, members.iter().map(line).collect::<String>(), "")
            }
            Some(last) => Edit::insert(file.id, last.span().end, format!(", {}", members.join(", "))),
            None => Edit::replace(
                file.id,
                body.braces.start + before.trim_end().len()..brace + 1,
                format!(" {} }}", members.join(", ")),
            ),
        };
        self.edits.push(edit);
    }
}
