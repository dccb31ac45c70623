"""The kernels that hash features, against plain integer arithmetic."""

import numpy as np
import pytest

from annoport.learning.features import MULTIPLIER, UNSEEN, Items, LazyAtoms, hash_items, hash_strings
from annoport.learning.lanes import LANES, add_scaled, put_slots
from annoport.runtime.kernels import kernel

TEMPLATES = ["", "word", "word@-1 tag", "tag@2 tag@-3 word@head", "tag word"]


def mixed(value):
    value = value * int(MULTIPLIER) % 2**64
    return (value ^ value >> 32) * int(MULTIPLIER) % 2**64


def plain_key(items, template, item, hidden):
    key, sequence = int(hash_strings([template])[0]), np.searchsorted(items.offsets, item, "right")
    for atom, _, position in (term.partition("@") for term in template.split()):
        other = items.positions["head"][item] if position == "head" else item + int(position or 0)
        exists = other >= 0 if position == "head" else items.offsets[sequence - 1] <= other < items.offsets[sequence]
        value = 0 if not exists else UNSEEN if atom == "word" and hidden[other] else int(items.atoms[atom][other])
        key = key * int(MULTIPLIER) + value
    return mixed(key)


@pytest.mark.parametrize("seed", range(5))
def test_hashes_follow_positions_and_disguises_whatever_was_gathered_before(seed):
    random = np.random.default_rng(seed)
    offsets = np.cumsum([0, 1, *random.integers(0, 7, 8)])
    size = offsets[-1]
    atoms = {name: random.integers(2, 2**32, size) for name in ("word", "tag")}
    hidden = random.random(size) < 0.4
    items = Items(offsets, atoms, {"head": random.integers(-1, size, size)}, ["word"], hidden.astype(np.float32))
    chosen = random.permutation(size)
    for templates, disguising in (TEMPLATES[:2], None), (TEMPLATES, random), (TEMPLATES[:0:-2], None):
        now_hidden = hidden & (disguising is not None)
        expected = [[plain_key(items, template, item, now_hidden) for item in chosen] for template in templates]
        assert hash_items(items.arrays(templates, disguising), chosen).tolist() == expected


def test_extending_items_replaces_atoms_and_computes_no_lazy_one():
    items = Items(np.array([0, 2]), LazyAtoms({"never": pytest.fail, "tag": pytest.fail}))
    extended = items.extended({"tag": np.array([3, 4])})
    assert "never" in extended.atoms
    assert extended.arrays(["tag"]).atoms.tolist() == [[3, 4, 0]]


@kernel
def use_lanes(sums, values, scale, slots, left, right):
    add_scaled(sums, 1, values, 2, scale)
    put_slots(slots, 1, left, 2, right, 1, MULTIPLIER, np.uint64(41))


@pytest.mark.parametrize("dtype", [np.int8, np.float32])
def test_lanes_give_exactly_what_numpy_gives(dtype):
    random, size, scale = np.random.default_rng(0), LANES + 2, np.float32(0.0371)
    sums, values = random.random(size, np.float32), random.integers(-127, 128, size).astype(dtype)
    slots, (left, right) = np.zeros(size, np.uint32), random.integers(2**64, size=(2, size), dtype=np.uint64)
    expected = sums + np.pad(values[2:] * scale, 1)
    use_lanes(sums, values, scale, slots, left, right)
    assert sums.tolist() == expected.tolist()
    assert slots.tolist() == [0, *((left[2:] + right[1:-1] + MULTIPLIER) >> np.uint64(41)), 0]
