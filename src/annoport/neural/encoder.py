"""Words as vectors. Torch is imported, and the weights are loaded, only for a sentence that the cache lacks."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..corpus import Corpus
from ..formats.model_file import State, require, require_array
from ..runtime import InputError, PathLike, Runtime, shard_ranges
from ..runtime.arrays import Floats, offsets_of
from .cache import vector_cache
from .loading import needing_extra, whole_characters
from .repository import Repository, find_repository

if TYPE_CHECKING:
    from .transformer import Transformer

# How far up the layers are that are used. Syntax and meaning are plainest there, and the rest need not be run.
_HEIGHTS = 5 / 12, 8 / 12
LAYERS = len(_HEIGHTS)
_SHARD_WORDS = 10_000
_WIDEST = 2**14
_REVISION = re.compile(r"[0-9a-f]{40}|sha256:[0-9a-f]{64}")


@dataclass(frozen=True, eq=False)
class Encoder:
    name: str
    revision: str
    layers: Sequence[int]
    width: int
    changes: Mapping[str, Floats] = field(default_factory=dict, repr=False)  # What fine-tuning added to the weights.

    @classmethod
    def open(cls, name: PathLike) -> "Encoder":
        """The encoder in a folder, or the latest revision of one on the Hugging Face hub."""
        found = find_repository(str(name))
        layers = [max(round(height * found.layers), 1) for height in _HEIGHTS]
        encoder = cls(found.name, found.revision, layers, found.width)
        vars(encoder)["_repository"] = found
        return encoder

    @classmethod
    def from_state(cls, state: State) -> "Encoder":
        encoder = cls(**state)
        require(isinstance(encoder.name, str) and isinstance(encoder.revision, str), "the encoder has no name")
        # A branch's name would let what is downloaded change after the model was checked.
        require(
            _REVISION.fullmatch(encoder.revision) and "\0" not in encoder.name, "the encoder's revision is malformed"
        )
        require(0 < encoder.width <= _WIDEST, "the encoder's width is out of range")
        require(len(encoder.layers) == LAYERS and min(encoder.layers) > 0, "the encoder's layers are wrong")
        for change in encoder.changes.values():
            require_array(change, np.float16, *change.shape)
        return encoder

    def state(self) -> State:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def moved_to(self, name: PathLike) -> "Encoder":
        """The same revision, under another name."""
        return replace(self, name=find_repository(str(name), self.revision).name)

    def check(self, runtime: Runtime) -> None:
        """Find faults in the weights or the cache now, and not after work that does without them."""
        self._stored([["a"]], runtime)

    def vectors(self, corpus: Corpus, runtime: Runtime) -> Floats:
        """Float16 [words, layers, width]: the mean of each word's subwords, as read within its sentence."""
        forms, shape = normal_forms(corpus), (-1, LAYERS, self.width)
        vectors = np.empty((corpus.word_count, *shape[1:]), np.float16)
        for first, last in shard_ranges(corpus.sentence_offsets, _SHARD_WORDS):
            bounds = corpus.sentence_offsets[first : last + 1].tolist()
            stored = self._stored([forms[start:stop] for start, stop in pairwise(bounds)], runtime)
            vectors[bounds[0] : bounds[-1]] = np.frombuffer(b"".join(stored), "<f2").reshape(shape)
        return vectors

    def parts(self, corpus: Corpus, runtime: Runtime) -> Iterator[tuple[Corpus, Floats]]:
        """Runs of the corpus's sentences with their vectors, which for a long text would not all fit in memory."""
        shards = shard_ranges(corpus.sentence_offsets, _SHARD_WORDS)
        with runtime.stage("Encoding", len(shards)) as advance:
            for shard in shards:
                part = corpus.take_sentences(np.arange(*shard))
                yield part, self.vectors(part, runtime)
                advance(1)

    def load(self, *, integers: bool) -> "Transformer":
        with needing_extra():
            from .transformer import Transformer

        name, revision, layers, width = self._repository
        if width != self.width or layers < max(self.layers):
            raise InputError(name, "has other sizes than the model expects; train again")
        commit = None if Path(name).is_dir() else revision
        return Transformer.load(name, commit, max(self.layers), self.changes, integers=integers)

    @cached_property
    def _repository(self) -> Repository:
        return find_repository(self.name, self.revision)

    @cached_property
    def _transformer(self) -> "Transformer":
        return self.load(integers=True)

    @cached_property
    def _identity(self) -> bytes:
        digest = hashlib.sha256(json.dumps([self._repository.revision, list(self.layers)]).encode())
        for change in self.changes.values():
            digest.update(change.tobytes())
        return digest.digest()

    def _stored(self, sentences: Sequence[Sequence[str]], runtime: Runtime) -> list[bytes]:
        keys = [hashlib.sha256(self._identity + json.dumps(words).encode()).digest() for words in sentences]
        found = (cache := vector_cache()).find(keys)
        # A damaged model may state another width than the cached vectors have. Loading the encoder then tells so.
        word_bytes, pairs = 2 * LAYERS * self.width, zip(keys, sentences, strict=True)
        if new := {key: words for key, words in pairs if len(found.get(key, b"")) != len(words) * word_bytes}:
            subwords, sizes = self._transformer.split(list(new.values()))
            encoded = self._transformer.encode(subwords, self.layers, runtime)
            for key, vectors, size in zip(new, encoded, sizes, strict=True):
                means = np.add.reduceat(vectors, offsets_of(size)[:-1]) / size[:, None, None]
                if not np.abs(means).max() <= np.finfo(np.float16).max:
                    raise InputError(self.name, "gives vectors that are not numbers; its weights may be damaged")
                found[key] = means.astype("<f2").tobytes()
            cache.add({key: found[key] for key in new})
        return [found[key] for key in keys]


def normal_forms(corpus: Corpus) -> list[str]:
    return corpus.form.map(lambda form: unicodedata.normalize("NFC", whole_characters(form))).strings()
