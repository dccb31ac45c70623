"""A text or corpus in parts of whole segments, which together are what `read` gives.

Some things can be said of a part only when the whole is known: its `17/300`, which ids are taken, whether its
`segment` comments hold. So a file is first read into a spool, which also finds its faults before any work is done.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain, groupby, islice, pairwise
from typing import Any, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np

from ..corpus import Corpus, Frame, Text
from ..corpus.corpus import SEGMENT_COMMENT
from ..runtime import Problems, Runtime, shard_ranges
from ..runtime.arrays import offsets_of
from ..runtime.spool import KeyTable, Spool
from . import conllu, entities, plain
from .blocks import with_emptied_segments
from .choice import FORMATS
from .columns import Selection, Table
from .entity_layout import DOCUMENT_MARK, layout_of
from .segments import Place, place_of, recorded_positions, written_length

_Row = TypeVar("_Row")
_Parser: TypeAlias = Callable[[list[str], str, Problems, int], tuple[Corpus, set[int]]]

_BYTES_A_WORD = 6
_LAYOUT_LINES = 200_000
_LONGEST_BLOCK = 1_000_000  # Lines. A file with no blank lines is cut all the same, for its parser to refuse.
_ANY_COUNT = 10**9  # Of records, until the whole file's is known.
_NAMING_COMMENTS = "parallel_id", "sent_id"
_LATER_WORD = re.compile(r"(?![01]\t)[0-9]+(\t[^\t]*){9}")


class Part(NamedTuple):
    content: Text | Corpus
    place: Place


class Parts:
    """Parts of about `words` words. In a `with` block, `take` or `read` one input, and then go through it once."""

    def __init__(self, words: int) -> None:
        self.words = words
        self.count = 0  # Stays 0 if it is not known in advance.
        self.sent_ids = KeyTable()  # Those that the input gives.
        self._spool = Spool[Any]()
        self._parts: Iterator[Part] = iter(())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()
        self.sent_ids.close()

    def __iter__(self) -> Iterator[Part]:
        return self._parts

    def take(self, content: Text | Corpus) -> None:
        """Cut what is in memory already."""
        if isinstance(content, Text):
            runs = _runs_of_rows(content.segments, _size, self.words * _BYTES_A_WORD)
            ranges = list(pairwise(accumulate(map(len, runs), initial=0))) or [(0, 0)]
        else:
            count, offsets = round(content.word_count / self.words), content.segment_word_offsets
            ranges = shard_ranges(offsets, -(-content.word_count // count)) if count > 1 else [(0, len(offsets) - 1)]
            self._add_sent_ids(content)
        self.count, place = len(ranges), place_of(content)
        self._parts = (
            Part(content if len(ranges) == 1 else _segments(content, first, stop), place._replace(first=first))
            for first, stop in ranges
        )

    def read(
        self, lines: Iterator[str], name: str, format: str, problems: Problems, runtime: Runtime, *, counted: bool
    ) -> None:
        """Unless they must be `counted`, plain lines are not spooled: they come as they are read, with no total."""
        if FORMATS[format].has_words:
            self._parts = self._read_sentences(lines, name, format, problems, runtime)
        else:
            texts = _plain_texts(lines, name, problems, self.words)
            self._parts = self._spooled(texts) if counted else _placed(texts, 0)
        self.count = len(self._spool)

    def read_column(self, table: Table, selection: Selection, problems: Problems) -> None:
        selection.check_single()
        names = selection.names or [table.only_text(selection.key)]
        with closing(KeyTable()) as line_of_key:
            rows = table.rows(names, selection.key, problems, line_of_key)
            runs = _runs_of_rows(rows, lambda row: _size(row[2][0]), self.words * _BYTES_A_WORD)
            self._parts = self._spooled(_column_text(run, table.name) for run in runs)
        self.count = len(self._spool)

    def _spooled(self, texts: Iterable[Text]) -> Iterator[Part]:
        first = total = 0
        for text in texts:
            self._spool.append(text)
            if written := written_length(text.segments):
                total = first + written
            first += len(text)
        return _placed(self._spool, total)

    def _read_sentences(
        self, lines: Iterator[str], name: str, format: str, problems: Problems, runtime: Runtime
    ) -> Iterator[Part]:
        parser: _Parser = conllu.sentences
        if format != "conllu":
            head, numbered = list(islice(lines, _LAYOUT_LINES)), format == "iob2"
            parser = partial(entities.sentences, numbered=numbered, layout=layout_of(head, name, numbered))
            lines = chain(iter(head), lines)
        runs = _runs_of_sentences(lines, self.words)
        with closing(_Records()) as records:
            for corpus, skipped, own in runtime.spread(_parse, (parser, name, problems.lenient), runs, "Reading"):
                problems.notes += own.notes
                for error in own.found:
                    problems.report(error)
                if len(corpus):
                    self._spool.append((corpus, skipped))
                    records.add(corpus, skipped)
                    self._add_sent_ids(with_emptied_segments(corpus, skipped))
        return records.parts(self._spool)

    def _add_sent_ids(self, corpus: Corpus) -> None:
        self.sent_ids.add(filter(None, (frame.comment("sent_id") for frame in corpus.frames)))


def _size(segment: str) -> int:
    """In bytes, which go with the number of words better than characters do, in any script."""
    return len(segment.encode(errors="replace")) + _BYTES_A_WORD


def _segments(content: Text | Corpus, first: int, stop: int) -> Text | Corpus:
    if isinstance(content, Corpus):
        return content.take_segments(np.arange(first, stop))
    keys = content.keys and content.keys[first:stop]
    return Text(content.segments[first:stop], keys, content.name, list(map(content.line_of, range(first, stop))))


def _placed(texts: Iterable[Text], total: int) -> Iterator[Part]:
    first = 0
    for text in texts:
        yield Part(text, Place(first, total, recorded=True))
        first += len(text)


def _column_text(rows: Sequence[tuple[int, str | None, list[str]]], name: str) -> Text:
    lines, keys, cells = zip(*rows, strict=True)
    return Text([cell for (cell,) in cells], None if keys[0] is None else list(keys), name, lines)


def _plain_texts(lines: Iterator[str], name: str, problems: Problems, words: int) -> Iterator[Text]:
    first = 1
    for run in _runs_of_rows(plain.checked_lines(lines, name, problems), _size, words * _BYTES_A_WORD):
        yield Text(run, name=name, lines=range(first, first + len(run)))
        first += len(run)


def _runs_of_rows(rows: Iterable[_Row], size_of: Callable[[_Row], int], size: int) -> Iterator[list[_Row]]:
    run, filled = [], 0
    for row in rows:
        run.append(row)
        filled += size_of(row)
        if filled >= size:
            yield run
            run, filled = [], 0
    if run:
        yield run


def _runs_of_sentences(lines: Iterator[str], size: int) -> Iterator[tuple[int, list[str]]]:
    """Runs of about `size` lines that end with a segment, each with the number of its first. The last is not tiny."""
    first, ahead = 1, list(islice(lines, 1))
    while ahead:
        run = [*ahead, *islice(lines, max(size - len(ahead), 0)), *_next_sentence(lines)]
        last = _next_sentence(lines)
        while (ahead := _next_sentence(lines)) and _belong_together(last, ahead):
            run += last
            last = ahead
        run += last
        ahead += islice(lines, size // 2)
        if len(ahead) < size // 2:
            run, ahead = run + ahead, []
        yield first, run
        first += len(run)


def _next_sentence(lines: Iterator[str]) -> list[str]:
    """The lines up to and with the next blank one that follows a word."""
    taken, has_words = [], False
    for line in islice(lines, _LONGEST_BLOCK):
        taken.append(line)
        if line.strip().strip(";,"):  # A spreadsheet fills blank rows with separators.
            has_words = has_words or not line.startswith(("#", DOCUMENT_MARK))
        elif has_words:
            break
    return taken


def _belong_together(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether two sentences are of one segment, or are one sentence with a stray blank line in it."""
    ours, theirs = (
        Frame(tuple(line for line in own if line.startswith("#"))).comment(SEGMENT_COMMENT) for own in (before, after)
    )
    return bool((ours and ours == theirs) or _LATER_WORD.match(next(filter(str.strip, after), "")))


