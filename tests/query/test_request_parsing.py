import pickle
import random
import re

import pytest
from support import corpus_of

from annoport.query import Index, RequestError, parse_request
from annoport.query.expressions import compile_expression
from annoport.query.parsing import parse_keys

WRITTEN = """pattern {
X [ upos = VERB | AUX , ! Case , lemma <> re"a.*" ] | [ form = /b/i ] ; e : X -[ 1 = obj , 2 = * ]-> Y ;
f : Y -[ ^ nsubj:pass | obj ]-> Z$ ; e >< f ; X << Y ; delta ( X , Y ) >= -2 ; X.lemma = Y.lemma ; Y.UposConf < 0.5 }
without { * -> X ; X ->> W ; global.is_tree } global { is_projective ; sent_id = "a" | "b" }"""
TOKENS = WRITTEN.split()


def test_spaces_and_comments_between_tokens_change_nothing():
    rng, plain = random.Random(0), parse_request(" ".join(TOKENS))
    for _ in range(30):
        gaps = ["", " ", "\t", "\r\n", "\u00a0", " % a } comment\n"]
        spaced = parse_request("".join(token + rng.choice(gaps) for token in TOKENS))
        assert (spaced.pattern, spaced.filters) == (plain.pattern, plain.filters)


def test_a_stray_character_is_pointed_at():
    rng = random.Random(0)
    for place in range(len(TOKENS) + 1):
        before = "".join(token + rng.choice(" \n") for token in TOKENS[:place])
        with pytest.raises(RequestError) as caught:
            parse_request(before + "& " + " ".join(TOKENS[place:]))
        lines = before.split("\n")
        assert (caught.value.line, caught.value.column) == (len(lines), len(lines[-1]) + 1)


def test_a_damaged_request_or_key_is_run_or_refused_and_never_crashes():
    rng, index, ran = random.Random(0), Index(corpus_of("a/VERB/0/root b/NOUN/1/obj:x c/NOUN/2/det")), 0
    extra = ["~", "~[", "]~", "@en", "e.label", "e.length", "meta.x", "1e999", "X.__id__", "#", "<->", "length", '""']
    keys = "X.upos , e.delta , X # Y , X <-> Y , delta ( X , Y ) [ gap = 2 , max = 3 ] , whether { X << Y }"
    found = index.search("pattern { e: X -> Y }")
    for round in range(2000):
        tokens = list(TOKENS) if round % 3 else keys.split()
        place = rng.randrange(len(tokens))
        tokens[place : place + rng.choice([0, 1, 1, 2])] = rng.choices(TOKENS + extra, k=rng.randint(0, 2))
        text = " ".join(tokens)
        try:
            index.search(text) if round % 3 else found.groups(text)
            ran += 1
        except RequestError as error:
            assert error.line == 1 and 1 <= error.column <= len(text) + 1
    assert ran > 60


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("pattern { X [upos=VERB ‸}", "expected `,` or `]`"),
        ("pattern { X [] ‸Y [] }", "`;`"),
        ("pattern { X []‸", "the text ends"),
        ("‸X [upos=VERB]", "a request looks like pattern"),
        ("pattern { X [] } ‸commands { del_node X }", "`commands` is not supported"),
        ("‸rule r { pattern { X [] } }", "`rule` is not supported"),
        ("pattern { X [lemma=‸lexicon.verb] }", "lexicons are not supported"),
        ("pattern { X []; X.lemma = ‸lexicon.verb }", "lexicons are not supported"),
        ("pattern { X -[‸E:nsubj]-> Y }", "enhanced dependencies are not supported"),
        ("pattern { X -[1=obj, ‸enhanced=yes]-> Y }", "enhanced dependencies are not supported"),
        ("pattern { X []; ‸proj_size(X) > 2 }", "proj_size is not supported"),
        ("pattern { X [‸__RAW_MISC__] }", "__RAW_MISC__ is not supported"),
        ("pattern { X [ExtPos=ADV‸/upos=ADV] }", "is not supported"),
        ("global { ‸is_planar }", "is_planar is not supported"),
        ("pattern { X []; X.upos = ‸VERB|AUX }", "no |"),
        ("pattern { X [Number‸[psor]=Plur] }", "Number__psor"),
        ("pattern { X [form=‸“été”] }", "plain double quotes"),
        ('pattern { X [form=‸"été] }', "never closed"),
        ('pattern { X [form="‸\udce9"] }', "not UTF-8"),
        ("pattern { X <‸-[obj]- Y }", "from the head to the dependent"),
        ("pattern { X [upos=‸=VERB] }", "write = for equal"),
        ("pattern { X -[nsubj‸, obj]-> Y }", "put | between labels"),
        ("pattern { X [form=‸/(a/] }", "no regular expression"),
        ("pattern { X [form=‸/((a{999}){999}){999}/] }", "repeats too much"),
        ("pattern { X [form=‸/(?R)/] }", "recursion"),
        ("pattern { X []; X << ‸Y }", "Y is not a node"),
        ("pattern { X [] } with { X -> Y } without { ‸Y.upos = X.upos }", "Y is no node"),
        ("pattern { e: X -> Y; ‸e: Y -> Z }", "taken"),
        ("pattern { X [UposConf > ‸80] }", "from 0 to 1"),
        ("pattern { X -> Y; length(X,Y) = ‸far }", "expected a number"),
        ("pattern { E‸@fr [] }", "choose from en, de"),
        ("pattern { ‸E ~ X }", "E@en ~ X"),
        ("pattern { ‸E@en ~ D@de }", "a link joins"),
        ("pattern { ‸E@en -> D@de }", "only a link"),
        ("pattern { X [] } with { X‸@en [] }", "already in the corpus itself"),
        ("pattern { " + "".join(f"N{n} []; " for n in range(32)) + "‸X [] }", "32 nodes"),
    ],
)
def test_a_mistake_is_named_at_its_place(marked, words):
    with pytest.raises(RequestError, match=re.escape(words)) as caught:
        parse_request(marked.replace("‸", ""), ["en", "de"])
    assert caught.value.column == marked.index("‸") + 1


