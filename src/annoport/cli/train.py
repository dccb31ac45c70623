from typing import Annotated

from typer import Argument, Option

import annoport

from .options import Encoder, Encoding, FineTune, Format, Lenient, Quiet, Raw, Seed, Threads, comma_list
from .tag_options import InducedTags

_LAYERS = "Among upos,xpos,tree,feats,entities,lemma,arguments. [default: all that the corpora have]"
_RELATIONS = "The relations that are arguments. [default: nsubj,obj,iobj,csubj,ccomp,xcomp]"
_DELEXICALIZED = "Learn a parser that sees only UPOS tags, for other languages that have them."


def train(
    corpora: Annotated[list[str], Argument(metavar="CORPUS", help="Annotated files, complete or partial.")],
    output: Annotated[str, Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    layers: Annotated[str | None, Option(metavar="LIST", help=_LAYERS)] = None,
    relations: Annotated[str | None, Option(metavar="LIST", help=_RELATIONS)] = None,
    delexicalized: Annotated[bool, Option("--delexicalized", help=_DELEXICALIZED)] = False,
    induced_tags: InducedTags = None,
    encoder: Encoder = None,
    fine_tune: FineTune = False,
    misc: Annotated[str | None, Option(metavar="LIST", help="MISC items to learn too, such as Gloss.")] = None,
    raw: Raw = None,
    format: Format = None,
    encoding: Encoding = "utf-8",
    lenient: Lenient = False,
    threads: Threads = None,
    seed: Seed = 0,
    quiet: Quiet = False,
) -> None:
    """Train a model for whichever layers the corpora have.

    \b
    Examples:
      annoport train treebank.conllu names.iob2 -o wolof.annoport
      annoport train english.conllu dutch.conllu --delexicalized -o any.annoport
    """
    from .progress import shown_progress

    with shown_progress(quiet) as progress:
        model = annoport.train(
            corpora,
            output,
            layers=comma_list(layers),
            relations=comma_list(relations),
            delexicalized=delexicalized,
            induced_tags=induced_tags,
            encoder=encoder,
            fine_tune=fine_tune,
            misc=comma_list(misc) or (),
            raw=raw or (),
            format=format,
            encoding=encoding,
            lenient=lenient,
            threads=threads,
            seed=seed,
            progress=progress,
        )
        kind = (
            "parser for CoNLL-U that has UPOS" if delexicalized else f"model of {', '.join(['words', *model.columns])}"
        )
        progress.note(f"Wrote {output}, a {kind}.")
