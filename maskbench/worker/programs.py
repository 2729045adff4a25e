"""Runners for users' code that runs in a further process: whole programs, and anything compiled."""

import ast
import atexit
import importlib
import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import perf_counter
from types import CodeType, ModuleType
from typing import IO

from maskbench.catalogue.entrant import Entrant
from maskbench.contract.answers import Unreadable, plain
from maskbench.text.wording import format_bytes
from maskbench.worker import probes
from maskbench.worker.forks import in_fork
from maskbench.worker.fresh import UsersModules
from maskbench.worker.functions import compile_source
from maskbench.worker.outcome import Outcome, Work, clocked, ended_by
from maskbench.worker.setup import Setup

MOST_OUTPUT_BYTES = 16 << 20


def _read_output(stream: IO[bytes]) -> str | Unreadable:
    """Read to the end. What is past the limit is dropped, so that endless output takes no memory."""
    kept = bytearray()
    while chunk := os.read(stream.fileno(), 1 << 16):
        kept += chunk if len(kept) <= MOST_OUTPUT_BYTES else b""
    if len(kept) > MOST_OUTPUT_BYTES:
        return Unreadable(f"more than {format_bytes(MOST_OUTPUT_BYTES)} of output")
    return kept.decode(errors="replace")


@contextmanager
def _input_file(text: str) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as file:
        file.write(text.encode(errors="replace"))
        file.seek(0)
        yield file


def _run_as_main(code: CodeType) -> None:
    sys.modules["__main__"] = module = ModuleType("__main__")
    module.__file__, sys.argv = code.co_filename, [code.co_filename]
    try:
        exec(code, vars(module))
    except SystemExit as stop:
        if stop.code:
            raise
    for thread in threading.enumerate():
        if thread is not threading.current_thread() and not thread.daemon:
            thread.join()
    atexit._run_exitfuncs()
    with suppress(ValueError):  # it may have closed the stream itself
        sys.stdout.flush()


def load_python(setup: Setup) -> probes.Runner:
    """Each run is a fork of this process, with the imports done already, so start-up is not charged."""
    entrant = setup.entrant
    code = compile_source(entrant)
    helpers = UsersModules()
    for node in ast.walk(ast.parse(entrant.source)):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for name in [node.module or ""] if isinstance(node, ast.ImportFrom) else names:
            if not entrant.path.with_name(f"{name}.py").exists():
                with suppress(Exception):  # it fails again in the run, at the user's own line
                    importlib.import_module(name)
    helpers.forget()  # a table that the user's own module fills is work done

    def as_program(probe: probes.Probe, given: IO[bytes], output: int) -> Outcome:
        os.dup2(given.fileno(), 0)
        os.dup2(output, 1)
        os.close(output)
        sys.stdin = sys.__stdin__ = os.fdopen(0, closefd=False)  # type: ignore[misc]
        sys.stdout = sys.__stdout__ = os.fdopen(1, "w", closefd=False)  # type: ignore[misc]
        atexit._clear()
        in_threads: list[Outcome] = []
        threading.excepthook = lambda hook: in_threads.append(probes.failure(hook.exc_value or Exception()))
        outcome = probe(_run_as_main, (code,))
        return in_threads[0] if in_threads and not outcome.work else outcome

    def run(text: str, fresh: bool, probe: probes.Probe) -> Outcome:
        reading, writing = os.pipe()
        output: list[str | Unreadable] = []

        def collect() -> None:
            os.close(writing)
            with os.fdopen(reading, "rb") as stream:
                output.append(_read_output(stream))

        with _input_file(text) as given:
            outcome = in_fork(lambda: as_program(probe, given, writing), collect)
        if outcome.verdict == "ok":
            outcome.answer = output[0]
        return outcome

    return run


class _Compiled:
    """A process that is linked with languages/drivers/probe.cpp, which reports each call on a pipe of its own."""

    def __init__(self, entrant: Entrant, stdin: IO[bytes] | int, stdout: int) -> None:
        reading, writing = os.pipe()
        self.process = subprocess.Popen(
            entrant.command,
            stdin=stdin,
            stdout=stdout,
            pass_fds=[writing],
            env={**os.environ, "MASKBENCH_REPORT": str(writing)},
        )
        os.close(writing)
        self.reports = os.fdopen(reading, encoding="utf-8", errors="replace")

    def report(self) -> Outcome | None:
        kind, _, rest = self.reports.readline().rstrip("\n").partition(" ")
        if kind == "thrown":
            return ended_by(0, rest) if "bad_alloc" in rest else Outcome("crash", message=f"it threw {rest}")
        if kind == "refused":
            return Outcome("out_of_range", message=rest)
        if kind != "done":
            return None
        *clocks, memory, calls, answer = rest.split(" ", 7)
        outcome = clocked(*map(float, clocks))
        outcome.answer, outcome.memory, outcome.work = answer, int(memory), Work(calls=int(calls))
        return outcome

    def end(self) -> int:
        with self.reports:
            self.process.communicate()
        return self.process.returncode


def load_compiled_program(setup: Setup) -> probes.Runner:
    def run(text: str, fresh: bool, probe: probes.Probe) -> Outcome:
        with _input_file(text) as given:
            start = perf_counter()
            running = _Compiled(setup.entrant, given, subprocess.PIPE)
        assert running.process.stdout
        output = _read_output(running.process.stdout)
        outcome = running.report() or Outcome(seconds=perf_counter() - start, is_one_thread=False)  # after _exit
        status = running.end()
        if outcome.verdict == "ok":
            outcome.answer = output
        return ended_by(status, "") if status and outcome.verdict == "ok" else outcome

    return run


def load_compiled_function(setup: Setup) -> probes.Runner:
    lasting: _Compiled | None = None

    def run(text: str, fresh: bool, probe: probes.Probe) -> Outcome:
        nonlocal lasting
        running = (None if fresh else lasting) or _Compiled(setup.entrant, subprocess.PIPE, subprocess.DEVNULL)
        assert running.process.stdin
        with suppress(BrokenPipeError):
            running.process.stdin.write(text.encode(errors="replace") + b"\n")
            running.process.stdin.flush()
        outcome = running.report()
        if outcome and outcome.answer == "":
            outcome = None  # it called exit
        answered = outcome is not None and outcome.verdict == "ok"
        if not fresh:
            lasting = running if answered else None
        if fresh or not answered:
            status = running.end()
            outcome = outcome or ended_by(status, "")
        assert outcome
        if answered:
            outcome.answer = plain(json.loads(outcome.answer))
        return outcome

    return run
