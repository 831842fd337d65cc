//! Ties the objects of a state to the resources of the project.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Address;
use crate::migrate::SourceFile;
use crate::migrate::hcl::module::{Modules, is_override, is_test};
use crate::migrate::state::{Instance, State};
use crate::schema::EntryKind;

pub struct Live<'a> {
    /// The module that the state is of.
    pub root: usize,
    pub instances: FxHashMap<Address<'a>, Vec<&'a Instance>>,
    /// The modules that another root module calls, whose state is not known.
    pub shared: FxHashSet<usize>,
    /// Where the imports of resources in called modules go: a file of the root module, and its `.tofu` twin.
    pub import_files: Vec<&'a SourceFile>,
}

fn stem(file: &SourceFile) -> &str {
    file.name().rsplit_once('.').map_or("", |(stem, _)| stem)
}

impl<'a> Live<'a> {
    /// `None` if the project has several root modules and none at its top, so that the state could be of any.
    pub fn new(modules: &'a Modules<'a>, state: &'a State) -> Option<Live<'a>> {
        let roots: Vec<usize> = (0..modules.all.len()).filter(|&it| modules.all[it].callers.is_empty()).collect();
        let root = match roots.as_slice() {
            &[only] => only,
            _ => modules.in_folder("")?,
        };
        let mut instances = FxHashMap::<_, Vec<_>>::default();
        for instance in &state.instances {
            let call = |module: usize, name: &String| Some(modules.all[module].calls.get(name.as_str())?.0);
            if let Some(module) = instance.calls.iter().try_fold(root, call) {
                let (type_name, name) = (instance.type_name.as_str(), instance.name.as_str());
                instances
                    .entry(Address { module, kind: EntryKind::Resource, type_name, name })
                    .or_default()
                    .push(instance);
            }
        }
        let (mut shared, mut waiting) =
            (FxHashSet::default(), Vec::from_iter(roots.into_iter().filter(|&it| it != root)));
        while let Some(module) = waiting.pop() {
            let called = modules.all[module].calls.values().map(|&(called, _)| called);
            waiting.extend(called.filter(|&called| shared.insert(called)));
        }
        let of_root = modules.files.iter().filter(|(at, items)| at.module == root && !items.is_empty());
        let mut import_files: Vec<_> =
            of_root.map(|(at, _)| at.file).filter(|it| !is_test(it) && !is_override(it)).collect();
        let chosen = import_files.iter().map(|file| stem(file)).min_by_key(|&stem| stem != "main");
        import_files.retain(|file| Some(stem(file)) == chosen);
        Some(Live { root, instances, shared, import_files })
    }
}
