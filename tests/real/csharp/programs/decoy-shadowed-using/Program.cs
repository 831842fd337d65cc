using System.Collections.Generic;
using Pulumi;
using Pulumi.ACME;
using Pulumi.ACME.Compute;

namespace School.Office;

static class Program
{
    /// <summary>Hides the SDK's class, as Certificate in the namespace around this one does.</summary>
    record Pager(string Zone, bool Hidden);

    static int Main() => Deployment.RunAsync(() =>
    {
        _ = new Server("web", new() { Size = "subjects[0].organization" });
        // new Server("old", new() { Zone = "north" });
        var diploma = new Certificate { Subjects = { "Latin", "Greek" } };
        var anonymous = new { Limits = new[] { 1 } };
        return new Dictionary<string, object?>
        {
            ["first"] = diploma.Subjects[0],
            ["zone"] = new Pager("north", true).Zone,
            ["limit"] = anonymous.Limits[0],
            ["help"] = """new ServerArgs { Hidden = true }""",
        };
    }).Result;
}
