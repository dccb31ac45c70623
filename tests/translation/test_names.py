import numpy as np
import pytest
import regex

from annoport import InputError, mt
from annoport.corpus import Column, Corpus
from annoport.corpus.layers import ENTITIES
from annoport.corpus.spans import Span, spans_of
from annoport.formats.gazetteer import Name
from annoport.runtime import Runtime
from annoport.translation.names.chunking import chunked
from annoport.translation.names.gazetteer import Gazetteer
from annoport.translation.names.numbers import Numbers, han_value
from annoport.translation.names.recognition import restore_recognizer, train_recognizer
from annoport.translation.names.rules import Mention, translate_names
from annoport.translation.names.spelling import LATIN, Speller
from annoport.translation.names.transliterator import Transliterator

RUNTIME = Runtime(1)
LETTERS = dict(zip("бвдклмнрстшаиоу", [*"bvdklmnrst", "sch", *"aiou"], strict=True))
SYLLABLES = [consonant + vowel for consonant in "бвдклмнрстш" for vowel in "аиоу"]


def latin(word):
    return "".join(LETTERS[letter] for letter in word)


def made_up(count, seed):
    return ["".join(row) for row in np.random.default_rng(seed).choice(SYLLABLES, (count, 3))]


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "十五": 15,
        "三百五": 350,
        "三百零五": 305,
        "二〇〇六": 2006,
        "1.5万": 15000,
        "两亿三千万": 230_000_000,
        "3万2000": 32000,
    }.items(),
)
def test_chinese_numerals(text, value):
    assert han_value(text) == value


@pytest.mark.parametrize(
    ("points", "units", "expected"),
    [
        (",.", "1.234,5", ["1,234.5"]),
        (".,", "1,234.5", ["1.234,5"]),
        (",.", "27.11.2006", ["27.11.2006"]),
        ("..", "٣٫١٤", ["3.14"]),
        ("..", "三 百 万", ["3,000,000", "3 million"]),
        ("..", "三 四", []),
        ("..", "7" * 29 + " 万", [f"{int('7' * 29) * 10**4:,}"]),
        ("..", "7" * 26 + " 亿 万", [f"{int('7' * 26) * 10**8 + 10**4:,}"]),
        ("..", "2006 年 11 月 27 日", ["November 27, 2006"]),
        (".,", "2006 年 十一 月 27 日", ["2006-11-27"]),
        ("..", "13 月 5 日", []),
    ],
)
def test_numbers_and_dates_carry_over(points, units, expected):
    units, numbers = units.split(), Numbers(*points, english=points[1] == ".")
    found = numbers.translate(units, [False] * len(units))
    assert [text for start, stop, text in found if stop - start == len(units)] == expected


def test_any_mixture_of_numerals_is_read_or_left():
    random, numbers = np.random.default_rng(0), Numbers(",", ".", True)
    for _ in range(1500):
        units = random.choice([*"019٣.,:'零三十千万亿年月日x"], random.integers(1, 34)).tolist()
        for start, stop, text in numbers.translate(units, (random.random(len(units)) < 0.1).tolist()):
            assert 0 <= start < stop <= len(units) and text.isascii()


def test_chunks_spell_the_target_and_translations_are_weeded_out():
    real, unrelated = made_up(300, 0), made_up(30, 1)
    wrong = zip(unrelated, map(latin, made_up(30, 2)), strict=True)
    found = dict(chunked([*((word, latin(word)) for word in real), *wrong, ("", ""), ("а" * 99, "a")], RUNTIME))
    assert all(found[word] == [LETTERS[letter] for letter in word] for word in real)
    assert len(set(found) - set(real)) < len(unrelated) / 4


def test_a_transliterator_learns_from_context():
    def spelled(word):
        return latin(word).replace("ki", "chi")

    model = Transliterator.train([(word, spelled(word)) for word in made_up(600, 0)], RUNTIME)
    words = ["кикаки", *made_up(20, 1)]
    assert [found[0][0] for found in Transliterator.restore(model.state()).spell(words)] == list(map(spelled, words))
    assert model.spell(["даж", ""])[0][0][0] == "dazh"


