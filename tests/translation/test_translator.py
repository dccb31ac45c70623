import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import run_annoport
from toy_language import STEMS

import annoport
from annoport import AnnoportError, InputError, mt
from annoport.formats.model_file import read_model, write_model
from annoport.runtime import Runtime
from annoport.translation.preparation import Material, prepare
from annoport.workflows.inputs import Reader

PLAIN = {"senses": False, "names": False}
LINE = f"Maria {STEMS['dog']} wo {STEMS['help']}di."


@pytest.fixture(scope="module")
def translator(toy_model):
    return mt.Translator.load(toy_model)


def texts(*arguments, **options):
    return list(map(str, mt.translate(*arguments, **options)))


def accuracy(found, expected):
    return np.mean([ours == theirs for ours, theirs in zip(found, expected, strict=True)])


def test_new_sentences_are_reordered_cased_and_detokenized(translator, toy_text):
    assert accuracy(texts(translator, toy_text.test[0]), toy_text.test[1]) > 0.85
    assert texts(translator, [LINE.replace(".", " .")], tokenized=True) == ["Maria helped the dog ."]


def test_the_same_bytes_come_at_any_thread_count(toy_model, toy_text, tmp_path):
    mt.train(*toy_text.train, tmp_path / "again", dev=toy_text.dev, rounds=1, threads=1, **PLAIN)
    assert (tmp_path / "again").read_bytes() == toy_model.read_bytes()
    lines = toy_text.train[0][:500]
    assert mt.translate(toy_model, lines, threads=1) == mt.translate(toy_model, lines, threads=3)


def test_links_and_phrases_count_words_across_a_segment(translator):
    (found,) = mt.translate(translator, [f"{LINE} {LINE}"])
    assert found.text == "Maria helped the dog. Maria helped the dog."
    assert {(0, 0), (1, 3), (3, 1), (5, 5), (6, 8), (8, 6)} <= set(found.links)
    assert [word for phrase in found.phrases for word in range(*phrase.target_words)] == list(range(10))
    assert found.score == pytest.approx(np.array(list(found.features.values())) @ translator.weights, abs=0.01)


def test_an_nbest_list_is_distinct_and_sorted(translator):
    (best,) = mt.translate(translator, [f"{LINE} {LINE}"], nbest=8)
    listed = [best, *best.alternatives]
    assert len({own.text for own in listed}) == 8
    assert [own.score for own in listed] == sorted((own.score for own in listed), reverse=True)
    assert best.text == texts(translator, [f"{LINE} {LINE}"])[0]


def test_empty_lines_stay_and_strange_text_is_copied(translator):
    found = texts(translator, ["", "  ", "a|b <s> & </s> McX", ""], tokenized=True)
    assert [sorted(line.lower().split()) for line in found] == [[], [], ["&", "</s>", "<s>", "a|b", "mcx"], []]
    assert "McX" in found[2]
    assert texts(translator, []) == []


@pytest.mark.parametrize("tokenized", [False, True])
def test_a_very_long_line_is_translated_in_pieces(translator, tokenized):
    (found,) = mt.translate(translator, [" ".join(f"{STEMS['dog']} w{n}" for n in range(400))], tokenized=tokenized)
    assert {f"w{n}" for n in range(400)} <= {word.lower() for word in found.words}
    assert found.words.count("dog") == 400


@settings(max_examples=40)
@given(
    st.lists(
        st.text(max_size=12) | st.sampled_from(["wo", "'", "+", "+'s", "َ", "中文", ".", "-5", "a_b", "3/4"]), max_size=6
    ),
    st.booleans(),
)
def test_no_word_is_dropped(translator, words, tokenized):
    (found,) = mt.translate(translator, [" ".join(words)], tokenized=tokenized)
    assert {word for phrase in found.phrases for word in range(*phrase.source_words)} == set(range(len(found.source)))
    assert bool(found.text) == bool(found.source)
    assert len(found.text.splitlines()) <= 1


@pytest.mark.parametrize(
    "code", ["www.a-b.org/C-d", "a.B@c.de", "file_name.txt", "/usr/bin/env", "@wo", "C++", "</b>", "-5", "3/4", "10²"]
)
def test_addresses_and_codes_are_copied_whole(translator, code):
    first, inside = mt.translate(translator, [code, LINE.replace(STEMS["dog"], code)])
    assert first.text == code
    assert code in inside.words


def test_a_listed_or_marked_name_overrules_the_pieces_of_its_word(toy_text, tmp_path):
    name = (STEMS["dog"] + "s" + STEMS["cat"]).title()
    (tmp_path / "names.tsv").write_text(f"{name}\t_\tPER\n")
    model = mt.train(*toy_text.train, senses=False, gazetteers=[tmp_path / "names.tsv"], rounds=0)
    other = STEMS["cat"] + STEMS["dog"]
    lines = [LINE.replace("Maria", word) for word in (name, f'<n translation="Zed" prob="0.01">{other}</n>')]
    assert texts(model, lines, markup=True) == [f"{word} helped the dog." for word in (name, "Zed")]


def test_markup_offers_translations_that_compete(translator):
    def marked(inside, attributes):
        return mt.translate(translator, [LINE.replace(STEMS["dog"], f"<n {attributes}>{inside}</n>")], markup=True)[0]

    assert "cat" in marked("x &amp; y", 'translation="horse||cat" prob="0.001||0.9"').words
    assert "dog" in marked(STEMS["dog"], 'translation="cat" prob="0.00001"').words
    found = marked("Dr. Who! No", 'translation="R&amp;D"')
    assert [phrase.source_words for phrase in found.phrases if phrase.origin == "markup"] == [(1, 6)]


