"""Each program passes Pulumi YAML's own type checker on its old schema, and on the new one only once it is migrated.

Usage: programs.py BIN SHARED TYPECHECK. A folder is named after its two schemas, and has the program as
before.yaml and after.yaml. Its old.yaml and new.yaml are small stand-ins for the schemas, which `cargo test` uses.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BIN, SHARED, TYPECHECK = sys.argv[1:]


def complaints(schema, program):
    done = subprocess.run([TYPECHECK, schema, program], capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def fault(pair, scratch):
    old, new = (Path(SHARED) / "corpus/pulumi" / name / "schema.json" for name in pair.name.split("_"))
    program = scratch / "program/Pulumi.yaml"
    program.parent.mkdir()
    shutil.copyfile(pair / "before.yaml", program)
    if said := complaints(old, program):
        return f"is wrong from the start:\n{said}"
    if not complaints(new, program):
        return "needs no migration"
    texts = []
    for _ in range(2):
        command = [BIN, "migrate", "--from", old, "--to", new, "--write", program.parent]
        done = subprocess.run(command, capture_output=True, text=True, env={"HOME": scratch})
        if done.returncode != 0:
            return f"is not migrated:\n{done.stdout}{done.stderr}"
        texts.append(program.read_text())
    if texts[0] != (pair / "after.yaml").read_text():
        return f"differs from after.yaml:\n{texts[0]}"
    return "changes again in a second run" if texts[0] != texts[1] else complaints(new, program)


faults = {}
for path in sorted((Path(__file__).parent / "programs").iterdir()):
    with tempfile.TemporaryDirectory() as folder:
        faults[path.name] = fault(path, Path(folder))
print(*(f"{name}: {why}" for name, why in faults.items() if why), sep="\n")
print(f"{sum(not why for why in faults.values())}/{len(faults)} Pulumi YAML programs type-check after migration")
sys.exit(1 if any(faults.values()) or not faults else 0)
