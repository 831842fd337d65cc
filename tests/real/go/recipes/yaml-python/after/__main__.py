import pulumi
from pulumi_kubernetes.yaml.v2 import ConfigFile, ConfigGroup

SETTINGS = """
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
"""


def annotate(obj):
    obj["metadata"]["annotations"] = {"owner": "shop"}


def autoscaled(obj, opts):
    if obj["kind"] == "Deployment":
        opts.ignore_changes = ["spec.replicas"]


site = pulumi.ComponentResource("shop:index:Site", "site")

def keep_app_urns(args: pulumi.ResourceTransformArgs):
    """Ties each child to the URN it had before yaml.v2. Remove it once every stack is updated."""
    old_names = {
        "kubernetes:apps/v1:Deployment::jobs/worker": "jobs/worker",
        "kubernetes:apps/v1:Deployment::web": "web",
        "kubernetes:apps/v1:StatefulSet::cache": "cache",
        "kubernetes:core/v1:Service::web": "web",
    }
    metadata = args.props.get("metadata") or {}
    name, namespace = metadata.get("name"), metadata.get("namespace")
    old_name = old_names.get(f"{args.type_}::{namespace}/{name}") or old_names.get(f"{args.type_}::{name}")
    if old_name is None or args.opts.parent is None:
        return None
    parent = args.opts.parent.urn.apply(lambda urn: urn.replace("yaml/v2:ConfigFile", "yaml:ConfigFile"))
    args.opts.aliases = [*(args.opts.aliases or []), pulumi.Alias(name=old_name, parent=parent)]
    return pulumi.ResourceTransformResult(props=args.props, opts=args.opts)


def change_app_objects(args: pulumi.ResourceTransformArgs):
    if not args.custom:
        return None
    annotate(args.props)
    autoscaled(args.props, args.opts)
    return pulumi.ResourceTransformResult(props=args.props, opts=args.opts)


app = ConfigFile("app", file="manifests/app.yaml", opts=pulumi.ResourceOptions(
    parent=site,
    aliases=[pulumi.Alias(type_="kubernetes:yaml:ConfigFile")],
    transforms=[keep_app_urns, change_app_objects],
), resource_prefix="")


def everything(options):
    def keep_all_urns(args: pulumi.ResourceTransformArgs):
        """Ties each child to the URN it had before yaml.v2. Remove it once every stack is updated."""
        old_names = {
            "kubernetes:apps/v1:Deployment::jobs/worker": "blue-jobs/worker",
            "kubernetes:apps/v1:Deployment::web": "blue-web",
            "kubernetes:apps/v1:StatefulSet::cache": "blue-cache",
            "kubernetes:core/v1:Service::web": "blue-web",
            "kubernetes:rbac.authorization.k8s.io/v1:ClusterRole::shop:reader": "blue-shop:reader",
        }
        metadata = args.props.get("metadata") or {}
        name, namespace = metadata.get("name"), metadata.get("namespace")
        old_name = old_names.get(f"{args.type_}::{namespace}/{name}") or old_names.get(f"{args.type_}::{name}")
        if old_name is None or args.opts.parent is None:
            return None
        parent = args.opts.parent.urn.apply(lambda urn: urn.replace("yaml/v2:ConfigGroup", "yaml:ConfigGroup$kubernetes:yaml:ConfigFile"))
        args.opts.aliases = [*(args.opts.aliases or []), pulumi.Alias(name=old_name, parent=parent)]
        return pulumi.ResourceTransformResult(props=args.props, opts=args.opts)

    def keep_all_inline_urns(args: pulumi.ResourceTransformArgs):
        """Ties each child to the URN it had before yaml.v2. Remove it once every stack is updated."""
        old_names = {
            "kubernetes:core/v1:ConfigMap::settings": "blue-settings",
        }
        metadata = args.props.get("metadata") or {}
        name, namespace = metadata.get("name"), metadata.get("namespace")
        old_name = old_names.get(f"{args.type_}::{namespace}/{name}") or old_names.get(f"{args.type_}::{name}")
        if old_name is None or args.opts.parent is None:
            return None
        parent = args.opts.parent.urn.apply(lambda urn: urn.replace("yaml/v2:ConfigGroup", "yaml:ConfigGroup"))
        args.opts.aliases = [*(args.opts.aliases or []), pulumi.Alias(name=old_name, parent=parent)]
        return pulumi.ResourceTransformResult(props=args.props, opts=args.opts)

    # The blue copy.
    return ConfigGroup(
        "all",
        files=["manifests/*.yaml"],
        yaml=SETTINGS,
        resource_prefix="blue",
        opts=pulumi.ResourceOptions.merge(options, pulumi.ResourceOptions(
            aliases=[pulumi.Alias(type_="kubernetes:yaml:ConfigGroup", name="blue-" + "all")],
            transforms=[keep_all_urns, keep_all_inline_urns],
        )),
    )


everything(None)
