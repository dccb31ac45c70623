import random
from contextlib import suppress

import pytest
from review_support import TREE, edit, sentence_of, toy_folder, words_at, written
from support import all_trees, assert_valid_ud, corpus_of, parse_conllu

import annoport
from annoport.corpus.arguments import stated_pairs
from annoport.workflows.reviewing import Place, Review, labelling, restructuring
from annoport.workflows.reviewing.edits import (
    Accept,
    Argument,
    Attach,
    EditError,
    Entity,
    Label,
    Link,
    MergeSentences,
    MergeWords,
    SplitSentence,
    SplitWord,
    TreeError,
)
from annoport.workspace import read_folder
from annoport.workspace.passage import letters_of

DOGS = "The/DET/2/det dogs/NOUN/3/nsubj/Number=Plur chase/VERB/0/root cats/NOUN/3/obj"
RICH = """\
# newdoc
# sent_id = a
# text = Sue ging zum New York und Bob auch.
1	Sue	Sue	PROPN	_	_	2	nsubj	2:nsubj	NER=B-PER|ArgOf=2|ArgRel=nsubj|Gloss=a=b
2	ging	gehen	VERB	_	Tense=Past	0	root	0:root	NER=O
3-4	zum	_	_	_	_	_	_	_	_
3	zu	zu	ADP	_	_	5	case	5:case	NER=O
4	dem	der	DET	_	Case=Dat	5	det	5:det	NER=O
5	New	New	PROPN	_	_	2	obl	2:obl	NER=B-LOC
6	York	York	PROPN	_	Number=Sing	5	flat	5:flat	NER=I-LOC
7	und	und	CCONJ	_	_	8	cc	8.1:cc	NER=O
8	Bob	Bob	PROPN	_	_	2	conj	8.1:nsubj	NER=B-PER|ArgOf=2|ArgRel=nsubj
8.1	ging	gehen	VERB	_	_	_	_	2:conj	_
9	auch	auch	ADV	_	_	8	orphan	8.1:advmod	NER=O|SpaceAfter=No
10	.	.	PUNCT	_	_	2	punct	2:punct	NER=O

"""


def heads(sentence):
    return [word.head for word in sentence.words]


def labelled(layer, value, word=2):
    sentence = sentence_of(corpus_of(DOGS))
    labelling.label(sentence, Label(word, layer, value), labelling.inventory_of(corpus_of(DOGS)))
    return sentence.words[word - 1].value(layer)


@pytest.mark.parametrize(
    ("layer", "typed", "stored"),
    [
        ("upos", " verb", "VERB"),
        ("deprel", "NSUBJ:pass", "nsubj:pass"),
        ("feats", "Number = Sing Case=Nom,Acc|", "Case=Acc,Nom|Number=Sing"),
        ("feats", "", "_"),
        ("lemma", " cafe\u0301\tau\nlait ", "café au lait"),
    ],
)
def test_values_are_tidied(layer, typed, stored):
    assert labelled(layer, typed) == stored


@pytest.mark.parametrize(
    ("layer", "typed", "problem"),
    [
        ("upos", "NN", "not a tag"),
        ("deprel", "subject", "not a relation"),
        ("deprel", "root", "two roots"),
        ("feats", "plural", "not a feature"),
        ("feats", "Case=Nom|Case=Acc", "stands twice"),
        ("lemma", "a\0", "control"),
        ("lemma", "a" * 1001, "up to 1,000"),
    ],
)
def test_bad_values_are_refused(layer, typed, problem):
    with pytest.raises(EditError, match=problem):
        labelled(layer, typed)


@pytest.mark.parametrize(("head", "problem", "swapped"), [(1, "cycle", [3, 1, 0, 3]), (0, "two roots", [2, 0, 2, 3])])
def test_a_certain_arc_gives_way_only_when_asked(head, problem, swapped):
    sentence = sentence_of(corpus_of(DOGS))
    with pytest.raises(TreeError, match=problem):
        labelling.attach(sentence, Attach(2, head))
    assert heads(sentence) == [2, 3, 0, 3]
    labelling.attach(sentence, Attach(2, head, swap=True))
    assert heads(sentence) == swapped
    assert [word.deprel == "root" for word in sentence.words] == [head == 0 for head in swapped]


