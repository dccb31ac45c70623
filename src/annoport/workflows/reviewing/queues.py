"""Which sentence comes next."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...annotation.selection import most_useful
from ...corpus import Corpus
from ...runtime.arrays import Ints
from ...workspace.overlay import Overlay
from ...workspace.passage import ACCEPTED, SKIPPED, STATUS_COMMENT
from .sheet import Place

_PLANNED = 300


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
        self._plan: list[Place] = []

    def statuses(self, segment: int) -> Sequence[str | None]:
        overlay = self._overlay
        if overlay.extent(segment).start != segment:
            return []
        if segment in overlay.placed:
            return overlay.placed[segment].statuses
        if segment in overlay.salvaged:
            return [sentence.status for sentence in overlay.passage(segment)]
        return self._drafted[slice(*self._draft.segment_offsets[segment : segment + 2])]

    def tally(self) -> Tally:
        special = self._special()
        counts = Counter(status for segment in special for status in self.statuses(segment))
        total = len(self._draft) - sum(self._sizes[segment] for segment in special) + counts.total()
        return Tally(counts[ACCEPTED], counts[SKIPPED], total)

    def most_useful(self, leaving: Place | None) -> Place | None:
        """The active learner's best sentence that is neither accepted nor skipped, nor spelled like one that is."""
        for _ in range(2):
            while self._plan and self._open(self._plan[0], None) is None:
                del self._plan[0]
            if found := next(filter(None, (self._open(planned, leaving) for planned in self._plan)), None):
                return found
            self._plan = places_of(self._draft, most_useful(self._draft, _PLANNED, done=self._done()))
        return None

    def unfinished(self, leaving: Place | None) -> Place | None:
        """The next open sentence in the text, going round at its end."""
        walks = (self.walk(leaving, 1), self.walk(None, 1))
        return next((at for walk in walks for at in walk if at != leaving and self._status(at) is None), None)

    def skipped(self) -> list[Place]:
        segments = sorted(self._special())
        return [Place(at, n) for at in segments for n, status in enumerate(self.statuses(at)) if status == SKIPPED]

    def walk(self, place: Place | None, step: int) -> Iterator[Place]:
        """All sentences after this one, or with a step of -1 before it."""
        for segment in range(place.segment if place else 0, len(self._sizes) if step > 0 else -1, step):
            size = len(self._overlay.passage(segment) if self._is_stored(segment) else self.statuses(segment))
            for other in (Place(segment, number) for number in range(size)[::step]):
                if place is None or (other > place if step > 0 else other < place):
                    yield other

    def _is_stored(self, segment: int) -> bool:
        """Whether the segment's stored sentences are those of an earlier transfer, and so may be split otherwise."""
        version = self._overlay.placed.get(segment)
        return version is not None and version.basis.original != self._overlay.basis.original

    def _status(self, place: Place) -> str | None:
        if self._is_stored(place.segment):
            return self._overlay.passage(place.segment)[place.sentence].status
        return self.statuses(place.segment)[place.sentence]

    def _special(self) -> set[int]:
        """The segments that are not just as many open sentences as the draft has."""
        overlay = self._overlay
        return {*self._marked, *overlay.salvaged, *(one for start in overlay.placed for one in overlay.extent(start))}

    def _open(self, planned: Place, leaving: Place | None) -> Place | None:
        """The planned sentence if it is open. Where sentences have been split or merged, any open one beside it."""
        statuses = [sentence.status for sentence in self._overlay.passage(planned.segment)]
        numbers = [planned.sentence] if len(statuses) == self._sizes[planned.segment] else range(len(statuses))
        places = (Place(planned.segment, number) for number in numbers if statuses[number] is None)
        return next((place for place in places if place != leaving), None)

    def _done(self) -> Ints:
        done = np.zeros(len(self._draft), bool)
        for segment in self._special():
            own = [status is not None for status in self.statuses(segment)]
            sentences = slice(*self._draft.segment_offsets[segment : segment + 2])
            done[sentences] = own if len(own) == self._sizes[segment] else all(own)
        return done
