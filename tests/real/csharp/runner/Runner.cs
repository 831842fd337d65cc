// Runner FRAMEWORK SDK ANSWERS SEEN FOLDER...: compiles each program, runs it, and writes what it did to SEEN.
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.Loader;
using System.Text.Json.Nodes;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Pulumi;

string[] libraries = [.. Directory.GetFiles(args[0], "*.dll"), args[1], typeof(Mocks).Assembly.Location];
var references = libraries.Select(path => MetadataReference.CreateFromFile(path)).ToArray();
AssemblyLoadContext.Default.LoadFromAssemblyPath(args[1]);
Mocks.Answers = JsonNode.Parse(File.ReadAllText(args[2]))!;
File.WriteAllText(args[3], new JsonArray([.. args.Skip(4).Select(Observe)]).ToJsonString());

JsonObject Observe(string folder)
{
    var trees = Directory.GetFiles(folder, "*.cs", SearchOption.AllDirectories)
        .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), path: Path.GetRelativePath(folder, path)));
    var options = new CSharpCompilationOptions(OutputKind.ConsoleApplication, nullableContextOptions: NullableContextOptions.Enable);
    var image = new MemoryStream();
    var compiled = CSharpCompilation.Create("program", trees, references, options).Emit(image);
    if (!compiled.Success)
        return new() { ["error"] = string.Join("\n", compiled.Diagnostics.Where(one => one.Severity == DiagnosticSeverity.Error)) };
    Mocks.Seen = new() { ["uses"] = new JsonArray(), ["exports"] = new JsonObject() };
    try
    {
        var main = Assembly.Load(image.ToArray()).EntryPoint!;
        main.Invoke(null, [.. main.GetParameters().Select(_ => (object)Array.Empty<string>())]);
        return Mocks.Seen;
    }
    catch (Exception thrown)
    {
        return new() { ["error"] = thrown.GetBaseException().ToString() };
    }
}
