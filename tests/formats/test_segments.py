from hypothesis import given
from hypothesis import strategies as st
from support import parse_conllu

from annoport import Text
from annoport.formats import render
from annoport.formats.segments import with_sentence_comments
from annoport.segmentation import split_text

SEGMENTS = st.lists(st.sampled_from(["", "One.", "First one. Second one."]), min_size=1).filter(any)
REST = "\t_" * 8 + "\n"


def saved_and_read(corpus):
    return parse_conllu("".join(render(with_sentence_comments(corpus))))


@given(SEGMENTS)
def test_positions_survive_saving_even_where_empty_but_not_at_the_end(segments):
    corpus = saved_and_read(split_text(Text(segments)))
    while not segments[-1]:
        segments.pop()
    assert [corpus.segment_text(index) for index in range(corpus.segment_count)] == segments
    assert corpus.keys is None


def test_keys_survive_saving_and_sentence_ids_stay_distinct():
    keys = ["a b", "a/b-1", "a_b-1", "x = y"]
    corpus = saved_and_read(split_text(Text(["One here. Two here.", "Three.", "Four.", "Five."], keys)))
    assert (corpus.keys, corpus.segment_offsets.tolist()) == (keys, [0, 2, 3, 4, 5])
    assert len({sentence.sent_id for sentence in corpus}) == 5


def test_spacing_is_taken_from_the_text_comment():
    corpus = saved_and_read(
        parse_conllu(f"# text = Ve (al).\n1\tVe{REST}2\t({REST}3-4\tal{REST}3\ta{REST}4\tel{REST}5\t).{REST}")
    )
    assert [token.space_after for token in corpus[0].tokens()] == [True, False, False, True]
    assert corpus[0][2].misc == {}


def test_a_text_that_the_tokens_do_not_spell_is_set_aside():
    sentence = saved_and_read(parse_conllu(f"# text = zum\n1\tzu{REST}2\tdem{REST}"))[0]
    assert (sentence.text, sentence.frame.comment("text_orig")) == ("zu dem", "zum")
