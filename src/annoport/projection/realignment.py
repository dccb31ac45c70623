"""Aligning again with the source's trees, which the first aligner knows nothing of. EM around `tree_matching`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from ..annotation.settings import K
from ..corpus import Column, Corpus, Links
from ..corpus.column import fold
from ..corpus.universal import base_relation
from ..runtime import Runtime, shard_ranges
from ..runtime.arrays import Floats, Ints, offsets_of
from ..segmentation.words import is_unspaced
from .cooccurrence import frequent_pairs
from .spelling import PUNCTUATION, character_kinds
from .source import Source
from .tree_matching import MAX_WORDS, Association, Beliefs, Pairs, match_pairs

_SOURCE_DISTANCES = [2, 3, 5, 9]
_MAGNITUDES = [1, 2, 3, 4, 5, 7, 9, 12, 16, 22, 30, 45]
_SHARD_WORDS = 20_000


def realigned(source: Source, descriptions: Sequence[Ints], runtime: Runtime) -> Source:
    """`descriptions` each sort the target's words into a few kinds, such as word classes or endings."""
    corpus, target, text = source.corpus, source.text.target, source.text
    bounds = np.column_stack(
        [
            side.segment_word_offsets[segments + end]
            for side, segments in ((corpus, text.source_segments), (target, text.target_segments))
            for end in (0, 1)
        ]
    )
    heads, depths = _forest(source.heads)
    relations = corpus.deprel.map(lambda r: r if r.endswith(("poss", "relcl")) else base_relation(r))
    index = np.arange(corpus.word_count)
    kinds = (relations.codes * 2 + (index > heads)) * 5 + np.digitize(np.abs(index - heads), _SOURCE_DISTANCES)
    first = source.links
    forms = [side.form.map(fold) for side in (corpus, target)]
    words = forms[0].codes, forms[1].codes
    stems = source.lexemes.map(_stem).codes, forms[1].map(_stem).codes
    *ranks, factors = frequent_pairs(text, *words)
    gated = np.zeros(len(factors), bool)
    gated[np.bincount(ranks[0], corpus.upos.isin(*K("gtags", "DET").split()), len(factors)) > np.bincount(ranks[0], minlength=len(factors)) / 2] = True
    factors[~gated] = 1
    marks = (character_kinds(side.form) == PUNCTUATION for side in (corpus, target))
    pairs = Pairs(bounds, heads, depths, kinds, corpus.upos.codes, *ranks, *marks, factors, first.offsets, first.source, first.target, first.weight)

    counts = _offset_counts(source, kinds, len(relations.table) * 10)
    for _ in range(K("it", 5)):
        offsets = _offset_probabilities(counts)
        beliefs = _beliefs(source, words, stems, descriptions, offsets)
        mirrored = offsets[:, ::-1].copy()
        found = list(
            runtime.map(
                lambda shard: match_pairs(pairs, beliefs, mirrored, *shard),
                shard_ranges(offsets_of(bounds[:, 3] - bounds[:, 2]), _SHARD_WORDS),
            )
        )
        cells, weights = (np.concatenate([part[k] for part in found]) for k in (0, 1))
        counts = sum(part[2] for part in found)
        links = Links(offsets_of(np.bincount(cells[:, 0], minlength=len(text))), cells[:, 1].copy(), cells[:, 2].copy(), weights)
        source = replace(source, links=links, first_links=first)
    return source


def _stem(word: str) -> str:
    return word[:1] if is_unspaced(word[0]) else word[: K("stem", 3)]


def _forest(heads: Ints) -> tuple[Ints, Ints]:
    """The heads and depths, with any word on or under a cycle made a root."""
    ancestor, depths = np.append(heads, -1), np.append(heads >= 0, 0).astype(np.int64)
    for _ in range(13):
        ancestor, depths = ancestor[ancestor], depths + depths[ancestor]
    looping = ancestor[:-1] >= 0
    return np.where(looping, -1, heads), np.where(looping, 0, depths[:-1])


def _offset_counts(source: Source, kinds: Ints, rows: int) -> Floats:
    words, targets = source.ends
    sure = source.links.weight > 0.4
    place = np.full(source.corpus.word_count + 1, -1)
    place[words[sure]] = targets[sure]
    both = np.flatnonzero((place[:-1] >= 0) & (place[source.heads] >= 0))
    counts = np.zeros((rows, 2 * MAX_WORDS + 1), np.float32)
    np.add.at(counts, (kinds[both], np.clip(place[both] - place[source.heads[both]], -MAX_WORDS, MAX_WORDS) + MAX_WORDS), 1)
    return counts


