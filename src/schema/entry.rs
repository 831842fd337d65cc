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
    // The rest are Terraform's alone, and are in no SDK.
    EphemeralResource,
    ListResource,
    Action,
    ProviderFunction,
    StateStore,
    /// What an `import` block may give in place of a resource's id.
    Identity,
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
    pub definition: Definition,
}

/// The rest of what a CRD or XRD says of one version.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definition {
    /// By their keys in the definition, without those that say what the server assumes anyway.
    pub settings: Map<String, Value>,
    /// Whether it comes from the definition itself. A snapshot holds only the `lasting` settings, if any.
    pub is_whole: bool,
}

impl Definition {
    /// Without printer columns and the webhook, on which no client's requests depend.
    pub fn lasting(&self) -> Map<String, Value> {
        let mut settings = self.settings.clone();
        settings.retain(|key, _| !matches!(key.as_str(), "additionalPrinterColumns" | "webhook"));
        settings
    }
}

/// A Terraform provider or a Pulumi package.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Package {
    pub name: String,
    pub version: Option<String>,
    /// A Terraform provider's source address.
    pub address: Option<String>,
    /// A Pulumi package's `meta`, `language` and `namespace`, which decide the names in its SDKs.
    pub settings: Map<String, Value>,
}

type Lower = Arc<dyn Fn(Node<'_>) -> Schema + Send + Sync>;

#[derive(Clone)]
pub struct Entry {
    /// `group/version/Kind`, `aws_instance`, `data.aws_ami`, a Pulumi token, `type:NAME` or `provider:NAME`.
    /// Where an earlier Terraform provider has the same id, `@PROVIDER` follows it.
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
    /// For a kind of an XRD: the same entry without what Crossplane adds.
    pub declared: Option<Arc<Entry>>,
    lower: Lower,
    schema: OnceLock<Schema>,
}

impl Format {
    /// Whether it is a CRD or an XRD.
    pub fn is_definition(self) -> bool {
        matches!(self, Self::Crd | Self::CrdV1beta1 | Self::Xrd)
    }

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
    pub const ALL: [Self; 10] = [
        Self::Provider,
        Self::Resource,
        Self::Function,
        Self::Type,
        Self::EphemeralResource,
        Self::ListResource,
        Self::Action,
        Self::ProviderFunction,
        Self::StateStore,
        Self::Identity,
    ];

    /// Whether generated code has anything for it.
    pub fn is_in_sdk(self) -> bool {
        matches!(self, Self::Provider | Self::Resource | Self::Function | Self::Type)
    }

    /// What stands before a Terraform type in its id. A provider function's id is its name in HCL.
    pub fn terraform_prefix(self) -> &'static str {
        match self {
            Self::Resource | Self::Type | Self::ProviderFunction => "",
            Self::Provider => "provider:",
            Self::Function => "data.",
            Self::EphemeralResource => "ephemeral.",
            Self::ListResource => "list.",
            Self::Action => "action.",
            Self::StateStore => "state_store.",
            Self::Identity => "identity.",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Provider => "provider",
            Self::Resource => "resource",
            Self::Function => "function",
            Self::Type => "type",
            Self::EphemeralResource => "ephemeral-resource",
            Self::ListResource => "list-resource",
            Self::Action => "action",
            Self::ProviderFunction => "provider-function",
            Self::StateStore => "state-store",
            Self::Identity => "identity",
        }
    }
}

impl Package {
    /// `NAMESPACE/NAME` of a Terraform provider. Terraform and OpenTofu get one provider from different hosts.
    pub fn source(&self) -> &str {
        without_host(self.address.as_deref().unwrap_or(&self.name))
    }
}

pub(super) fn without_host(address: &str) -> &str {
    address.rmatch_indices('/').nth(1).map_or(address, |(slash, _)| &address[slash + 1..])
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
            declared: None,
            lower: Arc::new(lower),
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
            (None, Family::Terraform) if self.kind == EntryKind::Provider => {
                self.id.strip_prefix("provider:").unwrap_or(&self.id)
            }
            (None, Family::Terraform) => &self.id,
            (None, _) => short_name(&self.id),
        }
    }

    /// The id that it has when its provider is alone.
    pub fn unqualified_id(&self) -> &str {
        match self.id.split_once('@') {
            Some((id, _)) if self.format == Format::Terraform => id,
            _ => &self.id,
        }
    }

    /// A Terraform type as a block's label has it: `aws_ami` for `data.aws_ami`.
    pub fn terraform_type(&self) -> &str {
        let id = self.unqualified_id();
        id.strip_prefix(self.kind.terraform_prefix()).unwrap_or(id)
    }

    /// `NAMESPACE/NAME` of its Terraform provider; `None` in the other families.
    pub fn provider(&self) -> Option<&str> {
        self.package.as_deref().filter(|_| self.format == Format::Terraform).map(Package::source)
    }

    pub fn methods(&self) -> impl Iterator<Item = (&str, &str)> {
        self.schema().facts().methods()
    }

    /// A function's inputs in the order of its parameters. Empty if it takes them as one object.
    pub fn positional_inputs(&self) -> Vec<&str> {
        let root = self.schema();
        if self.kind == EntryKind::ProviderFunction {
            return root.fields().iter().filter(|field| field.side.is_input()).map(|field| &*field.name).collect();
        }
        let names = root.facts().other.get("multiArgumentInputs").and_then(Value::as_array);
        names.into_iter().flatten().filter_map(Value::as_str).collect()
    }

    /// The API group, provider or package that it belongs to. Empty for the core group and OpenAPI's named types.
    pub fn group(&self) -> &str {
        let of_package = || self.package.as_ref().map_or("", |package| &package.name);
        self.kube.as_ref().map_or_else(of_package, |kube| &kube.group)
    }

    /// What people of its family call it: `resource`, `data source`, `function`, `type` and so on.
    pub fn noun(&self) -> &'static str {
        match (self.kind, self.family()) {
            (EntryKind::Function, Family::Terraform) => "data source",
            (EntryKind::EphemeralResource, _) => "ephemeral resource",
            (EntryKind::ListResource, _) => "list resource",
            (EntryKind::ProviderFunction, _) => "function",
            (EntryKind::StateStore, _) => "state store",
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
