"""Edits that leave the words as they are. Each changes its sentence in place."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import TypeAlias

import numpy as np

from ...corpus import NO_HEAD, UNKNOWN, Corpus
from ...corpus.arguments import tree_pairs, with_arguments
from ...corpus.frame import format_features, parse_items
from ...corpus.layers import ARGUMENTS, ENTITIES, confidence_mark, given
from ...corpus.spans import OUTSIDE
from ...corpus.universal import RELATIONS, UPOS_TAGS, base_relation
from ...runtime.errors import excerpt
from ...workspace.passage import (
    ACCEPTED,
    MAY_BE_NONE,
    ROOT,
    SOME_RELATION,
    EditableSentence,
    EditableWord,
    corpus_of,
    passage_of,
)
from .edits import Argument, Attach, EditError, Entity, Label, TreeError

Inventory: TypeAlias = Mapping[str, Collection[str]]
"""The labels that a person may choose, by layer."""

LONGEST_VALUE = 1000
_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9][A-Za-z0-9]*)*")
_RELATION = re.compile(r"[a-z]+(:[a-z]+)?")
_NAME = re.compile(r"\w[\w:.-]*")


def inventory_of(corpus: Corpus) -> dict[str, list[str]]:
    """UD's labels and the corpus's own. Features and entity types are only suggestions."""
    types = {tag[2:] for tag in corpus.attribute(ENTITIES).values() if tag != OUTSIDE}
    return {
        "upos": sorted({*UPOS_TAGS, *corpus.upos.values()}),
        "deprel": sorted({*RELATIONS, *corpus.deprel.values()}),
        "feats": sorted({item for feats in corpus.feats.values() for item in feats.split("|")}),
        ENTITIES: sorted(types or {"LOC", "ORG", "PER"}),
    }


def word_at(sentence: EditableSentence, id_: int) -> EditableWord:
    if not 1 <= id_ <= len(sentence.words):
        raise EditError(f"There is no word {id_} in this sentence of {len(sentence.words)} words.")
    return sentence.words[id_ - 1]


def tidied(text: str) -> str:
    """What was typed, as it can stand in a CoNLL-U field."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    if len(text) > LONGEST_VALUE or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise EditError(f"A value can have up to {LONGEST_VALUE:,} characters, and no control characters.")
    return text


def label(sentence: EditableSentence, edit: Label, inventory: Inventory, *, in_view: bool = True) -> None:
    """A relation confirms its head only if the person has the tree `in_view`."""
    word, value = word_at(sentence, edit.word), tidied(edit.value) or UNKNOWN
    if edit.layer == "deprel":
        return _relate(sentence, edit.word, _checked_relation(value, inventory), in_view)
    if edit.layer == "upos" and value not in inventory["upos"] and (value := value.upper()) not in inventory["upos"]:
        raise EditError(f"{excerpt(edit.value)} is not a tag; choose from {', '.join(UPOS_TAGS)}.")
    if edit.layer == "xpos" and " " in value:
        raise EditError("XPOS cannot have a space in it.")
    if edit.layer == "feats":
        value = _checked_features(value, inventory)
        for other in () if sentence.states("feats") else sentence.words:
            other.clear("feats", marked=True)
    return word.decide(edit.layer, value)


def _checked_relation(relation: str, inventory: Inventory) -> str:
    if relation in inventory["deprel"]:
        return relation
    if _RELATION.fullmatch(relation := relation.lower()) and base_relation(relation) in set(RELATIONS) - {ROOT}:
        return relation
    raise EditError(f"{excerpt(relation)} is not a relation; choose one of UD's, with a subtype if need be: obl:tmod.")


def _checked_features(typed: str, inventory: Inventory) -> str:
    features: dict[str, set[str]] = {}
    for item in re.sub(r" ?([=,]) ?", r"\1", typed).replace("|", " ").split() if typed != UNKNOWN else ():
        if item not in inventory["feats"] and not _FEATURE.fullmatch(item):
            raise EditError(f"{excerpt(item)} is not a feature; write them as in Case=Nom|Number=Plur.")
        ((name, values),) = parse_items(item).items()
        if name in features:
            raise EditError(f"{name} stands twice; give it once, with commas between its values.")
        features[name] = set(values.split(","))
    return format_features({name: ",".join(sorted(values, key=str.lower)) for name, values in features.items()})


def _relate(sentence: EditableSentence, id_: int, relation: str, with_head: bool) -> None:
    word = sentence.words[id_ - 1]
    if relation == ROOT:
        return attach(sentence, Attach(id_, 0))
    if word.head == 0:
        raise EditError("The root's relation is root. Give the word a head first.")
    if with_head and word.head != NO_HEAD:  # Or a later decoding could move the arc from under its label.
        word.decide("head")
    return word.decide("deprel", relation)


