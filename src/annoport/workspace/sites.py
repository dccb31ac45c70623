"""Finding a corrected segment again, in a text that may have gained, lost or renumbered segments."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Container, Hashable
from functools import cached_property

from ..corpus import Corpus
from .passage import letters_of
from .store import Site


class Sites:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._letters: dict[int, str] = {}

    def of(self, segments: range) -> Site:
        return Site(
            self._corpus.keys[segments.start] if self._corpus.keys else None,
            segments.start,
            len(segments),
            "".join(map(self._letters_at, segments)),
            *self._neighbours(segments.start, len(segments)),
        )

    def in_place(self, site: Site) -> int | None:
        """The segment that has the site's text, and its key or else its position and neighbours."""
        start = self._keyed(site)
        if start is None and not (site.key and self._corpus.keys) and self._kinship(site, site.position) == 2:
            start = site.position
        return start if start is not None and self._spells(site, start) else None

    def moved(self, site: Site, taken: Container[int]) -> int | None:
        """Another segment with the same text. If the text stands several times, its neighbours must tell which."""
        if self._keyed(site) is not None:
            return None
        alike = [start for start in self._by_text(site) if start not in taken]
        if site.key and self._corpus.keys and not any(self._kinship(site, start) for start in alike):
            return None  # A verse that is gone must not lend its corrections to a parallel passage.
        if len(alike) > 1:
            alike = [start for start in alike if self._kinship(site, start)]
        return max(alike, key=lambda start: (self._kinship(site, start), -abs(start - site.position)), default=None)

    def reworded(self, site: Site) -> int | None:
        """The segment that has the site's key, or else its neighbours, whatever its text is now."""
        if site.key and self._corpus.keys:
            return self._keyed(site)
        between = self._by_neighbours.get((site.preceding, site.following), [])
        return min(between, key=lambda start: abs(start - site.position), default=None)

    def _keyed(self, site: Site) -> int | None:
        return None if site.key is None else self._by_key.get(site.key)

    def _by_text(self, site: Site) -> list[int]:
        if site.length == 1:
            return self._by_letters.get(site.letters, [])
        return [start for start in range(self._corpus.segment_count) if self._spells(site, start)]

    def _spells(self, site: Site, start: int) -> bool:
        segments = range(start, start + site.length)
        return segments.stop <= self._corpus.segment_count and "".join(map(self._letters_at, segments)) == site.letters

    def _kinship(self, site: Site, start: int) -> int:
        preceding, following = self._neighbours(start, site.length)
        return (preceding == site.preceding) + (following == site.following)

    def _neighbours(self, start: int, length: int) -> tuple[int, int]:
        preceding, following = (zlib.crc32(self._letters_at(at).encode()) for at in (start - 1, start + length))
        return preceding, following

    def _letters_at(self, segment: int) -> str:
        if segment not in self._letters:
            inside = 0 <= segment < self._corpus.segment_count
            self._letters[segment] = letters_of(self._corpus.segment(segment)) if inside else ""
        return self._letters[segment]

    @cached_property
    def _by_key(self) -> dict[str, int]:
        return {key: segment for segment, key in enumerate(self._corpus.keys or ())}

    @cached_property
    def _by_letters(self) -> dict[Hashable, list[int]]:
        return self._grouped(self._letters_at)

    @cached_property
    def _by_neighbours(self) -> dict[Hashable, list[int]]:
        return self._grouped(lambda segment: self._neighbours(segment, 1))

    def _grouped(self, key: Callable[[int], Hashable]) -> dict[Hashable, list[int]]:
        groups = defaultdict(list)
        for segment in range(self._corpus.segment_count):
            groups[key(segment)].append(segment)
        return groups
