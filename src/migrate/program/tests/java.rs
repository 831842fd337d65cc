use serde_json::json;

use super::Upgrade;

const HEADER: &str = "import com.pulumi.acme.*;\nimport com.pulumi.acme.inputs.*;\nimport com.pulumi.acme.outputs.*;
import com.pulumi.core.Output;\nimport java.util.*;\n";

fn java() -> Upgrade {
    Upgrade::of_acme("App.java", HEADER)
}

/// Each of `statements` in a method that is given a server, what is looked up about one, and a subject.
fn in_method(statements: &[&str]) -> Vec<String> {
    let method =
        |body| format!("class App {{ void run(Server a, GetServerResult found, ServerSubjectArgs one) {{ {body} }} }}");
    statements.iter().map(method).collect()
}

#[track_caller]
fn migrates(statements: &[&str]) {
    java().migrates(&in_method(statements).iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn inputs_take_their_new_shape() {
    migrates(&[
        "ServerArgs.builder().«subjects¦subject»(one).build();",
        "ServerArgs.builder().«subjects(List.of(one))¦subject(one)».build();",
        "ServerArgs.builder()«.subjects(List.of())¦».label(\"a\").build();",
        "ServerArgs.builder().«subjects(a == null ? List.of(one) : List.of())¦subject(a == null ? Output.of(one) : null)»;",
        "var all = List.of(one); ServerArgs.builder().«subjects(all)¦subject(all.get(0))»;",
        "var args = ServerArgs.builder(); args.label(\"a\").«subjects¦subject»(one); args.port(«80¦\"80\"»);",
        "ServerArgs.builder().«subjects(Optional.of(one).map(List::of).orElseThrow())¦subject(Optional.of(one).map(List::of).orElseThrow().get(0))»;",
        "var args = ServerArgs.builder(); Optional.of(one).ifPresent(args::«subjects¦subject»);",
        "var args = ServerArgs.builder(); Optional.of(80).ifPresent(«args::port¦w -> args.port(String.valueOf(w))»);",
        "Output<«ServerRoutesArgs¦ServerRouteArgs»> r = a == null ? null : Output.of(«ServerRoutesArgs¦ServerRouteArgs».Empty);
ServerArgs.builder().routes(«r¦r == null ? null : r.applyValue(v -> List.of(v))»);",
        "ServerArgs.builder().«subjects(switch (1) { case 1 -> List.of(one); default -> List.of(one); })¦subject(switch (1) { case 1 -> one; default -> one; })»;",
        "ServerArgs.builder().routes(«ServerRoutesArgs¦ServerRouteArgs».builder().build());",
        "ServerArgs.builder().routes(Output.of(«ServerRoutesArgs.Empty)¦ServerRouteArgs.Empty).applyValue(v -> List.of(v))»);",
        "ServerArgs.builder().networkId(a.id()«¦.applyValue(Integer::valueOf)»);",
        "var o = CustomResourceOptions.builder(); o.ignoreChanges(\"«subjects[0]¦subject»\"); new Server(\"b\", null, o.build());",
    ]);
}

#[test]
fn reads_get_their_old_shape_back() {
    migrates(&[
        "found.«subjects().get(0)¦subject().orElseThrow()».commonName();",
        "var none = found.«subjects¦subject»().isEmpty();",
        "var all = List.of(a).stream().collect(Collectors.toMap(it -> 1, it -> it)); all.get(1).«backup()¦backups().applyValue(v -> v.get(0))»;",
        "List.of(\"a\").stream().map(Server::new).forEach(it -> it.«backup()¦backups().applyValue(v -> v.get(0))»);",
        "var count = found.«subjects()¦subject().map(List::of).orElse(List.of())».size();",
        "found.«backup().plan()¦backups().get(0).plans().get(0)».cpu();",
        "var next = «found.port()¦Integer.valueOf(found.port())» + 1;",
        "found.window()«¦.orElse(null)».cpu();",
        "a.«backup()¦backups().applyValue(v -> v.get(0))».applyValue(«ServerBackup::plan¦(ServerBackup v) -> v.plans().get(0)»);",
    ]);
}

#[test]
fn values_pass_through_the_programs_own_classes() {
    java().migrates(&[
        "record Site(Server server) {}\nclass App { void run(Server a) { new Site(a).server().«backup()¦backups().applyValue(v -> v.get(0))»; } }",
        "class Site { private List<ServerSubjectArgs> subjects = List.of(ServerSubjectArgs.Empty);
List<ServerSubjectArgs> subjects() { return subjects; }
void run() { ServerArgs.builder().«subjects(subjects())¦subject(subjects().get(0))»; } }",
        "class Own extends Server { Object cpu() { return «backup()¦backups().applyValue(v -> v.get(0))»; } }",
        // A class of the package hides the SDK's.
        "class App { void run() { ServerArgs.builder().port(1); } }
--- ServerArgs.java\nclass ServerArgs { static ServerArgs builder() { return new ServerArgs(); } void port(int it) {} }",
    ]);
}

#[test]
fn what_cannot_be_proved_is_left() {
    let cases = [
        ("ServerArgs.builder().subjects(one, one);", "has 2 elements"),
        ("var args = ServerArgs.builder(); args.subjects(one, one);", "gives 2 elements"),
        ("ServerArgs.builder().subjects(List.of(names()).stream().map(it -> one).toList());", "at most one"),
        ("var all = new ServerSubjectArgs[] {one}; ServerArgs.builder().subjects(all);", "an array or a set"),
        (
            "var all = new ArrayList<>(List.of(one)); List.of(one).forEach(all::add); ServerArgs.builder().subjects(all);",
            "at most one",
        ),
        ("var maker = new Maker() { Server make() { return a; } }; maker.make().backup();", "code that is not read"),
        ("Library.keep(found);", "code that is not read"),
    ];
    for (statement, words) in cases {
        java().leaves(&[(&in_method(&[statement])[0], words)]);
    }
}

#[test]
fn a_package_and_its_functions_follow_the_names_that_move() {
    let function =
        json!({ "inputs": { "properties": { "name": { "type": "string" } } }, "outputs": { "properties": {} } });
    let schema = |module| json!({ "functions": { format!("acme:{module}:getAlert"): function } });
    Upgrade::between(schema("insights"), schema("monitor"), "App.java").run(
        "import com.pulumi.acme.«insights.Insights¦monitor.Monitor»Functions;
class App { void run() { «Insights¦Monitor»Functions.getAlert(null); } }",
        crate::migrate::Safety::Review,
    );
}
