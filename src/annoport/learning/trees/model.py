"""Training and applying the cascade."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...corpus.evidence import Votes
from ...formats.model_file import State, require
from ...runtime import Runtime, shard_ranges
from ...runtime.arrays import Floats, Ints
from ..features import Items
from ..weights import Noise, Schedule, Table, fit, sequences_to_learn
from . import cascade
from .scoring import CLASSES, RESERVED_PARTS, SPANS, THIRDS

_SHARD_WORDS = 5_000
_PARSING = Schedule(epochs=0, rate=0.0, dropout=0.0, fresh=False)


class TreeTemplates(NamedTuple):
    """A template is `head's part | dependent's part | span`, or `head's | dependent's | third word's | role`.

    A part is a template of `learning.features`. Spans and roles are named in `scoring`.
    """

    coarse: Sequence[str]
    fine: Sequence[str]
    context: Sequence[str]
    landmarks: Sequence[int]  # Classes that are counted between a head and its dependent.
    minor: Sequence[int]  # Classes whose presence describes their head, in the part `kinds`.
    marking: Sequence[int]  # Those of them whose very words describe it, in the part `marks`.
    refinements: int


class TreeInput(NamedTuple):
    items: Items
    classes: Ints  # int32: a coarse tag for each word, below CLASSES - 1, which is the root's.


@dataclass(frozen=True, eq=False)
class TreeModel:
    templates: TreeTemplates
    affinity: Floats
    weights: State

    @classmethod
    def train(
        cls,
        words: TreeInput,
        votes: Votes,
        templates: TreeTemplates,
        runtime: Runtime,
        *,
        stage: str,
        schedule: Schedule,
        noise: Noise,
        affinity: Floats | None = None,
    ) -> "TreeModel":
        """`affinity` is a prior: the log-odds of each class of dependent under each class of head."""
        affinity = np.zeros((CLASSES, CLASSES), np.float32) if affinity is None else affinity
        parts, layout = _lay_out(templates, affinity)
        items, classes = words
        table = Table.empty(len(items) * len(templates.fine), 0)

        def start_epoch(schedule: Schedule, random: np.random.Generator) -> Callable[[Ints, Ints], None]:
            features = items.arrays(parts, random)
            return lambda batch, salts: cascade.sweep(
                features, classes, items.offsets, batch, salts, votes, layout, table, schedule, noise, *_no_heads(0)
            )

        fit(table, sequences_to_learn(votes, items.offsets), schedule, start_epoch, runtime, stage)
        return cls(templates, affinity, table.state())

    @classmethod
    def from_state(cls, state: State) -> "TreeModel":
        model = cls(TreeTemplates(*state["templates"]), np.asarray(state["affinity"], np.float32), state["weights"])
        require(model.affinity.shape == (CLASSES, CLASSES) and np.abs(model.affinity).max() < 100, "a bad prior")
        for kinds in model.templates.landmarks, model.templates.minor, model.templates.marking:
            require(len(kinds) <= CLASSES and all(0 <= kind < CLASSES for kind in kinds), "a class is out of range")
        require(1 <= model.templates.refinements <= 10, "too many refinements")
        model._prepared  # noqa: B018 (building it checks it)
        return model

    def state(self) -> State:
        return {"templates": self.templates, "affinity": self.affinity, "weights": self.weights}

    def __getstate__(self) -> State:
        return self.state()  # Without the unpacked weights.

    @cached_property
    def _prepared(self) -> tuple[list[str], cascade.Layout, Table]:
        return *_lay_out(self.templates, self.affinity), Table.from_state(self.weights, 0).unscaled()

    def parse(
        self, words: TreeInput, votes: Votes, runtime: Runtime, *, noise: Noise, stage: str | None = None
    ) -> tuple[Ints, Floats]:
        """Each word's head and runner-up [words, 2], and their probabilities. The heads form trees with one root."""
        parts, layout, table = self._prepared
        features, offsets = words.items.arrays(parts), words.items.offsets

        found = _no_heads(len(words.items))

        def parse(shard: tuple[int, int]) -> None:
            batch, salts = np.arange(*shard), np.zeros(shard[1] - shard[0], np.uint64)
            cascade.sweep(features, words.classes, offsets, batch, salts, votes, layout, table, _PARSING, noise, *found)

        list(runtime.map(parse, shard_ranges(offsets, _SHARD_WORDS), stage))
        return found


def _no_heads(words: int) -> tuple[Ints, Floats]:
    return np.zeros((words, 2), np.int32), np.zeros((words, 2), np.float32)


def _lay_out(templates: TreeTemplates, affinity: Floats) -> tuple[list[str], cascade.Layout]:
    """The distinct parts of words, and the templates as indices into them."""
    parts = {part: index for index, part in enumerate(RESERVED_PARTS)}

    def rows(stage: Sequence[str], kinds: Sequence[str], width: int) -> Ints:
        found = []
        for template in stage:
            *named, kind = (field.strip() for field in template.split("|"))
            found.append([*(parts.setdefault(part, len(parts)) for part in named), kinds.index(kind)])
        return np.array(sorted(found, key=lambda row: row[-1]), np.uint32).reshape(len(stage), width)

    stages = rows(templates.coarse, SPANS, 3), rows(templates.fine, SPANS, 3), rows(templates.context, THIRDS, 4)
    minor = np.zeros(CLASSES, np.int64)
    minor[list(templates.minor)], minor[list(templates.marking)] = 1, 2
    hashed = ["" if part in RESERVED_PARTS[1:] else part for part in parts]
    return hashed, cascade.Layout(
        *stages, np.array(templates.landmarks, np.int64), minor, affinity, int(templates.refinements)
    )
