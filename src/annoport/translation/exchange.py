"""Our language model and phrase table, to and from the forms that other tools use."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from ..formats.arpa import Ngrams, Order
from ..formats.phrase_table import PhrasePair
from ..runtime import InputError
from ..runtime.arrays import Ints, offsets_of
from ..runtime.errors import excerpt
from .language_model import LanguageModel
from .options import USUAL_ORIENTATIONS
from .table import PROBABILITIES, RARITY, PhraseTable, best_entries
from .text import RESERVED, UNSEEN, Vocabulary
from .trie import children, key_of, number_phrases, spelled_out

_LN_10 = math.log(10)
_UNKNOWN_WORD = -7.0  # The log10 probability, for a file that gives none.
_LEAST_PROBABILITY = 1e-30
_CHUNK = 2**16


def to_ngrams(model: LanguageModel, vocabulary: Vocabulary) -> Ngrams:
    keys, probabilities, backoffs = model.contents()
    levels = spelled_out(keys)
    cuts = offsets_of(list(map(len, levels)))[1:-1]
    numbers = (np.split(values.astype(np.float64) / _LN_10, cuts) for values in (probabilities, backoffs))
    return Ngrams(vocabulary.words, list(map(Order, levels, *numbers)))


def from_ngrams(given: Ngrams, vocabulary: Vocabulary) -> LanguageModel:
    """`vocabulary` must hold the file's words. Its others are scored as unknown words."""
    ids = np.array([vocabulary.index[word] for word in (*RESERVED, *given.vocabulary[len(RESERVED) :])], np.int32)
    words = ids[given.orders[0].words[:, 0]]
    unknown = np.append(given.orders[0].probabilities[words == UNSEEN], _UNKNOWN_WORD)[0]
    probabilities, backoffs = np.full(len(vocabulary) + 1, unknown), np.zeros(len(vocabulary) + 1)
    probabilities[words + 1], backoffs[words + 1] = given.orders[0][1:]
    keys, suffixes = np.arange(len(vocabulary)), np.zeros(len(vocabulary) + 1, np.int64)
    for order in given.orders[1:]:
        words = ids[order.words]
        parents = _nodes(keys, words[:, :-1])
        if not parents.all():
            ngram = " ".join(given.vocabulary[word].strip() for word in order.words[parents.argmin()])
            raise InputError(given.name, f"has {excerpt(ngram)} but not the n-gram that it extends")
        own, first = np.unique(key_of(parents, words[:, -1]), return_index=True)
        longest = np.zeros(len(own), np.int64)
        for start in range(1, words.shape[1]):  # A pruned model can lack an n-gram's longest suffix.
            longest[longest == 0] = _nodes(keys, words[first[longest == 0], start:])
        keys, suffixes = np.append(keys, own), np.append(suffixes, longest)
        probabilities = np.append(probabilities, order.probabilities[first])
        backoffs = np.append(backoffs, order.backoffs[first])
    return LanguageModel.of(keys, suffixes, probabilities * _LN_10, backoffs * _LN_10)


def _nodes(keys: Ints, ngrams: Ints) -> Ints:
    nodes = ngrams[:, 0] + 1
    for column in ngrams.T[1:]:
        nodes = children(keys, nodes, column) * (nodes > 0)
    return nodes


def to_phrase_pairs(table: PhraseTable, source: Vocabulary, target: Vocabulary) -> Iterator[PhrasePair]:
    ours, theirs = np.array(source.words, object), np.array(target.words, object)
    node = 1
    for level in spelled_out(table.keys):
        for phrases in np.array_split(level, len(level) // _CHUNK + 1):
            bounds = table.entry_offsets[node : (node := node + len(phrases)) + 1]
            entries = np.arange(bounds[0], bounds[-1])
            targets, link_offsets, links = table.targets(entries, np.full(len(entries), level.shape[1]))
            words, cuts, units = theirs[targets.ids].tolist(), link_offsets.tolist(), links.tolist()
            scores = table.scores[entries].astype(np.float64)
            for phrase, (first, last), probabilities, rarity in zip(
                np.repeat(ours[phrases], np.diff(bounds), axis=0).tolist(),
                pairwise(targets.offsets.tolist()),
                np.exp(scores[:, PROBABILITIES]).tolist(),
                scores[:, RARITY].tolist(),
                strict=True,
            ):
                cells = {
                    (unit, word - first) for word in range(first, last) for unit in units[cuts[word] : cuts[word + 1]]
                }
                yield PhrasePair(
                    phrase, words[first:last], probabilities, sorted(cells), 1 / rarity if rarity else None
                )


def split_sources(pairs: Sequence[PhrasePair], split: Callable[[str], list[str]]) -> list[PhrasePair]:
    """The pairs with their source words in units, each linked as its word was."""
    units = {word: split(word) for word in {word for pair in pairs for word in pair.source}}
    result = []
    for pair in pairs:
        word_of = [place for place, word in enumerate(pair.source) for _ in units[word]]
        links = pair.links
        if len(word_of) > len(pair.source):
            links = [(unit, j) for i, j in pair.links for unit, place in enumerate(word_of) if place == i]
        result.append(pair._replace(source=[unit for word in pair.source for unit in units[word]], links=links))
    return result


def from_phrase_pairs(pairs: Sequence[PhrasePair], source: Vocabulary, target: Vocabulary) -> PhraseTable:
    """The vocabularies must hold the pairs' words. A Moses table has no orientations, so all get the usual ones."""
    sources, targets, probabilities, links, seen = zip(*pairs, strict=True)
    ours, theirs = (
        np.fromiter(map(vocabulary.index.__getitem__, chain.from_iterable(phrases)), np.int32)
        for vocabulary, phrases in ((source, sources), (target, targets))
    )
    lengths = np.array([list(map(len, sources)), list(map(len, targets))])
    keys, nodes = number_phrases(ours, offsets_of(lengths[0])[:-1], lengths[0])
    starts = offsets_of(lengths[1])[:-1]
    cells = np.array(list(chain.from_iterable(links)), np.int32).reshape(-1, 2)
    linked = np.repeat(starts, list(map(len, links))) + cells[:, 1]
    unlinked = [
        [
            len(phrase) - len({cell[side] for cell in own}) if own else 0
            for phrase, own in zip(phrases, links, strict=True)
        ]
        for side, phrases in enumerate((sources, targets))
    ]
    rarity = [1 / max(count, 1) if count else 0 for count in seen]
    scores = np.column_stack([np.log(np.maximum(probabilities, _LEAST_PROBABILITY)), rarity, *unlinked])
    kept = best_entries(nodes, scores)
    return PhraseTable(
        keys,
        offsets_of(np.bincount(nodes[kept], minlength=len(keys) + 1)).astype(np.int32),
        starts[kept].astype(np.int32),
        lengths[1, kept].astype(np.uint8),
        np.zeros(len(kept), np.int32),
        scores[kept].astype(np.float16),
        np.tile(USUAL_ORIENTATIONS.astype(np.float16), (len(kept), 1)),
        theirs,
        offsets_of(np.bincount(linked, minlength=len(theirs))).astype(np.int32),
        cells[np.lexsort((cells[:, 0], linked)), 0],
    )
