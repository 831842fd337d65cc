import pulumi
import pulumi_kubernetes as k8s
from pulumi_crds.storage import v1beta1

keep_versions = v1beta1.BucketSpecForProviderVersioningArgs(enabled=True)

logs = v1beta1.Bucket(
    "logs",
    spec=v1beta1.BucketSpecArgs(
        for_provider=v1beta1.BucketSpecForProviderArgs(
            location="EU",
            versioning=[keep_versions],
            # Rules stay a list.
            lifecycle_rule=[
                v1beta1.BucketSpecForProviderLifecycleRuleArgs(
                    action=[v1beta1.BucketSpecForProviderLifecycleRuleActionArgs(type="Delete")],
                    condition=[v1beta1.BucketSpecForProviderLifecycleRuleConditionArgs(age=age)],
                )
                for age in (30, 90)
            ],
        ),
    ),
    opts=pulumi.ResourceOptions(ignore_changes=["spec.forProvider.versioning[0].enabled"]),
)

k8s.apiextensions.CustomResource(
    "site",
    api_version="storage.gcp.upbound.io/v1beta1",
    kind="Bucket",
    spec={"forProvider": {"location": "EU", "website": [{"mainPageSuffix": "index.html"}]}},
)

outputs = {
    "versioned": logs.spec.for_provider.versioning[0].enabled,
    "versioning": logs.spec.for_provider.versioning,
}
