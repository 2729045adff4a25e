"""Make one call in a fork of the worker, so that nothing it does survives."""

import os
import pickle
import tempfile
from collections.abc import Callable
from time import perf_counter

from maskbench.protocol.outcome import Outcome, ended_by
from maskbench.worker.probes import outcome_of_error


def in_fork(call: Callable[[], Outcome], meanwhile: Callable[[], None] = lambda: None) -> Outcome:
    """Return the outcome of the call, made in a fork. This process runs `meanwhile`, and then waits for the fork."""
    with tempfile.TemporaryFile() as report:
        start = perf_counter()
        if (pid := os.fork()) == 0:
            status = 0
            try:
                try:
                    outcome = call()
                except BaseException as error:
                    outcome = outcome_of_error(error)
                pickle.dump(outcome, report)
                report.flush()
            except OSError as error:
                status = 1
                os.write(2, str(error).encode())  # a full disk, which the harness looks out for
            finally:
                os._exit(status)
        meanwhile()
        if status := os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]):
            return ended_by(status, "")
        report.seek(0)
        reported = report.read()  # nothing, if the call ended with os._exit
        outcome = pickle.loads(reported) if reported else Outcome(seconds=perf_counter() - start, is_one_thread=False)
        return outcome
