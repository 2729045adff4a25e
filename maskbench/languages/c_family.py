"""What C and C++ share: reading their trees, finding a compiler, and the builds that are not for timing."""

import os
import re
import shlex
from collections.abc import Iterator
from functools import cache

import tree_sitter_cpp
from tree_sitter import Node

from maskbench.languages.language import (
    BUILD_SECONDS,
    DRIVERS,
    Form,
    Function,
    Outline,
    Purpose,
    Unsupported,
    WillNotBuild,
    find_tool,
    toolchain_text,
    version_of,
)
from maskbench.languages.trees import (
    Edit,
    ancestors,
    children,
    edited,
    find,
    mistakes_in,
    parse,
    part,
    text,
    with_helpers_marked,
)
from maskbench.system.platforms import IS_LINUX
from maskbench.system.tools import run_tool, scratch_folder
from maskbench.text.errors import BadInput

# It is linked first. Apple's linker runs constructors in the order of the files, whatever their priorities.
PROBE = DRIVERS / "probe.cpp"
_CLASSES = ("class_specifier", "struct_specifier")
_MISSING_HEADER = re.compile(r"fatal error: (?:(\S+): No such file|'(\S+)' file not found)")
_MISSING_GNU_NAME = re.compile(r"error: .*'(__gnu_\w+|_Find_first|_Find_next|_Bit_reference)'")
_IN_GCC = ("GCC's own library", "install GCC (Homebrew: gcc), and set CXX to it, as in CXX=g++-15")
_LIBRARIES = {
    "atcoder/": (
        "the AtCoder Library",
        "run git clone https://github.com/atcoder/ac-library, and put its atcoder folder beside your file",
    ),
    "boost/": ("Boost", "install it (Debian: libboost-dev; Homebrew: boost)"),
    "Eigen/": ("Eigen", "install it (Debian: libeigen3-dev), and add its folder to CPLUS_INCLUDE_PATH"),
    **dict.fromkeys(("ext/", "bits/", "tr1/", "tr2/"), _IN_GCC),
}
_WHOLE_NUMBER = re.compile(r"((const|unsigned|signed|long|short|int|char|bool|size_t|u?int\d+_t|u?ll|U?LL)\b ?)+")


def tree_of(source: str) -> Node:
    return parse(tree_sitter_cpp.language, source)


def _declared_name(declarator: Node | None) -> Node | None:
    while declarator and declarator.type.endswith("declarator"):
        declarator = part(declarator, "declarator") or next(iter(children(declarator)), None)
    return declarator


def _parameters(declarator: Node | None) -> list[Node]:
    listed = children(next(find(declarator, ("parameter_list",)), None))
    return [each for each in listed if text(each) != "void"]


def _type_of(declaration: Node) -> str:
    """Return the type of a parameter or a function's result, with no name or const, and with arrays as pointers."""
    declarator, stars = part(declaration, "declarator"), ""
    while declarator and declarator.type.endswith("declarator") and "function" not in declarator.type:
        stars += "*" * ("pointer" in declarator.type or "array" in declarator.type)
        declarator = part(declarator, "declarator")
    return " ".join(text(part(declaration, "type")).split()) + stars


def _function(definition: Node) -> Function:
    *scopes, name = text(_declared_name(part(definition, "declarator"))).split("::")
    outer = [each for each in ancestors(definition) if each.type in (*_CLASSES, "namespace_definition")]
    owner = "::".join(filter(None, [*(text(part(each, "name")) for each in reversed(outer)), *scopes]))
    is_method = bool(scopes) or any(each.type in _CLASSES for each in outer)
    parameters = _parameters(part(definition, "declarator"))
    types = tuple(_type_of(each) for each in (*parameters, definition))
    names = [text(_declared_name(part(each, "declarator"))) for each in parameters]
    fewest = most = len(parameters)
    fewest -= sum(each.type == "optional_parameter_declaration" for each in parameters)
    if any("*" in each for each in types):  # as LeetCode passes lists to C, each with its sizes
        fewest = 1
    return Function(
        name if is_method or not owner else f"{owner}::{name}",
        range(fewest, most + 1),
        owner if is_method else "",
        returns_a_value=types[-1] not in ("void", ""),
        is_helper=name.startswith("operator") or (is_method and "Solution" not in owner),
        types=types,
        declared=tuple(zip([*names, "return"], types, strict=True)),
    )


