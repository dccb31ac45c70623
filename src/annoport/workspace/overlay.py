"""A corpus with corrections laid over it."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..corpus import Corpus
from ..corpus.corpus import STRING_COLUMNS
from ..runtime.arrays import Ints, take_groups
from .fitting import on_new_draft, on_new_original
from .passage import Passage, corpus_of, passage_of
from .sites import Sites
from .store import Basis, Version


class Misfit(NamedTuple):
    """A correction that is kept in the store, but has no place in the corpus."""

    id: str
    segment: str
    reason: str
    sentences: Passage


class Overlay:
    """`original` is what corrections are anchored to. `draft` has the same segments, as last retrained."""

    def __init__(
        self, original: Corpus, checksum: str, versions: Iterable[Version], *, regrouped: bool = False
    ) -> None:
        self.original = self.draft = original
        self.basis = Basis(checksum)
        self.sites = Sites(original, regrouped=regrouped)
        self.placed: dict[int, Version] = {}  # By first segment.
        self.salvaged: dict[int, Version] = {}  # Those of which only some sentences still fit.
        self.absorbed: dict[int, int] = {}  # For a segment that was merged into an earlier one: that one.
        self._misfits: dict[int, Misfit] = {}
        self.place(versions)

    @cached_property
    def sent_ids(self) -> set[str | None]:
        """Those of the original."""
        return {frame.comment("sent_id") for frame in self.original.frames}

    def place(self, versions: Iterable[Version]) -> None:
        """Where two versions fit one segment, the earlier of those given has it."""
        displaced = [version for version in versions if not self._claim(version, self.sites.in_place(version.site))]
        reworded = [one for one in displaced if not self._claim(one, self.sites.moved(one.site, self.placed))]
        for version in reworded:
            lost = touched = [sentence for sentence in version.passage() if sentence.touched]
            start = self.sites.reworded(version.site) if touched and version.site.length == 1 else None
            if start is not None and start not in self.placed and start not in self.absorbed:
                lost = on_new_original(version.passage(), passage_of(self.original, range(start, start + 1)), ())[1]
                if len(lost) < len(touched):
                    (self.salvaged if lost else self.placed)[start] = version
            if lost:
                reason = "its segment is no longer in the text" if start is None else "its text has changed"
                segment = version.site.key or str(version.site.position + 1)
                self._misfits[version.id] = Misfit(str(version.id), segment, reason, lost)

    def remove(self, ids: Collection[int]) -> None:
        self.placed = {start: version for start, version in self.placed.items() if version.id not in ids}
        self.salvaged = {start: version for start, version in self.salvaged.items() if version.id not in ids}
        self.absorbed = {segment: start for segment, start in self.absorbed.items() if start in self.placed}
        self._misfits = {id_: misfit for id_, misfit in self._misfits.items() if id_ not in ids}

    def segments_of(self, ids: Collection[int]) -> set[int]:
        starts = (start for own in (self.placed, self.salvaged) for start, one in own.items() if one.id in ids)
        return {segment for start in starts for segment in self.extent(start)}

    def misfits(self) -> list[Misfit]:
        return list(self._misfits.values())

    def extent(self, segment: int) -> range:
        """The segments that make one passage with this one."""
        start = self.absorbed.get(segment, segment)
        return range(start, start + (self.placed[start].site.length if start in self.placed else 1))

    def passage(self, segment: int) -> Passage:
        """A segment as it now stands. The caller may change it."""
        if segment in self.absorbed:
            return []
        extent, version = self.extent(segment), self.placed.get(segment) or self.salvaged.get(segment)
        if version is None:
            return passage_of(self.draft, extent)
        passage = version.passage()
        if version.basis.original != self.basis.original:
            passage = on_new_original(passage, passage_of(self.original, extent), self.sent_ids)[0]
        if self.basis.draft and version.basis != self.basis:
            passage = on_new_draft(passage, passage_of(self.draft, extent))
        return passage

    def passages(self) -> dict[int, Passage]:
        """All that have corrections, by segment."""
        return {segment: self.passage(segment) for segment in sorted({*self.placed, *self.salvaged, *self.absorbed})}

    def _claim(self, version: Version, segments: range | None) -> bool:
        if not segments or any(segment in self.placed or segment in self.absorbed for segment in segments):
            return False
        self.placed[segments.start] = version._replace(site=version.site._replace(length=len(segments)))
        self.absorbed |= dict.fromkeys(segments[1:], segments.start)
        return True


def with_passages(corpus: Corpus, passages: dict[int, Passage]) -> Corpus:
    return spliced(corpus, np.array(list(passages)), corpus_of(list(passages.values()))) if passages else corpus


def spliced(corpus: Corpus, segments: Ints, patch: Corpus) -> Corpus:
    """The corpus with the segments of `patch` in the place of these."""
    both, order = Corpus.concatenate([corpus, patch]), np.arange(corpus.segment_count)
    order[segments] = corpus.segment_count + np.arange(len(segments))
    sentences, segment_offsets = take_groups(both.segment_offsets, order)
    words, sentence_offsets = take_groups(both.sentence_offsets, sentences)
    columns: dict[str, Any] = {name: getattr(both, name).take(words) for name in STRING_COLUMNS}
    return replace(
        corpus,
        **columns,
        head=both.head[words],
        sentence_offsets=sentence_offsets,
        segment_offsets=segment_offsets,
        frames=[both.frames[sentence] for sentence in sentences.tolist()],
        attributes={name: column.take(words) for name, column in both.attributes.items()},
    )
