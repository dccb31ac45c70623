"""A corpus as Grew sees it: each sentence is an anchor node and then its words, with features and edges."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ..corpus import UNKNOWN, Column, Corpus
from ..corpus.column import composed
from ..corpus.frame import item_value
from ..corpus.layers import COLUMN_LAYERS, given
from ..runtime.arrays import Bools, Ints, offsets_of, owners

UNDEFINED = "__undefined__"
ANCHOR_FORM = "__0__"
_KEPT_FEATURES = 24


class Values(NamedTuple):
    """A code for each node or sentence, into distinct strings with composed accents. Code 0 is undefined."""

    codes: Ints
    table: Sequence[str]

    @classmethod
    def of(cls, codes: Ints, strings: Sequence[str | None]) -> "Values":
        """Code `n` stands for `strings[n]`. These may repeat, and None is undefined."""
        index: dict[str | None, int] = {None: 0}
        recoded = [index.setdefault(string and composed(string), len(index)) for string in strings]
        return cls(np.array(recoded, np.int32)[codes], [UNDEFINED if string is None else string for string in index])

    def otherwise(self, other: "Values") -> "Values":
        """These values where they are defined, and the other's elsewhere."""
        if len(self.table) == 1 or len(other.table) == 1:
            return other if len(self.table) == 1 else self
        codes = np.where(self.codes, self.codes, other.codes + len(self.table))
        return Values.of(codes, [None, *self.table[1:], None, *other.table[1:]])


class Neighbours(NamedTuple):
    """Node `n` has `nodes[offsets[n]:offsets[n + 1]]`, in rising order."""

    offsets: Ints
    nodes: Ints
    pairs: Ints  # Sorted, each as one number.

    @classmethod
    def of(cls, starts: Ints, ends: Ints, count: int) -> "Neighbours":
        pairs = np.sort(starts << 32 | ends)
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        return cls(offsets_of(np.bincount(pairs >> 32, minlength=count)), pairs & (2**32 - 1), pairs)

    def joins(self, starts: Ints, ends: Ints) -> Bools:
        asked = starts << 32 | ends
        return np.searchsorted(self.pairs, asked, "right") > np.searchsorted(self.pairs, asked)


