"""Collect what a benchmark computes and drops: its bare expressions and its locals, as a notebook would show them."""

import ast
import inspect
import linecache
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import CodeType, FunctionType
from typing import Any

from maskbench.suites.subjects import to_keep

_KEEP, _KEEP_LOCALS = "_maskbench_keep", "_maskbench_keep_locals"
_MOST_OF_ONE_EXPRESSION = 20  # in a loop; the later turns are mostly the same call again
_COUNTERS = ("range", "enumerate", "zip")


class _Keeper(ast.NodeTransformer):
    """Rewrites each function so that it hands over its values."""

    def __init__(self) -> None:
        self._depth = 0  # of functions

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.FunctionDef:
        names = ast.Tuple([ast.Constant(name) for name in dict.fromkeys(_computed_names(node))], ast.Load())
        self._depth += 1
        self.generic_visit(node)
        self._depth -= 1
        handing_over = ast.Expr(_call(_KEEP_LOCALS, _call("locals"), names))
        node.body = [ast.Try(node.body, [], [], [handing_over])]
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.Expr:
        if self._depth and _is_computed(node.value):
            node.value = _call(_KEEP, ast.Constant(ast.unparse(node.value)), node.value)
        return node


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def _is_computed(value: ast.expr | None) -> bool:
    """Return whether an expression does any work. One that only names its input would agree whatever the code did."""
    if isinstance(value, ast.Attribute):
        return not (isinstance(value.value, ast.Name) and value.value.id == "self")
    return value is not None and not isinstance(value, ast.Name | ast.Constant | ast.Lambda | ast.Yield)


def _computed_names(function: ast.FunctionDef) -> Iterator[str]:
    for node in ast.walk(function):
        targets: list[ast.expr] = []
        if isinstance(node, ast.Assign) and _is_computed(node.value):
            targets = node.targets
        elif isinstance(node, ast.AnnAssign | ast.AugAssign) and _is_computed(node.value):
            targets = [node.target]
        elif isinstance(node, ast.For) and isinstance(node.iter, ast.Call):
            targets = [] if ast.unparse(node.iter.func) in _COUNTERS else [node.target]
        names = (each for target in targets for each in ast.walk(target) if isinstance(each, ast.Name))
        yield from (name.id for name in names if isinstance(name.ctx, ast.Store))


def _rewritten_code(file: str) -> dict[tuple[str, int], CodeType]:
    """Return the rewritten code of each function in a file, by its name and first line."""

    def within(code: CodeType) -> Iterator[CodeType]:
        for each in (each for each in code.co_consts if isinstance(each, CodeType)):
            yield from (each, *within(each))

    tree = ast.fix_missing_locations(_Keeper().visit(ast.parse("".join(linecache.getlines(file)))))
    return {
        (each.co_name, each.co_firstlineno): each for each in within(compile(tree, file, "exec", dont_inherit=True))
    }


@contextmanager
def collecting(functions: Iterable[Callable[..., Any]]) -> Iterator[dict[str, Any]]:
    """Have these functions hand over their values meanwhile. They are in the dict, by their text, when this ends."""
    kept: dict[str, Any] = {}

    def keep(text: str, value: Any) -> None:
        if value is not None and len(kept.get(text, ())) < _MOST_OF_ONE_EXPRESSION:
            kept.setdefault(text, []).append(value)

    def keep_locals(values: dict[str, Any], names: tuple[str, ...]) -> None:
        for name in names:
            keep(name, values.get(name))

    plain = {each: each.__code__ for each in map(inspect.unwrap, functions) if isinstance(each, FunctionType)}
    rewritten = {file: _rewritten_code(file) for file in {code.co_filename for code in plain.values()}}
    for function, code in plain.items():
        function.__globals__.update({_KEEP: keep, _KEEP_LOCALS: keep_locals})
        function.__code__ = rewritten[code.co_filename].get((code.co_name, code.co_firstlineno), code)
    answer: dict[str, Any] = {}
    try:
        yield answer
    finally:
        for function, code in plain.items():
            function.__code__ = code
    for text, values in kept.items():
        if comparable := [each for each in map(to_keep, values) if each is not None]:
            answer[text] = comparable[0] if len(values) == 1 else comparable
