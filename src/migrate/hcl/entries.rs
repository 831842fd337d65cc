//! Finds the entry of the schemas that a block stands for, and what became of it.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ast::Block;
use super::change::ObjectChange;
use super::module::Module;
use crate::diff::{Evidence, Upgrade, View};
use crate::schema::{Catalog, Entry, Family};

#[derive(Clone)]
pub enum Fate<'a> {
    /// The schemas do not speak of it.
    Unknown,
    /// The block names another provider than the one whose entry this is.
    OtherProvider(&'a Entry),
    /// A Pulumi package among the same sources has taken the id of the provider's configuration.
    Hidden,
    /// With the entry that seems to take its place.
    Gone(&'a Entry, Option<&'a Entry>),
    Kept(Rc<ObjectChange<'a>>),
}

impl<'a> Fate<'a> {
    pub fn change(self) -> Option<Rc<ObjectChange<'a>>> {
        match self {
            Fate::Kept(change) => Some(change),
            _ => None,
        }
    }
}

pub struct Entries<'a> {
    upgrade: &'a Upgrade<'a>,
    /// Those that both catalogs have.
    pub providers: BTreeSet<&'a str>,
    fates: FxHashMap<&'a str, Fate<'a>>,
}

fn providers(catalog: &Catalog) -> BTreeSet<&str> {
    catalog.entries().iter().filter(|entry| entry.family() == Family::Terraform).map(|entry| entry.group()).collect()
}

impl<'a> Entries<'a> {
    pub fn new(upgrade: &'a Upgrade<'a>) -> Entries<'a> {
        let providers = &providers(upgrade.old_catalog()) & &providers(upgrade.new_catalog());
        Entries { upgrade, providers, fates: FxHashMap::default() }
    }

    /// Of a `resource` or `data` block, which may be declared out of sight.
    pub fn resource(
        &mut self,
        module: &Module<'a>,
        kind: &str,
        type_name: &'a str,
        block: Option<&Block<'a>>,
    ) -> Fate<'a> {
        let named = block.and_then(|block| block.attribute("provider")).and_then(|provider| {
            provider.reference().map(|(name, _)| name).or_else(|| provider.text()?.split('.').next())
        });
        let provider = module.provider(named.or(type_name.split('_').next()).unwrap_or_default());
        match kind {
            "data" => self.fate(&format!("data.{type_name}"), provider),
            _ => self.fate(type_name, provider),
        }
    }

    pub fn provider(&mut self, name: &str) -> Fate<'a> {
        self.fate(&format!("provider:{}", name.to_ascii_lowercase()), name)
    }

    fn fate(&mut self, id: &str, provider: &str) -> Fate<'a> {
        let upgrade = self.upgrade;
        let Some(old) = upgrade.old_catalog().get(id).filter(|old| self.providers.contains(old.group())) else {
            return Fate::Unknown;
        };
        let sides = [Some(old), upgrade.new_catalog().get(id)];
        if sides.iter().flatten().any(|entry| entry.family() != Family::Terraform) {
            return Fate::Hidden;
        }
        if !provider.eq_ignore_ascii_case(old.group()) {
            return Fate::OtherProvider(old);
        }
        let fate = self.fates.entry(&old.id).or_insert_with(|| match upgrade.partner(old) {
            Some(new) if new.evidence == Evidence::SameName => {
                Fate::Kept(Rc::new(ObjectChange::of(upgrade.between(old, new.entry, View::Wire))))
            }
            successor => Fate::Gone(old, successor.map(|new| &**new.entry)),
        });
        fate.clone()
    }
}
