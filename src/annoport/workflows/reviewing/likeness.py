"""Finding the other words that have the same mistake as one that was just fixed."""

from dataclasses import dataclass, replace

import numpy as np

from ...corpus import Corpus
from ...corpus.column import fold
from ...corpus.layers import ENTITIES, confidence_of, labels_of
from ...runtime.arrays import Ints
from ...workspace.passage import ACCEPTED, BOUNDARY, ROOT, EditableSentence
from .edits import Attach, Edit, Entity, Label, Repeatable, SplitWord


@dataclass(frozen=True)
class Likeness:
    """An edit, and what the words were like before it. Other words are alike if they agree in all of that."""

    edit: Repeatable
    forms: tuple[str, ...]
    values: dict[str, tuple[str, ...]]  # By layer, one for each form.
    head_offset: int | None = None  # To the old head, or 0 for the root.
    head_tag: str | None = None  # Of the head that the word has after the edit.
    imported: bool = False  # The value was not a draft, so values that are not drafts are in question too.

    @classmethod
    def of(cls, edit: Edit, before: EditableSentence) -> "Likeness | None":
        """None if the edit, which must be a valid one, means nothing for other sentences."""
        if not isinstance(edit, Repeatable) or (isinstance(edit, Attach) and edit.head == 0):
            return None
        if isinstance(edit, Entity):
            edit = replace(edit, word=min(edit.word, edit.last), last=max(edit.word, edit.last))
        words = before.words[edit.word - 1 : edit.last if isinstance(edit, Entity) else edit.word]
        word, layer = words[0], layer_of(edit)
        layers = {"head": ["upos"], BOUNDARY: [], "upos": [layer], "deprel": [layer], ENTITIES: [layer]}
        likeness = cls(
            edit,
            tuple(one.form for one in words),
            {name: tuple(one.value(name) for one in words) for name in layers.get(layer, [layer, "upos"])},
            imported=not word.is_draft(layer) and layer not in word.decided,
        )
        if isinstance(edit, Attach):
            offset = word.head - edit.word if word.head else 0
            return (
                replace(likeness, head_offset=offset, head_tag=before.words[edit.head - 1].upos)
                if word.head >= 0
                else None
            )
        if isinstance(edit, Label) and layer == "deprel":
            keeps_head = word.head > 0 and edit.value.strip() != ROOT
            return replace(likeness, head_tag=before.words[word.head - 1].upos) if keeps_head else None
        return likeness

    def find(self, corpus: Corpus) -> Ints:
        """The first word of each case. Some may prove to be decided: see `spares`."""
        edit, layer = self.edit, layer_of(self.edit)
        # Where the fix spells something out, capitals matter.
        spelled = str if isinstance(edit, SplitWord | Entity) or layer == "lemma" else fold
        forms, lengths = corpus.form.map(spelled), np.diff(corpus.sentence_offsets)
        words = np.flatnonzero(forms.isin(spelled(self.forms[0])))
        words = words[corpus.ids[words] + len(self.forms) - 1 <= lengths[corpus.sentence_of_word[words]]]
        wanted = [(forms, tuple(map(spelled, self.forms)))]
        for column, values in wanted + [(labels_of(corpus, name), own) for name, own in self.values.items()]:
            for step, value in enumerate(values[: len(self.forms)]):
                words = words[column.take(words + step).isin(value)]
        if not self.imported:
            words = words[~np.isnan(confidence_of(corpus, layer)[words])]
        ids, heads = corpus.ids[words], corpus.head[words]
        if isinstance(edit, Attach):
            alike = (heads >= 0) & (np.where(heads > 0, heads - ids, 0) == self.head_offset)
            heads = np.where(alike, ids + edit.head - edit.word, 0)
        if self.head_tag is not None:
            inside = (heads > 0) & (heads <= lengths[corpus.sentence_of_word[words]])
            words = words[inside][corpus.upos.take((words - ids + heads)[inside]).isin(self.head_tag)]
        return words

    def spares(self, sentence: EditableSentence, id_: int) -> bool:
        """Whether a person has settled this case already."""
        layer = layer_of(self.edit)
        words = sentence.words[id_ - 1 : id_ - 1 + len(self.forms)]
        return any(layer in word.decided for word in words) or (layer == BOUNDARY and sentence.status == ACCEPTED)

    def edit_for(self, id_: int) -> Repeatable:
        """Leave to swap a certain arc was given for one sentence only."""
        edit, shift = self.edit, id_ - self.edit.word
        if isinstance(edit, Attach):
            return Attach(id_, edit.head + shift)
        return replace(edit, word=id_, last=edit.last + shift) if isinstance(edit, Entity) else replace(edit, word=id_)


def layer_of(edit: Repeatable) -> str:
    return edit.layer if isinstance(edit, Label) else {Attach: "head", Entity: ENTITIES}.get(type(edit), BOUNDARY)
