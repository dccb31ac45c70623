"""Finding a corrected segment again, in a text that may have gained, lost or renumbered segments."""

import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from ..corpus import Corpus
from .passage import letters_of
from .store import Site


class Sites:
    """If `regrouped`, a site's text may now stand in more or fewer segments, as in a file that its export replaced."""

    def __init__(self, corpus: Corpus, *, regrouped: bool = False) -> None:
        self._corpus, self._regrouped = corpus, regrouped
        self._letters: dict[int, str] = {}

    def of(self, segments: range) -> Site:
        return Site(
            self._key_at(segments.start) or None,
            segments.start,
            len(segments),
            "".join(map(self._letters_at, segments)),
            *self._neighbours(segments),
            *self._keys_beside(segments),
        )

    def in_place(self, site: Site) -> range | None:
        """The segments that have the site's text, and its key or else its position and neighbours."""
        if self._goes_by_key(site):
            return None if (start := self._keyed(site)) is None else self._spelling(site, start)
        found = self._spelling(site, site.position)
        return found if found and self._kinship(site, found) == 2 else None

    def moved(self, site: Site, taken: Container[int]) -> range | None:
        """Other segments with the same text. If the text stands several times, its neighbours must tell which."""
        named, keyed = self._goes_by_key(site), self._keyed(site)
        # Unlike a verse's key, a `sent_id` may have passed to another sentence when the file was numbered anew.
        if named and keyed is not None and (self._corpus.keys or self._kinship(site, range(keyed, keyed + 1)) == 2):
            return None
        alike = [run for run in self._by_text(site) if run.start not in taken]
        beside = site.preceding_key, site.following_key
        if named and keyed is None and any(key in self._by_key for key in beside):
            alike = [run for run in alike if self._keys_beside(run) == beside]  # Unless renamed, it was deleted.
        elif len(alike) > 1 or named or (site.key and self._keys and keyed is None):
            # A verse that is gone must not lend its corrections to a parallel passage.
            alike = [run for run in alike if self._kinship(site, run)]
        return max(alike, key=lambda run: (self._kinship(site, run), -abs(run.start - site.position)), default=None)

    def reworded(self, site: Site) -> int | None:
        """The segment that has the site's key, or else its neighbours, whatever its text is now."""
        if self._goes_by_key(site):
            return self._keyed(site)
        between = self._by_neighbours.get((site.preceding, site.following), [])
        return min(between, key=lambda start: abs(start - site.position), default=None)

    def _goes_by_key(self, site: Site) -> bool:
        return site.key is not None and self._keys_are_names

    def _keyed(self, site: Site) -> int | None:
        return None if site.key is None else self._by_key.get(site.key)

    def _by_text(self, site: Site) -> Iterator[range]:
        text, offsets = self._whole
        found = -1
        while (found := text.find(site.letters, found + 1)) >= 0:
            start = bisect_right(offsets, found) - 1
            if offsets[start] == found and (run := self._spelling(site, start)):
                yield run

    def _spelling(self, site: Site, start: int) -> range | None:
        """The segments from `start` on that have just the site's text, if they do."""
        letters, most = "", self._corpus.segment_count if self._regrouped else start + site.length
        for segment in range(start, most):
            letters += self._letters_at(segment)
            if letters == site.letters:
                return range(start, segment + 1)
            if not letters or not site.letters.startswith(letters):
                break
        return None

    def _kinship(self, site: Site, segments: range) -> int:
        preceding, following = self._neighbours(segments)
        return (preceding == site.preceding) + (following == site.following)

    def _neighbours(self, segments: range) -> tuple[int, int]:
        preceding, following = (zlib.crc32(self._letters_at(at).encode()) for at in (segments.start - 1, segments.stop))
        return preceding, following

    def _keys_beside(self, segments: range) -> tuple[str, str]:
        return self._key_at(segments.start - 1), self._key_at(segments.stop)

    def _key_at(self, segment: int) -> str:
        return self._keys[segment] if 0 <= segment < len(self._keys) else ""

    def _letters_at(self, segment: int) -> str:
        if segment not in self._letters:
            inside = 0 <= segment < self._corpus.segment_count
            self._letters[segment] = letters_of(self._corpus.segment(segment)) if inside else ""
        return self._letters[segment]

    @cached_property
    def _keys(self) -> Sequence[str]:
        return self._corpus.keys or self._corpus.sentence_keys("sent_id") or ()

    @cached_property
    def _keys_are_names(self) -> bool:
        """A `sent_id` that only counts the sentences says no more than their position does."""
        return bool(self._corpus.keys) or any(key != str(number) for number, key in enumerate(self._keys, 1))

    @cached_property
    def _by_key(self) -> dict[str, int]:
        return {key: segment for segment, key in enumerate(self._keys)}

    @cached_property
    def _whole(self) -> tuple[str, list[int]]:
        """All letters, and where each segment begins among them."""
        letters = list(map(self._letters_at, range(self._corpus.segment_count)))
        return "".join(letters), list(accumulate(map(len, letters), initial=0))

    @cached_property
    def _by_neighbours(self) -> dict[tuple[int, int], list[int]]:
        groups = defaultdict(list)
        for segment in range(self._corpus.segment_count):
            groups[self._neighbours(range(segment, segment + 1))].append(segment)
        return groups
