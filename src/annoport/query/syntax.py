"""A parsed request. Names are checked, and Grew's many clauses are reduced to a few."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from regex import Pattern

Side: TypeAlias = str | None  # The name of a source, or None for the corpus itself.
Bounds: TypeAlias = tuple[tuple[str, float], ...]  # Such as (">=", 0.5); all must hold.


@dataclass(frozen=True)
class Feature:
    node: str
    names: tuple[str, ...]  # The first that the word has gives the value.


@dataclass(frozen=True)
class Label:
    """The relation above a node: `label` for all of it, else `1`, `2` or `deep`."""

    node: str
    part: str


@dataclass(frozen=True)
class Meta:
    name: str


@dataclass(frozen=True)
class Distance:
    first: str
    second: str
    signed: bool


Term: TypeAlias = Feature | Label | Meta | Distance
Operand: TypeAlias = "tuple[str, ...] | float | Pattern[str] | Term | None"


@dataclass(frozen=True)
class Comparison:
    """It never holds of an undefined value, except that with no operand `=` means defined and `<>` undefined."""

    term: Term
    operator: str
    operand: Operand


@dataclass(frozen=True)
class Either:
    alternatives: tuple[tuple[Comparison, ...], ...]


@dataclass(frozen=True)
class Edge:
    head: str
    dependent: str


@dataclass(frozen=True)
class Governs:
    """Some dependent of the node, bound or not, meets the comparisons, which call it by the node's own name."""

    node: str
    label: tuple[Comparison, ...]


@dataclass(frozen=True)
class Dominates:
    above: str
    below: str


@dataclass(frozen=True)
class Spans:
    """How the stretch between two nodes lies to that between two others."""

    relation: Literal["crosses", "covered", "disjoint", "inside"]
    first: tuple[str, str]
    second: tuple[str, str]


@dataclass(frozen=True)
class Crossed:
    """Some edge crosses the one above the node. `><` implies it, and few edges pass."""

    node: str


@dataclass(frozen=True)
class Link:
    first: str
    second: str
    bounds: Bounds


@dataclass(frozen=True)
class Linked:
    """The node has a link to any word. For a word of the corpus itself, `source` may say in which source."""

    node: str
    source: Side
    bounds: Bounds


@dataclass(frozen=True)
class Shape:
    name: str  # tree, forest, cyclic or projective.
    wanted: bool


@dataclass(frozen=True)
class Block:
    nodes: tuple[str, ...]  # Those that it adds, in the order in which they are written.
    clauses: tuple["Clause", ...]
    sides: Mapping[str, Side]  # Of the pattern's nodes too.
    edges: Mapping[str, Edge]


@dataclass(frozen=True)
class Filter:
    """A `with` block, or a `without` block if it is not `wanted`."""

    block: Block
    wanted: bool


Clause: TypeAlias = Comparison | Either | Edge | Governs | Dominates | Spans | Crossed | Link | Linked | Shape


@dataclass(frozen=True)
class Request:
    text: str
    pattern: Block
    filters: tuple[Filter, ...]


@dataclass(frozen=True)
class Bands:
    """A number, in intervals of width `gap`."""

    term: Term
    gap: float
    least: float | None
    most: float | None


@dataclass(frozen=True)
class Order:
    nodes: tuple[str, ...]


@dataclass(frozen=True)
class Relation:
    edge: Edge
    either_way: bool


Key: TypeAlias = Term | Bands | Order | Relation | Filter
