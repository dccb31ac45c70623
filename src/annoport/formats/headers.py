"""Telling from a table's first rows where its header is, and which columns hold keys."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence

Cells = list[str]

_MOST_TITLES = 12
_KEY_NAMES = {"key", "id", "ref", "reference", "verse", "vref", "sent-id", "segment", "tuid", "index", "nr", "no", "#"}
_TEXT_NAMES = {"text", "sentence", "source", "target", "translation", "src", "tgt", "trg"}
_VERSE_PARTS = ("book", "chapter", "verse")
_NAMES = {*_KEY_NAMES, *_TEXT_NAMES, *_VERSE_PARTS}
_LANGUAGE = re.compile(r"[a-z]{2}(?:-\w{2,4})*|[a-z]{3}(?:-\w{2,4})+")
_VERSE = re.compile(r"\d? ?[^\W\d][^\d:]{0,30} ?\d{1,3}:\d{1,3}[a-f]?(?:[-–][\d:]{1,7}[a-f]?)?")
_NUMBERED = re.compile(r"(?:\S+ ){0,3}(?=\S*\d)\S*[\w)]|\d+\.")
_WORD = re.compile(r"\S*\w")
_LABEL = re.compile(r"(?:[^\s,:]+ ){0,3}[^\s,]*[^\s.,?!…。？！।\"”»]")
_PROSE = re.compile(r"(?!.*\d)(?:(?:\S+ ){3}.*|.*[.?!。？！।])|(?:\S+ ){6}.*")


def label(name: str) -> str:
    """A column's name without what does not tell names apart."""
    return unicodedata.normalize("NFC", " ".join(name.casefold().replace("_", "-").split()))


def answers_to(name: str, wanted: str) -> bool:
    """Whether a label is the wanted one, or a variant of it such as `en-us` or `translation.en` of `en`."""
    return any(own == wanted or own.startswith(f"{wanted}-") for own in (name, name.rpartition(".")[2]))


