import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from review_support import ENGLISH, LINES, TREE, edit, toy_folder, words_at, written
from support import all_trees, assert_valid_ud, corpus_of, parse_conllu

import annoport
from annoport import Corpus, InputError, Progress, Text
from annoport.corpus.layers import certain
from annoport.formats import render
from annoport.workflows.reviewing import Review
from annoport.workflows.reviewing.edits import Accept, Attach, Label, Link, MergeSentences, SplitSentence, SplitWord
from annoport.workspace import Workspace, read_folder, with_corrections


class Notes(Progress):
    def __init__(self):
        self.text = ""

    def note(self, message):
        self.text += message


def verses(texts):
    """Keyed segments. A slash ends a sentence."""
    sentences = [part.split() for text in texts.values() for part in text.split("/")]
    offsets = np.cumsum([0, *(text.count("/") + 1 for text in texts.values())])
    return replace(Corpus.of_words(sentences), segment_offsets=offsets, keys=list(texts))


def after_change(tmp_path, before, after, segment, sentence=0):
    """Tag a sentence's first word in one text, put another in its place, and see where the tag went."""
    file = written(before, tmp_path / "text.conllu")
    with Review(file) as review:
        edit(review, segment, Label(1, "upos", "INTJ"), sentence=sentence)
    workspace = Workspace(written(after, file))
    corpus = workspace.contents().corpus
    tagged = [(one.index, [word.form for word in one]) for one in corpus if one[0].upos == "INTJ"]
    return tagged, [misfit.reason for misfit in workspace.misfits()]


@pytest.mark.parametrize(
    ("after", "tagged", "misfits"),
    [
        ({"0": "new", "v1": "a b", "v2": "c d/e f", "v3": "e f"}, [(3, ["e", "f"])], []),
        ({"v1": "a b", "v2": "c d/ef", "v3": "e f"}, [(2, ["e", "f"])], []),
        ({"v1": "a b", "v2": "c/d e f", "v3": "e f"}, [(2, ["e", "f"])], []),
        ({"v1": "a b", "v2": "c D/x/e f", "v3": "e f"}, [(3, ["e", "f"])], []),
        ({"w1": "a b", "w2": "c d/e f", "w3": "e f"}, [(2, ["e", "f"])], []),
        ({"v1": "a b", "v2": "c d/e g", "v3": "e f"}, [], ["its text has changed"]),
        (
            {"v1": "a b", "v3": "e f", "v4": "g", "v5": "c d/e f", "v6": "h"},
            [],
            ["its segment is no longer in the text"],
        ),
    ],
    ids=["added verse", "other words", "other sentences", "neighbour reworded", "renamed", "reworded", "gone"],
)
def test_a_correction_follows_its_verse(tmp_path, after, tagged, misfits):
    before = verses({"v1": "a b", "v2": "c d/e f", "v3": "e f"})
    assert after_change(tmp_path, before, verses(after), 1, 1) == (tagged, misfits)


def test_neighbours_tell_repeated_lines_apart(tmp_path):
    before, after = (Corpus.of_words([[line] for line in lines]) for lines in ("aXbXc", "noaXbXc"))
    assert after_change(tmp_path, before, after, 3) == ([(5, ["X"])], [])


def test_a_misfit_is_reported_and_comes_back_with_its_text(tmp_path):
    before, after = verses({"v1": "a b", "v2": "c"}), verses({"v1": "a x", "v2": "c"})
    after_change(tmp_path, before, after, 0)
    read_folder(tmp_path / "text.conllu.review", progress=(notes := Notes()))
    assert "no longer fit the text: 1 (v1)" in notes.text
    assert Workspace(written(before, tmp_path / "text.conllu")).contents().corpus[0][0].upos == "INTJ"


def named(*sentences):
    """A plain file's text from such as `a:dog`, which is the sentence `the dog runs` with the name `a`."""
    rows = "1 the _ DET _ _ 2 det 2:det _\n2 {} _ NOUN _ _ 3 nsubj 3:nsubj _\n3 runs _ VERB _ _ 0 root 0:root _\n\n"
    return "".join(
        f"# sent_id = {name}\n# gloss = {noun}\n" + rows.replace(" ", "\t").format(noun)
        for name, noun in (sentence.split(":") for sentence in sentences)
    )


