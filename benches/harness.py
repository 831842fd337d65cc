"""Times whole processes, and collects the table that `run.py` prints."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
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

    def time(
        self,
        command: Command,
        *,
        runs: int = 7,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        exits: Sequence[int] = (0,),
        before: Callable[[], object] = lambda: None,
    ) -> Timing:
        """One run to warm the caches and weigh the memory, then `runs` timed ones. `before` is not timed."""

        def run(words: Command, stdout: int) -> subprocess.CompletedProcess[str]:
            done = subprocess.run(
                words,
                cwd=cwd,
                env={**os.environ, **(env or {})},
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=subprocess.PIPE,
                text=True,
                errors="replace",
            )
            if done.returncode not in exits:
                raise RuntimeError(f"{command} exited with {done.returncode}: {done.stderr[-2000:]}")
            return done

        # A child of this script would count the script's own memory as its peak.
        peak = self.scratch / "peak"
        before()
        first = run(["time", "--quiet", "--format=%M", f"--output={peak}", *command], subprocess.PIPE)
        times = []
        for _ in range(runs):
            before()
            start = time.perf_counter()
            run(command, subprocess.DEVNULL)
            times.append(time.perf_counter() - start)
        return Timing(statistics.median(times), int(peak.read_text()) / 1024, first.stdout)

    def record(self, what: str, measured: str, target: str, holds: bool) -> None:
        self.rows.append((what, measured, target, holds))
        print(row(self.rows[-1]), flush=True)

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
