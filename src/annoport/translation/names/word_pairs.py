"""Pairs of words from which spelling is learned."""

from collections.abc import Sequence

import numpy as np
import regex

from ...alignment.spelling import romanize, signatures
from ...formats.gazetteer import Name
from ...runtime import Runtime
from ..clitics import JOIN
from ..text import AlignedText, linked_runs
from ..units import normalized

_MOST_MINED, _LONGEST_RUN = 10_000, 6
_ALIKE, _ALIKE_IF_CAPITALIZED = 0.6, 0.35


def mined_pairs(text: AlignedText, runtime: Runtime) -> list[tuple[str, str]]:
    """Linked words that sound alike: names, loans and cognates."""
    source, (ours, theirs) = text.source, text.linked
    starts, stops = linked_runs(theirs, ours, len(text.target.ids))
    linked = np.flatnonzero((stops > starts) & (stops - starts <= _LONGEST_RUN))
    starts, stops, targets = starts[linked], stops[linked], text.target.ids[linked]
    size, codes = len(source.units.table), source.units.codes.astype(np.int64)
    kinds = ((codes[starts] * size + codes[stops - 1]) * _LONGEST_RUN + stops - starts) * 1_000_003 + targets
    units, found = [unit.strip(JOIN) for unit in source.units.table], {}
    for run in np.unique(kinds, return_index=True)[1].tolist():
        word = "".join(units[code] for code in codes[starts[run] : stops[run]].tolist())
        target = text.target_vocabulary.words[targets[run]]
        if len(target) > 2 and target.isalpha() and word.isalpha():
            found[word, target.lower()] = _ALIKE_IF_CAPITALIZED if target[0].isupper() else _ALIKE
    if not found:
        return []
    left, right = (signatures(romanize(side)) for side in zip(*found, strict=True))
    shared, total = np.bitwise_count(left & right), np.bitwise_count(left) + np.bitwise_count(right)
    letters, consonants = 2 * shared[:2].sum(axis=0) / total[:2].sum(axis=0), 2 * shared[2] / total[2]
    # Two or three consonants agree by chance too often.
    likeness = np.maximum(letters, consonants * np.minimum(total[2] / 8, 1))
    pairs, alike = list(found), np.flatnonzero(likeness >= list(found.values()))
    return [pairs[pair] for pair in runtime.random("mined pairs").permutation(alike)[:_MOST_MINED].tolist()]


def listed_pairs(names: Sequence[Name]) -> list[tuple[str, str]]:
    """The words of the listed names and their translations, paired where there are as many of each."""
    sides = ((regex.split(r"[\s·・]+", source), target.lower().split()) for source, target, _ in names)
    return [
        (normalized(s), t)
        for ours, theirs in sides
        if len(ours) == len(theirs)
        for s, t in zip(ours, theirs, strict=True)
    ]
