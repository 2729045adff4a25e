"""Have Numba note the lines of the user's functions, and keep the object files that hold those notes.

Its own setting for that also stops inlining and adds bounds checks, so that another program would be profiled. Line
tables alone change no optimisation, but need its internals. If those are not as expected, this raises.
"""

import os
import subprocess
from pathlib import Path
from typing import Any

from maskbench.system.blame import is_users_file

_objects: dict[str, list[str]] = {}  # the names of the functions that each file exports


def keep_lines(folder: Path) -> None:
    """Start on that, before any of the user's code is imported."""
    os.environ["NUMBA_CACHE_DIR"] = str(folder)  # the user's cache has no lines, and must not be given any
    from numba.core import debuginfo

    without_lines = debuginfo.DummyDIBuilder

    class LineTables(debuginfo.DIBuilder):  # type: ignore[misc]
        def _di_compile_unit(self) -> Any:
            self.emission_kind = "LineTablesOnly"
            return super()._di_compile_unit()

        def _di_subroutine_type(self, *_: Any) -> Any:
            return self.module.add_debug_info("DISubroutineType", {"types": self.module.add_metadata([])})

        def mark_variable(self, *_: Any, **__: Any) -> None:
            pass

        def mark_subprogram(self, function: Any, qualname: str, argnames: Any, argtypes: Any, line: int) -> None:
            function.set_metadata("dbg", self._add_subprogram(qualname, function.name, line, function, {}))

    def builder_for(filepath: str, **details: Any) -> Any:
        return (LineTables if is_users_file(filepath) else without_lines)(filepath=filepath, **details)

    debuginfo.DummyDIBuilder = builder_for
    library = _codegen()._library_class

    def on_compiled(module: Any, code: bytes) -> None:
        library._object_compiled_hook(module, code)
        if b"debug_line" in code:
            (file := folder / f"{os.getpid()}-{len(_objects)}.o").write_bytes(code)
            defined = (each for each in module.functions if not each.is_declaration)
            _objects[str(file)] = [each.name for each in defined if each.linkage.name == "external"]

    _codegen()._engine.set_object_cache(on_compiled, library._object_getbuffer_hook)


def _codegen() -> Any:
    from numba.core.registry import cpu_target

    return cpu_target.target_context.codegen()


def loaded_objects() -> dict[str, range]:
    """Return the addresses of each object file's code. Any one function's address and offset give the start."""
    spans = {}
    for file, exported in _objects.items():
        listed = subprocess.run(["nm", "-P", "--defined-only", file], capture_output=True, text=True, check=True).stdout
        rows = (line.rsplit(maxsplit=3) for line in listed.splitlines())
        code = {row[0]: (int(row[2], 16), int(row[3], 16)) for row in rows if len(row) == 4 and row[1] in "TtW"}
        if name := next((each for each in exported if each in code), None):
            start = _codegen()._engine.get_function_address(name) - code[name][0]
            spans[file] = range(start, start + max(map(sum, code.values())))
    return spans
