mod shapes;

use serde_json::{Value, json};

use super::*;
use crate::formats::read_text;
use crate::schema::SchemaId;

const PARCEL: &str = include_str!("../../../tests/data/types/parcel.yaml");
const HAZARDS: &str = include_str!("../../../tests/data/types/hazards.yaml");
const UNIONS: &str = include_str!("../../../tests/data/types/unions.json");
const CALLS: &str = include_str!("../../../tests/data/types/calls.json");
const DEPOT: &str = include_str!("../../../tests/data/types/depot.yaml");
const PROVIDER: &str = include_str!("../../../samples/providers/nimbus-1.terraform.json");

fn catalog(text: &str) -> Catalog {
    Catalog::new([&read_text("schema", text).unwrap()])
}

fn widget(spec: &Value) -> Catalog {
    let version = json!({"name": "v1", "served": true, "schema": {"openAPIV3Schema": object(json!({"spec": spec}))}});
    let definition = json!({"group": "shop.example.com", "names": {"kind": "Widget"}, "versions": [version]});
    catalog(
        &json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": definition})
            .to_string(),
    )
}

fn object(properties: Value) -> Value {
    json!({"type": "object", "properties": properties})
}

fn code(catalog: &Catalog, language: Language) -> String {
    changed_code(catalog, &Sdk::new(catalog), language, |_| ())
}

fn changed_code(catalog: &Catalog, sdk: &Sdk, language: Language, change: impl Fn(&mut Graph)) -> String {
    let (mut graph, mut out) = (Graph::of(catalog, sdk, &Vec::from_iter(0..catalog.entries().len())), Vec::new());
    change(&mut graph);
    listing(&mut out, catalog, sdk, &graph, language).unwrap();
    String::from_utf8(out).unwrap()
}

#[track_caller]
fn assert_has(code: &str, pieces: &[&str]) {
    let code = text::joined(code.split_whitespace(), " ");
    pieces.iter().for_each(|piece| assert!(code.contains(piece), "no `{piece}` in {code}"));
}

/// Without the columns of Go.
fn unaligned(code: &str) -> String {
    text::joined(code.lines().map(|line| text::joined(line.split_whitespace(), " ")), "\n")
}

fn text(printed: &Printed, lines: std::ops::Range<usize>) -> String {
    text::joined(lines.map(|line| printed.line(line).map(|(token, _)| token).collect::<String>()), "\n")
}

/// The lines of the pane that a selector leads to.
fn shown(catalog: &Catalog, selector: &str, language: Language, side: Side) -> Option<String> {
    let selection = catalog.select(selector).unwrap();
    let entry = catalog.index_of(&selection.owner.id).unwrap();
    let printed = preview(catalog, &Sdk::new(catalog), entry, language, side);
    Some(text(&printed, printed.lines_of(entry, selection.schema.id)?).trim().to_owned())
}

#[test]
fn the_pane_of_each_language() {
    let catalog = catalog(PARCEL);
    for language in Language::ALL {
        let sides = if language == Language::Rust { &[Side::Input][..] } else { &[Side::Input, Side::Output] };
        let panes = sides.iter().map(|side| preview(&catalog, &Sdk::new(&catalog), 0, language, *side));
        insta::assert_snapshot!(
            language.name(),
            text::joined(panes.map(|pane| text(&pane, 0..pane.line_count())), "\n\n====\n\n")
        );
    }
}

#[test]
fn every_property_leads_to_a_line_that_names_it() {
    for catalog in [PARCEL, HAZARDS, UNIONS, CALLS, PROVIDER].map(catalog) {
        let sdk = Sdk::new(&catalog);
        for (index, entry) in catalog.entries().iter().enumerate() {
            let graph = Graph::of(&catalog, &sdk, &[index]);
            for (language, side) in
                Language::ALL.into_iter().flat_map(|language| [(language, Side::Input), (language, Side::Output)])
            {
                let printed = preview(&catalog, &sdk, index, language, side);
                assert!(printed.lines_of(index, SchemaId(0)).is_some(), "{entry:?} {language:?}");
                let defs = graph.defs.iter().filter(|def| def.entry == index && def.is_used_on(side));
                for member in defs.flat_map(|def| def.members_on(side)).filter(|member| member.side == Side::Both) {
                    let Some(id) =
                        member.id.filter(|_| !["constructor", "getProvider"].contains(&member.name.as_str()))
                    else {
                        continue;
                    };
                    let mut tokens =
                        printed.lines_of(index, id).unwrap_or_default().flat_map(|line| printed.line(line));
                    assert!(tokens.any(|(_, class)| class == Class::Name), "{entry:?} {} {language:?}", member.name);
                }
            }
        }
    }
}

