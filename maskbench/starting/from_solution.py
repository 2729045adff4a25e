"""Draft a problem from the signature of a solution's function."""

import keyword
import re
from pathlib import Path

from maskbench.languages import language_of
from maskbench.languages.forms import submitted_part
from maskbench.languages.language import Function
from maskbench.starting.draft import Draft
from maskbench.text.errors import BadInput
from maskbench.text.files import read_source

_SIZES = (4, 8, 12, 16)
_LIST = re.compile(r"\[\]|\*|\b(vector|(Array|Linked)?List|list|Sequence|Array)\b")
_NOT_THE_TYPE = re.compile(r"\b(const|final|std|typing|signed)\b|[&:.<>\[\]'\"]")
_SCALARS = {
    "int": r"((unsigned|long|short|u?int\d*(_t)?|size_t|ll|Integer|Long|integer|number|bigint) ?)+",
    "float": r"(long )?double|float(32|64)?|Double|Float",
    "bool": r"bool|[bB]oolean",
    "str": r"str|[sS]tring|char|[cC]haracter|byte|rune",
}
_RANDOM = {
    "int": "rng.randint(1, 100)",
    "float": "rng.uniform(0, 100)",
    "bool": "rng.choice((False, True))",
    "str": '"".join(rng.choices("abc", k=size))',
}
_PAIR = re.compile(r"(?:std::)?(?:pair|[tT]uple)[<\[]([^<>\[\]]*)[>\]]")
_A_LENGTH_IN_C = re.compile(r"\w+Size$|returnColumnSizes")


def draft_from_solution(path: Path) -> Draft:
    source = submitted_part(read_source(path))
    language = language_of(path, source)
    function = _entry(path, language.outline(source).functions)
    *declared, (_, result) = function.declared
    declared = [each for each in declared if not (language.name == "c" and _A_LENGTH_IN_C.match(each[0]))]
    parameters = {
        _python_name(name, place): _annotation(kind, f"{path}: the parameter {name} of {function.name}")
        for place, (name, kind) in enumerate(declared)
    }
    has_lengths = any(kind.startswith(("list", "str")) for kind in parameters.values())
    generating = [f"{name} = {_random(kind)}" for name, kind in parameters.items()]
    for name in [name for name, kind in parameters.items() if kind == "int"]:
        generating[list(parameters).index(name)] = f"{name} = {'rng.randint(1, size)' if has_lengths else 'size'}"
        has_lengths = True  # so only the first number is the size
    return Draft(parameters, _annotation(result, f"{path}: the result of {function.name}"), _SIZES, generating)


def _entry(path: Path, functions: list[Function]) -> Function:
    usable = [each for each in functions if each.returns_a_value and len(each.declared) > 1]
    if not (entries := [each for each in usable if not each.is_helper]):
        advice = "For a whole program, give --from a folder of its .in and .out files"
        raise BadInput(f"{path} has no function that takes arguments and returns an answer. {advice}")
    return min(entries, key=lambda each: (each.owner != "Solution", each.name != "solve"))


def _python_name(name: str, place: int) -> str:
    if not name.isidentifier():
        return f"value_{place + 1}"
    return f"{name}_" if keyword.iskeyword(name) or name in ("size", "rng", "range") else name


def _annotation(written: str, what: str) -> str:
    if not written:
        raise BadInput(f"{what} has no type: annotate it, such as with int or list[int]")
    outer = re.sub(r"\bchar\s*\*", "str", written)
    pair = _PAIR.search(outer)
    outer = _PAIR.sub("int", outer)
    words = " ".join(_NOT_THE_TYPE.sub(" ", _LIST.sub(" ", outer)).split())
    if not (leaf := next((kind for kind, pattern in _SCALARS.items() if re.fullmatch(pattern, words)), None)):
        raise BadInput(f"{what} is {written}, and a problem's values are numbers, booleans, strings and lists of those")
    if pair:
        parts = [each.strip() for each in pair[1].split(",")]
        leaf = f"tuple[{', '.join(each if each == '...' else _annotation(each, what) for each in parts)}]"
    depth = len(_LIST.findall(outer))
    return "list[" * depth + leaf + "]" * depth


def _random(annotation: str) -> str:
    kind, _, inner = annotation.removesuffix("]").partition("[")
    if kind == "list":
        return f"[{_random(inner)} for _ in range(size)]"
    if kind == "tuple" and inner.endswith("..."):
        return f"tuple({_random(inner.partition(',')[0])} for _ in range(size))"
    return f"({', '.join(map(_random, inner.split(', ')))},)" if kind == "tuple" else _RANDOM[kind]
