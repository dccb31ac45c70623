import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import shared_text

from annoport import InputError
from annoport.corpus.spans import spans_of
from annoport.formats import blocks, entities
from annoport.runtime import Problems

FORM = st.sampled_from(["#", "_", "1", "O", '"', "New York"]) | st.text(
    st.characters(categories=["L", "P", "S"]), min_size=1
)
# A sentence is a list of mentions: a type or None, and the words.
MENTION = st.tuples(st.sampled_from([None, "PER", "WORK-OF_ART"]), st.lists(FORM, min_size=1, max_size=3))
SENTENCES = st.lists(st.lists(MENTION, min_size=1, max_size=4), max_size=3)
PARSERS = {"conll": entities.parse_conll, "iob2": entities.parse_iob2}
CLEAN = "#\tO\nAna\tB-PER\nLi\tI-PER\nBo\tB-PER\n\n1\tO\nOslo\tB-LOC\n\n"


def rewritten(text, format="conll", problems=None):
    return "".join(getattr(entities, f"render_{format}")(PARSERS[format](text.split("\n"), "test", problems)))


def tagged(sentence, scheme):
    """`scheme` has the letters for a first, inner, last and only word. IOB1 has B only after an entity of its type."""
    previous = None
    for kind, words in sentence:
        first, inner, last, only = scheme if scheme != "IOB1" else "BIIB" if kind == previous else "IIII"
        letters = [first, *inner * (len(words) - 2), last] if len(words) > 1 else [only]
        yield from ((word, f"{letter}-{kind}" if kind else "O") for word, letter in zip(words, letters, strict=True))
        previous = kind


def conll_of(sentences, scheme="BIIB"):
    return "".join("".join(f"{form}\t{tag}\n" for form, tag in tagged(one, scheme)) + "\n" for one in sentences)


@given(SENTENCES)
def test_any_file_is_written_back(sentences):
    iob2 = "".join(
        "# a note\n"
        + "".join(f"{id_}\t{w}\t{tag}\t-\tx\n" for id_, (w, tag) in enumerate(tagged(one, "BIIB"), 1))
        + "\n"
        for one in sentences
    )
    assert (rewritten(conll_of(sentences)), rewritten(iob2, "iob2")) == (conll_of(sentences), iob2)


@given(SENTENCES, st.sampled_from(["IOB1", "BIES", "BILU", "BMES", "IIEE"]))
def test_every_scheme_gives_the_same_entities(sentences, scheme):
    assert rewritten(conll_of(sentences, scheme)) == conll_of(sentences)


@pytest.mark.parametrize(
    "row",
    [
        "{word} {tag}",
        "  {word}   {tag} ",
        "{word} NNP I-NP {tag}",
        "{word}\tNN\t{tag}\t_\t0.9",
        "{word} _ _ {tag}",
        "{id}\t{word}\t{tag}\tO",
        "{tag}\t{word}",
        "{word};{tag}",
        '"{word}","{tag}"',
        '"{word}"\t"{tag}"\t',
    ],
)
@pytest.mark.parametrize("top", ["", "-DOCSTART- -X- -X- O\n\n", "-DOCSTART- O\n", "# sent_id = 1\n", "header"])
@pytest.mark.parametrize("format", PARSERS)
def test_any_layout_gives_the_same_corpus(row, top, format):
    text = "My names\n" + row.format(id="n", word="Word", tag="Tag") + "\n" if top == "header" else top
    for sentence in CLEAN.split("\n\n"):
        cells = (line.split("\t") for line in sentence.splitlines())
        text += "".join(row.format(id=n, word=word, tag=tag) + "\n" for n, (word, tag) in enumerate(cells, 1)) + "\n"
    assert "".join(entities.render_conll(PARSERS[format](text.split("\n"), "test"))) == CLEAN


@pytest.mark.parametrize("name", ["en_ewt-dev.iob2", "pud-zh.conll"])
def test_real_files_are_written_back(name):
    text = shared_text(f"entities/{name}")
    assert rewritten(text, name.partition(".")[2]).rstrip() == text.rstrip()


def test_an_entity_may_go_on_after_an_unknown_tag_but_not_into_the_next_sentence():
    corpus = entities.parse_conll(["a\t_", "b\tI-PER", "", "c\tI-PER"], "test")
    assert corpus.attribute("NER").strings() == ["_", "I-PER", "B-PER"]
    assert len(spans_of(corpus.attribute("NER"), corpus.sentence_offsets)) == 2


@pytest.mark.parametrize(
    ("text", "format", "message"),
    [
        ("a\tO\nb", "conll", "line 2: expected a word and a tag"),
        ("a O\nb O\nNew York B-LOC", "conll", "line 3: expected a word and a tag"),
        ("a\tPER", "conll", "line 1: the tag 'PER'"),
        ("#\tB_PER\na\tO\nb\tO", "conll", "line 1: the tag 'B_PER'"),
        ("#tag\na\tO\nb\tO", "conll", "line 1: expected a word and a tag"),
        ("a B-PER B-LOC\nb O O", "conll", "columns 2 and 3 both hold entity tags"),
        ("1\ta" + "\t_" * 8 + "\n2\tb" + "\t_" * 8, "conll", "ten columns of CoNLL-U"),
        ("1\ta\tO\n3\tb\tO", "iob2", "line 2: expected the ID 2"),
    ],
)
def test_an_error_gives_its_line(text, format, message):
    with pytest.raises(InputError, match=message):
        rewritten(text, format)


def test_bad_sentences_leave_empty_segments(monkeypatch):
    monkeypatch.setattr(blocks, "MAX_SENTENCE_LINES", 2)
    lines = ["a O", "", "b O", "c ?", "", "d O", "e O", "f O", "", "g O"]
    corpus = entities.parse_conll(lines, "test", problems := Problems(lenient=True), first_line=11)
    assert [corpus.segment_text(index) for index in range(corpus.segment_count)] == ["a", "", "", "g"]
    assert [error.line for error in problems.found] == [14, 16]
