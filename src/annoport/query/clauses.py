"""From the parse trees of a block's clauses to `syntax`."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from lark import Token, Tree

from ..corpus.column import composed
from .expressions import compile_expression, unquoted
from .scope import Scope, Writing, as_number
from .syntax import (
    Block,
    Clause,
    Comparison,
    Crossed,
    Distance,
    Dominates,
    Edge,
    Either,
    Feature,
    Governs,
    Label,
    Link,
    Linked,
    Meta,
    Shape,
    Spans,
    Term,
)

LIKELY_LINK = ((">=", 0.5),)
_SHAPES = ("tree", "forest", "cyclic", "projective")
_SPELLINGS = {"≤": "<=", "≥": ">="}
_MIRRORED = {"=": "=", "<>": "<>", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
_LEXICON_FIELD = re.compile(r"[^\W\d][\w$-]*\.")
_NO_ENHANCED = "enhanced dependencies are not supported: only the basic tree is searched"


def read_block(trees: Sequence[Any], writing: Writing, outer: Block | None = None) -> Block:
    return _Reader(writing, outer).block(trees)


class _Reader:
    """Has a method for each kind of clause in the grammar."""

    def __init__(self, writing: Writing, outer: Block | None) -> None:
        self.writing, self.scope, self.error = writing, Scope(writing, outer), writing.error

    def block(self, trees: Sequence[Any]) -> Block:
        # Clauses come in any order, so all names are gathered first.
        for tree in trees:
            self._declare(tree)
        for name in (name for tree in trees for name in tree.find_data("name") if name.children[1]):
            self.scope.mark(*name.children)
        read = [(tree, clause) for tree in trees for clause in getattr(self, tree.data)(*tree.children)]
        block = self.scope.block([clause for _, clause in read])
        for tree, clause in read:
            self._check_link(clause, block, tree)
        return block

    def _declare(self, tree: Any) -> None:
        names = [name.children[0] for name in tree.find_data("name")]
        adjacent = tree.data == "placed" and tree.children[1] in ("<", ">") and len(names) == 2
        if adjacent or tree.data in ("node", "edge", "path", "link"):
            nodes = [self.scope.declare(name) for name in names]
            if not nodes:
                raise self.error(tree, "one end at least must be a node")
            if tree.data == "edge" and tree.children[0]:
                if len(nodes) < 2:
                    raise self.error(tree, "a named edge needs a node at both ends")
                self.scope.declare_edge(tree.children[0], Edge(*nodes))

    def _check_link(self, clause: Clause, block: Block, tree: Any) -> None:
        if isinstance(clause, Link | Linked) and self.writing.sources is not None and not self.writing.sources:
            raise self.error(tree, f"there are no links; {self.writing.source_advice()}")
        if isinstance(clause, Link) and (block.sides[clause.first] is None) == (block.sides[clause.second] is None):
            example = f"E@{(self.writing.sources or ['en'])[0]} ~ X"
            raise self.error(tree, f"a link joins a source's node to one of the corpus itself, as in {example}")
        if isinstance(clause, Linked) and clause.source and block.sides[clause.node]:
            raise self.error(tree, "sources have no links to each other; link each to a node of the corpus itself")

    def node(self, name: Any, *structures: Any) -> Iterator[Clause]:
        node = self.scope.node(name.children[0])
        alternatives = tuple(tuple(self._test(test, node) for test in tests.children) for tests in structures)
        yield from alternatives[0] if len(alternatives) == 1 else [Either(alternatives)]

    def edge(self, _name: Any, start: Any, *rest: Any) -> Iterator[Clause]:
        head, dependent = self._end(start), self._end(rest[-1])
        for end in start, rest[-1]:
            if end.data == "anything" and end.children[1]:
                raise self.error(end, "name the source on the node, not on the *")
        label = tuple(self._label(rest[0], dependent or head)) if len(rest) > 1 else ()
        if not dependent:
            yield Governs(head, label)
            return
        yield (
            Edge(*self.scope.tie(head, dependent, start)) if head else Comparison(Label(dependent, "label"), "=", None)
        )
        yield from label

    def path(self, above: Any, below: Any) -> Iterator[Clause]:
        yield Dominates(*self.scope.tie(self._end(above), self._end(below), above))

    def link(self, start: Any, *rest: Any) -> Iterator[Clause]:
        written = [bound.children for bound in rest[:-1]]
        bounds = tuple((self._operator(sign), self._probability(number)) for sign, number in written) or LIKELY_LINK
        first, second = self._end(start), self._end(rest[-1])
        if first and second:
            yield Link(first, second, bounds)
        else:
            mark = (rest[-1] if first else start).children[1]
            yield Linked(first or second, mark and self.writing.source(mark), bounds)

    def placed(self, left: Any, operator: Token, right: Any) -> Iterator[Clause]:
        if isinstance(right, Token) or right.data == "call":
            number = self.writing.number(left.children[0])
            yield Comparison(self.scope.term(right), _MIRRORED[self._operator(operator)], number)
            return
        first, second = (side.children[0] for side in ((right, left) if operator in (">", ">>") else (left, right)))
        inner, outer = (self.scope.edges.get(composed(name)) for name in (first, second))
        if outer and operator in (("<<", ">>", "><", "<>") if inner else ("<<", ">>")):
            ends = (inner.head, inner.dependent) if inner else (self.scope.node(first),) * 2
            self.scope.tie(ends[0], outer.head, left)
            relation: Any = {"><": "crosses", "<>": "disjoint"}.get(operator, "covered" if inner else "inside")
            yield Spans(relation, ends, (outer.head, outer.dependent))
            if relation == "crosses":
                yield from (Crossed(ends[1]), Crossed(outer.dependent))
        elif operator in ("<", ">", "<<", ">>"):
            distance = Distance(*self.scope.tie(self.scope.node(first), self.scope.node(second), left), True)
            yield Comparison(distance, "=", 1.0) if len(operator) == 1 else Comparison(distance, ">", 0.0)
        elif operator in ("><", "<>"):
            raise self.error(operator, f"{operator} between names compares two named edges, such as e: X -> Y")
        else:
            raise self.error(operator, f"{operator} compares features, as in X.upos {operator} Y.upos or X [upos=VERB]")

    def comparison(self, term: Any, operator: Token, operand: Any) -> Iterator[Clause]:
        if isinstance(operand, Tree) and operand.data == "values" and len(operand.children) > 1:
            advice = "write X [upos=VERB|AUX], -[nsubj|obj]-> or global { key=a|b }"
            raise self.error(operand, f"Grew allows no | in this kind of clause; {advice}")
        yield self._compared(self.scope.term(term), operator, operand)

    def defined(self, field: Token) -> Iterator[Clause]:
        owner, _, name = field.partition(".")
        yield self._shape(name, field) if owner == "global" else Comparison(self.scope.term(field), "=", None)

    def undefined(self, field: Token) -> Iterator[Clause]:
        if field.startswith("global."):
            raise self.error(field, "deny a shape with is_not_, as in global.is_not_projective")
        yield Comparison(self.scope.term(field), "<>", None)

    def test(self, *parts: Any) -> Iterator[Clause]:
        """A clause of a `global` block."""
        yield self._shape(parts[0], parts[0]) if len(parts) == 1 else self._tested(parts, Meta)

    def _end(self, end: Any) -> str:
        """A node's name; empty for `*`."""
        return self.scope.node(end.children[0]) if end.data == "name" else ""

    def _shape(self, name: str, place: Token) -> Shape:
        shape = name.removeprefix("is_not_") if name.startswith("is_not_") else name.removeprefix("is_")
        if shape not in _SHAPES or shape == name:
            choices = ", ".join(f"is_{shape}" for shape in _SHAPES)
            raise self.error(place, f"{name} is not supported; choose from {choices} and their is_not_ forms")
        return Shape(shape, not name.startswith("is_not_"))

    def _label(self, label: Any, node: str) -> Iterator[Comparison]:
        for token in label.scan_values(lambda token: token and token.type == "LABEL"):
            if token.startswith("E:") or (token == "enhanced" and not self._denied(token, label)):
                raise self.error(token, _NO_ENHANCED)
        if label.data == "labels":
            negated, operand = label.children
            yield self._compared(Label(node, "label"), Token("OPERATOR", "<>" if negated else "="), operand)
        else:
            yield from (self._tested(test.children, lambda part: Label(node, part)) for test in label.children)

    @staticmethod
    def _denied(token: Token, label: Any) -> bool:
        return any(test.children == ["!", token] for test in label.find_data("label_test"))

    def _test(self, test: Any, node: str) -> Comparison:
        for token in (token for values in test.find_data("values") for token in values.children):
            if _LEXICON_FIELD.match(token):
                advice = f"put text in double quotes, or compare two nodes outside the brackets: X.lemma = {token}"
                raise self.error(token, f"lexicons are not supported; {advice}")
        return self._tested(test.children, lambda name: self.scope.feature(node, name, test.children[0]))

    def _tested(self, parts: Sequence[Any], term_named: Any) -> Comparison:
        """`name`, `!name` or `name = operand`."""
        if len(parts) == 3:
            return self._compared(term_named(composed(parts[0])), parts[1], parts[2])
        return Comparison(term_named(composed(parts[-1])), "=" if len(parts) == 1 else "<>", None)

    def _compared(self, term: Term, sign: Token, operand: Any) -> Comparison:
        operator, kind = self._operator(sign), operand.type if isinstance(operand, Token) else operand.data
        if kind in ("FIELD", "call"):
            return Comparison(term, operator, self.scope.term(operand))
        tokens = operand.children if kind == "values" else [operand]
        confidence = isinstance(term, Feature) and term.names[-1].endswith("Conf")
        if operator not in ("=", "<>") or isinstance(term, Distance):
            if len(tokens) > 1:
                raise self.error(operand, "expected one number")
            return Comparison(term, operator, (self._probability if confidence else self.writing.number)(tokens[0]))
        if confidence and len(tokens) == 1 and not math.isnan(as_number(tokens[0])):
            return Comparison(term, operator, self._probability(tokens[0]))
        if kind == "values":
            return Comparison(term, operator, tuple(composed(unquoted(t) if t.type == "STRING" else t) for t in tokens))
        if kind == "ANY":
            if operator == "<>":
                raise self.error(sign, "nothing differs from *; write !name for a value that is absent")
            return Comparison(term, operator, None)
        try:
            return Comparison(term, operator, compile_expression(operand))
        except ValueError as problem:
            raise self.error(operand, str(problem)) from None

    def _operator(self, sign: Token) -> str:
        if (operator := _SPELLINGS.get(sign, str(sign))) not in _MIRRORED:
            raise self.error(sign, f"{sign} places nodes and edges; compare values with =, <>, <, <=, > or >=")
        return operator

    def _probability(self, token: Token) -> float:
        if not 0 <= (number := self.writing.number(token)) <= 1:
            raise self.error(token, "a confidence is a number from 0 to 1")
        return number
