//! Finds the entry of the schemas that a block or a call stands for, and what became of it.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ast::Block;
use super::changed::ChangedObject;
use super::module::Module;
use crate::diff::{Upgrade, View};
use crate::migrate::change::Typing;
use crate::migrate::change::entry::EntryChange;
use crate::schema::{Catalog, Entry, EntryKind, Family, Side};

/// The kinds of block whose first label is a provider's type.
pub const TYPED_BLOCKS: [(&str, EntryKind); 6] = [
    ("resource", EntryKind::Resource),
    ("data", EntryKind::Function),
    ("ephemeral", EntryKind::EphemeralResource),
    ("list", EntryKind::ListResource),
    ("action", EntryKind::Action),
    ("state_store", EntryKind::StateStore),
];

pub fn kind_of_block(keyword: &str) -> Option<EntryKind> {
    TYPED_BLOCKS.iter().find(|(own, _)| *own == keyword).map(|&(_, kind)| kind)
}

#[derive(Clone)]
pub enum Fate<'a> {
    /// The schemas do not speak of it.
    Unknown,
    /// The block names a provider that the schemas lack, and this is another provider's entry of that name.
    OtherProvider(&'a Entry),
    /// A Pulumi package among the same sources has taken the id of the provider's configuration.
    Hidden,
    /// With its fields, unless it is gone.
    Known(EntryChange<'a>, Option<Rc<ChangedObject<'a>>>),
}

impl<'a> Fate<'a> {
    pub fn change(self) -> Option<Rc<ChangedObject<'a>>> {
        match self {
            Fate::Known(_, object) => object,
            _ => None,
        }
    }

    /// Whether code that uses the entry may have to change.
    pub fn is_affected(&self) -> bool {
        match self {
            Fate::Unknown | Fate::OtherProvider(_) => false,
            Fate::Hidden => true,
            Fate::Known(change, object) => {
                change.changes_type() || change.advice("").is_some() || object.as_ref().is_some_and(|it| !it.is_empty())
            }
        }
    }
}

pub struct Entries<'a> {
    upgrade: &'a Upgrade<'a>,
    /// The names of those that both catalogs have.
    pub providers: BTreeSet<&'a str>,
    fates: FxHashMap<&'a str, Fate<'a>>,
}

fn providers(catalog: &Catalog) -> BTreeSet<&str> {
    catalog.entries().iter().filter(|entry| entry.family() == Family::Terraform).map(|entry| entry.group()).collect()
}

/// The last part of a provider's source address.
pub fn provider_name(source: &str) -> String {
    source.rsplit('/').next().unwrap_or(source).to_ascii_lowercase()
}

impl<'a> Entries<'a> {
    pub fn new(upgrade: &'a Upgrade<'a>) -> Entries<'a> {
        let providers = &providers(upgrade.old_catalog()) & &providers(upgrade.new_catalog());
        Entries { upgrade, providers, fates: FxHashMap::default() }
    }

    /// Of a type in `module`. Its `block`, unless that is out of sight, may name the provider.
    pub fn of_type(
        &mut self,
        module: &Module<'a>,
        kind: EntryKind,
        type_name: &'a str,
        block: Option<&Block<'a>>,
    ) -> Fate<'a> {
        let named = block.and_then(|block| block.attribute("provider")).and_then(|provider| {
            provider.reference().map(|(name, _)| name).or_else(|| provider.text()?.split('.').next())
        });
        let source = module.provider(named.or(type_name.split('_').next()).unwrap_or_default());
        let mut fate_of = |type_name: &str| self.fate(&format!("{}{type_name}", kind.terraform_prefix()), source);
        match (fate_of(type_name), module.former_types.get(type_name)) {
            // A block that has its new type may still have what only the old one took.
            (Fate::Unknown, Some(former)) => match fate_of(former) {
                Fate::Known(change, object)
                    if change.new.is_some_and(|new| new.entry.terraform_type() == type_name) =>
                {
                    Fate::Known(change, object)
                }
                _ => Fate::Unknown,
            },
            (fate, _) => fate,
        }
    }

    /// Of a provider's own configuration.
    pub fn of_provider(&mut self, source: &str) -> Fate<'a> {
        self.fate(&format!("provider:{}", provider_name(source)), source)
    }

    /// Of `provider::LOCAL_NAME::FUNCTION`.
    pub fn of_function(&mut self, module: &Module<'a>, name: &'a str) -> Fate<'a> {
        let Some((local_name, function)) = name.strip_prefix("provider::").and_then(|rest| rest.split_once("::"))
        else {
            return Fate::Unknown;
        };
        let source = module.provider(local_name);
        self.fate(&format!("provider::{}::{function}", provider_name(source)), source)
    }

    /// Whether `word` is the name of an affected type, function or provider, whichever provider is meant.
    pub fn affects_word(&mut self, module: &Module<'a>, word: &'a str) -> bool {
        let providers: Vec<&str> = self.providers.iter().copied().collect();
        let mut has_type = |kind: EntryKind| {
            let id = format!("{}{word}", kind.terraform_prefix());
            providers.iter().any(|provider| self.fate(&id, provider).is_affected())
        };
        TYPED_BLOCKS.iter().any(|&(_, kind)| has_type(kind))
            || self.of_provider(module.provider(word)).is_affected()
            || self.of_function(module, word).is_affected()
    }

    fn fate(&mut self, id: &str, source: &str) -> Fate<'a> {
        let upgrade = self.upgrade;
        let is_upgraded = |entry: &Entry| self.providers.contains(entry.group());
        let first = upgrade.old_catalog().get(id).filter(|entry| is_upgraded(entry));
        let is_foreign = |entry: &Entry| entry.family() != Family::Terraform;
        if first.is_some_and(|old| is_foreign(old) || upgrade.new_catalog().get(id).is_some_and(|new| is_foreign(new)))
        {
            return Fate::Hidden;
        }
        let Some(old) = upgrade.old_catalog().of_provider(source, id).filter(|entry| is_upgraded(entry)) else {
            let is_known = self.providers.contains(provider_name(source).as_str());
            return first.filter(|_| !is_known).map_or(Fate::Unknown, |entry| Fate::OtherProvider(entry));
        };
        let fate = self.fates.entry(&old.id).or_insert_with(|| {
            let change = EntryChange::of(upgrade, old);
            let root = change.root(View::Wire, Side::Both, Typing::Converting);
            Fate::Known(change, root.map(|root| Rc::new(ChangedObject::of(root))))
        });
        fate.clone()
    }
}
