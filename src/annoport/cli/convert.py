from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

import annoport

from .link_options import LinkBase
from .options import Columns, Encoding, Format, Lenient, OutputFormat, Quiet, Tokenized, comma_list
from .output import file_or_none, print_chunks

_FILES = "Files, a folder of USFM, or - for standard input and output. Several texts make a table."
_NAMES = "The new table's headers, or the languages of TMX. [default: from the files and columns]"


def convert(
    files: Annotated[list[str], Argument(metavar="IN... OUT", help=_FILES)],
    columns: Columns = None,
    names: Annotated[str | None, Option(metavar="LIST", help=_NAMES)] = None,
    format: Format = None,
    output_format: OutputFormat = None,
    encoding: Encoding = "utf-8",
    tokenized: Tokenized = False,
    lenient: Lenient = False,
    link_base: LinkBase = None,
    quiet: Quiet = False,
) -> None:
    """Convert texts, a corpus or a .links file. Raw text is split into words if the new format needs them.

    \b
    Examples:
      annoport convert genesis.tsv genesis.conllu.gz
      annoport convert memory.tmx dutch.txt --columns nl
      annoport convert usfm-folder en.tsv bible.xlsx --names wo,en
    """
    from ..formats import render
    from ..workflows.convert import render_links
    from .progress import shown_progress

    *texts, output = files
    if not texts:
        raise BadParameter("name the file to write too, or - for standard output")
    file = file_or_none(output)
    if file and texts[1:] and {Path(text).suffix for text in texts} == {Path(file).suffix} and Path(file).is_file():
        raise annoport.InputError(file, "exists, and may be meant as an input; name a new file last, or remove it")
    with shown_progress(quiet, compiles=False) as progress:
        content = annoport.convert(
            texts[0],
            file,
            translations=texts[1:],
            names=comma_list(names),
            format=format,
            output_format=output_format,
            columns=columns,
            encoding=encoding,
            tokenized=tokenized,
            lenient=lenient,
            link_base=link_base,
            progress=progress,
        )
    if file is not None:
        return
    if isinstance(content, annoport.Links):
        print_chunks(render_links(content))
    else:
        print_chunks(render(content, output_format or ("tsv" if isinstance(content, list) else "conllu")))
