//! What is not parsed or not followed, and what may not make following costly.

use super::Upgrade;
use crate::migrate::{Plan, Project, Safety, plan};

const IMPORT: &str = "import * as acme from '@pulumi/acme';\n";
const SERVER: &str = "new acme.Server('a', { «subjects: [{ commonName: 'a' }]¦subject: { commonName: 'a' }» });\n";

fn typescript() -> Upgrade {
    Upgrade::of_acme("index.ts", IMPORT)
}

fn python() -> Upgrade {
    Upgrade::of_acme("__main__.py", "import pulumi_acme as acme\n")
}

/// As `Upgrade::plan`, which lets no file go unread.
fn plan_of(upgrade: &Upgrade, program: &str) -> Plan {
    let files = upgrade.files(program, 0);
    let project = Project::of_texts(files.iter().map(|(path, text)| (path.as_str(), text.as_str())));
    plan(project, upgrade.old.as_ref(), Some(&upgrade.new), &Default::default())
}

fn unread(plan: &Plan) -> Vec<&str> {
    plan.unread.iter().map(|it| it.path.as_str()).collect()
}

/// Functions whose values take a great many ways. `last` is the end of the one that calls them all.
fn tangle(last: &str) -> String {
    let function = |n| {
        format!(
            "function tidy{n}(order) {{ if (Array.isArray(order)) return order.map(one => tidy{n}(one));\n\
             return {{ ...order, crates: order.crates.map(it => ({{ ...it, tags: it.tags.map(tag => tag) }})) }}; }}\n"
        )
    };
    let calls: String = (0..30).map(|n| format!("order = tidy{n}(order);\n")).collect();
    format!("{}export function first(order) {{\n{calls}{last} }}\n", (0..30).map(function).collect::<String>())
}

#[test]
fn costly_code_beside_the_provider_leaves_no_work() {
    let (label, usual) = ("export const label = name => `${name}-a`;", "export const tags = () => ({ a: 1 });");
    let uses = "import { label, tags } from './lib';\n";
    let shared = |last| {
        format!(
            "{uses}new acme.Server(label(tags().a), {{}});\n{SERVER}--- lib.ts\n{label}\n{usual}\n--- web.ts\n{uses}{}",
            tangle(last)
        )
    };
    let beside = format!("{SERVER}{}", tangle("return order.crates[0].tags;"));
    typescript().migrates(&[
        &shared("return label(order.crates);"),
        &shared("return [tags(), order.crates];"),
        &beside,
    ]);
}

#[test]
fn other_users_of_shared_data_are_followed() {
    let main = "import { usual } from './lib';\nnew acme.Server('a', usual());\n";
    let lib = "--- lib.ts\nexport const usual = () => ({ subjects: [{ commonName: 'a' }] });\n";
    for reader in [
        "import { usual } from './lib';\nJSON.stringify(usual());",
        "import * as lib from './lib';\nJSON.stringify(lib.usual());",
        "const { usual } = require('./lib');\nfunction show() { return JSON.stringify(usual()); }",
    ] {
        typescript().leaves(&[(&format!("{main}{lib}--- web.ts\n{reader}"), "is also used whole at web.ts:2")]);
    }
}

#[test]
fn what_is_past_the_budget_is_named() {
    let plan = plan_of(&typescript(), &tangle("new acme.Server('a', order);"));
    let left = plan.sites.iter().map(|site| &site.message).chain(plan.unread.iter().map(|it| &it.reason));
    assert!(left.count() > 0 && plan.up_to(Safety::Review).is_empty());
}