def attach(sentence: EditableSentence, edit: Attach) -> None:
    """The arc that is in the way takes the word's old place, so a tree stays a tree."""
    word, words = word_at(sentence, edit.word), sentence.words
    if edit.head and word_at(sentence, edit.head) is word:
        raise EditError("A word cannot be its own head.")
    place, certain = word.head if edit.head else edit.word, _certain_arcs(sentence)

    def is_fixed(other: EditableWord) -> bool:
        return other.is_certain("head") or (place == 0 and other.is_certain("deprel"))

    if edit.head == 0:
        rivals = [other for other in words if other.head == 0 and other is not word]
        problem = "There would be two roots: {} is the root already."
    else:
        path = sentence.ancestry(edit.head)
        cycle = [words[id_ - 1] for id_ in path[: path.index(edit.word)]] if edit.word in path else []
        rivals = sorted(cycle, key=is_fixed)[:1]
        problem = f"That would make a cycle: {{}} depends on {excerpt(word.form)}."
    for rival in rivals:
        if is_fixed(rival) and not edit.swap:
            raise TreeError(problem.replace("{}", excerpt(rival.form), 1))
        reattach(rival, place)
    moved, was_root = word.head != edit.head, word.deprel == ROOT
    word.decide("head", str(edit.head))
    if edit.head == 0:
        word.decide("deprel", ROOT)
    elif was_root or (moved and word.deprel == UNKNOWN):
        word.guess("deprel", SOME_RELATION)
    if sentence.status == ACCEPTED and certain - _certain_arcs(sentence):
        sentence.status = None


def _certain_arcs(sentence: EditableSentence) -> set[tuple[int, str]]:
    return {
        (n, layer) for n, word in enumerate(sentence.words) for layer in ("head", "deprel") if word.is_certain(layer)
    }


def reattach(word: EditableWord, head: int, relation: str = SOME_RELATION) -> None:
    """Give a word a head that nobody chose. `relation` is for one that stops being the root."""
    word.guess("head", UNKNOWN if head == NO_HEAD else str(head))
    if head == 0:
        word.guess("deprel", ROOT)
    elif word.deprel == ROOT:
        word.guess("deprel", UNKNOWN if head == NO_HEAD else relation)


def mark_entity(sentence: EditableSentence, edit: Entity) -> None:
    first, last = sorted((edit.word, edit.last))
    span = [word_at(sentence, id_) for id_ in range(first, last + 1)]
    kind = _checked_name(edit.type, "an entity type, such as PER")
    for word in span:
        word.decide(ENTITIES, f"{'B' if word is span[0] else 'I'}-{kind}" if kind else OUTSIDE)
    for following in sentence.words[last : last + 1]:
        if following.value(ENTITIES).startswith("I-"):
            following.set(ENTITIES, "B" + following.value(ENTITIES)[1:])


def mark_argument(sentence: EditableSentence, edit: Argument) -> None:
    if word_at(sentence, edit.word) is word_at(sentence, edit.verb):
        raise EditError("A word cannot be its own argument.")
    relation = _checked_name(edit.relation, "a relation, such as obj")
    imply_arguments(sentence)  # Or the one argument that is stated would deny all those of the tree.
    word = sentence.words[edit.word - 1]
    word.arguments = {verb: name for verb, name in (word.arguments | {edit.verb: relation}).items() if name}
    word.decide(ARGUMENTS)


def imply_arguments(sentence: EditableSentence) -> None:
    """Give a sentence that states no arguments those of its tree, as drafts."""
    if sentence.states(ARGUMENTS):
        return
    corpus = corpus_of([[sentence]])
    pairs, confidence = tree_pairs(corpus), np.full(corpus.word_count, 0.9, np.float32)
    confidence[pairs.word] = np.nan_to_num(pairs.confidence, nan=1)
    (implied,) = passage_of(with_arguments(corpus, pairs, confidence), range(1))
    for word, other in zip(sentence.words, implied.words, strict=True):
        word.take(ARGUMENTS, other)


def _checked_name(typed: str, what: str) -> str:
    if (name := tidied(typed)) and not _NAME.fullmatch(name):
        raise EditError(f"{excerpt(name)} cannot be {what}; use letters, digits and hyphens.")
    return name


def accept(sentence: EditableSentence, layers: Collection[str]) -> None:
    """What is unknown stays so: accepting confirms only what the person saw."""
    if sentence.faults():
        raise EditError("This sentence has a cycle or a second root. Mend its heads first.")
    for word in sentence.words:
        for layer in layers:
            if word.is_draft(layer) or word.value(layer) != UNKNOWN:
                word.decide(layer)
    for layer in set(layers).intersection(MAY_BE_NONE):
        _unmark_plain_nones(sentence, layer)
    sentence.status = ACCEPTED


def _unmark_plain_nones(sentence: EditableSentence, layer: str) -> None:
    """Keep the mark on a certain `_` only where it could not be told from a gap without it."""
    unmarked = sentence.copy()
    for word in unmarked.words:
        word.set(confidence_mark(layer), UNKNOWN)
    for word, plain in zip(sentence.words, given(corpus_of([[unmarked]]), layer).tolist(), strict=True):
        if plain:
            word.set(confidence_mark(layer), UNKNOWN)
