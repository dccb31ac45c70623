import json

import pytest

from annoport import AnnoportError, InputError, Text, mt


@pytest.fixture(scope="module")
def translator(toy_model):
    return mt.Translator.load(toy_model)


def streamed(*arguments, **options):
    chunks = []
    mt.translate(*arguments, chunks.extend, **options)
    return "".join(chunks)


@pytest.mark.parametrize("options", [{}, {"nbest": 3, "links": True, "trace": True}, {"json": True}])
def test_the_bytes_depend_neither_on_parts_nor_on_threads(options, translator, toy_text, tmp_path, monkeypatch):
    (path := tmp_path / "in.txt").write_text("\n".join(["", *toy_text.test[0], "", ""]))
    expected = streamed(translator, path, threads=1, **options)
    monkeypatch.setattr(mt, "PART_WORDS", 40)
    assert streamed(translator, path, threads=3, **options) == expected


def test_workers_translate_as_threads_do(translator, toy_text, client, monkeypatch):
    expected = mt.translate(translator, toy_text.test[0])
    monkeypatch.setattr(mt, "PART_WORDS", 100)
    assert mt.translate(translator, toy_text.test[0], cluster=client) == expected


def test_broken_markup_in_a_late_part_is_told_by_its_line(translator, toy_text, tmp_path, monkeypatch):
    monkeypatch.setattr(mt, "PART_WORDS", 40)
    (path := tmp_path / "in.txt").write_text("\n".join([*toy_text.test[0], "<n>open"]))
    with pytest.raises(InputError, match="line 61: <n> must have"):
        mt.translate(translator, path, tmp_path / "out.txt", markup=True)
    assert not (tmp_path / "out.txt").exists()


def test_every_listing_keeps_the_keys(translator, toy_text, tmp_path):
    text = Text(toy_text.test[0][:1], ["GEN 1:1"])
    for option in "links", "trace":
        mt.translate(translator, text, tmp_path / "out.tsv", **{option: True})
        assert (tmp_path / "out.tsv").read_text().startswith(f"GEN 1:1\t{streamed(translator, text).strip()}")
    assert [line.split("\t")[0] for line in streamed(translator, text, nbest=2).splitlines()] == ["GEN 1:1"] * 2
    assert json.loads(streamed(translator, text, json=True))["key"] == "GEN 1:1"


def test_one_table_can_hold_both_sides(tmp_path):
    (tmp_path / "both.csv").write_text("en,toy\none,ka\n")
    translator = mt.train(tmp_path / "both.csv", columns="toy,en", senses=False, names=False)
    assert streamed(translator, ["ka"]) == "one\n"
    with pytest.raises(AnnoportError, match="two texts, not 1"):
        mt.train(["ka"])
