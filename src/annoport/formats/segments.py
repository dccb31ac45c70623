"""Recording in sentence comments which segment each sentence belongs to, and reading that back."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from ..corpus import UNKNOWN, Corpus, Text
from ..corpus.corpus import SEGMENT_COMMENT
from ..corpus.frame import NO_SPACE
from ..runtime.arrays import offsets_of

# Segments that have positions in place of keys are written as `# segment = 17/300`, so that empty ones survive.
_FREE_POSITIONS, _POSITIONS_A_RECORD = 10**6, 1000  # So that a small file cannot claim all memory.


class Place(NamedTuple):
    """Where a corpus stands in a longer one."""

    first: int  # The segments before it.
    total: int
    recorded: bool  # Whether its sentences need a `segment` comment.


def place_of(content: Text | Corpus) -> Place:
    """The place of a whole text. Blank lines at the end of a raw one are not counted."""
    if isinstance(content, Text):
        return Place(0, written_length(content.segments), recorded=True)
    if content.texts is not None:
        return Place(0, int(np.searchsorted(content.segment_offsets, len(content))), recorded=True)
    return Place(
        0, content.segment_count, content.keys is not None or bool((np.diff(content.segment_offsets) != 1).any())
    )


def written_length(segments: Sequence[str]) -> int:
    """The number of segments up to the last that is not blank."""
    return next((number for number in range(len(segments), 0, -1) if segments[number - 1].strip()), 0)


def with_sentence_comments(corpus: Corpus, place: Place | None = None) -> Corpus:
    """Add what a sentence lacks of `sent_id`, `text` and, where it says something, `segment`."""
    corpus = _agreeing_with_text_comments(corpus)
    first, total, recorded = place or place_of(corpus)
    taken = {frame.comment("sent_id") for frame in corpus.frames}
    frames = []
    for index in range(corpus.segment_count):
        key = (
            unicodedata.normalize("NFC", " ".join(corpus.keys[index].split()))
            if corpus.keys
            else str(first + index + 1)
        )
        sentences = corpus.segment(index)
        for number, sentence in enumerate(sentences, 1):
            frame = sentence.frame
            if frame.comment("sent_id") is None:
                sent_id = "_".join(key.replace("/", " ").split()) + (f"-{number}" if len(sentences) > 1 else "")
                while sent_id in taken:
                    sent_id += "+"
                taken.add(sent_id)
                frame = frame.with_comment("sent_id", sent_id)
            if recorded and frame.comment(SEGMENT_COMMENT) is None:
                frame = frame.with_comment(SEGMENT_COMMENT, key if corpus.keys else f"{key}/{total}")
            if frame.comment("text") is None:
                frame = frame.with_comment("text", sentence.text)
            frames.append(frame)
    return replace(corpus, frames=frames)


def _agreeing_with_text_comments(corpus: Corpus) -> Corpus:
    """Add `SpaceAfter=No` as `# text` shows. A text that the tokens do not spell is kept as `# text_orig`."""
    frames, joined = list(corpus.frames), np.zeros(corpus.word_count, bool)
    for sentence in corpus:
        frame = sentence.frame
        if (text := frame.comment("text")) is None:
            continue
        tokens = sentence.tokens()
        spaces = _spaces_between([token.form for token in tokens], text)
        if spaces is None:
            others = tuple(line for line in frame.comments if line[1:].partition("=")[0].strip() != "text")
            frames[sentence.index] = frame._replace(comments=others).with_comment("text_orig", text)
            continue
        unmarked = {token.first for token, space in zip(tokens, spaces, strict=False) if token.space_after > space}
        if unmarked:
            multiwords = (m._replace(misc=_no_space(m.misc)) if m.first in unmarked else m for m in frame.multiwords)
            frames[sentence.index] = frame._replace(multiwords=tuple(multiwords))
            for word in unmarked.difference(multiword.first for multiword in frame.multiwords):
                joined[sentence.word_indices[word - 1]] = True
    misc = corpus.misc.map(_no_space).where(joined, corpus.misc).compact() if joined.any() else corpus.misc
    return replace(corpus, frames=frames, misc=misc)


def _spaces_between(forms: list[str], text: str) -> list[bool] | None:
    """Whether a space follows each form but the last; None if the forms do not spell the text."""
    spaces, position = [], 0
    for form in forms:
        if not text.startswith(form, position):
            return None
        position = end = position + len(form)
        while text[position : position + 1].isspace():
            position += 1
        spaces.append(position > end)
    return spaces[:-1] if position == len(text) else None


def _no_space(misc: str) -> str:
    return NO_SPACE if misc == UNKNOWN else f"{misc}|{NO_SPACE}"


def with_recorded_segments(corpus: Corpus) -> Corpus:
    """Group the sentences as their `segment` comments say, if all have one and they agree."""
    runs = [(key, len(list(run))) for key, run in groupby(frame.comment(SEGMENT_COMMENT) for frame in corpus.frames)]
    keys, sizes = [key for key, _ in runs if key], [size for _, size in runs]
    if not keys or len(set(keys)) != len(runs):
        return corpus
    if positions := recorded_positions(keys):
        counts = np.zeros(positions[-1], np.int64)
        counts[np.array(positions[:-1]) - 1] = sizes
        return replace(corpus, segment_offsets=offsets_of(counts))
    return replace(corpus, segment_offsets=offsets_of(sizes), keys=keys)


def recorded_positions(keys: list[str], records: int = 0) -> list[int] | None:
    """The positions and then the total, if the keys are rising `position/total` records, of `records` in all."""
    positions, _, totals = zip(*(key.partition("/") for key in keys), strict=True)
    if len(set(totals)) > 1 or not all(n.isdecimal() and len(n) < 10 for n in (*positions, totals[0])):
        return None
    numbers, total = [int(position) for position in positions], int(totals[0])
    rising = all(before < after for before, after in pairwise([0, *numbers, total + 1]))
    return (
        [*numbers, total]
        if rising and total <= _FREE_POSITIONS + _POSITIONS_A_RECORD * max(records, len(keys))
        else None
    )
