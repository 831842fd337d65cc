//! From `yaml.ConfigGroup` and `yaml.ConfigFile` to their v2 forms.

mod children;
mod go;
mod node;
mod python;

use std::collections::BTreeSet;

use self::children::Generation;
use super::text::{self, Dialect, may_share, place, project_folder, tie};
use super::trace::Trace;
use super::verdict::Verdict;
use super::views::{Action, Views};
use crate::migrate::program::model::{Kind, Method, NodeId};
use crate::migrate::{Edit, Job, Project, Recipe, Site};

pub(super) const SUMMARY: &str = "yaml.v2 replaces yaml.ConfigGroup and yaml.ConfigFile";
pub(super) const WARNING: &str =
    "Every child's URN changes: without an alias for each, Pulumi deletes and recreates the live resources.";

/// One call of a constructor, with its arguments by their names in TypeScript.
struct Component {
    call: NodeId,
    /// `ConfigFile` or `ConfigGroup`.
    class: &'static str,
    name: NodeId,
    /// The literal that holds the arguments; in Python, the call.
    record: Option<NodeId>,
    arguments: Vec<Argument>,
    options: Option<NodeId>,
}

#[derive(Clone, Copy)]
struct Argument {
    key: &'static str,
    /// The entry or the keyword, or else the value itself.
    entry: NodeId,
    value: NodeId,
}

/// What the rewrite of a component has to keep.
struct Past {
    generations: Vec<Generation>,
    /// The prefix that v1 put before the component's own name.
    own_prefix: Option<String>,
}

impl Component {
    fn get(&self, key: &str) -> Option<Argument> {
        self.arguments.iter().copied().find(|argument| argument.key == key)
    }

    /// Reads the arguments. The error says why they cannot be rewritten.
    fn read(trace: &Trace, call: NodeId, class: &'static str) -> Result<Component, String> {
        let (program, dialect) = (trace.program, Dialect::of(trace.program));
        let unclear = || "Its arguments are not written out in the call.".to_owned();
        let mut positional: Vec<NodeId> = program.positional(call).skip(usize::from(dialect == Dialect::Go)).collect();
        let mut arguments = Vec::new();
        let record = match dialect {
            Dialect::Python => {
                let order: &[&str] = match class {
                    "ConfigFile" => &["name", "file", "opts", "transformations", "resourcePrefix"],
                    _ => &["name", "files", "yaml", "opts", "transformations", "resourcePrefix", "skipAwait"],
                };
                if positional.len() > order.len()
                    || positional.iter().any(|&it| matches!(program.kind(it), Kind::Spread(_)))
                {
                    return Err(unclear());
                }
                arguments.extend(order.iter().zip(positional.drain(..)).map(|(&key, value)| Argument {
                    key,
                    entry: value,
                    value,
                }));
                Some(call)
            }
            _ => match positional.get(1).map(|&it| program.bare(it)) {
                Some(record) if !matches!(program.kind(record), Kind::Record { .. }) => return Err(unclear()),
                record => record,
            },
        };
        for &entry in record.map_or(&[][..], |record| trace.program.entries(record)) {
            let keys =
                ["name", "file", "files", "yaml", "objs", "opts", "transformations", "resourcePrefix", "skipAwait"];
            let written = program.key(entry).unwrap_or_default().replace("file_id", "file").replace('_', "");
            match (program.kind(entry), keys.into_iter().find(|key| key.eq_ignore_ascii_case(&written))) {
                (Kind::Entry { value, .. }, Some(key)) => arguments.push(Argument { key, entry, value: *value }),
                _ if arguments.iter().any(|it| it.entry == entry) => {}
                _ => return Err(unclear()),
            }
        }
        let given = |key| arguments.iter().find(|it: &&Argument| it.key == key).map(|it| it.value);
        let name = positional.first().copied().or(given("name")).ok_or_else(unclear)?;
        let options = positional.get(2).copied().or(given("opts"));
        Ok(Component { call, class, name, record, arguments, options })
    }

