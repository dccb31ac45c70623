"""What a word's characters say about it in any language."""

import numpy as np
import regex

from ..runtime.arrays import Ints
from .column import Column

WORD, PUNCTUATION, NUMBER, SYMBOL = range(4)
_PUNCTUATION = regex.compile(r"[[\p{P}`´]--[%&#@§‰*/]]+", regex.VERSION1)
_NUMBER = regex.compile(r"\p{Nd}+(?:[.,:\s]\p{Nd}+)*")
_SYMBOL = regex.compile(r"[\p{S}\p{P}]+")


def character_kinds(form: Column) -> Ints:
    def kind(word: str) -> int:
        if word.isalpha():
            return WORD
        patterns = {PUNCTUATION: _PUNCTUATION, NUMBER: _NUMBER, SYMBOL: _SYMBOL}
        return next((kind for kind, pattern in patterns.items() if pattern.fullmatch(word)), WORD)

    return form.per_word(kind, np.int8)
