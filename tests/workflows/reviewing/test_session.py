import shutil
import time

import numpy as np
import pytest
from review_support import LINES, TOY, TREE, edit, toy_folder, words_at, written
from support import all_trees, bare, corpus_of, is_tree

from annoport import Corpus, InputError
from annoport.corpus.layers import certain
from annoport.runtime import Runtime
from annoport.workflows.reviewing import Place, Review, background
from annoport.workflows.reviewing.edits import (
    Accept,
    Attach,
    EditError,
    Entity,
    Label,
    Link,
    MergeSentences,
    Skip,
    SplitSentence,
    SplitWord,
)
from annoport.workflows.reviewing.retraining import retrain
from annoport.workspace import ConflictError, Workspace, read_folder


@pytest.fixture
def review(tmp_path):
    with Review(toy_folder(tmp_path), threads=1) as opened:
        yield opened


def particle(review, segment):
    return [word.form for word in words_at(review, segment)].index("wo") + 1


def test_one_fixed_arc_redraws_the_drafts_around_it(review):
    verb = len(words_at(review, 0)) - 1
    assert (words_at(review, 0)[verb - 1].head, words_at(review, 0)[-1].head) == (0, verb)
    words = edit(review, 0, Attach(1, 0)).sheet.sentence.words
    assert is_tree([word.head for word in words])
    assert (words[0].head, words[0].deprel, words[0].decided) == (0, "root", {"head", "deprel"})
    assert words[-1].head == 1
    assert all(word.is_draft("head") for word in words[1:])


def test_an_edit_to_an_old_revision_is_refused(review):
    seen = review.sheet(Place(0, 0)).revision
    first = edit(review, 0, Label(1, "lemma", "one")).action
    with pytest.raises(ConflictError, match="changed elsewhere"):
        review.edit(Place(0, 0), seen, Label(1, "lemma", "two"))
    edit(review, 0, Label(2, "lemma", "three"))
    with pytest.raises(ConflictError, match="cannot be undone"):
        review.revert(first)
    assert [word.lemma for word in words_at(review, 0)[:2]] == ["one", "three"]


def test_a_folder_is_open_to_one_reviewer_even_without_its_cache(review):
    shutil.rmtree(review.workspace.location.folder / "cache")
    with pytest.raises(InputError, match="is open in another"), Review(review.workspace.location.folder):
        pass


def test_accepting_confirms_only_the_chosen_layers(review):
    words = edit(review, 0, Accept(TREE)).sheet.sentence.words
    assert all(word.is_certain("head") and word.is_draft("lemma") for word in words)
    assert [sentence.text for sentence in review.exported(accepted_only=True)] == LINES[:1]


def test_a_decided_none_is_certain_and_marked_only_where_it_must_be(review):
    edit(review, 0, Label(1, "feats", ""))
    edit(review, 1, Accept((*TREE, "feats")))
    corpus = review.workspace.contents().corpus
    assert np.flatnonzero(certain(corpus, "feats")).tolist() == [0, *corpus[1].word_indices]
    assert np.flatnonzero(corpus.attribute("FeatsConf").isin("certain")).tolist() == [0]


def test_the_queue_offers_each_text_once(review):
    texts = []
    while place := review.queues.most_useful():
        review.queues.plan(place)
        saved = edit(review, place.segment, Skip() if len(texts) == 3 else Accept(TREE))
        texts.append(saved.sheet.sentence.frame.comment("text"))
    assert sorted(texts) == sorted(set(LINES))
    assert review.queues.tally() == (len(texts) - 1, 1, len(LINES))
    assert len(review.queues.skipped()) == 1


def test_both_halves_of_a_split_sentence_are_queued(review):
    edit(review, 0, SplitSentence(3), Accept(TREE))
    assert review.queues.unfinished(None) == Place(0, 1)
    assert review.queues.tally() == (1, 0, len(LINES) + 1)
    with pytest.raises(EditError, match="another segment"):
        edit(review, 0, MergeSentences(), sentence=1)


