"""Turn users' files into entrants: tell their language and form, and build them."""

import os
import re
import shlex
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from maskbench.catalogue.header import Header
from maskbench.entrants.entrant import Entrant, Special, UsersFile
from maskbench.entrants.policy import SOLUTION
from maskbench.entrants.runnables import Program, Unrunnable
from maskbench.entrants.variants import variants
from maskbench.languages import c, command, cpp, go, java, javascript, python
from maskbench.languages.c_family import line_behind_a_brace, unset_arrays
from maskbench.languages.files import solution_files
from maskbench.languages.forms import form_text, forms_of, nothing_to_call, submitted_part
from maskbench.languages.language import Built, Form, Language, Outline, Unsupported, WillNotBuild
from maskbench.problems.loaded import LoadedProblem
from maskbench.system.blame import error_text
from maskbench.system.capacity import thread_count
from maskbench.system.tools import scratch_folder, several_at_once
from maskbench.text.errors import BadInput
from maskbench.text.files import read_source
from maskbench.text.wording import one_line

LANGUAGES: dict[str, Language] = {
    each.LANGUAGE.name: each.LANGUAGE for each in (python, cpp, java, go, javascript, c, command)
}
_OTHER_LANGUAGES = {
    **{".rs": "Rust", ".kt": "Kotlin", ".cs": "C#", ".ts": "TypeScript", ".rb": "Ruby", ".swift": "Swift"},
    **{".scala": "Scala", ".php": "PHP", ".hs": "Haskell", ".pas": "Pascal", ".dart": "Dart", ".jl": "Julia"},
    **{".ml": "OCaml", ".lua": "Lua", ".pl": "Perl", ".zig": "Zig", ".nim": "Nim", ".ex": "Elixir", ".r": "R"},
    **{".rkt": "Racket", ".erl": "Erlang", ".fs": "F#", ".clj": "Clojure", ".f90": "Fortran", ".pyx": "Cython"},
}
_BYTES_TO_TELL = 200
_MARKS_OF_BINARIES = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")  # Linux's, and the two of macOS
_BY_SUFFIX = {suffix: language for language in LANGUAGES.values() for suffix in language.suffixes}


@contextmanager
def open_solutions(
    problem: LoadedProblem,
    paths: Sequence[Path],
    form: str | None = None,
    run_with: str | None = None,
    note: Callable[[str], None] = lambda text: None,
    wanted: Sequence[Special] = ("pattern",),
) -> Iterator[list[Entrant]]:
    """Build an entrant from each file, as it was most likely meant. Each can build its other forms.

    If cores are idle, the `wanted` builds of C and C++ are made at the same time.

    `run_with` is a command that runs each file, or that stands alone. Whatever is built lasts as long as the context.
    """
    files = solution_files(paths, None if run_with else {*_BY_SUFFIX, *_OTHER_LANGUAGES}, note)
    with scratch_folder() as scratch:
        blank, ours = Form(Path(os.devnull), "", "other", scratch), {each.name for each in variants(problem)}
        named = {_own_name(name, ours): replace(blank, path=path) for name, path in files.items()}
        if run_with is not None:
            found = {name: _commanded(problem, file, run_with) for name, file in (named or {run_with: blank}).items()}
        else:
            is_alone = len(paths) == 1 and not paths[0].is_dir()
            found = {name: _forms_in(problem, file, form, is_alone) for name, file in named.items()}
        made_now = wanted if 2 * len(found) <= thread_count() else ()
        yield several_at_once(lambda name: _entrant(problem, name, *found[name], made_now), found)


def _own_name(name: str, ours: set[str]) -> str:
    """Return a name of one line that no variant has, even one that is entered twice."""
    name = one_line(name).replace("\t", "\\t")
    return f"./{name}" if name.partition("#")[0] in ours else name


def _entrant(
    problem: LoadedProblem, name: str, forms: list[Form], obstacle: Unrunnable | None, made_now: Sequence[Special]
) -> Entrant:
    """Make an entrant of the first form. The others are built if they are asked for."""
    first, *others = forms
    if obstacle:
        return _as_entrant(name, Built(first, obstacle))

    @cache
    def build(form: Form, purpose: Special | None) -> Built:
        return _build(problem, form, purpose)

    def in_form(form: Form) -> Entrant:
        built = build(replace(form, separator=None), None)  # every separator can share one build

        def built_for(purpose: Special) -> Entrant | None:
            made = build(replace(form, separator=None), purpose)
            return None if isinstance(made.runnable, Unrunnable) else _as_entrant(name, _in_form(made, form))

        has_special_builds = LANGUAGES[form.language].build_special is not None
        return _as_entrant(name, _in_form(built, form), built_for if has_special_builds else None)

    if LANGUAGES[first.language].build_special:
        several_at_once(partial(build, first), (None, *made_now))
    entrant = in_form(first)
    return replace(entrant, file=entrant.file._replace(other_forms=partial(map, in_form, others) if others else None))


