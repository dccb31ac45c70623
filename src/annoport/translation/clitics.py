"""Words that an apostrophe joins, such as `l'uomo` and `Tom's`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ..corpus.column import fold

JOIN = "+"  # Marks the side on which a piece was cut from its word.
_LEAST_HOSTS = 3


@dataclass(frozen=True)
class Clitics:
    pieces: frozenset[str]  # Such as `l'+` and `+'s`.

    @classmethod
    def train(cls, words: Iterable[str]) -> "Clitics":
        """The apostrophe goes with the part that has more kinds of partner."""
        pairs = [sides for word in set(map(fold, words)) if (sides := _sides(word))]
        hosts = Counter(side for sides in pairs for side in sides)
        wins = Counter(max(sides, key=hosts.__getitem__) for sides in pairs)
        return cls(frozenset(piece for piece, count in wins.items() if count >= _LEAST_HOSTS))

    def split(self, word: str) -> list[str]:
        if not (sides := _sides(word)):
            return [word]
        if fold(sides[1]) in self.pieces:
            return [sides[0][:-2], sides[1]]
        return [sides[0], sides[1][2:]] if fold(sides[0]) in self.pieces else [word]

    def leans_left(self, word: str) -> bool:
        return word.startswith(JOIN) and fold(word) in self.pieces

    def leans_right(self, word: str) -> bool:
        return word.endswith(JOIN) and fold(word) in self.pieces


def _sides(word: str) -> tuple[str, str] | None:
    place = max(word.rfind("'"), word.rfind("’"))
    if 0 < place < len(word) - 1 and JOIN not in word:
        return word[: place + 1] + JOIN, JOIN + word[place:]
    return None
