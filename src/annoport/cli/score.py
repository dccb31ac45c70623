import json
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Argument

import annoport

from .options import Encoding, Format, Json, Seed
from .output import print_chunks

if TYPE_CHECKING:
    from ..metrics import LinkScores, Scores


class Kind(StrEnum):
    links = "links"
    trees = "trees"
    entities = "entities"
    features = "features"


def score(
    kind: Annotated[Kind, Argument(metavar="KIND", help="links, trees, entities or features.")],
    gold: Annotated[str, Argument(metavar="GOLD", help="The right annotation.")],
    system: Annotated[str, Argument(metavar="SYSTEM", help="The annotation to score, or - for standard input.")],
    as_json: Json = False,
    format: Format = None,
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
) -> None:
    """Score links, trees, entities or features against gold annotation. Tree scores are those of udeval.

    \b
    Example:
      annoport score trees gold.conllu parsed.conllu
    """
    from ..metrics import LinkScores

    scores = annoport.score(kind.value, gold, system, format=format, encoding=encoding, seed=seed)
    if as_json:
        print_chunks([json.dumps(scores.as_dict(), indent=2, ensure_ascii=False), "\n"])
    else:
        print_chunks([_link_table(scores) if isinstance(scores, LinkScores) else _tables(scores)])


def _link_table(scores: "LinkScores") -> str:
    figures = map(_percent, (scores.precision, scores.recall, scores.f1, scores.aer))
    header = ["", "Precision", "Recall", "F1", "AER", "95% interval"]
    return _table([header, ["Links", *figures, _interval(scores.aer_interval)]])


def _tables(scores: "Scores") -> str:
    rows = [["", "Precision", "Recall", "F1", "95% interval", "Aligned acc.", "Gold", "System"]]
    partial = [["Where annotated", "Precision", "Coverage"]]
    for name, row in scores.items():
        figures = [*map(_percent, (row.precision, row.recall, row.f1)), _interval(row.f1_interval)]
        rows.append([name, *figures, _percent(row.aligned_accuracy), str(row.gold), str(row.system)])
        if row.coverage is not None and row.coverage < 1:
            partial.append([name, _percent(row.annotated_precision), _percent(row.coverage)])
    calibration = [["Calibration", "Error", "Confidence", "Accuracy", "Words"]]
    for layer, own in scores.calibration.items():
        figures = list(map(_percent, (own.error, own.mean_confidence, own.accuracy)))
        calibration.append([layer.upper(), *figures, str(own.words)])
    return "\n".join(_table(table) for table in (rows, partial, calibration) if len(table) > 1)


def _table(rows: list[list[str]]) -> str:
    """Names on the left and figures on the right. A column with nothing under its heading is left out."""
    from ..drawing.lettering import printable

    names, *figures = (column for column in zip(*rows, strict=True) if any(column[1:]))
    columns = [[printable(name).ljust(max(map(len, names))) for name in names]]
    columns += [[cell.rjust(max(map(len, column))) for cell in column] for column in figures]
    return "".join("  ".join(row) + "\n" for row in zip(*columns, strict=True))


def _percent(fraction: float | None) -> str:
    return "" if fraction is None else f"{100 * fraction:.2f}"


def _interval(interval: tuple[float, float]) -> str:
    return f"{100 * interval[0]:.1f}-{100 * interval[1]:.1f}"
