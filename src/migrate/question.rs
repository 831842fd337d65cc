//! What the schemas leave open, or settle only by a suggestion. One answer settles a question for all its sites.

mod search;
mod subject;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

pub use self::subject::Subject;
use self::subject::Trail;
use super::change::{Kind, entry};
use super::{Cause, Job, Recipe, Site};
use crate::diff::{Answer, Evidence, Pair, Says, Successor, Upgrade, View};
use crate::schema::{Entry, EntryKind, Path, Side, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// What takes the place of a resource, a function or a kind?
    Entry,
    /// Where does the value of a field go?
    Field,
    /// What becomes of the values that a field lost?
    Values,
    /// Which value does a field get that is required now?
    Required,
}

#[derive(Clone, Debug)]
pub struct Question {
    pub topic: Topic,
    /// The selector that an answer has: in the old schema, or for `Topic::Required` in the new one.
    pub at: String,
    /// The old field or entry; for `Topic::Required`, the new field.
    pub subject: Subject,
    /// The field in the new schema, if it is still there.
    pub kept: Option<Subject>,
    /// The likeliest first.
    pub candidates: Vec<Candidate>,
    pub answer: Option<Says>,
    /// Positions among the sites of the plan, in order.
    pub sites: Vec<usize>,
    /// The id of the old entry, and of the new one if there is any.
    entries: (String, Option<String>),
    side: Side,
}

/// A new field, entry or value that would answer a question.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub subject: Subject,
    /// The answer that choosing it gives.
    pub says: Says,
    /// Whether the sites are rewritten to it, for review, as long as there is no answer.
    pub offered: bool,
    /// A sentence for people. It may be empty.
    pub evidence: String,
}

impl Topic {
    pub fn name(self) -> &'static str {
        match self {
            Topic::Entry => "entry",
            Topic::Field => "field",
            Topic::Values => "values",
            Topic::Required => "required",
        }
    }
}

impl Question {
    /// What tells it from the others, in any plan. A later answer with the same key replaces an earlier one.
    pub fn key(&self) -> (String, bool) {
        (self.at.clone(), self.topic == Topic::Required)
    }

    pub fn suggestion(&self) -> Option<&Candidate> {
        self.candidates.iter().find(|candidate| candidate.offered)
    }

    /// The old values that `target` does not take.
    pub fn lost_values(&self, target: &Subject) -> Vec<Value> {
        self.subject.values.iter().filter(|value| !target.takes(value)).cloned().collect()
    }

    /// Its item in an answers file: the answer, or else the likeliest one, with blanks where nothing is likely.
    pub fn line(&self) -> String {
        self.answer.clone().unwrap_or_else(|| self.draft()).line(&self.at)
    }

    fn draft(&self) -> Says {
        match (self.topic, self.candidates.first(), &self.kept) {
            // Nothing in a schema makes one allowed value likelier than another.
            (Topic::Required, ..) => Says::Set(Value::Null),
            (Topic::Values, _, Some(kept)) => {
                let respelled = |old: Value| (old.clone(), kept.respelled(&old).cloned().unwrap_or_default());
                let values = self.lost_values(kept).into_iter().map(respelled).collect();
                Says::Answer(Answer { values, ..Answer::default() })
            }
            (_, Some(first), _) => first.says.clone(),
            (Topic::Entry, ..) => Says::Entry(String::new()),
            _ => move_to(Path::default(), false),
        }
    }
}

fn move_to(path: Path, negate: bool) -> Says {
    Says::Answer(Answer { to: Some(path), negate, ..Answer::default() })
}

/// The questions behind `sites`, answered ones too, in order of their selectors.
pub fn find(job: &Job, sites: &[Site]) -> Vec<Question> {
    let Some(upgrade) = job.upgrade() else { return Vec::new() };
    let asker = Asker { upgrade: &upgrade, to_version: job.options.to_version.as_deref() };
    let mut causes = FxHashMap::<_, Vec<usize>>::default();
    for (id, site) in sites.iter().enumerate() {
        causes.entry((&*site.cause, site.recipe == Recipe::NowRequired)).or_default().push(id);
    }
    // One field has a cause for each way of spelling it, and may have one for its inputs and one for its reads.
    let mut questions = BTreeMap::<_, Question>::new();
    for ((cause, is_missing), sites) in causes.into_iter().collect::<BTreeMap<_, _>>() {
        let Some(question) = asker.about(cause, is_missing) else { continue };
        let known = questions.entry(question.key()).or_insert_with(|| question.clone());
        known.topic = known.topic.min(question.topic);
        known.sites.extend(sites);
    }
    questions.values_mut().for_each(|question| question.sites.sort_unstable());
    questions.into_values().collect()
}

