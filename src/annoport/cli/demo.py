from pathlib import Path
from typing import Annotated

from typer import Option

import annoport

from .options import Quiet, Seed, Threads
from .output import print_chunks


def demo(
    output: Annotated[
        str, Option("--output", "-o", metavar="DIR", help="The folder for the results.")
    ] = "annoport-demo",
    threads: Threads = None,
    seed: Seed = 0,
    quiet: Quiet = False,
) -> None:
    """Run the main job on a small English and Spanish text that comes with annoport.

    \b
    Example:
      annoport demo
    """
    from ..drawing import tree_text
    from ..workspace.folder import CORPUS, MODEL, REPORT
    from .progress import shown_progress

    with shown_progress(quiet) as progress:
        result, parsed = annoport.demo(output, threads=threads, seed=seed, progress=progress)
    lines = [
        f"Learned Spanish from {result.corpus.segment_count} translated lines. Here is a sentence that it never saw:\n",
        f"{parsed[0].text}\n",
        f"{tree_text(parsed[0])}\n",
        f"Treebank: {Path(output) / CORPUS}",
        f"Model:    {Path(output) / MODEL}",
        f"Report:   {Path(output) / REPORT}",
    ]
    print_chunks(line + "\n" for line in lines)
