//! The dependencies in Gradle's scripts and catalogs. A script is a program in Groovy or Kotlin, so only its customary
//! forms are read. A version in any other form is left to a person.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use toml::de::DeTable;

use super::{BuildFile, Declaration, Text, upwards};
use crate::migrate::versions::requirements::{Toml, at_path, string_span};
use crate::migrate::{Project, SourceFile};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is well formed")
}

/// Strings are matched too, since one may hold `//`.
static COMMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?s:""".*?""")|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|(//.*|(?s:/\*.*?\*/))"#));

/// `"g:n:1.0"`, `"g:n:$v"`, `"g:n:" + v`, or `"g:n"` with a block that has the version.
static COORDINATES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) ['"] (?<group>[\w.-]+) : (?<name>[\w.-]+) (?:
            : ['"] \s* \+ \s* (?<variable>[\w.]+)
          | : (?<literal> (?: \$\{[^}\n]*\} | [^'":@\n] )+ )
          | ['"] (?: \s* \) \s* \{ \s* version \s* \{ \s* (?:strictly|require|prefer) [\s(]* ['"] (?<rich>[^'"\n]+) )?
        )"#,
    )
});

/// `group: "g", name: "n", version: "1.0"`, also with `=`, or without the keys.
static ARGUMENTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) (?<exclusion> exclude [\s(]* )? (?: group \s* [:=] \s* )? ['"] (?<group> \w+ \. [\w.-]+ ) ['"] \s* , \s*
            (?: name \s* [:=] \s* )? ['"] (?<name>[\w.-]+) ['"]
            (?: \s* , \s* (?: version \s* [:=] \s* )? (?: ['"] (?<literal>[^'"\n]+) | (?<variable>[\w.]+) ) )?"#,
    )
});

/// `v = "1.0"`, `val v: String = "1.0"`, `val v by extra("1.0")`, `extra["v"] = "1.0"`, `set("v", "1.0")`, `v: "1.0"`.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) (?<name>\w+) (?: (?: \s* : \s* String | ['"]\] )? \s* = | \s+ by \s+ extra \s* \( | ['"] \s* , | \s* : )
            \s* ['"] (?<value> [\d\[(\]] [^'"\n]* ) ['"] (?<more> [\ \t]* \+ )?"#,
    )
});

static PROPERTY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[ \t]*([\w.-]+)[ \t]*[=: ][ \t]*(\S.*?)[ \t\r]*$"));

/// `$v`, `${project.v}`, `${property("v")}` and their like. Only the last name of a chain counts.
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"^(?:\$\{?)?(?:[\w.]+[(\[]['"]([\w.-]+)['"][)\]](?:\.get\(\))?|(?:\w+\.)*([A-Za-z_]\w*))\}?$"#)
});

struct Script<'p> {
    file: &'p SourceFile,
    /// With blanks in place of comments.
    code: String,
}

pub fn declarations(project: &Project) -> Vec<Declaration<'_>> {
    let blank =
        |found: &Captures| found.get(1).map_or_else(|| found[0].to_owned(), |comment| " ".repeat(comment.len()));
    let script = |file| Script { file, code: COMMENT.replace_all(&file.text, blank).into_owned() };
    let scripts: Vec<Script> = BuildFile::GradleScript.files(project).map(script).collect();
    let of_scripts = scripts.iter().flat_map(|script| script.declarations(project, &scripts));
    of_scripts.chain(BuildFile::GradleCatalog.files(project).filter_map(of_catalog).flatten()).collect()
}

