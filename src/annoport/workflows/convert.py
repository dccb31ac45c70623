"""Converting between formats."""

import os
from collections.abc import Iterator

from .. import formats
from ..corpus import Corpus, Links, Text
from ..formats import pharaoh
from ..formats.choice import LINKS, extension_of
from ..formats.segments import with_sentence_comments
from ..runtime import InputError, PathLike, refuse_to_overwrite, write_text
from .inputs import Reader, TextLike


def convert(
    text: TextLike,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    output_format: str | None = None,
    encoding: str = "utf-8",
    tokenized: bool = False,
) -> Text | Corpus | Links:
    """Read a text, corpus or file of links, make it fit the output's format, and write it if `output` is given."""
    refuse_to_overwrite(output, [text])
    if isinstance(text, str | os.PathLike) and (format or extension_of(text)) == LINKS:
        return _convert_links(text, output, output_format, encoding)
    output_format = formats.format_of(output or "", output_format, default="conllu")
    reader = Reader(format, encoding, tokenized)
    content = reader.read(text)
    if formats.FORMATS[output_format].has_words:
        split_here = isinstance(content, Text)
        content = reader.words(content)
        if split_here or (output_format == "conllu" and content.attributes):
            content = with_sentence_comments(content)
    if output is not None:
        formats.write(content, output, format=output_format)
    return content


def _convert_links(path: PathLike, output: PathLike | None, output_format: str | None, encoding: str) -> Links:
    if output_format != LINKS and (output_format or extension_of(output or "") in formats.FORMATS):
        raise InputError(path, "holds links, which no text format can hold; name the output .links")
    links = pharaoh.read(path, encoding)
    if output is not None:
        write_text(output, render_links(links))
    return links


def render_links(links: Links) -> Iterator[str]:
    """Links as they were read, with the possible ones still marked."""
    for pair, cells in enumerate(links):
        marks = ("?" if weight == pharaoh.POSSIBLE else "-" for weight in links.weight[links.slice_of(pair)].tolist())
        yield " ".join(f"{source}{mark}{target}" for (source, target), mark in zip(cells, marks, strict=True)) + "\n"
