"""Updates at random, and the server's verdicts on them. An old object may break the schema that judges its update."""

import copy
import json
import time
from dataclasses import dataclass

from apiserver import CRDS, DRY_RUN, Verdict, collection_of
from invented import crd_with, invent_schema, manifest_with
from mutations import mutate_manifest
from values import ODD, pick, value_for

RULES = [
    {"rule": "self == oldSelf"},
    {"rule": "self != oldSelf"},
    {"rule": "self >= oldSelf"},
    {"rule": "size(self) >= size(oldSelf)"},
    {"rule": "has(self.a) == has(oldSelf.a)"},
    {"rule": "oldSelf.hasValue()", "optionalOldSelf": True},
    {"rule": "!oldSelf.hasValue() || oldSelf.value() == self", "optionalOldSelf": True},
    {"rule": "self != self"},
    {"rule": "size(self) < 2"},
    {"rule": "has(self.a)"},
]
ANYTHING = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}


@dataclass
class Update:
    crd: dict
    own_crd: dict
    """As much of `crd` as the object needs."""
    old: dict
    new: dict
    story: str


def mutated(random, manifest, schema):
    """Return a copy with one change outside its identity, and the change in words."""
    for _ in range(20):
        changed = copy.deepcopy(manifest)
        story = mutate_manifest(random, changed, schema)
        if all(changed.get(key) == manifest[key] for key in ("apiVersion", "kind", "metadata")):
            return changed, story
    return manifest, "nothing"


def published_updates(random, pairs, count):
    # Each CRD takes the server seconds to install and to change.
    names = sorted({crd["metadata"]["name"] for crd, _, _ in pairs})
    names = random.sample(names, min(len(names), 1 + count // 50))
    pairs = [pair for pair in pairs if pair[0]["metadata"]["name"] in names]
    for number in range(count):
        crd, manifest, schema = random.choice(pairs)
        crd["spec"].pop("conversion", None)
        # An old object passes through the stored version, so only one is kept.
        version = next(it for it in crd["spec"]["versions"] if manifest["apiVersion"].endswith("/" + it["name"]))
        crd = crd | {"spec": crd["spec"] | {"versions": [version | {"storage": True}]}}
        old, stories = manifest | {"metadata": {"name": f"a{number}"}}, []
        for _ in range(random.randrange(3)):
            old, story = mutated(random, old, schema)
            stories.append(story)
        new, story = mutated(random, old, schema)
        yield Update(crd, crd, old, new, f"{old['kind']} had {stories}, then {story}")


def with_rules(random, schema, accepts):
    inner = schema.get("items") or schema.get("additionalProperties") or schema.get("properties", {}).get("a")
    for place in filter(None, [schema, schema, inner, inner]):
        if isinstance(place, dict) and "x-kubernetes-validations" not in place:
            place["x-kubernetes-validations"] = [random.choice(RULES)]
            if not accepts(schema):
                del place["x-kubernetes-validations"]
    return schema


def invented_updates(random, server, count):
    def accepts(schema):
        return server.judge_crd(crd_with("updated", {"a": schema})).accepted

    def holder(inner):
        item = {"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}, "a": inner}}
        keyed = {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]}
        items = {"type": "array", "maxItems": 3, "items": item}
        holders = [item, items, items | keyed, {"type": "object", "maxProperties": 3, "additionalProperties": item}]
        return next((each for each in [random.choice(holders)] if accepts(each)), item)

    def fill(schema, items):
        if "items" in schema:
            return items
        return {item["name"]: item for item in items} if "additionalProperties" in schema else items[0]

    def value(inner):
        return value_for(random, inner) if random.random() < 0.9 else pick(random, ODD)

    def item(inner, name):
        return {"name": name} | ({"a": value(inner)} if random.random() < 0.9 else {})

    inners = [with_rules(random, invent_schema(random, accepts, 1), accepts) for _ in range(count // 15 + 1)]
    fields = {f"f{number}": holder(inner) for number, inner in enumerate(inners)}
    # One CRD for a few schemas, as their rules share a budget.
    names = list(fields)
    crds = [
        crd_with(f"updated{start}", {name: fields[name] for name in names[start : start + 8]})
        for start in range(0, len(names), 8)
    ]
    for number in range(count):
        index = random.randrange(len(names))
        name, inner, crd = names[index], inners[index], crds[index // 8]
        before = [item(inner, random.choice("pqrstu")) for _ in range(random.choice([1, 2, 2, 3, 4]))]
        after = [each if random.random() < 0.7 else item(inner, each["name"]) for each in before]
        after = random.choice([after, after, after[::-1], [*after, item(inner, "v")], after[1:] or after])
        old, new = (manifest_with(crd, {name: fill(fields[name], items)}) for items in (before, after))
        old["metadata"] = new["metadata"] = {"name": f"a{number}"}
        own = crd_with(crd["spec"]["group"].partition(".")[0], {name: fields[name]})
        yield Update(crd, own, old, new, json.dumps([fields[name], old["spec"], new["spec"]]))


def judge_updates(server, updates):
    """Store the old objects under a CRD that takes anything, change the CRD, and try each update."""
    by_crd = {}
    for update in updates:
        by_crd.setdefault((update.crd["metadata"]["name"], update.old["apiVersion"]), []).append(update)
    for (name, api_version), own in by_crd.items():
        crd, version = own[0].crd, api_version.partition("/")[2]
        loose = {"name": version, "served": True, "storage": True, "schema": {"openAPIV3Schema": ANYTHING}}
        collection = collection_of(crd, version)
        with server.installed(crd | {"spec": crd["spec"] | {"versions": [loose]}}):
            revisions = [server.request("POST", collection, each.old)[1]["metadata"]["resourceVersion"] for each in own]
            replace_crd(server, name, crd["spec"])
            probe = own[0].old | {"metadata": {"name": "probe"}, "unknownToAll": 1}
            deadline = time.monotonic() + 10
            while server.dry_run(collection, probe).accepted and time.monotonic() < deadline:
                time.sleep(0.1)
            for update, revision in zip(own, revisions, strict=True):
                metadata = update.new["metadata"] | {"resourceVersion": revision}
                address = f"{collection}/{metadata['name']}{DRY_RUN}"
                status, reply = server.request("PUT", address, update.new | {"metadata": metadata})
                if status not in (200, 400, 422, 500):
                    raise RuntimeError(f"no verdict from {address}: {status} {reply.get('message')}")
                yield update, Verdict(status == 200, reply.get("message", "") if status != 200 else "", reply)


def replace_crd(server, name, spec):
    status, reply = 409, {}
    while status == 409:
        stored = server.request("GET", f"{CRDS}/{name}")[1]
        status, reply = server.request("PUT", f"{CRDS}/{name}", stored | {"spec": spec})
    if status != 200:
        raise RuntimeError(f"cannot change the CRD: {reply.get('message')}")
