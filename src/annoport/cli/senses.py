from typing import Annotated

from typer import Argument, Option, Typer

import annoport

from .options import Encoding, Lenient, Output, Overwrite, Quiet, Seed, Threads
from .output import file_or_none, print_chunks

senses = Typer(no_args_is_help=True, rich_markup_mode=None)

Rows = Annotated[
    str, Argument(metavar="TSV", help="Rows of lemma, sense or _, zero-based word index, and tokens split by spaces.")
]
_ANNOTATOR = "The model whose tags and trees are features: a file, en, none, or auto for en if the rows are English."
_CONFIDENCE = (
    "Also print each chosen sense's probability, which marks it as a prediction. A file from -o always has it."
)


@senses.callback()
def describe() -> None:
    """Learn word senses from samples, and choose them in new text.

    \b
    Example:
      annoport senses train samples.tsv -o senses.annoport
      annoport senses apply senses.annoport new.tsv
    """


@senses.command()
def train(
    rows: Rows,
    output: Annotated[str, Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    annotator: Annotated[str, Option(metavar="MODEL", help=_ANNOTATOR)] = "auto",
    encoding: Encoding = "utf-8",
    lenient: Lenient = False,
    threads: Threads = None,
    seed: Seed = 0,
    quiet: Quiet = False,
) -> None:
    """Learn the senses of each lemma from samples.

    \b
    Example:
      annoport senses train samples.tsv -o senses.annoport
    """
    from .progress import shown_progress

    with shown_progress(quiet) as progress:
        model = annoport.senses.train(
            rows,
            output,
            annotator=None if annotator == "none" else annotator,
            encoding=encoding,
            lenient=lenient,
            threads=threads,
            seed=seed,
            progress=progress,
        )
        progress.note(f"Wrote {output}. Lemmas: {len(model.senses)}; senses: {sum(map(len, model.senses.values()))}.")


@senses.command()
def apply(
    model: Annotated[str, Argument(metavar="MODEL", help="A model from `senses train`.")],
    rows: Rows,
    output: Output = None,
    overwrite: Overwrite = False,
    majority: Annotated[bool, Option("--majority", help="Give each voter one vote, instead of pooling them.")] = False,
    confidence: Annotated[bool, Option("--confidence", help=_CONFIDENCE)] = False,
    encoding: Encoding = "utf-8",
    lenient: Lenient = False,
    threads: Threads = None,
    seed: Seed = 0,  # Nothing here is random, but scripts may pass one seed to every command.
    quiet: Quiet = False,
) -> None:
    """Print the rows with their unknown senses filled in.

    \b
    Example:
      annoport senses apply senses.annoport new.tsv --confidence
    """
    from ..formats.sense_rows import render
    from .progress import shown_progress

    file = file_or_none(output)
    with shown_progress(quiet) as progress:
        found = annoport.senses.apply(
            model,
            rows,
            file,
            overwrite=overwrite,
            majority=majority,
            encoding=encoding,
            lenient=lenient,
            threads=threads,
            progress=progress,
        )
        if file is None and not confidence and any(row.confidence is not None for row in found):
            progress.note(
                "These senses are not marked as predicted. To train on the rows later, use --confidence or -o."
            )
    if file is None:
        print_chunks(render(found, confidence=confidence))