def test_links_follow_a_split_word_and_a_persons_choice(review):
    def links():
        return {cell for cell, weight in review.sheet(Place(0, 0)).translations[0].cells.items() if weight > 0.5}

    before, form = links(), words_at(review, 0)[0].form
    (position,) = (i for i, j in before if j == 0)
    edit(review, 0, SplitWord(1, (form[:2], form[2:])))
    assert links() == {(position, 0)} | {(i, j + 1) for i, j in before}
    edit(review, 0, Link(1, "en", position, linked=False), Link(1, "en", position + 1, linked=True))
    assert {i for i, j in links() if j == 0} == {position + 1}
    (source,) = read_folder(review.workspace.location.folder).sources
    assert set(source.links.above(0.5)[0]) == links()


def test_why_names_the_votes_and_the_linked_word(review):
    sheet = review.sheet(Place(0, 0))
    why = review.explainer.explain(sheet, len(sheet.sentence.words) - 1, "upos")
    assert (why.origins, why.votes[0][:2], why.counterparts[0].label) == (["en"], ("en", "VERB"), "VERB")
    assert why.elsewhere[0][0] == "VERB"
    assert review.explainer.explain(sheet, len(sheet.sentence.words) - 1, "head").votes[0].label == "root"


def test_a_fix_goes_to_like_cases_but_not_to_decisions(review):
    edit(review, 1, Accept(TREE))
    likeness = edit(review, 0, Label(particle(review, 0), "upos", "PART")).likeness
    cases = review.like_cases(likeness)
    assert [case.place.segment for case in cases] == list(range(2, len(LINES)))
    with pytest.raises(ConflictError, match="since the preview"):
        review.fix_like_cases(likeness, review.workspace.changes - 1, ())
    action, count = review.fix_like_cases(likeness, review.workspace.changes, {cases[0].position})
    assert (count, review.workspace.contents().corpus.upos.isin("PART").sum()) == (len(LINES) - 3, len(LINES) - 2)
    review.revert(action)
    assert review.workspace.contents().corpus.upos.isin("PART").sum() == 1


@pytest.mark.parametrize(
    ("make", "fixed"),
    [
        (lambda id_: SplitWord(id_, ("w", "o")), lambda corpus: corpus.form.isin("o")),
        (lambda id_: Entity(id_, id_, "LOC"), lambda corpus: corpus.attribute("NER").isin("B-LOC")),
        (lambda id_: Attach(id_, id_ + 1), lambda corpus: certain(corpus, "head") & (corpus.head == corpus.ids + 1)),
    ],
)
def test_other_fixes_can_be_repeated(review, make, fixed):
    likeness = edit(review, 0, make(particle(review, 0))).likeness
    _, count = review.fix_like_cases(likeness, review.workspace.changes, ())
    assert fixed(review.workspace.contents().corpus).sum() == count + 1 > 10
    assert all_trees(review.workspace.contents().corpus)


def test_a_relation_fixed_in_like_cases_leaves_their_heads_drafts(review):
    likeness = edit(review, 0, Label(particle(review, 0), "deprel", "mark")).likeness
    _, count = review.fix_like_cases(likeness, review.workspace.changes, ())
    corpus = review.workspace.contents().corpus
    assert (certain(corpus, "deprel").sum(), certain(corpus, "head").sum()) == (count + 1, 1)
    assert count > 100
    assert edit(review, 0, Label(1, "deprel", "root")).likeness is None

    id_ = particle(review, 1)
    head = words_at(review, 1)[id_ - 1].head
    word = edit(review, 1, Attach(head, id_)).sheet.sentence.words[id_ - 1]
    assert (word.deprel, word.is_certain("deprel"), word.head > 0) == ("mark", True, True)


def test_like_cases_never_swap_a_certain_head(tmp_path):
    file = written(corpus_of(*["the/DET/2/det dog/NOUN/3/nsubj runs/VERB/0/root"] * 2), tmp_path / "a.conllu")
    with Review(file) as review:
        likeness = edit(review, 0, Attach(2, 1, swap=True)).likeness
        with pytest.raises(EditError, match="overruling what is certain"):
            review.fix_like_cases(likeness, review.workspace.changes, ())
        assert [word.head for word in words_at(review, 1)] == [2, 3, 0]


