"""The features of arcs, as lists of keys.

A word has hashed parts, such as "its tag and the next". A key adds up a part of the head, a part of the dependent,
and either a fact about the span between them or a part of a third word that is likely attached to one of them.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Floats, Ints
from ...runtime.kernels import inner_kernel
from ..chains import NEGLIGIBLE
from ..features import MULTIPLIER, FeatureArrays, hash_items, mix
from ..lanes import LANES, put_slots
from ..weights import Table
from .graph import Graph

SPANS = ("none", "direction", "distance", "rivals", "landmarks")
THIRDS = ("grandparent", "child", "sibling", "inner sibling", "none")
# The first parts of every word: how it marks a head, and two that `mark_heads` fills from its dependents.
RESERVED_PARTS = ("fine", "marks", "kinds")
CLASSES = 32
# Arcs less likely than this are not looked at as context.
_LIKELY = 0.08
_LEVELS = np.array([0.001, 0.003, 0.01, 0.03, 0.07, 0.15, 0.3, 0.5, 0.7, 0.85, 0.93, 0.97, 0.99, 0.997])
_DISTANCES = np.array([0, 1, 2, 3, 4, 5, 6, 6, 7, 7, 7, 8, 8, 8, 8, 8, 9, 9, 9, 9, 9, 9, 9, 9, 10])


class Words(NamedTuple):
    """One sentence, with the root as word 0."""

    parts: Ints  # uint64 [words, parts]
    classes: Ints  # [words]
    before: Ints  # [words + 1, CLASSES]: how many words of each class come before each position.


class Keys(NamedTuple):
    """Arc `a` has the features `offsets[a]:offsets[a + 1]`."""

    slots: Ints  # uint32
    amounts: Floats  # float32
    offsets: Ints


@inner_kernel
def words_of(features: FeatureArrays, classes: Ints, start: int, stop: int) -> Words:
    count = stop - start + 1
    items = np.empty(count - 1, np.int64)
    own = np.empty(count, np.int64)
    before = np.zeros((count + 1, CLASSES), np.int32)
    own[0] = CLASSES - 1
    for word in range(1, count):
        items[word - 1] = start + word - 1
        own[word] = classes[start + word - 1]
        for kind in range(CLASSES):
            before[word + 1, kind] = before[word, kind]
        before[word + 1, own[word]] += 1
    hashed, parts = hash_items(features, items), np.empty((count, len(features.seeds)), np.uint64)
    for part in range(len(features.seeds)):
        parts[0, part] = mix(features.seeds[part] + np.uint64(1))
        for word in range(len(items)):
            parts[word + 1, part] = hashed[part, word]
    return Words(parts, own, before)


@inner_kernel
def _shares(parts: Ints, templates: Ints, field: int) -> Ints:
    """What each word adds to each template's key when it stands in that field: [words, templates], flattened."""
    factor = np.uint64(1)
    for _ in range(field):
        factor *= MULTIPLIER
    shares = np.empty(len(parts) * len(templates) + LANES, np.uint64)
    for word in range(len(parts)):
        for template in range(len(templates)):
            shares[np.uint64(word * len(templates) + template)] = parts[word, templates[template, field]] * factor
    return shares


@inner_kernel
def _kind_offsets(templates: Ints, kinds: int) -> Ints:
    """Where each span or role begins among the templates, which are sorted by it."""
    offsets = np.zeros(kinds + 1, np.int64)
    for template in range(len(templates)):
        for later in range(templates[template, -1] + 1, kinds + 1):
            offsets[later] += 1
    return offsets


@inner_kernel
def arc_keys(words: Words, graph: Graph, templates: Ints, landmarks: Ints, between: bool, shift: np.uint64) -> Keys:
    """First-order features. `templates` is [templates, 3]: the head's part, the dependent's, and one of `SPANS`.

    With `between`, each class of word between the two also gives a feature.
    """
    parts, classes, before = words
    arcs, width = len(graph.heads), len(templates)
    slots = np.empty(arcs * (width + CLASSES * between) + LANES, np.uint32)
    offsets = np.zeros(arcs + 1, np.int64)
    as_head, as_dependent = _shares(parts, templates, 0), _shares(parts, templates, 1)
    span_offsets, spans = _kind_offsets(templates, len(SPANS)), np.zeros(len(SPANS), np.int64)
    present = np.empty(CLASSES, np.int64)
    size = 0
    for arc in range(arcs):
        head, dependent = np.uint32(graph.heads[arc]), np.uint32(graph.dependents[arc])
        left, right = np.uint32(min(head, dependent) + 1), max(head, dependent)
        side = 2 if head == 0 else int(head < dependent)
        upper, lower = np.uint32(classes[head]), np.uint32(classes[dependent])
        rivals = min(before[right, upper] - before[left, upper], 2)
        rivals = rivals * 3 + min(before[right, lower] - before[left, lower], 2)
        passed = 0
        for kind in landmarks:
            passed = passed * 3 + min(before[right, np.uint32(kind)] - before[left, np.uint32(kind)], 2)
        distance = _DISTANCES[min(int(right - left) + 1, len(_DISTANCES) - 1)]
        spans[1], spans[2], spans[3], spans[4] = side, distance * 3 + side, rivals * 3 + side, passed * 3 + side
        for span in range(len(SPANS)):
            salt = mix(np.uint64((spans[span] * 8 + span) * 2 + between + 1))
            for template in range(span_offsets[span], span_offsets[span + 1], LANES):
                above, below = head * width + template, dependent * width + template
                put_slots(slots, size + template, as_head, above, as_dependent, below, salt, shift)
        size += width
        if between and left < right:
            pair, count = ((upper * CLASSES + lower) * 3 + side) * CLASSES + 2**20, np.uint64(0)
            for kind in range(CLASSES):
                present[count] = kind
                count += np.uint64(before[right, kind] > before[left, kind])
            for found in range(count):
                slots[size] = mix(np.uint64(pair + present[found])) >> shift
                size += 1
        offsets[arc + 1] = size
    return Keys(slots, np.empty(0, np.float32), offsets)