class Graph:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.offsets = corpus.sentence_offsets + np.arange(len(corpus) + 1)  # In nodes; each is an anchor.
        self.size = int(self.offsets[-1])
        self.longest = int(np.diff(corpus.sentence_offsets).max(initial=0))
        self.sentence = owners(self.offsets)
        self.node_of_word = np.arange(corpus.word_count) + corpus.sentence_of_word + 1
        head = self._per_node(corpus.head, -1)
        self.head = np.where(head < 0, -1, self.offsets[self.sentence] + head)
        self.feature = lru_cache(_KEPT_FEATURES)(self._feature)
        self.label = lru_cache(4)(self._label)
        self.meta = lru_cache(_KEPT_FEATURES)(self._meta)

    @cached_property
    def dependents(self) -> Neighbours:
        attached = np.flatnonzero(self.head >= 0)
        return Neighbours.of(self.head[attached], attached, self.size)

    def shape(self, name: str) -> Bools:
        """The sentences that are a `tree`, a `forest`, `cyclic` or `projective`."""
        if name == "projective":
            return ~self._having(np.flatnonzero(self.crossed))
        if name == "tree":
            return ~self._cyclic & ~self._having(self.node_of_word[self.corpus.head < 0])
        return self._cyclic if name == "cyclic" else ~self._cyclic

    @cached_property
    def _cyclic(self) -> Bools:
        above = np.append(self.head, -1)  # So that -1 leads to itself.
        for _ in range((self.longest + 1).bit_length()):
            above = above[above]
        return self._having(np.flatnonzero(above >= 0))

    @cached_property
    def crossed(self) -> Bools:
        """The nodes whose edge is crossed: some edge from a node under it reaches past one of its ends."""
        nodes = np.flatnonzero((self.head >= 0) & (np.abs(self.head - np.arange(self.size)) > 1))
        left, right = np.minimum(nodes, self.head[nodes]), np.maximum(nodes, self.head[nodes])
        rightmost, leftmost = np.arange(self.size), np.arange(self.size)
        np.maximum.at(rightmost, left, right)
        np.minimum.at(leftmost, right, left)
        under, crossed = np.column_stack([left + 1, right]).ravel(), np.zeros(self.size, bool)
        crossed[nodes] = np.maximum.reduceat(rightmost, under)[::2] > right
        crossed[nodes] |= np.minimum.reduceat(leftmost, under)[::2] < left
        return crossed

    def _having(self, nodes: Ints) -> Bools:
        return np.bincount(self.sentence[nodes], minlength=len(self.corpus)) > 0

    def _per_node(self, per_word: Ints, anchor: int) -> Ints:
        values = np.full(self.size, anchor, np.int32)
        values[self.node_of_word] = per_word
        return values

    def _values(self, column: Column, read: Callable[[str], str] = str) -> Values:
        strings = (None if value == UNKNOWN else value for value in map(read, column.table))
        return Values.of(self._per_node(column.codes, 0), list(strings))

    def _feature(self, name: str, as_number: bool = False) -> Values:
        corpus = self.corpus
        if name == "__id__":
            positions = np.arange(self.size) - self.offsets[self.sentence]
            return Values.of(positions, [str(position) for position in range(self.longest + 1)])
        if name == "form":
            return Values.of(self._per_node(corpus.form.codes, -1), [*corpus.form.table, ANCHOR_FORM])
        if name in ("lemma", "upos", "xpos"):
            return self._values(getattr(corpus, name))
        if as_number and name.endswith("Conf"):
            return self.feature(name).otherwise(self._certain(name.removesuffix("Conf")))
        base, _, layer = name.removeprefix("__MISC__").partition("__")
        item = f"{base}[{layer}]" if base and layer else name.removeprefix("__MISC__")
        values = self._values(corpus.attribute(item))
        if not name.startswith("__MISC__"):
            values = self._values(corpus.feats, lambda feats: item_value(feats, item)).otherwise(values)
        return values.otherwise(self._written(name == "textform")) if name in ("textform", "wordform") else values

    def _certain(self, layer: str) -> Values:
        """A value that has no mark is certain."""
        known = given(self.corpus, layer.lower() if layer.lower() in COLUMN_LAYERS else layer)
        return Values.of(self._per_node(known, 0), [None, "1.00"])

    def _written(self, as_tokens: bool) -> Values:
        """The words' forms; `as_tokens`, a multiword token is spelled by its first word, and the others are `_`."""
        codes, strings = self._per_node(self.corpus.form.codes, -1), list(self.corpus.form.table)
        for anchor, frame in zip(self.offsets.tolist(), self.corpus.frames if as_tokens else (), strict=False):
            for token in frame.multiwords:
                codes[anchor + token.first : anchor + token.last + 1] = [
                    len(strings),
                    *[0] * (token.last - token.first),
                ]
                strings.append(token.form)
        return Values.of(codes, [*strings, None])

    def _label(self, part: str) -> Values:
        codes = np.where(self.head < 0, -1, self._per_node(self.corpus.deprel.codes, 0))
        return Values.of(codes, [*(_label_parts(label).get(part) for label in self.corpus.deprel.table), None])

    def _meta(self, name: str) -> Values:
        return Values.of(np.arange(len(self.corpus)), [frame.comment(name) for frame in self.corpus.frames])


def _label_parts(label: str) -> dict[str, str]:
    surface, _, deep = label.partition("@")
    parts = {str(number): part for number, part in enumerate(surface.split(":"), 1)}
    return parts | {"label": label} | ({"deep": deep} if deep else {})