def usual_width(rows: Sequence[Cells]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    if 2 * widths[1] <= widths.total() or widths[1] <= 2 < len(widths) + 1:
        del widths[1]  # Titles, or rows that lack their separators.
    return max(widths, key=widths.__getitem__, default=1)


def find_start(rows: Sequence[Cells], wanted: Collection[str]) -> tuple[int | None, int]:
    """The header's position, if there is one, and that of the first row of data. Cells come without edge spaces."""
    filled = [position for position, row in enumerate(rows) if any(row)]
    sizes, wanted = [sum(map(bool, row)) for row in rows], [label(name) for name in wanted if not name.isdecimal()]
    candidates = []
    for place, position in enumerate(filled[:_MOST_TITLES]):
        names = {label(cell) for cell in rows[position] if cell}
        known = sum(name in _NAMES or any(answers_to(name, own) for own in wanted) for name in names)
        below = [rows[later] for later in filled[place + 1 :] if rows[later] != rows[position]]
        if sizes[position] == 1 and usual_width(below) > 1 and max(sizes[position:]) > 1:
            continue
        # The more rows would be lost as titles, the surer the header must be.
        set_off = max(sizes[:position], default=0) < sizes[position]
        set_off |= place < 3 and (known > 0 or _language_codes(names) > 1) and not sizes[position - 1]
        if (set_off or known > 1) and _is_header(rows[position], below, known):
            lacking = not all(any(answers_to(name, own) for name in names) for own in wanted)
            candidates.append((known < 2, lacking, position))
    if not candidates:
        return None, _after_titles(rows, sizes)
    *_, header = min(candidates)
    return header, header + 1


def _language_codes(names: Collection[str]) -> int:
    return sum(bool(_LANGUAGE.fullmatch(label(name))) for name in names)


def _is_header(row: Cells, below: Sequence[Cells], known: int) -> bool:
    named = {column: cell for column, cell in enumerate(row) if cell}
    if row[0] == "key":
        return True
    if any(_VERSE.fullmatch(cell) or cell.isdecimal() for cell in named.values()):
        return False
    if known > 1:
        return True
    columns = {column: column_of(below, column) for column in named}
    if any(columns[column].count(cell) > len(below) / 10 for column, cell in named.items()):
        return False  # Such as `train` or a book's name.
    numbered = [column for column, cells in columns.items() if _mostly(_NUMBERED.fullmatch, cells)]
    if any(_NUMBERED.fullmatch(named[column]) for column in numbered):
        return False
    if not all(len(cell) <= 40 and _LABEL.fullmatch(cell) for cell in named.values()):
        return bool(known and numbered)
    languages = _language_codes(named.values())
    if known or numbered or (languages > 1 and 2 * languages >= len(named)):
        return True
    # Names stand out above sentences, but not above a list of words. A lone one may as well be the text's title.
    prose = sum(_mostly(_is_sentence, cells) for cells in columns.values())
    return prose > 1 and 2 * prose >= len(named)


def _after_titles(rows: Sequence[Cells], sizes: Sequence[int]) -> int:
    """With no header, a lone cell is a title only if it lacks separators, or an empty row or keys follow it."""
    start = next((position for position, size in enumerate(sizes[:_MOST_TITLES]) if size > 1), 0)
    if not start or usual_width(rows) == 1:
        return 0
    first = rows[start][0]
    if _NUMBERED.fullmatch(first):
        shape = _shape(first)
        return next(position for position, row in enumerate(rows) if _shape(" ".join(row)).startswith(shape))
    marked = [position + 1 for position in range(start) if len(rows[position]) == 1 or not sizes[position]]
    return max(marked, default=0)


def may_be_title(rows: Sequence[Cells]) -> bool:
    """Whether the first row, unlike the next, fills only its first cell. It may just lack its translation."""
    alone = [not any(row[1:]) for row in rows]
    return alone[:2] == [True, False] and not _mostly(_NUMBERED.fullmatch, column_of(rows, 0))


def _shape(key: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", key))


def find_key(header: Cells | None, rows: Sequence[Cells], free: Sequence[int], expected: bool) -> list[int]:
    """Those of the `free` columns that make a row's key. It is `expected` in the first of a `.tsv` file's two."""
    names = [label(name) for name in header or ()]
    columns = {column: column_of(rows, column) for column in free}
    if own := [column for column in free if names and names[column] in ("key", "tuid")]:
        return own[:1]
    for column, cells in columns.items():
        if _mostly(_VERSE.fullmatch, cells) and _distinct(cells):
            return [column]
    if all(part in names and names.index(part) in free for part in _VERSE_PARTS):
        return [names.index(part) for part in _VERSE_PARTS]
    for column, cells in columns.items():
        named = bool(names) and names[column] in _KEY_NAMES
        by_place = column == 0 and (len(names) <= 2 or not names[0])
        if _distinct(cells) and (named or by_place) and _mostly(_NUMBERED.fullmatch, cells):
            return [column]
        if _distinct(cells) and named and _mostly(_WORD.fullmatch, cells):
            return [column]
    if expected and 0 in free and (not names or names[0] in _KEY_NAMES or names[-1] == "text"):
        return [] if _mostly(lambda cell: _PROSE.fullmatch(cell[:200]), columns[0], 0.5) else [0]
    return []


def holds_numbers(cells: Sequence[str]) -> bool:
    return bool(cells) and not any(character.isalpha() for cell in cells for character in cell)


def column_of(rows: Sequence[Cells], column: int) -> list[str]:
    """A column's filled cells."""
    return [" ".join(row[column].split()) for row in rows if column < len(row) and row[column]]


def _is_sentence(cell: str) -> bool:
    return len(cell) > 40 or not _LABEL.fullmatch(cell)


def _distinct(cells: Sequence[str]) -> bool:
    return len(set(cells)) + 1 >= 0.9 * len(cells)


def _mostly(holds: Callable[[str], object], cells: Sequence[str], share: float = 0.75) -> bool:
    return sum(bool(holds(cell[:200])) for cell in cells) > share * len(cells)
