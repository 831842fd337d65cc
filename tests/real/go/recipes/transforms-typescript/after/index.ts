import * as pulumi from "@pulumi/pulumi";
import { ConfigMap } from "@pulumi/kubernetes/core/v1";
import { ignoring, label } from "./callbacks";

pulumi.runtime.registerResourceTransform(label);

class Settings extends pulumi.ComponentResource {
    constructor(name: string, opts?: pulumi.ComponentResourceOptions) {
        super("shop:index:Settings", name, {}, opts);
        new ConfigMap(name, { data: { mode: "fast" } }, { parent: this });
    }
}

const transformations: pulumi.ResourceTransform[] = [ignoring("data")];
new Settings("web", { transforms: transformations });

new ConfigMap("flags", { data: {} }, {
    transforms: [
        ({ name, opts, props }) => {
            if (name === "flags") {
                opts.retainOnDelete = true;
            }
            return { props, opts };
        },
    ],
});
