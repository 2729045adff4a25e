"""Turn a user's file into an entrant, working out which form it has."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from maskbench.catalogue.entrant import Entrant
from maskbench.catalogue.header import Header
from maskbench.catalogue.policy import SOLUTION
from maskbench.contract import Problem
from maskbench.languages import cpp, python
from maskbench.text.files import MOST_SOURCE_BYTES, read_text

_CPP_SUFFIXES = (".cpp", ".cc", ".cxx", ".c++", ".c", ".h", ".hpp")
_LOOKS_LIKE_CPP = re.compile(r"^\s*(#\s*include\s*<|public\s*:|int\s+main\s*\()", re.MULTILINE)


@contextmanager
def open_solutions(problem: Problem, paths: Sequence[Path], as_programs: bool = False) -> Iterator[list[Entrant]]:
    """Whatever is compiled lasts as long as the context."""
    names = Counter(path.name for path in paths)
    sources = [read_text(path, MOST_SOURCE_BYTES) for path in paths]
    with tempfile.TemporaryDirectory(prefix="maskbench-") as scratch:
        entrants = []
        for index, (path, source) in enumerate(zip(paths, sources, strict=True)):
            suffix = path.suffix.lower()
            is_cpp = suffix in _CPP_SUFFIXES or (suffix != ".py" and _LOOKS_LIKE_CPP.search(source) is not None)
            header = Header("Your solution.", backend="c++" if is_cpp else "python")
            name = path.name if names[path.name] == 1 else str(path)
            folder = Path(scratch, str(index))
            folder.mkdir()
            entrant = Entrant(name, path, source, header, SOLUTION, "function", scratch=folder)
            try:
                if is_cpp:
                    entrant = cpp.compiled(problem, cpp.recognise(problem, entrant, as_programs))
                else:
                    entrant = python.recognise(problem, entrant, as_programs)
            except SyntaxError as error:
                entrant = replace(entrant, fault=error.msg)
            entrants.append(entrant)
        yield entrants
