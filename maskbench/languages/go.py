"""Go: a function in LeetCode's form, or a whole program."""

import os
import re
from functools import cache
from pathlib import Path

import tree_sitter_go
from tree_sitter import Node

from maskbench.contract import Text
from maskbench.languages.language import (
    DRIVERS,
    Built,
    Form,
    Function,
    Language,
    Outline,
    Unsupported,
    WillNotBuild,
    compile_with,
    find_tool,
    toolchain_text,
    version_of,
)
from maskbench.languages.trees import (
    children,
    edited,
    find,
    mistakes_in,
    parse,
    part,
    replacing,
    text,
    with_helpers_marked,
)
from maskbench.problems.loaded import LoadedProblem
from maskbench.system.tools import run_tool

# LeetCode imports these when they are used.
_SUPPLIED = (
    *("bytes", "cmp", "container/heap", "container/list", "fmt", "maps", "math", "math/big", "math/bits", "math/rand"),
    *("slices", "sort", "strconv", "strings", "unicode"),
)
_TEST = re.compile(r"(Test|Benchmark|Example|Fuzz)($|[A-Z_0-9])")
_NEWER_GO = re.compile(r"cannot find package \"(slices|maps|cmp)\"|undefined: clear|cannot range over .*\bint\d*\b.*")
# Built in from Go 1.21.
_EXTREME = """
func {}[T ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float64 | ~string](
	best T, others ...T,
) T {{
	for _, other := range others {{
		if other {} best {{
			best = other
		}}
	}}
	return best
}}
"""


def _function(node: Node) -> Function:
    declared = children(part(node, "parameters"))
    typed = [
        (text(name), text(part(each, "type")))
        for each in declared
        for name in each.children_by_field_name("name") or [each]
    ]
    result, types = part(node, "result"), tuple(kind for _, kind in typed)
    return Function(
        text(part(node, "name")),
        range(len(types), len(types) + 1),
        returns_a_value=result is not None,
        types=types,
        declared=(*typed, ("return", text(result))),
    )


def _outline(source: str) -> Outline:
    root = parse(tree_sitter_go.language, source)
    defined = [(_function(each), part(each, "body")) for each in find(root, ("function_declaration",))]
    main = "" if any(function.name == "main" for function, _ in defined) else None
    defined = [(function, body) for function, body in defined if not _TEST.match(function.name)]
    return Outline(with_helpers_marked(defined), main, mistakes_in(root))


def _submitted(form: Form) -> str:
    """Return the source without the functions that nothing uses, such as tests, or the imports that are then unused."""
    root = parse(tree_sitter_go.language, form.source)
    functions = [each for each in children(root) if each.type == "function_declaration"]
    kept = [each for each in children(root) if each not in functions and each.type != "import_declaration"]
    used = {"init", "main" if form.is_program else form.entry}.union(*map(_words_in, kept))
    while reached := [each for each in functions if text(part(each, "name")) in used]:
        functions = [each for each in functions if each not in reached]
        used = used.union(*map(_words_in, reached))
    unused = [each for each in find(root, ("import_spec",)) if _name_of_import(each) not in (*used, "_", ".")]
    lone = (each.parent if each.parent and each.parent.type == "import_declaration" else each for each in unused)
    return form.source if root.has_error else edited(form.source, (replacing(each, "") for each in (*functions, *lone)))


def _words_in(node: Node) -> set[str]:
    return {text(each) for each in find(node, ("identifier", "package_identifier"))}


def _name_of_import(spec: Node) -> str:
    path = re.sub(r"/v\d+$", "", text(part(spec, "path")).strip('"`'))
    return text(part(spec, "name")) or path.rpartition("/")[2]


def _missing_imports(root: Node) -> list[str]:
    uses = [
        part(each, "operand") or part(each, "package") for each in find(root, ("selector_expression", "qualified_type"))
    ]
    # A name that also stands alone is one of the file's own variables.
    own = {text(each) for each in find(root, ("identifier",)) if each not in uses}
    imported = set(map(_name_of_import, find(root, ("import_spec",))))
    wanted = set(map(text, uses)) - own - imported
    return [package for package in _SUPPLIED if package.rpartition("/")[2] in wanted]


