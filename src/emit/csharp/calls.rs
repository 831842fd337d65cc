//! Functions and methods.

use super::{CSharp, RESERVED};
use crate::emit::calls::{Call, Parameter, Returns};
use crate::emit::context::Field;
use crate::emit::text::joined;
use crate::emit::writer::Writer;
use crate::projection::DefId;
use crate::schema::Side;

const DEPLOYMENT: &str = "global::Pulumi.Deployment.Instance";
const TASK: &str = "global::System.Threading.Tasks.Task";

impl CSharp<'_> {
    pub(super) fn function(&self, w: &mut Writer, call: &Call<'_>) {
        let single = if matches!(call.returns, Returns::Single(_)) { "Single" } else { "" };
        let result = self.result(call).map(|result| format!("<{result}>")).unwrap_or_default();
        // There is no output of nothing.
        let forms = [("Async", TASK), ("", "Output")].into_iter().take(if result.is_empty() { 1 } else { 2 });
        let methods = forms.map(|(ending, wrapper)| {
            let (mut parameters, args) = self.parameters(call, ending.is_empty());
            parameters.push("global::Pulumi.InvokeOptions? options = null".into());
            format!(
                "public static {wrapper}{result} Invoke{ending}({}) => {DEPLOYMENT}.Invoke{single}{ending}{result}({}, {args}, options);",
                parameters.join(", "),
                call.token
            )
        });
        w.block(format!("public static class {}", self.0.entry_name(call.id).name), methods);
    }

    pub(super) fn methods(&self, w: &mut Writer, resource: DefId, outputs: &[Field<'_>]) {
        let cx = self.0;
        for (name, call) in cx.methods(resource, outputs, &[&RESERVED[..], &[cx.name(resource)]].concat()) {
            let args = &cx.entry_name(call.id).args;
            let (parameter, given) = match cx.graph[call.id].members_on(Side::Input).next() {
                Some(_) => (format!("{args}? args = null"), format!("args ?? new {args}()")),
                None => (String::new(), format!("new {args}()")),
            };
            let invoke = |wire: &str| format!("{DEPLOYMENT}.Call{wire}({}, {given}, this)", call.token);
            let (result, value) = match (self.result(&call), cx.lifted(&call, self.fields(call.id, Side::Output))) {
                (None, _) => ("void".into(), invoke("")),
                (Some(result), Some(Field { member, name })) => (
                    format!("Output<{}>", self.output(call.id, member)),
                    invoke(&format!("<{result}>")) + &format!(".Apply(result => result.{name})"),
                ),
                (Some(result), _) if matches!(call.returns, Returns::Single(_)) => (
                    format!("Output<{result}>"),
                    invoke(&format!("<ImmutableDictionary<string, {result}>>"))
                        + ".Apply(result => global::System.Linq.Enumerable.First(result.Values))",
                ),
                (Some(result), _) => (format!("Output<{result}>"), invoke(&format!("<{result}>"))),
            };
            w.blank();
            w.line(format!("public {result} {name}({parameter}) => {value};"));
        }
    }

    /// The parameters, and the arguments that they make.
    fn parameters(&self, call: &Call<'_>, takes_outputs: bool) -> (Vec<String>, String) {
        let Some(parameters) = &call.parameters else {
            let args = &self.0.entry_name(call.id).args;
            return (vec![format!("{args}? args = null")], format!("args ?? new {args}()"));
        };
        let declare = |Parameter { member, name, may_be_left_out }: &Parameter<'_>| {
            let ty = self.plain(call.id, &member.ty, Side::Input);
            let ty = if takes_outputs { format!("Input<{ty}>") } else { ty };
            let (mark, default) =
                (if member.required { "" } else { "?" }, if *may_be_left_out { " = null" } else { "" });
            format!("{ty}{mark} {name}{default}")
        };
        let entries = parameters.iter().map(|it| format!(".Add({}, {})", self.0.quoted(&it.member.name), it.name));
        let args = format!(
            "new global::Pulumi.DictionaryInvokeArgs(ImmutableDictionary<string, object?>.Empty{})",
            joined(entries, "")
        );
        (parameters.iter().map(declare).collect(), args)
    }

    fn result(&self, call: &Call<'_>) -> Option<String> {
        match call.returns {
            Returns::Nothing => None,
            Returns::Result => Some(self.0.entry_name(call.id).result.clone()),
            Returns::Object(ty) | Returns::Single(ty) => Some(self.plain(call.id, ty, Side::Output)),
        }
    }
}
