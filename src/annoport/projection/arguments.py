"""Evidence on verbs' arguments (Spreyer et al. 2008). The verbs are found through the links, so no tagger is needed."""

from collections.abc import Collection, Sequence

import numpy as np

from ..corpus import Column
from ..corpus.arguments import Pairs, PairVotes, argument_pairs
from ..corpus.evidence import best_options, vote_matrix
from ..corpus.witness import Counterparts
from ..runtime.arrays import group_sums
from .source import Source

_LEAST_VOTE = 0.02
_LINKED = 0.3
# A word whose counterpart is no verb may still be one, so it says little about what its arguments are not.
_NOT_A_VERB = 0.3


def argument_votes(source: Source, relations: Collection[str]) -> PairVotes:
    """A pair's vote is the product of its two words' links."""
    corpus, target, links = source.corpus, source.text.target, source.matrix_of(source.carrying)
    own = argument_pairs(corpus, relations)
    pairs, names = np.arange(len(own.word)), own.label.values()
    weights, shape = np.nan_to_num(own.confidence, nan=1), (corpus.word_count,) * 2
    found = []
    for name in names:
        chosen = pairs[own.label.isin(name)]
        found.append(
            (links @ vote_matrix(own.verb[chosen], own.word[chosen], weights[chosen], shape) @ links.T).tocoo()
        )
    verbs, words = (np.concatenate([pairs[:0], *(part.coords[side] for part in found)]) for side in (0, 1))
    labels = Column.of_labels(np.repeat(np.arange(len(names)), [part.nnz for part in found]), names)
    carried = Pairs(verbs, words, labels, np.concatenate([weights[:0], *(part.data for part in found)]))
    possible = (verbs != words) & (target.sentence_of_word[verbs] == target.sentence_of_word[words])

    is_verb = corpus.upos.isin("VERB")
    is_verb[own.verb] = True
    analysed = (group_sums(is_verb | (corpus.head >= 0), corpus.sentence_offsets) > 0)[corpus.sentence_of_word]
    reach = (np.minimum(links @ (analysed * weight), 1) for weight in (np.where(is_verb, 1, _NOT_A_VERB), 1.0))
    return PairVotes(carried.take(possible & (carried.confidence > _LEAST_VOTE)), *reach)


def agreed_arguments(sources: Sequence[Source], relations: Collection[str], *, whole_sentences: bool) -> PairVotes:
    """The pairs that every source projects over hard links, for the verbs that all of them find.

    A word that only some sources give to such a verb is disputed. It, or its whole sentence, gets no vote.
    """
    target = sources[0].text.target
    voters = [argument_votes(source.hardened, relations) for source in sources]
    verbs = np.logical_and.reduce([voter.verb_weight > _NOT_A_VERB + 0.1 for voter in voters])
    pairs, voices = Pairs.concatenate([voter.pairs for voter in voters]).distinct()
    disputed = np.zeros(target.word_count, bool)
    disputed[pairs.word[(voices < len(sources)) & verbs[pairs.verb]]] = True
    if whole_sentences:
        disputed = (group_sums(disputed, target.sentence_offsets) > 0)[target.sentence_of_word]
    agreed = pairs.take((voices == len(sources)) & ~disputed[pairs.word])
    return PairVotes(agreed._replace(confidence=np.ones(len(agreed.word))), verbs * 1.0, ~disputed * 1.0)


def counterparts(source: Source) -> Counterparts:
    links = source.matrix_of(source.carrying)
    word, weight = best_options(links)
    word[weight < _LINKED] = -1
    firm = source.matrix >= _LINKED
    links_in = np.append(firm.sum(axis=0), 0)[word]
    mutual = np.append(best_options(links.T.tocsr())[0], -1)[word] == np.arange(len(word))
    return Counterparts(source.corpus, word, weight, firm.sum(axis=1), links_in, mutual)
