"""Watch an entrant in C or C++, through two further builds and the compiler's own tools."""

import gzip
import json
import shutil
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path

from maskbench.entrants.entrant import Entrant, Special
from maskbench.entrants.runnables import External
from maskbench.profiling.in_worker.sampling import Frame, Place, Stack
from maskbench.profiling.line_tables import TOOL_SECONDS, frames_at
from maskbench.profiling.readings import Failed, Reading, require_ok
from maskbench.protocol.outcome import Work
from maskbench.supervising.worker import Worker
from maskbench.system.tools import run_tool, several_at_once

_LEAST_MICROSECONDS, _MOST_SAMPLES_A_RUN = 250, 2000
_MOST_CALLS = 300_000


class NativeWatcher:
    most_lines, unseen = 10**12, ""

    def __init__(self, worker: Worker, counts_too: bool) -> None:
        assert worker.entrant.file.built_for
        self.worker, self.path = worker, worker.entrant.path
        purposes: list[Special] = ["samples", "counts"] if counts_too else ["samples"]
        sampled, self._counted, *_ = *several_at_once(worker.entrant.file.built_for, purposes), None
        if sampled is None:
            raise Failed("this compiler cannot build it for profiling")
        self._sampled = sampled

    def _worker(self, entrant: Entrant, **environment: str) -> Worker:
        return Worker(self.worker.problem, entrant, self.worker.limit, environment)

    def count(self, reading: Reading, most_lines: int) -> None:
        if self._counted is None:
            return
        folder = _program_of(self._counted).parent
        for old in (*folder.glob("*.gcda"), *folder.glob("*.gcov*")):
            old.unlink()
        with self._worker(self._counted) as worker:
            if (outcome := worker.check(reading.args, fresh=True)).verdict == "timeout":
                return
            require_ok(outcome)
        lines = _counts_in(folder, is_clang=self._counted.file.toolchain.startswith("Clang"))
        counts: Counter[Place] = Counter()
        for file, number, runs in lines:
            if runs and (name := self._own_name(file)):
                counts[name, number] += runs
        reading.runs = counts or None

    def sample(self, reading: Reading, wanted: int, seconds: float) -> None:
        program, end = _program_of(self._sampled), time.monotonic() + seconds
        (file := program.with_name("stacks")).write_text("")
        interval = max(_LEAST_MICROSECONDS, int(1e6 * reading.seconds / _MOST_SAMPLES_A_RUN))
        with self._worker(self._sampled, MASKBENCH_SAMPLES=str(file), MASKBENCH_INTERVAL=str(interval)) as worker:
            require_ok(worker.check(reading.args, fresh=True))
            while time.monotonic() < end and file.read_text().count("\n") < 4 * wanted:
                require_ok(worker.check(reading.args, fresh=True))
        stacks = Counter(tuple(int(each, 16) for each in line.split()) for line in file.read_text().splitlines())
        frames = frames_at(program, sorted({offset for stack in stacks for offset in stack}), is_a_program=True)
        for offsets, count in stacks.items():
            reading.add(self._own_stack([frame for offset in offsets for frame in frames[offset]]), count)

    def _own_stack(self, frames: list[Frame]) -> Stack:
        """Return the user's frames. Work at a closing brace goes to the line that it is done for."""
        own = [frame._replace(file=name) for frame in frames if (name := self._own_name(frame.file))]
        inner = list(takewhile(lambda frame: not self._own_name(frame.file), frames))
        line_behind = self.worker.entrant.file.line_behind
        if own and inner and line_behind and own[0].file == str(self.path):
            own[0] = own[0]._replace(line=line_behind(own[0].line, inner[-1].function) or own[0].line)
        return tuple(own)

    def _own_name(self, file: str) -> str | None:
        """Return the name to show for the user's file or a header beside it, and None for any other."""
        if Path(file).name == self.path.name:
            return str(self.path)
        return file if Path(file).parent == self.path.resolve().parent else None

    def containers(self, reading: Reading, texts: dict[Place, str]) -> dict[tuple[Place, str], tuple[int, str]]:
        return {}

    def allocation(self, reading: Reading) -> Counter[Place]:
        return Counter()

    def calls(self, reading: Reading, costly: Iterable[str]) -> Work | None:
        if self._counted is None:
            return None
        with self._worker(self._counted, MASKBENCH_MOST_CALLS=str(_MOST_CALLS)) as worker:
            return worker.check(reading.args, fresh=True).work or Work(finished=False)


def _program_of(entrant: Entrant) -> Path:
    assert isinstance(entrant.runnable, External)
    return Path(entrant.runnable.command[0])


def _counts_in(folder: Path, is_clang: bool) -> Iterator[tuple[str, int, int]]:
    """Yield each file, line and count, or nothing if the compiler's gcov is missing."""
    llvm = ["llvm-cov", "gcov"] if shutil.which("llvm-cov") else ["gcov"]  # which on macOS is LLVM's
    tool = [*llvm, "-i"] if is_clang else ["gcov", "--json-format"]
    if shutil.which(tool[0]):
        run_tool([*tool, *(file.name for file in folder.glob("*.gcda"))], TOOL_SECONDS, folder)
    for report in folder.glob("*.gcov.json.gz"):
        for file in json.loads(gzip.decompress(report.read_bytes()))["files"]:
            yield from ((file["file"], line["line_number"], line["count"]) for line in file["lines"])
    for report in folder.glob("*.gcov"):
        for name, *lines in (part.splitlines() for part in f"\n{report.read_text()}".split("\nfile:")[1:]):
            counts = (line.removeprefix("lcount:").split(",") for line in lines if line.startswith("lcount:"))
            yield from ((name, int(count[0]), int(count[1])) for count in counts)
