"""Features of a verb's translations in a tagged corpus of another language (Tsang, Stevenson and Merlo 2002)."""

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import regex

from ...corpus import UNKNOWN, Column, Corpus
from ...corpus.characters import PUNCTUATION, character_kinds
from ...corpus.column import fold
from ...formats.dictionary import Dictionary
from ...formats.word_table import read_word_table
from ...runtime import InputError, PathLike
from ...runtime.arrays import Bools, Ints
from .tally import Features, Tally, axes, divided, selection, share_of

CHINESE_PARTICLES = Path(__file__).with_name("particles.txt")
Particles = Mapping[str, Sequence[str]]
"""The words of each kind, such as `passive`. Those of a kind that ends in `-after` follow their verb."""

_VERB_TAGS = "verb-tags"  # Not a kind of particle: how the XPOS of verbs begin.
_REACH = 8  # Words from a particle to its verb.
_PHRASE_SHARE = 0.1  # "To draw water" says less about `draw` than "to draw" does.
_SHORTEST_PART = 3
_IDEOGRAPHS = regex.compile(r"\p{Han}+")


def read_particles(path: PathLike, encoding: str = "utf-8") -> Particles:
    particles: dict[str, list[str]] = {}
    for kind, words, _ in read_word_table(path, encoding, "passive 被 遭"):
        particles.setdefault(kind.rstrip(":"), []).extend(words)
    return particles


