#!/usr/bin/env python3
"""Hold `--format sarif` to the SARIF 2.1.0 schema: sarif.py BIN SCHEMA CONFORMANCE."""

import json
import subprocess
import sys
from pathlib import Path

import jsonschema


def main(program, schema, cases):
    validator = jsonschema.Draft7Validator(
        json.loads(Path(schema).read_text()), format_checker=jsonschema.FormatChecker()
    )
    runs = [
        (["check", "crd"], 1),
        (["validate", "--schema", "cr/cel", "cr"], 1),
        (["check", f"{Path(cases).resolve()}/cr/cel/crd.yaml"], 0),
    ]
    for arguments, code in runs:
        run = subprocess.run([Path(program).resolve(), *arguments, "--format", "sarif"], cwd=cases, capture_output=True)
        assert run.returncode == code, run.stderr
        log = json.loads(run.stdout)
        validator.validate(log)
        results, rules = log["runs"][0]["results"], log["runs"][0]["tool"]["driver"]["rules"]
        assert len(results) >= code and all(rules[each["ruleIndex"]]["id"] == each["ruleId"] for each in results)
        print(f"valid SARIF with {len(results)} results of {len(rules)} rules")


if __name__ == "__main__":
    main(*sys.argv[1:])
