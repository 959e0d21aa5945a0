"""Editing spans by their words, and any edit at all from a few numbers."""

import re

from annotator.editing import spans
from annotator.editing.edits import Action
from annotator.timeml.attributes import CHOICES
from annotator.timeml.markables import Kind
from tests.support.documents import do, meaning

_RELATIONS = ("BEFORE", "AFTER", "INCLUDES", "SIMULTANEOUS", "NO_RELATION", "allen:overlaps")
_FREE = {
    "value": ("2001-02-03", "P3D"),
    "modality": ("", 'a "&<b'),
    "quant": ("", "EVERY"),
    "freq": ("", "2X"),
}


def selecting(draft, words):
    start = draft.document.text.index(words, draft.document.body[0])
    return {"extent": (start, start + len(words)), "quote": words}


def tag(draft, kind, words):
    return do(draft, Action.ADD_SPAN, kind=Kind(kind), **selecting(draft, words))


def standing(document, links):
    """All that a round trip must keep, whatever the ids of instances and links."""
    marked = [
        (
            span.kind,
            document.mentions[key].text if key in document.mentions else document.text[span.start : span.end],
            span.origin,
            span.computed,
            {name: span.attributes.get(name) for name in CHOICES[span.kind] if span.attributes.get(name)},
        )
        for key, span in document.markables.items()
    ]
    return marked, meaning(document, links)


def any_edit(draft, choose):
    """`choose` picks one of a sequence."""
    document = draft.document
    action = choose([known for known in Action if known is not Action.REFUSED])
    key = choose(list(document.markables) or [""])
    if action is Action.ANSWER and document.mentions:
        source, target = (choose(list(document.mentions)) for _ in "ab")
        return do(draft, action, source=source, relation=choose(_RELATIONS), target=target)
    if action in (Action.ADD_SPAN, Action.MOVE_SPAN):
        words = list(re.compile(r"\w+|\S").finditer(document.text, *document.body))
        first = choose(range(len(words)))
        start, end = words[first].start(), words[min(first + choose(range(3)), len(words) - 1)].end()
        selection = {"extent": (start, end), "quote": document.text[start:end]}
        return do(draft, action, span=key, kind=choose(list(Kind)), **selection)
    if action is Action.CHANGE_SPAN and key and (choices := CHOICES[document.markables[key].kind]):
        name = choose(list(choices))
        return do(draft, action, span=key, attributes={name: choose(choices[name] or _FREE[name])})
    if action is Action.DELETE_SPAN:
        return do(draft, action, span=key, keys=tuple(spans.attached(draft, key)))
    if action is Action.DELETE:
        return do(draft, action, key=choose(list(draft.links) or [""]))
    if action is Action.SET_DATE:
        return do(draft, action, attributes={"value": choose(["1999-12-31", "2024-02-29"])})
    return do(draft, action, keys=(key,) if action is Action.CONFIRM_SPANS else ())
