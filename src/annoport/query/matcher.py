"""Matching as a join: a batch of partial matches gains one node at a time, depth first, so memory stays bounded."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..runtime import shard_ranges
from ..runtime.arrays import Bools, Ints, offsets_of
from . import syntax
from .conditions import Compiler, Condition, Rows
from .graph import Graph, Neighbours

BATCH = 2**15  # Rows; about what stays in a core's cache.

# For each row, its candidates are `nodes[start:stop]`; or the range itself, if there are no `nodes`.
Candidates = Callable[[Rows], tuple[Ints, Ints, Ints | None]]
Test = Callable[[Rows], Bools]


class Route(NamedTuple):
    """A way to find candidates for a node, with a guess at how many will fit for each row."""

    cost: float
    node: str
    candidates: Callable[[], Candidates]  # Only the route that is taken builds its tables.
    stays_in_place: bool = True


class Step(NamedTuple):
    node: str
    candidates: Candidates
    allowed: Bools
    tests: Sequence[Test]


@dataclass(frozen=True)
class Plan:
    tests: Sequence[Test]  # Those that need no new node.
    steps: Sequence[Step]

    def extend(self, rows: Rows, settled: Bools | None = None) -> Iterator[Rows]:
        """All complete matches, in the order of the rows. Rows whose origin becomes `settled` are dropped."""
        return self._from_step(0, passing(rows, self.tests), settled)

    def extensible(self, rows: Rows) -> Bools:
        found = np.zeros(len(rows), bool)
        for batch in self.extend(replace(rows, origin=np.arange(len(rows))), found):
            found[batch.origin] = True
        return found

    def _from_step(self, number: int, rows: Rows, settled: Bools | None) -> Iterator[Rows]:
        if not len(rows):
            return
        if number == len(self.steps):
            yield rows
            return
        step = self.steps[number]
        starts, stops, nodes = step.candidates(rows)
        sizes = stops - starts
        for first, last in shard_ranges(offsets_of(sizes), BATCH):
            rows.deadline.left()
            counts = sizes[first:last] if settled is None else sizes[first:last] * ~settled[rows.origin[first:last]]
            parents = np.repeat(np.arange(first, last), counts)
            places = np.arange(len(parents)) + np.repeat(starts[first:last] - offsets_of(counts)[:-1], counts)
            found = places if nodes is None else nodes[places]
            kept = np.flatnonzero(step.allowed[found])
            grown = rows.take(parents[kept])
            grown = replace(grown, nodes={**grown.nodes, step.node: found[kept]})
            yield from self._from_step(number + 1, passing(grown, step.tests), settled)


def passing(rows: Rows, tests: Iterable[Test]) -> Rows:
    for test in tests:
        rows.deadline.left()
        if len(rows) and not (kept := test(rows)).all():
            rows = rows.take(np.flatnonzero(kept))
    return rows


@dataclass(frozen=True)
class Planner:
    compiler: Compiler
    by_segment: bool  # The corpus's own nodes may be anywhere in the segment, not just in the row's sentence.

    def filter(self, written: syntax.Filter) -> Test:
        plan = self.plan(written.block)
        return lambda rows: plan.extensible(rows) == written.wanted

    def plan(self, block: syntax.Block) -> Plan:
        """Bind next, each time, the node that should leave the fewest rows."""
        compiler = self.compiler.within(block)
        waiting = [(clause, compiler.condition(clause)) for clause in block.clauses]
        allowed = {}
        for node in block.nodes:
            own = [pair for pair in waiting if pair[1].nodes == {node} and not _reads_comments(pair[0])]
            allowed[node] = compiler.everywhere(node, (condition for _, condition in own))
            taken = set(map(id, own))
            waiting = [pair for pair in waiting if id(pair) not in taken]
        conditions = [condition for _, condition in waiting]
        shares = {node: np.count_nonzero(fits) / max(len(fits), 1) for node, fits in allowed.items()}
        bound = [node for node in block.sides if node not in allowed]
        first_tests, steps = _ready(conditions, bound), []
        while unbound := [node for node in block.nodes if node not in bound]:
            routes = [self._scan(compiler, node, allowed[node], shares[node]) for node in unbound]
            for route in (route for clause, _ in waiting for route in _routes(clause, compiler, bound)):
                routes.append(route._replace(cost=route.cost * shares[route.node]))
            route = min(routes, key=lambda route: route.cost)
            node, side = route.node, block.sides[route.node]
            others = [other for other in bound if block.sides[other] == side and "$" not in (other[-1], node[-1])]
            tests: list[Test] = [partial(_differs, node, others)] if others else []
            if not route.stays_in_place:
                tests.append(partial(_in_place, node, *self._places(side)))
            bound.append(node)
            steps.append(Step(node, route.candidates(), allowed[node], tests + _ready(conditions, bound)))
        return Plan(first_tests, steps)

    def _places(self, side: syntax.Side) -> tuple[Ints, Ints]:
        """For each sentence of the corpus, the range of nodes that a match may take in this language."""
        if side is not None or self.by_segment:
            return self.compiler.languages.segment_nodes(side)
        offsets = self.compiler.languages.graph(None).offsets
        return offsets[:-1], offsets[1:]

    def _scan(self, compiler: Compiler, node: str, allowed: Bools, share: float) -> Route:
        def candidates() -> Candidates:
            nodes = np.flatnonzero(allowed)
            starts, stops = (np.searchsorted(nodes, ends) for ends in self._places(compiler.sides[node]))
            return lambda rows: (starts[rows.sentence], stops[rows.sentence], nodes)

        return Route(share * max(len(allowed) / max(len(compiler.graph(node).corpus), 1), 3), node, candidates)


def _routes(clause: syntax.Clause, compiler: Compiler, bound: Sequence[str]) -> Iterator[Route]:
    """The routes that a clause opens from a bound node to an unbound one."""
    match clause:
        case syntax.Edge(head, dependent) if dependent in bound and head not in bound:
            yield Route(1, head, lambda: partial(_head, compiler.graph(head), dependent))
        case syntax.Edge(head, dependent) if head in bound and dependent not in bound:
            yield Route(2, dependent, lambda: partial(_neighbours, compiler.graph(head).dependents, head))
        case syntax.Comparison(syntax.Distance(a, b, True), "=", float(delta)) if (a in bound) != (b in bound):
            start, end, shift = (a, b, delta) if a in bound else (b, a, -delta)
            graph = compiler.graph(a)
            yield Route(1, end, lambda: partial(_shifted, graph, start, int(np.clip(shift, -graph.size, graph.size))))
        case syntax.Link(a, b, bounds) if (a in bound) != (b in bound):
            start, end = (a, b) if a in bound else (b, a)
            links = partial(compiler.languages.links, compiler.sides[start], compiler.sides[end], bounds)
            yield Route(1, end, lambda: partial(_neighbours, links(), start), stays_in_place=False)


def _head(graph: Graph, node: str, rows: Rows) -> tuple[Ints, Ints, None]:
    heads = graph.head[rows[node]]
    return heads, heads + (heads >= 0), None


def _shifted(graph: Graph, node: str, shift: int, rows: Rows) -> tuple[Ints, Ints, None]:
    nodes = rows[node] + shift
    return nodes, nodes + ((nodes >= 0) & (nodes < graph.size)), None


def _neighbours(neighbours: Neighbours, node: str, rows: Rows) -> tuple[Ints, Ints, Ints]:
    return neighbours.offsets[rows[node]], neighbours.offsets[rows[node] + 1], neighbours.nodes


def _differs(node: str, others: Sequence[str], rows: Rows) -> Bools:
    return np.logical_and.reduce([rows[node] != rows[other] for other in others])


def _in_place(node: str, starts: Ints, stops: Ints, rows: Rows) -> Bools:
    return (starts[rows.sentence] <= rows[node]) & (rows[node] < stops[rows.sentence])


def _ready(conditions: list[Condition], bound: Sequence[str]) -> list[Test]:
    """Take out the conditions whose nodes are all bound."""
    ready = [condition.holds for condition in conditions if condition.nodes.issubset(bound)]
    conditions[:] = [condition for condition in conditions if not condition.nodes.issubset(bound)]
    return ready


def _reads_comments(clause: syntax.Clause) -> bool:
    """Such a clause depends on the row's sentence, which a source's node alone does not tell."""
    return isinstance(clause, syntax.Comparison) and syntax.Meta in (type(clause.term), type(clause.operand))
