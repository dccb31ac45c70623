from pathlib import Path
from typing import Annotated, Any

from typer import Option

import annoport

from .job_options import Sources, Target, with_job_options
from .options import Quiet


@with_job_options
def transfer(
    target: Target,
    sources: Sources,
    output: Annotated[str, Option("--output", "-o", metavar="DIR", help="The folder for the results.")],
    quiet: Quiet = False,
    **job: Any,
) -> None:
    """Make a treebank, a model and a report for a text, from its translations.

    \b
    Example:
      annoport transfer nl.tsv --from en.tsv -o dutch
    """
    from ..workspace.folder import CORPUS, MODEL, REPORT
    from .progress import shown_progress

    with shown_progress(quiet) as progress:
        result = annoport.transfer(target, sources, output, progress=progress, **job)
        corpus, model, report = (Path(output) / name for name in (CORPUS, MODEL, REPORT))
        progress.note(f"Wrote {result.corpus.word_count:,} words to {corpus}, and {model}. See {report}")
