import random

import pytest

from annoport import Corpus, align
from annoport.pairing import pair


@pytest.fixture(scope="session")
def toy():
    """Source lines, target lines and true links of two invented languages that differ in the order of some words."""
    rng = random.Random(0)
    spell = lambda letters: "".join(rng.choices(letters, k=rng.randint(4, 8)))  # noqa: E731
    dictionary = [(spell("abdefgil"), spell("mnoprstu")) for _ in range(150)]
    sources, targets, links = [], [], []
    for _ in range(300):
        entries = [*dict.fromkeys(rng.choices(dictionary, [1 / (5 + n) for n in range(150)], k=rng.randint(4, 12)))]
        order = list(range(len(entries)))
        at = rng.randrange(len(order))
        order[at : at + 2] = reversed(order[at : at + 2])
        sources.append(" ".join([*(source for source, _ in entries), "."]))
        targets.append(" ".join([*(entries[i][1] for i in order), "."]))
        links.append({(i, j) for j, i in enumerate([*order, len(order)])})
    return sources, targets, links


@pytest.fixture(scope="session")
def text(toy):
    return pair(*(Corpus.of_words(map(str.split, lines)) for lines in toy[:2]))


@pytest.fixture(scope="session")
def aligned(toy):
    return align(toy[0], toy[1])


@pytest.fixture(scope="session")
def f1():
    def measure(found, gold):
        right = sum(len(set(ours) & theirs) for ours, theirs in zip(found, gold, strict=True))
        return 2 * right / (sum(map(len, found)) + sum(map(len, gold)))

    return measure


@pytest.fixture
def files(toy, tmp_path):
    for name, lines in ("a.txt", toy[0]), ("b.txt", toy[1]):
        (tmp_path / name).write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return tmp_path
