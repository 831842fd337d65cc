"""Seeded edits of CRDs and of manifests. Each changes its argument and says what it did."""

import copy

from values import KEYS, NAMES, ODD, metadata_entry, pick, value_for

INT_OR_STRING = [{"type": "integer"}, {"type": "string"}]
KEYWORDS = {
    "type": ["string", "integer", "number", "boolean", "array", "object", "null", "int", ""],
    "format": [
        "date-time",
        "date",
        "duration",
        "byte",
        "int32",
        "int64",
        "ipv4",
        "cidr",
        "uuid",
        "k8s-short-name",
        "x",
    ],
    "pattern": ["^a+$", "", "(", "(?=a)", "\\p{L}+", "[[:alpha:]]", "a{1001}", "\\Z", "(?i)a", "[a-\\d]", "(?P<n>a)"],
    "nullable": [True, False],
    "enum": [[], ["a"], [1, 2], [None], [{}], [0.5, "a", True]],
    "minimum": [0, 1, 0.5, -1, 1e300],
    "maximum": [0, 10, 0.5, 2**63],
    "exclusiveMinimum": [True, False, 1],
    "exclusiveMaximum": [True, False],
    "multipleOf": [2, 0.5, 1.5, 0, -1],
    "minLength": [0, 1, -1, 100],
    "maxLength": [0, 1, -1, 10**7],
    "minItems": [0, 1, 5],
    "maxItems": [0, 1, -1, 10**6],
    "minProperties": [0, 1],
    "maxProperties": [0, 1],
    "uniqueItems": [True, False],
    "required": [[], ["a"], ["name"], [None]],
    "items": [{}, {"type": "string"}, [], [{"type": "string"}], True, {"type": "string", "const": 1}],
    "properties": [{}, {"a": {}}, {"a": None}, {"a": {"type": "string"}}, {"metadata": {"type": "string"}}],
    "additionalProperties": [True, False, {}, {"type": "string"}, {"type": "string", "default": 1}, "a"],
    "additionalItems": [True, False, {}],
    "anyOf": [[], INT_OR_STRING, INT_OR_STRING[::-1], [{"type": "integer", "enum": []}, {"type": "string"}]],
    "allOf": [[], [{"anyOf": INT_OR_STRING}], [{}, {"anyOf": INT_OR_STRING}], [None]],
    "title": ["", "a"],
    "description": ["", "a"],
    "example": [1, {"a": 1}],
    "externalDocs": [{}, {"url": "a"}, {"link": "a"}],
    "id": ["", "a"],
    "$ref": ["", "#/a"],
    "$schema": ["", "a"],
    "definitions": [{}, {"a": {}}],
    "dependencies": [{}, {"a": ["b"]}],
    "patternProperties": [{}, {"a": {}}],
    "const": [1],
    "Type": ["string"],
    "x-kubernetes-preserve-unknown-fields": [True, True, False],
    "x-kubernetes-embedded-resource": [True, True, False],
    "x-kubernetes-int-or-string": [True, True, False],
    "x-kubernetes-list-type": ["atomic", "set", "map", "granular", ""],
    "x-kubernetes-list-map-keys": [[], ["name"], ["name", "name"], ["type"], ["a"]],
    "x-kubernetes-map-type": ["atomic", "granular", "set", ""],
}
RULES = [
    *["true", "1", "", "self", "self == oldSelf", "self != null", "size(self) < 10", "self > 0", "self == 'a'"],
    *["has(self.FIELD)", "self.FIELD == 'a'", "!has(self.FIELD) || size(self.FIELD) > 0", "self.matches('^a+$')"],
    *["self.all(x, x != '')", "self.all(x, self.exists_one(y, x == y))", "self.startsWith('a')", "self.nothing"],
]
PATHS = ["", ".", "spec", ".spec", ".spec.a", ".status.a", ".metadata.name", ".spec[0]", ".spec.a b", ".kind"]
URLS = [
    *["https://example.com", "HTTPS://example.com/a", "http://example.com", "https://", "example.com", ""],
    *["https://a@example.com", "https://example.com?a", "https://example.com?", "https://example.com#a"],
    *["https://example.com:a", "https://example.com:99999", "https://a b", "https://[::1]:1/a b", "https://a/%zz"],
]


