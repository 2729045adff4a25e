"""Fork the command line and the launcher from processes that have imported them already.

Starting Python and importing maskbench is most of what a small check costs, and the tests make hundreds. A test of
how a process starts, ends or meets its surroundings starts a real one.
"""

import atexit
import importlib
import os
import resource
import select
import signal
import socket
import subprocess
import sys
import tempfile
import traceback
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import Connection
from pathlib import Path

import psutil

PRELOADED = {
    "launcher": "worker.main loading.problem_files",
    "command": "cli checking.check languages.cpp languages.python racing.race report.terminal solving changes.gate",
}
FOLDER_VARIABLE = "MASKBENCH_TESTS_SERVERS"


@contextmanager
def servers():
    """Keep one server of each kind running. Each ends when its standard input closes."""
    from maskbench.supervising.launcher import WORKERS_VARIABLES

    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        os.environ[FOLDER_VARIABLE] = folder
        for kind in PRELOADED:
            with socket.socket(socket.AF_UNIX) as listener:
                listener.bind(f"{folder}/{kind}")
                listener.listen()
                server = subprocess.Popen(
                    [sys.executable, __file__, kind, str(listener.fileno())],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    pass_fds=[listener.fileno()],
                    env={**os.environ, **(WORKERS_VARIABLES if kind == "launcher" else {})},
                )
                stack.enter_context(server)
        yield


def connect(kind):
    """Return a connection to a new fork of the server, and that fork's number."""
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(f"{os.environ[FOLDER_VARIABLE]}/{kind}")
        connection = Connection(client.detach())
    return connection, connection.recv()


def run(args, stdin="", cwd=None, limits=None, is_brief=False, **variables):
    """Return what subprocess.run would for `maskbench` with these arguments."""
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, str(number)) for number in range(3)]
        streams[0].write_text(stdin)
        connection, pid = connect("command")
        with connection:
            connection.send((args, str(cwd or Path.cwd()), os.environ | variables, streams, limits or {}, is_brief))
            if not connection.poll(300):
                os.kill(pid, signal.SIGKILL)
            status = connection.recv()
        return subprocess.CompletedProcess(args, status, streams[1].read_text(), streams[2].read_text())


class ForkedLauncher:
    """Stands for the Popen of a launcher, which is here the server's child and not ours."""

    def __init__(self, pid):
        self.pid, self._process = pid, psutil.Process(pid)

    def poll(self):
        return None if self._process.is_running() else 0

    def wait(self):
        self._process.wait()


def fork_launchers():
    """Have this process get its launchers from the server. A side's has another interpreter, and starts as usual."""
    from maskbench.supervising.launcher import Launcher

    start = Launcher._start

    def start_by_forking(launcher):
        if launcher._environment:
            return start(launcher)
        launcher._connection, pid = connect("launcher")
        launcher._process = ForkedLauncher(pid)
        launcher._connection.send(launcher._preload)

    Launcher._start = start_by_forking


def be_a_launcher(connection):
    from maskbench.worker.main import launch_workers

    (libraries, variables), descriptor = connection.recv(), os.dup(connection.fileno())
    os.environ.update(variables)
    connection.close()
    launch_workers(descriptor, libraries)


def be_a_command(connection):
    import briefly

    from maskbench.cli import main

    sys.argv[1:], cwd, variables, streams, limits, is_brief = connection.recv()
    for kind, most in limits.items():
        resource.setrlimit(kind, (most, most))
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(variables)
    sys.path[0:1] = []  # this folder
    sys.path.append(cwd)  # as `python -m maskbench` leaves it
    fork_launchers()
    if is_brief:
        briefly.patch()
    try:
        main()
    except SystemExit as stop:
        atexit._run_exitfuncs()
        sys.stderr.flush()
        connection.send(stop.code)


def serve(kind, listener):
    for module in PRELOADED[kind].split():
        importlib.import_module(f"maskbench.{module}")
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that a fork that has ended is gone at once
    while listener in select.select([listener, sys.stdin], [], [])[0]:
        connection = Connection(listener.accept()[0].detach())
        if os.fork() == 0:
            try:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                listener.close()
                os.setsid()
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                connection.send(os.getpid())
                (be_a_launcher if kind == "launcher" else be_a_command)(connection)
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(0)
        connection.close()


if __name__ == "__main__":
    serve(sys.argv[1], socket.socket(fileno=int(sys.argv[2])))
