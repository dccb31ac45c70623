"""Searching a corpus, and what a search finds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..corpus import Corpus
from ..runtime import AnnoportError, shard_ranges
from ..runtime.arrays import Ints, offsets_of
from ..runtime.tabular import Table, Tabular
from ..workspace import LinkedSource
from .concordance import Concordance, Line
from .conditions import Compiler, Rows
from .errors import Deadline
from .grouping import Grouper, Groups, Value, count_groups, grouper
from .languages import Languages
from .matcher import BATCH, Plan, Planner, Test, passing
from .parsing import parse_keys, parse_request
from .syntax import Request

TIME_LIMIT = 10.0
_SORTED_AT_ONCE = 4 * BATCH


class Index:
    """A corpus made ready for many searches. What one works out, such as a feature's values, the next reuses."""

    def __init__(self, corpus: Corpus, sources: Sequence[LinkedSource] = ()) -> None:
        self._languages = Languages(corpus, sources)

    def __repr__(self) -> str:
        return f"<Index of {self._languages.corpus}, sources: {', '.join(self._languages.sources) or 'none'}>"

    def search(self, request: str | Request, *, time_limit: float | None = TIME_LIMIT) -> "Matches":
        """Raises `RequestError`, or `TimeLimitError` after `time_limit` seconds."""
        if time_limit is not None and not time_limit > 0:
            raise AnnoportError(f"the time limit must be above 0 seconds, not {time_limit:g}")
        languages, deadline = self._languages, Deadline(time_limit)
        parsed = parse_request(request if isinstance(request, str) else request.text, list(languages.sources))
        sides = parsed.pattern.sides
        # With no node in the corpus itself, a match would otherwise count once for each sentence of its segment.
        by_segment = bool(sides) and None not in sides.values()
        planner = Planner(Compiler(languages, sides, deadline, {}), by_segment)
        plan, filters = planner.plan(parsed.pattern), [planner.filter(written) for written in parsed.filters]
        corpus = languages.corpus
        sentences = np.unique(corpus.segment_offsets)[:-1] if by_segment else np.arange(len(corpus))
        return _Search(parsed, planner, plan, filters, time_limit).counted(sentences, deadline)


@dataclass(frozen=True)
class _Search:
    request: Request
    planner: Planner
    plan: Plan
    filters: Sequence[Test]
    time_limit: float | None

    @property
    def languages(self) -> Languages:
        return self.planner.compiler.languages

    def batches(self, sentences: Ints, deadline: Deadline) -> Iterator[Rows]:
        for rows in self.plan.extend(Rows(sentences, sentences, {}, deadline)):
            if len(kept := passing(rows, self.filters)):
                yield kept

    def counted(self, sentences: Ints, deadline: Deadline) -> "Matches":
        counts, total = np.zeros(len(self.languages.corpus), np.int64), 0
        for rows in self.batches(sentences, deadline):
            first, last, total = rows.sentence[0], rows.sentence[-1], total + len(rows)
            counts[first : last + 1] += np.bincount(rows.sentence - first)
            deadline.reached = f", with {total:,} matches by sentence {last + 1:,} of {len(counts):,}"
        return Matches(total, self, np.flatnonzero(counts), counts[counts > 0])

    def groupers(
        self, keys: str | Sequence[str], deadline: Deadline, notes: dict[str, None]
    ) -> list[tuple[str, Grouper]]:
        planner = replace(self.planner, compiler=replace(self.planner.compiler, deadline=deadline, notes=notes))
        parsed = parse_keys(keys, self.request, list(self.languages.sources))
        if not parsed:
            raise AnnoportError("give a key to group by, such as X.upos")
        return [(name, grouper(key, planner)) for name, key in parsed]


