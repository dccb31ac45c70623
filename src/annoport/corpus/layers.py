"""Reading and writing a layer of annotation by name, with the marks that tell a draft from gold.

A layer is a CoNLL-U column (`lemma`, `upos`, `xpos`, `feats`, `head`, `deprel`) or the name of a MISC item (`NER`).
One morphological feature can be read as a layer of its own: `feats:Number`.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ..runtime.arrays import Bools, Floats, group_sums
from ..runtime.errors import InputError, excerpt
from .column import UNKNOWN, Column
from .corpus import NO_HEAD, Corpus
from .frame import item_value, parse_items

ENTITIES = "NER"
ARGUMENTS, ARGUMENT_LABELS = "ArgOf", "ArgRel"
FEATURE = "feats:"
NUMBER = FEATURE + "Number"
LABEL_COLUMNS = ("lemma", "upos", "xpos", "feats", "deprel")
COLUMN_LAYERS = (*LABEL_COLUMNS, "head")
SYNTAX_LAYERS = ("upos", "head", "deprel")
BUILT_IN_LAYERS = (*COLUMN_LAYERS, ENTITIES, ARGUMENTS)  # Any other is a MISC item that a user names.
_HUNDREDTHS = [UNKNOWN, *(f"{hundredths / 100:.2f}" for hundredths in range(101))]
# Where `_` may mean "none", these marks tell a gap from a decision if the rest of the sentence would not.
GAP, CERTAIN = _HUNDREDTHS[1], "certain"


def confidence_mark(layer: str) -> str:
    return f"{layer.capitalize() if layer in COLUMN_LAYERS else layer}Conf"


def origin_mark(layer: str) -> str:
    return f"{layer.capitalize() if layer in COLUMN_LAYERS else layer}From"


def companions(layer: str) -> list[str]:
    """The MISC items that go wherever a layer's value goes."""
    return [confidence_mark(layer), origin_mark(layer), *[ARGUMENT_LABELS] * (layer == ARGUMENTS)]


def labels_of(corpus: Corpus, layer: str) -> Column:
    if layer.startswith(FEATURE):
        return corpus.feats.map(lambda feats: item_value(feats, layer.removeprefix(FEATURE)))
    return getattr(corpus, layer) if layer in LABEL_COLUMNS else corpus.attribute(layer)


def feature_layers(corpus: Corpus) -> list[str]:
    return sorted({FEATURE + name for feats in corpus.feats.values() for name in parse_items(feats)})


def given(corpus: Corpus, layer: str) -> Bools:
    """The words for which the corpus has a value in this layer."""
    if layer == "head":
        return corpus.head != NO_HEAD
    layer = layer.partition(":")[0]
    known = labels_of(corpus, layer).known
    if not _may_be_empty(layer):
        return known
    # Here `_` is both "unknown" and "none". It is the latter on a tagged word in a sentence that has some value.
    # A draft marks what it found to be none, so that what is taken out of it becomes unknown again.
    marks = corpus.attribute(confidence_mark(layer))
    gaps = marks.isin(GAP) & ~known
    marked = marks.known & ~gaps
    in_use = (group_sums(known & ~marked, corpus.sentence_offsets) > 0)[corpus.sentence_of_word] & ~gaps
    if layer == "feats":
        return known | marked | (in_use & corpus.upos.known & ~corpus.attribute(confidence_mark("upos")).known)
    return known | marked | in_use


def certain(corpus: Corpus, layer: str) -> Bools:
    """The words whose value is given and unmarked: gold, or a person's decision."""
    return given(corpus, layer) & np.isnan(confidence_of(corpus, layer))


def _may_be_empty(layer: str) -> bool:
    return layer == "feats" or layer not in (*COLUMN_LAYERS, ENTITIES)