@inner_kernel
def context_keys(words: Words, graph: Graph, belief: Floats, templates: Ints, shift: np.uint64) -> Keys:
    """Second-order features, each counted by the `belief` in its other arc, as in mean-field inference.

    `templates` is [templates, 4]: parts of the head, the dependent and the third word, and one of `THIRDS`.
    """
    parts = words.parts
    heads, dependents, incoming_offsets, outgoing, outgoing_offsets = graph
    # Third words of one arc: which word, in what role, and how likely.
    thirds, roles = np.empty(4 * len(parts) + 2, np.int64), np.empty(4 * len(parts) + 2, np.int64)
    beliefs = np.empty(4 * len(parts) + 2, np.float64)
    likely, likely_offsets = np.empty(len(heads), np.int64), np.zeros(len(parts) + 1, np.int64)
    width, role_offsets = len(templates), _kind_offsets(templates, len(THIRDS))
    as_head, as_dependent = _shares(parts, templates, 0), _shares(parts, templates, 1)
    as_third, as_arc = _shares(parts, templates, 2), np.empty(width + LANES, np.uint64)
    for node in range(len(parts)):
        size = likely_offsets[node]
        for entry in range(outgoing_offsets[node], outgoing_offsets[node + 1]):
            if belief[outgoing[entry]] > _LIKELY:
                likely[size] = outgoing[entry]
                size += 1
        likely_offsets[node + 1] = size
    room = 0
    for arc in range(len(heads)):
        head, dependent = heads[arc], dependents[arc]
        room += incoming_offsets[head + 1] - incoming_offsets[head] + 1
        room += (
            likely_offsets[head + 1] - likely_offsets[head] + likely_offsets[dependent + 1] - likely_offsets[dependent]
        )
    slots, amounts = np.empty(room * width + LANES, np.uint32), np.empty(room * width + LANES, np.float32)
    offsets = np.zeros(len(heads) + 1, np.int64)

    size = 0
    for arc in range(len(heads)):
        head, dependent, count = heads[arc], dependents[arc], 0
        for other in range(incoming_offsets[head], incoming_offsets[head + 1]):
            if belief[other] > _LIKELY and heads[other] != dependent:
                thirds[count], roles[count], beliefs[count] = heads[other], 0, belief[other]
                count += 1
        for entry in range(likely_offsets[dependent], likely_offsets[dependent + 1]):
            if dependents[likely[entry]] != head:
                thirds[count], roles[count], beliefs[count] = dependents[likely[entry]], 1, belief[likely[entry]]
                count += 1
        # Siblings are visited from the far side inward, so the first one between is the nearest to the dependent.
        unmatched = 1.0
        for step in range(likely_offsets[head + 1] - likely_offsets[head]):
            other = likely[likely_offsets[head] + step if dependent < head else likely_offsets[head + 1] - 1 - step]
            sibling = dependents[other]
            if sibling != dependent:
                thirds[count], roles[count], beliefs[count] = sibling, 2, belief[other]
                count += 1
                if (sibling - head) * (dependent - sibling) > 0 and unmatched * belief[other] > _LIKELY:
                    thirds[count], roles[count], beliefs[count] = sibling, 3, unmatched * belief[other]
                    unmatched -= beliefs[count]
                    count += 1
        thirds[count], roles[count], beliefs[count] = 0, 4, 1.0
        count += 1
        if unmatched > _LIKELY:
            thirds[count], roles[count], beliefs[count] = 0, 3, unmatched
            count += 1

        above, below = np.uint64(head * width), np.uint64(dependent * width)
        for column in range(np.uint64(width)):
            as_arc[column] = as_head[above + column] + as_dependent[below + column]
        for found in range(count):
            third, role, amount = thirds[found], np.uint32(roles[found]), np.float32(beliefs[found])
            order = (head < dependent) * 4 + (third < head) * 2 + (third < dependent)
            salt, first, stop = mix(np.uint64(order * 8 + role + 2**24)), role_offsets[role], role_offsets[role + 1]
            for template in range(first, stop, LANES):
                place = size + template - first
                put_slots(slots, place, as_arc, template, as_third, third * width + template, salt, shift)
                for lane in range(LANES):
                    amounts[np.uint64(place) + np.uint64(lane)] = amount
            size += stop - first
        offsets[arc + 1] = size
    return Keys(slots, amounts, offsets)


