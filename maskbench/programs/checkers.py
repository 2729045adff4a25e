"""Have a checker rule on an output, by testlib's convention: `checker INPUT OUTPUT ANSWER`, and its exit status."""

import re
import threading
from functools import lru_cache
from itertools import product
from pathlib import Path

from maskbench.checking.cases.case import Case
from maskbench.comparing import Difference
from maskbench.entrants.runnables import ToolCall
from maskbench.languages import is_an_executable, is_source
from maskbench.programs.tools import failure_text
from maskbench.supervising.worker import Worker
from maskbench.text.errors import BadInput
from maskbench.text.wording import value_text
from maskbench.transport.answers import UNKNOWN

# From testlib.h: a wrong answer, a wrong format, more output after the answer, and output that ends too soon.
_REJECTIONS = (1, 2, 4, 8)
_FAIL = 3
# These languages end with 1 or 2 after an exception that nobody caught, which is no ruling.
_UNCAUGHT = re.compile(r'^(Traceback \(most recent|Exception in thread "|panic: |Node\.js v\d)', re.MULTILINE)
_USUAL_NAMES = ("checker", "check", "chk")
_MOST_PROBED = 5
_RULINGS_KEPT = 32  # a race gives the same few outputs again and again


def checker_in(folder: Path) -> Path | None:
    """Return the checker that a folder of cases holds. Its source is taken before a build of it, which may be old."""
    named = sorted(file for file in folder.iterdir() if file.stem.lower() in _USUAL_NAMES) if folder.is_dir() else []
    found = [file for file in named if is_source(file)] or [file for file in named if is_an_executable(file)]
    if len(found) > 1:
        raise BadInput(f"{folder} holds both {found[0].name} and {found[1].name}: name one with --checker")
    return next(iter(found), None)


class Checker:
    def __init__(self, worker: Worker) -> None:
        self._worker, self._lock = worker, threading.Lock()  # several entrants are checked at once
        self._objection = lru_cache(_RULINGS_KEPT)(self._run)

    def difference(self, given: str, got: str, expected: str) -> Difference | None:
        """Return why the output is wrong, or None if it is right. The checker's own failure raises BadInput."""
        given, got, expected = (f"{text.strip()}\n" for text in (given, got, expected))
        if (objection := self._objection(given, got, expected)) is None:
            return None
        if (of_its_own := self._objection(given, expected, expected)) is not None:
            raise self._failure(given, f"it rejects the right answer itself, and says: {of_its_own}")
        return Difference(f"the checker says: {objection}", is_inside=True)

    def require_that_it_can_reject(self, cases: list[Case]) -> None:
        """Refuse a checker that accepts nothing and nonsense on each of a few inputs, since its word is no evidence."""
        tried = [case for case in cases if case.expected is not UNKNOWN][-_MOST_PROBED:]
        for case, got in product(tried, ("", "?\n")):
            outcome = self._worker.check(ToolCall(texts=(case.args[0], got, f"{case.expected}\n")))
            if outcome.verdict != "ok" or outcome.answer.status:
                return
        if tried:
            raise BadInput(f"{self._worker.entrant.name} accepts any output: it must exit with 1 to reject one")

    def _run(self, given: str, got: str, expected: str) -> str | None:
        with self._lock:
            outcome = self._worker.check(ToolCall(texts=(given, got, expected)))
        if outcome.verdict == "ok" and outcome.answer.status == 0:
            return None
        if (
            outcome.verdict != "ok"
            or outcome.answer.status not in _REJECTIONS
            or _UNCAUGHT.search(outcome.answer.errors)
        ):
            blames_the_answer = outcome.verdict == "ok" and outcome.answer.status == _FAIL
            doubt = " (a checker also ends so when the answer that it is given is wrong)" * blames_the_answer
            raise self._failure(given, failure_text(outcome) + doubt)
        said = outcome.answer.errors or (outcome.answer.printed if isinstance(outcome.answer.printed, str) else "")
        return " ".join(said.split())[:300] or f"status {outcome.answer.status}"

    def _failure(self, given: str, cause: str) -> BadInput:
        return BadInput(f"{self._worker.entrant.name} failed on the input {value_text(given, 80)}: {cause}")
