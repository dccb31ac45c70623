"""The number of nouns, by the four scores of Baran and Xue (2011)."""

import numpy as np

from ..corpus import UNKNOWN, Corpus
from ..corpus.layers import FEATURE, labels_of
from ..runtime import InputError
from ..runtime.arrays import Bools
from .bootstrap import Bootstrap
from .matching import match_words, same_values
from .scores import Score, Scores

_NOUNS = "NOUN", "PROPN"
_NUMBER = FEATURE + "Number"


def score_number(gold: Corpus, system: Corpus, seed: int = 0) -> Scores:
    """Scores over the nouns that have a gold `Number`. One that the system leaves without counts as singular."""
    expected = labels_of(gold, _NUMBER)
    scored = expected.known & gold.upos.isin(*_NOUNS, UNKNOWN)
    if not scored.any():
        raise InputError(gold.name, "has no noun with Number in its FEATS column to score against")
    matching = match_words(gold, system)
    ours, theirs = (words[scored[matching.gold_words]] for words in (matching.gold_words, matching.system_words))
    found = labels_of(system, _NUMBER).take(theirs).map(lambda number: "Sing" if number == UNKNOWN else number)
    same_number, system_tag = same_values(expected.take(ours), found), system.upos.take(theirs)
    sentence, bootstrap = gold.sentence_of_word[ours], Bootstrap(len(gold), seed)

    def score(right: Bools, wanted: Bools, proposed: Bools) -> Score:
        return Score.of_items(sentence[right & proposed], gold.sentence_of_word[wanted], sentence[proposed], bootstrap)

    same_tag = same_values(gold.upos.take(ours), system_tag) | ~gold.upos.known[ours]
    return Scores(
        {
            "Noun": score(same_number & same_tag, scored, system_tag.isin(*_NOUNS)),
            "Number": score(same_number, scored, np.ones(len(ours), bool)),
            "Plural": score(same_number, scored & expected.isin("Plur"), found.isin("Plur")),
            "Singular": score(same_number, scored & expected.isin("Sing"), found.isin("Sing")),
        }
    )