@inner_kernel
def mark_heads(words: Words, graph: Graph, belief: Floats, minor: Ints) -> None:
    """Fill the parts `marks` and `kinds` from each word's likely minor dependents: their words, and their classes."""
    parts, classes = words.parts, words.classes
    for head in range(len(parts)):
        marks, kinds = np.uint64(1), 0
        for entry in range(graph.outgoing_offsets[head], graph.outgoing_offsets[head + 1]):
            dependent = graph.dependents[graph.outgoing[entry]]
            if belief[graph.outgoing[entry]] > 0.5 and minor[classes[dependent]]:
                kinds |= 1 << classes[dependent]
                if minor[classes[dependent]] > 1:
                    marks += parts[dependent, 0]
        parts[head, 1] = mix(marks + np.uint64(classes[head]))
        parts[head, 2] = mix(np.uint64(kinds * CLASSES + classes[head] + 1))


@inner_kernel
def crossing_keys(words: Words, graph: Graph, belief: Floats, local: Floats, shift: np.uint64) -> Keys:
    """Features for leaving the projective tree: an arc's probability in and out of it, and what the arc crosses."""
    heads, dependents = graph.heads, graph.dependents
    per_arc = 5
    slots, amounts = np.empty(per_arc * len(heads), np.uint32), np.empty(per_arc * len(heads), np.float32)
    offsets = np.zeros(len(heads) + 1, np.int64)
    # The ends of the likely arcs.
    starts, ends, chances = np.empty(len(heads), np.int64), np.empty(len(heads), np.int64), np.empty(len(heads))
    count = 0
    for arc in range(len(heads)):
        starts[count], ends[count] = min(heads[arc], dependents[arc]), max(heads[arc], dependents[arc])
        chances[count] = belief[arc]
        count += belief[arc] > _LIKELY
    keys = np.empty(per_arc, np.int64)
    for arc in range(len(heads)):
        head, dependent = heads[arc], dependents[arc]
        left, right = min(head, dependent), max(head, dependent)
        crossed = 0.0
        for other in range(count if right > left + 1 else 0):
            start, end = starts[other], ends[other]
            enters = (start < left) & (left < end) & (end < right)
            leaves = (left < start) & (start < right) & (right < end)
            crossed += chances[other] * (enters | leaves)
        own = words.classes[dependent] * 2 + (head < dependent)
        inside = outside = 0
        for level in range(len(_LEVELS)):
            inside += belief[arc] > _LEVELS[level]
            outside += local[arc] > _LEVELS[level]
        keys[0], keys[1], keys[2] = inside, outside, outside * 4 + int(min(crossed, 3))
        keys[3], keys[4] = own, own * CLASSES + words.classes[head]
        for number in range(per_arc):
            slots[arc * per_arc + number] = mix(np.uint64(keys[number] * 8 + number + 2**28)) >> shift
            amounts[arc * per_arc + number] = 1.0 if number < 2 else min(crossed, 1.0)
        offsets[arc + 1] = (arc + 1) * per_arc
    return Keys(slots, amounts, offsets)


@inner_kernel
def add_scores(keys: Keys, table: Table, base: Floats) -> Floats:
    """`base` plus each arc's weights. Empty `amounts` stand for all ones."""
    slots, amounts, offsets = keys
    values, scores = table.values, np.empty(len(base), np.float64)
    for arc in range(len(base)):
        score = np.float32(0)
        for feature in range(np.uint64(offsets[arc]), np.uint64(offsets[arc + 1])):
            score += values[slots[feature]] * amounts[feature] if len(amounts) else values[slots[feature]]
        scores[arc] = base[arc] + score
    return scores


@inner_kernel
def update(keys: Keys, table: Table, gradients: Floats, rate: float) -> None:
    """An AdaGrad step on the features of each arc whose gradient matters."""
    slots, amounts, offsets = keys
    values, squares = table.values, table.squares
    for arc in range(len(gradients)):
        if abs(gradients[arc]) > NEGLIGIBLE:
            for feature in range(np.uint64(offsets[arc]), np.uint64(offsets[arc + 1])):
                gradient = np.float32(gradients[arc] * amounts[feature] if len(amounts) else gradients[arc])
                squares[slots[feature]] += gradient * gradient
                values[slots[feature]] += np.float32(rate) * gradient / np.sqrt(squares[slots[feature]])
