"""Translating into English with a Hugging Face sequence-to-sequence model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..runtime import InputError
from .loading import load_pretrained, needing_extra, whole_characters

with needing_extra():
    import torch

_LONGEST_INPUT = 512  # In the model's own tokens. Such models are trained on sentences, and drop the rest.
_SENTENCES_AT_ONCE = 16
# How NLLB, M2M-100 and mBART name English.
_ENGLISH_CODES = ("eng_Latn", "__en__", "en_XX")
_MADLAD_ENGLISH = "<2en>"


@dataclass(frozen=True, eq=False)
class NeuralTranslator:
    tokenizer: Any
    model: Any
    prefix: str
    options: dict[str, int]

    @classmethod
    def load(cls, name: str, language: str | None) -> "NeuralTranslator":
        """`name` is a folder or a model's name on the hub. No code in its repository is ever run."""
        advice = "name a sequence-to-sequence model that needs no code of its own"
        tokenizer, model = load_pretrained("AutoModelForSeq2SeqLM", name, advice)
        model.generation_config.max_length = None  # Each batch gets its own limit.
        return cls(tokenizer, model, *_directions(name, tokenizer, model.config.model_type, language))

    def translate(self, sentences: Sequence[str], threads: int) -> list[str]:
        """A sentence that is too long for the model gets an empty translation."""
        torch.set_num_threads(threads)
        prompts = [self.prefix + whole_characters(sentence) for sentence in sentences]
        encoded = self.tokenizer(prompts, verbose=False)["input_ids"]
        fitting = [index for index, tokens in enumerate(encoded) if len(tokens) <= _LONGEST_INPUT]
        fitting.sort(key=lambda index: len(encoded[index]))
        translations = [""] * len(sentences)
        for start in range(0, len(fitting), _SENTENCES_AT_ONCE):
            chosen = fitting[start : start + _SENTENCES_AT_ONCE]
            batch = self.tokenizer.pad({"input_ids": [encoded[index] for index in chosen]}, return_tensors="pt")
            longest = min(2 * len(encoded[chosen[-1]]) + 10, _LONGEST_INPUT - 1)
            made = self.model.generate(
                **batch.to(self.model.device), max_new_tokens=longest, do_sample=False, **self.options
            )
            for index, text in zip(chosen, self.tokenizer.batch_decode(made, skip_special_tokens=True), strict=True):
                translations[index] = text
        return translations


def _directions(name: str, tokenizer: Any, family: str, language: str | None) -> tuple[str, dict[str, int]]:
    """The prefix and the options that make a model of several languages translate from this one into English."""
    known = tokenizer.get_vocab()
    if english := next((code for code in _ENGLISH_CODES if code in known), None):
        if language is None or not (language in known or f"__{language}__" in known):
            example = english.strip("_")
            raise InputError(name, f"needs --language with its own code for the text's language; English is {example}")
        tokenizer.src_lang = language
        return "", {"forced_bos_token_id": known[english]}
    if _MADLAD_ENGLISH in known:
        return f"{_MADLAD_ENGLISH} ", {}
    if family != "t5":
        return "", {}
    if language is None:
        raise InputError(name, "needs the English name of the text's language, as in --language German")
    return f"translate {language} to English: ", {}
