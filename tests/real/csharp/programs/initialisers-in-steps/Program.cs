using System.Collections.Generic;
using Pulumi;
using Pulumi.ACME;
using Pulumi.ACME.Compute;
using Pulumi.ACME.Compute.Inputs;
using Pulumi.ACME.Inputs;

return await Deployment.RunAsync(() =>
{
    var large = new Config().GetBoolean("large") ?? false;

    var web = new ServerArgs { Size = "m" };
    if (!large)
    {
        web.Limits.Add(new ServerLimitArgs { Cpu = 1 }); // enough for a preview
    }
    web.Interfaces = new[] { new ServerInterfaceArgs { Label = "eth0", Public = true } };
    _ = new Server("web", web);

    _ = new Server("db", new()
    {
        Limits = large ? [new ServerLimitArgs { Cpu = 16 }] : [],
        Interfaces = new List<ServerInterfaceArgs> { new() { Label = "eth1" } },
    });
    _ = new Server(args: new ServerArgs { Limits = new InputList<ServerLimitArgs> { new ServerLimitArgs { Cpu = 2 } } }, name: "cache");

    var subjects = new List<CertificateSubjectArgs>();
    if (large) subjects.Add(new() { CommonName = "large.example.com" });
    _ = new Certificate("maybe", new() { Subjects = subjects });

    var later = Output.Create("later.example.com").Apply(name => new[] { new CertificateSubjectArgs { CommonName = name } });
    _ = new Certificate("later", new() { DnsNames = { "a.example.com", "b.example.com" }, Subjects = later });

    _ = new Provider("staging", new ProviderArgs
    {
        Region = "north",
        Endpoints =
        {
            // Not the public one.
            new ProviderEndpointArgs { Url = "https://staging.example.com" },
        },
    });
});
