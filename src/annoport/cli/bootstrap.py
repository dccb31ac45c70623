from enum import StrEnum
from typing import Annotated, Any

from typer import Option

import annoport

from .columns import table
from .job_options import Sources, Target, with_job_options
from .options import Quiet
from .output import print_chunks

Method = StrEnum("Method", ["self", "co", "corrected", "active"])
Selection = StrEnum("Selection", ["uncertainty", "disagreement", "random"])
Unit = StrEnum("Unit", ["word", "sentence"])
_METHOD = "Self-training, co-training, corrected co-training or active learning."
_POOL = "Sentences drawn afresh for each round to choose from. [default: 100; all for active]"
_POSITIVES = "The share of added examples that have a label, in a layer where most words have none. [default: 0.5]"
_SEED_ONLY = "Learn the layer from --gold and the added words alone, not from projected labels."


@with_job_options
def bootstrap(
    target: Target,
    output: Annotated[str, Option("--output", "-o", metavar="DIR", help="The folder to write, or to resume from.")],
    sources: Sources = None,
    method: Annotated[Method, Option(help=_METHOD)] = Method.active,
    layer: Annotated[str, Option(metavar="NAME", help="The layer to improve: any one of --layers.")] = "tree",
    oracle: Annotated[str | None, Option(metavar="FILE", help="Gold annotation that stands in for a person.")] = None,
    test: Annotated[str | None, Option(metavar="FILE", help="Gold annotation to score each round on.")] = None,
    rounds: Annotated[int, Option(min=0, metavar="N", help="Rounds in all, with those of an earlier run.")] = 10,
    step: Annotated[int, Option(min=1, metavar="N", help="Words to label in each round.")] = 100,
    pool: Annotated[int | None, Option(min=1, metavar="N", help=_POOL)] = None,
    positives: Annotated[float | None, Option(min=0, max=1, metavar="P", help=_POSITIVES)] = None,
    select: Annotated[Selection, Option(help="How active learning chooses.")] = Selection.uncertainty,
    unit: Annotated[Unit, Option(help="What active learning asks about.")] = Unit.word,
    seed_only: Annotated[bool, Option("--seed-only", help=_SEED_ONLY)] = False,
    quiet: Quiet = False,
    **job: Any,
) -> None:
    """Improve a layer in rounds, from a model's own labels or an oracle's, and print the learning curve.

    \b
    Examples:
      annoport bootstrap de-words.conllu --from en.conllu --oracle de-gold.conllu --test de-test.conllu -o active
      annoport bootstrap nl.txt --from en.txt --from de.conllu --method co --layer arguments --gold seed.conllu -o co
    """
    from .progress import shown_progress

    job |= {"method": method.value, "select": select.value, "unit": unit.value, "layer": layer, "seed_only": seed_only}
    job |= {"oracle": oracle, "test": test, "rounds": rounds, "step": step, "pool": pool, "positives": positives}
    with shown_progress(quiet) as progress:
        result = annoport.bootstrap(target, sources or (), output, progress=progress, **job)
        progress.note(f"Wrote the corpus, the model and the curve to {output}")
    rows = [["Round", "Words", "Changed", *(f"{result.metric} {view}" for view in result.curve[0].scores)]]
    for number, (words, changed, scores) in enumerate(result.curve):
        rows.append([str(number), str(words), str(changed), *(f"{score:.2f}" for score in scores.values())])
    print_chunks([table(rows)])
