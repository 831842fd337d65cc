#!/usr/bin/env python3
"""versions.py BIN: put one case of each difference between versions to the server, and compare the verdicts."""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
import apiserver
from differential import Comparison
from invented import crd_with, manifest_with

FIELDS = {
    "namespace": {"type": "integer"},
    "text": {"type": "string", "maxLength": 20},
    "list": {"type": "array", "maxItems": 5, "items": {"type": "integer"}},
    "either": {"type": "array", "maxItems": 999, "items": {"x-kubernetes-int-or-string": True, "maxLength": 9}},
}
RULES = [
    "isIP(self.text)",
    "cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16')",
    "format.dns1123Label().validate(self.text).hasValue()",
    "self.namespace == 1",
    "quantity('1') == quantity('1')",
    "self.list.all(i, x, x > i)",
    "self.list.first().hasValue()",
    "[optional.of(1)].unwrapOpt() == [1]",
    "self.?__namespace__ == oldSelf.?__namespace__",
    "isSemver(self.text)",
    "self.either.all(x, x.contains('a'))",
    "self.list.distinct().sort() == self.list",
    "self.list.includes(1)",
]
VALUES = [
    ({"type": "string", "format": "k8s-short-name"}, "A"),
    ({"type": "string", "format": "k8s-short-name", "default": "A"}, "a"),
    ({"type": "integer", "format": "int32"}, 3_000_000_000),
]


def cases():
    for rule in RULES:
        schema = {"type": "object", "properties": FIELDS, "x-kubernetes-validations": [{"rule": rule}]}
        yield rule, crd_with("versions", {"a": schema}), {"namespace": 1, "text": "::1", "list": [1]}
    for schema, value in VALUES:
        yield schema, crd_with("versions", {"a": schema}), value
    crd = crd_with("versions", {"a": {"type": "string"}})
    crd["spec"]["versions"][0]["selectableFields"] = [{"jsonPath": ".spec.absent"}]
    yield "selectableFields", crd, "a"


def main():
    with tempfile.TemporaryDirectory() as scratch, apiserver.running() as server:
        comparison = Comparison(sys.argv[1], Path(scratch), server.version())
        for story, crd, value in cases():
            verdict = server.judge_crd(crd)
            comparison.compare("crd", story, crd, verdict, ["check"])
            if verdict.accepted:
                manifest, command = (
                    manifest_with(crd, {"a": value}),
                    ["validate", "--schema", comparison.save("s", crd)],
                )
                with server.installed(crd):
                    comparison.compare("manifest", story, manifest, server.judge_resource(crd, manifest), command)
    counts = comparison.counts
    total = counts["accepted"] + counts["rejected"]
    print(f"{counts['agree']}/{total} agree with {comparison.version}")
    return counts["agree"] < total


if __name__ == "__main__":
    sys.exit(main())
