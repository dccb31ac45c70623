"""The grammar of requests and grouping keys, and what to say when a text does not follow it."""

from functools import cache

import regex
from lark import Lark, Token, Tree, UnexpectedInput

from ..runtime.errors import excerpt
from .errors import RequestError

MAX_CHARACTERS = 200_000
PLACES = {"request": "the request", "keys": "the key"}

_GRAMMAR = r"""
request: (pattern | filter | whole)*
pattern: "pattern" _body
filter: (WITH | WITHOUT) _body
whole: "global" "{" _separated{test} "}"
_body: "{" _separated{_clause} "}"
_separated{item}: item? (";" item?)*

_clause: node | edge | path | link | placed | comparison | defined | undefined
node: name features ("|" features)*
features: "[" (test ("," test)* ","?)? "]"
test: WORD | NOT WORD | WORD OPERATOR _operand
edge: [WORD ":"] _end ("->" | "-[" (labels | label_tests) "]->") _end
labels: [EXCEPT] (values{LABEL} | _expression)
label_tests: label_test ("," label_test)*
label_test: NOT LABEL | LABEL OPERATOR (values{LABEL} | ANY)
path: name "->>" name
link: _end ("~" | "~[" bound ("," bound)* "]~") _end
bound: OPERATOR WORD
placed: name OPERATOR (name | _term)
comparison: _term OPERATOR (_operand | _term)
defined: FIELD
undefined: "!" FIELD

name: WORD [SOURCE]
anything: ANY [SOURCE]
_end: name | anything
_term: FIELD | call
call: WORD "(" WORD ("," WORD)* ")"
_operand: values{WORD} | _expression | ANY
values{bare}: (bare | STRING) ("|" (bare | STRING))*
_expression: STR_REGEX | PCRE

keys: _keys | "(" _keys ")"
_keys: key ("," key)*
key: _term | bands | order | relation | whether
bands: _term "[" setting ("," setting)* "]"
setting: WORD OPERATOR WORD
order: WORD ("#" WORD)+
relation: WORD (ARROW | BOTH_WAYS) WORD
whether: "whether" _body

WITH: "with"
WITHOUT: "without"
NOT: "!"
EXCEPT: "^"
ANY: "*"
ARROW: "->"
BOTH_WAYS: "<->"
OPERATOR: /<<|>>|><|<>|<=|>=|[<>=≤≥]/
FIELD.2: /[^\W\d]\w*(-\w+)*\$?\.\w+([-\/]\w+)*/
WORD: /-?\.?\w[\w']*([-.]\w[\w']*)*\$?/
LABEL: /\w[\w:@.'\/$-]*/
SOURCE: /@\w+(-+\w+)*/
STRING: /"(\\.|[^"\\])*+"/s
STR_REGEX.3: /re"(\\.|[^"\\])*+"/s
PCRE: /\/(\\.|[^\/\\\n])*+\/i?/
%ignore /[\s\u200b\u200e\u200f\ufeff]+/
%ignore /%[^\n]*/
"""

_DESCRIPTIONS = {
    "WORD": "a name or value",
    "LABEL": "a label",
    "FIELD": "a feature such as X.upos",
    "STRING": "text in double quotes",
    "OPERATOR": "a comparison",
    "STR_REGEX": "a regular expression",
    "PCRE": "a regular expression",
    "SOURCE": "@ and a source",
    "$END": "the end",
}
# What stands at the place of an error, and the advice for it.
_ADVICE = {
    r"(commands|rule|package|strat|include|import)\b": "Grew's `{}` is not supported: a search rewrites nothing",
    r"#BEGIN": "lexicons are not supported; list the values, as in X [lemma=a|b]",
    r"-\*->": "`-*->` is not supported; write a path as X ->> Y",
    r"(?<=[\w\"])/\w+\s*=": "`f=a/g=b` is not supported; write X [f=a]|[!f, g=b]",
    r"(?<=<)-": "edges are written from the head to the dependent, as in X -[obj]-> Y",
    r"(?<=\w)\[(?=\w+\])": "write a layered feature with two underscores, as in Number__psor",
    r"[“”„«»‘’']": 'put text in plain double quotes, as in "été"',
    r'"(?=[^"]*$)': "this quotation mark is never closed",
    r"(?<==)=|!=": "write = for equal, and <> for different",
    r"(?<=-\[[^\]]*\w\s*),": "put | between labels, as in -[nsubj|obj]->, and give each edge feature a value: 2=*",
}


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start=list(PLACES), regex=True, propagate_positions=True)


def parse_tree(text: str, start: str) -> Tree[Token]:
    if len(text) > MAX_CHARACTERS:
        raise RequestError(PLACES[start], f"is longer than {MAX_CHARACTERS:,} characters", text, MAX_CHARACTERS)
    if undecoded := regex.search(r"\p{Cs}", text):
        raise RequestError(PLACES[start], "this is not UTF-8; set your terminal to UTF-8", text, undecoded.start())
    try:
        return _parser().parse(text, start)
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", None) == "$END"
        position = len(text.rstrip()) if ended else error.pos_in_stream or 0
        problem = _problem(text, position, error.interactive_parser.accepts())  # type: ignore[no-untyped-call]
    raise RequestError(PLACES[start], problem, text, position)  # Out here, since Lark's error cannot be pickled.


def _problem(text: str, position: int, accepted: set[str]) -> str:
    for sign, advice in _ADVICE.items():
        if found := regex.compile(sign).match(text, position):
            return advice.format(found[0])
    expected = sorted(
        {_DESCRIPTIONS.get(name) or f"`{_parser().get_terminal(name).pattern.value}`" for name in accepted}
    )
    word = regex.compile(r"\w+|\S").match(text, position)
    problem = f"expected {' or '.join(filter(None, [', '.join(expected[:-1]), expected[-1]]))}"
    problem += f", but found {excerpt(word[0])}" if word else ", but the text ends"
    if "BOTH_WAYS" in accepted:
        return f"{problem}; a key looks like X.upos or e.label"
    return problem + ("; a request looks like pattern { X [upos=VERB] }" if "PATTERN" in accepted else "")
