//! Functions and methods.

use super::Go;
use super::wrappers::output_struct;
use crate::emit::calls::{Call, Returns};
use crate::emit::context::Field;
use crate::emit::text::joined;
use crate::emit::writer::Writer;
use crate::projection::{DefId, Member};
use crate::schema::Side;

const OPTIONS: &str = "opts ...pulumi.InvokeOption";

impl Go<'_> {
    pub(super) fn function(&self, w: &mut Writer, call: &Call<'_>) {
        let (id, names) = (call.id, self.cx.entry_name(call.id));
        let (parameters, args) =
            self.parameters(call, &names.args, |member| self.plain(id, &self.stored(id, member, Side::Input)));
        let head = format!("func {}(ctx *pulumi.Context{parameters}, {OPTIONS})", names.name);
        let invoke = |result: &str| format!("ctx.Invoke({}, {args}, {result}, opts...)", call.token);
        let result = match call.returns {
            Returns::Nothing => return w.block(format!("{head} error"), [format!("return {}", invoke("&struct{}{}"))]),
            Returns::Result => names.result.clone(),
            Returns::Object(ty) | Returns::Single(ty) => self.plain(id, &self.reduced(ty)),
        };
        w.blank();
        if let Returns::Single(_) = call.returns {
            w.open(format!("{head} ({result}, error) {{"));
            w.lines([format!("var result map[string]{result}"), format!("err := {}", invoke("&result"))]);
            w.line("return onlyValue(result), err");
        } else {
            w.open(format!("{head} (*{result}, error) {{"));
            w.line(format!("var result {result}"));
            w.open(format!("if err := {}; err != nil {{", invoke("&result")));
            w.line("return nil, err");
            w.close("}");
            w.line("return &result, nil");
        }
        w.close("}");
        self.output_function(w, call);
    }

    /// The twin that takes and gives outputs, unless a type has one of its names.
    fn output_function(&self, w: &mut Writer, call: &Call<'_>) {
        let (cx, id) = (self.cx, call.id);
        let [name, inputs] = ["Output", "OutputArgs"].map(|ending| format!("{}{ending}", cx.entry_name(id).name));
        if cx.hides(id, &name) || cx.hides(id, &inputs) {
            return;
        }
        w.blank();
        self.args(w, id, &inputs);
        let (parameters, args) = self.parameters(call, &inputs, |member| self.input_of(id, member));
        let (wire, output, unwrap) = self.result_output(w, call);
        w.block(
            format!("func {name}(ctx *pulumi.Context{}, {OPTIONS}) {output}", parameters.replace("args *", "args ")),
            [
                format!("props := untypedFields(reflect.Indirect(reflect.ValueOf({args})))"),
                format!(
                    "result := ctx.InvokeOutput({}, props, {wire}{{}}, pulumi.InvokeOutputOptions{{InvokeOptions: opts}})",
                    call.token
                ),
                format!("return result{unwrap}.({output})"),
            ],
        );
    }

    pub(super) fn methods(&self, w: &mut Writer, resource: DefId) {
        let cx = self.cx;
        for (name, call) in cx.methods(resource, &self.fields(resource, Side::Output), &["ID", "URN"]) {
            let (parameters, args) =
                self.parameters(&call, &cx.entry_name(call.id).args, |it| self.input_of(call.id, it));
            let head = format!("func (r *{}) {name}(ctx *pulumi.Context{parameters})", cx.name(resource));
            let (wire, output, unwrap) = self.result_output(w, &call);
            let props = format!("props := untypedFields(reflect.Indirect(reflect.ValueOf({args})))");
            let invoke = format!("err := ctx.Call({}, props, {wire}{{}}, r)", call.token);
            if let Returns::Nothing = call.returns {
                w.block(format!("{head} error"), [props, format!("_, {invoke}"), "return err".into()]);
                continue;
            }
            let value = format!("result{unwrap}.({output})");
            let (output, value) = match cx.lifted(&call, self.fields(call.id, Side::Output)) {
                Some(Field { member, name }) => {
                    (self.output(call.id, &self.stored(call.id, member, Side::Output)), format!("{value}.{name}()"))
                }
                None => (output, value),
            };
            w.blank();
            w.open(format!("{head} ({output}, error) {{"));
            w.lines([props, format!("result, {invoke}")]);
            w.open("if err != nil {");
            w.line(format!("return {output}{{}}, err"));
            w.close("}");
            w.line(format!("return {value}, nil"));
            w.close("}");
        }
    }

    /// The parameters, each behind a comma, and the pointer to a struct `args` that they make.
    fn parameters(&self, call: &Call<'_>, args: &str, type_of: impl Fn(&Member) -> String) -> (String, String) {
        let Some(parameters) = &call.parameters else { return (format!(", args *{args}"), "args".into()) };
        let fields = self.fields(call.id, Side::Input);
        let values = fields.iter().filter_map(|field| {
            let given = parameters.iter().find(|it| it.member.name == field.member.name)?;
            Some(format!("{}: {}", field.name, given.name))
        });
        let declared = parameters.iter().map(|it| format!(", {} {}", it.name, type_of(it.member)));
        (joined(declared, ""), format!("&{args}{{{}}}", joined(values, ", ")))
    }

    /// Declares the output that Pulumi fills in. Gives its name, that of the output to return, and the step between them.
    fn result_output(&self, w: &mut Writer, call: &Call<'_>) -> (String, String, String) {
        let (id, result) = (call.id, &self.cx.entry_name(call.id).result);
        let output = match call.returns {
            Returns::Nothing => "pulumi.AnyOutput".into(),
            Returns::Object(ty) => self.output(id, &self.reduced(ty)),
            Returns::Result => {
                output_struct(w, result, result);
                self.accessors(w, id, result, result);
                format!("{result}Output")
            }
            Returns::Single(ty) => {
                let (ty, stem) = (self.reduced(ty), format!("around{result}"));
                let plain = self.plain(id, &ty);
                output_struct(w, &stem, &format!("map[string]{plain}"));
                return (stem + "Output", self.output(id, &ty), format!(".ApplyT(onlyValue[{plain}])"));
            }
        };
        (output.clone(), output, String::new())
    }
}
