"""A corpus as arrays on disk, which loads some twenty times as fast as its CoNLL-U."""

from contextlib import suppress
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import Any

import numpy as np

from .. import formats
from ..corpus import UNKNOWN, Column, Corpus, Frame, Multiword
from ..corpus.corpus import STRING_COLUMNS
from ..corpus.soundness import check_corpus
from ..formats.model_file import State, read_model, require, require_array, write_model
from ..runtime import InputError
from ..runtime.arrays import Ints

VERSION = 1
_KIND = "corpus"


def corpus_state(corpus: Corpus) -> State:
    return {
        "columns": {name: _column_state(getattr(corpus, name)) for name in STRING_COLUMNS},
        "attributes": {name: _column_state(column) for name, column in corpus.attributes.items()},
        "head": corpus.head.astype(np.min_scalar_type(-corpus.head.max(initial=0) - 1)),
        "sentence_offsets": corpus.sentence_offsets,
        "segment_offsets": corpus.segment_offsets,
        "frames": list(corpus.frames),
        "keys": corpus.keys and list(corpus.keys),
    }


def corpus_from_state(state: State, name: str) -> Corpus:
    columns: State = {column: _column(*stored) for column, stored in state["columns"].items()}
    corpus = Corpus(
        **columns,
        head=state["head"].astype(np.int32, casting="safe"),
        sentence_offsets=require_array(state["sentence_offsets"], np.int64, None),
        segment_offsets=require_array(state["segment_offsets"], np.int64, None),
        frames=list(map(frame_from_state, state["frames"])),
        keys=state["keys"],
        attributes={attribute: _column(*stored) for attribute, stored in state["attributes"].items()},
        name=name,
    )
    try:
        check_corpus(corpus)
    except InputError as error:
        raise ValueError(error.problem.partition(";")[0]) from None
    for frame, length in zip(corpus.frames, np.diff(corpus.sentence_offsets).tolist(), strict=True):
        for multiword in frame.multiwords:
            require(1 <= multiword.first <= multiword.last <= length, "a multiword token is outside its sentence")
    return corpus


def frame_from_state(state: list[Any]) -> Frame:
    comments, multiwords, empty_nodes, line = state
    return Frame(tuple(comments), tuple(starmap(Multiword, multiwords)), tuple(map(tuple, empty_nodes)), line)


def write_snapshot(path: Path, corpus: Corpus, checksum: str) -> None:
    """`checksum` is that of the file which the corpus stands for."""
    write_model(path, _KIND, VERSION, {"of": checksum, "corpus": corpus_state(corpus)})


def read_through_snapshot(file: Path, checksum: str, snapshot: Path, encoding: str = "utf-8") -> Corpus:
    """The corpus in `file`. A snapshot that is missing, damaged or out of date is made anew, where that is allowed."""

    def if_current(state: State) -> Corpus:
        require(state["of"] == checksum, "it is of another file")
        return corpus_from_state(state["corpus"], str(file))

    with suppress(InputError):
        return read_model(snapshot, _KIND, VERSION, if_current)
    corpus = formats.read(file, format="conllu", encoding=encoding)
    assert isinstance(corpus, Corpus)
    if not corpus.word_count:
        raise InputError(file, "has no sentences")
    # With its marks in it, nearly every word's MISC is a string of its own, and each use would go through them all.
    marks = [name for name in corpus.misc_names() if name.endswith(("Conf", "From"))]
    corpus = corpus.with_attributes({name: corpus.attribute(name) for name in marks})
    corpus = replace(corpus, misc=corpus.misc.compact())
    with suppress(InputError):
        write_snapshot(snapshot, corpus, checksum)
    return corpus


def _column_state(column: Column) -> list[object]:
    return [column.codes.astype(np.min_scalar_type(len(column.table))), list(column.table)]


def _column(codes: Ints, table: list[str]) -> Column:
    require(codes.dtype.kind == "u" and table[0] == UNKNOWN and all(table), "a column is malformed")
    return Column(codes.astype(np.int32), table)
