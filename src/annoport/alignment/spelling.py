"""Spellings as sets of bits, so that two words of any scripts can be compared in a few instructions."""

import re
from collections.abc import Sequence

import numpy as np
from anyascii import anyascii

from ..runtime.arrays import Ints

_LONGEST = 40
_INNER_MARKS = re.compile(r"(?<=[a-z0-9])[^a-z0-9\n]+|[^a-z0-9\n]+(?=[a-z0-9])")
_DOUBLED = re.compile(r"([a-z])(?=\1)")
_ALIKE = str.maketrans("cqzywj", "kksivi")
# Loans and names keep their consonants, roughly, where scripts differ in their vowels or leave them out.
_CONSONANTS = str.maketrans("bdgvzcqr", "ptkfskkl", "aeiouyhwj")


def romanize(words: Sequence[str]) -> list[str]:
    return [(word if word.isascii() else anyascii(word).lower() or word)[:_LONGEST] for word in words]


def signatures(romanized: Sequence[str]) -> Ints:
    """(3, words) uint64: 128 bits for the word's letter pairs, then 64 for the pairs of its consonants alone."""
    text = "\n".join(["", *(word.replace("\n", "") for word in romanized), ""])
    text = _INNER_MARKS.sub("", text).replace("ph", "f").replace("th", "t").replace("x", "ks")
    letters, starts = _bigram_hashes(text.translate(_ALIKE))
    consonants, consonant_starts = _bigram_hashes(text.translate(_CONSONANTS))
    bits = np.uint64(1) << (letters & np.uint64(63))
    low = letters < 64
    return np.array(
        [
            np.bitwise_or.reduceat(bits * low, starts),
            np.bitwise_or.reduceat(bits * ~low, starts),
            np.bitwise_or.reduceat(np.uint64(1) << (consonants & np.uint64(63)), consonant_starts),
        ]
    )


def _bigram_hashes(lines: str) -> tuple[Ints, Ints]:
    """A 7-bit hash of each pair of characters, line breaks included, and where each line's hashes start."""
    codes = np.frombuffer(_DOUBLED.sub("", lines).encode("utf-32-le", "replace"), np.uint32).astype(np.uint64)
    mixed = (codes[:-1] << np.uint64(21) | codes[1:]) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xBF58476D1CE4E5B9)
    return mixed >> np.uint64(57), np.flatnonzero(codes[:-1] == ord("\n"))