def test_one_stated_argument_keeps_those_of_the_tree_as_drafts():
    sentence = sentence_of(corpus_of(DOGS))
    labelling.mark_argument(sentence, Argument(1, 3, "iobj"))
    assert [word.arguments for word in sentence.words] == [{3: "iobj"}, {3: "nsubj"}, {}, {3: "obj"}]
    assert [word.is_draft("ArgOf") for word in sentence.words] == [False, True, True, True]


def test_an_entity_cuts_another_short():
    sentence = sentence_of(parse_conllu(RICH))
    labelling.mark_entity(sentence, Entity(5, 4, "ORG"))
    assert [word.value("NER") for word in sentence.words[3:6]] == ["B-ORG", "I-ORG", "B-LOC"]


def test_splitting_and_merging_a_word_loses_nothing():
    sentence, before = (sentence_of(parse_conllu(RICH)) for _ in range(2))
    restructuring.split_word(sentence, SplitWord(1, ("S", "ue")))
    assert [(word.form, word.head, word.value("NER")) for word in sentence.words[:2]] == [
        ("S", 2, "B-PER"),
        ("ue", 3, "I-PER"),
    ]
    assert sentence.words[8].arguments == {3: "nsubj"}
    assert (sentence.words[8].deps, sentence.frame.multiwords[0][:2]) == ("9.1:nsubj", (4, 5))
    restructuring.merge_words(sentence, 1)
    assert sentence.frame[1:] == before.frame[1:]
    for word, old in zip(sentence.words, before.words, strict=True):
        assert (word.form, word.lemma, word.head, word.deps) == (old.form, old.lemma, old.head, old.deps)
        assert sorted(word.misc.split("|")) == sorted(old.misc.split("|"))


def test_parts_that_do_not_spell_the_word_make_a_multiword_token():
    sentence = sentence_of(parse_conllu(RICH))
    restructuring.merge_words(sentence, 3)
    assert (sentence.words[2].form, sentence.words[2].feats, sentence.frame.multiwords) == ("zum", "Case=Dat", ())
    restructuring.split_word(sentence, SplitWord(3, ("zu", "dem")))
    assert sentence.frame.multiwords[0][:3] == (3, 4, "zum")


def test_splitting_and_merging_sentences_keeps_the_other_arcs():
    passage = [sentence_of(parse_conllu(RICH))]
    restructuring.split_sentence(passage, 0, 7)
    assert [heads(half) for half in passage] == [[2, 0, 5, 5, 2, 5], [2, 0, 2, 2]]
    assert [(half.frame.comment("sent_id"), half.frame.comment("text")) for half in passage] == [
        ("a", "Sue ging zum New York"),
        ("a+2", "und Bob auch."),
    ]
    restructuring.merge_sentences(passage, 0)
    assert heads(passage[0]) == [2, 0, 5, 5, 2, 5, 8, 2, 8, 8]


@pytest.mark.parametrize("typed", ["caf\u00e9", "cafe\u0301"])
def test_a_decomposed_word_splits_into_tokens_of_its_own_letters(typed):
    sentence = sentence_of(corpus_of("cafe\u0301s/NOUN/0/root"))
    restructuring.split_word(sentence, SplitWord(1, (typed, "s")))
    assert [(token.form, token.space_after) for token in sentence.tokens()] == [("cafe\u0301", False), ("s", True)]


def test_a_merge_keeps_the_comments_of_both_sentences():
    passage = [sentence_of(corpus_of(DOGS)) for _ in "ab"]
    for sentence, name in zip(passage, "ab", strict=True):
        own = f"# newpar id = {name}", f"# sent_id = {name}", f"# gloss = {name}", f"# news = {name}", "# by = Sue"
        sentence.frame = sentence.frame._replace(comments=own)
    restructuring.merge_sentences(passage, 0)
    kept = {"newpar id = a", "sent_id = a", "gloss = a b", "news = a", "news = b", "by = Sue"}
    assert sorted(line[2:] for line in passage[0].frame.comments) == sorted(kept)


def test_a_split_never_repeats_a_name(tmp_path):
    text = "".join(RICH.replace("sent_id = a", f"sent_id = {name}") for name in ("a", "a+", "a+2"))
    with Review(written(parse_conllu(text), tmp_path / "a.conllu")) as review:
        for segment in range(3):
            edit(review, segment, SplitSentence(7), SplitSentence(2))
        assert len({sentence.sent_id for sentence in review.exported(accepted_only=False)}) == 9


