"""A small network that scores labels, heads and relations from an encoder's vectors (Dozat and Manning 2017)."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..runtime.arrays import Floats
from .loading import device, needing_extra

with needing_extra():
    import torch
    from torch import nn

HEAD, RELATION = "head", "deprel"
_WIDTH, _ARC_WIDTH = 256, 96
_DISTANCES = [1, 2, 3, 4, 5, 7, 10, 15]
_INPUT_DROPOUT, _DROPOUT = 0.25, 0.2


class Scores(NamedTuple):
    """Tensors [sentences, words, ...]. Where the words include the root, it comes first."""

    options: dict[str, Any]  # For each layer but relations: the scores of its labels, or of the root and each word.
    as_dependent: Any
    as_head: Any  # With the root.


class Network(nn.Module):  # type: ignore[misc]
    """One LSTM in each direction is shared by all layers. A bias tells it the target's sentences from a source's."""

    def __init__(self, inputs: int, label_counts: Mapping[str, int], *, parses: bool) -> None:
        super().__init__()
        self.parses = parses
        self.register_buffer("centre", torch.zeros(inputs))
        self.register_buffer("scale", torch.ones(inputs))
        self.reduce, self.foreign = nn.Linear(inputs, _WIDTH), nn.Parameter(torch.zeros(_WIDTH))
        self.onward, self.backward = (nn.LSTM(_WIDTH, _WIDTH // 2, batch_first=True) for _ in range(2))
        self.root, self.roles = nn.Parameter(torch.zeros(_WIDTH)), nn.Linear(_WIDTH, 4 * _ARC_WIDTH)
        self.arcs = nn.Linear(_ARC_WIDTH, _ARC_WIDTH + 2 * len(_DISTANCES) + 2)
        self.labels = nn.ModuleDict(
            {layer: nn.Linear(_ARC_WIDTH if layer == RELATION else _WIDTH, n) for layer, n in label_counts.items()}
        )
        torch.set_num_threads(1)
        self.to(device())

    def start(self, random: np.random.Generator) -> None:
        """Draw the first weights. Torch's own generator is shared by all threads, so it is never used."""
        for weight in self.parameters():
            bound = weight.shape[1] ** -0.5 if weight.ndim == 2 else 0
            weight.data.copy_(torch.from_numpy(random.uniform(-bound, bound, weight.shape)))

    def soften(self, factor: float) -> None:
        """Multiply all scores by the factor."""
        for linear in self.arcs, *self.labels.values():
            for weight in linear.parameters():
                weight.data *= factor

    def weights(self) -> dict[str, Floats]:
        return {name: weight.half().cpu().numpy() for name, weight in self.state_dict().items()}

    def restore(self, weights: Mapping[str, Floats]) -> None:
        self.load_state_dict({name: torch.tensor(weight) for name, weight in weights.items()})

    def forward(self, vectors: Any, lengths: Any, foreign: Any, random: np.random.Generator | None = None) -> Scores:
        """`vectors` are padded. With `random`, each sentence loses some of its dimensions, as in training."""

        def dropped(values: Any, share: float) -> Any:
            if random is None:
                return values
            kept = random.random((len(values), 1, values.shape[2]), np.float32) >= share
            return values * torch.from_numpy(kept / np.float32(1 - share)).to(values.device)

        words = self.reduce(dropped((vectors - self.centre) * self.scale, _INPUT_DROPOUT))
        words = dropped(torch.nn.functional.gelu(words + foreign[:, None, None] * self.foreign), _DROPOUT)
        places = torch.arange(words.shape[1], device=words.device)
        rows = torch.arange(len(words), device=words.device)[:, None]
        mirror = rows, (lengths[:, None] - 1 - places) % len(places)  # Reverses each sentence within its padding.
        context = torch.cat([self.onward(words)[0], self.backward(words[mirror])[0][mirror]], 2)
        words = dropped(words + 2 * context, _DROPOUT)
        options = {layer: linear(words) for layer, linear in self.labels.items() if layer != RELATION}

        nodes = torch.cat([self.root.expand(len(words), 1, -1), words], 1)
        dependent, head, as_dependent, as_head = self.roles(nodes).chunk(4, 2)
        if not self.parses:  # Arcs take the square of a sentence's length, which only parsing limits.
            return Scores(options, as_dependent[:, 1:], as_head)
        wanted = self.arcs(torch.nn.functional.gelu(dependent[:, 1:]))
        ids = torch.arange(len(places) + 1, device=words.device)
        offset = ids - ids[1:, None]
        far = torch.bucketize(offset.abs(), torch.tensor(_DISTANCES, device=words.device), right=True)
        kind = torch.where(ids == 0, 0, far + len(_DISTANCES) * (offset > 0)).expand(len(words), -1, -1)
        arcs = wanted[..., :_ARC_WIDTH] @ head.transpose(1, 2) / 4 + wanted[..., _ARC_WIDTH:].gather(2, kind) * 4
        options[HEAD] = arcs.masked_fill((offset == 0) | (ids > lengths[:, None, None]), -1e4)
        return Scores(options, as_dependent[:, 1:], as_head)

    def relation_scores(self, as_dependent: Any, as_head: Any) -> Any:
        return self.labels[RELATION](torch.nn.functional.gelu(as_dependent + as_head))


def padded(vectors: Sequence[Any]) -> tuple[Any, Any]:
    """Sentences' vectors as one float tensor [sentences, words, inputs], and their lengths."""
    rows = [torch.as_tensor(own).flatten(1) for own in vectors]
    lengths = torch.tensor([len(row) for row in rows], device=device())
    return nn.utils.rnn.pad_sequence(rows, batch_first=True).to(device(), torch.float32), lengths
