"""Finding the words whose translation must be guessed, and practising on the training text's rarest ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from ...learning.sparse_weights import SparseWeights
from ...runtime import Runtime
from ...runtime.arrays import Bools, Ints, offsets_of
from ..text import AlignedText, Source, Vocabulary, linked_runs
from .guessing import Guess, Guesser, Stranger, learn_to_judge
from .relatives import Relatives
from .spelling import Speller

_PRACTICE_WORDS = 3000
_LETTER = regex.compile(r"\p{L}")


class StrangeRun(NamedTuple):
    start: int
    stop: int
    unknown: int  # How many of those units the table lacks.


def strange_runs(source: Source, unit_offsets: Ints, new: Bools, known: Bools) -> list[StrangeRun]:
    """Each unknown unit with letters, and each `new` word of several units."""
    lettered = source.units.compact().per_word(lambda unit: bool(_LETTER.search(unit)), bool)
    units = np.flatnonzero(~known & lettered)
    words = np.flatnonzero(new & (np.diff(unit_offsets) > 1) & lettered[unit_offsets[:-1]])
    starts, stops = np.append(units, unit_offsets[words]), np.append(units + 1, unit_offsets[words + 1])
    unknown = offsets_of(~known)
    return list(map(StrangeRun, starts.tolist(), stops.tolist(), (unknown[stops] - unknown[starts]).tolist()))


def stranger_at(source: Source, start: int, stop: int, unknown: int) -> Stranger:
    initial = source.offsets[np.searchsorted(source.offsets, start)] == start
    return Stranger(source.spelled(start, stop), source.written(start, stop), stop - start, unknown, bool(initial))


def familiar_words(vocabulary: Vocabulary, ids: Ints | None = None) -> dict[str, str]:
    """By their lower case. In practice on the training text `ids`, those that occur once are left out."""
    kept = np.ones(len(vocabulary), bool) if ids is None else np.bincount(ids, minlength=len(vocabulary)) > 1
    words = sorted((word for word, keep in zip(vocabulary.words, kept.tolist(), strict=True) if keep), key=str.islower)
    return {word.lower(): word for word in words}


def train_judge(
    text: AlignedText,
    unit_offsets: Ints,
    once: Bools,
    relatives: Relatives,
    word_pairs: Sequence[tuple[str, str]],
    runtime: Runtime,
) -> SparseWeights:
    """Guess at the source words that occur `once` as if they were new, and learn which guesses come out right."""
    runs = strange_runs(text.source, unit_offsets, once, relatives.counts[text.source.ids] > 1)
    chosen = runtime.random("practice words").permutation(len(runs))[: min(_PRACTICE_WORDS, len(runs) // 2 + 1)]
    runs = [runs[number] for number in chosen.tolist()]
    strangers = [stranger_at(text.source, *run) for run in runs]
    # The speller must not have learned the very words on which its guesses are judged.
    hidden = {stranger.spelled for stranger in strangers}
    unaware = Speller.train([pair for pair in word_pairs if pair[0] not in hidden], text, runtime)
    guesses = Guesser(relatives, unaware, familiar_words(text.target_vocabulary, text.target.ids)).guesses(strangers)
    return learn_to_judge(guesses, _are_right(guesses, runs, text), runtime)


def _are_right(guesses: Sequence[Guess], runs: Sequence[StrangeRun], text: AlignedText) -> list[bool]:
    """A guess is right if all its words are in the run of target words that its units are linked to."""
    starts, stops = linked_runs(*text.linked, len(text.source.ids))
    references = [
        {
            text.target_vocabulary.words[word].lower()
            for unit in range(start, stop)
            for word in text.target.ids[starts[unit] : stops[unit]]
        }
        for start, stop, _ in runs
    ]
    return [references[guess.stranger].issuperset(guess.text.lower().split()) for guess in guesses]
