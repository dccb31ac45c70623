"""Reading and writing a text or corpus in the format that its file name implies."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..corpus import Corpus, Text
from ..runtime import AnnoportError, InputError, PathLike, Problems, read_lines, write_text
from ..runtime.files import COMPRESSED_SUFFIXES, display_name
from . import conllu, entities, plain


class Format(NamedTuple):
    parse: Callable[[list[str], str, Problems | None], Text | Corpus]
    render: Callable[[Any], Iterator[str]]
    has_words: bool


FORMATS = {
    "conllu": Format(conllu.parse, conllu.render, has_words=True),
    "conll": Format(entities.parse_conll, entities.render_conll, has_words=True),
    "iob2": Format(entities.parse_iob2, entities.render_iob2, has_words=True),
    "txt": Format(plain.parse_lines, plain.render_lines, has_words=False),
    "tsv": Format(plain.parse_keyed, plain.render_keyed, has_words=False),
}
LINKS = "links"  # Pharaoh links are neither a text nor a corpus. See `pharaoh`.
# Reading one of these as lines of text would give nonsense without any error.
_FOREIGN = {
    *("csv", "xlsx", "xls", "ods", "docx", "doc", "odt", "rtf", "pdf", "epub", "html", "htm", "json", "jsonl", "xml"),
    *("tmx", "xliff", "xlf", "usfm", "sfm", "usx", "eaf", "flextext", "srt", "vtt", "zip", "tar", "bz2", "zst"),
}


def extension_of(path: PathLike) -> str:
    """The extension in lower case, without its dot, under any `.gz` or `.xz`."""
    name = Path(str(path).lower())
    return (name.with_suffix("") if name.suffix in COMPRESSED_SUFFIXES else name).suffix[1:]


def format_of(path: PathLike, format: str | None = None, default: str = "txt") -> str:
    """The format asked for, else the one that the extension names, else `default`."""
    if format is not None:
        if format not in FORMATS:
            raise AnnoportError(f"{format!r} is not a format; choose from {', '.join(FORMATS)}")
        return format
    extension = extension_of(path)
    if extension == LINKS:
        raise InputError(path, f"is named as a file of links, where a text is needed; use .{', .'.join(FORMATS)}")
    if extension in _FOREIGN:
        raise InputError(path, f".{extension} is not a supported format; use one of .{', .'.join(FORMATS)}")
    return extension if extension in FORMATS else default


def read(
    path: PathLike,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    column: str | int | None = None,
    problems: Problems | None = None,
) -> Text | Corpus:
    """Read a file: a `Text` if its format has no words, else a `Corpus`."""
    parse = FORMATS[format_of(path, format)].parse
    return parse(*(read_lines(path, encoding), display_name(path), problems)[: parse.__code__.co_argcount])


def render(content: Text | Corpus, format: str = "conllu") -> Iterator[str]:
    """The content in a format, as chunks of text."""
    chosen = FORMATS[format_of("", format)]
    if isinstance(content, Text) and chosen.has_words:
        raise InputError(content.name, f"has no words yet, which {format} needs; use `convert`, which splits them")
    if isinstance(content, Corpus) and not chosen.has_words:
        content = plain.text_of(content)
    return chosen.render(content)


def write(content: Text | Corpus, path: PathLike, *, format: str | None = None) -> None:
    """Write a file, whole or not at all."""
    write_text(path, render(content, format_of(path, format, "txt" if isinstance(content, Text) else "conllu")))
