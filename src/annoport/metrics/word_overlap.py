"""The translation metrics that sacreBLEU lacks. Each counts a sentence's words against those of its references."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise

from .scores import ratio

Words = Sequence[str]
Counts = Sequence[float]

NIST_ORDER = 5
# A translation two thirds as long as its references loses half its score.
_NIST_BREVITY = math.log(0.5) / math.log(1.5) ** 2


def word_errors(words: Words, references: Sequence[Words]) -> Counts:
    """The edits that give the nearest reference, and its length."""
    from rapidfuzz.distance import Levenshtein

    return _nearest([(Levenshtein.distance(words, reference), len(reference)) for reference in references])


def position_independent_errors(words: Words, references: Sequence[Words]) -> Counts:
    """As `word_errors`, when words may move for free (Tillmann et al. 1997)."""
    bag = Counter(words)
    return _nearest([(max(len(words), len(own)) - (bag & Counter(own)).total(), len(own)) for own in references])


def _nearest(errors_and_lengths: list[tuple[int, int]]) -> Counts:
    return min(errors_and_lengths, key=lambda counts: (counts[0], -counts[1]))


def error_rate(counts: Counts) -> float:
    return 100 * ratio(counts[0], counts[1])


class Nist:
    """Doddington (2002): matching n-grams, weighted by the information that they carry in the references."""

    def __init__(self, references: Sequence[Sequence[Words]]) -> None:
        self._seen = Counter[tuple[str, ...]]()
        for reference in (reference for own in references for reference in own):
            self._seen.update(_ngrams(reference))
            self._seen[()] += len(reference)

    def counts(self, words: Words, references: Sequence[Words]) -> Counts:
        """The matched information and the number of n-grams for each order, and the references' mean length."""
        allowed = Counter[tuple[str, ...]]()
        for reference in references:
            allowed |= _ngrams(reference)
        information = [0.0] * NIST_ORDER
        for ngram, count in (_ngrams(words) & allowed).items():
            information[len(ngram) - 1] += count * math.log2(self._seen[ngram[:-1]] / self._seen[ngram])
        proposed = [max(len(words) - order, 0) for order in range(NIST_ORDER)]
        return [*information, *proposed, sum(map(len, references)) / len(references)]

    @staticmethod
    def score(counts: Counts) -> float:
        relative_length = min(ratio(counts[NIST_ORDER], counts[-1]), 1)
        brevity = math.exp(_NIST_BREVITY * math.log(relative_length) ** 2) if relative_length > 0 else 0
        return brevity * sum(map(ratio, counts[:NIST_ORDER], counts[NIST_ORDER:]))


def _ngrams(words: Words) -> Counter[tuple[str, ...]]:
    return Counter(
        ngram
        for order in range(1, NIST_ORDER + 1)
        for ngram in zip(*(words[start:] for start in range(order)), strict=False)
    )


def meteor_counts(words: Words, references: Sequence[Words], stages: Sequence[Callable[[str], str]]) -> Counts:
    """The matches, their chunks and the two lengths, for the best reference. Words match if a stage maps them alike."""

    def counts(reference: Words) -> Counts:
        links: dict[int, int] = {}
        for stage in stages:
            _link_runs(list(map(stage, words)), list(map(stage, reference)), links)
        joins = sum(second == (i + 1, j + 1) for (i, j), second in pairwise(sorted(links.items())))
        return len(links), len(links) - joins, len(words), len(reference)

    return max(map(counts, references), key=meteor)


def meteor(counts: Counts) -> float:
    """Banerjee and Lavie (2005): a mean that weighs recall nine times as much as precision, less a cost for chunks."""
    matches, chunks, length, reference_length = counts
    return 100 * ratio(10 * matches, length + 9 * reference_length) * (1 - 0.5 * ratio(chunks, matches) ** 3)


def _link_runs(first: Words, second: Words, links: dict[int, int]) -> None:
    """Link all equal words that are still free. Words in long shared runs go first, which keeps the chunks few."""
    places = defaultdict(list)
    for j, word in enumerate(second):
        places[word].append(j)
    run_of: dict[tuple[int, int], list[tuple[int, int]]] = {}
    runs = []
    for i, word in enumerate(first):
        for j in places[word]:
            run_of[i, j] = run = run_of.get((i - 1, j - 1), [])
            if not run:
                runs.append(run)
            run.append((i, j))
    taken = set(links.values())
    for run in sorted(runs, key=lambda run: (-len(run), abs(run[0][0] - run[0][1]))):
        for i, j in run:
            if i not in links and j not in taken:
                links[i] = j
                taken.add(j)