@dataclass(frozen=True, eq=False)
class Matches(Tabular):
    """Only a count for each sentence is kept, so any number of matches fit; lines and groups find them again."""

    count: int
    _search: _Search = field(repr=False)
    _sentences: Ints = field(repr=False)
    _counts: Ints = field(repr=False)

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Line]:
        return self.lines()

    @property
    def request(self) -> Request:
        return self._search.request

    @property
    def corpus(self) -> Corpus:
        """The whole corpus that was searched."""
        return self._search.languages.corpus

    @property
    def notes(self) -> list[str]:
        """Likely slips in the request, such as a feature that no word has."""
        return list(self._search.planner.compiler.notes)

    @property
    def sentences(self) -> Ints:
        """The sentences with a match, rising. If all nodes are in sources, every sentence of such a segment."""
        return self.sentences_of_first(self.count)

    def sentences_of_first(self, matches: int) -> Ints:
        sentences = self._sentences[: np.searchsorted(offsets_of(self._counts), matches)]
        if not self._search.planner.by_segment:
            return sentences
        segments = self._search.languages.segments(None)
        return np.flatnonzero(np.isin(segments, segments[sentences]))

    def lines(self, start: int = 0, stop: int | None = None) -> Iterator[Line]:
        """The matches `[start:stop]`, in the order of the text."""
        start, stop, _ = slice(start, stop).indices(self.count)
        if start >= stop:
            return
        search, offsets = self._search, offsets_of(self._counts)
        concordance = Concordance(search.languages, self.request.pattern, search.planner.by_segment)
        first, last = int(np.searchsorted(offsets, start, "right")) - 1, int(np.searchsorted(offsets, stop))
        seen = int(offsets[first])
        for rows in self._in_order(first, last):
            yield from concordance.lines(rows.take(slice(max(start - seen, 0), stop - seen)))
            if (seen := seen + len(rows)) >= stop:
                return

    def as_table(self, limit: int | None = None) -> Table:
        """A row for each of the first `limit` matches."""
        pattern = self.request.pattern
        sources = [f"text@{side}" for side in dict.fromkeys(map(pattern.sides.get, pattern.nodes)) if side]
        nodes = [f"{node}.{field}" for node in pattern.nodes for field in ("id", "form")]
        return ["sent_id", "left", "match", "right", *nodes, "text", *sources], map(_cells, self.lines(0, limit))

    def groups(self, keys: str | Sequence[str]) -> Groups:
        """Count by keys such as `X.lemma`, `e.label`, `delta(X,Y)`, `V#S#O` or `whether { X << Y }`."""
        deadline, notes = Deadline(self._search.time_limit), dict.fromkeys(self.notes)
        named = self._search.groupers(keys, deadline, notes)
        rows = count_groups([key for _, key in named], self._search.batches(self._sentences, deadline))
        return Groups([name for name, _ in named], rows, list(notes))

    def only(self, keys: str | Sequence[str], values: Sequence[Value]) -> "Matches":
        """The matches of one group."""
        search, deadline = self._search, Deadline(self._search.time_limit)
        named = search.groupers(keys, deadline, {})
        if len(named) != len(values):
            raise AnnoportError(f"give a value for each key: there are {len(named)} keys and {len(values)} values")
        tests = [key.selecting(value) for (_, key), value in zip(named, values, strict=True)]
        return replace(search, filters=[*search.filters, *tests]).counted(self._sentences, deadline)

    def _in_order(self, first: int, last: int) -> Iterator[Rows]:
        """Sorted by the nodes as written. A sentence with too many matches to hold keeps the matcher's order."""
        counts, nodes = self._counts[first:last], self.request.pattern.nodes
        huge = np.flatnonzero(counts > _SORTED_AT_ONCE)
        cuts = {cut for run in shard_ranges(offsets_of(counts), BATCH) for cut in run} | {*huge, *(huge + 1)}
        for run in np.split(np.arange(len(counts)), sorted(cuts)[1:-1]):
            batches = self._search.batches(self._sentences[first + run], Deadline(None))
            if counts[run[0]] > _SORTED_AT_ONCE:
                yield from batches
                continue
            parts = list(batches)
            sentence = np.concatenate([part.sentence for part in parts])
            columns = {node: np.concatenate([part[node] for part in parts]) for node in nodes}
            order = np.lexsort([*reversed(columns.values()), sentence])
            yield Rows(sentence, sentence, columns, Deadline(None)).take(order)


def _cells(line: Line) -> list[str | int]:
    context = [line.sent_id, line.left.rstrip(), line.match, line.right.lstrip()]
    words = [cell for word in line.words.values() for cell in (word.id, word.form)]
    return [*context, *words, line.text, *line.translations.values()]
