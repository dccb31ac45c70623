"""ARPA language models: for each order, lines of `log10 probability, words, log10 backoff`."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..runtime import InputError, PathLike, read_lines
from ..runtime.arrays import Floats, Ints
from ..runtime.errors import excerpt
from ..runtime.files import display_name
from .phrase_table import escape, unescape

MARKERS = ("<unk>", "<s>", "</s>")
MAX_ORDER = 12
_DECLARATION = re.compile(r"ngram\s+(\d{1,9})\s*=\s*(\d{1,12})")
_FIELDS = re.compile(r"[^ \t]+")  # Other tools keep a no-break space inside a word.
_NEVER = -99.0


class Order(NamedTuple):
    words: Ints  # [n-grams, n]
    probabilities: Floats
    backoffs: Floats


class Ngrams(NamedTuple):
    vocabulary: Sequence[str]  # The first three stand for `MARKERS`, however they are spelled here.
    orders: list[Order]
    name: str = "the language model"


def read(path: PathLike, encoding: str = "utf-8") -> Ngrams:
    name = display_name(path)
    lines = ((number, line.strip(" \t")) for number, line in enumerate(read_lines(path, encoding), 1) if line.strip())
    if not any(line == "\\data\\" for _, line in lines):
        raise InputError(name, "has no \\data\\ line, so it is no ARPA file")
    index = {marker: code for code, marker in enumerate(MARKERS)}
    declared: list[int] = []
    sections: list[tuple[list[int], list[float]]] = []
    for number, line in lines:
        if line == "\\end\\":
            break
        if line == f"\\{len(sections) + 1}-grams:":
            sections.append(([], []))
        elif sections:
            order, fields = len(sections), _FIELDS.findall(line)
            sections[-1][1].extend(_numbers(fields, order, name, number))
            sections[-1][0].extend(index.setdefault(word, len(index)) for word in fields[1 : order + 1])
        elif (match := _DECLARATION.fullmatch(line)) and int(match[1]) == len(declared) + 1:
            declared.append(int(match[2]))
        else:
            raise InputError(name, f"expected 'ngram {len(declared) + 1}=COUNT', but found {excerpt(line)}", number)
    else:
        raise InputError(name, "has no \\end\\ line; it may have been cut short")
    found = [len(numbers) // 2 for _, numbers in sections]
    if found != declared or not any(found[:1]):
        raise InputError(name, f"declares {declared} n-grams of each order, but holds {found}")
    if len(found) > MAX_ORDER:
        raise InputError(name, f"has order {len(found)}; the most is {MAX_ORDER}")
    orders = [
        Order(np.array(words, np.int32).reshape(-1, order), *np.array(numbers, np.float32).reshape(-1, 2).T)
        for order, (words, numbers) in enumerate(sections, 1)
    ]
    return Ngrams(list(map(unescape, index)), orders, name)


def _numbers(fields: list[str], order: int, name: str, line: int) -> tuple[float, float]:
    try:
        probability, backoff = float(fields[0]), float(fields[-1]) if len(fields) == order + 2 else 0.0
    except ValueError:
        probability = backoff = math.nan
    if not (order < len(fields) <= order + 2 and probability <= 0 and backoff < -_NEVER):
        problem = f"expected a log probability, {order} word(s) and perhaps a backoff"
        raise InputError(name, f"{problem}, but found {excerpt(' '.join(fields))}", line)
    return max(probability, _NEVER), max(backoff, _NEVER)


def render(model: Ngrams) -> Iterator[str]:
    spelled = np.array([*MARKERS, *map(escape, model.vocabulary[len(MARKERS) :])], object)
    yield "\\data\\\n"
    for size, order in enumerate(model.orders, 1):
        yield f"ngram {size}={len(order.words)}\n"
    for size, order in enumerate(model.orders, 1):
        yield f"\n\\{size}-grams:\n"
        layout = "{:.7g}\t{}\n" if size == len(model.orders) else "{:.7g}\t{}\t{:.7g}\n"
        ngrams = map(" ".join, spelled[order.words].tolist())
        yield "".join(map(layout.format, order.probabilities.tolist(), ngrams, order.backoffs.tolist()))
    yield "\n\\end\\\n"
