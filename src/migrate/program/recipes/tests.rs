use crate::migrate::{Project, Safety, plan};

const LOST: &str = "go-yaml-lost-options";
const TRANSFORMS: &str = "transformations-to-transforms";
const YAML: &str = "yaml-to-v2";

/// What a recipe says about the first of some files, and makes of it.
struct Run {
    safety: Option<Safety>,
    messages: String,
    text: String,
}

fn once(recipes: &[&str], files: &[(&str, &str)]) -> Run {
    let recipes = recipes.iter().map(|id| crate::migrate::Recipe::from_id(id).unwrap()).collect();
    let options = crate::migrate::Options { recipes, ..Default::default() };
    let plan = plan(Project::of_texts(files.iter().copied()), None, None, &options);
    assert_eq!(plan.unread, []);
    let outcome = plan.apply(&plan.up_to(Safety::Review));
    assert!(outcome.held_back.is_empty(), "{}", files[0].1);
    let rewritten = outcome.rewrites.into_iter().find(|it| plan.project[it.file].path == files[0].0);
    Run {
        safety: plan.sites.iter().map(|site| site.safety).max(),
        messages: plan.sites.iter().map(|site| site.message.as_str()).collect::<Vec<_>>().join("\n"),
        text: rewritten.map_or_else(|| files[0].1.to_owned(), |it| it.text),
    }
}

/// Also makes sure that a second run changes nothing, and that Windows line endings give the same.
fn run(recipes: &[&str], files: &[(&str, &str)]) -> Run {
    let first = once(recipes, files);
    let with = |text: &str| once(recipes, &[&[(files[0].0, text)], &files[1..]].concat()).text;
    assert_eq!(with(&first.text), first.text);
    assert_eq!(with(&files[0].1.replace('\n', "\r\n")), first.text.replace('\n', "\r\n"));
    first
}

impl Run {
    #[track_caller]
    fn writes(&self, safety: Safety, parts: &[&str]) {
        assert_eq!(self.safety, Some(safety), "{}\n{}", self.messages, self.text);
        parts.iter().for_each(|part| assert!(self.text.contains(part), "no `{part}` in\n{}", self.text));
    }

    #[track_caller]
    fn leaves(&self, reason: &str) {
        assert_eq!(self.safety, Some(Safety::Manual), "{}\n{}", self.messages, self.text);
        assert!(self.messages.contains(reason), "no `{reason}` in\n{}", self.messages);
    }

    #[track_caller]
    fn is_silent(&self) {
        assert_eq!(self.safety, None, "{}", self.messages);
    }
}

fn go(recipe: &str, code: &str) -> Run {
    let imports = "\t\"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml\"\n\
                   \t\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"";
    run(&[recipe], &[("main.go", &format!("package main\n\nimport (\n{imports}\n)\n\n{code}\n")), ("app.yaml", APP)])
}

fn typescript(recipe: &str, code: &str) -> Run {
    let imports = "import * as k8s from \"@pulumi/kubernetes\";\nimport * as pulumi from \"@pulumi/pulumi\";";
    run(&[recipe], &[("index.ts", &format!("{imports}\n{code}\n")), ("app.yaml", APP)])
}

fn python(recipe: &str, code: &str) -> Run {
    let text = format!("import pulumi\nimport pulumi_kubernetes as k8s\n{code}\n");
    run(&[recipe], &[("__main__.py", &text), ("app.yaml", APP)])
}

const APP: &str =
    "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: b}}\n";
const PROTECT: &str = "opts = append(opts, pulumi.Protect(true))";

/// A ConfigFile with one callback for each body.
fn callbacks(bodies: &[&str]) -> Run {
    let callback = |body: &&str| {
        let body = body.replace("ADD", PROTECT).replace('\n', "\n\t\t\t");
        format!("\t\tfunc(state map[string]interface{{}}, opts ...pulumi.ResourceOption) {{\n\t\t\t{body}\n\t\t}},\n")
    };
    let list: String = bodies.iter().map(callback).collect();
    let call = "yaml.NewConfigFile(ctx, \"app\", &yaml.ConfigFileArgs{Transformations: []yaml.Transformation{";
    go(LOST, &format!("func run(ctx *pulumi.Context, count int) {{\n\t{call}\n{list}\t}}}})\n}}"))
}

