from toy_language import parallel

import annoport
from annoport import Text

ENGLISH = [sentence.text for sentence in parallel(60)[0]]
NAMES = ["Joktan: Almodad, Sheleph, Hazarmaveth, Jerah,", "Hadoram, Uzal, Diklah,", "Obal, Abimael, Sheba."]


def test_an_english_source_is_annotated_though_the_paired_part_is_mostly_names():
    keys = [f"v{number}" for number in range(len(NAMES) + len(ENGLISH))]
    result = annoport.transfer(Text(NAMES, keys[: len(NAMES)]), Text([*NAMES, *ENGLISH], keys), layers=["upos"])
    assert result.corpus.upos.known.all()