@pytest.mark.parametrize(
    ("before", "after", "tagged"),
    [
        ("a:dog b:cat c:dog", "b:cat c:dog", []),
        ("a:dog b:dog", "b:dog", []),
        ("a:dog b:cat c:dog", "c:dog b:cat a:dog", [2]),
        ("a:dog b:cat c:dog", "a:rat b:cat c:dog", []),
        ("a:dog b:cat c:dog", "z:dog b:cat c:dog", [0]),
        ("s1:dog s2:cat", "s1:rat s2:bat s3:dog s4:cat", [2]),
    ],
    ids=["deleted", "deleted beside its twin", "moved", "reworded", "renamed", "numbered anew"],
)
def test_a_correction_follows_its_sent_id(tmp_path, before, after, tagged):
    found, misfits = after_change(tmp_path, *(parse_conllu(named(*text.split())) for text in (before, after)), 0)
    assert ([index for index, _ in found], len(misfits)) == (tagged, not tagged)


@pytest.mark.parametrize("change", [SplitWord(3, ("r", "uns")), SplitSentence(3), MergeSentences()])
def test_changes_to_the_file_show_beside_a_split_or_merge(tmp_path, change):
    (file := tmp_path / "a.conllu").write_text(named("a:dog", "b:cat"))
    with Review(file) as review:
        edit(review, 0, Label(2, "lemma", "hound"), change)
        before = "".join(render(review.exported(accepted_only=False)))

    def changed(text):
        return text.replace("NOUN", "PROPN").replace("det", "nmod")

    file.write_text(changed(file.read_text()))
    with Review(file) as review:
        after = "".join(render(review.exported(accepted_only=False)))
    assert sorted(after.splitlines()) == sorted(changed(before).splitlines())


def test_a_file_can_be_replaced_by_its_export(tmp_path):
    (file := tmp_path / "a.conllu").write_text(named("a:dog", "b:cat", "c:rat", "d:bat"))
    with Review(file) as review:
        edit(review, 0, SplitSentence(3), SplitSentence(2))
        edit(review, 1, MergeSentences(), Accept(TREE))
        exported = "".join(render(review.exported(accepted_only=False)))
    file.write_text(exported)
    with Review(file) as review:
        assert review.workspace.misfits() == []
        again = "".join(render(review.exported(accepted_only=False)))
        assert sorted(again.replace("|", " ").split()) == sorted(exported.replace("|", " ").split())
        assert review.queues.tally() == (1, 0, 5)
        assert review.sheet(review.find("a+3")).sentence.words[0].form == "dog"
        edit(review, 3, Attach(1, 0, swap=True))
    file.write_text(exported.replace("bat", "bee"))
    with Review(file) as review:
        assert (review.workspace.misfits(), review.queues.tally()) == ([], (0, 0, 5))
        assert review.sheet(review.find("b")).sentence.status is None


def test_a_dismissed_misfit_is_kept_but_not_reported(tmp_path):
    before, after = verses({"v1": "a b", "v2": "c"}), verses({"v1": "a x", "v2": "c"})
    after_change(tmp_path, before, after, 0)
    with Review(file := tmp_path / "text.conllu") as review:
        review.workspace.dismiss([misfit.id for misfit in review.workspace.misfits()])
    read_folder(file, progress=(notes := Notes()))
    with_corrections(after, tmp_path / "text.conllu.review", notes)
    assert "no longer fit" not in notes.text
    assert Workspace(written(before, file)).contents().corpus[0][0].upos == "INTJ"


