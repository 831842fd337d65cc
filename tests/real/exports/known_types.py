#!/usr/bin/env python3
"""Prints assets/kubernetes/types.txt, from the OpenAPI document of a kube-apiserver that it starts on loopback."""

import hashlib
import json
import re
import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1]))
import apiserver

Schema = dict[str, Any]

# What operators embed. All that these hold comes along.
WANTED = {
    "api/v1": "PodTemplateSpec ServiceSpec PersistentVolumeClaimStatus ObjectReference SecretReference Taint",
    "apis/apps/v1": "DeploymentSpec StatefulSetSpec DaemonSetSpec",
    "apis/autoscaling/v2": "HorizontalPodAutoscalerSpec",
    "apis/batch/v1": "JobSpec",
    "apis/networking.k8s.io/v1": "IngressSpec NetworkPolicySpec",
    "apis/policy/v1": "PodDisruptionBudgetSpec",
    "apis/rbac.authorization.k8s.io/v1": "PolicyRule RoleRef Subject",
}
SCALARS = {"Quantity": "int-or-string", "IntOrString": "int-or-string", "Time": "string"}


def type_of(schema: Schema) -> tuple[str, str]:
    """The type as a CRD spells it, and the name of the object in it."""
    if reference := schema.get("allOf", [schema])[0].get("$ref"):
        name = reference.rpartition(".")[2]
        return (SCALARS[name], "-") if name in SCALARS else ("object", name)
    for keyword, form in [("items", "{}[]"), ("additionalProperties", "map<{}>")]:
        if keyword in schema:
            label, inner = type_of(schema[keyword])
            return form.format(label), inner
    return schema["type"], "-"


def digest(description: str) -> str:
    """As in src/export/known.rs. The server adds the values of an enum, which the Go comment lacks."""
    letters = re.sub("[^A-Za-z0-9]", "", description.partition("Possible enum values:")[0]).lower()
    return hashlib.sha256(letters.encode()).hexdigest()[:6] if letters else "-"


def add(name: str, schemas: dict[str, Schema], texts: dict[str, str]) -> None:
    # A CRD keeps at most a few fields of an inner `metadata`, so that is always spelt out.
    if name in texts or name in ("-", "ObjectMeta"):
        return
    [(*_, group, version, _name)] = [key.split(".") for key in schemas if key.endswith(f".{name}")]
    schema = next(schema for key, schema in schemas.items() if key.endswith(f".{name}"))
    group = {"networking": "networking-k8s-io", "rbac": "rbac-authorization-k8s-io"}.get(group, group)
    texts[name] = f"{name} {name.lower()}-{version}-{group}\n"
    for key, field in schema["properties"].items():
        label, inner = type_of(field)
        need = "required" if key in schema.get("required", []) else "optional"
        default = [json.dumps(field["default"])] if isinstance(field.get("default"), str | int) else []
        texts[name] += " ".join(["", key, label, inner, need, digest(field.get("description", "")), *default]) + "\n"
        add(inner, schemas, texts)


def main() -> None:
    texts: dict[str, str] = {}
    with apiserver.running() as server:
        print(f"# The types of kube-apiserver {server.version()} that CRDs embed, each with its anchor in the manual.")
        for path, names in WANTED.items():
            schemas = server.request("GET", f"/openapi/v3/{path}")[1]["components"]["schemas"]
            for name in names.split():
                add(name, schemas, texts)
    print(
        "# A field has its type, the type of the object in it, its need, the digest of its description and its default."
    )
    print("# Printed by `tests/real/exports/known_types.py`.")
    print("".join(text for _, text in sorted(texts.items())), end="")


if __name__ == "__main__":
    main()
