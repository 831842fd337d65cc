using Pulumi;
using Pulumi.Crds.PostOffice.V1;
using Pulumi.Kubernetes.Types.Inputs.PostOffice.V1;

// Only compiled: the stand-in for the SDK has no engine.
static class Program
{
    static (Output<string>, Output<string?>) Use()
    {
        var parcel = new Parcel("first", new ParcelArgs
        {
            Spec = new ParcelSpecArgs
            {
                SecretName = "address",
                RetryPolicy = ParcelSpecRetryPolicy.Never,
                Dock = 7,
                Stops = { new ParcelSpecStopsArgs { TownName = "Ely" } },
                Engine = new ParcelSpecEngineArgs { MaxThreads = 2 },
            },
        });
        return (parcel.Spec.Apply(spec => spec.SecretName), parcel.Status.Apply(status => status.TrackingCode));
    }
}
