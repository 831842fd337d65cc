using System.Collections.Generic;
using System.Linq;
using Pulumi;
using Pulumi.ACME;
using Pulumi.ACME.Inputs;

return await Deployment.RunAsync(() =>
{
    static CertificateSubjectArgs Subject(string name) => new() { CommonName = name };

    var names = (new Config().Get("names") ?? "a,b").Split(',');
    _ = new Certificate("mapped", new() { Subjects = names.Select(Subject).ToList() }); // manual

    var looped = new InputList<CertificateSubjectArgs>();
    foreach (var name in names)
    {
        looped.Add(Subject(name));
    }
    _ = new Certificate("looped", new() { Subjects = looped }); // manual

    List<CertificateSubjectArgs> first = [Subject("a")];
    _ = new Certificate("spread", new() { Subjects = [.. first, Subject("b")] }); // manual

    var grown = new List<CertificateSubjectArgs> { Subject("a") };
    grown.AddRange([Subject("b")]);
    _ = new Certificate("grown", new() { Subjects = grown }); // manual

    _ = new Certificate("single", new() { Subjects = { Subject("a") } });
});
