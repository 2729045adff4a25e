"""A machine with no processes and no real clock, for testing what the check and the race decide.

An entrant is a function of one number, which says how long it takes by calling `machine.spend`. The real Worker is
used. Only its process is replaced.
"""

from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

from maskbench.catalogue.header import Header
from maskbench.contract import Integer, Judge, Parameter, Problem, Workload
from maskbench.entrants.entrant import Entrant
from maskbench.entrants.policy import SOLUTION, VARIANT
from maskbench.entrants.runnables import PickledFunction
from maskbench.problems.loaded import ReferenceCode, loaded
from maskbench.protocol import requests
from maskbench.protocol.outcome import Outcome, timed_out
from maskbench.worker.probes import outcome_of_error

# Diagnoses and further cases need real code to look at.
YOURS = replace(SOLUTION, is_diagnosed=False, is_probed=False)
LEAST_SECONDS = 1e-7


class Machine:
    """Stands for racing.load.Clocks too."""

    def __init__(self):
        self.seconds, self.others_load = 0.0, 0.0
        self.functions = {"reference": lambda n: n}
        self.forks = Counter()  # that have made a call, by entrant

    def spend(self, seconds):
        self.seconds += seconds

    def now(self):
        return self.seconds

    def own_cpu_seconds(self):
        return self.seconds

    def others_share(self):
        return self.others_load

    def install(self, monkeypatch):
        monkeypatch.setattr("maskbench.supervising.worker.EntrantProcess", partial(FakeProcess, self))
        monkeypatch.setattr("maskbench.racing.race.Clocks", lambda: self)
        monkeypatch.setattr("maskbench.supervising.process.Process.start", None)  # so that starting one is an error
        return self

    def entrant(self, name, function, policy=VARIANT, **header):
        self.functions[name] = function
        header = Header("A fake.", **{"comfortable_size": 3, **header})
        return Entrant(name, Path(name), "", header, policy, PickledFunction(b""))

    def taking(self, seconds_at):
        """Return a right answerer whose time is this function of its input."""
        return lambda n: self.spend(seconds_at(n)) or n


def echo_problem(sizes=(5, 10), ranked_size=10, **changes):
    """The answer is the input. The reference stops at 3 and the judge at 20, so only a race sees what is above."""
    problem = Problem(
        title="Echo",
        parameters=(Parameter("n", Integer()),),
        answer=Integer(),
        small_inputs=lambda: [(1,), (2,), (3,)],
        workloads={"plain": Workload("One number.", lambda n: [(n,)], sizes, sizes, ranked_size)},
        judge=Judge(allows=lambda n: n <= 20),
        defaults=("absent",),
    )
    reference = ReferenceCode(Path("problem.py"), 1, "", b"", is_general=False)
    return replace(loaded(problem), **{"name": "echo", "reference_code": reference, **changes})


class FakeProcess:
    """Stands for an EntrantProcess."""

    can_fork, startup_seconds, compiling_seconds, core = True, 0.0, 0.0, None

    def __init__(self, machine, problem, entrant, variables):
        self._machine, self._name = machine, entrant.name
        self._held, self._is_forked = [], False

    def end_fork(self):
        self._is_forked = False

    close = forget = release_memory = stop_auditing = end_fork

    def start_afresh(self):
        self.end_fork()
        return Outcome()

    def hold(self, payloads):
        self.end_fork()
        self._held = payloads

    def touch_pages(self):
        pass

    def ask(self, limit, request):
        match request:
            case requests.Call(payload):
                return self._call(payload, limit)
            case requests.Measure(index) | requests.Time(index):
                return self._call(self._held[index], limit)
            case requests.Batch(calls):
                outcomes = [self._call(call.payload, limit) for call in calls]
                has_timed_out = any(each.verdict == "timeout" for each in outcomes)
                return timed_out(limit) if has_timed_out else Outcome(answer=outcomes)
        raise AssertionError(f"the fake cannot answer {request}")

    def _call(self, args, limit):
        machine, start = self._machine, self._machine.seconds
        machine.forks[self._name] += not self._is_forked
        self._is_forked = True
        try:
            answer = machine.functions[self._name](*args)
        except Exception as error:
            return outcome_of_error(error)
        seconds = max(LEAST_SECONDS, machine.seconds - start)
        return timed_out(limit) if seconds > limit else Outcome(answer=answer, seconds=seconds, cpu_seconds=seconds)
