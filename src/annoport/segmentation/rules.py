"""The decisions that splitting needs, made by rule. A trained tokenizer overrides them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..corpus import Corpus
from ..corpus.column import fold
from ..runtime.arrays import Bools
from .sentences import clause_ends, possible_ends
from .words import detach_quotes, split_chunk


class SplitToken(NamedTuple):
    form: str
    words: Sequence[str]


class Rules:
    """`expansions` gives the words of multiword tokens, in lower case: `{"zum": ["zu", "dem"]}`."""

    def __init__(self, expansions: Mapping[str, Sequence[str]] | None = None) -> None:
        self.expansions = {fold(token): list(words) for token, words in (expansions or {}).items()}

    def chunks(self, segment: str) -> list[str]:
        return detach_quotes(segment).split()

    def tokens(self, chunks: Sequence[str]) -> list[list[SplitToken]]:
        return [[self.expand(form) for form in split_chunk(chunk)] for chunk in chunks]

    def sentence_ends(self, words: Corpus) -> Bools:
        """Given each segment as one sentence, the words after which it should be cut."""
        return possible_ends(words)[1] | clause_ends(words)

    def expand(self, form: str) -> SplitToken:
        words = self.expansions.get(fold(form)) if self.expansions else None
        if not words:
            return SplitToken(form, (form,))
        if form.isupper() and len(form) > 1:
            return SplitToken(form, [word.upper() for word in words])
        return SplitToken(form, [words[0].capitalize(), *words[1:]] if form[0].isupper() else words)
