"""Run other people's problems in a supervised process, behind a Problem that the stages use like any other."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from maskbench.catalogue.problems import locate
from maskbench.loading.problem_files import load_path
from maskbench.problems.loaded import LoadedProblem
from maskbench.protocol.handles import Handle, swap_functions
from maskbench.protocol.outcome import Outcome, last_line
from maskbench.protocol.requests import CallHandle, LoadProblem
from maskbench.supervising.launcher import shared_launcher
from maskbench.supervising.process import Process
from maskbench.system.blame import place_text
from maskbench.system.capacity import threads_asked_for
from maskbench.system.checkout import BUILT_IN
from maskbench.system.environment import Environment
from maskbench.system.threads import ONE_THREAD_FOR_BLAS
from maskbench.system.tools import raise_if_out_of_room, scratch_folder
from maskbench.text.errors import BadInput, ProblemError
from maskbench.transport.pickling import dumps

LIMIT = 10.0  # in seconds, for one call of the problem's own code; the same as for an entrant's


@contextmanager
def supervised(
    pickled_loader: bytes, place: str, limit: float = LIMIT, environment: Environment | None = None
) -> Iterator[LoadedProblem]:
    """Load a problem in a new process. Each of its functions is then run there, within the limit."""
    lock = threading.Lock()

    def answer_of(outcome: Outcome, doing: str) -> Any:
        if isinstance(outcome.answer, BadInput):
            raise_if_out_of_room(str(outcome.answer))
            raise outcome.answer
        if outcome.verdict != "ok":
            raise ProblemError(f"{doing} failed: {last_line(outcome)}", outcome.place or place)
        return outcome.answer

    def load() -> Any:
        answer_of(process.start(), "starting its process")
        return answer_of(process.ask(limit, LoadProblem(pickled_loader, place, values_folder)), "loading it")

    def call(handle: Handle, *args: Any) -> Any:
        with lock:
            if not process.is_running:
                load()
            return answer_of(process.ask(limit, CallHandle(handle, args)), handle.shown_name)

    with (
        scratch_folder() as values_folder,
        shared_launcher(),
        closing(Process(variables=ONE_THREAD_FOR_BLAS, environment=environment)) as process,
    ):
        problem = swap_functions(load(), lambda name, handle: partial(call, handle))
        yield replace(problem, environment=environment, threads=threads_asked_for())


@contextmanager
def open_problem(
    asked: str,
    limit: float = LIMIT,
    needs_types: bool = False,
    environment: Environment | None = None,
    job: str | None = None,
) -> Iterator[LoadedProblem]:
    """Load the problem that the user named: a built-in one here, and any other in a supervised process."""
    path = locate(asked)
    if path.parent == BUILT_IN:
        with shared_launcher():
            yield load_path(path)
        return
    with supervised(dumps(partial(load_path, path, needs_types, job)), place_text(path), limit, environment) as problem:
        yield problem
