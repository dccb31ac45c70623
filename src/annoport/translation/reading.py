"""From a corpus of source words to the units that the decoder translates."""

from dataclasses import dataclass

import numpy as np
import regex

from ..corpus import Column, Corpus
from ..corpus.characters import PUNCTUATION, character_kinds
from ..formats.model_file import State
from ..runtime.arrays import Bools, Ints, offsets_of, owners
from ..segmentation.sentences import space_after
from .text import Source, Vocabulary, split_column
from .units import Splitter, normalized
from .word_order import MAX_UNITS

_PAUSE = regex.compile(r"(\p{Sentence_Terminal}+|[;:；：؛])|\p{Terminal_Punctuation}")


@dataclass(frozen=True, eq=False, repr=False)
class Reading:
    splitter: Splitter | None
    speech: bool  # Whether punctuation is left out, as in a transcript.

    @classmethod
    def restore(cls, state: State) -> "Reading":
        return cls(Splitter.restore(state["splitter"]) if state["splitter"] else None, bool(state["speech"]))

    def state(self) -> State:
        return {"splitter": self.splitter and self.splitter.state(), "speech": self.speech}

    def split(self, word: str) -> list[str]:
        return self.splitter.split(word) if self.splitter else [normalized(word)]

    def source(self, text: Corpus, bounds: Ints, vocabulary: Vocabulary | None = None) -> tuple[Source, Vocabulary]:
        """The units of the sentences that `bounds` gives in words. With no vocabulary, one is made."""
        units, offsets = split_column(text.form, self.split)
        vocabulary = vocabulary or Vocabulary.of(units.table)
        source = Source(vocabulary.ids(units), offsets[bounds], units, owners(offsets), text.form, space_after(text))
        return source, vocabulary


def spoken_units(source: Source) -> Bools:
    """All but punctuation. A sentence of nothing else keeps it, so that it does not vanish."""
    spoken = character_kinds(source.words)[source.word_of] != PUNCTUATION
    return spoken | np.repeat(np.diff(offsets_of(spoken)[source.offsets]) == 0, source.lengths)


def cut_long_sentences(source: Source, held: Bools) -> Ints:
    """Offsets with none more than `MAX_UNITS` apart, cut at the best pauses and not after a unit that is `held`."""
    cuts = []
    long = np.flatnonzero(source.lengths > MAX_UNITS)
    if len(long):
        merit = _pauses(source.units) + np.append(np.diff(source.word_of) > 0, True) - 10 * held
    for sentence in long:
        start, stop = source.offsets[sentence : sentence + 2]
        while stop - start > MAX_UNITS:
            places = np.arange(start, min(start + MAX_UNITS, stop - 3))[::-1]
            start = places[(merit[places] - 4 * (places < start + MAX_UNITS // 4)).argmax()] + 1
            cuts.append(start)
    return np.sort(np.append(source.offsets, np.array(cuts, np.int64)))


def _pauses(units: Column) -> Ints:
    return units.per_word(lambda unit: 1 + bool(match[1]) if (match := _PAUSE.fullmatch(unit)) else 0, np.int64)
