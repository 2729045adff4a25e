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
    _give_users_functions_line_tables()
    library = _codegen()._library_class

    def on_compiled(module: Any, code: bytes) -> None:
        library._object_compiled_hook(module, code)
        if b"debug_line" in code:
            (file := folder / f"{os.getpid()}-{len(_objects)}.o").write_bytes(code)
            defined = (each for each in module.functions if not each.is_declaration)
            _objects[str(file)] = [each.name for each in defined if each.linkage.name == "external"]

    _codegen()._engine.set_object_cache(on_compiled, library._object_getbuffer_hook)


def _give_users_functions_line_tables() -> None:
    from numba.core import debuginfo, lowering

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
            # A prange's whole loop is one call a thread. Its lines would be lost in the wrapper that makes the call.
            if qualname.startswith("__numba_parfor") and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")

        def mark_location(self, builder: Any, line: int) -> None:
            # Numba mixes in statements of its own, as round the body of a prange. Those take the user's last line.
            if self.lowerer.loc == -1 or self.lowerer.loc.filename == self.source:
                super().mark_location(builder, line)
            elif builder.debug_metadata is None:
                super().mark_location(builder, 0)

    def with_line_tables(lowerer: Any, context: Any, *args: Any, **kwargs: Any) -> None:
        start(lowerer, context, *args, **kwargs)
        files = (each.loc.filename for block in lowerer.blocks.values() for each in block.body)
        # An array expression becomes a function with no true lines, and its caller is charged.
        is_written = not lowerer.fndesc.qualname.startswith("__numba_array_expr")
        if is_written and not context.enable_debuginfo and (file := next(filter(_is_users_source, files), None)):
            lowerer.debuginfo = tables = LineTables(lowerer.module, file, context, directives_only=False)
            tables.lowerer, tables.source = lowerer, file

    start, lowering.BaseLower.__init__ = lowering.BaseLower.__init__, with_line_tables


def _is_users_source(file: str) -> bool:
    return is_users_file(file) and os.path.isfile(file)  # noqa: PTH113 (Path raises on some of Numba's names)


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
