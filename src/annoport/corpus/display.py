"""A corpus as a table of words, and as pictures in a notebook."""

from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from ..runtime.arrays import owners
from ..runtime.tabular import Table, notebook_html
from .column import Column
from .layers import COLUMN_LAYERS, confidence_mark, confidence_of

if TYPE_CHECKING:
    from .corpus import Corpus
    from .views import Sentence

_SHOWN_SENTENCES = 5


def word_table(corpus: "Corpus") -> Table:
    """A row for each word, with a column for each MISC item. Confidence is a number, and None where it is certain."""
    sentences = corpus.sentence_of_word
    segments = owners(corpus.segment_offsets)[sentences].tolist()
    sent_ids = np.array([sentence.sent_id for sentence in corpus], object)
    columns: dict[str, Any] = {
        "segment": map(corpus.segment_key, segments),
        "sentence": sentences.tolist(),
        "sent_id": sent_ids[sentences].tolist(),
        "id": corpus.ids.tolist(),
        "form": corpus.form.strings(),
        **{name: _known(getattr(corpus, name)) for name in ("lemma", "upos", "xpos", "feats")},
        "head": np.where(corpus.head >= 0, corpus.head, None).tolist(),  # type: ignore[call-overload]
        **{name: _known(getattr(corpus, name)) for name in ("deprel", "deps")},
    }
    items = corpus.misc_names()
    layer_of_mark = {confidence_mark(layer): layer for layer in (*COLUMN_LAYERS, *items)}
    for name in items:
        heading = f"misc.{name}" if name in columns else name
        if name in layer_of_mark:
            confidence = confidence_of(corpus, layer_of_mark[name]).astype(float).round(4)
            columns[heading] = np.where(np.isnan(confidence), None, confidence).tolist()  # type: ignore[call-overload]
        else:
            columns[heading] = _known(corpus.attribute(name))
    return list(columns), zip(*columns.values(), strict=True)


def picture(sentence: "Sentence") -> str:
    # The one import against the packages' order: a notebook asks the object itself for its picture.
    from ..drawing import tree_svg

    return tree_svg(sentence)


def pictures(corpus: "Corpus") -> str:
    return notebook_html(map(picture, islice(corpus, _SHOWN_SENTENCES)), repr(corpus).strip("<>"))


def _known(column: Column) -> list[str | None]:
    return np.array([None, *column.table[1:]], object)[column.codes].tolist()
