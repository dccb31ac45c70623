"""From aligned text to a phrase table."""

import numpy as np

from ..corpus import Links
from ..runtime.arrays import Floats, Ints, offsets_of
from .extraction import MONOTONE, ORIENTATIONS, Occurrences, extract, links_by_target
from .kneser_ney import discounts
from .table import (
    DIRECT,
    DIRECT_LEXICAL,
    INVERSE,
    INVERSE_LEXICAL,
    RARITY,
    SCORES,
    UNLINKED_SOURCE,
    UNLINKED_TARGET,
    PhraseTable,
    best_entries,
)
from .text import AlignedText
from .trie import key_of, number_phrases

_ORIENTATION_PRIOR = 3.0


def estimate_table(text: AlignedText, weak_links: Links) -> PhraseTable:
    """`weak_links` give a last-resort translation to the units that would else have none of their own."""
    found = _with_last_resorts(extract(text), text, weak_links)
    keys, ours = number_phrases(text.source.ids, found.source_start, found.source_length)
    theirs = number_phrases(text.target.ids, found.target_start, found.target_length)[1]
    pair_of, counts = np.unique(key_of(ours, theirs), return_inverse=True, return_counts=True)[1:]
    pair_of, counts = pair_of.astype(np.int32), counts.astype(np.int32)

    source_links, target_links = text.linked
    inverse = _running_weights(text.source.ids, text.target.ids, source_links, target_links)
    direct = _running_weights(text.target.ids, text.source.ids, target_links, source_links)
    # Each pair is represented by its best-linked occurrence, the last if several tie.
    merit = _span_sums(direct[0], found.target_start, found.target_length)
    merit += _span_sums(inverse[0], found.source_start, found.source_length)
    best = np.full(len(counts), np.iinfo(np.int64).min)
    np.maximum.at(best, pair_of, key_of(np.round(merit * 256), np.arange(len(merit))))
    example = best & 0xFFFFFFFF
    del merit, best
    ours, theirs, chosen = ours[example], theirs[example], Occurrences(*(column[example] for column in found))

    taken = discounts(counts)
    in_source, in_target = chosen[:2], chosen[2:4]
    scores = np.empty((len(counts), len(SCORES)), np.float32, order="F")
    scores[:, INVERSE] = _smoothed(counts, taken, theirs, ours)
    scores[:, INVERSE_LEXICAL] = _span_sums(inverse[0], *in_source)
    scores[:, DIRECT] = _smoothed(counts, taken, ours, theirs)
    scores[:, DIRECT_LEXICAL] = _span_sums(direct[0], *in_target)
    scores[:, RARITY] = 1 / counts
    scores[:, UNLINKED_SOURCE] = _span_sums(inverse[1], *in_source)
    scores[:, UNLINKED_TARGET] = _span_sums(direct[1], *in_target)
    kept = best_entries(ours, scores)
    orientations = _orientations(found.orientation, pair_of, counts, (ours, theirs), kept)
    link_offsets, links = links_by_target(text)
    return PhraseTable(
        keys,
        offsets_of(np.bincount(ours[kept], minlength=len(keys) + 1)).astype(np.int32),
        chosen.target_start[kept],
        chosen.target_length[kept].astype(np.uint8),
        chosen.source_start[kept],
        np.ascontiguousarray(scores.astype(np.float16)[kept]),
        np.ascontiguousarray(orientations.T, np.float16),
        text.target.ids,
        link_offsets.astype(np.int32),
        links.astype(np.int32),
    )


def _with_last_resorts(found: Occurrences, text: AlignedText, weak: Links) -> Occurrences:
    ids, pair = text.source.ids, weak.pair_of_link()
    covered = np.zeros(len(text.source_vocabulary), bool)
    covered[ids[found.source_start[found.source_length == 1]]] = True
    ours, theirs = text.source.offsets[pair] + weak.source, text.target.offsets[pair] + weak.target
    needed = np.flatnonzero(~covered[ids[ours]])
    needed = needed[np.argsort(-weak.weight[needed], kind="stable")]
    needed = needed[np.unique(ids[ours[needed]], return_index=True)[1]]
    added = np.broadcast_arrays(ours[needed], 1, theirs[needed], 1, MONOTONE)
    return Occurrences(*(np.append(old, new.astype(np.int32)) for old, new in zip(found, added, strict=True)))


def _running_weights(words: Ints, given: Ints, linked: Ints, linked_given: Ints) -> tuple[Floats, Ints]:
    """Running sums over `words` of the log lexical weight (Koehn, Och and Marcu 2003), and of being unlinked.

    A phrase pair holds all the links of its words, so a word's share is the same in every pair.
    """
    degree = np.bincount(linked, minlength=len(words))
    conditions, unlinked = given[linked_given], degree == 0
    _, cell, together = np.unique(key_of(conditions, words[linked]), return_inverse=True, return_counts=True)
    totals = np.bincount(given) + np.bincount(conditions, minlength=given.max() + 1)
    totals -= np.bincount(given[np.unique(linked_given)], minlength=len(totals))
    weights = np.bincount(linked, together[cell] / totals[conditions], len(words)) / np.maximum(degree, 1)
    weights[unlinked] = np.bincount(words[unlinked])[words[unlinked]] / max(unlinked.sum(), 1)
    return np.append(0, np.cumsum(np.log(weights))), offsets_of(unlinked)


def _span_sums(running: Floats, starts: Ints, lengths: Ints) -> Floats:
    return running[starts + lengths] - running[starts]


def _smoothed(counts: Ints, taken: Floats, given: Ints, phrases: Ints) -> Floats:
    """Log probabilities with Kneser-Ney smoothing (Foster, Kuhn and Johnson 2006)."""
    lower = np.bincount(phrases)[phrases] / len(counts)
    return np.log((counts - taken + np.bincount(given, taken)[given] * lower) / np.bincount(given, counts)[given])


def _orientations(seen: Ints, pair_of: Ints, counts: Ints, sides: tuple[Ints, Ints], kept: Ints) -> Floats:
    """[orientations, kept pairs]: log probabilities, backed off to each phrase alone (Chen, Foster and Kuhn 2013)."""
    overall = (np.bincount(seen, minlength=len(ORIENTATIONS)) + 1) / (len(seen) + len(ORIENTATIONS))
    owners = [side[kept] for side in sides]
    shares = [
        0.5 / (np.bincount(side, counts)[own] + _ORIENTATION_PRIOR) for side, own in zip(sides, owners, strict=True)
    ]
    totals = counts[kept] + _ORIENTATION_PRIOR
    probabilities = np.empty((len(ORIENTATIONS), len(kept)), np.float32)
    for orientation, share in enumerate(overall):
        pairs = pair_of[seen == orientation]
        prior = sum(
            (np.bincount(side[pairs], minlength=side.max(initial=0) + 1)[own] + _ORIENTATION_PRIOR * share) * scale
            for side, own, scale in zip(sides, owners, shares, strict=True)
        )
        together = np.bincount(pairs, minlength=len(counts))[kept]
        probabilities[orientation] = (together + _ORIENTATION_PRIOR * prior) / totals
    return np.log(probabilities)
