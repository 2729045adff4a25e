"""See inside the Numba functions and the extension modules that a Python entrant calls."""

import os
import shlex
import shutil
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from maskbench.profiling.in_worker import numba_lines
from maskbench.profiling.in_worker.machine_code import Address
from maskbench.profiling.in_worker.sampling import Samples, Stack
from maskbench.profiling.line_tables import TOOL_SECONDS, frames_at, own_frame
from maskbench.profiling.readings import Failed
from maskbench.supervising.worker import Worker
from maskbench.system.tools import run_tool

_SAMPLER = Path(__file__).parent.parent / "languages/drivers/sampler.cpp"


def build_sampler(folder: Path) -> str:
    """Build the sampler as a library, and return its path."""
    compiler = shlex.split(os.environ.get("CXX", "")) or ["c++"]
    if not shutil.which(compiler[0]):
        raise Failed("that needs a C++ compiler")
    library = folder / "sampler.so"
    has_built, output = run_tool([*compiler, "-shared", "-fPIC", _SAMPLER, "-ldl", "-o", library], TOOL_SECONDS, folder)
    if not has_built:
        raise Failed(f"the sampler does not build: {output[:200]}")
    return str(library)


def worker_with_numbas_lines(worker: Worker, folder: Path, stack: ExitStack) -> Worker:
    """Return another worker for the entrant, in which Numba compiles it again with line tables."""
    other = stack.enter_context(Worker(worker.problem, worker.entrant, worker.limit))
    other.process.start_like(worker.process, partial(numba_lines.keep_lines, folder))
    return other


def stacks_of_addresses(samples: Samples) -> dict[Address, Stack]:
    """Return the user's lines at each address, innermost first. There are none where a build has no line tables."""
    offsets = defaultdict(set)
    for file, offset in (address for addresses, _ in samples for address in addresses):
        offsets[file].add(offset)
    return {
        Address(file, offset): tuple(filter(None, (own_frame(frame, Path(file)) for frame in frames)))
        for file in offsets
        for offset, frames in frames_at(Path(file), sorted(offsets[file])).items()
    }
