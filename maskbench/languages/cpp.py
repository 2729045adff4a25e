"""C++: a `class Solution`, a function or a whole program."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import replace

from maskbench.contract import Boolean, Float, Integer, ListOf
from maskbench.contract.values import TupleOf, ValueType
from maskbench.languages import c_family
from maskbench.languages.language import (
    DRIVERS,
    Built,
    Form,
    Function,
    Language,
    Purpose,
    Unsupported,
    WillNotBuild,
    compile_with,
)
from maskbench.problems.loaded import LoadedProblem

# LeetCode compiles as C++23, which older compilers call 2b. Other judges offer the older standards too.
_STANDARDS, _STANDARDS_OF_PROGRAMS = ("2b", "20"), ("2b", "17", "14", "11")
# What a file may need that GCC 12 lacks, and the first versions of GCC and Clang that have it.
_NEWER_FEATURES = (
    (r"\(\s*this\s+\w", "an explicit object parameter", 14, 18),
    (r"<print>|\bprintln\(|std::print\(|ranges::to\b", "std::print or ranges::to", 14, None),
    (
        r"<format>|\bformat\(\"|views::(zip|enumerate|slide|chunk|pairwise)|ranges::(fold|contains|iota)",
        "newer library functions",
        13,
        None,
    ),
    (r"\branges::", "the algorithms of std::ranges", 10, 16),
)


def _spell(kind: ValueType, in_list: bool = False) -> str:
    """Return the type that an argument gets where the compiler cannot tell the file's own, as with a template."""
    if isinstance(kind, TupleOf) and len(set(kind.parts)) > 1:
        return f"std::tuple<{', '.join(map(_spell, kind.parts))}>"
    if isinstance(kind, ListOf):
        return f"std::vector<{_spell(kind.item, in_list=True)}>"
    if not isinstance(kind, Integer):
        return "bool" if isinstance(kind, Boolean) else "double" if isinstance(kind, Float) else "std::string"
    if kind.high is None:
        return "std::int32_t" if in_list else "long long"
    return {"uint64": "std::uint64_t", "int64": "long long", "uint32": "long long"}.get(kind.dtype(), "std::int32_t")


def driven(form: Form, function: Function, users_text: str) -> str:
    """Return the user's text, with what LeetCode puts above it and a main that calls the function."""
    parameters = form.parameters
    owner, name = function.owner, function.name
    if any("*" in each for each in function.types):
        users_text += _adapter(function, [parameter.type for parameter in parameters])
        owner, name = "", "maskbench_adapter"
    settings = {
        "TYPES": ", ".join(_spell(parameter.type) for parameter in parameters),
        "DECLARED": ", ".join(f"class A{index}" for index in range(len(parameters))),
        "LISTED": ", ".join(f"A{index}" for index in range(len(parameters))),
        "CLASS": owner or "maskbench_driver::NoClass",
        "CALL": f"maskbench_instance.{name}" if owner else name,
        "ADDRESS": f"&std::remove_pointer_t<decltype(maskbench_instance)>::{name}" if owner else name,
    }
    return "".join(
        [
            *(f"#define MASKBENCH_{key} {value}\n" for key, value in settings.items()),
            "#include <bits/stdc++.h>\n" if form.language == "c++" else "",
            f'#include "{DRIVERS / "driver.hpp"}"\nusing namespace std;\n',
            f"#define main users_main\n{users_text}",
            (DRIVERS / "driver.cpp").read_text(),
        ]
    )


