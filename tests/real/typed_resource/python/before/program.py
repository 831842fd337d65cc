from typing import Any, cast

import pulumi
import pulumi_kubernetes as k8s
from pulumi_kubernetes.apiextensions import CustomResource

API = "storage.example.com/v1"
size = pulumi.Output.from_input("20Gi")

orders = k8s.apiextensions.CustomResource(
    "orders",
    api_version=API,
    kind="Database",
    metadata=k8s.meta.v1.ObjectMetaArgs(namespace="shop"),
    spec={
        "engine": "postgres",
        "storage": {"size": size, "className": "fast"},
        "backup": {"schedule": "@daily", "volumeClaim": "backups"},
        "users": [{"name": name} for name in ("api", "batch")],
        "parameters": {"maxConnections": "200"},
    },
    opts=pulumi.ResourceOptions(protect=True),
)

cache = CustomResource("cache", API, "Database", {"engine": "mysql", "storage": {"size": "1Gi"}})

# Keys that are written outside the call keep their wire names.
shared: Any = {"engine": "mysql", "storage": {"size": "5Gi", "className": "slow"}}
reports: CustomResource = CustomResource("reports", api_version=API, kind="Database", spec=shared)

# A kind without a CRD stays as it is.
other = CustomResource("other", "other.example.com/v1", "Thing", {"colour": "red"})

k8s.core.v1.ConfigMap("settings", data={"storageClass": cast(Any, orders).spec["storage"]["className"]})

claim = orders.spec["backup"]["volumeClaim"]  # type: ignore[attr-defined]
users = orders.spec.apply(lambda spec: [user["name"] for user in spec["users"]])  # type: ignore
cache_size = cache.spec["storage"]["size"]  # pyright: ignore[reportAttributeAccessIssue]
reporting = reports.spec.apply(lambda spec: spec["storage"].get("className"))  # type: ignore
colour = other.spec["colour"]  # type: ignore
outputs = {"claim": claim, "users": users, "cacheSize": cache_size, "reporting": reporting, "colour": colour}
