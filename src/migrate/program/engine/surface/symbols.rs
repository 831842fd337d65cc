//! From the names that programs import to resources, functions and types.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Form, Release, Shape, ShapeId, Surface};
use crate::diff::{Place, View};
use crate::migrate::change::{self, Cause, entry, entry::EntryChange};
use crate::migrate::program::model::{Meaning, Reading, Scalar};
use crate::projection::{Package, casing};
use crate::schema::{Entry, EntryKind, Family, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(u32);

/// A name that an SDK exports.
#[derive(Clone)]
pub struct Symbol<'a> {
    pub name: &'a str,
    pub meaning: Meaning,
    pub entry: &'a Arc<Entry>,
    /// What `entry` became. `None` if the name has no successor, and then there are no shapes either.
    pub successor: Option<&'a Arc<Entry>>,
    pub change: EntryChange<'a>,
    pub inputs: Option<ShapeId>,
    pub outputs: Option<ShapeId>,
    pub new_name: Option<String>,
    pub module: Vec<String>,
    pub new_module: Option<Vec<String>>,
    /// Whether a resource that goes by the old name is replaced unless it is given an alias.
    pub needs_alias: bool,
}

impl Symbol<'_> {
    pub fn shape(&self) -> Option<ShapeId> {
        self.inputs.or(self.outputs)
    }

    pub fn cause(&self) -> Cause {
        self.change.cause()
    }
}

/// Where in the libraries a name is looked for.
pub(super) struct Address {
    /// `None` for generated code in the project, whose package may be called anything. Empty outside Pulumi.
    package: Option<String>,
    pub(super) modules: Vec<String>,
    side: Option<Side>,
}

/// `name` without what languages spell differently.
pub(super) fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).map(|letter| letter.to_ascii_lowercase()).collect()
}

impl Address {
    pub(super) fn parse(path: &str) -> Address {
        let mut parts = path.split('.').peekable();
        let package = match parts.next_if(|first| first.starts_with('@')) {
            Some("@") => None,
            first => Some(first.map(plain).unwrap_or_default()),
        };
        let mut address = Address { package, modules: Vec::new(), side: None };
        for part in parts.map(plain) {
            match part.as_str() {
                "input" | "inputs" => address.side = Some(Side::Input),
                "output" | "outputs" => address.side = Some(Side::Output),
                "" | "types" | "enums" | "index" => {}
                _ => address.modules.push(part),
            }
        }
        address
    }
}

