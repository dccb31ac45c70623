"""CoNLL-U. A valid file is written back byte for byte."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..corpus import NO_HEAD, UNKNOWN, Column, Corpus, Frame, Multiword
from ..runtime import InputError, Problems, shard_ranges
from ..runtime.arrays import Ints, offsets_of
from ..runtime.errors import excerpt
from .blocks import blocks_of, in_segments, overlong, with_unusable

_FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_RANGE = re.compile(r"([1-9][0-9]{0,8})-([1-9][0-9]{0,8})")
_EMPTY_NODE = re.compile(r"(0|[1-9][0-9]{0,8})\.[1-9][0-9]*")
_HEAD = re.compile(r"0|[1-9][0-9]{0,8}")
_LEADING_ID = re.compile(r"\s*([0-9]{1,9})\s")
_STAND_IN = "1" + "\t_" * 9  # Holds the place of a bad sentence until the segments are known.
_NO_WORDS = "this sentence has no words; add them or remove it"
_BLOCK_WORDS = 10_000


def parse(lines: Sequence[str], name: str, problems: Problems | None = None, first_line: int = 1) -> Corpus:
    """`first_line` is the number of `lines[0]` in its file. A sentence that is skipped leaves an empty segment."""
    return in_segments(*sentences(lines, name, problems, first_line))


def sentences(
    lines: Sequence[str], name: str, problems: Problems | None = None, first_line: int = 1
) -> tuple[Corpus, set[int]]:
    """Each sentence as a segment of its own, and those that only hold the place of a bad one."""
    problems = problems or Problems()
    rows: list[str] = []
    frames: list[Frame] = []
    lengths: list[int] = []
    skipped: set[int] = set()
    waiting = Frame()  # Comments that a blank line parts from their sentence.
    for start, block in blocks_of(lines, first_line):
        try:
            words, frame = _read_sentence(block, start, waiting, name)
        except InputError as error:
            problems.report(error)
            if lengths and _goes_on(block[0], None if len(frames) - 1 in skipped else lengths[-1]):
                skipped.add(len(frames) - 1)
            else:
                for frame in _frames_in_bad_block([*waiting.comments, *block], start):
                    skipped.add(len(frames))
                    rows.append(_STAND_IN)
                    frames.append(frame)
                    lengths.append(1)
            waiting = Frame()
            continue
        if words:
            rows += words
            frames.append(frame)
            lengths.append(len(words))
        waiting = Frame() if words else frame
    if waiting.comments:
        problems.report(InputError(name, _NO_WORDS, waiting.line))
    columns, offsets = _read_columns(rows), offsets_of(lengths)
    given_heads = columns["head"]
    columns["head"] = given_heads.per_word(_head_number, np.int32)
    corpus = Corpus.of_forms(columns.pop("form"), offsets, **columns, frames=frames, name=name)
    for word, problem in _faulty_cells(corpus, given_heads):
        sentence = int(corpus.sentence_of_word[word])
        skipped.add(sentence)
        line = lines.index(rows[word], (frames[sentence].line or first_line) - first_line) + first_line
        problems.report(InputError(name, problem, line))
    return corpus, with_unusable(corpus, skipped, problems)


def _read_sentence(block: Sequence[str], start: int, before: Frame, name: str) -> tuple[list[str], Frame]:
    """The rows of the words, and all else."""
    if too_long := overlong(block, name, start):
        raise too_long
    rows: list[str] = []
    comments = list(before.comments)
    multiwords: list[Multiword] = []
    empty_nodes: list[tuple[int, str]] = []
    for number, line in enumerate(block, start):
        if line.startswith(f"{len(rows) + 1}\t") and line.count("\t") == 9:
            rows.append(line)
        elif line[0] == "#":
            if rows or multiwords or empty_nodes:
                raise InputError(name, "a comment inside a sentence; move it up, or put a blank line before it", number)
            comments.append(line)
        else:
            try:
                _read_other_row(line, len(rows), multiwords, empty_nodes)
            except ValueError as error:
                raise InputError(name, str(error), number) from None
    start = before.line or start
    if multiwords and multiwords[-1].last > len(rows):
        problem = f"the token {excerpt(multiwords[-1].form)} covers words past the sentence's end; mend its ID"
        raise InputError(name, problem, start)
    if empty_nodes and not rows:
        raise InputError(name, _NO_WORDS, start)
    return rows, Frame(tuple(comments), tuple(multiwords), tuple(empty_nodes), start)


def _goes_on(line: str, words: int | None) -> bool:
    """Whether a blank line before this one cut a sentence in two, after so many words or after a fault."""
    id_ = int(match[1]) if (match := _LEADING_ID.match(line.replace("-", " ", 1))) else 0
    return id_ > 1 and words in (None, id_ - 1)


def _frames_in_bad_block(block: list[str], start: int) -> list[Frame]:
    """The comments of each sentence that the lines were meant to be. If a blank line is missing there are several."""
    frames, comments, last_id = list[Frame](), list[str](), 0
    for line in block:
        if line.startswith("#"):
            comments.append(line)
        elif match := _LEADING_ID.match(line):
            id_ = int(match[1])
            if not frames or (id_ == 1 and (comments or last_id > 1)):
                frames.append(Frame(tuple(comments), line=start))
            comments, last_id = [], id_
    return frames or [Frame(tuple(comments), line=start)] * any("\t" in line or line[0] == "#" for line in block)


def _read_other_row(line: str, words: int, multiwords: list[Multiword], empty_nodes: list[tuple[int, str]]) -> None:
    """Take a multiword token or an empty node that follows `words` words."""
    fields = [field.strip(" ") for field in line.split("\t")]
    if len(fields) != len(_FIELDS):
        raise ValueError(f"expected 10 columns with tabs between them, but found {len(fields)} in {excerpt(line)}")
    if "" in fields:
        raise ValueError(f"{_FIELDS[fields.index('')].upper()} is empty; write _ where there is no value")
    if match := _RANGE.fullmatch(fields[0]):
        first, last = int(match[1]), int(match[2])
        if first != words + 1 or last < first or (multiwords and multiwords[-1].last >= first):
            raise ValueError(f"the range {fields[0]} must stand just before its words, and overlap no other range")
        multiwords.append(Multiword(first, last, fields[1], fields[9], "\t".join(fields[2:9])))
    elif (match := _EMPTY_NODE.fullmatch(fields[0])) and int(match[1]) == words:
        empty_nodes.append((words, "\t".join(fields)))
    else:
        found = excerpt(line.partition("\t")[0])
        raise ValueError(f"expected the ID {words + 1} but found {found}; number the words 1, 2, 3, …")


def _read_columns(rows: list[str]) -> dict[str, Any]:
    blocks: dict[str, list[Column]] = {field: [] for field in _FIELDS[1:]}
    for start in range(0, len(rows), _BLOCK_WORDS):
        cells = "\t".join(rows[start : start + _BLOCK_WORDS]).split("\t")
        for position, field in enumerate(_FIELDS[1:], 1):
            blocks[field].append(Column.encode(cells[position :: len(_FIELDS)]))
    # Editors leave stray spaces around cells; none of the columns can begin or end with one.
    return {field: Column.concatenate(parts).map(lambda cell: cell.strip(" ")) for field, parts in blocks.items()}


def _head_number(head: str) -> int:
    """A malformed head is past the end of any sentence."""
    return NO_HEAD if head == UNKNOWN else int(head) if _HEAD.fullmatch(head) else np.iinfo(np.int32).max


def _faulty_cells(corpus: Corpus, given_heads: Column) -> Iterator[tuple[int, str]]:
    for field in _FIELDS[1:]:
        column = given_heads if field == "head" else getattr(corpus, field)
        for word in np.flatnonzero(column.isin("")).tolist() if "" in column.table else ():
            yield word, f"{field.upper()} is empty; write _ where there is no value"
    lengths = np.diff(corpus.sentence_offsets)
    lengths = np.repeat(lengths, lengths)
    for word in np.flatnonzero(corpus.head > lengths).tolist():
        if head := given_heads[word]:
            yield word, f"HEAD is {excerpt(head)}; it must be _ or a number from 0 to {lengths[word]}"


def render(corpus: Corpus) -> Iterator[str]:
    longest = int(np.diff(corpus.sentence_offsets).max(initial=0))
    numbers = [UNKNOWN, *map(str, range(longest + 1))]
    named = {"id": Column(corpus.ids + 1, numbers), "head": Column(corpus.head + 1, numbers)}
    columns = [named[field] if field in named else getattr(corpus, field) for field in _FIELDS[:-1]]
    cells = [(np.array(column.table, object), column.codes) for column in columns]
    items = [_items(corpus.misc, "|"), *(_items(column, f"|{name}=") for name, column in corpus.attributes.items())]
    for first, last in shard_ranges(corpus.sentence_offsets, _BLOCK_WORDS):
        offsets = corpus.sentence_offsets[first : last + 1]
        block = slice(offsets[0], offsets[-1])
        misc = ["".join(parts)[1:] or UNKNOWN for parts in zip(*(t[c[block]].tolist() for t, c in items), strict=True)]
        rows = list(map("\t".join, zip(*(table[codes[block]].tolist() for table, codes in cells), misc, strict=True)))
        bounds = (offsets - offsets[0]).tolist()
        yield "".join(_sentence(corpus.frames[first + i], rows[bounds[i] : bounds[i + 1]]) for i in range(last - first))


def _items(column: Column, prefix: str) -> tuple[Any, Ints]:
    return np.array(["", *(prefix + value for value in column.table[1:])], object), column.codes


def _sentence(frame: Frame, rows: list[str]) -> str:
    # Inserting from the end keeps positions valid. Empty nodes come before a multiword token at the same place.
    extra = [*frame.empty_nodes]
    extra += [(m.first - 1, f"{m.first}-{m.last}\t{m.form}\t{m.between}\t{m.misc}") for m in frame.multiwords]
    for position, line in sorted(extra, key=lambda entry: entry[0])[::-1]:
        rows.insert(position, line)
    return "\n".join([*frame.comments, *rows, "\n"])
