"""Whether a file of links counts words from 0 or from 1, and whether its links fit their texts."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from ..corpus import Links
from ..runtime import AnnoportError, InputError, Problems
from ..runtime.arrays import Bools, Ints

Lengths: TypeAlias = tuple[Ints, Ints]
"""The number of source words, and of target words, in each pair."""

# First words are linked about as often as second ones, so this many links of the second with none of the first
# would happen by chance once in a million files.
_TELLING = 20
_ADVICE = "give --link-base 0 or --link-base 1"


def zero_based(links: Links, name: str, base: int | None, lengths: Lengths | None, problems: Problems) -> Links:
    """The links, counted from 0. `base` says where the file starts counting; a file with the link 0-0 needs none."""
    if base not in (None, 0, 1):
        raise AnnoportError(f"links count from 0 or from 1, not from {base}; {_ADVICE}")
    lower, upper = np.minimum(links.source, links.target), np.maximum(links.source, links.target)
    if base == 0 or not len(lower):
        return links
    if not upper.all():
        if base == 1:
            problems.note(f"{name} has the link 0-0, so it was read as counting from 0.")
        return links
    if not lower.all():
        return _with_zeros(links, name, base, problems)
    shifted = _shifted(links)
    if base is None:
        if lengths is None:
            reason, certain = "has no position 0", min((links.source == 1).sum(), (links.target == 1).sum()) >= _TELLING
        elif _outside(shifted, lengths).any():  # It fits neither way. The caller will name the links.
            return shifted if 2 * _outside(shifted, lengths).sum() < _outside(links, lengths).sum() else links
        else:
            reason, certain = "fits its texts only if it counts from 1", _outside(links, lengths).any()
        if not certain:
            raise InputError(name, f"has no position 0, so it may count words from 0 or from 1; {_ADVICE}")
        problems.note(f"{name} {reason}, so it was read as one-based.")
    return shifted


def _with_zeros(links: Links, name: str, base: int | None, problems: Problems) -> Links:
    """A file with 0 but never 0-0 may count from 1 and, as GIZA++ does, write 0 for "no word"."""
    real = (links.source > 0) & (links.target > 0)
    line = int(links.pair_of_link()[real.argmin()]) + 1
    if ((links.source == 1) & (links.target == 1)).sum() < _TELLING:
        if base is None:
            return links
        raise InputError(name, "has the position 0, although --link-base is 1; remove the link or the option", line)
    if base is None:
        problem = "often has the link 1-1 but never 0-0, so it may count from 1 and write 0 for no word"
        raise InputError(name, f"{problem}; {_ADVICE}", line)
    problems.note(f"{name}: left out {(~real).sum():,} links to position 0, which stands for no word.")
    return _shifted(links.keep(real))


def _shifted(links: Links) -> Links:
    return replace(links, source=links.source - 1, target=links.target - 1)


def _outside(links: Links, lengths: Lengths) -> Bools:
    """Lines past the last pair have no words."""
    pair = np.minimum(links.pair_of_link(), len(lengths[0]))
    rows, columns = (np.append(side, 0)[pair] for side in lengths)
    return (links.source >= rows) | (links.target >= columns) | (np.minimum(links.source, links.target) < 0)


def misfits(links: Links, lengths: Lengths, name: object) -> Iterator[InputError]:
    """An error for each line that has a link outside its pair, or one if the lines are too few or too many."""
    if len(links) != len(lengths[0]):
        yield InputError(name, f"has {len(links)} lines of links for {len(lengths[0])} pairs; give each pair a line")
        return
    outside = np.flatnonzero(_outside(links, lengths))
    if not outside.size:
        return
    swapped = not _outside(links, (lengths[1], lengths[0])).any()
    advice = "all would fit with the target first, so swap them" if swapped else "count from 0, source first"
    pairs, firsts = np.unique(links.pair_of_link()[outside], return_index=True)
    for pair, link in zip(pairs.tolist(), outside[firsts].tolist(), strict=True):
        problem = (
            f"the link {links.source[link]}-{links.target[link]} is outside its pair of {lengths[0][pair]} source and "
            f"{lengths[1][pair]} target words; {advice}"
        )
        yield InputError(name, problem, pair + 1)
