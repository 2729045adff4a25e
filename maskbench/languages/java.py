"""Java: a `class Solution` or a whole program, in a virtual machine that stays running so that its JIT stays warm."""

import re
from collections.abc import Iterator
from functools import cache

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

_TO_INSTALL = "a Java development kit (Debian: default-jdk-headless)"
_SUPPLIED = (
    "java.util",
    "java.util.function",
    "java.util.stream",
    "java.util.concurrent.atomic",
    "java.math",
    "javafx.util",
)
_CONSTANT_TYPES = ("integral_type", "floating_point_type", "boolean_type")
_JAVA_21 = re.compile(r"symbol: +method (getFirst|getLast|removeFirst|removeLast|addFirst|addLast|reversed|clamp)\(")
# One collector thread, no files in /tmp, and a heap that leaves room under the memory limit.
_OPTIONS = ("-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx850m", "-Xss64m", "-XX:-OmitStackTraceInFastThrow")


def _modifiers(node: Node) -> list[str]:
    return next((text(child) for child in node.children if child.type == "modifiers"), "").split()


def _class_of(node: Node) -> str:
    """As the class loader names it."""
    owners = [text(part(each, "name")) for each in ancestors(node) if each.type.endswith("_declaration")]
    return "$".join(reversed(owners))


def _members(root: Node, *kinds: str) -> Iterator[Node]:
    """Of named classes, and not of those inside a method or an expression."""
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
    """Every static field and block but the constants, which the compiler must still see as such."""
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
    edits = [replacing(each, "") for each in find(root, ("package_declaration",))]
    for call in find(root, ("method_invocation",)):
        if (owner := part(call, "object")) and (text(owner), text(part(call, "name"))) == ("System", "exit"):
            edits.append(replacing(owner, "MaskbenchDriver"))
    initialisers = []
    for number, member in enumerate(
        [] if root.has_error else _in_order_of_need(list(_movable_statics(root)), entry_class)
    ):
        edits += _as_methods(member, f"maskbench{number}")
        initialisers.append(f"{_class_of(member)}.maskbench{number}")
    public = (text(part(each, "name")) for each in children(root) if "public" in _modifiers(each))
    unit = form.scratch / f"{next(public, 'Solution')}.java"
    imports = "".join(f"import {package}.*; " for package in _SUPPLIED)
    unit.write_text(imports + edited(form.source, edits), "utf-8")
    options = [*compiler_options, "-nowarn", "-encoding", "utf-8"]
    try:
        compile_with(
            form, [compiler, *options, "-d", ".", unit, DRIVERS / "MaskbenchDriver.java", DRIVERS / "Pair.java"]
        )
    except WillNotBuild as error:
        if (newer := _JAVA_21.search(str(error))) and version < (21,):
            raise Unsupported(f"it uses {newer[1]} as Java 21 has it: install that or a later one") from None
        raise WillNotBuild(str(error).replace(unit.name, str(form.path)).replace(imports, "")) from None
    arity = -1 if form.is_program else len(form.parameters)
    details = (str(form.path), entry_class, method, str(arity), *initialisers)
    command = (machine, *_OPTIONS, "-cp", str(form.scratch), "MaskbenchDriver", *details)
    return Built(form, form.run_by(*command, has_jit=True), toolchain_text("Java", version))


LANGUAGE = Language("java", (".java",), _outline, _build)
