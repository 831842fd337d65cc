import { ResourceTransformation, ResourceTransformationArgs } from "@pulumi/pulumi";

export function label(args: ResourceTransformationArgs) {
    if (args.type !== "kubernetes:core/v1:ConfigMap") {
        return undefined;
    }
    args.props.metadata = { ...args.props.metadata, labels: { team: "shop" } };
    return undefined;
}

export const ignoring = (...paths: string[]): ResourceTransformation =>
    ({ props, opts }) => ({ props, opts: { ...opts, ignoreChanges: paths } });
