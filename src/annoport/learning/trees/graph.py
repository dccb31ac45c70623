"""The candidate arcs of a sentence, and their probabilities. Node 0 is the root and node `i` the word with ID `i`."""

from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Floats, Ints
from ...runtime.kernels import inner_kernel, kernel

# The projective chart takes memory by the square of the length, and its products underflow.
MAX_CHART = 300


class Graph(NamedTuple):
    """Arcs are sorted by dependent. `outgoing` lists them again, by head and then by dependent."""

    heads: Ints
    dependents: Ints
    incoming_offsets: Ints
    outgoing: Ints
    outgoing_offsets: Ints


@kernel
def graph_of(heads: Ints, incoming_offsets: Ints) -> Graph:
    nodes = len(incoming_offsets) - 1
    dependents = np.empty(len(heads), np.int64)
    outgoing = np.empty(len(heads), np.int64)
    ends = np.zeros(nodes + 2, np.int64)
    for head in heads:
        ends[head + 2] += 1
    for node in range(nodes):
        ends[node + 2] += ends[node + 1]
    for node in range(nodes):
        for arc in range(incoming_offsets[node], incoming_offsets[node + 1]):
            dependents[arc] = node
            outgoing[ends[heads[arc] + 1]] = arc
            ends[heads[arc] + 1] += 1
    return Graph(heads, dependents, incoming_offsets, outgoing, ends[:-1])


@inner_kernel
def local_marginals(graph: Graph, weights: Floats) -> Floats:
    """Arc probabilities if each word chose its head alone."""
    marginals = np.empty(len(weights), np.float64)
    offsets = graph.incoming_offsets
    for node in range(1, len(offsets) - 1):
        total = 0.0
        for arc in range(offsets[node], offsets[node + 1]):
            total += weights[arc]
        for arc in range(offsets[node], offsets[node + 1]):
            marginals[arc] = weights[arc] / total
    return marginals


@inner_kernel
def _chart_steps(graph: Graph) -> Ints:
    """Rows of (arc, head, dependent, edge), narrowest first: each way to build a half-tree from a head to an edge."""
    length = len(graph.incoming_offsets) - 2
    starts = np.zeros(length + 2, np.int64)
    steps = np.empty((0, 4), np.uint16)
    for counting in (True, False):
        for arc in range(len(graph.heads)):
            head, dependent = graph.heads[arc], graph.dependents[arc]
            side, farthest = (1, length - head) if dependent > head else (-1, head - 1)
            for width in range(abs(dependent - head), farthest + 1 if head else 0):
                if counting:
                    starts[width + 1] += 1
                else:
                    row = np.uint64(starts[width])
                    steps[row, 0], steps[row, 1], steps[row, 2], steps[row, 3] = (
                        arc,
                        head,
                        dependent,
                        head + side * width,
                    )
                    starts[width] += 1
        if counting:
            for width in range(length + 1):
                starts[width + 1] += starts[width]
            steps = np.empty((starts[-1], 4), np.uint16)
    return steps


