"""Link probabilities for a text and its translations."""

from collections.abc import Sequence

import numpy as np

from ..corpus import Column, Corpus, Links, ParallelText
from ..corpus.column import fold
from ..runtime import Runtime
from ..runtime.arrays import Floats, Ints, offsets_of, owners
from ..runtime.kernels import kernel
from .guidance import Guidance


def link_posteriors(
    texts: Sequence[ParallelText], runtime: Runtime, guidance: Sequence[Guidance] | None = None
) -> list[Links]:
    """The probable links of each text, with an entry for each of its pairs."""
    return [_align(*text.sides) for text in texts]


def _align(source: Corpus, target: Corpus) -> Links:
    rows, columns = source.segment_word_offsets, target.segment_word_offsets
    cells = offsets_of(np.diff(rows) * np.diff(columns))
    pair = owners(cells)
    i, j = np.divmod(np.arange(cells[-1]) - cells[pair], np.diff(columns)[pair])
    e: Column = source.form.map(lambda form: fold(form)[:4])
    f: Column = target.form.map(lambda form: fold(form)[:4])
    es, fs = e.codes[rows[pair] + i], f.codes[columns[pair] + j]
    slot = np.unique(es.astype(np.int64) << 32 | fs, return_inverse=True)[1]
    alike = 0.001 + (e.indices_in(f.table)[rows[pair] + i] == fs) * 0.5
    diagonal = np.exp(-3 * abs((i + 0.5) / np.diff(rows)[pair] - (j + 0.5) / np.diff(columns)[pair]))
    own = mean = diagonal / np.diff(rows)[pair]
    for step in range(7):
        count = np.maximum(np.bincount(slot, own)[slot] - own, 0) + alike
        weight = diagonal if step < 3 else 1
        forward = count / (np.bincount(es, own)[es] + 2) * weight
        reverse = count / (np.bincount(fs, own)[fs] + 2) * weight
        _both_ways(forward, reverse, rows, columns, cells, step >= 3)
        own, mean = forward * reverse, (forward + reverse) / 2
    return Links(cells, i.astype(np.int32), j.astype(np.int32), mean.astype(np.float32)).above(0.02)


@kernel
def _both_ways(forward: Floats, reverse: Floats, rows: Ints, columns: Ints, cells: Ints, jumps: bool) -> None:
    for p in range(len(cells) - 1):
        shape = rows[p + 1] - rows[p], columns[p + 1] - columns[p]
        if cells[p + 1] > cells[p]:
            _hmm(forward[cells[p] : cells[p + 1]].reshape(shape).T, jumps)
            _hmm(reverse[cells[p] : cells[p + 1]].reshape(shape), jumps)


@kernel
def _hmm(emit: Floats, jumps: bool) -> None:
    steps, states = emit.shape
    null = 0.0003
    move = np.ones((states, states))
    for a in range(states):
        for b in range(states * jumps):
            move[a, b] = 0.01 + 1 / (1 + abs(b - a - 1)) ** 2
        move[a] /= move[a].sum()
    mass, real = np.ones((steps + 1, states)) / states, np.zeros((steps, states))
    scale = np.zeros(steps)
    for t in range(steps):
        for a in range(states):
            for b in range(states):
                real[t, b] += mass[t, a] * move[a, b] * emit[t, b]
        scale[t] = real[t].sum() + null
        for a in range(states):
            mass[t + 1, a] = (real[t, a] + null * mass[t, a]) / scale[t]
    after = np.ones(states)
    for t in range(steps - 1, -1, -1):
        before = after * (null / scale[t])
        for a in range(states):
            for b in range(states):
                before[a] += move[a, b] * emit[t, b] * after[b] / scale[t]
        for a in range(states):
            emit[t, a] = real[t, a] * after[a] / scale[t]
        after = before
