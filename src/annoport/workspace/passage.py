"""A segment in a form that can be edited and stored: a list of sentences, each a list of words."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..corpus import NO_HEAD, UNKNOWN, Column, Corpus, Frame, Sentence, Token
from ..corpus.corpus import STRING_COLUMNS
from ..corpus.frame import has_space_after, item_value, parse_items, without_items
from ..corpus.layers import (
    ARGUMENT_LABELS,
    ARGUMENTS,
    CERTAIN,
    COLUMN_LAYERS,
    ENTITIES,
    GAP,
    LABEL_COLUMNS,
    companions,
    confidence_mark,
    origin_mark,
)
from ..formats.model_file import require
from ..runtime import InputError
from ..runtime.arrays import Bools, offsets_of
from .snapshot import frame_from_state

STATUS_COMMENT, ACCEPTED, SKIPPED = "review", "accepted", "skipped"
MAY_BE_NONE = ("feats", ARGUMENTS)  # Of the layers that can be edited, those where `_` can be a value.
ROOT, SOME_RELATION = "root", "dep"
BOUNDARY = "boundary"  # Decided like a layer, where a person has split or merged.


class Anchor(NamedTuple):
    """A word's place among the letters of its segment. Spaces are not counted, so it outlives any new splitting."""

    start: int
    letters: str  # Of its token.
    part: int = 0  # For the words of a multiword token: 1, 2, …

    def overlaps(self, other: "Anchor") -> bool:
        return self.start < other.start + len(other.letters) and other.start < self.start + len(self.letters)

    def heirs(self, anchors: list["Anchor"]) -> list[int]:
        """The same word if it is still among these, or else all that have some of its letters."""
        return [anchors.index(self)] if self in anchors else [n for n, one in enumerate(anchors) if one.overlaps(self)]


@dataclass(slots=True)
class EditableWord:
    form: str
    lemma: str = UNKNOWN
    upos: str = UNKNOWN
    xpos: str = UNKNOWN
    feats: str = UNKNOWN
    deprel: str = UNKNOWN
    deps: str = UNKNOWN
    misc: str = UNKNOWN
    head: int = NO_HEAD
    decided: frozenset[str] = frozenset()  # The layers in which a person chose the value.
    links: dict[tuple[str, Anchor], bool] = field(default_factory=dict)  # Made or cut by a person, by source word.

    def copy(self) -> "EditableWord":
        return replace(self, links=dict(self.links))

    def value(self, layer: str) -> str:
        if layer == "head":
            return UNKNOWN if self.head == NO_HEAD else str(self.head)
        return getattr(self, layer) if layer in LABEL_COLUMNS else item_value(self.misc, layer)

    def set(self, layer: str, value: str) -> None:
        """Change a value, and none of its marks."""
        if layer == "head":
            self.set_arc(NO_HEAD if value == UNKNOWN else int(value), self.deprel)
        elif layer == "deprel":
            self.set_arc(self.head, value)
        elif layer in LABEL_COLUMNS:
            setattr(self, layer, value)
        elif item_value(self.misc, layer) != value:
            items = without_items(self.misc, [layer]), UNKNOWN if value == UNKNOWN else f"{layer}={value}"
            self.misc = "|".join(item for item in items if item != UNKNOWN) or UNKNOWN

    def set_arc(self, head: int, relation: str) -> None:
        """An enhanced arc that mirrors the basic one follows it. A new relation drops the `in` of `obl:in`."""
        if self.deps != UNKNOWN and head != NO_HEAD and relation != UNKNOWN:
            old, arcs = f"{self.head}:{self.deprel}", self.deps.split("|")
            if mirror := min((arc for arc in arcs if f"{arc}:".startswith(f"{old}:")), key=len, default=None):
                arcs[arcs.index(mirror)] = f"{head}:{relation}" + mirror[len(old) :] * (relation == self.deprel)
                self.deps = "|".join(dict.fromkeys(arcs))
        self.head, self.deprel = head, relation

    def is_draft(self, layer: str) -> bool:
        return self.value(confidence_mark(layer)) not in (UNKNOWN, CERTAIN)

    def is_certain(self, layer: str) -> bool:
        mark = self.value(confidence_mark(layer))
        return layer in self.decided or mark == CERTAIN or (mark == UNKNOWN and self.value(layer) != UNKNOWN)

    def draft_layers(self) -> list[str]:
        items = parse_items(self.misc).items()
        marked = (name.removesuffix("Conf") for name, value in items if name.endswith("Conf") and value != CERTAIN)
        return [name.lower() if name.lower() in COLUMN_LAYERS else name for name in marked]

    def decide(self, layer: str, value: str | None = None) -> None:
        """Make a value, or the one that stands, a person's decision."""
        value = self.value(layer) if value is None else value
        self._mark(layer, value, CERTAIN if value == UNKNOWN and layer in MAY_BE_NONE else UNKNOWN)
        self.decided |= {layer}

    def guess(self, layer: str, value: str) -> None:
        """Put in a value that only keeps the sentence well-formed."""
        self._mark(layer, value, UNKNOWN if value == UNKNOWN else GAP)
        self.decided -= {layer}

    def clear(self, layer: str, *, marked: bool) -> None:
        """Make a value unknown. Unless it is `marked`, a `_` beside certain values may be read as "none"."""
        self.take(layer, EditableWord(self.form))
        self.set(confidence_mark(layer), GAP if marked else UNKNOWN)

    def take(self, layer: str, other: "EditableWord") -> None:
        """Copy a value with its marks."""
        for name in (layer, *companions(layer)):
            self.set(name, other.value(name))

    def _mark(self, layer: str, value: str, confidence: str) -> None:
        self.set(layer, value)
        self.set(confidence_mark(layer), confidence)
        self.set(origin_mark(layer), UNKNOWN)

    @property
    def arguments(self) -> dict[int, str]:
        """The IDs of the verbs that this word is an argument of, with its relation to each or `_`."""
        verbs, labels = self.value(ARGUMENTS).split(","), self.value(ARGUMENT_LABELS).split(",")
        labels += [UNKNOWN] * len(verbs)
        return {int(verb): label for verb, label in zip(verbs, labels, strict=False) if verb.isdecimal()}

    @arguments.setter
    def arguments(self, arguments: dict[int, str]) -> None:
        verbs = sorted(arguments)
        labels = [arguments[verb] for verb in verbs]
        self.set(ARGUMENTS, ",".join(map(str, verbs)) or UNKNOWN)
        self.set(ARGUMENT_LABELS, ",".join(labels) if set(labels) - {UNKNOWN} else UNKNOWN)


