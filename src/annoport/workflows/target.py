"""The target text, split into words and joined with what the linguist knows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..annotation import Tokenizer
from ..corpus import Corpus, Text
from ..corpus.faults import check_given_heads, check_lengths
from ..corpus.layers import COLUMN_LAYERS, ENTITIES, confidence_of, erase
from ..runtime import InputError, Runtime
from .gold import split_as_gold, with_gold
from .inputs import Reader
from .knowledge import Knowledge


@dataclass(frozen=True, eq=False)
class Target:
    corpus: Corpus
    gold: Sequence[Corpus]  # Gold sentences that are not in the corpus.
    raw: Sequence[Corpus]
    tokenizer: Tokenizer | None  # What split the corpus; None if its words were given.
    is_draft: bool  # Whether it has values that are marked with a confidence.

    @cached_property
    def training(self) -> Corpus:
        """The corpus, followed by the gold sentences that are not in it."""
        return Corpus.concatenate([self.corpus, *self.gold])

    @classmethod
    def prepare(
        cls,
        text: Text | Corpus,
        columns: Sequence[str],
        knowledge: Knowledge,
        reader: Reader,
        runtime: Runtime,
        *,
        overwrite: bool,
    ) -> "Target":
        reader = reader.for_other_files()
        gold = [reader.annotated(part) for part in knowledge.gold]
        for part in gold:
            check_lengths(part)
            check_given_heads(part)
        splits, raw = knowledge.read_splits(reader.encoding), [reader.read(t, "the raw text") for t in knowledge.raw]
        tokenizer = None
        if isinstance(text, Text) and not reader.tokenized:
            tokenizer = Tokenizer.train(Corpus.concatenate(gold), runtime) if gold else Tokenizer()
            tokenizer.expansions |= splits
        elif splits:
            raise InputError(text.name, "has its words already, and they are never changed; splits need raw text")
        corpus = reader.words(text, tokenizer)
        if not corpus.word_count:
            raise InputError(corpus.name, "has no words")
        for column in columns if overwrite else ():
            corpus = erase(corpus, column)

        misc, rest = [column for column in columns if column not in (*COLUMN_LAYERS, ENTITIES)], []
        for part in reversed(gold) if tokenizer else ():
            corpus = split_as_gold(corpus, part)
        for part in gold:
            corpus, others = with_gold(corpus, part, misc)
            rest += [others] if others else []
            runtime.progress.note(
                f"{len(part) - len(others):,} of the {len(part):,} sentences of {part.name} are in the text."
            )
        check_lengths(corpus)
        check_given_heads(corpus)
        is_draft = any(not np.isnan(confidence_of(corpus, column)).all() for column in (*COLUMN_LAYERS, *columns))
        return cls(corpus, rest, [reader.words(part, tokenizer) for part in raw], tokenizer, is_draft)
