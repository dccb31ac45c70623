"""Attaching punctuation as the UD guidelines say, given the rest of the tree."""

import unicodedata

import numpy as np
import regex

from ..corpus import UNKNOWN, Corpus
from ..corpus.characters import PUNCTUATION, character_kinds
from ..corpus.layers import confidence_of, erase, fill, origin_mark
from ..corpus.universal import base_relation
from ..runtime.arrays import Bools, Ints, offsets_of
from ..runtime.kernels import kernel

_QUOTES = regex.compile(r"""[\p{Pi}\p{Pf}"'„‚]|''|``""")
_FOLLOWERS = ("conj", "parataxis", "appos", "acl")
_RULE_ACCURACY = 0.85


def with_punctuation_by_rule(corpus: Corpus, free: Bools) -> Corpus:
    """Attach again the `free` marks that have no dependents. Languages punctuate too differently to project that."""
    heads = corpus.head_words()
    marks = np.where(corpus.upos.known, corpus.upos.isin("PUNCT"), character_kinds(corpus.form) == PUNCTUATION)
    marks[heads[heads >= 0]] = False
    pairing = corpus.form.per_word(lambda form: {"Ps": 1, "Pe": -1}.get(unicodedata.category(form[0]), 0), np.int8)
    quotes = corpus.form.per_word(lambda form: bool(_QUOTES.fullmatch(form)), bool)
    # Quotation marks take turns to open and close, whatever their shape.
    before = offsets_of(quotes)
    pairing[quotes] = np.where(
        (before[:-1] - before[corpus.sentence_offsets[corpus.sentence_of_word]])[quotes] % 2, -1, 1
    )
    follows = corpus.deprel.map(base_relation).isin(*_FOLLOWERS) & (corpus.head < corpus.ids)
    found = _punctuation_heads(corpus.head, corpus.sentence_offsets, marks, pairing, follows)
    moved = free & (found > 0)
    # A mark is right about as often as the phrase that it goes with.
    hosts = np.where(moved, np.arange(len(found)) - corpus.ids + found, 0)
    confidence = np.nan_to_num(confidence_of(corpus, "head"), nan=1)[hosts] * _RULE_ACCURACY
    origins = corpus.attribute(origin_mark("head"))
    origins = origins.map(lambda origin: origin if origin == UNKNOWN else "grammar").where(moved, origins)
    return fill(erase(corpus, "head", moved), "head", found, confidence).with_attributes({origin_mark("head"): origins})


@kernel
def _punctuation_heads(heads: Ints, offsets: Ints, punctuation: Bools, pairing: Ints, follows: Bools) -> Ints:
    """A head's ID for each punctuation mark, and -1 for other words.

    A mark goes to the phrase that it sets off. `pairing` is 1 for a mark that opens a phrase, and -1 for one that
    closes it. `follows` marks the words, such as later conjuncts, that take the mark before them.
    """
    found = np.full(len(heads), -1, np.int32)
    on_path = np.full(len(heads), -1, np.int64)
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        for mark in range(start, stop):
            if not punctuation[mark] or heads[mark] == 0:
                continue
            left, right = mark, mark
            while left >= start and punctuation[left]:
                left -= 1
            while right < stop and punctuation[right]:
                right += 1
            if left < start and right == stop:
                continue
            # Climb from both neighbours to just below where their paths meet.
            node = left
            while node >= start:
                on_path[node] = mark
                node = start + heads[node] - 1
            upper, meeting = -1, right if right < stop else start - 1
            while meeting >= start and on_path[meeting] != mark:
                upper, meeting = meeting, start + heads[meeting] - 1
            lower, node = -1, left
            while node >= start and node != meeting:
                lower, node = node, start + heads[node] - 1
            if lower < 0 or upper < 0:
                chosen = max(lower, upper)
                if (pairing[mark] > 0 and upper < 0 and right < stop) or (
                    pairing[mark] < 0 and lower < 0 and left >= start
                ):
                    chosen = meeting
            elif pairing[mark]:
                chosen = upper if pairing[mark] > 0 else lower
            else:
                chosen = upper if follows[upper] or (meeting < mark and follows[lower] == follows[upper]) else lower
            found[mark] = chosen - start + 1
    return found
