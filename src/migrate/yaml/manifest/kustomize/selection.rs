//! Which objects a patch applies to.

use regex::Regex;

use crate::doc::Node;
use crate::migrate::change::Kind;
use crate::migrate::yaml::cast_doubt;
use crate::migrate::yaml::manifest::document::Object;
use crate::migrate::yaml::manifest::routes::{Route, Routes};
use crate::migrate::{Safety, Site};

/// The objects that one kustomization builds.
pub struct Reach<'o, 'a> {
    pub objects: Vec<&'o Object<'a>>,
    /// Whether none comes from outside the folder.
    pub is_complete: bool,
}

/// A patch's `target`. Labels and namespaces are set during the build, so they are taken to match.
pub struct Selector {
    group: Pattern,
    version: Pattern,
    kind: Pattern,
    name: Pattern,
}

enum Pattern {
    Any,
    Literal(String),
    Regex(Regex),
}

pub struct Selection<'a> {
    /// Those of the selected objects. Where none is in the folder, those that the selector names.
    pub routes: Vec<Route<'a>>,
    /// Whether it names one kind, and so selects nothing that has no route.
    pub is_of_one_kind: bool,
    pub is_named: bool,
    /// The keys of the selected objects' sites, each with whether those only follow deprecations.
    keys: Vec<(String, bool)>,
    doubt: Option<&'static str>,
}

impl Pattern {
    fn new(text: Option<&str>) -> Self {
        match text.unwrap_or_default() {
            "" => Pattern::Any,
            text if text.chars().all(|it| it.is_alphanumeric() || matches!(it, '.' | '-')) => {
                Pattern::Literal(text.into())
            }
            text if text.contains("${") => Pattern::Any,
            text => Regex::new(&format!("^(?:{text})$")).map_or(Pattern::Any, Pattern::Regex),
        }
    }

    fn matches(&self, text: &str) -> bool {
        match self {
            Pattern::Any => true,
            Pattern::Literal(own) => own == text,
            Pattern::Regex(regex) => regex.is_match(text),
        }
    }
}

impl Selector {
    pub fn of_target(target: Node<'_>) -> Self {
        let [group, version, kind, name] =
            ["group", "version", "kind", "name"].map(|key| Pattern::new(target.get_str(key).as_deref()));
        Self { group, version, kind, name }
    }

    /// A patch without a `target` finds its object by its own version, kind and name.
    pub fn of_patch(patch: Node<'_>) -> Self {
        let api_version = patch.get_str("apiVersion").unwrap_or_default();
        let (group, version) = api_version.split_once('/').unwrap_or(("", &api_version));
        let (kind, name) = (patch.get_str("kind"), patch.get_in(&["metadata", "name"]).and_then(Node::text));
        let [group, version, kind, name] =
            [Some(group), Some(version), kind.as_deref(), name.as_deref()].map(Pattern::new);
        Self { group, version, kind, name }
    }

    pub fn takes_version(&self, version: &str) -> bool {
        self.version.matches(version)
    }

    fn takes_type(&self, group: &str, version: &str, kind: &str) -> bool {
        self.kind.matches(kind) && self.group.matches(group) && self.version.matches(version)
    }

    pub fn select<'a>(&self, routes: &Routes<'a>, reach: &Reach<'_, 'a>) -> Selection<'a> {
        let is_of_type = |object: &&Object| {
            let Route { api_version, kind, .. } = &object.route;
            let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
            self.takes_type(group, version, kind)
        };
        let mut objects: Vec<&Object> = reach.objects.iter().copied().filter(is_of_type).collect();
        let is_exact = objects.iter().any(|object| self.name.matches(&object.name));
        // Failing that, a `namePrefix` or a variable may make the name.
        objects.retain(|object| match &self.name {
            Pattern::Literal(name) if !is_exact => name.contains(&object.name) || object.name.contains('$'),
            pattern => !is_exact || pattern.matches(&object.name),
        });
        let mut selected: Vec<Route> = Vec::new();
        for Object { route, .. } in &objects {
            if selected.iter().all(|other| (&other.api_version, other.kind) != (&route.api_version, route.kind)) {
                selected.push(route.clone());
            }
        }
        let is_named = matches!(self.name, Pattern::Literal(_));
        let doubt = if objects.is_empty() {
            selected = self.named_routes(routes);
            Some("It selects no object that moves here: check that those it is meant for have moved.")
        } else {
            (!is_named && !reach.is_complete)
                .then_some("It may also select objects from elsewhere: check that they have moved.")
        };
        let keys = objects.iter().map(|object| (object.key.clone(), object.is_optional)).collect();
        Selection { routes: selected, is_of_one_kind: matches!(self.kind, Pattern::Literal(_)), is_named, keys, doubt }
    }

    fn named_routes<'a>(&self, routes: &Routes<'a>) -> Vec<Route<'a>> {
        match (&self.group, &self.version, &self.kind) {
            // Labels alone say nothing of the kind.
            (Pattern::Any, _, Pattern::Any) => Vec::new(),
            (Pattern::Literal(group), Pattern::Literal(version), Pattern::Literal(kind)) => {
                Vec::from_iter(routes.find(&format!("{group}/{version}"), kind).map(|route| route.into_owned()))
            }
            _ => routes
                .matching(|kube| self.takes_type(&kube.group, &kube.version, &kube.kind))
                .into_iter()
                .cloned()
                .collect(),
        }
    }
}

impl Selection<'_> {
    /// While a patch uses a deprecated field, its objects keep theirs.
    pub fn hold_suggestions<'s>(&self, sites: impl IntoIterator<Item = &'s mut Site>) {
        if let Some(site) = sites.into_iter().find(|site| site.cause.kind == Kind::Deprecated) {
            site.together.extend(self.keys.iter().filter(|(_, is_optional)| *is_optional).map(|(key, _)| key.clone()));
        }
    }

    /// Makes `sites`, which are applied together, go with the objects.
    pub fn tie<'s>(&self, sites: impl IntoIterator<Item = &'s mut Site>) {
        let mut sites: Vec<&mut Site> = sites.into_iter().collect();
        if let Some(first) = sites.first_mut() {
            first.together.extend(self.keys.iter().filter(|(_, is_optional)| !is_optional).map(|(key, _)| key.clone()));
        }
        if let Some(doubt) = self.doubt.filter(|_| sites.iter().all(|site| site.safety != Safety::Manual)) {
            cast_doubt(sites, doubt);
        }
    }
}
