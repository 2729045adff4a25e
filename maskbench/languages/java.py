"""Java: a `class Solution` or a whole program, in a virtual machine that stays running so that its JIT stays warm."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import tree_sitter_java
from tree_sitter import Node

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
    Edit,
    ancestors,
    children,
    edited,
    find,
    mistakes_in,
    names_in,
    parse,
    part,
    replacing,
    text,
    with_helpers_marked,
)
from maskbench.problems.loaded import LoadedProblem
from maskbench.system.tools import run_tool, scratch_folder
from maskbench.text.errors import BadInput
from maskbench.text.files import read_source

_TO_INSTALL = "a Java development kit (Debian: default-jdk-headless)"
_SUPPLIED = (
    "java.util",
    "java.util.function",
    "java.util.stream",
    "java.util.concurrent.atomic",
    "java.math",
    "javafx.util",
)
_IMPORTS = "".join(f"import {package}.*; " for package in _SUPPLIED)
_CLASSES = ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")
_CONSTANT_TYPES = ("integral_type", "floating_point_type", "boolean_type")
_JAVA_21 = re.compile(r"symbol: +method (getFirst|getLast|removeFirst|removeLast|addFirst|addLast|reversed|clamp)\(")
# One collector thread, no files in /tmp, and a heap that leaves room under the memory limit.
_OPTIONS = ("-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx850m", "-Xss64m", "-XX:-OmitStackTraceInFastThrow")


def _modifiers(node: Node) -> list[str]:
    return next((text(child) for child in node.children if child.type == "modifiers"), "").split()


def _class_of(node: Node) -> str:
    """Return the name of the node's class, as the class loader spells it."""
    owners = [text(part(each, "name")) for each in ancestors(node) if each.type.endswith("_declaration")]
    return "$".join(reversed(owners))


def _members(root: Node, *kinds: str) -> Iterator[Node]:
    """Yield the members of named classes, and not of classes inside a method or an expression."""
    for member in find(root, kinds, not_inside=("block", "constructor_body", "field_declaration", "enum_body")):
        if member.parent and member.parent.type == "class_body":
            yield member


def _outline(source: str) -> Outline:
    root, defined, main = parse(tree_sitter_java.language, source), [], None
    for method in _members(root, "method_declaration"):
        name, owner, arity = text(part(method, "name")), _class_of(method), len(children(part(method, "parameters")))
        main = main or (f"{owner}.main" if name == "main" else None)
        returns_a_value = text(part(method, "type")) != "void"
        is_helper = "private" in _modifiers(method) or "$" in owner
        parameters = children(part(method, "parameters"))
        declared = [(text(part(p, "name")), text(part(p, "type")) + text(part(p, "dimensions"))) for p in parameters]
        function = Function(name, range(arity, arity + 1), owner, returns_a_value, is_helper)
        function = function._replace(declared=(*declared, ("return", text(part(method, "type")))))
        defined.append((function, part(method, "body")))
    return Outline(with_helpers_marked(defined), main, mistakes_in(root))


def _movable_statics(root: Node) -> Iterator[Node]:
    """Yield every static field and block but the constants, which the compiler must still see as such."""
    moved: set[str] = set()
    for member in _members(root, "field_declaration", "static_initializer"):
        declarators = member.children_by_field_name("declarator")
        kind, values = part(member, "type"), [part(each, "value") for each in declarators]
        is_constant = (
            "final" in _modifiers(member)
            and kind is not None
            and (kind.type in _CONSTANT_TYPES or text(kind) == "String")
            and all(value and moved.isdisjoint(names_in(value)) for value in values)
            and not any(find(member, ("method_invocation", "dimensions")))
        )
        if member.type == "static_initializer" or ("static" in _modifiers(member) and not is_constant):
            moved |= {text(part(each, "name")) for each in declarators}
            yield member


def _as_methods(member: Node, method: str) -> Iterator[Edit]:
    """Move a static's initialiser into a method. A class is initialised once, but the driver can call that again."""
    if member.type == "static_initializer":
        yield replacing(member.children[0], f"static void {method}() throws Throwable")
        return
    kind, declarators = text(part(member, "type")), member.children_by_field_name("declarator")
    names = ", ".join(text(part(each, "name")) + text(part(each, "dimensions")) for each in declarators)
    modifiers = " ".join(word for word in _modifiers(member) if word in ("static", "volatile"))
    # The values stay where they are, so that other edits can lie inside them.
    start, words = member.start_byte, f"{modifiers} {kind} {names}; static void {method}() {{"
    for declarator in declarators:
        if value := part(declarator, "value"):
            array = f"new {kind}{text(part(declarator, 'dimensions'))}" if value.type == "array_initializer" else ""
            yield start, value.start_byte, f"{words} {text(part(declarator, 'name'))} = {array}"
            start, words = value.end_byte, ";"
    yield start, member.end_byte, words + "}"


def _in_order_of_need(statics: list[Node], entry_class: str) -> list[Node]:
    """Java initialises a class when it is first used: helpers first, unless they need the entry class's fields."""
    own = [each for each in statics if _class_of(each) == entry_class]
    fields = {text(part(name, "name")) for each in own for name in each.children_by_field_name("declarator")}
    late = {
        _class_of(each)
        for each in statics
        if not fields.isdisjoint(names_in(part(each, "declarator", "value") or each))
    }
    return sorted(statics, key=lambda each: 1 if each in own else 2 if _class_of(each) in late else 0)


