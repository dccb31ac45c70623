"""Named entities: a span is right only if its bounds and type are."""

import numpy as np

from ..corpus import UNKNOWN, Corpus
from ..corpus.layers import ENTITIES
from ..runtime import InputError
from ..runtime.arrays import Ints, offsets_of
from ..runtime.errors import excerpt
from .bootstrap import Bootstrap
from .matching import Spans, match_words
from .scores import OVERALL, Score, Scores

_Entities = dict[tuple[str, int, int], int]  # From the type, start and end to the gold sentence.


def score_entities(gold: Corpus, system: Corpus, seed: int = 0) -> Scores:
    """Scores overall and by type. A system's entity is not scored where the gold tags are unknown."""
    tags = gold.attribute(ENTITIES)
    if not tags.known.any():
        raise InputError(gold.name, f"has no entity tags; use a .conll or .iob2 file, or {ENTITIES}=B-PER in MISC")
    matching = match_words(gold, system)
    expected = _entities(gold, matching.gold, gold.sentence_of_word)
    found = _entities(system, matching.system, matching.gold_sentence_of_system_word)
    # A file with no O at all marks only its entities, so there a missing tag is an O.
    if "O" in tags.values() and not tags.known.all():
        unknown_before = offsets_of(~tags.known)
        for entity in list(found):
            first, stop = (
                matching.gold.end.searchsorted(entity[1], "right"),
                matching.gold.start.searchsorted(entity[2]),
            )
            if entity not in expected and unknown_before[stop] > unknown_before[first]:
                del found[entity]
    correct = {entity: sentence for entity, sentence in expected.items() if entity in found}
    bootstrap = Bootstrap(len(gold), seed)

    def score(chosen: str | None) -> Score:
        right, ours, theirs = (
            np.array([sentence for (kind, _, _), sentence in side.items() if chosen in (None, kind)], np.int64)
            for side in (correct, expected, found)
        )
        return Score.of_items(right, ours, theirs, bootstrap)

    return Scores({OVERALL: score(None)} | {kind: score(kind) for kind in sorted({e[0] for e in expected | found})})


def _entities(corpus: Corpus, spans: Spans, gold_sentence: Ints) -> _Entities:
    """As in the CoNLL 2003 script, an `I-` that continues nothing opens an entity."""
    tags = corpus.attribute(ENTITIES)
    for tag in tags.values():
        if tag != "O" and not (tag.startswith(("B-", "I-")) and tag[2:]):
            line = corpus.frames[corpus.sentence_of_word[tags.isin(tag).argmax()]].line
            raise InputError(corpus.name, f"the tag {excerpt(tag)} is not O, B-TYPE or I-TYPE; convert to IOB2", line)
    kind = tags.map(lambda tag: tag[2:] or UNKNOWN)
    continues = tags.per_word(lambda tag: tag.startswith("I-"), bool) & (corpus.ids > 1)
    continues &= kind.codes == np.roll(kind.codes, 1)
    firsts, lasts = np.flatnonzero(kind.known & ~continues), np.flatnonzero(kind.known & ~np.roll(continues, -1))
    entities = zip(kind.take(firsts).strings(), spans.start[firsts].tolist(), spans.end[lasts].tolist(), strict=True)
    return dict(zip(entities, gold_sentence[firsts].tolist(), strict=True))
