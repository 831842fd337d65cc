using System.Collections.Generic;
using System.Linq;
using Pulumi;
using Pulumi.ACME.Compute;
using Pulumi.ACME.Compute.Inputs;

return await Deployment.RunAsync(async () =>
{
    var image = GetImage.Invoke(new GetImageInvokeArgs
    {
        Filters = new[] { new GetImageFilterInputArgs { Name = "label", Values = new[] { "debian", "ubuntu" } } },
    });
    GetImageResult plain = await GetImage.InvokeAsync(new GetImageArgs { Filters = { new() { Name = "bare" } } });

    return new Dictionary<string, object?>
    {
        { "format", image.Apply(found => found.Disks).GetAt(0).Apply(disk => disk.Format) },
        { "total", plain.Disks.Sum(disk => disk.Size) },
        { "last", plain.Disks[^1].Format },
        { "day", $"on {plain.Window.Day}" },
        { "note", image.Apply(Notes) },
        { "noNote", Notes(plain) },
        { "both", Output.Tuple(image, Output.Create(plain)).Apply(both => both.Item1.Disks[0].Size + both.Item2.Disks.Single().Size) },
    };
});

static string Notes(GetImageResult image)
{
    if (image.Notes.IsDefaultOrEmpty) return "none";
    var text = "";
    foreach (var note in image.Notes) text += note.Text;
    return text;
}
