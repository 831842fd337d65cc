use serde_json::json;

use super::Upgrade;

const HEADER: &str = "using System.Collections.Immutable;\nusing System.Linq;\nusing Pulumi;\nusing Pulumi.Acme;\nusing Pulumi.Acme.Inputs;\n";

fn csharp() -> Upgrade {
    Upgrade::of_acme("Program.cs", HEADER)
}

#[test]
fn inputs_take_their_new_shape() {
    csharp().migrates(&[
        r#"new Server("a", new() { «Subjects = { one }¦Subject = one» }); var one = new ServerSubjectArgs();"#,
        r#"new Server("a", new() { «Subjects = [new ServerSubjectArgs()]¦Subject = new ServerSubjectArgs()» });"#,
        r#"new Server("a", new() { «Subjects = new List<ServerSubjectArgs> { new() { } }¦Subject = new ServerSubjectArgs() { }» });"#,
        r#"new Server("a", new() { Label = "a"«, Subjects = { }¦» });"#,
        r#"new Server("a", new() { Label = "a"«, Subjects = new()¦» });"#,
        r#"void F(«ServerRoutesArgs¦ServerRouteArgs»? r) => new Server("a", new() { Routes = «r!¦r! is null ? null! : new() { r! }» });"#,
        r#"void F(Input<int>? p) => new Server("a", new() { Port = «p¦p is null ? null! : (Input<string>)((Input<int>)p).Apply(v => v.ToString())» });"#,
        r#"new Server(args: new() { Port = «80¦"80"» }, name: "a");"#,
        r#"Server a = new("a", new() { Routes = «new ServerRoutesArgs()¦{ new ServerRouteArgs() }» });"#,
        r#"void F(«ServerRoutesArgs¦ServerRouteArgs»? r) { var args = new ServerArgs(); args.Routes = «r¦r is null ? null! : new() { r }»; }"#,
        r#"var args = new ServerArgs(); args.«Subjects.Add(new ServerSubjectArgs())¦Subject = new ServerSubjectArgs()»;"#,
        r#"var all = new[] { new ServerSubjectArgs() }; new Server("a", new() { «Subjects = all¦Subject = all.First()» });"#,
        r#"var a = new Server("a"); new Server("b", new() { NetworkId = a.Id«¦.Apply(int.Parse)», PeerIds = { a.Id«¦.Apply(int.Parse)» } });"#,
        r#"var o = new CustomResourceOptions(); o.IgnoreChanges.Add("«subjects[0]¦subject».commonName"); new Server("a", null, o);"#,
    ]);
}

#[test]
fn reads_get_their_old_shape_back() {
    csharp().migrates(&[
        r#"var a = new Server("a"); a.«Subjects.Apply(all => all[0]¦Subject.Apply(all => all!».CommonName);"#,
        r#"var a = await GetServer.InvokeAsync(); var cpu = a.«Backup.Plan¦Backups[0].Plans[0]».Cpu;"#,
        r#"var a = await GetServer.InvokeAsync(); var next = «a.Port¦int.Parse(a.Port)» + 1;"#,
        r#"var a = await GetServer.InvokeAsync(); foreach (var one in «a.Limits¦ImmutableArray.Create(a.Limits)») { }"#,
        r#"var a = await GetServer.InvokeAsync().ConfigureAwait(false); var hex = «a.Port¦int.Parse(a.Port)».ToString("X");"#,
        r#"var a = await GetServer.InvokeAsync(); var text = $"{a.Port} {«a.Port¦int.Parse(a.Port)»:D6}";"#,
        r#"var a = await GetServer.InvokeAsync(); var none = «a.Subjects.IsDefaultOrEmpty¦(a.Subject is null)»;"#,
        r#"var all = new[] { "a" }.ToDictionary(n => n, n => new Server(n)); all["a"].«Backup¦Backups.Apply(v => v[0])».Apply(it => 1);"#,
        r#"var a = await GetServer.InvokeAsync(); var cpu = a.Window«¦!».Cpu;"#,
        r#"var a = await GetServer.InvokeAsync(); var both = new { «a.Backup¦Backup = a.Backups[0]» };"#,
        r#"class Own : Server { Output<int> Cpu => «Backup¦Backups.Apply(v => v[0])».Apply(it => it.«Plan¦Plans[0]».Cpu); }"#,
        r#"var t = (name: "a", server: new Server("a")); t.server.«Backup¦Backups.Apply(v => v[0])».Apply(it => 1);"#,
    ]);
}

