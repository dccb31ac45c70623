"""Running the lower layers of a pretrained encoder over sentences that are already split into words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch

from ..runtime import InputError, Runtime
from ..runtime.arrays import Floats, Ints
from . import quantization
from .batching import batches_by_length
from .loading import load_pretrained

_ADVICE = "name an encoder of the BERT or XLM-R kind that needs no code of its own"
_MOST_SUBWORDS = 24  # Of one word. The rest of an address or a number adds nothing.
_LONGEST = 512
_NARROWEST = 16  # Narrower batches are summed in another order, so a short sentence would depend on its companions.
_BATCH_SUBWORDS = {"cpu": 640, "cuda": 16_384}


class Window(NamedTuple):
    """Part of a sentence's subwords, of which those in `kept` are far enough from its edges."""

    sentence: int
    subwords: Sequence[int]
    kept: slice


@dataclass(frozen=True, eq=False)
class Transformer:
    tokenizer: Any
    model: Any
    _spelled: dict[str, list[int]] = field(default_factory=dict)

    @classmethod
    def load(
        cls, name: str, revision: str | None, depth: int, changes: Mapping[str, Floats], *, integers: bool
    ) -> "Transformer":
        """The first `depth` layers, with `changes` added to their weights, and in `integers` where that is faster."""
        torch.set_num_threads(1)  # Threads share out whole batches, so that no sum depends on their number.
        # Attention is named here, since a repository's own setting may name a kernel to be downloaded.
        options = {"num_hidden_layers": depth, "dtype": torch.float32, "attn_implementation": "eager"}
        options |= {"return_dict": True, "chunk_size_feed_forward": 0}
        tokenizer, model = load_pretrained("AutoModel", name, _ADVICE, revision, **options)
        if model.config.is_encoder_decoder or None in (tokenizer.cls_token_id, tokenizer.sep_token_id):
            raise InputError(name, f"is not a text encoder; {_ADVICE}")
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise InputError(name, "has no vocabulary; save its tokenizer beside it")
        weights = dict(model.requires_grad_(False).named_parameters())
        for part, change in changes.items():
            if part not in weights or weights[part].shape != change.shape:
                raise InputError(name, f"has no weights that fit the fine-tuned {part!r}; train again")
            weights[part].data = weights[part].data + torch.tensor(change, device=model.device)
        if integers and model.device.type == "cpu" and quantization.is_fast_here():
            quantization.quantize(model)
        return cls(tokenizer, model)

    def split(self, sentences: Sequence[Sequence[str]]) -> tuple[list[list[int]], list[Ints]]:
        """Each sentence's subwords, and how many of them each of its words has: at least one."""
        if new := sorted(set(chain.from_iterable(sentences)) - self._spelled.keys()):
            # The space tells byte-level tokenizers that a word begins. In a text, `[SEP]` is only a word.
            found = self.tokenizer([f" {word}" for word in new], add_special_tokens=False, split_special_tokens=True)
            if max(chain.from_iterable(found["input_ids"]), default=0) >= self.model.config.vocab_size:
                raise InputError(self.model.name_or_path, "has another model's tokenizer; save its own beside it")
            unknown = [self.tokenizer.unk_token_id]
            self._spelled.update(zip(new, (ids[:_MOST_SUBWORDS] or unknown for ids in found["input_ids"]), strict=True))
        parts = [[self._spelled[word] for word in words] for words in sentences]
        sizes = [np.array([len(ids) for ids in own], np.uint8) for own in parts]
        return [list(chain.from_iterable(own)) for own in parts], sizes

    def encode(self, sentences: Sequence[Sequence[int]], layers: Sequence[int], runtime: Runtime) -> list[Floats]:
        """For each sentence of subwords, their vectors [subwords, layers, width]."""

        def run(batch: Sequence[Window]) -> list[Floats]:
            with torch.inference_mode():
                return [vectors.cpu().numpy() for vectors in self.run(batch, layers)]

        windows, found = self.windows(sentences), dict[int, Floats]()
        lengths = np.array([len(window.subwords) + 2 for window in windows])
        batches = [batch.tolist() for batch in batches_by_length(lengths, _BATCH_SUBWORDS[self.model.device.type])]
        results = runtime.map(lambda batch: run([windows[number] for number in batch]), batches)
        for batch, vectors in zip(batches, results, strict=True):
            found.update(zip(batch, vectors, strict=True))
        parts: list[list[Floats]] = [[] for _ in sentences]
        for number, window in enumerate(windows):
            parts[window.sentence].append(found[number])
        return [np.concatenate(own) for own in parts]

    def windows(self, sentences: Sequence[Sequence[int]]) -> list[Window]:
        """Whole sentences or, past the model's limit, windows that overlap by a quarter."""
        # RoBERTa's positions start at 2, and two more go to the marks at both ends.
        size = min(getattr(self.model.config, "max_position_embeddings", _LONGEST), _LONGEST) - 4
        margin, found = size // 8, []
        for number, subwords in enumerate(sentences):
            done = 0
            while done < len(subwords):
                start = max(min(done - margin, len(subwords) - size), 0)
                stop = len(subwords) if start + size >= len(subwords) else start + size - margin
                found.append(Window(number, subwords[start : start + size], slice(done - start, stop - start)))
                done = stop
        return found

    def run(self, windows: Sequence[Window], layers: Sequence[int]) -> list[Any]:
        """The tensors [subwords, layers, width] of each window's kept part."""
        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        rows = [torch.tensor([first, *window.subwords, last]) for window in windows]
        padding = self.tokenizer.pad_token_id or 0
        ids = torch.nn.utils.rnn.pad_sequence(rows, True, padding).to(self.model.device)
        ids = torch.nn.functional.pad(ids, (0, max(_NARROWEST - ids.shape[1], 0)), value=padding)
        mask = (torch.arange(ids.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]).to(ids.device)
        states = self.model(input_ids=ids, attention_mask=mask, output_hidden_states=True).hidden_states
        chosen = torch.stack([states[layer][:, 1:] for layer in layers], 2)
        return [own[window.kept] for own, window in zip(chosen.unbind(), windows, strict=True)]
