"""The page that says how a transfer went."""

from collections import Counter
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from ..corpus import Corpus, ParallelText
from ..corpus.frame import parse_items
from ..corpus.layers import ENTITIES, confidence_of, given, origin_mark
from ..drawing import pair_svg
from ..projection import Projector, Source, propose_splits
from ..runtime.arrays import Ints, group_sums, take_groups
from .finishing import sentence_confidence
from .job import Job

_TITLES = {
    "upos": "Tags",
    "head": "Heads",
    "deprel": "Relations",
    "feats": "Features",
    "lemma": "Lemmas",
    ENTITIES: "Entities",
}
_SURE = 0.8
_DRAWN_LINK = 0.3
_SAMPLE_WORDS = range(6, 21)
_SAMPLES = (("Among the surest", (0.99, 0.95)), ("Typical", (0.55, 0.5, 0.45)), ("Among the least sure", (0.05, 0.01)))
_LISTED = 12


def render_report(corpus: Corpus, job: Job, projector: Projector) -> str:
    template = resources.files(__package__).joinpath("report.html").read_text("utf-8")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters |= {"count": "{:,}".format, "percent": lambda share: "–" if share is None else f"{share:.0%}"}
    trees = [source for source in projector.sources if source.has("head")]
    return environment.from_string(template).render(
        name=Path(corpus.name).name,
        corpus=corpus,
        sure=_SURE,
        sources=[
            _describe_source(source, text, projector) | {"drift": drift}
            for source, text, drift in zip(projector.sources, job.assignment.texts, job.assignment.drift, strict=True)
        ],
        layers=[_describe_layer(corpus, column) for column in job.assignment.columns],
        tags=_describe_tags(corpus),
        features=_describe_features(corpus),
        splits=propose_splits(trees[0]) if trees else [],
        samples=_samples(corpus, projector.sources[0]),
    )


def _describe_source(source: Source, text: ParallelText, projector: Projector) -> dict[str, Any]:
    corpus = text.target
    unpaired_sources, unpaired_targets = text.unpaired()
    paired_words = take_groups(corpus.segment_word_offsets, text.target_segments[text.whole])[0]
    linked = source.matrix.sum(axis=1)[paired_words] > 0.5
    trust = [by_source[source.name] for by_source in projector.trust.values() if source.name in by_source]
    return {
        "name": source.name,
        "file": Path(source.corpus.name).name,
        "pairs": np.count_nonzero(np.diff(corpus.segment_offsets)) - len(unpaired_targets),
        "paired_by": text.paired_by,
        "linked": linked.mean(),
        "trust": np.mean(trust) if trust else None,
        "unpaired": [_listed(corpus, unpaired_targets), _listed(text.source, unpaired_sources)],
    }


def _listed(corpus: Corpus, segments: Ints) -> dict[str, Any]:
    keys = [corpus.segment_key(segment) for segment in segments[:_LISTED].tolist()]
    return {"file": Path(corpus.name).name, "total": len(segments), "first": keys}


def _describe_layer(corpus: Corpus, layer: str) -> dict[str, Any]:
    confidence, origins = confidence_of(corpus, layer), corpus.attribute(origin_mark(layer))
    drafted = confidence[~np.isnan(confidence)]
    counts = np.histogram(drafted, np.linspace(0, 1, 11))[0]
    return {
        "title": _TITLES.get(layer, layer),
        "coverage": given(corpus, layer).mean(),
        "given": (given(corpus, layer) & np.isnan(confidence)).mean(),
        "voted": 1 - origins.isin("model")[origins.known].mean() if origins.known.any() else None,
        "mean": drafted.mean() if len(drafted) else None,
        "sure": (drafted >= _SURE).mean() if len(drafted) else None,
        "bars": (counts / max(counts.max(), 1)).tolist(),
    }


def _describe_tags(corpus: Corpus) -> list[dict[str, Any]]:
    confidence, rows = np.nan_to_num(confidence_of(corpus, "upos"), nan=1), []
    for tag in corpus.upos.values():
        words = corpus.upos.isin(tag)
        counts = corpus.form.take(words).counts()
        commonest = [
            corpus.form.table[code] for code in np.argsort(-counts, kind="stable")[:8].tolist() if counts[code]
        ]
        rows.append({"tag": tag, "total": int(words.sum()), "mean": confidence[words].mean(), "words": commonest})
    return sorted(rows, key=lambda row: -row["total"])


def _describe_features(corpus: Corpus) -> list[tuple[str, list[str]]]:
    found: dict[str, Counter[str]] = {}
    for feats, count in zip(corpus.feats.table, corpus.feats.counts().tolist(), strict=True):
        for name, value in parse_items(feats).items() if count else ():
            found.setdefault(name, Counter())[value] += count
    return [(name, [value for value, _ in values.most_common()]) for name, values in sorted(found.items())]


def _samples(corpus: Corpus, source: Source) -> list[tuple[str, list[dict[str, Any]]]]:
    """Segments that are short enough to draw, from across the range of confidence."""
    text = source.text
    sums = group_sums(np.nan_to_num(sentence_confidence(corpus), nan=1), corpus.segment_offsets)
    confidence = (sums / np.maximum(np.diff(corpus.segment_offsets), 1))[text.target_segments]
    lengths = np.diff(corpus.segment_word_offsets)[text.target_segments]
    source_lengths = np.diff(source.corpus.segment_word_offsets)[text.source_segments]
    drawable = (np.minimum(lengths, source_lengths) > 0) & (np.maximum(lengths, source_lengths) <= 100)
    handy = drawable & np.isin(lengths, _SAMPLE_WORDS)
    pairs = np.flatnonzero(handy if handy.any() else drawable)
    pairs = pairs[np.argsort(confidence[pairs], kind="stable")]

    def drawn(pair: int) -> dict[str, Any]:
        own, segment = source.links.slice_of(pair), int(text.target_segments[pair])
        cells = zip(
            *(column[own].tolist() for column in (source.links.source, source.links.target, source.links.weight)),
            strict=True,
        )
        links = [cell for cell in cells if cell[2] >= _DRAWN_LINK]
        picture = pair_svg(source.corpus.segment(int(text.source_segments[pair])), corpus.segment(segment), links)
        return {"key": corpus.segment_key(segment), "confidence": confidence[pair], "picture": picture}

    groups, shown = [], set[int]()
    for title, quantiles in _SAMPLES if len(pairs) else ():
        chosen = [
            pair for pair in dict.fromkeys(int(pairs[int(q * len(pairs))]) for q in quantiles) if pair not in shown
        ]
        shown.update(chosen)
        groups.append((title, [drawn(pair) for pair in chosen]))
    return [(title, pictures) for title, pictures in groups if pictures]
