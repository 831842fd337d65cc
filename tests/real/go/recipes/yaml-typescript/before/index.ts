import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";

function annotate(obj: any) {
    obj.metadata.annotations = { owner: "shop" };
}

const site = new pulumi.ComponentResource("shop:index:Site", "site");

new k8s.yaml.ConfigFile("app", {
    file: "manifests/app.yaml",
    transformations: [
        annotate,
        (obj, opts) => {
            if (obj.kind === "Deployment") {
                opts.ignoreChanges = ["spec.replicas"];
            }
        },
    ],
}, { parent: site });

const options = { protect: false };
const settings = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n";
new k8s.yaml.ConfigGroup("all", {
    files: "manifests/*.yaml",
    yaml: [settings, `{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "jobs"}}`],
    objs: { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "robot", namespace: "jobs" } },
    resourcePrefix: "blue",
}, options);

new k8s.yaml.ConfigFile("manifests/roles.yaml");
