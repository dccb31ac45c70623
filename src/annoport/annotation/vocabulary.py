"""What a model knows about words without any labels, and the atoms that this gives each word."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import regex

from ..corpus import Column, Corpus
from ..corpus.column import fold
from ..formats.model_file import State, require, require_array
from ..learning.affixes import induce_suffixes, longest_suffix
from ..learning.features import UNSEEN, Items, LazyAtoms, hash_strings
from ..learning.word_classes import induce_classes
from ..runtime import AnnoportError, Runtime
from ..runtime.arrays import Ints

_CLASS_COUNTS = (24, 96)
_COMMON_WORDS = 120
INDUCED = "induced"  # The atom of the induced tags.
_MOST_INDUCED_TAGS = 250
_SHAPES = regex.compile(r"(?P<X>[\p{Lu}\p{Lt}]+)|(?P<x>[\p{Ll}\p{M}]+)|(?P<d>\p{N}+)|(?P<o>\p{L}[\p{Lo}\p{Lm}\p{M}]*)")
_QUOTES = regex.compile(r"[\p{Pi}\p{Pf}„‚「」『』]")
_DIGITS = regex.compile(r"\d")
_MARKS, _SYMBOLS = regex.compile(r"\p{P}+"), regex.compile(r"\p{S}+")
_DASHES = regex.compile(r"[\p{Pd}--\-]", regex.VERSION1)


def spelling(form: str) -> str:
    """`fold`, with all digits alike, and typographic quotes and dashes as a typewriter has them."""
    if form.isalpha():
        return fold(form)
    return _DIGITS.sub("0", _DASHES.sub("--", _QUOTES.sub('"', fold(form))))


def shape(form: str) -> str:
    """The kinds of character in a word: `Xx`, `d.d`, or just `.` for punctuation."""
    if form.isascii() and form.isalpha() and (form.islower() or form.istitle()):
        return "x" if form.islower() else "Xx" if len(form) > 1 else "X"
    kinds = _SHAPES.sub(lambda match: match.lastgroup or "", form)
    return "." if _MARKS.fullmatch(kinds) else "$" if _SYMBOLS.fullmatch(kinds) else kinds[:5]


def check_tagset_size(induced_tags: int | None) -> None:
    if induced_tags is not None and not 2 <= induced_tags <= _MOST_INDUCED_TAGS:
        raise AnnoportError(f"from 2 to {_MOST_INDUCED_TAGS} tags can be induced, not {induced_tags}; 40 is usual")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: Sequence[str]  # Spellings, the most frequent in the training corpus first.
    counts: Ints  # In the training corpus; 0 for a word from extra raw text.
    classes: Ints  # [words, granularities]. Induced tags, if there are any, are one more granularity.
    capitals: Ints  # How usually each word is capitalized inside a sentence: 0 if never seen there, else 1 to 3.
    suffixes: Sequence[str]
    prefixes: Sequence[str]  # Spelled backward.

    @classmethod
    def train(
        cls, corpus: Corpus, raw: Sequence[Corpus], runtime: Runtime, induced_tags: int | None = None
    ) -> "Vocabulary":
        everything = Corpus.concatenate([corpus, *raw])
        spelled = everything.form.map(spelling).compact()
        counts = spelled.take(slice(corpus.word_count)).counts()
        order = np.argsort(-counts, kind="stable")
        words = [spelled.table[code] for code in order.tolist()]
        types = np.argsort(order)[spelled.codes]

        inner = everything.ids > 1
        capitalized = everything.form.per_word(lambda form: form[:1].isupper(), bool)
        seen, capital = (np.bincount(types[chosen], minlength=len(words)) for chosen in (inner, inner & capitalized))
        capitals = np.where(seen, np.digitize(capital / np.maximum(seen, 1), [0.1, 0.9]) + 1, 0)
        suffixes, prefixes = induce_suffixes(words), induce_suffixes([word[::-1] for word in words])
        known = set(suffixes)
        facts = Column.encode(
            [
                fact
                for word, capital in zip(words, capitals.tolist(), strict=True)
                for fact in ("-" + (longest_suffix(word, known) or word[-1:]), f"{shape(word)}{capital == 3}")
            ]
        ).codes.reshape(-1, 2)
        classes = runtime.map(
            lambda count: induce_classes(types, everything.sentence_offsets, facts, count, runtime),
            _CLASS_COUNTS if induced_tags is None else (*_CLASS_COUNTS, induced_tags),
            "Learning word classes",
        )
        table = np.column_stack(list(classes)).astype(np.uint8)
        return cls(words, counts[order].astype(np.int32), table, capitals.astype(np.uint8), suffixes, prefixes)

    @classmethod
    def from_state(cls, state: State) -> "Vocabulary":
        vocabulary = cls(**state)
        size = len(vocabulary.words)
        require_array(vocabulary.counts, np.int32, size, below=2**31)
        require_array(vocabulary.capitals, np.uint8, size)
        classes = require_array(vocabulary.classes, np.uint8, size, None)
        require(classes.shape[1] - len(_CLASS_COUNTS) in (0, 1), "the word classes do not fit")
        require_array(classes[:, 0], np.uint8, size, below=_CLASS_COUNTS[0])
        require(size, "the vocabulary is empty")
        return vocabulary

    @classmethod
    def empty(cls) -> "Vocabulary":
        """For a model that looks at no words. Its one entry is the empty spelling."""
        nothing = np.zeros((1, len(_CLASS_COUNTS)), np.uint8)
        return cls([""], np.zeros(1, np.int32), nothing, nothing[:, 0], [], [])

    @property
    def induced_tags(self) -> int | None:
        """The size of the induced tagset."""
        return int(self.classes[:, -1].max()) + 1 if self.classes.shape[1] > len(_CLASS_COUNTS) else None

    def state(self) -> State:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @cached_property
    def _index(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    def _base(self, word: str, suffixes: Collection[str], count: int) -> int:
        """The index of the commonest word that is this one without a suffix, if it is no rarer; else -1."""
        best = -1
        for length in range(1, min(len(word) - 2, 5)):
            found = word[-length:] in suffixes and (index := self._index.get(word[:-length], -1)) >= 0
            if found and self.counts[index] >= count and not 0 <= best < index:
                best = index
        return best

    def descriptions(self, corpus: Corpus) -> list[Ints]:
        """Ways to sort the corpus's words into kinds that tend to share a tag. Kinds are numbered from 0."""
        atoms = self.describe(corpus).atoms
        looks = atoms["shape"] * 7 + atoms["capitals"] + atoms["length"] * 1000
        kinds = (
            atoms["subclass"],
            atoms["suffix1"] * 3 + atoms["shape"],
            looks,
            *(np.roll(atoms["common"], step) for step in (1, -1)),
        )
        return [np.unique(kind, return_inverse=True)[1].astype(np.int32) for kind in kinds]

    def describe(self, corpus: Corpus, disguise: float = 1.0) -> Items:
        """The corpus's words as items, with every atom that needs no annotation. `settings` explains `disguise`."""
        form = corpus.form
        spellings = Column.encode([spelling(written) for written in form.table])
        words = spellings.table
        index = np.array([self._index.get(word, -1) for word in words])
        counts = np.where(index < 0, 0, self.counts[index])
        suffixes, prefixes = set(self.suffixes), set(self.prefixes)
        endings = [longest_suffix(word, suffixes) for word in words]
        parents = np.array([self._base(word, suffixes, n) for word, n in zip(words, counts.tolist(), strict=True)])
        bases = [word if base < 0 else self.words[base] for word, base in zip(words, parents.tolist(), strict=True)]
        strings = {
            "base": bases,
            "added": [word[len(base) :] for word, base in zip(words, bases, strict=True)],
            "form": words,
            "ending": endings,
            "stem": [
                base.removesuffix(ending if base == word else longest_suffix(base, suffixes))
                for word, base, ending in zip(words, bases, endings, strict=True)
            ],
            "beginning": [longest_suffix(word[::-1], prefixes) for word in words],
            **{f"suffix{length}": [word[-length:] for word in words] for length in range(1, 5)},
            **{f"prefix{length}": [word[:length] for word in words] for length in range(1, 5)},
        }
        atoms = {name: hash_strings(values) for name, values in strings.items()}
        atoms["common"] = np.where((index >= 0) & (index < _COMMON_WORDS), atoms["form"], UNSEEN)
        atoms["form"] = np.where(counts > 0, atoms["form"], UNSEEN)
        atoms["length"] = np.minimum([len(word) for word in words], 10)
        atoms["baseclass"] = np.where(parents < 0, UNSEEN, self.classes[parents, 1].astype(np.uint32) + 2)
        learned = {"class": self.classes[:, 0], "subclass": self.classes[:, 1], "capitals": self.capitals}
        learned |= {INDUCED: self.classes[:, -1]} if self.induced_tags else {}
        atoms |= {
            name: np.where(index < 0, UNSEEN, values[index].astype(np.uint32) + 2) for name, values in learned.items()
        }
        by_form = {name: values.astype(np.uint32)[spellings.codes] for name, values in atoms.items()}
        by_form["shape"] = hash_strings(map(shape, form.table))
        makers = {name: partial(np.take, values, form.codes) for name, values in by_form.items()}
        makers["first"] = partial(np.add, corpus.ids == 1, np.uint8(1))
        rarity = (disguise / (disguise + counts)).astype(np.float32)[spellings.codes][form.codes]
        return Items(corpus.sentence_offsets, LazyAtoms(makers), lexical=("form", *learned), rarity=rarity)
