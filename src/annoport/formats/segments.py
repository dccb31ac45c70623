"""Recording in sentence comments which segment each sentence belongs to, and reading that back."""

from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from ..corpus import Corpus
from ..corpus.corpus import SEGMENT_COMMENT
from ..runtime.arrays import offsets_of

# Segments that have positions in place of keys are written as `# segment = 17/300`, so that empty ones survive.
_MAX_POSITIONS = 10**8


def with_sentence_comments(corpus: Corpus) -> Corpus:
    """Add what a sentence lacks of `sent_id`, `text` and, where it says something, `segment`."""
    recorded = corpus.keys is not None or corpus.texts is not None or bool((np.diff(corpus.segment_offsets) != 1).any())
    taken = {frame.comment("sent_id") for frame in corpus.frames}
    frames = []
    for index in range(corpus.segment_count):
        key, sentences = corpus.segment_key(index), corpus.segment(index)
        for number, sentence in enumerate(sentences, 1):
            frame = sentence.frame
            if frame.comment("sent_id") is None:
                sent_id = "_".join(key.replace("/", " ").split()) + (f"-{number}" if len(sentences) > 1 else "")
                while sent_id in taken:
                    sent_id += "+"
                taken.add(sent_id)
                frame = frame.with_comment("sent_id", sent_id)
            if recorded and frame.comment(SEGMENT_COMMENT) is None:
                frame = frame.with_comment(SEGMENT_COMMENT, key if corpus.keys else f"{key}/{corpus.segment_count}")
            if frame.comment("text") is None:
                frame = frame.with_comment("text", sentence.text)
            frames.append(frame)
    return replace(corpus, frames=frames)


def with_recorded_segments(corpus: Corpus) -> Corpus:
    """Group the sentences as their `segment` comments say, if all have one and they agree."""
    runs = [(key, len(list(run))) for key, run in groupby(frame.comment(SEGMENT_COMMENT) for frame in corpus.frames)]
    keys, sizes = [key for key, _ in runs if key], [size for _, size in runs]
    if not keys or len(set(keys)) != len(runs):
        return corpus
    if positions := _positions(keys):
        counts = np.zeros(positions[-1], np.int64)
        counts[np.array(positions[:-1]) - 1] = sizes
        return replace(corpus, segment_offsets=offsets_of(counts))
    return replace(corpus, segment_offsets=offsets_of(sizes), keys=keys)


def _positions(keys: list[str]) -> list[int] | None:
    """The positions and then the total, if the keys are rising `position/total` records."""
    positions, _, totals = zip(*(key.partition("/") for key in keys), strict=True)
    if len(set(totals)) > 1 or not all(n.isdecimal() and len(n) < 10 for n in (*positions, totals[0])):
        return None
    numbers, total = [int(position) for position in positions], int(totals[0])
    rising = all(before < after for before, after in pairwise([0, *numbers, total + 1]))
    return [*numbers, total] if rising and total <= _MAX_POSITIONS else None
