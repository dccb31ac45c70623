"""Checking that a restored model holds what its classes declare, so that no `from_state` need test plain types."""

import inspect
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import chain
from operator import itemgetter
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import numpy as np

LARGEST = 1e12  # Far above any weight or count, and small enough to be multiplied in 32 bits.
_STORED = {str, int, float, bool, NoneType, list, dict, np.ndarray}  # All else was built by our own code.
_STANDS_FOR: dict[type, set[type]] = {int: {float}, list: {tuple}}
_PACKAGE = __name__.partition(".")[0]


def check_declared_types(model: object) -> None:
    """Raise ValueError if a value, at any depth, is not of the type of the parameter that it was given as."""
    _check([model], Any, "the model")


def _check(values: Sequence[Any], hint: Any, name: str) -> None:
    """All values of a field are taken at once, so that a long list costs no call for each item."""
    kinds = set(map(type, values))
    options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    for kind in kinds:
        own = values if len(kinds) == 1 else [value for value in values if type(value) is kind]
        if kind.__module__.startswith(_PACKAGE):
            _check_fields(own, kind)
            continue
        fitting = [option for option in options if _fits(kind, option)]
        if fitting:
            _check_contents(own, fitting[0], name)
        elif kind in _STORED:
            raise ValueError(f"{name} has the wrong type")


def _fits(kind: type, hint: Any) -> bool:
    declared = get_origin(hint) or hint
    if declared is Any or not isinstance(declared, type):
        return True
    if declared in (Sequence, Collection):
        return kind in (list, tuple)
    return declared in kind.__mro__ or declared in _STANDS_FOR.get(kind, ()) or (kind, declared) == (dict, Mapping)


def _check_contents(values: Sequence[Any], hint: Any, name: str) -> None:
    declared, parts = get_origin(hint) or hint, get_args(hint)
    if declared in (int, float):
        most = LARGEST if declared is float else 2**63 - 1
        if not all(abs(number) <= most for number in set(values)):  # NaN fails too.
            raise ValueError(f"{name} is out of range")
    elif declared in (dict, Mapping) and parts:
        _check(list(chain.from_iterable(values)), parts[0], name)
        _check(list(chain.from_iterable(map(dict.values, values))), parts[1], name)
    elif declared is tuple and parts and parts[-1] is not ...:
        if set(map(len, values)) != {len(parts)}:
            raise ValueError(f"{name} has the wrong length")
        for number, part in enumerate(parts):
            _check(list(map(itemgetter(number), values)), part, name)
    elif declared in (list, tuple, frozenset, Sequence, Collection) and parts:
        _check(values[0] if len(values) == 1 else list(chain.from_iterable(values)), parts[0], name)


def _check_fields(objects: Sequence[Any], kind: type) -> None:
    for number, (name, hint) in enumerate(_parameters(kind).items()):
        if issubclass(kind, tuple):
            values = list(map(itemgetter(number), objects))
        else:
            values = [fields[name] for one in objects if name in (fields := getattr(one, "__dict__", {}))]
        _check(values, hint, f"{kind.__name__}.{name}")


@cache
def _parameters(kind: type) -> dict[str, Any]:
    parameters = inspect.signature(kind).parameters
    return {name: Any if own.annotation is own.empty else own.annotation for name, own in parameters.items()}