def subschemas(schema, path):
    """Yield every schema at or below `schema`, with its path."""
    if not isinstance(schema, dict):
        return
    yield path, schema
    for key in ("items", "additionalProperties", "not"):
        yield from subschemas(schema.get(key), f"{path}.{key}")
    for key in ("allOf", "anyOf", "oneOf"):
        for branch in schema[key] if isinstance(schema.get(key), list) else []:
            yield from subschemas(branch, f"{path}.{key}")
    for name, child in fields_of(schema).items():
        yield from subschemas(child, f"{path}.{name}")


def fields_of(schema):
    return schema["properties"] if isinstance(schema.get("properties"), dict) else {}


def slots(value, path=""):
    """Yield every (path, container, key) below `value`, leaving out schemas."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    for key in keys:
        yield f"{path}.{key}", value, key
        if key != "openAPIV3Schema":
            yield from slots(value[key], f"{path}.{key}")


def put(container, key, value, path):
    container[key] = value
    return f"{path}: {key} = {value!r:.200}"


def branch_for(random, schema):
    name = random.choice([*fields_of(schema), "a"])
    keyword = random.choice(list(KEYWORDS))
    constraint = {keyword: pick(random, KEYWORDS[keyword])}
    return random.choice([{"required": [name]}, constraint, {"properties": {name: constraint}}, {"items": constraint}])


def mutate_schema(random, crd):
    root = random.choice(crd["spec"]["versions"])["schema"]["openAPIV3Schema"]
    nodes = list(subschemas(root, ""))
    shallow = [node for node in nodes if node[0].count(".") < 2]
    special = [
        node for node in nodes if any(key.startswith(("x-", "max", "default")) or "Of" in key for key in node[1])
    ]
    path, schema = random.choice(random.choice([nodes, nodes, shallow, special or nodes]))
    match random.choice(["set", "set", "set", "remove", "retype", "default", "default", "branch", "rule"]):
        case "remove" if schema:
            keyword = random.choice([key for key in schema if key != "description"] or ["description"])
            del schema[keyword]
            return f"{path}: remove {keyword}"
        case "retype":
            return put(schema, random.choice(list(KEYWORDS)), pick(random, ODD), path)
        case "default":
            return put(schema, "default", value_for(random, schema), path)
        case "branch":
            keyword = random.choice(["allOf", "anyOf", "oneOf", "not"])
            branches = [branch_for(random, schema), branch_for(random, schema)]
            return put(schema, keyword, branches[0] if keyword == "not" else branches, path)
        case "rule":
            rule = random.choice(RULES).replace("FIELD", random.choice([*fields_of(schema), "a"]))
            return put(schema, "x-kubernetes-validations", [{"rule": rule}], path)
    keyword = random.choice(list(KEYWORDS))
    return put(schema, keyword, pick(random, KEYWORDS[keyword]), path)


def conversion(random):
    service = {"name": "a", "namespace": "a"}
    service |= pick(random, [{}, {"name": ""}, {"port": 0}, {"port": 65535}, {"port": 2**31}])
    service |= pick(
        random, [{}, *({"path": path} for path in ["", "/", "//", "a", "ab", "/a/", "/a//b", "/A", "/a.b/c"])]
    )
    client = pick(
        random, [{"url": random.choice(URLS)}, {"service": service}] * 3 + [{}, {"url": URLS[0], "service": service}]
    )
    client |= pick(
        random, [{}, {}, {}, {"caBundle": random.choice(["Cg==", "Cg", "", "C\ng==", "Ch==", "${CA}", [1]])}]
    )
    versions = pick(random, [["v1"], ["v1"], ["v1"], ["v2", "v1beta1"], [], ["v2"], ["v1", "v1"], ["v1", "V2"]])
    webhook = pick(random, [{"clientConfig": client, "conversionReviewVersions": versions}] * 6 + [{}, None])
    return {"strategy": pick(random, ["Webhook"] * 6 + ["None", "", "webhook"]), "webhook": webhook}


def mutate_envelope(random, crd):
    spec = crd["spec"]
    version = random.choice(spec["versions"])
    fields = [path for path, _ in subschemas(version["schema"]["openAPIV3Schema"], "") if path.count(".") < 4]
    path = random.choice(random.choice([PATHS, fields]))
    match random.randrange(12):
        case 0:
            return put(spec, "conversion", conversion(random), "spec")
        case 1:
            return put(crd["metadata"], *metadata_entry(random).popitem(), "metadata")
        case 2:
            key = random.choice(["singular", "kind", "listKind", "shortNames", "categories"])
            name = random.choice([*NAMES, spec["names"]["kind"]])
            return put(spec["names"], key, [name] if key.endswith("s") else name, "names")
        case 3:
            group = random.choice([*KEYS, "a.k8s.io", "k8s.io", "a.kubernetes.io", "a.x-k8s.io"])
            approval = random.choice(["unapproved, for now", "yes", *URLS])
            crd["metadata"] |= {"name": f"{spec['names']['plural']}.{group}"}
            crd["metadata"] |= {"annotations": {"api-approved.kubernetes.io": approval}}
            return put(spec, "group", group, f"approval {approval!r}")
        case 4:
            column = {"name": "A", "type": random.choice(["string", "date", "object"]), "jsonPath": path}
            column |= pick(random, [{}, {}, {"format": "int32"}, {"format": "uuid"}, {"priority": -1}, {"name": ""}])
            return put(version, "additionalPrinterColumns", [column], "version")
        case 5:
            return put(version, "selectableFields", [{"jsonPath": path}] * random.choice([1, 1, 1, 2]), "version")
        case 6:
            scale = {"specReplicasPath": ".spec.a", "statusReplicasPath": ".status.a"}
            scale[random.choice([*scale, "labelSelectorPath"])] = path
            return put(version, "subresources", pick(random, [{"scale": scale}, {"status": {}}, {}]), "version")
        case 7:
            version["deprecated"] = random.random() < 0.8
            warning = random.choice(["a", "", "é" * 128, "é" * 129, "a\n", "a\u00a0", "a\u200b", "a\u2028"])
            return put(version, "deprecationWarning", warning, "version")
        case 8:
            twin = copy.deepcopy(version) | {"name": random.choice([version["name"], "v9", *NAMES[:5]])}
            spec["versions"].append(twin | {"storage": random.random() < 0.2})
            return f"add version {twin['name']!r}"
    # Without these two, kubectl would not know where to send the object.
    where, container, key = random.choice([slot for slot in slots(crd) if slot[0] not in (".kind", ".apiVersion")])
    if random.random() < 0.5:
        del container[key]
        return f"remove {where}"
    return put(container, key, pick(random, ODD), where)


def mutate_crd(random, crd):
    if random.random() < 0.25:
        return mutate_envelope(random, crd)
    return "; ".join(mutate_schema(random, crd) for _ in range(random.choice([1, 1, 2])))


def places(value, schema, path):
    """Yield every (path, container, key, schema) that `value` has, or has room for."""
    if not isinstance(schema, dict):
        return
    if isinstance(value, dict):
        for key in dict.fromkeys([*value, *fields_of(schema)]):
            if path or key not in ("apiVersion", "kind", "metadata"):
                child = fields_of(schema).get(key, schema.get("additionalProperties"))
                yield f"{path}.{key}", value, key, child
                yield from places(value.get(key), child, f"{path}.{key}")
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield f"{path}[{index}]", value, index, schema.get("items")
            yield from places(item, schema.get("items"), f"{path}[{index}]")


def mutate_manifest(random, manifest, root):
    every = list(places(manifest, root, ""))
    present = [place for place in every if isinstance(place[1], list) or place[2] in place[1]]
    action = random.choice(["metadata", "remove", "retype", "null", "grow", "change", "change", "add", "add", "add"])
    if action == "metadata" or not present:
        return put(manifest["metadata"], *metadata_entry(random).popitem(), "metadata")
    path, container, key, schema = random.choice(every if action == "add" else present)
    match action:
        case "remove":
            del container[key]
            return f"remove {path}"
        case "retype" | "null":
            return put(container, key, pick(random, ODD) if action == "retype" else None, path)
        case "grow" if isinstance(container, list):
            container.append(copy.deepcopy(container[key]))
            return f"repeat {path}"
        case "grow":
            return put(container, f"{key}s", pick(random, ODD), path)
    return put(container, key, value_for(random, schema), path)