def _parse(reading: tuple[_Parser, str, bool], run: tuple[int, list[str]]) -> tuple[Corpus, set[int], Problems]:
    (parser, name, lenient), (first_line, lines) = reading, run
    problems = Problems(lenient)
    return *parser(lines, name, problems, first_line), problems


class _Records:
    """What `in_segments` would make of a whole file's comments, found a part at a time."""

    def __init__(self) -> None:
        self._keys = {comment: KeyTable() for comment in (SEGMENT_COMMENT, *_NAMING_COMMENTS)}
        self._naming = list(_NAMING_COMMENTS)  # Those that tell all sentences apart.
        self._hold = self._are_positions = True
        self._any_skipped = False
        self._sentences = self._segments = self._position = self._total = 0

    def close(self) -> None:
        for keys in self._keys.values():
            keys.close()

    def add(self, corpus: Corpus, skipped: set[int]) -> None:
        self._sentences += len(corpus)
        self._any_skipped |= bool(skipped)
        self._naming = [comment for comment in self._naming if self._are_new(comment, corpus.sentence_keys(comment))]
        if not self._hold:
            return
        keys, _ = _recorded(corpus)
        self._segments += len(keys)
        self._hold = all(keys) and self._are_new(SEGMENT_COMMENT, keys)
        numbers = recorded_positions(keys, _ANY_COUNT) if self._hold and self._are_positions else None
        if numbers and numbers[0] > self._position and self._total in (0, numbers[-1]):
            self._position, self._total = numbers[-2:]
        else:
            self._are_positions = False

    def parts(self, parsed: Iterable[tuple[Corpus, set[int]]]) -> Iterator[Part]:
        is_credible = recorded_positions([f"1/{self._total}"], self._segments) is not None
        self._are_positions &= is_credible
        first, total = 0, self._total if self._are_positions else self._segments
        for corpus, skipped in parsed:
            if self._hold:
                corpus = self._grouped(corpus, first)
            elif self._any_skipped and self._naming:
                corpus = replace(corpus, keys=corpus.sentence_keys(self._naming[0]))
            place = Place(first, total if self._hold else self._sentences, self._hold or self._any_skipped)
            yield Part(with_emptied_segments(corpus, skipped), place)
            first += corpus.segment_count

    def _are_new(self, comment: str, keys: list[str] | None) -> bool:
        return keys is not None and self._keys[comment].add(keys) == len(keys)

    def _grouped(self, corpus: Corpus, first: int) -> Corpus:
        """Empty segments go with the sentences after them, and those at the end with the last."""
        keys, sizes = _recorded(corpus)
        if not self._are_positions:
            return replace(corpus, segment_offsets=offsets_of(sizes), keys=keys)
        positions = np.array(recorded_positions(keys, _ANY_COUNT))[:-1]
        counts = np.zeros((self._total if positions[-1] == self._position else positions[-1]) - first, np.int64)
        counts[positions - first - 1] = sizes
        return replace(corpus, segment_offsets=offsets_of(counts))


def _recorded(corpus: Corpus) -> tuple[list[str], list[int]]:
    """The `segment` comment of each run of sentences that share one, and the runs' lengths."""
    runs = [(key or "", len(list(run))) for key, run in groupby(f.comment(SEGMENT_COMMENT) for f in corpus.frames)]
    return [key for key, _ in runs], [size for _, size in runs]
