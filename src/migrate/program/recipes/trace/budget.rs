//! Bounds the work of following. A look-up asks for others, as a member asks for its object.

use std::cell::Cell;

/// How many look-ups may wait for each other.
const MAX_DEPTH: usize = 40;
/// How many look-ups the outermost may cause: at first, and once the program has had its share.
const AT_FIRST: usize = 5_000;
const LATER: usize = 30;
const SHARE: usize = 50_000;

#[derive(Default)]
pub struct Budget {
    depth: Cell<usize>,
    /// What the outermost look-up may still cause.
    left: Cell<usize>,
    caused: Cell<usize>,
    was_exceeded: Cell<bool>,
}

impl Budget {
    /// Runs `look_up`, unless it is past the bound. What it found before reaching that may be only a part, and is dropped.
    pub fn within<T>(&self, look_up: impl FnOnce() -> T) -> Option<T> {
        let depth = self.depth.get();
        self.left.set(match depth {
            0 if self.caused.get() < SHARE => AT_FIRST,
            0 => LATER,
            MAX_DEPTH.. => 0,
            _ => self.left.get().saturating_sub(1),
        });
        self.caused.set(self.caused.get() + usize::from(depth > 0));
        self.depth.set(depth + 1);
        let found = (!self.is_spent()).then(look_up).filter(|_| !self.is_spent());
        self.depth.set(depth);
        self.was_exceeded.set(self.was_exceeded.get() || found.is_none());
        found
    }

    /// Whether the look-up under way is past the bound.
    pub fn is_spent(&self) -> bool {
        self.depth.get() > 0 && self.left.get() == 0
    }

    /// Whether any look-up was. A search for the uses of a member may then have missed some.
    pub fn was_exceeded(&self) -> bool {
        self.was_exceeded.get()
    }
}
