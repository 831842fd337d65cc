using System.Collections.Generic;
using System.Threading.Tasks;

// Inside this namespace, the SDK needs no `using`.
namespace Pulumi.Company;

static class Program
{
    const string Memory = "limits[0].memory";

    static Task<int> Main() => Deployment.RunAsync(Build);

    static IDictionary<string, object?> Build()
    {
        _ = new ACME.Certificate("web", new() { Subjects = new ACME.Inputs.CertificateSubjectArgs { CommonName = "example.com" } }, new()
        {
            IgnoreChanges = { "dnsNames", @"subjects[0].organization" },
            ReplaceOnChanges = ["subjects[0].streets[0]"],
            AdditionalSecretOutputs = new List<string> { "issuers" },
        });

        var tuned = new CustomResourceOptions { IgnoreChanges = { Memory, "zone" } };
        tuned.IgnoreChanges.Add("interfaces[0].label");
        _ = new global::Pulumi.ACME.Compute.Server("db", null, tuned);

        var found = ACME.Certificate.Get("found", "7001", new ACME.CertificateState
        {
            Subjects = { new ACME.Inputs.CertificateSubjectGetArgs { CommonName = "found.example.com" } },
        });
        var none = new ACME.Certificate("bare");
        return new Dictionary<string, object?>
        {
            ["name"] = found.Subjects.Apply(all => all[0].CommonName),
            ["subjects"] = none.Subjects.Apply(all => all.IsDefault ? 0 : all.Length),
        };
    }
}
