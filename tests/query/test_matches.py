import csv
import json
from types import SimpleNamespace

import numpy as np
import pytest
from support import corpus_of, parse_conllu

from annoport.corpus import Corpus, Links, ParallelText
from annoport.query import Index, TimeLimitError, exports, grouping, matches, render_groups, render_matches
from annoport.runtime import AnnoportError

FRENCH = """\
# sent_id = a
# confidence = 0.8
1	Va	aller	VERB	_	Mood=Imp	0	root	_	UposConf=0.30
2-3	au	_	_	_	_	_	_	_	_
2	à	à	ADP	_	_	4	case	_	Case=Dat
3	le	le	DET	_	Number[psor]=Plur|PronType=Int,Rel	4	det	_	_
3.1	va	aller	VERB	_	_	_	_	1:conj	_
4	cafe\u0301	café	NOUN	_	Case=Acc	1	obl:arg@x	3.1:obl	Case=Gen|SpaceAfter=No
5	!	!	PUNCT	_	_	1	punct	_	_

# sent_id = b
1	=café	_	_	_	_	_	_	_	_
2	"	_	_	_	_	_	_	_	_
3	café	_	_	_	_	_	_	_	_

"""
INDEX = Index(parse_conllu(FRENCH))


def count(clauses):
    return INDEX.search(f"pattern {{ {clauses} }}").count


@pytest.mark.parametrize(
    ("clauses", "expected"),
    [
        ("", 2),
        ("X []", 10),
        ("X [upos]", 5),
        ("X [form=__0__]; X -[root]-> Y", 1),
        ("X [lemma=aller]", 1),
        ('X [form="café"]', 2),
        ("X [form=cafe\u0301]", 2),
        ('X [form=re"caf."]', 2),
        ("X []; X.form = X.lemma", 4),
        ("X [Number__psor=Plur]", 1),
        ("X [PronType=Int]", 0),
        ('X [PronType="Int,Rel"]', 1),
        ("X [Case=Dat|Acc]", 2),
        ("X [Case=Gen]", 0),
        ("X [__MISC__Case=Gen]", 1),
        ('X [textform=au]; Y [textform="_", wordform=le]; X < Y', 1),
        ('X [form="\\""]', 1),
        ("X -[obl]-> Y", 0),
        ("X -[1=obl, 2=arg, deep=x, !enhanced]-> Y", 1),
        ("N -> A; N -> B", 4),
        ("N -> A; N -> B; A.__id__ < B.__id__", 2),
        ("N -> A; N -> B$", 9),
        ("X [UposConf = 0.3]", 1),
        ("X [UposConf >= 0.9]", 4),
        ("X [UposConf]", 1),
        ("meta.confidence > 0.5", 1),
        ("!meta.confidence", 1),
    ],
)
def test_what_a_node_and_an_edge_have(clauses, expected):
    assert count(clauses) == expected


def test_blocks_merge_in_any_order():
    assert INDEX.search('global { sent_id = "a"|"c" } pattern { X << Y } pattern { X -> Y }').count == 3
    assert INDEX.search("global { is_not_tree; is_forest }").sentences.tolist() == [1]


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("e.label", ["case", "det"]),
        ("e.2", ["__undefined__"]),
        ("e.delta", [-2, -1]),
        ("length(N,D)", [1, 2]),
        ("D.PronType/upos", ["ADP", "Int,Rel"]),
        ("N#D", ["D << N"]),
        ("D -> N", ["__none__"]),
        ("D <-> N", ["-case", "-det"]),
        ("meta.sent_id", ["a"]),
        ("V.UposConf[gap=0.1]", ["[0.3, 0.4["]),
        ("e.delta[gap=5, min=-1, max=2]", ["[-1, 2[", "]-∞, -1["]),
    ],
)
def test_keys(key, values):
    found = INDEX.search("pattern { V [upos=VERB]; V -> N; e: N -> D }")
    rows = found.groups(key).rows
    assert [value for (value,), _ in rows] == values
    assert [found.only(key, group).count for group, _ in rows] == [number for _, number in rows]


def test_many_keys_and_many_groups(monkeypatch):
    found = INDEX.search("pattern { X []; Y [] }")
    monkeypatch.setattr(grouping, "_PENDING_ROWS", 1)
    rows = found.groups(["X.form", "Y.form"] * 20).rows
    assert [(values[:2], number) for values, number in rows] == found.groups("X.form, Y.form").rows
    monkeypatch.setattr(grouping, "MAX_GROUPS", 5)
    with pytest.raises(AnnoportError, match="more than 5 groups"):
        found.groups("X.form, Y.form")


