"""The parsers that `fuzz.py` tries, each with small model-written samples of its format."""

import io
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from annoport import AnnoportError, Corpus, Text, formats
from annoport.corpus.soundness import check_corpus, check_links
from annoport.formats import arpa, conllu, dictionary, gazetteer, joint, lexicon, pharaoh, phrase_table, sense_rows
from annoport.formats import verb_tables as verbs
from annoport.formats.segments import with_sentence_comments
from annoport.formats.word_table import read_labels, read_word_table
from annoport.query import Index
from annoport.runtime import Problems, read_lines
from annoport.segmentation import Rules, split_text
from annoport.translation.markup import placed, strip_markup


class Target(NamedTuple):
    extension: str
    run: Callable[[Path], object]
    samples: list[str]
    pack: Callable[[bytes], bytes] = bytes

    def save(self, data, folder):
        (path := folder / f"sample.{self.extension}").write_bytes(self.pack(data))
        return path


def text_or_corpus(*columns):
    """Read leniently and strictly, with and without a column. What is read must be sound, and fit to be written."""

    def run(path):
        for column in columns:
            with suppress(AnnoportError):
                written(formats.read(path, column=column, problems=Problems(lenient=True, bad_bytes=True)))
        written(formats.read(path, column=columns[0]))

    return run


def written(content):
    if isinstance(content, Corpus):
        check_corpus(content)
        again = conllu.sentences("".join(conllu.render(with_sentence_comments(content))).split("\n"), "again")[0]
        assert again.word_count == content.word_count
    else:
        assert content.keys is None or len(content.keys) == len(content)
        assert not content.segments or content.line_of(len(content) - 1) > 0
        "".join([*content.segments, *(content.keys or ())]).encode()


def splitting(path):
    written(split_text(Text(read_lines(path)), Rules({"zum": ["zu", "dem"]})))


def markup(path):
    text, marks = strip_markup(Text(read_lines(path)), tokenized=False)
    placed(marks, split_text(text))


def links(path):
    check_links(found := pharaoh.read(path))
    "".join(pharaoh.render(found))


def request(path):
    text, _, keys = "\n".join(read_lines(path)).partition(" by ")
    matches = INDEX.search(text, time_limit=1)
    if keys:
        matches.groups([keys])


def workbook(sheet):
    """A real workbook around a damaged sheet."""
    import openpyxl

    if not EMPTY_WORKBOOK:
        openpyxl.Workbook().save(blank := io.BytesIO())
        with zipfile.ZipFile(blank) as archive:
            EMPTY_WORKBOOK.update({name: archive.read(name) for name in archive.namelist()})
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in (EMPTY_WORKBOOK | {"xl/worksheets/sheet1.xml": sheet}).items():
            archive.writestr(name, data)
    return packed.getvalue()


def table(text):
    return text.replace(" ¦ ", "\t")