def _offset_probabilities(counts: Floats) -> Floats:
    """Smooth the counts: a side by the relation, a distance by the source's distance, and then both together."""
    offset = np.arange(-MAX_WORDS, MAX_WORDS + 1)
    magnitude = np.digitize(np.abs(offset), _MAGNITUDES) - 1
    bins = len(_MAGNITUDES)
    cell = np.where(offset > 0, bins, 0) + magnitude
    member = (cell[:, None] == np.arange(2 * bins)) & (offset != 0)[:, None]
    seen = (counts @ member).reshape(-1, 2, 5, 2, bins)  # Relation, source side and distance, target side and distance.

    def smoothed(counts: Floats, prior: Floats | float, axis: tuple[int, ...], weight: float) -> Floats:
        return (counts + weight * prior) / (counts.sum(axis=axis, keepdims=True) + weight)

    side = smoothed(seen.sum(axis=(0, 2, 4), keepdims=True), 0.5, (3,), 10)
    side = smoothed(seen.sum(axis=(2, 4), keepdims=True), side, (3,), 10)
    distance = smoothed(seen.sum(axis=(0, 1, 3), keepdims=True), 1 / bins, (4,), 20)
    distance = smoothed(seen.sum(axis=2, keepdims=True) * 0 + seen, distance, (4,), 20)
    joint = smoothed(seen.sum(axis=4, keepdims=True), side, (3,), 20) * distance
    spread = joint.reshape(len(counts), -1) @ (member / member.sum(axis=0)).T
    spread **= K("jump", 0.8)
    spread /= spread.sum(axis=1, keepdims=True)
    spread[:, MAX_WORDS] = K("same", 0.1)
    return spread.astype(np.float32)


def _beliefs(source: Source, words: tuple[Ints, Ints], stems: tuple[Ints, Ints], descriptions: Sequence[Ints], offsets: Floats) -> Beliefs:
    links, ends = source.links, source.ends
    masses = [np.bincount(end, links.weight, len(types)) for end, types in zip(ends, words, strict=True)]
    tables = [_association(types, ends, links.weight, masses) for types in (words, stems)]
    by_stem = sparse.csr_array((tables[1].counts, tables[1].columns, tables[1].row_offsets))
    met = by_stem[stems[0][ends[0]], stems[1][ends[1]]] - links.weight
    novel = links.weight / (1 + 4 * np.maximum(met, 0) ** 2)
    usual_novelty = novel.sum() / links.weight.sum()
    tags = source.corpus.upos.codes
    odds, novelty = [], []
    for end, types, mass, group in zip(ends, stems, masses, (tags, descriptions[0]), strict=True):
        mass = np.minimum(mass, 1)
        usual = ((np.bincount(group, mass) + 1) / (np.bincount(group) + 2))[group]
        rate = (np.bincount(types, mass)[types] - mass + 3 * usual) / (np.bincount(types)[types] + 2)
        rate = np.clip(rate, 0.02, K("maxrate", 0.8))
        odds.append(((rate if not odds else 1) / (1 - rate)) ** K("oddp", 1.3))
        own = np.bincount(end, novel, len(types))
        novelty.append((np.bincount(types, own)[types] - own + K("na", 3)) / (np.bincount(types, mass)[types] - mass + K("na", 3)))

    by_tag = np.zeros((len(words[1]), len(source.corpus.upos.table)), np.float32)
    np.add.at(by_tag, (ends[1], tags[ends[0]]), links.weight)
    overall = (by_tag.sum(axis=0) + 1e-3) / by_tag.sum()
    fit = np.ones_like(by_tag)
    for kinds in descriptions:
        members = sparse.csr_array((np.ones(len(kinds), np.float32), (kinds, np.arange(len(kinds)))))
        others = np.maximum((members @ by_tag)[kinds] - by_tag, 0)
        fit *= ((others + 5 * overall) / (others.sum(axis=1, keepdims=True) + 5) / overall) ** K("fit", 0.8)
    fit /= (fit @ overall)[:, None]
    knobs = np.array([K("w", 0.15), K("st", 0.15), K("lex", 0.75), K("al", 2), K("scale", 2), K("alp", 2), K("fk", 1), K("al2", 0.1)], float)
    return Beliefs(
        *tables,
        *(array.astype(np.float32) for array in (*odds, novelty[0] / usual_novelty, novelty[1], fit)),
        offsets, links.offsets, links.source, links.target, links.weight, knobs,
    )


def _association(types: tuple[Ints, Ints], ends: tuple[Ints, Ints], weights: Floats, masses: Sequence[Floats]) -> Association:
    table = sparse.csr_array((weights, (types[0][ends[0]], types[1][ends[1]])), (types[0].max() + 1, types[1].max() + 1))
    table.sort_indices()
    source_totals = np.bincount(types[0], masses[0])[types[0]] - masses[0] + K("sm", 3)
    target_totals = np.bincount(types[1])[types[1]] - 1 + K("sm", 3)
    return Association(
        *types, source_totals.astype(np.float32), target_totals.astype(np.float32), table.indptr.astype(np.int64), table.indices.astype(np.int32), table.data
    )