    /// The value of an argument, unless that is absent.
    fn value(&self, trace: &Trace, key: &str) -> Option<NodeId> {
        self.get(key).map(|it| it.value).filter(|&it| !matches!(trace.program.kind(it), Kind::Absent))
    }
}

pub fn find(job: &Job, trace: &Trace) -> Vec<Site> {
    let (program, dialect) = (trace.program, Dialect::of(trace.program));
    let is_old = |(node, path): &(NodeId, String)| {
        path.starts_with("@kubernetes.yaml.") && !path.contains(".v2.") && trace.alias_of(*node).is_none()
    };
    let mut sites = Vec::new();
    for class in ["ConfigFile", "ConfigGroup"] {
        let mut names = vec![class.to_owned()];
        names.extend((dialect == Dialect::Go).then(|| format!("New{class}")));
        let uses: Vec<NodeId> =
            names.iter().flat_map(|name| trace.library_uses(name)).filter(is_old).map(|it| it.0).collect();
        // Which components a type stands for is not known, so all of its class in its project go with it.
        let project_of = |node| project_folder(job.project, program.file(node));
        let typed: BTreeSet<_> =
            uses.iter().filter(|&&it| program.call_of(it).is_none()).map(|&it| project_of(it)).collect();
        for mention in uses {
            let near = typed.iter().filter(|&&project| may_share(project, project_of(mention)));
            let keys = near.map(|project| format!("{} {class} {}", Recipe::YamlToV2, project.unwrap_or_default()));
            let mut verdict = Verdict { together: keys.collect(), ..Verdict::default() };
            point_at_v2(trace, mention, &mut verdict);
            let call = program.call_of(mention);
            match call.map(|call| Component::read(trace, call, class)) {
                Some(Ok(_)) if !job.runs(Recipe::YamlToV2) => {}
                Some(Ok(component)) => rewrite(job.project, trace, &component, &mut verdict),
                Some(Err(reason)) => verdict.manual(mention, format!("{reason} Write them there, and run this again.")),
                None if matches!(program.parent_kind(mention), Some(Kind::Class { .. })) => {
                    verdict.manual(
                        mention,
                        "A class is built on it: move that to the v2 class by hand, with an alias for each child.",
                    );
                }
                None => verdict.review(mention, "The type follows the components."),
            }
            let why = format!("It is the {class} that is built in the SDK, and not the one that the provider builds.");
            sites.push(verdict.site(program, call.unwrap_or(mention), Recipe::YamlToV2, SUMMARY, WARNING).because(why));
        }
    }
    sites.extend(members(trace));
    sites
}

/// Makes the class at `mention` the v2 one.
fn point_at_v2(trace: &Trace, mention: NodeId, verdict: &mut Verdict) {
    let (program, file) = (trace.program, trace.program.file(mention));
    if Dialect::of(program) == Dialect::Go {
        return go::point_at_v2(trace, mention, verdict);
    }
    if let Kind::Member { object, name } = *program.kind(mention)
        && trace.library_path(object).as_deref() == Some("@kubernetes.yaml")
    {
        return verdict.edit(Edit::insert(file.id, name.span().start, "v2."));
    }
    // The class was imported by name: the import moves, if it brings nothing else.
    let import = trace.targets(mention).first().and_then(|&it| match program.parent_kind(it)? {
        Kind::Define { value, .. } if trace.is_imported(*value) => text::nodes_in(program, *value).pop(),
        _ => None,
    });
    let Some((import, path)) =
        import.and_then(|it| if let Kind::Import(path) = program.kind(it) { Some((it, *path)) } else { None })
    else {
        return verdict.manual(mention, "Import the class from the v2 module by hand.");
    };
    let brought = program
        .nodes()
        .filter(|(id, node)| id.module == import.module && matches!(node.kind, Kind::Import(other) if other == path));
    let mut names = brought.filter_map(|(id, _)| program.key(program.parent(id)?));
    let module = program.slice(import, path);
    if !module.ends_with("yaml")
        || module.matches("yaml").count() > 1
        || !names.all(|name| matches!(name, "ConfigFile" | "ConfigGroup"))
    {
        return verdict.manual(mention, "Import the class from the v2 module by hand.");
    }
    let separator = if Dialect::of(program) == Dialect::Python { '.' } else { '/' };
    verdict.edit(Edit::insert(file.id, path.span().end, format!("{separator}v2")));
    verdict.together.push(format!("{} {} import {}", Recipe::YamlToV2, file.path, path.start));
}

