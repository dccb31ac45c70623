import pytest
from hypothesis import given
from hypothesis import strategies as st

from annoport import InputError, Links
from annoport.formats import pharaoh

POSITION = st.integers(0, 999_999_999)


@given(st.lists(st.lists(st.tuples(POSITION, POSITION))))
def test_any_links_are_read_back(pairs):
    lines = "".join(pharaoh.render(Links.of_pairs(pairs))).splitlines()
    assert list(pharaoh.parse(lines, "test")) == pairs


def test_possible_links_weigh_less():
    assert pharaoh.parse([" 0-0\t1?1  2p2 "], "test").weight.tolist() == [1, pharaoh.POSSIBLE, pharaoh.POSSIBLE]


@pytest.mark.parametrize("link", ["0", "0-1-2", "-1-2", "0–1", "a-b", "0-1,", "0-99999999999"])
def test_an_error_gives_its_line(link):
    with pytest.raises(InputError, match=f"line 2: .* found '{link}'"):
        pharaoh.parse(["0-0", f"1-1 {link}"], "test")
