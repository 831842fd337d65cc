//! Which provider a package, a module or a source address stands for.

use semver::Version;

use crate::migrate::{Language, SourceFile};
use crate::schema::{Entry, Family};

/// Pulumi's own packages that are no providers.
const NOT_PROVIDERS: [&str; 7] = ["pulumi", "policy", "query", "esc", "esc-sdk", "automation", "fsharp"];

/// A NuGet id does not show where a name has hyphens: compare `Pulumi.AzureNative` with `Pulumi.DigitalOcean`. These are
/// Pulumi's own that have some. Any other is found when a schema or a person gives its name.
const HYPHENATED: [&str; 9] = [
    "aws-apigateway",
    "aws-native",
    "azure-native",
    "docker-build",
    "google-native",
    "kubernetes-cert-manager",
    "kubernetes-coredns",
    "kubernetes-ingress-nginx",
    "synced-folder",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ecosystem {
    Terraform,
    Node,
    Python,
    Go,
    Dotnet,
    Java,
}

impl Ecosystem {
    /// Whether `file` is code that is built with its packages.
    pub fn builds(self, file: &SourceFile) -> bool {
        match file.language {
            Language::Hcl | Language::HclJson => self == Ecosystem::Terraform,
            Language::TypeScript | Language::Tsx | Language::JavaScript => self == Ecosystem::Node,
            Language::Python => self == Ecosystem::Python,
            Language::Go => self == Ecosystem::Go,
            Language::CSharp => self == Ecosystem::Dotnet,
            Language::Java => self == Ecosystem::Java,
            _ => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Provider {
    pub family: Family,
    /// In lower case: `NAMESPACE/NAME` of a Terraform provider, or the name of a Pulumi package.
    pub name: String,
}

/// One version of a provider.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Release {
    pub provider: Provider,
    pub version: Version,
}

impl Provider {
    pub fn of_entry(entry: &Entry) -> Option<Provider> {
        match entry.family() {
            Family::Terraform => Provider::of_package(Ecosystem::Terraform, entry.provider()?),
            Family::Pulumi => Some(Provider { family: Family::Pulumi, name: entry.group().to_lowercase() }),
            Family::Kubernetes => None,
        }
    }

    /// An SDK is known by the way Pulumi's publishers name theirs.
    pub fn of_package(ecosystem: Ecosystem, package: &str) -> Option<Provider> {
        let package = package.to_lowercase();
        let name = match ecosystem {
            Ecosystem::Terraform => {
                let mut parts = package.rsplit('/');
                let (name, namespace) = (parts.next()?, parts.next().unwrap_or("hashicorp"));
                let provider = Provider { family: Family::Terraform, name: format!("{namespace}/{name}") };
                return (namespace != "builtin").then_some(provider);
            }
            Ecosystem::Node => match package.split_once('/').unwrap_or(("", &package)) {
                ("@pulumi" | "@pulumiverse", name) => name.to_owned(),
                (_, name) => name.strip_prefix("pulumi-")?.to_owned(),
            },
            Ecosystem::Python => {
                let words = format!("-{}", package.replace(['_', '.'], "-"));
                words.split_once("-pulumi-").or(words.split_once("-pulumiverse-"))?.1.to_owned()
            }
            Ecosystem::Go => {
                let mut parts = package.split('/').skip(2);
                let repository = parts.next()?.strip_prefix("pulumi-")?;
                repository.strip_suffix("-sdk").or((parts.next() == Some("sdk")).then_some(repository))?.to_owned()
            }
            Ecosystem::Dotnet => match Vec::from_iter(package.split('.'))[..] {
                ["pulumi" | "pulumiverse", name] | [_, "pulumipackage", name] => {
                    HYPHENATED.into_iter().find(|it| it.replace('-', "") == name).unwrap_or(name).to_owned()
                }
                _ => return None,
            },
            Ecosystem::Java => {
                package.strip_prefix("com.pulumi:").or(package.strip_prefix("com.pulumiverse:"))?.to_owned()
            }
        };
        let is_name = name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter));
        (is_name && !NOT_PROVIDERS.contains(&name.as_str())).then_some(Provider { family: Family::Pulumi, name })
    }

    /// Without its namespace.
    pub fn short_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or(&self.name)
    }
}
