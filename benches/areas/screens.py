"""The screens, timed from outside through a pseudo-terminal: from a start, a key or a save to the frame's last byte."""

import fcntl
import os
import pty
import re
import select
import statistics
import struct
import subprocess
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import Bench, duration

from areas.reading import write_crds

# Every frame ends by hiding the cursor.
FRAME_END = b"\x1b[?25l"
PATIENCE = 60
COLUMNS, ROWS = 170, 50


class Screen:
    def __init__(self, process: subprocess.Popen[bytes], terminal: int, started: float) -> None:
        self.process = process
        self.terminal = terminal
        self.started = started

    def frame_with(self, word: str = "") -> float:
        """The time at which a frame that holds the word has arrived whole."""
        output = b""
        while word.encode() not in output or FRAME_END not in output.split(word.encode() or b"\0", 1)[-1]:
            if not select.select([self.terminal], [], [], PATIENCE)[0]:
                raise RuntimeError(f"no frame showed {word!r}")
            output += os.read(self.terminal, 1 << 16)
        return time.perf_counter()

    def settle(self, quiet: float) -> float | None:
        """Reads until nothing has come for a while, and gives the time of the last byte."""
        last = None
        while select.select([self.terminal], [], [], quiet)[0]:
            os.read(self.terminal, 1 << 16)
            last = time.perf_counter()
        return last

    def press(self, keys: str, *, quiet: float = 0.005, to_last_frame: bool = False) -> float:
        start = time.perf_counter()
        os.write(self.terminal, keys.encode())
        first = self.frame_with()
        last = self.settle(quiet)
        return (last if to_last_frame and last else first) - start

    def megabytes(self, field: str) -> float:
        found = re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())
        return int(found[1]) / 1024 if found else float("inf")

    def cpu_nanoseconds(self) -> int:
        return sum(
            int(path.read_text().split()[0]) for path in Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        )


@contextmanager
def opened(bench: Bench, *arguments: str | Path) -> Iterator[Screen]:
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
    started = time.perf_counter()
    command = [bench.bin, *arguments]
    # Without the preferences of whoever runs it.
    env = os.environ | {"XDG_STATE_HOME": str(bench.scratch / "state")}
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, cwd=bench.scratch, env=env, start_new_session=True)
    try:
        yield Screen(process, ours, started)
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def record_p99(bench: Bench, what: str, times: list[float], limit: float) -> None:
    p99 = statistics.quantiles(times, n=100, method="inclusive")[-1]
    measured = f"{duration(p99)} at the 99th percentile of {len(times)}; median {duration(statistics.median(times))}"
    bench.record(what, measured, f"within {duration(limit)}", p99 <= limit)


def searching(screen: Screen, queries: list[str]) -> list[float]:
    times = []
    for query in queries:
        screen.press("/")
        times += [screen.press(letter, quiet=0.15, to_last_frame=True) for letter in query]
        screen.press("\r")
    return times


def first_frame(bench: Bench, dump: Path) -> None:
    floor = ["cargo", "bench", "--locked", "--quiet", "--bench", "unpack", "--", str(dump)]
    floor_seconds = float(subprocess.run(floor, cwd=bench.repo, check=True, stdout=subprocess.PIPE).stdout)
    times = []
    for _ in range(7):
        with opened(bench, dump) as screen:
            times.append(screen.frame_with("provider:aws") - screen.started)
    bench.within("First frame, AWS dump", statistics.median(times), "unpack and validate", floor_seconds, 3)


def browsing(bench: Bench, dump: Path) -> None:
    with opened(bench, dump) as screen:
        screen.frame_with("provider:aws")
        screen.settle(2)
        bench.memory("Browser with its search index, AWS dump", screen.megabytes("VmHWM"), 100)
        before = screen.cpu_nanoseconds()
        time.sleep(3)
        used = screen.cpu_nanoseconds() - before
        bench.record("Idle for 3 s", f"{used / 1e6:g} ms of CPU", "none", used == 0)

        record_p99(bench, "Key to frame, AWS dump", [screen.press(key) for key in "C" + "jjjlljjhhh\x04" * 60], 0.016)
        queries = ["s", "tags", "healthcheck", "lbtargethealthpath", "s3 bucket acl", "aws_instance.ebs_block_device"]
        times = searching(screen, queries)
        record_p99(bench, "Search keystroke to its matches, AWS dump", times, 0.05)

        screen.press("/aws_wafv2_web_acl_rule\r", quiet=2)
        times = [screen.press(key) for key in "L" + "jjjjk\x04\x04Jhl" * 60 + "G\x15\x15"]
        record_p99(bench, "Key to frame, aws_wafv2_web_acl_rule unfolded", times, 0.016)