EMPTY_WORKBOOK = {}
TREES = table("""# sent_id = a1
# segment = 1/3
# text = Zum Haus!
1-2 ¦ Zum ¦ _ ¦ _ ¦ _ ¦ _ ¦ _ ¦ _ ¦ _ ¦ _
1 ¦ Zu ¦ zu ¦ ADP ¦ _ ¦ _ ¦ 3 ¦ case ¦ _ ¦ _
2 ¦ dem ¦ der ¦ DET ¦ _ ¦ Case=Dat ¦ 3 ¦ det ¦ _ ¦ HeadConf=0.50
3 ¦ Haus ¦ Haus ¦ NOUN ¦ _ ¦ Number=Sing ¦ 0 ¦ root ¦ 0:root ¦ SpaceAfter=No|NER=B-LOC
3.1 ¦ geh ¦ _ ¦ VERB ¦ _ ¦ _ ¦ _ ¦ _ ¦ 3:conj ¦ _
4 ¦ ! ¦ ! ¦ PUNCT ¦ _ ¦ _ ¦ 3 ¦ punct ¦ _ ¦ _

# sent_id = a2
# segment = 3/3
1 ¦ Él ¦ él ¦ PRON ¦ _ ¦ _ ¦ 2 ¦ nsubj:pass ¦ _ ¦ ArgOf=2
2 ¦ va ¦ ir ¦ VERB ¦ _ ¦ _ ¦ _ ¦ _ ¦ _ ¦ _

""")
INDEX = Index(conllu.parse(TREES.split("\n"), "sample"))
ENTITIES = [
    "-DOCSTART- -X- -X- O\n\nAna NNP B-NP I-PER\nLi NNP I-NP I-PER\n# SYM O O\n\nOslo NNP B-NP S-LOC\n",
    table('word ¦ tag\n# id = 1\nNew York ¦ B-LOC\n"""" ¦ O\n\nx ¦ _\n'),
    'Ana;B-PER\n";";O\n;\nBo;U-PER\n',
    table("# sent_id = 1\n# text = Ana va\n1 ¦ Ana ¦ B-PER ¦ - ¦ annoport:0.90\n2 ¦ va ¦ O ¦ - ¦ x\n\n"),
]
PROSE = (
    "“Dr. Li went zum Haus,” she said. 't ka' e\u0301te\u0301… www.example.org 3.50!\n\n他说：「好。」ฉันกินข้าว\nOk.\n"
)
ROWS = 'My table\nid,en,nl\nGEN 1:1,"In the\nbeginning, ""God""",In het begin\nGEN 1:2-3,\'=Light.,Licht.\n'
TMX = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="en"/><body>
<tu tuid="a"><tuv xml:lang="en-US"><seg>A <bpt i="1">&lt;b></bpt>cat<ept i="1">&lt;/b></ept></seg></tuv>
<tuv xml:lang="nl"><seg>Een <hi>kat</hi></seg></tuv></tu>
<tu><note>n</note><tuv lang="EN"><seg>Yes &amp; no</seg></tuv></tu>
</body></tmx>
"""
USFM = r"""\id GEN A sample
\h Genesis
\c 1
\s1 A heading
\p
\v 1 In the \w beginning|strong="H1"\w* \f + \fr 1:1 \ft A note\f* it was.
\q1 \v 2-3 \wj Light \+nd came\+nd*\wj*~here.
\c 2
\v 1a One \v 1b two \qt-s |who="A"\*three\qt-e\*
"""
SHEET = """<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><dimension ref="A1:B3"/>
<sheetData><row r="1"><c r="A1" t="inlineStr"><is><t>id</t></is></c><c r="B1" t="str"><v>en</v></c></row>
<row r="2"><c r="A2"><v>1</v></c><c r="B2" t="inlineStr"><is><t>A cat.</t></is></c></row>
<row r="3"><c r="A3"><v>2.0</v></c><c r="B3" t="b"><f>A2=1</f><v>1</v></c></row></sheetData></worksheet>
"""
RECORDS = '{"id": 1, "translation": {"en": "A \\u00e9 cat", "nl": "Een kat"}}\n{"id": 2, "translation": {"en": null}}\n'
REQUESTS = [
    r"""pattern { X [upos=NOUN|VERB, !Case, lemma<>re"\(a\|b\).*"]|[form=/[a-z]{1,3}(?:x|y)+/i]; e: X -[1=det, !2]-> Y;
    f: X -[^obj]-> Z$; e >< f; Y << X; delta(X,Y) >= -2; X.lemma <> Y.lemma; Y.HeadConf < 0.6 } % a comment
    without { * -> X; X ->> W; meta.a = b } global { is_tree; sent_id = "a1"|"b" }""",
    "pattern { e: X -> Y } by X.ExtPos/upos, e.length[gap=2, min=1, max=9], X#Y, X <-> Y, whether { X < Y }",
]
ARPA = table(
    "\\data\\\nngram 1=2\nngram 2=1\n\n\\1-grams:\n-1 ¦ <s> ¦ -0.5\n-2 ¦ a\n\n\\2-grams:\n-0.1 ¦ <s> a\n\n\\end\\\n"
)
LEXICON = table("source ¦ target ¦ count ¦ source_given_target\ncat ¦ kat ¦ 2 ¦ 0.5\n'=a ¦ b ¦ 1 ¦ 1\n")
VERBS = "A title\nverb;class;zh.aspect:le\nmelt;1;0,5\nto hop;2;NA\n"

TARGETS = {
    "conllu": Target("conllu", text_or_corpus(None), [TREES, TREES.replace("# segment", "# other")]),
    "conll": Target("conll", text_or_corpus(None), ENTITIES),
    "iob2": Target("iob2", text_or_corpus(None), ENTITIES[::-1]),
    "txt": Target("txt", text_or_corpus(None), [PROSE]),
    "tsv": Target("tsv", text_or_corpus(2, None), [table('GEN 1:1 ¦ One.\nGEN 1:2 ¦ "Two ""2""."\n'), LEXICON]),
    "csv": Target("csv", text_or_corpus("en", None, 3), [ROWS, ROWS.replace(",", ";")]),
    "xlsx": Target("xlsx", text_or_corpus("en", None), [SHEET], workbook),
    "jsonl": Target("jsonl", text_or_corpus("en", None), [RECORDS]),
    "tmx": Target("tmx", text_or_corpus("en", None), [TMX]),
    "usfm": Target("usfm", text_or_corpus(None), [USFM]),
    "splitting": Target("txt", splitting, [PROSE]),
    "markup": Target(
        "txt", markup, ['a <n translation="b c||d" prob="0.8||0.2">e <b translation="h">f</b></n> &amp; g\n']
    ),
    "request": Target("req", request, REQUESTS),
    "links": Target("links", links, ["0-0 1?2 3p1\n\n2-2\n", "1-1 2-3\n" * 20]),
    "joint": Target("txt", joint.read, ["a b ||| c\n ||| d\n"]),
    "arpa": Target("arpa", arpa.read, [ARPA]),
    "phrases": Target("txt", phrase_table.read, ["a &amp; ||| c ||| 0.5 1 0.1 1e-3 ||| 0-0 1-0 ||| 1 2 3\n"]),
    "word list": Target("txt", lexicon.read_word_list, [LEXICON, 'cat;"kat"\ndog;hond\n', "a b\n# c\n"]),
    "dictionary": Target("txt", dictionary.read_dictionary, [LEXICON, "# c\n融 融 [rong2] /to melt (sth)/CL:a/\n"]),
    "gazetteer": Target("tsv", gazetteer.read_gazetteer, [table("name ¦ translation\n巴黎 ¦ Paris ¦ LOC\nAna ¦ _\n")]),
    "senses": Target(
        "tsv", lambda path: sense_rows.parse(read_lines(path), "rows"), [table("a ¦ 1 ¦ 1 ¦ b a ¦ 0.5\n")]
    ),
    "verbs": Target("tsv", lambda path: (verbs.read_verbs(path), verbs.read_classes(path)), [VERBS]),
    "features": Target("tsv", verbs.read_features, [VERBS]),
    "word table": Target(
        "txt",
        lambda path: (read_labels(path, "utf-8"), read_word_table(path, "utf-8", "")),
        ['zu\tADP PART\n",",PUNCT\n'],
    ),
}
