use crate::migrate::{Plan, Project, Recipe, Safety, plan};
use crate::schema::Catalog;

const DATABASE: &str = include_str!("../../../../../samples/crds/database.yaml");
const NODE: &str = "import * as k8s from \"@pulumi/kubernetes\";\n";
const PYTHON: &str = "import pulumi_kubernetes as k8s\n";
const VALID: &str = r#"{ engine: "mysql", storage: { size: "1Gi" } }"#;

fn catalog(text: &str) -> Catalog {
    Catalog::new([&crate::formats::read_text("crds/database.yaml", text).unwrap()])
}

fn planned(name: &str, text: &str) -> Plan {
    plan(Project::of_texts([(name, text)]), None, Some(&catalog(DATABASE)), &Default::default())
}

fn construction(spec: &str) -> String {
    format!(
        r#"new k8s.apiextensions.CustomResource("a", {{ apiVersion: "storage.example.com/v1", kind: "Database", spec: {spec} }})"#
    )
}

fn program(before: &str, spec: &str, after: &str) -> String {
    format!("{NODE}{before}\nconst db = {};\n{after}\n", construction(spec))
}

/// The path of each mistake.
fn faults(plan: &Plan) -> Vec<&str> {
    plan.sites.iter().filter(|site| site.safety == Safety::Manual).map(|site| &*site.cause.path).collect()
}

fn migrated(name: &str, text: &str) -> String {
    let plan = planned(name, text);
    let after = plan.apply(&plan.up_to(Safety::Review)).rewrites.remove(0).text;
    assert!(planned(name, &after).sites.is_empty(), "{after}");
    after
}

#[test]
fn the_rules_page_shows_what_it_does() {
    let rule = crate::rules::Category::Recipe.find(Recipe::TypedCustomResource.id()).unwrap();
    assert_eq!(&migrated("index.ts", rule.before.as_ref().unwrap()), rule.after.as_ref().unwrap());
}

#[test]
fn each_fault_is_on_its_own_line() {
    let spec = "{\nengine: 'oracle',\nreplicas: -1,\nstorage: { size: '1G', classname: x },\nbackup: { keep: '7' },\n}";
    let plan = planned("index.ts", &program("", spec, ""));
    let manual = plan.sites.iter().filter(|site| site.safety == Safety::Manual);
    let found: Vec<_> = manual.map(|site| (plan.line(site), &*site.cause.path)).collect();
    let expected = [
        (4, "spec.engine"),
        (5, "spec.replicas"),
        (6, "spec.storage.size"),
        (6, "spec.storage.classname"),
        (7, "spec.backup"),
        (7, "spec.backup.schedule"),
        (7, "spec.backup.keep"),
    ];
    assert_eq!(found, expected);
    assert!(plan.sites.iter().any(|site| site.message.ends_with("did you mean `className`?")));
}

#[test]
fn values_are_followed_through_constants_and_spreads() {
    let text = program("const base = { engine: 'oracle', replicas: 99 };", "{ ...base, replicas: 2 }", "");
    assert_eq!(faults(&planned("index.ts", &text)), ["spec.engine", "spec.storage"]);
}

#[test]
fn what_is_not_literal_is_no_fault() {
    for (before, spec) in [
        ("", "build()"),
        ("", "{ engine: pick(), storage: { size: `${n}Gi` }, replicas: big ? 99 : 1 }"),
        ("", "{ engine: 'oracle', ...overrides }"),
        ("", "{ engine: 'mysql', storage, backup: { schedule, [target]: 'x' }, users: [{ name: a }, { name: b }] }"),
        ("", "{ engine: 'my\\x73ql', storage, backup: undefined }"),
        ("const spec: any = { engine: 'oracle' }; spec.engine = 'mysql'; spec.storage = storage;", "spec"),
        ("const spec = {}; complete(spec);", "spec"),
    ] {
        let plan = planned("index.ts", &program(before, spec, ""));
        assert_eq!((faults(&plan), plan.sites.len()), (vec![], 1), "{spec}");
    }
}

#[test]
fn rules_run_on_the_parts_that_are_wholly_known() {
    let crd = DATABASE.replace("rule: self == oldSelf", "rule: self != 'mysql'");
    let text = program("", "{ engine: 'mysql', storage }", "");
    let plan = plan(Project::of_texts([("index.ts", &*text)]), None, Some(&catalog(&crd)), &Default::default());
    assert_eq!(faults(&plan), ["spec.engine"]);
}

#[test]
fn hidden_reads_are_uncovered() {
    let reads = "// @ts-ignore\nuse(db.status.phase);\nuse((db as any).spec.backup.schedule);\n\
        const { spec } = db as any;\nspec.apply(s => s.backup.keep);";
    let after = migrated("index.ts", &program("", VALID, reads));
    let expected = "use(db.status.phase);\nuse(db.spec.apply(v => v.backup!).schedule);\n\
        const { spec } = db;\nspec.apply(s => s.backup!.keep);\n";
    assert!(after.ends_with(&format!(");\n{expected}")), "{after}");
}