fn rewrite(project: &Project, trace: &Trace, component: &Component, verdict: &mut Verdict) {
    let (program, call) = (trace.program, component.call);
    verdict.together.push(tie(Recipe::YamlToV2, call, program));
    check_callbacks(trace, component, verdict);
    let written = children::past(project, trace, component).and_then(|past| {
        let count: usize = past.generations.iter().map(|it| it.children.len()).sum();
        let children = if count == 1 { "the one child".to_owned() } else { format!("the {count} children") };
        verdict.review(
            call,
            format!(
                "The rewrite gives aliases to {children} in the YAML. Go on only if the preview deletes none of them."
            ),
        );
        match Dialect::of(program) {
            Dialect::Node => node::rewrite(trace, component, &past, verdict),
            Dialect::Python => python::rewrite(trace, component, &past, verdict),
            Dialect::Go => go::rewrite(trace, component, &past, verdict),
        }
    });
    if let Err(reason) = written {
        verdict.manual(
            call,
            format!(
                "{reason} By hand, give each child its old URN, as `pulumi stack --show-urns` \
             lists it, as an alias from a transform."
            ),
        );
    }
    let stack_wide = ["registerStackTransformation", "register_stack_transformation", "RegisterStackTransformation"];
    let project_of = |node| project_folder(project, program.file(node));
    let mut registered = stack_wide.iter().flat_map(|name| trace.mentions(name));
    if let Some(&other) = registered.find(|&&other| may_share(project_of(other), project_of(call))) {
        verdict.review(
            call,
            format!(
                "The transformation at {} will not reach the children any more: make it a transform.",
                place(program, other)
            ),
        );
    }
    let options = program.arguments(call).iter().filter(|&&it| component.options.is_some_and(|options| it >= options));
    let mut parts = options
        .chain(&component.options)
        .flat_map(|&it| trace.records(it).ends)
        .flat_map(|it| text::nodes_in(program, it));
    let is_option = |it: NodeId| {
        let keyed = matches!(program.kind(it), Kind::Entry { .. }) && program.key(it) == Some("transformations");
        (keyed && component.get("transformations").is_none_or(|own| own.entry != it))
            || trace.callee_path(it).as_deref() == Some("@pulumi.Transformations")
    };
    if parts.any(is_option) {
        verdict.manual(
            call,
            "Its transformations option would not reach the children any more: run \
             --recipe transformations-to-transforms first.",
        );
    }
}

/// A transform runs after a child's type and name are settled, so it cannot do all that an object callback did.
fn check_callbacks(trace: &Trace, component: &Component, verdict: &mut Verdict) {
    let program = trace.program;
    let Some(list) = component.value(trace, "transformations") else { return };
    let callbacks = trace.elements(list);
    for &callback in &callbacks.ends {
        if program.function(callback).is_none() {
            let unseen = callbacks.unseen(program.text(callback));
            verdict
                .manual(callback, format!("{unseen}, and if it renames or drops objects, the aliases would be wrong."));
            continue;
        }
        if trace.given_in_advance(&callbacks, callback) > 0 {
            verdict.manual(callback, "A callback is given arguments in advance, so what it changes was not followed.");
            continue;
        }
        let identity: [&[&str]; 4] = [&["kind"], &["apiVersion"], &["metadata", "name"], &["metadata", "namespace"]];
        for view in Views::of(trace, callback, 0).all {
            let at = place(program, view.node);
            let is_kept = view.path == ["metadata"] && (keeps_itself(trace, view.node) || is_default(trace, view.node));
            let changed = identity.iter().find(|path| view.covers(path));
            match changed {
                Some(path) if view.writes() && !is_kept => verdict.manual(
                    view.node,
                    format!(
                        "The callback at {at} can change `{}`, which was part of the URN. A \
                         transform cannot: change the YAML instead.",
                        path.join(".")
                    ),
                ),
                Some(_)
                    if view.action == Action::Escape
                        && view.path.len() < 2
                        && !matches!(view.path[..], ["kind" | "apiVersion"]) =>
                {
                    verdict.review(
                        view.node,
                        format!(
                            "Check that the code called at {at} changes no \
                         object's kind, name or namespace."
                        ),
                    );
                }
                _ if matches!(view.path[..], ["data" | "stringData"]) => {
                    verdict.review(
                        view.node,
                        format!(
                            "A Secret's data, which {at} may read, reaches a \
                         transform as a secret value."
                        ),
                    );
                }
                _ => {}
            }
        }
        if let Some(view) =
            Views::of(trace, callback, 1).all.iter().find(|view| view.path == ["parent"] && view.writes())
        {
            verdict.manual(
                view.node,
                format!("The callback at {} sets the parent, which a transform may not.", place(program, view.node)),
            );
        }
        if Dialect::of(program) == Dialect::Go && !super::lost_options::lost_statements(trace, callback).is_empty() {
            verdict.manual(
                callback,
                format!(
                    "The options that {} adds never applied: set them on args.Opts in a transform, or drop them.",
                    place(program, callback)
                ),
            );
        }
    }
}

