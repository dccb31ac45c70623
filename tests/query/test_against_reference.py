"""Random requests on random corpora, against a matcher that tries every assignment.

Each clause is made twice, as text and as a plain predicate, so the reference shares no code with the parser either.
"""

import operator
import random
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations, product
from types import SimpleNamespace

import numpy as np
import pytest
from support import parse_conllu

from annoport.corpus import Links, ParallelText
from annoport.query import Index, matcher, matches

LABELS = ["nsubj", "nsubj:pass", "obj", "obl:tmod"]
VALUES = {
    "form": ["a", "ab", "b", "_"],
    "lemma": ["a", "b"],
    "upos": ["NOUN", "VERB"],
    "Number": ["Sing", "Plur"],
    "Case": ["Nom", "Acc"],
}
SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne}
UNDEFINED = "__undefined__"


@dataclass(eq=False)
class Node:
    sentence: list
    id: int
    features: dict
    head: "Node | None" = None
    label: str | None = None
    links: dict = field(default_factory=dict)


def random_corpus(rng, segments):
    """The corpus, and for each segment its sentences as (comments, nodes). Some have cycles or missing heads."""
    lines, plain = [], []
    for segment in range(segments):
        plain.append([])
        for _ in range(rng.choice([1, 1, 2])):
            nodes, size, wild = [], rng.randint(1, 4), rng.random() < 0.3
            nodes += [Node(nodes, id, {} if id else {"form": "__0__"}) for id in range(size + 1)]
            comments = {"segment": f"s{segment}"} | rng.choice([{}, {"genre": "a"}, {"genre": "b"}])
            lines += [f"# {name} = {value}" for name, value in comments.items()]
            order = [nodes[0], *rng.sample(nodes[1:], size)]
            for node in nodes[1:]:
                node.head = rng.choice([None, *nodes] if wild else order[: order.index(node)])
                node.label = rng.choice(LABELS)
                own = node.features
                own |= {name: rng.choice(v) for name, v in VALUES.items() if name == "form" or rng.random() < 0.8}
                own |= rng.choice([{}, {"UposConf": "0.25"}, {"UposConf": "0.70"}])
                feats, misc = (
                    "|".join(f"{name}={own[name]}" for name in names if name in own) or "_"
                    for names in (["Number"], ["Case", "UposConf"])
                )
                columns = [own.get(name, "_") for name in ("form", "lemma", "upos", "xpos")]
                head = node.head.id if node.head else "_"
                lines.append("\t".join(map(str, [node.id, *columns, feats, head, node.label, "_", misc])))
            lines.append("")
            plain[-1].append((comments, nodes))
    return parse_conllu("\n".join(lines)), plain


def random_world(rng):
    (target, own), (source, other) = random_corpus(rng, 5), random_corpus(rng, 5)
    pairs = list(zip(rng.sample(range(5), 4), sorted(rng.sample(range(5), 4)), strict=True))
    positions, weights = [], []
    for theirs, ours in pairs:
        words = [[node for _, nodes in segment for node in nodes[1:]] for segment in (other[theirs], own[ours])]
        positions.append([cell for cell in product(*(range(len(side)) for side in words)) if rng.random() < 0.5])
        for i, j in positions[-1]:
            weights.append(rng.choice([0.25, 0.5, 0.7]))
            words[0][i].links[words[1][j]] = words[1][j].links[words[0][i]] = weights[-1]
    links = Links.of_pairs(positions)
    links.weight[:] = weights
    text = ParallelText(source, target, *np.array(pairs).T)
    translations = {ours: other[theirs] for theirs, ours in pairs}
    segments = [(segment, translations.get(number, [])) for number, segment in enumerate(own)]
    return Index(target, [SimpleNamespace(name="en", text=text, links=links)]), segments


def ancestors(node):
    seen = []
    while node.head and node.head not in seen:
        seen.append(node := node.head)
    return seen


def has_shape(nodes, shape):
    cyclic = any(node in ancestors(node) for node in nodes)
    arcs = sorted(sorted((node.id, node.head.id)) for node in nodes if node.head)
    return {
        "cyclic": cyclic,
        "forest": not cyclic,
        "tree": not cyclic and sum(node.head is None for node in nodes) == 1,
        "projective": not any(a < b < c < d for (a, c), (b, d) in combinations(arcs, 2)),
    }[shape]


