"""Translations for words that training never saw: a relative's, their parts', a transliteration, or a copy.

A classifier gives each guess its probability. It learns from the training text's words that occur only once, treated
as if they were unknown, so each language gets the kinds of guess that work for it.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np
from anyascii import anyascii

from ...learning.examples import binary_examples, with_bias
from ...learning.features import hash_strings
from ...learning.maximum_entropy import normalized, train_maximum_entropy
from ...learning.sparse_weights import SparseWeights
from ...runtime import Runtime
from ...runtime.arrays import Ints
from .chunking import LONGEST_WORD
from .relatives import Relatives
from .spelling import Speller

_FACTS = 10
_MOST_SPELLINGS, _MOST_GUESSES = 4, 6
_SHORTEST_PART = 3
# A real word that is almost surely wrong misleads a reader more than a transliteration or a copy does.
_OTHER_WORDS, _LEAST_CHANCE = ("relative", "split"), 0.04
_EPOCHS, _RATE = 8, 0.03


class Stranger(NamedTuple):
    """A unit that the table lacks, or a new word that was cut into several units."""

    spelled: str  # As units are.
    written: str
    pieces: int
    unknown: int  # Of those pieces.
    initial: bool


class Guess(NamedTuple):
    stranger: int
    text: str
    facts: list[str]


@dataclass(frozen=True, eq=False, repr=False)
class Guesser:
    relatives: Relatives
    speller: Speller
    familiar: Mapping[str, str]  # The target text's words, from their lower case.

    def guesses(self, strangers: Sequence[Stranger]) -> list[Guess]:
        words = [stranger.spelled for stranger in strangers]
        nearest, spellings = self.relatives.nearest(words), self.speller.spell(words, self.familiar)
        found = []
        for number, (stranger, relatives, spelled) in enumerate(zip(strangers, nearest, spellings, strict=True)):
            # A code such as A320 must not turn into a similar one.
            coded = any(map(str.isdigit, stranger.spelled))
            own = [*self._respelled(stranger, [] if coded else spelled)]
            if stranger.unknown and len(stranger.spelled) <= LONGEST_WORD and not coded:
                own += self._borrowed(stranger.spelled, relatives)
                own += self._split(stranger.spelled) if stranger.pieces == 1 else ()
            support = Counter(text.lower() for text, _ in own)
            common = [
                f"capital {stranger.written[:1].isupper()} {stranger.initial}",
                f"pieces {min(stranger.pieces, 3)} {min(stranger.unknown, 2)}",
                f"nearest {_level(relatives[0][1] if relatives else 0, 6)}",
            ]
            for text, (kind, *facts) in own:
                facts += [*common, f"support {min(support[text.lower()], 4)}"]
                found.append(Guess(number, text, [f"{kind} {fact}" for fact in facts]))
        return found

    def _respelled(self, stranger: Stranger, spellings: list[tuple[str, float]]) -> Iterator[tuple[str, list[str]]]:
        length, foreign = f"length {min(len(stranger.spelled), 12)}", self.speller.is_foreign(stranger.written)
        if foreign and not spellings:
            spellings = [(anyascii(stranger.spelled).lower().strip() or stranger.spelled, 0.1)]
        if not foreign:
            familiar = f"familiar {stranger.spelled in self.familiar}"
            yield (
                stranger.written,
                ["copy", length, familiar, f"ends {stranger.spelled[-1]}", f"ends {stranger.spelled[-2:]}"],
            )
        for rank, (text, chance) in enumerate(spellings[:_MOST_SPELLINGS]):
            usual = self.familiar.get(text)
            if foreign or text != stranger.spelled:
                known = f"{usual is not None} {usual is not None and usual.islower()}"
                facts = [f"{known} {length}", f"{known} rank {rank}", f"{known} chance {_level(chance, 6)}"]
                name = foreign or (stranger.written[:1].isupper() and not stranger.initial)
                cased = usual or (self.speller.as_name(text) if name else text)
                yield cased, ["spelling", *facts, f"starts {stranger.spelled[0]}", f"ends {text[-3:]}"]

    def _borrowed(self, word: str, relatives: list[tuple[int, float]]) -> Iterator[tuple[str, list[str]]]:
        for rank, (unit, likeness) in enumerate(relatives):
            relative = self.relatives.source.words[unit]
            ours, theirs, size = SequenceMatcher(None, word, relative).find_longest_match()
            facts = [
                f"likeness {_level(likeness, 12)}",
                f"rank {rank} stem {min(size, 7)}",
                f"front {word[:ours]}>{relative[:theirs]}",
                f"back {word[ours + size :]}>{relative[theirs + size :]}",
                f"left over {min(len(word) - size, 5)} {min(len(relative) - size, 5)}",
            ]
            count = min(int(math.log(self.relatives.counts[unit], 3)), 4)
            for text, share in self.relatives.translate(unit):
                yield text, ["relative", *facts, f"share {_level(share, 5)} {count} {' ' in text}"]

    def _split(self, word: str) -> Iterator[tuple[str, list[str]]]:
        """Two known words, perhaps with a letter between them."""
        index, translate = self.relatives.source.index, self.relatives.translate
        for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
            tail = translate(index.get(word[cut:], 0))
            head = translate(index.get(word[:cut]) or index.get(word[: cut - 1], 0)) if tail else None
            if head:
                facts = [f"shorter {min(cut, len(word) - cut, 6)}", f"share {_level(head[0][1] * tail[0][1], 5)}"]
                yield f"{head[0][0]} {tail[0][0]}", ["split", *facts]


def learn_to_judge(guesses: Sequence[Guess], right: Sequence[bool], runtime: Runtime) -> SparseWeights:
    """With nothing to learn from, all guesses are as good as each other."""
    if not guesses:
        return SparseWeights.of_matrix(np.zeros(0, np.uint32), np.zeros((0, 2)))
    examples, kept = binary_examples(_keys(guesses), np.array(right), 2, fewest=3)
    return SparseWeights.of_matrix(kept, train_maximum_entropy(examples, _EPOCHS, _RATE, runtime.random("guesses")))


def best_guesses(guesses: Sequence[Guess], judge: SparseWeights, strangers: int) -> list[list[tuple[str, float]]]:
    """The few likeliest translations of each stranger, with their probabilities."""
    chances = np.exp(normalized(judge.scores(_keys(guesses), 2)))[:, 1]
    found: list[dict[str, float]] = [{} for _ in range(strangers)]
    for guess in np.argsort(-chances, kind="stable").tolist():
        stranger, text, facts = guesses[guess]
        if chances[guess] >= _LEAST_CHANCE or not facts[0].startswith(_OTHER_WORDS):
            found[stranger].setdefault(text, float(chances[guess]))
    return [list(own.items())[:_MOST_GUESSES] for own in found]


def _keys(guesses: Sequence[Guess]) -> Ints:
    """Rows are filled up with facts that only name the kind of guess."""
    rows = ([*facts, *(f"{facts[0][:4]} {slot}" for slot in range(len(facts), _FACTS))] for _, _, facts in guesses)
    return with_bias(hash_strings(fact for row in rows for fact in row).reshape(-1, _FACTS))


def _level(share: float, levels: int) -> int:
    return min(int(share * levels), levels - 1)
