"""JSON Lines: an object for each segment, flat or with its texts under `translation` as Hugging Face has them."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..runtime import InputError, Problems
from ..runtime.errors import excerpt
from .columns import BadRow, Fault, Record, Selection, Table, check_width

_NO_TEXT = re.compile("[\0\ud800-\udfff]")
_BY_LANGUAGE = "language", "translation"  # Two lists in step, in sets whose languages vary from row to row.


def parse(lines: Iterable[str], name: str, selection: Selection, problems: Problems) -> Table:
    columns, rows = dict[str, int](), list[Record]()
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = decoder.decode(line)
            if not isinstance(record, dict):
                raise ValueError("no object")
            fields = list(_fields(record, ""))
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            problem = f"expected one whole JSON object on the line, but found {excerpt(line)} ({cause})"
            if not rows and line.strip()[:2] in ("[", "{", "[{"):
                raise InputError(name, f"{problem}; save the data as JSON Lines", number) from None
            rows.append((number, BadRow(f"{problem}; mend it")))
            continue
        rows.append((number, {columns.setdefault(field, len(columns)): cell for field, cell in fields}))
        check_width(len(columns), name)
    if rows and not columns:
        raise InputError(name, str(rows[0][1]) if rows[0][1] else "its objects have no fields", rows[0][0])
    return Table.of_records(name, [_NO_TEXT.sub("?", field) for field in columns], rows)


def _fields(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for field, value in record.items():
        if isinstance(value, dict) and all(isinstance(value.get(part), list) for part in _BY_LANGUAGE):
            texts = dict[str, Any]()
            for language, text in zip(*map(value.__getitem__, _BY_LANGUAGE), strict=True):
                texts.setdefault(str(language), text)
            yield from _fields(texts, prefix)
        elif isinstance(value, dict):
            yield from _fields(value, prefix if field == "translation" else f"{prefix}{field}.")
        elif isinstance(value, list):
            yield prefix + field, Fault(f"{excerpt(field)} is a list, not a text; choose another field")
        elif isinstance(value, str) and (found := _NO_TEXT.search(value)):
            yield prefix + field, Fault(f"{excerpt(field)} holds {found[0]!r}, which is no character; remove it")
        elif value is not None:
            yield prefix + field, str(value)


def render(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    rows = iter(rows)
    _, *names = next(rows)
    for key, *cells in rows:
        texts = dict(zip(names, cells, strict=True))
        yield (
            json.dumps({"key": key} | ({"translation": texts} if len(names) > 1 else texts), ensure_ascii=False) + "\n"
        )
