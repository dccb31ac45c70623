"""Bilingual word lists, and the lexicon that we write, which is one too."""

import csv
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..runtime import InputError, PathLike, read_lines
from ..runtime.errors import excerpt
from ..runtime.files import display_name
from .tables import table_lines, unguarded, unquoted

_SEPARATORS = "\t", "|||", ";", ","


class Entry(NamedTuple):
    source: str
    target: str
    count: int  # type: ignore[assignment]
    target_given_source: float
    source_given_target: float
    confidence: float  # The mean of the links' probabilities.


def render(entries: Iterable[Entry]) -> Iterator[str]:
    yield from table_lines([Entry._fields])
    yield from table_lines([*entry[:3], *(f"{value:.4g}" for value in entry[3:])] for entry in entries)


def read_word_list(path: PathLike, encoding: str = "utf-8") -> list[tuple[str, str]]:
    return parse_word_list(read_lines(path, encoding), display_name(path))


def parse_word_list(text: list[str], name: str) -> list[tuple[str, str]]:
    """A source and a target on each line, with a tab, `|||`, a semicolon, a comma or a space between them.

    Further columns, comments after `# `, and entries with an empty side are passed over.
    """
    lines = [(number, line) for number, line in enumerate(text, 1) if line.strip() and not line.startswith("# ")]
    separator = next((mark for mark in _SEPARATORS if 2 * sum(mark in line for _, line in lines) > len(lines)), None)
    entries = []
    for number, line in lines:
        cells = _cells(line, separator)
        if len(cells) < 2 or (separator is None and len(cells) > 2):
            between = {None: "a tab", "\t": "a tab"}.get(separator, repr(separator))
            problem = f"expected a source word, {between} and a target word, but found {excerpt(line)}"
            raise InputError(name, problem, number)
        source, target = map(unguarded, cells[:2])
        if source and target:
            entries.append((source, target))
    header = [cell.lower() for entry in entries[:1] for cell in entry]
    if sorted(header) == ["source", "target"]:
        entries = entries[1:] if header[0] == "source" else [(second, first) for first, second in entries[1:]]
    if not entries:
        raise InputError(name, "holds no word pairs; write a source word, a tab and a target word")
    return entries


def _cells(line: str, separator: str | None) -> list[str]:
    if separator in (";", ",") and '"' in line and len(line) < csv.field_size_limit():
        return [
            cell.strip()
            for cell in next(csv.reader([line.replace("\r", " ")], delimiter=separator, skipinitialspace=True))
        ]
    return [unquoted(cell.strip()) for cell in line.split(separator)]
