import pytest
from hypothesis import given
from hypothesis import strategies as st

from annoport import InputError
from annoport.formats import joint
from annoport.runtime import Problems

WORDS = st.lists(st.sampled_from(["a", "|", "||", "||||", "a|||b", "é"]), max_size=3)


@given(st.lists(st.tuples(WORDS, WORDS)))
def test_any_pairs_are_read_back(pairs):
    lines = [*"".join(joint.render(pairs)).split("\n"), " "]
    assert [(source.split(), target.split()) for source, target in joint.pairs(lines, "test")] == pairs


def test_a_bad_line_is_refused_or_leaves_a_blank_pair():
    lines = ["a ||| b", "", "c", "d ||| e ||| f", "g ||| h", ""]
    with pytest.raises(InputError, match="line 2: expected one"):
        joint.parse(lines, "test")
    source, target = joint.parse(lines, "test", problems := Problems(lenient=True), first_line=101)
    assert (source.segments, target.segments) == (["a", "", "", "", "g"], ["b", "", "", "", "h"])
    assert [error.line for error in problems.found] == [102, 103, 104]
