//! Turns an attribute into the blocks that its value stands for.

use super::holder::Holder;
use super::outline::Outline;
use super::writer::{Gap, Writer};
use super::{Frame, Refusal, Writes};
use crate::migrate::Edit;
use crate::migrate::hcl::ast::{Attribute, Block, Expr, For, Kind};
use crate::migrate::hcl::changed::{ChangedField, ChangedObject, Impact, is_open_object};
use crate::schema::{Field, Shape};

/// The blocks of one field that are being written.
struct Target<'t, 'a> {
    change: &'t ChangedField<'a>,
    indent: &'t str,
    /// Before the next block.
    gap: Gap,
    /// How many are certain to be there.
    count: i64,
}

fn is_list(field: &Field) -> bool {
    matches!(field.schema.shape, Shape::List(_))
}

impl<'a> Writes<'a, '_> {
    /// Adds to `edits` what replaces `attribute`, which is in `parent`, by blocks.
    pub(super) fn convert_attribute(
        &mut self,
        parent: &Block,
        attribute: &'a Attribute<'a>,
        change: &ChangedField<'a>,
    ) -> Result<(), Refusal> {
        let file = self.at.file;
        let outer = file.indent_at(attribute.span.start);
        // A block on one line holds no blocks.
        let is_inline = file.line(parent.braces.start) == file.line(attribute.span.start);
        let mut span = if is_inline { parent.braces.clone() } else { attribute.span.clone() };
        let indent = format!("{outer}{}", if is_inline { file.indent_unit() } else { "" });
        let mut writer = Writer::new(file, span.start);
        writer.keep_comments(span.clone(), &[]);
        if is_inline {
            writer.text("{");
        }
        self.blocks_for(&mut writer, &attribute.value, change, &indent, Gap::Never)?;
        if is_inline {
            writer.close(&indent, outer, span.end, "}");
        } else {
            writer.comments_before(&indent, span.end, Gap::ByComments);
        }
        if writer.is_empty() && file.line_span(span.end).end == span.end {
            span.start = file.slice(0..span.start).trim_end().len();
        }
        self.edits.push(writer.replacing(span));
        Ok(())
    }

    fn blocks_for(
        &mut self,
        writer: &mut Writer,
        value: &'a Expr<'a>,
        change: &ChangedField<'a>,
        indent: &str,
        gap: Gap,
    ) -> Result<(), Refusal> {
        let name = &change.old.name;
        if matches!(change.old.schema.shape, Shape::Map(_)) && !is_open_object(&change.old.schema) {
            return Err(format!("each key of `{name}` has to become the label of a block"));
        }
        self.doubt(change.doubt());
        let mut target = Target { change, indent, gap, count: 0 };
        self.blocks_of(writer, value, is_list(change.old), &mut target)?;
        if is_list(change.old) && target.count == 0 && !value.is_null() {
            self.doubt(change.doubt_of_absence());
        }
        match change.most_blocks() {
            Some(most) if target.count > most => {
                Err(format!("`{name}` has {} elements, and now takes {most}", target.count))
            }
            _ => Ok(()),
        }
    }

    /// `value` is a list of objects if `many`, and else one object or null.
    fn blocks_of(
        &mut self,
        writer: &mut Writer,
        value: &'a Expr<'a>,
        many: bool,
        target: &mut Target<'_, 'a>,
    ) -> Result<(), Refusal> {
        let is_plain =
            |arguments: &[Expr]| !arguments.iter().any(|argument| matches!(argument.kind, Kind::Expanded(_)));
        match (&value.bare().kind, value.members()) {
            (Kind::Null, _) => Ok(()),
            (_, Some(_)) if !many => {
                target.count += 1;
                let gap = std::mem::replace(&mut target.gap, Gap::Always);
                writer.line(target.indent, value.bare().span.start, gap).text(target.change.new_name());
                self.block_body(writer, value.bare(), target.change, target.indent)
            }
            (Kind::Tuple(elements), _) if many => {
                elements.iter().try_for_each(|it| self.blocks_of(writer, it, false, target))
            }
            (Kind::Call("concat", lists), _) if many && is_plain(lists) => {
                lists.iter().try_for_each(|list| self.blocks_of(writer, list, true, target))
            }
            (Kind::Call("one", list), _) if !many && list.len() == 1 && is_plain(list) => {
                self.blocks_of(writer, &list[0], true, target)
            }
            (Kind::For(each), _)
                if many && each.key.is_none() && each.condition.is_none() && each.value.members().is_some() =>
            {
                self.loop_block(writer, value, each, target)
            }
            _ => self.copying_block(writer, value, many, target),
        }
    }

    /// From the opening brace on, for an `object` that is written out.
    fn block_body(
        &mut self,
        writer: &mut Writer,
        object: &'a Expr<'a>,
        change: &ChangedField<'a>,
        indent: &str,
    ) -> Result<(), Refusal> {
        let frame = Frame { is_rebuilt: true, ..Frame::new(Holder::Object(object), &change.inner) };
        self.within(frame, |writes| writes.block_items(writer, object, change, indent))
    }

    fn block_items(
        &mut self,
        writer: &mut Writer,
        object: &'a Expr<'a>,
        change: &ChangedField<'a>,
        indent: &str,
    ) -> Result<(), Refusal> {
        let inside = format!("{indent}{}", self.at.file.indent_unit());
        writer.text(" {").pass(object.span.start + 1);
        for (position, member) in object.members().unwrap_or_default().iter().enumerate() {
            let (name, gap) = (member.name.text, if position == 0 { Gap::Never } else { Gap::AsWritten });
            if change.inner.value.lost_key(name).is_some()
                || !name.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '-'))
            {
                return Err(format!("the block has no argument `{name}`"));
            }
            match change.inner.field(name).filter(|inner| inner.takes_blocks()) {
                Some(inner) => {
                    writer.comments_before(&inside, member.span.start, gap);
                    self.blocks_for(writer, &member.value, inner, &inside, gap)?;
                }
                None => {
                    writer
                        .line(&inside, member.span.start, gap)
                        .carry(&member.name.span)
                        .text(" = ")
                        .carry(&member.value.span);
                    self.member(member, &change.inner);
                }
            }
        }
        self.complete(&object.span, Holder::Object(object), &change.inner, false);
        writer.close(&inside, indent, object.span.end, "}");
        Ok(())
    }

    /// Writes up to `for_each = `, and returns the name of the iterator.
    fn open_dynamic(&mut self, writer: &mut Writer, value: &Expr, target: &mut Target<'_, 'a>, inside: &str) -> String {
        let name = target.change.new_name();
        if target.change.most_blocks().is_some() && !target.change.held_at_most_one() {
            self.doubt(Some(format!("`{name}` now has a limit on its elements: check that the value keeps to it.")));
        }
        let iterator = self.fresh_name(&[name, &format!("{name}_item")], |name| value.mentions(name));
        let gap = std::mem::replace(&mut target.gap, Gap::Always);
        writer.line(target.indent, value.span.start, gap).text(format!("dynamic \"{name}\" {{"));
        if iterator != name {
            writer.line(inside, 0, Gap::Never).text(format!("iterator = {iterator}"));
        }
        writer.line(inside, 0, Gap::Never).text("for_each = ");
        iterator
    }

    /// A `for` expression that writes out its objects becomes the same loop as a `dynamic` block.
    fn loop_block(
        &mut self,
        writer: &mut Writer,
        whole: &Expr,
        each: &'a For<'a>,
        target: &mut Target<'_, 'a>,
    ) -> Result<(), Refusal> {
        let (inside, depth) = (format!("{}{}", target.indent, self.at.file.indent_unit()), self.bound.len());
        let iterator = self.open_dynamic(writer, &each.value, target, &inside);
        for (variable, part) in each.key_name.map(|name| (name, "key")).into_iter().chain([(each.value_name, "value")])
        {
            each.value.visit_unshadowed(variable, &mut |expr| {
                if matches!(expr.kind, Kind::Variable(name) if name == variable) {
                    self.edits.push(Edit::replace(self.at.file.id, expr.span.clone(), format!("{iterator}.{part}")));
                }
                true
            });
        }
        let object = each.value.bare();
        writer.carry_value(&each.collection).line(&inside, object.span.start, Gap::Never).text("content");
        self.block_body(writer, object, target.change, &inside)?;
        writer.close(&inside, target.indent, whole.span.end, "}");
        self.bound.truncate(depth);
        Ok(())
    }

    /// Any other value stays as it is, and a `dynamic` block copies each field out of it.
    fn copying_block(
        &mut self,
        writer: &mut Writer,
        value: &'a Expr<'a>,
        many: bool,
        target: &mut Target<'_, 'a>,
    ) -> Result<(), Refusal> {
        let (inside, depth) = (format!("{}{}", target.indent, self.at.file.indent_unit()), self.bound.len());
        let outline = Outline::of(value, self.module);
        if outline.keys.is_none() && target.change.inner.value.closes() {
            self.doubt(Some(format!("Check that `{}` has no other keys than those copied.", target.change.old.name)));
        }
        let iterator = self.open_dynamic(writer, value, target, &inside);
        match (many, outline.nullable) {
            (true, true) => writer.text("coalesce(").carry(&value.span).text(", [])"),
            (true, false) => writer.carry_value(value),
            (false, _) => writer.carry_enclosed(&value.span, !value.takes_a_step()).text("[*]"),
        };
        self.copy_fields(writer, &iterator, &target.change.inner, outline.keys.as_deref(), &inside)?;
        writer.line(target.indent, 0, Gap::Never).text("}");
        self.bound.truncate(depth);
        Ok(())
    }

    /// The `content` of a `dynamic` block whose elements have `keys`, or if those are unknown, any of the old fields.
    fn copy_fields(
        &mut self,
        writer: &mut Writer,
        iterator: &str,
        object: &ChangedObject<'a>,
        keys: Option<&[&'a str]>,
        indent: &str,
    ) -> Result<(), Refusal> {
        let inside = format!("{indent}{}", self.at.file.indent_unit());
        let known = if object.value.closes() { object.new } else { object.old };
        if let Some(key) = keys.into_iter().flatten().find(|key| object.value.lost_key(key).is_some()) {
            return Err(format!("the block has no argument `{key}`"));
        }
        let is_given =
            |field: &&Field| field.side.is_input() && keys.is_none_or(|keys| keys.contains(&field.name.as_str()));
        let (mut attributes, mut blocks) = (Vec::new(), Vec::new());
        for field in known.fields().iter().filter(is_given) {
            match object.field(&field.name) {
                Some(inner) if inner.takes_blocks() => blocks.push(inner),
                Some(inner)
                    if inner.settable().is_none()
                        || inner.inner.impact >= Impact::Removal
                        || inner.form.is_reshaped() =>
                {
                    return Err(format!(
                        "the value is not written out here, and `{}` inside it changed too",
                        field.name
                    ));
                }
                _ => attributes.push(field),
            }
        }
        writer.line(indent, 0, Gap::Never).text("content {");
        for field in attributes {
            let change = object.field(&field.name);
            self.doubt(change.and_then(|change| change.doubt()));
            let name = change.map_or(&*field.name, |change| change.new_name());
            let read = format!("{iterator}.value.{}", field.name);
            let read = if keys.is_some() || field.required { read } else { format!("try({read}, null)") };
            writer.line(&inside, 0, Gap::Never).text(format!("{name} = {read}"));
        }
        for inner in blocks {
            self.doubt(inner.doubt().or(inner.doubt_of_absence().filter(|_| is_list(inner.old))));
            let (name, deeper) = (inner.new_name(), format!("{inside}{}", self.at.file.indent_unit()));
            writer.line(&inside, 0, Gap::Never).text(format!("dynamic \"{name}\" {{"));
            writer
                .line(&deeper, 0, Gap::Never)
                .text(format!("for_each = try({iterator}.value.{}[*], [])", inner.old.name));
            self.copy_fields(writer, name, &inner.inner, None, &deeper)?;
            writer.line(&inside, 0, Gap::Never).text("}");
        }
        writer.line(indent, 0, Gap::Never).text("}");
        Ok(())
    }
}