def random_test(rng):
    name = rng.choice(list(VALUES))
    values, sign = rng.sample(VALUES[name], rng.randint(1, 2)), rng.choice(list(SIGNS))

    def confidence(features):
        return float(features.get("UposConf", 1)) if {"upos", "UposConf"} & set(features) else None

    return rng.choice(
        [
            (f"{name}={'|'.join(values)}", lambda f: f.get(name) in values),
            (f'{name}<>"{values[0]}"', lambda f: f.get(name, values[0]) != values[0]),
            (rng.choice([name, f"{name}=*"]), lambda f: name in f),
            (f"!{name}", lambda f: name not in f),
            (rf'{name}=re"\(a\|N\).*"', lambda f: bool(re.fullmatch("[aN].*", f.get(name, "")))),
            (f"{name}<>/A|n.*/i", lambda f: name in f and not re.fullmatch("[aA]|[nN].*", f[name])),
            (f"UposConf {sign} 0.7", lambda f: confidence(f) is not None and SIGNS[sign](confidence(f), 0.7)),
        ]
    )


def random_arrow(rng):
    a, b = rng.sample(LABELS, 2)
    return rng.choice(
        [
            *[("->", lambda label: True)] * 4,
            (f"-[{a}|{b}]->", lambda label: label in (a, b)),
            (f"-[^{a}]->", lambda label: label != a),
            ("-[1=nsubj]->", lambda label: label.startswith("nsubj")),
            ("-[1<>obj, 2=*]->", lambda label: ":" in label),
            ("-[!2]->", lambda label: ":" not in label),
            ('-[re"ob.*"]->', lambda label: label.startswith("ob")),
        ]
    )


def random_clause(rng, names, edges):
    """Text, and a predicate of an assignment. Names that begin with E are in the source."""
    x = rng.choice(names)
    y = rng.choice([name for name in names if name != x and (name[0] == "E") == (x[0] == "E")] or [x])
    z, sign, number = rng.choice(names), rng.choice(list(SIGNS)), rng.randint(-2, 2)
    (test, passes), (other, passes_too), (arrow, fits) = random_test(rng), random_test(rng), random_arrow(rng)
    feature, shape, denied = (
        rng.choice(list(VALUES)),
        rng.choice(["tree", "forest", "cyclic", "projective"]),
        number > 0,
    )
    link, strong = rng.choice([("~", lambda w: w >= 0.5), ("~[>0.1, <0.7]~", lambda w: 0.1 < w < 0.7)])

    def delta(holds):
        return lambda m: m[x].sentence is m[y].sentence and holds(m[y].id - m[x].id)

    def agree(m, equal):
        a, b = m[x].features.get(feature), m[z].features.get(feature)
        return None not in (a, b) and (a == b) == equal

    if rng.random() < 0.35 and x != y:
        edges[name := f"e{len(edges)}"] = x, y
        return f"{name}: {x} {arrow} {y}", lambda m: m[y].head is m[x] and fits(m[y].label)
    if rng.random() < 0.5 and (x[0] == "E") != (z[0] == "E"):
        return f"{x} {link} {z}", lambda m: strong(m[x].links.get(m[z], 0))
    if rng.random() < 0.6 and edges:
        return random_edge_clause(rng, x, edges)
    return rng.choice(
        [
            (f"{x} [{test}, {other}]", lambda m: passes(m[x].features) and passes_too(m[x].features)),
            (f"{x} [{test}]|[{other}]", lambda m: passes(m[x].features) or passes_too(m[x].features)),
            (f"{x} [{test}]", lambda m: passes(m[x].features)),
            (f"* {arrow} {x}", lambda m: m[x].head and fits(m[x].label)),
            (f"{x} {arrow} *", lambda m: any(n.head is m[x] and fits(n.label) for n in m[x].sentence)),
            (f"{x} ->> {y}", lambda m: m[x] in [m[y], *ancestors(m[y])]),
            (rng.choice([f"{x} < {y}", f"{y} > {x}"]), delta(lambda d: d == 1)),
            (rng.choice([f"{x} << {y}", f"{y} >> {x}"]), delta(lambda d: d > 0)),
            (f"delta({x},{y}) {sign} {number}", delta(lambda d: SIGNS[sign](d, number))),
            (f"{number} {sign} length({x},{y})", delta(lambda d: SIGNS[sign](number, abs(d)))),
            (f"{x}.{feature} = {z}.{feature}", lambda m: agree(m, True)),
            (f"{x}.{feature} <> {z}.{feature}", lambda m: agree(m, False)),
            (f"{x}.lemma/form = a", lambda m: m[x].features.get("lemma", m[x].features["form"]) == "a"),
            (f"!{x}.{feature}", lambda m: feature not in m[x].features),
            (f"{x} {link} *", lambda m: any(map(strong, m[x].links.values()))),
            (f"global.is_{'not_' * denied}{shape}", lambda m: has_shape(m["nodes"], shape) != denied),
            ("meta.genre <> a", lambda m: m["meta"].get("genre") == "b"),
            (f"meta.genre = {x}.form", lambda m: m["meta"].get("genre") == m[x].features["form"]),
        ]
    )