def test_a_new_transfer_keeps_corrections_and_learns_from_them(tmp_path):
    folder = toy_folder(tmp_path)
    with Review(folder) as review:
        for segment in range(8):
            particle = [word.form for word in words_at(review, segment)].index("wo") + 1
            edit(review, segment, Label(particle, "upos", "PART"), Accept(TREE))
        edit(review, 0, Label(1, "feats", "Case=Nom"))
        form = words_at(review, 10)[0].form
        edit(review, 10, SplitWord(1, (form[:2], form[2:])), Attach(1, 2), Link(1, "en", 3, linked=True))
        edit(review, 11, SplitSentence(3))
        undone = edit(review, 12, Label(1, "upos", "INTJ")).action
    english = Corpus.concatenate([corpus_of("Title/NOUN/0/root"), ENGLISH])
    result = annoport.transfer(["Titel", *LINES], replace(english, name="en"), folder, progress=(notes := Notes()))

    assert "corrections to 12 sentences" in notes.text
    assert_valid_ud(folder / "corpus.conllu")
    corpus, (source,) = read_folder(folder)
    for one in (result.corpus, corpus):
        assert all_trees(one)
        assert np.flatnonzero(certain(one, "feats")).tolist() == [1]
        assert one.upos.isin("PART")[one.form.isin("wo")].mean() > 0.9
        assert ([word.form for word in one[11]][:2], one[11][0].head) == ([form[:2], form[2:]], 2)
        assert [sentence.sent_id for sentence in one.segment(12)] == ["13-1", "13-2"]
        assert certain(one, "head").sum() == sum(len(line.split()) for line in LINES[:8]) + 1
    assert (3, 0) in source.links.above(1)[11]
    with Review(folder) as review:
        assert review.queues.tally().accepted == 8
        review.revert(undone)
        assert words_at(review, 13)[0].is_draft("upos")


def test_links_are_read_back_beside_empty_verses(tmp_path):
    keys = [f"v{number}" for number in range(len(LINES))]
    result = annoport.transfer(Text(["", *LINES[1:]], keys), replace(ENGLISH, keys=keys), tmp_path, layers=["upos"])
    (made,), (read,) = result.sources, read_folder(tmp_path).sources
    assert np.array_equal(made.text.linked_words(made.links), read.text.linked_words(read.links))


def test_snapshots_stand_for_their_files(tmp_path):
    folder = toy_folder(tmp_path)
    file, snapshot = folder / "corpus.conllu", folder / "cache" / "corpus.conllu.annoport"
    assert "".join(render(read_folder(folder).corpus)) == file.read_text()
    file.write_text(file.read_text().replace("\tVERB\t", "\tAUX\t"))
    assert "VERB" not in read_folder(folder).corpus.upos.values()
    snapshot.write_bytes(snapshot.read_bytes()[:-9])
    assert "AUX" in read_folder(folder).corpus.upos.values()
    assert not (folder / "corrections.sqlite").exists()


def test_export_and_search_see_the_corrections(tmp_path):
    folder = toy_folder(tmp_path)
    with pytest.raises(InputError, match="no accepted sentences"):
        annoport.export(folder, accepted_only=True)
    with Review(folder) as review:
        edit(review, 3, Label(1, "upos", "INTJ"), Accept(TREE))
    parts = annoport.export(folder, tmp_path / "ud", shares=(1, 0, 0), accepted_only=True)
    assert [(sentence.text, sentence[0].upos) for sentence in parts["train"]] == [(LINES[3], "INTJ")]
    assert annoport.search(folder, "pattern { X [upos=INTJ] }").count == 1


@pytest.mark.parametrize(
    ("statement", "problem"),
    [("PRAGMA user_version = 99", "newer annoport"), ("CREATE TABLE a (b)", "not from `review`"), (None, "restore")],
)
def test_a_foreign_store_is_refused_and_left_alone(tmp_path, statement, problem):
    store = toy_folder(tmp_path) / "corrections.sqlite"
    if statement:
        with closing(sqlite3.connect(store)) as database:
            database.execute(statement)
    else:
        store.write_text("not a database, " * 20)
    before = store.read_bytes()
    with pytest.raises(InputError, match=problem), Review(store.parent):
        pass
    assert store.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "problem"), [(".", "has no project.json"), ("a.txt", "is not CoNLL-U"), ("b", "no such"), ("e", "no sent")]
)
def test_other_paths_are_refused_and_nothing_is_made(tmp_path, name, problem):
    (tmp_path / "a.txt").write_text("a b\n")
    (tmp_path / "e").touch()
    with pytest.raises(InputError, match=problem), Review(tmp_path / name):
        pass
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.txt", "e"]
