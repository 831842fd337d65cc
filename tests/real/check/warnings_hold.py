#!/usr/bin/env python3
"""Show that each warning is true: the real server takes the CRD, and then does what the warning says."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
import apiserver
from invented import crd_with, manifest_with

STRINGS = {"type": "array", "items": {"type": "string"}}
# A rule, a field's schema, and a value that its author would expect to pass.
REFUSED = [
    ("required-undeclared", {"type": "object", "required": ["a"]}, {"a": 1}),
    ("impossible-bounds", {"type": "integer", "minimum": 2, "maximum": 1}, 1),
    ("impossible-bounds", {"type": "integer", "maximum": 2**63 - 1}, 1),
    ("impossible-bounds", {"type": "number", "multipleOf": 0.5}, 2),
    ("impossible-bounds", {"type": "string", "minLength": 2, "maxLength": 1}, "a"),
    ("impossible-enum", {"type": "string", "enum": [1]}, 1),
    ("impossible-enum", {"type": "string", "enum": ["ab"], "maxLength": 1}, "ab"),
    ("unchecked-default", {"type": "object", "additionalProperties": {"type": "string", "default": 1}}, {"a": None}),
    ("unchecked-default", {"type": "array", "items": {"x-kubernetes-int-or-string": True, "default": True}}, [None]),
    (
        "unchecked-default",
        {"type": "array", "items": STRINGS | {"x-kubernetes-list-type": "set", "default": ["a"] * 2}},
        [None],
    ),
]
# The same, with a value that its author would expect to fail.
ACCEPTED = [
    ("ignored-keyword", {"type": "array", "items": {"type": "string", "maxlength": 1}}, ["ab"]),
    ("unknown-format", {"type": "string", "format": "dateTime"}, "a"),
]


def warnings_for(program, file, crd):
    file.write_text(json.dumps(crd))
    run = subprocess.run([program, "check", file, "--format", "json"], capture_output=True, check=True)
    return [diagnostic["rule"] for diagnostic in json.loads(run.stdout)["diagnostics"]]


def check_values(program, server, file):
    cases = [(*case, False) for case in REFUSED] + [(*case, True) for case in ACCEPTED]
    crd = crd_with("warnings", {f"f{number}": case[1] for number, case in enumerate(cases)})
    with server.installed(crd):
        for number, (rule, schema, value, accepted) in enumerate(cases):
            assert warnings_for(program, file, crd_with("warnings", {"a": schema})) == [rule], schema
            verdict = server.judge_resource(crd, manifest_with(crd, {f"f{number}": value}))
            assert verdict.accepted == accepted, (schema, verdict.message)
    return len(cases)


def check_apply_limit(program, server, file):
    """The warning must begin at the very byte at which `kubectl apply` fails."""

    def is_warned_of(length):
        description = 'é<"\n' * 1000 + "x" * length
        return (
            warnings_for(program, file, crd_with("limit", {"a": {"type": "string", "description": description}})) != []
        )

    def is_applied():
        options = [
            "--kubeconfig",
            server.kubeconfig,
            "--cache-dir",
            file.parent,
            "--validate=false",
            "--dry-run=server",
        ]
        run = subprocess.run([apiserver.install() / "kubectl", "apply", *options, "-f", file], capture_output=True)
        assert run.returncode == 0 or b"Too long" in run.stderr, run.stderr
        return run.returncode == 0

    fits, too_long = 0, 2**18
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        fits, too_long = (fits, middle) if is_warned_of(middle) else (middle, too_long)
    assert not is_warned_of(fits) and is_applied()
    assert is_warned_of(too_long) and not is_applied()


def main(program):
    with tempfile.TemporaryDirectory() as scratch, apiserver.running() as server:
        file = Path(scratch) / "crd.json"
        count = check_values(program, server, file)
        check_apply_limit(program, server, file)
    print(f"{count} warnings and the limit of kubectl apply hold on the server")


if __name__ == "__main__":
    main(*sys.argv[1:])
