"""Light views of a corpus, with CoNLL-U's names. What is unknown is None."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, overload

from .column import UNKNOWN, Column
from .frame import Frame, has_space_after, parse_items

if TYPE_CHECKING:
    from .corpus import Corpus


class Token(NamedTuple):
    """A token as written, covering the words with IDs `first` to `last`."""

    form: str
    first: int
    last: int
    space_after: bool


@dataclass(frozen=True, slots=True, repr=False)
class Word:
    corpus: "Corpus"
    index: int

    def __repr__(self) -> str:
        return f"<Word {self.id} {self.form!r} {self.upos} {self.deprel} of {self.head}>"

    def _value(self, column: Column) -> str | None:
        return column[self.index] if column.codes[self.index] else None

    @property
    def id(self) -> int:
        return int(self.corpus.ids[self.index])

    @property
    def form(self) -> str:
        return self.corpus.form[self.index]

    @property
    def lemma(self) -> str | None:
        return self._value(self.corpus.lemma)

    @property
    def upos(self) -> str | None:
        return self._value(self.corpus.upos)

    @property
    def xpos(self) -> str | None:
        return self._value(self.corpus.xpos)

    @property
    def feats(self) -> dict[str, str]:
        return parse_items(self.corpus.feats[self.index])

    @property
    def head(self) -> int | None:
        head = int(self.corpus.head[self.index])
        return head if head >= 0 else None

    @property
    def deprel(self) -> str | None:
        return self._value(self.corpus.deprel)

    @property
    def sentence(self) -> "Sentence":
        return Sentence(self.corpus, int(self.corpus.sentence_of_word[self.index]))

    @property
    def parent(self) -> "Word | None":
        """The word's head; None for the root, or if it is unknown."""
        return self.neighbour(self.head - self.id) if self.head else None

    @property
    def children(self) -> list["Word"]:
        words = self.sentence.word_indices
        found = (self.corpus.head[words.start : words.stop] == self.id).nonzero()[0]
        return [Word(self.corpus, words.start + place) for place in found.tolist()]

    def neighbour(self, offset: int) -> "Word | None":
        """The word so many places later in the sentence, or earlier if `offset` is negative."""
        return Word(self.corpus, self.index + offset) if self.index + offset in self.sentence.word_indices else None

    @property
    def misc(self) -> dict[str, str]:
        added = {name: column[self.index] for name, column in self.corpus.attributes.items()}
        return parse_items(self.corpus.misc[self.index]) | {k: v for k, v in added.items() if v != UNKNOWN}


@dataclass(frozen=True, slots=True, repr=False)
class Sentence:
    corpus: "Corpus"
    index: int

    def __repr__(self) -> str:
        return f"<Sentence {self.text!r}>"

    def _repr_svg_(self) -> str:
        return self.svg()

    def svg(self) -> str:
        """The tree as a picture, with doubtful values dashed."""
        from .display import picture

        return picture(self)

    def __len__(self) -> int:
        return len(self.word_indices)

    @overload
    def __getitem__(self, position: int) -> Word: ...
    @overload
    def __getitem__(self, position: slice) -> list[Word]: ...
    def __getitem__(self, position: int | slice) -> Word | list[Word]:
        return list(self)[position] if isinstance(position, slice) else Word(self.corpus, self.word_indices[position])

    def __iter__(self) -> Iterator[Word]:
        return (Word(self.corpus, index) for index in self.word_indices)

    @property
    def word_indices(self) -> range:
        return range(*self.corpus.sentence_offsets[self.index : self.index + 2].tolist())

    @property
    def frame(self) -> Frame:
        return self.corpus.frames[self.index]

    @property
    def sent_id(self) -> str | None:
        return self.frame.comment("sent_id")

    @property
    def text(self) -> str:
        words = self.word_indices
        return self.frame.comment("text") or "".join(self.corpus.spelling[words.start : words.stop]).rstrip()

    def tokens(self) -> list[Token]:
        words, form, misc = self.word_indices, self.corpus.form, self.corpus.misc
        codes = zip(*(column.codes[words.start : words.stop].tolist() for column in (form, misc)), strict=True)
        tokens = [Token(form.table[f], i, i, has_space_after(misc.table[m])) for i, (f, m) in enumerate(codes, 1)]
        for multiword in reversed(self.frame.multiwords):
            token = Token(multiword.form, multiword.first, multiword.last, has_space_after(multiword.misc))
            tokens[multiword.first - 1 : multiword.last] = [token]
        return tokens
