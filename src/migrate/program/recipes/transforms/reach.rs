//! Which resources a callback runs for, and in what order. The two kinds differ in both.
//!
//! A transformation runs in the SDK's constructor: also for a resource that is only read, and never for the children
//! of a component that a provider builds. A transform runs when the engine registers a resource, so it is the other
//! way round, and it runs after every transformation.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::registrations::Registration;
use super::{core_uses, stack_names};
use crate::migrate::program::model::{Kind, NodeId, Program};
use crate::migrate::program::recipes::text::{Dialect, is_within, may_share, nodes_in, place, project_folder};
use crate::migrate::program::recipes::trace::Trace;
use crate::migrate::{Job, Safety};
use crate::schema::EntryKind;

/// The modules of the Kubernetes SDK whose components the provider builds.
const REMOTE_IN_KUBERNETES: [&str; 3] = ["@kubernetes.yaml.v2.", "@kubernetes.helm.v4.", "@kubernetes.kustomize.v2."];

/// What a place in the program does, the gravest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Reads,
    MakesRemoteComponent,
    RegistersTransform,
    /// Constructs a class of a library, which may do any of the above.
    MakesUnknown,
    /// Makes a resource that both kinds of callback see.
    MakesResource,
}

pub struct Reach<'r, 'p, 'a> {
    trace: &'r Trace<'p, 'a>,
    events: BTreeMap<NodeId, Event>,
    /// The folder of the Pulumi project that each module is run in. `None` for code that several may share.
    projects: Vec<Option<&'a str>>,
}

impl<'r, 'p, 'a> Reach<'r, 'p, 'a> {
    /// `options` are the records that are a resource's options.
    pub fn of(job: &Job, trace: &'r Trace<'p, 'a>, options: &FxHashSet<NodeId>) -> Self {
        let (program, classes) = (trace.program, classes(job));
        let event = |(node, _)| Some((node, event_at(trace, &classes, node)?));
        let mut events: BTreeMap<NodeId, Event> = program.nodes().filter_map(event).collect();
        let entries = |key| options.iter().filter_map(move |&record| Some(program.entry(record, key)?.0));
        events.extend(entries("id").chain(entries("urn")).map(|entry| (entry, Event::Reads)));
        let [_, deprecated, current] = stack_names(Dialect::of(program));
        let registered = [deprecated, current, "Transforms"].into_iter().flat_map(|name| core_uses(trace, name));
        events.extend(registered.chain(entries("transforms")).map(|at| (at, Event::RegistersTransform)));
        Reach { trace, events, projects: projects(job, program) }
    }

    /// Lowers each registration whose callbacks may run for other resources than before.
    pub fn judge(&self, registrations: &mut [Registration]) {
        // Whatever else is in a project concerns all its registrations alike.
        let mut gravest: FxHashMap<Option<&str>, (Event, NodeId)> = FxHashMap::default();
        for (&node, &event) in &self.events {
            let known = gravest.entry(self.project(node)).or_insert((event, node));
            *known = (event, node).min(*known);
        }
        for registration in registrations {
            let at = registration.at;
            let found = match self.sole_resource(at) {
                Some(call) => self.inside(call).min(),
                None => gravest.values().copied().filter(|&(_, node)| self.run_together(at, node)).min(),
            };
            if let Some(doubt) = found.and_then(|(event, node)| self.doubt(event, node)) {
                registration.verdict.review(at, doubt);
            }
        }
    }

    /// Lowers the safe registrations that would change places with a wider one, should that stay a transformation.
    pub fn keep_order(&self, registrations: &mut [Registration], is_safe: impl Fn(&Registration) -> bool) {
        let stays = |it: &&Registration| !is_safe(it) && self.sole_resource(it.at).is_none();
        let staying: Vec<NodeId> = registrations.iter().filter(stays).map(|it| it.at).collect();
        for registration in registrations.iter_mut().filter(|it| it.verdict.safety() == Safety::Safe) {
            let at = registration.at;
            if let Some(&other) = staying.iter().find(|&&other| other != at && self.run_together(at, other)) {
                let other = place(self.trace.program, other);
                let doubt = format!("Rewrite the transformation at {other} too, or it may now run before these.");
                registration.verdict.review(at, doubt);
            }
        }
    }