def _for_the_driver(source: str, entry_class: str, initialisers: list[str]) -> str:
    """Return a file's text in no package, and with its statics set by methods, whose names are added to the list."""
    root = parse(tree_sitter_java.language, source)
    edits = [replacing(each, "") for each in find(root, ("package_declaration",))]
    for call in find(root, ("method_invocation",)):
        if (owner := part(call, "object")) and (text(owner), text(part(call, "name"))) == ("System", "exit"):
            edits.append(replacing(owner, "MaskbenchDriver"))
    for member in [] if root.has_error else _in_order_of_need(list(_movable_statics(root)), entry_class):
        edits += _as_methods(member, method := f"maskbench{len(initialisers)}")
        initialisers.append(f"{_class_of(member)}.{method}")
    return edited(source, edits)


def _neighbours(form: Form) -> dict[Path, str]:
    """Return the files beside it that javac would find by the names that it uses, each after those that it needs."""
    found, known = dict[Path, str](), set[str]()

    def add_those_of(source: str) -> None:
        root = parse(tree_sitter_java.language, source)
        known.update(text(part(each, "name")) for each in find(root, _CLASSES))
        known.update(text(each).rstrip("; ").rpartition(".")[2] for each in find(root, ("import_declaration",)))
        for name in dict.fromkeys(map(text, find(root, ("type_identifier", "identifier")))):
            if name not in known and name[:1].isupper() and (file := form.path.with_name(f"{name}.java")).is_file():
                known.add(name)
                with suppress(BadInput, OSError):  # the compiler then says what is missing
                    add_those_of(its_source := read_source(file))
                    found[file] = its_source

    add_those_of(form.source)
    return found


def _source_path(form: Form, root: Node) -> list[str]:
    """Return the options with which javac finds the project's other packages, if the file imports any."""
    folder = form.path.resolve().parent
    imported = (re.findall(r"[\w$]+", text(each))[1:] for each in find(root, ("import_declaration",)))
    packages = {next(name for name in names if name != "static") for names in imported if names} - {"java", "javax"}
    tops = [top for top in (folder, *folder.parents) if any((top / name).is_dir() for name in packages)]
    return ["-sourcepath", str(tops[0])] if tops else []


@cache
def _failure_to_start(machine: str) -> str:
    with scratch_folder() as folder:  # for its crash log
        has_started, output = run_tool([machine, *_OPTIONS, "-version"], folder=folder)
    return "" if has_started else output[:300]


def _build(problem: LoadedProblem, form: Form) -> Built:
    compiler, machine = find_tool(["javac"], _TO_INSTALL), find_tool(["java"], _TO_INSTALL)
    if failure := _failure_to_start(machine):
        raise Unsupported(f"Java cannot start here, as happens with no JDK or under a low `ulimit -v`:\n{failure}")
    compiler_options = [f"-J{each}" for each in (*_OPTIONS, "-XX:TieredStopAtLevel=1")]
    root = parse(tree_sitter_java.language, form.source)
    version = version_of(compiler, *compiler_options, "-version")
    entry_class, _, method = form.entry.rpartition(".")
    public = (text(part(each, "name")) for each in children(root) if "public" in _modifiers(each))
    units = {form.scratch / "beside" / file.name: (file, source) for file, source in _neighbours(form).items()}
    units[form.scratch / f"{next(public, 'Solution')}.java"] = form.path, form.source
    initialisers: list[str] = []
    for unit, (_, source) in units.items():
        unit.parent.mkdir(exist_ok=True)
        unit.write_text(_IMPORTS + _for_the_driver(source, entry_class, initialisers), "utf-8")
    options = [*compiler_options, "-nowarn", "-encoding", "utf-8", *_source_path(form, root)]
    try:
        compile_with(
            form, [compiler, *options, "-d", ".", *units, DRIVERS / "MaskbenchDriver.java", DRIVERS / "Pair.java"]
        )
    except WillNotBuild as error:
        if (newer := _JAVA_21.search(str(error))) and version < (21,):
            raise Unsupported(f"it uses {newer[1]} as Java 21 has it: install that or a later one") from None
        names = {str(unit.relative_to(form.scratch)): str(file) for unit, (file, _) in units.items()}
        message = re.sub(r"^[\w/$]+\.java", lambda name: names.get(name[0], name[0]), str(error), flags=re.MULTILINE)
        raise WillNotBuild(message.replace(_IMPORTS, "")) from None
    arity = -1 if form.is_program else len(form.parameters)
    details = (str(form.path), entry_class, method, str(arity), *initialisers)
    command = (machine, *_OPTIONS, "-cp", str(form.scratch), "MaskbenchDriver", *details)
    return Built(form, form.run_by(*command, has_jit=True), toolchain_text("Java", version))


def _build_plain(form: Form) -> tuple[str, ...]:
    compiler, machine = find_tool(["javac"], _TO_INSTALL), find_tool(["java"], _TO_INSTALL)
    if (main := _outline(form.source).main) is None:
        raise WillNotBuild("it has no main")
    root = parse(tree_sitter_java.language, form.source)
    package = [text(name) for each in find(root, ("package_declaration",)) for name in children(each)]
    public = (text(part(each, "name")) for each in children(root) if "public" in _modifiers(each))
    (unit := form.scratch / f"{next(public, 'Plain')}.java").write_text(form.source, "utf-8")
    beside = str(form.path.resolve().parent)
    compile_with(form, [compiler, "-nowarn", "-encoding", "utf-8", "-sourcepath", beside, "-d", ".", unit])
    entry_class = ".".join([*package, main.removesuffix(".main")])
    return machine, *_OPTIONS, "-XX:TieredStopAtLevel=1", "-cp", str(form.scratch), entry_class


LANGUAGE = Language("java", (".java",), _outline, _build, build_plain=_build_plain)
