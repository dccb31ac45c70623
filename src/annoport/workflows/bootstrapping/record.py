"""A run's folder: how far it has come, so that it can resume, and its results."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ... import formats
from ...annotation import Model
from ...corpus import UNKNOWN, Column, Corpus
from ...corpus.layers import labels_of, with_labels
from ...drawing import Svg
from ...drawing.curves import curves_svg
from ...formats.model_file import State, read_model, require, require_array, require_labels, write_model
from ...formats.tables import write_table
from ...runtime import InputError, PathLike, refuse_to_overwrite, write_text
from ...runtime.arrays import Bools
from ...runtime.files import folder_path, writing_to, written_together
from ...runtime.leftovers import temporary_in, uninterrupted
from ...workspace.folder import CORPUS, MODEL, checksum
from .layer import Layer

FORMAT_VERSION = 1
STANDING, TABLE, PICTURE = "bootstrap.annoport", "curve.tsv", "curve.svg"
_KIND = "bootstrapping"


class Point(NamedTuple):
    """A point of the learning curve."""

    words: int  # Labelled so far, by the oracle or the learners.
    changed: int  # Those of them whose draft the oracle changed.
    scores: dict[str, float]  # Percent, for each view. Empty without a test set.


@dataclass(frozen=True, eq=False)
class Standing:
    labelled: Corpus
    offered: Bools  # The words that some round has taken, even if the oracle skipped them.
    rounds: int = 0
    words: int = 0
    changed: int = 0
    curve: Sequence[Point] = ()
    checksums: dict[str, list[str]] = field(default_factory=dict)  # Of the results as we wrote them.


def curve_svg(curve: Sequence[Point], metric: str) -> Svg:
    lines = {view: [(point.words, point.scores[view]) for point in curve] for view in curve[0].scores}
    return curves_svg(lines, "words added", metric)


def _checksums(state: State) -> dict[str, list[str]]:
    return {name: list(map(str, own)) for name, own in state["checksums"].items()}


class Record:
    """`fingerprint` stands for the inputs and options, which a resumed run must share."""

    def __init__(self, path: PathLike, layer: Layer, fingerprint: str) -> None:
        self._path, self._layer, self._fingerprint = folder_path(path), layer, fingerprint

    @staticmethod
    def check_writable(path: PathLike, inputs: Iterable[object]) -> None:
        """Refuse, before long work, to replace anything that an earlier run did not leave as it is."""
        folder, inputs = folder_path(path), list(inputs)
        ours: dict[str, list[str]] = {}
        if (folder / STANDING).exists():
            ours = read_model(folder / STANDING, _KIND, FORMAT_VERSION, _checksums)
        for name in (CORPUS, MODEL, TABLE, PICTURE):
            refuse_to_overwrite(file := folder / name, inputs)
            known = (folder / STANDING).exists() and name in (TABLE, PICTURE)
            if file.exists() and not known and checksum(file) not in ours.get(name, ()):
                raise InputError(file, "has been edited, or is not from `bootstrap`; move it, or choose another folder")

    def resume(self, start: Standing) -> Standing:
        def restore(state: State) -> Standing:
            if state["fingerprint"] != self._fingerprint:
                problem = "holds a run with other texts or options; repeat those to go on, or choose another folder"
                raise InputError(self._path, problem)
            corpus, size = start.labelled, start.labelled.word_count
            require(set(state["items"]) == set(self._layer.items()), "it is of another layer")
            for item, (codes, table) in state["items"].items():
                require(require_labels(table)[0] == UNKNOWN, "a column is malformed")
                corpus = with_labels(
                    corpus, item, Column(require_array(codes, np.int32, size, below=len(table)), table)
                )
            head = require_array(state["head"], np.int32, size)
            lengths = np.diff(corpus.sentence_offsets)[corpus.sentence_of_word]
            require(((head >= -1) & (head <= lengths)).all(), "a head is out of range")
            offered = require_array(state["offered"], np.bool_, size)
            curve = [Point(*point) for point in state["curve"]]
            require(all(point.scores.keys() == curve[0].scores.keys() for point in curve), "the curves differ")
            rounds, words, changed = map(int, state["counts"])
            require(min(rounds, words, changed) >= 0, "a count is negative")
            corpus = replace(corpus, head=head)
            return Standing(corpus, offered, rounds, words, changed, curve, state["checksums"])

        file = self._path / STANDING
        return read_model(file, _KIND, FORMAT_VERSION, restore) if file.exists() else start

    def save(self, standing: Standing) -> None:
        columns = {item: labels_of(standing.labelled, item).compact() for item in self._layer.items()}
        state = {name: getattr(standing, name) for name in ("offered", "curve", "checksums")} | {
            "fingerprint": self._fingerprint,
            "items": {item: [column.codes, column.table] for item, column in columns.items()},
            "head": standing.labelled.head.astype(np.int32),
            "counts": [standing.rounds, standing.words, standing.changed],
        }
        with written_together():
            write_model(self._path / STANDING, _KIND, FORMAT_VERSION, state)
            if curve := standing.curve:
                header = ["round", "words", "changed", *(f"{self._layer.metric} {view}" for view in curve[0].scores)]
                rows = [[number, *point[:2], *point.scores.values()] for number, point in enumerate(curve)]
                write_table(self._path / TABLE, [header, *rows])
                if curve[0].scores:
                    write_text(self._path / PICTURE, [curve_svg(curve, self._layer.metric)])

    def finish(self, standing: Standing, corpus: Corpus, model: Model) -> None:
        """The results are written aside and recorded first, so that a kill at any point does not block the next run."""
        with writing_to(self._path):
            self._path.mkdir(parents=True, exist_ok=True)
            with temporary_in(self._path, as_folder=True) as aside:
                formats.write(corpus, aside / CORPUS)
                model.save(aside / MODEL)
                checksums = {
                    name: [*standing.checksums.get(name, ()), checksum(aside / name)] for name in (CORPUS, MODEL)
                }
                self.save(replace(standing, checksums=checksums))
                with uninterrupted():
                    for name in checksums:
                        (aside / name).replace(self._path / name)
