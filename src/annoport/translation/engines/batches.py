"""Translating a whole text: what the cache lacks goes to the engine in batches, and every reply is checked."""

import re
from functools import partial

from ...corpus import Corpus
from ...runtime import InputError, PathLike, Runtime
from .cache import ReplyCache
from .engine import Engine, Reply, one_line

_MOST_FAILURES = 0.02  # As a share of the segments. The few that an engine cannot translate must not block a text.
# A terminal's escape codes, and what no text file can hold.
_NO_TEXT = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\0\ud800-\udfff]")


def translate_segments(corpus: Corpus, engine: Engine, cache_path: PathLike | None, runtime: Runtime) -> list[Reply]:
    """A reply for each segment. It is empty for one that has no letters, or on which the engine failed."""
    requests = [engine.request(corpus, segment) for segment in range(corpus.segment_count)]
    distinct = [request for request in dict.fromkeys(requests) if any(map(str.isalpha, request))]
    cache = ReplyCache(cache_path, engine)
    replies, failures = cache.find(distinct), list[tuple[str, str]]()
    if replies:
        runtime.progress.note(f"Found {len(replies):,} of {len(distinct):,} translations in {cache_path}.")
    missing = [request for request in distinct if request not in replies]
    batches = [missing[start : start + engine.batch_size] for start in range(0, len(missing), engine.batch_size)]

    def summary() -> str:
        request, problem = failures[0]
        first = corpus.segment_key(requests.index(request))
        return f"failed on {len(failures):,} of the segments, first on segment {first} with {problem}"

    # Waiting for a server takes no core, so the engine says how many batches may be under way.
    workers = Runtime(engine.concurrency, runtime.seed, runtime.progress)
    own = workers if engine.concurrency > 1 else Runtime(runtime.threads, runtime.seed)
    for done in workers.map(partial(_checked, engine, own), batches, "Translating"):
        good = {request: reply for request, reply in done.items() if reply.text}
        cache.add(good)
        replies |= good
        failures += [(request, reply.problem) for request, reply in done.items() if not reply.text]
        if len(failures) > max(_MOST_FAILURES * len(distinct), len(distinct) > 1):
            raise InputError(engine.name, f"{summary()}; check the engine, or run this again to retry them")
    if failures:
        runtime.progress.note(f"{engine.name} {summary()}. They stay untranslated; another run retries them.")
    return [replies.get(request, Reply("")) for request in requests]


def _checked(engine: Engine, runtime: Runtime, batch: list[str]) -> dict[str, Reply]:
    replies = engine.translate(batch, runtime)
    if len(replies) != len(batch):
        problem = f"gave {len(replies):,} lines for {len(batch):,}; it must give a line for each line, and no others"
        raise InputError(engine.name, problem)
    cleaned = (reply._replace(text=one_line(_NO_TEXT.sub("", reply.text))) for reply in replies)
    return dict(zip(batch, cleaned, strict=True))