def _adapter(function: Function, kinds: list[ValueType]) -> str:
    """Calls a function in LeetCode's C form, where a pointer is followed by its length and by its rows' lengths."""
    *left, result = function.types
    taken, passed = [], []
    for index, kind in enumerate(kinds):
        if not left:
            raise WillNotBuild(f"{function.name} takes too few parameters")
        base, stars = left[0].rstrip("*"), left.pop(0).count("*")
        is_text = base == "char" and stars and not isinstance(getattr(kind, "leaf", kind), Integer | Boolean)
        taken.append(f"{'std::vector<' * stars}{base}{'>' * stars}& a{index}")
        passed.append(f"maskbench_driver::Pointer(a{index})" if stars else f"a{index}")
        depth = kind.depth if isinstance(kind, ListOf) else 0
        spare = (
            len(left)
            - (len(kinds) - index - 1)
            - (result.count("*") - (result.rstrip("*") == "char" and "*" in result))
        )
        sizes = [f"a{index}.size()", f"maskbench_driver::lengths(a{index}).data()"][
            : min(spare, stars if not is_text or depth else 1)
        ]
        sizes = sizes[: 1 + (len(left) > 1 and "*" in left[1])]
        passed, left = passed + sizes, left[len(sizes) :]
    outputs = ["&answer.length", "&answer.row_lengths"][: len(left)]
    call = f"{f'{function.owner}().' if function.owner else ''}{function.name}({', '.join(passed + outputs)})"
    return (
        f"#undef int\nauto maskbench_adapter({', '.join(taken)}) {{\n"
        f"    maskbench_driver::Returned answer;\n    return answer.take({call});\n}}\n"
    )


def _compilers(form: Form) -> Iterator[tuple[str, ...]]:
    """Yield the commands to try in turn. Raise Unsupported at the end if the file needs a newer compiler."""
    usual = c_family.find_compiler("CXX", "c++")
    standards = _STANDARDS_OF_PROGRAMS if form.is_program else _STANDARDS
    yield from ((*usual, f"-std=c++{standard}") for standard in standards)
    family, _, version = c_family.compiler_text(usual[0]).partition(" ")
    for pattern, feature, gcc, clang in _NEWER_FEATURES:
        needed = gcc if family == "GCC" else clang
        if re.search(pattern, form.source) and needed and int(version.partition(".")[0] or 0) < needed:
            names = [f"g++-{n}" for n in range(gcc, 30)] + [f"clang++-{n}" for n in range(clang or 30, 30)]
            if not (newer := next(filter(None, map(shutil.which, names)), None)):
                wanted = f"GCC {gcc}" + (f" or Clang {clang}" if clang else "")
                raise Unsupported(f"it uses {feature}, which {family} {version} lacks: install {wanted}, or set CXX")
            yield newer, "-std=c++2b"


def build(problem: LoadedProblem, form: Form, purpose: Purpose = "timing", counts_calls: bool = False) -> Built:
    unit, program = form.scratch / f"{purpose}.cpp", form.scratch / purpose
    source = c_family.users_text(form, counts_calls)
    if not form.is_program:
        source = driven(form, c_family.outline(form.source).function(form), source)
    unit.write_text(source, "utf-8")
    errors = []
    for compiler in [form.command] if form.command else _compilers(form):
        try:
            flags = c_family.flags_for(form, compiler[0], purpose)
            compile_with(form, [*compiler, *flags, c_family.PROBE, unit, "-o", program])
        except WillNotBuild as error:
            c_family.refuse_a_missing_library(error)
            errors.append(error)
        else:
            return Built(
                replace(form, command=compiler), form.run_by(str(program)), c_family.compiler_text(compiler[0])
            )
    raise errors[0]


def _build_plain(form: Form) -> tuple[str, ...]:
    unit, program, errors = form.scratch / "plain.cpp", form.scratch / "plain", []
    unit.write_text(c_family.users_text(form, counts_calls=False), "utf-8")
    for compiler in _compilers(form):
        try:
            compile_with(form, [*compiler, *c_family.plain_flags(form, compiler[0]), unit, "-o", program])
        except WillNotBuild as error:
            if re.search(r"testlib\.h(: No such file|' file not found)", str(error)):
                raise WillNotBuild("it includes testlib.h: put that beside it") from None
            errors.append(error)
        else:
            return (str(program),)
    raise errors[0]


LANGUAGE = Language("c++", (".cpp", ".cc", ".cxx", ".c++"), c_family.outline, build, build, _build_plain)
