"""Shows with OpenTofu that a migration keeps every value, and the order of every list.

    evaluate.py BIN SHARED [TEXT]

Each automatic case, or each whose name holds TEXT, is applied twice by `tofu test`: as it was, with the schema of the
old provider, and as BIN migrates it, with that of the new. The providers are mocked, so nothing is deployed. Outputs
must be equal, and so must everything that the configuration sets. A case must also come out as its
`after` folder has it, and `tofu fmt` must have nothing to change.
"""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BIN, SHARED = (Path(argument).resolve() for argument in sys.argv[1:3])
OWN_CASES = Path(__file__).parent / "cases"

sys.dont_write_bytecode = True
specification = importlib.util.spec_from_file_location("score", SHARED / "migrations/hcl/score.py")
score = importlib.util.module_from_spec(specification)
specification.loader.exec_module(score)

METADATA = """{
  name = "n", namespace = "ns", chart = "c", version = "1.2.3", app_version = "4.5", revision = 7,
  values = "{}", notes = "", first_deployed = 1, last_deployed = 2
}"""


def provider_schema(case, side):
    dump = json.loads((SHARED / case["from" if side == "old" else "to"]).read_text())
    return next(iter(dump["provider_schemas"].values()))


def mocks(case, side):
    """A test that applies the configuration, with the same computed values on both sides."""
    release = provider_schema(case, side)["resource_schemas"].get("helm_release")
    defaults = ""
    if release:
        metadata = f"[{METADATA}]" if "type" in release["block"]["attributes"]["metadata"] else METADATA
        defaults = f'mock_resource "helm_release" {{\ndefaults = {{ metadata = {metadata} }}\n}}'
    name = case[f"{side}_provider"].split("=")[0].split("-")[-1]
    return f'mock_provider "{name}" {{\n{defaults}\n}}\nrun "apply" {{}}\n'


def resources(module):
    yield from module.get("resources", [])
    for child in module.get("child_modules", []):
        yield from resources(child)


def apply(case, side, files):
    """The outputs, and the type and the values of each resource."""
    with tempfile.TemporaryDirectory() as folder:
        score.lay({**files, "apply.tftest.hcl": mocks(case, side).encode()}, folder)
        plugins = score.plugin_dir(case[f"{side}_provider"])
        done = score.tofu(folder, "init", "-no-color", "-backend=false", f"-plugin-dir={plugins}")
        score.need(done.returncode == 0, f"init: {done.stderr}")
        done = score.tofu(folder, "test", "-json", "-verbose")
    messages = [json.loads(line) for line in done.stdout.splitlines()]
    score.need(done.returncode == 0, f"{side}: {[it['diagnostic'] for it in messages if 'diagnostic' in it][:1]}")
    state = next(message["test_state"]["values"] for message in messages if "test_state" in message)
    outputs = {name: output.get("value") for name, output in (state.get("outputs") or {}).items()}
    return outputs, {it["address"]: (it["type"], it["values"]) for it in resources(state["root_module"])}


def nested(block):
    """The fields of a block that are objects, each with its own block and whether its order counts."""
    found = {name: it["nested_type"] for name, it in block.get("attributes", {}).items() if "nested_type" in it}
    found |= {name: {**it, **it["block"]} for name, it in block.get("block_types", {}).items()}
    return {name: (inner, inner["nesting_mode"] != "set") for name, inner in found.items()}


def settings(value, blocks):
    """What a configuration can set in `value`, in a form that is the same under both `blocks`."""
    kept = {}
    for name, part in value.items():
        if any(block.get("attributes", {}).get(name, {}).get("computed") for block in blocks):
            continue
        if inner := [nested(block)[name] for block in blocks if name in nested(block)]:
            parts = part if isinstance(part, list) else [part]
            part = [settings(one, [block for block, _ in inner]) if len(inner) == 2 else one for one in parts if one]
            part = [{key: it for key, it in one.items() if it} for one in part]
            part = part if all(ordered for _, ordered in inner) else sorted(part, key=json.dumps)
        if part:
            kept[name] = part
    return dict(sorted(kept.items()))


def judge(folder, case):
    before = score.read(folder / "before")
    with tempfile.TemporaryDirectory() as scratch:
        work = shutil.copytree(folder / "before", Path(scratch, "work"))
        command = [BIN, "migrate", "--from", SHARED / case["from"], "--to", SHARED / case["to"], "--write", work]
        subprocess.run(command, env={**os.environ, "XDG_STATE_HOME": scratch}, capture_output=True, check=True)
        after = score.read(work)
        for clean in (folder / "before", work):
            unformatted = score.tofu(clean, "fmt", "-check", "-diff", "-recursive")
            score.need(unformatted.returncode == 0, f"not formatted:\n{unformatted.stdout}")
    score.need(after == score.read(folder / "after"), "differs from the after folder")
    if not any(b"resource " in text for text in before.values()):
        return print(f"     {folder.name} has no resource to apply")

    (old_outputs, old), (new_outputs, new) = apply(case, "old", before), apply(case, "new", after)
    score.need(old_outputs == new_outputs, f"outputs: {old_outputs} became {new_outputs}")
    score.need(old and old.keys() == new.keys(), f"resources: {list(old)} became {list(new)}")
    schemas = [provider_schema(case, side)["resource_schemas"] for side in ("old", "new")]
    for address, (type_name, values) in old.items():
        if type_name in schemas[0]:
            blocks = [schema[type_name]["block"] for schema in schemas]
            was, now = settings(values, blocks), settings(new[address][1], blocks)
            score.need(was and was == now, f"{address}: {was} became {now}")


def main():
    cases = {path.parent: json.loads(path.read_text()) for path in sorted(OWN_CASES.glob("*/case.json"))}
    wanted = "".join(sys.argv[3:])
    cases = {folder: case for folder, case in cases.items() if case["kind"] == "auto" and wanted in folder.name}
    failed = 0
    for folder, case in cases.items():
        try:
            judge(folder, case)
            print(f"ok   {folder.name}", flush=True)
        except score.Fail as why:
            failed += 1
            print(f"FAIL {folder.name}: {why}", flush=True)
    print(f"{len(cases) - failed}/{len(cases)} pass")
    return 1 if failed or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
