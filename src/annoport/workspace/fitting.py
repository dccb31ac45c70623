"""Joining a stored passage with a newer annotation of its text. Decisions stay, and drafts are replaced."""

from collections.abc import Collection, Container, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import reduce
from itertools import accumulate, pairwise

from .comments import sequel_frame, with_comments_of
from .enhanced import keeping_graph
from .passage import BOUNDARY, MAY_BE_NONE, ROOT, EditableSentence, Passage, anchors_of, letters_of, words_of


def on_new_original(stored: Passage, fresh: Passage, fresh_ids: Container[str | None]) -> tuple[Passage, Passage]:
    """The passage after a new transfer or a change to the file, and the corrected sentences whose text is gone.

    A sentence that a person has touched keeps its words and its ends, however the transfer split them.
    """
    fitted, lost = [], []
    for old, new in _runs(stored, fresh):
        # Beside a decision in such a layer, a bare `_` would be read as a decision too.
        unstated = [layer for layer in MAY_BE_NONE if not any(sentence.states(layer) for sentence in new)]
        if _same_words(old, new):
            fitted.append(_with_decisions(old[0], new[0], unstated))
        elif any(sentence.touched for sentence in old) and letters_of(old) == letters_of(new):
            recast = _under_comments_of(_with_values_of(old, new), new, fresh_ids)
            fitted += [_with_decisions(*both, unstated) for both in zip(old, recast, strict=True)]
        else:
            fitted += new
            lost += [sentence for sentence in old if sentence.touched]
    return fitted, lost


def on_new_draft(stored: Passage, fresh: Passage) -> Passage:
    """The passage after a retraining, which may have begun before the latest edits."""
    runs = _runs(stored, fresh)
    return [one for old, new in runs for one in ([_with_drafts(old[0], new[0])] if _same_words(old, new) else old)]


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


def _with_decisions(stored: EditableSentence, fresh: EditableSentence, unstated: Collection[str]) -> EditableSentence:
    joined = fresh.copy()
    joined.status = stored.status if stored.touched else fresh.status
    with keeping_graph(joined):
        for word, old in zip(joined.words, stored.words, strict=True):
            word.decided, word.links = old.decided, old.links
            for layer in [*sorted(old.decided - {BOUNDARY}), *filter(old.is_draft, unstated)]:
                word.take(layer, old)
        return _well_formed(joined, stored)


def _with_drafts(stored: EditableSentence, fresh: EditableSentence) -> EditableSentence:
    joined = stored.copy()
    with keeping_graph(joined):
        for word, new in zip(joined.words, fresh.words, strict=True):
            for layer in new.draft_layers():
                if not word.is_certain(layer):
                    word.take(layer, new)
        return _well_formed(joined, stored)


def _well_formed(joined: EditableSentence, stored: EditableSentence) -> EditableSentence:
    """Where new drafts and a person's arcs make no tree together, the stored tree stays whole."""
    if joined.faults() or any(word.head >= 0 and (word.head == 0) != (word.deprel == ROOT) for word in joined.words):
        for word, old in zip(joined.words, stored.words, strict=True):
            word.take("head", old)
            word.take("deprel", old)
    joined.mend_entities()
    return joined


def _with_values_of(stored: Passage, fresh: Passage) -> Passage:
    """The stored words and sentences. Each word that was neither split nor merged is annotated as in `fresh`."""
    anchors, fresh_anchors, fresh_words = anchors_of(stored), anchors_of(fresh), words_of(fresh)
    starts = [start for start, sentence in _with_starts(fresh) for _ in sentence.words]
    twins = {(anchor, word.form): n for n, (anchor, word) in enumerate(zip(fresh_anchors, fresh_words, strict=True))}

    def recast(start: int, sentence: EditableSentence) -> EditableSentence:
        own, joined = anchors[start : start + len(sentence.words)], sentence.copy()

        def heir(position: int, usual: Container[int]) -> int | None:
            """The ID here of a fresh word. Of its parts, one that was referred to already, or else the highest."""
            ids = (n + 1 for anchor in fresh_anchors[position : position + 1] for n in anchor.heirs(own))
            return min(ids, key=lambda id_: (id_ not in usual, len(sentence.ancestry(id_))), default=None)

        with keeping_graph(joined):
            for number, (anchor, old) in enumerate(zip(own, sentence.words, strict=True)):
                if (twin := twins.get((anchor, old.form))) is None:
                    continue
                new, before = fresh_words[twin], starts[twin] - 1
                word = joined.words[number] = replace(new, head=old.head, deprel=old.deprel, deps=old.deps)
                verbs = ((heir(before + verb, old.arguments), name) for verb, name in new.arguments.items())
                word.arguments = {verb: name for verb, name in verbs if verb}
                head = heir(before + new.head, [old.head]) if new.head > 0 else new.head
                if head is None or (head == 0 and not len(stored) == len(fresh) == 1):  # The person moved an end.
                    word.take("head", old)
                    word.take("deprel", old)
                else:
                    word.set_arc(head, new.deprel)
        return joined

    return [recast(*one) for one in _with_starts(stored)]


def _with_starts(passage: Passage) -> Iterator[tuple[int, EditableSentence]]:
    return zip(accumulate((len(sentence.words) for sentence in passage), initial=0), passage, strict=False)


def _under_comments_of(stored: Passage, fresh: Passage, fresh_ids: Container[str | None]) -> Passage:
    """Names and segment numbers may have changed with the text around them."""
    frames = [sentence.frame for sentence in fresh]
    frames[len(stored) - 1 :] = [reduce(with_comments_of, rest)] if (rest := frames[len(stored) - 1 :]) else []
    for number, sentence in enumerate(stored):
        frame = frames[number] if number < len(frames) else sequel_frame(frames[-1], stored[:number], fresh_ids)
        status, sentence.frame = sentence.status, sentence.frame._replace(comments=frame.comments)
        sentence.status = status
        sentence.spell()
    return stored