def test_retraining_learns_and_keeps_every_decision(review):
    for segment in range(10):
        edit(review, segment, Label(particle(review, segment), "upos", "PART"), Accept(TREE))
    edit(review, 20, Label(1, "feats", ""))
    undone = edit(review, 21, Label(1, "upos", "INTJ")).action
    retrain(Workspace(review.workspace.location.folder), Runtime(1))
    # These happen while it runs.
    review.revert(undone)
    edit(review, 22, Label(1, "upos", "X"))
    on_show = review.sheet(Place(30, 0)).revision
    review.take_up_draft()

    assert review.sheet(Place(30, 0)).revision == on_show
    assert words_at(review, 31)[particle(review, 31) - 1].upos == "PART"
    assert words_at(review, 30)[particle(review, 30) - 1].upos == "PART"
    assert (words_at(review, 20)[0].feats, words_at(review, 22)[0].upos) == ("_", "X")
    assert words_at(review, 21)[0].is_draft("upos")
    (report,) = review.workspace.history
    assert (report["trained_on"], report["tested_on"]) == (8, 2)
    assert report["scores"]["First draft"]["UPOS"] < report["scores"]["New draft"]["UPOS"] == 1
    corpus = read_folder(review.workspace.location.folder).corpus
    assert certain(corpus, "head").sum() == TOY.sentence_offsets[10]


def test_a_damaged_retraining_can_be_deleted_without_loss(review):
    edit(review, 0, Label(1, "lemma", "mine"))
    folder = review.workspace.location.folder
    (folder / "retrained").mkdir()
    (folder / "retrained" / "draft.annoport").write_text("damaged")
    with pytest.raises(InputError, match=r"or delete .*retrained, which holds no corrections"):
        read_folder(folder)
    shutil.rmtree(folder / "retrained")
    assert read_folder(folder).corpus.lemma[0] == "mine"


def test_what_a_library_prints_does_not_disturb_retraining(tmp_path, monkeypatch):
    monkeypatch.setattr(background, "_WORKER", f"print('chatter', flush=True); {background._WORKER}")
    with Review(written(bare(TOY), tmp_path / "bare.conllu")) as review:
        review.retrainer.start()
        deadline = time.monotonic() + 120
        while review.retrainer.stage and time.monotonic() < deadline:
            time.sleep(0.05)
        assert "has no tags or heads" in review.retrainer.error


def test_a_plain_file_is_learned_from_and_never_changed(tmp_path):
    file = written(Corpus.concatenate([TOY.take_sentences(np.arange(40)), bare(TOY)]), tmp_path / "toy.conllu")
    before = file.read_bytes()
    with Review(file, threads=1) as review:
        edit(review, 50, Label(1, "upos", "X"), MergeSentences())
        retrain(Workspace(file), Runtime(1))
        review.take_up_draft()
        assert review.workspace.history[0]["scores"]["New model alone"]["LAS"] > 0.8
    corpus = read_folder(tmp_path / "toy.conllu.review").corpus
    assert all_trees(corpus)
    assert (len(corpus), corpus[50][0].upos, corpus[50].text) == (159, "X", " ".join(LINES[10:12]))
    assert certain(corpus, "head").sum() == TOY.sentence_offsets[40]
    assert file.read_bytes() == before


def test_a_broken_tree_can_be_mended_but_not_accepted(tmp_path):
    with Review(written(corpus_of("a/X/2/dep b/X/1/dep c/X/0/root d/X/0/root"), tmp_path / "a.conllu")) as review:
        edit(review, 0, Attach(4, 3))
        with pytest.raises(EditError, match="cycle or a second root"):
            edit(review, 0, Accept(TREE))
        assert edit(review, 0, Attach(1, 3), Accept(TREE)).sheet.sentence.status == "accepted"