#[test]
fn many_resources_through_one_place_stay_within_the_budget() {
    const COUNT: usize = 2000;
    let subjects = "[{ 'commonName': 'a' }]";
    let spread = "function usual(inputs: any) { return { label: 'a', ...inputs }; }\n";
    let either = "function usual(given) { return given ?? []; }\n";
    let copy = "function usual(given) { const same = given; return same; }\n";
    let same = "def usual(inputs):\n    inputs['label'] = 'a'\n    return inputs\n";
    for (upgrade, start, resource) in [
        (typescript(), spread, format!("new acme.Server('a', usual({{ subjects: {subjects} }}));\n")),
        (
            typescript(),
            "let wanted;\n",
            format!("wanted = {subjects};\nnew acme.Server('a', {{ subjects: wanted }});\n"),
        ),
        (typescript(), either, format!("new acme.Server('a', {{ subjects: usual({subjects}) }});\n")),
        (typescript(), copy, format!("new acme.Server('a', usual({{ subjects: {subjects} }}));\n")),
        (python(), same, format!("acme.Server('a', **usual({{'subjects': {subjects}}}))\n")),
    ] {
        let plan = upgrade.plan(&upgrade.files(&format!("{start}{}", resource.repeat(COUNT)), 0));
        assert_eq!(plan.up_to(Safety::Review).len(), COUNT, "{resource}");
    }
}

#[test]
fn syntax_that_the_grammar_lacks_stays_while_the_rest_is_migrated() {
    let gaps = [
        "interface Source<out T> { next(): T }",
        "interface Slot {\n  label: string\n  in_use: boolean\n}",
        "export type * from 'library';",
        "let rows: import('library').Row[] = [];",
        "function work() { using file: Disposable = open(); }",
    ];
    gaps.into_iter().for_each(|gap| typescript().migrates(&[&format!("{gap}\n{SERVER}")]));
    let server = "acme.Server('a', «subjects=[{'common_name': 'a'}]¦subject={'common_name': 'a'}»)";
    python().migrates(&[&format!("def make[T = int](a: T):\n    b = (1 +\n2)\n    {server}")]);
}

#[test]
fn a_file_that_cannot_be_parsed_only_counts_if_it_concerns_the_upgrade() {
    let long = format!("export const banner = {}'a';", "'a' + ".repeat(1100));
    typescript().migrates(&[&format!("{SERVER}--- chart.min.js\nconst = {{; // acme\n--- banner.js\n{long}")]);
    for (broken, other) in [
        (format!("{IMPORT}new acme.Server('b', {{;"), ""),
        (
            "import { web } from './index';\nuse(web.subjects;".to_owned(),
            "export const web = new acme.Server('b', {});",
        ),
        ("export const usual = {;".to_owned(), "import { usual } from './other';\nnew acme.Server('b', usual);"),
    ] {
        assert_eq!(unread(&plan_of(&typescript(), &format!("{other}\n--- other.ts\n{broken}"))), ["other.ts"]);
    }
}

#[test]
fn a_broken_file_that_names_the_providers_namespace_is_unread() {
    for (name, broken, is_unread) in [
        ("Program.cs", "using Pulumi.Acme;\nnew Server(\"a\";", true),
        ("Program.cs", "using Pulumi;\nclass A { object a = new Acme.Server(\"a\";", true),
        ("App.java", "class A { Object a = new com.pulumi.acme.Server(\"a\";", true),
        ("Program.cs", "using Other;\nclass A { object a = new Server(\"a\";", false),
    ] {
        assert_eq!(unread(&plan_of(&Upgrade::of_acme(name, ""), broken)) == [name], is_unread, "{broken}");
    }
}

#[test]
fn a_gap_that_touches_the_provider_leaves_its_file_alone() {
    for gap in [
        "new acme.Server('b', { label: 'b' subjects: [] });",
        "const web = new acme.Server('b', {});\nuse({ a: 1 b: web.subjects });",
        "use({ a: 1 b: new acme.Server('b', {}) });",
    ] {
        let plan = plan_of(&typescript(), &format!("{SERVER}{gap}"));
        assert_eq!((unread(&plan), plan.up_to(Safety::Review)), (vec!["index.ts"], vec![]), "{gap}");
    }
}

#[test]
fn a_file_in_an_unknown_encoding_only_counts_if_it_has_a_site() {
    let upgrade = typescript();
    let files = upgrade.files(&format!("{SERVER}--- other.ts\nconst a = '\u{fffd}';"), 0);
    let mut project = Project::of_texts(files.iter().map(|(path, text)| (path.as_str(), text.as_str())));
    project.files.iter_mut().for_each(|file| file.is_garbled = true);
    let plan = plan(project, upgrade.old.as_ref(), Some(&upgrade.new), &Default::default());
    assert_eq!((unread(&plan), plan.up_to(Safety::Review)), (vec!["index.ts"], vec![]));
}
