"""The routes for showing, changing and learning from sentences."""

import threading
from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, Field

from ..formats import conllu
from ..workflows.reviewing import Place, Review
from ..workflows.reviewing.edits import Edit
from ..workflows.reviewing.likeness import Likeness
from ..workspace.passage import corpus_of
from .views import LAYERS, Json, case_view, download, sentence_view

_CASES_A_PAGE = 100


class Viewing(BaseModel):
    place: Place
    hidden: list[str] = []


class Moving(BaseModel):
    to: Literal["useful", "unfinished", "next", "previous"]
    place: Place | None = None
    hidden: list[str] = []


class Editing(Viewing):
    revision: int
    leaving: bool = False  # The page goes on to another sentence, so this one need not be drawn.
    edit: Annotated[Edit, Field(discriminator="kind")]


class Reverting(Viewing):
    action: int = Field(ge=1, lt=2**63)
    redo: bool = False


class Asking(Viewing):
    word: int
    layer: str = Field(pattern=f"^({'|'.join(LAYERS)})$")


class Previewing(BaseModel):
    likeness: Likeness
    start: int = Field(0, ge=0)


class Fixing(Viewing):
    likeness: Likeness
    changes: int
    spared: set[int] = set()


def editing_routes(review: Review) -> APIRouter:
    routes = APIRouter()

    def view(place: Place, hidden: list[str]) -> Json:
        return sentence_view(review, review.sheet(place), hidden)

    @routes.get("/project")
    def project() -> Json:
        workspace = review.workspace
        with review.lock:
            return {
                "name": (workspace.location.file or workspace.location.folder).resolve().name,
                "identity": workspace.identity,
                "sources": [one.source.name for one in workspace.sources],
                "inventory": review.inventory,
                "hasXpos": bool(workspace.overlay.draft.xpos.known.any()),
                "misfits": len(workspace.misfits()),
            }

    @routes.post("/warm-up")
    def warm_up() -> None:
        threading.Thread(target=review.warm_up, daemon=True).start()

    @routes.post("/plan")
    def plan(asked: Viewing) -> None:
        with review.lock:
            review.queues.plan(review.sheet(asked.place).place)

    @routes.post("/sentence")
    def sentence(asked: Viewing) -> Json:
        with review.lock:
            return view(asked.place, asked.hidden)

    @routes.post("/move")
    def move(asked: Moving) -> Json | None:
        with review.lock:
            queues, place = review.queues, asked.place and review.sheet(asked.place).place
            if asked.to in ("next", "previous"):
                place = next(queues.walk(place, 1 if asked.to == "next" else -1), None)
            else:
                place = queues.most_useful() if asked.to == "useful" else queues.unfinished(place)
            return place and view(place, asked.hidden)

    @routes.post("/find")
    def find(name: Annotated[str, Body(embed=True)]) -> Place:
        with review.lock:
            return review.find(name)

    @routes.get("/skipped")
    def skipped() -> list[Place]:
        with review.lock:
            return review.queues.skipped()

    @routes.post("/edit")
    def edit(asked: Editing) -> Json:
        with review.lock:
            action, sheet, likeness = review.edit(asked.place, asked.revision, asked.edit)
            shown = None if asked.leaving else sentence_view(review, sheet, asked.hidden)
            return {"action": action, "view": shown, "likeness": likeness and asdict(likeness)}

    @routes.post("/revert")
    def revert(asked: Reverting) -> Json:
        with review.lock:
            review.revert(asked.action, redo=asked.redo)
            return view(asked.place, asked.hidden)

    @routes.post("/why")
    def why(asked: Asking) -> Json:
        explainer = review.explainer  # It is slow to load, and saves need not wait for that.
        with review.lock:
            return explainer.explain(review.sheet(asked.place), asked.word, asked.layer)._asdict()

    @routes.post("/like")
    def like(asked: Previewing) -> Json:
        with review.lock:
            cases, corpus = review.like_cases(asked.likeness), review.workspace.contents().corpus
            lines = [
                case_view(corpus[corpus.sentence_of_word[case.position]], case.word, asked.likeness)
                | {"position": case.position}
                for case in cases[asked.start : asked.start + _CASES_A_PAGE]
            ]
            return {"count": len(cases), "changes": review.workspace.changes, "lines": lines}

    @routes.post("/like/fix")
    def fix(asked: Fixing) -> Json:
        with review.lock:
            action, count = review.fix_like_cases(asked.likeness, asked.changes, asked.spared)
            return {"action": action, "count": count, "view": view(asked.place, asked.hidden)}

    @routes.get("/retraining")
    def retraining() -> Json:
        # The stage first: once it is None, the history is complete.
        return {"stage": review.retrainer.stage, "error": review.retrainer.error, "history": review.workspace.history}

    @routes.post("/retraining")
    def retrain() -> Json:
        with review.lock:
            review.retrainer.start()
        return retraining()

    @routes.get("/misfits")
    def misfits() -> list[Json]:
        with review.lock:
            return [
                {"id": id_, "segment": segment, "reason": reason, "conllu": "".join(conllu.render(corpus_of([lost])))}
                for id_, segment, reason, lost in review.workspace.misfits()
            ]

    @routes.post("/misfits/dismiss")
    def dismiss(ids: Annotated[set[str], Body(embed=True)]) -> list[Json]:
        with review.lock:
            review.workspace.dismiss(ids)
            return misfits()

    @routes.get("/export")
    def export(accepted: bool = False) -> Response:
        with review.lock:
            corpus = review.exported(accepted_only=accepted)
        return download(conllu.render(corpus), "accepted.conllu" if accepted else "corrected.conllu")

    return routes
