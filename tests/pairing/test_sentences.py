import textwrap

import numpy as np
import pytest
from made_up_sentences import sentences
from support import run_annoport, shared_text
from toy_language import parallel

import annoport
from annoport import AnnoportError, Corpus, Text
from annoport.pairing import pair
from annoport.pairing.layout import unwrapped
from annoport.pairing.terms import Side

SOURCE, TARGET = sentences(2500)
RIGHT = set(zip(SOURCE, TARGET, strict=True))


def pairs_of(found):
    return {(one.source, one.target) for one in found if one.confidence}


def paragraphs(lines, size):
    return [" ".join(lines[start : start + size]) for start in range(0, len(lines), size)]


def test_every_shape_is_found_with_its_lines():
    source, target = SOURCE[:300], TARGET[:300]
    halves = target[251].split(" ", len(target[251].split()) // 2)
    target[250:252] = [" ".join([target[250], *halves[:-1]]), halves[-1]]
    target[200:203] = [" ".join(target[200:203])]
    source[150:153] = [" ".join(source[150:153])]
    target[100:102] = [" ".join(target[100:102])]
    source[70:72] = [" ".join(source[70:72])]
    del target[40], source[20]
    found = annoport.pair(source, ["", *target], split=False)
    odd = [one[:2] for one in found if not len(one.source_lines) == len(one.target_lines) == 1]
    assert odd == [
        *(((), (22,)), ((40,), ()), ((70,), (71, 72)), ((99, 100), (101,))),
        *(((149,), (150, 151, 152)), ((197, 198, 199), (200,)), ((247, 248), (248, 249))),
    ]
    assert [line for one in found for line in one.source_lines] == list(range(1, len(source) + 1))


@pytest.mark.parametrize(
    ("ours", "theirs"), [(np.r_[900:2500], np.r_[:1500, 2100:2500]), (np.r_[:2500], np.r_[1700:1900])]
)
def test_long_missing_passages(ours, theirs):
    texts = [SOURCE[line] for line in ours], [TARGET[line] for line in theirs]
    found = annoport.pair(*texts, threads=3)
    assert pairs_of(found) == {(SOURCE[line], TARGET[line]) for line in np.intersect1d(ours, theirs)}
    assert list(annoport.pair(*texts, threads=1)) == list(found)


def test_paragraphs_and_wrapped_lines_are_split_into_sentences():
    wrapped = [line for own in paragraphs(SOURCE[:120], 5) for line in [*textwrap.wrap(own, 72), ""]]
    found = list(annoport.pair(wrapped, paragraphs(TARGET[:120], 3)))
    assert [(one.source, one.target) for one in found] == list(zip(SOURCE[:120], TARGET[:120], strict=True))
    assert found[5][:2] == ((wrapped.index("") + 2,), (2,))


def test_a_sentence_a_line_is_not_taken_for_wrapped_text_even_with_no_full_stops():
    text = Text([line[:-1] for line in SOURCE[:50]])
    assert unwrapped(text) is text


def test_short_wrapped_paragraphs_need_no_blank_lines_between_them():
    lines = [line for own in SOURCE[:60] for line in textwrap.wrap(own, 72)]
    joined = unwrapped(Text(lines)).segments
    assert " ".join(filter(None, joined)) == " ".join(SOURCE[:60])
    assert all(line.endswith(".") for line in joined if line)


def test_a_word_that_is_broken_at_a_hyphen_stays_one():
    paragraph = "An up-to-date and well-known matter-of-fact mother-in-law. " * 9
    assert unwrapped(Text(textwrap.wrap(paragraph, 66))).segments[0] == paragraph.strip()


def test_a_list_of_equally_short_lines_is_not_wrapped_text():
    text = Text(["心力交瘁", "心平气和", "心血来潮"] * 5)
    assert unwrapped(text) is text


def test_numbers_and_marks_are_the_same_terms_in_any_script():
    sides = (Corpus.of_words([words]) for words in (["1,250", "?"], ["١٢٥٠", "؟"], ["１２５０年？"]))
    assert all({"1250", "?"} <= set(Side.of(corpus, np.arange(1)).terms) for corpus in sides)


@pytest.mark.parametrize("seed", range(25))
def test_any_lines_are_each_listed_once_and_in_order(seed):
    random = np.random.default_rng(seed)
    pool = ["", " ", "a", "a", "?!", "12", "字" * 300, "\u0301", "_", *SOURCE[:3], "word " * 200]
    texts = [["x", *random.choice(pool, random.integers(40) * (seed % 3)).tolist()] for _ in range(2)]
    found = list(annoport.pair(*texts, split=False))
    for side, text in enumerate(texts):
        filled = [number for number, line in enumerate(text, 1) if line.strip()]
        assert [line for one in found for line in one[side]] == filled
    assert all(one.confidence is None or 0.5 < one.confidence <= 1 for one in found)


def test_annotated_sides_keep_their_sentences_and_pair_by_position(tmp_path):
    english, toy = (
        annoport.convert(side, output_format="conllu") for side in (SOURCE[:80], TARGET[:30] + TARGET[31:80])
    )
    files = tmp_path / "en.conllu", tmp_path / "toy.conllu"
    annoport.pair(english, toy, sides=files)
    text = pair(*map(annoport.read, files))
    assert (len(text), text.paired_by) == (79, "position")
    assert {(one.text, other.text) for one, other in zip(*text.sides, strict=True)} <= RIGHT
    tagged = parallel(40)
    assert annoport.pair(*tagged).source.upos.strings() == tagged[0].upos.strings()


def test_the_command_writes_what_other_commands_read(tmp_path):
    source = [*SOURCE[:59], '="Hi", he said.']
    (tmp_path / "a.txt").write_text("\n".join(source))
    (tmp_path / "b.txt").write_text("\n".join([*TARGET[:10], *TARGET[11:59], '="ჰი", მან ბე.']))
    run = run_annoport("pair", "a.txt", "b.txt", "-o", "pairs.tsv", "--sides", "a2.txt", "b2.txt", cwd=tmp_path)
    assert (run.returncode, run.stdout) == (0, "")
    assert "Found 59 pairs" in run.stderr
    assert annoport.read(tmp_path / "a2.txt").segments == source[:10] + source[11:]
    assert (tmp_path / "pairs.tsv").read_text().splitlines()[11] == f"11\t\t\t{SOURCE[10]}\t"
    again = annoport.pair(tmp_path / "pairs.tsv", columns="source,target")
    assert again.source.segments == source[:10] + source[11:]


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((["a"], [" "]), {}, "has no words"),
        ((["a"],), {}, "give two texts"),
        ((["a"], ["b"], "pairs.txt"), {}, "use --sides"),
        ((["a"], ["b"]), {"sides": ("same.txt", "same.txt")}, "two results"),
        ((["a"], ["b"]), {"min_confidence": 0.1}, "from 0.5 to 1"),
    ],
)
def test_refusals(arguments, options, message):
    with pytest.raises(AnnoportError, match=message):
        annoport.pair(*arguments, **options)


def test_chinese_news_with_lines_missing():
    rows = [line.split("\t") for line in shared_text("parallel/ntrex-zh-en-de-nl-ar-ja.tsv").split("\n")[:600]]
    english, chinese = ([row[side] for n, row in enumerate(rows) if n % 40 != 10 * side] for side in (2, 1))
    found = pairs_of(annoport.pair(english, chinese))
    right = found & {(row[2].strip(), row[1].strip()) for row in rows}
    assert len(right) > 0.97 * max(len(found), 570)