def _caller(problem: LoadedProblem, form: Form) -> str:
    if form.is_program:
        return "func main() { usersMain(); maskbenchFinish() }"
    function = _outline(form.source).function(form)
    fields = "; ".join(f"A{index} {kind}" for index, kind in enumerate(function.types))
    arguments = ", ".join(f"call.A{index}" for index in range(len(function.types)))
    is_text = str(isinstance(getattr(problem.answer, "leaf", problem.answer), Text)).lower()
    call = f"func(call *struct{{ {fields} }}) any {{ return {function.name}({arguments}) }}"
    return f"func main() {{ maskbenchServe({call}, {is_text}) }}"


@cache
def _has_a_cache(go: str) -> bool:
    folder = Path(run_tool([go, "env", "GOCACHE"])[1].strip())  # or "off"
    nearest = next(each for each in (folder, *folder.parents) if os.access(each, os.F_OK))
    return folder.is_absolute() and nearest.is_dir() and os.access(nearest, os.W_OK)


def _build(problem: LoadedProblem, form: Form) -> Built:
    go = find_tool(["go"], "Go (Debian: golang-go)")
    source = _submitted(form)
    root, version = parse(tree_sitter_go.language, source), version_of(go, "version")
    declared = [each for each in find(root, ("function_declaration", "var_spec"), ("block",)) if part(each, "name")]
    names = {text(part(each, "name")): part(each, "name") for each in declared}
    edits = [replacing(each, "") for each in find(root, ("package_clause",))]
    edits += [replacing(main, "usersMain")] if (main := names.get("main")) else []
    imports = "".join(f'import "{package}"\n' for package in _missing_imports(root))
    supplied = [
        _EXTREME.format(*each) for each in (("min", "<"), ("max", ">")) if version < (1, 21) and each[0] not in names
    ]
    place = str(form.path.absolute()).replace("\n", " ")
    # The driver's name comes first, so that its clock starts before the file's own variables are set.
    units = {
        "driver.go": (DRIVERS / "driver.go").read_text(),
        "solution.go": f"package main\n{imports}//line {place}:1\n{edited(source, edits)}\n",
        "the_judges_call.go": "\n".join(["package main", _caller(problem, form), *supplied]),
    }
    for name, code in units.items():
        (form.scratch / name).write_text(code, "utf-8")
    program = form.scratch / "program"
    try:
        compile_with(form, [go, "build", "-o", program, *units], _variables_for(go, form))
    except WillNotBuild as error:
        if version < (1, 22) and (newer := _NEWER_GO.search(str(error))):
            raise Unsupported(f"it needs Go 1.22 or later, so install that: {newer[0]}") from None
        if missing := re.search(r'cannot find package "([\w.-]+\.\w+/[\w./-]+)"', str(error)):
            raise Unsupported(
                f"it imports {missing[1]}, which is not installed: put it in GOPATH's src folder"
            ) from None
        raise WillNotBuild(re.sub(r"(\.\./)+", "/", str(error).removeprefix("# command-line-arguments\n"))) from None
    return Built(form, form.run_by(str(program)), toolchain_text("Go", version))


def _variables_for(go: str, form: Form) -> dict[str, str]:
    variables = {"GO111MODULE": "off", "GOTOOLCHAIN": "local"}
    if not _has_a_cache(go):  # as with a read-only home folder; it builds nothing without one
        variables["GOCACHE"] = str(form.scratch / "cache")
    return variables


def _build_plain(form: Form) -> tuple[str, ...]:
    go, program = find_tool(["go"], "Go (Debian: golang-go)"), form.scratch / "plain"
    (form.scratch / "plain.go").write_text(form.source, "utf-8")
    compile_with(form, [go, "build", "-o", program, "plain.go"], _variables_for(go, form))
    return (str(program),)


LANGUAGE = Language("go", (".go",), _outline, _build, build_plain=_build_plain)
