"""A small neural joint model (Devlin et al. 2014): a target word, given those before it and the source around it.

It learns to tell the right word from other translations of the same source word (Zhang et al. 2015), so its
scores need no normalizing. The hidden layer is a sum of rows, so scoring a word costs about as much as an n-gram.
"""

import math
from dataclasses import dataclass, fields

import numpy as np

from ..formats.model_file import State, require, require_array
from ..runtime import Runtime
from ..runtime.arrays import Floats, Ints, offsets_of
from ..runtime.kernels import kernel
from .extraction import anchors, links_by_target
from .text import START, AlignedText, Sentences
from .windows import random_weights, ranks_of, window_rows

HISTORY = 3
_WIDTH = 128
_SHIFTS = range(-4, 5)
_LEAST, _MOST_WORDS = 3, 6000
_RIVALS, _STRANGERS = 3, 4
_RATE, _DROPOUT = 0.04, 0.2
_STEPS, _MOST_EPOCHS = 2_000_000, 8
_BATCH = 2**16


@dataclass(frozen=True, eq=False, repr=False)
class JointModel:
    source_ranks: Ints
    target_ranks: Ints  # A rare word has its class's row. Row `UNSEEN` is for a history that is not yet known.
    source: Floats  # [shifts * source rows, width]
    target: Floats  # [HISTORY + 1, target rows, width]: as the last word, the one before and so on, and as output.

    @classmethod
    def train(cls, text: AlignedText, classes: Ints, runtime: Runtime) -> "JointModel":
        random = runtime.random("joint model")
        source_ranks = ranks_of(text.source.ids, len(text.source_vocabulary), _LEAST, _MOST_WORDS)
        target_ranks = ranks_of(text.target.ids, len(text.target_vocabulary), _LEAST, _MOST_WORDS)
        target_ranks = np.where(target_ranks, target_ranks, target_ranks.max() + 1 + classes).astype(np.int32)
        source_size, target_size = source_ranks.max() + 1, target_ranks.max() + 1
        source = random_weights(random, 0.05, len(_SHIFTS) * source_size, _WIDTH)
        target = random_weights(random, 0.05, HISTORY + 1, target_size, _WIDTH)

        windows = window_rows(Sentences(source_ranks[text.source.ids], text.source.offsets), _SHIFTS, source_size)
        words = target_ranks[text.target.ids]
        histories = window_rows(Sentences(words, text.target.offsets), range(-1, -HISTORY - 1, -1), target_size)
        histories %= target_size
        # In the decoder, an unlinked word that ends a phrase can only lean back.
        leans = random.random(len(words)) < 0.75
        anchor = anchors(text.target.offsets, *links_by_target(text), text.source.offsets[:-1], leans)
        unit = text.source.ids[anchor]
        rivals, bounds = words[np.argsort(unit, kind="stable")], offsets_of(np.bincount(unit))

        epochs = min(max(_STEPS // len(words), 2), _MOST_EPOCHS)
        steps = np.concatenate([random.permutation(len(words)).astype(np.int32) for _ in range(epochs)])
        with runtime.stage("Training the joint model", len(steps)) as advance:
            for done in range(0, len(steps), _BATCH):
                own = steps[done : done + _BATCH]
                first, size = bounds[unit[own], None], np.diff(bounds)[unit[own], None]
                alike = rivals[first + (random.random((len(own), _RIVALS)) * size).astype(np.int64)]
                outputs = np.column_stack([words[own], alike, random.choice(words, (len(own), _STRANGERS))])
                kept = random.random((len(own), len(_SHIFTS) + HISTORY), np.float32) >= _DROPOUT
                window = windows[anchor[own]]
                window = np.where(kept[:, HISTORY:], window, np.arange(len(_SHIFTS), dtype=np.int32) * int(source_size))
                history = histories[own] * np.logical_and.accumulate(kept[:, :HISTORY], axis=1)
                rates = (_RATE * (1 - (done + np.arange(len(own))) / len(steps))).astype(np.float32)
                _learn(source, target, window, history, outputs, rates)
                advance(len(own))
        return cls(source_ranks, target_ranks, source, target)

    @classmethod
    def restore(cls, state: State, source_vocabulary: int, target_vocabulary: int) -> "JointModel":
        model = cls(**state)
        require_array(model.target, np.float32, HISTORY + 1, None, None)
        require_array(model.source, np.float32, None, model.target.shape[2])
        require_array(model.source_ranks, np.int32, source_vocabulary, below=len(model.source) // len(_SHIFTS))
        require_array(model.target_ranks, np.int32, target_vocabulary, below=model.target.shape[1])
        require(min(model.target.shape[1], len(model.source) // len(_SHIFTS)) > START + 1, "a network is too small")
        return model

    def state(self) -> State:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def contexts(self, source: Sentences) -> Floats:
        """[units, width]: each position's share of the hidden layer."""
        ranked = Sentences(self.source_ranks[source.ids], source.offsets)
        return self.source[window_rows(ranked, _SHIFTS, len(self.source) // len(_SHIFTS))].sum(axis=1)


@kernel
def joint_score(target: Floats, contexts: Floats, anchor: int, word: int, last: int, second: int, third: int) -> float:
    score = np.float32(0)
    for cell in range(contexts.shape[1]):
        hidden = contexts[anchor, cell] + target[0, last, cell] + target[1, second, cell] + target[2, third, cell]
        score += max(hidden, np.float32(0)) * target[HISTORY, word, cell]
    return score  # type: ignore[return-value]


@kernel
def _learn(source: Floats, target: Floats, windows: Ints, histories: Ints, outputs: Ints, rates: Floats) -> None:
    """A step of noise-contrastive estimation for each row. The first of its `outputs` is the right word."""
    width, zero = source.shape[1], np.float32(0)
    hidden, change = np.zeros(width, np.float32), np.zeros(width, np.float32)
    for step in range(len(rates)):
        for cell in range(width):
            hidden[cell] = change[cell] = zero
        for slot in range(windows.shape[1]):
            row = windows[step, slot]
            for cell in range(width):
                hidden[cell] += source[row, cell]
        for slot in range(HISTORY):
            row = histories[step, slot]
            for cell in range(width):
                hidden[cell] += target[slot, row, cell]
        for cell in range(width):
            hidden[cell] = max(hidden[cell], zero)
        for slot in range(outputs.shape[1]):
            row, score = outputs[step, slot], zero
            for cell in range(width):
                score += hidden[cell] * target[HISTORY, row, cell]
            error = np.float32(((slot == 0) - 1 / (1 + (outputs.shape[1] - 1) * math.exp(-score))) * rates[step])
            for cell in range(width):
                change[cell] += error * target[HISTORY, row, cell] * np.float32(hidden[cell] > zero)
                target[HISTORY, row, cell] += error * hidden[cell]
        for slot in range(windows.shape[1]):
            row = windows[step, slot]
            for cell in range(width):
                source[row, cell] += change[cell]
        for slot in range(HISTORY):
            row = histories[step, slot]
            for cell in range(width):
                target[slot, row, cell] += change[cell]
