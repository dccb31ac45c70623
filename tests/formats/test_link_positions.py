import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annoport import InputError, Links
from annoport.formats import pharaoh
from annoport.formats.link_positions import misfits, zero_based
from annoport.runtime import Problems

PAIRS = st.lists(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3)), max_size=4), max_size=30)


def read(lines, base=None, lengths=None, problems=None):
    lengths = lengths and tuple(np.full(len(lines), length) for length in lengths)
    return list(zero_based(pharaoh.parse(lines, "test"), "test", base, lengths, problems or Problems()))


def written(pairs, base):
    return [" ".join(f"{i + base}-{j + base}" for i, j in links) for links in pairs]


@given(PAIRS, st.sampled_from([0, 1]), st.sampled_from([None, (3, 4)]))
def test_links_are_read_rightly_or_refused_and_the_option_always_settles_it(pairs, base, lengths):
    assert read(written(pairs, base), base, lengths) == pairs
    with contextlib.suppress(InputError):
        assert read(written(pairs, base), None, lengths) == pairs


def test_conclusive_evidence_needs_no_option_and_is_noted():
    problems = Problems()
    assert read(["1-1 2p3"] * 20, problems=problems) == [[(0, 0), (1, 2)]] * 20
    assert read(["2-3"], lengths=(2, 9), problems=problems) == [[(1, 2)]]
    assert read(["0-0 1-1"], base=1, problems=problems) == [[(0, 0), (1, 1)]]
    assert [note.split(",")[0] for note in problems.notes] == [
        "test has no position 0",
        "test fits its texts only if it counts from 1",
        "test has the link 0-0",
    ]


@pytest.mark.parametrize(
    ("lines", "base", "lengths"),
    [(["1-1 2-3"], None, None), (["1-1"] * 30, None, (5, 5)), (["1-1 0-2"] * 20, None, None), (["0-1"], 1, None)],
)
def test_doubt_is_refused(lines, base, lengths):
    with pytest.raises(InputError, match="--link-base"):
        read(lines, base, lengths)


def test_links_to_no_word_are_left_out():
    assert read(["1-1 0-2 3-0"] * 20, base=1) == [[(0, 0)]] * 20


def test_every_line_that_does_not_fit_is_named():
    lengths = np.full(3, 2), np.full(3, 5)
    errors = list(misfits(Links.of_pairs([[(4, 0), (3, 0)], [(0, 0)], [(2, 1)]]), lengths, "test"))
    assert [error.line for error in errors] == [1, 3]
    assert "target first" in errors[0].problem
    assert "1 lines of links for 3 pairs" in str(next(misfits(Links.of_pairs([[]]), lengths, "test")))
