"""Verb arguments: each pair of a verb and the head word of one of its arguments is an item."""

from collections.abc import Sequence

import numpy as np

from ..corpus import UNKNOWN, Corpus
from ..corpus.arguments import ARGUMENT_RELATIONS, UNLABELLED, Pairs, argument_pairs
from ..corpus.universal import base_relation
from ..runtime import InputError
from ..runtime.arrays import Bools
from .bootstrap import Bootstrap
from .calibration import calibration_of
from .matching import match_words, same_values
from .scores import Score, Scores


def score_arguments(gold: Corpus, system: Corpus, seed: int = 0, relations: Sequence[str] | None = None) -> Scores:
    """`Unlabelled` and `Given verbs` scores and, if both sides name relations, `Labelled` and a row for each."""
    expected, found = _pairs(gold, relations), _pairs(system, relations)
    if not expected.word.size:
        named = ", ".join(relations or ARGUMENT_RELATIONS)
        raise InputError(gold.name, f"has no arguments to score against, by ArgOf in MISC or as a VERB's {named}")
    matching = match_words(gold, system)
    as_gold_word = np.full(system.word_count, -1)
    as_gold_word[matching.system_words] = matching.gold_words
    verb, word = as_gold_word[found.verb], as_gold_word[found.word]
    _, ours, theirs = np.intersect1d(
        expected.verb.astype(np.int64) << 32 | expected.word,
        np.where((verb < 0) | (word < 0), -1, verb << 32 | word),
        return_indices=True,
    )
    gold_sentence = gold.sentence_of_word[expected.word]
    system_sentence = matching.gold_sentence_of_system_word[found.word]
    bootstrap = Bootstrap(len(gold), seed)

    def score(right: Bools, wanted: Bools, proposed: Bools) -> Score:
        correct = gold_sentence[ours[right & wanted[ours]]]
        return Score.of_items(correct, gold_sentence[wanted], system_sentence[proposed], bootstrap)

    paired, all_gold, all_system = (np.ones(len(side), bool) for side in (ours, expected.word, found.word))
    is_gold_verb = gold.upos.isin("VERB")
    is_gold_verb[expected.verb] = True
    rows = {
        "Unlabelled": score(paired, all_gold, all_system),
        # Spreyer, Kuhn and Schrader (2008) are told the verbs, and decide for each word of the sentence.
        "Given verbs": score(paired, all_gold, (verb >= 0) & is_gold_verb[verb]),
    }
    gold_label, system_label = expected.label, found.label
    if gold_label.known.any() and system_label.known.any():
        labelled = gold_label.known[ours] & same_values(gold_label.take(ours), system_label.take(theirs))
        rows["Labelled"] = score(labelled, all_gold, all_system)
        for label in sorted({*gold_label.values(), *system_label.values()}):
            rows[label] = score(labelled, gold_label.isin(label), system_label.isin(label))
    calibration = calibration_of(found.confidence, np.isin(np.arange(len(found.word)), theirs))
    return Scores(rows, {"arguments": calibration} if calibration else {})


def _pairs(corpus: Corpus, relations: Sequence[str] | None) -> Pairs:
    """Relations that the user names also sift the pairs in MISC, as far as those have labels."""
    pairs = argument_pairs(corpus, relations or ARGUMENT_RELATIONS)
    if relations:
        wanted = {*relations, UNLABELLED}
        pairs = pairs.take(pairs.label.per_word(lambda label: bool({label, base_relation(label)} & wanted), bool))
    return pairs._replace(label=pairs.label.map(lambda label: UNKNOWN if label == UNLABELLED else base_relation(label)))
