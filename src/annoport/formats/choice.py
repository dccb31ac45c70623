"""Loading and writing a text or corpus in the format that its file name implies."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from ..corpus import Corpus, Text
from ..corpus.text import short_name
from ..runtime import AnnoportError, InputError, PathLike, Problems, read_lines, write_text
from ..runtime.files import COMPRESSED_SUFFIXES, STANDARD_INPUT, display_name
from ..runtime.lines import read_bytes
from . import conllu, delimited, ebible, entities, json_lines, plain, tmx, usfm, xlsx
from .columns import NONE, ColumnNames, Selection, Table
from .tables import table_lines

Content: TypeAlias = Text | Corpus | list[Text]
"""Several texts have the same keys and as many segments, and make a table."""


class Format(NamedTuple):
    """A format that can be read and written a few lines at a time."""

    parse: Callable[[list[str], str, Problems | None], Text | Corpus]
    render: Callable[[Any], Iterator[str]]
    has_words: bool


class TableFormat(NamedTuple):
    parse: Callable[[Any, str, Selection, Problems], Table]
    render: Callable[[Iterable[Sequence[str]]], Iterator[str]] | None
    from_bytes: bool = False  # Such a file says itself how its text is encoded.


FORMATS = {
    "conllu": Format(conllu.parse, conllu.render, has_words=True),
    "conll": Format(entities.parse_conll, entities.render_conll, has_words=True),
    "iob2": Format(entities.parse_iob2, entities.render_iob2, has_words=True),
    "txt": Format(plain.parse_lines, plain.render_lines, has_words=False),
    "tsv": Format(delimited.parse_keyed, delimited.render_keyed, has_words=False),
}
TABLES = {
    "tsv": TableFormat(delimited.parse_tsv, table_lines),
    "csv": TableFormat(delimited.parse_csv, delimited.render_csv),
    "xlsx": TableFormat(xlsx.parse, None, from_bytes=True),
    "jsonl": TableFormat(json_lines.parse, json_lines.render),
    "tmx": TableFormat(tmx.parse, tmx.render, from_bytes=True),
}
NAMES = (*FORMATS | TABLES, "usfm")
LINKS = "links"  # Pharaoh links are neither a text nor a corpus. See `pharaoh`.
_OF_EXTENSION = {
    **{name: name for name in NAMES},
    **dict.fromkeys(("bio", "iob", "iob1", "bioes", "bmes", "bilou", "ner"), "conll"),
    **dict.fromkeys(usfm.EXTENSIONS, "usfm"),
    **{"json": "jsonl", "ndjson": "jsonl", "xlsm": "xlsx", "tab": "tsv"},
}
# Reading one of these as lines of text would give nonsense without any error.
_FOREIGN = {
    *("xls", "ods", "docx", "doc", "odt", "rtf", "pdf", "epub", "html", "htm", "xml", "parquet", "arrow"),
    *("xliff", "xlf", "usx", "usj", "eaf", "flextext", "srt", "vtt", "zip", "tar", "bz2", "zst"),
}


def extension_of(path: PathLike) -> str:
    """The extension in lower case, without its dot, under any `.gz` or `.xz`."""
    name = Path(str(path).lower())
    return (name.with_suffix("") if name.suffix in COMPRESSED_SUFFIXES else name).suffix[1:]


def format_of(path: PathLike, format: str | None = None, default: str = "txt") -> str:
    """The format asked for, else the one that the extension names, else `default`. A folder holds USFM."""
    if format is not None:
        if format not in NAMES:
            raise AnnoportError(f"{format!r} is not a format; choose from {', '.join(NAMES)}")
        return format
    if path != STANDARD_INPUT and os.path.isdir(path):  # noqa: PTH112 (a Path takes "" for ".")
        return "usfm"
    extension = extension_of(path)
    if extension == LINKS:
        raise InputError(path, f"is named as a file of links, where a text is needed; use .{', .'.join(NAMES)}")
    if extension in _FOREIGN:
        raise InputError(path, f".{extension} is not a supported format; use one of .{', .'.join(NAMES)}")
    return _OF_EXTENSION.get(extension, default)


def has_words(format: str) -> bool:
    return format in FORMATS and FORMATS[format].has_words


def needs_whole_file(path: PathLike, format: str | None, columns: ColumnNames) -> bool:
    """Whether more is needed to read the file than its lines and its entry in `FORMATS`."""
    format = format_of(path, format)
    return format not in FORMATS or bool(columns) or (format == "txt" and bool(ebible.references_near(path)))


def load(
    path: PathLike, format: str | None, encoding: str, selection: Selection, problems: Problems
) -> Text | Corpus | Table:
    """A file's content or, if it has columns to choose from, its table."""
    format, name = format_of(path, format), display_name(path)
    if format == "usfm":
        return usfm.read(path, encoding, problems)
    if table := TABLES.get(format):
        return table.parse(
            read_bytes(path) if table.from_bytes else read_lines(path, encoding, problems), name, selection, problems
        )
    lines = read_lines(path, encoding, problems)
    if format == "txt" and selection.vref != NONE and (vref := selection.vref or ebible.references_near(path)):
        verses = ebible.parse(lines, name, vref, problems, required=bool(selection.vref))
        if verses is not None:
            return verses
    return FORMATS[format].parse(lines, name, problems)


def render(content: Content, format: str = "conllu") -> Iterator[str]:
    """The content in a format, as chunks of text."""
    format = format_of("", format)
    if isinstance(content, list) or (format in TABLES and format not in FORMATS):
        if format not in TABLES:
            raise AnnoportError(f"{format} holds one text; choose one with --columns, or write .{', .'.join(TABLES)}")
        if not (render_rows := TABLES[format].render):
            raise AnnoportError(f"{format} is not text; name a file to write")
        return render_rows(_rows(content, format))
    if isinstance(content, Text) and has_words(format):
        raise InputError(content.name, f"has no words yet, which {format} needs; use `convert`, which splits them")
    if has_words(format):
        return FORMATS[format].render(content)
    return (usfm.render if format == "usfm" else FORMATS[format].render)(plain.text_of(content))


def write(content: Content, path: PathLike, *, format: str | None = None) -> None:
    """Write a file, whole or not at all."""
    format = format_of(path, format, {Text: "txt", list: "tsv"}.get(type(content), "conllu"))
    if format != "xlsx":
        write_text(path, render(content, format))
    elif Path(path).suffix.lower() in COMPRESSED_SUFFIXES:
        raise InputError(path, "a workbook is compressed already; name it .xlsx")
    else:
        xlsx.write(_rows(content, format), path)


def _rows(content: Content, format: str) -> Iterator[Sequence[str]]:
    """A header and then each key with its segments. Running numbers stand for positions."""
    texts = content if isinstance(content, list) else [plain.text_of(content)]
    named = isinstance(content, list) or format == "tmx"
    yield ["key", *(short_name(text.name) if named else "text" for text in texts)]
    keys = texts[0].keys or map(str, range(1, len(texts[0]) + 1))
    yield from zip(keys, *(text.segments for text in texts), strict=True)