struct Asker<'a, 'c> {
    upgrade: &'a Upgrade<'c>,
    to_version: Option<&'a str>,
}

impl<'c> Asker<'_, 'c> {
    fn about(&self, cause: &Cause, is_missing: bool) -> Option<Question> {
        let (old, path) = (self.upgrade.old_catalog().get(&cause.entry)?, Path::parse(&cause.path).ok()?);
        match cause.kind {
            _ if path.is_root() => self.entry(old, cause.kind),
            _ if is_missing => self.required(old, &path),
            kind => self.field(old, &path, kind),
        }
    }

    /// The new entry in which the fields of `old` are looked for.
    fn destination(&self, old: &Arc<Entry>) -> Option<&'c Arc<Entry>> {
        let new = self.upgrade.new_catalog();
        if old.kind == EntryKind::Type {
            return new.get(&old.id);
        }
        let version = || entry::destination(new, old.kube.as_ref()?, self.to_version);
        let partner = || Some(self.upgrade.partner(old)?.entry);
        self.upgrade.replacement(old).map(|it| it.entry).or_else(version).or_else(partner)
    }

    fn entry(&self, old: &Arc<Entry>, kind: Kind) -> Option<Question> {
        let upgrade = self.upgrade;
        let is_gone = matches!(kind, Kind::Removed | Kind::Deprecated | Kind::Answered);
        if old.kind == EntryKind::Type || !(is_gone || kind == Kind::Renamed) {
            return None;
        }
        let (partner, replacement) = (upgrade.partner(old), upgrade.replacement(old));
        // An alias or another spelling settles it.
        if !is_gone && replacement.is_none() && partner.is_some_and(|it| it.evidence.is_clear()) {
            return None;
        }
        let guess = partner.filter(|it| !it.evidence.is_clear()).map(|it| Candidate {
            offered: true,
            evidence: sentence(it.evidence),
            ..Candidate::of_entry(it.entry)
        });
        let candidate = |successor: &Successor| {
            let found = Candidate::of_entry(upgrade.new_catalog().get(&successor.entry)?);
            Some(Candidate { offered: successor.offered, evidence: successor.evidence.clone(), ..found })
        };
        let chosen =
            replacement.filter(|it| it.evidence == Evidence::Answer).map(|it| Says::Entry(it.entry.id.clone()));
        let manual = || upgrade.answer(upgrade.between(old, old, View::Wire), &[]).map(Says::Answer);
        let mut subject = Subject::of_entry(old);
        let kept = partner.filter(|it| it.evidence == Evidence::SameName);
        subject.notice = kept.and_then(|it| Subject::of_entry(it.entry).notice).or(subject.notice);
        Some(Question {
            topic: Topic::Entry,
            at: old.id.clone(),
            subject,
            kept: None,
            candidates: guess.into_iter().chain(upgrade.entry_successors(old).iter().filter_map(candidate)).collect(),
            answer: chosen.or_else(manual),
            sites: Vec::new(),
            entries: (old.id.clone(), None),
            side: Side::Both,
        })
    }

    fn field(&self, old: &Arc<Entry>, path: &Path, kind: Kind) -> Option<Question> {
        let (upgrade, new) = (self.upgrade, self.destination(old)?);
        let root = upgrade.between(old, new, View::Wire);
        let trail = Trail::of(root.old, path.names()).or_else(|| {
            let projected = Trail::of(upgrade.between(old, new, View::Sdk).old, path.names())?;
            Trail::of(root.old, projected.wire_names())
        })?;
        let (member, steps) = (trail.last()?, trail.path.steps());
        let side = if root.old.follow(&trail.path, Side::Input).is_some() { Side::Input } else { Side::Output };
        let parent = upgrade.new_path(root, steps.split_last()?.1, side);
        let holder = parent.as_ref().and_then(|parent| root.new.follow(parent, side));
        let pair = holder.and_then(|new| Pair { old: trail.holder, new: new.single() }.field(member.name, side));
        let partner = pair.and_then(|pair| pair.new);
        let guess = pair.filter(|pair| partner.is_some() && !pair.evidence.is_clear()).map(|pair| pair.evidence);

        let mut subject = Subject::of_field(&trail)?;
        let kept = parent.zip(partner).and_then(|(parent, new)| Trail::of(root.new, parent.names().chain([new.name])));
        let mut candidates = Vec::from_iter(kept.as_ref().zip(guess).and_then(|(kept, evidence)| {
            Some(Candidate { offered: true, evidence: sentence(evidence), ..Candidate::of_field(kept, false)? })
        }));
        let kept = kept.filter(|_| guess.is_none()).and_then(|kept| Subject::of_field(&kept));
        let answer = upgrade.answer(root, &steps);
        let is_leaving = matches!(kind, Kind::Removed | Kind::Deprecated);
        if is_leaving || kept.is_none() || answer.is_some() {
            candidates.extend(upgrade.successors(root, &steps, side).iter().filter_map(|it| self.candidate(root, it)));
        }
        let loses_values = kept.as_ref().is_some_and(|kept| subject.values.iter().any(|value| !kept.takes(value)));
        let topic = match kind {
            Kind::FewerValues | Kind::Validated | Kind::Answered if loses_values => Topic::Values,
            _ if is_leaving || answer.is_some() || candidates.iter().any(|it| it.offered) => Topic::Field,
            _ => return None,
        };
        subject.notice = kept.as_ref().and_then(|kept| kept.notice.clone()).or(subject.notice);
        Some(Question {
            topic,
            at: trail.selector(old),
            subject,
            kept,
            candidates,
            answer: answer.map(Says::Answer),
            sites: Vec::new(),
            entries: (old.id.clone(), Some(new.id.clone())),
            side,
        })
    }

    fn candidate(&self, root: Pair, successor: &Successor) -> Option<Candidate> {
        let found = if successor.path.is_root() {
            // No answer moves a field into a resource of its own.
            let entry = self.upgrade.new_catalog().get(&successor.entry)?;
            let manual = Some(format!("Move this to the {} {}.", entry.noun(), entry.id));
            Candidate { says: Says::Answer(Answer { manual, ..Answer::default() }), ..Candidate::of_entry(entry) }
        } else {
            Candidate::of_field(&Trail::of(root.new, successor.path.names())?, successor.negate)?
        };
        Some(Candidate { offered: successor.offered, evidence: successor.evidence.clone(), ..found })
    }

    fn required(&self, old: &Arc<Entry>, path: &Path) -> Option<Question> {
        let (upgrade, new) = (self.upgrade, self.destination(old).filter(|new| new.kind != EntryKind::Type)?);
        let root = upgrade.between(old, new, View::Wire);
        let names: Vec<&str> = path.names().collect();
        let (&last, parents) = names.split_last()?;
        // The path is an old one as far as the old schema has it, and a validator reports a new one.
        let in_view = |view| {
            let pair = upgrade.between(old, new, view);
            let moved = |names: &[&str]| {
                upgrade.new_path(pair, &Trail::of(pair.old, names.iter().copied())?.path.steps(), Side::Input)
            };
            let moved = moved(&names).or_else(|| Some(moved(parents)?.with(Step::Field(last))));
            Trail::of(root.new, Trail::of(pair.new, moved.as_ref().unwrap_or(path).names())?.wire_names())
        };
        let trail = in_view(View::Wire).or_else(|| in_view(View::Sdk))?;
        let subject = Subject::of_field(&trail)?;
        let setting = upgrade.settings(root).into_iter().find(|(path, _)| path.names().eq(trail.path.names()));
        let is_list = trail.last()?.value.items().is_some();
        Some(Question {
            topic: Topic::Required,
            at: trail.selector(new),
            candidates: subject.values.iter().filter(|_| !is_list).map(Candidate::of_value).collect(),
            subject,
            kept: None,
            answer: setting.map(|(_, value)| Says::Set(value)),
            sites: Vec::new(),
            entries: (old.id.clone(), Some(new.id.clone())),
            side: Side::Input,
        })
    }
}

fn sentence(evidence: Evidence) -> String {
    format!("A guess: {}.", evidence.phrase())
}

impl Candidate {
    fn new(subject: Subject, says: Says) -> Self {
        Self { subject, says, offered: false, evidence: String::new() }
    }

    fn of_entry(entry: &Entry) -> Self {
        Self::new(Subject::of_entry(entry), Says::Entry(entry.id.clone()))
    }

    fn of_field(trail: &Trail, negate: bool) -> Option<Self> {
        Some(Self::new(Subject::of_field(trail)?, move_to(trail.path.clone(), negate)))
    }

    pub fn of_value(value: &Value) -> Self {
        Self::new(Subject { name: value.to_string(), ..Subject::default() }, Says::Set(value.clone()))
    }
}
