"""The odds that two words are linked, apart from where they stand.

Every count leaves out the word's own links, or a rare word would keep whatever it was first linked to.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...corpus.evidence import Matrix, vote_matrix
from ...runtime import Runtime
from ...runtime.arrays import Floats, Ints
from ...runtime.kernels import inner_kernel
from ..source import Source
from .articles import Plausibility

_SMOOTHING = 3
_ASSOCIATION_WEIGHT = 0.15
_LEXICAL_POWER = 0.75
_FIT_POWER = 0.8
_LINKING_POWER = 1.3
_LINK_RATES = 0.02, 0.8
_MARK_TO_WORD = 0.002
_SHARD_WORDS = 8192


class LinkArrays(NamedTuple):
    offsets: Ints
    source: Ints
    target: Ints
    weight: Floats


class Association(NamedTuple):
    """How often source and target types were linked, as sorted sparse rows."""

    source_types: Ints
    target_types: Ints
    source_totals: Floats  # For each word.
    target_totals: Floats
    row_offsets: Ints
    columns: Ints
    counts: Floats


class Givens(NamedTuple):
    """What does not change while the links are estimated."""

    tags: Ints  # Of the source's words.
    source_marks: Ints  # Whether each word is punctuation.
    target_marks: Ints
    articles: Plausibility
    boosts: LinkArrays  # What the first aligner adds to the odds, as a factor less 1.


class Beliefs(NamedTuple):
    words: Association
    stems: Association
    source_odds: Floats  # Of each word being linked at all.
    target_odds: Floats
    source_novelty: Floats  # How apt each word is to link to a type that it has not met elsewhere.
    target_novelty: Floats
    fit: Floats  # [target words, source tags]: how much likelier a link is than by chance.
    links: LinkArrays  # The latest.


def estimate_beliefs(
    source: Source, words: Sequence[Ints], stems: Sequence[Ints], descriptions: Sequence[Ints], runtime: Runtime
) -> Beliefs:
    """`words` and `stems` are the type numbers of the source's words, and of the target's."""
    links, ends = source.links, source.ends
    masses = [np.bincount(end, links.weight, len(types)) for end, types in zip(ends, words, strict=True)]
    by_word, by_stem = (type_counts(source, types) for types in (words, stems))
    met = np.maximum(by_stem[stems[0][ends[0]], stems[1][ends[1]]] - links.weight, 0)
    novel = links.weight / (1 + 4 * met**2)

    rates, novelty = [], []
    for end, types, mass, group in zip(ends, stems, masses, (source.corpus.upos.codes, descriptions[0]), strict=True):
        linked = np.minimum(mass, 1)
        usual = ((np.bincount(group, linked) + 1) / (np.bincount(group) + 2))[group]
        others = _elsewhere(types, linked)
        rates.append(
            np.clip((others + _SMOOTHING * usual) / (np.bincount(types)[types] - 1 + _SMOOTHING), *_LINK_RATES)
        )
        novelty.append((_elsewhere(types, np.bincount(end, novel, len(types))) + _SMOOTHING) / (others + _SMOOTHING))
    return Beliefs(
        words=_association(by_word, words, masses[0]),
        stems=_association(by_stem, stems, masses[0]),
        source_odds=(2 * (rates[0] / (1 - rates[0])) ** _LINKING_POWER).astype(np.float32),
        target_odds=((1 - rates[1]) ** -_LINKING_POWER).astype(np.float32),
        source_novelty=(novelty[0] * links.weight.sum() / novel.sum()).astype(np.float32),
        target_novelty=novelty[1].astype(np.float32),
        fit=_tag_fit(source, descriptions, runtime),
        links=LinkArrays(**vars(links)),
    )


def type_counts(source: Source, types: Sequence[Ints]) -> Matrix:
    """The weight of the links between each source type and target type."""
    words, targets = source.ends
    shape = types[0].max() + 1, types[1].max() + 1
    return vote_matrix(types[0][words], types[1][targets], source.links.weight, shape)


def _elsewhere(types: Ints, values: Floats) -> Floats:
    """For each word, the sum over the other words of its type."""
    return np.maximum(np.bincount(types, values)[types] - values, 0)


def _association(table: Matrix, types: Sequence[Ints], source_mass: Floats) -> Association:
    table.sort_indices()
    source_totals = (_elsewhere(types[0], source_mass) + _SMOOTHING).astype(np.float32)
    target_totals = (np.bincount(types[1])[types[1]] - 1 + _SMOOTHING).astype(np.float32)
    rows = table.indptr.astype(np.int64), table.indices.astype(np.int32), table.data
    return Association(types[0], types[1], source_totals, target_totals, *rows)


def _tag_fit(source: Source, descriptions: Sequence[Ints], runtime: Runtime) -> Floats:
    """Naive Bayes: which source tags go with target words of the same class, ending and so on."""
    words, targets = source.ends
    shape = len(descriptions[0]), len(source.corpus.upos.table)
    by_tag = vote_matrix(targets, source.corpus.upos.codes[words], source.links.weight, shape).toarray()
    overall = ((by_tag.sum(axis=0) + 1e-3) / by_tag.sum()).astype(np.float32)
    ones, steps = np.ones(len(by_tag), np.float32), np.arange(len(by_tag) + 1)
    by_kind = [sparse.csc_array((ones, kinds, steps)) @ by_tag for kinds in descriptions]

    def overwrite_with_fit(start: int) -> None:
        shard = slice(start, start + _SHARD_WORDS)
        fit = np.ones_like(by_tag[shard])
        for kinds, totals in zip(descriptions, by_kind, strict=True):
            others = np.maximum(totals.take(kinds[shard], axis=0) - by_tag[shard], 0)
            fit *= (others / overall + 5) / (others.sum(axis=1, keepdims=True) + 5)
        fit **= _FIT_POWER
        by_tag[shard] = fit / (fit @ overall)[:, None]

    list(runtime.map(overwrite_with_fit, range(0, len(by_tag), _SHARD_WORDS)))
    return by_tag


@inner_kernel
def _dense(links: LinkArrays, pair: int, shape: tuple[int, int]) -> Floats:
    matrix = np.zeros(shape, np.float32)
    for link in range(links.offsets[pair], links.offsets[pair + 1]):
        matrix[links.source[link], links.target[link]] = links.weight[link]
    return matrix


@inner_kernel
def _add_association(table: Association, start: int, target_start: int, own: Floats, ratios: Floats) -> None:
    """Add how much more often than by chance each pair of words is linked in other sentences."""
    source_types, target_types, source_totals, target_totals, row_offsets, columns, counts = table
    for i in range(own.shape[0]):
        row = source_types[start + i]
        scale = _ASSOCIATION_WEIGHT * len(target_types) / source_totals[start + i]
        for j in range(own.shape[1]):
            low, size, wanted = (
                row_offsets[row],
                row_offsets[row + 1] - row_offsets[row],
                target_types[target_start + j],
            )
            while size > 1:
                half = size >> 1
                low += half * (columns[np.uint64(low + half)] <= wanted)
                size -= half
            if size and columns[low] == wanted:
                elsewhere = max(counts[low] - own[i, j], 0)
                # A small count is mostly stray weight, so it is discounted.
                ratios[i, j] += scale * elsewhere**2 / (elsewhere + 0.3) / target_totals[target_start + j]


@inner_kernel
def link_odds(givens: Givens, beliefs: Beliefs, pair: int, bounds: Ints) -> Floats:
    """The odds [source words, target words] of the pair whose words are at `bounds`."""
    start, target_start, shape = bounds[0], bounds[2], (bounds[1] - bounds[0], bounds[3] - bounds[2])
    own, boosts, odds = (
        _dense(beliefs.links, pair, shape),
        _dense(givens.boosts, pair, shape),
        np.zeros(shape, np.float32),
    )
    _add_association(beliefs.words, start, target_start, own, odds)
    _add_association(beliefs.stems, start, target_start, own, odds)
    source_ranks, target_ranks, plausibility = givens.articles
    for i in range(shape[0]):
        for j in range(shape[1]):
            word, target = start + i, target_start + j
            fit = beliefs.fit[target, givens.tags[word]]
            novel = beliefs.source_novelty[word] * beliefs.target_novelty[target] * fit
            lexical = np.float32(odds[i, j] * min(fit, 1) + novel) ** np.float32(_LEXICAL_POWER)
            odds[i, j] = lexical * (1 + boosts[i, j]) * beliefs.source_odds[word] * beliefs.target_odds[target]
            odds[i, j] *= plausibility[source_ranks[word], target_ranks[target]]
            if givens.source_marks[word] != givens.target_marks[target]:
                odds[i, j] *= _MARK_TO_WORD
    return odds
