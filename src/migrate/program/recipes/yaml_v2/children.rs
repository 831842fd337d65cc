//! Reads the YAML that a component is given, to learn what its children were called.

use globset::GlobBuilder;

use super::{Component, Past, quoted};
use crate::doc::{self, Doc};
use crate::migrate::program::model::{Kind, NodeId, Operator};
use crate::migrate::program::recipes::text::{Dialect, fill, project_folder};
use crate::migrate::program::recipes::trace::Trace;
use crate::migrate::{Project, SourceFile};

/// Children that had the same kind of parent.
pub struct Generation {
    /// The end of the parent's chain of types, after `kubernetes:`.
    pub parent: &'static str,
    /// `type::[namespace/]name` of each child, and its old name.
    pub children: Vec<(String, String)>,
}

impl Generation {
    /// The transform that gives these children their aliases, from a `template` whose table is at `depth`.
    pub fn aliases(&self, template: &str, class: &str, depth: usize, values: &[(&str, &str)]) -> String {
        let row = |(id, old): &(String, String)| format!("{}{}: {},\n", "\t".repeat(depth), quoted(id), quoted(old));
        let names: String = self.children.iter().map(row).collect();
        let note = "Ties each child to the URN it had before yaml.v2. Remove it once every stack is updated.";
        fill(
            template,
            &[values, &[("note", note), ("names", &names), ("class", class), ("parent", self.parent)]].concat(),
        )
    }
}

struct Object {
    api_version: String,
    kind: String,
    /// An empty one is not the same as none.
    namespace: Option<String>,
    name: String,
}

/// Aliases in YAML can make a short list hold any number.
const MAX_OBJECTS: usize = 100_000;

const NOT_LITERAL: &str = "Its YAML is worked out at run time, so the aliases cannot be written for you.";

/// The error is a sentence about why the old names are not known.
pub fn past(project: &Project, trace: &Trace, component: &Component) -> Result<Past, String> {
    let (program, dialect) = (trace.program, Dialect::of(trace.program));
    let reader = Reader { project, trace, file: program.file(component.call) };
    let prefix = match component.value(trace, "resourcePrefix").map(|it| reader.string(it)) {
        Some(None) => {
            return Err("Its prefix is worked out at run time, so the aliases cannot be written for you.".to_owned());
        }
        // Only the Node SDK takes an empty prefix for a prefix.
        Some(prefix) => prefix.filter(|it| dialect == Dialect::Node || !it.is_empty()),
        None => None,
    };
    let (mut from_files, mut inline) = (Vec::new(), Vec::new());
    let is_group = component.class == "ConfigGroup";
    let files = match component.value(trace, "files").or(component.value(trace, "file")) {
        None if !is_group && (prefix.is_some() || dialect != Dialect::Node) => return Err(NOT_LITERAL.to_owned()),
        None if !is_group => Some(component.name),
        files => files,
    };
    for pattern in files.map(|it| reader.strings(it)).transpose()?.unwrap_or_default() {
        for file in reader.files(&pattern, is_group)? {
            parse(&file.path, file.text.clone(), dialect, &mut from_files)?;
        }
    }
    for text in component.value(trace, "yaml").map(|it| reader.strings(it)).transpose()?.unwrap_or_default() {
        parse("the inline YAML", text, dialect, &mut inline)?;
    }
    if let Some(list) = component.value(trace, "objs") {
        if trace.may_change(&trace.elements(list)) {
            return Err(NOT_LITERAL.to_owned());
        }
        for object in reader.items(list)? {
            inline.push(reader.object(object).ok_or(NOT_LITERAL)?);
        }
    }

    let own = if is_group { "yaml:ConfigGroup" } else { "yaml:ConfigFile" };
    let generations = match is_group && dialect != Dialect::Go {
        true => vec![("yaml:ConfigGroup$kubernetes:yaml:ConfigFile", from_files), (own, inline)],
        false => vec![(own, from_files.into_iter().chain(inline).collect())],
    };
    let named = |Object { api_version, kind, namespace, name }| {
        let qualified =
            |namespace: Option<&String>| namespace.map_or_else(|| name.clone(), |it| format!("{it}/{name}"));
        let id = qualified(namespace.as_ref().filter(|it| !it.is_empty()));
        // The Python and Go SDKs ask whether the key is there, so an empty namespace gave `/name`.
        let old = if dialect == Dialect::Node { id.clone() } else { qualified(namespace.as_ref()) };
        let group = if api_version.contains('/') { "" } else { "core/" };
        let old = prefix.as_ref().map_or_else(|| old.clone(), |prefix| format!("{prefix}-{old}"));
        (format!("kubernetes:{group}{api_version}:{kind}::{id}"), old)
    };
    let generation = |(parent, objects): (_, Vec<Object>)| {
        let mut children: Vec<_> = objects.into_iter().map(&named).collect();
        children.sort();
        children.dedup();
        (!children.is_empty()).then_some(Generation { parent, children })
    };
    let generations: Vec<Generation> = generations.into_iter().filter_map(generation).collect();
    // No object at all more likely means one that was not seen.
    if generations.is_empty() {
        return Err("No object was found in its YAML, so the aliases cannot be written for you.".to_owned());
    }
    if let Some(pair) = generations.iter().flat_map(|it| it.children.windows(2)).find(|it| it[0].0 == it[1].0) {
        return Err(format!("Two of its objects are both {}.", pair[0].0));
    }
    let renames_itself = dialect == Dialect::Python || (dialect == Dialect::Node && !is_group);
    Ok(Past { generations, own_prefix: prefix.filter(|_| renames_itself) })
}

