//! Functions and methods.

use super::{Form, Place, Python, RESERVED};
use crate::emit::calls::{Call, Returns};
use crate::emit::context::Field;
use crate::emit::text::joined;
use crate::emit::writer::Writer;
use crate::projection::Type;
use crate::schema::Side;

impl Python<'_> {
    pub(super) fn functions(&self, w: &mut Writer, call: &Call<'_>) {
        let (cx, place) = (self.cx, Place::new(call.id, Form::Output, &[]));
        let (result, typ) = self.result(call, place);
        let single = if matches!(call.returns, Returns::Single(_)) { "_single" } else { "" };
        for suffix in ["", "_output"].into_iter().take(if cx.is_preview { 1 } else { 2 }) {
            w.blank();
            w.open(format!("def {}{suffix}(", cx.entry_name(call.id).name));
            let values = self.parameters(w, call, place, !suffix.is_empty());
            w.line("opts: pulumi.InvokeOptions | None = None,");
            w.dedent();
            w.open(if suffix.is_empty() {
                format!(") -> {result}:")
            } else {
                format!(") -> pulumi.Output[{result}]:")
            });
            cx.introduce(w, &cx.graph[call.id]);
            let invoke = format!("pulumi.runtime.invoke{suffix}{single}({}, {{{values}}}, opts=opts{typ})", call.token);
            w.line(match call.returns {
                _ if cx.is_preview => "...".into(),
                _ if !suffix.is_empty() => format!("return {invoke}"),
                Returns::Nothing => invoke,
                _ => format!("return _typing.cast(_typing.Any, {invoke}.value)"),
            });
            w.dedent();
        }
    }

    pub(super) fn methods(&self, w: &mut Writer, place: Place, outputs: &[Field<'_>]) {
        let cx = self.cx;
        for (name, call) in cx.methods(place.def, outputs, &[RESERVED, &["id", "urn"]].concat()) {
            w.blank();
            w.open(format!("def {name}("));
            w.line("__self__,");
            let (values, (result, typ)) = (self.parameters(w, &call, place, true), self.result(&call, place));
            let function = if matches!(call.returns, Returns::Single(_)) { "call_single" } else { "call" };
            let value = format!(
                "pulumi.runtime.{function}({}, {{\"__self__\": __self__, {values}}}, res=__self__{typ})",
                call.token
            );
            let (result, body) = match (call.returns, cx.lifted(&call, self.fields(call.id, Side::Output))) {
                (Returns::Nothing, _) => (result, value),
                (_, Some(Field { member, name })) => (
                    format!("pulumi.Output[{}]", self.value(place, &member.ty, member.is_optional(Side::Output))),
                    format!("return {value}.apply(lambda result: result.{name})"),
                ),
                _ => (format!("pulumi.Output[{result}]"), format!("return {value}")),
            };
            w.dedent();
            w.open(format!(") -> {result}:"));
            cx.introduce(w, &cx.graph[call.id]);
            w.line(body);
            w.dedent();
        }
    }

    /// Writes the parameters, and gives the entries of the dictionary that they make.
    fn parameters(&self, w: &mut Writer, call: &Call<'_>, place: Place, takes_outputs: bool) -> String {
        let (place, mut inputs) = (Place { form: Form::Args, ..place }, self.fields(call.id, Side::Input));
        let position =
            |field: &Field<'_>| call.parameters.iter().flatten().position(|it| it.member.name == field.member.name);
        inputs.sort_by_key(position);
        w.lines(call.parameters.is_none().then_some("*,"));
        for (at, Field { member, name }) in inputs.iter().enumerate() {
            let has_default = call.parameters.as_ref().map_or(!member.required, |all| all[at].may_be_left_out);
            let ty = match takes_outputs || call.parameters.is_none() {
                true => self.value(place, &member.ty, !member.required),
                false => self.plain(place, &member.ty) + if member.required { "" } else { " | None" },
            };
            let start = w.line_count();
            w.property("", name, &format!(": {ty}{},", if has_default { " = None" } else { "" }));
            w.link_member(member.id, start);
        }
        joined(inputs.iter().map(|field| format!("{}: {}", self.cx.quoted(&field.member.name), field.name)), ", ")
    }

    /// The type of the result, and the argument that tells Pulumi its class.
    fn result(&self, call: &Call<'_>, place: Place) -> (String, String) {
        let class = match call.returns {
            Returns::Nothing => return ("None".into(), String::new()),
            Returns::Single(ty) if self.holds_object(ty) => return (self.typing(place, "Any"), String::new()),
            Returns::Single(ty) => return (self.value(place, ty, false), String::new()),
            Returns::Result => self.cx.entry_name(call.id).result.clone(),
            Returns::Object(ty) => self.plain(place, ty),
        };
        (class.clone(), format!(", typ={class}"))
    }

    /// Inside a single value, Pulumi leaves an object as the dictionary that came over the wire.
    fn holds_object(&self, ty: &Type) -> bool {
        ty.named().is_some_and(|id| self.cx.graph.widened(&Type::Named(id)).named().is_some())
    }
}