def outline(source: str) -> Outline:
    root = tree_of(source)
    definitions = find(root, ("function_definition",), not_inside=("compound_statement",))
    defined = [(_function(each), part(each, "body")) for each in definitions]
    # Macros can hide a main from the parser, and the compiler has the last word anyway.
    calls = [each for each in find(root, ("identifier",)) if text(each) in ("main", "freopen")]
    redirects = (
        each.start_point.row + 1
        for each in calls
        if text(each) == "freopen" and not any(re.match("if_|preproc_(if|el)", a.type) for a in ancestors(each))
    )
    main = "" if "main" in map(text, calls) else None
    return Outline(with_helpers_marked(defined), main, mistakes_in(root), next(redirects, None))


def unset_arrays(source: str) -> Iterator[tuple[str, int]]:
    """Yield the names and lines of local arrays that are declared with no value."""
    for declaration in find(tree_of(source), ("declaration",)):
        is_local = any(each.type == "compound_statement" for each in ancestors(declaration))
        for declarator in declaration.children_by_field_name("declarator") if is_local else []:
            if declarator.type == "array_declarator" and not text(declaration).startswith("static"):
                yield text(_declared_name(declarator)), declarator.start_point.row + 1


@cache
def line_behind_a_brace(source: str, line: int, callee: str) -> int | None:
    """Return the line that made a call which a build places at a closing brace, if only one can have.

    A destructor's is the line that declares the object. GCC also puts calls there whose own place it has lost.
    """
    if "".join(source.split("\n")[line - 1 : line]).partition("//")[0].strip(" \t\r;") != "}":
        return None
    blocks = [each for each in find(tree_of(source), ("compound_statement",)) if each.end_point.row + 1 == line]
    if freed := re.search(r"~(\w+)", callee):
        found = _objects_declared_in(blocks, freed[1].removeprefix("basic_"))
    else:
        found = [each for block in blocks for each in _calls_in(block, callee)]
    lines = {each.start_point.row + 1 for each in found}
    return lines.pop() if len(lines) == 1 else None


def _objects_declared_in(blocks: list[Node], class_name: str) -> list[Node]:
    """Return the declarations that name this class, or else all that could be of it, as with `auto`."""
    declarations = (each for block in blocks for each in children(block) if each.type == "declaration")
    objects = [
        each
        for each in declarations
        if not text(part(each, "declarator")).startswith(("&", "*"))
        and not (_WHOLE_NUMBER.fullmatch(_type_of(each)) or _type_of(each).endswith(("float", "double")))
    ]
    return [each for each in objects if re.match(rf"(\w+::)*{class_name}\b", _type_of(each))] or objects


def _calls_in(block: Node, callee: str) -> Iterator[Node]:
    for each in find(block, ("binary_expression", "call_expression")):
        operator = text(part(each, "operator"))
        name = f"operator{operator}" if operator else re.split(r"\.|->|::", text(part(each, "function")))[-1]
        if re.search(rf"(?<!\w){re.escape(name)}[<(]", callee):
            yield each


def _visits(root: Node) -> Iterator[Edit]:
    """Yield an edit for the top of each function, which notes the whole numbers that it was called with."""
    for number, function in enumerate(find(root, ("function_definition", "lambda_expression"))):
        body, state = part(function, "body"), "0"
        for parameter in _parameters(part(function, "declarator")):
            if _WHOLE_NUMBER.fullmatch(_type_of(parameter)) and (name := _declared_name(part(parameter, "declarator"))):
                state = f"maskbench_mix({state}, {text(name)})"
        head = text(function).partition("{")[0]
        if state != "0" and text(body).startswith("{") and body and not re.search(r"\bconst(expr|eval)\b", head):
            yield body.start_byte + 1, body.start_byte + 1, f" MASKBENCH_VISIT({number}, {state}) "


def users_text(form: Form, counts_calls: bool) -> str:
    """Return the user's source, marked so that it keeps its own name and line numbers."""
    name = "".join(f"\\{byte:03o}" for byte in os.fsencode(form.path))
    source = edited(form.source, _visits(tree_of(form.source))) if counts_calls else form.source
    visits = f'#include "{DRIVERS / "visits.h"}"\n' if counts_calls else ""
    return f'{visits}#line 1 "{name}"\n{source}\n#line 1 "the judge\'s call"\n'