#[test]
fn the_pane_has_only_lines_that_the_package_has() {
    let catalog = catalog(PARCEL);
    // In C#, the pane leaves out the bodies of accessors, and in TypeScript an optional input's `undefined`.
    for language in [Language::TypeScript, Language::Python, Language::Go, Language::Java, Language::Rust] {
        let whole = unaligned(&code(&catalog, language));
        for side in [Side::Input, Side::Output] {
            let pane = preview(&catalog, &Sdk::new(&catalog), 0, language, side);
            for line in (0..pane.line_count()).filter(|line| pane.line(*line).all(|(_, class)| class != Class::Comment))
            {
                let mut line = text(&pane, line..line + 1);
                if language == Language::TypeScript && line.contains("?: pulumi.Input<") {
                    line = line.replace(">;", " | undefined>;");
                }
                assert!(whole.contains(line.trim()), "{language:?}: {line}");
            }
        }
    }
}

#[test]
fn a_side_leaves_out_what_is_not_on_it() {
    let catalog = catalog(PARCEL);
    let status = |side| shown(&catalog, "parcel.status.trackingCode", Language::TypeScript, side);
    assert_eq!((status(Side::Input), status(Side::Output).as_deref()), (None, Some("trackingCode?: string;")));
    let items = shown(&catalog, "parcel.spec.stops[]", Language::TypeScript, Side::Output).unwrap();
    assert_eq!(items, "export interface ParcelSpecStops {\n  townName: string;\n}");
}

#[test]
fn tokens_have_classes() {
    let catalog = catalog(PARCEL);
    let printed = preview(&catalog, &Sdk::new(&catalog), 0, Language::TypeScript, Side::Output);
    let line = printed.lines_of(0, catalog.select("parcel.spec.class").unwrap().schema.id).unwrap().start;
    let words: Vec<_> =
        printed.line(line).filter(|(_, class)| !matches!(class, Class::Plain | Class::Punctuation)).collect();
    assert_eq!(words, [("class", Class::Name), ("string", Class::Type)]);
}

#[test]
fn a_flattened_block_shows_what_it_would_become() {
    let block = json!({"block_types": {"rule": {"nesting_mode": "list", "max_items": 1, "block": {}}}});
    let schemas = json!({"shop": {"resource_schemas": {"shop_kiosk": {"block": block}}}});
    let catalog = catalog(&json!({"format_version": "1.0", "provider_schemas": schemas}).to_string());
    let typescript = shown(&catalog, "shop_kiosk.rule", Language::TypeScript, Side::Output).unwrap();
    assert!(typescript.contains("rules: pulumi.Output<outputs.KioskRule[]"), "{typescript}");
    let go = shown(&catalog, "shop_kiosk.rule", Language::Go, Side::Input).unwrap();
    assert!(go.contains("// Rules KioskRuleArrayInput") && go.contains("\n  Rule KioskRulePtrInput"), "{go}");
}

#[test]
fn combinators_beside_properties_change_only_comments() {
    let plain = object(json!({"image": {"type": "string"}, "replicas": {"type": "integer"}}));
    for (keyword, words) in [("oneOf", "exactly one of"), ("anyOf", "at least one of"), ("allOf", "all of")] {
        let mut constrained = plain.clone();
        constrained[keyword] = json!([{"required": ["image"]}, {"required": ["replicas"]}]);
        for language in Language::ALL {
            let [with, without] = [&constrained, &plain].map(|spec| unaligned(&code(&widget(spec), language)));
            assert!(with.contains(&format!("{words} `image`, `replicas`")), "{language:?} {keyword}");
            assert!(without.lines().all(|line| with.contains(line)), "{language:?} {keyword}");
        }
    }
}

#[test]
fn a_new_field_renames_no_other_type() {
    let leaf = |name: &str| object(json!({name: {"type": "string"}}));
    let before =
        json!({"doorLock": leaf("code"), "door": object(json!({"lock": leaf("keyed")})), "window": leaf("latched")});
    let mut after = before.clone();
    after["a"] = leaf("first");
    after["door"]["properties"]["Lock"] = json!({"type": "string"});
    for language in Language::ALL {
        let [old, new] = [&before, &after].map(|spec| widget(&object(spec.clone())));
        for selector in ["widget.spec.doorLock", "widget.spec.door.lock", "widget.spec.window"] {
            let type_names = |catalog| {
                let line = shown(catalog, selector, language, Side::Output).unwrap();
                line.split(|c: char| !c.is_alphanumeric() && c != '_')
                    .find(|word| word.starts_with("WidgetSpec"))
                    .unwrap()
                    .to_owned()
            };
            assert_eq!(type_names(&old), type_names(&new));
        }
    }
}