impl<'a> Surface<'a> {
    pub fn symbol(&self, id: SymbolId) -> &Symbol<'a> {
        &self.symbols[id.0 as usize]
    }

    /// The old name of the type inside `shape`. Empty for scalars.
    pub fn old_stem(&self, shape: ShapeId) -> &str {
        self.object_inside(shape).map_or("", |it| it.stems[0].get_or_init(|| self.old.stem(it.change.pair.old)))
    }

    pub fn new_stem(&self, shape: ShapeId) -> &str {
        self.object_inside(shape).map_or("", |it| it.stems[1].get_or_init(|| self.new.stem(it.change.pair.new)))
    }

    /// The name of the new SDK's type at `place`, and its package and modules.
    pub fn new_type(&self, place: Place) -> Option<(String, &'a Package, Vec<String>)> {
        Some((self.new.stem(place), self.new_package(place.entry)?, self.new.home(place)))
    }

    /// The change that gives the type inside `shape` other names.
    pub fn type_cause(&self, shape: ShapeId) -> Cause {
        self.shape(self.innermost(shape)).change.cause_of(change::Kind::TypeRenamed)
    }

    fn object_inside(&self, shape: ShapeId) -> Option<&Shape<'a>> {
        Some(self.shape(self.innermost(shape))).filter(|inner| inner.form == Form::Object)
    }

    /// The package and the modules of the new type inside `shape`, or the scalar that it is.
    pub fn home(&self, shape: ShapeId) -> (&[String], Option<Scalar>) {
        let inner = self.shape(self.innermost(shape));
        if let Form::Scalar { new, .. } = inner.form {
            return (&[], Some(new));
        }
        (inner.home.get_or_init(|| self.new.home(inner.change.pair.new)), None)
    }

    /// The dotted path of `import`, if a schema says that its package is published under that name.
    pub fn published_path(&self, import: &str) -> Option<String> {
        let mut packages =
            [self.old, self.new].into_iter().flat_map(|it| it.sdk.packages().iter().zip(&it.import_names));
        packages.find_map(|(package, name)| {
            let rest = import.strip_prefix(name)?;
            (rest.is_empty() || rest.starts_with(['/', '.']))
                .then(|| format!("@{}{}", package.name, rest.replace('/', ".")))
        })
    }

    /// The family of the schema that the library at `path` is the SDK of.
    pub fn family_at(&self, path: &str) -> Option<Family> {
        let name = plain(path.strip_prefix('@')?.split('.').next()?);
        self.old.sdk.packages().iter().find(|package| plain(&package.name) == name).map(|package| package.family)
    }

    /// What `name` is in the library at the dotted `path`.
    pub fn look_up(&mut self, path: &str, name: &'a str) -> Option<SymbolId> {
        let address = Address::parse(path);
        let mut readings = self.adapter.readings(name, address.side);
        // Where names yield, a new resource takes its names from the types and functions that had them.
        let is_new = |reading: &Reading| {
            matches!(self.roots(&address, &plain(&reading.stem), &[EntryKind::Resource]), Some((_, false)))
        };
        readings.sort_by_key(|it| self.new.names_yield && !matches!(it.meaning, Meaning::Type { .. }) && is_new(it));
        let symbol = readings.iter().find_map(|reading| match reading.meaning {
            Meaning::Type { input, .. } => {
                let side = input.map(|input| if input { Side::Input } else { Side::Output });
                self.nested_type(&address, name, reading, address.side.or(side).unwrap_or(Side::Output))
            }
            _ => self.callable(&address, name, reading),
        })?;
        Some(self.keep(symbol))
    }

    pub fn is_old(&self, id: SymbolId) -> bool {
        self.old.catalog.get(&self.symbol(id).entry.id).is_some()
    }

    /// Whether a resource that only the new SDK has puts `name` into the library at `path`.
    pub fn has_new_resource(&self, path: &str, name: &str) -> bool {
        let address = Address::parse(path);
        let is_new = |reading: &Reading| {
            matches!(reading.meaning, Meaning::Resource | Meaning::Arguments)
                && matches!(self.roots(&address, &plain(&reading.stem), &[EntryKind::Resource]), Some((_, false)))
        };
        address.side.is_none() && self.adapter.readings(name, None).iter().any(is_new)
    }

    /// Whether an SDK may have a class called `name`. Each is named after an entry.
    pub fn may_have_class(&self, name: &str) -> bool {
        let (letters, is_stem) =
            (plain(name), |stem| [self.old, self.new].iter().any(|it| it.by_stem.contains_key(stem)));
        (1..=letters.len()).filter_map(|end| letters.get(..end)).any(is_stem)
    }

    /// The kind that an untyped custom resource names.
    pub fn look_up_kind(&mut self, api_version: &str, kind: &'a str) -> Option<SymbolId> {
        let id = format!("{api_version}/{kind}");
        let roots = self
            .old
            .catalog
            .get(&id)
            .map(|old| self.onwards(old))
            .or_else(|| self.new.catalog.get(&id).map(|new| self.backwards(new)))?;
        let symbol = self.root_symbol(kind, Meaning::Resource, roots);
        Some(self.keep(symbol))
    }

    /// The configuration of the provider whose SDK has its `config` module at `path`.
    pub fn configuration(&mut self, path: &str) -> Option<ShapeId> {
        self.settings(path.strip_suffix(".config").or(path.strip_suffix(".Config"))?.strip_prefix('@')?)
    }

    /// The settings that a stack has under the namespace `package`.
    pub fn settings(&mut self, package: &str) -> Option<ShapeId> {
        let provider = self.look_up(&format!("@{package}"), "Provider")?;
        self.symbol(provider).inputs
    }

    /// The inputs of the resource with this type token.
    pub fn inputs_of_token(&mut self, token: &str) -> Option<ShapeId> {
        let id = token.strip_prefix("kubernetes:").map(|rest| rest.replace(':', "/"));
        let old = self.old.catalog.get(token).or_else(|| self.old.catalog.get(&id?))?;
        let [inputs, _] = self.pair_root(old);
        inputs.filter(|_| old.kind == EntryKind::Resource)
    }

    /// The inputs and the outputs of an old resource or function.
    pub(super) fn pair_root(&mut self, old: &'a Arc<Entry>) -> [Option<ShapeId>; 2] {
        let symbol = self.root_symbol("", Meaning::Resource, self.onwards(old));
        [symbol.inputs, symbol.outputs]
    }

    /// The name of the first package, if there is an old version of it.
    pub fn upgraded_package(&self) -> Option<&'a str> {
        self.old.sdk.packages().first().filter(|_| self.is_upgrade).map(|package| package.name.as_str())
    }

    pub fn has_kinds(&self) -> bool {
        self.old.sdk.packages().iter().any(|package| package.family == Family::Kubernetes)
    }

    pub fn old_token(&self, entry: &Entry) -> String {
        self.old.catalog.index_of(&entry.id).map_or_else(String::new, |index| self.old.sdk.token(index).to_owned())
    }

    pub(super) fn keep(&mut self, symbol: Symbol<'a>) -> SymbolId {
        self.symbols.push(symbol);
        SymbolId(self.symbols.len() as u32 - 1)
    }

    /// The entries called `stem` at `address`.
    pub(super) fn entries_at(&self, release: &Release<'a>, address: &Address, stem: &str) -> Vec<&'a Arc<Entry>> {
        let at = |stem: &str, modules: &[String]| -> Vec<&'a Arc<Entry>> {
            let is_here = |index: &&usize| {
                let package = release.sdk.package(**index);
                let own: Vec<String> =
                    release.sdk.module_path(**index, self.language).iter().map(|it| plain(it)).collect();
                let Some(before) = modules.strip_suffix(own.as_slice()) else { return false };
                match &address.package {
                    // A package of CRDs is called anything; the group and the version tell enough.
                    _ if package.family == Family::Kubernetes => !own.is_empty(),
                    Some(name) => before.is_empty() && *name == plain(&package.name),
                    None => {
                        before.iter().any(|part| part.strip_prefix("pulumi").unwrap_or(part) == plain(&package.name))
                    }
                }
            };
            let indexes = release.by_stem.get(stem).into_iter().flatten();
            indexes.filter(is_here).map(|&index| &release.catalog.entries()[index]).collect()
        };
        let mut found = at(stem, &address.modules);
        if let Some((last, outer)) = address.modules.split_last().filter(|_| found.is_empty()) {
            // The SDK's file for an entry is named after it.
            if last == stem {
                found = at(stem, outer);
            }
            // A Terraform dump has no modules: `s3.Bucket` is `aws_s3_bucket` there.
            let (verb, rest) = stem.strip_prefix("get").map_or(("", stem), |rest| ("get", rest));
            found.extend(
                at(&format!("{verb}{last}{rest}"), outer)
                    .into_iter()
                    .filter(|entry| entry.family() == Family::Terraform),
            );
        }
        found
    }

    /// An old entry with what it became.
    fn onwards(&self, old: &'a Arc<Entry>) -> EntryChange<'a> {
        let change = EntryChange::of(self.upgrade, old);
        let Some(kube) = old.kube.as_ref().filter(|_| self.is_upgrade) else { return change };
        // Another version is another type token, so a program only moves when its own is on the way out.
        let stays = |new: &Entry| {
            let is_current = new.kube.as_ref().is_none_or(|new| new.served && (new.storage || !kube.storage));
            is_current && new.schema().facts().deprecated.is_none()
        };
        let wanted = self.to_version.filter(|&wanted| wanted != kube.version);
        if wanted.is_none() && change.new.is_some_and(|new| stays(new.entry)) {
            return change;
        }
        let destination = entry::destination(self.new.catalog, kube, wanted);
        destination.map_or(change, |new| EntryChange::between(self.upgrade, old, new))
    }

    /// An entry that only the new catalog has, with what it was. Code that uses it may be half migrated.
    fn backwards(&self, new: &'a Arc<Entry>) -> EntryChange<'a> {
        let mut gone = self.old.catalog.entries().iter().filter(|old| old.kind == new.kind && old.kube.is_none());
        let old = gone.find(|old| self.upgrade.partner(old).is_some_and(|partner| Arc::ptr_eq(partner.entry, new)));
        EntryChange::between(self.upgrade, old.unwrap_or(new), new)
    }

    /// The resource or function called `stem`, and whether that is an old name.
    fn roots(&self, address: &Address, stem: &str, kinds: &[EntryKind]) -> Option<(EntryChange<'a>, bool)> {
        let pick =
            |release| self.entries_at(release, address, stem).into_iter().find(|entry| kinds.contains(&entry.kind));
        pick(self.old)
            .map(|old| (self.onwards(old), true))
            .or_else(|| pick(self.new).map(|new| (self.backwards(new), false)))
    }

    pub(super) fn root_symbol(&mut self, name: &'a str, meaning: Meaning, change: EntryChange<'a>) -> Symbol<'a> {
        let (entry, successor) = (change.old, change.new.map(|new| new.entry));
        let mut pair = successor.map(|new| self.upgrade.between(entry, new, View::Sdk));
        if let Some(pair) = pair.as_mut().filter(|_| self.old.catalog.get(&entry.id).is_none()) {
            pair.old = pair.new;
        }
        let [inputs, outputs] = [Side::Input, Side::Output].map(|side| Some(self.intern_root(&change, pair?, side)));
        let (new_name, module, new_module, needs_alias) = Default::default();
        Symbol { name, meaning, entry, successor, change, inputs, outputs, new_name, module, new_module, needs_alias }
    }

    fn callable(&mut self, address: &Address, name: &'a str, reading: &Reading) -> Option<Symbol<'a>> {
        let kinds: &[_] = match reading.meaning {
            Meaning::Resource | Meaning::ResourceLookup => &[EntryKind::Resource, EntryKind::Provider],
            Meaning::Arguments => &[EntryKind::Resource, EntryKind::Provider, EntryKind::Function],
            _ => &[EntryKind::Function],
        };
        let (roots, is_old) = self.roots(address, &plain(&reading.stem), kinds)?;
        let mut symbol = self.root_symbol(name, reading.meaning, roots);
        if let Some(shape) = symbol.inputs.filter(|_| is_old) {
            self.note_new_name(&mut symbol, reading, shape);
            symbol.needs_alias = symbol.change.new.is_some_and(|new| new.replaces(symbol.entry));
        }
        Some(symbol)
    }

    fn note_new_name(&mut self, symbol: &mut Symbol<'a>, reading: &Reading, shape: ShapeId) {
        let pair = self.shape(shape).change.pair;
        let (old, new) = (self.old.stem(pair.old), self.new.stem(pair.new));
        let module = |release: &Release, place: Place| {
            release.catalog.index_of(&place.entry.id).map(|index| release.sdk.module_path(index, self.language))
        };
        let Some(old_module) = module(self.old, pair.old) else { return };
        symbol.new_module = module(self.new, pair.new).filter(|new| *new != old_module);
        symbol.module = old_module;
        let core = symbol.name.strip_suffix(reading.suffix).unwrap_or(symbol.name);
        let new_core = match core.starts_with(char::is_lowercase) {
            _ if old == new || core == new => return,
            true => self.adapter.property(&casing::lower_start(&new)),
            false if core.ends_with(&old) => core.replacen(&old, &new, 1),
            // A language may give functions another verb.
            false => core.replacen(old.trim_start_matches("Get"), new.trim_start_matches("Get"), 1),
        };
        symbol.new_name = (new_core != core).then(|| new_core + reading.suffix);
    }

    /// A name that the new SDK still has keeps its meaning there.
    fn nested_type(&mut self, address: &Address, name: &'a str, reading: &Reading, side: Side) -> Option<Symbol<'a>> {
        let stem = plain(&reading.stem);
        let named =
            |release| self.entries_at(release, address, &stem).into_iter().find(|it| it.kind == EntryKind::Type);
        let keeps_name = |new: &&Arc<Entry>| {
            self.new.catalog.index_of(&new.id).is_some_and(|it| self.new.yielded_stem(it).is_none())
        };
        let (old, new) = (named(self.old), named(self.new).filter(keeps_name));
        let kinds = [EntryKind::Resource, EntryKind::Provider, EntryKind::Function];
        let owners = (1..stem.len()).rev().filter_map(|end| self.roots(address, stem.get(..end)?, &kinds));
        let (old_owners, new_owners): (Vec<_>, Vec<_>) = owners.partition(|(_, is_old)| *is_old);
        let owners: Vec<_> = old_owners.into_iter().chain(new_owners).map(|(roots, _)| roots).collect();
        let walk = |this: &mut Self, is_new| owners.iter().find_map(|&roots| this.descend(roots, side, &stem, is_new));
        // A type goes with its resource, also where the SDK keeps both as deprecated.
        let is_replaced = owners.first().is_some_and(EntryChange::changes_type);
        let new = new.filter(|_| !is_replaced || old.is_none());
        let shape = match walk(self, true) {
            None if new.is_none() => walk(self, false),
            found => found,
        };
        let shape = match (shape, old, new) {
            (Some(shape), ..) => Some(shape),
            (None, None, None) => return None,
            _ => self.pair_named_type(old, new, side),
        };
        let entry = shape.map(|shape| self.shape(shape).change.entry).or(old).or(new)?;
        let (inputs, outputs) = if side == Side::Input { (shape, None) } else { (None, shape) };
        let successor = shape.map(|shape| self.shape(shape).change.pair.new.entry);
        let mut symbol = Symbol {
            name,
            meaning: reading.meaning,
            entry,
            successor,
            change: successor.map_or_else(
                || EntryChange::of(self.upgrade, entry),
                |new| EntryChange::between(self.upgrade, entry, new),
            ),
            inputs,
            outputs,
            new_name: None,
            module: Vec::new(),
            new_module: None,
            needs_alias: false,
        };
        if let Some(shape) = shape.filter(|_| new.is_none()) {
            self.note_new_name(&mut symbol, reading, shape);
            if plain(self.new_stem(shape)) == stem {
                symbol.new_name = None;
            }
        }
        Some(symbol)
    }

    /// Finds a type under the entry that it is named after, which is quicker than pairing every type.
    fn descend(&mut self, roots: EntryChange<'a>, side: Side, stem: &str, is_new: bool) -> Option<ShapeId> {
        let root = self.root_symbol("", Meaning::Resource, roots);
        let mut waiting: Vec<ShapeId> =
            if side == Side::Input { root.inputs } else { root.outputs }.into_iter().collect();
        let mut seen = FxHashSet::default();
        while let Some(object) = waiting.pop() {
            for property in self.properties(object) {
                let property = self.property(property);
                let inner = property
                    .shape
                    .map(|shape| self.innermost(shape))
                    .filter(|_| is_new || property.field.old.is_some());
                let Some(inner) = inner.filter(|&inner| self.form(inner) == Form::Object && seen.insert(inner)) else {
                    continue;
                };
                let own = plain(if is_new { self.new_stem(inner) } else { self.old_stem(inner) });
                if own == stem {
                    return Some(inner);
                }
                waiting.extend(stem.starts_with(own.trim_end_matches("type")).then_some(inner));
            }
        }
        None
    }

    pub(super) fn pair_named_type(
        &mut self,
        old: Option<&'a Arc<Entry>>,
        new: Option<&'a Arc<Entry>>,
        side: Side,
    ) -> Option<ShapeId> {
        let upgrade = self.upgrade;
        let (old, new) = match (old, new) {
            (Some(old), Some(new)) => (old, new),
            (Some(old), None) => (old, *upgrade.type_partners(old).first()?),
            (_, new) => {
                let new = new?;
                let mut types = self.old.catalog.entries().iter().filter(|entry| entry.kind == EntryKind::Type);
                (types.find(|old| upgrade.type_partners(old).iter().any(|it| Arc::ptr_eq(it, new))).unwrap_or(new), new)
            }
        };
        let mut pair = upgrade.between(old, new, View::Sdk);
        if Arc::ptr_eq(old, new) {
            pair.old = pair.new;
        }
        Some(self.intern_root(&EntryChange::between(upgrade, old, new), pair, side))
    }
}
