import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from annoport.corpus import Column
from annoport.corpus.column import fold

STRINGS = st.lists(st.sampled_from(["_", "a", "A", "b", "é", "a b"]))


@given(STRINGS, STRINGS)
def test_operations_agree_with_lists(first, second):
    column = Column.encode(first)
    assert column.strings() == first
    assert column.known.tolist() == [value != "_" for value in first]
    assert column.values() == sorted(set(first) - {"_"})
    assert column.map(str.lower).strings() == [value.lower() for value in first]
    assert Column.concatenate([column, Column.encode(second)]).strings() == first + second
    tail = column.take(slice(2, None)).compact()
    assert (tail.strings(), tail.table[0], set(tail.table)) == (first[2:], "_", {"_", *first[2:]})
    labelled = Column.of_labels(column.indices_in(["b", "a"]), ["b", "a"])
    assert labelled.strings() == [value if value in ("a", "b") else "_" for value in first]


def test_where_chooses_word_by_word():
    chosen = Column.encode(["a", "b", "_"]).where(np.array([True, False, True]), Column.encode(["x", "y", "z"]))
    assert chosen.strings() == ["a", "y", "_"]


def test_fold_joins_spellings_of_one_word():
    assert fold("L’E\u0301TE\u0301") == fold("l'été") == "l'été"
