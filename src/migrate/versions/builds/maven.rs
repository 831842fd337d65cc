//! The dependencies of each `pom.xml`, with what it inherits from parents in the project. Every profile counts.

use super::xml::{self, Element, Xml};
use super::{BuildFile, DEEPEST_REFERENCE, Declaration, Text};
use crate::migrate::Project;

pub fn declarations(project: &Project) -> Vec<Declaration<'_>> {
    let poms: Vec<Xml> = BuildFile::Pom.files(project).filter_map(xml::parse).collect();
    let mut found = Vec::new();
    for pom in &poms {
        let lineage = std::iter::successors(Some(pom), |child| parent(child, &poms)).take(DEEPEST_REFERENCE);
        found.extend(Lineage(lineage.map(Xml::root).collect()).declarations(pom.file.folder()));
    }
    found
}

/// The one at its `relativePath`, or else any with its name, as in a build of several modules.
fn parent<'x, 'p>(child: &Xml<'p>, poms: &'x [Xml<'p>]) -> Option<&'x Xml<'p>> {
    let reference = child.root().child("parent")?;
    let name = reference.text_of("artifactId")?.as_str();
    let path = Project::resolve(child.file.folder(), reference.text_of("relativePath").map_or("..", |it| it.as_str()));
    let is_named = |pom: &&Xml| pom.root().text_of("artifactId").is_some_and(|it| it.as_str() == name);
    let is_at_path = |pom: &&Xml| path.as_ref().is_some_and(|it| *it == pom.file.path || it == pom.file.folder());
    poms.iter().filter(|pom| pom.file.id != child.file.id).filter(is_named).max_by_key(is_at_path)
}

/// A project and its parents, the nearest first.
struct Lineage<'x, 'p>(Vec<Element<'x, 'p>>);

/// The children of the element at `path`, in a project and in its profiles.
fn listed<'x, 'p>(project: Element<'x, 'p>, path: &'static [&str]) -> impl Iterator<Item = Element<'x, 'p>> {
    let profiles = project.child("profiles").into_iter().flat_map(Element::children);
    let lists =
        [project].into_iter().chain(profiles).filter_map(|it| path.iter().try_fold(it, |it, name| it.child(name)));
    lists.flat_map(Element::children)
}

const DEPENDENCIES: &[&str] = &["dependencies"];
const MANAGED: &[&str] = &["dependencyManagement", "dependencies"];
const PLUGINS: &[&str] = &["build", "plugins"];

impl<'p> Lineage<'_, 'p> {
    /// What `value` gives for the entries at `path`, in the nearest project in which it gives anything.
    fn nearest(&self, path: &'static [&str], value: impl Fn(Element<'_, 'p>) -> Option<Text<'p>>) -> Vec<Text<'p>> {
        let mut each = self.0.iter().map(|&project| Vec::from_iter(listed(project, path).filter_map(&value)));
        each.find(|values| !values.is_empty()).unwrap_or_default()
    }

    fn expanded(&self, text: Text<'p>) -> Vec<Text<'p>> {
        text.expanded(("${", "}"), |name| self.nearest(&["properties"], |it| it.text().filter(|_| it.name() == name)))
    }

    fn package(&self, entry: Element<'_, 'p>) -> Option<String> {
        let part = |name| Some(self.expanded(entry.text_of(name)?).first()?.as_str());
        Some(format!("{}:{}", part("groupId").unwrap_or_default(), part("artifactId")?))
    }

    fn declarations(&self, root: &'p str) -> Vec<Declaration<'p>> {
        let mut found: Vec<Declaration> = Vec::new();
        let inherited = self.0.iter().flat_map(|&project| listed(project, DEPENDENCIES)).map(|it| (it, false));
        // A plugin counts because it may share a property with a provider.
        let others = listed(self.0[0], MANAGED).chain(listed(self.0[0], PLUGINS)).map(|it| (it, true));
        for (entry, is_indirect) in inherited.chain(others) {
            let (Some(package), Some(at)) = (self.package(entry), entry.text_of("artifactId")) else { continue };
            let is_overridden = found.iter().any(|nearer| nearer.package == package && nearer.at.file.id != at.file.id);
            if is_overridden && !is_indirect {
                continue;
            }
            let managed =
                || self.nearest(MANAGED, |it| self.package(it).filter(|it| *it == package).and(it.text_of("version")));
            let written = entry.text_of("version").map_or_else(managed, |text| vec![text]);
            let versions = written.into_iter().flat_map(|text| self.expanded(text)).collect();
            found.push(Declaration { root, package, at, versions, is_indirect });
        }
        found
    }
}
