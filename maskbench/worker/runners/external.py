"""The runners for all that is not Python in the worker itself. languages/drivers/README.md has the format."""

import json
import os
import resource
import select
import subprocess
import tempfile
from contextlib import suppress
from time import perf_counter
from typing import IO, Any

from maskbench.comparing.tolerance import Single
from maskbench.entrants.runnables import External, ExternalFunction, ExternalProgram
from maskbench.protocol.outcome import Outcome, Work, clocked, ended_by, garbled
from maskbench.protocol.requests import LoadEntrant, Probe
from maskbench.system import platforms
from maskbench.transport.answers import plain_answer
from maskbench.worker.runners import Runner
from maskbench.worker.runners.streams import Output, write_input


class _Running:
    """A compiled program or a driver that has been started, with the pipes that it is asked and answers on."""

    def __init__(self, runnable: External, stdin: IO[bytes] | int) -> None:
        (their_requests, requests), (self.reports, their_reports) = os.pipe(), os.pipe()
        self.start, self.usage = perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
        os.environ.update(MASKBENCH_REQUESTS=str(their_requests), MASKBENCH_REPORT=str(their_reports))
        self.process = subprocess.Popen(
            platforms.with_a_large_stack(runnable.command),
            cwd=runnable.folder,
            stdin=stdin,
            stdout=subprocess.PIPE,
            pass_fds=[their_requests, their_reports],
        )
        os.close(their_requests)
        os.close(their_reports)
        self.requests = os.fdopen(requests, "wb")

    def send(self, request: str) -> None:
        with suppress(BrokenPipeError):
            self.requests.write(request.encode(errors="replace") + b"\n")
            self.requests.flush()

    def await_reply(self, output: Output, to_the_end: bool) -> str:
        """Return the first line of its reply. Standard output is read meanwhile, or a full pipe would stop it."""
        assert self.process.stdout
        reply, watched = bytearray(), [self.reports, self.process.stdout.fileno()]
        while ready := watched and select.select(watched, [], [], 0 if b"\n" in reply and not to_the_end else None)[0]:
            for descriptor in ready:
                if descriptor == self.reports:
                    reply += (chunk := os.read(descriptor, 1 << 20))
                if not (chunk if descriptor == self.reports else output.read_from(descriptor)):
                    watched.remove(descriptor)
        return reply.partition(b"\n")[0].decode(errors="replace")

    def end(self, at_once: bool) -> int:
        """Wait for it to end, or kill it, and return its status."""
        if at_once:
            self.process.kill()
        with self.process, suppress(BrokenPipeError):
            self.requests.close()
        os.close(self.reports)
        return self.process.returncode

    def timed_from_outside(self) -> Outcome:
        """Return the time of a process that has ended and reported none of its own. Starting it is charged."""
        now = resource.getrusage(resource.RUSAGE_CHILDREN)
        wall = perf_counter() - self.start
        cpu = now.ru_utime + now.ru_stime - self.usage.ru_utime - self.usage.ru_stime
        return Outcome(seconds=wall, cpu_seconds=cpu, is_one_thread=False)


def _outcome_of(reply: str) -> Outcome | None:
    """Read a driver's reply. Return None if it is not one."""
    kind, _, rest = reply.partition(" ")
    if kind == "thrown":
        thrown = rest.replace("\t", "\n")
        ended = ended_by(0, thrown)
        return ended if ended.verdict == "memory" else Outcome("crash", message=f"it threw {thrown}")
    if kind in ("refused", "missing"):
        return Outcome("out_of_range" if kind == "refused" else "unsupported", message=rest)
    if kind != "done":
        return None
    *clocks, memory, counts, answers = rest.split(" ", 7)
    outcome = clocked(*map(float, clocks))
    calls, states, expansions, expanded_states = map(int, counts.split(","))
    outcome.memory = int(memory) if int(memory) >= 0 else None
    outcome.answer, outcome.work = answers, Work(calls, states, expansions, expanded_states)
    return outcome


def _marked_float(found: dict[str, Any]) -> Any:
    return Single(found["single"]) if list(found) == ["single"] and isinstance(found["single"], str) else found


def _answers_in(text: str) -> Any:
    """Return the answers in this JSON, or None if it is not a list of them."""
    with suppress(ValueError, RecursionError):
        if isinstance(answers := json.loads(text, object_hook=_marked_float), list):
            return plain_answer(answers)
    return None


def _failure(running: _Running, reported: Outcome | None) -> Outcome:
    """End the process, and return its failure. What it said of that comes before how it ended."""
    status = running.end(at_once=reported is not None)
    return reported or ended_by(status, "")


def load_function(runnable: ExternalFunction, request: LoadEntrant) -> Runner:
    """Return the runner for a function behind a driver. One process serves its calls until a fresh one is asked for."""
    lasting: _Running | None = None

    def run(calls: str, fresh: bool, probe: Probe) -> Outcome:
        nonlocal lasting
        if lasting and fresh and not runnable.has_jit:
            lasting.end(at_once=True)
            lasting = None
        running, lasting = lasting or _Running(runnable, subprocess.DEVNULL), None
        running.send(f"{'fresh' if fresh else 'again'} {calls}")
        outcome = _outcome_of(running.await_reply(Output(), to_the_end=False))
        if outcome is None or outcome.answer == "":  # it died, or called exit
            return _failure(running, None)
        if outcome.verdict != "ok":
            return _failure(running, outcome)
        if (answers := _answers_in(outcome.answer)) is None:
            return _failure(running, garbled())
        lasting, outcome.answer = running, answers
        return outcome

    return Runner(run)


def load_program(runnable: ExternalProgram, request: LoadEntrant) -> Runner:
    """Return the runner for a whole program. Each run is a new process, unless it has a JIT to keep warm."""
    stdin = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the worker)
    lasting: _Running | None = None

    def run(text: str, fresh: bool, probe: Probe) -> Outcome:
        nonlocal lasting
        write_input(stdin, text)
        running, lasting, output = lasting or _Running(runnable, stdin), None, Output()
        if runnable.has_jit:
            running.send("fresh []")
        outcome = _outcome_of(running.await_reply(output, to_the_end=not runnable.has_jit))
        if outcome and outcome.verdict != "ok":
            return _failure(running, outcome)
        if outcome and runnable.has_jit:
            lasting = running
        elif status := running.end(at_once=False):
            return ended_by(status, "")
        outcome = outcome or running.timed_from_outside()
        outcome.answer = output.text()
        return outcome

    return Runner(run)
