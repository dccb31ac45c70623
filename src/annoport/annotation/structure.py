"""What a tree says about each word, as atoms and positions for the layers that come after it."""

import numpy as np

from ..corpus.universal import base_relation
from ..learning.features import hash_column
from ..runtime.arrays import Bools, Ints
from .draft import Draft

_DISTANCES = [2, 3, 4, 6, 10]


def with_tree_atoms(draft: Draft, classes: Ints, marking: Bools, minor: Bools) -> Draft:
    """`classes` are tag numbers. `marking` words say what role their head has; `minor` ones what kind it is."""
    corpus = draft.corpus
    words, head = np.arange(corpus.word_count, dtype=np.int32), corpus.head_words().astype(np.int32)
    attached = head >= 0
    left = attached & (words < head)

    def child_classes(chosen: Bools) -> Ints:
        found = np.zeros(len(words), np.uint32)
        np.bitwise_or.at(found, head[chosen & attached], np.uint32(1) << classes[chosen & attached].astype(np.uint32))
        return found

    # Content words under one head, in order: a word's place among them tells a subject from an object.
    major = np.flatnonzero(attached & ~minor)
    major = major[np.argsort(head[major], kind="stable")]
    same = head[major[1:]] == head[major[:-1]]
    before, after = np.full((2, len(words)), -1, np.int32)
    before[major[1:][same]], after[major[:-1][same]] = major[:-1][same], major[1:][same]

    side = np.where(attached, left + 1, 3).astype(np.uint8)
    atoms = {
        "side": side,
        "distance": np.digitize(np.abs(words - head), _DISTANCES).astype(np.uint8) * 4 + side,
        "kinds": child_classes(minor) + 1,
        "left": child_classes(left) + 1,
        "right": child_classes(~left) + 1,
    }
    positions = {
        "head": head,
        "grand": np.where(attached, head[head], -1),
        "mark": child(head, marking),
        "lastmark": child(head, marking, last=True),
        "headmark": np.where(attached, child(head, marking, last=True)[head], -1),
        "first": child(head, attached),
        "last": child(head, attached, last=True),
        "before": before,
        "after": after,
        "prehead": np.where(attached & (corpus.head > 1), head - 1, -1),
    }
    return draft.knowing(atoms, positions)


def with_relation_atoms(draft: Draft) -> Draft:
    relations, head = draft.corpus.deprel, draft.corpus.head_words()
    base = relations.map(base_relation)
    subject = child(head, base.isin("nsubj", "expl"))
    positions = {
        "subject": subject,
        "headsubject": np.where(head >= 0, subject[head], -1),
        "auxiliary": child(head, base.isin("aux", "cop"), last=True),
    }
    return draft.knowing({"relation": hash_column(relations)}, positions)


def child(head: Ints, chosen: Bools, last: bool = False) -> Ints:
    """Each word's first or last dependent among those chosen, or -1."""
    words = np.flatnonzero(chosen & (head >= 0))
    found = np.full(len(head), -1 if last else len(head), np.int32)
    (np.maximum if last else np.minimum).at(found, head[words], words.astype(np.int32))
    return np.where(found == len(head), -1, found)
