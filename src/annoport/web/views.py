"""What the page is told, as JSON."""

from collections.abc import Collection, Iterable
from typing import Any, TypeAlias

from fastapi.responses import StreamingResponse

from ..corpus import UNKNOWN, Sentence
from ..corpus.layers import ARGUMENTS, ENTITIES, confidence_of
from ..drawing import Band, live_svg
from ..drawing.lettering import runs_right_to_left
from ..workflows.reviewing import Review
from ..workflows.reviewing.edits import Attach
from ..workflows.reviewing.labelling import imply_arguments
from ..workflows.reviewing.likeness import Likeness
from ..workflows.reviewing.sheet import LIKELY, Sheet, Translation
from ..workspace.passage import corpus_of

Json: TypeAlias = dict[str, Any]
LAYERS = ("lemma", "upos", "xpos", "feats", "head", "deprel", ENTITIES, ARGUMENTS)
_FAINTEST_LINK = 0.2
_CONTEXT_WORDS = 8


def sentence_view(review: Review, sheet: Sheet, hidden: Collection[str]) -> Json:
    """`hidden` names the sources that are left out of the picture."""
    sentence, corpus = sheet.sentence, review.workspace.overlay.original
    translations = [one for one in sheet.translations if one.name not in hidden]
    return {
        "place": sheet.place,
        "revision": sheet.revision,
        "name": sentence.frame.comment("sent_id") or corpus.segment_key(sheet.place.segment),
        "status": sentence.status,
        "rightToLeft": runs_right_to_left(word.form for word in sentence.words),
        "tokens": sentence.tokens(),
        "words": _words(sheet),
        "impliedArguments": not sentence.states(ARGUMENTS),
        "sources": [_source(one) for one in translations],
        "picture": live_svg([_band(one) for one in translations], sheet.corpus[0]),
        "tally": review.queues.tally()._asdict(),
    }


def _words(sheet: Sheet) -> list[Json]:
    sentence = sheet.sentence.copy()
    imply_arguments(sentence)
    corpus = corpus_of([[sentence]])
    confidence = {layer: confidence_of(corpus, layer).tolist() for layer in LAYERS}
    return [
        {
            "id": number + 1,
            "form": word.form,
            "values": {layer: "" if word.value(layer) == UNKNOWN else word.value(layer) for layer in LAYERS},
            "confidence": {layer: round(confidence[layer][number], 2) for layer in LAYERS if word.is_draft(layer)},
            "decided": sorted(word.decided),
            "arguments": word.arguments,
        }
        for number, word in enumerate(sentence.words)
    ]


def _source(translation: Translation) -> Json:
    return {
        "name": translation.name,
        "text": " ".join(sentence.text for sentence in _shown(translation)),
        "forms": translation.corpus.form.strings(),
        "links": [
            {"position": i, "id": j + 1, "decided": (i, j) in translation.decided, "likely": weight >= LIKELY}
            for (i, j), weight in sorted(translation.cells.items())
            if weight >= _FAINTEST_LINK
        ],
    }


def _shown(translation: Translation) -> list[Sentence]:
    return [sentence for sentence in translation.corpus if sentence.word_indices.start in translation.words]


def _band(translation: Translation) -> Band:
    name, _, words, cells, _ = translation
    links = [
        (i - words.start, j, weight) for (i, j), weight in cells.items() if i in words and weight >= _FAINTEST_LINK
    ]
    return Band(name, _shown(translation), words.start, links)


def case_view(sentence: Sentence, first: int, likeness: Likeness) -> Json:
    """A concordance line for the case at the ID `first`, with the head that a fix would give it."""
    words, forms = sentence.word_indices, sentence.corpus.form
    start, length, fix = words[first - 1], len(likeness.forms), likeness.edit_for(first)
    cuts = (
        max(start - _CONTEXT_WORDS, words.start),
        start,
        start + length,
        min(start + length + _CONTEXT_WORDS, words.stop),
    )
    left, match, right = (" ".join(forms[word] for word in range(*cuts[n : n + 2])) for n in range(3))
    return {
        "name": sentence.sent_id or str(sentence.index + 1),
        "left": left + " ",
        "match": match,
        "right": " " + right,
        "head": forms[words[fix.head - 1]] if isinstance(fix, Attach) and 0 < fix.head <= len(words) else None,
    }


def download(chunks: Iterable[str], name: str) -> StreamingResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(chunks, headers=headers, media_type="text/plain; charset=utf-8")
