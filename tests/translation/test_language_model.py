import math
from collections import Counter, defaultdict

import numpy as np
import pytest

from annoport import InputError
from annoport.formats import arpa
from annoport.runtime import write_text
from annoport.runtime.arrays import offsets_of
from annoport.translation.exchange import from_ngrams, to_ngrams
from annoport.translation.kneser_ney import estimate_language_model
from annoport.translation.text import END, START, Sentences, Vocabulary

SIZE = 60


def sentences(lists):
    return Sentences(np.array([word for own in lists for word in own], np.int32), offsets_of(list(map(len, lists))))


def random_text(count, seed):
    random = np.random.default_rng(seed)
    return [(3 + np.minimum(random.zipf(1.5, random.integers(9)), SIZE - 9)).tolist() for _ in range(count)]


def plain_kneser_ney(text, order):
    """Chen and Goodman's definition, as a function of a context and a word."""
    raw, before = Counter(), defaultdict(set)
    for words in ([START, *own, END] for own in text):
        raw.update(tuple(words[i:j]) for i in range(len(words)) for j in range(i + 1, min(i + order, len(words)) + 1))
    for ngram in raw:
        before[ngram[1:]].add(ngram[0])
    counts = {g: raw[g] if len(g) == order or g[0] == START else len(before[g]) for g in raw if g != (START,)}
    following, discount = defaultdict(dict), {}
    for ngram, count in counts.items():
        following[ngram[:-1]][ngram[-1]] = count
    for length in range(order):
        n = Counter(count for ngram, count in counts.items() if len(ngram) == length + 1)
        found = [
            k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k] if n[1] * n[2] * n[3] else 0 for k in (1, 2, 3)
        ]
        discount[length] = [0, *found] if all(0 < d < k for k, d in enumerate(found, 1)) else [0, 0.5, 1, 1.5]

    def probability(context, word):
        lower = probability(context[1:], word) if context else 1 / (len(following[()]) + 1)
        seen, taken = following.get(context), discount[len(context)]
        if not seen:
            return lower
        count, spare = seen.get(word, 0), sum(taken[min(own, 3)] for own in seen.values())
        return (count - taken[min(count, 3)] + spare * lower) / sum(seen.values())

    return probability


@pytest.mark.parametrize(("count", "order"), [(1, 5), (8, 2), (400, 3), (400, 5)])
def test_scores_are_those_of_the_definition(count, order):
    text, new = random_text(count, 0), [*random_text(30, 1), [0, SIZE - 1, 4]]
    probability = plain_kneser_ney(text, order)
    expected = [
        sum(math.log(probability(tuple(words[max(i - order + 1, 0) : i]), words[i])) for i in range(1, len(words)))
        for words in ([START, *own, END] for own in new)
    ]
    scores = estimate_language_model(sentences(text), SIZE, order).score(sentences(new))
    np.testing.assert_allclose(scores, expected, atol=1e-4)


def test_a_model_survives_an_arpa_file_whatever_its_words(tmp_path):
    vocabulary = Vocabulary.of(["x", "<s>", "a|b", "&amp;", "<unk>", *map(str, range(SIZE - 8))])
    model, new = estimate_language_model(sentences(random_text(200, 0)), SIZE, 4), sentences(random_text(30, 1))
    write_text(tmp_path / "lm.gz", arpa.render(to_ngrams(model, vocabulary)))
    np.testing.assert_allclose(
        from_ngrams(arpa.read(tmp_path / "lm.gz"), vocabulary).score(new), model.score(new), atol=1e-4
    )


PRUNED = """\\data\\
ngram 1=4
ngram 2=1
ngram 3=1

\\1-grams:
-99 <s> -0.5
-1 </s>
-0.3 a -0.2
-0.6 b -0.1

\\2-grams:
-0.1 <s> a -0.4

\\3-grams:
-0.05 <s> a b

\\end\\
"""


def test_a_pruned_model_backs_off_past_what_it_lacks(tmp_path):
    (path := tmp_path / "lm").write_text(PRUNED)
    vocabulary = Vocabulary.of("abc")
    scores = from_ngrams(arpa.read(path), vocabulary).score(sentences([[3, 4], [3, 3], [5]])) / math.log(10)
    np.testing.assert_allclose(
        scores, [-0.1 - 0.05 - 0.1 - 1, -0.1 - 0.4 - 0.2 - 0.3 - 0.2 - 1, -0.5 - 7 - 1], atol=1e-5
    )
    path.write_text(PRUNED.replace("<s> a b", "b a b"))
    with pytest.raises(InputError, match="'b a b' but not the n-gram that it extends"):
        from_ngrams(arpa.read(path), vocabulary)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "", "no ARPA file"),
        ("\\end\\", "", "cut short"),
        ("ngram 2=1", "ngram 2=2", r"declares \[4, 2, 1\]"),
        ("ngram 2=1", "ngram two", "line 3: expected 'ngram 2=COUNT'"),
        ("-0.3 a", "nan a", "line 9: expected a log probability"),
        ("-0.3 a", "-0,3 a", "line 9"),
        ("<s> a b", "<s> a", "line 16: .* 3 word"),
    ],
)
def test_a_broken_arpa_file_is_refused(tmp_path, old, new, message):
    (tmp_path / "lm").write_text(PRUNED.replace(old, new))
    with pytest.raises(InputError, match=message):
        arpa.read(tmp_path / "lm")