#[test]
fn callbacks_that_lose_nothing_are_not_reported() {
    callbacks(&["state[\"a\"] = len(opts)"]).is_silent();
    callbacks(&["ADD\nmakeAnother(ctx, opts...)"]).is_silent();
    callbacks(&["makeAnother(ctx, append(opts, pulumi.Protect(true))...)"]).is_silent();
    callbacks(&["{\n\topts := []int{}\n\topts = append(opts, 1)\n}"]).is_silent();
    go(
        LOST,
        &format!(
            "func f(tags map[string]any, opts ...pulumi.ResourceOption) {{\n\t{PROTECT}\n}}\n\nfunc g() {{ f(nil) }}"
        ),
    )
    .is_silent();
}

#[test]
fn only_a_transformation_of_the_same_program_competes() {
    let file = |code: &str| {
        format!(
            "package main\nimport \"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml\"\n\
             import \"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\nfunc run(ctx *pulumi.Context) {{\n{code}\n}}\n"
        )
    };
    let losing = file(&format!(
        "yaml.NewConfigFile(ctx, \"a\", &yaml.ConfigFileArgs{{Transformations: []yaml.Transformation{{\n\
         func(state map[string]any, opts ...pulumi.ResourceOption) {{\n{PROTECT}\n}},\n}}}})"
    ));
    let other = file("ctx.RegisterStackTransformation(nil)");
    let messages = |path| once(&[LOST], &[("a/main.go", &losing), (path, &other)]).messages;
    assert!(messages("a/other.go").contains("merge it with the one at a/other.go:5"));
    assert!(!messages("b/other.go").contains("merge it"));
}

#[test]
fn splitting_a_callback_leaves_no_unused_variable() {
    let shared = "m, ok := state[\"metadata\"].(map[string]any)\nif ok {\n\tADD\n}\nm[\"a\"] = 1";
    callbacks(&[shared]).writes(Safety::Review, &["m, _ := state", "_, ok := state"]);
    let switch = "switch v := state[\"a\"].(type) {\ncase string:\n\tstate[\"b\"] = v\ndefault:\n\tADD\n}";
    callbacks(&[switch]).writes(Safety::Review, &["switch state[\"a\"].(type) {\n\t\t\tcase string:\n\t\t\tdefault:"]);
    callbacks(&["ADD\n_ = opts"]).writes(Safety::Review, &["_, isChild :=", "&yaml.ConfigFileArgs{}"]);
}

#[test]
fn a_condition_that_would_pick_other_children_is_left_with_an_outline() {
    let picks = "if state[\"metadata\"].(map[string]any)[\"name\"] == \"a\" {\n\tADD\n}";
    let renames = "state[\"metadata\"].(map[string]any)[\"name\"] = \"b\"";
    callbacks(&[renames, picks]).writes(Safety::Review, &["pulumi.Transformations("]);
    callbacks(&[picks, renames]).leaves("`metadata.name`, which main.go:16 changes afterwards");
    callbacks(&[&format!("{picks}\n{renames}")]).leaves("Opts: append(args.Opts, pulumi.Protect(true))");
    callbacks(&["count++\nif count > 1 {\n\tADD\n}"]).leaves("`count`, which the callback changes");
    callbacks(&["if len(opts) > 0 {\n\tADD\n}"]).leaves("reads the options");
    callbacks(&["opts = append(opts, pulumi.Parent(nil))"]).leaves("parent");
    callbacks(&["opts = more(opts)"]).leaves("not simply appended");
    callbacks(&["_ = append(opts, pulumi.Protect(true))"]).leaves("not simply appended");
    go(LOST, &format!("func Shared(state map[string]any, opts ...pulumi.ResourceOption) {{\n\t{PROTECT}\n}}"))
        .leaves("was not found");
}

