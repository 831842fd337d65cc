//! Which file of a Python module holds what.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Python;
use crate::emit::context::META_TYPES;
use crate::emit::text::joined;
use crate::emit::writer::Writer;
use crate::emit::{File, Printer};
use crate::projection::{Companion, DefId, Kind};
use crate::schema::Side;

const TYPING: [&str; 6] = ["Any", "Literal", "Mapping", "Required", "Sequence", "TypedDict"];
/// Pyright gives up on a file with some 30,000 assignments and calls, and then loses its aliases. A property makes three.
const MOST_PROPERTIES_IN_A_PART: usize = 5000;

impl Python<'_> {
    /// The name and the text of each file of the module that is `depth` levels below the package.
    pub(super) fn module_files(&self, defs: &[DefId], depth: usize, children: &[String]) -> Vec<(String, String)> {
        let (cx, parts) = (self.cx, self.parts(defs));
        let is_split = parts.len() > 1;
        self.is_split.set(is_split);
        let (mut files, mut gathered) = (Vec::new(), IndexMap::<_, Vec<String>>::new());
        for (number, part) in (1..).zip(&parts) {
            let mut own = self.type_files(part);
            if is_split && part.iter().any(|id| cx.graph[*id].token().is_some()) {
                own.push(("_entries", self.with_entries(Writer::new(cx.language), part, depth)));
            }
            for (file, text) in own {
                let name = if is_split { format!("_{}_{number}", file.trim_start_matches('_')) } else { file.into() };
                gathered.entry(file).or_default().push(format!("from .{name} import *"));
                files.push((name, text));
            }
        }
        let mut init = Writer::new(cx.language);
        for (file, imports) in gathered {
            init.line(match file {
                "outputs" => "from . import outputs as outputs".to_owned(),
                _ => format!("from .{file} import *"),
            });
            if is_split {
                let mut w = Writer::file(cx.language);
                w.lines(imports);
                files.push((file.to_owned(), w.text));
            }
        }
        if !children.is_empty() {
            init.blank();
            init.open("if _typing.TYPE_CHECKING:");
            init.lines(children.iter().map(|child| format!("from . import {child} as {child}")));
            init.dedent();
            init.open("else:");
            init.line("__path__, __getattr__ = _support.submodules(__name__, __path__)");
            init.dedent();
        }
        let text = if is_split { self.finish(defs, depth, init) } else { self.with_entries(init, defs, depth) };
        files.push(("__init__".to_owned(), text));
        files
    }

    /// A module `meta.v1` with the types of the Kubernetes SDK.
    pub(super) fn meta_files(&self, root: &str) -> [File; 2] {
        let [mut group, mut version] = [(); 2].map(|()| Writer::file(self.cx.language));
        group.line("from . import v1 as v1");
        let inputs = META_TYPES.iter().flat_map(|name| [format!("{name}Args"), format!("{name}ArgsDict")]);
        version.open("from pulumi_kubernetes.meta.v1 import (");
        version.lines(inputs.chain(["outputs".into()]).map(|name| format!("{name} as {name},")));
        version.close(")");
        [("meta", group), ("meta/v1", version)]
            .map(|(path, w)| File::source(format!("{root}/{path}/__init__.py"), w.text))
    }

    /// `defs`, cut between entries, but not between a resource and its methods.
    fn parts(&self, defs: &[DefId]) -> Vec<Vec<DefId>> {
        let mut by_entry = IndexMap::<_, Vec<DefId>>::new();
        let mut owners = FxHashMap::default();
        for &id in defs {
            let methods = self.cx.graph[id].token().into_iter().flat_map(|token| &token.methods);
            owners.extend(methods.map(|(_, method)| (*method, id)));
        }
        for &id in defs {
            by_entry.entry(self.cx.graph[*owners.get(&id).unwrap_or(&id)].entry).or_default().push(id);
        }
        let (mut parts, mut room) = (Vec::<Vec<DefId>>::new(), 0);
        for own in by_entry.into_values() {
            let declared = own.iter().map(|&id| &self.cx.graph[id]);
            let size: usize = declared.map(|def| if def.same_as.is_some() { 1 } else { 2 + def.members.len() }).sum();
            match parts.last_mut().filter(|_| size <= room) {
                Some(part) => part.extend(own),
                None => {
                    parts.push(own);
                    room = MOST_PROPERTIES_IN_A_PART;
                }
            }
            room = room.saturating_sub(size);
        }
        parts
    }

    /// A whole file of `w` followed by the resources and functions among `defs`.
    fn with_entries(&self, mut w: Writer, defs: &[DefId], depth: usize) -> String {
        let cx = self.cx;
        for (id, token) in defs.iter().filter_map(|&id| Some((id, cx.graph[id].token()?))) {
            let def = &cx.graph[id];
            // A method is written with its resource.
            let sides = [Side::Input, Side::Output].into_iter().skip(usize::from(token.is_method));
            for side in sides.filter(|side| cx.has_side(def, *side)) {
                w.blank();
                self.declare(&mut w, id, side);
            }
            let alias = format!("{}InitArgs", cx.name(id));
            if cx.catalog.entries()[def.entry].kube.is_some() && def.companion.is_none() && !cx.hides(id, &alias) {
                w.blank();
                w.line(format!("{alias} = {}", cx.entry_name(id).args));
            }
        }
        self.finish(defs, depth, w)
    }

    /// A module's enums, inputs and outputs: each file's name and text.
    fn type_files(&self, defs: &[DefId]) -> Vec<(&'static str, String)> {
        let cx = self.cx;
        let mut files = Vec::new();
        for (file, side) in [("_enums", Side::Both), ("_inputs", Side::Input), ("outputs", Side::Output)] {
            let belongs = |id: &DefId| match cx.graph[*id].kind {
                Kind::Enum(..) => side == Side::Both,
                Kind::Object => side != Side::Both && cx.graph[*id].is_used_on(side),
                _ => false,
            };
            let mut own: Vec<DefId> = defs.iter().copied().filter(belongs).collect();
            // An alias is an assignment, so what it names has to be there.
            own.sort_by_key(|id| cx.graph[*id].same_as.is_some());
            let (mut w, mut exported) = (Writer::new(cx.language), Vec::new());
            for &id in &own {
                w.blank();
                // The arguments of a kind stand for an item of its list.
                if side == Side::Input && cx.graph[id].is_companion(Companion::Item) {
                    self.typed_dict(&mut w, id);
                    exported.push(format!("{}ArgsDict", cx.name(id)));
                    continue;
                }
                self.declare(&mut w, id, side);
                match side {
                    Side::Input => {
                        self.typed_dict(&mut w, id);
                        exported.extend(["Args", "ArgsDict"].map(|suffix| format!("{}{suffix}", cx.name(id))));
                    }
                    Side::Both => exported.push(cx.name(id).to_owned()),
                    Side::Output => {}
                }
            }
            if let Some(&first) = own.first() {
                let all = (!exported.is_empty()).then(|| format!("\n__all__ = [{}]\n", cx.quoted_list(exported)));
                files.push((file, self.finish(defs, cx.module(first).path.len(), w) + &all.unwrap_or_default()));
            }
        }
        files
    }

    fn finish(&self, defs: &[DefId], depth: usize, body: Writer) -> String {
        let mut w = Writer::file(self.cx.language);
        // A property may be called `items` or `values`, like a method of `dict`.
        w.comment("pyright: reportIncompatibleMethodOverride=false, reportIncompatibleVariableOverride=false");
        w.lines(["from __future__ import annotations", ""]);
        w.lines(["builtins", "enum", "typing"].map(|module| format!("import {module} as _{module}")));
        let visible = TYPING.iter().filter(|name| !defs.first().is_some_and(|id| self.cx.hides(*id, name)));
        w.lines(
            Some(joined(visible, ", "))
                .filter(|names| !names.is_empty())
                .map(|names| format!("from typing import {names}")),
        );
        w.lines(["", "import pulumi", "", &format!("from .{} import _support", ".".repeat(depth))]);
        w.append(&body.text);
        let imports = self.imports.take();
        if !imports.is_empty() {
            w.blank();
            w.comment("Last, as modules may refer to each other.");
            w.lines(imports);
        }
        w.text
    }
}
