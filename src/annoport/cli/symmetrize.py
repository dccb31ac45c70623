from typing import Annotated

from typer import Argument, Option

import annoport

from .align_options import Method
from .link_options import LinkBase
from .options import Encoding, Output, Quiet
from .output import file_or_none, print_chunks


def symmetrize(
    forward: Annotated[str, Argument(metavar="FORWARD", help="Links in which a target word has one source word.")],
    reverse: Annotated[str, Argument(metavar="REVERSE", help="Links in which a source word has one target word.")],
    output: Output = None,
    method: Annotated[Method, Option(help="How to combine them.")] = Method.grow_diag_final_and,
    swapped: Annotated[bool, Option("--swapped", help="REVERSE has the target position first.")] = False,
    link_base: LinkBase = None,
    encoding: Encoding = "utf-8",
    quiet: Quiet = False,
) -> None:
    """Combine the two directions of any aligner's links, with the same results as fast_align's atools.

    \b
    Example:
      annoport symmetrize forward.links reverse.links --method grow-diag
    """
    from ..formats import pharaoh
    from .progress import shown_progress

    file = file_or_none(output)
    with shown_progress(quiet) as progress:
        links = annoport.symmetrize(
            forward,
            reverse,
            file,
            method=method.value,
            swapped=swapped,
            link_base=link_base,
            encoding=encoding,
            progress=progress,
        )
    if file is None:
        print_chunks(pharaoh.render(links))
