"""Converting between formats."""

from .. import formats
from ..corpus import Corpus, Text
from ..formats.segments import with_sentence_comments
from ..runtime import PathLike, refuse_to_overwrite
from .inputs import Reader, TextLike


def convert(
    text: TextLike,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    output_format: str | None = None,
    encoding: str = "utf-8",
    tokenized: bool = False,
) -> Text | Corpus:
    """Read a text or corpus, make it fit the output's format, and write it if `output` is given."""
    refuse_to_overwrite(output, [text])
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
