"""Clauses as tests on a batch of partial matches. Strings are compared once for each distinct value."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from regex import Pattern

from ..runtime.arrays import Bools, Floats, Ints
from ..runtime.errors import excerpt
from . import syntax
from .errors import Deadline
from .expressions import matching
from .graph import UNDEFINED, Graph, Values
from .languages import OPERATORS, Languages
from .scope import as_number


@dataclass(frozen=True)
class Rows:
    """A row for each partial match: its sentence, and the graph node of each name bound so far."""

    sentence: Ints
    origin: Ints  # The row that it extends, in the batch that was given to a `with` or `without` block.
    nodes: Mapping[str, Ints]
    deadline: Deadline

    def __len__(self) -> int:
        return len(self.sentence)

    def __getitem__(self, node: str) -> Ints:
        return self.nodes[node]

    def take(self, rows: Ints | slice) -> "Rows":
        nodes = {name: column[rows] for name, column in self.nodes.items()}
        return Rows(self.sentence[rows], self.origin[rows], nodes, self.deadline)


class Condition(NamedTuple):
    nodes: frozenset[str]
    holds: Callable[[Rows], Bools]


class Reading(NamedTuple):
    """A term's value in each row, as a code into `table`. Code 0 is undefined."""

    nodes: frozenset[str]
    codes: Callable[[Rows], Ints]
    table: Sequence[str]

    def numbers(self) -> Floats:
        return np.array([as_number(value) for value in self.table])


@dataclass(frozen=True)
class Compiler:
    languages: Languages
    sides: Mapping[str, syntax.Side]
    deadline: Deadline
    notes: dict[str, None]  # Likely slips in the request, in order.

    def graph(self, node: str) -> Graph:
        return self.languages.graph(self.sides[node])

    def everywhere(self, node: str, conditions: Iterable[Condition]) -> Bools:
        """The nodes of the whole graph that meet conditions on this one name."""
        graph = self.graph(node)
        rows = Rows(graph.sentence, graph.sentence, {node: np.arange(graph.size)}, self.deadline)
        return _all_hold(conditions, rows)

    def condition(self, clause: syntax.Clause) -> Condition:
        self.deadline.left()
        match clause:
            case syntax.Comparison():
                return self._comparison(clause)
            case syntax.Either(alternatives):
                options = [[self._comparison(test) for test in tests] for tests in alternatives]
                nodes = frozenset(node for tests in options for test in tests for node in test.nodes)
                return Condition(nodes, lambda rows: reduce(np.logical_or, (_all_hold(o, rows) for o in options)))
            case syntax.Edge(head, dependent):
                heads = self.graph(head).head
                return Condition(frozenset({head, dependent}), lambda rows: heads[rows[dependent]] == rows[head])
            case syntax.Governs(node, label):
                heads = self.graph(node).head
                governed = heads[self.everywhere(node, map(self._comparison, label)) & (heads >= 0)]
                return _among(node, np.bincount(governed, minlength=len(heads)) > 0)
            case syntax.Dominates(above, below):
                graph = self.graph(above)
                return Condition(frozenset({above, below}), lambda rows: _dominates(graph, above, below, rows))
            case syntax.Spans(_, first, second):
                graph = self.graph(first[0])
                return Condition(frozenset(first + second), lambda rows: _lie(graph, clause, rows))
            case syntax.Crossed(node):
                return _among(node, self.graph(node).crossed)
            case syntax.Link(start, end, bounds):
                links = self.languages.links(self.sides[start], self.sides[end], bounds)
                return Condition(frozenset({start, end}), lambda rows: links.joins(rows[start], rows[end]))
            case syntax.Linked(node, source, bounds):
                side = self.sides[node]
                others: Sequence[syntax.Side] = [source] if side or source else list(self.languages.sources)
                counts = sum(np.diff(self.languages.links(side, other, bounds).offsets) for other in others)
                return _among(node, np.asarray(counts) > 0)
            case syntax.Shape(name, wanted):
                fitting = self.languages.graph(None).shape(name) == wanted
                return Condition(frozenset(), lambda rows: fitting[rows.sentence])

    def reading(self, term: syntax.Term, as_numbers: bool = False) -> Reading:
        match term:
            case syntax.Meta(name):
                values = self.languages.graph(None).meta(name)
                self._note_if_undefined(values, f"No sentence has the comment {name}.")
                return Reading(frozenset(), lambda rows: values.codes[rows.sentence], values.table)
            case syntax.Distance():
                return self._distance(term)
            case syntax.Label(node, part):
                values = self.graph(node).label(part)
            case syntax.Feature(node, names):
                feature = self.graph(node).feature
                values = reduce(Values.otherwise, (feature(n, True) if as_numbers else feature(n) for n in names))
                advice = " Relations are edges: * -[nsubj]-> X." if names[0].lower() in ("deprel", "head") else ""
                self._note_if_undefined(
                    values, f"No word{self._place(node)} has the feature {'/'.join(names)}.{advice}"
                )
        return Reading(frozenset({node}), lambda rows: values.codes[rows[node]], values.table)

    def _distance(self, term: syntax.Distance) -> Reading:
        graph = self.graph(term.first)
        least = -graph.longest if term.signed else 0

        def codes(rows: Rows) -> Ints:
            first, second = rows[term.first], rows[term.second]
            distance = second - first if term.signed else np.abs(second - first)
            return (distance - least + 1) * (graph.sentence[first] == graph.sentence[second])

        table = [UNDEFINED, *map(str, range(least, graph.longest + 1))]
        return Reading(frozenset({term.first, term.second}), codes, table)

    def _comparison(self, comparison: syntax.Comparison) -> Condition:
        operator, operand = comparison.operator, comparison.operand
        if isinstance(operand, syntax.Term):
            return self._between(comparison.term, operator, operand)
        reading = self.reading(comparison.term, isinstance(operand, float))
        if operand is None:
            return Condition(reading.nodes, lambda rows: (reading.codes(rows) != 0) == (operator == "="))
        if isinstance(operand, float):
            numbers = reading.numbers()
            fits = OPERATORS[operator](numbers, operand) & ~np.isnan(numbers)
        elif isinstance(operand, Pattern):
            fits = np.append(False, matching(operand, reading.table[1:], self.deadline) == (operator == "="))
        else:
            listed = np.fromiter(map(set(operand).__contains__, reading.table), bool)
            fits = listed == (operator == "=")
            fits[0] = False
            if not listed.any():
                self._note_unused(comparison.term, operand, reading)
        return Condition(reading.nodes, lambda rows: fits[reading.codes(rows)])

    def _between(self, left: syntax.Term, operator: str, right: syntax.Term) -> Condition:
        compare = OPERATORS[operator]
        match left, right:
            # Positions would tie between the sentences of one segment.
            case syntax.Feature(a, ("__id__",)), syntax.Feature(b, ("__id__",)) if self.sides[a] == self.sides[b]:
                return Condition(frozenset({a, b}), lambda rows: compare(rows[a], rows[b]))
        ordered = operator not in ("=", "<>")
        first, second = self.reading(left, ordered), self.reading(right, ordered)
        if ordered:
            ours, theirs = first.numbers(), second.numbers()
        else:
            index = {value: code for code, value in enumerate(first.table)}
            ours, theirs = np.arange(len(first.table)), np.array([index.get(value, -1) for value in second.table])

        def holds(rows: Rows) -> Bools:
            first_codes, second_codes = first.codes(rows), second.codes(rows)
            return compare(ours[first_codes], theirs[second_codes]) & (first_codes != 0) & (second_codes != 0)

        return Condition(first.nodes | second.nodes, holds)

    def _note_if_undefined(self, values: Values, note: str) -> None:
        if not values.codes.any():
            self.notes[note] = None

    def _note_unused(self, term: syntax.Term, values: Sequence[str], reading: Reading) -> None:
        shown = " or ".join(map(excerpt, values[:3])) + (" or the like" if len(values) > 3 else "")
        if isinstance(term, syntax.Label):
            part = "the label" if term.part == "label" else f"the feature {term.part} ="
            self.notes[f"No edge{self._place(term.node)} has {part} {shown}."] = None
        elif isinstance(term, syntax.Feature) and len(reading.table) > 1:
            self.notes[f"No word{self._place(term.node)} has {'/'.join(term.names)} = {shown}."] = None

    def _place(self, node: str) -> str:
        return f" in {self.sides[node]}" if self.sides[node] else ""

    def within(self, block: syntax.Block) -> "Compiler":
        return replace(self, sides=block.sides)


