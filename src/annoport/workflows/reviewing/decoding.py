"""Asking the model again about the drafts of a sentence that has been changed."""

from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from ...annotation import Model
from ...corpus.witness import Witness
from ...runtime import Runtime
from ...workspace.enhanced import keeping_graph
from ...workspace.passage import BOUNDARY, EditableSentence, EditableWord, corpus_of, passage_of, words_of
from .evidence import projector_of
from .sheet import Sheet

_TREE = ("head", "deprel")


@dataclass(frozen=True, eq=False)
class Decoder:
    model: Model

    @classmethod
    def load(cls, file: Path) -> "Decoder":
        return cls(Model.load(file))

    def decode_tree(self, sheet: Sheet) -> None:
        """Choose all heads and relations that are not certain afresh, with the translations' help."""
        components = self.model.components
        last = next((number for number, part in enumerate(components) if "head" in part.columns), None)
        if last is not None:
            parser = replace(self.model, components=components[: last + 1])
            _predict([sheet.sentence], parser, _TREE, lambda _: True, projector_of(sheet, _TREE))

    def decode_new_words(self, sentences: Sequence[EditableSentence]) -> None:
        """Annotate the words that were made by splitting or merging, as far as they are not certain."""
        _predict(sentences, self.model, self.model.columns, lambda word: BOUNDARY in word.decided)


def _predict(
    sentences: Sequence[EditableSentence],
    model: Model,
    layers: Collection[str],
    chosen: Callable[[EditableWord], bool],
    witness: Witness | None = None,
) -> None:
    sentences = [sentence for sentence in sentences if not sentence.faults()]
    blanked, words = [sentence.copy() for sentence in sentences], words_of(sentences)
    gaps = [
        (n, layer) for n, word in enumerate(words) for layer in layers if chosen(word) and not word.is_certain(layer)
    ]
    if not gaps:
        return
    copies = words_of(blanked)
    for number, layer in gaps:
        copies[number].clear(layer, marked=True)
    predicted = words_of(passage_of(model.apply(corpus_of([blanked]), Runtime(threads=1), witness), range(1)))
    with ExitStack() as graphs:
        for sentence in sentences:
            graphs.enter_context(keeping_graph(sentence))
        for number, layer in gaps:
            words[number].take(layer, predicted[number])
    for sentence in sentences:
        sentence.mend_entities()
