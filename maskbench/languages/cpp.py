"""Recognise and compile a C++ `class Solution`, `solve` function or whole program."""

import os
import re
import shlex
import signal
import subprocess
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from maskbench.catalogue.entrant import Entrant
from maskbench.contract import Boolean, Integer, ListOf, Problem
from maskbench.contract.values import ValueType
from maskbench.languages.methods import choose_method, nothing_to_call
from maskbench.text.errors import BadInput

_HERE = Path(__file__).with_name("drivers")
_COMPILE_SECONDS = 60
_NOT_CODE = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
_DEFINITION = re.compile(r"[\w>&*]\s+(\w+)\s*\([^(){};]*\)\s*(?:const|noexcept|\s)*(?:->[^{;]*)?\{")
_KEYWORDS = ("if", "for", "while", "switch", "catch", "constexpr", "main", "Solution")


def recognise(problem: Problem, entrant: Entrant, as_program: bool) -> Entrant:
    code = _NOT_CODE.sub(" ", entrant.source)
    has_main = re.search(r"\bmain\s*\(", code) is not None
    reads_input = re.search(r"\b(cin|scanf|getchar\w*|fread|fgets|stdin|read)\b(?!\s*\.\s*tie)", code) is not None
    defined = [name for name in _DEFINITION.findall(code) if name not in _KEYWORDS]
    has_class = re.search(r"\b(class|struct)\s+Solution\b", code) is not None
    never_called = [name for name in defined if len(re.findall(rf"\b{name}\b", code)) == 1]
    method = choose_method(problem, defined, never_called if has_class else [])
    if as_program or (has_main and (reads_input or not method)):
        return replace(entrant, form="compiled program")
    if not method and not has_class:
        raise nothing_to_call(problem)
    # Where no method stands out, the file may not parse, and the compiler will say why.
    method = method or problem.judge.method
    return replace(entrant, form="compiled function", entry=f"Solution.{method}" if has_class else method)


def _spell(kind: ValueType, in_list: bool = False) -> str:
    """The type that an argument gets where the compiler cannot tell the file's own, as with a template."""
    if isinstance(kind, ListOf):
        return f"std::vector<{_spell(kind.item, in_list=True)}>"
    if not isinstance(kind, Integer):
        return "bool" if isinstance(kind, Boolean) else "std::string"
    if kind.high is None:
        return "std::int32_t" if in_list else "long long"
    return {"uint64": "std::uint64_t", "int64": "long long", "uint32": "long long"}.get(kind.dtype(), "std::int32_t")


def _unit(problem: Problem, entrant: Entrant) -> str:
    """The user's text under its own name and line numbers, with whatever the judge would put round it."""
    name = "".join(f"\\{byte:03o}" for byte in os.fsencode(entrant.path))
    own = f'#line 1 "{name}"\n{entrant.source}\n'
    if entrant.is_program:
        return own
    parameters = (entrant.other_method(problem) or problem).parameters
    owner, _, function = entrant.entry.rpartition(".")
    settings = {
        "TYPES": ", ".join(_spell(parameter.type) for parameter in parameters),
        "DECLARED": ", ".join(f"class A{index}" for index in range(len(parameters))),
        "LISTED": ", ".join(f"A{index}" for index in range(len(parameters))),
        "CLASS": owner or "maskbench_driver::NoClass",
        "CALL": f"maskbench_instance.{function}" if owner else function,
        "ADDRESS": f"&std::remove_pointer_t<decltype(maskbench_instance)>::{function}" if owner else function,
    }
    return "".join(
        [
            *(f"#define MASKBENCH_{key} {value}\n" for key, value in settings.items()),
            f'#include "{_HERE / "prelude.hpp"}"\n#include "{_HERE / "driver.hpp"}"\n',
            f'#define main users_main\n{own}#line 1 "the judge\'s call"\n',
            (_HERE / "driver.cpp").read_text(),
        ]
    )


def compiled(problem: Problem, entrant: Entrant, count_calls: bool = False) -> Entrant:
    """Raises SyntaxError, with the compiler's output in its msg."""
    assert entrant.scratch
    executable = entrant.scratch / ("counted" if count_calls else "plain")
    unit = executable.with_suffix(".cpp")
    unit.write_text(_unit(problem, entrant), "utf-8")
    compiler = shlex.split(os.environ.get("CXX", "c++"))
    # Only GCC has the second flag, which leaves the standard library uncounted.
    counting = ["-finstrument-functions", "-finstrument-functions-exclude-file-list=/include/,probe.cpp,driver.hpp"]
    flags = ["-std=c++20", "-O2", "-w", "-pthread", "-DONLINE_JUDGE", "-iquote", str(entrant.path.resolve().parent)]
    command = [*compiler, *flags, *(counting if count_calls else []), str(unit), str(_HERE / "probe.cpp")]
    try:
        process = subprocess.Popen(
            [*command, "-o", str(executable)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except FileNotFoundError:
        raise BadInput(f"{entrant.name} needs a C++20 compiler, and {compiler[0]} was not found: set CXX") from None
    with process:
        try:
            output = process.communicate(timeout=_COMPILE_SECONDS)[0].decode(errors="replace")
        except subprocess.TimeoutExpired:
            raise SyntaxError(f"it did not compile within {_COMPILE_SECONDS} s") from None
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        raise SyntaxError("\n".join(line[:300] for line in output.splitlines()[:20]))
    return replace(entrant, command=(str(executable),))
