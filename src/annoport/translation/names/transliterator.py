"""Spelling a name in another script: a classifier for each character chooses its chunk, under a beam search.

It sees the characters on both sides and the letters written so far.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import resources

import numpy as np
from anyascii import anyascii

from ...formats.model_file import State, read_model, require, write_model
from ...learning.examples import binary_examples, with_bias
from ...learning.features import hash_strings
from ...learning.maximum_entropy import normalized, train_maximum_entropy
from ...learning.sparse_weights import SparseWeights
from ...runtime import PathLike, Runtime
from ...runtime.arrays import Ints
from .chunking import LONGEST_WORD, chunked

FORMAT_VERSION = 1
_KIND = "transliteration"
_MOST_CHUNKS = 48
_BEAM = 10
_EPOCHS, _RATE, _SMALLEST = 6, 0.06, 0.1

Spellings = list[tuple[str, float]]  # With their probabilities, the best first.


@dataclass(frozen=True, eq=False, repr=False)
class Transliterator:
    chunks: dict[str, list[str]]  # What each character can spell, in the order of the problems of `weights`.
    weights: SparseWeights
    pairs: int  # How many it was learned from.

    @classmethod
    def train(cls, pairs: Sequence[tuple[str, str]], runtime: Runtime) -> "Transliterator":
        """Learn from pairs of words in lower case. Those that are translations, or mistakes, are found and left out."""
        aligned, uses = chunked(pairs, runtime), defaultdict(list)
        for word, spelled in aligned:
            for place, chunk in enumerate(spelled):
                uses[word[place]].append((chunk, word, place, "".join(spelled[:place])))
        chunks, tables, random = {}, [], runtime.random("transliteration")
        for character, own in uses.items():
            counts = Counter(use[0] for use in own).most_common(_MOST_CHUNKS)
            chunks[character] = [chunk for rank, (chunk, count) in enumerate(counts) if count > 1 or rank < 4]
            label = {chunk: number for number, chunk in enumerate(chunks[character])}
            own = [use for use in own if use[0] in label]
            keys = _keys([_around(word, place) for _, word, place, _ in own], [use[3] for use in own])
            examples, kept = binary_examples(keys, np.array([label[use[0]] for use in own]), len(label), fewest=3)
            weights = train_maximum_entropy(examples, _EPOCHS, _RATE, random)
            telling = np.abs(weights).max(axis=1) > 2 * _SMALLEST
            tables.append(SparseWeights.of_matrix(kept[telling], weights[telling], _SMALLEST))
        return cls(chunks, SparseWeights.concatenate(tables), len(aligned))

    @classmethod
    def built_in(cls) -> "Transliterator":
        """From Chinese and Arabic script into Latin letters."""
        with resources.as_file(resources.files(__package__) / "latin.annoport") as path:
            return read_model(path, _KIND, FORMAT_VERSION, cls.restore)

    @classmethod
    def restore(cls, state: State) -> "Transliterator":
        weights = SparseWeights.from_state(state["weights"])
        require(len(weights.problem_offsets) == len(state["chunks"]) + 1, "some characters have no weights")
        require(all(0 < len(chunks) <= _MOST_CHUNKS for chunks in state["chunks"].values()), "a letter spells nothing")
        require(all(len(letter) == 1 for letter in state["chunks"]) and state["pairs"] >= 0, "a letter is malformed")
        return cls(state["chunks"], weights, state["pairs"])

    def state(self) -> State:
        return {"chunks": self.chunks, "weights": self.weights.state(), "pairs": self.pairs}

    def save(self, path: PathLike) -> None:
        write_model(path, _KIND, FORMAT_VERSION, self.state())

    @cached_property
    def _problems(self) -> dict[str, int]:
        return {character: number for number, character in enumerate(self.chunks)}

    def covers(self, word: str) -> bool:
        """Whether most of the word's characters were seen in training. The others are romanized."""
        return len(word) <= LONGEST_WORD and 3 * sum(map(self.chunks.__contains__, word)) >= 2 * len(word) > 0

    def spell(self, words: Sequence[str]) -> list[Spellings]:
        beams: list[Spellings] = [[("", 1.0)] for _ in words]
        for place in range(max(map(len, words), default=0)):
            going = []
            for number, word in enumerate(words):
                if word[place : place + 1] in self.chunks:
                    going.append(number)
                elif place < len(word):
                    beams[number] = [(text + anyascii(word[place]).lower(), chance) for text, chance in beams[number]]
            sizes = [len(beams[number]) for number in going]
            around = np.repeat(np.array([_around(words[number], place) for number in going]), sizes, axis=0)
            keys = _keys(around, [text for number in going for text, _ in beams[number]])
            problems = np.repeat([self._problems[words[number][place]] for number in going], sizes)
            scores = np.split(self.weights.scores(keys, _MOST_CHUNKS, problems), np.cumsum(sizes, dtype=np.int64))
            for number, own in zip(going, scores, strict=False):
                beam, chunks, longer = beams[number], self.chunks[words[number][place]], defaultdict[str, float](float)
                chances = (np.exp(normalized(own[:, : len(chunks)])) * [[chance] for _, chance in beam]).ravel()
                for cell in np.argsort(-chances, kind="stable")[:_BEAM].tolist():
                    longer[beam[cell // len(chunks)][0] + chunks[cell % len(chunks)]] += chances[cell]
                beams[number] = list(longer.items())
        return [sorted((spelling for spelling in beam if spelling[0]), key=lambda s: -s[1]) for beam in beams]


def _around(word: str, place: int) -> Ints:
    padded = f"   {word}   "[place : place + 7]
    windows = padded[2], padded[4], padded[1:3], padded[4:6], padded[2:5], padded[4:], padded[:3], padded[1:6]
    # The romanized next character stands for all that sound like it, which helps with the thousands of Chinese ones.
    sounds = anyascii(padded[4])[:1], anyascii(word[-1]), str(min(len(word) - place, 4))
    return hash_strings(f"{kind} {text}" for kind, text in enumerate((*windows, *sounds)))


def _keys(around: Sequence[Ints] | Ints, written: Sequence[str]) -> Ints:
    history = hash_strings(f"{size}<{text[-size:]}" for text in written for size in (1, 2, 3, 4)).reshape(-1, 4)
    context = np.asarray(around, np.uint32).reshape(-1, 11)
    return with_bias(np.hstack([context, history, history[:, :2] * np.uint32(31) + context[:, 1:2]]))
