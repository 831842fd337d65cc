using System.Collections.Generic;
using Pulumi;
using Pulumi.ACME;
using Pulumi.ACME.Compute;

return await Deployment.RunAsync(() =>
{
    var secret = new Config().GetBoolean("secret") ?? true;
    var web = new Server("web", new ServerArgs
    {
        Zone = "north", // close to the users
        Hidden = false,
        Flavour = "Small",
        Legacy = true,
        EnableLogs = true,
    });
    _ = new Server("db", new()
    {
        Network = new Pulumi.ACME.Compute.Inputs.ServerNetworkArgs { Vlan = 7 },
        Zone = "south",
        Hidden = secret || args.Length > 0,
    });
    _ = new Server("cache", new() { Hidden = Output.Create(secret) });

    Pager day = new("day", new PagerArgs { Number = "112" });
    _ = new Pager("night", new() { Urgent = true }, new CustomResourceOptions { Protect = true });
    _ = new Pager("renamed", options: new() { Aliases = { new Alias { Name = "first" } } });
    _ = new Pager("plain");

    return new Dictionary<string, object?>
    {
        ["status"] = day.Status,
        ["logs"] = web.EnableLogs,
        ["found"] = GetPager.Invoke(new GetPagerInvokeArgs { Number = "112" }).Apply(found => found.Status),
    };
});
