//! From what every expression may stand for, to sites.
//!
//! One rule keeps the edits local: the program goes on seeing old shapes. A value gets its new shape where it is given
//! to the SDK, and its old shape back where it is read from it.

mod escapes;
mod guards;
mod inputs;
mod left_out;
mod modules;
mod names;
mod namespaces;
mod options;
mod reads;
mod rearrange;
mod records;
mod reshape;
mod rivals;
mod scalars;
mod settings;
mod signatures;
mod tokens;
mod transfers;
mod typed;

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use self::inputs::Visit;
use self::rearrange::Rearrangement;
use self::rivals::Rivals;
use super::flow::{Crowd, Flow, Origin, Value, Values};
use super::surface::{Form, PropertyId, ShapeId};
use crate::diff::ValueKind;
use crate::migrate::program::model::{Kind, NodeId, Owner, Program, Retyping, Rewrite, Step, Timing, layout};
use crate::migrate::{Cause, Edit, Findings, Note, Recipe, Safety, Site};
use crate::schema::Side;

/// Marks a line that has the new shape, where nothing else would show that to a second run.
const MIGRATED: &str = "schemaview: migrated";

struct Decider<'a> {
    flow: Flow<'a>,
    program: &'a Program<'a>,
    sites: Vec<Site>,
    notes: Vec<Note>,
    /// What has a note already, and gets no second one.
    noted: FxHashSet<String>,
    /// The entries that reach the SDK, by the node that has the key.
    visits: IndexMap<NodeId, Vec<Visit>>,
    filled: FxHashSet<(NodeId, ShapeId, NodeId)>,
    checked: FxHashSet<(Value, ShapeId, NodeId)>,
    /// The crowds that went into the SDK, each with where, how, and without which keys.
    crowds: FxHashSet<(Crowd, ShapeId, [bool; 3], Vec<&'a str>)>,
    /// Whether a record of each crowd may have none of the keys.
    lacking: FxHashMap<(Crowd, Vec<String>), bool>,
    /// What stands for each crowd where it is reshaped.
    samples: FxHashMap<Crowd, Values>,
    /// The lists and records that are also used whole, with where.
    shared: FxHashMap<NodeId, NodeId>,
    /// The lists that code out of sight may add to.
    exposed: FxHashSet<NodeId>,
    /// The entries that one of the program's own types declares.
    pinned: FxHashMap<NodeId, NodeId>,
    /// The reads that go straight into an input that changed alike, and so keep their new shape.
    passed: FxHashSet<NodeId>,
    /// The reads that lost their index.
    unindexed: FxHashSet<NodeId>,
    /// The site that rewrites each expression that is given to the SDK. Edits of that same expression as a read join it.
    site_of_input: FxHashMap<NodeId, usize>,
    /// The elements of the lists of scalars that are given to the SDK.
    scalar_inputs: FxHashMap<NodeId, Values>,
    /// The outputs that may be absent now, and go into an input that may be left out.
    optional_inputs: FxHashSet<NodeId>,
    /// The records that lose or gain entries.
    rearrangements: IndexMap<NodeId, Rearrangement<'a>>,
    /// The types on list literals that a rewrite takes away.
    dropped: FxHashSet<NodeId>,
    /// The records that reach the SDK, each with what is spread into it.
    merges: FxHashSet<(NodeId, NodeId)>,
    /// The keys that are given to each of the SDK's types.
    given_keys: FxHashSet<(ShapeId, &'a str)>,
    /// The keys of `visits`, which outlast them.
    sdk_entries: FxHashSet<NodeId>,
    rivals: FxHashMap<String, Rivals>,
}

/// Edits with how far they can be trusted.
#[derive(Default)]
struct Fix {
    edits: Vec<Edit>,
    /// The expressions that it rewrites.
    nodes: Vec<NodeId>,
    /// What a person should check.
    doubt: Option<String>,
}

/// A fix, or why there is none and what to do.
type Attempt = Result<Fix, String>;

/// What is known about a value that is rewritten.
#[derive(Clone, Copy)]
struct Subject {
    timing: Timing,
    optional: bool,
    absence_allowed: bool,
    is_read: bool,
}

impl Subject {
    /// Something that is written out, and given to the SDK.
    const PLAIN: Subject = Subject { timing: Timing::Plain, optional: false, absence_allowed: false, is_read: false };
}

impl Fix {
    fn and(mut self, other: Fix) -> Fix {
        self.edits.extend(other.edits);
        self.nodes.extend(other.nodes);
        Fix { doubt: self.doubt.or(other.doubt), ..self }
    }
}

/// The key that ties together the sites which depend on `node`.
fn tie_to(program: &Program, node: NodeId) -> String {
    format!("node {} {}", program.file(node).id.0, node.index)
}

pub fn findings(flow: Flow) -> (Findings, Flow) {
    let mut decider = Decider {
        program: flow.program,
        flow,
        sites: Vec::new(),
        notes: Vec::new(),
        noted: FxHashSet::default(),
        visits: IndexMap::new(),
        filled: FxHashSet::default(),
        checked: FxHashSet::default(),
        crowds: FxHashSet::default(),
        lacking: FxHashMap::default(),
        samples: FxHashMap::default(),
        shared: FxHashMap::default(),
        exposed: FxHashSet::default(),
        pinned: FxHashMap::default(),
        passed: FxHashSet::default(),
        unindexed: FxHashSet::default(),
        site_of_input: FxHashMap::default(),
        scalar_inputs: FxHashMap::default(),
        optional_inputs: FxHashSet::default(),
        rearrangements: IndexMap::new(),
        dropped: FxHashSet::default(),
        merges: FxHashSet::default(),
        given_keys: FxHashSet::default(),
        sdk_entries: FxHashSet::default(),
        rivals: FxHashMap::default(),
    };
    let is_statically_typed = decider.program.conventions.is_statically_typed() && decider.flow.surface.is_upgrade;
    decider.follow_escapes();
    decider.follow_inputs();
    decider.rewrite_entries();
    decider.rearrange();
    decider.rewrite_reads();
    if is_statically_typed {
        decider.retype_reads()
    } else {
        decider.guard_reads()
    }
    decider.rewrite_options();
    decider.rewrite_names();
    (Findings { sites: decider.sites, notes: decider.notes, unread: Vec::new() }, decider.flow)
}

impl Decider<'_> {
    /// `file:line`, for a message.
    fn place(&self, node: NodeId) -> String {
        let file = self.program.file(node);
        format!("{}:{}", file.path, file.line(self.program.span(node).start))
    }

    /// The start of the text of `node`, for a message.
    fn quoted(&self, node: NodeId) -> String {
        const LONGEST: usize = 48;
        // What a method reference is given has no text of its own.
        let written = self.program.parent(node).filter(|_| self.program.span(node).is_empty()).unwrap_or(node);
        let text = self.program.text(written);
        let start: String = text.lines().next().unwrap_or_default().chars().take(LONGEST).collect();
        format!("`{start}{}`", if start.len() < text.len() { "..." } else { "" })
    }

    fn site(&self, node: NodeId, recipe: Recipe, cause: impl Into<Arc<Cause>>, message: impl Into<String>) -> Site {
        Site::new(self.program.file(node).id, self.program.span(node), recipe, cause, message)
    }

    /// A site for a change of `property`, which is manual until it gets a fix.
    fn property_site(&self, node: NodeId, property: PropertyId, message: impl Into<String>) -> Site {
        let cause = self.flow.surface.cause(property);
        let site = self.site(node, cause.recipe(), cause, message);
        let property = self.flow.surface.property(property);
        // A successor whose inside changes too is taken whole, or not at all.
        let has_fields = |&shape: &ShapeId| self.flow.surface.form(self.flow.surface.innermost(shape)) == Form::Object;
        self.tied(
            site,
            property
                .shape
                .filter(|it| has_fields(it) && self.flow.surface.moved_kind(property.object).is_none())
                .unwrap_or(property.object),
        )
    }

    /// What is done for a kind that moves to another API version only works together with that move, and so does all
    /// that is done for the successor of something deprecated.
    fn tied(&self, site: Site, shape: ShapeId) -> Site {
        let change = &self.flow.surface.shape(shape).change;
        match (self.flow.surface.moved_kind(shape), change.deprecation()) {
            (Some(id), _) => site.together_with(id),
            (_, Some(cause)) if *cause == *site.cause => site.together_with(tie_to_cause(cause)),
            _ => site,
        }
    }

    /// Reports the mention `node` of a property that is deprecated and has no successor.
    fn report_deprecation(&mut self, node: NodeId, property: PropertyId) {
        let field = self.flow.surface.change(property);
        if let Some((cause, message)) = field.deprecation(self.program.key(node).unwrap_or(field.name())) {
            let mut site =
                self.site(node, cause.recipe(), cause, message).because(format!("This is {}.", field.value.title()));
            site.span.start = self.start_of_key(node);
            self.sites.push(site);
        }
    }

    /// Where to point at the entry or read `node`. A chain of calls may begin many lines above its last key.
    fn start_of_key(&self, node: NodeId) -> usize {
        let (program, start) = (self.program, self.program.span(node).start);
        let key = program.name_extent(node).map_or(start, |key| key.start as usize);
        if program.file(node).line_span(key).start > start { key } else { start }
    }

    /// Safe where the names prove the pairing, and the fix keeps every value that the old schema allowed.
    fn fixed(&self, site: Site, fix: Fix, property: PropertyId) -> Site {
        site.rewrite_unless(fix.doubt.or_else(|| self.flow.surface.change(property).doubt()), fix.edits)
    }

    /// Makes the `fix` of a read a part of the site that rewrites the same expression as an input.
    fn join_input(&mut self, input: usize, fix: Fix, property: PropertyId) {
        let doubt = fix.doubt.or_else(|| self.flow.surface.change(property).doubt());
        let site = &mut self.sites[input];
        // Two edits around one expression nest in the order of their site's list.
        site.edits.splice(0..0, fix.edits);
        if let Some(doubt) = doubt.filter(|_| site.safety == Safety::Safe) {
            site.message.extend([" ", &doubt]);
            site.safety = Safety::Review;
        }
    }

    /// Reports that `node` has to do with a value of `shape` that cannot be followed, if anything in that changed.
    fn unfollowed(&mut self, node: NodeId, shape: ShapeId, problem: &str) {
        let Some(&first) = self.flow.surface.changes(shape).first() else { return };
        let (label, changed) = (self.flow.surface.label(shape), self.flow.surface.name_changes(shape));
        let message =
            format!("{problem}. Check {changed} there by hand, then dismiss this with a comment `schemaview: ignore`.");
        let site = self.site(node, Recipe::UnfollowedValue, self.flow.surface.cause(first), message);
        self.sites.push(site.because(format!("{} goes into or comes out of {label}.", self.quoted(node))));
    }

    fn spell(&mut self, value: NodeId, step: Step, subject: Subject, shape: Option<ShapeId>) -> Attempt {
        let is_declared =
            self.program.conventions.is_statically_typed() && subject.is_read && !matches!(step, Step::Retype(_));
        let Subject { timing, optional, absence_allowed, is_read } =
            if is_declared { self.as_declared(value, subject) } else { subject };
        let entered_optional = is_declared && self.enters_optional(value);
        let owner = self.owner_of(value).filter(|_| is_read);
        let values = self.flow.values(value);
        let absent_at: Vec<Timing> = values.iter().filter(|it| it.is_absent()).map(|it| it.timing).collect();
        let made = |value: &Value| if let Origin::List(made) = value.origin { Some(made) } else { None };
        let is_taken_apart = self.program.conventions.is_class_based && matches!(step, Step::First { .. });
        let lists: Vec<NodeId> = values.iter().filter(|_| is_taken_apart).filter_map(made).collect();
        let holds_outputs = !lists.is_empty() && self.flow.elements(&values).timing() != Timing::Plain;
        let (library, scalar) = shape.map(|shape| self.flow.surface.home(shape)).unwrap_or_default();
        let surface = &self.flow.surface;
        let is_fraction =
            shape.is_some_and(|it| surface.shape(surface.innermost(it)).change.pair.new.kind() == ValueKind::Number);
        let timing = if timing == Timing::Resolved { Timing::Plain } else { timing };
        let new_type = shape.map(|shape| self.flow.surface.new_stem(shape)).unwrap_or_default();
        let is_resource = |value: &Value| value.sdk().is_none_or(|sdk| self.flow.surface.is_resource(sdk.shape));
        let is_lifted = match *self.program.kind(value) {
            Kind::Member { object, .. } => !self.flow.values(object).iter().all(is_resource),
            _ => false,
        };
        let is_list =
            shape.is_some_and(|shape| matches!(self.flow.surface.form(shape), Form::List(_) | Form::ToList(_)));
        let rewrite = Rewrite {
            value,
            step,
            timing,
            optional,
            absence_allowed,
            is_read,
            is_lifted,
            is_list,
            new_type,
            library,
            scalar,
            is_fraction,
            entered_optional,
            owner,
            absent_at: &absent_at,
            lists: &lists,
            holds_outputs,
        };
        let wraps = matches!(step, Step::Wrap | Step::Convert { .. } | Step::Retype(Retyping::Numeric { .. }));
        let is_in_place = self.program.is_compound_assignment(value)
            || (wraps
                && is_read
                && [value, self.program.parenthesized(value)].iter().any(|&it| self.program.is_used_in_place(it)));
        let spelled = self.program.adapter.spell(self.program, &rewrite).and_then(|edits| {
            match is_in_place && !edits.is_empty() {
                true => Err("it is changed or pointed to where it stands".to_owned()),
                false => Ok(edits),
            }
        });
        match spelled {
            Ok(edits) => Ok(Fix { nodes: if edits.is_empty() { Vec::new() } else { vec![value] }, edits, doubt: None }),
            Err(reason) => {
                Err(format!("There is no rewrite for {}, because {reason}. Change it by hand.", self.quoted(value)))
            }
        }
    }

    /// What has the property that `value` is read from.
    fn owner_of(&self, value: NodeId) -> Option<Owner> {
        let (_, property) = self.read_behind(value).filter(|_| self.program.conventions.is_statically_typed())?;
        let (surface, object) = (&self.flow.surface, self.flow.surface.property(property).object);
        Some(match surface.shape(object).change.side {
            _ if surface.is_resource(object) => Owner::Resource,
            Side::Output => Owner::Outputs,
            _ => Owner::Inputs,
        })
    }

    fn is_marked(&self, node: NodeId) -> bool {
        let file = self.program.file(node);
        file.slice(file.line_span(self.program.span(node).end)).contains(MIGRATED)
    }

    fn mark(&self, node: NodeId) -> Result<Edit, String> {
        let problem = || format!("Take the value of {} out of its list by hand, then dismiss this.", self.quoted(node));
        layout::trailing_comment(self.program, node, MIGRATED).ok_or_else(problem)
    }

    /// Gives the entry or access `node` the name `key`. A shorthand is written out if its key or its value changes.
    fn rekey(&self, node: NodeId, key: &str, value_changes: bool) -> Option<Edit> {
        let (program, file) = (self.program, self.program.file(node).id);
        let extent = program.name_extent(node)?;
        let differs = program.slice(node, extent) != key;
        match program.is_shorthand(node) {
            true => (differs || value_changes).then(|| Edit::insert(file, extent.start as usize, format!("{key}: "))),
            false => differs.then(|| Edit::replace(file, extent.span(), key)),
        }
    }
}

/// The same for the sites of one change. For a whole entry, that is its id.
fn tie_to_cause(cause: &Cause) -> String {
    format!("{}{}", cause.entry, cause.path)
}