def flags_for(form: Form, compiler: str, purpose: Purpose) -> list[str]:
    beside = str(form.path.resolve().parent)
    folders = ["-iquote", beside, "-idirafter", str(DRIVERS / "include"), "-idirafter", beside]
    checking = ["-O0", "-g1", "-fsanitize=address,undefined", f"-ftrivial-auto-var-init={purpose}"]
    if purpose == "zero" and re.match(r"Clang 1[0-5]\b", compiler_text(compiler)):
        checking.append("-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang")
    # Inlining before the lines are instrumented would mix their counts.
    in_gcc = ["-fno-early-inlining"] if purpose == "counts" and compiler_text(compiler).startswith("GCC") else []
    counting = ["--coverage", "-fprofile-exclude-files=/include/;/drivers/", *in_gcc, "-DMASKBENCH_COUNTING_LINES"]
    special = {
        "timing": ["-O2", *(_flags_for_a_quick_start(compiler) if form.is_program else ())],
        "samples": ["-O2", "-gdwarf-4", "-g1", "-fno-optimize-sibling-calls", "-fPIE", "-pie", "-DMASKBENCH_SAMPLING"],
        "counts": ["-O1", *counting],
    }
    return ["-w", "-pthread", "-DONLINE_JUDGE", *folders, *special.get(purpose, checking)]


def plain_flags(form: Form, compiler: str) -> list[str]:
    """Return the flags for a generator or a checker, whose testlib.h may lie in a folder above or its `common`."""
    above = (each for folder in form.path.resolve().parents for each in (folder, folder / "common"))
    testlib = [folder for folder in above if os.path.isfile(folder / "testlib.h")]  # noqa: PTH113 (Path may raise)
    return [*flags_for(form, compiler, "timing"), *(["-idirafter", str(testlib[0])] if testlib else [])]


@cache
def _flags_for_a_quick_start(compiler: str) -> tuple[str, ...]:
    """Return flags that link GCC's libraries into a program if they can. Loading those is half of its start."""
    has_them = IS_LINUX and run_tool([compiler, "-print-file-name=libstdc++.a"])[1].startswith("/")
    return ("-static-libstdc++", "-static-libgcc") if has_them and compiler_text(compiler).startswith("GCC") else ()


def refuse_a_missing_library(error: WillNotBuild) -> None:
    """Refuse a file whose library a judge may supply and this machine lacks. The user's own headers do not count."""
    missing = _MISSING_HEADER.search(str(error))
    header = missing and (missing[1] or missing[2])
    for start, (library, how) in _LIBRARIES.items():
        if header and header.startswith(start):
            raise Unsupported(f"it includes <{header}> from {library}, which is not installed: {how}")
    if name := _MISSING_GNU_NAME.search(str(error)):
        raise Unsupported(f"it uses {name[1]} from {_IN_GCC[0]}, which is not installed: {_IN_GCC[1]}")


def find_compiler(variable: str, usual: str) -> tuple[str, ...]:
    try:
        program, *flags = shlex.split(os.environ.get(variable, "")) or [usual]
    except ValueError as error:
        raise BadInput(f"{variable} cannot be split into words: {error}") from None
    compiler = find_tool([program], f"GCC or Clang (Debian: g++), or set {variable}"), *flags
    if not os.environ.get(variable) and not version_of(compiler[0], "--version"):  # macOS has a stub in its place
        raise Unsupported(f"{compiler[0]} does not run: install GCC or Clang (macOS: xcode-select --install)")
    if os.environ.get(variable) and not _builds_cpp(compiler):
        raise Unsupported(f"{variable} is {os.environ[variable]}, which cannot build C++: set it to g++ or clang++")
    return compiler


@cache
def _builds_cpp(compiler: tuple[str, ...]) -> bool:
    """Return whether the compiler works at all, so that a mistaken setting is not blamed on the user's file."""
    with scratch_folder() as folder:
        (folder / "trial.cpp").write_text("int main() { throw 0; }")  # which needs the C++ library
        run_tool([*compiler, "trial.cpp", "-o", "trial"], BUILD_SECONDS, folder)
        return (folder / "trial").exists()


@cache
def compiler_text(program: str) -> str:
    family = "Clang" if "clang" in run_tool([program, "--version"])[1] else "GCC"
    return toolchain_text(family, version_of(program, "--version"))
