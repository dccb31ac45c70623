"""Models that run in this process: our own phrase-based ones, and pretrained neural ones."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from ...corpus import Corpus
from ...runtime import Runtime
from .engine import Engine, Reply, one_line

if TYPE_CHECKING:
    from ...neural.translator import NeuralTranslator


class OwnModel(Engine):
    """A model from `mt train`. It is given the text's own words, so that its links fit them."""

    batch_size = 2000

    def __init__(self, path: str) -> None:
        from ..translator import Translator

        self._translator = Translator.load(path)
        with Path(path).open("rb") as file:
            self.name, self.identity = path, ["mt", hashlib.file_digest(file, "sha256").hexdigest()]

    def request(self, corpus: Corpus, segment: int) -> str:
        return "\n".join("\t".join(word.form for word in sentence) for sentence in corpus.segment(segment))

    def translate(self, requests: Sequence[str], runtime: Runtime) -> list[Reply]:
        segments = [[line.split("\t") for line in request.split("\n")] for request in requests]
        sentences = Corpus.of_words(words for segment in segments for words in segment)
        translations, replies = iter(self._translator.translate(sentences, runtime)), []
        for segment in segments:
            own, links, english, original = list(islice(translations, len(segment))), [], 0, 0
            for words, translation in zip(segment, own, strict=True):
                links += [(english + made, original + given) for given, made in translation.links]
                english, original = english + len(translation.words), original + len(words)
            text = " ".join(translation.text for translation in own)
            replies.append(Reply(text, [translation.words for translation in own if translation.words], sorted(links)))
        return replies


class PretrainedModel(Engine):
    """A Hugging Face model. It is given one sentence at a time, and is not loaded if the cache has every reply."""

    batch_size = 64

    def __init__(self, name: str, language: str | None) -> None:
        self.name, self._language, self.identity = name, language, ["hf", name, language]

    @cached_property
    def _translator(self) -> "NeuralTranslator":
        from ...neural.translator import NeuralTranslator

        return NeuralTranslator.load(self.name, self._language)

    def request(self, corpus: Corpus, segment: int) -> str:
        return "\n".join(one_line(sentence.text) for sentence in corpus.segment(segment))

    def translate(self, requests: Sequence[str], runtime: Runtime) -> list[Reply]:
        made = iter(self._translator.translate("\n".join(requests).split("\n"), runtime.threads))
        problem = "an empty reply, or too long a sentence"
        return [Reply(" ".join(islice(made, request.count("\n") + 1)), problem=problem) for request in requests]
