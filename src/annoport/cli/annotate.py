from typing import Annotated

from typer import Argument, Option

import annoport

from .options import Cluster, Columns, Encoding, Format, Lenient, Output, Overwrite, Quiet, Seed, Threads, Tokenized
from .output import file_or_none, print_chunks

_MODEL = "A model file, en for the built-in English model, or spacy:NAME, stanza:LANG or udpipe:FILE."
_ENCODER = "Where the model's encoder is now, if its folder has moved."


def annotate(
    model: Annotated[str, Argument(metavar="MODEL", help=_MODEL)],
    text: Annotated[str, Argument(metavar="INPUT", help="The text to annotate, or - for standard input.")],
    output: Output = None,
    encoder: Annotated[str | None, Option(metavar="NAME", help=_ENCODER)] = None,
    overwrite: Overwrite = False,
    format: Format = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    tokenized: Tokenized = False,
    lenient: Lenient = False,
    threads: Threads = None,
    cluster: Cluster = None,
    seed: Seed = 0,  # Annotation is not random, but scripts may pass one seed to every command.
    quiet: Quiet = False,
) -> None:
    """Split, tag and parse a text with a model, and print CoNLL-U.

    \b
    Example:
      annoport annotate dutch/model.annoport news.txt
    """
    from .progress import shown_progress

    file = file_or_none(output)
    with shown_progress(quiet, prints=file is None) as progress:
        annoport.annotate(
            model,
            text,
            file or print_chunks,
            encoder=encoder,
            overwrite=overwrite,
            format=format,
            columns=columns,
            encoding=encoding,
            tokenized=tokenized,
            lenient=lenient,
            threads=threads,
            cluster=cluster,
            progress=progress,
        )
