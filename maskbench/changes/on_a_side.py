"""Ask what a job does on one side alone, with that side's own generator and reference."""

from contextlib import suppress
from dataclasses import replace

from maskbench.changes.finding import FoundJob
from maskbench.changes.opening import open_job
from maskbench.changes.selection import Choice
from maskbench.checking.check import Options, check
from maskbench.entrants.variants import variants
from maskbench.results.verdicts import Verdict
from maskbench.sides.side import Side
from maskbench.text.errors import NothingToTime, ProblemError


def listed_names(side: Side, job: FoundJob, choice: Choice) -> list[str] | None:
    """Return the names of the job's functions and variants, or None if the side cannot load it."""
    if job.functions:
        return list(job.functions)
    if not side.build_failure:
        with suppress(ProblemError), open_job(side, job, choice) as problem:
            return [each.name for each in variants(problem) if not each.policy.decides]
    return None


def verdicts_on(side: Side, job: FoundJob, choice: Choice, name: str | None = None) -> list[Verdict]:
    """Check the named function or variant, or else all of them. There are no verdicts if the job cannot be run."""
    if not side.build_failure and side.place_of(job.path).exists():
        with suppress(ProblemError, NothingToTime), open_job(side, job, choice) as problem:
            entrants = [each for each in variants(problem) if name in (None, each.name)]
            return [each.verdict for each in check(replace(problem, level="gate"), entrants, Options())]
    return []
