"""Python, which runs in the worker itself."""

import ast
import re
import sys
import traceback
import warnings
from dataclasses import replace

from maskbench.entrants.runnables import PythonFunction, PythonProgram
from maskbench.languages.language import Built, Form, Function, Language, Outline, WillNotBuild
from maskbench.problems.loaded import LoadedProblem

_READS_INPUT = re.compile(r"\b(raw_)?input\b|\bfileinput\b|\bstdin\b|\b(open|read|fstat|fdopen|FileIO)\(0\b")
_REDIRECTS = re.compile(r"sys\.std(in|out) = open\(['\"](?!/dev/)")


def _parse(source: str, name: str = "") -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.unparse(tree := ast.parse(source, name))  # what is too deep for this is refused here
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise WillNotBuild("".join(traceback.format_exception_only(error)).rstrip()) from None
    return tree


def _returns_a_value(function: ast.FunctionDef) -> bool:
    waiting: list[ast.AST] = list(function.body)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Return) and node.value:
            return True
        waiting += [] if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node)
    return False


def _names_in(node: ast.AST) -> set[str]:
    return {getattr(each, "id", None) or getattr(each, "attr", "") for each in ast.walk(node)}


def _declared(function: ast.FunctionDef, has_self: bool, count: int) -> tuple[tuple[str, str], ...]:
    """Return the types from its annotations, or else from its docstring, as in LeetCode's template for Python 2."""
    found = re.findall(r":(?:type (\w+)|rtype): *(.+)", ast.get_docstring(function) or "")
    documented = {name or "return": kind for name, kind in found}
    parameters = [*function.args.posonlyargs, *function.args.args][has_self:][:count]
    annotated = [*((each.arg, each.annotation) for each in parameters), ("return", function.returns)]
    return tuple((name, ast.unparse(kind) if kind else documented.get(name, "")) for name, kind in annotated)


def _outline(source: str) -> Outline:
    try:
        tree = _parse(source)
    except WillNotBuild:
        return Outline(mistakes=1)
    defined = [("", node) for node in tree.body if isinstance(node, ast.FunctionDef)]
    for owner in (node for node in tree.body if isinstance(node, ast.ClassDef) and node.name == "Solution"):
        defined += [(owner.name, node) for node in owner.body if isinstance(node, ast.FunctionDef)]
    drivers = [node for _, node in defined if node.name == "main" or node.name.startswith("test")]
    used = {name for _, node in defined if node not in drivers for name in _names_in(node) - {node.name}}
    outline = Outline(main="" if _READS_INPUT.search(ast.unparse(tree)) else None)
    for owner_name, node in defined:
        has_self = bool(owner_name) and "staticmethod" not in map(ast.unparse, node.decorator_list)
        most = len(node.args.posonlyargs) + len(node.args.args) - has_self
        arities = range(most - len(node.args.defaults), 100 if node.args.vararg else most + 1)
        is_helper = node.name in used or node.name.startswith("_")
        function = Function(node.name, arities, owner_name, _returns_a_value(node), is_helper)
        outline.functions.append(function._replace(declared=_declared(node, has_self, arities.start)))
    for statement in tree.body:
        if isinstance(statement, ast.Assign) and isinstance(target := statement.targets[0], ast.Name):
            if target.id == "solve" or (isinstance(statement.value, ast.Lambda) and target.id != "input"):
                outline.functions.append(Function(target.id, range(100), is_helper=target.id in used - {"solve"}))
        elif isinstance(statement, ast.ImportFrom) and "solve" in [a.asname or a.name for a in statement.names]:
            outline.functions.append(Function("solve", range(100)))
        if _REDIRECTS.match(ast.unparse(statement)):
            outline.redirects_at = outline.redirects_at or statement.lineno
    return outline


def _build(problem: LoadedProblem, form: Form) -> Built:
    tree = _parse(form.source, str(form.path))
    if form.is_program:
        return Built(form, PythonProgram(form.separator, form.scratch))
    return Built(replace(form, source=_without_tries(form.source, tree)), PythonFunction(form.entry, form.scratch))


def _without_tries(source: str, tree: ast.Module) -> str:
    """Return the source without the lines at its end that try the function by hand, as it would be submitted."""
    definitions = [node for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    for statement in tree.body[tree.body.index(definitions[-1]) + 1 :] if definitions else []:
        code = ast.unparse(statement)
        is_a_try = code.startswith(("print(", "assert ", "main(")) or ("(" in code and _READS_INPUT.search(code))
        if is_a_try and "__name__" not in code and statement.col_offset == 0:
            return "\n".join(source.split("\n")[: statement.lineno - 1]) + "\n"
    return source


def _build_plain(form: Form) -> tuple[str, ...]:
    _parse(form.source, str(form.path))
    return sys.executable, "-B", str(form.path.absolute())


LANGUAGE = Language("python", (".py", ".py3"), _outline, _build, build_plain=_build_plain)