fn with_option(callback: &str) -> Run {
    typescript(TRANSFORMS, &format!("new k8s.core.v1.Pod(\"a\", {{}}, {{ transformations: [{callback}] }});"))
}

#[test]
fn only_a_callback_that_returns_its_changes_is_safe() {
    with_option("a => ({ props: { ...a.props, x: 1 }, opts: a.opts })").writes(Safety::Safe, &["{ transforms: ["]);
    with_option("a => { if (a.name) { a.props.x = 1; return { props: a.props, opts: a.opts }; } }")
        .writes(Safety::Safe, &["}; } }"]);
    with_option("a => { a.props.x = 1 }")
        .writes(Safety::Review, &["a.props.x = 1; return { props: a.props, opts: a.opts }; }"]);
    with_option("a => { const { tags } = a.props; delete tags.x; return; }")
        .writes(Safety::Review, &["return { props: a.props"]);
    with_option("a => { Object.assign(a.opts, b); }").writes(Safety::Review, &["return { props: a.props"]);
    with_option("a => { unseen(a.props); }").writes(Safety::Review, &["return { props: a.props"]);
    with_option("a => a.opts.parent === b ? a : undefined").writes(Safety::Review, &["transforms"]);
    with_option("a => void (a.props.x = 1)").leaves("in place");
    with_option("({ resource }) => undefined").leaves("not given the resource");
    with_option("a => \"tags\" in a.props ? a : undefined").leaves("only the keys that are set");
    with_option("imported").leaves("cannot be seen");
}

const OWNER: &str = "a => ({ props: { ...a.props, owner: 1 }, opts: a.opts })";

impl Run {
    #[track_caller]
    fn doubts(&self, reason: &str) {
        self.writes(Safety::Review, &[]);
        assert!(self.messages.contains(reason), "no `{reason}` in\n{}", self.messages);
    }
}

#[test]
fn a_stack_wide_callback_is_safe_only_if_it_reaches_the_same_resources() {
    let node = |code: &str| {
        let import = "import * as acme from \"@pulumi/acme\";";
        typescript(TRANSFORMS, &format!("{import}\npulumi.runtime.registerStackTransformation({OWNER});\n{code}"))
    };
    let py = |code: &str| {
        python(TRANSFORMS, &format!("pulumi.runtime.register_stack_transformation(lambda a: None)\n{code}"))
    };
    let golang = |code: &str| {
        let callback = "func(a *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult { return nil }";
        go(
            TRANSFORMS,
            &format!("func g(ctx *pulumi.Context) {{\n\tctx.RegisterStackTransformation({callback})\n\t{code}\n}}"),
        )
    };
    let same = [
        node(
            "new k8s.core.v1.Pod('a'); new acme.Provider('b'); new pulumi.ComponentResource('t', 'c', {}, {}, false);",
        ),
        py("k8s.core.v1.Pod('a', metadata=k8s.meta.v1.ObjectMetaArgs(name='a'))"),
        golang("yaml.NewConfigFile(ctx, \"a\", nil)"),
    ];
    same.iter().for_each(|run| run.writes(Safety::Safe, &[]));
    let reads = [
        node("acme.Net.get('a', 'id');"),
        node("new k8s.core.v1.Pod('a', {}, { id: 'b' });"),
        node("new pulumi.StackReference('a');"),
        py("k8s.core.v1.Pod.get('a', 'id')"),
        py("k8s.core.v1.Pod('a', opts=pulumi.ResourceOptions(urn=b))"),
        golang("yaml.GetPod(ctx, \"a\", id, nil)"),
        golang("ctx.ReadResource(\"t\", \"a\", id, nil, nil)"),
    ];
    reads.iter().for_each(|run| run.doubts("only read"));
    let remote = [
        node("new k8s.helm.v4.Chart('a');"),
        node("class A extends pulumi.ComponentResource { constructor() { super('t', 'a', {}, {}, true); } }"),
        py(
            "class A(pulumi.ComponentResource):\n    def __init__(self):\n        super().__init__('t', 'a', remote=True)",
        ),
        golang("ctx.RegisterRemoteComponentResource(\"t\", \"a\", nil, nil)"),
    ];
    remote.iter().for_each(|run| run.doubts("which a provider builds"));
    node("new acme.Site('a');").doubts("no schema given");
    node("import { Site } from 'kit';\nnew Site('a', {});").doubts("no schema given");
    node("new k8s.core.v1.Pod('a', {}, { transforms: [f] });").doubts("may now run after it");
}

