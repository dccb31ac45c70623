"""What the public functions accept as a text."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from .. import formats
from ..corpus import Corpus, Links, Text
from ..corpus.soundness import check_corpus
from ..formats.columns import ColumnNames as ColumnNames
from ..formats.columns import Selection
from ..formats.ebible import references_near
from ..formats.several import Given, read_several
from ..runtime import InputError, PathLike, Problems, Progress
from ..runtime.errors import excerpt
from ..runtime.files import STANDARD_INPUT
from ..segmentation import Rules, split_on_spaces, split_text

TextLike: TypeAlias = PathLike | Sequence[str] | Text | Corpus
"""A file name, a list of segments, or something already read."""


def listed(items: Any) -> Sequence[Any]:
    """A lone file name, text or set of links, where a list of them is expected, as a list of one."""
    if isinstance(items, str | os.PathLike | Text | Corpus | Links):
        return [items]
    # A generator would be empty when it is next looked at.
    return list(items) if isinstance(items, Iterable) and not isinstance(items, Sequence | Mapping) else items


def files_of(corpus: object) -> list[Path]:
    """What reading a text or corpus depends on. Of a transfer's folder, that is all that we keep in it."""
    if not isinstance(corpus, str | os.PathLike):
        return []
    if not os.path.isfile(Path(corpus, "project.json")):  # noqa: PTH113 (a Path refuses long names)
        return [Path(corpus), *filter(None, [references_near(corpus)])]
    ours = ("corpus.conllu", "project.json", "report.html", "*.annoport", "*.sqlite*", "sources/*", "cache/*")
    return [file for pattern in ours for file in Path(corpus).glob(pattern)]


@dataclass(frozen=True)
class Reader:
    """The reading options that all commands share."""

    format: str | None = None
    encoding: str = "utf-8"
    tokenized: bool = False
    columns: ColumnNames = None
    lenient: bool = False
    progress: Progress | None = None

    def read(self, text: TextLike, name: str = "the text", problems: Problems | None = None) -> Text | Corpus:
        """Read a file, or wrap a list of segments under `name`. No words are split."""
        Selection.parse(self.columns).check_single()
        return self._read({name: text}, problems)[0]

    def read_all(
        self,
        target: TextLike,
        sources: Sequence[TextLike] = (),
        problems: Problems | None = None,
        *,
        every_column: bool = False,
    ) -> tuple[Text | Corpus, list[Text | Corpus]]:
        """Texts in the order of the command line, where a table stands for as many as `columns` names of it.

        With `every_column`, a table for which none is named stands for all its texts.
        """
        texts = {"the target": target} | {f"source {number}": source for number, source in enumerate(sources, 1)}
        first, *rest = self._read(texts, problems, every_column)
        return first, rest

    def _read(
        self, texts: dict[str, TextLike], problems: Problems | None, every_column: bool = False
    ) -> list[Text | Corpus]:
        """Beside standard input, which has no extension, a format is meant for that alone."""
        piped = [name for name, text in texts.items() if isinstance(text, str) and text == STANDARD_INPUT]
        given = [
            _given(text, name, None if piped and name not in piped else self.format) for name, text in texts.items()
        ]
        own = problems or Problems(self.lenient)
        contents = read_several(given, self.encoding, Selection.parse(self.columns), own, every_column=every_column)
        if problems is None:
            self.note(own)
        return contents

    def note(self, problems: Problems) -> None:
        """Tell the user what was assumed, and how much was skipped in each file."""
        first = {error.where: error for error in reversed(problems.found)}
        skipped = [
            f"Skipped {count:,} {'sentence or row' if count == 1 else 'sentences or rows'} of {where}; "
            f"`annoport check` lists them. Line {first[where].line or 1}: {first[where].problem}."
            for where, count in Counter(error.where for error in problems.found).items()
        ]
        for message in [*problems.notes, *skipped]:
            (self.progress or Progress()).note(message)

    def for_other_files(self) -> "Reader":
        """For files that options name, to which the main texts' format and columns do not apply."""
        return replace(self, format=None, columns=None)

    def annotated(self, corpus: PathLike | Corpus) -> Corpus:
        """Read what must have words, and at least one sentence."""
        content = self.read(corpus)
        if isinstance(content, Text):
            raise InputError(content.name, "is plain text, but annotation is needed: give .conllu, .conll or .iob2")
        if not content.word_count:
            raise InputError(content.name, "has no sentences")
        return content

    def words(self, text: Text | Corpus, rules: Rules | None = None) -> Corpus:
        """Split a text into words, unless it has them."""
        if isinstance(text, Corpus):
            return text
        return split_on_spaces(text) if self.tokenized else split_text(text, rules)


def _given(text: TextLike, name: str, format: str | None) -> Given:
    if isinstance(text, str | os.PathLike):
        return text, format
    if isinstance(text, Corpus):
        check_corpus(text)
    if isinstance(text, Text | Corpus):
        return text
    # A dictionary would give its keys, a data frame its headers, and a set any order.
    if not isinstance(text, Iterable) or isinstance(text, Mapping | Set) or getattr(text, "ndim", 1) != 1:
        wanted = "a file name, a Corpus, or a list with a string for each segment"
        raise InputError(name, f"must be {wanted}, not {type(text).__name__}")
    segments: list[Any] = list(text)
    for number, segment in enumerate(segments, 1):
        if not isinstance(segment, str):
            problem = f"segment {number} is {excerpt(repr(segment))}"
            raise InputError(name, f"{problem}; give a list with a string for each segment, and '' for a gap")
    return Text(segments, name=name)


def annotation_format(output: PathLike | None, has_entities: bool, progress: Progress) -> str:
    """The format in which to write annotation. Plain text would lose it, so CoNLL-U goes into such a file."""
    named = formats.format_of(output or "", default="conllu")
    if named not in formats.FORMATS:
        raise InputError(output, "cannot hold annotation; name a .conllu file")
    if named not in ("conll", "iob2"):
        return "conllu"
    if not has_entities:
        raise InputError(output, f".{named} holds only entities, and there will be none; write .conllu")
    if named == "conll":
        note_lost_confidence(output, progress)
    return named


def note_lost_confidence(output: PathLike | None, progress: Progress) -> None:
    progress.note(
        f"{output or '.conll'} has no place for confidence, so it will read back as gold; .conllu and .iob2 keep it."
    )
