"""Walk and edit the syntax trees that tree-sitter makes."""

from collections.abc import Callable, Container, Iterable, Iterator

from tree_sitter import Language, Node, Parser

from maskbench.languages.language import Function

Edit = tuple[int, int, str]  # from one byte to another, and the new text


def parse(grammar: Callable[[], object], source: str) -> Node:
    return Parser(Language(grammar())).parse(source.encode()).root_node


def text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def part(node: Node | None, *fields: str) -> Node | None:
    for field in fields:
        node = node.child_by_field_name(field) if node else None
    return node


def children(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not child.type.endswith("comment")] if node else []


def find(root: Node | None, kinds: Container[str], not_inside: Container[str] = ()) -> Iterator[Node]:
    """Yield the nodes of these kinds, in the order of the text."""
    waiting = [root] if root else []
    while waiting:
        if (node := waiting.pop()).type in kinds:
            yield node
        if node.type not in not_inside:
            waiting += reversed(node.named_children)


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)


def names_in(node: Node | None) -> set[str]:
    return {text(each) for each in find(node, ("identifier", "field_identifier", "property_identifier"))}


def mistakes_in(root: Node) -> int:
    return root.has_error + sum(1 for _ in find(root, ("ERROR",)))


def with_helpers_marked(defined: Iterable[tuple[Function, Node | None]]) -> list[Function]:
    """Return the functions, with those marked that the body of another uses."""
    uses = [(function, names_in(body)) for function, body in defined]
    used = {name for function, names in uses if function.name != "main" for name in names - {function.name}}
    return [each._replace(is_helper=each.is_helper or each.name in used) for each, _ in uses if each.name != "main"]


def replacing(node: Node, new: str) -> Edit:
    return node.start_byte, node.end_byte, new


def edited(source: str, edits: Iterable[Edit]) -> str:
    """Whatever follows an edit stays on its own line, so that messages still point at the user's text."""
    data = source.encode()
    for start, end, new in sorted(edits, reverse=True):
        lost_lines = data.count(b"\n", start, end) - new.count("\n")
        data = data[:start] + new.encode() + b"\n" * lost_lines + data[end:]
    return data.decode()
