"""The one corpus type: columns of words, in sentences, in segments."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count, islice
from typing import Any, overload

import numpy as np

from ..runtime.arrays import Ints, offsets_of, owners, take_groups
from ..runtime.tabular import Table, Tabular
from .column import UNKNOWN, Column
from .frame import Frame, has_space_after, item_value, without_items
from .views import Sentence

NO_HEAD = -1
SEGMENT_COMMENT = "segment"
STRING_COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "deprel", "deps", "misc")


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(Tabular):
    """An immutable annotated text. Iterate over it for `Sentence` views; kernels take the arrays.

    A segment is the unit that pairs with a translation. It holds any number of sentences, or none.
    """

    form: Column
    lemma: Column
    upos: Column
    xpos: Column
    feats: Column
    head: Ints  # int32, as in CoNLL-U: an ID in the sentence, 0 for the root, NO_HEAD if unknown.
    deprel: Column
    deps: Column
    misc: Column
    sentence_offsets: Ints  # int64, in words.
    segment_offsets: Ints  # int64, in sentences.
    frames: Sequence[Frame]
    keys: Sequence[str] | None = None  # For each segment; None if they are known by position alone.
    texts: Sequence[str] | None = None  # For each segment, as it was written, if the corpus came from raw text.
    # MISC items set since reading. They are kept apart so that MISC need not be rebuilt for every word.
    attributes: Mapping[str, Column] = field(default_factory=dict)
    name: str = "the corpus"

    @classmethod
    def of_forms(cls, form: Column, sentence_offsets: Ints, **given: Any) -> "Corpus":
        """A corpus with nothing known but the fields given. Each sentence is a segment unless told otherwise."""
        sentences = len(sentence_offsets) - 1
        blank: dict[str, Any] = dict.fromkeys(STRING_COLUMNS, Column.unknown(len(form))) | {
            "form": form,
            "head": np.broadcast_to(np.int32(NO_HEAD), len(form)),  # This takes no memory.
            "sentence_offsets": sentence_offsets,
            "segment_offsets": np.arange(sentences + 1),
            "frames": [Frame()] * sentences,
        }
        return cls(**(blank | given))

    @classmethod
    def of_words(cls, segments: Iterable[Sequence[str]], **given: Any) -> "Corpus":
        """A corpus in which each list of words is a segment of one sentence, or of none if it is empty."""
        index: dict[str, int] = defaultdict(count(1).__next__, {UNKNOWN: 0})
        codes, sizes, remaining = [np.zeros(0, np.int32)], list[int](), iter(segments)
        # In batches, so that only a few segments' words need be alive as strings.
        while batch := list(islice(remaining, 256)):
            sizes += map(len, batch)
            codes.append(np.fromiter(map(index.__getitem__, chain.from_iterable(batch)), np.int32))
        lengths, form = np.array(sizes, np.int64), Column(np.concatenate(codes), list(index))
        return cls.of_forms(form, offsets_of(lengths[lengths > 0]), segment_offsets=offsets_of(lengths > 0), **given)

    @classmethod
    def concatenate(cls, parts: Sequence["Corpus"]) -> "Corpus":
        """The parts one after another, with segments known by position."""
        if len(parts) == 1:
            return parts[0]
        names = list(dict.fromkeys(name for part in parts for name in part.attributes))
        parts = [part.with_attributes({name: part.attribute(name) for name in names}) for part in parts]
        columns: dict[str, Any] = {
            name: Column.concatenate(getattr(part, name) for part in parts) for name in STRING_COLUMNS
        }
        return cls(
            **columns,
            head=np.concatenate([part.head for part in parts]),
            sentence_offsets=offsets_of(np.concatenate([np.diff(part.sentence_offsets) for part in parts])),
            segment_offsets=offsets_of(np.concatenate([np.diff(part.segment_offsets) for part in parts])),
            frames=[frame for part in parts for frame in part.frames],
            attributes={name: Column.concatenate(part.attributes[name] for part in parts) for name in names},
            name=", ".join(dict.fromkeys(part.name for part in parts)),
        )

    def __len__(self) -> int:
        return len(self.frames)

    @overload
    def __getitem__(self, sentence: int) -> Sentence: ...
    @overload
    def __getitem__(self, sentence: slice) -> "Corpus": ...
    def __getitem__(self, sentence: int | slice) -> "Sentence | Corpus":
        if isinstance(sentence, slice):
            return self.take_sentences(np.arange(len(self))[sentence])
        return Sentence(self, range(len(self))[sentence])

    def __iter__(self) -> Iterator[Sentence]:
        return (Sentence(self, index) for index in range(len(self)))

    def __repr__(self) -> str:
        return f"<Corpus of {self.word_count} words, {len(self)} sentences, {self.segment_count} segments>"

    def _repr_html_(self) -> str:
        from .display import pictures

        return pictures(self)

    def as_table(self) -> Table:
        """A row for each word."""
        from .display import word_table

        return word_table(self)

    @property
    def word_count(self) -> int:
        return len(self.form)

    @property
    def segment_count(self) -> int:
        return len(self.segment_offsets) - 1

    @cached_property
    def segment_word_offsets(self) -> Ints:
        return self.sentence_offsets[self.segment_offsets]

    @cached_property
    def sentence_of_word(self) -> Ints:
        return owners(self.sentence_offsets).astype(np.int32)

    @cached_property
    def ids(self) -> Ints:
        """Each word's one-based ID in its sentence."""
        return (np.arange(self.word_count) - self.sentence_offsets[self.sentence_of_word] + 1).astype(np.int32)

    @cached_property
    def spelling(self) -> list[str]:
        """What each word adds to the running text. A multiword token's first word spells it, and the rest nothing."""
        spaced = [form + " " * space for form in self.form.table for space in (0, 1)]
        pieces = Column(self.form.codes * 2 + self.misc.per_word(has_space_after, np.int32), spaced).strings()
        for start, frame in zip(self.sentence_offsets.tolist(), self.frames, strict=False):
            for first, last, form, misc, _ in frame.multiwords:
                pieces[start + first - 1 : start + last] = [form + " " * has_space_after(misc), *[""] * (last - first)]
        return pieces

    def head_words(self) -> Ints:
        """The index in the corpus of each word's head; -1 for a root or an unknown head."""
        return np.where(self.head > 0, np.arange(self.word_count) - self.ids + self.head, -1)

    def segment(self, index: int) -> list[Sentence]:
        return [Sentence(self, sentence) for sentence in range(*self.segment_offsets[index : index + 2])]

    def segment_key(self, index: int) -> str:
        """The segment's key, or its one-based position."""
        return str(index + 1) if self.keys is None else self.keys[index]

    def sentence_keys(self, comment: str) -> list[str] | None:
        """The values of a comment such as `sent_id`, if they tell the segments apart and are not records of them."""
        if not self.frames or self.frames[0].comment(comment) is None:
            return None
        values = {frame.comment(comment): None for frame in self.frames if frame.comment(SEGMENT_COMMENT) is None}
        keys = [value for value in values if value]
        return keys if keys and len(keys) == self.segment_count == len(self) else None

    def segment_text(self, index: int) -> str:
        if self.texts is not None:
            return self.texts[index]
        return "".join(
            sentence.text + " " * sentence.tokens()[-1].space_after for sentence in self.segment(index)
        ).strip()

    def spans(self, segment: int) -> list[tuple[int, int]]:
        """Each word's character span in `segment_text`. The words of a multiword token share its span."""
        text, end = self.segment_text(segment), 0
        spans = []
        for sentence in self.segment(segment):
            for token in sentence.tokens():
                start = text.find(token.form, end)
                # A token that a `# text` comment lacks gets an empty span.
                start, end = (start, start + len(token.form)) if start >= 0 else (end, end)
                spans += [(start, end)] * (token.last - token.first + 1)
        return spans

    def attribute(self, name: str) -> Column:
        """The values of one MISC item."""
        if name in self.attributes:
            return self.attributes[name]
        return self.misc.map(lambda misc: item_value(misc, name) if name in misc else UNKNOWN)

    def misc_names(self) -> list[str]:
        names = {item.partition("=")[0] for misc in self.misc.values() for item in misc.split("|")}
        return sorted(names.union(self.attributes))

    def with_attributes(self, attributes: Mapping[str, Column]) -> "Corpus":
        """Set MISC items. A value of `_` removes the item."""
        misc = self.misc.map(lambda misc: without_items(misc, attributes))
        return replace(self, misc=misc, attributes={**self.attributes, **attributes})

    def take_segments(self, segments: Ints) -> "Corpus":
        """The chosen segments, in that order."""
        sentences, segment_offsets = take_groups(self.segment_offsets, segments)
        return replace(
            self.take_sentences(sentences),
            segment_offsets=segment_offsets,
            keys=None if self.keys is None else [self.keys[index] for index in segments.tolist()],
            texts=None if self.texts is None else [self.texts[index] for index in segments.tolist()],
        )

    def take_sentences(self, sentences: Ints) -> "Corpus":
        """The chosen sentences, in that order, each as a segment of its own."""
        words, sentence_offsets = take_groups(self.sentence_offsets, sentences)
        columns: dict[str, Any] = {name: getattr(self, name).take(words).compact() for name in STRING_COLUMNS}
        return Corpus(
            **columns,
            head=self.head[words],
            sentence_offsets=sentence_offsets,
            segment_offsets=np.arange(len(sentences) + 1),
            frames=[self.frames[index] for index in sentences.tolist()],
            attributes={name: column.take(words) for name, column in self.attributes.items()},
            name=self.name,
        )
