"""Build a generator or a checker, and keep a worker to run it in."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from maskbench.catalogue.header import Header
from maskbench.entrants.entrant import Entrant
from maskbench.entrants.policy import TYPED_REFERENCE
from maskbench.entrants.runnables import Tool
from maskbench.languages import plain_command
from maskbench.languages.language import WillNotBuild
from maskbench.problems.loaded import LoadedProblem
from maskbench.protocol.outcome import Outcome, ended_by
from maskbench.supervising.worker import Worker
from maskbench.system.tools import scratch_folder
from maskbench.text.errors import BadInput

_LEAST_SECONDS = 10  # so that a short --timeout, which is meant for the solution, does not fail a tool


@contextmanager
def open_tool(problem: LoadedProblem, file: Path, role: str, limit: float) -> Iterator[Worker]:
    name = f"the {role} {file}"
    with scratch_folder() as scratch:
        try:
            runnable = Tool(command=plain_command(file, scratch), folder=scratch)
        except WillNotBuild as error:
            raise BadInput(f"{name} cannot be built: {first_complaint(str(error))}") from None
        entrant = Entrant(name, file, "", Header(name, backend="other"), TYPED_REFERENCE, runnable)
        with Worker(problem, entrant, max(limit, _LEAST_SECONDS)) as worker:
            yield worker


def first_complaint(output: str) -> str:
    """Return the line of a compiler's output that says what is wrong."""
    lines = output.strip().splitlines() or ["it failed"]
    return next((line for line in lines if "error" in line.lower()), lines[0]).strip()


def failure_text(outcome: Outcome) -> str:
    """Return in one line how a tool's run failed, with the last that it said."""
    if outcome.verdict != "ok":
        return " ".join(outcome.message.split())[:300]
    said = [line.strip() for line in outcome.answer.errors.splitlines() if line.strip()]
    last = next((line for line in reversed(said) if "Error" in line or "Exception" in line), "".join(said[-1:]))
    return ": ".join(filter(None, (ended_by(outcome.answer.status, "").message, last[:300])))
