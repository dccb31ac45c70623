"""Reading one text, or several at once, when tables among them have to share out `--columns`."""

from collections.abc import Sequence
from typing import TypeAlias

from ..corpus import Corpus, Text
from ..runtime import InputError, PathLike, Problems
from .choice import TABLES, load
from .columns import Selection, Table

Given: TypeAlias = tuple[PathLike, str | None] | Text | Corpus | Table
"""A file with its format, or what has been read already."""


def read(
    path: PathLike,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    column: str | int | None = None,
    problems: Problems | None = None,
) -> Text | Corpus:
    """Read a file: a `Text` if its format has no words, else a `Corpus`. `column` is as in `--columns`."""
    selection = Selection.parse(None if column is None else str(column))
    selection.check_single()
    return read_several([(path, format)], encoding, selection, problems or Problems())[0]


def read_several(
    given: Sequence[Given], encoding: str, selection: Selection, problems: Problems, *, every_column: bool = False
) -> list[Text | Corpus]:
    """The texts in order. A table that gets several columns gives them one after another.

    With `every_column`, a table for which none is named gives all its texts.
    """
    # A file that is named twice is read once, so that its problems are counted once.
    named = dict.fromkeys(own for own in given if isinstance(own, tuple))
    files = {own: load(*own, encoding, selection, problems) for own in named}
    contents = [files[own] if isinstance(own, tuple) else own for own in given]
    tables = [content for content in contents if isinstance(content, Table)]
    if not tables and (selection.names or selection.key or selection.sheet):
        advice = f"leave out --columns, or use --format with one of {', '.join(TABLES)}"
        raise InputError(contents[0].name, f"has no columns; {advice}")
    shares = _shared_out(tables, selection.names)
    texts: dict[int, list[Text]] = {}
    for table in {id(table): table for table in tables}.values():
        own_shares = [share for other, share in zip(tables, shares, strict=True) if other is table]
        if every_column and own_shares == [[]] and len(every := table.text_columns(selection.key)) > 1:
            own_shares[0] += every
        elif len(own_shares) > 1 and not all(own_shares) and any(own_shares):
            raise InputError(table.name, "is given more than once, so --columns must name a column for each time")
        names = [name for share in own_shares for name in share]
        found = table.texts(names, _key_for(table, tables, selection.key), problems)
        texts[id(table)] = found if names else found * len(own_shares)
    result: list[Text | Corpus] = []
    sizes = (len(share) or 1 for share in shares)
    for content in contents:
        result += [texts[id(content)].pop(0) for _ in range(next(sizes))] if isinstance(content, Table) else [content]
    return result


def _key_for(table: Table, tables: Sequence[Table], key: str | None) -> str | None:
    """A key column that only other tables have is meant for those, and so is one that is a keyed file's only text."""
    if key is None or len(tables) == 1:
        return key
    first = key.partition("+")[0].strip()
    meant = [own for own in tables if own.find(first) and own.text_columns(None) != [first]]
    return key if not meant or any(own is table for own in meant) else None


def _shared_out(tables: Sequence[Table], names: Sequence[str]) -> list[list[str]]:
    """A table with several texts must get a name, and one with a single text may. Spare names go to the last."""
    left, shares = list(names), [list[str]() for _ in tables]
    needy = [len(table.text_columns(None)) > 1 for table in tables]
    for place, (table, share) in enumerate(zip(tables, shares, strict=True)):
        later = [other for other, need in zip(tables[place + 1 :], needy[place + 1 :], strict=True) if need]
        if left and needy[place]:
            share.append(left.pop(0))
        while len(left) > len(later) and table.find(left[0]):
            one_each = len(left) + len(share) == len(tables) - place
            if (one_each and share) or (not one_each and any(other.find(left[0]) for other in later)):
                break
            share.append(left.pop(0))
    if left:  # It will say that it lacks them.
        shares[max(range(len(tables)), key=lambda place: (needy[place], place))] += left
    return shares
