"""The phrase table: for each source phrase, its best translations."""

from dataclasses import dataclass, fields

import numpy as np

from ..formats.model_file import State, require, require_array, require_offsets
from ..runtime.arrays import Bools, Floats, Ints, offsets_of, ranks_in_groups, take_groups
from .extraction import ORIENTATIONS
from .text import Sentences
from .trie import children, parents_and_words, room_after

# The four log probabilities come first, in the order of a Moses table.
SCORES = ("inverse", "inverse lexical", "direct", "direct lexical", "rarity", "unlinked source", "unlinked target")
INVERSE, INVERSE_LEXICAL, DIRECT, DIRECT_LEXICAL, RARITY, UNLINKED_SOURCE, UNLINKED_TARGET = range(len(SCORES))
PROBABILITIES = slice(4)
MOST_TRANSLATIONS = 20
_MERIT = np.array([0.4, 0.2, 1, 0.3, 0, 0, 0], np.float32)


def best_entries(nodes: Ints, scores: Floats) -> Ints:
    """The entries to keep, by source node and then the best first."""
    cost = np.clip(-(scores * _MERIT).sum(axis=1) * 2**16, 0, 2**31).astype(np.int64)
    order = np.argsort(nodes.astype(np.int64) << 32 | cost, kind="stable")
    return order[ranks_in_groups(nodes[order]) < MOST_TRANSLATIONS]


@dataclass(frozen=True, eq=False, repr=False)
class PhraseTable:
    """An entry points at one occurrence in a running target text, which gives its words and their links."""

    keys: Ints  # The trie of source phrases.
    entry_offsets: Ints  # For each node.
    target_start: Ints  # For each entry, in `words`.
    target_length: Ints
    source_start: Ints  # What to take from `links` to count from the phrase's start.
    scores: Floats  # [entries, SCORES] float16
    orientations: Floats  # [entries, ORIENTATIONS] float16, log probabilities.
    words: Ints
    link_offsets: Ints  # For each of `words`.
    links: Ints

    @classmethod
    def restore(cls, state: State, source_vocabulary: int, target_vocabulary: int) -> "PhraseTable":
        table = cls(**state)
        entries, keys = len(table.scores), require_array(table.keys, np.int64, None)
        parents, words = parents_and_words(keys)
        require_array(words, np.int32, None, below=source_vocabulary)
        in_order = (keys[1:] > keys[:-1]).all() and ((parents >= 0) & (parents <= np.arange(len(keys)))).all()
        require(in_order, "a trie is malformed")
        require_array(table.words, np.int32, None, below=target_vocabulary)
        require_array(table.links, np.int32, None)
        for offsets, groups, items in (
            (table.entry_offsets, len(keys) + 1, entries),
            (table.link_offsets, len(table.words), len(table.links)),
        ):
            require_offsets(offsets, np.int32, groups, items)
        require_array(table.source_start, np.int32, entries)
        require_array(table.target_start, np.int32, entries, below=len(table.words))
        require(require_array(table.target_length, np.uint8, entries).all(), "a phrase is empty")
        require_array(table.target_start + table.target_length, np.int32, entries, below=len(table.words) + 1)
        require_array(table.scores, np.float16, entries, len(SCORES))
        require_array(table.orientations, np.float16, entries, len(ORIENTATIONS))
        return table

    def state(self) -> State:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __len__(self) -> int:
        return len(self.scores)

    def knows(self, ids: Ints) -> Bools:
        """Which units have a translation of their own."""
        nodes = children(self.keys, np.zeros_like(ids), ids)
        return (nodes > 0) & (self.entry_offsets[nodes + 1] > self.entry_offsets[nodes])

    def matches(self, source: Sentences) -> tuple[Ints, Ints, Ints]:
        """Each entry that fits somewhere: its start in `source.ids`, its source length and its number."""
        room, starts = room_after(source.offsets), np.arange(len(source.ids))
        nodes, found = np.zeros_like(starts), [np.zeros((3, 0), np.int64)]
        while len(starts):
            length = len(found)
            nodes = children(self.keys, nodes, source.ids[starts + (length - 1)])
            found.append(np.stack([starts, np.full_like(starts, length), nodes])[:, nodes > 0])
            going = (nodes > 0) & (room[starts] > length)
            starts, nodes = starts[going], nodes[going]
        starts, lengths, nodes = np.concatenate(found, axis=1)
        entries, offsets = take_groups(self.entry_offsets, nodes)
        return np.repeat(starts, np.diff(offsets)), np.repeat(lengths, np.diff(offsets)), entries

    def targets(self, entries: Ints, source_lengths: Ints) -> tuple[Sentences, Ints, Ints]:
        """The entries' words; offsets for each word's links; and the links, as positions in the source phrase."""
        offsets = offsets_of(lengths := self.target_length[entries])
        places = np.arange(offsets[-1]) + np.repeat(self.target_start[entries] - offsets[:-1], lengths)
        items, link_offsets = take_groups(self.link_offsets, places)
        sizes = np.diff(link_offsets[offsets])
        links = self.links[items] - np.repeat(self.source_start[entries], sizes)
        # A last-resort entry borrows a word that is linked elsewhere.
        links = np.clip(links, 0, np.repeat(source_lengths - 1, sizes))
        return Sentences(self.words[places], offsets), link_offsets, links
