"""The harness's side of a worker: deadlines, the memory cap, and leaving nothing behind."""

import os
import select
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, Self

import psutil

from maskbench.catalogue.build import BuildError, refresh_variant
from maskbench.catalogue.entrant import Entrant
from maskbench.catalogue.variants import is_installed
from maskbench.contract import Args, OutOfRange, Problem
from maskbench.contract.resources import available_memory
from maskbench.text.wording import format_bytes
from maskbench.worker.calls import answer_from, input_for
from maskbench.worker.outcome import Outcome, ended_by
from maskbench.worker.setup import Setup

_LEAST_MEMORY = 1 << 30
_START_SECONDS = 120
_SLACK_SECONDS = 0.3  # for copying the input, which is not part of the call
_POLL_SECONDS = 0.1
_BOOT = "import sys; sys.path[:] = sys.argv[2:]; from maskbench.worker.child import serve; serve(int(sys.argv[1]))"
# Its input closes when the harness ends, even by SIGKILL.
_WATCHDOG = 'read _; kill -s KILL -- "-$0"'


class Worker:
    """Starts its process when first asked, and again after a call that ended it."""

    def __init__(
        self, problem: Problem, entrant: Entrant, limit: float, environment: dict[str, str] | None = None
    ) -> None:
        self.problem, self.entrant, self.limit, self._environment = problem, entrant, limit, environment or {}
        self._cap = entrant.policy.memory or max(available_memory() // 2, _LEAST_MEMORY)
        self._process: subprocess.Popen[bytes] | None = None
        self._errors = b""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def load(self) -> Outcome:
        """Start afresh. The outcome's time is that of the import."""
        self.close()
        if self.entrant.fault:
            return Outcome("broken", message=self.entrant.fault)
        if not is_installed(self.entrant):
            return Outcome("not_installed", message=f"it needs {self.entrant.header.requires}")
        try:
            if self.entrant.form == "variant":
                refresh_variant(self.entrant.path)
        except BuildError as error:
            return Outcome("broken", message=str(error))
        self._spawn()
        outcome = self._exchange(
            _START_SECONDS, Setup(self.entrant, self.problem.answer, self.problem.folder, self._cap)
        )
        if outcome.verdict == "ok":
            outcome = self._exchange(self.entrant.policy.load_seconds or max(self.limit, 2), "load")
        if outcome.verdict != "ok":
            self.close()
        if outcome.verdict == "crash":
            outcome.verdict = "broken"
        return outcome

    def answer(self, args: Args) -> Outcome:
        return self._call_on(args, "answer")

    def check(self, args: Args, fresh: bool = False) -> Outcome:
        """One call. Of an entrant that must be pure, it also looks for the faults that no answer shows."""
        return self._call_on(args, "check", fresh)

    def count(self, args: Args, most_calls: int) -> Outcome:
        return self._call_on(args, "count", most_calls)

    def hold(self, inputs: list[Args]) -> Outcome:
        """Keep these inputs for `measure_memory` and `time`."""
        try:
            return self._ask(_START_SECONDS, "hold", [input_for(self.problem, self.entrant, args) for args in inputs])
        except OutOfRange as error:
            return Outcome("out_of_range", message=str(error))

    def measure_memory(self, index: int) -> Outcome:
        """One call, with its memory."""
        return self._call("measure_memory", index)

    def time(self, index: int, at_least: float) -> Outcome:
        """The median of as many calls as fill `at_least` seconds."""
        return self._call("time", index, at_least)

    def close(self) -> None:
        if self._process is None:
            return
        process, self._process = self._process, None
        descendants = _descendants(process.pid)  # some may have left the group
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        for child in descendants:
            with suppress(psutil.Error):
                child.kill()
        self._watchdog.kill()
        for each in (self._watchdog, process):
            with each:  # closes its pipes and waits
                pass
        self._connection.close()

    def _spawn(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-c", _BOOT, str(theirs.fileno()), *sys.path],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                # Libraries' own thread pools would make an entrant use more threads than the report shows.
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", **self._environment},
            )
        self._connection = Connection(ours.detach())
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, str(process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._process = process

    def _call(self, *request: Any) -> Outcome:
        outcome = self._ask(self.limit, *request)
        if outcome.seconds > self.limit:
            return _timed_out(self.limit)
        if outcome.verdict == "ok" and outcome.answer is not None and request[0] != "count":
            outcome.answer = answer_from(self.problem, self.entrant, outcome.answer)
        return outcome

    def _call_on(self, args: Args, name: str, *details: Any) -> Outcome:
        try:
            given = input_for(self.problem, self.entrant, args)
        except OutOfRange as error:
            return Outcome("out_of_range", message=str(error))
        return self._call(name, given, *details)

    def _ask(self, limit: float, *request: Any) -> Outcome:
        if self._process is None and (loaded := self.load()).verdict != "ok":
            return loaded
        return self._exchange(limit, *request)

    def _exchange(self, limit: float, *request: Any) -> Outcome:
        self._errors = b""
        try:
            self._connection.send(request)
            outcome, alive = self._await_reply(limit)
        except (EOFError, ConnectionError):
            outcome, alive = self._crash_outcome(), False
        if not alive or outcome.verdict == "memory":
            self.close()
        return outcome

    def _await_reply(self, limit: float) -> tuple[Outcome, bool]:
        assert self._process and self._process.stderr
        deadline = time.monotonic() + limit + _SLACK_SECONDS
        next_look = time.monotonic() + _POLL_SECONDS
        watched: list[Any] = [self._connection, self._process.stderr]
        while True:
            ready = select.select(watched, [], [], _POLL_SECONDS)[0]
            if self._connection in ready:
                return self._connection.recv(), True
            if ready and not self._read_errors():
                watched.pop()
            if time.monotonic() > deadline:
                return _timed_out(limit), False
            if time.monotonic() > next_look:
                next_look = time.monotonic() + _POLL_SECONDS
                if self._process.poll() is not None:
                    raise EOFError  # a child of the dead worker is keeping the connection open
                if self._resident() > self._cap:
                    return Outcome("memory", message=f"it took more than {format_bytes(self._cap)}"), False

    def _read_errors(self) -> bool:
        assert self._process and self._process.stderr
        chunk = os.read(self._process.stderr.fileno(), 1 << 16)
        self._errors = (self._errors + chunk)[-(1 << 16) :]
        return bool(chunk)

    def _crash_outcome(self) -> Outcome:
        assert self._process and self._process.stderr
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(2)
        if select.select([self._process.stderr], [], [], 0)[0]:
            self._read_errors()
        errors = self._errors.decode(errors="replace")
        # Of a fatal error's dump, only the entrant's own lines are of use.
        _, fatal, dump = errors.partition("Fatal Python error")
        own_lines = [line for line in dump.splitlines() if self.entrant.path.name in line][:3]
        return ended_by(self._process.returncode or 0, "\n".join(own_lines) if fatal else errors[-1500:])

    def _resident(self) -> int:
        assert self._process
        total = 0
        with suppress(psutil.Error):
            total = psutil.Process(self._process.pid).memory_info().rss
            for child in [] if self.entrant.form == "variant" else _descendants(self._process.pid):
                total += child.memory_info().rss
        return total


def _descendants(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def _timed_out(limit: float) -> Outcome:
    return Outcome("timeout", message=f"no answer within {limit:g} s")
