from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option

import annoport

from .job_options import Target, with_job_options
from .options import Quiet
from .tag_options import InducedTags

_SOURCES = "A translation: English, or annotated. Repeat for several."
_ENGINE = "Translate the target into English by 'command:PROGRAM', hf:MODEL, openai:MODEL@URL or mt:FILE."
_LANGUAGE = "The target's language, for an engine that must be told: German, or a model's code such as deu_Latn."
_CACHE = "Where the engine's translations are kept. [default: DIR/translations.sqlite]"


@with_job_options
def transfer(
    target: Target,
    output: Annotated[str, Option("--output", "-o", metavar="DIR", help="The folder for the results.")],
    sources: Annotated[list[str] | None, Option("--from", metavar="SOURCE", help=_SOURCES)] = None,
    translate_with: Annotated[str | None, Option(metavar="ENGINE", help=_ENGINE)] = None,
    language: Annotated[str | None, Option(metavar="NAME", help=_LANGUAGE)] = None,
    cache: Annotated[str | None, Option(metavar="FILE", help=_CACHE)] = None,
    induced_tags: InducedTags = None,
    quiet: Quiet = False,
    **job: Any,
) -> None:
    """Make a treebank, a model and a report for a text, from its translations.

    \b
    Examples:
      annoport transfer nl.tsv --from en.tsv -o dutch
      annoport transfer nl.txt --translate-with hf:Helsinki-NLP/opus-mt-nl-en -o dutch
    """
    if not sources and translate_with is None:
        raise BadParameter("give a translation with --from, or an engine that makes one with --translate-with")
    from ..workspace.folder import CORPUS, MODEL, REPORT
    from .progress import shown_progress

    with shown_progress(quiet) as progress:
        job |= {"translate_with": translate_with, "language": language, "cache": cache, "induced_tags": induced_tags}
        result = annoport.transfer(target, sources or (), output, progress=progress, **job)
        corpus, model, report = (Path(output) / name for name in (CORPUS, MODEL, REPORT))
        progress.note(f"Wrote {result.corpus.word_count:,} words to {corpus}, and {model}. See {report}")