#[test]
fn a_schema_tells_components_from_other_resources() {
    let schema = r#"{"name": "acme", "resources": {"acme:index:Box": {}, "acme:index:Site": {"isComponent": true}}}"#;
    let catalog = crate::schema::Catalog::new([&crate::formats::read_text("schema.json", schema).unwrap()]);
    let options = crate::migrate::Options {
        recipes: vec![crate::migrate::Recipe::TransformationsToTransforms],
        ..Default::default()
    };
    for (class, safety) in [("Box", Safety::Safe), ("Site", Safety::Review)] {
        let text = format!(
            "import * as acme from '@pulumi/acme';\nnew acme.{class}('a', {{}}, {{ transformations: [{OWNER}] }});"
        );
        let plan = plan(Project::of_texts([("a.ts", &*text)]), None, Some(&catalog), &options);
        assert_eq!(plan.sites.iter().map(|site| site.safety).collect::<Vec<_>>(), [safety]);
    }
}

#[test]
fn an_option_reaches_its_resource_and_the_children_in_its_own_project() {
    let pod = format!("const a = new k8s.core.v1.Pod('a', {{}}, {{ transformations: [{OWNER}] }});");
    let with = |code: &str| typescript(TRANSFORMS, &format!("{pod}\n{code}"));
    with("k8s.core.v1.Pod.get('b', a.id);").writes(Safety::Safe, &[]);
    with("k8s.core.v1.Pod.get('b', 'id', { parent: a });").doubts("only read");
    assert!(with("pulumi.runtime.registerStackTransformation(unseen);").messages.contains("may now run before these"));

    let wide =
        format!("import * as pulumi from '@pulumi/pulumi';\npulumi.runtime.registerStackTransformation({OWNER});");
    let read = "import * as acme from '@pulumi/acme';\nacme.Net.get('a', 'id');";
    let beside =
        |path| run(&[TRANSFORMS], &[("a/index.ts", &wide), (path, read), ("a/Pulumi.yaml", ""), ("b/Pulumi.yaml", "")]);
    beside("b/index.ts").writes(Safety::Safe, &[]);
    beside("lib/index.ts").doubts("only read");
}

#[test]
fn what_the_engine_sends_in_another_form_is_not_safe() {
    with_option("a => ({ props: a.props, opts: { ...a.opts, protect: a.opts.protect ?? true } })")
        .doubts("is false where");
    with_option("a => Object.keys(a.props).length ? a : undefined").doubts("goes through them");
    with_option("a => { new k8s.core.v1.Pod(a.name); }").doubts("makes a resource");
    with_option("a => ({ props: a.props, opts: { ...a.opts, id: a.name } })").leaves("the option `id`");
}

#[test]
fn a_resource_that_a_callback_makes_through_a_function_is_seen() {
    let code = "const provider = () => new k8s.Provider('p');\n\
                pulumi.runtime.registerStackTransformation(a => ({ props: a.props, opts: { ...a.opts, provider: provider() } }));";
    typescript(TRANSFORMS, code).doubts("makes a resource at index.ts:3");
}

