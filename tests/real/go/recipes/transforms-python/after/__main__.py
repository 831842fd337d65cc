import pulumi
from pulumi import ResourceOptions, ResourceTransformArgs, ResourceTransformResult
from pulumi_kubernetes.core.v1 import ConfigMap


def add_logo(args: ResourceTransformArgs) -> "pulumi.ResourceTransformResult | None":
    if args.type_ != "kubernetes:core/v1:ConfigMap":
        return
    if args.props.get("binaryData") is None:
        args.props["binaryData"] = {"logo": "AA=="}
    return pulumi.ResourceTransformResult(props=args.props, opts=args.opts)


def ignore_logo(args):
    options = ResourceOptions.merge(args.opts, ResourceOptions(ignore_changes=["binaryData"]))
    return ResourceTransformResult({**args.props, "immutable": True}, options)


pulumi.runtime.register_resource_transform(add_logo)
ConfigMap("settings", data={"fast_mode": "on"})
ConfigMap("flags", binary_data={"a": "AQ=="}, opts=ResourceOptions(transforms=[ignore_logo]))
