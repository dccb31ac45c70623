"""What the public functions accept as a text."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from .. import formats
from ..corpus import Corpus, Links, Text
from ..runtime import InputError, PathLike, Problems, Progress
from ..runtime.files import STANDARD_INPUT
from ..segmentation import Rules, split_on_spaces, split_text

TextLike: TypeAlias = PathLike | Sequence[str] | Text | Corpus
"""A file name, a list of segments, or something already read."""
ColumnNames: TypeAlias = str | Sequence[str | int] | None
"""Columns of tables by header or number, one for each text: a list, or one string with commas."""


def listed(items: Any) -> Sequence[Any]:
    """A lone file name, text or set of links, where a list of them is expected, as a list of one."""
    return [items] if isinstance(items, str | os.PathLike | Text | Corpus | Links) else items


def files_of(corpus: object) -> list[Path]:
    """A corpus's file or, for a folder, all that we keep in it."""
    if not isinstance(corpus, str | os.PathLike):
        return []
    ours = ("corpus.conllu", "project.json", "report.html", "*.annoport", "*.sqlite*", "sources/*", "cache/*")
    return [Path(corpus), *(file for pattern in ours for file in Path(corpus).glob(pattern))]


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
        if isinstance(text, Text | Corpus):
            return text
        if isinstance(text, str | os.PathLike):
            problems = problems or Problems(self.lenient)
            return formats.read(text, format=self.format, encoding=self.encoding, problems=problems)
        segments = list(text)
        if not all(isinstance(segment, str) for segment in segments):
            raise InputError(name, "must be a file name, a Corpus, or a list with a string for each segment")
        return Text(segments, name=name)

    def read_all(
        self, target: TextLike, sources: Sequence[TextLike] = (), problems: Problems | None = None
    ) -> tuple[Text | Corpus, list[Text | Corpus]]:
        """Beside standard input, which has no extension, a format is meant for that alone."""
        names = {"the target": target} | {f"source {number}": source for number, source in enumerate(sources, 1)}
        piped = [name for name, text in names.items() if isinstance(text, str) and text == STANDARD_INPUT]
        first, *rest = (
            (replace(self, format=None) if piped and name not in piped else self).read(text, name, problems)
            for name, text in names.items()
        )
        return first, rest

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


def annotation_format(output: PathLike | None, has_entities: bool, progress: Progress) -> str:
    """The format in which to write annotation. Plain text would lose it, so CoNLL-U goes into any other file."""
    named = formats.format_of(output or "", default="conllu")
    if named not in ("conll", "iob2"):
        return "conllu"
    if not has_entities:
        raise InputError(output, f".{named} holds only entities, and there will be none; write .conllu")
    if named == "conll":
        progress.note(f"{output} has no place for confidence, so it will read back as gold; .conllu and .iob2 keep it.")
    return named