@dataclass(slots=True)
class EditableSentence:
    words: list[EditableWord]
    frame: Frame

    def copy(self) -> "EditableSentence":
        return EditableSentence([word.copy() for word in self.words], self.frame)

    @property
    def status(self) -> str | None:
        return self.frame.comment(STATUS_COMMENT)

    @status.setter
    def status(self, status: str | None) -> None:
        self.frame = self.frame.with_comment(STATUS_COMMENT, status)

    @property
    def touched(self) -> bool:
        return self.status is not None or any(word.decided or word.links for word in self.words)

    @property
    def root(self) -> int:
        """Its ID, or 0."""
        return next((id_ for id_, word in enumerate(self.words, 1) if word.head == 0), 0)

    def tokens(self) -> list[Token]:
        tokens = [Token(word.form, id_, id_, has_space_after(word.misc)) for id_, word in enumerate(self.words, 1)]
        for first, last, form, misc, _ in reversed(self.frame.multiwords):
            tokens[first - 1 : last] = [Token(form, first, last, has_space_after(misc))]
        return tokens

    def spell(self) -> None:
        """Make the `# text` comment, if there is one, agree with the words."""
        if self.frame.comment("text") is not None:
            text = "".join(token.form + " " * token.space_after for token in self.tokens())
            self.frame = self.frame.with_comment("text", text.rstrip())

    def ancestry(self, id_: int) -> list[int]:
        """The word, its head, and so on, up to the root, a gap or a repeat."""
        path: dict[int, None] = {}
        while id_ > 0 and id_ not in path:
            path[id_] = None
            id_ = self.words[id_ - 1].head
        return list(path)

    def faults(self) -> int:
        """The number of extra roots, and of words on cycles."""
        roots = sum(word.head == 0 for word in self.words)
        ids = range(1, len(self.words) + 1)
        return max(roots - 1, 0) + sum(self.words[self.ancestry(id_)[-1] - 1].head == id_ for id_ in ids)

    def states(self, layer: str) -> bool:
        return any(word.is_certain(layer) or word.is_draft(layer) for word in self.words)

    def clear_drafts(self) -> None:
        decided = {layer for word in self.words for layer in word.decided}.intersection(MAY_BE_NONE)
        for word in self.words:
            for layer in word.draft_layers():
                word.clear(layer, marked=layer in decided)

    def mend_entities(self) -> None:
        """An `I-` that continues nothing begins an entity. So does a draft that would lengthen a person's entity."""
        for before, word in zip([EditableWord(UNKNOWN), *self.words], self.words, strict=False):
            tag = word.value(ENTITIES)
            lengthens = ENTITIES in before.decided and word.is_draft(ENTITIES)
            if tag.startswith("I-") and (before.value(ENTITIES)[2:] != tag[2:] or lengthens):
                word.set(ENTITIES, "B" + tag[1:])


