import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annoport import InputError
from annoport.formats.tables import write_table
from annoport.formats.verb_tables import FeatureTable, read_classes, read_features, read_verbs


@pytest.fixture
def file(tmp_path):
    def written(text):
        (tmp_path / "table").write_text(text, "utf-8")
        return tmp_path / "table"

    return written


NAMES = st.lists(st.text("ab=+-@\"',;:融", min_size=1, max_size=4), min_size=2, max_size=2, unique=True)
VALUES = st.lists(st.floats(-1e9, 1e9) | st.just(np.nan), min_size=4, max_size=4)


@given(NAMES, NAMES, VALUES)
def test_a_table_reads_back_and_holds_no_formula(tmp_path_factory, verbs, columns, values):
    path, table = (
        tmp_path_factory.getbasetemp() / "features.tsv",
        FeatureTable(verbs, columns, np.reshape(values, (2, 2))),
    )
    write_table(path, table.rows())
    lines = list(csv.reader(path.read_text("utf-8").splitlines(), delimiter="\t"))
    assert not any(cell.startswith(tuple("=+-@")) for cell in lines[0] + [line[0] for line in lines])
    found = read_features(path)
    assert (found.verbs, found.columns) == (verbs, columns)
    np.testing.assert_array_equal(found.values, table.values)


@pytest.mark.parametrize(
    "text",
    [
        "verb\tclass\nmelt\tchange of state\nwalk\tmotion\nsing\t\n",
        "melt,change of state\n\nto walk, motion\nsing\n",
        'My verbs;;\nClass;Verb;Note\n"change of state";Melt;x\nmotion;walk;\nMotion;walk;again\n;;\n',
    ],
)
def test_classes_as_people_save_them(file, text):
    assert read_classes(file(text)) == {"melt": "change of state", "walk": "motion"}


def test_verbs_come_from_a_list_or_a_table(file):
    assert read_verbs(file("melt\n\ngive up \n")) == ["melt", "give up"]
    assert read_verbs(file("class\tverb\nx\tmelt\n")) == ["melt"]


def test_decimal_commas(file):
    assert read_features(file("verb;a;b\nmelt;0,25;2,5E-05\n")).values.tolist() == [[0.25, 2.5e-05]]


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_verbs, "melt, walk\n", "line 1: expected one verb a line"),
        (read_verbs, "melt\n" * 10_001, "more than 10,000"),
        (read_classes, "melt\ta\nmelt\tb\n", "line 2: 'melt' is both"),
        (read_classes, "melt\ta\nwalk b\n", "line 2: expected a verb, a tab"),
        (read_features, "melt\t1\n", "needs a header"),
        (read_features, "verb\ta\ta\nmelt\t1\t2\n", "two with one"),
        (read_features, "verb\ta\tb\nmelt\t1\n", "line 2: has 2 cells"),
        (read_features, "verb\ta\nmelt\t1\nmelt\t2\n", "line 3"),
        (read_features, "verb\ta\nmelt\t1,234\n", "'a' is '1,234'"),
        (read_features, "verb\ta\nmelt\tinf\n", "write a number"),
    ],
    ids=range(10),
)
def test_bad_tables_are_refused(file, read, text, message):
    with pytest.raises(InputError, match=message):
        read(file(text))


def test_a_row_of_totals_is_no_verb_and_points_among_decimal_commas_are_refused(tmp_path):
    (path := tmp_path / "features.csv").write_text("verb;count;share\nmelt;1200;0,5\nhop;3;0,25\nTotal;1203;0,75\n")
    assert read_features(path).verbs == ["melt", "hop"]
    path.write_text(path.read_text().replace("1200", "1.200"))
    with pytest.raises(InputError, match=r"line 2: '1\.200' may be thousands"):
        read_features(path)
