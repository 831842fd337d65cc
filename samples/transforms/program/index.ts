import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";

pulumi.runtime.registerStackTransformation(args => {
    if (args.type.startsWith("kubernetes:")) {
        args.props.metadata = { ...args.props.metadata, labels: { team: "shop" } };
    }
    return undefined;
});

const retain: pulumi.ResourceTransformation = ({ props, opts }) => ({ props, opts: { ...opts, retainOnDelete: true } });

new k8s.core.v1.Namespace("shop", {}, { transformations: [retain] });

new k8s.core.v1.ConfigMap("flags", { data: { checkout: "on" } }, {
    transformations: [
        args => args.resource instanceof k8s.core.v1.ConfigMap
            ? { props: { ...args.props, immutable: true }, opts: args.opts }
            : undefined,
    ],
});
