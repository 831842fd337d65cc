"""Migrates the Java or C# programs from old.json to new.json, and judges them by what they do.

Each is compiled and run on the old SDK. Once migrated, it must compile on the new one, export the same, and give
the provider what provider.py makes of its old inputs. A second run must change nothing, and a copy with byte order
marks and CRLF must get the same edits. Two sorts of program are not run again:

- one whose name begins with `decoy` must have no site;
- one with `// manual` comments must be left for a person on exactly those lines.
"""

import argparse
import difflib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import provider
from toolchains import HERE, TOOLCHAINS


class Wrong(Exception):
    pass


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def as_on_windows(files):
    return {name: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") for name, text in files.items()}


def migrate(binary, folder):
    schemas = ["--from", HERE / "old.json", "--to", HERE / "new.json", "--answers", HERE / "answers.yaml"]
    command = [binary, "migrate", folder, *schemas, "--write", "--include-review", "--format", "json"]
    state = {"XDG_STATE_HOME": str(folder.parent / "state")}
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, **state})
    if done.returncode not in (0, 1):
        raise Wrong(f"migrate exits {done.returncode}: {done.stderr}")
    report = json.loads(done.stdout)
    if report["unread"] or not report["files_read"]:
        raise Wrong(f"it was not read: {report['unread']}")
    return report["sites"]


def rewrite(binary, source, copy):
    """Migrates a copy of a program. Says whether that is ready to run."""
    before = contents(source)
    sites = migrate(binary, shutil.copytree(source, copy))
    after = contents(copy)
    if source.name.startswith("decoy"):
        if sites or after != before:
            raise Wrong(f"it has sites: {[(site['file'], site['line'], site['message']) for site in sites]}")
        return False
    lines = ((name, *line) for name, text in before.items() for line in enumerate(text.splitlines(), 1))
    marked = {(name, number) for name, number, line in lines if line.endswith(b"// manual")}
    manual = {(site["file"], site["line"]): site["message"] for site in sites if site["safety"] == "manual"}
    wrong = [f"{name}:{line} is manual: {manual[name, line]}" for name, line in sorted(manual.keys() - marked)]
    wrong += [f"{name}:{line} is not manual" for name, line in sorted(marked - manual.keys())]
    if wrong:
        raise Wrong("\n".join(wrong))
    again = migrate(binary, copy)
    if contents(copy) != after or (again and not marked):
        raise Wrong(f"a second run finds more: {[(site['file'], site['line'], site['message']) for site in again]}")
    windows = shutil.copytree(source, copy.with_name(f"{copy.name}-windows"))
    for name, text in as_on_windows(before).items():
        (windows / name).write_bytes(text)
    migrate(binary, windows)
    if contents(windows) != as_on_windows(after):
        raise Wrong("with byte order marks and CRLF, it gets other edits")
    return not marked


def without_absent(value):
    """To a provider, a null and an empty list are as good as nothing. A null inside a list is not."""
    if isinstance(value, dict):
        return {key: without_absent(inner) for key, inner in value.items() if inner not in (None, [])}
    if isinstance(value, list):
        return [without_absent(inner) for inner in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def lines(seen):
    """In a list of one, `[*]` and `[0]` name the same."""
    uses = (json.dumps(without_absent(use), sort_keys=True).replace("[*]", "[0]") for use in seen["uses"])
    return sorted(uses) + [
        f"{name} = {json.dumps(value, sort_keys=True)}" for name, value in sorted(seen["exports"].items())
    ]


def compare(before, after):
    if "error" in after:
        raise Wrong(f"on the new SDK: {after['error']}")
    differences = [line for line in difflib.ndiff(lines(provider.expected(before)), lines(after)) if line[0] in "+-"]
    if differences:
        raise Wrong("\n".join(["it does something else (- expected, + seen)", *differences]))


def judge(binary, toolchain, programs, scratch):
    """What is wrong with each program that fails."""

    def observe(side, folders):
        return toolchain.observe(HERE / f"{side}.json", provider.answers(side), folders, scratch)

    wrong, ready = {}, []
    for source, before in zip(programs, observe("old", programs), strict=True):
        try:
            if "error" in before or not before["uses"]:
                raise Wrong(f"on the old SDK: {before.get('error', 'it does nothing')}")
            if rewrite(binary, source, scratch / source.name):
                ready.append((scratch / source.name, before))
        except Wrong as why:
            wrong[source.name] = why
    for (copy, before), after in zip(ready, observe("new", [copy for copy, _ in ready]), strict=True):
        try:
            compare(before, after)
        except Wrong as why:
            wrong[copy.name] = why
    return wrong


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("language", choices=TOOLCHAINS)
    parser.add_argument("programs", nargs="*", type=Path, help="folders [default: all of the language's]")
    parser.add_argument("--keep", type=Path, help="a new folder for the migrated programs")
    options = parser.parse_intermixed_args()
    toolchain = TOOLCHAINS[options.language]()
    programs = [path.resolve() for path in options.programs] or sorted((toolchain.home / "programs").iterdir())
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (options.keep or Path(temporary, "programs")).resolve()
        scratch.mkdir()
        wrong = judge(options.binary.resolve(), toolchain, programs, scratch)
    for name, why in sorted(wrong.items()):
        print(f"FAILED {name}:", *str(why).splitlines(), sep="\n    ")
    print(f"{options.language}: {len(programs) - len(wrong)} of {len(programs)} programs pass")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
