//! Takes each top-level block of a file through the reads and the writes.

use super::ast::{Attribute, Block, Expr, Item, Kind};
use super::changed::{ChangedObject, is_scalar};
use super::entries::{Fate, kind_of_block};
use super::module::{At, is_override, is_test};
use super::reads::{Evaluator, Scope, Value};
use super::retype::{Address, Retyped};
use super::sites;
use super::writes::Writes;
use crate::migrate::{Recipe, Unread};
use crate::schema::{EntryKind, Schema, Shape, Side};

/// The attributes that are evaluated elsewhere, or that name things without taking their values.
const NOT_VALUES: [&str; 3] = ["for_each", "provider", "depends_on"];
const NOT_VALUES_IN_LIFECYCLE: [&str; 2] = ["ignore_changes", "replace_triggered_by"];

/// Where the values in a body go.
#[derive(Clone, Copy)]
struct Destination<'a> {
    /// Ends the sentence "This value ...".
    how: &'static str,
    /// The body's old schema, if it is known.
    schema: Option<&'a Schema>,
}

const OUT_OF_MODULE: Destination = Destination { how: "leaves the module", schema: None };

pub fn visit<'a>(evaluator: &mut Evaluator<'a>, at: At<'a>, block: &'a Block<'a>) {
    let module = &evaluator.modules.all[at.module];
    if let Some(kind) = kind_of_block(block.kind.text) {
        return typed_block(evaluator, at, kind, block);
    }
    match block.kind.text {
        "provider" => {
            let source = module.provider(block.label(0));
            let fate = evaluator.entries.of_provider(source);
            configure(evaluator, at, block, block, fate, !is_override(at.file));
        }
        "locals" => block.attributes().for_each(|local| drop(evaluator.named(at, &local.value, None))),
        "output" => {
            if let Some(expr) = block.attribute("value") {
                let value = evaluator.named(at, expr, None);
                if module.exported {
                    evaluator.export(at, &expr.span, &value, "is an output, which others read");
                }
            }
            body(evaluator, at, &mut Scope::new(), block, &["value", "depends_on"], OUT_OF_MODULE);
        }
        "module" => call(evaluator, at, block),
        "terraform" => {
            block.blocks().filter(|it| it.kind.text == "state_store").for_each(|store| visit(evaluator, at, store));
        }
        "check" | "run" | "mock_provider" => block.blocks().for_each(|inner| visit(evaluator, at, inner)),
        "mock_resource" | "mock_data" | "override_resource" | "override_data" if is_test(at.file) => {
            mock(evaluator, at, block)
        }
        "moved" | "removed" => {}
        keyword => {
            if keyword == "import" {
                identity(evaluator, at, block);
            }
            let mut scope = evaluator.instance_scope(at, block);
            body(evaluator, at, &mut scope, block, &[&NOT_VALUES[..], &["to", "type"]].concat(), OUT_OF_MODULE);
        }
    }
}

/// A block whose first label is a provider's type.
fn typed_block<'a>(evaluator: &mut Evaluator<'a>, at: At<'a>, kind: EntryKind, block: &'a Block<'a>) {
    let module = &evaluator.modules.all[at.module];
    let fate = evaluator.entries.of_type(module, kind, block.label(0), Some(block));
    if let Fate::Known(change, _) = fate
        && change.changes_type()
        && change.old.terraform_type() == block.label(0)
    {
        let address = Address { module: at.module, kind, type_name: block.label(0), name: block.label(1) };
        evaluator
            .retyped
            .entry(address)
            .or_insert(Retyped { change, declarations: Vec::new() })
            .declarations
            .push((at, block));
    }
    let inner = |keyword: &str| block.blocks().find(|inner| inner.kind.text == keyword);
    let arguments = match kind {
        EntryKind::ListResource | EntryKind::Action => inner("config").unwrap_or(block),
        _ => block,
    };
    // An override file may give what the block lacks.
    let declarations = module.resources.get(&(kind, block.label(0), block.label(1)));
    configure(evaluator, at, block, arguments, fate, declarations.is_none_or(|all| all.len() == 1));
    if let (EntryKind::StateStore, Some(provider)) = (kind, inner("provider")) {
        visit(evaluator, at, provider);
    }
}

