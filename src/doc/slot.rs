//! One node of a document in twelve bytes. A large dump has two million of them.

use super::{Kind, Span, Style};

/// Offsets and links stay below `MAX_BYTES`, which leaves the top three bits of each word for something else.
const BITS: u32 = super::MAX_BYTES.ilog2();
const LOW: u32 = (1 << BITS) - 1;

pub(super) const VERBATIM: u32 = LOW;
pub(super) const JSON_ESCAPED: u32 = LOW - 1;

/// Slots stand in document order, a map's keys and values alternating.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    start_and_kind: u32,
    end_and_style: u32,
    link_and_flags: u32,
}

fn pack(low: u32, high: u32) -> u32 {
    low & LOW | high << BITS
}

impl Slot {
    pub fn new(span: Span, kind: Kind, style: Style, link: u32, has_key: bool, has_anchor: bool) -> Self {
        Self {
            start_and_kind: pack(span.start as u32, kind as u32),
            end_and_style: pack(span.end as u32, style as u32),
            link_and_flags: pack(link, u32::from(has_key) | u32::from(has_anchor) << 1),
        }
    }

    /// Ends a collection at the offset `end`, before the slot `next`.
    pub fn close(&mut self, end: usize, next: usize) {
        self.end_and_style = pack(end as u32, self.end_and_style >> BITS);
        self.link_and_flags = pack(next as u32, self.link_and_flags >> BITS);
    }

    pub fn span(self) -> Span {
        (self.start_and_kind & LOW) as usize..(self.end_and_style & LOW) as usize
    }

    /// A collection: the slot after its last descendant. An alias: its target.
    /// A scalar: `VERBATIM`, `JSON_ESCAPED`, or an index into `Tree::decoded`.
    pub fn link(self) -> u32 {
        self.link_and_flags & LOW
    }

    pub fn kind(self) -> Kind {
        match self.start_and_kind >> BITS {
            0 => Kind::Null,
            1 => Kind::Bool,
            2 => Kind::Integer,
            3 => Kind::Float,
            4 => Kind::String,
            5 => Kind::List,
            _ => Kind::Map,
        }
    }

    pub fn style(self) -> Style {
        match self.end_and_style >> BITS {
            0 => Style::Plain,
            1 => Style::Quoted,
            2 => Style::Block,
            3 => Style::Flow,
            _ => Style::Alias,
        }
    }

    pub fn has_key(self) -> bool {
        self.link_and_flags >> BITS & 1 != 0
    }

    pub fn has_anchor(self) -> bool {
        self.link_and_flags >> BITS & 2 != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doc::MAX_BYTES;

    #[test]
    fn a_slot_keeps_every_part_at_the_end_of_the_largest_text() {
        let span = MAX_BYTES - 2..MAX_BYTES - 1;
        for kind in [Kind::Null, Kind::Bool, Kind::Integer, Kind::Float, Kind::String, Kind::List, Kind::Map] {
            for style in [Style::Plain, Style::Quoted, Style::Block, Style::Flow, Style::Alias] {
                for flags in [(false, false), (false, true), (true, false), (true, true)] {
                    let mut slot = Slot::new(span.start..span.start, kind, style, VERBATIM, flags.0, flags.1);
                    assert_eq!(slot.link(), VERBATIM);
                    slot.close(span.end, 7);
                    let parts =
                        (slot.span(), slot.link(), slot.kind(), slot.style(), (slot.has_key(), slot.has_anchor()));
                    assert_eq!(parts, (span.clone(), 7, kind, style, flags));
                }
            }
        }
    }
}
