"""The launcher's and the workers' own side: each answers requests until its connection closes."""

import faulthandler
import gc
import importlib
import os
import pickle
import resource
import signal
import socket
import sys
from contextlib import suppress
from itertools import cycle
from multiprocessing.connection import Connection
from typing import NoReturn

from maskbench.protocol.outcome import ForkEnded, Outcome
from maskbench.protocol.requests import FORK, Surroundings
from maskbench.system import platforms
from maskbench.system.usage import kill_descendants, kill_group
from maskbench.transport.pickling import dumps
from maskbench.worker import audit, limits
from maskbench.worker.probes import failure
from maskbench.worker.recursion import allow_deep_recursion

_PADDING_BLOCKS = 72
_SMALL_LENGTHS = (8, 24, 40, 56)  # of bytes, which fall in the next pools up from that of integers
_padding: list[object] = []


def launch_workers(handle: int, libraries: list[str]) -> None:
    for name in libraries:
        with suppress(ImportError):
            importlib.import_module(name)
    gc.freeze()  # or each fork's first collection would copy every page
    limits.run_on_a_large_stack(lambda: _answer_requests(Connection(handle)))


def _answer_requests(connection: Connection) -> NoReturn:
    """A request is the surroundings of a new worker, or the number of one to wait for."""
    running = set[int]()
    with suppress(EOFError, ConnectionError):
        while True:
            request = connection.recv()
            if isinstance(request, Surroundings):
                connection.send(_launch(connection, request, running))
            elif request in running:
                running.remove(request)
                connection.send(os.waitstatus_to_exitcode(os.waitpid(request, 0)[1]))
            else:
                connection.send(None)
    for pid in running:
        kill_descendants(pid)  # some may have left the group
        kill_group(pid)
        os.waitpid(pid, 0)
    os._exit(0)


def _launch(connection: Connection, surroundings: Surroundings, running: set[int]) -> int | OSError:
    with socket.socket(fileno=os.dup(connection.fileno())) as control:
        handle, errors = socket.recv_fds(control, 1, 2)[1]
    try:
        if pid := os.fork():
            running.add(pid)
            return pid
        try:
            connection.close()
            os.setsid()
            os.dup2(errors, 2)
            os.close(errors)
            os.environ.clear()
            os.environ.update(surroundings.environment)
            os.chdir(surroundings.folder)
            sys.path[:] = surroundings.import_path or sys.path
            audit.start()
            serve(handle)
        finally:
            os._exit(0)
    except OSError as error:
        return error
    finally:
        os.close(handle)
        os.close(errors)


def serve(handle: int) -> None:
    os.set_inheritable(handle, False)
    connection = Connection(handle)
    make_server, data_limit = pickle.loads(connection.recv_bytes())
    faulthandler.enable()
    faulthandler.register(signal.SIGUSR1)  # asked for at a time-out
    allow_deep_recursion()
    platforms.set_limit(resource.RLIMIT_CORE, 0)
    if not os.environ.get("MASKBENCH_SANITIZE"):  # a sanitizer reserves terabytes
        platforms.set_limit(resource.RLIMIT_DATA, data_limit)
    limits.adopt_orphans()
    server, reply, pid = make_server(), dumps(Outcome()), os.getpid()
    while True:
        connection.send_bytes(reply)
        request = connection.recv_bytes()
        try:
            name, *details = pickle.loads(request)
            if name == FORK:
                reply, pid = dumps(_fork()), os.getpid()
            else:
                reply = dumps(getattr(server, name)(*details))
        except BaseException as error:
            reply = dumps(failure(error))
        if os.getpid() != pid:
            os._exit(0)  # the entrant forked, and only one of the two may reply


def _fork() -> Outcome | ForkEnded:
    """It returns at once in the fork, and in the worker when the fork has ended."""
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
    """An array's alignment can change a call's time by a few percent, so no one layout may decide a whole race."""
    for power, draw in zip(cycle(range(9)), os.urandom(_PADDING_BLOCKS), strict=False):
        _padding.append(bytes((256 + draw) * 2**power // 4))  # from 64 bytes to 32 KiB
    # Integers and other small objects come from pools, one for each size, and a pool that is nearly full is slower.
    for count in os.urandom(2):
        _padding.append([1000 + index for index in range(count)])  # Python shares the integers up to 256
    for length, count in zip(_SMALL_LENGTHS, os.urandom(len(_SMALL_LENGTHS)), strict=True):
        _padding.append([bytes(length) for _ in range(count)])
