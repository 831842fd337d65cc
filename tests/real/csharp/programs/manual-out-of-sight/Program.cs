using System.Collections.Generic;
using Pulumi;
using Pulumi.ACME;
using Pulumi.ACME.Compute;
using Pulumi.ACME.Compute.Inputs;
using Pulumi.ACME.Inputs;

return await Deployment.RunAsync(() =>
{
    var subjects = new List<CertificateSubjectArgs> { new() { CommonName = "a" } };
    new List<CertificateSubjectArgs> { new() { CommonName = "b" } }.ForEach(subjects.Add);
    _ = new Certificate("grown", new() { Subjects = subjects }); // manual

    var args = new ServerArgs { Size = "small", Zone = "north" }; // manual
    args.Network = new ServerNetworkArgs { Vlan = 7 };
    _ = new Server("replaced", args);

    System.Console.WriteLine(nameof(CertificateArgs.Subjects)); // manual
});
