import json
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import annoport

from .columns import percent, table, tables
from .link_options import LinkBase
from .options import Columns, Encoding, Format, Json, Quiet, Seed, comma_list
from .output import print_chunks

if TYPE_CHECKING:
    from ..metrics import LinkScores, Scores, TagScores, TranslationScores


class Kind(StrEnum):
    links = "links"
    trees = "trees"
    entities = "entities"
    features = "features"
    arguments = "arguments"
    number = "number"
    tags = "tags"
    translation = "translation"


def score(
    kind: Annotated[Kind, Argument(metavar="KIND", help=f"One of {', '.join(Kind)}.")],
    gold: Annotated[str, Argument(metavar="GOLD", help="The right annotation, or the reference translation.")],
    system: Annotated[str, Argument(metavar="SYSTEM", help="What to score, or - for standard input.")],
    relations: Annotated[
        str | None,
        Option(metavar="LIST", help="arguments: the relations that count. [default: nsubj,obj,iobj,csubj,ccomp,xcomp]"),
    ] = None,
    column: Annotated[
        str | None, Option(metavar="NAME", help="tags: where the induced tags stand, xpos or upos. [default: xpos]")
    ] = None,
    reference: Annotated[
        list[str] | None, Option(metavar="FILE", help="translation: a further reference. May be repeated.")
    ] = None,
    baseline: Annotated[
        str | None, Option(metavar="FILE", help="translation: another system's output, for paired tests.")
    ] = None,
    metrics: Annotated[
        str | None,
        Option(metavar="LIST", help="translation: some of bleu, chrf, ter, nist, meteor, wer, per. [default: all]"),
    ] = None,
    lowercase: Annotated[bool, Option("--lowercase", help="translation: ignore case.")] = False,
    tokenizer: Annotated[
        str | None, Option(metavar="NAME", help="translation: 13a, intl, zh, char or none. [default: by script]")
    ] = None,
    stemmer: Annotated[
        str | None, Option(metavar="LANGUAGE", help="translation: METEOR's stemmer, or none. [default: english]")
    ] = None,
    columns: Columns = None,
    link_base: LinkBase = None,
    as_json: Json = False,
    format: Format = None,
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
    quiet: Quiet = False,
) -> None:
    """Score annotation, links or translations against gold. Tree scores are those of udeval.

    \b
    Examples:
      annoport score trees gold.conllu parsed.conllu
      annoport score translation reference.txt new.txt --baseline old.txt
    """
    from ..metrics import LinkScores, TagScores, TranslationScores
    from .progress import shown_progress

    with shown_progress(quiet, compiles=False) as progress:
        scores = annoport.score(
            kind.value,
            gold,
            system,
            relations=comma_list(relations),
            column=column,
            references=reference or None,
            baseline=baseline,
            metrics=comma_list(metrics),
            lowercase=lowercase,
            tokenizer=tokenizer,
            stemmer=stemmer,
            format=format,
            encoding=encoding,
            columns=columns,
            link_base=link_base,
            seed=seed,
            progress=progress,
        )
    if as_json:
        text = json.dumps(scores.as_dict(), indent=2, ensure_ascii=False) + "\n"
    elif isinstance(scores, LinkScores):
        text = _link_table(scores)
    elif isinstance(scores, TagScores):
        text = _tag_table(scores)
    elif isinstance(scores, TranslationScores):
        text = _translation_table(scores)
    else:
        text = _tables(scores)
    print_chunks([text])


def _link_table(scores: "LinkScores") -> str:
    figures = map(percent, (scores.precision, scores.recall, scores.f1, scores.aer))
    header = ["", "Precision", "Recall", "F1", "AER", "95% interval"]
    return table([header, ["Links", *figures, _interval(scores.aer_interval)]])


def _tag_table(scores: "TagScores") -> str:
    return table(
        [
            [f"{scores.tags} tags, {scores.words} words", "Score", "95% interval"],
            ["Many-to-one", percent(scores.many_to_one), _interval(scores.many_to_one_interval)],
            ["V-measure", percent(scores.v_measure), _interval(scores.v_measure_interval)],
            ["Homogeneity", percent(scores.homogeneity), ""],
            ["Completeness", percent(scores.completeness), ""],
        ]
    )


def _translation_table(scores: "TranslationScores") -> str:
    rows = [["", "Score", "95% interval", "Baseline", "Difference", "95% interval", "p"]]
    for name, row in scores.items():
        paired = [""] * 4
        if row.baseline is not None and row.difference_interval:
            spread = "{:+.2f} to {:+.2f}".format(*row.difference_interval)
            paired = [f"{row.baseline:.2f}", f"{row.value - row.baseline:+.2f}", spread, f"{row.p_value:.4f}"]
        rows.append([name, f"{row.value:.2f}", "{:.2f}-{:.2f}".format(*row.interval), *paired])
    return table(rows) + "\n" + "".join(f"{name:6}  {row.signature}\n" for name, row in scores.items())


def _tables(scores: "Scores") -> str:
    rows = [["", "Precision", "Recall", "F1", "95% interval", "Aligned acc.", "Gold", "System"]]
    partial = [["Where annotated", "Precision", "Coverage"]]
    for name, row in scores.items():
        figures = [*map(percent, (row.precision, row.recall, row.f1)), _interval(row.f1_interval)]
        rows.append([name, *figures, percent(row.aligned_accuracy), str(row.gold), str(row.system)])
        if row.coverage is not None and row.coverage < 1:
            partial.append([name, percent(row.annotated_precision), percent(row.coverage)])
    baselines = [["Baseline", "UAS", "95% interval"]]
    baselines += [[name, percent(row.f1), _interval(row.f1_interval)] for name, row in scores.baselines.items()]
    calibration = [["Calibration", "Error", "Confidence", "Accuracy", "Words"]]
    for layer, own in scores.calibration.items():
        figures = list(map(percent, (own.error, own.mean_confidence, own.accuracy)))
        calibration.append([layer.upper(), *figures, str(own.words)])
    return tables(rows, baselines, partial, calibration)


def _interval(interval: tuple[float, float]) -> str:
    return f"{100 * interval[0]:.1f}-{100 * interval[1]:.1f}"
