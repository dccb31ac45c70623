"""The routes for searching the corpus as it now stands."""

from functools import lru_cache
from typing import Any, Literal

import numpy as np
from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from ..query import Index, Matches, render_groups, render_matches
from ..workflows.reviewing import Place, Review
from ..workflows.reviewing.queues import places_of
from .views import Json, download

_LINES_A_PAGE, _MOST_GROUPS = 50, 200


class Searching(BaseModel):
    request: str
    keys: str = ""
    values: list[Any] | None = None  # Of one group.
    start: int = Field(0, ge=0)


class Exporting(Searching):
    format: Literal["tsv", "conllu", "json"]
    counts: bool = False


def search_routes(review: Review) -> APIRouter:
    routes = APIRouter()

    @lru_cache(1)
    def index(_changes: int) -> Index:
        return Index(*review.workspace.contents())

    def matches_of(asked: Searching) -> Matches:
        with review.lock:
            current = index(review.workspace.changes)
        matches = current.search(asked.request)
        return matches if asked.values is None else matches.only(asked.keys, asked.values)

    @routes.post("/search")
    def search(asked: Searching) -> Json:
        matches = matches_of(asked)
        lines = list(matches.lines(asked.start, asked.start + _LINES_A_PAGE))
        places = places_of(matches.corpus, np.array([line.sentence for line in lines], int))
        found: Json = {
            "count": matches.count,
            "sentences": len(matches.sentences),
            "notes": matches.notes,
            "lines": [line.as_dict() | {"place": place} for line, place in zip(lines, places, strict=True)],
        }
        if asked.keys.strip() and asked.values is None and not asked.start:
            groups = matches.groups(asked.keys)
            shown = {"keys": groups.keys, "rows": groups.rows[:_MOST_GROUPS], "count": len(groups.rows)}
            found |= {"groups": shown, "notes": groups.notes}
        return found

    @routes.post("/search/places")
    def places(asked: Searching) -> list[Place]:
        matches = matches_of(asked)
        return places_of(matches.corpus, matches.sentences)

    @routes.post("/search/export")
    def export(asked: Exporting) -> Response:
        matches = matches_of(asked)
        if asked.counts:
            return download(render_groups(matches.groups(asked.keys), asked.format), f"counts.{asked.format}")
        return download(render_matches(matches, asked.format), f"matches.{asked.format}")

    return routes
