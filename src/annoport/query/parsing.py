"""Reading a request, and the keys by which its matches are grouped."""

from collections.abc import Sequence
from typing import Any

from lark import Token

from .clauses import read_block
from .grammar import PLACES, parse_tree
from .scope import Scope, Writing
from .syntax import Bands, Block, Edge, Filter, Key, Order, Relation, Request

MAX_FILTERS = 100
MAX_ORDERED = 15  # An order of more nodes does not fit in one integer.


def parse_request(text: str, sources: Sequence[str] | None = None) -> Request:
    """Raises `RequestError`. The names of sources are checked if `sources` gives them."""
    writing = Writing(PLACES["request"], text, sources)
    blocks: list[Any] = parse_tree(text, "request").children
    pattern = read_block([clause for block in blocks if block.data != "filter" for clause in block.children], writing)
    written = [block.children for block in blocks if block.data == "filter"]
    if len(written) > MAX_FILTERS:
        raise writing.error(written[MAX_FILTERS][0], f"a request may have {MAX_FILTERS} filters at most")
    filters = (Filter(read_block(clauses, writing, pattern), keyword == "with") for keyword, *clauses in written)
    return Request(text, pattern, tuple(filters))


def parse_keys(
    keys: str | Sequence[str], request: Request, sources: Sequence[str] | None = None
) -> list[tuple[str, Key]]:
    """Each key as written, and as parsed. One string may hold several, with commas between them."""
    parsed = []
    for text in [keys] if isinstance(keys, str) else keys:
        writing = Writing(PLACES["keys"], text, sources)
        trees: list[Any] = parse_tree(text, "keys").children
        for tree in trees:
            name = " ".join(text[tree.meta.start_pos : tree.meta.end_pos].split())
            parsed.append((name, _key(tree.children[0], writing, request.pattern)))
    return parsed


def _key(written: Any, writing: Writing, pattern: Block) -> Key:
    scope = Scope(writing, pattern)
    key: Key
    if isinstance(written, Token) or written.data == "call":
        key = scope.term(written)
    elif written.data == "whether":
        key = Filter(read_block(written.children, writing, pattern), True)
    elif written.data == "bands":
        key = _bands(written, scope)
    elif written.data == "order":
        key = Order(tuple(map(scope.node, written.children)))
        if len(key.nodes) > MAX_ORDERED:
            raise writing.error(written, f"an order may have {MAX_ORDERED} nodes at most")
        for node in key.nodes:
            scope.tie(key.nodes[0], node, written)
    else:
        head, arrow, dependent = written.children
        key = Relation(Edge(*scope.tie(scope.node(head), scope.node(dependent), written)), arrow == "<->")
    scope.block([])  # Refuses to relate nodes of two languages.
    return key


def _bands(written: Any, scope: Scope) -> Bands:
    term, *settings = written.children
    numbers = {}
    for name, operator, value in (setting.children for setting in settings):
        if name not in ("gap", "min", "max") or operator != "=":
            raise scope.writing.error(name, "expected gap=, min= or max=")
        numbers[str(name)] = scope.writing.number(value)
    if numbers.get("gap", 0) <= 0:
        raise scope.writing.error(settings[0], "give the width of an interval, above 0, as in [gap=0.1]")
    return Bands(scope.term(term), numbers["gap"], numbers.get("min"), numbers.get("max"))
