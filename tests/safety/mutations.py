"""Ways to damage a model's state. The file that is written from it still has a valid checksum."""

import json

import numpy as np
import safetensors

from annoport.formats.model_file import read_model

_FEW = 12  # Of a longer list or table, only the first and last entries are damaged.
_ANY_VALUE = {"null": None, "text": "x", "number": 3, "list": [], "table": {}, "array": np.arange(3)}


def stored_state(path):
    """The kind, version and state of a model file."""
    with safetensors.safe_open(path, "numpy") as file:
        header = json.loads(file.metadata()["annoport"])
    return header["kind"], header["version"], read_model(path, header["kind"], header["version"], dict)


def mutations(state, place=()):
    """Each place in the state, with the name of a change and a function from the value there to the new one."""
    if place:
        for name, change in _changes(state).items():
            yield place, name, change
    if isinstance(state, dict | list):
        keys = list(state) if isinstance(state, dict) else list(range(len(state)))
        for key in keys if len(keys) <= _FEW else (keys[0], keys[-1]):
            yield from mutations(state[key], (*place, key))


def changed(state, place, change):
    if not place:
        return change(state)
    copy = state.copy()
    copy[place[0]] = changed(state[place[0]], place[1:], change)
    return copy


def _changes(value):
    others = {f"as {name}": _to(new) for name, new in _ANY_VALUE.items() if type(new) is not type(value)}
    if isinstance(value, np.ndarray):
        return others | _array_changes(value)
    if isinstance(value, bool):
        return others | {"flipped": lambda flag: not flag}
    if isinstance(value, int | float):
        numbers = 0, -1, value + 1, value + 0.5, 70_000, 2**31, -(2**31), 9e11, 10**30, float("nan")
        return others | {f"= {number}": _to(number) for number in numbers if number != value}
    if isinstance(value, str):
        return others | {f"= {text!r}": _to(text) for text in ("", "_", "a\tb", "x@y", f"{value}@{10**20}", "head")}
    if isinstance(value, list) and value:
        return others | {
            "emptied": _to([]),
            "without its first": lambda items: items[1:],
            "without its last": lambda items: items[:-1],
            "only its first": lambda items: items[:1],
            "doubled": lambda items: items * 2,
            "reversed": lambda items: items[::-1],
        }
    if isinstance(value, dict) and value:
        return others | {
            "emptied": _to({}),
            "without its first": lambda table: dict(list(table.items())[1:]),
            "without its last": lambda table: dict(list(table.items())[:-1]),
            "with another": lambda table: table | {"x": next(iter(table.values()))},
        }
    return others


def _array_changes(array):
    changes = {
        "emptied": lambda old: old[:0],
        "truncated": lambda old: old[:-1],
        "halved": lambda old: old[: len(old) // 2],
        "doubled": lambda old: np.concatenate([old, old]),
        "reversed": lambda old: old[::-1],
        "rolled": lambda old: np.roll(old, 1),
        "shuffled inside": _shuffled,
        "with another axis": lambda old: old[..., None],
        "zeroed": np.zeros_like,
    }
    if array.ndim > 1:
        changes |= {"flattened": np.ravel, "narrowed": lambda old: old[..., :-1], "no width": lambda old: old[..., :0]}
    for dtype in {"int64", "uint8", "float32", "float16", "bool"} - {array.dtype.name}:
        changes[f"as {dtype}"] = lambda old, dtype=dtype: old.astype(dtype)
    if array.dtype.kind == "f":
        numbers = np.nan, np.inf, np.finfo(array.dtype).max, 9e11, -9e11, -1
    elif array.dtype.kind == "b":
        numbers = (True,)
    else:
        limits, largest = np.iinfo(array.dtype), int(array.max(initial=0))
        numbers = sorted({limits.min, limits.max, max(-1, limits.min), min(largest + 1, limits.max), largest})
    for number in numbers if array.size else ():
        for name, where in {"all": slice(None), "one": array.size // 2, "last": -1}.items():
            changes[f"{name} = {number}"] = lambda old, where=where, number=number: _with(old, where, number)
    return dict(sorted(changes.items()))


def _to(new):
    return lambda _: new


def _with(array, where, number):
    copy = array.copy()
    copy.reshape(-1)[where] = number
    return copy


def _shuffled(array):
    copy = array.copy()
    np.random.default_rng(0).shuffle(copy[1:-1])
    return copy
