"""The command, and the files that it reads and writes."""

import csv
import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import run_annoport

from annoport import AnnoportError, InputError, Links, align
from annoport.formats import joint, lexicon, pharaoh
from annoport.workflows.align import read_guidance
from annoport.workflows.inputs import Reader

words = st.text("a=+-@'\"|;,é語", min_size=1, max_size=4)


def test_the_command_writes_every_output_and_its_model_draws_a_pair(files, toy, aligned):
    options = "--save m --scores s.jsonl --lexicon l.tsv --kept k.txt --min-score 0.1"
    run = run_annoport("align", "a.txt", "b.txt", *options.split(), cwd=files)
    assert run.stdout == "".join(pharaoh.render(aligned.links))
    first = json.loads((files / "s.jsonl").read_text().splitlines()[0])
    assert [tuple(link[:2]) for link in first["links"]] == aligned.links[0]
    i, j = min(toy[2][0])
    assert (toy[0][0].split()[i], toy[1][0].split()[j]) in lexicon.read_word_list(files / "l.tsv")

    run = run_annoport("align", "k.txt", "--model", "m", "--show", 2, "--svg", "p.svg", cwd=files)
    assert run.stdout == aligned[1].grid() + "\n"
    assert toy[1][1].split()[0] in (files / "p.svg").read_text()


def test_a_path_need_not_print_as_one(files, aligned):
    entries = {entry.name: entry for entry in os.scandir(files)}
    assert list(align(entries["a.txt"], entries["b.txt"]).links) == list(aligned.links)


def test_offsets_point_into_raw_text(tmp_path):
    source, target = "“Hello,  Anna\u2028!”", "Hallo, Anna!"
    for tokenize, count in (True, 6), (False, 3):
        align([source], [target], tokenize=tokenize, scores=tmp_path / "s", tokens=tmp_path / "t")
        (line,) = (tmp_path / "s").read_text().splitlines()
        side = json.loads(line)["source"]
        assert [side["text"][start:end] for start, end in side["offsets"]] == side["words"]
        assert joint.read(tmp_path / "t")[0].segments[0].split() == side["words"]
        assert len(side["words"]) == count


def test_the_lexicon_counts_links_in_lower_case(aligned):
    entries = aligned.lexicon()
    assert sum(entry.count for entry in entries) == len(aligned.links.weight)
    stop = next(entry for entry in entries if entry.source == ".")
    assert stop[:5] == (".", ".", 300, pytest.approx(1, abs=0.02), pytest.approx(1, abs=0.02))


def test_bars_are_a_word_in_a_text_of_two_files():
    assert align(["a ||| b"], ["a ||| b"])[0].source == ["a", "|||", "b"]


@pytest.mark.parametrize("line", ["no separator", "a ||| b ||| c", "a|||b", ""])
def test_a_joint_line_needs_exactly_one_separator(line):
    with pytest.raises(InputError, match="line 2"):
        align(["a ||| b", line, "c ||| d"])


@given(st.lists(st.tuples(st.lists(words), st.lists(words))))
def test_joint_lines_keep_every_word_in_its_place(pairs):
    sides = joint.parse([*joint.render(pairs), ""], "joint")
    for side, text in enumerate(sides):
        assert [line.replace("¦", "|").split() for line in text.segments] == [pair[side] for pair in pairs]


@given(st.lists(st.tuples(words, words), min_size=1))
def test_a_lexicon_holds_no_formula_and_reads_back_as_a_word_list(tmp_path_factory, pairs):
    text = "".join(lexicon.render(lexicon.Entry(*pair, 1, 1, 1, 1) for pair in pairs))
    assert not any(cell[0] in "=+-@" for row in csv.reader(text.splitlines(), delimiter="\t") for cell in row)
    (path := tmp_path_factory.mktemp("lexicon") / "l.tsv").write_text(text, encoding="utf-8")
    assert lexicon.read_word_list(path) == pairs


@pytest.mark.parametrize(
    "text",
    [
        "dog\thond\ncat\tkat\n",
        "\ufeffSource;Target\r\ndog;hond\r\n;\r\ncat;kat;\r\n",
        '"dog", "hond"\n"cat","kat"',
        "target,source\nhond,dog\nkat,cat\n",
        "# Pets\ndog hond\n\ncat  kat\n",
        "dog ||| hond\ncat ||| kat\nfish |||\n",
    ],
)
def test_word_lists_as_people_write_them(tmp_path, text):
    (tmp_path / "w").write_bytes(text.encode())
    assert lexicon.read_word_list(tmp_path / "w") == [("dog", "hond"), ("cat", "kat")]


def test_a_word_list_line_that_cannot_be_split_is_refused(tmp_path):
    (tmp_path / "w").write_text("dog hond\nice cream ijs\n")
    with pytest.raises(InputError, match=r"line 2.*tab"):
        lexicon.read_word_list(tmp_path / "w")


def test_guidance_goes_to_the_sources_in_their_order(text, tmp_path):
    (tmp_path / "k").write_text("0-1\n")
    texts = [text] * 2
    first, second = read_guidance(texts, Reader(), word_lists=[[("a", "b")], ""], known_links=["", tmp_path / "k"])
    assert (first.word_list, first.known_links, second.word_list) == ([("a", "b")], None, [])
    assert list(second.known_links) == [[(0, 1)], *[[]] * 299]
    with pytest.raises(AnnoportError, match="once for each"):
        read_guidance(texts, Reader(), word_lists=["one"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"output": "a.txt"}, "also an input"),
        ({"output": "x", "scores": "x"}, "two results"),
        ({"model": "a.txt"}, "not an annoport model"),
        ({"model": "m", "word_lists": ["w"]}, "for training"),
        ({"via": ["c.txt"], "save": "m"}, "--via"),
        ({"threshold": 35}, "threshold"),
    ],
)
def test_mistaken_options_are_refused_and_write_nothing(files, monkeypatch, options, message):
    monkeypatch.chdir(files)
    with pytest.raises(AnnoportError, match=message):
        align("a.txt", "b.txt", **options)
    assert sorted(path.name for path in files.iterdir()) == ["a.txt", "b.txt"]


def test_a_bible_without_its_references_is_refused_wherever_its_first_range_is(tmp_path):
    (bible := tmp_path / "bible.txt").write_text("a b\n" * 250 + "<range>\n")
    with pytest.raises(InputError, match=r"line 251.*vref"):
        align(bible, bible)


def test_known_links_may_have_entries_for_blank_pairs_at_the_end():
    assert align(["a", ""], ["b", ""], known_links=Links.of_pairs([[(0, 0)], []])).links[0] == [(0, 0)]
