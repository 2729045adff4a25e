"""Start workers by forking one clean process, which has imported our own code and nothing of the user's.

That takes milliseconds, where starting Python takes a good part of a second. The launcher is the watchdog too: when its
connection closes, as it does even if this process is killed, it ends every worker.
"""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from multiprocessing.connection import Connection
from typing import NamedTuple

import maskbench
from maskbench.protocol.requests import Surroundings
from maskbench.system import platforms
from maskbench.system.environment import Environment
from maskbench.system.threads import thread_variables
from maskbench.system.usage import kill_descendants

INSIDE_A_WORKER = "MASKBENCH_WORKER"
# It loads this very maskbench by its location, since a side's interpreter may have another, or none.
_BOOT = """
import importlib.util, sys
location, handle, libraries, *import_path = sys.argv[1:]
sys.path[:] = import_path or sys.path
spec = importlib.util.spec_from_file_location("maskbench", location)
sys.modules["maskbench"] = package = importlib.util.module_from_spec(spec)
spec.loader.exec_module(package)
import maskbench.worker.main, maskbench.loading.problem_files
maskbench.worker.main.launch_workers(int(handle), libraries.split())
"""
_SHARED_LIBRARIES = ("numpy", "pandas")
WORKERS_VARIABLES = {
    "PYTHONHASHSEED": "0",  # so that every process goes through a set of strings in one order
    INSIDE_A_WORKER: "1",
    **platforms.ENVIRONMENT,
}


class Preload(NamedTuple):
    """The libraries that a launcher imports for all its workers, and the variables that those read as they load."""

    libraries: Sequence[str] = ()
    variables: Mapping[str, str] = {}


class Stopped(BaseException):
    """Ends a thread that still wants a worker after its check or race was interrupted."""


class Launcher:
    """Forks the workers of one interpreter: a side's, or else maskbench's own."""

    def __init__(self, environment: Environment | None, preload: Preload | None = None) -> None:
        self._environment, self._preload = environment, preload or Preload()
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self.importing = threading.Lock()  # held while one of its workers imports a suite's module for the others
        self.is_stopped = False

    def _surroundings(self, variables: Mapping[str, str]) -> Surroundings:
        if side := self._environment:
            return Surroundings({**side.variables, **WORKERS_VARIABLES, **variables}, str(side.folder), None)
        return Surroundings({**os.environ, **WORKERS_VARIABLES, **variables}, os.getcwd(), [*map(str, sys.path)])  # noqa: PTH109

    def launch(self, descriptors: list[int], variables: dict[str, str]) -> int:
        """Fork a worker, and return its number.

        It serves on the first descriptor, and has the second as its standard error.
        """
        surroundings = self._surroundings(variables)
        with self._lock:
            if self.is_stopped:
                raise Stopped
            self._keep_running()
            self._connection.send(surroundings)
            with socket.socket(fileno=os.dup(self._connection.fileno())) as control:
                socket.send_fds(control, [b"."], descriptors)
            launched: int | OSError = self._connection.recv()
        if isinstance(launched, OSError):
            raise launched
        return launched

    def reap(self, pid: int) -> int | None:
        """Return the status of a worker that has ended or been killed, or None if that cannot be learnt."""
        with self._lock, suppress(EOFError, OSError):
            self._connection.send(pid)
            status: int | None = self._connection.recv()
            return status
        return None

    def _keep_running(self) -> None:
        if self._process is None or self._process.poll() is not None:  # an entrant may have killed it
            self._start()

    def _start(self) -> None:
        platforms.allow_many_open_files()
        ours, theirs = socket.socketpair()
        surroundings = self._surroundings(self._preload.variables)
        python = self._environment.python if self._environment else sys.executable
        details = [str(theirs.fileno()), " ".join(self._preload.libraries), *(surroundings.import_path or ())]
        with theirs:
            self._process = subprocess.Popen(
                [python, "-P", *["-O"] * sys.flags.optimize, "-c", _BOOT, maskbench.__file__, *details],
                cwd=surroundings.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                env=surroundings.variables,
            )
        self._connection = Connection(ours.detach())

    def stop(self) -> None:
        self.is_stopped = True
        with self._lock:
            if self._process and self._process.poll() is None:
                kill_descendants(self._process.pid)
                self._connection.close()
                self._process.wait()


class Launchers:
    """One launcher for each environment, which is started when it is first needed."""

    def __init__(self, preload: Preload) -> None:
        self._preload = preload
        self._launchers: dict[Environment | None, Launcher] = {}
        self.of_suites: dict[Environment | None, Launcher] = {}  # each has imported one module of a suite
        self._is_stopped = False

    def of(self, environment: Environment | None) -> Launcher:
        launcher = self._launchers.setdefault(environment, Launcher(environment, self._preload))
        if self._is_stopped:
            raise Stopped
        return launcher

    def stop(self) -> None:
        self._is_stopped = True
        for launcher in (*self.of_suites.values(), *self._launchers.values()):
            launcher.stop()


_shared: ContextVar[Launchers | None] = ContextVar("launchers", default=None)


def preload_for(pickled: bytes, threads: int | None) -> Preload:
    """Return the large libraries that a pickled function names, of those that are known to survive a fork."""
    named = [name for name in _SHARED_LIBRARIES if name in sys.modules and name.encode() in pickled]
    return Preload(named, thread_variables(threads))


def current_launchers() -> Launchers | None:
    return _shared.get()


@contextmanager
def shared_launcher(preload: Preload | None = None) -> Iterator[None]:
    """Have the workers that are made inside share a launcher. When the outermost such context ends, so do they all."""
    if _shared.get():
        yield
        return
    token = _shared.set(launchers := Launchers(preload or Preload()))
    try:
        yield
    finally:
        _shared.reset(token)
        launchers.stop()


@contextmanager
def workers_for(seconds: float) -> Iterator[None]:
    """End the workers that are made inside when the seconds are up, and with them the context."""
    token = _shared.set(launchers := Launchers(Preload()))
    (timer := threading.Timer(seconds, launchers.stop)).start()
    try:
        with suppress(Stopped):
            yield
    finally:
        timer.cancel()
        _shared.reset(token)
        launchers.stop()


@contextmanager
def stopping_on_an_interrupt() -> Iterator[None]:
    """On an interrupt end every worker at once, and let no thread start another."""
    try:
        yield
    except KeyboardInterrupt:
        if launchers := _shared.get():
            launchers.stop()
        raise
