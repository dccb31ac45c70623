import csv
import random

import numpy as np

from annoport.formats.tables import read_cell, table_lines, write_table


def test_text_is_marked_and_numbers_are_not(tmp_path):
    write_table(tmp_path / "t.tsv", [["=1+1", " @x", "-1", -1, np.float32(-0.5), None, "'tis", "a\tb\nc"]])
    assert (tmp_path / "t.tsv").read_text() == "'=1+1\t' @x\t'-1\t-1\t-0.5\t\t'tis\ta b c\n"


def test_random_cells_keep_their_column_and_come_back():
    rng = random.Random(0)
    for _ in range(500):
        row = ["".join(rng.choices("=+-@'\" \t\n\ra", k=rng.randrange(5))) for _ in range(3)]
        (line,) = table_lines([row])
        (opened,) = csv.reader([line], delimiter="\t")
        assert len(opened) == 3
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in opened)
        spaced = [cell.translate(str.maketrans("\t\n\r", "   ")) for cell in row]
        assert [read_cell(cell) for cell in line[:-1].split("\t")] == spaced
