from typing import Annotated

from typer import Argument, Option

import annoport

from .options import Encoding, Format, Lenient, Output, Quiet, comma_list
from .output import file_or_none, print_chunks

_RELATIONS = "Read these relations off the trees, such as nsubj,obj,obl. [default: the arguments in MISC, if any]"


def valency(
    corpus: Annotated[str, Argument(metavar="CORPUS", help="An annotated file, or a transfer's folder.")],
    output: Output = None,
    relations: Annotated[str | None, Option(metavar="LIST", help=_RELATIONS)] = None,
    min_uses: Annotated[int, Option(min=1, metavar="N", help="Leave out rarer frames.")] = 1,
    format: Format = None,
    encoding: Encoding = "utf-8",
    lenient: Lenient = False,
    quiet: Quiet = False,
) -> None:
    """Print a table of verbs and the frames of arguments that they take.

    \b
    Example:
      annoport valency dutch -o frames.tsv --min-uses 3
    """
    from ..formats.tables import table_lines
    from ..workflows.valency import Valency
    from .progress import shown_progress

    file, named = file_or_none(output), comma_list(relations)
    with shown_progress(quiet, compiles=False) as progress:
        rows = annoport.valency(
            corpus,
            file,
            relations=named,
            min_uses=min_uses,
            format=format,
            encoding=encoding,
            lenient=lenient,
            progress=progress,
        )
    if file is None:
        print_chunks(table_lines([Valency._fields, *rows]))