#[test]
fn a_declared_type_counts_where_the_source_gives_no_value() {
    csharp().migrates(&[
        r#"class Own { public int Port { get; set; } object F() => new Server("a", new() { Port = new Own().Port«¦.ToString()» }); }"#,
        r#"F(); void F(Input<int>? p = null) => new Server("a", new() { Port = «p¦p is null ? null! : (Input<string>)((Input<int>)p).Apply(v => v.ToString())» });"#,
        r#"new Server("a", new() { Port = «default(int)¦(default(int)).ToString()» });"#,
        "new Server(\"a\", new() { Port =\n«on ? 1 : default¦(on ? 1 : default) is { } v7_17 ? v7_17.ToString() : null!» });",
        r#"class Own { public int Port; int F(GetServerResult r) => «r.Port¦int.Parse(r.Port)» + 1; int F(Own r) => r.Port + 1;
async Task G() => F(await GetServer.InvokeAsync()); }"#,
    ]);
}

#[test]
fn values_are_followed_through_collections_and_switches() {
    csharp().migrates(&[
        r#"void F(GetServerResult[] all) { all.OrderBy(it => «it.Port¦int.Parse(it.Port)»); all.Count(it => «it.Port¦int.Parse(it.Port)» == 7); }"#,
        r#"void F(GetServerResult[] all) => all.Select(it => «it.Port¦int.Parse(it.Port)»).Sum();"#,
        r#"void F(Dictionary<string, GetServerResult> all) { if (all.TryGetValue("a", out var it)) _ = it.«Backup¦Backups[0]»; }"#,
        r#"void F(ServerSubjectArgs a) => new Server("a", new() { «Subjects = n switch { 1 => [a], _ => new[] { a } }¦Subject = n switch { 1 => a, _ => a }» });"#,
        r#"new Server("a", new() { «Subjects = { } /* none */,¦/* none */» Label = "a" });"#,
    ]);
}

