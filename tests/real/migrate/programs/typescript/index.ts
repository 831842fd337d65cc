import * as k8s from "@pulumi/kubernetes";
import * as crds from "./sdks/crds";

const keepVersions: crds.types.input.storage.v1beta1.BucketSpecForProviderVersioning = { enabled: true };

const logs = new crds.storage.v1beta1.Bucket("logs", {
    spec: {
        forProvider: {
            location: "EU",
            versioning: [keepVersions],
            // Rules stay a list.
            lifecycleRule: [30, 90].map(age => ({ action: [{ type: "Delete" }], condition: [{ age }] })),
        },
    },
}, { ignoreChanges: ["spec.forProvider.versioning[0].enabled"] });

new k8s.apiextensions.CustomResource("site", {
    apiVersion: "storage.gcp.upbound.io/v1beta1",
    kind: "Bucket",
    spec: { forProvider: { location: "EU", website: [{ mainPageSuffix: "index.html" }] } },
});

export const versioned = logs.spec.apply(spec => spec.forProvider.versioning?.[0].enabled);
export const versioning = logs.spec.forProvider.versioning;
