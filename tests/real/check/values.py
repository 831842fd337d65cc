"""Values for a schema, chosen to sit on and around the edges of what it allows."""

import copy

SCALARS = [
    None,
    True,
    False,
    0,
    1,
    -1,
    7,
    2**31,
    2**53 + 1,
    2**63,
    0.5,
    -2.25,
    1e300,
    "",
    "a",
    "1",
    "é",
    "A b",
    "x" * 300,
]
ODD = [*SCALARS, [], [None], ["a"], ["a", "a"], [1], [{}], {}, {"a": "b"}, {"a": None}, {"a": {"b": 1}}]
STRINGS = [
    *["", "a", "abc", "ABC", "a-b", "a.b", "a_b", "a/b", "-a", "é", "a b", "*", "/", "1", "10%", "100Mi", "1.5"],
    *["5s", "1h30m", "3 weeks", "2024-02-29", "2023-02-29", "2024-01-02T03:04:05Z", "2024-01-02 03:04:05"],
    *["10.0.0.1", "10.0.0.0/8", "::1", "010.0.0.1", "example.com", "*.example.com", "https://example.com/a"],
    *["YQ==", "YQ", "me@example.com", "123e4567-e89b-42d3-a456-426614174000", "x" * 64, "x" * 254],
]
NAMES = [
    "",
    "a",
    "A",
    "a-b",
    "a.b",
    "a_b",
    "a/b",
    "a%b",
    "-a",
    "a-",
    "1a",
    ".",
    "..",
    "é",
    "x" * 63,
    "x" * 64,
    "x" * 254,
]
KEYS = [*NAMES, "example.com/a", "Example.com/a", "example.com/", "/a", "a/b/c", "example.com/" + "x" * 64]


def pick(random, choices):
    return copy.deepcopy(random.choice(choices))


def size_near(random, schema, noun):
    bounds = [schema[key] for key in (f"min{noun}", f"max{noun}") if isinstance(schema.get(key), int)]
    sizes = [bound + step for bound in bounds for step in (-1, 0, 1) if 0 <= bound + step <= 300]
    return random.choice(sizes) if sizes and random.random() < 0.4 else None


def number_for(random, schema):
    bounds = [schema[key] for key in ("minimum", "maximum", "multipleOf") if isinstance(schema.get(key), int | float)]
    number = random.choice([0, 1, 3, 80, 2**31, *bounds, *bounds]) + random.choice([0, 0, 0, 1, -1, 0.5])
    # kubectl sends a whole float without its fraction.
    return int(number) if abs(number) < 1e20 and number == int(number) else number


def object_for(random, schema, depth):
    properties = schema.get("properties") if isinstance(schema.get("properties"), dict) else {}
    required = schema.get("required") if isinstance(schema.get("required"), list) else []
    share = min(0.5, 2 / (len(properties) + 1)) if depth < 3 else 0
    names = [name for name in properties if random.random() < (0.95 if name in required else share)]
    value = {name: value_for(random, properties[name], depth + 1) for name in names}
    if "additionalProperties" in schema:
        count = size_near(random, schema, "Properties") or random.randrange(3)
        value |= {f"k{n}": value_for(random, schema["additionalProperties"], depth + 2) for n in range(count)}
    if schema.get("x-kubernetes-embedded-resource"):
        value |= {
            "apiVersion": pick(random, ["v1", "v1", "a/v1", "a/b/c", ""]),
            "kind": pick(random, ["Pod", "Pod", "a_b"]),
        }
        value["metadata"] = metadata_entry(random) if random.random() < 0.5 else {}
    return value


def value_for(random, schema, depth=0):
    """Return a value that is often right for `schema`, and otherwise nearly right."""
    if not isinstance(schema, dict) or random.random() < 0.04:
        return pick(random, ODD)
    if isinstance(schema.get("enum"), list) and schema["enum"] and random.random() < 0.85:
        return pick(random, schema["enum"])
    if schema.get("x-kubernetes-int-or-string"):
        return pick(random, [1, -1, "1", "10%", "100Mi", "abc", 0.5, True])
    match schema.get("type"):
        case "string":
            size = size_near(random, schema, "Length")
            return pick(random, STRINGS) if size is None else random.choice("aé") * size
        case "integer" | "number":
            return number_for(random, schema)
        case "boolean":
            return random.random() < 0.5
        case "array":
            count = size_near(random, schema, "Items") if depth < 2 else None
            count = random.randrange(3) if count is None else count
            return [value_for(random, schema.get("items"), depth + 2) for _ in range(count)]
        case "object":
            return object_for(random, schema, depth)
    return pick(random, ODD)


def metadata_entry(random):
    """Return one field of `metadata`."""
    owner = {"apiVersion": "v1", "kind": "Pod", "name": "a", "uid": "1", "controller": True}
    choices = {
        "name": NAMES,
        "generateName": NAMES,
        "labels": [{pick(random, KEYS): "a"}, {"a": pick(random, NAMES)}, {"a": pick(random, SCALARS)}, []],
        "annotations": [{pick(random, KEYS): "a"}, {"a": pick(random, SCALARS)}, {"a": "x" * 262144}],
        "finalizers": [[pick(random, KEYS)], ["orphan", "foregroundDeletion"], "a"],
        "ownerReferences": [
            [owner],
            [owner, owner],
            [owner, owner | {"uid": "2"}],
            [owner | {random.choice([*owner, "extra"]): pick(random, ["", "Event", "a/b/c", None, 1])}],
        ],
        "creationTimestamp": [None, "", "2024-01-02T03:04:05Z", "2024-01-02T03:04:05.5+01:00", "2024-01-02", 1],
        "generation": [1, -1, "1", 0.5],
        "uid": ["1", 1],
        "resourceVersion": ["", "0", "12", "a", 1],
        "managedFields": [[], [{"manager": "a", "operation": "Other"}], [{"owner": "a"}]],
        "title": ["a", None],
    }
    name = random.choice(list(choices))
    return {name: pick(random, choices[name])}
