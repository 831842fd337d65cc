"""What the areas that time `migrate` share."""

import functools
import json
import subprocess
from pathlib import Path

from harness import Bench, Command


@functools.cache
def parser(repo: Path) -> str:
    """The program that only reads and parses a folder."""
    build = ["cargo", "build", "--quiet", "--locked", "--release", "--bench", "parse", "--message-format=json"]
    messages = map(json.loads, subprocess.check_output(build, cwd=repo, text=True).splitlines())
    return str(next(it["executable"] for it in messages if it.get("target", {}).get("name") == "parse"))


def upgrade(bench: Bench, old: str, new: str, folder: Path) -> Command:
    return [bench.bin, "migrate", "--from", bench.corpus / old, "--to", bench.corpus / new, folder]


def beside_parsing(
    bench: Bench, what: str, command: Command, summary: str, times: float, floor: Command | None = None
) -> None:
    """The folder is the last word of `command`, whose output must hold `summary`."""
    floor = floor or [parser(bench.repo), command[-1]]
    ours, parsing = bench.time_in_turns(command, floor, runs=11, exits=(0, 1))
    if summary not in ours.output:
        raise RuntimeError(f"not the expected sites: {ours.output[-300:]}")
    bench.within(what, ours.seconds, "only parsing", parsing.seconds, times)
    bench.memory(what, ours.megabytes, 300)


def with_rewrites(bench: Bench, what: str, command: Command) -> None:
    """Every rewritten file is parsed a second time, so no target applies."""
    patch = [*command, "--format", "patch"]
    ours, parsing = bench.time_in_turns(patch, [parser(bench.repo), command[-1]], exits=(0, 1))
    ratio = ours.seconds / parsing.seconds
    bench.note(f"{what}, as a patch", f"{ours}; only parsing {parsing}; {ratio:.1f}x as long")


def scales(bench: Bench, what: str, small: Command, tenfold: Command) -> None:
    bench.scales(what, *bench.time_in_turns(small, tenfold, exits=(1,)))