#[test]
fn a_yaml_component_does_not_wait_for_another_project() {
    let import = "import * as k8s from '@pulumi/kubernetes';\n";
    let own = format!("{import}new k8s.yaml.ConfigFile('a', {{ file: 'app.yaml' }});");
    let other = format!(
        "{import}const b: k8s.yaml.ConfigFile = new k8s.yaml.ConfigFile('b', {{ file }});\nregisterStackTransformation(f);"
    );
    let projects = [("a/Pulumi.yaml", ""), ("b/Pulumi.yaml", ""), ("a/app.yaml", APP)];
    let run = run(&[YAML], &[&[("a/index.ts", &*own), ("b/index.ts", &*other)], &projects[..]].concat());
    assert!(run.text.contains("yaml.v2.ConfigFile") && !run.messages.contains("will not reach"), "{}", run.messages);
}

#[test]
fn a_field_is_followed_only_on_its_own_object() {
    let given = |before: &str, list: &str| {
        typescript(TRANSFORMS, &format!("{before}\nnew k8s.core.v1.Pod('a', {{}}, {{ transformations: {list} }});"))
    };
    let class = format!("class A {{ hooks = [{OWNER}]; }}\nclass B extends A {{}}");
    given(&class, "new B().hooks").writes(Safety::Safe, &[]);
    given(&class, "load().hooks").leaves("cannot be seen");
    given(&class, "(on ? new A() : load()).hooks").leaves("cannot be seen");
    given(&format!("{class}\nconst a = new A();\na.hooks.push(unseen);"), "a.hooks").leaves("cannot be seen");
    given(&format!("const a = {{ hooks: [{OWNER}] }};\na.hooks = load();"), "a.hooks").leaves("cannot be seen");
}

#[test]
fn what_is_past_the_bound_is_named_as_not_followed() {
    let chain: String = (0..300).map(|at| format!("const f{} = f{at};\n", at + 1)).collect();
    let code = format!("const f0 = {OWNER};\n{chain}pulumi.runtime.registerStackTransformation(f300);");
    typescript(TRANSFORMS, &code).leaves("was not followed");
}

#[test]
fn many_objects_through_one_function_use_up_the_budget() {
    let head = "class C { constructor(o) { this.hooks = o.hooks; } }\n\
                const make = o => new k8s.core.v1.Pod('a', {}, { transformations: o.hooks });\n";
    let line =
        |at| format!("const c{at} = new C({{ hooks: [a => undefined] }}); c{at}.hooks = c{at}.hooks; make(c{at});\n");
    let text = format!("import * as k8s from '@pulumi/kubernetes';\n{head}{}", (0..200).map(line).collect::<String>());
    once(&[TRANSFORMS], &[("a.ts", &text)]).leaves("was not followed");
}

#[test]
fn a_partial_moves_the_argument_along() {
    let code = "from functools import partial\ndef f(owner, args):\n    args.props[\"owner\"] = owner\n\
                pulumi.runtime.register_stack_transformation(partial(f, \"a\"))";
    python(TRANSFORMS, code).writes(Safety::Review, &["Result(props=args.props, opts=args.opts)"]);
}

#[test]
fn aliases_have_the_names_that_each_sdk_gave() {
    let yaml = |namespace| format!("{{apiVersion: v1, kind: Secret, metadata: {{name: a, namespace: {namespace}}}}}");
    let (empty, null) = (yaml("''"), yaml("null"));
    typescript(YAML, &format!("new k8s.yaml.ConfigGroup('g', {{ yaml: \"{empty}\" }});"))
        .writes(Safety::Review, &["Secret::a\": \"a\""]);
    let py = |text| python(YAML, &format!("k8s.yaml.ConfigGroup('g', yaml=[\"{text}\"])"));
    py(&empty).writes(Safety::Review, &["Secret::a\": \"/a\""]);
    py(&null).leaves("null namespace");
    let golang = |before: &str, text: &str| {
        let call =
            format!("yaml.NewConfigGroup(ctx, \"g\", &yaml.ConfigGroupArgs{{YAML: []string{{`{empty}`, {text}}}}})");
        go(YAML, &format!("{before}\n\nfunc run(ctx *pulumi.Context) {{\n\t{call}\n}}"))
    };
    golang("//go:embed app.yaml\nvar text string", "text").writes(Safety::Review, &["\"/a\"", "\"b/a\""]);
    golang("//go:embed app.yaml\nvar text []byte", "string(text)").writes(Safety::Review, &["\"b/a\""]);
    golang("//go:embed app.txt\nvar text string", "text").leaves("at run time");
    golang("var text string\n\nfunc init() { load(&text) }", "text").leaves("at run time");
    let renamed = "const o = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' } };\no.metadata.name = b;";
    typescript(YAML, &format!("{renamed}\nnew k8s.yaml.ConfigGroup('g', {{ objs: [o] }});")).leaves("at run time");
}

