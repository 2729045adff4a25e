"""Write the starter files for a new variant, or for a new problem."""

import keyword
import re
from pathlib import Path

from maskbench.catalogue.header import variant_files
from maskbench.contract.values import Dialect
from maskbench.problems.loaded import LoadedProblem
from maskbench.system.checkout import BUILT_IN, require_checkout
from maskbench.text.errors import BadInput

_STARTER = Path(__file__).with_name("starter")
_HEADER = '''"""Say in one line how it works.

Then say why it is fast or slow.

Technique: {name}
Backend: {backend}
Time: O(?)
Memory: O(?)
Comfortable size: {size}
"""

'''
_UNFILLED = 'raise NotImplementedError("{name} is still a starter file: fill in {function}")'


def new_problem(path: Path, lists_functions: bool = False, text: str | None = None) -> None:
    """Write one file if the path ends in .py, or else a folder. With no text, that has a variant for each backend."""
    if path.is_file() or (path.is_dir() and (path.suffix == ".py" or any(path.iterdir()))):
        raise BadInput(f"{path} exists already, and is left as it is")
    if path.suffix not in ("", ".py"):
        raise BadInput(f"a problem is a .py file or a folder, and {path} is neither")
    if lists_functions and path.suffix != ".py":
        raise BadInput(f"a problem that lists functions is one file: try {path}.py")
    file = path if path.suffix == ".py" else path / "problem.py"
    texts = {file: text or (_STARTER / ("bench_file.py" if lists_functions else "problem.py")).read_text("utf-8")}
    if file != path and text is None:
        texts |= {path / each.relative_to(_STARTER): each.read_text("utf-8") for each in variant_files(_STARTER)}
    for target, written in texts.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(written, "utf-8")


def new_variant(problem: LoadedProblem, asked: str, backend: str) -> Path:
    folder = problem.folder
    if folder is None:
        raise BadInput(f"only a folder has variants: move {problem.name}.py to {problem.name}/problem.py")
    if folder.is_relative_to(BUILT_IN):
        require_checkout("new")
    name = asked.lower().replace("-", "_")
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,59}", name) or keyword.iskeyword(name):
        raise BadInput(f"{asked!r} cannot name a variant: use a letter, then letters, digits or _, and no keyword")
    if taken := [file for file in variant_files(folder) if file.stem.lower() == name]:
        raise BadInput(f"{problem.name} already has {taken[0].name}, which is left as it is")
    path = folder / "variants" / (name + (".pyx" if backend == "cython" else ".py"))
    path.parent.mkdir(exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(starter(problem, name, backend))
    return path


def starter(problem: LoadedProblem, name: str, backend: str) -> str:
    size = problem.first_workload.sizes[:2][-1]
    header = _HEADER.format(name=name, backend=backend, size=size)
    dialect: Dialect = "python" if backend == "python" else "cython" if backend == "cython" else "numpy"
    typed = [(parameter.name, parameter.type.annotation(dialect)) for parameter in problem.parameters]
    unfilled = _UNFILLED.format(name=name, function="_solve" if backend == "numba" else "solve")
    if backend == "cython":
        parameters = ", ".join(f"{kind} {parameter}" for parameter, kind in typed)
        widths = ", ".join(sorted(set(re.findall(r"u?int\d+_t", parameters))))
        imports = f"from libc.stdint cimport {widths}\n\n" if widths else ""
        return f"{header}{imports}\ndef solve({parameters}):\n    {unfilled}\n"

    answer = problem.answer.annotation()
    signature = f"({', '.join(f'{parameter}: {kind}' for parameter, kind in typed)}) -> {answer}:"
    wanted = {
        "import numpy as np\n": backend == "numpy" or "np." in signature,
        "from numba import njit\n": backend == "numba",
        "from numpy.typing import NDArray\n": "NDArray" in signature,
    }
    imports = "".join(line for line, needed in wanted.items() if needed)
    header += f"{imports}\n\n" if imports else "\n"
    if backend != "numba":
        return f"{header}def solve{signature}\n    {unfilled}\n"
    call = f"{answer.partition('[')[0]}(_solve({', '.join(parameter for parameter, _ in typed)}))"
    compiled = f"@njit(cache=True)\ndef _solve{signature}\n    {unfilled}\n"
    return f"{header}{compiled}\n\ndef solve{signature}\n    return {call}\n"
