"""What the formats with a word a line share: sentences between blank lines, and skipping the bad ones."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..corpus import NO_HEAD, Corpus
from ..corpus.faults import impossible_trees, overlong_sentences
from ..runtime import InputError, Problems
from ..runtime.arrays import offsets_of, owners
from .segments import with_recorded_segments

MAX_SENTENCE_LINES = 100_000


def blocks_of(lines: Sequence[str], first_line: int) -> Iterator[tuple[int, Sequence[str]]]:
    """Each run of lines that are not blank, with the number of its first."""
    start = 0
    for stop in [*(index for index, line in enumerate(lines) if not line or line.isspace()), len(lines)]:
        if stop > start:
            yield start + first_line, lines[start:stop]
        start = stop + 1


def overlong(block: Sequence[str], name: str, start: int) -> InputError | None:
    if len(block) <= MAX_SENTENCE_LINES:
        return None
    problem = f"this sentence has {len(block):,} lines, and the limit is {MAX_SENTENCE_LINES:,}"
    return InputError(name, f"{problem}; put a blank line after each sentence", start)


def with_unusable(corpus: Corpus, skipped: set[int], problems: Problems) -> set[int]:
    """A lenient reader also skips the sentences that would stop a model later. A strict one can still convert them."""
    if not problems.lenient:
        return skipped
    if skipped:  # Their heads may point anywhere.
        corpus = replace(corpus, head=np.where(np.isin(corpus.sentence_of_word, list(skipped)), NO_HEAD, corpus.head))
    faults = [fault for fault in (*overlong_sentences(corpus), *impossible_trees(corpus)) if fault[0] not in skipped]
    for _, error in faults:
        problems.report(error)
    return skipped.union(sentence for sentence, _ in faults)


def in_segments(corpus: Corpus, skipped: Collection[int]) -> Corpus:
    corpus = with_recorded_segments(corpus)
    if skipped and corpus.keys is None:  # An empty segment has no sentence whose comments could name it.
        corpus = replace(corpus, keys=corpus.sentence_keys("parallel_id") or corpus.sentence_keys("sent_id"))
    return with_emptied_segments(corpus, skipped)


def with_emptied_segments(corpus: Corpus, sentences: Collection[int]) -> Corpus:
    """Empty the segments that hold these sentences. They stay in their places, so that no later pair shifts."""
    if not sentences:
        return corpus
    segment, kept = owners(corpus.segment_offsets), np.ones(corpus.segment_count, bool)
    kept[segment[list(sentences)]] = False
    offsets = offsets_of(np.diff(corpus.segment_offsets) * kept)
    return replace(corpus.take_sentences(np.flatnonzero(kept[segment])), segment_offsets=offsets, keys=corpus.keys)
