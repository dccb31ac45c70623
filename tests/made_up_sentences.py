"""Parallel sentences in two made-up languages that share no spelling."""

import numpy as np

_WORDS = 1500


def sentences(count, seed=0):
    random = np.random.default_rng(seed)
    lexicons = [
        ["".join(own.choice(list(letters), own.integers(2, 9))) for _ in range(_WORDS)]
        for letters, own in (
            ("aeioubdklmnprst", np.random.default_rng(1)),
            ("აეიოუბგდვზკლმნრ", np.random.default_rng(2)),
        )
    ]
    weights = 1 / np.arange(3, _WORDS + 3)
    meanings = [random.choice(_WORDS, random.integers(5, 25), p=weights / weights.sum()) for _ in range(count)]
    source = [" ".join(lexicons[0][word] for word in words).capitalize() + "." for words in meanings]
    return source, [" ".join(lexicons[1][word] for word in random.permutation(words)[1:]) + "." for words in meanings]
