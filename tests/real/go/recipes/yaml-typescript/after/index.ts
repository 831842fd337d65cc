import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";

function annotate(obj: any) {
    obj.metadata.annotations = { owner: "shop" };
}

const site = new pulumi.ComponentResource("shop:index:Site", "site");

new k8s.yaml.v2.ConfigFile("app", {
    file: "manifests/app.yaml",
    resourcePrefix: "",
}, {
    parent: site,
    aliases: [{ type: "kubernetes:yaml:ConfigFile" }],
    transforms: [
        // Ties each child to the URN it had before yaml.v2. Remove it once every stack is updated.
        ({ type, props, opts }) => {
            const oldNames: Record<string, string> = {
                "kubernetes:apps/v1:Deployment::jobs/worker": "jobs/worker",
                "kubernetes:apps/v1:Deployment::web": "web",
                "kubernetes:apps/v1:StatefulSet::cache": "cache",
                "kubernetes:core/v1:Service::web": "web",
            };
            const { name, namespace } = props.metadata ?? {};
            const oldName = oldNames[`${type}::${namespace}/${name}`] ?? oldNames[`${type}::${name}`];
            if (oldName === undefined) {
                return undefined;
            }
            const parent = opts.parent?.urn.apply(urn => urn.replace("yaml/v2:ConfigFile", "yaml:ConfigFile"));
            return { props, opts: { ...opts, aliases: [...(opts.aliases ?? []), { name: oldName, parent }] } };
        },
        args => {
            if (!args.custom) {
                return undefined;
            }
            const changes: ((obj: any, opts: pulumi.CustomResourceOptions) => void)[] = [
                annotate,
                (obj, opts) => {
                    if (obj.kind === "Deployment") {
                        opts.ignoreChanges = ["spec.replicas"];
                    }
                },
            ];
            changes.forEach(change => change(args.props, args.opts));
            return { props: args.props, opts: args.opts };
        },
    ],
});

const options = { protect: false };
const settings = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n";
new k8s.yaml.v2.ConfigGroup("all", {
    files: ["manifests/*.yaml"],
    yaml: [settings, `{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "jobs"}}`].join("\n---\n"),
    objs: [{ apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "robot", namespace: "jobs" } }],
    resourcePrefix: "blue",
}, pulumi.mergeOptions(options, {
    aliases: [{ type: "kubernetes:yaml:ConfigGroup" }],
    transforms: [
        // Ties each child to the URN it had before yaml.v2. Remove it once every stack is updated.
        ({ type, props, opts }) => {
            const oldNames: Record<string, string> = {
                "kubernetes:apps/v1:Deployment::jobs/worker": "blue-jobs/worker",
                "kubernetes:apps/v1:Deployment::web": "blue-web",
                "kubernetes:apps/v1:StatefulSet::cache": "blue-cache",
                "kubernetes:core/v1:Service::web": "blue-web",
                "kubernetes:rbac.authorization.k8s.io/v1:ClusterRole::shop:reader": "blue-shop:reader",
            };
            const { name, namespace } = props.metadata ?? {};
            const oldName = oldNames[`${type}::${namespace}/${name}`] ?? oldNames[`${type}::${name}`];
            if (oldName === undefined) {
                return undefined;
            }
            const parent = opts.parent?.urn.apply(urn => urn.replace("yaml/v2:ConfigGroup", "yaml:ConfigGroup$kubernetes:yaml:ConfigFile"));
            return { props, opts: { ...opts, aliases: [...(opts.aliases ?? []), { name: oldName, parent }] } };
        },
        // Ties each child to the URN it had before yaml.v2. Remove it once every stack is updated.
        ({ type, props, opts }) => {
            const oldNames: Record<string, string> = {
                "kubernetes:core/v1:ConfigMap::settings": "blue-settings",
                "kubernetes:core/v1:Namespace::jobs": "blue-jobs",
                "kubernetes:core/v1:ServiceAccount::jobs/robot": "blue-jobs/robot",
            };
            const { name, namespace } = props.metadata ?? {};
            const oldName = oldNames[`${type}::${namespace}/${name}`] ?? oldNames[`${type}::${name}`];
            if (oldName === undefined) {
                return undefined;
            }
            const parent = opts.parent?.urn.apply(urn => urn.replace("yaml/v2:ConfigGroup", "yaml:ConfigGroup"));
            return { props, opts: { ...opts, aliases: [...(opts.aliases ?? []), { name: oldName, parent }] } };
        },
    ],
}));

new k8s.yaml.v2.ConfigFile("manifests/roles.yaml", { file: "manifests/roles.yaml", resourcePrefix: "" }, {
    aliases: [{ type: "kubernetes:yaml:ConfigFile" }],
    transforms: [
        // Ties each child to the URN it had before yaml.v2. Remove it once every stack is updated.
        ({ type, props, opts }) => {
            const oldNames: Record<string, string> = {
                "kubernetes:rbac.authorization.k8s.io/v1:ClusterRole::shop:reader": "shop:reader",
            };
            const { name, namespace } = props.metadata ?? {};
            const oldName = oldNames[`${type}::${namespace}/${name}`] ?? oldNames[`${type}::${name}`];
            if (oldName === undefined) {
                return undefined;
            }
            const parent = opts.parent?.urn.apply(urn => urn.replace("yaml/v2:ConfigFile", "yaml:ConfigFile"));
            return { props, opts: { ...opts, aliases: [...(opts.aliases ?? []), { name: oldName, parent }] } };
        },
    ],
});
