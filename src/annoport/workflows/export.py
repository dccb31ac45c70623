"""Taking the confident part of a corpus, and dividing it for training and testing."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .. import formats
from ..corpus import Corpus
from ..corpus.layers import COLUMN_LAYERS, ENTITIES, confidence_of, given, keep_only
from ..corpus.spans import spans_of
from ..runtime import AnnoportError, InputError, PathLike, Progress, refuse_to_overwrite
from ..runtime.files import folder_path, written_together
from ..workspace import read_folder
from ..workspace.passage import accepted
from .finishing import finished, sentence_confidence
from .inputs import Reader, files_of

PARTS = ("train", "dev", "test")


def export(
    corpus: PathLike | Corpus,
    output: PathLike | None = None,
    *,
    shares: Sequence[float] = (80, 10, 10),
    min_sentence_confidence: float = 0,
    min_confidence: float = 0,
    accepted_only: bool = False,
    overwrite: bool = False,
    format: str | None = None,
    encoding: str = "utf-8",
    lenient: bool = False,
    progress: Progress | None = None,
) -> dict[str, Corpus]:
    """Divide a corpus into `train`, `dev` and `test`, and write each that has a share to the folder `output`.

    `corpus` may be a transfer's folder, which is read with its corrections. Sentences below `min_sentence_confidence`
    are left out, and with `accepted_only` all that were not accepted in `review`. Values below `min_confidence` become
    `_`. A sentence's part depends on its text alone, so repeats never cross parts, and corrections do not move it.
    """
    if len(shares) != len(PARTS) or min(shares) < 0 or not 0 < sum(shares) < np.inf:
        raise AnnoportError("give three shares, for train, dev and test, such as 80,10,10")
    files = {} if output is None else {part: folder_path(output) / f"{part}.conllu" for part in PARTS}
    refuse_to_overwrite(files.values(), files_of(corpus))
    for file in files.values():
        if file.exists() and not overwrite:
            raise InputError(file, "exists; choose another folder, or give --overwrite")
    if not isinstance(corpus, Corpus) and Path(corpus).is_dir():
        corpus = read_folder(corpus, with_sources=False, encoding=encoding, progress=progress).corpus
    whole = Reader(format, encoding, lenient=lenient, progress=progress).annotated(corpus)
    if min_sentence_confidence and not given(whole, "head").any():
        raise InputError(whole.name, "has no trees, so its sentences have no confidence; use --min-confidence")
    kept = ~(np.round(sentence_confidence(whole), 2) < min_sentence_confidence)
    if accepted_only:
        kept &= accepted(whole)
    whole = finished(_without_doubts(whole, min_confidence))
    places = [zlib.crc32("".join(sentence.text.lower().split()).encode()) / 2**32 for sentence in whole]
    part_of = np.searchsorted(np.cumsum(shares) / sum(shares), places, "right")
    wanted = {part: kept & (part_of == number) for number, part in enumerate(PARTS) if shares[number]}
    parts = {part: whole.take_sentences(np.flatnonzero(chosen)) for part, chosen in wanted.items()}
    with written_together():
        for part in parts if files else ():
            formats.write(parts[part], files[part])
    for part in files.keys() - parts:  # An earlier test file would overlap the new training file.
        files[part].unlink(missing_ok=True)
    return parts


def _without_doubts(corpus: Corpus, least: float) -> Corpus:
    """A relation goes with its head, and an entity goes as a whole."""
    named = {item.removesuffix("Conf") for item in corpus.misc_names() if item.endswith("Conf")}
    layers = {*COLUMN_LAYERS, ENTITIES, *(name for name in named if name.lower() not in COLUMN_LAYERS)}
    doubted = {layer: confidence_of(corpus, layer) < np.float32(least) for layer in sorted(layers)}
    doubted["deprel"] |= doubted["head"] & ~np.isnan(confidence_of(corpus, "deprel"))
    for start, stop, _ in spans_of(corpus.attribute(ENTITIES), corpus.sentence_offsets):
        doubted[ENTITIES][start:stop] = doubted[ENTITIES][start:stop].any()
    for layer, words in doubted.items():
        if words.any():
            corpus = keep_only(corpus, layer, ~words & given(corpus, layer))
    return corpus
