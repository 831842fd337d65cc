import { ResourceTransform, ResourceTransformArgs } from "@pulumi/pulumi";

export function label(args: ResourceTransformArgs) {
    if (args.type !== "kubernetes:core/v1:ConfigMap") {
        return undefined;
    }
    args.props.metadata = { ...args.props.metadata, labels: { team: "shop" } };
    return { props: args.props, opts: args.opts };
}

export const ignoring = (...paths: string[]): ResourceTransform =>
    ({ props, opts }) => ({ props, opts: { ...opts, ignoreChanges: paths } });