def _all_hold(conditions: Iterable[Condition], rows: Rows) -> Bools:
    kept = np.ones(len(rows), bool)
    for condition in conditions:
        rows.deadline.left()
        kept &= condition.holds(rows)
    return kept


def _among(node: str, chosen: Bools) -> Condition:
    return Condition(frozenset({node}), lambda rows: chosen[rows[node]])


def _dominates(graph: Graph, above: str, below: str, rows: Rows) -> Bools:
    """As in Grew, a node dominates itself, which shows only if a name ends in `$`."""
    found, climbing, reached = np.zeros(len(rows), bool), np.arange(len(rows)), rows[below]
    for _ in range(graph.longest + 1):  # A cycle never ends otherwise.
        rows.deadline.left()
        arrived = reached == rows[above][climbing]
        found[climbing[arrived]] = True
        reached = graph.head[reached]
        onward = ~arrived & (reached >= 0)
        climbing, reached = climbing[onward], reached[onward]
        if not len(climbing):
            break
    return found


def _lie(graph: Graph, spans: syntax.Spans, rows: Rows) -> Bools:
    ends: list[Any] = [
        end(rows[a], rows[b]) for a, b in (spans.first, spans.second) for end in (np.minimum, np.maximum)
    ]
    left, right, outer_left, outer_right = ends
    if spans.relation == "inside":
        return (outer_left < left) & (left < outer_right)
    disjoint = (right <= outer_left) | (outer_right <= left)
    if spans.relation == "disjoint":
        return disjoint & (graph.sentence[left] == graph.sentence[outer_left])
    covers, covered = (left <= outer_left) & (outer_right <= right), (outer_left <= left) & (right <= outer_right)
    return ~disjoint & ~covers & (covered if spans.relation == "covered" else ~covered)
