"""Translations against one or more references, with paired tests against a baseline."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import regex

from ..corpus import Text
from ..corpus.column import composed
from ..runtime import AnnoportError, InputError
from ..runtime.arrays import Floats
from ..runtime.tabular import Table, Tabular
from . import word_overlap
from .bootstrap import Bootstrap, middle_of
from .scores import table_of_scores
from .word_overlap import Counts, Nist, Words

METRICS = "BLEU", "chrF", "TER", "NIST", "METEOR", "WER", "PER"
TOKENIZERS = "13a", "intl", "zh", "char", "none"  # Those of sacreBLEU's that fetch nothing.
MOST_WORDS = 2000
_BATCH = 100  # Sentences whose n-grams are held at once. For chrF, each takes some 30 kB.
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}]")


@dataclass(frozen=True)
class TranslationScore:
    """A score on its customary scale: out of 100, except for NIST."""

    value: float
    interval: tuple[float, float]
    signature: str
    baseline: float | None = None
    difference_interval: tuple[float, float] | None = None  # Of value less baseline, by paired bootstrap.
    p_value: float | None = None  # Two-sided, by approximate randomization.


class TranslationScores(dict[str, TranslationScore], Tabular):
    """Scores by name, as in `scores["BLEU"].value`."""

    def as_dict(self) -> dict[str, Any]:
        return {
            name: {field: value for field, value in asdict(score).items() if value is not None}
            for name, score in self.items()
        }

    def as_table(self) -> Table:
        return table_of_scores(self.as_dict())


class _Metric(NamedTuple):
    counts: Callable[[Sequence[str]], Sequence[Counts]]  # A row for each sentence.
    score: Callable[[Counts], float]
    signature: str


def score_translation(
    references: Sequence[Text],
    system: Text,
    seed: int = 0,
    *,
    baseline: Text | None = None,
    metrics: Sequence[str] = METRICS,
    lowercase: bool = False,
    tokenizer: str | None = None,
    stemmer: str = "english",
) -> TranslationScores:
    """The texts pair by position. A blank reference is passed over where the sentence has another.

    `tokenizer` is by default `13a`, or `zh` or `char` for references in a script without spaces. `stemmer` is the
    Snowball language of METEOR's second stage, or `none`.
    """
    names = {name.lower(): name for name in METRICS}
    if unknown := [name for name in metrics if name.lower() not in names]:
        raise AnnoportError(f"{unknown[0]!r} is not a metric; choose from {', '.join(METRICS)}")
    if not references or not any(segment.strip() for text in references for segment in text.segments):
        raise InputError(references[0].name if references else "the references", "has no text to score against")
    references, system, baseline = list(map(_composed, references)), _composed(system), baseline and _composed(baseline)
    texts = [*references, system, *([] if baseline is None else [baseline])]
    for text in texts:
        if len(text) != len(references[0]):
            problem = f"has {len(text)} lines but {references[0].name} has {len(references[0])}; give a line for each"
            raise InputError(text.name, problem)
    scorer = _Scorer(references, lowercase, tokenizer or _tokenizer_for(references[0]), stemmer)
    for text in texts:
        for line, segment in enumerate(text.segments, 1):
            if len(segment) > MOST_WORDS and len(scorer.words(segment)) > MOST_WORDS:
                raise InputError(text.name, f"has more than {MOST_WORDS} words; give a sentence a line", line)
    bootstrap = Bootstrap(len(system), seed)
    chosen = dict.fromkeys(names[name.lower()] for name in metrics or METRICS)
    return TranslationScores({name: _scored(scorer.metric(name), system, baseline, bootstrap) for name in chosen})


def _composed(text: Text) -> Text:
    return replace(text, segments=list(map(composed, text.segments)))


def _scored(metric: _Metric, system: Text, baseline: Text | None, bootstrap: Bootstrap) -> TranslationScore:
    def score(totals: Floats) -> float:
        return metric.score(totals.tolist())

    def resampled(counts: Floats) -> Floats:
        return np.array(list(map(score, bootstrap.sums(counts))))

    counts = np.array(metric.counts(system.segments), np.float64)
    total, spread = counts.sum(0), resampled(counts)
    alone = TranslationScore(score(total), middle_of(spread), metric.signature)
    if baseline is None:
        return alone
    rival = np.array(metric.counts(baseline.segments), np.float64)
    rival_total = rival.sum(0)
    by_chance = np.abs(
        [score(total + swapped) - score(rival_total - swapped) for swapped in bootstrap.sums_of_halves(rival - counts)]
    )
    as_large = int((by_chance >= abs(alone.value - score(rival_total)) - 1e-9).sum())
    return replace(
        alone,
        baseline=score(rival_total),
        difference_interval=middle_of(spread - resampled(rival)),
        p_value=(as_large + 1) / (len(by_chance) + 1),
    )


def _tokenizer_for(reference: Text) -> str:
    letters = regex.sub(r"\P{L}", "", "".join(reference.segments[:1000]))
    unspaced = "".join(_UNSPACED.findall(letters))
    if 2 * len(unspaced) <= len(letters):
        return "13a"
    return "zh" if len(regex.findall(r"\p{Han}", unspaced)) > 0.9 * len(unspaced) else "char"


class _Scorer:
    """The metrics over one set of references. sacreBLEU has no public way to per-sentence counts, hence the `_`."""

    def __init__(self, references: Sequence[Text], lowercase: bool, tokenizer: str, stemmer: str) -> None:
        from sacrebleu.metrics.bleu import BLEU

        if tokenizer not in TOKENIZERS:
            raise AnnoportError(f"{tokenizer!r} is not a tokenizer; choose from {', '.join(TOKENIZERS)}")
        self._lowercase, self._tokenizer, self._stemmer = lowercase, tokenizer, stemmer.lower()
        self._bleu = BLEU(lowercase=lowercase, tokenize=tokenizer, force=True)
        rows = zip(*(text.segments for text in references), strict=True)
        self._references = [[own for own in row if own.strip()] or [""] for row in rows]
        sizes = set(map(len, self._references))
        self._count = str(min(sizes)) if len(sizes) == 1 else "var"

    def words(self, segment: str) -> Words:
        return self._bleu._preprocess_segment(segment).split()

    @cached_property
    def _reference_words(self) -> list[list[Words]]:
        return [list(map(self.words, own)) for own in self._references]

    def metric(self, name: str) -> _Metric:
        from sacrebleu.metrics.chrf import CHRF
        from sacrebleu.metrics.ter import TER

        unspaced = self._tokenizer in ("zh", "char")
        match name:
            case "BLEU":
                return self._of_sacrebleu(self._bleu)
            case "chrF":
                return self._of_sacrebleu(CHRF(lowercase=self._lowercase))
            case "TER":
                return self._of_sacrebleu(TER(normalized=unspaced, asian_support=unspaced))
            case "NIST":
                return self._of_words(Nist(self._reference_words).counts, Nist.score, f"|n:{word_overlap.NIST_ORDER}")
            case "METEOR":
                return self._meteor()
            case "WER":
                return self._of_words(word_overlap.word_errors, word_overlap.error_rate)
            case _:
                return self._of_words(word_overlap.position_independent_errors, word_overlap.error_rate)

    def _of_sacrebleu(self, metric: Any) -> _Metric:
        most = max(map(len, self._references))
        padded = [own + [None] * (most - len(own)) for own in self._references]
        metric.num_refs = -1 if self._count == "var" else most  # For the signature.

        def counts(segments: Sequence[str]) -> list[Counts]:
            rows: list[Counts] = []
            for at in range(0, len(segments), _BATCH):
                streams = list(zip(*padded[at : at + _BATCH], strict=True))
                rows += metric._extract_corpus_statistics(segments[at : at + _BATCH], streams)
            return rows

        return _Metric(counts, lambda sums: metric._compute_score_from_stats(sums).score, str(metric.get_signature()))

    def _of_words(
        self,
        count: Callable[[Words, Sequence[Words]], Counts],
        score: Callable[[Counts], float],
        settings: str = "",
        ignores_case: bool = False,
    ) -> _Metric:
        case = "lc" if self._lowercase or ignores_case else "mixed"
        return _Metric(
            lambda segments: list(map(count, map(self.words, segments), self._reference_words)),
            score,
            f"nrefs:{self._count}|case:{case}|tok:{self._tokenizer}{settings}",
        )

    def _meteor(self) -> _Metric:
        import snowballstemmer

        stages: list[Callable[[str], str]] = [str.lower]
        if self._stemmer in snowballstemmer.algorithms():
            stem = snowballstemmer.stemmer(self._stemmer).stemWord
            stages.append(cache(lambda word: stem(word.lower())))
        elif self._stemmer != "none":
            choices = ", ".join(["none", *sorted(snowballstemmer.algorithms())])
            raise AnnoportError(f"{self._stemmer!r} is not a stemmer; choose from {choices}")
        settings = f"|stages:exact{f'+stem({self._stemmer})' * (len(stages) > 1)}|synonyms:no"
        count = partial(word_overlap.meteor_counts, stages=stages)
        return self._of_words(count, word_overlap.meteor, settings, ignores_case=True)
