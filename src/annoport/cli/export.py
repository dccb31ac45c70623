import sys
from typing import Annotated

from typer import Argument, BadParameter, Option

import annoport

from .options import Encoding, Format, Lenient, Quiet, comma_list


def export(
    corpus: Annotated[str, Argument(metavar="CORPUS", help="An annotated file, or a folder with its corrections.")],
    output: Annotated[str, Option("--output", "-o", metavar="DIR", help="The folder for the three files.")],
    shares: Annotated[str, Option(metavar="A,B,C", help="The shares of train, dev and test.")] = "80,10,10",
    min_sentence_confidence: Annotated[
        float, Option(min=0, max=1, metavar="P", help="Leave out sentences that are less sure.")
    ] = 0,
    min_confidence: Annotated[
        float, Option(min=0, max=1, metavar="P", help="Write _ for values that are less sure.")
    ] = 0,
    accepted_only: Annotated[
        bool, Option("--accepted-only", help="Only the sentences that were accepted in `review`.")
    ] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the files of an earlier export.")] = False,
    format: Format = None,
    encoding: Encoding = "utf-8",
    lenient: Lenient = False,
    quiet: Quiet = False,
) -> None:
    """Write train, dev and test files, of a whole corpus or of its confident part.

    \b
    Example:
      annoport export dutch -o dutch-ud --min-sentence-confidence 0.7
    """
    from .progress import shown_progress

    try:
        numbers = [float(share) for share in comma_list(shares) or ()]
    except ValueError:
        raise BadParameter("--shares takes three numbers, such as 80,10,10") from None
    with shown_progress(quiet, compiles=False) as progress:
        parts = annoport.export(
            corpus,
            output,
            shares=numbers,
            min_sentence_confidence=min_sentence_confidence,
            min_confidence=min_confidence,
            accepted_only=accepted_only,
            overwrite=overwrite,
            format=format,
            encoding=encoding,
            lenient=lenient,
            progress=progress,
        )
    if not quiet:
        print("Sentences:", ", ".join(f"{len(part):,} in {name}" for name, part in parts.items()), file=sys.stderr)
