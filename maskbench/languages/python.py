"""Tell a Python module with `solve` from a `class Solution` and from a whole program."""

import ast
import re
import traceback
import warnings
from dataclasses import replace

from maskbench.catalogue.entrant import Entrant
from maskbench.contract import Problem
from maskbench.languages.methods import choose_method, known_methods, nothing_to_call

_READS_INPUT = re.compile(r"\binput\(|\bfileinput\b|\bstdin\b|\b(open|read|fstat)\(0\b")


def _takes(function: ast.FunctionDef, count: int) -> bool:
    most = len(function.args.posonlyargs) + len(function.args.args)
    return most - len(function.args.defaults) <= count and (count <= most or function.args.vararg is not None)


def _returns_value(function: ast.FunctionDef) -> bool:
    waiting: list[ast.AST] = list(function.body)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Return) and node.value:
            return True
        waiting += [] if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node)
    return False


def _entry(problem: Problem, tree: ast.Module) -> tuple[str, ast.FunctionDef | None] | None:
    arity = len(problem.parameters)
    for node in reversed(tree.body):  # the last definition is the one that counts
        if isinstance(node, ast.ClassDef) and node.name == "Solution":
            methods = {item.name: item for item in node.body if isinstance(item, ast.FunctionDef)}
            called = {item.attr for item in ast.walk(node) if isinstance(item, ast.Attribute)}
            free = [name for name in methods if name not in called and name[0] != "_"]
            if name := choose_method(problem, list(methods), free):
                return f"Solution.{name}", methods[name]
    for node in reversed(tree.body):
        if isinstance(node, ast.FunctionDef) and node.name in known_methods(problem) and _takes(node, arity):
            return node.name, node
        assigned = isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "solve"
        if assigned or (isinstance(node, ast.ImportFrom) and "solve" in [a.asname or a.name for a in node.names]):
            return "solve", None
    return None


def _reads_on_import(tree: ast.Module) -> bool:
    """Whether the top level reads input, itself or through functions that it names, outside any __main__ guard."""
    defined = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    waiting: list[ast.AST] = [
        node
        for node in tree.body
        if node not in defined.values()
        and not (isinstance(node, ast.If) and "__name__" in ast.unparse(node.test))
        and any(isinstance(part, ast.Call | ast.For | ast.comprehension) for part in ast.walk(node))
    ]
    while waiting:
        node = waiting.pop()
        if _READS_INPUT.search(ast.unparse(node)):
            return True
        waiting += [defined.pop(n.id) for n in ast.walk(node) if isinstance(n, ast.Name) and n.id in defined]
    return False


def recognise(problem: Problem, entrant: Entrant, as_program: bool) -> Entrant:
    """Raises SyntaxError, with the whole story in its msg."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(entrant.source, str(entrant.path))
        reads_input = _READS_INPUT.search(ast.unparse(tree)) is not None
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise SyntaxError("".join(traceback.format_exception_only(error)).rstrip()) from None
    entry, definition = _entry(problem, tree) or (None, None)
    prints_instead = definition is not None and not _returns_value(definition)
    if as_program or (reads_input and (entry is None or prints_instead or _reads_on_import(tree))):
        return replace(entrant, form="program")
    if entry is None:
        raise nothing_to_call(problem)
    return replace(entrant, entry=entry)
