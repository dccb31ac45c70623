"""Whatever is written in the smaller formats is read back, however the file was saved."""

import csv
import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annoport.corpus.column import fold
from annoport.formats import arpa, lexicon, phrase_table, scored_links, sense_rows
from annoport.formats.dictionary import read_dictionary
from annoport.formats.gazetteer import UNTYPED, Name, read_gazetteer
from annoport.formats.verb_tables import read_classes, read_verbs
from annoport.formats.word_table import read_labels, read_word_table

PLAIN = st.text("abé中𐐷'\u200d", min_size=1, max_size=4).filter(lambda word: word[0] != "'")
WORD = PLAIN | st.sampled_from(["=1", "-", "'=", "&amp;", "|||", "<s>", "[x]", "a,b", ";", "\\end\\", 'a"b'])
PHRASE = st.lists(WORD, min_size=1, max_size=3)
SHARE = st.sampled_from([0.0, 0.125, 0.5, 1.0])
SAVING = st.sampled_from(
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.removesuffix("\n"),
        lambda text: text.replace("\n", " \n") + "\n\n",
    ]
)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("properties") / "file"

    def save(chunks, saving):
        path.write_bytes(saving("".join(chunks)).encode())
        return path

    return save


@given(st.lists(st.tuples(PHRASE, PHRASE, st.lists(SHARE, min_size=4, max_size=4)), min_size=1, max_size=4), SAVING)
def test_phrase_tables(saved, entries, saving):
    pairs = [phrase_table.PhrasePair(*entry, [(len(entry[0]) - 1, 0)], len(entry[1]) - 1 or None) for entry in entries]
    assert phrase_table.read(saved(phrase_table.render(pairs), saving)) == pairs


@given(st.lists(WORD, unique=True, max_size=5), st.integers(1, 3), st.integers(0, 99), SAVING)
def test_language_models(saved, words, order, seed, saving):
    vocabulary, random = [*arpa.MARKERS, *words], np.random.default_rng(seed)
    ngrams = [np.arange(len(vocabulary))[:, None], *(random.integers(len(vocabulary), size=(4, n)) for n in (2, 3))]
    orders = [arpa.Order(one, *-random.integers(9, size=(2, len(one))) / 4) for one in ngrams[:order]]
    orders[-1].backoffs[:] = 0
    found = arpa.read(saved(arpa.render(arpa.Ngrams(vocabulary, orders)), saving))
    assert found.vocabulary == vocabulary
    assert [[part.tolist() for part in one] for one in found.orders] == [
        [part.tolist() for part in one] for one in orders
    ]


@given(st.lists(st.tuples(WORD, WORD, SHARE), min_size=1, max_size=4), SAVING)
def test_lexicons_as_word_lists_and_as_dictionaries(saved, entries, saving):
    path = saved(lexicon.render(lexicon.Entry(source, target, 1, 1, p, 1) for source, target, p in entries), saving)
    assert lexicon.read_word_list(path) == [entry[:2] for entry in entries]
    assert read_dictionary(path).translations == [(source, (target,), p) for source, target, p in entries]


@given(st.lists(st.tuples(PLAIN, PLAIN), min_size=1, max_size=4), st.sampled_from("\t;, "), st.booleans(), SAVING)
def test_word_lists_with_any_separator(saved, entries, separator, quoted, saving):
    csv.writer(text := io.StringIO(), delimiter=separator, quoting=int(quoted), lineterminator="\n").writerows(entries)
    assert lexicon.read_word_list(saved(text.getvalue(), saving)) == entries


@given(st.lists(st.tuples(PLAIN, PLAIN), min_size=1, max_size=4, unique_by=lambda entry: entry[0]), SAVING)
def test_cedict(saved, entries, saving):
    lines = (f"{word} {word} [a1] /to {verb}/a noun/\n" for word, verb in entries)
    assert read_dictionary(saved(lines, saving)).translations == [(verb, (word,), 0.5) for word, verb in entries]


@given(st.lists(st.tuples(WORD, WORD, PHRASE, st.none() | SHARE), max_size=4))
def test_sense_rows(entries):
    rows = [sense_rows.SenseRow(lemma, sense, len(words) - 1, " ".join(words), p) for lemma, sense, words, p in entries]
    assert sense_rows.parse("".join(sense_rows.render(rows, confidence=True)).split("\n"), "test") == rows


@given(st.lists(st.tuples(PHRASE, PHRASE, st.sampled_from(["PER", "LOC", ""])), min_size=1, max_size=4), SAVING)
def test_gazetteers(saved, entries, saving):
    lines = (f"{'  '.join(source)}\t{' '.join(target)}\t{kind}\n" for source, target, kind in entries)
    names = [Name(" ".join(source), " ".join(target), kind or UNTYPED) for source, target, kind in entries]
    assert read_gazetteer(saved(lines, saving)) == names


@given(
    st.lists(st.tuples(PLAIN, st.lists(PLAIN, min_size=1, max_size=3)), max_size=4), st.sampled_from("\t;, "), SAVING
)
def test_word_tables_and_labels(saved, rows, separator, saving):
    path = saved((f"{word}{separator}{' '.join(items)}\n" for word, items in rows), saving)
    assert [row[:2] for row in read_word_table(path, "utf-8", "")] == [(fold(word), items) for word, items in rows]
    assert read_labels(path, "utf-8") == [item for word, items in rows for item in (word, *items)]


@given(st.dictionaries(PLAIN, PLAIN, max_size=4), st.sampled_from("\t;,"), SAVING)
def test_verbs_and_their_classes(saved, classes, separator, saving):
    path = saved((f"{verb}{separator}{label}\n" for verb, label in [("Verb", "Class"), *classes.items()]), saving)
    assert (read_verbs(path), read_classes(path)) == (list(classes), classes)


@given(st.lists(st.text(), max_size=3))
def test_scored_links_are_a_line_of_json_each(texts):
    pairs = [scored_links.ScoredPair(1, text, 0.5, (text, ""), ([text], []), ([(0, 1)], []), []) for text in texts]
    records = map(json.loads, "".join(scored_links.render(pairs)).splitlines())
    assert [(record["key"], record["source"]["words"]) for record in records] == [(text, [text]) for text in texts]
