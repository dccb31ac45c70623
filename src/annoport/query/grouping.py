"""Counting matches by the values of keys."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ..corpus.column import composed
from ..runtime import AnnoportError
from ..runtime.arrays import Bools, Ints
from ..runtime.tabular import Table, Tabular
from . import syntax
from .conditions import Compiler, Rows
from .graph import UNDEFINED, Values
from .matcher import Planner
from .scope import as_number

MAX_GROUPS = 2_000_000
_PENDING_ROWS = 2**20
_NO_RELATION, _BOTH_RELATIONS = "__none__", "__multi__"

Value = str | int


@dataclass(frozen=True, repr=False)
class Groups(Tabular):
    keys: list[str]
    rows: list[tuple[tuple[Value, ...], int]]  # The keys' values and the count; the commonest first.
    notes: list[str]  # Likely slips in the request or the keys.

    def __repr__(self) -> str:
        return f"<{len(self.rows)} groups by {', '.join(self.keys)}>"

    def as_table(self) -> Table:
        return [*self.keys, "count"], ([*values, count] for values, count in self.rows)


class Grouper(NamedTuple):
    """Gives each row a code, of zero or more. Different codes have different values."""

    codes: Callable[[Rows], Ints]
    value: Callable[[int], Value]

    def selecting(self, value: Value) -> Callable[[Rows], Bools]:
        wanted = composed(str(value))

        def test(rows: Rows) -> Bools:
            codes, places = np.unique(self.codes(rows), return_inverse=True)
            return np.array([str(self.value(code)) == wanted for code in codes.tolist()], bool)[places]

        return test


def grouper(key: syntax.Key, planner: Planner) -> Grouper:
    compiler = planner.compiler
    match key:
        case syntax.Filter():
            test = planner.filter(key)
            return Grouper(lambda rows: test(rows).astype(np.int64), ("No", "Yes").__getitem__)
        case syntax.Bands(term):
            reading = compiler.reading(term, as_numbers=True)
            bands = Values.of(np.arange(len(reading.table)), [_band(value, key) for value in reading.table])
            return Grouper(lambda rows: bands.codes[reading.codes(rows)], bands.table.__getitem__)
        case syntax.Order(nodes):
            return _order(nodes)
        case syntax.Relation():
            return _relation(key, compiler)
    reading = compiler.reading(key)
    if isinstance(key, syntax.Distance):
        return Grouper(reading.codes, lambda code: int(reading.table[code]) if code else UNDEFINED)
    return Grouper(reading.codes, reading.table.__getitem__)


def count_groups(groupers: Sequence[Grouper], batches: Iterable[Rows]) -> list[tuple[tuple[Value, ...], int]]:
    # A column for each group or row: the keys' codes, and last the count.
    parts, pending = [np.zeros((len(groupers) + 1, 0), np.int64)], 0
    for rows in batches:
        parts.append(_merged([np.stack([*(key.codes(rows) for key in groupers), np.ones(len(rows), np.int64)])]))
        pending += parts[-1].shape[1]
        if pending > _PENDING_ROWS:
            parts, pending = [_merged(parts)], 0
    *columns, counts = _merged(parts)
    values, ranks = [], []
    for key, column in zip(groupers, columns, strict=True):
        codes, places = np.unique(column, return_inverse=True)
        table = [key.value(code) for code in codes.tolist()]
        order = sorted(range(len(table)), key=[(isinstance(value, str), value) for value in table].__getitem__)
        values.append(np.array(table, object)[places])
        ranks.append(np.argsort(order)[places])
    by_count = np.lexsort([*reversed(ranks), -counts])
    combinations = zip(*(column[by_count].tolist() for column in values), strict=True)
    return list(zip(combinations, counts[by_count].tolist(), strict=True))


def _merged(parts: Sequence[Ints]) -> Ints:
    """One column for each combination of codes, with the counts summed."""
    table = np.concatenate(parts, axis=1)
    combined = np.zeros(table.shape[1], np.int64)
    for codes in table[:-1]:
        if (int(combined.max(initial=0)) + 1) * (int(codes.max(initial=0)) + 1) >= 2**63:
            combined, codes = (np.unique(numbers, return_inverse=True)[1] for numbers in (combined, codes))
        combined = combined * (codes.max(initial=0) + 1) + codes
    order = np.argsort(combined)
    firsts = np.flatnonzero(np.diff(combined[order], prepend=-1))
    if len(firsts) > MAX_GROUPS:
        raise AnnoportError(f"there are more than {MAX_GROUPS:,} groups; use fewer keys, or narrow the request")
    return np.vstack([table[:-1, order[firsts]], np.add.reduceat(table[-1, order], firsts)])


def _band(value: str, bands: syntax.Bands) -> str | None:
    if math.isnan(number := as_number(value)):
        return None
    if bands.least is not None and number < bands.least:
        return f"]-∞, {bands.least:g}["
    if bands.most is not None and number >= bands.most:
        return f"[{bands.most:g}, +∞["
    # In binary, 0.3 / 0.1 is just under 3.
    exact, start, gap = (Decimal(str(written)) for written in (number, bands.least or 0, bands.gap))
    low = start + math.floor((exact - start) / gap) * gap
    high = min(float(low + gap), math.inf if bands.most is None else bands.most)
    return f"[{float(low):.12g}, {high:.12g}["


def _order(nodes: Sequence[str]) -> Grouper:
    """A code has a digit for each node: how many of the others come before it."""
    base = len(nodes)

    def codes(rows: Rows) -> Ints:
        columns = np.stack([rows[node] for node in nodes])
        return np.sum([(columns < column).sum(axis=0) * base**digit for digit, column in enumerate(columns)], axis=0)

    def value(code: int) -> str:
        ranks = [code // base**digit % base for digit in range(base)]
        together = ([n for n, rank in zip(nodes, ranks, strict=True) if rank == place] for place in sorted(set(ranks)))
        return " << ".join(map(" = ".join, together))

    return Grouper(codes, value)


def _relation(key: syntax.Relation, compiler: Compiler) -> Grouper:
    graph = compiler.graph(key.edge.head)
    labels = graph.label("label")
    table = [_NO_RELATION, *labels.table[1:], _BOTH_RELATIONS, *(f"-{label}" for label in labels.table[1:])]

    def codes(rows: Rows) -> Ints:
        head, dependent = rows[key.edge.head], rows[key.edge.dependent]
        down = labels.codes[dependent] * (graph.head[dependent] == head)
        up = (graph.head[head] == dependent) & key.either_way
        return np.where(up, len(labels.table) + labels.codes[head] * (down == 0), down)

    return Grouper(codes, table.__getitem__)
