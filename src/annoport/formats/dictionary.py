"""Translations of English words, from CC-CEDICT, a two-column word list or the lexicon that `align` writes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ..corpus.column import fold
from ..runtime import InputError, PathLike, read_lines
from ..runtime.errors import excerpt
from ..runtime.files import display_name
from .lexicon import parse_word_list
from .verb_tables import number_in, parse_table

_CEDICT_ENTRY = re.compile(r"(\S+)\s+(\S+)\s+\[[^/]*\]\s+/(.*)/")
_SHARE = "source_given_target"
_REMARK = re.compile(r"\([^()]*\)|\b(?:sth|sb|oneself|fig\.|lit\.)(?![\w'])")
_NO_MEANING = re.compile(r"CL:|(?:also|Taiwan) pr\.|(?:old )?variant of|surname |see ")


class Translation(NamedTuple):
    english: str
    spellings: tuple[str, ...]  # Of the foreign word: CC-CEDICT has it in two scripts.
    share: float  # How much of the foreign word's use has this meaning.


class Dictionary(NamedTuple):
    translations: list[Translation]
    inflected: bool = False  # Whether the English side has words as they stand in a text.
    name: str = "the dictionary"


def read_dictionary(path: PathLike, encoding: str = "utf-8") -> Dictionary:
    """The format is told by the content. Of CC-CEDICT only the verbal meanings are kept."""
    name, text = display_name(path), read_lines(path, encoding)
    lines = [(number, line.strip()) for number, line in enumerate(text, 1) if line.strip(" \t,;")[:1] not in ("", "#")]
    if any(_CEDICT_ENTRY.fullmatch(line) for _, line in lines[:10]):
        return Dictionary(_of_cedict(lines, name), name=name)
    if any(_SHARE in _heading(line) for _, line in lines[:5]):
        return Dictionary(_of_lexicon(text, name), True, name)
    return dictionary_of(parse_word_list(text, name), name)


def dictionary_of(pairs: Iterable[tuple[str, str]], name: str = "the dictionary") -> Dictionary:
    """From pairs of an English and a foreign word. A word's meanings get equal shares."""
    distinct = dict.fromkeys((fold(english).removeprefix("to "), fold(foreign)) for english, foreign in pairs)
    meanings = Counter(foreign for _, foreign in distinct)
    return Dictionary([Translation(english, (word,), 1 / meanings[word]) for english, word in distinct], name=name)


def _of_cedict(lines: list[tuple[int, str]], name: str) -> list[Translation]:
    glosses_of = defaultdict[tuple[str, ...], list[str]](list)
    for number, line in lines:
        if not (entry := _CEDICT_ENTRY.fullmatch(line)):
            problem = f"expected an entry such as '融化 融化 [rong2 hua4] /to melt/', but found {excerpt(line)}"
            raise InputError(name, problem, number)
        glosses_of[tuple(dict.fromkeys(entry.group(1, 2)))].append(entry[3])
    translations = []
    for spellings, entries in glosses_of.items():
        if "to " in (text := "/".join(entries)):
            glosses = [" ".join(gloss.split()) for gloss in re.split("[/;]", _REMARK.sub(" ", text))]
            meanings = [fold(gloss) for gloss in glosses if gloss and not _NO_MEANING.match(gloss)]
            translations += [Translation(own[3:], spellings, 1 / len(meanings)) for own in meanings if own[:3] == "to "]
    return translations


def _of_lexicon(text: list[str], name: str) -> list[Translation]:
    header, rows = parse_table(text, name, "source")
    translations = []
    for line, cells in rows:
        row = dict(zip(map(_heading, header), cells, strict=False))
        if "" in (row.get("source"), row.get("target")):  # Such as a row of totals.
            continue
        share = number_in(row.get(_SHARE, ""), _SHARE, name, line)
        if not 0 <= share <= 1 or "target" not in row:
            raise InputError(name, f"needs a source, a target and a {_SHARE} from 0 to 1, as `align` writes them", line)
        translations.append(Translation(fold(row["source"]), (fold(row["target"]),), share))
    if not translations:
        raise InputError(name, "holds no word pairs under its header")
    return translations


def _heading(text: str) -> str:
    return text.lower().replace(" ", "_")
