//! Names of the SDK whose namespace changes in more than its last word, where names are qualified by namespaces.
//!
//! ```text
//! import com.pulumi.acme.Pager;   ->   import com.pulumi.acme.alerts.Siren;
//! ```

use super::modules::Move;
use super::{Decider, Subject};
use crate::migrate::Edit;
use crate::migrate::program::engine::surface::SymbolId;
use crate::migrate::program::model::{Builtin, Definition, Kind, Meaning, NodeId, Step};
use crate::projection::casing::upper_first;

impl Decider<'_> {
    /// The edits that take the name of `one` from its new namespace, and that namespace. `moves` are all there are.
    pub(super) fn requalify(&mut self, one: &Move, moves: &[Move]) -> Option<(String, Vec<Edit>)> {
        let program = self.program;
        let replace = |node: NodeId, text: &str| Edit::replace(program.file(node).id, program.span(node), text);
        let Kind::Member { object: qualifier, .. } = *program.kind(one.mention) else {
            let import = self.flow.import_behind(one.mention)?;
            let (old, new) = self.namespaces(import, one)?;
            let mut edits = self.open(import, &new)?;
            let statement = program.parent(import).filter(|_| !self.flow.surface.keeps_module(&old));
            edits.extend(statement.map(|it| Edit::delete(program.file(it).id, program.span(it))));
            return Some((new, edits));
        };
        let (old, new) = self.namespaces(qualifier, one)?;
        let Kind::Name(Some(binding)) = *program.kind(qualifier) else {
            return Some((new.clone(), vec![replace(qualifier, &new)]));
        };
        let module = &self.flow.surface.symbol(one.symbol).new_module;
        let goes_along = |&name: &NodeId| {
            let is_it = |other: &&Move| program.access_of(name) == Some(other.mention);
            moves.iter().find(is_it).is_some_and(|other| self.flow.surface.symbol(other.symbol).new_module == *module)
        };
        let mut edits = Vec::new();
        match program.only_value(qualifier).filter(|_| program.uses(binding).iter().all(goes_along)) {
            // An alias keeps its name, and a class is called as it is imported.
            Some(imported) => {
                edits.push(replace(imported, &new));
                edits.extend(
                    self.holds_functions(&old).then(|| replace(qualifier, new.rsplit('.').next().unwrap_or(&new))),
                );
            }
            None => edits.push(replace(qualifier, &new)),
        }
        Some((new, edits))
    }

    /// The qualified name of the type that `node` names, if a new resource in another open namespace takes its name.
    pub(super) fn qualified_apart(&mut self, node: NodeId, id: SymbolId) -> Option<String> {
        let is_type = matches!(self.flow.surface.symbol(id).meaning, Meaning::Type { .. });
        if !is_type || !self.program.conventions.is_class_based || !matches!(self.program.kind(node), Kind::Name(None))
        {
            return None;
        }
        let own = self.flow.namespace_behind(node)?.owner;
        let (surface, symbol) = (&self.flow.surface, self.flow.surface.symbol(id));
        let name = symbol.new_name.as_deref().unwrap_or(symbol.name);
        let takes_name = |definition: &Definition| matches!(definition, Definition::Library(it) if it.owner != own && surface.has_new_resource(&it.owner, name));
        if symbol.new_module.is_some() || !self.flow.resolver().undeclared(node).iter().any(takes_name) {
            return None;
        }
        let root = surface.new_package(symbol.successor?)?.import_name(self.program.adapter.sdk_language());
        Some(format!("{root}{}.{name}", own.find('.').map_or("", |start| &own[start..])))
    }

    fn holds_functions(&self, path: &str) -> bool {
        self.program.adapter.builtin(path) == Some(Builtin::Functions)
    }

    /// The dotted path of the namespace `node`, and the qualified name of the one that has the name of `one` now.
    fn namespaces(&self, node: NodeId, one: &Move) -> Option<(String, String)> {
        let (path, symbol) = (self.library_at(node)?, self.flow.surface.symbol(one.symbol));
        let (package, modules) = (self.flow.surface.new_package(symbol.successor?)?, symbol.new_module.as_ref()?);
        let mut parts: Vec<String> = path.split('.').skip(1).map(str::to_owned).collect();
        // The types of a Kubernetes SDK have their module after `Types.Inputs`.
        let start = if parts.first().is_some_and(|first| first == "Types") { 2 } else { 0 };
        parts.get(start..start + symbol.module.len())?;
        parts.splice(start..start + symbol.module.len(), modules.iter().cloned());
        if let Some(class) = parts.last_mut().filter(|_| self.holds_functions(&path)) {
            *class = upper_first(&modules.last().unwrap_or(&package.name).replace('-', "")) + "Functions";
        }
        parts.insert(0, package.import_name(self.program.adapter.sdk_language()));
        Some((path.to_string(), parts.join(".")))
    }

    /// Imports all of `namespace` beside `import`, unless the file does.
    fn open(&mut self, import: NodeId, namespace: &str) -> Option<Vec<Edit>> {
        let step = Step::Import { path: namespace, member: None, name: "" };
        Some(self.spell(import, step, Subject::PLAIN, None).ok()?.edits)
    }
}
