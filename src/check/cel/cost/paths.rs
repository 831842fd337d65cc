//! The paths by which the server's estimate finds a value's size in the schema.
//!
//! cel-go extends a path with Go's `append`, so two paths with one prefix can share storage, and the later one then
//! overwrites the earlier. That changes which limit a rule is charged by, and so verdicts; it is kept here.

use crate::check::cel::escaping::{is_reserved, unescape};
use crate::check::cel::shape::{Parts, Shape};

#[derive(Clone, Copy)]
pub enum Step<'a> {
    Field(&'a str),
    Content,
    Keys,
    Indices,
}

#[derive(Clone, Copy, Default)]
pub struct Path {
    storage: usize,
    length: usize,
}

pub enum Target<'a> {
    Shape(&'a Shape),
    /// A map's key, which the server takes to be empty.
    Key,
}

#[derive(Default)]
pub struct Paths<'a>(Vec<Vec<Step<'a>>>);

impl<'a> Paths<'a> {
    fn steps(&self, path: Path) -> &[Step<'a>] {
        self.0.get(path.storage).map_or(&[], |steps| &steps[..path.length])
    }

    pub fn append(&mut self, path: Path, step: Step<'a>) -> Path {
        let length = path.length + 1;
        let is_full = path.length == 0 || path.length.is_power_of_two();
        if is_full {
            let mut steps = self.steps(path).to_vec();
            steps.resize(length.next_power_of_two(), step);
            self.0.push(steps);
            return Path { storage: self.0.len() - 1, length };
        }
        self.0[path.storage][path.length] = step;
        Path { length, ..path }
    }

    /// The first step stands for `self`, whatever it is.
    pub fn follow(&self, path: Path, root: &'a Shape) -> Option<Target<'a>> {
        let (_, steps) = self.steps(path).split_first()?;
        steps.iter().try_fold(Target::Shape(root), |target, step| match (target, step) {
            (Target::Shape(shape), Step::Field(name)) => {
                // A reserved word may be written bare, but has a size only under its escaped name.
                let is_bare = is_reserved(name);
                shape.property(&unescape(name)?).filter(|_| !is_bare).map(|field| Target::Shape(field))
            }
            (Target::Shape(shape), Step::Content) => shape.content().map(|content| Target::Shape(content)),
            (Target::Shape(Shape { parts: Parts::Values(_), .. }), Step::Keys) => Some(Target::Key),
            _ => None,
        })
    }
}
