//! Takes each top-level block of a file through the reads and the writes.

use std::rc::Rc;

use super::ast::{Attribute, Block, Expr, Item, Kind};
use super::change::{Impact, ObjectChange};
use super::entries::Fate;
use super::ledger::site;
use super::module::{At, is_test, requirements};
use super::reads::{Flow, Scope, Value};
use super::writes::Writes;
use crate::migrate::{Recipe, Site, Unread};

pub fn visit<'a>(flow: &mut Flow<'a>, at: At<'a>, block: &'a Block<'a>) {
    let module = &flow.modules.all[at.module];
    match block.kind.text {
        "resource" | "data" => {
            let fate = flow.entries.resource(module, block.kind.text, block.label(0), Some(block));
            // An override file may give what the block lacks.
            let declarations = module.resources.get(&[block.kind.text, block.label(0), block.label(1)]);
            configure(flow, at, block, fate, declarations.is_none_or(|all| all.len() == 1));
        }
        "provider" => {
            let name = module.provider(block.label(0));
            constraint(flow, at, name, block.attribute("version"));
            let fate = flow.entries.provider(name);
            configure(flow, at, block, fate, !at.file.name().contains("override."));
        }
        "locals" => block.attributes().for_each(|local| drop(flow.named(at, &local.value, None))),
        "output" => {
            if let Some(expr) = block.attribute("value") {
                let value = flow.named(at, expr, None);
                if module.exported {
                    flow.export(at, &expr.span, &value, "is an output, which others read");
                }
            }
            body(flow, at, &mut Scope::new(), block, &["value", "depends_on"], "");
        }
        "module" => call(flow, at, block),
        "terraform" => {
            for (name, requirement) in requirements(block) {
                let version = requirement.member("version").or(Some(requirement).filter(|it| it.text().is_some()));
                constraint(flow, at, module.provider(name), version);
            }
        }
        "check" | "run" | "mock_provider" => block.blocks().for_each(|inner| visit(flow, at, inner)),
        "mock_resource" | "mock_data" | "override_resource" | "override_data" if is_test(at.file) => {
            mock(flow, at, block)
        }
        "moved" | "removed" => {}
        _ => {
            let mut scope = flow.instance_scope(at, block);
            body(
                flow,
                at,
                &mut scope,
                block,
                &["for_each", "to", "type", "provider", "depends_on"],
                "leaves the module",
            );
        }
    }
}

fn constraint(flow: &mut Flow, at: At, provider: &str, version: Option<&Expr>) {
    if let Some(version) = version.filter(|_| flow.entries.providers.contains(provider.to_ascii_lowercase().as_str())) {
        let written = at.file.slice(version.span.clone());
        let message = format!(
            "{provider} is held to {written}. Widen this constraint to the new version, and run `init -upgrade`."
        );
        flow.ledger.note(at, version.span.start, message);
    }
}

/// A block that a provider's schema describes. Unless it `is_whole`, what it lacks may be given elsewhere.
fn configure<'a>(flow: &mut Flow<'a>, at: At<'a>, block: &'a Block<'a>, fate: Fate<'a>, is_whole: bool) {
    match &fate {
        Fate::Kept(change) => Writes::new(at, flow.modules, &mut flow.ledger).body(block, change, is_whole),
        Fate::Gone(old, successor) => {
            let cause = crate::migrate::change::entry::cause(old, None);
            let advice = match successor {
                Some(new) => {
                    format!("{} looks like its successor: change the type, and move the state with it", new.id)
                }
                None => "The provider's upgrade guide says what takes its place".to_owned(),
            };
            let message = format!("The {} `{}` no longer exists. {advice}.", old.noun(), block.label(0));
            flow.ledger.add(Site::new(at.file.id, block.kind.span.clone(), Recipe::Removed, cause, message));
        }
        Fate::OtherProvider(entry) => {
            let message =
                format!("This {} belongs to another provider than {}, and is left alone.", entry.id, entry.group());
            flow.ledger.note(at, block.span.start, message);
        }
        Fate::Hidden => {
            let reason =
                "configures a provider whose schema a Pulumi package of that name hides; run again without that";
            flow.ledger.findings.unread.push(Unread::at(at.file, block.span.start, reason));
        }
        Fate::Unknown => {}
    }
    let change = fate.change();
    let mut scope = flow.instance_scope(at, block);
    scope.extend(change.as_ref().map(|change| ("self", Value::object(change))));
    body(flow, at, &mut scope, block, &["for_each", "provider", "depends_on"], "is given to a provider");
    let rules = block.blocks().filter(|inner| inner.kind.text == "lifecycle").flat_map(Block::attributes);
    rules.for_each(|rule| lifecycle(flow, at, rule, change.as_ref()));
}

