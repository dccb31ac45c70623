"""Lists that a linguist types: a word and what goes with it on each line, or just labels."""

import re

from ..corpus.column import fold
from ..runtime import InputError, PathLike, read_lines
from ..runtime.errors import excerpt
from ..runtime.files import display_name
from .fixed_columns import MOST_TITLES

_HEADER = re.compile(r"(?i)(?:word|form|token) (?:tags?|u?pos|words|parts|splits?)")
_LONE_CELL = re.compile(r'(?:"[^"]*"|[^\t,;]+)([\t,;])\1*')
_SEPARATORS = re.compile(r"[\s,;]+")
# The first character is always the word's, so that a comma can be listed too.
_HEADWORD = re.compile(r'(?P<word>".+?"(?=[\s,;])|.[^\s,;]*)(?P<rest>.*)', re.DOTALL)


def read_word_table(path: PathLike, encoding: str, example: str) -> list[tuple[str, list[str], int]]:
    """Each line's word, the items after it, and its number. Blank lines, and those that begin `# `, are skipped."""
    rows, lines = [], _filled_lines(path, encoding)
    _refuse_title(lines, display_name(path))
    for number, written in lines:
        line = written.strip()
        word, rest = _HEADWORD.fullmatch(line).group("word", "rest") if "\t" not in line else line.split("\t", 1)  # type: ignore[union-attr]
        word, values = word.strip(), _items(rest)
        # `zum TAB zu dem TAB a remark` could be told from three words only by guessing.
        cells = [_items(cell) for cell in rest.split("\t") if _items(cell)]
        if not values or (len(cells) > 1 and max(map(len, cells)) > 1):
            problem = f"expected a line such as {example!r}, with no further column, but found {excerpt(line)}"
            raise InputError(display_name(path), problem, number)
        rows.append((fold(word[1:-1] if re.fullmatch(r'".+"', word) else word), values, number))
    return rows


def read_labels(path: PathLike, encoding: str) -> list[str]:
    return [label for _, line in _filled_lines(path, encoding) for label in _items(line)]


def _filled_lines(path: PathLike, encoding: str) -> list[tuple[int, str]]:
    """Those under the header, if there is one."""
    lines = [line.lstrip() for line in read_lines(path, encoding)]
    start = next((number for number, line in enumerate(lines[:MOST_TITLES], 1) if _is_header(line)), 0)
    return [(number, line) for number, line in enumerate(lines[start:], start + 1) if _items(line) and line[:2] != "# "]


def _refuse_title(lines: list[tuple[int, str]], name: str) -> None:
    """A spreadsheet ends a lone cell with separators, and its words would pass for a word and its items."""
    if len(lines) > 1 and (lone := _LONE_CELL.fullmatch(lines[0][1].rstrip(" "))):
        separator = lone[1]
        if all(separator in line.rstrip(" " + separator) for _, line in lines[1:]):
            problem = f"{excerpt(lines[0][1].strip())} fills only one column; if it is a title, begin it with '# '"
            raise InputError(name, problem, lines[0][0])


def _is_header(line: str) -> bool:
    return bool(_HEADER.fullmatch(" ".join(_items(line))))


def _items(text: str) -> list[str]:
    return _SEPARATORS.sub(" ", text.replace('"', " ")).split()
