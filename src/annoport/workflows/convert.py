"""Converting between formats."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from .. import formats
from ..corpus import Corpus, Links, Text
from ..corpus.layers import ENTITIES, confidence_mark
from ..corpus.text import column_name, short_name
from ..formats import pharaoh
from ..formats.choice import LINKS, TABLES, extension_of
from ..formats.columns import Selection
from ..formats.plain import text_of
from ..formats.segments import with_sentence_comments
from ..runtime import AnnoportError, InputError, PathLike, Progress, refuse_to_overwrite, write_text
from .inputs import ColumnNames, Reader, TextLike, files_of, listed, note_lost_confidence
from .link_files import read_links


def convert(
    text: TextLike,
    output: PathLike | None = None,
    *,
    translations: Sequence[TextLike] = (),
    names: Sequence[str] | None = None,
    format: str | None = None,
    output_format: str | None = None,
    columns: ColumnNames = None,
    encoding: str = "utf-8",
    tokenized: bool = False,
    lenient: bool = False,
    link_base: int | None = None,
    progress: Progress | None = None,
) -> Text | Corpus | Links | list[Text]:
    """Read a text, corpus or file of links, make it fit the output's format, and write it if `output` is given.

    With `translations`, or several columns of a table, the result is a list of texts in step, and is written as a
    table. `names` are its headers, or the languages of TMX; by default they come from the files and columns.
    """
    progress, translations = progress or Progress(), listed(translations)
    inputs = [file for own in (text, *translations) for file in files_of(own)]
    refuse_to_overwrite(output, [text, *inputs, Selection.parse(columns).vref])
    reader = Reader(format, encoding, tokenized, columns, lenient, progress)
    if isinstance(text, str | os.PathLike) and (format or extension_of(text)) == LINKS:
        if translations or (output_format or formats.format_of(_unless_links(output), default=LINKS)) != LINKS:
            raise InputError(
                text, "holds links, which no text format can hold; give it alone, and name the output .links"
            )
        links = read_links(text, reader, link_base)
        if output is not None:
            write_text(output, render_links(links))
        return links

    named = formats.format_of(output or "", output_format, default="")
    first, others = reader.read_all(text, translations, every_column=named in TABLES)
    if others or names:
        table = _named(_in_step([text_of(own) for own in (first, *others)]), names and listed(names))
        if output is not None:
            formats.write(table, output, format=named or "tsv")
        return table
    if formats.has_words(named := named or "conllu"):
        split_here, first = isinstance(first, Text), reader.words(first)
        if split_here or (named == "conllu" and first.attributes):
            first = with_sentence_comments(first)
        if named == "conll" and first.attribute(confidence_mark(ENTITIES)).known.any():
            note_lost_confidence(output, progress)
    if output is not None:
        formats.write(first, output, format=named)
    return first


def _unless_links(output: PathLike | None) -> PathLike:
    return "" if output is None or extension_of(output) == LINKS else output


def _in_step(texts: list[Text]) -> list[Text]:
    """A row for each of the first text's segments, or for several that another text merges; then one for each left."""
    first = texts[0]
    if all(text.keys == first.keys and len(text) == len(first) for text in texts):
        return texts
    from ..pairing import pair_segments  # It loads the compiler, which other conversions do without.
    from ..pairing.keys import joined_key

    pairings = [pair_segments(text, first) for text in texts[1:]]
    groups = [pairing.groups.tolist() for pairing in pairings]
    inner = {segment for own in groups for *_, start, stop in own for segment in range(start + 1, stop)}
    starts = [segment for segment in range(len(first)) if segment not in inner]
    # Where the first text has no keys, one that is in step with it may have.
    given = next((text.keys for text in texts if text.keys and len(text) == len(first)), None)
    keys, key_of = given or [str(segment + 1) for segment in range(len(first))], list[str]()
    for start, stop in zip(starts, [*starts[1:], len(first)], strict=False):
        key_of += [joined_key(keys[start], keys[stop - 1]) if stop - start > 1 else keys[start]] * (stop - start)
    places = [dict(enumerate(key_of))]
    places += [
        {segment: key_of[row] for start, stop, row, _ in own for segment in range(start, stop)} for own in groups
    ]
    rows: dict[str, list[list[str]]] = {key: [[] for _ in texts] for key in key_of}
    for column, (text, place) in enumerate(zip(texts, places, strict=True)):
        for number, segment in enumerate(text.segments):
            if segment.strip():
                key = place.get(number) or (text.keys[number] if text.keys else str(number + 1))
                rows.setdefault(key, [[] for _ in texts])[column].append(segment)
    return [
        Text([" ".join(row[column]) for row in rows.values()], list(rows), text.name)
        for column, text in enumerate(texts)
    ]


def _named(texts: list[Text], names: Sequence[str] | None) -> list[Text]:
    """`en.txt` and `corpus.en` are both called `en`."""
    if not names:
        names = [short_name(text.name) for text in texts]
        if len(set(names)) < len(names):
            names = [short_name(Path(text.name).name.partition(".")[2] or text.name) for text in texts]
    if len(names) != len(texts) or len({"key", *map(str.casefold, names)}) <= len(names):
        raise AnnoportError(
            f"each of the {len(texts)} texts needs a name of its own, other than key; give them with --names"
        )
    return [replace(text, name=column_name(text.name, name)) for text, name in zip(texts, names, strict=True)]


def render_links(links: Links) -> Iterator[str]:
    """Links as they were read, with the possible ones still marked."""
    for pair, cells in enumerate(links):
        marks = ("?" if weight == pharaoh.POSSIBLE else "-" for weight in links.weight[links.slice_of(pair)].tolist())
        yield " ".join(f"{source}{mark}{target}" for (source, target), mark in zip(cells, marks, strict=True)) + "\n"