fn lifecycle<'a>(flow: &mut Flow<'a>, at: At<'a>, rule: &'a Attribute<'a>, change: Option<&Rc<ObjectChange<'a>>>) {
    let Kind::Tuple(paths) = &rule.value.kind else { return };
    match (rule.name.text, change) {
        ("ignore_changes", Some(change)) => paths.iter().for_each(|path| flow.ignored_path(at, path, change)),
        ("replace_triggered_by", _) => paths.iter().for_each(|path| flow.trigger_path(at, path)),
        _ => {}
    }
}

/// Evaluates everything in `block` but the attributes that are `passed_over`.
fn body<'a>(
    flow: &mut Flow<'a>,
    at: At<'a>,
    scope: &mut Scope<'a>,
    block: &'a Block<'a>,
    passed_over: &[&str],
    fate: &str,
) {
    for item in &block.items {
        match item {
            Item::Attribute(attribute) if passed_over.contains(&attribute.name.text) => {}
            Item::Attribute(attribute) => flow.consume(at, scope, &attribute.value, fate),
            Item::Block(inner) => {
                let Some(dynamic) = inner.dynamic() else {
                    body(flow, at, scope, inner, &["ignore_changes", "replace_triggered_by"], fate);
                    continue;
                };
                let element = flow.iterate(at, scope, dynamic.collection, dynamic.uses_key());
                scope.push((dynamic.iterator, element.entry()));
                body(flow, at, scope, inner, &["for_each", "iterator"], fate);
                scope.pop();
            }
        }
    }
}

fn call<'a>(flow: &mut Flow<'a>, at: At<'a>, block: &'a Block<'a>) {
    let target = flow.modules.all[at.module].calls.get(block.label(0)).filter(|(_, call)| std::ptr::eq(*call, block));
    let mut scope = flow.instance_scope(at, block);
    for argument in block.attributes() {
        match (argument.name.text, target) {
            ("for_each" | "providers" | "depends_on", _) => {}
            (name, Some(&(target, _))) if name != "count" => drop(flow.variable(target, name)),
            _ => flow.consume(at, &mut scope, &argument.value, "goes to a module whose source is not in this folder"),
        }
    }
}

/// A test's stand-in for what a provider computes.
fn mock<'a>(flow: &mut Flow<'a>, at: At<'a>, block: &'a Block<'a>) {
    let kind = if block.kind.text.ends_with("data") { "data" } else { "resource" };
    let target = block.attribute("target").and_then(Expr::reference).and_then(|(first, steps)| {
        let dotted = steps.iter().filter(|step| at.file.slice(step.span.clone()).starts_with('.'));
        [first].into_iter().chain(dotted.filter_map(|step| step.member())).rev().nth(1)
    });
    let fate = flow.entries.resource(&flow.modules.all[at.module], kind, target.unwrap_or(block.label(0)), None);
    let Some(object) = fate.change() else { return };
    for member in block.attributes().filter_map(|attribute| attribute.value.members()).flatten() {
        let Some(change) = object.field(member.name.text) else { continue };
        let is_list = change.new.is_some_and(|new| matches!(new.schema.shape, crate::schema::Shape::List(_)));
        let fits = change.new.is_some_and(|new| new.name == member.name.text)
            && is_list == matches!(member.value.kind, Kind::Tuple(_));
        if change.impact() >= Impact::Removal && !fits {
            let message = format!("This stand-in for `{}` has the old shape. Give it the new one.", member.name.text);
            flow.ledger.add(site(at, &member.span, Recipe::TypeChanged, change, message).because(change.setting()));
        }
    }
}
