"""How knowledge from outside the phrase table reaches the decoder: extra options, and scores in context."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ..formats.model_file import State
from ..runtime.arrays import Bools, Floats, Ints
from .text import Source

TABLE, COPY, MARKUP = "table", "copy", "markup"
# What an offer overrules where it stands: nothing; all but the table's translations of whole words; everything.
OPEN, FIRM, LITERAL = range(3)


class Offer(NamedTuple):
    """A translation of the units `start:stop` of a sentence. It competes like a table entry of that probability."""

    sentence: int
    start: int
    stop: int
    text: str  # Ordinary target text, never empty.
    probability: float = 1.0
    force: int = OPEN


@dataclass(frozen=True, eq=False, repr=False)
class Options:
    """Every translation that the decoder may use in some sentences, ordered by sentence, start and stop."""

    sentence: Ints
    start: Ints  # In units, within the sentence.
    stop: Ints
    origin: Ints  # An index into `origins`.
    origins: Sequence[str]  # `TABLE`, `COPY`, `MARKUP`, and then the advisers' names.
    probability: Floats  # Of the translation, given the source phrase alone.
    word_offsets: Ints  # Option `o` has the target words `words[word_offsets[o]:word_offsets[o + 1]]`.
    words: Ints  # Target ids. Those past the vocabulary's end index `new_words`.
    new_words: Sequence[str]
    link_offsets: Ints  # Target word `w` is linked to the units `links[link_offsets[w]:link_offsets[w + 1]]`.
    links: Ints  # Within the sentence.

    def __len__(self) -> int:
        return len(self.sentence)


class Adviser(Protocol):
    """Trained without the tuning sentences, stored in the model, and called from several threads at once."""

    @property
    def features(self) -> Mapping[str, float]:
        """The names of the columns that `score` gives, with the weights that tuning starts from."""

    def offer(self, source: Source, known: Bools) -> Iterable[Offer]:
        """More options. `known` marks the units that the table can translate alone; the rest are else copied."""

    def score(self, source: Source, options: Options) -> Floats:
        """[options, features]. A translation's feature is the sum over the options that it uses."""

    def state(self) -> State: ...
