//! Selectors as people type them: `certificate.spec.issuerRef`.

use std::sync::Arc;

use super::{Catalog, Child, Entry, EntryKind, Field, Path, Schema, Step};
use crate::doc::closest;
use crate::error::{Error, Result};

const MOST_LISTED: usize = 20;

/// A node reached from an entry, perhaps through references.
#[derive(Clone, Debug)]
pub struct Selection<'c> {
    pub entry: &'c Arc<Entry>,
    /// From `entry`, in wire names and with every `[]` and `{}`.
    pub path: Path,
    /// The entry whose tree holds the node: `entry`, unless a reference was followed.
    pub owner: &'c Arc<Entry>,
    pub field: Option<&'c Field>,
    pub schema: &'c Schema,
    /// The selector of the outermost deprecated node that holds this one.
    pub deprecated_ancestor: Option<String>,
}

impl<'c> Selection<'c> {
    pub fn root(entry: &'c Arc<Entry>) -> Self {
        let (path, schema) = (Path::default(), entry.schema());
        Self { entry, path, owner: entry, field: None, schema, deprecated_ancestor: None }
    }

    /// The full selector, which selects this again.
    pub fn spelled(&self) -> String {
        let mut text = self.entry.id.clone();
        self.path.0.iter().for_each(|step| step.borrowed().spell_onto(&mut text));
        text
    }

    fn enter(&mut self, owner: &'c Arc<Entry>, child: Child<'c>) {
        if self.deprecated_ancestor.is_none() && self.schema.facts().deprecated.is_some() {
            self.deprecated_ancestor = Some(self.spelled());
        }
        self.path.0.extend(child.step.map(Step::into_owned));
        (self.owner, self.field, self.schema) = (owner, child.field, child.schema);
    }
}

impl Catalog {
    /// In any letter case; by kind, plural, short name or id; with `[]` and `{}` optional.
    pub fn select(&self, selector: &str) -> Result<Selection<'_>> {
        let (entry, path) = self.select_entry(selector.trim())?;
        let mut selection = Selection::root(entry);
        for step in &Path::parse(path)?.0 {
            self.descend(&mut selection, step.borrowed())?;
        }
        Ok(selection)
    }

    fn select_entry<'s>(&self, selector: &'s str) -> Result<(&Arc<Entry>, &'s str)> {
        let begins_with = |name: &str| {
            let (head, rest) = selector.split_at_checked(name.len())?;
            (head.eq_ignore_ascii_case(name) && (rest.is_empty() || rest.starts_with(['.', '[', '{']))).then_some(head)
        };
        // The longest name wins; then an exact id; then anything before a named type, and that before a provider.
        let fit = |entry: &Entry| {
            let head = names(entry).iter().filter_map(|name| begins_with(name)).max_by_key(|head| head.len())?;
            let rank =
                (entry.kind != EntryKind::Type && entry.kind != EntryKind::Provider, entry.kind == EntryKind::Type);
            Some((head.len(), head == entry.id, rank))
        };
        let fits: Vec<_> = self.entries().iter().filter_map(|entry| Some((fit(entry)?, entry))).collect();
        let Some(best) = fits.iter().map(|(fit, _)| *fit).max() else { return Err(self.unknown_entry(selector)) };
        let found: Vec<&Arc<Entry>> = fits.iter().filter(|(fit, _)| *fit == best).map(|(_, entry)| *entry).collect();
        let (head, path) = selector.split_at(best.0);
        match preferred(&found) {
            Some(entry) => Ok((entry, path)),
            None => Err(ambiguous(head, found.iter().map(|entry| entry.id.as_str()))),
        }
    }

    fn unknown_entry(&self, selector: &str) -> Error {
        let prefixes = EntryKind::ALL.map(EntryKind::terraform_prefix);
        let prefix = prefixes.into_iter().filter(|prefix| selector.starts_with(prefix)).map(str::len).max();
        let name_start = selector.rfind(['/', ':']).or(prefix).unwrap_or(0);
        let typed = &selector[..selector[name_start..].find(['.', '[']).map_or(selector.len(), |end| name_start + end)];
        let known: Vec<String> = self.entries().iter().flat_map(|entry| names(entry)).collect();
        let lowercase = typed.to_lowercase();
        let containing =
            || known.iter().filter(|name| name.to_lowercase().contains(&lowercase)).min_by_key(|n| n.len());
        let hint = match closest(typed, known.iter().map(String::as_str)).or_else(|| Some(containing()?)) {
            Some(name) => format!("Did you mean `{name}`?"),
            None => "Run `schemaview explain SOURCE` to list what is there.".to_owned(),
        };
        Error::new(format!("nothing is called `{typed}`")).hint(hint)
    }

    fn descend<'c>(&'c self, selection: &mut Selection<'c>, step: Step<&str>) -> Result<()> {
        let before = selection.spelled();
        // The bound ends a type that is a list of itself.
        for _ in 0..crate::doc::MAX_DEPTH {
            let (owner, schema) = self.resolve(selection.owner, selection.schema);
            let children = self.children_through_unions(owner, schema);
            if let Some(&(owner, child)) = children.iter().find(|(_, child)| child.step == Some(step)) {
                selection.enter(owner, child);
                return Ok(());
            }
            let Step::Field(typed) = step else { break };
            let fields =
                || children.iter().filter_map(|&(owner, child)| Some((child.field?.name.as_str(), owner, child)));
            let mut alike: Vec<_> = fields().filter(|(name, ..)| name.to_lowercase() == typed.to_lowercase()).collect();
            alike.dedup_by_key(|(name, ..)| *name);
            let element = children.iter().find(|(_, child)| child.field.is_none());
            match (alike.as_slice(), element) {
                (&[(_, owner, child)], _) => {
                    selection.enter(owner, child);
                    return Ok(());
                }
                ([], Some(&(owner, child))) if fields().next().is_none() => selection.enter(owner, child),
                ([], _) => {
                    return Err(unknown_field(&before, typed, &fields().map(|(name, ..)| name).collect::<Vec<_>>()));
                }
                (several, _) => return Err(ambiguous(typed, several.iter().map(|(name, ..)| *name))),
            }
        }
        let wanted = Path(vec![step.into_owned()]);
        Err(Error::new(format!("`{before}` is {}, which has no `{wanted}`", selection.schema.type_label()))
            .hint("Leave that part of the path out."))
    }

    fn children_through_unions<'c>(
        &'c self,
        owner: &'c Arc<Entry>,
        of: &'c Schema,
    ) -> Vec<(&'c Arc<Entry>, Child<'c>)> {
        let mut children = Vec::new();
        for child in of.children() {
            if child.step.is_some() {
                children.push((owner, child));
            } else {
                let (owner, variant) = self.resolve(owner, child.schema);
                children.extend(variant.children().filter(|inner| inner.step.is_some()).map(|inner| (owner, inner)));
            }
        }
        children
    }
}

