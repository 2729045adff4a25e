"""The runner for whole programs in Python."""

import atexit
import gc
import os
import sys
import tempfile
import threading
from contextlib import suppress
from types import CodeType, ModuleType
from typing import IO, Any

from maskbench.entrants.runnables import PythonProgram
from maskbench.protocol.outcome import Outcome
from maskbench.protocol.requests import LoadEntrant, Probe
from maskbench.worker import probes, warmups
from maskbench.worker.runners import Runner
from maskbench.worker.runners.forks import in_fork
from maskbench.worker.runners.python_files import compile_source
from maskbench.worker.runners.streams import Output, write_input


def _main_module(file: str) -> ModuleType:
    sys.modules["__main__"] = module = ModuleType("__main__")
    module.__file__, sys.argv = file, [file]
    return module


def _run_as_main(code: CodeType, file: str) -> None:
    """Run the code as Python runs a script, up to the end of its threads and exit handlers."""
    try:
        exec(code, vars(_main_module(file)))
    except SystemExit as stop:
        if stop.code:
            raise
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    _flush(sys.stdout)


def _flush(stream: Any) -> None:
    with suppress(ValueError, OSError, AttributeError):  # it may have closed or replaced the stream
        stream.flush()


def _finish_as_python_does() -> None:
    """Drop the program's globals, so that the files which it left open are closed and flushed."""
    vars(sys.modules["__main__"]).clear()
    gc.collect()
    _flush(sys.__stdout__)


def load_python(runnable: PythonProgram, request: LoadEntrant) -> Runner:
    """Return the runner for a program. Each run is a fork with the imports done, so start-up is not charged."""
    entrant = request.entrant
    code = compile_source(entrant, runnable.scratch)
    file = str(entrant.path.resolve())

    def run_in_this_fork(probe: Probe, given: IO[bytes], output: int) -> Outcome:
        """Run the program under the probe, with these as its standard input and output."""
        os.dup2(given.fileno(), 0)
        os.dup2(output, 1)
        os.close(output)
        sys.stdin = sys.__stdin__ = os.fdopen(0, closefd=False)  # type: ignore[misc]
        sys.stdout = sys.__stdout__ = os.fdopen(1, "w", closefd=False)  # type: ignore[misc]
        atexit._clear()  # the worker's own exit handlers are not the program's
        in_threads: list[BaseException | None] = []
        threading.excepthook = lambda hook: in_threads.append(hook.exc_value)
        os.chdir(runnable.scratch)  # as on a judge, it finds no input.txt and overwrites no output.txt
        outcome = probe(_run_as_main, (code, file))
        outcome.warmup = warmups.take_new()
        _finish_as_python_does()
        if raised := next((error for error in in_threads if error and not isinstance(error, SystemExit)), None):
            outcome.message = probes.outcome_of_error(raised).message
        return outcome

    def run(text: str, fresh: bool, probe: Probe) -> Outcome:
        reading, writing = os.pipe()
        output = Output()

        def collect() -> None:
            os.close(writing)
            while output.read_from(reading):
                pass
            os.close(reading)

        gc.freeze()  # or the fork's last collection would copy every page
        with tempfile.TemporaryFile() as given:
            write_input(given, text)
            outcome = in_fork(lambda: run_in_this_fork(probe, given, writing), collect)
        # Python ends well after an exception in a thread, but that explains why nothing was printed.
        # A probe that counts calls may stop the program early, and has then set `work`.
        if outcome.verdict == "ok" and outcome.message and not output.text() and not outcome.work:
            outcome.verdict = "crash"
        elif outcome.verdict == "ok":
            outcome.answer = output.text()
        return outcome

    def run_here(text: str) -> None:
        """Run the program in the worker itself, so that later forks inherit what it compiles."""
        with tempfile.TemporaryFile() as given, suppress(SystemExit):
            write_input(given, text)
            os.dup2(given.fileno(), 0)
            sys.stdin = os.fdopen(0, closefd=False)
            os.chdir(runnable.scratch)
            # It may close these, and a fork would then find other files in their places.
            kept = [os.dup(descriptor) for descriptor in (0, 1)]
            try:
                exec(code, vars(_main_module(file)))
            finally:
                _flush(sys.stdout)
                for descriptor, copy in enumerate(kept):
                    os.dup2(copy, descriptor)

    return Runner(run, run_here=run_here)
