"""Rewriting a treebank in other word orders, so that a parser learns structure from it and not just one order.

The idea is that of Wang and Eisner's synthetic languages (2016). Here the orders are drawn, not learned from treebanks.
"""

import numpy as np

from ..corpus import Corpus
from ..corpus.universal import base_relation
from ..runtime.arrays import Ints, group_sums, offsets_of

# Relations that move together, and their chance of following the head in a head-initial and in a head-final language.
_GROUPS = {
    ("case",): (0.0, 1.0),
    ("mark",): (0.0, 0.7),
    ("aux", "cop"): (0.1, 0.9),
    ("obj", "iobj", "xcomp", "obl"): (0.85, 0.05),
    ("ccomp", "advcl"): (0.9, 0.2),
    ("nmod", "compound"): (0.85, 0.05),
    ("acl",): (0.9, 0.2),
    ("amod",): (0.5, 0.1),
    ("det", "nummod"): (0.15, 0.1),
    ("nsubj", "csubj"): (0.2, 0.0),
    ("advmod",): (0.3, 0.0),
}
_HEAD_FINAL = 0.4  # The share of the languages.
_GROUP_KEPT = 0.3  # The chance that a head-initial language leaves a group where the treebank has it.
# Whichever their side, these stay at the edge of a phrase, and the latter outermost.
_OUTER, _OUTERMOST = ("case", "mark", "nsubj"), ("appos", "cc", "conj", "parataxis", "punct")


def reordered(corpus: Corpus, languages: Ints, random: np.random.Generator) -> Corpus:
    """Give each sentence the word order of its made-up language. Those of language 0, and partial trees, stay."""
    relations, count = corpus.deprel.map(base_relation), languages.max() + 1
    languages = (languages * (group_sums(corpus.head < 0, corpus.sentence_offsets) == 0))[corpus.sentence_of_word]
    head_final = random.random(count) < _HEAD_FINAL
    place = corpus.ids.astype(np.int64) - corpus.head
    for group, chances in _GROUPS.items():
        side = np.where(random.random(count) < np.take(chances, head_final), 1, -1)
        moved = head_final | (random.random(count) > _GROUP_KEPT)
        place = np.where(relations.isin(*group) & moved[languages], np.abs(place) * side[languages], place)
    place *= np.select([relations.isin(*_OUTER), relations.isin(*_OUTERMOST)], [10**4, 10**8], 1)

    position = np.where(languages > 0, _positions(corpus.head_words(), place), corpus.ids)
    order = np.lexsort((position, corpus.sentence_of_word))
    heads = np.where(corpus.head > 0, corpus.ids[np.argsort(order)][corpus.head_words()], corpus.head)
    return Corpus.of_forms(
        corpus.form.take(order),
        corpus.sentence_offsets,
        head=heads[order].astype(np.int32),
        attributes={name: column.take(order) for name, column in corpus.attributes.items()},
        name=corpus.name,
        **{name: getattr(corpus, name).take(order) for name in ("upos", "deprel", "misc")},
    )


def _positions(head: Ints, place: Ints) -> Ints:
    """Each word's position in its sentence, when the phrases under every head stand in the order of their `place`."""
    count, attached = len(head), np.flatnonzero(head >= 0)
    sizes, ancestors = np.ones(count, np.int64), head[attached]
    while len(ancestors):
        sizes += np.bincount(ancestors, minlength=count)
        ancestors = head[ancestors][head[ancestors] >= 0]
    # The parts of a phrase are its head, at place 0, and its dependents' phrases.
    phrase, widths = np.append(np.arange(count), head[attached]), np.append(np.ones(count, np.int64), sizes[attached])
    order = np.lexsort((np.append(np.zeros(count), place[attached]), phrase))
    starts = np.empty(len(order), np.int64)
    starts[order] = offsets_of(widths[order])[:-1] - offsets_of(sizes)[phrase[order]]
    phrase_starts = np.zeros(count, np.int64)
    phrase_starts[attached] = starts[count:]
    position, words, ancestors = starts[:count], np.arange(count), np.arange(count)
    while len(words):
        position[words] += phrase_starts[ancestors]
        words, ancestors = words[head[ancestors] >= 0], head[ancestors][head[ancestors] >= 0]
    return position
