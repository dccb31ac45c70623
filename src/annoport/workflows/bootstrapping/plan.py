"""What a run does in each round."""

from dataclasses import dataclass
from typing import Literal, get_args

from ...runtime import AnnoportError

Method = Literal["self", "co", "corrected", "active"]
Selection = Literal["uncertainty", "disagreement", "random"]
Unit = Literal["word", "sentence"]
_PAPER_POOL = 100


@dataclass(frozen=True)
class Plan:
    method: Method
    layer: str
    step: int
    pool: int | None
    positives: float | None
    select: Selection
    unit: Unit
    seed_only: bool

    def __post_init__(self) -> None:
        for name, kind in (("method", Method), ("select", Selection), ("unit", Unit)):
            if (chosen := getattr(self, name)) not in get_args(kind):
                raise AnnoportError(f"{name} is {chosen!r}; choose from {', '.join(get_args(kind))}")
        if self.step < 1 or (self.pool is not None and self.pool < 1):
            raise AnnoportError("step and pool must be at least 1")
        if self.positives is not None and not 0 <= self.positives <= 1:
            raise AnnoportError(f"the share of positive examples is {self.positives}; give a number from 0 to 1")
        if self.method != "active" and (self.select, self.unit) != ("uncertainty", "word"):
            raise AnnoportError(f"--select and --unit are for active learning; {self.method} takes its surest words")
        if self.method == "active" and self.positives is not None:
            raise AnnoportError("--positives is for self, co and corrected; active learning takes the least sure words")
        if self.layer in ("tree", "upos", "lemma") and self.positives is not None:
            raise AnnoportError(f"--positives is for layers in which most words have no label, unlike {self.layer}")

    @property
    def asks_oracle(self) -> bool:
        return self.method in ("corrected", "active")

    @property
    def has_views(self) -> bool:
        """Whether there is a learner for each source."""
        return self.method in ("co", "corrected") or self.select == "disagreement"

    @property
    def pool_size(self) -> int | None:
        """The surest words of a whole text would all be alike, so they are drawn from a sample."""
        return self.pool or (None if self.method == "active" else _PAPER_POOL)