#[test]
fn a_shape_that_repeats_without_end_is_declared_once() {
    let statement = (0..8).fold(object(json!({"leaf": {"type": "string"}})), |inner, _| {
        object(json!({"and": inner, "or": inner, "not": inner}))
    });
    let catalog = widget(&statement);
    for language in Language::ALL {
        assert!(code(&catalog, language).lines().count() < 2500, "{language:?}");
    }
    let deepest = format!("widget.spec{}.leaf", ".not".repeat(8));
    assert_eq!(shown(&catalog, &deepest, Language::TypeScript, Side::Output).unwrap(), "leaf?: string;");
}

#[test]
fn no_name_leads_a_file_out_of_the_package() {
    let climbing = PARCEL
        .replace("group: post-office.example.com", "group: ../../x")
        .replace("kind: Parcel", "kind: ../Up")
        .replace("name: v1beta1", "name: /etc");
    let pulumi = UNIONS.replace("zoo:pets:", "zoo:../../pets:").replace("\"name\": \"zoo\"", "\"name\": \"../zoo\"");
    for catalog in [&climbing, &pulumi, HAZARDS].map(catalog) {
        let sdk = Sdk::new(&catalog);
        let graph = Graph::of(&catalog, &sdk, &Vec::from_iter(0..catalog.entries().len()));
        for language in Language::ALL {
            let mut seen = std::collections::BTreeSet::new();
            for File { path, .. } in package(&catalog, &sdk, &graph, language) {
                assert!(
                    path.split('/').all(|part| !part.is_empty() && !part.starts_with('.') && part.len() < 256),
                    "{path}"
                );
                assert!(seen.insert(path.to_lowercase()), "{path} twice");
            }
        }
    }
}

#[test]
fn a_nested_type_gives_way_to_the_classes_of_a_function() {
    let block = |computed: bool| {
        let attributes = json!({"name": {"type": "string", "computed": computed, "optional": !computed}});
        json!({"nesting_mode": "list", "block": {"attributes": attributes}})
    };
    let sources = json!({
        "acme_pull": {"block": {"block_types": {"results": block(true), "filters": block(false)}}},
        "acme_pull_filter": {"block": {"attributes": {"name": {"type": "string", "required": true}}}},
    });
    let dump = json!({"format_version": "1.0", "provider_schemas": {"acme": {"data_source_schemas": sources}}});
    let catalog = catalog(&dump.to_string());
    let sdk = Sdk::new(&catalog);
    let graph = Graph::of(&catalog, &sdk, &[0, 1]);
    let paths: Vec<String> = package(&catalog, &sdk, &graph, Language::Java).into_iter().map(|it| it.path).collect();
    for class in ["outputs/GetPullResult", "inputs/GetPullFilter"] {
        let alike: std::collections::BTreeSet<_> = paths.iter().filter(|path| path.contains(class)).collect();
        assert_eq!(alike.len(), 2, "{paths:#?}");
    }
}

#[test]
fn a_large_python_module_is_written_in_parts_under_the_same_names() {
    let attributes =
        Value::from_iter((0..2000).map(|it| (format!("a{it}"), json!({"type": "string", "optional": true}))));
    let resource =
        json!({"block": {"block_types": {"disk": {"nesting_mode": "single", "block": {"attributes": attributes}}}}});
    let resources = json!({"acme_a": resource, "acme_b": resource, "acme_c": resource});
    let catalog = catalog(
        &json!({"format_version": "1.0", "provider_schemas": {"acme": {"resource_schemas": resources}}}).to_string(),
    );
    let sdk = Sdk::new(&catalog);
    let files = package(&catalog, &sdk, &Graph::of(&catalog, &sdk, &[0, 1, 2]), Language::Python);
    let text = |name: &str| &files.iter().find(|it| it.path == format!("pulumi_acme/{name}.py")).unwrap().text;
    assert!(text("_inputs").ends_with("from ._inputs_1 import *\nfrom ._inputs_2 import *\n"));
    assert!(text("_inputs_2").contains("class CDiskArgs:") && text("_outputs_2").contains("class CDisk("));
    assert!(text("_entries_2").contains("pulumi.Input[_inputs.CDiskArgs"));
    assert!(
        text("__init__").contains("from ._inputs import *\nfrom . import outputs as outputs\nfrom ._entries import *")
    );
}

#[test]
fn text_cannot_end_its_comment() {
    let escaped = |language| text::comment_lines(language, "a */ \"\"\" \\u <b>\u{2028}c").collect::<String>();
    assert_eq!(escaped(Language::TypeScript), "a *\\/ \"\"\" \\u <b> c");
    assert_eq!(escaped(Language::Python), "a */ \\\"\\\"\\\" \\\\u <b> c");
    assert_eq!(escaped(Language::Java), "a *&#47; \"\"\" &#92;u &lt;b&gt; c");
    assert_eq!(escaped(Language::CSharp), "a */ \"\"\" \\u &lt;b&gt; c");
}
