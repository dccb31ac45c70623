from typing import Annotated

from typer import Argument, Option

import annoport

from .options import Columns, Encoding, Format, Lenient, Quiet, Raw, Seed, Threads, Tokenized
from .tag_options import InducedTags


def induce(
    text: Annotated[str, Argument(metavar="CORPUS", help="CoNLL-U with UPOS or XPOS tags, or a text with none.")],
    output: Annotated[str, Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    induced_tags: InducedTags = None,
    raw: Raw = None,
    format: Format = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    tokenized: Tokenized = False,
    lenient: Lenient = False,
    threads: Threads = None,
    seed: Seed = 0,
    quiet: Quiet = False,
) -> None:
    """Learn a parser with no trees and no translation. A text with no tags gets 40 induced ones.

    \b
    Examples:
      annoport induce tagged.conllu -o wolof.annoport
      annoport induce news.txt --induced-tags 80 -o wolof.annoport
    """
    from .progress import shown_progress

    with shown_progress(quiet) as progress:
        model = annoport.induce(
            text,
            output,
            induced_tags=induced_tags,
            raw=raw or (),
            format=format,
            columns=columns,
            encoding=encoding,
            lenient=lenient,
            tokenized=tokenized,
            threads=threads,
            seed=seed,
            progress=progress,
        )
        progress.note(f"Wrote {output}, a model of {', '.join(['words', *model.columns])}.")
