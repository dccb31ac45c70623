"""Training the network on votes, over frozen vectors and then, if asked, together with the encoder."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..corpus import Corpus
from ..corpus.evidence import Votes
from ..runtime import Runtime
from ..runtime.arrays import Floats, Ints, owners
from .batching import batches_by_length
from .encoder import LAYERS, Encoder, normal_forms
from .loading import device, needing_extra
from .network import HEAD, RELATION, Network, padded
from .transformer import Transformer

with needing_extra():
    import torch

_BATCH_WORDS = 400
_WORDS_SEEN, _EPOCHS = 300_000, (5, 25)  # A small corpus gets more epochs.
_RATE, _TUNING_RATES, _TUNING_EPOCHS = 3e-3, (5e-4, 5e-5), 3
_FLOOR = 0.3  # What an option with no soft vote is worth, beside one with a whole vote.


class Examples(NamedTuple):
    """One language's sentences to learn from. Relations are learned under the corpus's own heads."""

    corpus: Corpus
    votes: Mapping[str, Votes]


class _Sentence(NamedTuple):
    forms: Sequence[str]
    vectors: Floats
    shift: Floats  # Moves its language's mean vector onto the target's.
    foreign: bool
    heads: Ints
    votes: Mapping[str, Votes]


def fit(
    examples: Sequence[Examples], label_counts: Mapping[str, int], encoder: Encoder, runtime: Runtime, fine_tune: bool
) -> tuple[Network, Encoder]:
    """The first examples are the target's. The encoder that is returned is the fine-tuned one, if any."""
    network = Network(LAYERS * encoder.width, label_counts, parses=HEAD in examples[0].votes)
    random = runtime.random("network")
    network.start(random)
    sentences = _encoded(examples, encoder, network, runtime)
    lengths = np.array([len(sentence.forms) for sentence in sentences])

    def train(groups: list[Any], epochs: int, vectors: Callable[[list[_Sentence]], list[Any]], stage: str) -> None:
        # Lengths are blurred, so that a sentence has new companions in each epoch.
        blurred = (lengths + random.integers(3, size=len(lengths)) - 1 for _ in range(epochs))
        plans = [list(batches_by_length(own.clip(1), _BATCH_WORDS)) for own in blurred]
        batches = [plan[number] for plan in plans for number in random.permutation(len(plan))]
        optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.95), weight_decay=0.05, fused=True)
        rates = [group["lr"] for group in groups]
        with runtime.stage(stage, len(batches)) as advance:
            for step, numbers in enumerate(batches):
                for group, rate in zip(optimizer.param_groups, rates, strict=True):
                    group["lr"] = rate * min(20 * (step + 1) / len(batches), 1 - step / len(batches))
                batch = [sentences[number] for number in numbers]
                _loss(network, batch, vectors(batch), random).backward()
                optimizer.step()
                optimizer.zero_grad()
                advance(1)

    epochs = int(np.clip(round(_WORDS_SEEN / lengths.sum()), *_EPOCHS))
    groups = [{"params": list(network.parameters()), "lr": _RATE}]
    train(groups, epochs, lambda batch: [sentence.vectors for sentence in batch], "Learning from the encoder")
    if not fine_tune:
        return network, encoder

    transformer = encoder.load(integers=False)
    # The embeddings are most of the weights, and a text has few of their words. The pooler plays no part.
    named = transformer.model.named_parameters()
    tuned = {name: weight for name, weight in named if "embed" not in name and "pooler" not in name}
    before = {name: weight.detach().clone() for name, weight in tuned.items()}
    weights = list(network.parameters()), [weight.requires_grad_() for weight in tuned.values()]
    groups = [{"params": own, "lr": rate} for own, rate in zip(weights, _TUNING_RATES, strict=True)]
    train(groups, _TUNING_EPOCHS, lambda batch: _live_vectors(transformer, encoder.layers, batch), "Fine-tuning")
    changes = {name: (weight.detach() - before[name]).half().cpu().numpy() for name, weight in tuned.items()}
    return network, replace(encoder, changes=changes)


def _encoded(examples: Sequence[Examples], encoder: Encoder, network: Network, runtime: Runtime) -> list[_Sentence]:
    """Also gives the network the mean and the scale of the target's vectors."""
    sentences: list[_Sentence] = []
    for number, (corpus, votes) in enumerate(examples):
        vectors = np.concatenate([own for _, own in encoder.parts(corpus, runtime)]).reshape(corpus.word_count, -1)
        sample = vectors[:: len(vectors) // 10_000 + 1].astype(np.float32)
        if number == 0:
            centre, variance = sample.mean(0), sample.var(0)
            network.centre.copy_(torch.from_numpy(centre))
            network.scale.copy_(torch.from_numpy(1 / np.sqrt(variance + variance.mean() / 2 + 1e-3)))
        forms, shift = normal_forms(corpus), centre - sample.mean(0)
        for start, stop in zip(corpus.sentence_offsets, corpus.sentence_offsets[1:], strict=False):
            own = {layer: cast.take(np.arange(start, stop)) for layer, cast in votes.items()}
            words = slice(start, stop)
            sentences.append(_Sentence(forms[words], vectors[words], shift, number > 0, corpus.head[words], own))
    return sentences


def _live_vectors(transformer: Transformer, layers: Sequence[int], batch: Sequence[_Sentence]) -> list[Any]:
    """As `Encoder.vectors`, with gradients."""
    subwords, sizes = transformer.split([sentence.forms for sentence in batch])
    vectors = torch.cat(transformer.run(transformer.windows(subwords), layers))
    lengths = torch.from_numpy(np.concatenate(sizes)).to(vectors.device, torch.long)
    return list(torch.segment_reduce(vectors, "mean", lengths=lengths).split([len(own) for own in sizes]))


def _loss(network: Network, batch: Sequence[_Sentence], vectors: Sequence[Any], random: np.random.Generator) -> Any:
    """The likelihood of the votes, as for the other learners: gold, gaps and soft votes are all cases of it."""

    def tensor(values: Any) -> Any:
        return torch.from_numpy(np.asarray(values)).to(device())

    inputs, lengths = padded(vectors)
    inputs = inputs + tensor([sentence.shift for sentence in batch])[:, None]
    scores = network(inputs, lengths, tensor([sentence.foreign for sentence in batch]), random)
    options = scores.options
    if RELATION in batch[0].votes:
        heads = torch.nn.utils.rnn.pad_sequence([tensor(one.heads.clip(0)) for one in batch], batch_first=True)
        as_head = scores.as_head[torch.arange(len(batch))[:, None], heads]
        options = options | {RELATION: network.relation_scores(scores.as_dependent, as_head)}
    total = 0
    for layer in batch[0].votes:
        worth = np.ones(options[layer].shape, np.float32)
        for own, sentence in zip(worth, batch, strict=True):
            votes = sentence.votes[layer]
            own[: len(votes.binding)] = np.where(votes.binding, 1e-12, _FLOOR)[:, None]
            own[owners(votes.offsets), votes.options] += votes.weights
        total = total + (options[layer].logsumexp(2) - (options[layer] + tensor(np.log(worth))).logsumexp(2)).sum()
    return total / _BATCH_WORDS
