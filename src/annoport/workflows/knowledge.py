"""What a linguist already knows about the target language."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from ..corpus import Corpus, Links
from ..corpus.column import fold
from ..corpus.universal import RELATIONS, UPOS_TAGS, base_relation
from ..formats.word_table import read_labels, read_word_table
from ..runtime import InputError, PathLike
from ..runtime.errors import excerpt
from .align import Extra, WordList
from .inputs import TextLike, listed

WordTable: TypeAlias = PathLike | Mapping[str, Sequence[str]]
_WORD = re.compile(r"\w")


@dataclass(frozen=True, kw_only=True)
class Knowledge:
    """Optional help for `transfer` and `project`. Each part is a file name, or the thing itself."""

    gold: Sequence[PathLike | Corpus] = ()  # Annotated sentences, whole or partial.
    word_tags: WordTable | None = None  # The tags that a word may have: {"zu": ["ADP", "PART"]}.
    labels: PathLike | Sequence[str] | None = None  # The tags, relations and features that the language may use.
    splits: WordTable | None = None  # Tokens that stand for several words: {"zum": ["zu", "dem"]}.
    raw: Sequence[TextLike] = ()  # More target text, untranslated, for word classes and affixes.
    usual_numbers: Sequence[PathLike | Corpus] = ()  # More text with `Number`, to learn which words are often plural.
    # Help for the aligner, as in `align`. With several sources, give each kind once for each source.
    word_lists: Sequence[WordList] = ()
    known_links: Sequence[PathLike | Links] = ()
    extra: Sequence[Extra] = ()
    link_base: int | None = None  # Whether files of links count from 0 or 1, where nothing else shows it.

    def __post_init__(self) -> None:
        for name in ("gold", "raw", "usual_numbers", "word_lists", "known_links", "extra"):
            object.__setattr__(self, name, listed(getattr(self, name)))

    def files(self) -> list[object]:
        extra = [side for text in self.extra for side in (text if isinstance(text, tuple) else [text])]
        return [
            *self.gold,
            self.word_tags,
            self.labels,
            self.splits,
            *self.raw,
            *self.usual_numbers,
            *self.word_lists,
            *self.known_links,
            *extra,
        ]

    def read_word_tags(self, encoding: str) -> dict[str, list[str]]:
        tags: dict[str, list[str]] = {}
        for word, named, line in _rows(self.word_tags, encoding, "zu\tADP PART"):
            for tag in named:
                if tag.upper() not in UPOS_TAGS:
                    problem = f"{excerpt(tag)} is not a UPOS tag; use {', '.join(UPOS_TAGS)}"
                    raise InputError(self.word_tags if line else "word_tags", problem, line)
            tags[word] = sorted({*tags.get(word, ()), *map(str.upper, named)})
        return tags

    def read_splits(self, encoding: str) -> dict[str, list[str]]:
        splits: dict[str, list[str]] = {}
        for token, words, line in _rows(self.splits, encoding, "zum\tzu dem"):
            if len(words) < 2 or not all(map(_WORD.search, words)) or splits.setdefault(token, words) != words:
                problem = f"{excerpt(token)} needs one rule of two or more words and nothing else: 'zum\\tzu dem'"
                raise InputError(self.splits if line else "splits", problem, line)
        return splits

    def read_labels(self, encoding: str) -> list[str]:
        from_file = isinstance(self.labels, str | os.PathLike)
        labels = read_labels(self.labels, encoding) if from_file else list(self.labels or ())  # type: ignore[arg-type]
        for label in labels:
            is_feature = label[:1].isupper() and ("=" in label or not (label.isupper() or label.upper() in UPOS_TAGS))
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