def confidence_of(corpus: Corpus, layer: str) -> Floats:
    """The marked confidence of each word's value; NaN where it is unmarked, and so certain if given."""
    mark = confidence_mark(layer.partition(":")[0])

    def parse(value: str) -> float:
        try:
            if value in (UNKNOWN, CERTAIN) or 0 <= float(value) <= 1:
                return np.nan if value in (UNKNOWN, CERTAIN) else float(value)
        except ValueError:
            pass
        raise InputError(corpus.name, f"{mark} is {excerpt(value)}; make it a number from 0 to 1, or remove it")

    return corpus.attribute(mark).per_word(parse, np.float32)


def with_labels(corpus: Corpus, layer: str, labels: Column) -> Corpus:
    if layer in LABEL_COLUMNS:
        changes: dict[str, Any] = {layer: labels}
        return replace(corpus, **changes)
    return corpus.with_attributes({layer: labels})


def fill(corpus: Corpus, layer: str, values: Column | Any, confidence: Floats) -> Corpus:
    """Put predicted values (an array for `head`, else a Column) in the gaps of a layer, and mark them."""
    kept = given(corpus, layer)
    if kept.all():
        return corpus
    mark = confidence_mark(layer)
    marks = Column(np.rint(np.clip(np.nan_to_num(confidence), 0, 1) * 100).astype(np.int32) + 1, _HUNDREDTHS)
    if isinstance(values, Column):
        marks.codes[~values.known & (np.isnan(confidence) | (not _may_be_empty(layer)))] = 0
        corpus = with_labels(corpus, layer, labels_of(corpus, layer).where(kept, values))
    else:
        marks.codes[values == NO_HEAD] = 0
        corpus = replace(corpus, head=np.where(kept, corpus.head, values).astype(np.int32))
    return _vouched(corpus.with_attributes({mark: corpus.attribute(mark).where(kept, marks)}), layer, kept)


def erase(corpus: Corpus, layer: str, words: Bools | None = None) -> Corpus:
    """Make a layer unknown, marks included, for some words or for all."""
    kept = np.zeros(corpus.word_count, bool) if words is None else ~words
    blank = Column.unknown(corpus.word_count)
    if layer == "head":
        corpus = replace(corpus, head=np.where(kept, corpus.head, NO_HEAD).astype(np.int32))
        if words is None:  # The enhanced graph, with its empty nodes, was built on these heads.
            corpus = replace(corpus, deps=blank, frames=[frame._replace(empty_nodes=()) for frame in corpus.frames])
    else:
        corpus = with_labels(corpus, layer, labels_of(corpus, layer).where(kept, blank))
    return corpus.with_attributes({mark: corpus.attribute(mark).where(kept, blank) for mark in companions(layer)})


def without_drafts(corpus: Corpus, layers: Iterable[str]) -> Corpus:
    """The corpus with only its certain values in these layers."""
    for layer in layers:
        if (marked := ~np.isnan(confidence_of(corpus, layer))).any():
            corpus = keep_only(corpus, layer, ~marked & given(corpus, layer))
    return corpus


def keep_only(corpus: Corpus, layer: str, kept: Bools) -> Corpus:
    """Make a layer unknown but for these words, even where a `_` beside them would mean "none"."""
    corpus = erase(corpus, layer, ~kept)
    if _may_be_empty(layer):
        corpus = _vouched(_marked(corpus, layer, given(corpus, layer) & ~kept, GAP), layer, kept)
    return corpus


def _vouched(corpus: Corpus, layer: str, words: Bools) -> Corpus:
    """Mark those of the words whose "none" would otherwise be read as a gap."""
    return _marked(corpus, layer, words & ~given(corpus, layer), CERTAIN) if _may_be_empty(layer) else corpus


def _marked(corpus: Corpus, layer: str, words: Bools, value: str) -> Corpus:
    if not words.any():
        return corpus
    marks = Column(words.astype(np.int32), [UNKNOWN, value]).where(words, corpus.attribute(confidence_mark(layer)))
    return corpus.with_attributes({confidence_mark(layer): marks})
