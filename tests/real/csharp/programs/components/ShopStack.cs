using Pulumi;
using Pulumi.ACME.Compute.Outputs;

namespace Infra
{
    partial class ShopStack : Stack
    {
        private readonly Site _site = new("shop");

        public ShopStack()
        {
            var spare = new SmallServer("bare-spare");
            Issuer = _site.Issuer;
            Cpu = _site.Server.Cpu;
            Shop = _site.Server.Backups.Apply(Describe);
            Spare = spare.Backups.Apply(Describe);
        }

        private static string Describe(ServerBackups backups) =>
            backups.Schedule is { } when ? $"{when.Day} at {when.Hour ?? 0}" : "never";
    }
}
