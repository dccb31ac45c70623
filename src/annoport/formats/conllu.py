"""CoNLL-U. A valid file is written back byte for byte."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..corpus import NO_HEAD, UNKNOWN, Column, Corpus, Frame, Multiword
from ..runtime import InputError, shard_ranges
from ..runtime.arrays import Ints, offsets_of
from ..runtime.errors import excerpt
from .segments import with_recorded_segments

_FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_RANGE = re.compile(r"([1-9][0-9]{0,8})-([1-9][0-9]{0,8})")
_EMPTY_NODE = re.compile(r"(0|[1-9][0-9]{0,8})\.[1-9][0-9]*")
_HEAD = re.compile(r"0|[1-9][0-9]{0,8}")
_BLOCK_WORDS = 50_000


def parse(lines: list[str], name: str) -> Corpus:
    rows: list[str] = []
    row_lines: list[int] = []
    frames: list[Frame] = []
    lengths: list[int] = []
    comments: list[str] = []
    multiwords: list[Multiword] = []
    empty_nodes: list[tuple[int, str]] = []
    words = start = 0
    for number, line in enumerate([*lines, ""], 1):
        if line.startswith(f"{words + 1}\t") and line.count("\t") == 9:
            words += 1
            rows.append(line)
            row_lines.append(number)
        elif not line.strip():
            if multiwords and multiwords[-1].last > words:
                problem = f"the token {excerpt(multiwords[-1].form)} covers words past the sentence's end; mend its ID"
                raise InputError(name, problem, start)
            if words:
                frames.append(Frame(tuple(comments), tuple(multiwords), tuple(empty_nodes), start))
                lengths.append(words)
                comments, multiwords, empty_nodes, words, start = [], [], [], 0, 0
            elif empty_nodes or (comments and number > len(lines)):
                raise InputError(name, "this sentence has no words; add them or remove it", start)
            continue
        elif line[0] == "#":
            if words or multiwords or empty_nodes:
                raise InputError(name, "a comment inside a sentence; move it up, or put a blank line before it", number)
            comments.append(line)
        else:
            try:
                _read_other_row(line, words, multiwords, empty_nodes)
            except ValueError as problem:
                raise InputError(name, str(problem), number) from None
        start = start or number
    columns = _read_columns(rows, row_lines, name)
    offsets = offsets_of(lengths)
    columns["head"] = _read_heads(columns["head"], np.repeat(np.diff(offsets), np.diff(offsets)), row_lines, name)
    return with_recorded_segments(Corpus.of_forms(columns.pop("form"), offsets, **columns, frames=frames, name=name))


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


def _read_columns(rows: list[str], row_lines: list[int], name: str) -> dict[str, Any]:
    blocks: dict[str, list[Column]] = {field: [] for field in _FIELDS[1:]}
    for start in range(0, len(rows), _BLOCK_WORDS):
        cells = "\t".join(rows[start : start + _BLOCK_WORDS]).split("\t")
        for position, field in enumerate(_FIELDS[1:], 1):
            blocks[field].append(Column.encode(cells[position :: len(_FIELDS)]))
    # Editors leave stray spaces around cells; none of the columns can begin or end with one.
    columns = {field: Column.concatenate(parts).map(lambda cell: cell.strip(" ")) for field, parts in blocks.items()}
    for field, column in columns.items():
        if "" in column.table:
            line = row_lines[int(column.isin("").argmax())]
            raise InputError(name, f"{field.upper()} is empty; write _ where there is no value", line)
    return columns


def _read_heads(column: Column, sentence_lengths: Ints, row_lines: list[int], name: str) -> Ints:
    malformed = np.iinfo(np.int32).max
    heads = column.per_word(
        lambda h: NO_HEAD if h == UNKNOWN else int(h) if _HEAD.fullmatch(h) else malformed, np.int32
    )
    if (wrong := np.flatnonzero(heads > sentence_lengths)).size:
        word = wrong[0]
        problem = f"HEAD is {excerpt(column[word])}; it must be _ or a number from 0 to {sentence_lengths[word]}"
        raise InputError(name, problem, row_lines[word])
    return heads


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
