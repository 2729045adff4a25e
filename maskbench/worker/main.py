"""The launcher's loop, which forks workers, and each worker's loop, which answers requests."""

import faulthandler
import gc
import importlib
import os
import pickle
import signal
import socket
import sys
from contextlib import suppress
from functools import partial
from itertools import cycle
from multiprocessing.connection import Connection
from typing import NoReturn

from maskbench.protocol.outcome import ForkEnded, Outcome
from maskbench.protocol.requests import (
    BecomeLauncher,
    CallHandle,
    Fork,
    ImportSuite,
    LoadEntrant,
    LoadProblem,
    Request,
    Surroundings,
    TearDown,
)
from maskbench.system.usage import kill_descendants, kill_group
from maskbench.transport.pickling import dumps
from maskbench.worker import audit, limits
from maskbench.worker.entrant_server import EntrantServer
from maskbench.worker.forking import is_fork_safe
from maskbench.worker.probes import outcome_of_error
from maskbench.worker.problem_server import ProblemServer

_padding: list[object] = []


def launch_workers(descriptor: int, libraries: list[str]) -> None:
    """Be the launcher: import these libraries for every worker to inherit, and serve on this descriptor."""
    for name in libraries:
        with suppress(ImportError):
            importlib.import_module(name)
    limits.run_on_a_large_stack(lambda: _serve_as_the_launcher(Connection(descriptor), EntrantServer()))


def _serve_as_the_launcher(connection: Connection, entrant: EntrantServer) -> NoReturn:
    """Start a worker for each Surroundings, and wait for one given its number. When the connection closes, end all."""
    gc.freeze()  # or each fork's first collection would copy every page
    limits.adopt_orphans()  # a worker that ends first leaves its children to this process
    running = set[int]()
    with suppress(EOFError, ConnectionError):
        while True:
            request = connection.recv()
            if isinstance(request, Surroundings):
                connection.send(_launch(connection, request, running, entrant))
            elif request in running:
                running.remove(request)
                connection.send(os.waitstatus_to_exitcode(os.waitpid(request, 0)[1]))
            else:
                connection.send(None)
    kill_descendants(os.getpid())  # some may have left their worker's group
    for pid in running:
        kill_group(pid)
        os.waitpid(pid, 0)
    os._exit(0)


def _launch(
    connection: Connection, surroundings: Surroundings, running: set[int], entrant: EntrantServer
) -> int | OSError:
    """Fork a worker on the two descriptors that follow the request, and return its number."""
    with socket.socket(fileno=os.dup(connection.fileno())) as control:
        requests, errors = socket.recv_fds(control, 1, 2)[1]
    try:
        if pid := os.fork():
            running.add(pid)
            return pid
        try:
            connection.close()
            os.setsid()
            os.dup2(errors, 2)
            os.close(errors)
            if surroundings.variables is not None:
                os.environ.clear()
                os.environ.update(surroundings.variables)
            os.chdir(surroundings.folder or os.curdir)
            sys.path[:] = surroundings.import_path or sys.path
            audit.start()
            serve(requests, entrant)
        finally:
            os._exit(0)
    except OSError as error:
        return error
    finally:
        os.close(requests)
        os.close(errors)


def serve(descriptor: int, entrant: EntrantServer) -> None:
    """Be a worker: set its limits, and then answer requests. It ends when the connection closes."""
    os.set_inheritable(descriptor, False)
    connection = Connection(descriptor)
    limits.apply(pickle.loads(connection.recv_bytes()))
    faulthandler.enable()
    faulthandler.register(signal.SIGUSR1)  # asked for at a time-out
    _answer_requests(connection, ProblemServer(), entrant, Outcome())  # which says that the limits are set


def _answer_requests(connection: Connection, problem: ProblemServer, entrant: EntrantServer, first: Outcome) -> None:
    """Send the first outcome, and then answer requests until one says to tear down.

    A suite's benchmark exists only while its own set-up is in force, so this is called again from inside that.
    """
    reply, pid = dumps(first), os.getpid()
    while True:
        try:
            connection.send_bytes(reply)
            message = connection.recv_bytes()
        except (EOFError, OSError):
            os._exit(0)
        try:
            request: Request = pickle.loads(message)
            match request:
                case Fork():
                    reply, pid = dumps(_fork()), os.getpid()
                case LoadProblem():
                    reply = dumps(problem.load(request))
                case CallHandle():
                    reply = dumps(problem.call(request))
                case LoadEntrant():
                    reply = dumps(entrant.load(request, partial(_answer_requests, connection, problem, entrant)))
                case ImportSuite():
                    entrant.import_suite(request, partial(_answer_requests, connection, problem, entrant))
                case BecomeLauncher():
                    reply = dumps(Outcome(answer=False))
                    if is_fork_safe():
                        connection.send_bytes(dumps(Outcome(answer=True)))
                        _serve_as_the_launcher(connection, entrant)
                case TearDown():
                    return
                case _:
                    reply = dumps(entrant.answer(request))
        except BaseException as error:
            reply = dumps(outcome_of_error(error))
        if os.getpid() != pid:
            os._exit(0)  # the entrant forked, and only one of the two may reply


def _fork() -> Outcome | ForkEnded:
    """Fork the worker. This returns at once in the fork, and in the worker when the fork has ended."""
    if not is_fork_safe():
        return Outcome()
    gc.freeze()
    if (pid := os.fork()) == 0:
        _shift_the_heap()
        return Outcome(answer=os.getpid())
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:  # the orphans that it has adopted
            pass
    except ChildProcessError:
        return ForkEnded(status, has_left_processes=False)
    return ForkEnded(status, has_left_processes=True)


def _shift_the_heap() -> None:
    """Allocate random padding. Alignment can change a time by a few percent, so no one layout may decide a race."""
    for power, draw in zip(cycle(range(9)), os.urandom(9 * 8), strict=False):  # eight blocks for each of nine powers
        _padding.append(bytes((256 + draw) * 2**power // 4))  # from 64 bytes to 32 KiB
    # Integers and other small objects come from pools, one for each size, and a pool that is nearly full is slower.
    for count in os.urandom(2):
        _padding.append([1000 + index for index in range(count)])  # Python shares the integers up to 256
    for length, count in zip((8, 24, 40, 56), os.urandom(4), strict=True):  # the next pools up from that of integers
        _padding.append([bytes(length) for _ in range(count)])
