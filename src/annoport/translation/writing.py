"""The target's letter case and spacing: taken out for training, and put back as the training text had them."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import regex

from ..corpus import Column, Corpus
from ..formats.model_file import State
from ..runtime.arrays import Bools, Ints, offsets_of, owners
from ..segmentation.sentences import space_after
from ..segmentation.words import is_unspaced, split_chunk
from .clitics import Clitics
from .text import split_column

# On which sides a mark touches its neighbour. A `PAIRED` one opens and closes in turn.
_FREE, _LEFT, _RIGHT, _BOTH, _PAIRED = range(5)
_WORDLIKE = regex.compile(r"[\p{L}\p{N}]")
_CLOSING = regex.compile(r"[\p{Pe}\p{Pf}\p{Terminal_Punctuation}…%]+")
_ENDS_SENTENCE = regex.compile(r"\p{Sentence_Terminal}+")
_CODED = regex.compile(r"\w\.\w\w|[/@_]")
_LONGEST_ABBREVIATION = 3


@dataclass(frozen=True, eq=False, repr=False)
class Writing:
    clitics: Clitics
    tokenized: bool  # Whether the training text was.
    capitalizes: bool
    spacing: Mapping[str, int]

    @classmethod
    def train(cls, text: Corpus, clitics: Clitics, tokenized: bool) -> tuple["Writing", Column, Ints]:
        """Also gives the text's truecased pieces, and each word's offset among them."""
        pieces, offsets = split_column(text.form, clitics.split)
        wordlike = pieces.per_word(_is_wordlike, bool)
        before, bounds = offsets_of(wordlike), offsets[text.sentence_offsets]
        initial = wordlike & (before[:-1] == before[bounds[:-1]][owners(bounds)])
        inside, best = pieces.take(~initial).counts(), dict[str, str]()
        for code in np.argsort(-inside, kind="stable")[: np.count_nonzero(inside)].tolist():
            best.setdefault(pieces.table[code].lower(), pieces.table[code])
        truecased = pieces.map(lambda word: best.get(word.lower(), word)).where(initial, pieces)
        lower = initial & truecased.per_word(str.islower, bool)
        capitalizes = 2 * int((lower & ~pieces.per_word(str.islower, bool)).sum()) > int(lower.sum())
        return cls(clitics, tokenized, capitalizes, {} if tokenized else _spacing(text)), truecased, offsets

    @classmethod
    def restore(cls, state: State) -> "Writing":
        spacing = {mark: int(sides) for mark, sides in state["spacing"].items()}
        return cls(
            Clitics(frozenset(map(str, state["clitics"]))),
            bool(state["tokenized"]),
            bool(state["capitalizes"]),
            spacing,
        )

    def state(self) -> State:
        return vars(self) | {"clitics": sorted(self.clitics.pieces)}

    def pieces(self, text: str) -> list[str]:
        """Offered text, as the models would know it."""
        words = text.split() if self.tokenized else [word for chunk in text.split() for word in split_chunk(chunk)]
        return [piece for word in words for piece in self.clitics.split(word)]

    def words(self, pieces: Sequence[str], opens: bool) -> tuple[list[str], list[int]]:
        """Join clitics and restore capitals. Also gives each piece's word. `opens` tells if a sentence starts here."""
        words, word_of, open_end = list[str](), [], False
        for piece in pieces:
            left, right = self.clitics.leans_left(piece), self.clitics.leans_right(piece)
            piece = piece[left : len(piece) - right]
            if words and (left or open_end):
                words[-1] += piece
            else:
                words.append(piece)
            open_end = right
            word_of.append(len(words) - 1)
        for place, word in enumerate(words if self.capitalizes else ()):
            if _is_wordlike(word):
                words[place] = (
                    word[0].title() + word[1:] if opens and word.islower() and not _CODED.search(word) else word
                )
                opens = False
            elif _ENDS_SENTENCE.fullmatch(word):
                opens = opens or word != "." or len(words[place - 1]) > _LONGEST_ABBREVIATION
        return words, word_of

    def text(self, words: Sequence[str]) -> str:
        parts, opened, touching = list[str](), set[str](), True
        for word in words:
            sides = _FREE if word.isalpha() else self.spacing.get(word, _default_sides(word))
            if sides == _PAIRED:
                sides = _LEFT if word in opened else _RIGHT
                opened ^= {word}
            if not (touching or sides & _LEFT or (is_unspaced(word[0]) and is_unspaced(parts[-1][-1]))):
                parts.append(" ")
            parts.append(word)
            touching = bool(sides & _RIGHT)
        return "".join(parts)


def _is_wordlike(word: str) -> bool:
    return word.isalpha() or bool(_WORDLIKE.search(word))


def _default_sides(word: str) -> int:
    if word == '"':
        return _PAIRED
    if unicodedata.east_asian_width(word[0]) in "FW" and unicodedata.category(word[0])[0] == "P":
        return _BOTH
    if _CLOSING.fullmatch(word):
        return _LEFT
    return _RIGHT if len(word) == 1 and (unicodedata.category(word) in ("Ps", "Pi") or word in "¿¡$£") else _FREE


def _spacing(text: Corpus) -> dict[str, int]:
    """How each mark that stands beside words is spaced from them."""
    form, spaced = text.form, space_after(text)[:-1]
    wordlike, inner = form.per_word(_is_wordlike, bool), np.diff(owners(text.segment_word_offsets)) == 0

    def touching(codes: Ints, beside_word: Bools) -> tuple[Ints, Ints]:
        seen = np.bincount(codes[beside_word & inner], minlength=len(form.table))
        return np.bincount(codes[beside_word & inner & ~spaced], minlength=len(form.table)) / np.maximum(seen, 1), seen

    (left, seen_left), (right, seen_right) = (
        touching(form.codes[1:], wordlike[:-1]),
        touching(form.codes[:-1], wordlike[1:]),
    )
    spacing = {}
    for code in np.flatnonzero(seen_left + seen_right).tolist():
        if not _is_wordlike(mark := form.table[code]):
            usual = _default_sides(mark)
            shares = np.where(
                [seen_left[code], seen_right[code]], [left[code], right[code]], [usual & _LEFT, usual & _RIGHT]
            )
            paired = mark in "\"'" and 0.1 < (left[code] + right[code]) / 2 < 0.9
            spacing[mark] = _PAIRED if paired else _LEFT * int(shares[0] > 0.5) + _RIGHT * int(shares[1] > 0.5)
    return spacing
