"""A table of verbs and the frames that they take."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..corpus import Corpus
from ..corpus.arguments import ARGUMENT_RELATIONS, argument_pairs, tree_pairs
from ..corpus.column import fold
from ..corpus.universal import base_relation
from ..formats.tables import write_table
from ..runtime import InputError, PathLike, Progress, refuse_to_overwrite
from ..workspace import read_folder
from .inputs import Reader, files_of
from .settings import Settings

NO_ARGUMENTS = "none"


class Valency(NamedTuple):
    verb: str  # Its lemma, or else its form.
    frame: str  # Such as `nsubj obj`, or `nsubj obl(op)` where an adposition marks the argument.
    uses: int
    share: float  # Of the verb's uses.
    example: str  # The shortest sentence with this frame.


def valency(
    corpus: PathLike | Corpus,
    output: PathLike | None = None,
    *,
    relations: Sequence[str] | None = None,
    min_uses: int = 1,
    format: str | None = None,
    encoding: str = "utf-8",
    lenient: bool = False,
    progress: Progress | None = None,
) -> list[Valency]:
    """Each verb's frames, commonest first, from a file or a transfer's folder. They are written as TSV to `output`.

    Arguments are those of `ArgOf`. Where it is silent, or if `relations` are named, they are read off the trees.
    """
    refuse_to_overwrite(output, files_of(corpus))
    if not isinstance(corpus, Corpus) and Path(corpus).is_dir():
        corpus = read_folder(corpus, with_sources=False, encoding=encoding, progress=progress).corpus
    corpus = Reader(format, encoding, lenient=lenient, progress=progress).annotated(corpus)
    pairs = tree_pairs(corpus, Settings(relations=relations).relations) if relations else argument_pairs(corpus)
    if not len(pairs.word):
        raise InputError(corpus.name, "has no arguments, by ArgOf in MISC or in tagged trees; annotate it first")

    forms, heads = corpus.form.map(fold), corpus.head_words()
    marking = np.flatnonzero(corpus.deprel.map(base_relation).isin("case") & (heads >= 0))
    marker = dict(zip(heads[marking].tolist(), forms.take(marking).strings(), strict=True))
    clausal = corpus.upos.isin("VERB")
    slots: dict[int, list[str]] = {verb: [] for verb in np.flatnonzero(clausal).tolist()}
    for verb, word, label in zip(pairs.verb.tolist(), pairs.word.tolist(), pairs.label.strings(), strict=True):
        slots.setdefault(verb, []).append(f"{label}({marker[word]})" if word in marker and not clausal[word] else label)

    lexemes, lengths = corpus.lemma.map(fold).where(corpus.lemma.known, forms), np.diff(corpus.sentence_offsets)
    sentences: dict[tuple[str, str], list[int]] = defaultdict(list)
    for verb, filled in slots.items():
        frame = " ".join(sorted(filled, key=_place_in_frame)) or NO_ARGUMENTS
        sentences[lexemes[verb], frame].append(int(corpus.sentence_of_word[verb]))
    totals = Counter(lexemes[verb] for verb in slots)
    rows = [
        Valency(verb, frame, len(own), round(len(own) / totals[verb], 3), corpus[min(own, key=lengths.item)].text)
        for (verb, frame), own in sentences.items()
        if len(own) >= min_uses
    ]
    rows.sort(key=lambda row: (-totals[row.verb], row.verb, -row.uses, row.frame))
    if output is not None:
        write_table(output, [Valency._fields, *rows])
    return rows


def _place_in_frame(slot: str) -> tuple[int, str]:
    order = [slot.startswith(relation) for relation in ("csubj", *ARGUMENT_RELATIONS)]
    return [*order, True].index(True), slot
