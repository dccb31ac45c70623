"""What a trained network makes of a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ..corpus import Corpus
from ..corpus.evidence import Matrix, head_options, vote_matrix
from ..runtime import Runtime
from ..runtime.arrays import Floats, Ints, take_groups
from .batching import batches_by_length
from .encoder import Encoder
from .loading import device, needing_extra
from .network import HEAD, Network, padded

with needing_extra():
    import torch

_BATCH_WORDS = 2000
_LEAST = 1e-3  # Smaller probabilities are not kept.
_WORDS_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False)
class Reading:
    network: Network
    probabilities: Mapping[str, Matrix]  # Words by options, for each layer but relations.
    as_dependent: Floats
    as_head: Floats

    @classmethod
    def of(cls, corpus: Corpus, network: Network, encoder: Encoder, runtime: Runtime) -> "Reading":
        widths = {layer: linear.out_features for layer, linear in network.labels.items()} | {HEAD: head_options(corpus)}
        parts = [_read(part, vectors, network, widths, runtime) for part, vectors in encoder.parts(corpus, runtime)]
        found, *roles = zip(*parts, strict=True)
        probabilities = {layer: sparse.vstack([own[layer] for own in found], "csr") for layer in found[0]}
        return cls(network, probabilities, *map(np.concatenate, roles))

    def relations(self, heads: Ints) -> Matrix:
        """Each word's relation to the word `heads[word]`. The row of a root means nothing."""
        parts = []
        for start in range(0, len(heads), _WORDS_AT_ONCE):
            words = slice(start, start + _WORDS_AT_ONCE)
            roles = self.as_dependent[words], self.as_head[heads[words]]
            with torch.inference_mode():
                scores = self.network.relation_scores(*(torch.from_numpy(own).to(device()).float() for own in roles))
            probabilities = scores.softmax(1).cpu().numpy()
            parts.append(sparse.csr_array(probabilities * (probabilities > _LEAST)))
        return sparse.vstack(parts, "csr")


def _read(
    corpus: Corpus, vectors: Floats, network: Network, widths: Mapping[str, int], runtime: Runtime
) -> tuple[dict[str, Matrix], Floats, Floats]:
    offsets = corpus.sentence_offsets

    def read(batch: Ints) -> tuple[Ints, dict[str, Any], Floats, Floats]:
        with torch.inference_mode():
            inputs, lengths = padded([vectors[offsets[sentence] : offsets[sentence + 1]] for sentence in batch])
            scores = network(inputs, lengths, torch.zeros_like(lengths))
            real = torch.arange(inputs.shape[1], device=lengths.device) < lengths[:, None]
            found = {layer: own[real].softmax(1).cpu().numpy() for layer, own in scores.options.items()}
            as_dependent, as_head = scores.as_dependent[real].half(), scores.as_head[:, 1:][real].half()
        return take_groups(offsets, batch)[0], found, as_dependent.cpu().numpy(), as_head.cpu().numpy()

    batches = list(runtime.map(read, list(batches_by_length(np.diff(offsets), _BATCH_WORDS))))
    probabilities = {}
    for layer in batches[0][1]:
        votes = []
        for words, found, _, _ in batches:
            rows, options = np.nonzero(found[layer] > _LEAST)
            votes.append((words[rows], options, found[layer][rows, options]))
        words, options, weights = map(np.concatenate, zip(*votes, strict=True))
        probabilities[layer] = vote_matrix(words, options, weights, (corpus.word_count, widths[layer]))
    order = np.argsort(np.concatenate([batch[0] for batch in batches]))
    as_dependent, as_head = (np.concatenate(role)[order] for role in list(zip(*batches, strict=True))[2:])
    return probabilities, as_dependent, as_head
