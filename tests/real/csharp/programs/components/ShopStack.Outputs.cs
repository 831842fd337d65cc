using Pulumi;

namespace Infra
{
    partial class ShopStack
    {
        [Output] public Output<string> Issuer { get; set; }
        [Output] public Output<int> Cpu { get; set; }
        [Output] public Output<string> Shop { get; set; }
        [Output] public Output<string> Spare { get; set; }
        [Output("backedUp")] public Output<bool> BackedUp => _site.Server.Backups.Apply(backups => backups.Enabled);
    }
}
