"""Learning from the corrections, and testing the result on reviewed sentences that were kept from it."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...annotation import Model
from ...corpus import Corpus
from ...corpus.layers import BUILT_IN_LAYERS, SYNTAX_LAYERS, certain, erase, given
from ...formats.model_file import State
from ...metrics import score_trees
from ...projection import Source
from ...runtime import InputError, Runtime
from ...runtime.arrays import Bools, Ints, group_sums
from ...workspace import Workspace
from ...workspace.overlay import spliced
from ...workspace.passage import letters_of
from ..relearning import relearn

_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.2, 200
_MEASURES = ("UPOS", "UAS", "LAS")


def retrain(workspace: Workspace, runtime: Runtime) -> None:
    """Store a new model and new drafts in the workspace, with a report for its history."""
    # From the first drafts, so that a model never learns from its predecessor's guesses.
    corpus, stored = workspace.corrected(workspace.overlay.original)
    layers = [layer for layer in SYNTAX_LAYERS if given(corpus, layer).any()]
    if not layers:
        raise InputError(corpus.name, "has no tags or heads to learn from yet; annotate some sentences first")
    sure = group_sums(np.sum([certain(corpus, layer) for layer in layers], axis=0), corpus.sentence_offsets)
    reviewed = sure == len(layers) * np.diff(corpus.sentence_offsets)
    held = held_out(corpus, reviewed) & (sure > 0)
    tested = np.flatnonzero(held & reviewed)

    earlier = Model.load(workspace.model_file) if workspace.model_file else None
    training = corpus
    for layer in dict.fromkeys((*BUILT_IN_LAYERS, *(earlier.columns if earlier else ()))):
        training = erase(training, layer, held[corpus.sentence_of_word]) if held.any() else training
    sources = [Source(name, replace(text, target=training), links) for name, text, links in stored]
    # Without translations, an earlier model saw only the layers that were annotated by then.
    model, drafted, _ = relearn(training, sources, runtime, earlier if sources else None)

    report: State = {"trained_on": int((reviewed & ~held).sum()), "tested_on": len(tested), "scores": {}}
    if len(tested):
        gold = corpus.take_sentences(tested)
        systems = dict(_first_draft(workspace.overlay.original, corpus, tested))
        systems |= {"New draft": drafted.take_sentences(tested)} if sources else {}
        systems["New model alone"] = model.apply(training.take_sentences(tested), runtime)
        report["words"] = gold.word_count
        for name, system in systems.items():
            scores = score_trees(gold, system)
            report["scores"][name] = {measure: scores[measure].f1 for measure in _MEASURES if measure in scores}
        by_sentence, kept = replace(drafted, segment_offsets=np.arange(len(corpus) + 1)), np.flatnonzero(held)
        drafted = replace(
            spliced(by_sentence, kept, corpus.take_sentences(kept)), segment_offsets=corpus.segment_offsets
        )
    workspace.save_draft(drafted, model.save, report)


def held_out(corpus: Corpus, reviewed: Bools) -> Bools:
    """A fifth of the reviewed texts, wherever they stand. Chosen by a hash, so that most stay the same next time."""
    forms, offsets = corpus.form.strings(), corpus.sentence_offsets.tolist()
    hashes = np.array([zlib.crc32(" ".join(forms[a:b]).encode()) for a, b in pairwise(offsets)])
    texts = np.unique(hashes[reviewed])
    return np.isin(hashes, texts[: min(round(len(texts) * _HELD_OUT_SHARE), _MOST_HELD_OUT)])


def _first_draft(original: Corpus, corpus: Corpus, tested: Ints) -> Iterator[tuple[str, Corpus]]:
    """The tested sentences as they first were, if they were all wholly drafts and still have their ends."""
    segments = np.searchsorted(corpus.segment_offsets, tested, "right") - 1
    numbers = np.minimum(
        original.segment_offsets[segments] + tested - corpus.segment_offsets[segments], len(original) - 1
    )
    first = original.take_sentences(numbers)
    unchanged = all(letters_of([original[a]]) == letters_of([corpus[b]]) for a, b in zip(numbers, tested, strict=True))
    if unchanged and given(first, "upos").all() and not (certain(first, "upos") | certain(first, "head")).any():
        yield "First draft", first