class Translations:
    """A corpus's verbs, pooled for each English verb. An occurrence counts by the share of its word's meanings."""

    def __init__(
        self,
        corpus: Corpus,
        dictionary: Dictionary,
        particles: Particles,
        verbs: Sequence[str],
        forms: Mapping[str, str],
    ) -> None:
        """`forms` gives the verb of each inflected English form."""
        self._corpus, self._form = corpus, corpus.form.map(fold)
        self._particles = {kind: self._among(words) for kind, words in particles.items() if kind != _VERB_TAGS}
        self._tag = corpus.xpos.where(corpus.xpos.known, corpus.upos)
        beginnings = tuple(particles.get(_VERB_TAGS, ("V", "v")))
        by_xpos = corpus.xpos.per_word(lambda tag: tag.startswith(beginnings), bool)
        self._is_verb = corpus.upos.isin("VERB") | (by_xpos & (~corpus.upos.known | (_VERB_TAGS in particles)))
        if not self._is_verb.any():
            advice = f"tag it with `annoport annotate`, or add a line `{_VERB_TAGS} PREFIX...` to its particles"
            raise InputError(corpus.name, f"has no VERB in UPOS and no XPOS that begins with {beginnings[0]}; {advice}")

        entries = dictionary.translations
        self._words = list(dict.fromkeys(entry.spellings for entry in entries))
        index = {spellings: position for position, spellings in enumerate(self._words)}
        listed = set(verbs)

        def verb_of(english: str) -> str:
            head = english if english in listed else english.partition(" ")[0]
            return forms.get(head, head) if dictionary.inflected and head not in listed else head

        english = Column.encode([entry.english for entry in entries])
        phrase = english.per_word(lambda own: " " in own and own not in listed, bool)
        shares = np.array([entry.share for entry in entries]) * np.where(phrase, _PHRASE_SHARE, 1)
        word = np.array([index[entry.spellings] for entry in entries], np.int64)
        meaning = english.map(verb_of)
        self._meanings = Tally.of(word, len(index), meaning, shares)
        self._selection = selection(verbs, meaning.table)
        self._pooling = self._selection @ self._meanings.counts.T

        # A simplified spelling may be shared by several words. It goes to the one that has no other, if there is one.
        word_of = {own: index[spellings] for spellings in sorted(index, key=len, reverse=True) for own in spellings}
        by_lemma = corpus.lemma.per_word(lambda lemma: word_of.get(fold(lemma), -1), np.int64)
        self._word = np.where(by_lemma >= 0, by_lemma, self._form.per_word(lambda own: word_of.get(own, -1), np.int64))
        self._uses = np.flatnonzero(self._is_verb & (self._word >= 0))
        self._frequency = np.bincount(self._word[self._uses], minlength=len(index))
        self.counts = (self._pooling > 0) @ self._frequency
        self.translated = self._pooling.sum(1) > 0
        if not self.translated.any():
            raise InputError(dictionary.name, "translates none of the verbs; put the English word first on each line")
        self._morphemes = _morphemes(list(index), set(self._form.table) - {UNKNOWN})

    def paper_features(self) -> Features:
        """The verb tags, each kind of particle that the corpus has, and the patterns of morphemes."""
        features = Tally.of(self._word[self._uses], len(self._words), self._tag.take(self._uses)).shares(
            "tag", self._pooling
        )
        for kind, found in self._particles.items():
            if found.any():
                marked = self._marked_by(found, step=-1 if kind.endswith("-after") else 1)[self._uses]
                counts = np.bincount(self._word[self._uses], marked, len(self._words))
                features[kind] = share_of(self._pooling @ counts, self._pooling @ self._frequency)
        usual = self._usual_tags()
        patterns = ["-".join(usual.get(part, "?") for part in parts[:4]) for parts in self._morphemes]
        by_word = Tally.of(np.arange(len(patterns)), len(patterns), Column.encode(patterns), self._frequency)
        return features | by_word.shares("pattern", self._pooling)

    def general_features(self) -> Features:
        """The translations' morphemes and other meanings, which need no occurrence in the corpus."""
        owners = np.repeat(np.arange(len(self._morphemes)), list(map(len, self._morphemes)))
        parts = Tally.of(owners, len(self._morphemes), Column.encode(list(chain.from_iterable(self._morphemes))))
        features = parts.typical("morpheme", self._pooling) | self._meanings.typical("meaning", self._pooling)
        words_of, english = self._meanings.counts.T.tocsr(), self._meanings.values
        spread = {"morpheme": divided(parts.counts, np.sqrt(parts.counts.sum(1))), "meaning": self._meanings.counts}
        for name, counts in spread.items():
            features |= axes(f"{name}-axis", words_of @ counts, english, (words_of > 0).sum(1), self._selection)
        return features

    def absent_particles(self) -> list[str]:
        return [kind for kind, found in self._particles.items() if not found.any()]

    def _among(self, words: Sequence[str]) -> Bools:
        found = np.zeros(self._corpus.word_count, bool)
        for form, _, tag in (word.partition("/") for word in words):
            tagged = not tag or self._corpus.xpos.isin(tag) | self._corpus.upos.isin(tag)
            found |= self._form.isin(fold(form)) & tagged
        return found

    def _marked_by(self, particles: Bools, step: int) -> Bools:
        """The first verb from each particle in one direction, unless punctuation or the sentence's end comes first."""
        marked, sentence = np.zeros(len(particles), bool), self._corpus.sentence_of_word
        punctuation = character_kinds(self._form) == PUNCTUATION
        at: Ints = np.flatnonzero(particles)
        for _ in range(_REACH):
            at = at[(at + step >= 0) & (at + step < len(marked))]
            at = at[(sentence[at + step] == sentence[at]) & ~punctuation[at + step]] + step
            marked[at[self._is_verb[at]]] = True
            at = at[~self._is_verb[at]]
        return marked

    def _usual_tags(self) -> dict[str, str]:
        """Each form's commonest part of speech: its UPOS, or the first letter of its XPOS."""
        corpus = self._corpus
        coarse = corpus.upos.where(corpus.upos.known, corpus.xpos.map(lambda tag: tag[0]))
        usual = Tally.of(self._form.codes, len(self._form.table), coarse).counts.argmax(axis=1).tolist()
        return {form: coarse.table[code] for form, code in zip(self._form.table, usual, strict=True) if code}


def _morphemes(words: Sequence[tuple[str, ...]], known: set[str]) -> list[Sequence[str]]:
    """Each word's ideographs or, in other scripts, the two known words that it is made of, if any."""

    def parts(word: str) -> Sequence[str]:
        if _IDEOGRAPHS.fullmatch(word):
            return list(word)
        cuts = ((word[:cut], word[cut:]) for cut in range(_SHORTEST_PART, min(len(word), 50) - _SHORTEST_PART + 1))
        return next((halves for halves in cuts if known.issuperset(halves)), [word])

    # One script for all words, or the two spellings of a morpheme would look unrelated.
    script = max((0, -1), key=lambda place: sum(spellings[place] in known for spellings in words))
    return [parts(spellings[script]) for spellings in words]
