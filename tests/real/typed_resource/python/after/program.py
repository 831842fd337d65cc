from typing import Any, cast

import pulumi
import pulumi_kubernetes as k8s
from pulumi_kubernetes.apiextensions import CustomResource
import pulumi_crds as crds

API = "storage.example.com/v1"
size = pulumi.Output.from_input("20Gi")

orders = crds.storage.v1.Database(
    "orders",
    metadata=k8s.meta.v1.ObjectMetaArgs(namespace="shop"),
    spec={
        "engine": "postgres",
        "storage": {"size": size, "class_name": "fast"},
        "backup": {"schedule": "@daily", "volume_claim": "backups"},
        "users": [{"name": name} for name in ("api", "batch")],
        "parameters": {"maxConnections": "200"},
    },
    opts=pulumi.ResourceOptions(protect=True),
)

cache = crds.storage.v1.Database("cache", spec={"engine": "mysql", "storage": {"size": "1Gi"}})

# Keys that are written outside the call keep their wire names.
shared: Any = {"engine": "mysql", "storage": {"size": "5Gi", "className": "slow"}}
reports: crds.storage.v1.Database = crds.storage.v1.Database("reports", spec=shared)

# A kind without a CRD stays as it is.
other = CustomResource("other", "other.example.com/v1", "Thing", {"colour": "red"})

k8s.core.v1.ConfigMap("settings", data={"storageClass": orders.spec.storage.class_name})

claim = orders.spec.backup.volume_claim
users = orders.spec.apply(lambda spec: [user.name for user in spec.users])  # type: ignore
cache_size = cache.spec.storage.size
reporting = reports.spec.apply(lambda spec: spec.storage.get("class_name"))
colour = other.spec["colour"]  # type: ignore
outputs = {"claim": claim, "users": users, "cacheSize": cache_size, "reporting": reporting, "colour": colour}
