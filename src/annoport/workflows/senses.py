"""Learning the senses of words from samples, and choosing them in new ones."""

import os
from collections.abc import Sequence
from typing import TypeAlias

from ..annotation import Model
from ..annotation.model import ENGLISH
from ..corpus import UNKNOWN, Text
from ..corpus.column import fold
from ..formats import sense_rows
from ..formats.sense_rows import SenseRow
from ..lexical.senses.model import SenseModel, is_labelled
from ..runtime import InputError, PathLike, Problems, Progress, Runtime, read_lines, refuse_to_overwrite, write_text
from ..runtime.errors import excerpt
from ..runtime.files import display_name
from .inputs import Reader
from .sources import is_english

__all__ = ["SenseModel", "SenseRow", "apply", "train"]

Rows: TypeAlias = PathLike | Sequence[SenseRow | tuple[str, str, int, str]]
"""A file, or (lemma, sense or `_`, zero-based word index, tokens with spaces between) for each sample."""


def train(
    rows: Rows,
    output: PathLike | None = None,
    *,
    annotator: PathLike | Model | None = "auto",
    encoding: str = "utf-8",
    lenient: bool = False,
    threads: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> SenseModel:
    """Learn the senses of each lemma in the rows, and save the model if `output` is given.

    `annotator` gives the syntactic features: a model, `en`, None for word classes learned from the rows, or `auto`,
    which is `en` if the rows are English and None otherwise.
    """
    runtime = Runtime(threads, seed, progress)
    refuse_to_overwrite(output, [rows, annotator])
    samples, name = _read(rows, encoding, lenient, runtime.progress)
    if not any(map(is_labelled, samples)):
        raise InputError(name, "has no row with a sense to learn from; give senses in the second column, and no fifth")
    if annotator == "auto":
        annotator = ENGLISH if is_english(Text([row.tokens for row in samples])) else None
    elif isinstance(annotator, str | os.PathLike):
        annotator = ENGLISH if annotator == ENGLISH else Model.load(annotator)
    model = SenseModel.train(samples, annotator, runtime)
    if output is not None:
        model.save(output)
    return model


def apply(
    model: PathLike | SenseModel,
    rows: Rows,
    output: PathLike | None = None,
    *,
    overwrite: bool = False,
    majority: bool = False,
    encoding: str = "utf-8",
    lenient: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[SenseRow]:
    """Fill in the unknown senses, or all with `overwrite`, and write the rows if `output` is given.

    The four voters' probabilities are pooled; with `majority` each has one vote.
    A written row whose sense is predicted has its confidence as a fifth column, so `train` never takes it for gold.
    Rows of a lemma that the model lacks stay as they are.
    """
    runtime = Runtime(threads, progress=progress)
    refuse_to_overwrite(output, [model, rows])
    model = model if isinstance(model, SenseModel) else SenseModel.load(model)
    samples, _ = _read(rows, encoding, lenient, runtime.progress)
    wanted = [number for number, row in enumerate(samples) if overwrite or row.sense == UNKNOWN]
    known = [number for number in wanted if fold(samples[number].lemma) in model.senses]
    if strange := sorted(set(wanted).difference(known)):
        lemma = excerpt(samples[strange[0]].lemma)
        runtime.progress.note(f"Rows left as they were, since the model lacks their lemma: {len(strange)}, as {lemma}.")
    for number, row in zip(known, model.predict([samples[n] for n in known], runtime, majority=majority), strict=True):
        samples[number] = row
    if output is not None:
        write_text(output, sense_rows.render(samples, confidence=True))
    return samples


def _read(rows: Rows, encoding: str, lenient: bool, progress: Progress) -> tuple[list[SenseRow], str]:
    if isinstance(rows, str | os.PathLike):
        lines, name = read_lines(rows, encoding), display_name(rows)
    else:
        lines, name = ["\t".join(str(cell) for cell in row if cell is not None) for row in rows], "the rows"
    samples = sense_rows.parse(lines, name, problems := Problems(lenient))
    Reader(progress=progress).note(problems)
    return samples, name
