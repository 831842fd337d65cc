//! Functions and methods.

use super::TypeScript;
use crate::emit::calls::{Call, Parameter, Returns};
use crate::emit::context::Field;
use crate::emit::text::joined;
use crate::emit::writer::Writer;
use crate::projection::DefId;
use crate::projection::casing::{pascal, starting_with_letter};
use crate::schema::Side;

impl<'c> TypeScript<'c> {
    pub(super) fn functions(&self, w: &mut Writer, call: &Call<'_>) {
        let cx = self.0;
        let single = if matches!(call.returns, Returns::Single(_)) { "Single" } else { "" };
        let promise = cx.builtin(call.id, "globalThis.", "Promise");
        for (suffix, wrapper) in [("", &*promise), ("Output", "pulumi.Output")] {
            let (mut parameters, values) = self.parameters(call, suffix == "Output");
            parameters.push(format!("opts?: pulumi.Invoke{suffix}Options"));
            let (name, result) = (&cx.entry_name(call.id).name, self.result(call));
            w.block(
                format!("export function {name}{suffix}({}): {wrapper}<{result}>", parameters.join(", ")),
                [format!("return pulumi.runtime.invoke{single}{suffix}({}, {{ {values} }}, opts);", call.token)],
            );
        }
    }

    pub(super) fn methods(&self, w: &mut Writer, resource: DefId, outputs: &[Field<'_>]) {
        let cx = self.0;
        for (name, call) in cx.methods(resource, outputs, &["constructor", "getProvider", "id", "urn"]) {
            let (parameters, values) = self.parameters(&call, true);
            let (result, single) = (self.result(&call), matches!(call.returns, Returns::Single(_)));
            let function = if single { "callSingle" } else { "call" };
            let value =
                format!("pulumi.runtime.{function}<{result}>({}, {{ __self__: this, {values} }}, this)", call.token);
            let (result, body) = match (call.returns, cx.lifted(&call, cx.fields(call.id, Side::Output, &[]))) {
                (Returns::Nothing, _) => (result, format!("{value};")),
                (_, Some(Field { member, .. })) => {
                    let key = cx.quoted(&member.name);
                    (
                        format!("pulumi.Output<{result}[{key}]>"),
                        format!("return {value}.apply((result) => result[{key}]);"),
                    )
                }
                _ => (format!("pulumi.Output<{result}>"), format!("return {value};")),
            };
            w.block(format!("{name}({}): {result}", parameters.join(", ")), [body]);
        }
    }

    /// Pulumi's SDKs have the types of a method in a namespace that is named like its resource.
    pub(super) fn method_types(&self, w: &mut Writer, resource: DefId) {
        let (cx, mut aliases) = (self.0, std::collections::BTreeMap::new());
        for (name, id) in cx.graph[resource].token().iter().flat_map(|token| &token.methods) {
            let (stem, names) = (starting_with_letter(pascal(name), "X"), cx.entry_name(*id));
            aliases.insert(format!("{stem}Args"), &names.args);
            aliases.extend(cx.graph[*id].has_result_type().then(|| (format!("{stem}Result"), &names.result)));
        }
        if !aliases.is_empty() {
            let lines = aliases.iter().map(|(alias, name)| format!("export type {alias} = {name};"));
            w.block(format!("export namespace {}", cx.name(resource)), lines);
        }
    }

    /// The parameters, and the properties that they make.
    fn parameters(&self, call: &Call<'_>, takes_outputs: bool) -> (Vec<String>, String) {
        let cx = self.0;
        let Some(parameters) = &call.parameters else {
            let default = if cx.graph[call.id].members_on(Side::Input).any(|it| it.required) { "" } else { " = {}" };
            return (vec![format!("args: {}{default}", cx.entry_name(call.id).args)], "...args".into());
        };
        let declare = |Parameter { member, name, may_be_left_out }: &Parameter<'_>| {
            let ty = match takes_outputs {
                true => self.value(call.id, &member.ty, Side::Input),
                false => self.alternatives(call.id, &member.ty, Side::Input).join(" | "),
            };
            match (may_be_left_out, member.required) {
                (true, _) => format!("{name}?: {ty}"),
                (_, true) => format!("{name}: {ty}"),
                _ => format!("{name}: {ty} | undefined"),
            }
        };
        let values = parameters.iter().map(|it| format!("{}: {}", cx.quoted(&it.member.name), it.name));
        (parameters.iter().map(declare).collect(), joined(values, ", "))
    }

    fn result(&self, call: &Call<'_>) -> String {
        match call.returns {
            Returns::Nothing => "void".into(),
            Returns::Result => self.0.entry_name(call.id).result.clone(),
            Returns::Object(ty) | Returns::Single(ty) => self.value(call.id, ty, Side::Output),
        }
    }
}
