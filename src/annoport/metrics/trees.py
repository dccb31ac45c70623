"""The scores of the CoNLL 2018 shared task (Zeman et al. 2018), extended to partial annotation."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..corpus import NO_HEAD, Column, Corpus
from ..corpus.layers import confidence_of, given
from ..corpus.universal import RELATIONS, base_relation
from ..runtime.arrays import Bools, Ints
from .bootstrap import Bootstrap
from .calibration import calibration_of
from .matching import Matching, Spans, match_text, same_values
from .scores import Score, Scores, ratio

_FUNCTION_RELATIONS = ("aux", "case", "cc", "clf", "cop", "det", "mark")
_CONTENT_RELATIONS = tuple(set(RELATIONS) - {*_FUNCTION_RELATIONS, "punct"})
# The features that were universal in 2018. The task ignores all others.
# fmt: off
_SCORED_FEATURES = {
    "Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender", "Mood", "NumType",
    "Number", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex", "Tense", "VerbForm", "Voice",
}
# fmt: on


class _Counted(NamedTuple):
    """The words of each side that a score is about."""

    gold: Bools
    system: Bools


def score_trees(gold: Corpus, system: Corpus, seed: int = 0) -> Scores:
    """A head that the system leaves unknown is wrong. One that the gold leaves unknown is not scored."""
    matching = match_text(gold, system)
    ours, theirs = matching.gold_words, matching.system_words
    bootstrap = Bootstrap(len(gold), seed)

    def same(gold_column: Column, system_column: Column) -> Bools:
        return same_values(gold_column.take(ours), system_column.take(theirs))

    def score(correct: Bools, counted: _Counted, annotated: Bools | None = None) -> Score:
        correct = correct & counted.gold[ours]
        total = Score.of_items(
            gold.sentence_of_word[ours[correct]],
            gold.sentence_of_word[counted.gold],
            matching.gold_sentence_of_system_word[counted.system],
            bootstrap,
        )
        total = replace(total, aligned_accuracy=ratio(total.correct, int(counted.gold[ours].sum())))
        if annotated is None or not (count := int((annotated & counted.system).sum())):
            return total
        precision = int((correct & annotated[theirs]).sum()) / count
        return replace(total, annotated_precision=precision, coverage=count / total.system)

    gold_relation, system_relation = gold.deprel.map(base_relation), system.deprel.map(base_relation)
    upos, xpos = same(gold.upos, system.upos), same(gold.xpos, system.xpos)
    feats = same(gold.feats.map(_scored_features), system.feats.map(_scored_features))
    lemma = same(gold.lemma, system.lemma) | ~gold.lemma.known[ours]
    head, relation = _same_heads(gold, system, matching), same(gold_relation, system_relation)
    arc = head & relation
    tagged_arc = arc & upos & feats
    function = _Counted(gold_relation.isin(*_FUNCTION_RELATIONS), system_relation.isin(*_FUNCTION_RELATIONS))

    every = _Counted(np.ones(gold.word_count, bool), np.ones(system.word_count, bool))
    attached = _Counted(given(gold, "head"), every.system.copy())
    attached.system[theirs] = attached.gold[ours]
    content = _Counted(
        attached.gold & gold_relation.isin(*_CONTENT_RELATIONS),
        attached.system & system_relation.isin(*_CONTENT_RELATIONS),
    )
    rows = {
        "Tokens": _score_spans(gold, matching, matching.gold.opens_token, matching.system.opens_token, bootstrap),
        "Sentences": _score_spans(gold, matching, gold.ids == 1, system.ids == 1, bootstrap),
        "Words": replace(score(every.gold[ours], every), aligned_accuracy=None),
        "UPOS": score(upos, every, system.upos.known),
        "XPOS": score(xpos, every, system.xpos.known),
        "UFeats": score(feats, every),
        "AllTags": score(upos & xpos & feats, every),
        "Lemmas": score(lemma, every, system.lemma.known),
        "UAS": score(head, attached, given(system, "head")),
        "LAS": score(arc, attached, given(system, "head") & system.deprel.known),
        "CLAS": score(arc, content),
        "MLAS": score(tagged_arc & _same_function_words(gold, system, matching, function, tagged_arc), content),
        "BLEX": score(arc & lemma, content),
    }
    calibration = {}
    for layer, correct in {"upos": upos, "head": head, "deprel": relation}.items():
        judged = given(gold, layer)[ours]
        if found := calibration_of(confidence_of(system, layer)[theirs[judged]], correct[judged]):
            calibration[layer] = found
    return Scores(rows, calibration, _branching_baselines(gold, bootstrap))


def _branching_baselines(gold: Corpus, bootstrap: Bootstrap) -> dict[str, Score]:
    """The UAS of chains over the gold's words. A left-branching chain hangs each word on the next one."""
    attached = gold.sentence_of_word[given(gold, "head")]
    is_last = np.append(gold.ids[1:] == 1, True)
    chains = {"Left-branching": np.where(is_last, 0, gold.ids + 1), "Right-branching": gold.ids - 1}
    return {
        name: Score.of_items(gold.sentence_of_word[gold.head == heads], attached, attached, bootstrap)
        for name, heads in chains.items()
        if attached.size
    }


def _scored_features(feats: str) -> str:
    return "|".join(sorted(item for item in feats.split("|") if item.partition("=")[0] in _SCORED_FEATURES))


def _same_heads(gold: Corpus, system: Corpus, matching: Matching) -> Bools:
    ours, theirs = matching.gold_words, matching.system_words
    as_gold_word = np.full(system.word_count, NO_HEAD)
    as_gold_word[theirs] = ours
    gold_head, system_head = gold.head[ours], system.head[theirs]
    same_word = as_gold_word[system.head_words()[theirs]] == gold.head_words()[ours]
    return ((gold_head == 0) & (system_head == 0)) | ((gold_head > 0) & (system_head > 0) & same_word)


def _same_function_words(gold: Corpus, system: Corpus, matching: Matching, function: _Counted, right: Bools) -> Bools:
    """Whether a matched word has the same function words on both sides, all of them `right`."""
    ours, theirs = matching.gold_words, matching.system_words

    def children(corpus: Corpus, words: Ints | Bools) -> Ints:
        heads = corpus.head_words()[words]
        return np.bincount(heads[heads >= 0], minlength=corpus.word_count)

    shared = children(gold, ours[right & function.gold[ours]])[ours]
    return (shared == children(gold, function.gold)[ours]) & (shared == children(system, function.system)[theirs])


def _score_spans(gold: Corpus, matching: Matching, gold_opens: Bools, system_opens: Bools, boot: Bootstrap) -> Score:
    """Score units of text, given the words that open them."""

    def units(spans: Spans, opens: Bools) -> Ints:
        return spans.start[opens] << 32 | spans.end[np.append(opens[1:], True)]

    _, found, _ = np.intersect1d(
        units(matching.gold, gold_opens), units(matching.system, system_opens), return_indices=True
    )
    sentences = gold.sentence_of_word[gold_opens]
    return Score.of_items(sentences[found], sentences, matching.gold_sentence_of_system_word[system_opens], boot)
