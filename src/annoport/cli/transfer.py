from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

import annoport

from .job_options import Sources, with_job_options
from .options import Quiet
from .tag_options import InducedTags

_TARGETS = "The text to annotate: raw, or with words or some annotation. Of several, each gets a folder in DIR."
_ENGINE = "Translate the target into English by 'command:PROGRAM', hf:MODEL, openai:MODEL@URL or mt:FILE."
_LANGUAGE = "The target's language, for an engine that must be told: German, or a model's code such as deu_Latn."
_CACHE = "Where the engine's translations are kept. [default: DIR/translations.sqlite]"


@with_job_options
def transfer(
    targets: Annotated[list[str], Argument(metavar="TARGET", help=_TARGETS)],
    output: Annotated[str, Option("--output", "-o", metavar="DIR", help="The folder for the results.")],
    sources: Sources = None,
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
      annoport transfer table.xlsx --columns nl,en -o dutch
      annoport transfer nl.tsv de.tsv fi.tsv --from en.tsv --cluster local -o all
      annoport transfer nl.txt --translate-with hf:Helsinki-NLP/opus-mt-nl-en -o dutch
    """
    if not sources and translate_with is None and job["columns"] is None:
        raise BadParameter("give a translation with --from, or an engine that makes one with --translate-with")
    from .progress import shown_progress

    engine = {"translate_with": translate_with, "language": language, "cache": cache}
    job |= {"sources": sources or (), "output": output, "induced_tags": induced_tags}
    knowledge = job.pop("knowledge")
    if len(targets) > 1 and (any(engine.values()) or any(knowledge.files())):
        raise BadParameter("engines, gold, word lists and the like are for one language; give one TARGET with them")
    with shown_progress(quiet) as progress:
        if len(targets) > 1:
            _many(targets, progress, job)
        else:
            _one(targets[0], progress, job | engine | {"knowledge": knowledge})


def _one(target: str, progress: "annoport.Progress", job: dict[str, Any]) -> None:
    from ..workspace.folder import CORPUS, MODEL, REPORT

    result = annoport.transfer(target, progress=progress, **job)
    corpus, model, report = (Path(job["output"]) / name for name in (CORPUS, MODEL, REPORT))
    progress.note(f"Wrote {result.corpus.word_count:,} words to {corpus}, and {model}. See {report}")


def _many(targets: list[str], progress: "annoport.Progress", job: dict[str, Any]) -> None:
    from ..workflows.folder_names import SUMMARY

    outcomes, summary = annoport.transfer_many(targets, progress=progress, **job), Path(job["output"]) / SUMMARY
    if failed := [outcome.name for outcome in outcomes if outcome.error]:
        raise annoport.AnnoportError(
            f"{len(failed)} of {len(outcomes)} languages failed ({', '.join(failed[:10])}), as {summary} explains; "
            "run this again to retry just those"
        )
    progress.note(f"Wrote {len(outcomes)} languages. See {summary}")
