//! Tells apart the programs in one folder. No value passes between them, so each can be followed on its own core.

use rayon::prelude::*;

use super::model::{Kind, Module};
use super::program::Program;

/// Each share pairs the types of the two SDKs again, which takes about as long as following a few files.
const FEWEST_FILES_IN_A_SHARE: usize = 64;

/// Sets of units, each named by one of its members.
struct Links(Vec<u32>);

impl Links {
    fn leader(&mut self, mut unit: u32) -> u32 {
        while self.0[unit as usize] != unit {
            self.0[unit as usize] = self.0[self.0[unit as usize] as usize];
            unit = self.0[unit as usize];
        }
        unit
    }

    fn join(&mut self, one: u32, other: u32) {
        let (one, other) = (self.leader(one), self.leader(other));
        self.0[one.max(other) as usize] = one.min(other);
    }
}

impl<'a> Program<'a> {
    /// The whole in shares that import nothing from each other. The cut does not depend on the number of cores.
    pub fn shares(&self) -> Vec<Program<'a>> {
        let mut shares: Vec<Vec<u32>> = Vec::new();
        for modules in self.linked_modules() {
            match shares.last_mut().filter(|share| share.len() < FEWEST_FILES_IN_A_SHARE) {
                Some(share) => share.extend(modules),
                None => shares.push(modules),
            }
        }
        shares.into_iter().map(|modules| self.narrowed_to(modules)).collect()
    }

    fn linked_modules(&self) -> impl Iterator<Item = Vec<u32>> {
        let count = self.units.len() as u32;
        let imports = |unit: u32| {
            let modules = self.units[unit as usize].modules.iter().map(|&at| &self.modules[at as usize]);
            modules.flat_map(|module| self.may_import(module)).map(move |other| (unit, other))
        };
        let mut links = Links((0..count).collect());
        let mut is_named: Vec<bool> = self.units.iter().map(|unit| !unit.modules.is_empty()).collect();
        for (unit, other) in (0..count).into_par_iter().flat_map_iter(imports).collect::<Vec<_>>() {
            links.join(unit, other);
            is_named[other as usize] = true;
        }
        // Whoever holds a package reaches the modules inside it without importing them.
        for (unit, content) in (0..).zip(self.units.iter()).filter(|_| self.conventions.packages_hold_modules()) {
            let outer = content.key.match_indices('/').map(|(end, _)| &content.key[..end]).chain([""]);
            for package in outer.filter_map(|key| self.unit(key)).filter(|&it| is_named[it as usize]) {
                links.join(unit, package);
            }
        }
        let mut sets = vec![Vec::new(); count as usize];
        for (unit, content) in (0..).zip(self.units.iter()) {
            sets[links.leader(unit) as usize].extend(&content.modules);
        }
        sets.into_iter().filter(|modules| !modules.is_empty())
    }

    /// Every unit that an import of `module` could mean.
    fn may_import(&self, module: &Module) -> impl Iterator<Item = u32> {
        let keys = module.nodes.iter().flat_map(|node| match node.kind {
            Kind::Import(path) => self.adapter.locate(module.file, module.file.slice(path.span())),
            _ => Vec::new(),
        });
        keys.filter_map(|key| self.unit(&key))
    }
}
