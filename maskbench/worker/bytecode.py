"""Keep the bytecode of a side's own modules, as an installer does, or start-up would be mostly Python's compiling."""

import os
import py_compile
import sys
from contextlib import suppress
from pathlib import Path

FOLDERS_VARIABLE = "MASKBENCH_OWN_FOLDERS"  # nothing is ever written outside these


def keep_bytecode() -> None:
    folders = tuple(f"{each}/" for each in os.environ.get(FOLDERS_VARIABLE, "").split(os.pathsep) if each)
    for module in sys.modules.copy().values() if folders else ():
        spec = getattr(module, "__dict__", {}).get("__spec__")
        if spec and str(spec.origin).startswith(folders) and spec.cached and not Path(spec.cached).exists():
            with suppress(OSError, py_compile.PyCompileError):
                if os.path.realpath(spec.cached).startswith(folders):
                    py_compile.compile(spec.origin, spec.cached, doraise=True)
