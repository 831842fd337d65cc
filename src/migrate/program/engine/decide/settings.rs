//! A provider's settings that a program reads by their key: `new pulumi.Config("acme").getObject("assumeRole")`.

use super::{Decider, Fix};
use crate::migrate::Edit;
use crate::migrate::change;
use crate::migrate::program::engine::flow::{Base, Origin};
use crate::migrate::program::engine::surface::{Naming, ShapeId};
use crate::migrate::program::model::{Builtin, Kind, NodeId};

impl Decider<'_> {
    pub(super) fn check_setting(&mut self, call: NodeId, callee: NodeId) {
        let program = self.program;
        let builtin = self.library_at(callee).and_then(|path| program.adapter.builtin(&path));
        if !matches!(builtin, Some(Builtin::Setting { .. })) {
            return;
        }
        let given = program.arguments(call).iter().flat_map(|&argument| self.flow.values(argument).to_vec());
        let literals =
            given.filter_map(|value| if let Origin::Literal(node) = value.origin { Some(node) } else { None });
        let Some((literal, written)) = literals.into_iter().find_map(|node| Some((node, program.key(node)?))) else {
            return;
        };
        let (settings, key) = match written.split_once(':') {
            Some((namespace, key)) => (self.flow.surface.settings(namespace), key),
            None => (self.settings_read_by(callee), written),
        };
        let Some((id, naming)) = settings.and_then(|settings| self.flow.surface.find(settings, key)) else { return };
        let (field, why) = (self.flow.surface.change(id).clone(), "This reads a setting of the provider by its key.");
        let site = |message: String| self.property_site(call, id, message).because(why);
        let site = match (field.kind(), field.both.renamed_to()) {
            _ if naming == Naming::New => return,
            (Some(change::Kind::Removed), _) => site(field.removal(key)),
            (Some(change::Kind::Renamed), Some(new)) if program.parent(literal) == Some(call) => {
                let Some(extent) = program.key_extent(literal) else { return };
                let edit = Edit::replace(program.file(call).id, extent.span().end - key.len()..extent.span().end, new);
                self.fixed(site(format!("Reads `{new}`.")), Fix { edits: vec![edit], ..Fix::default() }, id)
            }
            (Some(_), _) => {
                site(format!("The stack holds `{key}` in its new form. Adapt this read and its uses by hand."))
            }
            (None, _) => {
                let Some(shape) = self.flow.surface.property(id).shape else { return };
                return self.unfollowed(call, shape, &format!("The setting `{key}` is read without the SDK's type"));
            }
        };
        self.sites.push(site);
    }

    /// The settings of the provider whose namespace the receiver of the getter `callee` was made for.
    fn settings_read_by(&self, callee: NodeId) -> Option<ShapeId> {
        let Kind::Member { object, .. } = *self.program.kind(callee) else { return None };
        self.flow.values(object).iter().find_map(|value| match self.flow.declared(value.ty?).base {
            Base::Sdk(settings) => Some(settings),
            _ => None,
        })
    }
}
