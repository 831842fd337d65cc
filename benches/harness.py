"""Times whole processes, and collects the table that `run.py` prints."""

import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Timing:
    seconds: float
    """The median wall time."""
    megabytes: float
    """The peak resident memory."""
    output: str
    """What the first run printed."""

    def __str__(self) -> str:
        return duration(self.seconds)


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1000:.{0 if seconds >= 0.01 else 1}f} ms"


@dataclass
class Bench:
    bin: Path
    repo: Path
    shared: Path
    cache: Path
    """Where peers and SDKs are installed; it outlives the run."""
    scratch: Path
    """Emptied after each area."""
    rows: list[tuple[str, str, str, bool]] = field(default_factory=list)

    @property
    def corpus(self) -> Path:
        return self.shared / "corpus"

    def time(self, command: Command, *, runs: int = 7, cwd: Path | None = None, exits: Sequence[int] = (0,)) -> Timing:
        return self.time_in_turns(command, runs=runs, cwd=cwd, exits=exits)[0]

    def time_in_turns(
        self, *commands: Command, runs: int = 7, cwd: Path | None = None, exits: Sequence[int] = (0,)
    ) -> list[Timing]:
        """One run of each to warm the caches and weigh the memory, then `runs` timed rounds.

        A machine's speed drifts, and taking turns lets the commands share the drift.
        """

        def run(words: Command, stdout: int) -> subprocess.CompletedProcess[str]:
            done = subprocess.run(
                words,
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=subprocess.PIPE,
                text=True,
                errors="replace",
            )
            if done.returncode not in exits:
                raise RuntimeError(f"{words} exited with {done.returncode}: {done.stderr[-2000:]}")
            return done

        def weigh(command: Command) -> tuple[float, str]:
            # A child of this script would count the script's own memory as its peak.
            peak = self.scratch / "peak"
            done = run(["time", "--quiet", "--format=%M", f"--output={peak}", *command], subprocess.PIPE)
            return int(peak.read_text()) / 1024, done.stdout

        def clock(command: Command) -> float:
            start = time.perf_counter()
            run(command, subprocess.DEVNULL)
            return time.perf_counter() - start

        firsts = [weigh(command) for command in commands]
        rounds = [[clock(command) for command in commands] for _ in range(runs)]
        columns = zip(zip(*rounds, strict=True), firsts, strict=True)
        return [Timing(statistics.median(times), *first) for times, first in columns]

    def record(self, what: str, measured: str, target: str, holds: bool) -> None:
        self.rows.append((what, measured, target, holds))
        print(row(self.rows[-1]), flush=True)

    def note(self, what: str, measured: str) -> None:
        """A figure without a target."""
        print(f"| {what} | {measured} | none | |", flush=True)

    def faster(self, what: str, ours: Timing, peer: str, theirs: Timing, times: float) -> None:
        """Ours must be at least `times` as fast as the peer."""
        ratio = theirs.seconds / ours.seconds
        self.record(what, f"{ours}; {peer} {theirs}; {ratio:.1f}x as fast", f"{times:g}x as fast", ratio >= times)

    def within(self, what: str, seconds: float, floor: str, floor_seconds: float, times: float) -> None:
        """Ours may take at most `times` as long as a floor, such as only parsing."""
        ratio = seconds / floor_seconds
        measured = f"{duration(seconds)}; {floor} {duration(floor_seconds)}; {ratio:.1f}x as long"
        self.record(what, measured, f"at most {times:g}x", ratio <= times)

    def memory(self, what: str, megabytes: float, limit: float) -> None:
        self.record(f"{what}, memory", f"{megabytes:.0f} MB", f"under {limit:g} MB", megabytes < limit)

    def scales(self, what: str, small: Timing, tenfold: Timing) -> None:
        """Ten times the input may cost at most twelve times the time and the memory."""
        slower, larger = tenfold.seconds / small.seconds, tenfold.megabytes / small.megabytes
        measured = f"{slower:.1f}x the time, {larger:.1f}x the memory"
        self.record(f"{what}, ten times the input", measured, "at most 12x", max(slower, larger) <= 12)


def row(cells: tuple[str, str, str, bool]) -> str:
    what, measured, target, holds = cells
    return f"| {what} | {measured} | {target} | {'met' if holds else '**missed**'} |"
