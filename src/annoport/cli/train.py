from typing import Annotated

from typer import Argument, Option

import annoport

from .options import Encoding, Format, Quiet, Raw, Seed, Threads, comma_list


def train(
    corpora: Annotated[list[str], Argument(metavar="CORPUS...", help="Annotated files, complete or partial.")],
    output: Annotated[str, Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    misc: Annotated[str | None, Option(metavar="LIST", help="MISC items to learn too, such as Gloss.")] = None,
    raw: Raw = None,
    format: Format = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    seed: Seed = 0,
    quiet: Quiet = False,
) -> None:
    """Train a model for whichever layers the corpora have.

    \b
    Example:
      annoport train treebank.conllu names.iob2 -o wolof.annoport
    """
    from .progress import shown_progress

    with shown_progress(quiet) as progress:
        model = annoport.train(
            corpora,
            output,
            misc=comma_list(misc) or (),
            raw=raw or (),
            format=format,
            encoding=encoding,
            threads=threads,
            seed=seed,
            progress=progress,
        )
        progress.note(f"Wrote {output}, a model of {', '.join(['words', *model.columns])}.")
