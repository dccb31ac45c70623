"""Operations on the links of many pairs at once."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..corpus import Links
from ..runtime.arrays import Bools, Floats, Ints, offsets_of, take_groups


def ordered(links: Links) -> tuple[Links, Bools]:
    """The links by source, target and falling weight within each pair, and which are the first of their cell."""
    pair = links.pair_of_link()
    order = np.lexsort((-links.weight, links.source.astype(np.int64) << 32 | links.target, pair))
    source, target, first = links.source[order], links.target[order], np.ones(len(order), bool)
    first[1:] = (source[1:] != source[:-1]) | (target[1:] != target[:-1]) | (pair[1:] != pair[:-1])
    return Links(links.offsets, source, target, links.weight[order]), first


def side_by_side(first: Links, second: Links) -> Links:
    """For each pair, its links in `first` and then those in `second`."""
    both = Links.concatenate([first, second])
    taken = take_pairs(both, np.arange(len(both)).reshape(2, -1).T.ravel())
    return replace(taken, offsets=taken.offsets[::2].copy())


def merged(links: Links, others: Links) -> Links:
    """The links of both, each with its larger weight."""
    if not len(others.weight):
        return links
    both, first = ordered(side_by_side(links, others))
    return both.keep(first)


def accumulated(parts: Iterable[Links]) -> Links:
    """As `Links.concatenate`, in half the memory: the buffers grow in place, and no part is kept."""
    buffers, types = [bytearray() for _ in range(4)], (np.int64, np.int32, np.int32, np.float32)
    for part in parts:
        for buffer, values in zip(buffers, (np.diff(part.offsets), part.source, part.target, part.weight), strict=True):
            buffer += values.tobytes()
    sizes, source, target, weight = map(np.frombuffer, buffers, types)
    return Links(offsets_of(sizes), source, target, weight)


def take_pairs(links: Links, pairs: Ints) -> Links:
    items, offsets = take_groups(links.offsets, pairs)
    return Links(offsets, links.source[items], links.target[items], links.weight[items])


def without_links(pairs: int) -> Links:
    return replace(Links.of_pairs([]), offsets=offsets_of(np.zeros(pairs, np.int64)))


def best_for_each(links: Links, positions: Ints) -> Links:
    """The strongest link of each word, where `positions` is the links' source or target."""
    words = links.pair_of_link() << 32 | positions
    order = np.lexsort((-links.weight, words))
    chosen = np.zeros(len(order), bool)
    chosen[order[np.unique(words[order], return_index=True)[1]]] = True
    return links.keep(chosen)


def pair_scores(links: Links, source_lengths: Ints, target_lengths: Ints) -> Floats:
    """For each pair, the mean probability of a word's strongest link, on the side where that is lower."""
    pair, means = links.pair_of_link(), []
    for positions, lengths in (links.source, source_lengths), (links.target, target_lengths):
        offsets = offsets_of(lengths)
        best = np.zeros(offsets[-1], np.float32)
        np.maximum.at(best, offsets[pair] + positions, links.weight)
        means.append(np.diff(np.append(0, np.cumsum(best, dtype=np.float64))[offsets]) / np.maximum(lengths, 1))
    return np.minimum(*means).astype(np.float32)