def test_names_are_translated_by_type():
    speller = Speller([LATIN], True, [Transliterator.built_in()])

    def offers(kind, name):
        return {offer[:3] for offer in translate_names([Mention(0, kind, list(name), name)], speller, {})}

    assert (0, 3, "Wang Xiaoming") in offers("PER", "王小明")
    assert (0, 6, "Maria Martin") in offers("PER", "玛丽亚·马丁")
    assert (0, 2, "Tongzhou") in offers("LOC", "通州区") - offers("PER", "通州区")
    assert (
        max(translate_names([Mention(0, "PER", list("李建国"), "李建国")], speller, {}), key=lambda o: o[3])[2]
        == "Li Jianguo"
    )
    assert Speller.restore(speller.state()).phonetic == speller.phonetic and "phonetic" not in speller.state()
    assert offers("PER", "Wolf") == {(0, 4, "Wolf")}


def test_a_gazetteer_finds_the_longest_name_within_a_sentence():
    gazetteer = Gazetteer.of(
        [Name("New York", "", "LOC"), Name("New York Times", "纽约时报", "ORG"), Name("臺北", "Taipei")]
    )
    found = gazetteer.find(["new", "york", "times", "台", "北", "new", "york", "times"], np.array([0, 7, 8]))
    assert list(found) == [Span(0, 3, "ORG"), Span(3, 5, "NAME"), Span(5, 7, "LOC")]
    assert gazetteer.translations("台北") == ["Taipei"]


def entity_corpus(seed):
    """A person comes before 说 and has a surname. A place comes after 在 and ends in 市."""
    random, sentences, tags = np.random.default_rng(seed), [], []
    for _ in range(200):
        first, second, third = ("".join(random.choice(list("山水花月风云石林江海"), 2)) for _ in range(3))
        person = [(random.choice(list("王李")), "B-PER"), (first, "I-PER"), ("说", "O")]
        parts = [person, [("在", "O"), (second + "市", "B-LOC")], [(third, "O")]]
        words = [word for part in random.permutation(3) for word in parts[part]]
        sentences.append([str(form) for form, _ in words])
        tags += [tag for _, tag in words]
    return Corpus.of_words(sentences).with_attributes({ENTITIES: Column.encode(tags)})


@pytest.mark.parametrize("method", ["tagger", "ensemble"])
def test_recognizers_find_new_names(method):
    gazetteer, gold = Gazetteer.of([]), entity_corpus(1)
    recognizer = restore_recognizer(train_recognizer(entity_corpus(0), method, gazetteer, RUNTIME).state())
    found = recognizer.find(Corpus.of_forms(gold.form, gold.sentence_offsets), gazetteer)
    assert found == spans_of(gold.attribute(ENTITIES), gold.sentence_offsets)


def test_a_corpus_without_names_is_refused():
    with pytest.raises(InputError, match="has 0 types of name"):
        train_recognizer(Corpus.of_words([["a"]]), "tagger", Gazetteer.of([]), RUNTIME)


def test_a_translator_spells_borrows_and_looks_up_what_it_never_saw(tmp_path):
    random, source, target = np.random.default_rng(0), [], []
    nouns = dict(zip((word + word[:2] for word in made_up(150, 3)), map(latin, made_up(150, 4)), strict=True))
    for number, name in enumerate(made_up(900, 5)):
        noun, (verb, english) = random.choice(list(nouns)), [("видит", "sees"), ("ищет", "seeks")][number % 2]
        ending = random.choice(SYLLABLES) if number % 4 == 0 else ""
        source.append(f"вот {name.title()} {verb} {noun}{ending} .")
        target.append(f"now {latin(name).title()} {english} {nouns[noun]} .")
    (tmp_path / "names.tsv").write_text("Москва\tMoscow\tLOC\n", encoding="utf-8")
    options = {"names": True, "senses": False, "gazetteers": [tmp_path / "names.tsv"], "split": False, "rounds": 0}
    mt.train(source, target, tmp_path / "model", tokenized=True, **options)
    noun = next(iter(nouns))
    lines = [f"вот Шурамиш видит {noun}ми .", "вот Москва ищет ٣٧ .", "", "ξένος 東"]
    found = [translation.text for translation in mt.translate(tmp_path / "model", lines, tokenized=True)]
    assert found[:3] == [f"now Schuramisch sees {nouns[noun]} .", "now Moscow seeks 37 .", ""]
    assert regex.fullmatch("[A-Za-z]+ [A-Za-z]+", found[3])
