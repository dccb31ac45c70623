"""A parser from tags alone: an induced grammar votes on heads, and the usual parser learns from those votes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..corpus import Corpus
from ..corpus.characters import PUNCTUATION, character_kinds
from ..corpus.evidence import Evidence, head_options, type_members, vote_matrix
from ..corpus.universal import UPOS_TAGS
from ..corpus.witness import Witness
from ..learning.valence import LONGEST_SENTENCE, PASSES, Prior, Sentences, head_probabilities
from ..runtime import InputError, Runtime
from ..runtime.arrays import Bools, Ints, group_sums, offsets_of, owners
from .draft import Draft
from .head_rules import nameless_prior, relations_by_rule, universal_prior
from .parser import Parser

_GRAMMAR = "grammar"
# For heads and for relations, with universal tags and with others. `scripts/fit_tag_parser_calibration.py` fits these.
CALIBRATION = {"universal": ([-1.86, 0.47], [-0.85, 0.29, -0.17]), "nameless": ([-1.82, 0.3], [0.0, 1.0, 0.0])}


class _Grammar(Witness):
    def __init__(self, heads: Evidence, universal: bool) -> None:
        self._heads, self._universal = heads, universal

    def evidence(self, layer: str, corpus: Corpus) -> Evidence | None:
        if layer == "deprel" and self._universal:
            relations = relations_by_rule(corpus)
            return Evidence.of_column(relations, relations.known, np.full(len(relations), np.nan))
        return self._heads if layer == "head" else None


def induce_parser(draft: Draft, tags: Sequence[str], runtime: Runtime, *, universal: bool) -> Parser:
    """`draft` has been tagged with `tags`: UD's if `universal`, or else any at all."""
    heads = universal_heads(draft.corpus, runtime) if universal else _nameless_heads(draft, runtime)
    if not heads:
        problem = f"has no sentence of 1 to {LONGEST_SENTENCE} words, punctuation apart; split it into sentences"
        raise InputError(draft.corpus.name, problem)
    parser, _ = Parser.train(replace(draft, witness=_Grammar(heads, universal)), tags, runtime)
    for_heads, for_relations = CALIBRATION["universal" if universal else "nameless"]
    return replace(parser, head_calibration=for_heads, relation_calibration=for_relations)


def universal_tags(corpus: Corpus) -> Ints:
    """Each word's position in `UPOS_TAGS`. A missing or foreign tag counts as X."""
    tags = corpus.upos.indices_in(UPOS_TAGS)
    return np.where(tags < 0, UPOS_TAGS.index("X"), tags)


def universal_heads(corpus: Corpus, runtime: Runtime, passes: int = PASSES) -> Evidence:
    """Votes from a grammar that is induced from the corpus's UPOS, with UD's head rules as its prior."""
    marks, breaks = corpus.upos.isin("PUNCT"), corpus.upos.isin("CCONJ")
    return _induced_heads(corpus, universal_tags(corpus), marks, breaks, universal_prior, runtime, passes)


def _nameless_heads(draft: Draft, runtime: Runtime) -> Evidence:
    corpus, tags = draft.corpus, np.unique(draft.items.atoms["tag"], return_inverse=True)[1]
    marks, (types, _) = character_kinds(corpus.form) == PUNCTUATION, type_members(corpus)
    shares = np.bincount(types)[types] / len(types)
    return _induced_heads(
        corpus, tags, marks, marks, lambda sentences: nameless_prior(sentences, tags, shares), runtime
    )


def _induced_heads(
    corpus: Corpus,
    tags: Ints,
    marks: Bools,
    breaks: Bools,
    prior: Callable[[Sentences], Prior],
    runtime: Runtime,
    passes: int = PASSES,
) -> Evidence:
    """Punctuation `marks` get no votes, since a rule attaches them. They and `breaks` part a sentence's stretches."""
    chosen = ~marks & (group_sums(~marks, corpus.sentence_offsets) <= LONGEST_SENTENCE)[corpus.sentence_of_word]
    words, offsets = np.flatnonzero(chosen), np.unique(offsets_of(chosen)[corpus.sentence_offsets])
    shape = corpus.word_count, head_options(corpus)
    if not len(words):
        return Evidence(None, vote_matrix(words, words, 0, shape))
    stretches = np.cumsum(marks | breaks | (corpus.ids == 1), dtype=np.int64)
    sentences = Sentences(tags[words].astype(np.int64), stretches[words], offsets)
    found = head_probabilities(sentences, prior(sentences), runtime, passes).tocoo()
    rows, heads = found.coords
    ids = np.where(heads > 0, corpus.ids[words[offsets[owners(offsets)][rows] + heads - 1]], 0)
    return Evidence.soft(None, _GRAMMAR, vote_matrix(words[rows], ids, found.data, shape))