#[test]
fn names_are_found_through_namespaces_and_other_files() {
    csharp().migrates(&[
        "new Server(\"a\", new() { «Subjects = Shared.Usual.Subjects¦Subject = Shared.Usual.Subjects.First()» });
--- Usual.cs\nnamespace Shared;\nstatic class Usual { public static Pulumi.Acme.Inputs.ServerSubjectArgs[] Subjects = { new() }; }",
        "--- Usings.cs\nglobal using Cloud = Pulumi.Acme;\n--- Stack.cs\nclass S { S() { new Cloud.Server(\"a\", new() { Port = «1¦\"1\"» }); } }",
        "--- app/a.csproj\n<Project><ItemGroup><Using Include=\"Pulumi.Acme\" /></ItemGroup></Project>
--- app/Stack.cs\nnew Server(\"a\", new() { Port = «1¦\"1\"» });",
        "new Server(\"a\", Make());\npartial class Program { static object Make() => new() { Port = «1¦\"1\"» }; }",
        "new Server(\"a\").Plan();\n--- More.cs\nstatic class More { public static object Plan<T>(this T it) => it.«Backup¦Backups.Apply(v => v[0])».Apply(b => 1); }",
        "partial class S { Server a = new(\"a\"); }\n--- Part.cs\npartial class S { object F() => a.«Backup¦Backups.Apply(v => v[0])».Apply(b => 1); }",
        "#if OLD\nnew Server(\"a\", new() { Port = «1¦\"1\"» });\n#else\nnew Server(\"b\", new() { Port = «2¦\"2\"» });\n#endif",
        // A class of the program hides the SDK's, and one of another program does not.
        "new Server(\"a\", new() { Port = 1 });\n--- Server.cs\nclass Server { public Server(string name, Args args) {} }",
        "new Server(\"a\", new() { Port = «1¦\"1\"» });\n--- other/Pulumi.yaml\nname: b\n--- other/Server.cs\nclass Server {}",
    ]);
}

#[test]
fn what_cannot_be_proved_is_left() {
    csharp().leaves(&[
        (r#"new Server("a", new() { Subjects = { new ServerSubjectArgs(), new ServerSubjectArgs() } });"#, "has 2 elements"),
        (r#"void F(InputList<ServerSubjectArgs> all) => new Server("a", new() { Subjects = { all } });"#, "at most one"),
        (r#"void F(ServerArgs args) => args.Subjects.Add(new ServerSubjectArgs());"#, "is added to"),
        (
            r#"var all = new List<ServerSubjectArgs> { new() }; more.ForEach(all.Add); new Server("a", new() { Subjects = all });"#,
            "at most one",
        ),
        (r#"var key = nameof(ServerArgs.Subjects);"#, "which the class has no more"),
        (r#"var a = new Server("a"); var key = nameof(a.Backup);"#, "only its name is used"),
        (r#"var all = (await GetServer.InvokeAsync()).Subjects; var none = all.IsDefault;"#, "whether the list is there"),
        (
            r#"var own = new Own { All = { new ServerSubjectArgs() } }; new Server("a", new() { Subjects = own.All });
class Own { public List<ServerSubjectArgs> All { get; } = [new()]; }"#,
            "may have 2 elements",
        ),
        (
            r#"F(new()); void F(Own own) => new Server("a", new() { Subjects = own.All });
class Own { public List<ServerSubjectArgs> All { get; } = [new(), new()]; }"#,
            "2 elements",
        ),
        (r#"List<ServerSubjectArgs> all = [new()]; F(ref all); new Server("a", new() { Subjects = all }); void F(ref List<ServerSubjectArgs> it) {}"#, "at most one"),
        (r#"F(out var a); _ = a.Backup; void F(out Server made) { made = new Server("a"); }"#, "code that is not read"),
        (r#"Keep(new("a", new() { Port = 1 }));"#, "which class this makes"),
        (r#"Deployment.RunAsync(() => new Dictionary<string, object> { ["a"] = GetServer.Invoke() });"#, "exported whole"),
        (
            "var all = new ServerSubjectArgs[] { new(), new() };\n#if ONE\nall = new ServerSubjectArgs[] { new() };\n#endif
new Server(\"a\", new() { Subjects = all });",
            "2 elements",
        ),
    ]);
}

#[test]
fn a_namespace_follows_the_names_that_move() {
    let alert = json!({ "inputProperties": { "level": { "type": "string" } } });
    let moved =
        json!({ "inputProperties": { "level": { "type": "string" } }, "aliases": [{ "type": "acme:insights:Alert" }] });
    let upgrade = Upgrade::between(
        json!({ "resources": { "acme:insights:Alert": alert, "acme:insights:Chart": {} } }),
        json!({ "resources": { "acme:monitor:Alert": moved, "acme:insights:Chart": {} } }),
        "Program.cs",
    );
    upgrade.migrates(&[
        "using Pulumi.Acme.«Insights¦Monitor»;\nnew Alert(\"a\", new AlertArgs());",
        "«¦using Pulumi.Acme.Monitor;\n»using Pulumi.Acme.Insights;\nnew Alert(\"a\"); new Chart(\"b\");",
        "using Acme = Pulumi.Acme;\nnew Acme.«Insights¦Monitor».Alert(\"a\");",
    ]);
}

#[test]
fn a_name_may_move_out_of_the_root_namespace() {
    let siren = json!({ "aliases": [{ "type": "acme:index:Pager" }] });
    let schemas =
        [json!({ "resources": { "acme:index:Pager": {} } }), json!({ "resources": { "acme:alerts:Siren": siren } })];
    let [old, new] = schemas;
    Upgrade::between(old, new, "Program.cs").migrates(&[
        "«¦using Pulumi.Acme.Alerts;\n»using Pulumi.Acme;\nnew «Pager¦Siren»(\"a\");",
        "using Cloud = Pulumi.Acme«¦.Alerts»;\nnew Cloud.«Pager¦Siren»(\"a\");",
        "new Pulumi.Acme.«Pager¦Alerts.Siren»(\"a\");",
    ]);
}

#[test]
fn a_schema_may_name_a_property_for_one_language() {
    let schema = |ty| {
        let size = json!({ "type": ty, "language": { "csharp": { "name": "DiskSize" } } });
        json!({ "resources": { "acme:index:Disk": { "inputProperties": { "disk": size } } } })
    };
    Upgrade::between(schema("integer"), schema("string"), "Program.cs")
        .migrates(&[r#"new Pulumi.Acme.Disk("a", new() { DiskSize = «1¦"1"» });"#]);
}

#[test]
fn a_type_is_qualified_once_a_new_resource_has_its_name() {
    let schema = |resources: &[&str]| {
        let config = json!({ "inputProperties": { "config": { "$ref": "#/types/acme:index:DiskConfig" } } });
        let resources: serde_json::Map<_, _> =
            resources.iter().map(|it| (format!("acme:index:{it}"), config.clone())).collect();
        let size = json!({ "type": "object", "properties": { "size": { "type": "string" } } });
        json!({ "resources": resources, "types": { "acme:index:DiskConfig": size } })
    };
    Upgrade::between(schema(&["Disk"]), schema(&["Disk", "DiskConfig"]), "Program.cs").migrates(&[
        "using Pulumi.Acme;\nusing Pulumi.Acme.Inputs;\nnew Disk(\"a\", new() { Config = new «¦Pulumi.Acme.Inputs.»DiskConfigArgs { } });",
        "using Pulumi.Acme.Inputs;\nvar config = new DiskConfigArgs { };",
    ]);
}