/// The type of the resource that `address` names, in this module or through `module.NAME`.
fn addressed_type<'a>(at: At, address: Option<&Expr<'a>>) -> Option<&'a str> {
    let (first, steps) = address?.reference()?;
    let dotted = steps.iter().filter(|step| at.file.slice(step.span.clone()).starts_with('.'));
    [first].into_iter().chain(dotted.filter_map(|step| step.member())).rev().nth(1)
}

/// The `identity` of an `import` block.
fn identity<'a>(evaluator: &mut Evaluator<'a>, at: At<'a>, block: &'a Block<'a>) {
    let Some((type_name, given)) = addressed_type(at, block.attribute("to")).zip(block.attribute("identity")) else {
        return;
    };
    let module = &evaluator.modules.all[at.module];
    let Fate::Known(change, object) = evaluator.entries.of_type(module, EntryKind::Identity, type_name, Some(block))
    else {
        return;
    };
    evaluator.ledger.findings.sites.extend(sites::entry_advice(at, &given.span, &change));
    if let Some(object) = object {
        Writes::new(at, evaluator.modules, &mut evaluator.ledger).object(given, &object, true);
    }
}

/// A block whose `arguments` a provider's schema describes. Unless it `is_whole`, what it lacks may be given elsewhere.
fn configure<'a>(
    evaluator: &mut Evaluator<'a>,
    at: At<'a>,
    block: &'a Block<'a>,
    arguments: &'a Block<'a>,
    fate: Fate<'a>,
    is_whole: bool,
) {
    match &fate {
        Fate::Known(change, object) => {
            evaluator.ledger.findings.sites.extend(sites::entry_advice(at, &block.kind.span, change));
            if let Some(object) = object {
                Writes::new(at, evaluator.modules, &mut evaluator.ledger).body(arguments, object, is_whole);
            }
        }
        Fate::OtherProvider(entry) => {
            let message = format!(
                "This {} is not checked, since its provider is not {}. If that is upgraded too, put it in both dumps.",
                entry.terraform_type(),
                entry.group()
            );
            evaluator.ledger.note(at, block.span.start, message);
        }
        Fate::Hidden => {
            let reason =
                "configures a provider whose schema a Pulumi package of that name hides; run again without that";
            evaluator.ledger.findings.unread.push(Unread::at(at.file, block.span.start, reason));
        }
        Fate::Unknown => {}
    }
    let change = fate.change();
    let mut scope = evaluator.instance_scope(at, block);
    scope.extend(change.as_ref().map(|change| ("self", Value::object(change))));
    let destination = Destination { how: "is given to a provider", schema: change.as_ref().map(|change| change.old) };
    body(evaluator, at, &mut scope, block, &NOT_VALUES, destination);
    let rules = block.blocks().filter(|inner| inner.kind.text == "lifecycle").flat_map(Block::attributes);
    rules.for_each(|rule| lifecycle(evaluator, at, rule, change.as_deref()));
}

fn lifecycle<'a>(
    evaluator: &mut Evaluator<'a>,
    at: At<'a>,
    rule: &'a Attribute<'a>,
    change: Option<&ChangedObject<'a>>,
) {
    let Kind::Tuple(paths) = &rule.value.kind else { return };
    match (rule.name.text, change) {
        ("ignore_changes", Some(change)) => paths.iter().for_each(|path| evaluator.ignored_path(at, path, change)),
        ("replace_triggered_by", _) => paths.iter().for_each(|path| evaluator.trigger_path(at, path)),
        _ => {}
    }
}