def _build(problem: LoadedProblem, form: Form, purpose: Special | None) -> Built:
    """Build a form in a folder of its own. With no purpose, it is built for timing."""
    language, form = LANGUAGES[form.language], replace(form, scratch=Path(tempfile.mkdtemp(dir=form.scratch)))
    try:
        if purpose is None or language.build_special is None:
            return language.build(problem, form)
        with suppress(WillNotBuild):  # counting calls adds to the user's text, which its macros may not bear
            return language.build_special(problem, form, purpose, purpose != "samples")
        return language.build_special(problem, form, purpose, False)
    except WillNotBuild as error:
        return Built(form, Unrunnable(str(error), "unsupported" if isinstance(error, Unsupported) else "broken"))
    except (LookupError, RecursionError, UnicodeError) as error:  # from code that our reading of it did not foresee
        return Built(form, Unrunnable(f"maskbench cannot make out its functions ({error_text(error)})", "unsupported"))


def _in_form(built: Built, form: Form) -> Built:
    if form.separator is None or not isinstance(built.runnable, Program):
        return built
    separated = replace(built.form, separator=form.separator)
    return built._replace(form=separated, runnable=replace(built.runnable, separator=form.separator))


def _as_entrant(name: str, built: Built, built_for: Callable[[Special], Entrant | None] | None = None) -> Entrant:
    form, file = built.form, UsersFile()
    if not isinstance(built.runnable, Unrunnable):
        unset = unset_arrays(form.source) if built_for else ()
        file = UsersFile(
            form="program" if form.is_program else "function",
            read_as=form_text(form),
            toolchain=built.toolchain,
            redirects_at=LANGUAGES[form.language].outline(form.source).redirects_at if form.is_program else None,
            unset_arrays=", ".join(f"{array} (line {line})" for array, line in unset),
            built_for=built_for,
            line_behind=partial(line_behind_a_brace, form.source) if built_for else None,
        )
    header = Header("Your solution.", backend=form.language)
    return Entrant(name, form.path, form.source, header, SOLUTION, built.runnable, file)


def _commanded(problem: LoadedProblem, file: Form, run_with: str) -> tuple[list[Form], Unrunnable | None]:
    try:
        words = shlex.split(run_with)
    except ValueError as error:
        raise BadInput(f"--command cannot be split into words: {error}") from None
    file = replace(file, command=command.with_file(words, file.path))
    return list(forms_of(problem, file, Outline(), "program")), None


def _forms_in(
    problem: LoadedProblem, file: Form, asked: str | None, is_alone: bool
) -> tuple[list[Form], Unrunnable | None]:
    """Return the ways to read the file, and the reason if none of them can run."""
    if (other := _OTHER_LANGUAGES.get(file.path.suffix.lower())) and not is_an_executable(file.path):
        advice = "Only a whole program runs, which reads standard input: build it yourself, and give it with --command."
        return [file], Unrunnable(f"maskbench cannot build {other}, or call a function in it. {advice}", "unsupported")
    if is_an_executable(file.path):
        file = replace(file, command=(str(file.path.absolute()),))
        return list(forms_of(problem, file, Outline(), "program")), None
    try:
        if not (is_alone or file.path.is_file()):
            raise BadInput("it is not a regular file")
        source = read_source(file.path)
    except (BadInput, OSError) as error:
        if is_alone:
            raise
        return [file], Unrunnable(f"it cannot be read: {getattr(error, 'strerror', error)}")
    language = language_of(file.path, submitted_part(source))
    file = replace(file, source=source, language=language.name)
    parts = dict.fromkeys((submitted_part(source), source))
    outlines = [(replace(file, source=part), language.outline(part)) for part in parts]
    if forms := [form for part, outline in outlines for form in forms_of(problem, part, outline, asked)]:
        return forms, None
    if outlines[0][1].mistakes:  # the compiler can say what they are
        return [outlines[0][0]], None
    return [file], Unrunnable(nothing_to_call(problem))


def language_of(path: Path, source: str) -> Language:
    """Return the language that the suffix names, or else the one that parses the file best. A .c file may hold C++."""
    named = _BY_SUFFIX.get(path.suffix.lower())
    if named is c.LANGUAGE and c.is_really_cpp(source):
        return cpp.LANGUAGE
    return named or min(dict.fromkeys(_BY_SUFFIX.values()), key=lambda each: each.outline(source).mistakes)


def is_an_executable(path: Path) -> bool:
    """Return whether the system can run this file, and it is not source in one of our languages."""
    if path.suffix.lower() in _BY_SUFFIX or not (path.is_file() and os.access(path, os.X_OK)):
        return False
    with path.open("rb") as file:
        start = file.read(_BYTES_TO_TELL)
    if start.startswith(b"#!"):
        return not re.match(rb"#!.*\b(python|node)", start)
    return start.startswith(_MARKS_OF_BINARIES)


def plain_command(path: Path, scratch: Path) -> tuple[str, ...]:
    """Build a file as its author would, with no driver, and return the command that runs it. It takes arguments."""
    if is_an_executable(path):
        return (str(path.absolute()),)
    if other := _OTHER_LANGUAGES.get(path.suffix.lower()):
        raise WillNotBuild(f"maskbench cannot build {other}: build it yourself, and name the executable")
    language = language_of(path, source := read_source(path))
    assert language.build_plain
    return language.build_plain(Form(path, source, language.name, scratch))


def is_source(path: Path) -> bool:
    return path.suffix.lower() in _BY_SUFFIX and path.is_file()
