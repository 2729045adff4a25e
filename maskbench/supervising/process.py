"""A supervised process: the time limit, the memory cap, and leaving nothing behind."""

import os
import pickle
import re
import select
import signal
import socket
import struct
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from maskbench.entrants.policy import Recursion
from maskbench.protocol.outcome import ForkEnded, Outcome, ended_by, garbled, timed_out
from maskbench.protocol.requests import Fork, Limits, Request
from maskbench.supervising.launcher import Launcher, Stopped, current_launchers
from maskbench.system import platforms
from maskbench.system.blame import innermost_place, is_users_file
from maskbench.system.capacity import available_memory
from maskbench.system.environment import Environment
from maskbench.system.tools import raise_if_out_of_room
from maskbench.system.usage import (
    Meter,
    has_ended,
    kill_descendants,
    kill_group,
    unshared_memory,
    usage_of,
)
from maskbench.text.wording import format_bytes
from maskbench.transport.pickling import dumps

START_SECONDS = 120  # for work that is not the entrant's call, of which Numba's compiling is the longest
_LEAST_MEMORY = 1 << 30  # what a solution file gets, so that a crowded machine gives no other entrant less
_SLACK_SECONDS = 0.2  # for copying the input, which is not part of the call
_POLL_SECONDS = 0.1  # reading a process's usage takes about a millisecond, so this costs about 1%
_STALLED_REPLY_SECONDS = 10  # a reply that has begun comes at the speed of memory, unless its sender has broken
_END_OF_A_DUMP = re.compile(rb" in serve\n|^  \.\.\.\n", re.MULTILINE)
# Compiling is start-up, so a call that is found in one of these at its limit is given the limit again.
_COMPILERS = re.compile(
    r"/(numba/core/(dispatcher|compiler)|numba/__init__|llvmlite/|jax/_src/(compiler|interpreters/(mlir|partial_eval))"
    r"|torch/_(dynamo/convert_frame|inductor/compile)|Cython/(Build|Compiler)/|pyximport/)"
)
_DUMPED_FRAME = re.compile(r'^  File "(.*)", line (\d+) in .*', re.MULTILINE)


