"""Plain types read the corpus's valid manifests and write them back with nothing lost.

Rust and Go do so in a program. In TypeScript and Python a value is the document itself, so the checker has to take
each manifest as a literal of its type, where it refuses any key that the type lacks.

Usage: round_trip.py BIN SHARED [FOLDER...], with the Python that install.sh sets up. No folder means all of them.
"""

import json
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from judge import PROGRAMS, PYRIGHT, TOOLS, TSC, as_module, cargo, expect_gofmt, run
from manifests import valid_manifests

binary, corpus = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve() / "corpus/kubernetes"
manifests, passed_over = valid_manifests(binary, corpus, sys.argv[3:])
kinds = {kind: f"kind{at}" for at, kind in enumerate(dict.fromkeys((it.source, it.entry) for it in manifests))}
asked = [(kinds[it.source, it.entry], it.value) for it in manifests]


def generate(language: str, folder: Path, file: str, declaration: str) -> dict[str, str]:
    """Writes a file for each kind, and gives the name of the kind's type by its module."""
    types = {}
    for (source, entry), module in kinds.items():
        code = run(binary, "types", source, "--select", entry, "--lang", language, "--plain")
        path = folder / file.format(module)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(code)
        types[module] = re.findall(declaration, code, re.MULTILINE)[0]
    return types


def expect_whole(printed: str, parse_float: Callable[[str], object] = float) -> None:
    """Compares texts, so that 3 and 3.0 differ unless `parse_float` makes them one."""
    sent = json.loads(json.dumps([it.value for it in manifests]), parse_float=parse_float)
    back = json.loads(printed, parse_float=parse_float)
    texts = ([json.dumps(value, sort_keys=True) for value in values] for values in (sent, back))
    lost = [f"{it.name}: {got[:600]}" for it, given, got in zip(manifests, *texts, strict=True) if given != got]
    assert not lost, "\n".join(["came back otherwise:", *lost])


def shortest(text: str) -> float:
    return int(float(text)) if float(text).is_integer() else float(text)


def rust(folder: Path) -> None:
    types = generate("rust", folder, "src/{}.rs", r"^impl ::k8s_openapi::Resource for (\w+)")
    arms = (f'"{module}" => super::through::<{module}::{name}>(manifest),' for module, name in types.items())
    (folder / "src/kinds.rs").write_text(
        "".join(as_module(folder / f"src/{module}.rs", module) for module in types)
        + "pub fn read_and_write(kind: &str, manifest: serde_json::Value) -> serde_json::Result<serde_json::Value> {"
        + f"match kind {{ {' '.join(arms)} _ => unreachable!() }} }}"
    )
    shutil.copy(PROGRAMS / "rust/main.rs", folder / "src")
    expect_whole(cargo(folder, "run", stdin=json.dumps(asked)))


def go(folder: Path) -> None:
    types = generate("go", folder, "{}/types.go", r"^func New(\w+)")
    expect_gofmt(folder)
    (folder / "go.mod").write_text("module judged\n\ngo 1.24\n")
    (folder / "kinds.go").write_text(
        "package main\n"
        + "".join(f'import {module} "judged/{module}"\n' for module in types)
        + "func empty(kind string) any {\nswitch kind {\n"
        + "".join(f'case "{module}":\nreturn new({module}.{name})\n' for module, name in types.items())
        + "}\nreturn nil\n}\n"
    )
    shutil.copy(PROGRAMS / "go/round_trip.go", folder)
    printed = run("go", "run", ".", cwd=folder, stdin=json.dumps(asked))
    # A float64 is written without a fraction of zero, which in JSON is the same number.
    expect_whole(printed, shortest)


def typescript(folder: Path) -> None:
    types = generate("typescript", folder, "{}.ts", r"^export interface (\w+)")
    lines = [f'import type * as {module} from "./{module}";' for module in types]
    lines += [f"const m{at}: {it}.{types[it]} = {json.dumps(value)};" for at, (it, value) in enumerate(asked)]
    lines += ["// @ts-expect-error", "const unknown: kind0.ParcelSpec = { secretName: '', other: 1 };"]
    (folder / "main.ts").write_text("\n".join(lines))
    run(*TSC, "--noEmit", "main.ts", cwd=folder)


def python(folder: Path) -> None:
    types = generate("python", folder, "{}.py", r"^(?:class )?(\w+)(?:\(| = )TypedDict")
    lines = ["# pyright: reportUnnecessaryTypeIgnoreComment=error", *(f"import {module}" for module in types)]
    lines += [f"m{at}: {it}.{types[it]} = {value!r}" for at, (it, value) in enumerate(asked)]
    lines += ["unknown: kind0.ParcelSpec = {'secretName': '', 'other': 1}  # pyright: ignore"]
    (folder / "main.py").write_text("\n".join(lines))
    run(*PYRIGHT, "main.py", cwd=folder)
    run(sys.executable, "main.py", cwd=folder)


failed = False
for language in (rust, go, typescript, python):
    with tempfile.TemporaryDirectory(dir=TOOLS / "rust") as scratch:
        try:
            language(Path(scratch))
            print(f"{language.__name__}: {len(manifests)} manifests of {len(kinds)} kinds are whole", flush=True)
        except AssertionError as error:
            print(f"{language.__name__}: FAILED: {error}", flush=True)
            failed = True
print(f"{passed_over} other documents are invalid or have no schema in the corpus")
sys.exit(failed)
