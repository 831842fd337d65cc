using System;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

// Compiles each folder as a library of its own, in one process: csc takes seconds to start.
var references = Directory.GetFiles(args[0], "*.dll").Append(args[1]).Select(path => MetadataReference.CreateFromFile(path)).ToArray();
var failed = false;
foreach (var folder in args.Skip(2))
{
    var parsing = new CSharpParseOptions(LanguageVersion.CSharp10, DocumentationMode.Parse);
    var trees = Directory.GetFiles(folder, "*.cs", SearchOption.AllDirectories)
        .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), parsing, path));
    var library = CSharpCompilation.Create("judged", trees, references, new(OutputKind.DynamicallyLinkedLibrary));
    foreach (var error in library.GetDiagnostics().Where(one => one.Severity == DiagnosticSeverity.Error).Take(10))
    {
        Console.WriteLine(error);
        failed = true;
    }
}
return failed ? 1 : 0;
