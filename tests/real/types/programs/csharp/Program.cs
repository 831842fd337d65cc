using Pulumi;
using Pulumi.Crds.Freight.V1;
using Pulumi.Crds.PostOffice.V1;
using Pulumi.Inn;
using Pulumi.Kubernetes.Types.Inputs.Freight.V1;
using Pulumi.Kubernetes.Types.Inputs.Meta.V1;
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
        new ParcelPatch("patch", new() { Metadata = new ObjectMetaPatchArgs(), Spec = new ParcelSpecPatchArgs { Locker = 4 } });
        new Depot("depot", new DepotArgs { Spec = new DepotSpecArgs { Bytes = 5_000_000_000, Doors = 1 } });
        (Output<JoinResult>, Output<int>, Output<string>) called = (Join.Invoke("b", "a"), Count.Invoke(), new Room("room").Key());
        return (parcel.Spec.Apply(spec => spec.SecretName), parcel.Status.Apply(status => status.TrackingCode));
    }
}
