#!/usr/bin/env python3
"""Compare `validate` with a real API server on built-in kinds: required fields, names, base64, and what can be stored.

The server lists every fault of an object, so an object need not be valid apart from the field in question.
With --record, print assets/kubernetes/enforced.txt as this server has it.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1]))
import apiserver
from apiserver import Json, Server

NAMES = ["a", "a.b", "1a", "A", "a_b", "a:B", "a-", "a%b", "", "a." * 126 + "a", "a." * 127 + "a"]
NAMES += ["a" * length for length in (52, 53, 63, 64)]
PREFIXES = ["a-", "A_", "a.", "1-", "a" * 47, "a" * 48, "a" * 60 + "-", "a" * 70]
BYTES = ["", "YQ==", "YQ", "Zmxv\ndXI=\n", "Zmxv\r\ndXI=", "Zmxv dXI=", "YR==", "YQ==YQ==", "-_-_", [1, 255], [256], 1]
# Their names are made of their other fields, must be absent, or are judged only once all else is valid.
NAMED_OTHERWISE = {"APIService", "IPAddress", "CertificateSigningRequest"}
NAMED_OTHERWISE |= {"LocalSubjectAccessReview", "SelfSubjectAccessReview", "SubjectAccessReview"}
UNJUDGED = ("metadata", "status")


@dataclass
class Kind:
    collection: str
    head: Json
    schema: Json


@dataclass
class Place:
    """An object somewhere in a kind. `wrap` makes a whole resource around a value for it."""

    definition: str
    schema: Json
    path: str
    wrap: Callable[[Any], Json]


class Api:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.document = server.request("GET", "/openapi/v2")[1]
        # Admission refuses a Pod without it, and no controller runs here.
        server.request("POST", "/api/v1/namespaces/default/serviceaccounts", {"metadata": {"name": "default"}})

    def kinds(self) -> Iterator[Kind]:
        for path, methods in self.document["paths"].items():
            if "post" not in methods or "{name}" in path or path == apiserver.CRDS:
                continue
            kind = methods["post"]["x-kubernetes-group-version-kind"]
            head = {"apiVersion": f"{kind['group']}/{kind['version']}".lstrip("/"), "kind": kind["kind"]}
            body = next(each for each in methods["post"]["parameters"] if each.get("in") == "body")
            if body["schema"]["$ref"].startswith("#/definitions/io.k8s."):
                yield Kind(path.replace("{namespace}", "default"), head | {"metadata": {"name": "a"}}, body["schema"])

    def resolved(self, schema: Json) -> tuple[str, Json]:
        name = schema.get("$ref", "").rpartition("/")[2]
        return name, self.document["definitions"].get(name, schema)

    def sample(self, schema: Json, with_optional: bool = False) -> Any:
        name, schema = self.resolved(schema)
        if schema["type"] == "array":
            return [self.sample(schema["items"])]
        if schema["type"] == "object":
            fields = schema.get("properties", {})
            names = fields if with_optional else schema.get("required", [])
            return {name: self.sample(fields[name]) for name in names if name not in UNJUDGED}
        by_format = {"date-time": "2024-05-01T12:00:00.000000Z", "byte": "YQ=="}
        by_type = {"string": "1" if name.endswith("Quantity") else "a", "integer": 1, "number": 1, "boolean": True}
        return schema.get("enum", [by_format.get(schema.get("format", ""), by_type[schema["type"]])])[0]

    def places(self, schema: Json, wrap: Callable[[Any], Json], path: str = "") -> Iterator[Place]:
        name, schema = self.resolved(schema)
        if schema["type"] == "array":
            yield from self.places(schema["items"], lambda value: wrap([value]), f"{path}[0]")
        elif "properties" in schema:
            yield Place(name, schema, path, wrap)
            for key in schema["properties"].keys() - set(UNJUDGED):

                def wrap_field(value: Any, key: str = key) -> Json:
                    return wrap(self.sample(schema) | {key: value})

                yield from self.places(schema["properties"][key], wrap_field, f"{path}.{key}".lstrip("."))

    def required(self) -> Iterator[tuple[Kind, Place, str]]:
        for kind in self.kinds():
            for place in self.places(kind.schema, kind.head.__or__):
                yield from ((kind, place, key) for key in place.schema.get("required", []) if key not in UNJUDGED)

    def causes(self, kind: Kind, resource: Json) -> set[tuple[str, str]] | None:
        """The faults that validation found, as field and reason; None if the request did not get that far."""
        status, reply = self.server.request("POST", kind.collection + apiserver.DRY_RUN, resource)
        if status == 422:
            return {(cause.get("field", ""), cause.get("reason", "")) for cause in reply["details"]["causes"]}
        return set() if status == 201 else None

    def refuses_without(self, kind: Kind, place: Place, key: str, siblings: Json) -> bool | None:
        siblings = without(siblings, key)
        causes = self.causes(kind, place.wrap(siblings))
        if causes is None:
            return None
        path = f"{place.path}.{key}".lstrip(".")
        if any(is_within(at, path) or (why == "FieldValueForbidden" and is_within(path, at)) for at, why in causes):
            return True
        # Some faults are reported at another path than the field's.
        with_it = self.causes(kind, place.wrap(siblings | {key: self.sample(place.schema["properties"][key])}))
        return None if with_it is None else bool(causes - with_it)


def without(fields: Json, key: str) -> Json:
    return {name: value for name, value in fields.items() if name != key}


def is_within(path: str, outer: str) -> bool:
    return path == outer or path.startswith((f"{outer}.", f"{outer}["))


def record(api: Api) -> None:
    verdicts: dict[tuple[str, str], set[bool | None]] = defaultdict(set)
    for kind, place, key in api.required():
        owner = place.definition if place.path else f"{kind.head['apiVersion']}/{kind.head['kind']}"
        for siblings in ({}, api.sample(place.schema), api.sample(place.schema, with_optional=True)):
            verdicts[owner, key].add(api.refuses_without(kind, place, key, siblings))
    enforced = defaultdict(list)
    for (owner, key), found in sorted(verdicts.items()):
        if found - {None} == {True}:
            enforced[owner].append(key)
    print(
        f"# Of the fields that OpenAPI calls required, those that kube-apiserver {api.server.version()} always asks for."
    )
    print("# Printed by `tests/real/check/built_in.py BIN --record`.")
    for owner, keys in enforced.items():
        print(owner, *keys)


def findings(program: str, arguments: list[str], resources: list[Json]) -> list[list[Json]]:
    """The program's findings on each resource."""
    text = "".join(f"--- {json.dumps(resource)}\n" for resource in resources)
    run = subprocess.run([program, *arguments, "-", "--format", "json"], input=text, capture_output=True, text=True)
    found: list[list[Json]] = [[] for _ in resources]
    for finding in json.loads(run.stdout)["diagnostics"]:
        found[finding["line"] - 1].append(finding)
    return found


