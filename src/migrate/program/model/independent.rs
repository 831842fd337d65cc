//! Tells apart the programs in one folder. No value passes between them, so each is followed by itself.

use rayon::prelude::*;

use super::program::Program;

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
    /// The smallest parts that import nothing from each other.
    pub fn independent(&self) -> Vec<Program<'a>> {
        let count = self.units.len() as u32;
        let imports = |unit: u32| {
            let modules = self.units[unit as usize].modules.iter().map(|&at| &self.modules[at as usize]);
            let imports = modules.flat_map(|module| &module.imports);
            let in_sight = if self.conventions.is_class_based { self.units_in_sight(unit) } else { Vec::new() };
            imports.filter_map(|&import| self.imported_unit(import)).chain(in_sight).map(move |other| (unit, other))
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
        sets.into_iter().filter(|modules| !modules.is_empty()).map(|modules| self.narrowed_to(modules)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::migrate::Project;
    use crate::migrate::program::adapters::{go::Go, python::Python, typescript::TypeScript};
    use crate::migrate::program::model::Adapter;

    fn parts(project: &Project, adapter: &dyn Adapter) -> Vec<String> {
        let files: Vec<_> = project.files.iter().filter(|file| file.name() != "go.mod").collect();
        let (program, ..) = Program::read(adapter, &files, |_, _| ());
        let paths = |part: &Program| part.own_modules().map(|(_, it)| it.file.path.clone()).collect::<Vec<_>>();
        let mut parts: Vec<String> = program.independent().iter().map(|part| paths(part).join(" ")).collect();
        parts.sort();
        parts
    }

    #[test]
    fn files_that_import_each_other_stay_together() {
        let project = Project::of_texts([
            ("a/index.ts", "import { x } from '../lib';"),
            ("b/index.ts", "import * as pulumi from '@pulumi/pulumi';"),
            ("c/index.ts", "const { y } = require('../lib/more');"),
            ("lib/index.ts", "export * from './more';"),
            ("lib/more.ts", "export const x = 1, y = 2;"),
        ]);
        assert_eq!(parts(&project, &TypeScript), ["a/index.ts c/index.ts lib/index.ts lib/more.ts", "b/index.ts"]);
    }

    #[test]
    fn a_python_package_brings_the_modules_inside_it() {
        let project = Project::of_texts([("a/__main__.py", "import lib"), ("b/__main__.py", ""), ("lib/x/y.py", "")]);
        assert_eq!(parts(&project, &Python), ["a/__main__.py lib/x/y.py", "b/__main__.py"]);
    }

    #[test]
    fn go_modules_of_one_name_stay_apart() {
        let main = "package main\nimport (\"infra/lib\"; \"example.com/shared/net\")";
        let project = Project::of_texts([
            ("a/go.mod", "module infra"),
            ("a/lib/lib.go", "package lib"),
            ("a/main.go", main),
            ("b/go.mod", "module infra"),
            ("b/lib/lib.go", "package lib"),
            ("b/main.go", "package main\nimport \"infra/lib\""),
            ("common/go.mod", "module example.com/shared"),
            ("common/net/net.go", "package net"),
        ]);
        let expected = ["a/lib/lib.go a/main.go common/net/net.go", "b/lib/lib.go b/main.go"];
        assert_eq!(parts(&project, &Go::new(&project)), expected);
    }

    #[test]
    fn a_go_package_is_never_cut() {
        let project = Project::of_texts([
            ("a/main.go", "package main\nimport \"example.com/m/lib\""),
            ("a/more.go", "package main"),
            ("b/main.go", "package main"),
            ("go.mod", "module example.com/m"),
            ("lib/lib.go", "package lib"),
        ]);
        assert_eq!(parts(&project, &Go::new(&project)), ["a/main.go a/more.go lib/lib.go", "b/main.go"]);
    }
}