fn names(entry: &Entry) -> Vec<String> {
    let mut names = vec![entry.id.clone(), entry.name().to_owned()];
    names.extend(entry.id.strip_prefix("type:").map(str::to_owned));
    if let Some(kube) = &entry.kube {
        names.push(format!("{}/{}", kube.version, kube.kind));
        names.extend(kube.plural.iter().map(|plural| format!("{}/{}/{plural}", kube.group, kube.version)));
        for name in [&kube.kind].into_iter().chain(&kube.plural).chain(&kube.singular).chain(&kube.short_names) {
            names.push(name.clone());
            // A group without a dot, such as `apps`, could be a field as well.
            if kube.group.contains('.') {
                names.extend([format!("{name}.{}", kube.group), format!("{name}.{}.{}", kube.version, kube.group)]);
            }
        }
    }
    names
}

/// The only entry, or among versions of one kind the stored one, else the one that Kubernetes prefers.
fn preferred<'c>(found: &[&'c Arc<Entry>]) -> Option<&'c Arc<Entry>> {
    // As for kubectl, `pods` are the core group's, and `deployments` those of `apps`, whoever else has the name.
    let rank = |entry: &Entry| entry.kube.as_ref().map(|kube| (!kube.group.is_empty(), kube.group.contains('.')));
    let best = found.iter().map(|entry| rank(entry)).min()?;
    let found: Vec<_> = found.iter().copied().filter(|entry| best.is_none() || rank(entry) == best).collect();
    let (&first, others) = found.split_first()?;
    let same_kind =
        |other: &&Arc<Entry>| other.kube.is_some() && (other.group(), other.name()) == (first.group(), first.name());
    let stored =
        found.iter().copied().find(|entry| entry.kube.as_ref().is_some_and(|kube| kube.storage && kube.served));
    others.iter().all(same_kind).then(|| stored.unwrap_or(first))
}

fn ambiguous<'a>(typed: &str, candidates: impl Iterator<Item = &'a str>) -> Error {
    Error::new(format!("`{typed}` is ambiguous"))
        .hint(format!("Say which: {}", listed(&candidates.collect::<Vec<_>>())))
}

fn unknown_field(parent: &str, typed: &str, fields: &[&str]) -> Error {
    let hint = match closest(typed, fields.iter().copied()) {
        Some(name) => format!("Did you mean `{name}`?"),
        None if fields.is_empty() => "It declares no fields.".to_owned(),
        None => format!("Its fields are: {}", listed(fields)),
    };
    Error::new(format!("`{parent}` has no field `{typed}`")).hint(hint)
}

fn listed(names: &[&str]) -> String {
    match names.split_at_checked(MOST_LISTED) {
        Some((shown, more @ [_, ..])) => format!("{} and {} more", shown.join(", "), more.len()),
        _ => names.join(", "),
    }
}
