using Pulumi;
using Acme = Pulumi.ACME;
using static Infra.Company;

namespace Infra
{
    static class Company
    {
        public static readonly Acme.Inputs.CertificateSubjectArgs[] Subjects =
        {
            new() { CommonName = "example.com", Streets = { "1 High Street", "Floor 2" } },
        };
    }

    sealed class SmallServer : Acme.Compute.Server
    {
        public SmallServer(string name)
            : base(name, new() { Limits = { new Acme.Compute.Inputs.ServerLimitArgs { Cpu = 2, Memory = 512 } } })
        {
        }

        public Output<int> Cpu => Limits.Apply(limits => limits[0].Cpu);
    }

    sealed class Site : ComponentResource
    {
        public SmallServer Server { get; }
        public Output<string> Issuer { get; }

        public Site(string name) : base("infra:index:Site", name)
        {
            this.Server = new SmallServer($"{name}-server");
            var certificate = new Acme.Certificate($"{name}-certificate", new() { Subjects = Subjects }, new() { Parent = this });
            Issuer = Output.Format($"{certificate.Issuers.First().Apply(issuer => issuer.Name)}: {certificate.CertificateDetails}");
            RegisterOutputs();
        }
    }
}
