"""Joining a stored passage with a newer annotation of its text. Decisions stay, and drafts are replaced."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

from ..corpus.corpus import SEGMENT_COMMENT
from ..corpus.frame import Frame
from .passage import BOUNDARY, MAY_BE_NONE, EditableSentence, Passage, anchors_of, letters_of


def on_new_original(stored: Passage, fresh: Passage) -> tuple[Passage, Passage]:
    """The passage after a new transfer, and the corrected sentences whose text is no longer there.

    A sentence that a person has touched keeps its words and its ends, however the transfer split them.
    """
    fitted, lost = [], []
    for old, new in _runs(stored, fresh):
        if _same_words(old, new):
            fitted.append(_with_decisions(old[0], new[0]))
        elif any(sentence.touched for sentence in old) and letters_of(old) == letters_of(new):
            fitted += _under_comments_of(old, new)
        else:
            fitted += new
            lost += [sentence for sentence in old if sentence.touched]
    return fitted, lost


def on_new_draft(stored: Passage, fresh: Passage) -> Passage:
    """The passage after a retraining, which may have begun before the latest edits."""
    runs = _runs(stored, fresh)
    return [one for old, new in runs for one in ([_with_drafts(old[0], new[0])] if _same_words(old, new) else old)]


def sequel_frame(frame: Frame, passage: Passage) -> Frame:
    """The comments for a sentence that is split off from the one with this frame."""
    sequel, taken = Frame(), {sentence.frame.comment("sent_id") for sentence in passage}
    if sent_id := frame.comment("sent_id"):
        while sent_id in taken:
            sent_id += "+"
        sequel = sequel.with_comment("sent_id", sent_id)
    for name in (SEGMENT_COMMENT, "text"):
        sequel = sequel.with_comment(name, frame.comment(name))
    return sequel


def _runs(stored: Passage, fresh: Passage) -> Iterator[tuple[Passage, Passage]]:
    """Cut both passages wherever a sentence ends at the same place in each."""
    old, new = ([letters_of([sentence]) for sentence in side] for side in (stored, fresh))
    if "".join(old) == "".join(new):
        ends = {end: number for number, end in enumerate(accumulate(map(len, new), initial=0))}
        cuts = [(number, ends[end]) for number, end in enumerate(accumulate(map(len, old), initial=0)) if end in ends]
    else:
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        cuts = [(0, 0), *((a + step, b + step) for a, b, size in blocks for step in range(size + 1))]
    for (a, b), (a_stop, b_stop) in pairwise(cuts):
        yield stored[a:a_stop], fresh[b:b_stop]


def _same_words(old: Passage, new: Passage) -> bool:
    return (
        len(old) == len(new) == 1
        and [word.form for word in old[0].words] == [word.form for word in new[0].words]
        and anchors_of(old) == anchors_of(new)
    )


def _with_decisions(stored: EditableSentence, fresh: EditableSentence) -> EditableSentence:
    joined = fresh.copy()
    joined.status = stored.status or fresh.status
    # Beside a decision in such a layer, a bare `_` would be read as a decision too.
    unstated = [layer for layer in MAY_BE_NONE if not fresh.states(layer)]
    for word, old in zip(joined.words, stored.words, strict=True):
        word.decided, word.links = old.decided, old.links
        for layer in sorted(old.decided - {BOUNDARY}):
            word.take(layer, old)
        for layer in unstated:
            if old.is_draft(layer):
                word.take(layer, old)
    return _well_formed(joined, stored)


def _with_drafts(stored: EditableSentence, fresh: EditableSentence) -> EditableSentence:
    joined = stored.copy()
    for word, new in zip(joined.words, fresh.words, strict=True):
        for layer in new.draft_layers():
            if not word.is_certain(layer):
                word.take(layer, new)
    return _well_formed(joined, stored)


def _well_formed(joined: EditableSentence, stored: EditableSentence) -> EditableSentence:
    """Where new drafts and a person's arcs make no tree together, the stored tree stays whole."""
    if joined.faults() or any(word.head >= 0 and (word.head == 0) != (word.deprel == "root") for word in joined.words):
        for word, old in zip(joined.words, stored.words, strict=True):
            word.take("head", old)
            word.take("deprel", old)
    joined.mend_entities()
    return joined


def _under_comments_of(stored: Passage, fresh: Passage) -> Passage:
    """Names and segment numbers may have changed with the text around them."""
    for number, sentence in enumerate(stored):
        frame = fresh[number].frame if number < len(fresh) else sequel_frame(fresh[-1].frame, stored[:number])
        status, sentence.frame = sentence.status, sentence.frame._replace(comments=frame.comments)
        sentence.status = status
        sentence.spell()
    return stored
