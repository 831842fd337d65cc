//! The input and output types that let a struct, an array or a map carry values that are not known yet.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Go;
use super::types::{element, is_built_in, pointer_to};
use crate::emit::context::Field;
use crate::emit::writer::Writer;
use crate::projection::{DefId, Type};
use crate::schema::Side;

/// One `Input` interface with its `Output` struct.
struct Wrapper<'w> {
    stem: &'w str,
    plain: &'w str,
}

impl Wrapper<'_> {
    fn declare(&self, w: &mut Writer) {
        let stem = self.stem;
        let methods = [
            format!("To{stem}Output() {stem}Output"),
            format!("To{stem}OutputWithContext(context.Context) {stem}Output"),
        ];
        w.block(format!("type {stem}Input interface"), ["pulumi.Input".to_owned()].into_iter().chain(methods));
        w.blank();
        w.line(format!("type {stem}Output struct{{ *pulumi.OutputState }}"));
        self.element_type(w, &format!("{stem}Output"));
        self.convert(w, &format!("{stem}Output"), "v");
    }

    fn element_type(&self, w: &mut Writer, of: &str) {
        w.block(
            format!("func ({of}) ElementType() reflect.Type"),
            [format!("return reflect.TypeOf((*{})(nil)).Elem()", self.plain)],
        );
    }

    /// Makes `from` such an input; `value` gives the output from `v` and `ctx`.
    fn convert(&self, w: &mut Writer, from: &str, value: &str) {
        let stem = self.stem;
        let delegation = format!("return v.To{stem}OutputWithContext(context.Background())");
        w.block(format!("func (v {from}) To{stem}Output() {stem}Output"), [delegation]);
        w.block(
            format!("func (v {from}) To{stem}OutputWithContext(ctx context.Context) {stem}Output"),
            [format!("return {value}")],
        );
    }

    /// Makes a type of inputs, such as an `Args` struct, one input.
    fn gather(&self, w: &mut Writer, from: &str) {
        self.element_type(w, from);
        self.convert(w, from, &format!("pulumi.ToOutputWithContext(ctx, v).({}Output)", self.stem));
    }
}

impl<'c> Go<'c> {
    /// The arrays and maps that each module has to declare, each with a type of that module.
    pub fn collections(&self, package: usize) -> BTreeMap<&'c [String], Vec<(DefId, Type)>> {
        let cx = self.cx;
        let (mut needed, mut seen) = (BTreeMap::<_, Vec<_>>::new(), FxHashSet::default());
        for &id in cx.modules_of(package).flat_map(|(_, defs)| defs) {
            for stored in cx.graph[id].members.iter().map(|member| self.stored(id, member, Side::Input)) {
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
        if let Some(original) = cx.graph[id].same_as {
            let ends = ["Input", "Output", "PtrInput", "PtrOutput"];
            return w.lines(ends.map(|end| format!("type {name}{end} = {}{end}", cx.name(original))));
        }
        let (args, pointer_stem) = (format!("{name}Args"), format!("{name}Ptr"));
        let value = Wrapper { stem: name, plain: name };
        value.declare(w);
        value.gather(w, &args);
        let pointer = Wrapper { stem: &pointer_stem, plain: &format!("*{name}") };
        pointer.declare(w);
        pointer.convert(w, &args, &format!("v.To{name}OutputWithContext(ctx).To{name}PtrOutputWithContext(ctx)"));
        let address = format!("v.ApplyT(func(value {name}) *{name} {{ return &value }}).({name}PtrOutput)");
        pointer.convert(w, &format!("{name}Output"), &address);
        let accessor = |w: &mut Writer, method: &str, output: String, function: String| {
            w.block(
                format!("func (o {name}Output) {method}() {output}"),
                [format!("return o.ApplyT({function}).({output})")],
            );
        };
        self.nil_safe_accessor(w, id, "Elem", &Type::Named(id), "*v");
        for Field { member, name: field } in self.fields(id, Side::Output) {
            let ty = self.stored(id, member, Side::Output);
            accessor(
                w,
                &field,
                self.output(id, &ty),
                format!("func(v {name}) {} {{ return v.{field} }}", self.plain(id, &ty)),
            );
            let pointer = pointer_to(ty.clone());
            let read = format!("{}v.{field}", if pointer == ty { "" } else { "&" });
            self.nil_safe_accessor(w, id, &field, &pointer, &read);
        }
        registered.extend([name.to_owned(), pointer_stem]);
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
        let wrapper = Wrapper { stem: &stem, plain: &plain };
        wrapper.declare(w);
        wrapper.gather(w, &stem);
        let (method, key, key_input) = if is_list { ("Index", "int", "Int") } else { ("MapIndex", "string", "String") };
        let output = self.output(at, element);
        w.blank();
        w.open(format!("func (o {stem}Output) {method}(key pulumi.{key_input}Input) {output} {{"));
        w.open(format!("return pulumi.All(o, key).ApplyT(func(both []interface{{}}) {} {{", self.plain(at, element)));
        w.line(format!("return both[0].({plain})[both[1].({key})]"));
        w.close(format!("}}).({output})"));
        w.close("}");
        registered.push(stem);
    }
}
