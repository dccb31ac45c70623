"""Reading a parallel text for the aligner. Plain lines are streamed; what has keys or columns is read whole."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from .. import formats
from ..alignment.blocks import Blocks
from ..corpus import Corpus, ParallelText, Text
from ..formats import joint, plain
from ..pairing import pair, pair_all, unequal_counts
from ..runtime import AnnoportError, InputError, Problems
from ..runtime.files import STANDARD_INPUT, display_name
from ..runtime.lines import stream_lines
from .inputs import Reader, TextLike

Splitter = Callable[[Text | Corpus], Corpus]

BLOCK_SIZE = 2**25  # In characters: about 120,000 pairs of sentences.
_PAIR_COST = 64  # In characters, so that a block of tiny pairs is not huge.


class ParallelReader(NamedTuple):
    reader: Reader
    split_source: Splitter
    split_target: Splitter

    def blocks(self, source: TextLike, target: TextLike | None = None) -> Blocks:
        """Two texts, or one that has both sides. All of it is read and checked before this returns."""
        given = [source] if target is None else [source, target]
        paths = [os.fspath(text) for text in given if isinstance(text, str | os.PathLike)]
        if len(paths) == len(given) and all(map(self._has_plain_lines, paths)):
            return self._streamed(paths)
        ours, theirs = self._read_whole(source, target)
        if isinstance(ours, Text) and isinstance(theirs, Text) and ours.keys is theirs.keys is None:
            names = ours.name, theirs.name
            return Blocks(self._split(_in_step(ours.segments, theirs.segments, names), names))
        return Blocks([pair(self.split_source(ours), self.split_target(theirs))])

    def with_others(self, source: TextLike, target: TextLike | None, others: Sequence[TextLike]) -> list[ParallelText]:
        """The source and other translations, each beside one and the same target."""
        ours, theirs = self._read_whole(source, target)
        sources = [ours, *(self.reader.for_other_files().read(other, "the other translation") for other in others)]
        return pair_all([self.split_source(one) for one in sources], self.split_target(theirs))

    def _has_plain_lines(self, path: str) -> bool:
        format, columns = self.reader.format, self.reader.columns
        return not formats.needs_whole_file(path, format, columns) and formats.format_of(path, format) == "txt"

    def _streamed(self, paths: Sequence[str]) -> Blocks:
        problems, names = Problems(self.reader.lenient), (display_name(paths[0]), display_name(paths[-1]))
        if len(paths) == 1:
            pairs = joint.stream(paths[0], self.reader.encoding, problems)
        elif paths[0] == paths[1] == STANDARD_INPUT:
            raise AnnoportError("standard input cannot be both texts; give it once, as source ||| target lines")
        else:
            pairs = _in_step(self._lines(paths[0], problems), self._lines(paths[1], problems), names)
        blocks = Blocks(self._split(pairs, names))
        self.reader.note(problems)
        return blocks

    def _lines(self, path: str, problems: Problems) -> Iterator[str]:
        return plain.checked_lines(stream_lines(path, self.reader.encoding), display_name(path), problems)

    def _read_whole(self, source: TextLike, target: TextLike | None) -> tuple[Text | Corpus, Text | Corpus]:
        texts = [
            text if isinstance(text, str | os.PathLike) else self.reader.for_other_files().read(text, name)
            for text, name in ((source, "the source"), (target, "the target"))
            if text is not None
        ]
        first, rest = self.reader.read_all(texts[0], texts[1:], every_column=target is None)
        if len(rest) > 1:
            raise AnnoportError(f"found {len(rest) + 1} texts, but align links two; name just two with --columns")
        if rest:
            return first, rest[0]
        if isinstance(first, Corpus):
            raise InputError(first.name, "needs a translation to be aligned with; give a target too")
        sides = joint.parse(first.segments, first.name, problems := Problems(self.reader.lenient))
        self.reader.note(problems)
        return sides

    def _split(self, pairs: Iterator[tuple[str, str]], names: tuple[str, str]) -> Iterator[ParallelText]:
        more = True
        while more:
            sources, targets, size = [], [], 0
            for ours, theirs in pairs:
                sources.append(ours)
                targets.append(theirs)
                size += len(ours) + len(theirs) + _PAIR_COST
                if size >= BLOCK_SIZE:
                    break
            more, numbers = size >= BLOCK_SIZE, np.arange(len(sources))
            source = self.split_source(Text(sources, name=names[0]))
            yield ParallelText(source, self.split_target(Text(targets, name=names[1])), numbers, numbers)


def _in_step(sources: Iterable[str], targets: Iterable[str], names: tuple[str, str]) -> Iterator[tuple[str, str]]:
    """Pair lines by position. Blank ones at the end of a file count only where the other has words opposite them."""
    source_count = target_count = shared = 0
    waiting: list[tuple[str, str]] = []
    for number, (ours, theirs) in enumerate(zip_longest(sources, targets), 1):
        if ours and not ours.isspace():
            source_count = number
        if theirs and not theirs.isspace():
            target_count = number
        if ours is not None and theirs is not None:
            shared = number
            waiting.append((ours, theirs))
            if number in (source_count, target_count):
                yield from waiting
                waiting.clear()
    if max(source_count, target_count) > shared:
        raise unequal_counts(names[0], source_count, names[1], target_count)