    /// A place that makes or reads a resource when `function` runs: in it, or in a function that it calls.
    pub fn reached_from(&self, function: NodeId) -> Option<NodeId> {
        let (trace, program) = (self.trace, self.trace.program);
        let (mut waiting, mut seen) = (vec![function], FxHashSet::from_iter([function]));
        while let Some(function) = waiting.pop() {
            if let Some((_, node)) = self.inside(function).next() {
                return Some(node);
            }
            for node in nodes_in(program, function) {
                let Kind::Call { callee, .. } = *program.kind(node) else { continue };
                let called = trace.origins(callee).ends.into_iter();
                let has_code = |it: &NodeId| matches!(program.kind(*it), Kind::Function(_) | Kind::Class { .. });
                waiting.extend(called.filter(has_code).filter(|&it| seen.insert(it)));
            }
        }
        None
    }

    fn inside(&self, outer: NodeId) -> impl Iterator<Item = (Event, NodeId)> {
        // Children come right before their parent.
        let before = self.events.range(..=outer).rev().map(|(&node, &event)| (event, node));
        before.take_while(move |&(_, node)| is_within(self.trace.program, node, outer))
    }

    fn doubt(&self, event: Event, node: NodeId) -> Option<String> {
        let at = place(self.trace.program, node);
        Some(match event {
            Event::Reads => {
                format!("A transform does not run for a resource that is only read, as the one at {at} is.")
            }
            Event::MakesRemoteComponent => {
                format!("They now also run for the children of the component at {at}, which a provider builds.")
            }
            Event::RegistersTransform => format!("They ran before the transform at {at}, and may now run after it."),
            Event::MakesUnknown => format!(
                "They now also run for the children of components that a provider builds, and no schema given with \
                 --to says whether what is made at {at} is one."
            ),
            Event::MakesResource => return None,
        })
    }

    /// The call whose options hold the registration `at`, if what it makes is never given children here.
    fn sole_resource(&self, at: NodeId) -> Option<NodeId> {
        let (trace, program) = (self.trace, self.trace.program);
        let mut around = program.ancestors(at).take_while(|&outer| program.function(outer).is_none());
        let call = around.find(|outer| self.events.contains_key(outer))?;
        let is_only_read = |holder: NodeId| trace.uses(holder).into_iter().all(|it| program.access_of(it).is_some());
        let stays_childless = match program.parent_kind(call)? {
            Kind::Block(_) | Kind::Repeat(_) => true,
            Kind::Define { target, .. } => match program.kind(*target) {
                Kind::Name(_) => is_only_read(*target),
                other => matches!(other, Kind::Absent),
            },
            _ => false,
        };
        let is_base = matches!(program.kind(call), Kind::Class { .. }) || calls_base(program, call);
        (stays_childless && !is_base).then_some(call)
    }

    fn project(&self, node: NodeId) -> Option<&'a str> {
        self.projects[node.module as usize]
    }

    fn run_together(&self, one: NodeId, other: NodeId) -> bool {
        may_share(self.project(one), self.project(other))
    }
}

fn projects<'a>(job: &Job, program: &Program<'a>) -> Vec<Option<&'a str>> {
    let own: Vec<_> = program.modules.iter().map(|module| project_folder(job.project, module.file)).collect();
    let mut shared = FxHashSet::default();
    for &import in program.modules.iter().flat_map(|module| &module.imports) {
        let imported = program.imported_unit(import).into_iter().flat_map(|it| &program.units[it as usize].modules);
        shared.extend(imported.map(|&it| own[it as usize]).filter(|&it| it != own[import.module as usize]));
    }
    own.into_iter().map(|project| project.filter(|_| !shared.contains(&project))).collect()
}

/// What the constructor of each resource in the schemas does, by `class_key`.
fn classes(job: &Job) -> FxHashMap<String, Event> {
    let mut classes = FxHashMap::default();
    for entry in job.new.iter().flat_map(|new| new.entries()).filter(|it| it.kind == EntryKind::Resource) {
        let Some((package, class)) = entry.id.split(':').next().zip(entry.id.rsplit(':').next()) else { continue };
        let is_component = entry.doc.node(entry.origin).get("isComponent").and_then(|it| it.as_bool()) == Some(true);
        let event = if is_component { Event::MakesRemoteComponent } else { Event::MakesResource };
        let known = classes.entry(class_key(package, class)).or_insert(event);
        *known = event.min(*known);
    }
    classes
}

fn class_key(package: &str, class: &str) -> String {
    format!("{}:{class}", package.replace(['-', '_'], "")).to_ascii_lowercase()
}

