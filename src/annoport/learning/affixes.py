"""Affixes learned without labels: an ending is real if many stems take it and some other ending too."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

_LONGEST = 5
_SHORTEST_STEM = 3
_MOST = 80


def induce_suffixes(vocabulary: Collection[str]) -> list[str]:
    """The productive endings of these words. Reverse the words to get prefixes."""
    endings_of = defaultdict(list)
    for word in vocabulary:
        if word.isalpha() or not word.isascii():
            for length in range(min(_LONGEST, len(word) - _SHORTEST_STEM) + 1):
                endings_of[word[: len(word) - length]].append(word[len(word) - length :])
    stems: Counter[str] = Counter()
    for stem, endings in endings_of.items():
        # A stem branches where its endings begin differently. Short stems branch by chance, so they count less.
        if len(endings) > 1 and len({ending[:1] for ending in endings}) > 1:
            for ending in endings:
                stems[ending] += min(len(stem) - 2, 4)
    del stems[""]
    least = max(15, len(vocabulary) // 300)
    return sorted(
        ending for ending, count in sorted(stems.items(), key=lambda e: (-e[1], e[0]))[:_MOST] if count >= least
    )


def longest_suffix(word: str, suffixes: Collection[str] | Sequence[str]) -> str:
    for length in range(min(_LONGEST, len(word) - _SHORTEST_STEM), 0, -1):
        if word[-length:] in suffixes:
            return word[-length:]
    return ""
