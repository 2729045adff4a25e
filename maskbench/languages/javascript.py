"""JavaScript: a function or a whole program, in a Node.js that stays running so that its JIT stays warm."""

import json
import re
from collections.abc import Iterator

import tree_sitter_javascript
from tree_sitter import Node

from maskbench.contract import Integer
from maskbench.entrants.runnables import other_method
from maskbench.languages.language import (
    DRIVERS,
    Built,
    Form,
    Function,
    Language,
    Outline,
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

_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function", "method_definition")
_READS_INPUT = re.compile(r"\bstdin\b|\breadline\b|\breadFileSync\b|\breadSync\b")
_EXACT_IN_A_NUMBER = 2**53


def _function(node: Node) -> Function | None:
    holder = node.parent
    assert holder
    name = text(part(holder, "name") or part(holder, "left") if holder.type != "class_body" else None)
    name = (
        text(part(node, "name"))
        if not name or holder.type not in ("variable_declarator", "assignment_expression")
        else name
    )
    owner = text(part(holder.parent, "name")) if holder.type == "class_body" else ""
    if not re.fullmatch(r"[\w$.]+", name) or (node.type == "method_definition" and owner != "Solution"):
        return None
    parameters = [each.type for each in children(part(node, "parameters"))] or ["identifier"] * bool(
        part(node, "parameter")
    )
    fewest = len(parameters) - parameters.count("assignment_pattern") - parameters.count("rest_pattern")
    body = part(node, "body")
    returns = (each for each in find(body, ("return_statement",), not_inside=_FUNCTIONS) if children(each))
    returns_a_value = body is not None and (body.type != "statement_block" or any(returns))
    most = 100 if "rest_pattern" in parameters else len(parameters)
    return Function(name, range(fewest, most + 1), owner, returns_a_value, declared=_documented_types(node))


def _documented_types(function: Node) -> tuple[tuple[str, str], ...]:
    """Return the types in the JSDoc comment above the function, as LeetCode writes one."""
    before = (each.prev_sibling for each in (function, *ancestors(function)))
    comment = next((text(each) for each in before if each and each.type == "comment"), "")
    types = {name: kind for kind, name in re.findall(r"@param +\{(.*?)\} +([\w$]+)", comment)}
    types["return"] = "".join(re.findall(r"@returns? +\{(.*?)\}", comment)[:1])
    return tuple((name, types.get(name, "")) for name in (*map(text, children(part(function, "parameters"))), "return"))


def _outline(source: str) -> Outline:
    root = parse(tree_sitter_javascript.language, source)
    nodes = find(root, _FUNCTIONS, not_inside=(*_FUNCTIONS, "statement_block", "arguments"))
    defined = [(function, part(node, "body")) for node in nodes if (function := _function(node))]
    words = " ".join((*names_in(root), *map(text, find(root, ("string_fragment",)))))
    return Outline(with_helpers_marked(defined), "" if _READS_INPUT.search(words) else None, mistakes_in(root))


def _as_a_script(root: Node) -> Iterator[Edit]:
    """Yield the edits that make imports and exports plain statements, since a module can be run only once."""
    for statement in children(root):
        if statement.type == "hash_bang_line":
            yield replacing(statement, "")
        elif statement.type == "export_statement":
            kept = part(statement, "declaration") or part(statement, "value")
            is_unnamed = kept is not None and kept.type in _FUNCTIONS[1:]
            yield (
                statement.start_byte,
                kept.start_byte if kept else statement.end_byte,
                "module.exports = " * is_unnamed,
            )
        elif statement.type == "import_statement":
            clauses = children(next(find(statement, ("import_clause",)), None))
            names = (text(each).removeprefix("* as ").replace(" as ", ": ") for each in clauses)
            module = text(part(statement, "source"))
            yield replacing(statement, "".join(f"const {name} = require({module}); " for name in names))


def _build(problem: LoadedProblem, form: Form) -> Built:
    node = find_tool(["node", "nodejs"], "Node.js (Debian: nodejs)")
    script = edited(form.source, _as_a_script(parse(tree_sitter_javascript.language, form.source)))
    function = _outline(form.source).function(form)
    callee = f"new {function.owner}().{function.name}" if function.owner else function.name
    # The top level is the body of a function, so that each run of it starts with new variables.
    head, tail = ("async ", "") if form.is_program else ("", f"return (...maskbench) => {callee}(...maskbench);")
    unit = form.scratch / "solution.js"
    unit.write_text(f"({head}function (require, module, exports) {{{{{script}\n;{tail}}}}})", "utf-8")
    try:
        compile_with(form, [node, "--check", unit])
    except WillNotBuild as error:
        lines = str(error).replace(unit.name, str(form.path)).partition("\n    at ")[0]
        raise WillNotBuild(lines) from None
    leaves = [getattr(each.type, "leaf", each.type) for each in form.parameters]
    wide = [isinstance(leaf, Integer) and (leaf.high or 0) > _EXACT_IN_A_NUMBER for leaf in leaves]
    settings = {
        "unit": str(unit),
        "shownAs": str(form.path),
        "path": str(form.path.resolve()),
        "isProgram": form.is_program,
        "takesBigInt": wide,
        # A judge's own method is written for the judge's numbers, which need none.
        "prefersNumbers": other_method(problem, form.entry) is not None,
    }
    command = (node, "--stack-size=60000", "--max-old-space-size=850", str(DRIVERS / "driver.js"), json.dumps(settings))
    return Built(form, form.run_by(*command, has_jit=True), toolchain_text("Node.js", version_of(node, "-v")))


def _build_plain(form: Form) -> tuple[str, ...]:
    return find_tool(["node", "nodejs"], "Node.js (Debian: nodejs)"), str(form.path.absolute())


LANGUAGE = Language("javascript", (".js", ".mjs", ".cjs"), _outline, _build, build_plain=_build_plain)
