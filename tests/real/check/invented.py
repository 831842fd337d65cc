"""CRDs made up for a test. Published ones use few keywords, and seldom two at once."""

from mutations import KEYWORDS, branch_for
from values import pick, value_for

STRING = {"type": "string"}
PAIR = {"type": "object", "properties": {"name": STRING, "a": {"type": "integer"}}}
SHAPES = [
    *({"type": name} for name in ("string", "string", "integer", "number", "number", "boolean")),
    {"x-kubernetes-int-or-string": True},
    {"x-kubernetes-preserve-unknown-fields": True},
    PAIR,
    PAIR | {"x-kubernetes-preserve-unknown-fields": True},
    PAIR | {"x-kubernetes-embedded-resource": True},
]
WITHOUT_EFFECT = ("id", "$ref", "$schema", "title", "description", "example", "externalDocs", "const", "Type", "type")


def crd_with(group, fields):
    schema = {"type": "object", "properties": {"spec": {"type": "object", "properties": fields}}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"things.{group}.example.com"},
        "spec": {
            "group": f"{group}.example.com",
            "scope": "Namespaced",
            "names": {"kind": "Thing", "plural": "things"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}],
        },
    }


def manifest_with(crd, spec):
    return {"apiVersion": f"{crd['spec']['group']}/v1", "kind": "Thing", "metadata": {"name": "a"}, "spec": spec}


def invent_schema(random, accepts, depth=0):
    """Return a schema with several keywords, keeping each only if the server `accepts` it."""
    schema = pick(random, SHAPES)
    if depth < 2 and random.random() < 0.4:
        inner = invent_schema(random, accepts, depth + 1)
        wrappers = [{"items": inner}, {"items": inner}, {"additionalProperties": inner}, {"properties": {"a": inner}}]
        wrapper = random.choice(wrappers)
        schema = {"type": "array" if "items" in wrapper else "object"} | wrapper
    for _ in range(5):
        keyword = random.choice([keyword for keyword in KEYWORDS if keyword not in WITHOUT_EFFECT])
        addition = random.choice(
            [
                *[{keyword: pick(random, KEYWORDS[keyword])}] * 6,
                {"default": value_for(random, schema)},
                {random.choice(["allOf", "anyOf", "oneOf"]): [branch_for(random, schema), branch_for(random, schema)]},
            ]
        )
        if accepts(schema | addition):
            schema |= addition
    return schema
