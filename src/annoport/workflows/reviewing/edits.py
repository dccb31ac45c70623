"""The changes that a person can ask for. Words are named by their IDs in the sentence."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from ...runtime import AnnoportError


class EditError(AnnoportError):
    """An edit would leave the sentence malformed."""


class TreeError(EditError):
    """An arc would make a cycle or a second root with arcs that are certain."""


@dataclass(frozen=True)
class Label:
    word: int
    layer: Literal["lemma", "upos", "xpos", "feats", "deprel"]
    value: str
    kind: Literal["label"] = "label"


@dataclass(frozen=True)
class Attach:
    """A draft arc that is in the way gives way. A certain one does so only with `swap`."""

    word: int
    head: int
    swap: bool = False
    kind: Literal["attach"] = "attach"


@dataclass(frozen=True)
class Entity:
    word: int
    last: int
    type: str  # Empty for no entity.
    kind: Literal["entity"] = "entity"


@dataclass(frozen=True)
class Argument:
    word: int
    verb: int
    relation: str  # Empty for no argument.
    kind: Literal["argument"] = "argument"


@dataclass(frozen=True)
class Link:
    word: int
    source: str
    position: int  # Zero-based, in the source's segment.
    linked: bool
    kind: Literal["link"] = "link"


@dataclass(frozen=True)
class SplitWord:
    """Parts that do not spell the word always make a multiword token."""

    word: int
    parts: tuple[str, ...]
    multiword: bool = False
    kind: Literal["split word"] = "split word"


@dataclass(frozen=True)
class MergeWords:
    word: int  # With the next one.
    kind: Literal["merge words"] = "merge words"


@dataclass(frozen=True)
class SplitSentence:
    word: int  # The first of the second sentence.
    kind: Literal["split sentence"] = "split sentence"


@dataclass(frozen=True)
class MergeSentences:
    """With the next one."""

    kind: Literal["merge sentences"] = "merge sentences"


@dataclass(frozen=True)
class Accept:
    layers: tuple[str, ...]  # The drafts in these become certain.
    kind: Literal["accept"] = "accept"


@dataclass(frozen=True)
class Skip:
    kind: Literal["skip"] = "skip"


Repeatable: TypeAlias = Label | Attach | Entity | SplitWord
Edit: TypeAlias = Repeatable | Argument | Link | MergeWords | SplitSentence | MergeSentences | Accept | Skip
