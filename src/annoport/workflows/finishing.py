"""The comments that every annotated corpus gets before it is returned."""

from dataclasses import replace

import numpy as np

from ..corpus import Corpus
from ..corpus.layers import confidence_of
from ..formats.segments import Place, with_sentence_comments
from ..runtime.arrays import Floats, group_sums

SENTENCE_CONFIDENCE = "confidence"


def sentence_confidence(corpus: Corpus) -> Floats:
    """The share of each sentence's words that should have both head and relation right; NaN if none is a draft."""
    heads, relations = (confidence_of(corpus, layer) for layer in ("head", "deprel"))
    both = np.nan_to_num([heads, relations], nan=1)
    # The two mistakes often come together, so the chance of neither lies between the product and the lesser.
    right = (both.prod(axis=0) + both.min(axis=0)) / 2 * (corpus.head >= 0)
    shares = group_sums(right, corpus.sentence_offsets) / np.diff(corpus.sentence_offsets)
    return np.where(group_sums(~np.isnan(heads) | ~np.isnan(relations), corpus.sentence_offsets), shares, np.nan)


def finished(corpus: Corpus, place: Place | None = None) -> Corpus:
    corpus = with_sentence_comments(corpus, place)
    frames = [
        frame.with_comment(SENTENCE_CONFIDENCE, None if np.isnan(share) else f"{share:.2f}")
        for frame, share in zip(corpus.frames, sentence_confidence(corpus).tolist(), strict=True)
    ]
    return replace(corpus, frames=frames)
