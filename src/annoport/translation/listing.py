"""Translations as lines of output."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..corpus import Text
from ..formats import render
from .results import Translation


class Listing(NamedTuple):
    """What to show of each translation. Columns are parted by tabs, which no word holds."""

    keyed: bool = False
    ranked: bool = False
    links: bool = False
    trace: bool = False
    json: bool = False

    @property
    def is_plain(self) -> bool:
        return not (self.ranked or self.links or self.trace or self.json)

    def lines(self, translations: Sequence[Translation], keys: Sequence[str] | None, first: int) -> Iterator[str]:
        """Segments with no keys are known by their numbers, which follow `first`."""
        names = keys or [str(first + number) for number in range(1, len(translations) + 1)]
        if self.is_plain:
            yield from render(Text(list(map(str, translations)), names), "tsv" if self.keyed else "txt")
            return
        for name, best in zip(names, translations, strict=True):
            if self.json:
                yield json.dumps(({"key": name} if keys else {}) | best.as_dict(), ensure_ascii=False) + "\n"
            else:
                yield from self._columns(" ".join(name.split()), best)

    def _columns(self, name: str, best: Translation) -> Iterator[str]:
        for own in best, *best.alternatives:
            columns = [name, f"{own.score:.3f}"] if self.ranked else [name] * self.keyed
            columns.append(own.text)
            if self.links:
                columns += [" ".join(f"{i}-{j}" for i, j in own.links), " ".join(own.source), " ".join(own.words)]
            yield "\t".join(columns) + "\n"
            for phrase in own.phrases if self.trace else ():
                yield f"\t{phrase.source}\t{phrase.target}\t{phrase.origin}\t{phrase.probability:.3g}\n"