/// Whether an argument of the type `schema` takes only scalars from `expr`.
fn takes_scalars(schema: &Schema, expr: &Expr) -> bool {
    // A map also takes an object of the provider's, but not as one of its values.
    let may_take_object = matches!(schema.shape, Shape::Map(_)) && !matches!(expr.kind, Kind::Object(_) | Kind::For(_));
    is_scalar(schema.element().unwrap_or(schema)) && !may_take_object
}

/// Evaluates everything in `block` but the attributes that are `passed_over`.
fn body<'a>(
    evaluator: &mut Evaluator<'a>,
    at: At<'a>,
    scope: &mut Scope<'a>,
    block: &'a Block<'a>,
    passed_over: &[&str],
    destination: Destination<'a>,
) {
    let schema_of = |name: &str| Some(&destination.schema?.field(name)?.schema);
    for item in &block.items {
        match item {
            Item::Attribute(attribute) if passed_over.contains(&attribute.name.text) => {}
            Item::Attribute(Attribute { name, value: expr, .. }) => {
                let value = evaluator.evaluate(at, scope, expr);
                match schema_of(name.text).is_some_and(|schema| takes_scalars(schema, expr)) {
                    true => evaluator.escape_as_scalars(&value),
                    false => evaluator.escape(at, &expr.span, &value, destination.how),
                }
            }
            Item::Block(inner) => {
                let inside = Destination { schema: schema_of(inner.name().text).map(Schema::innermost), ..destination };
                let Some(dynamic) = inner.dynamic() else {
                    body(evaluator, at, scope, inner, &NOT_VALUES_IN_LIFECYCLE, inside);
                    continue;
                };
                let element = evaluator.iterate(at, scope, dynamic.collection, dynamic.uses_key());
                scope.push((dynamic.iterator, element.entry()));
                inner
                    .attribute("labels")
                    .into_iter()
                    .for_each(|labels| evaluator.consume(at, scope, labels, inside.how));
                body(evaluator, at, scope, dynamic.content, &[], inside);
                scope.pop();
            }
        }
    }
}

fn call<'a>(evaluator: &mut Evaluator<'a>, at: At<'a>, block: &'a Block<'a>) {
    let target =
        evaluator.modules.all[at.module].calls.get(block.label(0)).filter(|(_, call)| std::ptr::eq(*call, block));
    let mut scope = evaluator.instance_scope(at, block);
    for argument in block.attributes() {
        match (argument.name.text, target) {
            ("for_each" | "providers" | "depends_on", _) => {}
            (name, Some(&(target, _))) if name != "count" => drop(evaluator.variable(target, name)),
            _ => evaluator.consume(
                at,
                &mut scope,
                &argument.value,
                "goes to a module whose source is not in this folder",
            ),
        }
    }
}

/// A test's stand-in for what a provider computes.
fn mock<'a>(evaluator: &mut Evaluator<'a>, at: At<'a>, block: &'a Block<'a>) {
    let kind = if block.kind.text.ends_with("data") { EntryKind::Function } else { EntryKind::Resource };
    let type_name = addressed_type(at, block.attribute("target")).unwrap_or(block.label(0));
    let fate = evaluator.entries.of_type(&evaluator.modules.all[at.module], kind, type_name, None);
    let Some(object) = fate.change() else { return };
    for member in block.attributes().filter_map(|attribute| attribute.value.members()).flatten() {
        let Some(change) = object.field(member.name.text) else { continue };
        let is_list = change.new.is_some_and(|new| matches!(new.schema.shape, Shape::List(_)));
        let fits = change.new.is_some_and(|new| new.name == member.name.text)
            && is_list == matches!(member.value.kind, Kind::Tuple(_));
        if change.is_removed() {
            evaluator.ledger.findings.sites.extend(sites::obstacle(Side::Input, at, &member.name, change));
        } else if change.is_respelt() && !fits {
            let message = format!("This stand-in for `{}` has the old shape. Give it the new one.", member.name.text);
            evaluator.ledger.add(sites::setting(at, &member.span, Recipe::TypeChanged, change, message));
        }
    }
}