@pytest.mark.parametrize(
    "line",
    [
        "a < b",
        "a & b",
        '<n translation="x">a',
        "<b>a</b>",
        '<n translation="">a</n>',
        '<n translation="x"/> a',
        '<n translation="x||y" prob="1">a</n>',
        '<n translation="x" prob="nan">a</n>',
        "a <!-- b -->",
        f'<n translation="x">{"a " * 70}</n>',
    ],
)
def test_broken_markup_is_refused_by_line(translator, line):
    with pytest.raises(InputError, match="line 2: "):
        mt.translate(translator, [LINE, line], markup=True)


def test_a_model_for_speech_restores_punctuation_and_case(toy_text):
    model = mt.train(*toy_text.train, speech=True, rounds=0, **PLAIN)
    spoken = [line.lower().rstrip(".") for line in toy_text.test[0]]
    assert accuracy(texts(model, spoken), toy_text.test[1]) > 0.8
    assert texts(model, ["?"]) == ["?"]


def test_pairs_of_several_sentences_are_split_and_some_are_held_out(toy_text):
    source, target = ([" ".join(side[n : n + 2]) for n in range(0, 200, 2)] for side in toy_text.train)
    source[0] = source[0].replace(".", ",", 1)
    sides = (Reader().words(Reader().read(side)) for side in (source, target))
    prepared = prepare(Material(annoport.pairing.pair(*sides)), Runtime(1))
    assert (len(prepared.text), prepared.held_out.sum()) == (199, 19)


def test_exported_tables_translate_again(translator, toy_text, tmp_path):
    files = {"arpa": tmp_path / "lm.arpa", "phrase_table": tmp_path / "table.gz"}
    mt.export(translator, **files)
    model = mt.train(*(side[:300] for side in toy_text.train), rounds=0, **files, **PLAIN)
    assert len(model.decoder.table) == len(translator.decoder.table)
    assert accuracy(texts(model, toy_text.test[0]), toy_text.test[1]) > 0.7


def test_the_smallest_texts_train_and_unusable_ones_are_refused():
    assert texts(mt.train(["ka"], ["one"], **PLAIN), ["ka"]) == ["one"]
    assert texts(mt.train(["ka " * 70], ["b"], **PLAIN), ["zu"]) == ["zu"]
    with pytest.raises(AnnoportError, match="has 2 segments but"):
        mt.train(["a", "b"], ["c"])
    with pytest.raises(AnnoportError, match="no pair with words on both sides"):
        mt.train(["a", ""], ["", "c"])


def test_a_model_with_a_valid_checksum_but_wrong_arrays_is_refused_or_harmless(toy_model, tmp_path):
    state, refused = read_model(toy_model, "translation", 1, lambda state: state), 0
    parts = [state["decoder"], *(part for part in state["decoder"].values() if isinstance(part, dict))]
    for part, name in [(own, key) for own in parts for key in own if isinstance(own[key], np.ndarray)]:
        array = part[name]
        extremes = (np.nan, np.finfo(array.dtype).max) if array.dtype.kind == "f" else (0, np.iinfo(array.dtype).max)
        for wrong in array[:-1], *(np.full_like(array, value) for value in extremes):
            part[name] = wrong
            write_model(tmp_path / "model", "translation", 1, state)
            try:
                with np.errstate(all="ignore"):
                    assert texts(tmp_path / "model", [LINE])[0]
            except InputError:
                refused += 1
        part[name] = array
    assert refused > 40


def test_an_output_that_cannot_hold_the_result_is_refused(translator, toy_text, tmp_path):
    with pytest.raises(annoport.AnnoportError, match="plain text"):
        annoport.mt.translate(translator, ["a"], tmp_path / "out.conllu")
    with pytest.raises(annoport.AnnoportError, match="standard output"):
        annoport.mt.train(["a"], ["b"], "-")


def test_keys_are_kept_in_a_keyed_output(translator, tmp_path):
    mt.translate(translator, annoport.Text([LINE], ["GEN 1:1"]), tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_text() == "GEN 1:1\tMaria helped the dog.\n"


def test_the_default_model_has_both_advisers_and_reloads(toy_text, tmp_path):
    trained = mt.train(*(side[:600] for side in toy_text.train), tmp_path / "model", rounds=1)
    assert list(trained.decoder.advisers) == ["senses", "names"]
    assert mt.translate(tmp_path / "model", toy_text.test[0]) == mt.translate(trained, toy_text.test[0])
    assert texts(mt.train(["ka"], ["one"]), ["ka", ""]) == ["one", ""]


def test_the_command_line_prints_lists_links_and_traces(toy_model):
    def run(*options):
        return run_annoport("mt", "translate", toy_model, "-", *options, stdin=f"\n{LINE}\n").stdout.splitlines()

    empty, row, phrase, *_ = (line.split("\t") for line in run("--nbest", 2, "--links", "--trace"))
    assert (empty[0], empty[2], row[0], row[2], row[5]) == (
        "1",
        "",
        "2",
        "Maria helped the dog.",
        "Maria helped the dog .",
    )
    assert "1-3" in row[3].split()
    assert (phrase[0], phrase[3]) == ("", "table")
    assert [json.loads(line)["text"] for line in run("--json")] == ["", "Maria helped the dog."]