#[test]
fn reads_are_found_through_lists_and_parameters() {
    let uses = "dbs.map(db => (db as any).spec.engine);\nfor (const db of dbs) use((db as any).spec.engine);\n\
        function engine(db: k8s.apiextensions.CustomResource) { return (db as any).spec.engine; }\nengine(dbs[0]);\n";
    let after = migrated("index.ts", &format!("{NODE}const dbs = names.map(name => {});\n{uses}", construction(VALID)));
    let expected =
        uses.replace("(db as any)", "db").replace("k8s.apiextensions.CustomResource", "crds.storage.v1.Database");
    assert!(after.ends_with(&expected) && after.matches("import * as crds").count() == 1, "{after}");
}

#[test]
fn a_hidden_read_that_cannot_be_traced_is_named() {
    let plan = planned("index.ts", &program("", VALID, "export const read = (it: object) => (it as any).spec;"));
    assert!(plan.advice()[0].starts_with("index.ts:4: This read of `spec` could not be traced"));
}

#[test]
fn the_kind_is_taken_out_in_any_layout() {
    for (before, after) in [
        ("{ A, K, S }", "{ S }"),
        ("{ S, K, A }", "{ S }"),
        ("{ A, S, K }", "{ S }"),
        ("{ A,\n  K,\n  S }", "{\n  S }"),
        ("{\n  A, K,\n  S,\n}", "{\n  S,\n}"),
        ("{\r\n  A, // stable\r\n  K,\r\n  S,\r\n}", "{\r\n  // stable\r\n  S,\r\n}"),
    ] {
        let spell = |layout: &str| {
            let parts = [("S", "spec"), ("A", "apiVersion: 'storage.example.com/v1'"), ("K", "kind: 'Database'")];
            format!("('a', {});", parts.iter().fold(layout.to_owned(), |text, (mark, part)| text.replace(mark, part)))
        };
        let text = migrated("index.ts", &format!("{NODE}new k8s.apiextensions.CustomResource{}", spell(before)));
        assert!(text.ends_with(&spell(after)), "{text}");
    }
}

#[test]
fn a_read_of_a_field_that_does_not_exist_is_a_fault() {
    let plan = planned("index.ts", &program("", VALID, "use((db as any).status.phse);"));
    assert_eq!(faults(&plan), ["status.phse"]);
}

#[test]
fn python_gets_keywords_and_snake_case() {
    let text = format!(
        "{PYTHON}db = k8s.apiextensions.CustomResource('a', 'storage.example.com/v1', 'Database', \
         dict(engine='mysql', storage={{'size': s, 'className': c}}, parameters={{'maxRows': '1'}}))\n\
         name = db.spec['storage']['className']  # type: ignore\nready = getattr(db, 'status').readyReplicas\n"
    );
    let expected = format!(
        "{PYTHON}import pulumi_crds as crds\ndb = crds.storage.v1.Database('a', \
         spec=dict(engine='mysql', storage={{'size': s, 'class_name': c}}, parameters={{'maxRows': '1'}}))\n\
         name = db.spec.storage.class_name\nready = db.status.ready_replicas\n"
    );
    assert_eq!(migrated("__main__.py", &text), expected);
}

#[test]
fn what_the_generated_class_lacks_makes_the_switch_manual() {
    let shared = format!("const args = {{ apiVersion: 'storage.example.com/v1', kind: 'Database', spec: {VALID} }};");
    for text in [
        program("", VALID, "use(db.getInputs().spec);"),
        program("", &format!("{VALID}, status: {{}}"), ""),
        format!("{NODE}{shared}\nnew k8s.apiextensions.CustomResource('a', args);"),
        program("", VALID, "").replace("/v1", "/v2"),
    ] {
        let plan = planned("index.ts", &text);
        assert!(!plan.sites.is_empty() && plan.up_to(Safety::Review).is_empty(), "{text}");
    }
}

#[test]
fn twins_do_not_fire() {
    let real = program("", "{ wrong: 1 }", "use((db as any).spec.wrong);");
    for (text, notes) in [
        (real.replace("@pulumi/kubernetes", "./our-kubernetes"), 0),
        (real.replace("CustomResource", "CustomResourcePatch"), 0),
        (real.replace("\"Database\"", "\"Cache\""), 1),
        (real.replace("\"Database\"", "kind"), 1),
    ] {
        let plan = planned("index.ts", &text);
        assert_eq!((plan.sites.len(), plan.notes.len()), (0, notes), "{text}");
    }
    let decoy = program("const other = { spec: { size: 1 } };", VALID, "use((other as any).spec.size);");
    assert!(migrated("index.ts", &decoy).contains("(other as any).spec.size"));
}

#[test]
fn without_crds_it_is_only_offered() {
    let text = program("", VALID, "");
    let plan = plan(Project::of_texts([("index.ts", &*text)]), None, None, &Default::default());
    assert!(plan.sites.is_empty() && plan.offered[&Recipe::TypedCustomResource] == 1);
}

#[test]
fn the_import_leads_to_the_folder_of_the_pulumi_project() {
    let text = program("const crds = 1;", VALID, "");
    let files = [("shop/Pulumi.yaml", "name: shop\nruntime: nodejs\n"), ("shop/parts/db.ts", &*text)];
    let plan = plan(Project::of_texts(files), None, Some(&catalog(DATABASE)), &Default::default());
    assert!(
        plan.sites[0].message.contains("`schemaview types crds/database.yaml --lang typescript --out shop/sdks/crds`")
    );
    assert!(plan.apply(&[0]).rewrites.remove(0).text.contains("import * as crds2 from \"../sdks/crds\";"));
}
