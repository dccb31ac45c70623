"""What is known of any language's trees before seeing one, as a prior for grammar induction."""

import numpy as np

from ..corpus import Column, Corpus
from ..corpus.universal import UPOS_TAGS, USUAL_RELATIONS
from ..learning.valence import Prior, Sentences
from ..learning.valence_chart import ACROSS_BREAK, ADJACENT, LEFT, RIGHT
from ..runtime.arrays import Floats, Ints

# After the UD guidelines: each tag's usual heads, and its other possible ones.
_HEADS = {
    "ADJ": ("NOUN PROPN", "VERB ADJ PRON NUM root"),
    "ADP": ("NOUN PROPN PRON NUM SYM X", "VERB ADJ ADV"),
    "ADV": ("VERB ADJ", "ADV NOUN NUM PROPN"),
    "AUX": ("VERB ADJ", "NOUN PRON PROPN ADV NUM"),
    "CCONJ": ("NOUN PROPN VERB ADJ", "ADV NUM PRON X"),
    "DET": ("NOUN PROPN", "ADJ PRON NUM X SYM"),
    "INTJ": ("VERB", "NOUN ADJ root"),
    "NOUN": ("VERB NOUN", "ADJ PROPN PRON NUM SYM root"),
    "NUM": ("NOUN PROPN SYM", "VERB NUM ADJ"),
    "PART": ("VERB", "NOUN PROPN PRON ADJ ADV NUM"),
    "PRON": ("VERB", "NOUN ADJ"),
    "PROPN": ("VERB NOUN PROPN", "ADJ root"),
    "SCONJ": ("VERB", "ADJ NOUN"),
    "SYM": ("VERB NOUN", "NUM PROPN"),
    "VERB": ("VERB root", "NOUN ADJ PROPN PRON"),
    "X": ("VERB NOUN PROPN X", "root"),
}
_USUAL, _POSSIBLE, _RARE, _UNDER_FUNCTION_WORD = 1, 0.1, 0.005, 0.0001
_FUNCTION_WORDS = ("ADP", "AUX", "CCONJ", "DET", "PART", "SCONJ")
_COMMON_SHARE = 0.0015  # Of the text, for one word.
_NOMINALS = ("NOUN", "NUM", "PRON", "PROPN", "SYM", "X")
_ACROSS_BREAK, _FUNCTION_WORD_ACROSS_BREAK = 0.1, 0.005


def universal_prior(sentences: Sentences) -> Prior:
    """The prior for tags that are numbered as in `UPOS_TAGS`."""
    number = {tag: index for index, tag in enumerate((*UPOS_TAGS, "root"))}
    table = np.full((len(number), len(UPOS_TAGS)), _RARE)
    table[[number[tag] for tag in _FUNCTION_WORDS]] = _UNDER_FUNCTION_WORD
    for tag, levels in _HEADS.items():
        for heads, weight in zip(levels, (_USUAL, _POSSIBLE), strict=True):
            table[[number[head] for head in heads.split()], number[tag]] = weight
    gaps = np.tile(table[:-1, None, None], (1, 2, 3, 1))
    bound = np.isin(UPOS_TAGS, ("ADP", "AUX", "DET", "PART"))
    gaps[:, :, ACROSS_BREAK] *= np.where(bound, _FUNCTION_WORD_ACROSS_BREAK, _ACROSS_BREAK)
    # In UD a conjunction goes with the conjunct after it, and a name is headed by its first word.
    gaps[:, RIGHT, :, number["CCONJ"]] *= 0.02
    gaps[number["PROPN"], LEFT, ADJACENT, number["PROPN"]] *= 0.2
    # Where adpositions come first, so do subordinators, and clauses follow their verb (Greenberg 1963).
    lean = _opening_lean(sentences, len(UPOS_TAGS))[number["ADP"]]
    sides = np.array([lean, -lean])[:, None]
    gaps[..., number["ADP"]] *= 20**sides
    gaps[..., number["SCONJ"]] *= 4**sides
    gaps[number["VERB"], ..., number["VERB"]] /= 3**sides
    return Prior(table[-1].copy(), gaps)


def nameless_prior(sentences: Sentences, tags: Ints, shares: Floats) -> Prior:
    """The prior for tags of unknown meaning. `shares` holds, for each of the words with `tags`, its type's frequency.

    A tag whose words are all common is likely a class of function words, which in UD head nothing.
    """
    openness = np.bincount(tags, shares < _COMMON_SHARE) / np.bincount(tags)
    heading = np.maximum(openness, 0.01)
    gaps = np.tile(heading[:, None, None, None], (1, 2, 3, len(heading)))
    gaps[:, :, ACROSS_BREAK] *= _ACROSS_BREAK
    # A function word that opens phrases leans on what follows it, and one that closes them on what precedes it.
    lean = _opening_lean(sentences, len(heading)) * (1 - openness)
    gaps *= 3 ** np.array([lean, -lean])[:, None]
    return Prior(heading, gaps)


def relations_by_rule(corpus: Corpus) -> Column:
    """The relation that UD would likeliest give each word, from its tag, its head's, and their order."""
    tag, heads = corpus.upos.isin, corpus.head_words()
    nominal, under_nominal = tag(*_NOMINALS), tag(*_NOMINALS)[heads]
    marked = np.isin(np.arange(len(heads)), heads[tag("ADP")])
    coordinated = np.isin(np.arange(len(heads)), heads[tag("CCONJ")]) & (corpus.head < corpus.ids)
    cases = {
        "root": corpus.head == 0,
        "conj": coordinated,
        "cop": tag("AUX") & ~tag("VERB")[heads],
        "amod": tag("ADJ") & under_nominal,
        "nummod": tag("NUM") & under_nominal & ~marked,
        "flat": tag("PROPN") & tag("PROPN")[heads] & ~marked & (corpus.head < corpus.ids),
        "nmod": nominal & under_nominal,
        "obl": nominal & marked,
        "nsubj": nominal & (corpus.head > corpus.ids),
        "obj": nominal,
        "acl": tag("VERB") & under_nominal,
        "advcl": tag("VERB"),
    }
    special = Column.of_labels(np.select(list(cases.values()), range(len(cases)), -1), list(cases))
    return special.where(special.known, corpus.upos.map(lambda upos: USUAL_RELATIONS.get(upos, "dep")))


def _opening_lean(sentences: Sentences, size: int) -> Floats:
    """For each tag, from 1 if it opens stretches and never closes one, to -1 for the reverse."""
    opens = np.diff(sentences.stretches, prepend=-1) > 0
    first, last = (np.bincount(sentences.tags[edge], minlength=size) + 1 for edge in (opens, np.roll(opens, -1)))
    return (first - last) / (first + last)
