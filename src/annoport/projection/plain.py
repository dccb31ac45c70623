"""The papers' projections, which harden the links and learn nothing.

`direct` copies annotation across the links, and sends each word to its nearest linked ancestor (Hwa et al. 2005;
Ramasamy et al. 2014). `consensus` keeps only what every source projects alike (Spreyer et al. 2008).
"""

from collections.abc import Sequence
from functools import reduce
from operator import or_

import numpy as np

from ..corpus import NO_HEAD, Column, Corpus
from ..corpus.arguments import Pairs, with_arguments
from ..corpus.evidence import (
    Evidence,
    Matrix,
    best_options,
    head_options,
    heads_implied_by_relations,
    type_members,
    vote_matrix,
)
from ..corpus.layers import ARGUMENTS, ENTITIES, fill
from ..corpus.spans import spans_of, tags_of
from ..learning.trees.graph import best_tree, graph_of
from ..runtime.arrays import Floats, Ints, group_sums
from .arguments import agreed_arguments, argument_votes
from .entities import entity_evidence
from .rules import Rules
from .source import Source

# Votes that all sources agree on are still a draft, so they are marked below 1.
_MOST_CONFIDENCE = 0.9


def project_plainly(
    sources: Sequence[Source], target: Corpus, layers: Sequence[str], rules: Rules, *, consensus: bool
) -> Corpus:
    sources = [source.hardened for source in sources]
    for layer in layers:
        able = [source for source in sources if source.has(layer)]
        if layer == "head":
            votes = sum(_head_votes(source, target, to_ancestors=not consensus) for source in able) / len(able)
            heads, share = _agreed_heads(votes, target) if consensus else _spanning_heads(votes, target)
            target = fill(target, layer, heads, share * _MOST_CONFIDENCE)
            continue
        if layer == ARGUMENTS:
            pairs, share = _argument_pairs(able, rules, consensus)
            target = with_arguments(target, pairs, share * _MOST_CONFIDENCE)
            continue
        evidence = reduce(or_, (_label_votes(source, target, layer) for source in able))
        votes, labels = evidence.pooled() / len(able), evidence.labels or ()
        chosen, share = best_options(votes)
        if consensus:
            chosen[share < 0.999] = -1
        elif layer == "upos":
            chosen = np.where(chosen < 0, _usual_options(votes, target), chosen)
        values = Column.of_labels(chosen, labels)
        if layer == "deprel":
            values = _fitting_relations(values, target, consensus)
        elif layer == ENTITIES:
            whole = tags_of(spans_of(values, target.sentence_offsets), len(values))
            values = whole.where(values.known | (not consensus), values)
        target = fill(target, layer, values, np.where(chosen < 0, np.nan if consensus else 0, share * _MOST_CONFIDENCE))
    return target


def _argument_pairs(sources: Sequence[Source], rules: Rules, consensus: bool) -> tuple[Pairs, Floats]:
    """The pairs that all sources project, or else any of them, and each word's share of the votes."""
    if consensus:
        agreed = agreed_arguments(sources, rules.relations, whole_sentences=rules.consensus == "sentence")
        return agreed.pairs, agreed.word_weight
    voters = [argument_votes(source, rules.relations) for source in sources]
    pairs, voices = Pairs.concatenate([voter.pairs for voter in voters]).distinct()
    shares = np.ones(len(voters[0].word_weight))
    np.minimum.at(shares, pairs.word, voices / len(sources))
    return pairs, shares


def _label_votes(source: Source, target: Corpus, layer: str) -> Evidence:
    evidence = entity_evidence(source, target) if layer == ENTITIES else source.carry(layer)
    return Evidence.soft(evidence.labels, source.name, evidence.sources[source.name].sign())


def _usual_options(votes: Matrix, target: Corpus) -> Ints:
    """The option that each word's type usually gets, or failing that the commonest of all."""
    types, members = type_members(target)
    usual = best_options(members @ votes)[0][types]
    return np.where(usual < 0, votes.sum(axis=0).argmax(), usual)


def _head_votes(source: Source, target: Corpus, *, to_ancestors: bool) -> Matrix:
    words, targets = source.ends
    place = np.full(source.corpus.word_count + 1, -1)
    place[words] = targets
    heads, top = np.append(source.heads, -1), words.copy()
    for _ in range(50 if to_ancestors else 0):
        top = np.where((heads[top] >= 0) & (place[heads[top]] < 0), heads[top], top)
    found, rooted = place[heads[top]], source.corpus.head[top] == 0
    voted = rooted | (
        (found >= 0) & (found != targets) & (target.sentence_of_word[found] == target.sentence_of_word[targets])
    )
    ids = np.where(rooted, 0, target.ids[found])
    return vote_matrix(targets[voted], ids[voted], 1, (target.word_count, head_options(target)))


def _agreed_heads(votes: Matrix, target: Corpus) -> tuple[Ints, Floats]:
    heads, share = best_options(votes)
    heads[share < 0.999] = NO_HEAD

    def in_sentence(marks: Floats) -> Floats:
        return group_sums(marks, target.sentence_offsets)[target.sentence_of_word]

    # Two roots cannot both be right, and nothing can be added safely to heads that disagree with those given.
    heads[(heads == 0) & (in_sentence(heads == 0) > 1)] = NO_HEAD
    clash = np.where(
        target.head == NO_HEAD, target.deprel.known & (target.deprel.isin("root") != (heads == 0)), target.head != heads
    )
    heads[in_sentence(clash) > 0] = NO_HEAD
    return heads, share


def _spanning_heads(votes: Matrix, target: Corpus) -> tuple[Ints, Floats]:
    """The tree with the most votes. A word with none hangs from the next word, or else the one before."""
    words, ids = np.arange(target.word_count), target.ids
    last = np.append(ids[1:] == 1, True)
    weak = [(words[~last], ids[~last] + 1, 2e-3), (words, ids - 1, 1e-3), (words, np.zeros_like(ids), 1e-4)]
    given, free = np.flatnonzero(target.head != NO_HEAD), np.flatnonzero(target.head <= 0)
    # With arcs between the words that have no given head, some tree always keeps the heads that are given.
    beside = target.sentence_of_word[free[1:]] == target.sentence_of_word[free[:-1]]
    earlier, later = free[:-1][beside], free[1:][beside]
    weak += [(earlier, ids[later], 1e-5), (later, ids[earlier], 1e-5)]
    scores = votes + sum(vote_matrix(*arcs, votes.shape) for arcs in [*weak, (given, target.head[given], 1e4)])
    scores += heads_implied_by_relations(target).certain * 100
    heads = np.empty(len(words), np.int32)
    for start, stop in zip(target.sentence_offsets[:-1].tolist(), target.sentence_offsets[1:].tolist(), strict=True):
        arcs = slice(scores.indptr[start], scores.indptr[stop])
        offsets = np.append(0, scores.indptr[start : stop + 1] - arcs.start).astype(np.int64)
        graph = graph_of(scores.indices[arcs].astype(np.int64), offsets)
        heads[start:stop] = graph.heads[best_tree(graph, scores.data[arcs].astype(np.float64))]
    return heads, votes[words, heads]


def _fitting_relations(relations: Column, target: Corpus, consensus: bool) -> Column:
    """`root` goes with the root alone, and a relation needs a head."""
    other = np.where(target.head == 0, 0, np.where(consensus | (target.head == NO_HEAD), -1, 1))
    fits = (target.head > 0) & relations.known & ~relations.isin("root")
    return relations.where(fits, Column.of_labels(other, ["root", "dep"]))
