//! What a rule costs: at most, judged from the schema, and in fact, on a value.

pub mod actual;
pub mod budget;
mod calls;
mod estimate;
mod paths;

/// Rounds as the server does, in floating point.
fn scaled(size: u64, factor: f64) -> u64 {
    (size as f64 * factor).ceil() as u64
}

/// Of reading a string once.
fn traversal(size: u64) -> u64 {
    scaled(size, 0.1)
}

/// Of a call of the list extension that makes a list in so many steps.
fn list_cost(steps: u64) -> u64 {
    steps.saturating_add(11)
}

fn match_cost(text: u64, pattern: u64) -> u64 {
    traversal(text.saturating_add(1)).saturating_mul(scaled(pattern, 0.25))
}