/// Whether `node` is `x.setdefault(key, value)`.
fn is_default(trace: &Trace, node: NodeId) -> bool {
    matches!(*trace.program.kind(node), Kind::Call { callee, .. } if trace.program.method(callee) == Some(Method::Set))
}

/// Whether the assignment to `target` starts from its old value and names nothing anew: `x = x ?? {}`.
fn keeps_itself(trace: &Trace, target: NodeId) -> bool {
    let program = trace.program;
    let Some(Kind::Define { value, .. }) = program.parent_kind(target) else { return false };
    let parts = text::nodes_in(program, *value);
    let renames = trace.program.entry(*value, "name").or(trace.program.entry(*value, "namespace")).is_some();
    program.key(target) == Some("metadata") && !renames && parts.iter().any(|&it| program.key(it) == Some("metadata"))
}

/// The members that the v2 classes lack, or have in another shape.
fn members(trace: &Trace) -> Vec<Site> {
    let program = trace.program;
    let methods = ["getResource", "getResourceProperty", "getCustomResource", "get_resource", "GetResource"];
    let read = |&member: &NodeId| {
        let (Kind::Member { object, .. }, Some(name)) = (program.kind(member), program.key(member)) else {
            return None;
        };
        let origins = trace.origins(*object);
        let declared = trace.annotations(&origins).into_iter();
        let made = origins.ends.iter().filter_map(|&end| Some((Some(end), trace.callee_path(end)?)));
        let mut classes = made.chain(declared.filter_map(|ty| Some((None, trace.library_path(ty)?))));
        let (call, path) =
            classes.find(|(_, path)| path.starts_with("@kubernetes.yaml.") && path.contains("Config"))?;
        let advice = match name {
            "resources" | "Resources" if path.contains(".v2.") => return None,
            "resources" | "Resources" => {
                format!("In yaml.v2 `{name}` is an output of a list, not a map: search it by kind and metadata.")
            }
            "ready" => "yaml.v2 has no `ready`: depend on the component itself.".to_owned(),
            _ => format!(
                "yaml.v2 has no `{name}`: search the list `resources`, or read the object with its class's `get`."
            ),
        };
        let mut site = text::site(program, member, Recipe::YamlToV2, SUMMARY, advice);
        site.span.start = program.key_extent(member)?.span().start;
        // A method that is gone fails loudly. These two would not, so the component waits for them.
        site.together
            .extend(call.filter(|_| !methods.contains(&name)).map(|call| tie(Recipe::YamlToV2, call, program)));
        Some(site.because(format!(
            "`{}` is a {}.",
            program.text(*object).lines().next()?,
            path["@kubernetes.".len()..].replace("New", "")
        )))
    };
    methods
        .iter()
        .chain(&["ready", "resources", "Resources"])
        .flat_map(|name| trace.mentions(name))
        .filter_map(read)
        .collect()
}

/// `text` as a string literal of any of the three languages.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