class Process:
    """Starts one worker, sends it requests, and ends it if it passes a limit."""

    def __init__(
        self,
        memory: int | None = None,
        variables: dict[str, str] | None = None,
        environment: Environment | None = None,
        recursion: Recursion = "deep",
        is_audited: bool = True,
    ) -> None:
        self._cap = memory or max(available_memory() // 2, _LEAST_MEMORY)
        # What is resident is watched from here. A limit on data lets our variants refuse in time, and stops a burst
        # between two polls. It counts untouched pages too, so a fixed cap gets room for large stacks and arrays.
        self._limits = Limits(4 * memory if memory else self._cap, recursion)
        self._variables, self._environment = variables or {}, environment
        self._audit_variables = environment.audit_variables if environment and is_audited else {}
        self._shared_launchers = current_launchers()
        self.wants_its_own_launcher = False  # for its next start alone
        self._pid: int | None = None
        self._fork_pid: int | None = None
        self._has_refused_a_fork = False
        self._errors = b""
        self._lock = threading.RLock()  # after an interrupt, one thread closes what another is still asking

    @property
    def is_running(self) -> bool:
        return self._pid is not None

    @property
    def is_forked(self) -> bool:
        return self._fork_pid is not None

    @property
    def can_fork(self) -> bool:
        """Return False if the worker has refused to be forked, which holds until it is started again."""
        return self._pid is not None and not self._has_refused_a_fork

    @property
    def connection(self) -> Connection:
        return self._connection

    def pin(self, core: int | None) -> None:
        """Keep whichever process now answers on one core, where the system can. None frees it."""
        if pid := self._fork_pid or self._pid:
            platforms.pin(pid, core)

    def start(self, launcher: Launcher | None = None) -> Outcome:
        """Start a new process, in place of any that is running. It comes from this launcher, or else the usual one."""
        self.close()
        self._has_refused_a_fork = False
        shared = None if self.wants_its_own_launcher else self._shared_launchers
        self._has_its_own_launcher, self.wants_its_own_launcher = not (launcher or shared), False
        self._launcher = launcher or (shared.of(self._environment) if shared else Launcher(self._environment))
        (ours, theirs), (errors, their_errors) = socket.socketpair(), os.pipe()
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", _STALLED_REPLY_SECONDS, 0))
        self._connection, self._error_pipe = Connection(ours.detach()), os.fdopen(errors, "rb", buffering=0)
        with theirs, os.fdopen(their_errors):
            try:
                variables = {**self._variables, **self._audit_variables}
                self._pid = self._launcher.launch([theirs.fileno(), their_errors], variables)
            except (EOFError, ConnectionError):  # the project may be a library that a worker itself needs
                self._connection.close()
                self._error_pipe.close()
                return Outcome("crash", message="Python cannot start a worker in its environment")
        return self.ask(START_SECONDS, self._limits)

    def stop_auditing(self) -> None:
        """Start it without the audit from now on. An audit hook cannot be removed, so a process that has one ends."""
        if self._audit_variables:
            self._audit_variables = {}
            self.close()

    def fork(self) -> Outcome:
        """Have a fork of the worker answer from now on, if that is safe. Nothing done there outlasts `end_fork`."""
        outcome = self.ask(START_SECONDS, Fork())
        self._fork_pid = outcome.answer if outcome.verdict == "ok" else None
        self._has_refused_a_fork = self._fork_pid is None
        return outcome

    def end_fork(self) -> None:
        """Kill the fork and whatever it started, so that the worker itself answers again."""
        with self._lock:
            if self._pid is None or self._fork_pid is None:
                return
            pid, self._fork_pid = self._fork_pid, None
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
            ended = None
            with suppress(EOFError, ConnectionError):
                ended = self._receive()
            if not isinstance(ended, ForkEnded):
                self.close()
            elif ended.has_left_processes:
                kill_descendants(self._pid)

    def close(self) -> int | None:
        """End the worker and all its descendants. Return its status, if it was running."""
        if (pid := self._pid) is not None and not self._launcher.is_stopped:
            kill_descendants(pid)  # some may have left the group
            kill_group(pid)
        with self._lock:
            if self._pid is None:
                return None
            status = self._launcher.reap(self._pid)
            self._pid = self._fork_pid = None
            self._connection.close()
            self._error_pipe.close()
            if self._has_its_own_launcher:
                self._launcher.stop()
            return status

    def ask(self, limit: float, request: Request | Limits) -> Outcome:
        """Send a request and wait for its outcome. The process is ended if it passes the limit or its memory cap."""
        with self._lock:
            if self._pid is None or self._launcher.is_stopped:
                raise Stopped
            self._errors = b""
            try:
                self._connection.send_bytes(dumps(request))
                outcome, is_alive = self._await_reply(limit, self._pid)
            except (EOFError, ConnectionError):
                outcome, is_alive = self._crash_outcome(), False
            if not is_alive or outcome.verdict == "memory":
                self.close()
        if outcome.verdict == "crash":
            raise_if_out_of_room(outcome.message + outcome.errors)
        if self._environment:
            outcome.reword(self._environment.with_repository_paths)
        return outcome

    def _await_reply(self, limit: float, pid: int) -> tuple[Outcome, bool]:
        """Watch the process's time and memory until it replies. Return the outcome, and whether it can go on."""
        meter, most_sleep = Meter(), max(2 * limit, limit + 2)
        compiling = 0.0  # the seconds that did not count against the limit
        next_poll = time.monotonic() + _POLL_SECONDS
        watched = select.poll()
        for each in (self._connection, self._error_pipe):
            watched.register(each, select.POLLIN)
        while True:
            ready = [descriptor for descriptor, _ in watched.poll(1000 * _POLL_SECONDS)]
            if self._error_pipe.fileno() in ready and not self._read_errors():
                watched.unregister(self._error_pipe)
            if self._connection.fileno() in ready:
                if isinstance(reply := self._receive(), ForkEnded):
                    return self._crash_outcome(reply.status), False
                if reply is None:
                    return garbled(), False
                reply.errors = self._errors.decode(errors="replace")
                return reply, True
            if time.monotonic() < next_poll:
                continue
            next_poll = time.monotonic() + _POLL_SECONDS
            if has_ended(pid):
                raise EOFError  # a child of the dead worker is keeping the connection open
            meter.add(usage := usage_of(pid))
            if usage.resident > self._cap and unshared_memory(pid) > self._cap:
                return Outcome("memory", message=f"it took more than {format_bytes(self._cap)}"), False
            if meter.working > limit + _SLACK_SECONDS:
                frames = self._stack_of(self._fork_pid or pid)
                if compiling > START_SECONDS or not any(_COMPILERS.search(file) for file, _ in frames):
                    return timed_out(limit, innermost_place(frames)), False
                compiling, meter = compiling + meter.working, Meter()
            if meter.sleeping > most_sleep:
                message = f"no answer after {most_sleep:g} s asleep or blocked"
                return Outcome(
                    "timeout", message=message, place=innermost_place(self._stack_of(self._fork_pid or pid))
                ), False

    def _receive(self) -> Outcome | ForkEnded | None:
        """Return the next reply, or None if it is garbled. The entrant shares a process with the code that replies."""
        try:
            reply = pickle.loads(self._connection.recv_bytes())
        except (EOFError, ConnectionError):
            raise
        except Exception:
            return None
        return reply if isinstance(reply, Outcome | ForkEnded) else None

    def _read_errors(self) -> bool:
        chunk = self._error_pipe.read(1 << 16)
        self._errors = (self._errors + chunk)[-(1 << 16) :]
        return bool(chunk)

    def _stack_of(self, pid: int) -> list[tuple[str, int]]:
        """Return the files and lines that the process is at, innermost first, which it prints on a signal."""
        self._errors = b""
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGUSR1)
        deadline = time.monotonic() + 1
        while time.monotonic() < deadline and not _END_OF_A_DUMP.search(self._errors):
            if wait([self._error_pipe.fileno()], _POLL_SECONDS) and not self._read_errors():
                break
        dump, self._errors = self._errors.decode(errors="replace"), b""
        return [(file, int(line)) for file, line in _DUMPED_FRAME.findall(dump)]

    def _crash_outcome(self, status: int | None = None) -> Outcome:
        """Return the outcome of a fork that ended with this status.

        With none, it is the worker itself that has ended, or is about to.
        """
        deadline = time.monotonic() + 2
        while status is None and self._pid and not has_ended(self._pid) and time.monotonic() < deadline:
            time.sleep(0.005)
        if wait([self._error_pipe.fileno()], 0):
            self._read_errors()
        if status is None:
            status = self.close() if self._pid and has_ended(self._pid) else 0
        errors = self._errors.decode(errors="replace")
        # Of a fatal error's dump, only the user's own lines are of use.
        _, fatal, dump = errors.partition("Fatal Python error")
        frames = [frame for frame in _DUMPED_FRAME.finditer(dump) if is_users_file(frame[1])][:3]
        shown = "\n".join(frame[0] for frame in frames) if fatal else errors[-1500:]
        outcome = ended_by(status or 0, shown)
        outcome.place = innermost_place((frame[1], int(frame[2])) for frame in frames)
        return outcome
