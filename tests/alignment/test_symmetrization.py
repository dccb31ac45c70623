import pytest
from hypothesis import given
from hypothesis import strategies as st

from annoport import AnnoportError, Links, align, symmetrize
from annoport.alignment.symmetrization import METHODS

cells = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=12)


def reference(forward, reverse, method):
    simple = {"forward": forward, "reverse": reverse, "intersection": forward & reverse, "union": forward | reverse}
    if method in simple:
        return sorted(simple[method])
    chosen = forward & reverse

    def new_words(i, j):
        return all(a != i for a, _ in chosen) + all(b != j for _, b in chosen)

    size = None
    while size != len(chosen):
        size = len(chosen)
        for i, j in sorted(forward | reverse):
            if new_words(i, j) and any(max(abs(a - i), abs(b - j)) == 1 for a, b in chosen):
                chosen.add((i, j))
    for link in [*sorted(forward), *sorted(reverse)]:
        if new_words(*link) >= {"grow-diag": 3, "grow-diag-final": 1, "grow-diag-final-and": 2}[method]:
            chosen.add(link)
    return sorted(chosen)


@given(st.lists(st.tuples(cells, cells), max_size=4))
def test_every_method_equals_the_reference(pairs):
    forward, reverse = (Links.of_pairs([pair[side] for pair in pairs]) for side in (0, 1))
    for method in METHODS:
        assert list(symmetrize(forward, reverse, method=method)) == [
            reference(set(a), set(b), method) for a, b in pairs
        ]


def test_files_may_have_the_reverse_links_swapped(tmp_path):
    (tmp_path / "f").write_text("0-1 2-0\n\n")
    (tmp_path / "r").write_text("1-0\n3-4\n")
    symmetrize(tmp_path / "f", tmp_path / "r", tmp_path / "out", method="union", swapped=True)
    assert (tmp_path / "out").read_text() == "0-1 2-0\n4-3\n"


def test_unequal_files_and_unknown_methods_are_refused():
    with pytest.raises(AnnoportError, match="1 lines but the reverse links have 2"):
        symmetrize(Links.of_pairs([[]]), Links.of_pairs([[], []]))
    with pytest.raises(AnnoportError, match="choose from forward"):
        symmetrize("a", "b", method="gdfa")


@pytest.mark.parametrize(("method", "side"), [("forward", 1), ("reverse", 0)])
def test_one_direction_gives_a_word_one_link_at_most(toy, aligned, f1, method, side):
    links = list(align(toy[0], toy[1], model=aligned.aligner, symmetrize=method, threshold=0.02).links)
    assert all(len({link[side] for link in own}) == len(own) for own in links)
    assert f1(links, toy[2]) > 0.97
