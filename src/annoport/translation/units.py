"""Source words in pieces that are common enough to learn: clitics, stems, parts of compounds, Chinese characters.

All pieces are found in the training text. Common words stay whole.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import regex
from opencc import OpenCC

from ..corpus import Column
from ..corpus.column import fold
from ..formats.model_file import State, require
from .clitics import JOIN, Clitics

_COMMON = 50
_COMMON_HAN = 20
_LONGEST_AFFIX, _SHORTEST_STEM, _SHORTEST_PART, _LONGEST_WORD = 3, 3, 4, 40
_AFFIX_SHARE, _AFFIX_RATE = 0.004, 0.15
_HAN = regex.compile(r"\p{Han}")
_HAN_PIECES = regex.compile(r"\p{Han}|\P{Han}+")
_ABJAD = regex.compile(r"[\p{Arabic}\p{Hebrew}]")
_OPTIONAL_MARKS = regex.compile(r"[\p{Mn}ـ]")
_MARKED_WORD = regex.compile(r"[\p{L}\p{M}]+")
_POWER = regex.compile(r"\p{No}")  # 10² is not 102.
_HYPHEN = regex.compile(r"(?<=\w)([-‐‑])(?=\w)")
_converter = cache(OpenCC)


@lru_cache(2**16)
def normalized(word: str) -> str:
    """One spelling for what writers vary freely: case, width, optional vowel marks, traditional characters."""
    if word.isascii():
        return word.lower()
    plain = "".join(fold(word if _POWER.search(word) else unicodedata.normalize("NFKC", word)).split())
    if _HAN.search(plain):
        plain = _converter("t2s").convert(plain)
    elif _ABJAD.match(plain):
        plain = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", plain)).replace("ى", "ي")
    return plain or word


@dataclass(frozen=True, eq=False, repr=False)
class Splitter:
    clitics: Clitics
    counts: Mapping[str, int]
    families: Mapping[str, int]  # How often each stem occurs, bare or with affixes.
    prefixes: Sequence[str]
    suffixes: Sequence[str]

    @classmethod
    def train(cls, words: Column) -> "Splitter":
        words = words.map(normalized)
        clitics, counts = Clitics.train(words.table), Counter[str]()
        for word, count in zip(words.table, words.counts().tolist(), strict=True):
            for piece in clitics.split(word):
                counts[piece] += count
        plain = {word for word in counts if _is_plain(word)}
        suffixes = _productive_endings(plain)
        prefixes = [ending[::-1] for ending in _productive_endings({word[::-1] for word in plain})]
        families = Counter[str]()
        splitter = cls(clitics, dict(counts), families, prefixes, suffixes)
        for word in sorted(plain):
            stems = {stem for _, stem, _ in splitter._peeled(word)}
            stems |= {inner for outer in stems for _, inner, _ in splitter._peeled(outer)}
            for stem in sorted(stems | {word}):
                families[stem] += counts[word]
        return splitter

    @classmethod
    def restore(cls, state: State) -> "Splitter":
        counts, families = (
            {word: int(count) for word, count in state[name].items()} for name in ("counts", "families")
        )
        require(min([0, *counts.values()]) >= 0, "a count is negative")
        clitics, prefixes, suffixes = (list(map(str, state[name])) for name in ("clitics", "prefixes", "suffixes"))
        return cls(Clitics(frozenset(clitics)), counts, families, prefixes, suffixes)

    def state(self) -> State:
        return vars(self) | {"clitics": sorted(self.clitics.pieces)}

    def split(self, word: str) -> list[str]:
        return [unit for piece in self.clitics.split(normalized(word)) for unit in self._split(piece)]

    def _split(self, word: str) -> list[str]:
        count = self.counts.get(word, 0)
        if not word.isascii() and _HAN.search(word):
            return [word] if count >= _COMMON_HAN else _HAN_PIECES.findall(word)
        if count >= _COMMON or len(word) > _LONGEST_WORD:
            return [word]
        if not _is_plain(word):
            parts = _HYPHEN.split(word) if word[0].isalpha() else [word]
            return parts if len(parts) == 1 else [unit for part in parts for unit in self._split(part)]
        best, pieces = float(self.families.get(word, 0)), None
        for prefix, stem, suffix in self._peeled(word):
            if (family := self.families.get(stem, 0)) > best:
                best, pieces = family, ([prefix + JOIN] * bool(prefix), [stem], [JOIN + suffix] * bool(suffix))
        # Compounds, by the geometric mean of their parts' counts (Koehn and Knight 2003).
        for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
            if tail := self.counts.get(word[cut:], 0):
                for head in word[:cut], word[: max(cut - 1, _SHORTEST_PART)]:
                    if (mean := (self.counts.get(head, 0) * tail) ** 0.5) > max(best, 3):
                        link = word[len(head) : cut]
                        best, pieces = mean, ([], [head, *[JOIN + link] * bool(link), word[cut:]], [])
        if pieces is None:
            return [word]
        return [*pieces[0], *(unit for stem in pieces[1] for unit in self._split(stem)), *pieces[2]]

    def _peeled(self, word: str) -> Iterator[tuple[str, str, str]]:
        """The ways to take off one affix."""
        for length in range(1, min(_LONGEST_AFFIX, len(word) - _SHORTEST_STEM) + 1):
            if word[:length] in self.prefixes:
                yield word[:length], word[length:], ""
            if word[-length:] in self.suffixes:
                yield "", word[:-length], word[-length:]


def _is_plain(word: str) -> bool:
    return (word.isalpha() or _MARKED_WORD.fullmatch(word) is not None) and not _HAN.search(word)


def _productive_endings(words: set[str]) -> list[str]:
    """The endings that many words have, and that often leave a word when taken off."""
    ending, leaving = Counter[str](), Counter[str]()
    for word in words:
        for length in range(1, min(_LONGEST_AFFIX, len(word) - _SHORTEST_STEM) + 1):
            ending[word[-length:]] += 1
            leaving[word[-length:]] += word[:-length] in words
    least = max(_AFFIX_SHARE * len(words), 10)
    return sorted(affix for affix, count in leaving.items() if count >= max(least, _AFFIX_RATE * ending[affix]))
