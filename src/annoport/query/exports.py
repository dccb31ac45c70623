"""Matches and counts as TSV, CoNLL-U and JSON."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from ..formats import conllu
from ..formats.tables import table_lines
from ..runtime import AnnoportError
from .concordance import Line
from .grouping import Groups
from .matches import Matches

EXPORT_FORMATS = ("tsv", "conllu", "json")
MAX_LINES = 5_000_000
JSON_VERSION = 1


def check_format(format: str, grouped: bool) -> None:
    choices = [name for name in EXPORT_FORMATS if not grouped or name != "conllu"]
    if format not in choices:
        kind = "counts" if grouped else "matches"
        raise AnnoportError(f"{kind} cannot be written as {format!r}; choose from {', '.join(choices)}")


def exported_count(matches: Matches, limit: int | None) -> int:
    """How many lines to give."""
    count = matches.count if limit is None else min(max(limit, 0), matches.count)
    if count > MAX_LINES:
        raise AnnoportError(f"{count:,} matches are more than the {MAX_LINES:,} that can be listed; narrow the request")
    return count


def render_matches(matches: Matches, format: str, limit: int | None = None) -> Iterator[str]:
    """The first `limit` matches. CoNLL-U has each of their sentences once, unchanged."""
    check_format(format, grouped=False)
    if format == "conllu":
        sentences = matches.sentences if limit is None else matches.sentences_of_first(limit)
        return conllu.render(matches.corpus.take_sentences(sentences))
    count = exported_count(matches, limit)
    if format == "json":
        lines = map(Line.as_dict, matches.lines(0, count))
        return _json({"request": matches.request.text, "count": matches.count}, "matches", lines)
    columns, rows = matches.as_table(count)
    return table_lines(chain([columns], rows))


def render_groups(groups: Groups, format: str, limit: int | None = None) -> Iterator[str]:
    """The `limit` commonest groups."""
    check_format(format, grouped=True)
    if format == "json":
        shown = ({"values": values, "count": count} for values, count in groups.rows[:limit])
        return _json({"keys": groups.keys}, "groups", shown)
    columns, rows = groups.as_table()
    return table_lines(chain([columns], islice(rows, limit)))


def _json(head: dict[str, Any], name: str, items: Iterable[Any]) -> Iterator[str]:
    """One object, whose list `name` is written an item a line, as the items come."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    yield encode({"version": JSON_VERSION, **head, name: []}).removesuffix("]}")
    for number, item in enumerate(items):
        yield (",\n" if number else "\n") + encode(item)
    yield "\n]}\n"