#[test]
fn other_things_called_transformations_stay() {
    typescript(
        TRANSFORMS,
        "new k8s.yaml.ConfigFile(\"a\", { transformations: [(o, opts) => { opts.protect = true; }] });",
    )
    .is_silent();
    typescript(TRANSFORMS, "class A { constructor(a, b, c) {} }\nnew A(1, 2, { transformations: [x => x + 1] });")
        .is_silent();
    typescript(
        TRANSFORMS,
        "const runtime = { registerStackTransformation() {} };\nruntime.registerStackTransformation(a => a);",
    )
    .is_silent();
    python(TRANSFORMS, "k8s.yaml.ConfigFile(\"a\", transformations=[lambda obj, opts: obj.clear()])").is_silent();
    go(TRANSFORMS, "var a = yaml.ConfigFileArgs{Transformations: nil}").is_silent();
}

#[test]
fn python_keys_become_those_of_the_wire() {
    let callback = |body: &str| {
        python(TRANSFORMS, &format!("def f(args):\n    {body}\npulumi.runtime.register_stack_transformation(f)"))
    };
    let result = |props: &str| callback(&format!("return pulumi.ResourceTransformationResult({props}, args.opts)"));
    result("{**args.props, \"tags\": {\"cost_centre\": 1}}")
        .writes(Safety::Safe, &["\"cost_centre\"", "ResourceTransformResult("]);
    result("{**args.props, \"force_destroy\": True}").writes(Safety::Review, &["\"forceDestroy\""]);
    result("dict(args.props, force_destroy=True)").writes(Safety::Review, &["forceDestroy=True"]);
    result("{**args.props, \"rules\": {\"max_age\": 1}}").leaves("`maxAge`");
    callback("args.props[\"metadata\"].labels = {}").leaves("plain dictionaries");
    callback("args.props.update({\"force_destroy\": True})")
        .writes(Safety::Review, &["forceDestroy", "\n    return pulumi.Res"]);
}

#[test]
fn go_callbacks_with_typed_props_are_left() {
    let callback = |body: &str| {
        let head = "func f(a *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult";
        go(
            TRANSFORMS,
            &format!("{head} {{\n\t{body}\n}}\n\nfunc g(ctx *pulumi.Context) {{ ctx.RegisterStackTransformation(f) }}"),
        )
    };
    callback("println(a.Name)\n\treturn nil")
        .writes(Safety::Safe, &["func f(_ context.Context, a *pulumi.ResourceTransformArgs)"]);
    callback("a.Props.(*yaml.ConfigFileArgs).File = \"\"\n\treturn nil").leaves("pulumi.Map");
    callback("return &pulumi.ResourceTransformationResult{Props: a.Props}").leaves("lose the parent");
}

