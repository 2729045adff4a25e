"""The ways that a file could be meant: as one of its functions, or as a whole program. The likeliest comes first."""

import re
from collections.abc import Iterator
from dataclasses import replace

from maskbench.entrants.runnables import other_method
from maskbench.languages.language import Form, Function, Outline
from maskbench.problems.loaded import LoadedProblem

_MOST_GUESSES = 3
_SEPARATORS = {None: "", "\n": ", given a value on each line", " ": ", given all on one line"}
_LANGUAGE_NAMES = {"javascript": "JavaScript"}
# LeetCode's plug-ins for VS Code, JetBrains and Neovim submit only what lies between these.
_START = re.compile(r"^.*(@lc code=(start|begin)|leetcode submit region begin|@leet start).*$", re.MULTILINE)
_END = re.compile(r"^.*(@lc code=end|leetcode submit region end|@leet end)", re.MULTILINE)


def submitted_part(source: str) -> str:
    """Return the part between a LeetCode plug-in's markers, with its line numbers kept."""
    start = _START.search(source)
    end = _END.search(source, start.end()) if start else None
    return "\n" * source.count("\n", 0, start.end()) + source[start.end() : end.start()] if start and end else source


def forms_of(problem: LoadedProblem, file: Form, outline: Outline, asked: str | None) -> Iterator[Form]:
    def as_function(function: Function) -> Form:
        parameters = (other_method(problem, function.entry) or problem).parameters
        return replace(file, is_program=False, entry=function.entry, parameters=parameters)

    named, guessed = _functions(problem, outline) if asked != "program" else ([], [])
    yield from map(as_function, named)
    if asked == "program" or (outline.main is not None and asked is None):
        # With no problem file, the input is the user's own.
        for separator in _SEPARATORS if problem.path else [None]:
            yield replace(file, entry=outline.main or "", separator=separator)
    yield from map(as_function, guessed)


def form_text(form: Form) -> str:
    what = "a whole program" if form.is_program else f"the function {form.entry}"
    if form.language == "other":
        return f"{what}, run by the command{_SEPARATORS[form.separator]}"
    standard = form.command[-1].removeprefix("-std=c++").replace("2b", "23") if form.command else ""
    language = _LANGUAGE_NAMES.get(form.language, form.language.title())
    return f"{what} in {language}{standard}{_SEPARATORS[form.separator]}"


def _functions(problem: LoadedProblem, outline: Outline) -> tuple[list[Function], list[Function]]:
    """Return the functions that a judge would call, and those that might be meant since nothing else uses them."""
    arities = {method.name: len(method.parameters) for method in problem.judge.other_methods}
    known = list(dict.fromkeys((problem.judge.method, *arities, "solve")))
    fitting = [
        each
        for each in reversed(outline.functions)  # the last definition is the one that counts
        if arities.get(each.name, len(problem.parameters)) in each.arities
        and (each.returns_a_value or (outline.main is None and each.name in known))
    ]
    fitting = list({each.entry: each for each in fitting}.values())
    named = [each for each in fitting if each.name in known and not (each.is_helper and each.name == "solve")]
    named.sort(key=lambda each: (each.owner != "Solution", known.index(each.name)))
    guessed = [each for each in fitting if each not in named and (not each.is_helper or each.name == "solve")]
    guessed.sort(key=lambda each: (each.is_helper, each.owner != "Solution"))
    if named:
        return named[:1], []
    in_class = [each for each in guessed[:1] if each.owner == "Solution" and not each.is_helper]
    return in_class, guessed[len(in_class) : _MOST_GUESSES]


def nothing_to_call(problem: LoadedProblem) -> str:
    parameters = ", ".join(parameter.name for parameter in problem.parameters)
    return (
        f"found nothing to call: expected a function of ({parameters}), a class Solution with "
        f"{problem.judge.method}, or a program that reads standard input"
    )
