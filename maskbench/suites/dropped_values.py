"""Collect what a benchmark computes and drops: its bare expressions and its locals, as a notebook would show them."""

import ast
import inspect
import linecache
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from maskbench.suites.state import is_in_the_suite, plain_function
from maskbench.suites.subjects import to_keep

_KEEP, _KEEP_EACH, _KEEP_LOCALS = "_maskbench_keep", "_maskbench_keep_each", "_maskbench_keep_locals"
_RECEIVER = "_maskbench_receiver"
# An expression in a loop has many values. The first are kept: a thousand small ones, or a few large ones.
_ROOM_FOR_AN_EXPRESSION, _ROOM_FOR_A_SMALL_VALUE = 100_000, 100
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
            node.value = _call(_KEEP, ast.Constant(ast.unparse(node.value)), node.value, *_receiver_of(node.value))
        return node

    def visit_For(self, node: ast.For) -> ast.For:
        self.generic_visit(node)
        is_a_counter = isinstance(node.iter, ast.Call) and ast.unparse(node.iter.func) in _COUNTERS
        if self._depth and isinstance(node.iter, ast.Call) and not is_a_counter:
            node.iter = _call(_KEEP_EACH, ast.Constant(ast.unparse(node.iter)), node.iter)
        return node


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def _receiver_of(value: ast.expr) -> list[ast.expr]:
    """Give a name to the new object whose method is called, as in `Text(words).align()`, and return that name."""
    match value:
        case ast.Call(func=ast.Attribute(value=ast.Call()) as method):
            method.value = ast.NamedExpr(ast.Name(_RECEIVER, ast.Store()), method.value)
            return [ast.Name(_RECEIVER, ast.Load())]
    return []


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


def _functions_beside(benchmark: Any, suite: Path) -> list[FunctionType]:
    """Return the benchmark's function, with the other methods and functions of the suite that it may call."""
    owner, plain = getattr(benchmark, "__self__", None), plain_function(benchmark)
    scopes = [getattr(plain, "__globals__", {}), *map(vars, type(owner).__mro__)]
    found = [plain, *(inspect.unwrap(each) for scope in scopes for each in scope.values() if inspect.isfunction(each))]
    return [each for each in found if is_in_the_suite(each, suite) and each.__code__.co_name != "<lambda>"]


def _items_in(value: Any) -> int:
    """Return a size that is the same on both sides wherever the value is, as that of its pickle would not be."""
    with suppress(Exception):
        return int(value.size if hasattr(value, "shape") else len(value))
    return 0


@contextmanager
def collecting(benchmark: Callable[..., Any], suite: Path) -> Iterator[dict[str, Any]]:
    """Have a benchmark hand over its values meanwhile. They are in the dict, by their text, when this ends.

    Only functions in the suite's file or folder do that, since the project's own differ between the sides.
    """
    kept, room_taken = dict[str, Any](), Counter[str]()

    def keep(text: str, value: Any, receiver: Any = None) -> None:
        value = receiver if value is None else value  # a method that gives nothing has worked in place
        if value is not None and room_taken[text] < _ROOM_FOR_AN_EXPRESSION:
            kept.setdefault(text, []).append(value)
            room_taken[text] += max(_ROOM_FOR_A_SMALL_VALUE, _items_in(value))

    def keep_each(text: str, items: Iterable[Any]) -> Iterator[Any]:
        count = 0
        for item in items:
            keep(text, item)
            count += 1
            yield item
        keep(f"the length of {text}", count)

    def keep_locals(values: dict[str, Any], names: tuple[str, ...]) -> None:
        for name in names:
            keep(name, values.get(name))

    plain = {each: each.__code__ for each in _functions_beside(benchmark, suite)}
    rewritten = {file: _rewritten_code(file) for file in {code.co_filename for code in plain.values()}}
    for function, code in plain.items():
        function.__globals__.update({_KEEP: keep, _KEEP_EACH: keep_each, _KEEP_LOCALS: keep_locals})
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
