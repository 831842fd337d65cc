//! The input and output types that let a struct, an array or a map carry values that are not known yet.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Go;
use super::types::{element, is_built_in, pointer_to};
use crate::emit::context::Field;
use crate::emit::writer::Writer;
use crate::projection::{DefId, Kind, Type};
use crate::schema::{Family, Side};

const INPUT: &str = "pulumi.Input";

/// One `Input` interface with its `Output` struct.
struct Wrapper<'w> {
    stem: &'w str,
    plain: &'w str,
}

pub fn element_type(w: &mut Writer, of: &str, plain: &str) {
    w.block(
        format!("func ({of}) ElementType() reflect.Type"),
        [format!("return reflect.TypeOf((*{plain})(nil)).Elem()")],
    );
}

pub fn output_struct(w: &mut Writer, stem: &str, plain: &str) {
    w.blank();
    w.line(format!("type {stem}Output struct{{ *pulumi.OutputState }}"));
    element_type(w, &format!("{stem}Output"), plain);
}

impl Wrapper<'_> {
    /// `base` is the interface that the input is one of, too.
    fn declare(&self, w: &mut Writer, base: &str) {
        let stem = self.stem;
        let methods = [
            format!("To{stem}Output() {stem}Output"),
            format!("To{stem}OutputWithContext(context.Context) {stem}Output"),
        ];
        w.block(format!("type {stem}Input interface"), [base.to_owned()].into_iter().chain(methods));
        output_struct(w, stem, self.plain);
        self.convert(w, &format!("{stem}Output"), "v");
    }

    /// Makes `from` such an input; `value` gives the output from `v` and `ctx`.
    fn convert(&self, w: &mut Writer, from: &str, value: &str) {
        let stem = self.stem;
        let delegation = format!("return v.To{stem}OutputWithContext(context.Background())");
        w.block(format!("func (v {from}) To{stem}Output() {stem}Output"), [delegation]);
        w.block(
            format!("func (v {from}) To{stem}OutputWithContext(ctx context.Context) {stem}Output"),
            format!("return {value}").lines(),
        );
    }

    /// Makes a type of inputs, such as an `Args` struct, one input.
    fn gather(&self, w: &mut Writer, from: &str) {
        element_type(w, from, self.plain);
        self.convert(w, from, &format!("pulumi.ToOutputWithContext(ctx, typedInput(v)).({}Output)", self.stem));
    }

    /// All that an array or a map needs, given the type of an element and that of its output.
    fn collection(&self, w: &mut Writer, is_list: bool, element: &str, output: &str) {
        let Self { stem, plain } = self;
        self.declare(w, INPUT);
        self.gather(w, stem);
        let (method, key, key_input) = if is_list { ("Index", "int", "Int") } else { ("MapIndex", "string", "String") };
        let read = format!("both[0].({plain})[both[1].({key})]");
        let value = applied("pulumi.All(o, key)", &format!("(both []interface{{}}) {element}"), &read, output);
        let head = format!("func (o {stem}Output) {method}(key pulumi.{key_input}Input) {output}");
        w.block(head, format!("return {value}").lines());
    }
}