impl<'p> Script<'p> {
    fn declarations(&self, project: &'p Project, scripts: &[Script<'p>]) -> Vec<Declaration<'p>> {
        let declaration = |found: Captures| {
            let text = |name| Some(Text { file: self.file, span: found.name(name)?.range() });
            let written = text("literal").or(text("rich")).or(text("variable"));
            let is_reference = |it: &&Text| it.as_str().starts_with('$') || text("variable").is_some();
            let defined =
                written.as_ref().filter(is_reference).and_then(|it| self.values(it.as_str(), project, scripts));
            Some(Declaration {
                root: self.file.folder(),
                package: format!("{}:{}", &found["group"], &found["name"]),
                at: text("name")?,
                versions: defined.unwrap_or_else(|| Vec::from_iter(written)),
                is_indirect: false,
            })
        };
        let forms = COORDINATES.captures_iter(&self.code).chain(ARGUMENTS.captures_iter(&self.code));
        forms.filter(|found| found.name("exclusion").is_none()).filter_map(declaration).collect()
    }

    /// Of a variable: in this script, or else in the nearest folder whose scripts or properties have it.
    fn values(&self, reference: &str, project: &'p Project, scripts: &[Script<'p>]) -> Option<Vec<Text<'p>>> {
        let found = REFERENCE.captures(reference)?;
        let name = found.get(1).or(found.get(2))?.as_str();
        let in_folder = |folder: &str| {
            let own = scripts.iter().filter(|it| [folder, &gradle_folder(folder)].contains(&it.file.folder()));
            let assigned = Vec::from_iter(own.flat_map(|script| script.assigned(name)));
            if assigned.is_empty() { Vec::from_iter(property(project, folder, name)) } else { assigned }
        };
        [self.assigned(name)].into_iter().chain(upwards(self.file.folder()).map(in_folder)).find(|it| !it.is_empty())
    }

    fn assigned(&self, name: &str) -> Vec<Text<'p>> {
        let own = VARIABLE.captures_iter(&self.code).filter(|it| &it["name"] == name && it.name("more").is_none());
        own.filter_map(|it| Some(Text { file: self.file, span: it.name("value")?.range() })).collect()
    }
}

/// Where a build keeps its catalogs, and often the scripts that it applies.
fn gradle_folder(root: &str) -> String {
    Project::resolve(root, "gradle").unwrap_or_default()
}

fn property<'p>(project: &'p Project, folder: &str, name: &str) -> Option<Text<'p>> {
    let file = project.find(&Project::resolve(folder, "gradle.properties")?)?;
    let last = PROPERTY.captures_iter(&file.text).filter(|it| &it[1] == name).last()?;
    Some(Text { file, span: last.get(2)?.range() })
}

/// A catalog serves the whole build around it. `None` if it does not parse.
pub fn of_catalog(file: &SourceFile) -> Option<Vec<Declaration<'_>>> {
    let catalog = DeTable::parse(&file.text).ok()?.into_inner();
    let root = upwards(file.folder()).find(|it| gradle_folder(it) == file.folder()).unwrap_or(file.folder());
    let text = |value: &Toml| Some(Text { file, span: string_span(file, value)? });
    let declaration = |library: &Toml| {
        let field = |name: &str| library.get_ref().get(name);
        let at = text(library).or_else(|| text(field("module").or(field("name"))?))?;
        let group = field("group").and_then(text).map(|group| format!("{}:", group.as_str())).unwrap_or_default();
        let end = at.as_str().match_indices(':').nth(1).map(|(colon, _)| colon);
        let version = field("version").and_then(|version| match version.get_ref().get("ref") {
            Some(name) => at_path(&catalog, "versions").first()?.get_ref().get(name.get_ref().as_str()?),
            None => Some(version),
        });
        let rich = ["strictly", "require", "prefer"].into_iter().filter_map(|key| version?.get_ref().get(key));
        let inline = end.map(|colon| at.part(colon + 1..at.span.len()));
        let versions = version.into_iter().chain(rich).filter_map(text).chain(inline).collect();
        let package = group + &at.as_str()[..end.unwrap_or(at.span.len())];
        Some(Declaration { root, package, at, versions, is_indirect: false })
    };
    Some(at_path(&catalog, "libraries.*").into_iter().filter_map(declaration).collect())
}
