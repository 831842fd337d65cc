using System.Collections.Generic;
using Pulumi;
using Pulumi.ACME.Compute;

const int Golden = 4_100;

return await Deployment.RunAsync(async () =>
{
    var image = await GetImage.InvokeAsync(new() { Id = Golden });
    var lazy = GetImage.Invoke(new() { Id = 4100 });
    int? unset = new Config().GetInt32("image");
    await GetImage.InvokeAsync(new() { Id = unset });

    var web = new Server("web", new() { ImageId = lazy.Apply(found => found.Id) });
    var data = new Volume("data", new() { ServerId = web.Id.Apply(int.Parse), SnapshotId = 0x10 });
    _ = new Volume("sum", new() { SnapshotId = Golden + (unset ?? 2) });
    _ = new Volume("copy", new() { SnapshotId = image.Id });
    var empty = new Volume("empty", new() { Label = "empty" });

    return new Dictionary<string, object?>
    {
        ["id"] = image.Id,
        ["next"] = image.Id + 1,
        ["golden"] = image.Id.Equals(Golden),
        ["padded"] = $"{image.Id:D6}",
        ["snapshot"] = data.SnapshotId.Apply(id => id!.Value * 2),
        ["noSnapshot"] = empty.SnapshotId,
    };
});
