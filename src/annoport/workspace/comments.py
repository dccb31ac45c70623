"""The comments of sentences that are split or merged."""

from collections.abc import Container
from itertools import count

from ..corpus.corpus import SEGMENT_COMMENT
from ..corpus.frame import Frame
from .passage import STATUS_COMMENT, Passage

# A sentence has one of these at most, or they tell what it begins.
_OF_THE_FIRST = {"sent_id", "parallel_id", SEGMENT_COMMENT, "text", STATUS_COMMENT, "confidence", "newdoc", "newpar"}
_RUNNING_TEXT = ("text_", "text[", "translit", "gloss")


def sequel_frame(frame: Frame, passage: Passage, original_ids: Container[str | None]) -> Frame:
    """The comments for a sentence that is split off from the one with this frame."""
    sequel, own_ids = Frame(), {sentence.frame.comment("sent_id") for sentence in passage}
    if sent_id := frame.comment("sent_id"):
        # With the number, no split of another sentence can come to the same name.
        names = (f"{sent_id}+{number}" for number in count(2))
        sequel = sequel.with_comment("sent_id", next(n for n in names if n not in own_ids and n not in original_ids))
    for name in (SEGMENT_COMMENT, "text"):
        sequel = sequel.with_comment(name, frame.comment(name))
    return sequel


def with_comments_of(first: Frame, second: Frame) -> Frame:
    """The first frame, with all that the second's comments add to it."""
    for line in second.comments:
        name, _, value = (part.strip() for part in line[1:].partition("="))
        if name.removesuffix(" id") in _OF_THE_FIRST:
            continue
        if name.startswith(_RUNNING_TEXT) and (beginning := first.comment(name)):
            first = first.with_comment(name, f"{beginning} {value}")
        elif line not in first.comments:
            first = first._replace(comments=(*first.comments, line))
    return first
