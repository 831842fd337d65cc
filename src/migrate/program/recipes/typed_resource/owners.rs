//! Finds the resources that an expression may hold, also through lists and loops.

use crate::migrate::program::model::{Kind, Method, NodeId};
use crate::migrate::program::recipes::trace::{Origins, Trace};

/// Lists within lists are followed this far.
const MOST_LEVELS: usize = 4;

/// As `Trace::origins`, but an element of a list stands for all that the list holds.
pub fn of(trace: &Trace, node: NodeId) -> Origins {
    let mut origins = trace.origins(node);
    for _ in 0..MOST_LEVELS {
        for end in std::mem::take(&mut origins.ends) {
            match list_around(trace, end) {
                Some(list) => add_elements(trace, list, &mut origins),
                None => origins.ends.push(end),
            }
        }
        origins.ends.sort_unstable();
        origins.ends.dedup();
    }
    origins
}

/// The list that `node` is an element of: by index, as a loop's variable, or as the parameter of a callback.
fn list_around(trace: &Trace, node: NodeId) -> Option<NodeId> {
    let program = trace.program;
    if let Kind::Index { object, .. } = program.kind(node) {
        return Some(*object).filter(|_| program.key(node).is_none());
    }
    let [target] = trace.targets(node)[..] else { return None };
    let holder = program.parent(target)?;
    match program.kind(holder) {
        Kind::Each { over, .. } => Some(*over),
        Kind::Parameter(_) => {
            let callback = program.parent(holder)?;
            let (list, method) = method_of(trace, program.parent(callback)?)?;
            let is_element = program.function(callback)?.parameters.first() == Some(&holder);
            (is_element && method.visits_elements()).then_some(list)
        }
        _ => None,
    }
}

fn method_of(trace: &Trace, call: NodeId) -> Option<(NodeId, Method)> {
    let Kind::Call { callee, .. } = trace.program.kind(call) else { return None };
    let Kind::Member { object, .. } = trace.program.kind(*callee) else { return None };
    Some((*object, trace.program.method(*callee)?))
}

fn add_elements(trace: &Trace, list: NodeId, origins: &mut Origins) {
    let (program, elements) = (trace.program, trace.elements(list));
    origins.trail.extend(elements.trail);
    for end in elements.ends {
        let made = match (program.kind(end), method_of(trace, end), program.arguments(end)) {
            (Kind::Comprehension { element, .. }, ..) => vec![*element],
            (_, Some((_, Method::Map)), &[callback]) if program.function(callback).is_some() => {
                trace.program.returned(callback)
            }
            _ => vec![end],
        };
        origins.ends.extend(made.into_iter().flat_map(|value| trace.origins(value).ends));
    }
}