@pytest.mark.parametrize(
    ("change", "changed"),
    [
        (Attach(5, 1), {5: "1:obl:zu"}),
        (Label(5, "deprel", "obj"), {5: "2:obj"}),
        (Attach(1, 0, swap=True), {1: "0:root", 2: "1:dep"}),
        (Attach(9, 2), {}),
        (Attach(8, 0, swap=True), {2: "8:dep", 8: "0:root|8.1:nsubj"}),
    ],
)
def test_an_enhanced_arc_follows_the_basic_one_that_it_mirrors(tmp_path, change, changed):
    with Review(written(parse_conllu(RICH.replace("2:obl", "2:obl:zu")), tmp_path / "a.conllu")) as review:
        before = dict(enumerate((word.deps for word in words_at(review, 0)), 1))
        words = edit(review, 0, change).sheet.sentence.words
        assert dict(enumerate((word.deps for word in words), 1)) == before | changed


@pytest.mark.parametrize(("change", "status"), [(Attach(1, 3), "accepted"), (Attach(1, 0, swap=True), None)])
def test_a_sentence_is_accepted_only_while_what_was_certain_stays_so(change, status):
    sentence = sentence_of(corpus_of(DOGS))
    labelling.accept(sentence, TREE)
    labelling.attach(sentence, change)
    assert sentence.status == status


def random_edit(chance, words):
    word, other = chance.randint(1, len(words)), chance.randint(0, len(words))
    form = words[word - 1].form.replace(" ", "")
    return chance.choice(
        [
            *[Attach(word, other, chance.random() < 0.5)] * 2,
            Label(word, "deprel", chance.choice(["obj", "root"])),
            Label(word, "upos", "ADJ"),
            Entity(word, min(word + 1, len(words)), chance.choice(["", "ORG"])),
            Argument(word, other, chance.choice(["", "obj"])),
            Link(word, "en", other, chance.random() < 0.5),
            SplitWord(word, (form[:1], form[1:]), chance.random() < 0.3),
            SplitWord(word, ("x", "yy", "z")),
            *[MergeWords(word)] * 2,
            SplitSentence(word),
            MergeSentences(),
            Accept(TREE),
        ]
    )


@pytest.mark.parametrize("kind", ["folder", "file"])
def test_any_edits_leave_valid_trees_and_can_be_undone(kind, tmp_path):
    many = "".join(RICH.replace("sent_id = a", f"sent_id = s{number}") for number in range(30))
    path = toy_folder(tmp_path) if kind == "folder" else written(parse_conllu(many), tmp_path / "rich.conllu")
    chance, actions = random.Random(0), []
    with Review(path) as review:
        before = list(review.exported(accepted_only=False))
        for _ in range(100 if kind == "folder" else 200):
            place = review.sheet(Place(chance.randrange(30), chance.randrange(3))).place
            with suppress(EditError):
                change = random_edit(chance, words_at(review, *place))
                review.workspace.contents()  # So that it is built step by step.
                actions.append(edit(review, place.segment, change, sentence=place.sentence).action)
        after = review.exported(accepted_only=False)
        assert len(actions) > 60
        assert all_trees(after)
        assert letters_of(after) == letters_of(before)
        assert len(stated_pairs(after).verb)
        annoport.write(after, tmp_path / "after.conllu")
        assert_valid_ud(tmp_path / "after.conllu")
        stepwise, afresh = review.workspace.contents(), read_folder(review.workspace.location.folder)
        assert [word.misc for one in stepwise.corpus for word in one] == [w.misc for one in afresh.corpus for w in one]
        assert [list(one.links) for one in stepwise.sources] == [list(one.links) for one in afresh.sources]
        for action in reversed(actions):
            review.revert(action)
    with Review(path) as review:
        undone = review.exported(accepted_only=False)
        assert [list(map(repr, sentence)) for sentence in undone] == [list(map(repr, one)) for one in before]
        assert [word.misc for one in undone for word in one] == [word.misc for one in before for word in one]
        for action in actions:
            review.revert(action, redo=True)
        assert review.exported(accepted_only=False).head.tolist() == after.head.tolist()