#[test]
fn deprecated_names_are_renamed_by_default() {
    let text = "import { registerStackTransform } from \"@pulumi/pulumi/runtime\";\nregisterStackTransform(f);\n";
    assert_eq!(run(&[], &[("a.ts", text)]).text, text.replace("Stack", "Resource"));
    let text = "from pulumi.runtime import register_stack_transform as add\nadd(f)\n";
    run(&[TRANSFORMS], &[("a.py", text)]).writes(Safety::Safe, &["import register_resource_transform as add\nadd(f)"]);
    run(&[], &[("a.py", "def register_stack_transform(f): pass\nregister_stack_transform(1)\n")]).is_silent();
}

#[test]
fn yaml_components_are_rewritten_only_with_their_aliases() {
    let file =
        |arguments: &str| typescript(YAML, &format!("const a = new k8s.yaml.ConfigFile(\"a\", {{ {arguments} }});"));
    let local = file("file: \"./app.yaml\", resourcePrefix: \"p\"");
    local.writes(Safety::Review, &["\"kubernetes:core/v1:Secret::b/a\": \"p-b/a\"", "name: \"p-\" + \"a\""]);
    assert!(local.messages.starts_with("Every child's URN changes"));
    file("file: \"https://example.com/app.yaml\"").leaves("fetched");
    file("file: chosen").leaves("at run time");
    file("file: \"other.yaml\"").leaves("No YAML was found");
    file("file: \"app.yaml\", transformations: [o => { o.metadata.namespace = \"c\"; }]")
        .leaves("`metadata.namespace`");
    file("file: \"app.yaml\", transformations: [o => { o.metadata = o.metadata ?? {}; }]")
        .writes(Safety::Review, &["changes.forEach"]);
    python(YAML, "k8s.yaml.ConfigGroup(\"a\", [\"*.yaml\"])")
        .writes(Safety::Review, &["k8s.yaml.v2.ConfigGroup(\"a\", files=["]);
    typescript(YAML, "new k8s.yaml.v2.ConfigFile(\"a\", { file: \"app.yaml\" }).resources;").is_silent();
    typescript(YAML, "class ConfigFile {}\nnew ConfigFile(\"a\", { file: \"app.yaml\" }).getResource();").is_silent();
}

#[test]
fn members_that_v2_lacks_are_reported() {
    let made = "const a = new k8s.yaml.ConfigFile(\"app.yaml\");\n";
    let method = typescript(YAML, &format!("{made}a.getResource(\"v1/Secret\", \"a\");"));
    method.leaves("no `getResource`");
    assert!(method.text.contains("yaml.v2"));
    let map = typescript(YAML, &format!("{made}a.resources.apply(Object.keys);"));
    map.leaves("not a map");
    assert!(!map.text.contains("yaml.v2"));
}

#[test]
fn code_that_leads_back_to_itself_is_given_up() {
    let code = "class A { m(x, o) { x.m(x.next, o); new k8s.core.v1.Pod(\"a\", {}, { transformations: o.m(x).list }); } }\n\
                const f = a => f(f(a)).b, g = g.g;\npulumi.runtime.registerStackTransformation(f(g));";
    typescript(TRANSFORMS, code).leaves("cannot be seen");
}

#[test]
fn callbacks_in_csharp_and_java_are_listed() {
    let csharp = "using Pulumi.Kubernetes.Yaml;
new ConfigFile(\"a\", new() { File = \"a.yaml\" }, new() { ResourceTransformations = { args => null } });\n";
    run(&[TRANSFORMS], &[("Program.cs", csharp)]).leaves("`ResourceTransforms`");
    run(&[YAML], &[("Program.cs", csharp)]).leaves("`Yaml.V2`");
    assert_eq!(run(&[YAML], &[("Program.cs", &csharp.replace("Yaml;", "Yaml.V2;"))]).safety, None);
    let java =
        "class App { Object options = CustomResourceOptions.builder().resourceTransformations(it -> null).build(); }\n";
    run(&[TRANSFORMS], &[("App.java", java)]).leaves("Java SDK");
    let own = "class Own { int resourceTransformations; int count() { return this.resourceTransformations; } }\n";
    assert_eq!(run(&[TRANSFORMS], &[("Own.java", own)]).safety, None);
}
