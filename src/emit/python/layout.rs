//! Which file of a Python module holds what.

use indexmap::IndexMap;

use super::Python;
use crate::emit::Printer;
use crate::emit::text::joined;
use crate::emit::writer::Writer;
use crate::projection::{DefId, Kind};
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
            init.line(format!("__getattr__ = _support.submodules(__name__, [{}])", cx.quoted_list(children)));
            init.dedent();
        }
        let text = if is_split { self.finish(defs, depth, init) } else { self.with_entries(init, defs, depth) };
        files.push(("__init__".to_owned(), text));
        files
    }

    /// `defs`, cut between entries.
    fn parts(&self, defs: &[DefId]) -> Vec<Vec<DefId>> {
        let mut by_entry = IndexMap::<_, Vec<DefId>>::new();
        defs.iter().for_each(|&id| by_entry.entry(self.cx.graph[id].entry).or_default().push(id));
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
        for &id in defs.iter().filter(|id| self.cx.graph[**id].token().is_some()) {
            for side in [Side::Input, Side::Output] {
                w.blank();
                self.declare(&mut w, id, side);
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
