"""Writing a word in the target's script, with what the training text, the gazetteers and the built-in model teach."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...formats.model_file import State
from ...runtime import Runtime
from ...runtime.arrays import Floats
from ..text import AlignedText
from .transliterator import Spellings, Transliterator

LATIN, HAN = "LATIN", "CJK"
_LETTERS_PER_SYLLABLE = 1.4
_PHONETIC_SHARE = 0.001
_FEWEST_PAIRS = 30
_FAMILIAR = 20.0  # How much likelier a spelling is for being a word of the target text.


def script_of(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


def main_scripts(words: Iterable[str]) -> list[str]:
    """The scripts, such as `LATIN`, in which a fair share of these words begin."""
    counts = Counter(script_of(word[0]) for word in words if word[0].isalpha())
    return [script for script, count in counts.most_common() if count * 20 > counts.total()]


@dataclass(frozen=True, eq=False, repr=False)
class Speller:
    scripts: Sequence[str]  # The target's.
    capitals: bool  # Whether the target text has any.
    models: Sequence[Transliterator]

    @classmethod
    def train(cls, pairs: Sequence[tuple[str, str]], text: AlignedText, runtime: Runtime) -> "Speller":
        source_scripts, scripts = main_scripts(text.source_vocabulary.words), main_scripts(text.target_vocabulary.words)
        models = [Transliterator.train(pairs, runtime)] if len(pairs) >= _FEWEST_PAIRS else []
        if scripts[:1] == [LATIN] and not {HAN, "ARABIC"}.isdisjoint(source_scripts):
            models.append(Transliterator.built_in())
        return cls(scripts, any(map(str.istitle, text.target_vocabulary.words)), models)

    @classmethod
    def restore(cls, state: State) -> "Speller":
        return cls(state["scripts"], state["capitals"], [Transliterator.restore(model) for model in state["models"]])

    def state(self) -> State:
        return {"scripts": self.scripts, "capitals": self.capitals, "models": [model.state() for model in self.models]}

    def is_foreign(self, word: str) -> bool:
        return any(letter.isalpha() and script_of(letter) not in (*self.scripts, "MODIFIER") for letter in word)

    def as_name(self, word: str) -> str:
        return word.capitalize() if self.capitals else word

    def name_letters(self, scripts: Sequence[str]) -> tuple[list[str], Floats]:
        """The source letters of these scripts, with roughly their shares in names, as the best model has them."""
        uses: dict[str, int] = {}
        for model in sorted(self.models, key=lambda model: model.pairs):
            sizes = zip(model.chunks, np.diff(model.weights.problem_offsets).tolist(), strict=True)
            uses = {letter: size + 1 for letter, size in sizes if script_of(letter) in scripts} or uses
        return list(uses), np.array(list(uses.values())) / max(sum(uses.values()), 1)

    @cached_property
    def phonetic(self) -> set[str]:
        """The Chinese characters that commonly spell foreign names."""
        return {letter for letter, share in zip(*self.name_letters([HAN]), strict=True) if share >= _PHONETIC_SHARE}

    def spell(self, words: Sequence[str], familiar: Collection[str]) -> list[Spellings]:
        """Spellings in lower case; none for a word that no model covers."""
        pooled: list[defaultdict[str, float]] = [defaultdict(float) for _ in words]
        for model in self.models:
            covered = [number for number, word in enumerate(words) if model.covers(word)]
            for number, spellings in zip(covered, model.spell([words[n] for n in covered]), strict=True):
                # Each Chinese character is a syllable, so a very short spelling has lost some.
                shortest = _LETTERS_PER_SYLLABLE * sum(script_of(letter) == HAN for letter in words[number])
                for text, chance in spellings:
                    if len(text) >= shortest or self.scripts[:1] != [LATIN]:
                        pooled[number][text] += chance * model.pairs**0.5 * (_FAMILIAR if text in familiar else 1)
        found = []
        for chances in pooled:
            ranked = sorted(((t, c) for t, c in chances.items() if not self.is_foreign(t)), key=lambda s: -s[1])
            total = sum(chance for _, chance in ranked)
            found.append([(text, chance / total) for text, chance in ranked if chance])
        return found
