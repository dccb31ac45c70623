"""Aligning the sentences of a document and its translation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .. import formats
from ..corpus import Corpus, Text
from ..formats.segments import with_sentence_comments
from ..formats.tables import table_lines
from ..pairing.layout import by_sentence, in_paragraphs, unwrapped
from ..pairing.merging import taken_groups
from ..pairing.sentences import align_sentences
from ..runtime import AnnoportError, InputError, PathLike, Progress, Runtime, refuse_to_overwrite, write_text
from ..runtime.arrays import Floats, Ints, owners
from ..runtime.files import written_together
from ..runtime.tabular import Table, Tabular
from .convert import convert
from .inputs import ColumnNames, Reader, TextLike

_NOTHING: tuple[tuple[int, ...], str] = (), ""


class SentencePair(NamedTuple):
    """A sentence with no translation has nothing on the other side, and no confidence."""

    source_lines: tuple[int, ...]  # From 1: where each sentence, or the paragraph that has it, begins.
    target_lines: tuple[int, ...]
    confidence: float | None
    source: str
    target: str


@dataclass(frozen=True, eq=False)
class _Document:
    corpus: Corpus  # A segment for each line or sentence that is aligned.
    lines: Sequence[int]
    written: Sequence[str] | None  # Those segments as given; None if the document has its words.

    @classmethod
    def of(cls, given: Text | Corpus, corpus: Corpus, *, split: bool) -> "_Document":
        """`corpus` has the words of what was `given`."""
        segments = owners(corpus.segment_offsets).tolist() if split else range(corpus.segment_count)
        corpus = by_sentence(corpus) if split else corpus
        if isinstance(given, Text):
            written = [sentence.text for sentence in corpus] if split else given.segments
            return cls(corpus, list(map(given.line_of, segments)), written)
        firsts = np.minimum(corpus.segment_offsets[:-1], len(corpus) - 1).tolist()
        return cls(corpus, [corpus.frames[first].line or first + 1 for first in firsts], None)

    def quote(self, start: int, stop: int) -> tuple[tuple[int, ...], str]:
        """The lines and the text of some segments."""
        offsets, spell = (
            self.corpus.segment_offsets,
            self.written.__getitem__ if self.written else self.corpus.segment_text,
        )
        filled = [segment for segment in range(start, stop) if offsets[segment] < offsets[segment + 1]]
        return tuple(dict.fromkeys(self.lines[own] for own in filled)), " ".join(spell(own).strip() for own in filled)

    def take(self, spans: Ints) -> Text | Corpus:
        if self.written:
            return Text([self.quote(*span)[1] for span in spans.tolist()], name=self.corpus.name)
        # Recorded numbers keep the sentences' own ids from being taken for keys.
        numbers = [str(number + 1) for number in range(len(spans))]
        return with_sentence_comments(replace(taken_groups(self.corpus, spans), keys=numbers))


@dataclass(frozen=True, eq=False, repr=False)
class SentencePairs(Tabular):
    """Iterate for a `SentencePair` for each pair and each sentence left over, in the order of the texts."""

    _documents: tuple[_Document, _Document]
    _groups: Ints
    confidence: Floats  # Of each segment of `source` and `target`.

    @cached_property
    def source(self) -> Text | Corpus:
        """A segment for each pair, with any annotation. With `target`, it is input for the other functions."""
        return self._documents[0].take(self._groups[:, :2])

    @cached_property
    def target(self) -> Text | Corpus:
        return self._documents[1].take(self._groups[:, 2:])

    def __iter__(self) -> Iterator[SentencePair]:
        (ours, theirs), row, column = self._documents, 0, 0
        ends = [ours.corpus.segment_count] * 2 + [theirs.corpus.segment_count] * 2
        for group, confidence in zip([*self._groups.tolist(), ends], [*self.confidence.tolist(), None], strict=True):
            left_over = [(ours.quote(own, own + 1), _NOTHING) for own in range(row, group[0])]
            left_over += [(_NOTHING, theirs.quote(own, own + 1)) for own in range(column, group[2])]
            yield from (SentencePair(a[0], b[0], None, a[1], b[1]) for a, b in left_over if a[0] or b[0])
            if confidence:
                (source_lines, source), (target_lines, target) = ours.quote(*group[:2]), theirs.quote(*group[2:])
                yield SentencePair(source_lines, target_lines, round(confidence, 3), source, target)
            row, column = group[1], group[3]

    def __repr__(self) -> str:
        return f"<SentencePairs: {len(self._groups)} pairs>"

    def as_table(self) -> Table:
        return SentencePair._fields, ((*(" ".join(map(str, own)) for own in one[:2]), *one[2:]) for one in self)

    def render(self) -> Iterator[str]:
        """The lines of a tab-separated table."""
        header, rows = self.as_table()
        yield from table_lines([header])
        yield from table_lines(rows)


def pair(
    source: TextLike,
    target: TextLike | None = None,
    output: PathLike | None = None,
    *,
    sides: tuple[PathLike, PathLike] | None = None,
    split: bool | None = None,
    min_confidence: float = 0.5,
    format: str | None = None,
    encoding: str = "utf-8",
    tokenized: bool = False,
    columns: ColumnNames = None,
    lenient: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> SentencePairs:
    """Find which sentences of two documents translate each other. Keys are ignored.

    `output` gets a .tsv table of all sentences. `sides` names two files that get a segment for each pair, in any
    format. With `split`, sentences are aligned, and without it lines; the default is to split running text. Pairs
    below `min_confidence` are taken apart.
    """
    runtime = Runtime(threads, progress=progress)
    if not 0.5 <= min_confidence <= 1:
        raise AnnoportError(f"the least confidence must be from 0.5 to 1, not {min_confidence}")
    if output is not None and formats.format_of(output, default="tsv") != "tsv":
        raise InputError(output, "would hold a table, so name it .tsv; for two texts, use --sides SOURCE TARGET")
    for side in sides or ():
        if formats.format_of(side) == "conll":
            raise InputError(side, "could not record which sentences make one pair; write .conllu or .iob2")
    refuse_to_overwrite([output, *(sides or ())], [source, target])
    reader = Reader(format, encoding, tokenized, columns, lenient, progress)
    first, rest = reader.read_all(source, [] if target is None else [target])
    if len(rest) != 1:
        raise AnnoportError("give two texts: two files, or a table with --columns SOURCE,TARGET")

    given = [own if split is False else running_text(own, reader) for own in (first, *rest)]
    corpora = [reader.words(own) for own in given]
    split = in_paragraphs(corpora) if split is None else split
    ours, theirs = (_Document.of(*both, split=split) for both in zip(given, corpora, strict=True))
    beads = align_sentences(ours.corpus, theirs.corpus, runtime, min_confidence)
    found = SentencePairs((ours, theirs), beads.groups, beads.confidence)
    with written_together():
        if output is not None:
            write_text(output, found.render())
        for path, name in zip(sides or (), ("source", "target"), strict=False):
            convert(getattr(found, name), path, output_format=formats.format_of(path), tokenized=tokenized)
    return found


def running_text(text: Text | Corpus, reader: Reader) -> Text | Corpus:
    """Raw text with its wrapped lines joined."""
    return unwrapped(text) if isinstance(text, Text) and not reader.tokenized else text