def test_a_line_spells_the_text_as_written():
    (line,) = INDEX.search("pattern { D [upos=DET]; N -> D }")
    assert (line.sent_id, line.left, line.match, line.right) == ("a", "Va ", "au", " cafe\u0301!")
    assert [text for text, matched in line.pieces if matched] == ["au", "cafe\u0301"]
    assert line.words["D"] == (None, 0, 3, "le")


def test_pages_fit_together_in_a_sentence_too_rich_to_sort(monkeypatch):
    found = INDEX.search("pattern { X []; Y [form<>__0__] }")
    in_order = list(found)
    monkeypatch.setattr(matches, "_SORTED_AT_ONCE", 10)
    paged = [line for start in range(0, found.count, 4) for line in found.lines(start, start + 4)]
    assert paged == list(found) and sorted(paged, key=repr) == sorted(in_order, key=repr)


def test_exports(monkeypatch):
    found = INDEX.search("pattern { X [form=/.?café/] }")
    table = list(csv.DictReader(render_matches(found, "tsv"), delimiter="\t"))
    assert [(row["X.id"], row["match"], row["right"]) for row in table[1:]] == [
        ("1", "'=café", '" café'),
        ("3", "café", ""),
    ]
    assert "".join(render_matches(found, "conllu")) == FRENCH
    assert "".join(render_matches(found, "conllu", limit=1)) == FRENCH[: FRENCH.index("# sent_id = b")]
    written = json.loads("".join(render_matches(found, "json", limit=2)))
    assert written["count"] == 3 and [line["words"]["X"]["id"] for line in written["matches"]] == [4, 1]
    groups = INDEX.search("pattern { e: X -[det]-> Y }").groups("e.delta, Y.form")
    assert "".join(render_groups(groups, "tsv")) == "e.delta\tY.form\tcount\n-1\tle\t1\n"
    assert json.loads("".join(render_groups(groups, "json")))["groups"] == [{"values": [-1, "le"], "count": 1}]
    monkeypatch.setattr(exports, "MAX_LINES", 2)
    with pytest.raises(AnnoportError, match="3 matches are more than"):
        render_matches(found, "tsv")


@pytest.mark.parametrize("index", [INDEX, Index(Corpus.of_words([]))])
def test_nothing_found(index):
    found = index.search("pattern { X -> Y; Y [upos=SYM]; global.is_projective; global.is_tree }")
    assert list(found) == found.groups("X.form, X#Y").rows == list(render_matches(found, "conllu")) == []
    assert json.loads("".join(render_matches(found, "json")))["matches"] == []


def test_likely_slips_are_noted():
    found = INDEX.search("pattern { X [upos=VREB, deprel=obj]; X -[subj]-> Y }")
    assert found.notes == [
        "No word has upos = 'VREB'.",
        "No word has the feature deprel. Relations are edges: * -[nsubj]-> X.",
        "No edge has the label 'subj'.",
    ]
    assert INDEX.search("pattern { X [upos=VERB] }").groups("X.Mod").notes == ["No word has the feature Mod."]


def test_runaway_requests_stop():
    index, nodes = Index(corpus_of("a " * 60 + "a" * 60 + "!")), "A[]; B[]; C[]; D[]; E[]; F[]; G[]; H[]"
    for request in (
        f"pattern {{ {nodes} }}",
        f"pattern {{ X [] }} without {{ {nodes}; G << H; H << G; length(A,H)>99 }}",
    ):
        with pytest.raises(TimeLimitError, match=r"time limit of 0\.1 s"):
            index.search(request, time_limit=0.1)
    with pytest.raises(TimeLimitError, match="regular expression"):
        index.search(r"pattern { X [form=/(a|aa)+(a|aa)+\1/] }", time_limit=0.5)
    assert index.search(f"pattern {{ X [] }} with {{ {nodes} }}", time_limit=60).count == 62


def test_two_sources_meet_in_the_corpus_itself():
    own = corpus_of("a/NOUN b/VERB c/ADP")

    def source(name, words, links):
        text = ParallelText(corpus_of(words), own, np.arange(1), np.arange(1))
        return SimpleNamespace(name=name, text=text, links=Links.of_pairs([links]))

    index = Index(own, [source("en", "p/NOUN q/VERB", [(0, 0), (1, 1)]), source("de", "r/ADJ s/ADP", [(0, 1), (1, 2)])])
    (line,) = index.search("pattern { X ~ E@en; X ~ D@de; E.upos <> D.upos }")
    assert [word.form for word in line.words.values()] == ["b", "q", "r"]
    assert line.translations == {"en": "p q", "de": "r s"}
    assert [line.match for line in index.search("pattern { X ~ * }")] == ["a", "b", "c"]
    assert [line.match for line in index.search("pattern { X ~ * } without { X ~ *@de }")] == ["a"]
