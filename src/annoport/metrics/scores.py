"""Precision, recall and F1, as fractions, with the counts behind them."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from ..runtime.arrays import Ints
from ..runtime.tabular import Table, Tabular
from .bootstrap import Bootstrap, interval_of
from .calibration import Calibration

OVERALL = "All"


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def table_of_scores(scores: Mapping[str, Mapping[str, Any]]) -> Table:
    fields = list(dict.fromkeys(field for score in scores.values() for field in score))
    return ["score", *fields], ([name, *map(score.get, fields)] for name, score in scores.items())


@dataclass(frozen=True)
class Score:
    correct: int
    gold: int
    system: int
    f1_interval: tuple[float, float]
    aligned_accuracy: float | None = None  # Over the words that both sides split alike.
    annotated_precision: float | None = None  # Over the words to which the system gave a value.
    coverage: float | None = None  # The share of the system's words to which it gave one.

    @classmethod
    def of_items(cls, correct: Ints, gold: Ints, system: Ints, bootstrap: Bootstrap) -> "Score":
        """Each array gives the gold sentence in which each of its items lies."""
        interval = interval_of(2 * bootstrap.totals(correct), bootstrap.totals(gold) + bootstrap.totals(system))
        return cls(len(correct), len(gold), len(system), interval)

    @property
    def precision(self) -> float:
        return ratio(self.correct, self.system)

    @property
    def recall(self) -> float:
        return ratio(self.correct, self.gold)

    @property
    def f1(self) -> float:
        return ratio(2 * self.correct, self.gold + self.system)

    def as_dict(self) -> dict[str, Any]:
        fields = {name: value for name, value in asdict(self).items() if value is not None}
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **fields}


@dataclass(frozen=True)
class Scores(Mapping[str, Score], Tabular):
    """Scores by name, as in `scores["LAS"].f1`, and the calibration of each layer that has confidence marks."""

    rows: Mapping[str, Score]
    calibration: Mapping[str, Calibration] = field(default_factory=dict)
    baselines: Mapping[str, Score] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Score:
        return self.rows[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def as_table(self) -> Table:
        return table_of_scores({name: score.as_dict() for name, score in self.items()})

    def as_dict(self) -> dict[str, Any]:
        rows: dict[str, Any] = {name: score.as_dict() for name, score in self.items()}
        if self.baselines:
            rows["baselines"] = {name: score.as_dict() for name, score in self.baselines.items()}
        if self.calibration:
            rows["calibration"] = {layer: asdict(calibration) for layer, calibration in self.calibration.items()}
        return rows