fn parse(name: &str, text: String, dialect: Dialect, objects: &mut Vec<Object>) -> Result<(), String> {
    let unreadable = || format!("The objects in {name} cannot be read, so the aliases cannot be written for you.");
    let doc = Doc::parse(name, text).ok().filter(|doc| doc.templates().is_empty()).ok_or_else(unreadable)?;
    let mut waiting: Vec<doc::Node> = doc.roots().filter(|root| !root.is_null()).collect();
    while let Some(node) = waiting.pop() {
        if objects.len() + waiting.len() > MAX_OBJECTS {
            return Err(format!("The objects in {name} were not followed, as there are over {MAX_OBJECTS}."));
        }
        let text = |path: &[&str]| node.get_in(path).filter(|it| !it.is_null())?.text().map(String::from);
        let (api_version, kind) = text(&["apiVersion"]).zip(text(&["kind"])).ok_or_else(unreadable)?;
        match node.get("items").filter(|_| kind.ends_with("List")) {
            // A list that holds itself through an alias would never end.
            Some(items) => {
                waiting.extend(items.items().filter(|item| item.resolved().span().start > node.resolved().span().start))
            }
            None => {
                let namespace = text(&["metadata", "namespace"]);
                if namespace.is_none() && node.get_in(&["metadata", "namespace"]).is_some() && dialect != Dialect::Node
                {
                    return Err(format!("An object in {name} has a null namespace, so its old name is not known."));
                }
                objects.push(Object {
                    api_version,
                    kind,
                    namespace,
                    name: text(&["metadata", "name"]).ok_or_else(unreadable)?,
                });
            }
        }
    }
    Ok(())
}

struct Reader<'r, 'p, 'a> {
    project: &'r Project,
    trace: &'r Trace<'p, 'a>,
    file: &'a SourceFile,
}

impl<'r> Reader<'r, '_, '_> {
    /// The elements of a list, or the value itself if it is none.
    fn items(&self, node: NodeId) -> Result<Vec<NodeId>, String> {
        let found = self.trace.elements(node);
        if found.varies { Err(NOT_LITERAL.to_owned()) } else { Ok(found.ends) }
    }

    fn strings(&self, node: NodeId) -> Result<Vec<String>, String> {
        match self.string(node) {
            Some(one) => Ok(vec![one]),
            None => {
                self.items(node)?.into_iter().map(|it| self.string(it).ok_or_else(|| NOT_LITERAL.to_owned())).collect()
            }
        }
    }

    fn string(&self, node: NodeId) -> Option<String> {
        self.string_within(node, 16)
    }