def core_api(bench: Bench) -> None:
    with opened(bench, bench.corpus / "kubernetes/openapi/v2/swagger.json") as screen:
        screen.frame_with("Catalog")
        screen.settle(2)
        times = [screen.press(key) for key in "ljjlljjlljhh\x04" * 60]
        record_p99(bench, "Key to frame, core OpenAPI document", times, 0.016)
        queries = [
            "s",
            "service port",
            "cronjob secret name",
            "pvcstoragecls",
            "pod.spec.volumes",
            "deployment liveness",
        ]
        record_p99(bench, "Search keystroke to its matches, core OpenAPI document", searching(screen, queries), 0.05)
        screen.press("m", quiet=1)
        times = [screen.press(key, quiet=0.05) for key in "ljjjkjhj" * 25]
        record_p99(bench, "Key to frame with the example on show, core OpenAPI document", times, 0.016)


def switching_language(bench: Bench, crd: Path) -> None:
    """Each language is printed once in a process, so it takes many starts to have many times."""
    times = []
    for _ in range(20):
        with opened(bench, "watch", crd) as screen:
            screen.frame_with("Prometheus")
            screen.settle(1)
            times += [screen.press("t", quiet=0.2, to_last_frame=True) for _ in range(5)]
    record_p99(bench, "Switching language, Prometheus CRD", times, 0.016)


def authoring(bench: Bench) -> None:
    text = next((bench.corpus / "kubernetes/crds").rglob("monitoring.coreos.com_prometheuses.yaml")).read_text()
    crd = bench.scratch / "prometheuses.yaml"

    def save(word: str) -> float:
        """With a new field that the server rejects, so that the word shows once the check is done."""
        field = f"              added:\n                type: {word}\n              additionalArgs:\n"
        crd.with_suffix(".tmp").write_text(text.replace("              additionalArgs:\n", field, 1))
        start = time.perf_counter()
        crd.with_suffix(".tmp").replace(crd)
        return start

    crd.write_text(text)
    switching_language(bench, crd)
    with opened(bench, "watch", crd) as screen:
        screen.frame_with("Prometheus")
        screen.settle(1)
        times, memory = [], []
        for number in range(1000):
            word = "QWXZ"[number % 4] * 6
            start = save(word)
            times.append(screen.frame_with(word) - start)
            screen.settle(0.02)
            memory.append(screen.megabytes("VmRSS"))
        record_p99(bench, "Save to the frame with its findings, Prometheus CRD", times, 0.15)
        early, late = statistics.median(memory[100:200]), statistics.median(memory[-100:])
        bench.record(
            "Memory over 1,000 saves",
            f"{early:.0f} MB after 200, {late:.0f} MB after 1,000",
            "flat",
            late <= early * 1.1,
        )


def large_folder(bench: Bench) -> None:
    with opened(bench, write_crds(bench, "crds", 2000)) as screen:
        first = screen.frame_with("Catalog") - screen.started
        key = screen.press("j", quiet=0)
        whole = screen.frame_with("watching") - screen.started
        measured = f"first tree after {duration(first)}, a key in {duration(key)}, all after {duration(whole)}"
        bench.record("Folder of 2,000 CRDs", measured, "browsable while it loads", first + key < whole / 2)


def measure(bench: Bench) -> None:
    dump = bench.corpus / "terraform/aws-6.46.0.json.gz"
    first_frame(bench, dump)
    browsing(bench, dump)
    core_api(bench)
    authoring(bench)
    large_folder(bench)