def errors_at(found: list[Json], path: str) -> bool:
    return any(each["level"] == "error" and is_within(each["field"], path) for each in found)


Judge = Callable[[list[Json]], list[list[Json]]]
Outcomes = Iterator[tuple[str, bool]]


def compare_required(api: Api, judge: Judge) -> Outcomes:
    """A missing field always gets a finding, and an error only if the server refuses the object for it."""
    cases = list(api.required())
    resources = [place.wrap(without(api.sample(place.schema), key)) for _, place, key in cases]
    for (kind, place, key), found in zip(cases, judge(resources), strict=True):
        path = f"{place.path}.{key}".lstrip(".")
        levels = {each["level"] for each in found if each["field"] == path}
        is_false = "error" in levels and api.refuses_without(kind, place, key, api.sample(place.schema)) is False
        yield f"{kind.head['kind']} without {path}: {levels}", bool(levels) and not is_false


def compare_names(api: Api, judge: Judge) -> Outcomes:
    variants = [{"name": name} for name in NAMES] + [{"generateName": prefix} for prefix in PREFIXES]
    kinds = [kind for kind in api.kinds() if kind.head["kind"] not in NAMED_OTHERWISE]
    cases = [(kind, api.sample(kind.schema) | kind.head | {"metadata": each}) for kind in kinds for each in variants]
    cases += [
        (kind, kind.head | {"metadata": {"name": "a", "namespace": "A"}})
        for kind in kinds
        if "/default/" not in kind.collection
    ]
    for (kind, resource), found in zip(cases, judge([resource for _, resource in cases]), strict=True):
        if (causes := api.causes(kind, resource)) is not None:
            # A Job's name becomes a label of its Pods.
            as_label = ("spec.template.labels", "FieldValueInvalid") in causes and kind.head["kind"] == "Job"
            theirs = as_label or any(is_within(at, "metadata") for at, _ in causes)
            yield (
                f"{kind.head['kind']} {resource['metadata']}: refused {theirs}",
                errors_at(found, "metadata") == theirs,
            )


def compare_bytes(api: Api, judge: Judge) -> Outcomes:
    secrets = [{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "data": {"a": each}} for each in BYTES]
    for secret, found in zip(secrets, judge(secrets), strict=True):
        accepted = api.server.dry_run("/api/v1/namespaces/default/secrets", secret).accepted
        yield f"{secret['data']}: accepted {accepted}", errors_at(found, "data") != accepted


def large_crd(sizes: list[int]) -> Json:
    schemas = [{"openAPIV3Schema": {"type": "object", "description": "a" * size}} for size in sizes]
    versions = [
        {"name": f"v{number}", "served": True, "storage": number == 1, "schema": schema}
        for number, schema in enumerate(schemas, 1)
    ]
    names = {"kind": "Well", "plural": "wells"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "wells.large.example.com"},
        "spec": {"group": "large.example.com", "scope": "Cluster", "names": names, "versions": versions},
    }


def compare_storing(server: Server, program: str) -> Outcomes:
    """A dry run does not reach the store, so these are created."""
    for sizes in ([1_570_000], [1_573_000], [900_000, 900_000], [900_000, 900_001]):
        crd = large_crd(sizes)
        stored = server.request("POST", apiserver.CRDS, crd)[0] == 201
        address = f"{apiserver.CRDS}/{crd['metadata']['name']}"
        server.request("DELETE", address)
        server.wait_for(address, 404)
        rules = {each["rule"] for each in findings(program, ["check"], [crd])[0]}
        yield f"schemas of {sizes} bytes: stored {stored}", ("too-large-to-store" in rules) != stored


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", metavar="BIN")
    parser.add_argument("--record", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, apiserver.running() as server:
        api = Api(server)
        if options.record:
            record(api)
            return False
        document = Path(folder) / "openapi.json"
        document.write_text(json.dumps(api.document))

        def judge(resources: list[Json]) -> list[list[Json]]:
            return findings(options.program, ["validate", "--schema", str(document)], resources)

        topics = {
            "required fields": compare_required(api, judge),
            "names": compare_names(api, judge),
            "base64": compare_bytes(api, judge),
            "storing": compare_storing(server, options.program),
        }
        has_failed = False
        for topic, outcomes in topics.items():
            results = list(outcomes)
            wrong = [case for case, agrees in results if not agrees]
            print(f"{topic}: {len(results) - len(wrong)}/{len(results)} agree", *wrong, sep="\n  ")
            has_failed |= bool(wrong) or not results
    return has_failed


if __name__ == "__main__":
    sys.exit(main())