fn event_at(trace: &Trace, classes: &FxHashMap<String, Event>, node: NodeId) -> Option<Event> {
    let program = trace.program;
    match program.kind(node) {
        Kind::Class { bases, .. } => {
            let paths = bases.iter().filter_map(|&base| trace.library_path(base));
            paths.filter(|path| path.starts_with('@')).filter_map(|path| construction(classes, &path)).min()
        }
        Kind::Call { .. } if asks_for_remote(trace, node) => Some(Event::MakesRemoteComponent),
        Kind::Call { .. } if Dialect::of(program) == Dialect::Go => go_call(trace, classes, node),
        Kind::Call { .. } => script_call(trace, classes, node),
        _ => None,
    }
}

fn script_call(trace: &Trace, classes: &FxHashMap<String, Event>, call: NodeId) -> Option<Event> {
    let (program, path) = (trace.program, trace.callee_path(call)?);
    let (owner, name) = path.rsplit_once('.')?;
    let is_class = |name: &str| name.starts_with(char::is_uppercase);
    if name == "get" && path.starts_with('@') && owner.rsplit('.').next().is_some_and(is_class) {
        return Some(Event::Reads);
    }
    // A resource's constructor takes its name first, where Python's classes of arguments take only keywords.
    let has_name = program.positional(call).next().is_some() || program.entry(call, "resource_name").is_some();
    let takes_options = path.starts_with('@') || program.arguments(call).len() > 1;
    let may_be_resource = is_class(name) && takes_options && (has_name || !name.contains("Args"));
    may_be_resource.then(|| construction(classes, &path))?
}

fn go_call(trace: &Trace, classes: &FxHashMap<String, Event>, call: NodeId) -> Option<Event> {
    let program = trace.program;
    let Kind::Call { callee, args } = program.kind(call) else { return None };
    match program.key(*callee) {
        Some("ReadResource" | "ReadPackageResource" | "URN_") => return Some(Event::Reads),
        Some("RegisterRemoteComponentResource" | "RegisterPackageRemoteComponentResource") => {
            return Some(Event::MakesRemoteComponent);
        }
        _ => {}
    }
    let path = trace.library_path(*callee)?;
    let (owner, name) = path.rsplit_once('.')?;
    // `GetBucket(ctx, name, id, state)` and `NewBucket(ctx, name, args)`.
    match name.strip_prefix("New") {
        None if name.starts_with("Get") && path.starts_with('@') && args.len() >= 4 => Some(Event::Reads),
        Some(class) if args.len() >= 3 => construction(classes, &format!("{owner}.{class}")),
        _ => None,
    }
}

/// What the constructor of the library's class at `path` does.
fn construction(classes: &FxHashMap<String, Event>, path: &str) -> Option<Event> {
    let class = path.rsplit('.').next()?;
    let Some(package) = path.strip_prefix('@').and_then(|it| it.split('.').next()) else {
        return Some(Event::MakesUnknown);
    };
    Some(match package {
        "pulumi" if class == "StackReference" => Event::Reads,
        "pulumi" => return None,
        _ if REMOTE_IN_KUBERNETES.iter().any(|module| path.starts_with(module)) => Event::MakesRemoteComponent,
        "kubernetes" => Event::MakesResource,
        _ if class == "Provider" => Event::MakesResource,
        _ => classes.get(&class_key(package, class)).copied().unwrap_or(Event::MakesUnknown),
    })
}

/// Whether `call` is `ComponentResource(type, name, args, options, remote)`, and `remote` may be true.
fn asks_for_remote(trace: &Trace, call: NodeId) -> bool {
    let program = trace.program;
    let remote = program.entry(call, "remote").map(|(_, value)| value).or(program.positional(call).skip(4).last());
    let is_false = |it: NodeId| program.text(it).eq_ignore_ascii_case("false");
    let is_core =
        || trace.callee_path(call).is_some_and(|path| path.starts_with("@pulumi.") && path.contains("Resource"));
    remote.is_some_and(|it| !is_false(it))
        && Dialect::of(program) != Dialect::Go
        && (calls_base(program, call) || is_core())
}

/// Whether `call` is `super(...)` or `super().__init__(...)`.
fn calls_base(program: &Program, call: NodeId) -> bool {
    let Kind::Call { callee, .. } = *program.kind(call) else { return false };
    match *program.kind(callee) {
        Kind::Member { object, .. } => matches!(program.kind(object), Kind::Super),
        ref other => matches!(other, Kind::Super),
    }
}