impl<'c> Go<'c> {
    /// The arrays and maps that each module has to declare, each with a type of that module.
    pub fn collections(&self, package: usize) -> BTreeMap<&'c [String], Vec<(DefId, Type)>> {
        let cx = self.cx;
        let (mut needed, mut seen) = (BTreeMap::<_, Vec<_>>::new(), FxHashSet::default());
        for &id in cx.modules_of(package).flat_map(|(_, defs)| defs) {
            let result = cx.graph[id].result.as_ref().map(|ty| self.reduced(ty));
            for stored in cx.graph[id].members.iter().map(|member| self.stored(id, member, Side::Input)).chain(result) {
                for ty in std::iter::successors(Some(&stored), |ty| element(ty)) {
                    let home = ty.named().unwrap_or(id);
                    let path = cx.module(home).path.as_slice();
                    if element(ty).is_none() || is_built_in(ty) {
                        continue;
                    }
                    // An alias needs the collections of the type that it stands for.
                    for ty in [ty.clone(), self.unaliased(ty)] {
                        if seen.insert((path, ty.clone())) {
                            needed.entry(path).or_default().push((home, ty));
                        }
                    }
                }
            }
        }
        needed
    }

    fn unaliased(&self, ty: &Type) -> Type {
        ty.with_named(&|id| self.cx.graph.original(id))
    }

    pub fn object_wrappers(&self, w: &mut Writer, id: DefId, registered: &mut Vec<String>) {
        let (cx, name) = (self.cx, self.cx.name(id));
        let (args, pointer_stem) = (format!("{name}Args"), format!("{name}Ptr"));
        if !cx.hides(id, &pointer_stem) {
            w.block(format!("func {name}Ptr(v *{args}) {name}PtrInput"), ["return v"]);
        }
        if let Some(original) = cx.graph[id].same_as {
            let ends = ["Input", "Output", "PtrInput", "PtrOutput"];
            w.blank();
            return w.lines(ends.map(|end| format!("type {name}{end} = {}{end}", cx.name(original))));
        }
        let value = Wrapper { stem: name, plain: name };
        value.declare(w, &format!("{name}PtrInput"));
        value.gather(w, &args);
        let pointer = Wrapper { stem: &pointer_stem, plain: &format!("*{name}") };
        pointer.declare(w, INPUT);
        pointer.convert(w, &args, &format!("v.To{name}OutputWithContext(ctx).To{name}PtrOutputWithContext(ctx)"));
        let address = applied("v", &format!("(value {name}) *{name}"), "&value", &format!("{name}PtrOutput"));
        pointer.convert(w, &format!("{name}Output"), &address);
        self.accessors(w, id, name, name);
        self.nil_safe_accessor(w, id, "Elem", &Type::Named(id), "*v");
        for Field { member, name: field } in self.fields(id, Side::Output) {
            let ty = self.stored(id, member, Side::Output);
            let pointer = pointer_to(ty.clone());
            let read = format!("{}v.{field}", if pointer == ty { "" } else { "&" });
            self.nil_safe_accessor(w, id, &field, &pointer, &read);
        }
        registered.extend([name.to_owned(), pointer_stem]);
    }

    /// The inputs and outputs of a kind's resource itself, unless a type has one of their names.
    pub fn resource_wrappers(&self, w: &mut Writer, id: DefId, registered: &mut Vec<String>) {
        let (cx, name) = (self.cx, self.cx.name(id));
        let endings = ["Input", "Output", "Array", "ArrayInput", "ArrayOutput", "Map", "MapInput", "MapOutput"];
        if cx.package(id).family != Family::Kubernetes
            || endings.iter().any(|end| cx.hides(id, &format!("{name}{end}")))
        {
            return;
        }
        let plain = format!("*{name}");
        let wrapper = Wrapper { stem: name, plain: &plain };
        wrapper.declare(w, INPUT);
        wrapper.gather(w, &plain);
        self.accessors(w, id, name, &plain);
        registered.push(name.to_owned());
        for (ending, around) in [("Array", "[]"), ("Map", "map[string]")] {
            let stem = format!("{name}{ending}");
            w.blank();
            w.line(format!("type {stem} {around}{name}Input"));
            Wrapper { stem: &stem, plain: &format!("{around}{plain}") }.collection(
                w,
                ending == "Array",
                &plain,
                &format!("{name}Output"),
            );
            registered.push(stem);
        }
    }

    /// A method of the output `stem` for each field of the struct `plain`.
    pub fn accessors(&self, w: &mut Writer, id: DefId, stem: &str, plain: &str) {
        for Field { member, name } in self.fields(id, Side::Output) {
            let ty = self.stored(id, member, Side::Output);
            let output = self.output(id, &ty);
            // The fields of a resource are outputs already.
            let held =
                if matches!(self.cx.graph[id].kind, Kind::Resource(_)) { output.clone() } else { self.plain(id, &ty) };
            let value = applied("o", &format!("(v {plain}) {held}"), &format!("v.{name}"), &output);
            w.block(format!("func (o {stem}Output) {name}() {output}"), format!("return {value}").lines());
        }
    }

    fn nil_safe_accessor(&self, w: &mut Writer, id: DefId, method: &str, ty: &Type, read: &str) {
        let (name, output) = (self.cx.name(id), self.output(id, ty));
        w.blank();
        w.open(format!("func (o {name}PtrOutput) {method}() {output} {{"));
        w.open(format!("return o.ApplyT(func(v *{name}) (value {}) {{", self.plain(id, ty)));
        w.block("if v != nil", [format!("value = {read}")]);
        w.line("return value");
        w.close(format!("}}).({output})"));
        w.close("}");
    }

    pub fn collection_wrapper(&self, w: &mut Writer, at: DefId, ty: &Type, registered: &mut Vec<String>) {
        let Some(element) = element(ty) else { return };
        let (stem, plain, original) = (self.stem(at, ty), self.plain(at, ty), self.unaliased(ty));
        w.blank();
        if original != *ty {
            return w.lines(
                ["", "Input", "Output"].map(|end| format!("type {stem}{end} = {}{end}", self.stem(at, &original))),
            );
        }
        let is_list = matches!(ty, Type::List(_));
        w.line(format!("type {stem} {}{}", if is_list { "[]" } else { "map[string]" }, self.input(at, element)));
        w.lines(ty.named().is_none().then(|| format!("type {plain} {}", self.collection_of(at, ty))));
        Wrapper { stem: &stem, plain: &plain }.collection(
            w,
            is_list,
            &self.plain(at, element),
            &self.output(at, element),
        );
        registered.push(stem);
    }
}

/// An expression of three lines, as gofmt breaks a long function literal.
fn applied(receiver: &str, signature: &str, value: &str, output: &str) -> String {
    format!("{receiver}.ApplyT(func{signature} {{\n\treturn {value}\n}}).({output})")
}