@kernel
def projective_marginals(graph: Graph, weights: Floats) -> Floats:
    """Arc probabilities over projective trees with one root: Eisner's chart, and its gradient."""
    length = len(graph.incoming_offsets) - 2
    weights = local_marginals(graph, weights)
    if length > MAX_CHART or len(weights) >= 2**16:
        return weights
    steps, roots = _chart_steps(graph), graph.outgoing[: graph.outgoing_offsets[1]]
    # `complete[h, e]` sums the half-trees that reach from head `h` to the edge `e`.
    complete, inside = np.zeros((length + 1, length + 1), np.float64), np.zeros(len(weights), np.float64)
    for node in range(length + 1):
        complete[node, node] = 1
    for row in range(len(steps)):
        arc, head, dependent, edge = steps[row, 0], steps[row, 1], steps[row, 2], steps[row, 3]
        if dependent == edge:
            left, right, total = min(head, edge), max(head, edge), 0.0
            for split in range(left, right):
                total += complete[left, np.uint32(split)] * complete[right, np.uint32(split + 1)]
            inside[arc] = total * weights[arc]
        complete[head, edge] += inside[arc] * complete[dependent, edge]
    everything = 0.0
    for arc in roots:
        inside[arc] = weights[arc] * complete[graph.dependents[arc], 1] * complete[graph.dependents[arc], length]
        everything += inside[arc]
    if everything < 1e-250:
        return weights

    outer, outside = np.zeros((length + 1, length + 1), np.float64), np.zeros(len(weights), np.float64)
    for arc in roots:
        top = graph.dependents[arc]
        outside[arc] = 1 / everything
        outer[top, 1] += weights[arc] * complete[top, length] / everything
        outer[top, length] += weights[arc] * complete[top, 1] / everything
    for row in range(len(steps) - 1, -1, -1):
        arc, head, dependent, edge = steps[row, 0], steps[row, 1], steps[row, 2], steps[row, 3]
        outside[arc] += outer[head, edge] * complete[dependent, edge]
        outer[dependent, edge] += outer[head, edge] * inside[arc]
        if dependent == edge:
            left, right, share = min(head, edge), max(head, edge), outside[arc] * weights[arc]
            for split in range(left, right):
                outer[left, np.uint32(split)] += share * complete[right, np.uint32(split + 1)]
                outer[right, np.uint32(split + 1)] += share * complete[left, np.uint32(split)]
    for arc in range(len(weights)):
        inside[arc] *= outside[arc]
    return inside


@kernel
def best_tree(graph: Graph, scores: Floats) -> Ints:
    """Each word's arc in the highest-scoring tree with one root. The graph must contain such a tree."""
    chosen, roots, charge = _best_arborescence(graph, scores.copy()), 0, 1.0
    for arc in chosen:
        roots += graph.heads[arc] == 0
    if roots == 1:
        return chosen
    # With a charge on root arcs that outweighs all else, just one is taken.
    for score in scores:
        charge += 2 * abs(score)
    charged = scores.copy()
    for arc in graph.outgoing[: graph.outgoing_offsets[1]]:
        charged[arc] -= charge
    return _best_arborescence(graph, charged)


@inner_kernel
def _best_arborescence(graph: Graph, adjusted: Floats) -> Ints:
    """The Chu-Liu-Edmonds algorithm. It spends the scores."""
    heads, dependents = graph.heads, graph.dependents
    nodes = len(graph.incoming_offsets) - 1
    # A contracted cycle becomes a new node. `group` is the outermost node that holds each word.
    group = np.empty(nodes, np.int64)
    parent, chosen, visit = np.full(2 * nodes, -1), np.full(2 * nodes, -1), np.full(2 * nodes, -1)
    for node in range(nodes):
        group[node] = node
    count = nodes
    for start in range(1, nodes):
        node = group[start]
        while node != 0 and visit[node] < 0:
            visit[node] = start
            first, last = (
                (graph.incoming_offsets[node], graph.incoming_offsets[node + 1]) if node < nodes else (0, len(heads))
            )
            for arc in range(first, last):
                enters = group[dependents[arc]] == node and group[heads[arc]] != node
                if enters and (chosen[node] < 0 or adjusted[arc] > adjusted[chosen[node]]):
                    chosen[node] = arc
            node = group[heads[chosen[node]]]
            if visit[node] == start:
                while parent[node] < 0:
                    parent[node] = count
                    node = group[heads[chosen[node]]]
                for arc in range(len(heads)):
                    member = group[dependents[arc]]
                    if parent[member] == count and arc != chosen[member]:
                        adjusted[arc] -= adjusted[chosen[member]]
                for word in range(nodes):
                    if parent[group[word]] == count:
                        group[word] = count
                node = count
                count += 1
    # Undo the contractions: the arc that enters a cycle replaces the arcs of the nodes that it passes into.
    for cycle in range(count - 1, nodes - 1, -1):
        node = dependents[chosen[cycle]]
        while parent[node] != cycle:
            node = parent[node]
        chosen[node] = chosen[cycle]
    return chosen[1:nodes]
