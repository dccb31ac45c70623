"""Expectation-maximization around `matching`, and the blend of its links with the first aligner's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...alignment.linksets import pair_scores
from ...corpus import Links, ParallelText
from ...corpus.characters import PUNCTUATION, character_kinds
from ...corpus.column import fold
from ...corpus.evidence import vote_matrix
from ...runtime import Runtime, shard_ranges
from ...runtime.arrays import Bools, Floats, Ints, offsets_of, owners, take_groups
from ...segmentation.words import is_unspaced
from ..source import Source
from .articles import article_plausibility
from .matching import MAX_WORDS, Pairs, match_pairs
from .odds import Givens, LinkArrays, estimate_beliefs, type_counts
from .offsets import arc_kinds, count_offsets, offset_weights

_ITERATIONS, _ITERATIONS_WHEN_LARGE, _LARGE = 5, 3, 200_000
_SHARD_WORDS = 20_000
_STEM_LETTERS = 3
_VOUCHED_BOOST = 1e4
_LEAST_LINK = 0.02
# A pair with less than this share of the usual score is probably not a translation.
_SOUND_PAIR = 0.6


def realigned(source: Source, descriptions: Sequence[Ints], runtime: Runtime) -> Source:
    """`descriptions` each sort the target's words into a few kinds, such as word classes or endings."""
    # Words with no translation at hand would count as words that are seldom linked.
    paired = source.text.without_spare_target()
    if paired is not source.text:
        kept = take_groups(source.text.target.segment_word_offsets, source.text.target_segments[paired.whole])[0]
        inner = realigned(replace(source, text=paired), [kinds[kept] for kinds in descriptions], runtime)
        return replace(source, links=inner.links)
    text, first = source.text, source.links
    if not len(first.weight):
        return source
    heads, depths = _forest(source.heads)
    pairs = Pairs(_word_bounds(text), heads, depths, arc_kinds(source.corpus, heads))
    forms = [side.form.map(fold) for side in (text.source, text.target)]
    words, stems = [form.codes for form in forms], [side.map(_stem).codes for side in (source.lexemes, forms[1])]
    vouched = first.weight >= 1
    boosts = np.where(vouched, _VOUCHED_BOOST, 0.2 * first.weight**2 / (1.1 - first.weight)).astype(np.float32)
    givens = Givens(
        source.corpus.upos.codes,
        character_kinds(text.source.form) == PUNCTUATION,
        character_kinds(text.target.form) == PUNCTUATION,
        article_plausibility(text, *words),
        LinkArrays(first.offsets, first.source, first.target, boosts),
    )
    lengths = np.diff(pairs.bounds.reshape(-1, 2, 2))[..., 0]
    shards = shard_ranges(offsets_of(lengths[:, 1]), _SHARD_WORDS)
    iterations = _ITERATIONS if lengths[:, 1].sum() < _LARGE else _ITERATIONS_WHEN_LARGE

    def matched(latest: Source, counts: Floats) -> tuple[Source, Floats]:
        weights, beliefs = offset_weights(counts), estimate_beliefs(latest, words, stems, descriptions, runtime)
        match = partial(match_pairs, pairs, givens, beliefs, weights, weights[:, ::-1].copy())
        cells, found, shard_counts = zip(*runtime.map(match, shards), strict=True)
        pair, ours, theirs = (np.concatenate([shard[:, column] for shard in cells]) for column in range(3))
        links = Links(offsets_of(np.bincount(pair, minlength=len(text))), ours, theirs, np.concatenate(found))
        return replace(source, links=links), np.sum(shard_counts, axis=0)

    latest, counts = source, count_offsets(source, pairs.kinds)
    with runtime.stage(f"Aligning with the trees of {source.name}", iterations) as advance:
        for _ in range(iterations):
            latest, counts = matched(latest, counts)
            if not len(latest.links.weight):
                return source
            advance(1)
    return _blended(source, latest, lengths, vouched, [source.lexemes.codes, words[1]])


def _blended(first: Source, latest: Source, lengths: Ints, vouched: Bools, types: Sequence[Ints]) -> Source:
    """The mean of the two. The first's links count less between words that the trees showed to be no real pair."""
    words, targets = first.ends
    before, after = (type_counts(source, types)[types[0][words], types[1][targets]] for source in (first, latest))
    kept = first.links.weight * np.minimum((after + 2) / (before + 2), 1) ** 1.5 / 2
    unmatched = (lengths.max(axis=1) > MAX_WORDS)[first.links.pair_of_link()]
    kept = np.where(vouched | unmatched, first.links.weight, kept)

    # The matching finds links even in a pair that is out of step, where the first aligner finds few.
    linked = pair_scores(first.links, lengths[:, 0], lengths[:, 1])
    soundness = np.minimum(linked / (_SOUND_PAIR * np.median(linked[linked > 0])), 1) ** 2
    weights = kept, latest.links.weight * soundness[latest.links.pair_of_link()] / 2
    return replace(first, links=_summed([first.links, latest.links], weights, lengths[:, 0]).above(_LEAST_LINK))


def _summed(parts: Sequence[Links], weights: Sequence[Floats], source_lengths: Ints) -> Links:
    starts = offsets_of(source_lengths)
    rows = np.concatenate([starts[part.pair_of_link()] + part.source for part in parts])
    columns = np.concatenate([part.target for part in parts])
    table = vote_matrix(rows, columns, np.concatenate(weights), (starts[-1], columns.max() + 1))
    offsets = table.indptr[starts].astype(np.int64)
    source = owners(table.indptr) - starts[owners(offsets)]
    return Links(offsets, source.astype(np.int32), table.indices.astype(np.int32), np.minimum(table.data, 1))


def _word_bounds(text: ParallelText) -> Ints:
    sides = (text.source, text.source_segments), (text.target, text.target_segments)
    return np.column_stack([side.segment_word_offsets[segments + end] for side, segments in sides for end in (0, 1)])


def _stem(word: str) -> str:
    return word[:1] if is_unspaced(word[0]) else word[:_STEM_LETTERS]


def _forest(heads: Ints) -> tuple[Ints, Ints]:
    """The heads and depths, with any word on or under a cycle made a root."""
    ancestor, depths = np.append(heads, -1), np.append(heads >= 0, 0).astype(np.int64)
    for _ in range(MAX_WORDS.bit_length()):
        ancestor, depths = ancestor[ancestor], depths + depths[ancestor]
    looping = ancestor[:-1] >= 0
    return np.where(looping, -1, heads), np.where(looping, 0, depths[:-1])
