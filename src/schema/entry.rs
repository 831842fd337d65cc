//! A root of the tree, listed at load and lowered on first use.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use serde_json::{Map, Value};

use super::{Schema, Side};
use crate::doc::{Doc, Node, NodeId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    Kubernetes,
    Terraform,
    Pulumi,
}

/// What an entry was first read from; a snapshot remembers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Crd,
    CrdV1beta1,
    Xrd,
    OpenApi,
    Terraform,
    Pulumi,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EntryKind {
    Provider,
    Resource,
    /// A Terraform data source or a Pulumi function.
    Function,
    Type,
}

/// One version of a Kubernetes kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kube {
    /// Empty for the core group.
    pub group: String,
    pub version: String,
    pub kind: String,
    pub plural: Option<String>,
    pub singular: Option<String>,
    pub short_names: Vec<String>,
    /// `Namespaced` or `Cluster`.
    pub scope: Option<String>,
    pub served: bool,
    pub storage: bool,
    /// `status.storedVersions`, which only a cluster's dump has.
    pub stored_versions: Vec<String>,
    pub status_subresource: bool,
    /// The conversion strategy: `None` or `Webhook`.
    pub conversion: Option<String>,
}

/// A Terraform provider or a Pulumi package.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Package {
    pub name: String,
    pub version: Option<String>,
    /// A Terraform provider's source address.
    pub address: Option<String>,
    /// A Pulumi package's `meta` and `language`, which decide the names in its SDKs.
    pub settings: Map<String, Value>,
}

type Lower = Box<dyn Fn(Node<'_>) -> Schema + Send + Sync>;

pub struct Entry {
    /// `group/version/Kind`, `aws_instance`, `data.aws_ami`, a Pulumi token, `type:NAME` or `provider:NAME`.
    pub id: String,
    pub kind: EntryKind,
    pub format: Format,
    pub kube: Option<Kube>,
    pub package: Option<Arc<Package>>,
    /// The tokens that a Pulumi resource had before.
    pub aliases: Vec<String>,
    pub doc: Arc<Doc>,
    /// What the schema is lowered from: for a CRD, the `openAPIV3Schema` if there is one.
    pub origin: NodeId,
    /// For a CRD or XRD, the whole definition; else the same as `origin`.
    pub definition: NodeId,
    /// For a format without references: lowers the first node, less what is written alike in the second.
    pub lower_beside: Option<fn(Node<'_>, Node<'_>) -> Schema>,
    lower: Lower,
    schema: OnceLock<Schema>,
}

impl Format {
    pub fn family(self) -> Family {
        match self {
            Self::Crd | Self::CrdV1beta1 | Self::Xrd | Self::OpenApi => Family::Kubernetes,
            Self::Terraform => Family::Terraform,
            Self::Pulumi => Family::Pulumi,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Crd => "crd",
            Self::CrdV1beta1 => "crd-v1beta1",
            Self::Xrd => "xrd",
            Self::OpenApi => "openapi",
            Self::Terraform => "terraform",
            Self::Pulumi => "pulumi",
        }
    }
}

impl EntryKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Provider => "provider",
            Self::Resource => "resource",
            Self::Function => "function",
            Self::Type => "type",
        }
    }
}

impl Kube {
    pub fn api_version(&self) -> String {
        if self.group.is_empty() { self.version.clone() } else { format!("{}/{}", self.group, self.version) }
    }

    pub fn entry_id(&self) -> String {
        format!("{}/{}", self.api_version(), self.kind)
    }

    /// Sorts as Kubernetes prefers versions: `v2`, `v1`, `v2beta1`, `v1alpha1`, then any others by name.
    pub fn version_rank(&self) -> impl Ord + use<'_> {
        let parse = || {
            let numbers = self.version.strip_prefix('v')?;
            let (stability, (major, minor)) = (numbers.split_once("alpha").map(|parts| (0, parts)))
                .or(numbers.split_once("beta").map(|parts| (1, parts)))
                .unwrap_or((2, (numbers, "0")));
            Some((stability, major.parse::<u32>().ok()?, minor.parse::<u32>().ok()?))
        };
        (Reverse(parse()), self.version.as_str())
    }
}

impl Entry {
    pub fn new(
        id: String,
        kind: EntryKind,
        format: Format,
        doc: &Arc<Doc>,
        origin: NodeId,
        lower: impl Fn(Node<'_>) -> Schema + Send + Sync + 'static,
    ) -> Self {
        Self {
            id,
            kind,
            format,
            kube: None,
            package: None,
            aliases: Vec::new(),
            doc: Arc::clone(doc),
            origin,
            definition: origin,
            lower_beside: None,
            lower: Box::new(lower),
            schema: OnceLock::new(),
        }
    }

    pub fn family(&self) -> Family {
        self.format.family()
    }

    /// The short name: a kind, a Terraform type, the last part of a token.
    pub fn name(&self) -> &str {
        match (&self.kube, self.family()) {
            (Some(kube), _) => &kube.kind,
            (None, Family::Terraform) => self.id.strip_prefix("provider:").unwrap_or(&self.id),
            (None, _) => short_name(&self.id),
        }
    }

    /// The API group, provider or package that it belongs to. Empty for the core group and OpenAPI's named types.
    pub fn group(&self) -> &str {
        let of_package = || self.package.as_ref().map_or("", |package| &package.name);
        self.kube.as_ref().map_or_else(of_package, |kube| &kube.group)
    }

    /// What people of its family call it: `resource`, `data source`, `function`, `type` or `provider`.
    pub fn noun(&self) -> &'static str {
        match (self.kind, self.family()) {
            (EntryKind::Function, Family::Terraform) => "data source",
            (kind, _) => kind.name(),
        }
    }

    /// Lowered on first use, and kept.
    pub fn schema(&self) -> &Schema {
        self.schema.get_or_init(|| self.lower())
    }

    /// The same tree, but not kept: for one pass over a whole provider in little memory.
    pub fn schema_once(&self) -> Cow<'_, Schema> {
        self.schema.get().map_or_else(|| Cow::Owned(self.lower()), Cow::Borrowed)
    }

    /// A tree that is only good for comparing with `other`'s: large parts that both write alike are hollow in it.
    pub fn schema_beside(&self, other: &Self) -> Cow<'_, Schema> {
        let (Some(lower), Some(_)) = (self.lower_beside, other.lower_beside) else { return self.schema_once() };
        let mut schema = lower(self.doc.node(self.origin), other.doc.node(other.origin));
        schema.settle(&mut 0, Side::Both);
        Cow::Owned(schema)
    }

    fn lower(&self) -> Schema {
        let mut schema = (self.lower)(self.doc.node(self.origin));
        schema.settle(&mut 0, Side::Both);
        schema
    }

    /// Where a node of this entry is written, from its key on.
    pub fn span_of(&self, schema: &Schema) -> Span {
        self.doc.node(schema.origin).span_with_key()
    }
}

/// The last part of a type's name or token.
pub(super) fn short_name(id: &str) -> &str {
    id.rsplit([':', '/', '.']).next().unwrap_or(id)
}

impl std::fmt::Debug for Entry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.id)
    }
}
