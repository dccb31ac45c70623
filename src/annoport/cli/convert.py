from typing import Annotated

from typer import Argument

import annoport

from .options import Encoding, Format, OutputFormat, Tokenized
from .output import file_or_none, print_chunks


def convert(
    text: Annotated[str, Argument(metavar="IN", help="The file to read, or - for standard input.")],
    output: Annotated[str, Argument(metavar="OUT", help="The file to write, or - for standard output.")],
    format: Format = None,
    output_format: OutputFormat = None,
    encoding: Encoding = "utf-8",
    tokenized: Tokenized = False,
) -> None:
    """Convert a text, corpus or .links file. Raw text is split into words if the new format needs them.

    \b
    Example:
      annoport convert genesis.tsv genesis.conllu.gz
    """
    from ..formats import render
    from ..workflows.convert import render_links

    file = file_or_none(output)
    content = annoport.convert(
        text, file, format=format, output_format=output_format, encoding=encoding, tokenized=tokenized
    )
    if file is None:
        print_chunks(
            render_links(content) if isinstance(content, annoport.Links) else render(content, output_format or "conllu")
        )