def test_the_caret_stands_under_the_place_after_wide_letters():
    with pytest.raises(RequestError) as caught:
        parse_request('pattern {\n\tX [form="日本" }\n')
    assert str(pickle.loads(pickle.dumps(caught.value))).split("\n")[1:] == ['   X [form="日本" }', " " * 18 + "^"]


def test_a_source_spreads_along_edges_and_order():
    request = parse_request("pattern { C < B; A -> B; A@pud-en []; C ~ X; X -> Y }")
    assert request.pattern.sides == {"A": "pud-en", "B": "pud-en", "C": "pud-en", "X": None, "Y": None}


def test_keys_may_come_in_a_list_a_string_or_a_tuple():
    request = parse_request("pattern { e: X -> Y }")
    listed = parse_keys(["X.upos", "delta(X, Y)"], request)
    assert [name for name, _ in listed] == ["X.upos", "delta(X, Y)"]
    assert listed == parse_keys("X.upos,delta(X, Y)", request) == parse_keys("(X.upos, delta(X, Y))", request)


@pytest.mark.parametrize(
    ("written", "matched", "unmatched"),
    [
        (r're"\(a\|b\)+"', "ab", "(a|b)"),
        (r're"(a|b){2}"', "(a|b){2}", "ab"),
        (r're"[]\]+\.\""', ']\\."', ']x"'),
        (r're".*\baux\b.*"', "va aux", "vaux"),
        (r're"\(.\)\1"', "éé", "ée"),
        (r"/\d{2}\/é/i", "12/É", "12/Éa"),
        ("/e\u0301./", "ét", "et"),
    ],
)
def test_each_dialect_of_regular_expression(written, matched, unmatched):
    expression = compile_expression(written)
    assert expression.fullmatch(matched) and not expression.fullmatch(unmatched)
