//! A block's body or an object that is written out, as something to take items from and to add items to.

use crate::migrate::hcl::ast::{Attribute, Block, Expr, Item, Kind};
use crate::migrate::hcl::layout::{comments, end_of_line};
use crate::migrate::{Edit, Piece, SourceFile, Span};

#[derive(Clone, Copy)]
pub enum Holder<'a> {
    Body(&'a Block<'a>),
    /// Without parentheses, and with no computed key.
    Object(&'a Expr<'a>),
}

/// A line of code without its indentation. Code that is carried along is shifted to the left margin.
pub type Line = Vec<Piece>;

/// `span`, to stand in a [`Line`].
pub fn carried(file: &SourceFile, span: &Span) -> Piece {
    Piece::shifted(span.clone(), -file.indent_at(span.start).len().cast_signed())
}

pub fn indented(line: Line, indent: &str) -> Line {
    let shift = |piece| match piece {
        Piece::Source { span, shift } => Piece::shifted(span, shift + indent.len().cast_signed()),
        text => text,
    };
    [indent.into()].into_iter().chain(line.into_iter().map(shift)).collect()
}

impl<'a> Holder<'a> {
    pub fn braces(self) -> Span {
        match self {
            Holder::Body(block) => block.braces.clone(),
            Holder::Object(object) => object.span.clone(),
        }
    }

    pub fn attributes(self) -> Vec<&'a Attribute<'a>> {
        match self {
            Holder::Body(block) => block.attributes().collect(),
            Holder::Object(object) => object.members().unwrap_or_default().iter().collect(),
        }
    }

    pub fn blocks(self) -> Vec<&'a Block<'a>> {
        match self {
            Holder::Body(block) => block.blocks().collect(),
            Holder::Object(_) => Vec::new(),
        }
    }

    fn items(self) -> Vec<Span> {
        match self {
            Holder::Body(block) => block.items.iter().map(Item::span).collect(),
            Holder::Object(_) => self.attributes().iter().map(|member| member.span.clone()).collect(),
        }
    }

    pub fn gives(self, name: &str) -> bool {
        match self {
            Holder::Body(block) => block.sets(name),
            Holder::Object(object) => object.member(name).is_some(),
        }
    }

    /// The object that it gives the field `name`, if that is one, written out, and there under no condition.
    pub fn only_child(self, name: &str) -> Option<Holder<'a>> {
        if let [block] = Vec::from_iter(self.blocks().into_iter().filter(|it| it.name().text == name)).as_slice() {
            return block.labels.is_empty().then_some(Holder::Body(block));
        }
        let value = self.attributes().into_iter().find(|it| it.name.text == name)?.value.bare();
        let object = match &value.kind {
            Kind::Tuple(elements) if elements.len() == 1 => elements[0].bare(),
            _ => value,
        };
        object.members().map(|_| Holder::Object(object))
    }

    /// The comments on the lines just above `item`, and those behind it.
    fn comments_of(self, file: &SourceFile, item: &Span) -> [Vec<Span>; 2] {
        let previous = self.items().iter().map(|it| it.end).filter(|&end| end <= item.start).max();
        let (mut above, mut line) = (Vec::new(), file.line(item.start));
        for comment in comments(file, previous.unwrap_or(self.braces().start + 1)..item.start).into_iter().rev() {
            if file.line(comment.end) + 1 != line || !begins_line(file, comment.start) {
                break;
            }
            line = file.line(comment.start);
            above.insert(0, comment);
        }
        let behind = if ends_line(file, item.end) { item.end..end_of_line(file, item.end) } else { item.end..item.end };
        [above, comments(file, behind)]
    }

    /// Takes `item` out with its comments. The lines have those, around `code`.
    pub fn take_out(self, file: &SourceFile, item: &Span, mut code: Line) -> (Edit, Vec<Line>) {
        let [above, behind] = self.comments_of(file, item);
        code.extend(behind.iter().flat_map(|comment| [" ".into(), comment.clone().into()]));
        let start = above.first().map_or(item.start, |comment| comment.start);
        let span = if begins_line(file, item.start) && ends_line(file, item.end) {
            file.line_span(file.line_span(start).start - 1).end..end_of_line(file, item.end)
        } else {
            let rest = &file.text[item.end..];
            let after_comma =
                rest.trim_start_matches(' ').strip_prefix(',').map_or(rest, |it| it.trim_start_matches(' '));
            start..behind.last().map_or(file.text.len() - after_comma.len(), |comment| comment.end)
        };
        (Edit::delete(file.id, span), above.into_iter().map(|comment| vec![comment.into()]).chain([code]).collect())
    }

    /// Adds `lines` after the attributes that have not been `taken` out. A holder on one line is opened for them.
    pub fn add(self, file: &SourceFile, lines: Vec<Line>, is_block: bool, taken: &[usize]) -> Vec<Edit> {
        let (braces, items) = (self.braces(), self.items());
        let (outer, closing) = (file.indent_at(braces.start), braces.end - 1);
        let crowded_first = items.first().filter(|first| !begins_line(file, first.start));
        let inside = match items.first() {
            Some(first) if crowded_first.is_none() => file.indent_at(first.start).to_owned(),
            _ => format!("{outer}{}", file.indent_unit()),
        };
        let mut pieces: Vec<Piece> =
            lines.into_iter().flat_map(|line| [vec!["\n".into()], indented(line, &inside)]).flatten().collect();
        let is_closed_alone = begins_line(file, closing);
        let last = self.attributes().into_iter().rfind(|it| !taken.contains(&it.span.start));
        if let Some(last) = last.filter(|last| ends_line(file, last.span.end) && crowded_first.is_none()) {
            pieces.splice(0..0, is_block.then(|| "\n".into()));
            let end = end_of_line(file, last.span.end);
            return vec![Edit::new(file.id, end..end, pieces)];
        }
        let opening = braces.start..braces.start + 1;
        let crowded_first = crowded_first.filter(|_| items.iter().any(|item| !taken.contains(&item.start)));
        let mut edits = vec![Edit::new(file.id, opening.clone(), [vec![opening.into()], pieces].concat())];
        let blanks_before = |offset: usize| file.text[..offset].trim_end_matches(' ').len()..offset;
        edits.extend(
            crowded_first.map(|first| Edit::replace(file.id, blanks_before(first.start), format!("\n{inside}"))),
        );
        edits.extend((!is_closed_alone).then(|| Edit::replace(file.id, blanks_before(closing), format!("\n{outer}"))));
        edits
    }
}

fn begins_line(file: &SourceFile, offset: usize) -> bool {
    file.line_span(offset).start + file.indent_at(offset).len() == offset
}

/// Whether only a comma and comments follow `offset` on its line.
fn ends_line(file: &SourceFile, offset: usize) -> bool {
    let end = end_of_line(file, offset);
    let mut from = offset;
    comments(file, offset..end).into_iter().chain(std::iter::once(end..end)).all(|comment| {
        let between = file.slice(std::mem::replace(&mut from, comment.end)..comment.start);
        between.trim_matches([' ', '\t', ',']).is_empty()
    })
}
