"""A parser that sees UPOS tags and no words, and so serves any language that has those tags.

It is trained on its treebanks in many word orders, and each word is told the order of its language. On new text that
order is found by inducing a grammar from the tags, whose heads also vote.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..corpus import NO_HEAD, Corpus
from ..corpus.evidence import Evidence
from ..corpus.faults import check_given_heads, check_lengths
from ..corpus.universal import UPOS_TAGS, base_relation
from ..corpus.witness import Relay, Witness
from ..formats.model_file import State
from ..learning.features import Items, hash_strings
from ..runtime import InputError, Runtime
from ..runtime.arrays import Ints
from .draft import Draft
from .induction import universal_heads, universal_tags
from .parser import Parser
from .reordering import reordered

_REORDERED = 0.6  # The share of a treebank's sentences that go to made-up languages.
_SENTENCES_PER_LANGUAGE = 30
_ALONE = 0.1  # The share of sentences that must show their order by themselves, as a very short input does.
_LEAST_TAGGED = 0.8
_GRAMMAR_TRUST = 0.35
_GRAMMAR_PASSES = 3  # More would drive a language that has two orders toward one of them.
_SIDES = (0.3, 0.7)  # The shares of dependents after their head that part "before", "either" and "after".
_BRACKETS = {"Ps": 1, "Pi": 1, "Pe": 2, "Pf": 2}
# `scripts/fit_tag_parser_calibration.py` fits these, for heads and for relations.
CALIBRATION = [-0.68, 0.65], [-1.26, 0.48, 0.36]


@dataclass(frozen=True, eq=False)
class Delexicalizer:
    """Stands where a tagger would, and hides all but the given tags from the parser."""

    columns = ()

    @classmethod
    def from_state(cls, state: State) -> "Delexicalizer":
        return cls()

    def state(self) -> State:
        return {}

    def apply(self, draft: Draft, runtime: Runtime) -> Draft:
        corpus = draft.corpus
        advice = "give it CoNLL-U with the UPOS column filled; with no tagger, use `transfer` or `induce`"
        _check_tags(corpus, f"but this model is delexicalized and parses from those tags alone; {advice}")
        heads = Evidence.of_layer(corpus, "head", binding=True)
        if (corpus.head == NO_HEAD).any():
            induced = universal_heads(corpus, runtime, _GRAMMAR_PASSES)
            heads |= induced
            trusted = replace(induced, trust=dict.fromkeys(induced.sources, _GRAMMAR_TRUST))
            draft = replace(draft, witness=_WithHeads(draft.witness, trusted))
        return replace(draft, items=_tag_items(corpus, heads, np.zeros(len(corpus), np.int64)))


class _WithHeads(Relay):
    """Adds votes on heads to what another witness says."""

    def __init__(self, witness: Witness, heads: Evidence) -> None:
        super().__init__(witness)
        self._heads = heads

    def evidence(self, layer: str, corpus: Corpus) -> Evidence | None:
        outside = super().evidence(layer, corpus)
        return outside if layer != "head" else self._heads if outside is None else outside | self._heads


def train_delexicalized(treebanks: Sequence[Corpus], runtime: Runtime) -> tuple[Delexicalizer, Parser]:
    random, parts, groups = runtime.random("Reordering"), [], []
    numbered = 0
    for treebank in treebanks:
        _check_tags(treebank, "but a delexicalized parser learns from those tags alone")
        if (treebank.head == NO_HEAD).all():
            raise InputError(treebank.name, "has no trees; to learn a parser from tags alone, use `induce`")
        check_lengths(treebank)
        check_given_heads(treebank)
        count = len(treebank) // _SENTENCES_PER_LANGUAGE + 2
        languages = random.integers(1, count, len(treebank)) * (random.random(len(treebank)) < _REORDERED)
        parts.append(reordered(treebank, languages, random))
        groups.append(languages + numbered)
        numbered += count
    corpus, languages = Corpus.concatenate(parts), np.concatenate(groups)
    languages = np.where(random.random(len(corpus)) < _ALONE, -1 - np.arange(len(corpus)), languages)
    # Subtypes of relations belong to a language.
    corpus = replace(corpus, deprel=corpus.deprel.map(base_relation))
    heads = Evidence.of_layer(corpus, "head", binding=True)
    draft = Draft(corpus, _tag_items(corpus, heads, np.unique(languages, return_inverse=True)[1]), Witness())
    parser, _ = Parser.train(draft, UPOS_TAGS, runtime, delexicalized=True)
    return Delexicalizer(), replace(parser, head_calibration=CALIBRATION[0], relation_calibration=CALIBRATION[1])


def _check_tags(corpus: Corpus, reason: str) -> None:
    share = corpus.upos.isin(*UPOS_TAGS).mean()
    if share < _LEAST_TAGGED:
        found = f"UD's UPOS tags for only {share:.0%} of its words" if corpus.upos.known.any() else "no UPOS tags"
        raise InputError(corpus.name, f"has {found}, {reason}")


def _tag_items(corpus: Corpus, heads: Evidence, languages: Ints) -> Items:
    """`fine` refines a tag by the word order of the sentence's language, or by the kind of punctuation mark."""
    tags, votes = universal_tags(corpus), heads.votes()
    words = np.repeat(np.arange(corpus.word_count), np.diff(votes.offsets))
    after, weights = votes.options < corpus.ids[words], votes.weights * (votes.options > 0)
    kinds = languages[corpus.sentence_of_word] * len(UPOS_TAGS) + tags

    def side(among: Ints, weights: Ints) -> Ints:
        following, total = (np.bincount(kinds[among], w, kinds.max() + 1) for w in (weights * after, weights))
        return np.digitize((following + 1) / (total + 2), _SIDES)[kinds]

    nominal, marks = corpus.upos.isin("NOUN", "PROPN"), corpus.upos.isin("PUNCT")
    own_side = side(words, weights) * ~nominal
    nominals_side = side(words - corpus.ids[words] + np.maximum(votes.options, 1), weights * nominal[words])
    order = own_side * 3 + nominals_side * (nominal | corpus.upos.isin("VERB"))
    tag = hash_strings(UPOS_TAGS)[tags]
    refined = np.where(marks, corpus.form.per_word(_kind_of_mark, np.int64), order).astype(np.uint32)
    return Items(corpus.sentence_offsets, {"tag": tag, "fine": tag * np.uint32(31) + refined})


def _kind_of_mark(form: str) -> int:
    """Opening, closing, a comma in any script, or another."""
    return 3 if "COMMA" in unicodedata.name(form[0], "").split() else _BRACKETS.get(unicodedata.category(form[0]), 0)
