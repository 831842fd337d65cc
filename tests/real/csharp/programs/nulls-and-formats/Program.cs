using System.Collections.Generic;
using System.Linq;
using Pulumi;
using Pulumi.ACME;
using Pulumi.ACME.Compute;
using Pulumi.ACME.Inputs;

return await Deployment.RunAsync(async () =>
{
    static void Serve(string name, AppSpecServiceRoutesArgs? routes) =>
        _ = new App(name, new() { Spec = new AppSpecArgs { Name = "app", Services = { new AppSpecServiceArgs { Name = name, Routes = routes! } } } });
    Serve("routed", new() { Path = "/" });
    Serve("bare", null);

    var later = Output.Create(false).Apply(on => on ? new AppSpecServiceRoutesArgs { Path = "/later" } : null);
    _ = new App("later", new() { Spec = new AppSpecArgs { Name = "app", Services = { new AppSpecServiceArgs { Name = "later", Routes = later! } } } });

    static void Restore(string name, Input<int>? snapshot, Input<bool>? hidden)
    {
        _ = new Volume(name, new() { Label = name, SnapshotId = snapshot });
        _ = new Server(name, new() { Size = "small", Hidden = hidden });
    }
    Restore("given", 7, Output.Create(true));
    Restore("absent", null, null);

    var args = new ServerArgs { Size = "large", Limits = new() };
    args.Hidden = true;
    args.Flavour = "Large";
    _ = new Server("assigned", args);

    var certificates = new[] { "a", "b" }.ToDictionary(name => name, name => new Certificate(name, new() { Subjects = new() }));
    var image = await GetImage.InvokeAsync().ConfigureAwait(false);
    return new Dictionary<string, object?>
    {
        ["issuer"] = certificates["a"].Issuers.Apply(issuers => issuers[0].Name),
        ["hex"] = image.Id.ToString("X"),
        ["padded"] = $"{image.Id:D9}",
        ["formatted"] = string.Format("{0:D9}", image.Id),
        ["note"] = image.Notes.IsDefault ? "none" : image.Notes[0].Text,
    };
});
