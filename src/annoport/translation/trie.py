"""Numbering word sequences.

Node 0 is the empty sequence. Node `n` has the key `keys[n - 1]`, which packs its parent node and its last word.
Keys are sorted, so shorter sequences come first and a node's children are neighbours.
"""

import numpy as np

from ..runtime.arrays import Ints, places_in

_WORD_BITS = 32


def key_of(parents: Ints, words: Ints) -> Ints:
    return parents.astype(np.int64) << _WORD_BITS | words


def parents_and_words(keys: Ints) -> tuple[Ints, Ints]:
    return keys >> _WORD_BITS, (keys & (1 << _WORD_BITS) - 1).astype(np.int32)


def room_after(offsets: Ints) -> Ints:
    """For each word, how many words its sentence has from there on."""
    return np.repeat(offsets[1:], np.diff(offsets)) - np.arange(offsets[-1])


def number_sequences(ids: Ints, reach: Ints) -> tuple[Ints, Ints]:
    """The keys of all sequences of up to `reach[p]` words from each position, and their nodes [length, position]."""
    nodes = np.zeros((reach.max(initial=0) + 1, len(ids)), np.int32)
    keys, count, starts = [np.zeros(0, np.int64)], 1, np.arange(len(ids))
    for length in range(1, len(nodes)):
        starts = starts[reach[starts] >= length]
        distinct, number = np.unique(key_of(nodes[length - 1, starts], ids[starts + (length - 1)]), return_inverse=True)
        nodes[length, starts] = number + count
        count += len(distinct)
        keys.append(distinct)
    return np.concatenate(keys), nodes


def number_phrases(ids: Ints, starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """The keys of these phrases and their prefixes, and each phrase's node."""
    reach = np.zeros(len(ids), lengths.dtype)
    np.maximum.at(reach, starts, lengths)
    keys, nodes = number_sequences(ids, reach)
    return keys, nodes[lengths, starts]


def children(keys: Ints, parents: Ints, words: Ints) -> Ints:
    """The node that each word leads to from its parent; 0 if there is none."""
    return places_in(keys, key_of(parents, words)) + 1


def spelled_out(keys: Ints) -> list[Ints]:
    """For each length from 1, the words of its nodes in order, as [nodes, length]."""
    parents, words = parents_and_words(keys)
    levels, first, last = [np.zeros((1, 0), np.int32)], 0, 1
    while last <= len(keys):
        own = slice(last - 1, np.searchsorted(parents, last))
        levels.append(np.column_stack([levels[-1][parents[own] - first], words[own]]))
        first, last = last, last + len(levels[-1])
    return levels[1:]