Passage: TypeAlias = list[EditableSentence]
Sentences: TypeAlias = Iterable[Sentence | EditableSentence]


def passage_of(corpus: Corpus, segments: range) -> Passage:
    first, last = corpus.segment_offsets[[segments.start, segments.stop]].tolist()
    offsets = corpus.sentence_offsets[first : last + 1].tolist()
    block = slice(offsets[0], offsets[-1])

    def strings(column: Column) -> list[str]:
        return [column.table[code] for code in column.codes[block].tolist()]

    *columns, misc = (strings(getattr(corpus, name)) for name in STRING_COLUMNS)
    items = [[f"|{item}" * (item != UNKNOWN) for item in misc]]
    items += [[f"|{name}={v}" * (v != UNKNOWN) for v in strings(own)] for name, own in corpus.attributes.items()]
    misc = ["".join(own)[1:] or UNKNOWN for own in zip(*items, strict=True)]
    words = [EditableWord(*row) for row in zip(*columns, misc, corpus.head[block].tolist(), strict=True)]
    return [
        EditableSentence(words[start - block.start : stop - block.start], frame._replace(line=None))
        for start, stop, frame in zip(offsets, offsets[1:], corpus.frames[first:last], strict=False)
    ]


def corpus_of(passages: Sequence[Passage]) -> Corpus:
    """A segment for each passage."""
    sentences = [sentence for passage in passages for sentence in passage]
    words = words_of(sentences)
    columns: dict[str, Any] = {name: Column.encode([getattr(word, name) for word in words]) for name in STRING_COLUMNS}
    return Corpus(
        **columns,
        head=np.array([word.head for word in words], np.int32),
        sentence_offsets=offsets_of([len(sentence.words) for sentence in sentences]),
        segment_offsets=offsets_of([len(passage) for passage in passages]),
        frames=[sentence.frame for sentence in sentences],
    )


def accepted(corpus: Corpus) -> Bools:
    """The sentences that a person has accepted, of which there must be some."""
    chosen = np.array([frame.comment(STATUS_COMMENT) == ACCEPTED for frame in corpus.frames], bool)
    if not chosen.any():
        raise InputError(corpus.name, "has no accepted sentences; accept some in `review`, and export from its folder")
    return chosen


def words_of(passage: Passage) -> list[EditableWord]:
    return [word for sentence in passage for word in sentence.words]


def bare(text: str) -> str:
    return "".join(text.split())


def letters_of(sentences: Sentences) -> str:
    return bare("".join(token.form for sentence in sentences for token in sentence.tokens()))


def anchors_of(sentences: Sentences) -> list[Anchor]:
    tokens = [token for sentence in sentences for token in sentence.tokens()]
    spelled = [bare(token.form) for token in tokens]

    def anchors() -> Iterator[Anchor]:
        for token, letters, start in zip(tokens, spelled, accumulate(map(len, spelled), initial=0), strict=False):
            parts = range(1, token.last - token.first + 2) if token.last > token.first else [0]
            yield from (Anchor(start, letters, part) for part in parts)

    return list(anchors())


def pack(passage: Passage) -> bytes:
    def row(word: EditableWord) -> list[object]:
        links = [[source, *anchor, made] for (source, anchor), made in sorted(word.links.items())]
        return [*(getattr(word, name) for name in STRING_COLUMNS), word.head, sorted(word.decided), links]

    return json.dumps([[sentence.frame, list(map(row, sentence.words))] for sentence in passage]).encode()


def unpack(packed: bytes) -> Passage:
    def word(row: list[Any]) -> EditableWord:
        *fields, decided, links = row
        unpacked = EditableWord(*fields)
        unpacked.decided = frozenset(decided)
        unpacked.links = {(source, Anchor(*anchor)): made for source, *anchor, made in links}
        return unpacked

    passage = [EditableSentence(list(map(word, rows)), frame_from_state(frame)) for frame, rows in json.loads(packed)]
    for words in (sentence.words for sentence in passage):
        require(words and all(one.head in range(NO_HEAD, len(words) + 1) for one in words), "a head is out of range")
    return passage
