import json
from collections.abc import Iterable
from dataclasses import asdict
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option, Typer

import annoport

from .columns import percent, tables
from .options import Encoding, Json, Lenient, Output, Quiet, Seed, comma_list
from .output import file_or_none, print_chunks

if TYPE_CHECKING:
    from ..lexical.verbs.validation import Evaluation
    from ..workflows.verbs import Verdict

verbs = Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="""Sort English verbs into semantic classes, from a few examples.

    \b
    Example:
      annoport verbs features verbs.txt --corpus en.conllu -o features.tsv
      annoport verbs classify features.tsv --labels classes.tsv
    """,
)


class LearnerName(StrEnum):
    ridge = "ridge"
    tree = "tree"


_FEATURES_HELP = "Groups, columns, languages or `paper`, such as ANIM,TRANS,zh.tag."
Table = Annotated[str, Argument(metavar="TSV", help="The table that `verbs features` wrote.")]
Labels = Annotated[str, Option(metavar="FILE", help="A verb, a tab and its class on each line, under a header.")]
Learner = Annotated[LearnerName, Option(help="Ridge regression, or a decision tree.")]
Select = Annotated[bool, Option("--select", help="Keep only the groups that help, judged on the training verbs.")]
MinCount = Annotated[int, Option(min=0, metavar="N", help="Report the verbs that occur less often than this.")]


@verbs.command()
def features(
    verb_list: Annotated[str, Argument(metavar="VERBS", help="English verbs, one a line.")],
    corpus: Annotated[list[str], Option(metavar="FILE", help="Parsed English. May be repeated.")],
    other: Annotated[
        list[str] | None, Option(metavar="FILE", help="A tagged corpus of another language. May be repeated.")
    ] = None,
    dictionary: Annotated[
        list[str] | None, Option(metavar="FILE", help="For each --other: CC-CEDICT, a word list or align's lexicon.")
    ] = None,
    particles: Annotated[
        list[str] | None, Option(metavar="FILE", help="For each --other: its particles, or zh, or none. [default: zh]")
    ] = None,
    output: Output = None,
    min_count: MinCount = 10,
    encoding: Encoding = "utf-8",
    lenient: Lenient = False,
    quiet: Quiet = False,
) -> None:
    """Count how each verb, and its translations, are used.

    \b
    Example:
      annoport verbs features verbs.txt --corpus en.conllu \\
        --other zh.conllu --dictionary cedict.txt -o features.tsv
    """
    from ..formats.tables import table_lines
    from .progress import shown_progress

    corpora = other or []
    if len(dictionary or []) != len(corpora) or (particles and len(particles) != len(corpora)):
        raise BadParameter("give one --dictionary for each --other, and one --particles for each or for none")
    built_in: dict[str, Any] = {"zh": None, "none": {}}
    marks = [built_in.get(name, name) for name in particles or ["zh"] * len(corpora)]
    with shown_progress(quiet, compiles=False) as progress:
        table = annoport.verbs.features(
            verb_list,
            corpus,
            file_or_none(output),
            others=list(map(annoport.verbs.Language, corpora, dictionary or [], marks)),
            min_count=min_count,
            encoding=encoding,
            lenient=lenient,
            progress=progress,
        )
    if file_or_none(output) is None:
        print_chunks(table_lines(table.rows()))


@verbs.command()
def classify(
    table: Table,
    labels: Labels,
    learner: Learner = LearnerName.ridge,
    chosen: Annotated[str, Option("--features", metavar="LIST", help=_FEATURES_HELP)] = "all",
    select: Select = False,
    explain: Annotated[
        list[str] | None, Option(metavar="VERB", help="Say why this verb gets its class, instead. May be repeated.")
    ] = None,
    min_count: MinCount = 10,
    as_json: Json = False,
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
    quiet: Quiet = False,
) -> None:
    """Print a class and a confidence for each verb that has no label.

    \b
    Examples:
      annoport verbs classify features.tsv --labels classes.tsv
      annoport verbs classify features.tsv --labels classes.tsv --explain melt
    """
    from ..formats.tables import table_lines
    from .progress import shown_progress

    with shown_progress(quiet, compiles=False) as progress:
        verdicts = annoport.verbs.classify(
            table,
            labels,
            learner=learner.value,
            features=comma_list(chosen) or (),
            select=select,
            explain=explain or (),
            min_count=min_count,
            encoding=encoding,
            seed=seed,
            progress=progress,
        )
    if as_json:
        print_chunks(_json(verdicts))
    elif explain:
        print_chunks(["\n".join(map(_account, verdicts))])
    else:
        print_chunks(table_lines((verdict.verb, verdict.label, round(verdict.confidence, 2)) for verdict in verdicts))


@verbs.command()
def evaluate(
    table: Table,
    labels: Labels,
    learner: Learner = LearnerName.ridge,
    chosen: Annotated[
        list[str] | None, Option("--features", metavar="LIST", help=f"{_FEATURES_HELP} Repeat it to compare sets.")
    ] = None,
    select: Select = False,
    pairwise: Annotated[bool, Option("--pairwise", help="Also test on each two classes.")] = False,
    folds: Annotated[int, Option(min=2, metavar="N", help="Parts into which the verbs are split.")] = 10,
    repeats: Annotated[int, Option(min=2, max=10_000, metavar="N", help="Times to split them anew.")] = 50,
    min_count: MinCount = 10,
    as_json: Json = False,
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
    quiet: Quiet = False,
) -> None:
    """Cross-validate the classifier, and compare sets of features.

    \b
    Example:
      annoport verbs evaluate features.tsv --labels classes.tsv \\
        --features en --features all --pairwise
    """
    from .progress import shown_progress

    with shown_progress(quiet, compiles=False) as progress:
        evaluations = annoport.verbs.evaluate(
            table,
            labels,
            learner=learner.value,
            feature_sets=[comma_list(names) or ["all"] for names in chosen or ["all"]],
            select=select,
            pairwise=pairwise,
            folds=folds,
            repeats=repeats,
            min_count=min_count,
            encoding=encoding,
            seed=seed,
            progress=progress,
        )
    print_chunks(_json(evaluations) if as_json else ["\n".join(map(_report, evaluations))])


def _json(records: Iterable["Verdict | Evaluation"]) -> list[str]:
    return [json.dumps(list(map(asdict, records)), indent=2, ensure_ascii=False), "\n"]


def _account(verdict: "Verdict") -> str:
    from ..drawing.lettering import printable

    lines = [f"{verdict.verb}: {verdict.label} ({verdict.confidence:.2f}), rather than {verdict.runner_up}"]
    if verdict.occurrences is not None:
        lines.append(f"occurrences: {verdict.occurrences}{', too few to rely on' * verdict.rare}")
    return "\n  ".join(map(printable, [*lines, *verdict.reasons])) + "\n"


def _report(evaluation: "Evaluation") -> str:
    from ..drawing.lettering import printable

    classes = printable(", ".join(evaluation.classes))
    title = f"{classes}: {evaluation.verbs} verbs, baseline {percent(evaluation.baseline)}\n"
    accuracies = [["Features", "Accuracy", "SE over repeats", "SE over verbs"]]
    for own in evaluation.accuracies:
        accuracies.append([own.features, *map(percent, (own.accuracy, own.standard_error, own.verb_error))])
    differences = [[f"Tukey-Kramer (ANOVA p {evaluation.anova_p_value or 0:.4f})", "Difference", "p"]]
    for pair in evaluation.differences:
        differences.append([f"{pair.first} less {pair.second}", percent(pair.difference), f"{pair.p_value:.4f}"])
    return title + tables(accuracies, differences)
