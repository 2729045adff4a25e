"""Count the calls and distinct states of a search."""

from collections.abc import Container
from functools import partial

from maskbench.contract import Args
from maskbench.profiling.in_worker.counting import counting
from maskbench.protocol.outcome import Outcome
from maskbench.supervising.worker import Worker


def count_calls(worker: Worker, args: Args, most_calls: int, others: Container[str] = ()) -> Outcome:
    """Return an outcome whose `work` is that of the recursive function, or one of `others`, that is called most."""
    return worker.watch(args, partial(counting, str(worker.entrant.path), most_calls, others))
