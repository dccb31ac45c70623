"""The loop: learn, score, choose words, and add their labels."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...corpus import Corpus
from ...corpus.faults import check_given_heads
from ...corpus.layers import without_drafts
from ...corpus.selection import Oracle
from ...corpus.soundness import check_corpus
from ...projection import Projector
from ...runtime import AnnoportError, Runtime
from ...runtime.arrays import Bools, Ints, take_groups
from ..gold import matching_sentences
from .choice import choose
from .plan import Plan
from .record import Point, Standing
from .views import Ground, Opinion


@dataclass(frozen=True, eq=False)
class Rounds:
    plan: Plan
    ground: Ground
    views: Mapping[str, Projector]
    pool: Bools  # The words that lack the layer, and may be labelled.
    oracle: Oracle | None
    test: Corpus | None

    def run(self, standing: Standing, rounds: int, save: Callable[[Standing], None], runtime: Runtime) -> Standing:
        """Go on until `rounds` are done, or no word is left. Each round's labels are saved before any more work."""
        quiet = Runtime(runtime.threads, runtime.seed)
        with runtime.stage("Bootstrapping", max(rounds + 1 - standing.rounds, 0)) as advance:
            while standing.rounds < rounds or len(standing.curve) <= standing.rounds:
                opinions = self._opinions(standing.labelled, quiet)
                if len(standing.curve) <= standing.rounds:
                    point = Point(standing.words, standing.changed, self._scores(opinions, quiet))
                    save(standing := replace(standing, curve=[*standing.curve, point]))
                advance(1)
                if standing.rounds >= rounds:
                    break
                drafts, free = [opinion.corpus for opinion in opinions], self.pool & ~standing.offered
                random = runtime.random(f"round {standing.rounds}")
                words = choose(self.plan, self.ground.layer, drafts, free, random)
                if not len(words):
                    runtime.progress.note(f"No words are left to label after {standing.rounds} rounds.")
                    break
                save(standing := self._added(standing, drafts[0], np.sort(words)))
        return standing

    def _opinions(self, labelled: Corpus, runtime: Runtime) -> list[Opinion]:
        def learn(view: Projector) -> Opinion:
            return self.ground.opinion(labelled, view, runtime, seed_only=self.plan.seed_only)

        return list(runtime.map(learn, list(self.views.values())))

    def _scores(self, opinions: Sequence[Opinion], runtime: Runtime) -> dict[str, float]:
        """A test set that lies in the text is scored as it is annotated there. Any other is new to the models."""
        if (test := self.test) is None:
            return {}
        matches, words = matching_sentences(test, opinions[0].corpus), Corpus.of_forms(test.form, test.sentence_offsets)
        found = (
            corpus.take_sentences(matches) if matches.min() >= 0 else model.apply(words, runtime)
            for model, corpus in opinions
        )
        # Scores match words by their spelling in the running text, which the two need not have split alike.
        gold = replace(test, frames=words.frames)
        scores = (self.ground.layer.score(gold, replace(one, frames=words.frames)) for one in found)
        return {view: round(100 * score, 2) for view, score in zip(self.views, scores, strict=True)}

    def _added(self, standing: Standing, draft: Corpus, words: Ints) -> Standing:
        layer, chosen = self.ground.layer, np.zeros(draft.word_count, bool)
        chosen[words] = True
        source, places, changed = draft, words, 0
        if self.oracle is not None:
            sentences = np.unique(draft.sentence_of_word[words])
            shown, inside = draft.take_sentences(sentences), take_groups(draft.sentence_offsets, sentences)[0]
            answer = self.oracle.correct(shown, chosen[inside])
            _check_answer(answer, shown)
            source, answered = layer.stated(answer)
            places = np.flatnonzero(chosen[inside] & answered)
            words, changed = inside[places], int(layer.differs(source, shown)[places].sum())
        origin = np.full(draft.word_count, -1)
        origin[words] = places
        labelled = layer.adopt(standing.labelled, source, origin)
        check_given_heads(without_drafts(labelled, layer.columns))
        counts = standing.rounds + 1, standing.words + len(words), standing.changed + changed
        return Standing(labelled, standing.offered | chosen, *counts, standing.curve, standing.checksums)


def _check_answer(answer: object, shown: Corpus) -> None:
    if not isinstance(answer, Corpus):
        raise AnnoportError(
            f"the oracle returned {type(answer).__name__}, not a Corpus; to skip sentences, return them as they are"
        )
    check_corpus(answer)
    same_ends = np.array_equal(answer.sentence_offsets, shown.sentence_offsets)
    if not same_ends or answer.form.strings() != shown.form.strings():
        raise AnnoportError("the oracle changed the words or sentences that it was shown; it may only label them")
