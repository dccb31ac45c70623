"""Finding listed names in text, however either is split into words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ...corpus.spans import Span
from ...formats.gazetteer import Name
from ...runtime.arrays import Ints
from ..units import normalized

_MOST_WORDS = 16


def name_key(name: str) -> str:
    return "".join(map(normalized, name.split()))


@dataclass(frozen=True, eq=False)
class Gazetteer:
    entries: dict[str, str]  # From a name's key to its type and translations, with tabs between: quick to load.

    @classmethod
    def of(cls, names: Iterable[Name]) -> "Gazetteer":
        found: dict[str, dict[str, None]] = {}
        for source, target, kind in names:
            found.setdefault(name_key(source), {kind: None})[target] = None
        return cls({key: "\t".join(filter(None, cells)) for key, cells in found.items() if key})

    @cached_property
    def _openings(self) -> set[str]:
        return {key[:1] for key in self.entries}

    def translations(self, name: str) -> list[str]:
        return self.entries.get(name_key(name), "").split("\t")[1:]

    def find(self, words: Sequence[str], offsets: Ints) -> Iterator[Span]:
        """From left to right in each sentence, the longest runs of words that spell a listed name."""
        if not self.entries:
            return
        keys = [name_key(word) for word in words]
        for start, end in pairwise(offsets.tolist()):
            while start < end:
                stops = range(min(start + _MOST_WORDS, end), start, -1) if keys[start][:1] in self._openings else ()
                stop = next((stop for stop in stops if "".join(keys[start:stop]) in self.entries), 0)
                if stop:
                    yield Span(start, stop, self.entries["".join(keys[start:stop])].partition("\t")[0])
                start = stop or start + 1
