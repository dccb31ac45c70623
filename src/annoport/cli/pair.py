from typing import Annotated

from typer import Argument, Option

import annoport

from .options import Columns, Encoding, Format, Lenient, Quiet, Threads, Tokenized
from .output import file_or_none, print_chunks

_TABLE = "Write the table of pairs, with line numbers and confidence, to this .tsv file."
_SIDES = "Write the pairs as two texts in step, ready for align, transfer and mt train."
_SPLIT = "Align sentences, or keep lines whole. [default: split running text]"


def pair(
    source: Annotated[str, Argument(metavar="SOURCE", help="A document: a sentence a line, or running text.")],
    target: Annotated[str | None, Argument(metavar="TARGET", help="Its translation.")] = None,
    output: Annotated[str | None, Option("--output", "-o", metavar="FILE", help=_TABLE)] = None,
    sides: Annotated[tuple[str, str] | None, Option(metavar="FILE FILE", help=_SIDES)] = None,
    split: Annotated[bool | None, Option("--split/--no-split", help=_SPLIT, show_default=False)] = None,
    min_confidence: Annotated[float, Option(min=0.5, max=1, metavar="P", help="Leave out less sure pairs.")] = 0.5,
    format: Format = None,
    encoding: Encoding = "utf-8",
    tokenized: Tokenized = False,
    columns: Columns = None,
    lenient: Lenient = False,
    threads: Threads = None,
    quiet: Quiet = False,
) -> None:
    """Find which sentences of two documents translate each other.

    \b
    Examples:
      annoport pair book.en.txt book.nl.txt --sides en.txt nl.txt
      annoport pair book.en.txt book.nl.txt -o pairs.tsv --min-confidence 0.9
    """
    from .progress import shown_progress

    with shown_progress(quiet) as progress:
        found = annoport.pair(
            *(source, target, file_or_none(output)),
            sides=sides,
            split=split,
            min_confidence=min_confidence,
            format=format,
            encoding=encoding,
            tokenized=tokenized,
            columns=columns,
            lenient=lenient,
            threads=threads,
            progress=progress,
        )
    if output == "-" or not (output or sides):
        print_chunks(found.render())
