//! Functions that take their inputs by position, where the positions change.

use super::Decider;
use crate::migrate::change::Kind;
use crate::migrate::program::engine::surface::ShapeId;
use crate::migrate::program::model::{self, NodeId};
use crate::migrate::{Edit, Safety};

impl Decider<'_> {
    /// `call` calls the function whose inputs are `shape`.
    pub(super) fn check_signature(&mut self, call: NodeId, shape: ShapeId) {
        let (program, change) = (self.program, self.flow.surface.shape(shape).change.clone());
        let given: Vec<NodeId> = program.positional(call).skip(program.conventions.arguments_position).collect();
        let [old, new] = [change.pair.old, change.pair.new].map(|place| place.entry.positional_inputs());
        // For each argument, the position of its parameter now.
        let new_position = |name: &&str| {
            let name = change.field(name)?.both.new?.name;
            new.iter().position(|it| *it == name)
        };
        let targets: Vec<Option<usize>> = old.iter().take(given.len()).map(new_position).collect();
        let stays = old.is_empty() == new.is_empty() && (0..).zip(&targets).all(|(from, &to)| to == Some(from));
        // What follows the inputs are options, whose position depends on how many inputs there are.
        let moves_options = given.len() > old.len() && old.len() != new.len();
        if given.is_empty() || (stays && !moves_options) || self.is_marked(call) {
            return;
        }
        let wanted =
            if new.is_empty() { "one object of arguments".to_owned() } else { format!("({})", new.join(", ")) };
        let site = |advice: &str| {
            let message = format!("It takes {wanted} now. {advice}");
            self.site(call, Kind::Signature.recipe(), change.cause_of(Kind::Signature), message)
                .because(format!("This calls {} with arguments by position.", change.title()))
        };
        let edits =
            self.reordered(&given[..targets.len()], &targets).zip(self.mark(call).ok()).map(|(a, b)| vec![a, b]);
        self.sites.push(match edits.filter(|_| !moves_options) {
            Some(edits) => site("Check that the call was written for the old order.").rewrite(Safety::Review, edits),
            None => site("Give the arguments so by hand, then dismiss this with a comment `schemaview: ignore`."),
        });
    }

    /// Puts each of `arguments` at its place in `targets`. `None` unless they only change places among themselves.
    fn reordered(&self, arguments: &[NodeId], targets: &[Option<usize>]) -> Option<Edit> {
        let (program, mut pieces) = (self.program, Vec::new());
        for (place, &old) in arguments.iter().enumerate() {
            let new = arguments[targets.iter().position(|&target| target == Some(place))?];
            if matches!(program.kind(new), model::Kind::Spread(_)) {
                return None;
            }
            pieces.push(program.span(new).into());
            pieces
                .extend(arguments.get(place + 1).map(|&next| (program.span(old).end..program.span(next).start).into()));
        }
        let (&first, &last) = arguments.first().zip(arguments.last())?;
        Some(Edit::new(program.file(first).id, program.span(first).start..program.span(last).end, pieces))
    }
}
