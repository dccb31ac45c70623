"""The names of a block: which nodes and edges there are, and in which language each node is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import regex
from lark import Token, Tree

from ..corpus.column import composed
from ..runtime.errors import excerpt
from .errors import RequestError
from .syntax import Block, Clause, Distance, Edge, Feature, Label, Meta, Side, Term

MAX_NODES = 32
_NAME = regex.compile(r"[^\W\d]\w*(-\w+)*\$?")
_OTHER_SPECIAL_FEATURE = regex.compile(r"__(?!id__$|MISC__).*__")
_RESERVED = ("meta", "global")


@dataclass(frozen=True)
class Writing:
    """A text being parsed. `sources` is None while the corpus is not known."""

    where: str
    text: str
    sources: Sequence[str] | None

    def error(self, place: Token | Tree[Token], problem: str) -> RequestError:
        position = place.start_pos if isinstance(place, Token) else place.meta.start_pos
        return RequestError(self.where, problem, self.text, position or 0)

    def number(self, token: Token) -> float:
        if math.isnan(number := as_number(token)):
            raise self.error(token, f"expected a number, but found {excerpt(str(token))}")
        return number

    def source(self, mark: Token) -> str:
        name = composed(mark[1:])
        if self.sources is None:
            return name
        known = {composed(source): source for source in self.sources}
        if name not in known:
            raise self.error(mark, f"there is no source {name}; {self.source_advice()}")
        return known[name]

    def source_advice(self) -> str:
        return f"choose from {', '.join(self.sources)}" if self.sources else "only a `transfer` folder has sources"


def as_number(text: str) -> float:
    """NaN if the text is no finite number."""
    try:
        return float(text) if math.isfinite(float(text)) else math.nan
    except ValueError:
        return math.nan


class Scope:
    def __init__(self, writing: Writing, outer: Block | None = None) -> None:
        self.writing = writing
        self.edges = dict(outer.edges) if outer else {}
        self._sides: dict[str, Side] = dict(outer.sides) if outer else {}
        self._outer = tuple(self._sides)
        self._added: dict[str, None] = {}
        self._ties: list[tuple[str, str, Any]] = []

    def declare(self, token: Token) -> str:
        name = self._new_name(token)
        if name in self.edges:
            raise self.writing.error(token, f"{name} is an edge; give the node another name")
        if name not in self._outer:
            self._added[name] = None
        if len(self._outer) + len(self._added) > MAX_NODES:
            raise self.writing.error(token, f"a request may have {MAX_NODES} nodes at most")
        return name

    def declare_edge(self, token: Token, edge: Edge) -> None:
        name = self._new_name(token)
        if name in self.edges or self._is_node(name):
            raise self.writing.error(token, f"the name {name} is taken; give the edge another")
        self.edges[name] = edge

    def node(self, token: Token) -> str:
        if not self._is_node(name := composed(token)):
            advice = "it is an edge" if name in self.edges else f"declare it in the pattern, as in {name} []"
            raise self.writing.error(token, f"{name} is not a node; {advice}")
        return name

    def mark(self, token: Token, mark: Token) -> None:
        name, source = self.node(token), self.writing.source(mark)
        if self._sides.setdefault(name, source) != source:
            raise self.writing.error(mark, f"{name} is already in {_language(self._sides[name])}")

    def tie(self, first: str, second: str, place: Token | Tree[Token]) -> tuple[str, str]:
        """Edges and word order hold within one language, so a source named for one node passes to the other."""
        self._ties.append((first, second, place))
        return first, second

    def term(self, written: Any) -> Term:
        """`X.upos`, `e.label`, `meta.sent_id` or `length(X,Y)`."""
        if isinstance(written, Tree):
            function, *arguments = cast(list[Token], written.children)
            if function not in ("length", "delta"):
                raise self.writing.error(written, f"the function {function} is not supported; use length or delta")
            if len(arguments) != 2:
                raise self.writing.error(written, f"{function} takes two nodes, as in {function}(X,Y)")
            first, second = map(self.node, arguments)
            return Distance(*self.tie(first, second, written), function == "delta")
        owner, _, name = composed(written).partition(".")
        if self._is_node(owner):
            return self.feature(owner, name, written)
        if "/" in name:
            raise self.writing.error(written, f"{owner} is not a node, and only a node's features can be joined by /")
        if owner == "meta":
            return Meta(name)
        if edge := self.edges.get(owner):
            if name in ("length", "delta"):
                return Distance(edge.head, edge.dependent, name == "delta")
            return Feature(edge.dependent, (name,)) if name == "__id__" else Label(edge.dependent, name)
        names = ", ".join([*self._outer, *self._added, *self.edges]) or "none"
        problem = f"{owner} is no node or edge here (there are: {names}), and lexicons are not supported"
        raise self.writing.error(written, problem)

    def feature(self, node: str, names: str, place: Token) -> Feature:
        for name in names.split("/"):
            if _OTHER_SPECIAL_FEATURE.fullmatch(name):
                raise self.writing.error(place, f"the feature {name} is not supported")
        return Feature(node, tuple(names.split("/")))

    def block(self, clauses: Sequence[Clause]) -> Block:
        """Settle each node's language."""
        sides = self._sides
        for _ in self._added:
            for first, second, _place in self._ties:
                if (first in sides) != (second in sides):
                    sides[first] = sides[second] = sides.get(first, sides.get(second))
        sides = dict.fromkeys(self._added) | sides
        for first, second, place in self._ties:
            if sides[first] != sides[second]:
                problem = f"{first} is in {_language(sides[first])} and {second} in {_language(sides[second])}"
                raise self.writing.error(place, f"{problem}; only a link, {first} ~ {second}, joins two languages")
        return Block(tuple(self._added), tuple(clauses), sides, self.edges)

    def _is_node(self, name: str) -> bool:
        return name in self._outer or name in self._added

    def _new_name(self, token: Token) -> str:
        if not _NAME.fullmatch(token) or token in _RESERVED:
            raise self.writing.error(token, f"{excerpt(str(token))} cannot be a name; use one such as X or Verb2")
        return composed(token)


def _language(side: Side) -> str:
    return "the corpus itself" if side is None else f"the source {side}"