def random_edge_clause(rng, x, edges):
    e = rng.choice(list(edges))
    side = edges[e][0][0] == "E"
    f = rng.choice([name for name, ends in edges.items() if (ends[0][0] == "E") == side])

    def placed(holds):
        def test(m):
            (a, b), (c, d) = (sorted(m[node].id for node in edges[name]) for name in (e, f))
            return m[edges[e][0]].sentence is m[edges[f][0]].sentence and holds(a, b, c, d)

        return test

    def inside(m):
        low, high = sorted(m[node].id for node in edges[e])
        return m[x].sentence is m[edges[e][0]].sentence and low < m[x].id < high

    return rng.choice(
        [
            (f"{e} >< {f}", placed(lambda a, b, c, d: a < c < b < d or c < a < d < b)),
            (f"{e} <> {f}", placed(lambda a, b, c, d: b <= c or d <= a)),
            (f"{e} << {f}", placed(lambda a, b, c, d: c <= a < b <= d and (a, b) != (c, d) and a < d and c < b)),
            (f"{e}.label = {f}.label", lambda m: m[edges[e][1]].label == m[edges[f][1]].label),
            (f"{e}.delta < 0", lambda m: m[edges[e][1]].id < m[edges[e][0]].id),
            *[(f"{x} << {e}", inside)] * ((x[0] == "E") == side),
        ]
    )


def random_block(rng, outer, new, edges):
    clauses = [random_clause(rng, outer + new, edges) for _ in range(rng.randint(1, 3))]
    texts = [text for text, _ in clauses]
    rng.shuffle(texts)
    declarations = [f"{name}{'@en' * (name[0] == 'E')} []" for name in new]
    return SimpleNamespace(text="; ".join(declarations + texts), new=new, tests=[test for _, test in clauses])


def extensions(block, bound, own, translated):
    for nodes in product(*(translated if name[0] == "E" else own for name in block.new)):
        match = bound | dict(zip(block.new, nodes, strict=True))
        distinct = [node for name, node in match.items() if name[0].isupper() and name[-1] != "$"]
        if len(set(distinct)) == len(distinct) and all(test(match) for test in block.tests):
            yield match


def reference(segments, pattern, filters, whether):
    """Each match with its sentence's number, in the order of the text."""
    by_segment, number = all(name[0] == "E" for name in pattern.new), 0
    for sentences, translation in segments:
        translated = [node for _, nodes in translation for node in nodes]
        for place, (comments, nodes) in enumerate(sentences[: 1 if by_segment else None]):
            room = [node for _, nodes in sentences for node in nodes] if by_segment else nodes, translated
            for match in extensions(pattern, {"meta": comments, "nodes": nodes}, *room):
                if all(any(extensions(block, match, *room)) == wanted for block, wanted in filters):
                    yield number + place, match, "Yes" if any(extensions(whether, match, *room)) else "No"
        number += len(sentences)


@pytest.mark.parametrize(("seed", "batch"), [(0, 2**15), (1, 2**15), (2, 7), (3, 20)])
def test_matches_lines_and_groups_are_those_of_the_reference(seed, batch, monkeypatch):
    monkeypatch.setattr(matcher, "BATCH", batch)
    monkeypatch.setattr(matches, "BATCH", batch)
    rng, fruitful = random.Random(seed), 0
    for round in range(200):
        if round % 10 == 0:
            index, segments = random_world(rng)
        names, edges = rng.sample(["X", "Y", "Z", "W$", "E", "E2"], rng.randint(1, 3)), {}
        pattern = random_block(rng, [], names, edges)
        whether, *blocks = (
            random_block(rng, names, rng.sample(["A", "B$", "E3"], rng.randint(0, 2)), dict(edges))
            for _ in range(rng.randint(1, 3))
        )
        filters = [(block, rng.random() < 0.3) for block in blocks]
        parts = [f"{'with' if wanted else 'without'} {{ {block.text} }}" for block, wanted in filters]
        parts.insert(rng.randint(0, len(parts)), f"pattern {{ {pattern.text} }}")
        request = "\n".join(parts)

        expected, found = list(reference(segments, pattern, filters, whether)), index.search(request)
        wanted = [(number, [match[name].id for name in names]) for number, match, _ in expected]
        start = rng.randint(0, len(wanted))
        for page in slice(0, None), slice(start, start + 3):
            lines = found.lines(page.start, page.stop)
            assert [(line.sentence, [word.id for word in line.words.values()]) for line in lines] == wanted[page], (
                request
            )
        keys = [f"{names[0]}.Number", f"whether {{ {whether.text} }}"]
        counts = Counter((match[names[0]].features.get("Number", UNDEFINED), answer) for _, match, answer in expected)
        assert found.groups(keys).rows == sorted(counts.items(), key=lambda row: (-row[1], row[0])), (request, keys)
        for values, count in counts.most_common(1):
            assert found.only(keys, values).count == count
        fruitful += bool(expected)
    assert fruitful > 70
