from enum import StrEnum
from typing import Annotated, Any

from typer import BadParameter, Option

import annoport

from .job_options import Sources, Target, with_job_options
from .options import Output, Quiet
from .output import file_or_none, print_chunks


class Method(StrEnum):
    soft = "soft"
    direct = "direct"
    consensus = "consensus"


@with_job_options
def project(
    target: Target,
    sources: Sources = None,
    output: Output = None,
    method: Annotated[
        Method, Option(help="soft learns and fills all gaps; direct copies; consensus keeps what all sources say.")
    ] = Method.soft,
    links: Annotated[list[str] | None, Option(metavar="FILE", help="Links to use, once for each source.")] = None,
    quiet: Quiet = False,
    **job: Any,
) -> None:
    """Annotate a text from its translations, as transfer does, with no model or report.

    \b
    Example:
      annoport project nl.tsv --from en.tsv --from de.conllu -o nl.conllu
    """
    if not sources and job["columns"] is None:
        raise BadParameter("give a translation with --from")
    from ..formats import render
    from .progress import shown_progress

    file = file_or_none(output)
    with shown_progress(quiet) as progress:
        corpus = annoport.project(
            target, sources or (), file, method=method.value, links=links or (), progress=progress, **job
        )
    if file is None:
        print_chunks(render(corpus))
