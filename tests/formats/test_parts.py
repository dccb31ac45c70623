import pytest
from hypothesis import given
from hypothesis import strategies as st

from annoport.corpus import Corpus, Text
from annoport.formats import FORMATS
from annoport.formats.columns import Selection
from annoport.formats.delimited import parse_tsv
from annoport.formats.parts import Parts
from annoport.runtime import InputError, Problems, Runtime

ROW = "\t_" * 8
BODIES = [
    f"1\ta{ROW}\n",
    f"1\tb{ROW}\n2\tc{ROW}\n",
    f"# sent_id = 2\n1\td{ROW}\n",
    f"# waits\n\n\n1\te{ROW}\n",
    f"1\tf{ROW}\n\n2\tcut{ROW}\n",
    "1\tbad\n",
]


def segments(content):
    """Each segment's key, if it has one, and its text or its sentences with their lines."""
    if isinstance(content, Text):
        items = [(text, content.line_of(index)) for index, text in enumerate(content.segments)]
    else:
        own = (content.segment(index) for index in range(content.segment_count))
        items = [[(sentence.text, sentence.frame) for sentence in segment] for segment in own]
    return list(zip(content.keys or [None] * len(items), items, strict=True))


def gathered(parts):
    found = []
    each = list(parts)
    for content, place in each:
        assert place.first == len(found)
        found += segments(content)
    total = len(found)
    while total and isinstance(content, Text) and not found[total - 1][1][0].strip():
        total -= 1
    assert all(place.total == total for _, place in each)
    return found


def in_parts(text, format, words, lenient=False):
    problems = Problems(lenient)
    with Parts(words) as parts:
        if format == "tsv":
            parts.read_column(parse_tsv(text.splitlines(), "file", Selection(), problems), Selection(), problems)
        else:
            parts.read(iter(text.splitlines()), "file", format, problems, Runtime(1), counted=True)
        return gathered(parts), sorted(map(str, problems.found)), problems.notes


def whole(text, format, lenient=False):
    problems = Problems(lenient)
    content = FORMATS[format].parse(text.splitlines(), "file", problems)
    return segments(content), sorted(map(str, problems.found)), problems.notes


@st.composite
def treebanks(draw):
    bodies = draw(st.lists(st.sampled_from(BODIES), max_size=25))
    numbers = draw(st.lists(st.integers(1, 30), min_size=len(bodies), max_size=len(bodies)))
    numbers.sort(reverse=draw(st.booleans()))
    pattern = draw(st.sampled_from(["", "# segment = {}/30\n", "# segment = verse {}\n", "# sent_id = s{}\n"]))
    records = [pattern.format(number) for number in numbers]
    if bodies and draw(st.booleans()):
        records[draw(st.integers(0, len(bodies) - 1))] = draw(st.sampled_from(["", records[0], "# segment = 30/31\n"]))
    return "".join(f"{record}{body}\n" for record, body in zip(records, bodies, strict=True))


@given(treebanks(), st.integers(1, 20))
def test_the_parts_of_a_treebank_are_the_whole(text, words):
    assert in_parts(text, "conllu", words, lenient=True) == whole(text, "conllu", lenient=True)


@given(st.lists(st.sampled_from(["a", "", "two words", '"x ""y"" z"', 'a "b"']), max_size=20), st.integers(1, 6))
def test_the_parts_of_a_text_are_the_whole(lines, words):
    plain = "".join(line + "\n" for line in lines)
    keyed = "".join(f"k{number}\t{line}\n\n" for number, line in enumerate(lines))
    assert in_parts(plain, "txt", words) == whole(plain, "txt")
    assert in_parts(keyed, "tsv", words) == whole(keyed, "tsv")


@pytest.mark.parametrize("sentence", ["Rome\tB-LOC\nfell\tO\n\n", "Rome,NNP,B-LOC\nfell,VBD,O\n,,\n"])
def test_an_entity_file_has_one_layout_in_all_parts(sentence):
    text = sentence * 20 + sentence.replace("B-LOC", "O") * 20
    assert in_parts(text, "conll", 5) == whole(text, "conll")


@pytest.mark.parametrize("last", ["s20", "s0"])
def test_after_a_skipped_sentence_distinct_ids_are_the_keys(last):
    text = "".join(f"# sent_id = s{number}\n{BODIES[0]}\n" for number in range(20)) + f"# sent_id = {last}\n1\tbad\n"
    assert in_parts(text, "conllu", 4, lenient=True) == whole(text, "conllu", lenient=True)


def test_faults_in_late_parts_are_told_by_their_lines_in_the_file():
    with pytest.raises(InputError, match="line 101: expected 10 columns"):
        in_parts(f"{BODIES[0]}\n" * 50 + "1\tbad\n", "conllu", 4)
    with pytest.raises(InputError, match="line 51: the key 'k3' is also on line 4"):
        in_parts("".join(f"k{number}\tsome text\n" for number in [*range(50), 3]), "tsv", 4)


def test_plain_lines_that_need_no_count_are_not_read_ahead():
    lines = iter(["some words"] * 10_000)
    with Parts(10) as parts:
        parts.read(lines, "file", "txt", Problems(), Runtime(1), counted=False)
        assert next(iter(parts)).content.segments[0] == "some words"
    assert len(list(lines)) > 9000


@given(st.lists(st.lists(st.just("word"), max_size=5), max_size=20), st.integers(1, 10))
def test_what_is_in_memory_is_cut_between_segments(words, size):
    for content in Corpus.of_words(words), Text(list(map(" ".join, words)), [f"k{n}" for n in range(len(words))]):
        with Parts(size) as parts:
            parts.take(content)
            assert gathered(parts) == segments(content)
