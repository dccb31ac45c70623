"""Induced tags against gold UPOS: many-to-one accuracy, and V-measure (Rosenberg and Hirschberg 2007)."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from ..corpus import Corpus
from ..corpus.layers import labels_of
from ..runtime import AnnoportError, InputError
from ..runtime.arrays import Floats, Ints
from .bootstrap import Bootstrap, middle_of
from .matching import match_words
from .scores import ratio

TAG_COLUMNS = "xpos", "upos"
_MOST_PAIRS = 50_000


@dataclass(frozen=True)
class TagScores:
    many_to_one: float
    v_measure: float
    homogeneity: float
    completeness: float
    many_to_one_interval: tuple[float, float]
    v_measure_interval: tuple[float, float]
    tags: int
    words: int

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


class _Figures(NamedTuple):
    many_to_one: float
    v_measure: float
    homogeneity: float
    completeness: float


def score_tags(gold: Corpus, system: Corpus, seed: int = 0, column: str = "xpos") -> TagScores:
    """Scores over the matching words that have a gold UPOS. The words that the system leaves untagged share a tag."""
    if column not in TAG_COLUMNS:
        raise AnnoportError(f"{column!r} is not a column of tags; choose from {', '.join(TAG_COLUMNS)}")
    if not labels_of(system, column).known.any():
        raise InputError(system.name, f"has no tags in its {column.upper()} column; name the column with --column")
    matching = match_words(gold, system)
    judged = gold.upos.known[matching.gold_words]
    if not judged.any():
        raise InputError(gold.name, "has no tags in its UPOS column to score against")
    ours, theirs = matching.gold_words[judged], matching.system_words[judged]
    pairs, pair_of_word, counts = np.unique(
        labels_of(system, column).codes[theirs].astype(np.int64) << 32 | gold.upos.codes[ours],
        return_inverse=True,
        return_counts=True,
    )
    if len(pairs) > _MOST_PAIRS:
        raise InputError(system.name, f"its tags meet the gold's in over {_MOST_PAIRS:,} ways; use a smaller tagset")
    induced, true = np.unique(pairs >> 32, return_inverse=True)[1], pairs & 0xFFFFFFFF
    resamples = Bootstrap(len(gold), seed).totals_by_kind(gold.sentence_of_word[ours], pair_of_word)
    spread = [_figures(resample, induced, true) for resample in resamples if resample.any()]
    return TagScores(
        *_figures(counts, induced, true),
        many_to_one_interval=middle_of([figures.many_to_one for figures in spread]),
        v_measure_interval=middle_of([figures.v_measure for figures in spread]),
        tags=int(induced[-1]) + 1,
        words=len(ours),
    )


def _figures(counts: Floats, induced: Ints, true: Ints) -> _Figures:
    """From the count of each pair of an induced and a true tag. The pairs are sorted by the former."""
    shares = counts / counts.sum()
    of_true, of_induced = _entropy(np.bincount(true, shares)), _entropy(np.bincount(induced, shares))
    shared = max(of_true + of_induced - _entropy(shares), 0)
    homogeneity, completeness = (min(shared / entropy, 1.0) if entropy else 1.0 for entropy in (of_true, of_induced))
    best = np.maximum.reduceat(counts, np.flatnonzero(np.diff(induced, prepend=-1)))
    v_measure = ratio(2 * homogeneity * completeness, homogeneity + completeness)
    return _Figures(float(best.sum() / counts.sum()), v_measure, homogeneity, completeness)


def _entropy(shares: Floats) -> float:
    shares = shares[shares > 0]
    return float(-shares @ np.log(shares)) if len(shares) > 1 else 0.0
