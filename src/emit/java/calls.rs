//! Functions and methods.

use super::types::{OUTPUT, Shape};
use super::{Java, RESERVED};
use crate::emit::File;
use crate::emit::calls::{Call, Returns};
use crate::emit::context::Field;
use crate::emit::text::joined;
use crate::emit::writer::Writer;
use crate::projection::DefId;
use crate::projection::casing::pascal;
use crate::schema::Side;

const DEPLOYMENT: &str = "com.pulumi.deployment.Deployment.getInstance()";

impl Java<'_> {
    /// The class that holds a module's functions, if it has any.
    pub(super) fn functions(&self, defs: &[DefId]) -> Option<File> {
        let cx = self.cx;
        let first = cx.functions(defs).next()?.id;
        let (package, mut w) = (self.package_of(first, None), Writer::new(cx.language));
        let mut name = pascal(cx.module(first).path.last().unwrap_or(&cx.package(first).name)) + "Functions";
        while cx.hides(first, &name.to_lowercase()) {
            name.push('_');
        }
        self.start(&package, &name);
        w.open(format!("public final class {name} {{"));
        for call in cx.functions(defs) {
            let function = &cx.entry_name(call.id).name;
            let options = self.class(call.id, "com.pulumi.deployment.InvokeOptions");
            let ((result, shape, unwrap), (parameters, statements)) = (self.result(&call), self.parameters(&call));
            let head = format!("public static {}<{result}> {function}", self.class(call.id, OUTPUT));
            let declared = || parameters.iter().map(|(ty, name)| format!("{ty} {name}"));
            let passed = parameters.iter().map(|(_, name)| name.clone()).chain([format!("{options}.Empty")]);
            w.block(
                format!("{head}({})", joined(declared(), ", ")),
                [format!("return {function}({});", joined(passed, ", "))],
            );
            let invoke = format!("return {DEPLOYMENT}.invoke({}, {shape}, args, opts){unwrap};", call.token);
            w.block(
                format!("{head}({})", joined(declared().chain([format!("{options} opts")]), ", ")),
                statements.into_iter().chain([invoke]),
            );
        }
        w.close("}");
        Some(self.finish(&package, &name, &w))
    }

    pub(super) fn methods(&self, w: &mut Writer, resource: DefId, outputs: &[Field<'_>]) {
        for (name, call) in self.cx.methods(resource, outputs, &[RESERVED, &["id", "urn"]].concat()) {
            let ((result, shape, unwrap), (parameters, statements)) = (self.result(&call), self.parameters(&call));
            let (result, body) = match call.returns {
                Returns::Nothing => ("void".into(), format!("{DEPLOYMENT}.call({}, args, this);", call.token)),
                _ => (
                    format!("{}<{result}>", self.class(resource, OUTPUT)),
                    format!("return {DEPLOYMENT}.call({}, {shape}, args, this){unwrap};", call.token),
                ),
            };
            let declared = joined(parameters.iter().map(|(ty, name)| format!("{ty} {name}")), ", ");
            w.block(format!("public {result} {name}({declared})"), statements.into_iter().chain([body]));
        }
    }

    fn class_of(&self, id: DefId, side: Side) -> String {
        let (package, name) = self.declared_as(id, side);
        self.class(id, &format!("{package}.{name}"))
    }

    /// Each parameter's type and name, and the statements that make `args` of them.
    fn parameters(&self, call: &Call<'_>) -> (Vec<(String, String)>, Vec<String>) {
        let args = self.class_of(call.id, Side::Input);
        let Some(parameters) = &call.parameters else { return (vec![(args, "args".into())], Vec::new()) };
        let setters = self.fields(call.id, Side::Input).into_iter().filter_map(|field| {
            let given = &parameters.iter().find(|it| it.member.name == field.member.name)?.name;
            Some(format!("if ({given} != null) builder.{}({given});", field.name))
        });
        let statements = [format!("{args}.Builder builder = {args}.builder();")].into_iter().chain(setters);
        let declared =
            parameters.iter().map(|it| (self.shape(call.id, &it.member.ty, Side::Input).to_string(), it.name.clone()));
        (declared.collect(), statements.chain([format!("{args} args = builder.build();")]).collect())
    }

    /// The type of the result, the `TypeShape` of what comes over the wire, and the step between them.
    fn result(&self, call: &Call<'_>) -> (Shape, String, &'static str) {
        let class = |class| Shape { class, arguments: Vec::new() };
        let result = match call.returns {
            Returns::Nothing => class(self.class(call.id, "java.lang.Void")),
            Returns::Result => class(self.class_of(call.id, Side::Output)),
            Returns::Object(ty) | Returns::Single(ty) => self.shape(call.id, ty, Side::Output),
        };
        if !matches!(call.returns, Returns::Single(_)) {
            return (result.clone(), result.type_shape(), "");
        }
        let around =
            Shape { class: "java.util.Map".into(), arguments: vec![class("java.lang.String".into()), result.clone()] };
        (result, around.type_shape(), ".applyValue(result -> result.values().iterator().next())")
    }
}
