from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest

from annoport import InputError
from annoport.corpus import Corpus, Links
from annoport.formats import phrase_table
from annoport.runtime import write_text
from annoport.translation.estimation import estimate_table
from annoport.translation.exchange import from_phrase_pairs, to_phrase_pairs
from annoport.translation.extraction import ORIENTATIONS, extract
from annoport.translation.reading import Reading
from annoport.translation.text import AlignedText, Sentences, Vocabulary


def aligned(pairs):
    """From (source, target, links)."""
    source, target = (Corpus.of_words(pair[side].split() for pair in pairs) for side in (0, 1))
    ours, vocabulary = Reading(None, False).source(source, source.sentence_offsets)
    words = Vocabulary.of(target.form.table)
    theirs = Sentences(words.ids(target.form), target.sentence_offsets)
    return AlignedText(ours, theirs, Links.of_pairs([pair[2] for pair in pairs]), vocabulary, words)


def random_pairs(count):
    random, pairs = np.random.default_rng(0), []
    for rows, columns in random.integers(1, 7, (count, 2)):
        links = [cell for cell in product(range(rows), range(columns)) if random.random() < 0.9 / max(rows, columns)]
        pairs.append(
            (" ".join(random.choice(list("ab|&"), rows)), " ".join(random.choice(list("XY<"), columns)), links)
        )
    return pairs


def listed(table, text):
    pairs = to_phrase_pairs(table, text.source_vocabulary, text.target_vocabulary)
    return {(" ".join(pair.source), " ".join(pair.target)): pair for pair in pairs}


def test_exactly_the_consistent_pairs_are_extracted():
    pairs, expected = random_pairs(60), Counter()
    text = aligned(pairs)
    for number, (source, target, links) in enumerate(pairs):
        spans = (combinations(range(len(side.split()) + 1), 2) for side in (source, target))
        for (a, b), (c, d) in product(*spans):
            inside = {(a <= i < b, c <= j < d) for i, j in links}
            if inside - {(False, False)} == {(True, True)} and max(b - a, d - c) <= 4:
                expected[text.source.offsets[number] + a, b - a, text.target.offsets[number] + c, d - c] += 1
    assert len(expected) > 200
    assert Counter(zip(*extract(text, 4)[:4], strict=True)) == expected


def test_orientations_look_past_translated_words():
    found = extract(
        aligned(
            [("a b c d", "B A C D", [(0, 1), (1, 0), (2, 2), (3, 3)]), ("a b c", "C A B", [(0, 1), (1, 2), (2, 0)])]
        ),
        1,
    )
    names = [ORIENTATIONS[own] for own in found.orientation]
    assert names == ["swap", "forward", "monotone", "monotone", "back", "monotone", "forward"]


def test_probabilities_are_smoothed_and_lexical_weights_follow_the_links():
    both = [(0, 0), (1, 1)]
    text = aligned([("a b", "X Y", both)] * 3 + [("a b", "Z Y", both), ("a c", "X", [(0, 0)])])
    weak = Links.of_pairs([[]] * 4 + [[(1, 0)]])
    pairs = listed(estimate_table(text, weak), text)
    assert pairs["a b", "Z Y"].probabilities[3] == pytest.approx(1 / 5, rel=0.01)
    assert pairs["a b", "Z Y"].probabilities[2] < 1 / 4 < 0.4 < pairs["a b", "X Y"].probabilities[2] < 3 / 4
    assert pairs["a b", "X Y"].links == both
    assert pairs["a", "X"].seen == 4
    assert pairs["c", "X"].links == [(0, 0)]  # The last resort for a word with no link.


def test_a_table_survives_a_moses_file(tmp_path):
    text = aligned(random_pairs(80))
    before = listed(estimate_table(text, text.links), text)
    write_text(tmp_path / "table", phrase_table.render(before.values()))
    table = from_phrase_pairs(phrase_table.read(tmp_path / "table"), text.source_vocabulary, text.target_vocabulary)
    after = listed(table, text)
    assert after.keys() == before.keys()
    for key, pair in before.items():
        assert after[key].links == pair.links
        assert [*after[key].probabilities, after[key].seen] == pytest.approx([*pair.probabilities, pair.seen], rel=0.02)


def test_older_tables_and_moses_escapes_are_read(tmp_path):
    (tmp_path / "table").write_text("l&apos; a ||| &quot; ||| 1 0.5 1e-3 1 2.718\n")
    assert phrase_table.read(tmp_path / "table") == [(["l'", "a"], ['"'], [1, 0.5, 0.001, 1], [], None)]


@pytest.mark.parametrize(
    "line",
    [
        "a b",
        "a |||  ||| 1 1 1 1",
        "a ||| b ||| 1 1 1",
        "a ||| b ||| -1 1 1 1",
        "a ||| b ||| 0,5 1 1 1",
        "a ||| b ||| 1 1 1 1 ||| 0-1",
    ],
)
def test_a_broken_table_is_refused_by_line(tmp_path, line):
    (tmp_path / "table").write_text(f"a ||| b ||| 1 1 1 1\n\n{line}\n")
    with pytest.raises(InputError, match="line 3: expected"):
        phrase_table.read(tmp_path / "table")