    /// The value of a literal, or of literals that are joined. The folder of a file begins with a slash.
    fn string_within(&self, node: NodeId, steps: usize) -> Option<String> {
        let (program, node, steps) = (self.trace.program, self.trace.sole(node)?, steps.checked_sub(1)?);
        let all =
            |parts: &[NodeId]| parts.iter().map(|&it| self.string_within(it, steps / 2)).collect::<Option<Vec<_>>>();
        let own_folder = || Some(format!("/{}", program.file(node).folder()));
        match (program.kind(node), self.trace.callee_path(node).as_deref()) {
            (Kind::Text(content), _) => {
                let (written, content) = (program.text(node), program.slice(node, *content).replace("\r\n", "\n"));
                let is_raw = written.starts_with(['r', 'R'])
                    || (written.starts_with('`') && Dialect::of(program) == Dialect::Go);
                if is_raw { Some(content) } else { unescaped(&content) }
            }
            (Kind::Name(None), _) if program.text(node) == "__dirname" => own_folder(),
            (Kind::Name(_), _) => {
                let [declared] = self.trace.targets(node)[..] else { return None };
                let path = Project::resolve(program.file(declared).folder(), self.trace.embedded(declared)?)?;
                Some(self.project.find(&path)?.text.clone())
            }
            (Kind::Operation(Operator::Add, parts), _) => Some(all(parts)?.concat()),
            (Kind::Call { args, .. }, Some("os.path.dirname"))
                if args.len() == 1 && program.text(args[0]) == "__file__" =>
            {
                own_folder()
            }
            (
                Kind::Call { args, .. },
                Some("path.join" | "node:path.join" | "path.Join" | "path.filepath.Join" | "os.path.join"),
            ) => Some(all(args)?.join("/")),
            _ => None,
        }
    }

    fn object(&self, node: NodeId) -> Option<Object> {
        let trace = self.trace;
        let entry = |record: NodeId, key| {
            let is_plain =
                trace.program.entries(record).iter().all(|&it| matches!(trace.program.kind(it), Kind::Entry { .. }));
            trace.program.entry(record, key).filter(|_| is_plain).map(|(_, value)| value)
        };
        let metadata = entry(node, "metadata").filter(|&it| !trace.may_change(&trace.origins(it)))?;
        let metadata = trace.sole(metadata).filter(|&it| matches!(trace.program.kind(it), Kind::Record { .. }))?;
        if !trace.program.entries(metadata).iter().all(|&it| matches!(trace.program.kind(it), Kind::Entry { .. })) {
            return None;
        }
        let namespace = match entry(metadata, "namespace") {
            Some(namespace) => Some(self.string(namespace)?),
            None => None,
        };
        let text = |record, key| self.string(entry(record, key)?);
        Some(Object {
            api_version: text(node, "apiVersion")?,
            kind: text(node, "kind")?,
            namespace,
            name: text(metadata, "name")?,
        })
    }

    /// The files that `pattern` names, from the folder that the program is run in.
    fn files(&self, pattern: &str, is_glob: bool) -> Result<Vec<&'r SourceFile>, String> {
        if pattern.contains("://") {
            return Err(format!(
                "Its YAML is fetched from {pattern}. Keep a copy beside the program to be offered the aliases."
            ));
        }
        let missing = || format!("No YAML was found at {pattern}, so the aliases cannot be written for you.");
        let folder = match pattern.starts_with('/') {
            true => "",
            false => project_folder(self.project, self.file).unwrap_or(self.file.folder()),
        };
        let path = Project::resolve(folder, pattern).ok_or_else(missing)?;
        if let Some(file) = self.project.find(&path) {
            return Ok(vec![file]);
        }
        // Only YAML and JSON files were read, so a pattern must not match others. `**` differs between the SDKs.
        let is_whole = [".yaml", ".yml", ".json"].iter().any(|it| path.ends_with(it))
            && !path.contains("**")
            && !path.contains('{');
        let glob = GlobBuilder::new(&path)
            .literal_separator(true)
            .build()
            .ok()
            .filter(|_| is_glob && is_whole)
            .ok_or_else(missing)?;
        let matcher = glob.compile_matcher();
        let found: Vec<_> = self.project.files.iter().filter(|file| matcher.is_match(&file.path)).collect();
        if found.is_empty() { Err(missing()) } else { Ok(found) }
    }
}

/// The value of a string with only the escapes that all three languages share.
fn unescaped(content: &str) -> Option<String> {
    let (mut value, mut letters) = (String::new(), content.chars());
    while let Some(letter) = letters.next() {
        match (letter == '\\').then(|| letters.next()) {
            None => value.push(letter),
            Some(Some('n')) => value.push('\n'),
            Some(Some('t')) => value.push('\t'),
            Some(Some('\n')) => {}
            Some(Some(kept @ ('\\' | '"' | '\'' | '`' | '$'))) => value.push(kept),
            Some(_) => return None,
        }
    }
    Some(value)
}
