"""Which sentence comes next."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...corpus import Corpus
from ...corpus.selection import doubt, most_useful
from ...runtime.arrays import Bools, Ints
from ...workspace.overlay import Overlay
from ...workspace.passage import ACCEPTED, SKIPPED, STATUS_COMMENT
from .sheet import Place


class Tally(NamedTuple):
    accepted: int
    skipped: int
    total: int


def places_of(corpus: Corpus, sentences: Ints) -> list[Place]:
    segments = np.searchsorted(corpus.segment_offsets, sentences, "right") - 1
    return list(map(Place, segments.tolist(), (sentences - corpus.segment_offsets[segments]).tolist()))


class Queues:
    """The orders in which a corpus can be gone through. Make a new one when the overlay has a new draft."""

    def __init__(self, overlay: Overlay) -> None:
        self._overlay, self._draft = overlay, overlay.draft
        self._sizes = np.diff(self._draft.segment_offsets).tolist()
        self._drafted = [frame.comment(STATUS_COMMENT) for frame in self._draft.frames]
        marked = np.flatnonzero([status is not None for status in self._drafted])
        self._marked = {place.segment for place in places_of(self._draft, marked)}
        self._doubts = doubt(self._draft)
        self._planned: Place | None = None

    def statuses(self, segment: int, *, exact: bool = False) -> Sequence[str | None]:
        """A new transfer may have split the untouched sentences of a stored segment otherwise. `exact` looks."""
        overlay, version = self._overlay, self._overlay.placed.get(segment)
        if overlay.extent(segment).start != segment:
            return []
        if version and (not exact or version.basis.original == overlay.basis.original):
            return version.statuses
        if version or segment in overlay.salvaged:
            return [sentence.status for sentence in overlay.passage(segment)]
        return self._drafted[slice(*self._draft.segment_offsets[segment : segment + 2])]

    def tally(self) -> Tally:
        """Every view asks for this, so it must stay quick with thousands of corrected segments."""
        special, placed = self._special(), self._overlay.placed
        counts = Counter(chain.from_iterable(version.statuses for version in placed.values()))
        counts.update(status for segment in special.difference(placed) for status in self.statuses(segment))
        total = len(self._draft) - sum(map(self._sizes.__getitem__, special)) + counts.total()
        return Tally(counts[ACCEPTED], counts[SKIPPED], total)

    def most_useful(self) -> Place | None:
        """The active learner's best sentence that is neither accepted nor skipped, nor spelled like one that is."""
        if self._planned is None or self._open(self._planned) is None:
            self.plan(None)
        return self._planned and self._open(self._planned)

    def plan(self, after: Place | None) -> None:
        """Choose the sentence that should follow this one, which can be done while the person works on it."""
        done, self._planned = self._done(), None
        if after and after.sentence < self._sizes[after.segment]:
            done[self._draft.segment_offsets[after.segment] + after.sentence] = True
        while self._planned is None and len(best := most_useful(self._draft, 1, doubts=self._doubts, done=done)):
            (place,), done[best] = places_of(self._draft, best), True
            self._planned = place if self._open(place) else None

    def unfinished(self, leaving: Place | None) -> Place | None:
        """The next open sentence in the text, going round at its end."""
        walks = (self.walk(leaving, 1), self.walk(None, 1))
        places = (at for walk in walks for at in walk if at != leaving)
        return next((at for at in places if self.statuses(at.segment, exact=True)[at.sentence] is None), None)

    def skipped(self) -> list[Place]:
        segments = sorted(self._special())
        return [Place(at, n) for at in segments for n, status in enumerate(self.statuses(at)) if status == SKIPPED]

    def walk(self, place: Place | None, step: int) -> Iterator[Place]:
        """All sentences after this one, or with a step of -1 before it."""
        for segment in range(place.segment if place else 0, len(self._sizes) if step > 0 else -1, step):
            for other in (Place(segment, number) for number in range(len(self.statuses(segment, exact=True)))[::step]):
                if place is None or (other > place if step > 0 else other < place):
                    yield other

    def _special(self) -> set[int]:
        """The segments that are not just as many open sentences as the draft has."""
        overlay = self._overlay
        return {*self._marked, *overlay.salvaged, *overlay.placed, *overlay.absorbed}

    def _open(self, planned: Place) -> Place | None:
        """The planned sentence if it is open. Where sentences have been split or merged, any open one beside it."""
        statuses = self.statuses(planned.segment, exact=True)
        numbers = [planned.sentence] if len(statuses) == self._sizes[planned.segment] else range(len(statuses))
        return next((Place(planned.segment, number) for number in numbers if statuses[number] is None), None)

    def _done(self) -> Bools:
        done = np.zeros(len(self._draft), bool)
        for segment in self._special():
            own = [status is not None for status in self.statuses(segment)]
            sentences = slice(*self._draft.segment_offsets[segment : segment + 2])
            done[sentences] = own if len(own) == self._sizes[segment] else all(own)
        return done
