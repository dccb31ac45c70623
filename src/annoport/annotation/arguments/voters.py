"""What a corpus itself, and the parser that annotated it, say about its arguments."""

from collections.abc import Collection

import numpy as np

from ...corpus import UNKNOWN, Column, Corpus
from ...corpus.arguments import Pairs, PairVotes, relation_label, stated_pairs, tree_pairs
from ...corpus.layers import ARGUMENTS, certain, given
from ...runtime.arrays import Floats
from ..draft import Belief, Draft

_LEAST_VOTE = 0.01
_PREDICATES = ("ADJ", "NOUN", "NUM", "PRON", "PROPN")
_MAIN_VERB = 0.3  # How often an auxiliary that seems to have arguments is a main verb after all.
# The relation was chosen for the word's best head. Under its runner-up, it is this likely to be any argument instead.
_OTHER_RELATION = 0.3


def own_votes(corpus: Corpus, relations: Collection[str]) -> PairVotes:
    """The arguments that a corpus states, and those that follow from the certain parts of its trees."""
    stated, heads = given(corpus, ARGUMENTS), corpus.head_words()
    core = corpus.deprel.map(lambda relation: relation_label(relation, relations)).known
    implied = ~stated & certain(corpus, "deprel") & (~core | (certain(corpus, "head") & certain(corpus, "upos")[heads]))
    from_trees = tree_pairs(corpus, relations)
    pairs, _ = Pairs.concatenate([stated_pairs(corpus), from_trees.take(implied[from_trees.word])]).distinct()
    return PairVotes.of_words(pairs, (stated | implied).astype(np.float32))


def parser_votes(draft: Draft, relations: Collection[str]) -> PairVotes:
    """The probability of each arc, times that of its relation, times that of its head being a verb."""
    corpus, beliefs = draft.corpus, draft.beliefs or {}
    heads, chances = beliefs.get("head", Belief(corpus.head[:, None], np.ones((corpus.word_count, 1))))

    def chance(layer: str, labels: Collection[str]) -> Floats:
        if layer not in beliefs:
            return getattr(corpus, layer).isin(*labels).astype(np.float32)
        options, probabilities = beliefs[layer]
        return np.maximum(probabilities[:, np.isin(options, list(labels))], 0).sum(axis=1, dtype=np.float32)

    # Given that a word has an argument, it is likelier to be a verb than its tagger thought.
    verbal, auxiliary, predicate = (chance("upos", tags) for tags in (["VERB"], ["AUX"], _PREDICATES))
    rest = np.maximum(1 - verbal - auxiliary - predicate, 0)
    verbal = verbal + _MAIN_VERB * auxiliary
    is_verb, words = verbal / (verbal + 0.3 * predicate + 0.05 * rest + 1e-6), np.arange(corpus.word_count)
    all_relations = {*corpus.deprel.values(), *(beliefs["deprel"].options if "deprel" in beliefs else ())}
    by_label = {
        label: chance("deprel", [name for name in all_relations if relation_label(name, relations) == label])
        for label in relations
    }
    parts = []
    for rank in range(chances.shape[1]):
        ids = np.asarray(heads)[:, rank]
        verbs = np.where(ids > 0, words - corpus.ids + ids, -1)
        attached, other = chances[:, rank] * is_verb[verbs] * (ids > 0), _OTHER_RELATION * rank
        for label, share in [*((label, own * (1 - other)) for label, own in by_label.items()), (UNKNOWN, other)]:
            votes = (attached * share).astype(np.float32)
            voted = np.flatnonzero(votes > _LEAST_VOTE)
            parts.append(Pairs(verbs[voted], voted, Column.of_labels(voted * 0, [label]), votes[voted]))
    everywhere = np.ones(corpus.word_count, np.float32)
    return PairVotes(Pairs.concatenate(parts), everywhere, everywhere)
