import pulumi
from pulumi import ResourceOptions, ResourceTransformationArgs, ResourceTransformationResult
from pulumi_kubernetes.core.v1 import ConfigMap


def add_logo(args: ResourceTransformationArgs) -> None:
    if args.type_ != "kubernetes:core/v1:ConfigMap":
        return
    if args.props["binary_data"] is None:
        args.props["binary_data"] = {"logo": "AA=="}


def ignore_logo(args):
    options = ResourceOptions.merge(args.opts, ResourceOptions(ignore_changes=["binary_data"]))
    return ResourceTransformationResult({**args.props, "immutable": True}, options)


pulumi.runtime.register_stack_transformation(add_logo)
ConfigMap("settings", data={"fast_mode": "on"})
ConfigMap("flags", binary_data={"a": "AQ=="}, opts=ResourceOptions(transformations=[ignore_logo]))
