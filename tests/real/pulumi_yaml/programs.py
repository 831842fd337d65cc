"""Each program passes Pulumi YAML's own type checker on its old schema, and on the new one only once it is migrated.

Usage: programs.py BIN SHARED TYPECHECK. A program is named after its two schemas.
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


def fault(original, scratch):
    old, new = (Path(SHARED) / "corpus/pulumi" / name / "schema.json" for name in original.stem.split("_"))
    program = scratch / "program/Pulumi.yaml"
    program.parent.mkdir()
    shutil.copyfile(original, program)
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
    return "changes again in a second run" if texts[0] != texts[1] else complaints(new, program)


faults = {}
for path in sorted((Path(__file__).parent / "programs").iterdir()):
    with tempfile.TemporaryDirectory() as folder:
        faults[path.name] = fault(path, Path(folder))
print(*(f"{name}: {why}" for name, why in faults.items() if why), sep="\n")
print(f"{sum(not why for why in faults.values())}/{len(faults)} Pulumi YAML programs type-check after migration")
sys.exit(1 if any(faults.values()) or not faults else 0)
