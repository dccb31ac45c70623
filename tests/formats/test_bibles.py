import pytest
from hypothesis import given
from hypothesis import strategies as st

from annoport import InputError, Text, read, write
from annoport.runtime import Problems

BOOK = r"""\id PSA A remark
\h Songs
\mt1 Songs
\ip An introduction.
\c 3
\s1 A heading
\d A title.
\q1
\v 1 \w One|strong="H1"\w* \nd \+w line|lemma\+w*\nd*,\f + \fr 3:1 \ft A \+add note\+add*.\f*
\q2 and \add the\add* next. \qs Selah\qs*
\s Between
\r (Elsewhere 1:1)
\p Still one. \rq Quoted 2:2\rq*
\v 2-3 \x - \xo 3:2 \xt Other 1:1\x*Merged \fig A picture|src="a.png" size="col"\fig*verses.
\v 4a \va 5\va* First~part, \v 4b second.
\s5
\v 5
\c 4
\d \v 1 A numbered title.
\p
\v2
\q\zaln-s |x-strong="G1"\*\w एक|x-occurrence="1"\w*\zaln-e\* | \wj दो | तीन\wj*
\tr \tc1 A\tc2 row
"""
VERSES = {
    "PSA 3:1": "One line, and the next. Selah Still one.",
    "PSA 3:2-3": "Merged verses.",
    "PSA 3:4": "First\xa0part, second.",
    "PSA 4:1": "A numbered title.",
    "PSA 4:2": "एक | दो | तीन A row",
}


def verses(path, **options):
    text = read(path, **options)
    return dict(zip(text.keys, text.segments, strict=True))


def saved(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode())
    return path


@pytest.mark.parametrize("content", [BOOK, "\ufeff" + BOOK.replace("\n", " \r\n\r\n").replace("PSA", "psa")])
def test_usfm_gives_verse_text_alone(tmp_path, content):
    assert verses(saved(tmp_path / "a.usfm", content)) == VERSES


def test_text_before_the_first_verse_is_not_lost_in_silence(tmp_path):
    read(saved(tmp_path / "a.usfm", BOOK), problems=(problems := Problems()))
    assert not problems.notes
    read(saved(tmp_path / "a.usfm", BOOK.replace("\\v 1 \\w One", "\\w One")), problems=problems)
    assert r"line 5: text between \c and the first \v is left out" in problems.notes[0]


def test_a_folder_gives_its_books_in_order(tmp_path):
    files = {"a.SFM": "\\id JUD\n\\p\n\\v 1 Last.", "b.usfm": BOOK, "c.sfm": "\\id GLO\n\\c 1\n\\p\n\\v 1 No."}
    for name, content in (files | {"Settings.xml": "<a/>", "._b.usfm": "\0", "b.usfm.BAK": BOOK}).items():
        saved(tmp_path / name, content)
    text = read(tmp_path)
    assert (text.keys, text.lines) == ([*VERSES, "JUD 1:1"], [9, 14, 15, 19, 21, 3])
    saved(tmp_path / "copy.usfm", BOOK)
    with pytest.raises(InputError, match=r"copy\.usfm, line 1: the book PSA is also in .*b\.usfm"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message", "lost"),
    [
        (r"\v 2-3", r"\v 1", "line 14: PSA 3:1 is also on line 9", ["PSA 3:2-3"]),
        (r"\v 2-3", r"\v two", "line 14: expected a number", ["PSA 3:2-3"]),
        (r"\c 4", r"\c IV", "line 18: expected a number", ["PSA 4:1", "PSA 4:2"]),
        (r"Quoted 2:2\rq*", "Quoted", "line 14: a verse begins inside .rq", ["PSA 3:2-3", "PSA 3:4"]),
    ],
)
def test_bad_usfm_is_refused_or_skipped(tmp_path, old, new, message, lost):
    path = saved(tmp_path / "a.usfm", BOOK.replace(old, new))
    with pytest.raises(InputError, match=message):
        read(path)
    assert verses(path, problems=Problems(lenient=True)) == {key: VERSES[key] for key in VERSES if key not in lost}


@given(st.lists(st.lists(st.text('aé𝔞|"*+<“1', min_size=1), min_size=1).map(" ".join), min_size=1, max_size=6))
def test_verses_are_read_back(tmp_path_factory, segments):
    keys = ["GEN 1:1", "GEN 1:2-4", "GEN 2:1", "MAT 1:1", "MAT 1:2", "1JN 5:1"][: len(segments)]
    write(Text(segments, keys), path := tmp_path_factory.getbasetemp() / "a.usfm")
    assert verses(path) == dict(zip(keys, segments, strict=True))


@pytest.mark.parametrize(("place", "column"), [("corpus", None), ("metadata", None), ("other", "vref={}")])
def test_ebible_takes_its_keys_from_vref(tmp_path, place, column):
    vref = saved(tmp_path / place / "vref.txt", "GEN 1:1\nGEN 1:2\nGEN 1:3\nGEN 1:4\nGEN 1:5\nGEN 2:1\nGEN 2:2\n")
    path = saved(tmp_path / "corpus" / "a.txt", "One.\n<range>\n<range>\n\nFive.\n<range>\n\n\n")
    assert verses(path, column=column and column.format(vref)) == {"GEN 1:1-3": "One.", "GEN 1:5-2:1": "Five."}


@given(st.lists(st.sampled_from(["", "<range>", "Text."]), min_size=1, max_size=9))
def test_each_ebible_verse_keeps_its_own_reference(tmp_path_factory, lines):
    folder = tmp_path_factory.getbasetemp() / "ebible"
    saved(folder / "vref.txt", "".join(f"GEN 1:{number + 1}\n" for number in range(len(lines))))
    text = read(saved(folder / "a.txt", "\n".join(lines) + "\n"))
    starts = [f"GEN 1:{number}" for number, line in enumerate(lines, 1) if line == "Text."]
    assert [key.partition("-")[0] for key in text.keys] == starts


def test_ebible_is_never_read_out_of_step(tmp_path):
    path = saved(tmp_path / "a.txt", "One.\n<range>\n")
    with pytest.raises(InputError, match="line 2: <range> marks merged verses"):
        read(path)
    saved(tmp_path / "vref.txt", "GEN 1:1\nGEN 1:2\nGEN 1:3\n")
    with pytest.raises(InputError, match=r"has 2 lines, but .* has 3"):
        read(path)
    problems = Problems()
    assert read(saved(tmp_path / "b.txt", "Another text.\n"), problems=problems).keys is None
    assert "not taken for its keys" in problems.notes[0]


def test_a_page_break_ends_no_verse_and_a_chapter_number_needs_no_space(tmp_path):
    book = saved(tmp_path / "a.usfm", "\\id MAT\n\\c 1\n\\p\n\\v 1 One\n\\pb\nmore.\n\\c 2\\p\n\\v 1 Two.")
    assert verses(book) == {"MAT 1:1": "One more.", "MAT 2:1": "Two."}
