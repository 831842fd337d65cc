//! The NuGet packages of each .NET project, with what it imports. Conditions are not evaluated: each branch counts.

use rustc_hash::FxHashMap;

use super::xml::{self, Element, Xml};
use super::{BuildFile, DEEPEST_REFERENCE, Declaration, Text, upwards};
use crate::migrate::{Project, SourceFile};

/// By path, in lower case.
struct Files<'p>(FxHashMap<String, Xml<'p>>);

pub fn declarations(project: &Project) -> Vec<Declaration<'_>> {
    let all = BuildFile::MsBuildProject.files(project).chain(BuildFile::MsBuildImport.files(project));
    let files = Files(all.filter_map(|file| Some((file.path.to_lowercase(), xml::parse(file)?))).collect());
    let mut found = Vec::new();
    for file in BuildFile::MsBuildProject.files(project) {
        found.extend(files.evaluate(file).references(file.folder()));
    }
    // A central version also holds for a package that only another package needs.
    for file in BuildFile::MsBuildImport.files(project).filter(|file| file.text.contains("PackageVersion")) {
        found.extend(files.evaluate(file).central_versions(file));
    }
    found
}

impl<'p> Files<'p> {
    fn at(&self, folder: &str, relative: &str) -> Option<&Xml<'p>> {
        self.0.get(&Project::resolve(folder, relative)?.to_lowercase())
    }

    /// In the order in which MSBuild reads them: `file` among those that it takes from its folder or above.
    fn evaluate(&self, file: &SourceFile) -> Evaluation<'_, 'p> {
        let mut evaluation = Evaluation::default();
        let nearest = |name| upwards(file.folder()).find_map(|folder| self.at(folder, name));
        let order = [
            nearest("Directory.Build.props"),
            nearest("Directory.Packages.props"),
            self.at("", &file.path),
            nearest("Directory.Build.targets"),
        ];
        order.into_iter().flatten().for_each(|xml| self.read(xml, 0, &mut evaluation));
        evaluation
    }

    fn read<'x>(&'x self, xml: &'x Xml<'p>, depth: usize, evaluation: &mut Evaluation<'x, 'p>) {
        if depth > DEEPEST_REFERENCE || evaluation.read.contains(&xml.file.path.as_str()) {
            return;
        }
        evaluation.read.push(&xml.file.path);
        for element in xml.root().descendants() {
            if element.is("Import") {
                self.imported(xml.file, element).into_iter().for_each(|it| self.read(it, depth + 1, evaluation));
            } else if element.is("PropertyGroup") {
                evaluation.properties.extend(element.children());
            } else if element.is("ItemGroup") {
                evaluation.items.extend(element.children());
            }
        }
    }

    fn imported(&self, file: &SourceFile, import: Element) -> Option<&Xml<'p>> {
        let path = import.attribute("Project")?.as_str();
        if let Some((_, arguments)) = path.split_once("GetPathOfFileAbove(") {
            let name = arguments.split([',', ')']).next()?.trim_matches([' ', '\'']);
            let name = name.replace("$(MSBuildThisFile", file.name());
            return upwards(file.folder()).skip(1).find_map(|folder| self.at(folder, &name));
        }
        self.at(file.folder(), path.trim_start_matches("$(MSBuildThisFileDirectory)"))
    }
}

#[derive(Default)]
struct Evaluation<'x, 'p> {
    read: Vec<&'p str>,
    properties: Vec<Element<'x, 'p>>,
    items: Vec<Element<'x, 'p>>,
}

/// Each definition replaces those before it, unless it has a condition.
fn in_force<'x, 'p: 'x>(definitions: impl Iterator<Item = (Element<'x, 'p>, Text<'p>)>) -> Vec<Text<'p>> {
    let mut values = Vec::new();
    for (element, value) in definitions {
        let mut around = std::iter::successors(Some(element), |it| it.parent());
        if !around.any(|it| it.attribute("Condition").is_some() || it.is("Choose")) {
            values.clear();
        }
        values.push(value);
    }
    values
}

fn metadata<'p>(item: Element<'_, 'p>, name: &str) -> Option<Text<'p>> {
    item.attribute(name).or_else(|| item.text_of(name))
}

fn packages<'p>(list: &Text<'p>) -> impl Iterator<Item = &'p str> + use<'p> {
    list.as_str().split(';').map(str::trim)
}

impl<'x, 'p> Evaluation<'x, 'p> {
    fn included(&self, kind: &'static str) -> impl Iterator<Item = (Text<'p>, &'p str)> {
        let lists = self.items.iter().filter(move |item| item.is(kind)).filter_map(|item| item.attribute("Include"));
        lists.flat_map(|list| packages(&list).map(move |package| (list.clone(), package)))
    }

    /// What the items of one kind say of `package`, as they include it or update it.
    fn values(&self, kind: &str, package: &str, name: &str) -> Vec<Text<'p>> {
        let is_about = |item: &&Element| {
            let list = item.attribute("Include").or_else(|| item.attribute("Update"));
            item.is(kind) && list.is_some_and(|list| packages(&list).any(|own| own.eq_ignore_ascii_case(package)))
        };
        let property = |name: &str| {
            in_force(self.properties.iter().filter(|it| it.is(name)).filter_map(|&it| Some((it, it.text()?))))
        };
        let written = in_force(self.items.iter().filter(is_about).filter_map(|&it| Some((it, metadata(it, name)?))));
        written.into_iter().flat_map(|text| text.expanded(("$(", ")"), property)).collect()
    }

    fn references(&self, root: &'p str) -> Vec<Declaration<'p>> {
        const SOURCES: [(&str, &str); 3] =
            [("PackageReference", "VersionOverride"), ("PackageReference", "Version"), ("PackageVersion", "Version")];
        let declaration = |(at, package): (Text<'p>, &str)| {
            let versions =
                SOURCES.iter().map(|(kind, name)| self.values(kind, package, name)).find(|it| !it.is_empty());
            Declaration {
                root,
                package: package.to_owned(),
                at,
                versions: versions.unwrap_or_default(),
                is_indirect: false,
            }
        };
        self.included("PackageReference").map(declaration).collect()
    }

    fn central_versions(&self, file: &'p SourceFile) -> Vec<Declaration<'p>> {
        let declaration = |(at, package): (Text<'p>, &str)| {
            let versions = self.values("PackageVersion", package, "Version");
            Declaration { root: file.folder(), package: package.to_owned(), at, versions, is_indirect: true }
        };
        self.included("PackageVersion").filter(|(at, _)| at.file.id == file.id).map(declaration).collect()
    }
}
