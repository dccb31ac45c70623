"""Asking the model again about the drafts of a sentence that has been changed."""

from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import replace

from ...annotation import Model
from ...corpus.witness import Witness
from ...runtime import Runtime
from ...workspace.enhanced import keeping_graph
from ...workspace.passage import BOUNDARY, EditableSentence, EditableWord, corpus_of, passage_of, words_of
from .sheet import Sheet

_TREE = ("head", "deprel")


def decode_tree(sheet: Sheet, model: Model) -> None:
    """Choose all heads and relations that are not certain afresh, with the translations' help."""
    last = next((number for number, part in enumerate(model.components) if "head" in part.columns), None)
    if last is not None:
        parser = replace(model, components=model.components[: last + 1])
        _predict([sheet.sentence], parser, _TREE, lambda _: True, sheet.projector(_TREE))


def decode_new_words(sentences: Sequence[EditableSentence], model: Model) -> None:
    """Annotate the words that were made by splitting or merging, as far as they are not certain."""
    _predict(sentences, model, model.columns, lambda word: BOUNDARY in word.decided)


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
