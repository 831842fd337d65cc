import pulumi
from pulumi_kubernetes.yaml import ConfigFile, ConfigGroup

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

app = ConfigFile("app", "manifests/app.yaml", pulumi.ResourceOptions(parent=site), [annotate, autoscaled])


def everything(options):
    # The blue copy.
    return ConfigGroup(
        "all",
        files=["manifests/*.yaml"],
        yaml=[SETTINGS],
        resource_prefix="blue",
        opts=options,
    )


everything(None)
