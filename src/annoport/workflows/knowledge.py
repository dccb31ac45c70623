"""What a linguist already knows about the target language."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from ..corpus import Corpus, Links
from ..corpus.column import fold
from ..corpus.layers import ENTITIES, LABEL_COLUMNS, confidence_mark, given, labels_of, with_labels
from ..corpus.universal import RELATIONS, UPOS_TAGS, base_relation
from ..formats.word_table import read_labels, read_word_table
from ..runtime import InputError, PathLike
from ..runtime.arrays import group_sums, take_groups
from ..runtime.errors import excerpt
from .align import Extra, WordList
from .inputs import TextLike

WordTable: TypeAlias = PathLike | Mapping[str, Sequence[str]]


@dataclass(frozen=True, kw_only=True)
class Knowledge:
    """Optional help for `transfer` and `project`. Each part is a file name, or the thing itself."""

    gold: Sequence[PathLike | Corpus] = ()  # Annotated sentences, whole or partial.
    word_tags: WordTable | None = None  # The tags that a word may have: {"zu": ["ADP", "PART"]}.
    labels: PathLike | Sequence[str] | None = None  # The tags, relations and features that the language may use.
    splits: WordTable | None = None  # Tokens that stand for several words: {"zum": ["zu", "dem"]}.
    raw: Sequence[TextLike] = ()  # More target text, untranslated, for word classes and affixes.
    # Help for the aligner, as in `align`. With several sources, give each kind once for each source.
    word_lists: Sequence[WordList] = ()
    known_links: Sequence[PathLike | Links] = ()
    extra: Sequence[Extra] = ()

    def files(self) -> list[object]:
        extra = [side for text in self.extra for side in (text if isinstance(text, tuple) else [text])]
        return [
            *self.gold,
            self.word_tags,
            self.labels,
            self.splits,
            *self.raw,
            *self.word_lists,
            *self.known_links,
            *extra,
        ]

    def read_word_tags(self, encoding: str) -> dict[str, list[str]]:
        tags: dict[str, list[str]] = {}
        for word, listed, line in _rows(self.word_tags, encoding, "zu\tADP PART"):
            for tag in listed:
                if tag.upper() not in UPOS_TAGS:
                    problem = f"{excerpt(tag)} is not a UPOS tag; use {', '.join(UPOS_TAGS)}"
                    raise InputError(self.word_tags if line else "word_tags", problem, line)
            tags[word] = sorted({*tags.get(word, ()), *map(str.upper, listed)})
        return tags

    def read_splits(self, encoding: str) -> dict[str, list[str]]:
        splits: dict[str, list[str]] = {}
        for token, words, line in _rows(self.splits, encoding, "zum\tzu dem"):
            if len(words) < 2 or splits.setdefault(token, words) != words:
                problem = f"{excerpt(token)} must have one rule, with two or more words, as in 'zum\\tzu dem'"
                raise InputError(self.splits if line else "splits", problem, line)
        return splits

    def read_labels(self, encoding: str) -> list[str]:
        from_file = isinstance(self.labels, str | os.PathLike)
        labels = read_labels(self.labels, encoding) if from_file else list(self.labels or ())  # type: ignore[arg-type]
        for label in labels:
            is_feature = label[0].isupper() and ("=" in label or not label.isupper())
            if not (is_feature or label in UPOS_TAGS or base_relation(label) in RELATIONS):
                problem = f"{excerpt(label)} is no UD tag (NOUN), relation (nsubj:pass) or feature (Case, Case=Nom)"
                raise InputError(self.labels if from_file else "labels", problem)
        return labels


def _rows(table: WordTable | None, encoding: str, example: str) -> Sequence[tuple[str, list[str], int | None]]:
    if isinstance(table, str | os.PathLike):
        return read_word_table(table, encoding, example)
    return [
        (fold(word), items.split() if isinstance(items, str) else list(items), None)
        for word, items in (table or {}).items()
    ]


def with_gold(target: Corpus, gold: Corpus) -> tuple[Corpus, Corpus]:
    """Copy gold annotation to bare sentences of the target that have the same words; also return the rest of it."""
    index = {words: number for number, words in enumerate(_sentence_words(gold))}
    layers = (*LABEL_COLUMNS, ENTITIES)
    annotated = np.logical_or.reduce([given(target, layer) for layer in (*layers, "head")])
    bare = group_sums(annotated, target.sentence_offsets) == 0
    matches = np.array([index.get(words, -1) for words in _sentence_words(target)])
    matched = np.flatnonzero((matches >= 0) & bare)
    origin = np.full(target.word_count, -1)
    origin[take_groups(target.sentence_offsets, matched)[0]] = take_groups(gold.sentence_offsets, matches[matched])[0]
    for layer in (*layers, *map(confidence_mark, (*layers, "head"))):
        target = with_labels(
            target, layer, labels_of(gold, layer).take(origin).where(origin >= 0, labels_of(target, layer))
        )
    target = replace(target, head=np.where(origin >= 0, gold.head[origin], target.head))
    return target, gold.take_sentences(np.setdiff1d(np.arange(len(gold)), matches[matched]))


def _sentence_words(corpus: Corpus) -> list[tuple[str, ...]]:
    forms = corpus.form.strings()
    return [tuple(forms[sentence.word_indices.start : sentence.word_indices.stop]) for sentence in corpus]
